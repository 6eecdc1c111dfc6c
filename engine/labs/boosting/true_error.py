"""The vote's exact true error, for stumps and trees on a distribution whose cells can be weighed."""

from collections.abc import Iterator

import numpy as np

from shatterlab.engine.data.dataset import Dataset
from shatterlab.engine.learners.adaboost import says_positive

from .votemap import BoxMap

EVERY_ROUND = 1_000  # after this, or on more than FEW_CELLS, rounds are measured a few percent apart
FEW_CELLS = 60_000
MOST_CELLS = 2_000_000
_BATCH = 20  # rounds that share one grid


def by_round(data: Dataset, vote_map: BoxMap) -> Iterator[tuple[int, float]]:
    """Rounds with their true errors. The cuts divide the plane into cells, and the wrong mass of each is added up."""
    played, done = len(vote_map.alphas), 0
    while done < played:
        end = min(played, done + max(_BATCH, done // 25))
        xs, ys = vote_map.first(end).cuts()
        if len(xs) * len(ys) > MOST_CELLS:
            return
        plus, minus = data.masses(xs[:-1], xs[1:], ys[:-1, None], ys[1:, None])
        all_negative, gain = plus.sum(), minus - plus
        each = done < EVERY_ROUND and gain.size <= FEW_CELLS
        for after in range(done + 1 if each else end, end + 1):
            positive = says_positive(vote_map.first(after).votes(xs[1:], ys[1:]))
            yield after, max(0.0, float(all_negative + np.sum(gain * positive)))
        done = end
