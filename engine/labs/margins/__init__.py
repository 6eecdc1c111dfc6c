"""Margins: the widest street between two labels, and the few points that hold it."""
