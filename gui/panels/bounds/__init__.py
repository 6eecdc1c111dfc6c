"""The Bounds lab's panel."""
