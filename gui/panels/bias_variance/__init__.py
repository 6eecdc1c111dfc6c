"""The Bias and variance lab's panel."""
