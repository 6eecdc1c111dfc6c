"""The Margins lab on screen."""
