"""The Mistakes lab's panel."""
