"""The Forests lab: trees on bootstrap samples, and their vote."""
