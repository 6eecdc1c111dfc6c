"""The theme, and the small widgets that every room uses."""
