"""The Boosting lab's panel."""
