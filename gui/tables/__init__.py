"""Bringing a user's table into a scene."""
