"""Each bound as a relation between m, ε and δ, which can be solved for any one of them."""

import bisect
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from shatterlab.engine.theory import bounds, tightest
from shatterlab.engine.trials import least_m

from .classes import HypothesisClass
from .problems import ExactProblem

EXACT = ("exact", "hard")
PROOF = ("growth", "sauer")  # the steps that lead to the VC bound
NOISE_FREE = ("four_point", "strips", "occam", "literals", *PROOF, "vc")
NOISY = ("hoeffding", "srm")
BOOKS = ("mitchell", "shalev_shwartz", "abu_mostafa")
KEYS = (*EXACT, *NOISE_FREE, *NOISY, *BOOKS)
BY_SIZE = ("occam", "hoeffding", "mitchell", "shalev_shwartz")
BY_DIMENSION = (*PROOF, "vc", "srm", "abu_mostafa")
LONGEST_SEARCH = 10**25


@dataclass(frozen=True)
class Relation:
    """Outside its range it gives None. A bound's ε or δ of 1 or more is vacuous."""

    m: Callable[[float, float], int | None]  # of ε and δ
    epsilon: Callable[[int, float], float | None]  # of m and δ
    delta: Callable[[int, float], float | None]  # of m and ε
    applies: bool = True  # false if it speaks of another class, and is only there to compare


def relations(hypothesis_class: HypothesisClass, n: int) -> dict[str, Relation]:
    """Every bound and exact value that a class has, in the order of KEYS."""
    found = {"strips": replace(_union_bound(hypothesis_class.strips or 1), applies=bool(hypothesis_class.strips))}
    found |= {key: _exact(problem) for key, problem in hypothesis_class.exact_problems.items()}
    if hypothesis_class.strips == 4:
        found["four_point"] = _from_failure_chance(tightest.four_point_failure)
    if hypothesis_class.monotone is not None or hypothesis_class.is_custom:
        monotone = hypothesis_class.monotone is not False
        asked = partial(bounds.m_conjunction, n=n, monotone=monotone)
        union = _union_bound(bounds.literals(n, monotone))
        found["literals"] = replace(union, m=asked, applies=not hypothesis_class.is_custom)
    if isinstance(size := hypothesis_class.size, int):
        found["occam"] = Relation(
            partial(bounds.m_finite, hypotheses=size),
            lambda m, delta: (math.log(size) - math.log(delta)) / m,
            partial(bounds.finite_failure, hypotheses=size),
        )
        found["hoeffding"] = _hoeffding(size)
        found["mitchell"] = _hoeffding(size, sides=1)
        found["shalev_shwartz"] = _hoeffding(size, gaps=2)
    if (d := hypothesis_class.dimension_at_most) is not None:
        found |= {"growth": _ghost_sample(d, bounds.log_sauer), "sauer": _ghost_sample(d, bounds.log_sauer_power)}
        found |= {"vc": _vc(d), "srm": _srm(d), "abu_mostafa": _polynomial_growth(d)}
    return {key: found[key] for key in KEYS if key in found}


def _from_failure_chance(failure: Callable[[int, float], float]) -> Relation:
    return Relation(
        lambda epsilon, delta: least_m(lambda m: failure(m, epsilon), delta, LONGEST_SEARCH),
        lambda m, delta: _least_epsilon(lambda epsilon: failure(m, epsilon) <= delta, 1),
        failure,
    )


def _exact(problem: ExactProblem) -> Relation:
    failure, levels = problem.failure, problem.levels

    def least_level(m: int, delta: float) -> float:
        if failure(m, 0.0) <= delta:
            return 0.0
        return levels[bisect.bisect(levels, False, key=lambda epsilon: failure(m, epsilon) <= delta)]

    return replace(_from_failure_chance(failure), epsilon=least_level) if levels else _from_failure_chance(failure)


def _union_bound(regions: int) -> Relation:
    """Over regions that each have mass ε/regions, and must each be hit."""
    return Relation(
        partial(bounds.m_strips, strips=regions),
        lambda m, delta: regions * math.log(regions / delta) / m,
        partial(bounds.strips_failure, strips=regions),
    )


def _hoeffding(size: int, sides: int = 2, gaps: int = 1) -> Relation:
    """Hoeffding's bound, on one side or both. ERM's excess over the best in H is two gaps of ε/2."""
    return Relation(
        lambda epsilon, delta: bounds.m_hoeffding(epsilon / gaps, delta, size, sides),
        lambda m, delta: gaps * math.sqrt((math.log(sides * size) - math.log(delta)) / (2 * m)),
        lambda m, epsilon: bounds.hoeffding_failure(m, epsilon / gaps, size, sides),
    )


def _ghost_sample(d: int, log_labelings: Callable[[int, int], float]) -> Relation:
    failure = partial(bounds.growth_failure, d=d, log_labelings=log_labelings)
    epsilon = partial(bounds.growth_epsilon, d=d, log_labelings=log_labelings)
    return replace(_from_failure_chance(failure), epsilon=epsilon)


def _vc(d: int) -> Relation:
    return Relation(
        partial(bounds.m_vc, d=d),
        lambda m, delta: _least_epsilon(lambda epsilon: bounds.vc_failure(m, epsilon, d) <= delta, 2),
        partial(bounds.vc_failure, d=d),
    )


def _srm(d: int) -> Relation:
    return Relation(
        lambda epsilon, delta: least_m(lambda m: bounds.srm_penalty(m, d, delta) or math.inf, epsilon, LONGEST_SEARCH),
        lambda m, delta: bounds.srm_penalty(m, d, delta),
        partial(bounds.srm_failure, d=d),
    )


def _polynomial_growth(d: int) -> Relation:
    failure = partial(bounds.vc_gap_failure, d=d)
    return replace(_from_failure_chance(failure), epsilon=lambda m, delta: bounds.vc_gap(m, d, delta))


def _least_epsilon(enough: Callable[[float], bool], most: float) -> float:
    """By bisection on the logarithm, to nine figures. It is infinite if `most` is not enough."""
    low, high = 1e-30, most
    if not enough(high):
        return math.inf
    if enough(low):
        return 0.0
    while high > low * (1 + 1e-9):
        middle = math.sqrt(low * high)
        low, high = (low, middle) if enough(middle) else (middle, high)
    return high
