"""The Shattering lab: which labelings of a set of points a class can make, with a proof for every answer."""
