"""Runs of equal labels along a line or round a circle, for the classes that count them."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby

import numpy as np

from shatterlab.engine.lab import Ints

from .points import Points


def runs(points: Points, mask: int) -> list[tuple[bool, list[int]]]:
    """From left to right, each run's label and the indices of its points."""
    order = sorted(range(len(points)), key=lambda i: points.whole[i])
    return [(label, list(run)) for label, run in groupby(order, key=lambda i: bool(mask >> i & 1))]


def with_changes(tails: Sequence[int], most: int) -> Ints:
    """The masks that start − and change label at no more than `most` of the places where `tails` begin."""
    masks, changes = np.zeros(1, np.int64), np.zeros(1, np.int64)
    for tail in tails:
        free = changes < most
        masks, changes = np.concatenate([masks, masks[free] ^ tail]), np.concatenate([changes, changes[free] + 1])
    return masks


def edge(points: Points, index: int, way: int) -> Fraction:
    """A place beside a point, to the left (−1) or right (1): a margin away, or halfway to the next point."""
    (x,) = points.whole[index]
    gaps = [gap for (other,) in points.whole if (gap := way * (other - x)) > 0]
    return Fraction(2 * x + way * min([2 * points.margin, *gaps]), 2 * points.unit)
