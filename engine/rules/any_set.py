"""Is any set of n points shattered? The points are unknowns, and each labeling has its own copy of the parameters.

A few labelings often contradict each other already. So the solver proposes points, a labeling that those lack is
added to the question, and it is asked again.
"""

from collections.abc import Iterable
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from shatterlab.engine.work import Work

from . import solver
from .labelings import LabelingSearch
from .polynomials import Powers
from .rule import Rule
from .solver import Answer, Solver
from .tree import Values

_MOST_TERMS = 6000  # in a linear question
_MOST_NONLINEAR_TERMS = 400
_BUDGET = 4_000_000  # of the solver's steps
_AXES = (1, 0), (0, 1)


class AnySetAnswer(NamedTuple):
    answer: Answer
    points: tuple[Values, ...] = ()  # a shattered set, perhaps rounded


def ask(rule: Rule, n: int) -> Work[AnySetAnswer]:
    terms = [powers for each in rule.inequalities for powers in each]
    size, separate = len(terms) * n, not any(any(powers[:2]) and any(powers[2:]) for powers in terms)
    if all(sum(powers) <= 1 for powers in terms):
        return (yield from _labeling_by_labeling(rule, n, _MOST_TERMS // max(1, size)))
    if separate and size << n <= _MOST_TERMS:
        # With each product as a free number, more can be shattered. So "none" is a proof, but "some" may be none.
        question = _ShatteringQuery(rule, n, linear=True)
        question.require(range(1 << n))
        if (yield from question.settle()) == "unsat":
            return AnySetAnswer("unsat")
    tactics = solver.tactics(terms, awkward=True)
    for tactic in tactics if size << n <= _MOST_NONLINEAR_TERMS else ():
        yield
        question = _ShatteringQuery(rule, n, linear=False)
        question.require(range(1 << n))
        if (answer := question.solver.check(tactic=tactic)) != "unknown":
            return AnySetAnswer(answer, question.points() if answer == "sat" else ())
    return AnySetAnswer("unknown")


def _labeling_by_labeling(rule: Rule, n: int, most: int) -> Work[AnySetAnswer]:
    question, searched = _ShatteringQuery(rule, n, linear=True), 0
    question.require([0x5555 % (1 << n)])
    for _ in range(most):
        if (answer := (yield from question.settle())) != "sat":
            return AnySetAnswer(answer)
        search = LabelingSearch(rule, points := question.points())
        yield from search.until_refuted()
        searched += search.spent
        if search.possible.all():
            return AnySetAnswer("sat", points)
        if not search.refuted or searched > _BUDGET:
            break
        lacking = np.flatnonzero(~(search.possible | search.unsettled))
        question.require([int(lacking[np.bitwise_count(lacking ^ lacking >> 1).argmax()])])  # the most mixed
    return AnySetAnswer("unknown")


class _ShatteringQuery:
    """Asks for n points, and for parameters that realise each of the required labelings of them."""

    def __init__(self, rule: Rule, n: int, linear: bool) -> None:
        self._rule, self._n, self._linear = rule, n, linear
        self.solver, self._declared = Solver((), linear), set[str]()
        self._coordinates = [[self._named(axis, f"p{i}") for axis in _AXES[: 1 + rule.planar]] for i in range(n)]
        # The points can be taken in any order, which spares the solver all the others.
        key = max((p[:2] for terms in rule.inequalities for p in terms), default=(0, 0)) if linear else _AXES[0]
        for i, j in pairwise(range(n)) if any(key) else ():
            self.solver.tell(f"(assert (<= {self._named(key, f'p{i}')} {self._named(key, f'p{j}')}))")

    def require(self, masks: Iterable[int]) -> None:
        for mask, i in product(masks, range(self._n)):
            point, copy = f"p{i}", f"c{mask}"
            polynomials = []
            for terms in self._rule.inequalities:
                named = ((c, f"{self._named(p[:2], point)} {self._named(p[2:], copy)}") for p, c in terms.items())
                polynomials.append(solver.polynomial(named))
            held = solver.condition(self._rule.formula, polynomials)
            self.solver.tell(f"(assert {held if mask >> i & 1 else f'(not {held})'})")

    def settle(self) -> Work[Answer]:
        """Each call goes on from what the last has learned."""
        while self.solver.spent < _BUDGET:
            yield
            if (answer := self.solver.check()) != "unknown":
                return answer
        return "unknown"

    def points(self) -> tuple[Values, ...]:
        return tuple(map(self.solver.values, self._coordinates))

    def _named(self, powers: Powers, owner: str) -> str:
        """A product of one point's coordinates, or of one copy's parameters."""
        if not self._linear and sum(powers) > 1:
            alone = [tuple(int(i == j) for i in range(len(powers))) for j in range(len(powers))]
            return solver.factors(powers, [self._named(unit, owner) for unit in alone])
        if not any(powers):
            return ""
        name = f"v{'_'.join(map(str, powers))}{owner}"
        if name not in self._declared:
            self._declared.add(name)
            commands = f"(declare-const {name} Real)"
            if not any(power % 2 for power in powers):  # a square
                commands += f"(assert (>= {name} 0))"
            self.solver.tell(commands)
        return name
