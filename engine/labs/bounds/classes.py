"""The classes that can be picked: their sizes, problems whose exact need is known, and the lab that runs them."""

from dataclasses import dataclass, field
from typing import Any

from shatterlab.engine.theory import bounds

from . import problems
from .problems import ExactProblem
from .sizes import Size

TITLES = {
    "zero-to-a": "Interval [0, a]",
    "interval": "Interval [a, b]",
    "rectangle": "Axis-aligned rectangles",
    "half-planes": "Half-planes",
    "monotone-conjunctions": "Monotone conjunctions",
    "conjunctions": "Conjunctions",
    "near-tight": "Nearly tight finite class",
    "all-functions": "All Boolean functions",
}
MOST_BITS = {"monotone-conjunctions": 5000, "conjunctions": 5000, "all-functions": 13}
INFINITE = ("zero-to-a", "interval", "rectangle", "half-planes")
USUAL_RIVALS = 100


@dataclass(frozen=True)
class HypothesisClass:
    title: str
    size: Size | None  # None where it is not known
    dimension: int | None  # likewise
    strips: int | None = None  # for the tightest fit
    monotone: bool | None = None  # for elimination
    problem: ExactProblem | None = None
    harder: ExactProblem | None = None  # beside an easy problem
    test: dict[str, Any] = field(default_factory=dict)  # the scene that puts it to the test, less m, ε and δ
    is_custom: bool = False  # only a size or a dimension, which describe no class in particular

    @property
    def exact_problems(self) -> dict[str, ExactProblem]:
        """By the key of each one's exact value."""
        return {key: problem for key, problem in (("exact", self.problem), ("hard", self.harder)) if problem}

    @property
    def most_dimension(self) -> int | None:
        """⌊log₂|H|⌋."""
        return bounds.most_vc_dimension(self.size) if isinstance(self.size, int) else None

    @property
    def dimension_at_most(self) -> int | None:
        """What a bound by d may use, since each grows with d."""
        return self.most_dimension if self.dimension is None else self.dimension

    @property
    def is_impossible(self) -> bool:
        return self.most_dimension is not None and (self.dimension or 0) > self.most_dimension


def pick(name: str, n: int, rivals: int = USUAL_RIVALS) -> HypothesisClass:
    title = TITLES[name]
    test: dict[str, Any] = {"lab": "interval", "concept": name}
    if name == "zero-to-a":
        return HypothesisClass(title, "infinite", 1, 1, problem=problems.on_the_line(1), test=test | {"target": [0.6]})
    if name == "interval":
        test |= {"target": [0.2, 0.8]}
        return HypothesisClass(title, "infinite", 2, 2, problem=problems.on_the_line(2), test=test)
    if name == "rectangle":
        return HypothesisClass(title, "infinite", 4, 4, None, problems.QUARTER, problems.WHOLE_SQUARE, test)
    if name == "half-planes":
        return HypothesisClass(title, "infinite", 3, test={"lab": "shattering", "family": name})
    if name == "near-tight":
        test = {"lab": "occam", "family": name, "size": rivals, "learner": "worst"}
        d = bounds.most_vc_dimension(rivals)
        return HypothesisClass(title, rivals, d, problem=problems.rivals(rivals), test=test)
    if name == "all-functions":
        return HypothesisClass(title, 2**2**n, 2**n, test={"lab": "overfitting", "experiment": "memoriser", "n": n})
    monotone = name == "monotone-conjunctions"
    return HypothesisClass(
        title, bounds.conjunctions(n, monotone), n if monotone else max(n, 2), None, monotone,
        problems.fair_bits(n, monotone), problems.biased_bits(n, monotone),
        {"lab": "conjunctions", "n": n, "monotone": monotone},
    )  # fmt: skip


def custom(size: Size | None, dimension: int | None) -> HypothesisClass:
    """Neither number is inferred from the other: a class of dimension d may be infinite."""
    tried = pick("near-tight", 1, size) if isinstance(size, int) else None
    test = tried.test if tried and dimension in (None, tried.dimension) else {}
    return HypothesisClass("Your own numbers", size, dimension, test=test, is_custom=True)
