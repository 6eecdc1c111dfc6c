"""The Occam lab's panel."""
