"""Problems whose chance of failure is known exactly. Each is one learner, one target and one distribution."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from shatterlab.engine.theory import bounds, elimination, near_tight, tightest
from shatterlab.engine.theory.elimination import hard_bias, literals_allowed

MOST_EXACT_VARIABLES = 100
BAD_ERROR = 1.01  # times ε: each rival in the nearly tight class is only just bad

ProblemKind = Literal["line", "quarter", "square", "rivals", "fair bits", "biased bits"]


@dataclass(frozen=True)
class ExactProblem:
    setting: ProblemKind
    # Only a problem that is proved to need at least as much as any other is the hardest.
    rank: Literal["easy", "hard", "hardest"]
    failure: Callable[[int, float], float]  # P(true error > ε), as f(m, ε)
    fields: Callable[[float], dict[str, Any]] = lambda epsilon: {}  # what sets it up in the class's lab, for an ε
    levels: tuple[float, ...] = ()  # the only errors that can occur, rising, if they are few


_ON_A_QUARTER = partial(tightest.rectangle_failure, mass=0.25)
QUARTER = ExactProblem("quarter", "easy", _ON_A_QUARTER, lambda _: {"target": (0.25, 0.75, 0.25, 0.75)})
WHOLE_SQUARE = ExactProblem("square", "hard", tightest.rectangle_failure, lambda _: {"target": (0.0, 1.0, 0.0, 1.0)})


def on_the_line(ends: int) -> ExactProblem:
    return ExactProblem("line", "hardest", tightest.zero_to_a_failure if ends == 1 else tightest.interval_failure)


def rivals(size: int) -> ExactProblem:
    return ExactProblem("rivals", "hard", partial(_some_rival_survives, size=size))


def fair_bits(n: int, monotone: bool) -> ExactProblem | None:
    target = (1, 2)[:n]
    law = elimination.failure_law(target, (0.5,) * n, monotone) if n <= MOST_EXACT_VARIABLES else None
    mass = 0.5 ** len(target)
    levels = (*(mass * (1 - 0.5**spare) for spare in range(min(n, 40))), mass)
    return ExactProblem("fair bits", "easy", law, lambda _: {"target": target, "q": 0.5}, levels) if law else None


def biased_bits(n: int, monotone: bool) -> ExactProblem:
    """The target is always true, and zeros are so rare that many literals outlive the sample."""
    failure = partial(_too_many_literals_survive, n=n, monotone=monotone)
    return ExactProblem("biased bits", "hard", failure, lambda epsilon: {"target": (), "q": hard_bias(epsilon, n)})


def _too_many_literals_survive(m: int, epsilon: float, n: int, monotone: bool) -> float:
    """Each variable keeps x with chance q^m and ¬x with chance (1−q)^m; the error is 1 − q^(xs)·(1−q)^(¬xs)."""
    if epsilon >= 1 or m == 0:
        return float(epsilon < 1)
    allowed = literals_allowed(n)
    log_one = math.log1p(-epsilon) / allowed
    log_zero = math.log(-math.expm1(log_one))
    keeps_x, keeps_not_x = math.exp(m * log_one), 0.0 if monotone else math.exp(m * log_zero)
    if keeps_not_x == 0:
        return tightest.at_least(math.ceil(allowed), n, keeps_x)
    worth = log_zero / log_one  # of one ¬x, in xs
    fatal = math.floor(allowed / worth) + 1
    chance, otherwise = tightest.at_least(fatal, n, keeps_not_x), min(1.0, keeps_x / (1 - keeps_not_x))
    for kept in range(min(fatal, n + 1)):
        if weight := tightest.hits(kept, n, keeps_not_x):
            chance += weight * tightest.at_least(math.floor(allowed - kept * worth) + 1, n - kept, otherwise)
    return min(1.0, chance)


def _some_rival_survives(m: int, epsilon: float, size: int) -> float:
    error = min(1.0, BAD_ERROR * epsilon)
    if size < 10**100:
        return near_tight.worst_failure(m, epsilon, size, error)
    # With so many rivals the survivors are Poisson, to the precision of a double.
    return -math.expm1(-bounds.occam_failure(m, error, size - 1)) if error > epsilon else 0.0
