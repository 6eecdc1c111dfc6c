"""What the exercises on sample sizes share."""

import math
from collections.abc import Mapping

from shatterlab.engine.text.words import decimal

from .answers import Number

EPSILONS = (0.02, 0.05, 0.1, 0.15, 0.2, 0.25)
DELTAS = (0.01, 0.02, 0.05, 0.1, 0.2)


def near_whole(value: float) -> bool:
    """A calculator's rounding could then decide the answer."""
    return abs(value - round(value)) < 0.06


def sample_size(m: int, slips: Mapping[float, str]) -> Number:
    """`slips` are before rounding."""
    rounded: dict[float, str] = {way(value): why for value, why in slips.items() for way in (math.floor, math.ceil)}
    return Number(m, slips={**rounded, m - 1: "That is rounded down, and then the bound is not met. Round up."})  # type: ignore[dict-item]


def rounded_up(value: float, m: int) -> str:
    return f"That is {decimal(value, 2 + len(str(m)))}, and the least whole m above it is {m:,}."
