"""Exact ERM for unions of at most k intervals, for every k up to a limit and for many samples at once.

Along the sorted sample, segments j = 0…2k are labelled −, +, −, … and may be empty. With C_j(i) the mistakes
among the first i points if all take segment j's label, the fewest mistakes that end in segment j are
T_j(i) = C_j(i) + min over i′ ≤ i of (T_{j−1}(i′) − C_j(i′)). Each row is one running minimum.
"""

from dataclasses import dataclass

import numpy as np

from shatterlab.engine.lab import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Fits:
    """The best union of at most k intervals, for each sample and each k from 0."""

    mistakes: Ints  # (samples, k)
    # (samples, k, 2·max_k), rising: start, end, start, end… Intervals that are not needed are (high, high).
    edges: Floats


def fit(x: Floats, positive: Bools, max_k: int, low: float = 0.0, high: float = 1.0) -> Fits:
    """Fit each row of `x` and `positive`, of shape (samples, m), in any order and within [low, high].

    Cuts lie midway between neighbouring values, never between equal ones, and an interval that holds the
    first or last point runs on to `low` or `high`. Of equally good fits it takes one with the fewest intervals.
    Time and memory are O(samples · m · max_k) after sorting.
    """
    samples, m = x.shape
    order = np.argsort(x, axis=1)
    x, positive = np.take_along_axis(x, order, 1), np.take_along_axis(positive, order, 1)
    cuts = np.empty((samples, m + 1))
    cuts[:, 1:m] = x[:, :-1] / 2 + x[:, 1:] / 2
    cuts[:, 0], cuts[:, m] = low, high
    tied = np.zeros((samples, m + 1), bool)
    tied[:, 1:m] = x[:, :-1] == x[:, 1:]

    # Counted against calling everything negative, a positive segment costs `rise` at its end less that at its start.
    rise = np.zeros((samples, m + 1), np.int32)
    np.cumsum(np.where(positive, -1, 1), axis=1, out=rise[:, 1:])
    barred = tied * np.int32(4 * m + 4)
    cost_of_cut = (barred - rise, barred + rise)
    best = np.zeros((samples, m + 1), np.int32)
    mistakes = np.repeat(positive.sum(axis=1, dtype=np.int64)[:, None], max_k + 1, axis=1)
    is_best: list[Bools] = []  # for cut j: whether each place is as good as any before it
    for j in range(2 * max_k):
        here = best + cost_of_cut[j % 2]
        best = np.minimum.accumulate(here, axis=1)
        is_best.append(here == best)
        if j % 2:
            mistakes[:, j // 2 + 1] += best[:, m]

    # The least mistakes are convex in k, so once an interval gains nothing, none after it does.
    needed = (mistakes > mistakes[:, -1:]).sum(axis=1, keepdims=True)
    used = 2 * np.minimum(np.arange(max_k + 1), needed)
    place = np.full((samples, max_k + 1), m)
    edges = np.empty((samples, max_k + 1, 2 * max_k))
    rows = np.arange(samples)[:, None]
    for j in reversed(range(2 * max_k)):
        # The samples are laid end to end. Each one's first place is among the best, so no search leaves its sample.
        good, start = np.flatnonzero(is_best[j]), rows * (m + 1)
        place = np.where(j < used, good[np.searchsorted(good, start + place, "right") - 1] - start, m)
        edges[:, :, j] = cuts[rows, place]
    return Fits(mistakes, edges)


def intervals(edges: Floats) -> list[tuple[float, float]]:
    """One fit's intervals, without the empty ones."""
    return [(start, end) for start, end in edges.reshape(-1, 2).tolist() if start < end]


def predict(edges: Floats, x: Floats) -> Bools:
    """Whether each x lies in one of a single fit's closed intervals."""
    ends = np.ravel(intervals(edges))
    return np.asarray((np.searchsorted(ends, x, "left") % 2 == 1) | (np.searchsorted(ends, x, "right") % 2 == 1))


def mistakes_on(edges: Floats, x: Floats, positive: Bools) -> Ints:
    """How many of some other points each fit along the last axis of `edges` gets wrong."""
    order = np.argsort(x)
    x, rise = x[order], np.concatenate([[0], np.where(positive[order], -1, 1).cumsum()])
    starts, ends = edges[..., ::2], edges[..., 1::2]
    costs = rise[np.searchsorted(x, ends, "right")] - rise[np.searchsorted(x, starts, "left")]
    return np.asarray(positive.sum() + (costs * (starts < ends)).sum(axis=-1))
