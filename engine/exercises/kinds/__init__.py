"""A file for each lab, with a function for each kind of exercise."""
