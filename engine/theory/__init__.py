"""Closed-form bounds, and the exact laws of what they only bound."""
