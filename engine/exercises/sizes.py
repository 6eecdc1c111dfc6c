"""What the exercises on sample sizes share."""

import math
from collections.abc import Mapping

from shatterlab.engine.text.words import decimal

from .answers import NumberAnswer

EPSILONS = (0.02, 0.05, 0.1, 0.15, 0.2, 0.25)
DELTAS = (0.01, 0.02, 0.05, 0.1, 0.2)


def near_whole(value: float) -> bool:
    """A calculator's rounding could then decide the answer."""
    return abs(value - round(value)) < 0.06


def sample_size(m: int, common_errors: Mapping[float, str]) -> NumberAnswer:
    """`common_errors` are before rounding."""
    rounded = {way(value): why for value, why in common_errors.items() for way in (math.floor, math.ceil)}
    rounded[m - 1] = "That is rounded down, and then the bound is not met. Round up."
    return NumberAnswer(m, common_errors=rounded)


def rounded_up(value: float, m: int) -> str:
    return f"That is {decimal(value, 2 + len(str(m)))}, and the least whole m above it is {m:,}."
