"""The Conjunctions lab: elimination strikes out literals, one positive example at a time."""
