"""The vote's exact error on a fresh point, for stumps and trees on a distribution whose cells can be weighed."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from shatterlab.engine.data.dataset import Dataset
from shatterlab.engine.learners.adaboost import says_positive

from .votemap import BoxMap

EVERY_ROUND = 1_000  # after this, or on more than FEW_CELLS, rounds are measured a few percent apart
FEW_CELLS = 60_000
MOST_CELLS = 2_000_000
_BATCH = 20  # rounds that share one grid


class ExactError(NamedTuple):
    true: float | None  # the chance of differing from the target; None where the classes overlap, so there is none
    noisy: float  # the chance of differing from a fresh label


def noise_floor(data: Dataset) -> float:
    """No classifier has less error on noisy labels. It is 0 where the labels are the target's."""
    return _with_noise(data.distribution.overlap if data.distribution else 0, data.noise)


def _with_noise(error: float, noise: float) -> float:
    return noise + (1 - 2 * noise) * error


def by_round(data: Dataset, vote_map: BoxMap) -> Iterator[tuple[int, ExactError]]:
    """Rounds with their errors. The cuts divide the plane into cells, and the wrong mass of each is added up."""
    shape = data.distribution
    assert shape and shape.masses
    played, done = len(vote_map.alphas), 0
    while done < played:
        end = min(played, done + max(_BATCH, done // 25))
        xs, ys = vote_map.first(end).cuts()
        if len(xs) * len(ys) > MOST_CELLS:
            return
        plus, minus = shape.masses(xs[:-1], xs[1:], ys[:-1, None], ys[1:, None])
        all_negative, gain = plus.sum(), minus - plus
        each = done < EVERY_ROUND and gain.size <= FEW_CELLS
        for after in range(done + 1 if each else end, end + 1):
            positive = says_positive(vote_map.first(after).votes(xs[1:], ys[1:]))
            error = max(0.0, float(all_negative + np.sum(gain * positive)))
            yield after, ExactError(None if shape.overlap else error, _with_noise(error, data.noise))
        done = end
