"""Drawing a picture, and touching it."""
