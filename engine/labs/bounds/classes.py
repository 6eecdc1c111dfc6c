"""The classes that can be picked: their sizes, a problem whose exact need is known, and the lab that runs it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from shatterlab.engine.theory import bounds, elimination, near_tight, tightest

from .sizes import Size

TITLES = {
    "zero-to-a": "Interval [0, a]",
    "interval": "Interval [a, b]",
    "rectangle": "Rectangles",
    "half-planes": "Half-planes",
    "monotone-conjunctions": "Monotone conjunctions",
    "conjunctions": "Conjunctions",
    "near-tight": "Nearly tight finite class",
    "all-functions": "All Boolean functions",
}
MOST_BITS = {"monotone-conjunctions": 5000, "conjunctions": 5000, "all-functions": 13}
MOST_EXACT_VARIABLES = 100
USUAL_RIVALS = 100
BAD_ERROR = 1.01  # times ε: each rival in the nearly tight class is only just bad

_ANY_DENSITY = "tightest fit, any density", "the tightest fit, under any density, to a target of mass above ε"


@dataclass(frozen=True)
class Problem:
    """A learner, a target and a distribution, with P(true error > ε) as a function of m and ε."""

    failure: Callable[[int, float], float]
    setting: str  # in a few words
    detail: str
    formula: str = r"\Pr[\mathrm{error} > \varepsilon]"
    levels: tuple[float, ...] = ()  # the only errors that can occur, rising, if they are few


@dataclass(frozen=True)
class Class:
    title: str
    size: Size
    dimension: int
    strips: int | None = None  # for the tightest fit
    monotone: bool | None = None  # for elimination
    problem: Problem | None = None
    test: dict[str, Any] = field(default_factory=dict)  # the scene that puts it to the test, less m, ε and δ
    is_custom: bool = False  # only a size and a dimension, which describe no class in particular


def pick(name: str, n: int, rivals: int = USUAL_RIVALS) -> Class:
    title = TITLES[name]
    if name == "zero-to-a":
        problem = Problem(tightest.zero_to_a_failure, *_ANY_DENSITY, r"(1 - \varepsilon)^m")
        return Class(title, "infinite", 1, 1, None, problem, {"lab": "interval", "concept": name, "target": [0.6]})
    if name == "interval":
        formula = r"(1 - \varepsilon)^m + m\varepsilon(1 - \varepsilon)^{m-1}"
        problem = Problem(tightest.interval_failure, *_ANY_DENSITY, formula)
        return Class(title, "infinite", 2, 2, None, problem, {"lab": "interval", "concept": name, "target": [0.2, 0.8]})
    if name == "rectangle":
        detail = "the tightest fit to a rectangle of mass ¼, with independent coordinates"
        problem = Problem(partial(tightest.rectangle_failure, mass=0.25), "tightest fit, target of mass ¼", detail)
        test: dict[str, Any] = {"lab": "interval", "concept": name, "target": [0.25, 0.75, 0.25, 0.75]}
        return Class(title, "infinite", 4, 4, None, problem, test)
    if name == "half-planes":
        return Class(title, "infinite", 3, test={"lab": "shattering", "family": name})
    if name == "near-tight":
        detail = f"the worst consistent learner, when all but the target err independently with chance {BAD_ERROR}ε"
        problem = Problem(partial(_some_rival_survives, size=rivals), "worst h, rivals just above ε", detail)
        test = {"lab": "occam", "family": name, "size": rivals, "learner": "worst"}
        return Class(title, rivals, bounds.most_vc_dimension(rivals), problem=problem, test=test)
    if name == "all-functions":
        return Class(title, 2**2**n, 2**n, test={"lab": "overfitting", "experiment": "memoriser", "n": n})
    monotone, target = name == "monotone-conjunctions", (1, 2)[:n]
    return Class(
        title, bounds.conjunctions(n, monotone), n if monotone else max(n, 2), None, monotone,
        _elimination(n, target, monotone) if n <= MOST_EXACT_VARIABLES else None,
        {"lab": "conjunctions", "n": n, "monotone": monotone, "target": target, "q": 0.5},
    )  # fmt: skip


def _elimination(n: int, target: tuple[int, ...], monotone: bool) -> Problem | None:
    law, mass = elimination.failure_law(target, (0.5,) * n, monotone), 0.5 ** len(target)
    levels = (*(mass * (1 - 0.5**spare) for spare in range(min(n, 40))), mass)
    named = "x₁ and x₂" if n > 1 else "x₁"
    detail = f"elimination on fair bits, when the target is {named}"
    return Problem(law, f"elimination, target {named}", detail, levels=levels) if law else None


def _some_rival_survives(m: int, epsilon: float, size: int) -> float:
    error = min(1.0, BAD_ERROR * epsilon)
    if size < 10**100:
        return near_tight.worst_failure(m, epsilon, size, error)
    # With so many rivals the survivors are Poisson, to the precision of a double.
    return -math.expm1(-bounds.occam_failure(m, error, size - 1)) if error > epsilon else 0.0
