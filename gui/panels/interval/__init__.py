"""The Interval lab's panel: one trial on the stage, and the evidence of them all beside it."""
