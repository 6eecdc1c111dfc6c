"""Exercises to answer, and the record of them."""
