"""Evidence that no boundary of a kernel separates two labels."""

from typing import NamedTuple

import numpy as np

from shatterlab.engine.lab import Floats, Ints

from .kernel_functions import Kernel
from .nonnegative import nonnegative_least_squares

TOUCHING = 1e-12  # hulls this close, in features of size 1, meet but for rounding


class HullOverlap(NamedTuple):
    """A weighted mean of positive points that is also one of negative points, in the kernel's space."""

    rows: Ints
    shares: Floats  # those of each label add up to 1


def find_hull_overlap(kernel: Kernel, x: Floats, y: Ints) -> HullOverlap | None:
    """None if the labels can be separated, and also where a polynomial has too many terms to tell."""
    places = np.add(x, 0.0, order="C").view(f"V{x.itemsize * x.shape[1]}").ravel()  # adding makes −0 the same as 0
    if shared := set(places[y > 0].tolist()) & set(places[y < 0].tolist()):
        there = places == next(place for place in places if place.tobytes() in shared)
        return HullOverlap(np.sort([(there & (y > 0)).argmax(), (there & (y < 0)).argmax()]), np.ones(2))
    if (features := kernel.monomials(x)) is None:
        return None
    sums = np.vstack([features.T * y, y > 0, y < 0])
    target = np.append(np.zeros(features.shape[1]), (1, 1))
    shares = nonnegative_least_squares(sums, target)
    rows = np.flatnonzero(shares > TOUCHING)
    return HullOverlap(rows, shares[rows]) if np.abs(sums @ shares - target).max() < TOUCHING else None
