"""The tightest interval or rectangle around the positive examples, and ERM for when none fits them all.

Each function fits many samples at once. `points` has an array for each coordinate, in [0, 1], and these and the
labels have the shape (m, samples). A box has the shape (dimensions, 2, samples): the low and high end of each
closed side. With no positive example it is empty, and runs from 1 down to 0.
"""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from shatterlab.engine.lab import Bools, Floats, Ints

from . import interval_erm

_AWAY = 2.0  # a negative example here, beyond every box, changes no fit


def inside(box: Floats, points: Sequence[Floats]) -> Bools:
    sides = ((x >= low) & (x <= high) for (low, high), x in zip(box, points, strict=True))
    return np.asarray(reduce(np.logical_and, sides))


def tightest(points: Sequence[Floats], positive: Bools, from_zero: bool = False, overwrite: bool = False) -> Floats:
    """The least box that holds every positive example. With `from_zero`, the least [0, a].

    With `overwrite` the points serve as working space, which is three times as fast on a large batch.
    """
    box = np.empty((len(points), 2, positive.shape[1]))
    for side, x in zip(box, points, strict=True):
        # Negative examples are moved to 0 and then to 1, where they decide nothing; masking is far slower.
        moved = np.multiply(x, positive, out=x if overwrite else None)
        side[1] = moved.max(axis=0, initial=0)
        side[0] = ~positive.any(axis=0) if from_zero else np.maximum(moved, ~positive, out=moved).min(axis=0, initial=1)
    return box


def tightest_below(x: Floats, a: float) -> Floats:
    """What `tightest` gives for the labels x ≤ a, from zero, in half the time. It overwrites `x`.

    Doubles from 0 up sort as their bits do. Taken from a's bits, a negative example's wrap round to a huge
    number, so one subtraction labels every example, and the least difference is the largest positive one.
    """
    end, bits = np.float64(abs(a)).view(np.uint64), x.view(np.uint64)
    gap = np.subtract(end, bits, out=bits).min(axis=0, initial=np.iinfo(np.uint64).max)
    empty = gap > end
    return np.array([[empty, np.where(empty, 0, (end - gap).view(np.float64))]])


def growing(boxes: Floats) -> Floats:
    """Along the third axis, the least box around each box and all before it."""
    if boxes.shape[2] == 1:
        return boxes
    return np.stack([np.minimum.accumulate(boxes[:, 0], axis=1), np.maximum.accumulate(boxes[:, 1], axis=1)], axis=1)


def fewest_mistakes(
    points: Sequence[Floats], positive: Bools, from_zero: bool = False, seen: Bools | None = None
) -> Floats:
    """Exact ERM: a box with the fewest mistakes, drawn tight around the positives in it.

    Where some box makes no mistake this is the tightest fit. Only the examples marked in `seen` count.
    A sample takes O(m log m) on the line and O(m³) in the plane.
    """
    if not len(positive):
        return tightest(points, positive, from_zero)
    kept = np.ones(positive.shape, bool) if seen is None else seen
    if len(points) == 2:
        kept = kept & _best_band(points[0], points[1], np.where(kept, np.where(positive, 1, -1), 0))
    x, positive = np.where(kept, points[-1], _AWAY), positive & kept
    if from_zero:
        return tightest(points, positive & _best_start(x, np.where(positive, 1, -1)), from_zero)
    low, high = interval_erm.fit(x.T, positive.T, 1, -_AWAY, 2 * _AWAY).edges[:, 1].T
    return tightest(points, positive & (x >= low) & (x <= high))


def _best_start(x: Floats, gains: Ints) -> Bools:
    """Which points lie in the shortest [0, a] of greatest gain."""
    ranks, (m, samples) = _ranks(x), x.shape
    totals = np.bincount((ranks * samples + np.arange(samples)).ravel(), gains.ravel(), (m + 1) * samples)
    return np.asarray(ranks <= totals.reshape(m + 1, samples).cumsum(axis=0).argmax(axis=0))


def _best_band(x: Floats, y: Floats, gains: Ints) -> Bools:
    """Which points lie between the left and right sides of a rectangle of greatest gain."""
    across, up, (m, samples) = _ranks(x), _ranks(y), x.shape
    cells = (up * (m + 1) + across) * samples + np.arange(samples)
    grid = np.bincount(cells.ravel(), gains.ravel(), (m + 1) ** 2 * samples).astype(np.int16)
    rows = grid.reshape(m + 1, m + 1, samples).cumsum(axis=1, dtype=np.int16)
    left, right = np.triu_indices(m + 1, 1)
    # Kadane's scan for the best run of rows, in every band (left, right] at once.
    run, best = np.zeros((2, len(left), samples), np.int16)
    nothing = np.zeros_like(run)
    for row in rows[1:]:
        run += row.take(right, axis=0)
        run -= row.take(left, axis=0)
        np.maximum(run, nothing, out=run)
        np.maximum(best, run, out=best)
    band = best.argmax(axis=0)
    return np.asarray((across > left[band]) & (across <= right[band]))


def _ranks(x: Floats) -> Ints:
    """Each value's place in its column, from 1. Equal values share a place, so no box can part them."""
    order = np.argsort(x, axis=0)
    rises = np.diff(np.take_along_axis(x, order, 0), axis=0, prepend=-1) > 0
    ranks = np.empty(x.shape, np.int64)
    np.put_along_axis(ranks, order, rises.cumsum(axis=0), 0)
    return ranks
