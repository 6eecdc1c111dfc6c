"""The Forests lab's panel."""
