"""Lessons as data. They run nothing and load nothing."""
