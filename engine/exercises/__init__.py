"""Exercises: problems made from a seed, and the marking of their answers."""
