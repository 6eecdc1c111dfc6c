"""Exact laws of the gap between a share of heads and the chance of heads, for one coin and for many."""

import math
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from shatterlab.engine.lab import Floats


def log_factorials(n: int) -> Floats:
    """ln 0!, ln 1!, …, ln n!."""
    return _log_factorials(1 << n.bit_length())[: n + 1]


@cache
def _log_factorials(count: int) -> Floats:
    return np.array([math.lgamma(n + 1) for n in range(count)])


def heads_law(m: int, chance: float) -> Floats:
    """The chance of 0, 1, …, m heads in m tosses."""
    heads, logs = np.arange(m + 1), log_factorials(m)
    if chance in (0, 1):
        return np.where(heads == m * chance, 1.0, 0.0)
    law: Floats = np.exp(logs[m] - logs - logs[::-1] + heads * math.log(chance) + (m - heads) * math.log1p(-chance))
    return law / float(law.sum())


def least_law(law: Floats, coins: int) -> Floats:
    """The law of the least of independent draws from `law`: P(least ≥ j) = P(one ≥ j)^G."""
    at_least = np.minimum(law[::-1].cumsum()[::-1], 1)
    # A product, since the difference of two powers would lose the far tails.
    stops_here = np.divide(law, at_least, out=np.ones(len(law)), where=at_least > 0)
    return np.asarray(at_least**coins * at_least_once(stops_here, coins))


def at_least_once(chance: ArrayLike, tries: int) -> Floats:
    """1 − (1 − p)^G."""
    with np.errstate(divide="ignore"):
        return np.asarray(0 - np.expm1(tries * np.log1p(-np.minimum(chance, 1))))


def gaps(heads: ArrayLike, m: int, chance: float) -> Floats:
    """Rounded, so that 4 heads in 10 are no further than ε = 0.1 from ½."""
    return np.asarray(np.round(np.abs(np.asarray(heads) / m - chance), 12))


def beyond(weights: ArrayLike, chance: float, epsilons: ArrayLike) -> Floats:
    """For each ε, the weight of those among 0, 1, …, m heads whose gap is above it."""
    weights = np.asarray(weights)
    sizes = gaps(np.arange(len(weights)), len(weights) - 1, chance)
    widest_first = np.argsort(-sizes)
    totals = np.concatenate([[0.0], weights[widest_first].cumsum()])
    return np.asarray(totals[np.searchsorted(-sizes[widest_first], -np.asarray(epsilons))])
