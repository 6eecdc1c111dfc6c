"""The Boosting lab: AdaBoost round by round, with the proof of its bound alongside."""
