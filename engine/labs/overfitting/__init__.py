"""The Overfitting lab: the memoriser on a cube, and structural risk minimisation on a line."""
