"""The Overfitting lab's panel."""
