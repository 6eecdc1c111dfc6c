"""The Conjunctions lab's panel."""
