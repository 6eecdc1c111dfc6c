"""Numbers in words, the markup of lessons, and CSV."""
