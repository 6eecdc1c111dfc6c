"""Rosenblatt's perceptron: start at w = 0, and add yx whenever y(w·x) ≤ 0. A score of zero is a mistake."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from shatterlab.engine.lab import Floats, Ints

from . import kernels, online_loops
from .kernels import BUDGET, PLAIN_BUDGET

MOST_UPDATES = 100_000  # of one trial in `settle`


class Cycling(NamedTuple):
    times: Ints  # the visits that were mistakes, from 0
    visits: int
    converged: bool


def signed_points(x: Floats, y: Ints, offset: bool) -> Floats:
    """yx for each point, which with an offset first gets a 1 appended."""
    return np.ascontiguousarray((np.column_stack([x, np.ones(len(x))]) if offset else x) * y[:, None])


def cycle(signed: Floats, most_visits: int, most_mistakes: int) -> Iterator[Cycling]:
    """Take the points in order, again and again, until a pass has no mistake. Yields the run so far."""
    rows, width = signed.shape
    w, times = np.zeros(width), np.empty(most_mistakes, np.int64)
    visit = mistakes = clean = 0
    budget = PLAIN_BUDGET
    while clean < rows and visit < most_visits and mistakes < most_mistakes:
        end = min(most_visits, visit + max(1, budget // width))
        visit, new, clean = kernels.call(online_loops.cycle, budget, signed, w, times[mistakes:], visit, end, clean)
        mistakes, budget = mistakes + new, BUDGET
        if clean < rows:
            yield Cycling(times[:mistakes], visit, False)
    if clean == rows:
        yield Cycling(times[:mistakes], (int(times[mistakes - 1]) // rows + 2) * rows if rows else 0, True)


def settle(signed: Floats, dice: Ints) -> tuple[Floats, Ints, Ints]:
    """Update on a random wrong point until there is none, in trials of shape (3, points) that each have a seed.

    Gives each trial's weights and number of updates, and the points of the last trial's updates.
    """
    trials, _, points = signed.shape
    weights, counts = np.empty((trials, 3)), np.empty(trials, np.int64)
    wrong, chosen = np.empty(points, np.int64), np.empty(MOST_UPDATES, np.int64)
    kernels.call(online_loops.settle, BUDGET, signed, dice, weights, counts, wrong, chosen)
    return weights, counts, chosen[: counts[-1]]
