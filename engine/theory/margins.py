"""How many points can be shattered with a margin, in any number of dimensions."""

import math
from fractions import Fraction


def most_shattered(ratio_squared: Fraction, offset: bool) -> int:
    """A bound for points of norm at most R and a margin γ that is fixed beforehand, given (R/γ)²."""
    return math.ceil(ratio_squared) + 1 if offset else math.floor(ratio_squared)
