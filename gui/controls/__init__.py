"""The column of controls, and its rows."""
