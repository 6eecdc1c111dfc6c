"""Hypothesis classes that are typed as rules. A rule is data: it is parsed, and never run."""
