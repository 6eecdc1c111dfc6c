"""Littlestone's Winnow, beside the perceptron.

Its n weights start at 1, and it says + when w·x ≥ n. A missed + doubles the active weights; a false + halves them.
"""

import numpy as np
from numpy.typing import NDArray

from shatterlab.engine.lab import Bools, Floats

from . import compiled_loops, online_loops

Bits = NDArray[np.uint8]


def winnow_and_perceptron(bits: Bits, positive: Bools, n: int) -> Bools:
    """The examples that Winnow (row 0) and the perceptron (row 1) get wrong, when they read the first n bits."""
    wrong = np.zeros((2, len(bits)), np.uint8)
    labels, factors, sums = positive.astype(np.uint8), np.ones(n), np.zeros(n, np.int64)
    compiled_loops.call(online_loops.winnow_and_perceptron, n * len(bits), bits, labels, factors, sums, wrong)
    return wrong.astype(bool)


def weights(bits: Bits, positive: Bools, wrong: Bools) -> tuple[Floats, Floats]:
    """Winnow's and the perceptron's, after these examples and their mistakes on them."""
    doublings, sums = (
        bits[row & positive].sum(axis=0, dtype=np.int32) - bits[row & ~positive].sum(axis=0, dtype=np.int32)
        for row in wrong
    )
    return 2.0**doublings, sums.astype(float)
