"""The numbers in the proof that the training error is at most ΠZ, worked out from the points themselves."""

from typing import NamedTuple

import numpy as np

from shatterlab.engine.lab import Bools, Floats, Ints

from .history import History


class Costs(NamedTuple):
    """Each point's cost e^(−yF) after a round. A mistake costs at least 1, and the mean cost is ΠZ."""

    scores: Floats  # yF
    costs: Floats
    wrong: Bools


def cost(scores: Floats) -> Floats:
    return np.exp(-scores)


def costs_after(history: History, after: int) -> Costs:
    """A perfect rule's say is infinite, so then every cost is 0."""
    scores = history.votes(after) * history.data.y
    if after and history.rounds[after - 1].perfect:
        scores = np.full(history.data.rows, np.inf)
    return Costs(scores, cost(scores), history.outvoted(after))


def score_range(history: History) -> tuple[float, float]:
    """A range of yF that is the same in every round, and shows the bend of the cost."""
    reach = float(np.clip(history.curves.alpha.sum(), 1, 4))
    return -min(reach, 1.2), reach + 0.2


def gathered(scores: Floats, low: float, high: float) -> tuple[Floats, Ints]:
    """The scores within a range, to two decimals, and how many points have each."""
    return np.unique(scores[(scores >= low) & (scores <= high)].round(2), return_counts=True)
