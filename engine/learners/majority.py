"""Littlestone and Warmuth's weighted majority. In every round, each wrong expert's weight is multiplied by β."""

import math

import numpy as np

from shatterlab.engine.lab import Floats, Ints


def weights(losses: Ints, beta: float) -> Floats:
    """Scaled so that the heaviest is 1, which a long game's would otherwise be too small for."""
    scaled: Floats = beta ** (losses - losses.min(axis=-1, keepdims=True))
    return scaled


def vote(losses: Ints, advice: Ints, beta: float) -> int:
    """A tie says +. The sum is exact, so that equal weights on both sides do tie."""
    return 1 if math.fsum((weights(losses, beta) * advice).tolist()) >= 0 else -1


def followed(shares: Floats, rng: np.random.Generator, runs: int) -> Ints:
    """An expert drawn by weight for each round and run. `shares` has a row for each round."""
    ends = shares.cumsum(axis=1)[:, :-1]
    drawn = [np.searchsorted(row, rng.random(runs), "right") for row in ends]
    return np.array(drawn, np.int64).reshape(len(shares), runs)
