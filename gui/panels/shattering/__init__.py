"""The Shattering lab's panel."""
