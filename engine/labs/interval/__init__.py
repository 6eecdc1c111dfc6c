"""The Interval lab: the tightest fit learns an interval or a rectangle, probably and approximately."""
