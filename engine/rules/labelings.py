"""Which labelings a rule can give to some points.

Random parameters show most of the realisable ones. The solver is asked about each of the rest, and a conflict that it
finds among a few points rules out every labeling that contains it.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, cached_property
from itertools import takewhile
from operator import mul
from typing import NamedTuple

import numpy as np

from shatterlab.engine.lab import Floats, stream

from . import floats, solver
from .polynomials import Formula, Powers
from .rule import MOST_PARAMETERS, Rule
from .solver import Solver
from .tree import Values

BUDGET = 20_000_000  # of the solver's steps, for all the labelings of one set
_SAMPLES = 2048
_REACHES = (1, 1 / 4, 1 / 8, 1 / 16, 1 / 8, 1 / 32)


class Witness(NamedTuple):
    """Parameters that realise a labeling."""

    values: Values
    checked: bool = True  # false where only irrational values were found, which are rounded here


class LabelingSearch:
    def __init__(self, rule: Rule, points: Sequence[Values], budget: int = BUDGET) -> None:
        self._rule, self._points, self._budget = rule, points, budget
        self._masks = np.arange(1 << len(points), dtype=np.uint16)
        self._names = [f"t{j}" for j in range(len(rule.parameters))]
        self._products = [(0,) * len(self._names), *rule.products]
        # Each product as places in (1, θ₁, θ₂, …), made up to one length, so that a common denominator cancels.
        listed = [[j for j, power in enumerate(each, 1) for _ in range(power)] for each in self._products]
        self._factors = [each + [0] * (max(map(len, listed)) - len(each)) for each in listed]
        self._rows = [coefficients(rule, self._products, point) for point in points]
        self._solvers: list[Solver] = []
        self.examples: dict[int, Witness] = {}
        self.possible = np.zeros(len(self._masks), bool)
        self.unsettled = np.ones(len(self._masks), bool)
        self.refuted = False  # some labeling is impossible
        self.progress = 0.0

    @property
    def spent(self) -> int:
        return sum(each.spent for each in self._solvers)

    def steps(self) -> Iterator[None]:
        """Each is short, and `progress` is 1 after the last."""
        for values in self._sampled():
            self._note(self.labeling(values), Witness(values))
            yield
        waiting = np.flatnonzero(self.unsettled).tolist()
        for done, mask in enumerate(waiting):
            if self.unsettled[mask]:
                if (spent := self.spent) > self._budget:
                    break
                self.progress = min(0.99, max(done / len(waiting), spent / self._budget))
                yield from self._decide(mask)
        self.progress = 1

    def until_refuted(self) -> Iterator[None]:
        """Enough steps to tell whether the points are shattered."""
        return takewhile(lambda _: not self.refuted, self.steps())

    def labeling(self, values: Values) -> int:
        """Exactly, in integers."""
        scale = math.lcm(*(each.denominator for each in values))
        tops = [scale, *(each.numerator * (scale // each.denominator) for each in values)]
        whole = [math.prod(map(tops.__getitem__, factors)) for factors in self._factors]
        held = [0] * len(self._rule.inequalities)
        for i, rows in enumerate(self._rows):
            for index, row in enumerate(rows):
                held[index] |= (sum(map(mul, row, whole)) >= 0) << i
        return _where(self._rule.formula, held, len(self._masks) - 1)

    def _sampled(self) -> Iterator[Values]:
        """Parameters for each labeling that floats see them make."""
        x, y = (np.array([float((*point, 0)[axis]) for point in self._points])[:, None] for axis in (0, 1))
        scales = floats.scales(self._rule, float(np.abs([x, y]).max(initial=0)) or 1.0)
        moves = _draws()[: len(scales)] * np.array(scales)[:, None]
        found: dict[int, Floats] = {}
        for reach in _REACHES:  # later rounds look near what has been found, where the narrow labelings are
            near = np.array(list(found.values())).T[:, np.arange(moves.shape[1]) % len(found)] if found else 0
            drawn = near + reach * (moves := np.roll(moves, 1, axis=1))
            held = floats.side(self._rule, drawn[:, None, :], x, y) > 0
            masks, first = np.unique((held << np.arange(len(x))[:, None]).sum(axis=0), return_index=True)
            before, found = len(found), dict(zip(masks.tolist(), drawn.T[first], strict=True)) | found
            if len(found) in (before, len(self._masks)):
                break
        return (tuple(map(Fraction, values.tolist())) for values in found.values())

    def _decide(self, mask: int) -> Iterator[None]:
        wanted = [f"p{i}" if mask >> i & 1 else f"(not p{i})" for i in range(len(self._points))]
        answer = self._linear.check(wanted)
        if answer == "unsat":
            self._rule_out(mask, self._linear.core())
        elif answer == "sat" and self._rule.linear:
            values = self._linear.values(self._names)
            self._note(self.labeling(values), Witness(values))
        yield
        for tactic in self._tactics:
            if self.unsettled[mask]:
                self._decide_nonlinear(mask, tactic)
                yield

    def _decide_nonlinear(self, mask: int, tactic: str) -> None:
        asked = self._nonlinear
        polynomials = self._polynomials([solver.factors(p, self._names) for p in self._products])
        asked.tell("(push)")
        for i, each in enumerate(polynomials):
            held = solver.condition(self._rule.formula, each)
            asked.tell(f"(assert (! {held if mask >> i & 1 else f'(not {held})'} :named p{i}))")
        answer = asked.check(tactic=tactic)
        if answer == "unsat":
            self._rule_out(mask, asked.core())
        elif answer == "sat":
            values = asked.values(self._names)
            if self.labeling(values) != mask:  # irrational: away from every boundary, fractions will do
                asked.tell("".join(f"(assert (not (= 0 {p})))" for each in polynomials for p in each if "t" in p))
                values = asked.values(self._names) if asked.check(tactic=tactic) == "sat" else values
            self._note(mask, Witness(values, self.labeling(values) == mask))
        asked.tell("(pop)")

    @cached_property
    def _tactics(self) -> tuple[str, ...]:
        long = any(c.bit_length() > 48 for rows in self._rows for row in rows for c in row)
        return () if self._rule.linear else solver.tactics(self._products, long or self._rule.tree.has_equation)

    @cached_property
    def _linear(self) -> Solver:
        """Each product of parameters is a free number here. That only enlarges the class, so its conflicts stand."""
        names = [f"t{p.index(1)}" if sum(p) == 1 else f"m{k}" for k, p in enumerate(self._rule.products)]
        asked = Solver(dict.fromkeys([*self._names, *names]), linear=True)
        for name, powers in zip(names, self._rule.products, strict=True):
            if not any(power % 2 for power in powers):
                asked.tell(f"(assert (>= {name} 0))")
        for i, each in enumerate(self._polynomials(["", *names])):
            asked.tell(f"(declare-const p{i} Bool)(assert (= p{i} {solver.condition(self._rule.formula, each)}))")
        self._solvers.append(asked)
        return asked

    @cached_property
    def _nonlinear(self) -> Solver:
        self._solvers.append(Solver(self._names, linear=False))
        return self._solvers[-1]

    def _polynomials(self, names: Sequence[str]) -> list[list[str]]:
        return [[solver.polynomial(zip(row, names, strict=True)) for row in rows] for rows in self._rows]

    def _note(self, mask: int, example: Witness) -> None:
        self.examples.setdefault(mask, example)
        self.possible[mask], self.unsettled[mask] = True, False

    def _rule_out(self, mask: int, core: Sequence[int]) -> None:
        subset = sum(1 << i for i in set(core)) or len(self._masks) - 1
        self.unsettled &= self._masks & subset != mask & subset
        self.refuted = True


def coefficients(rule: Rule, products: Sequence[Powers], point: Values) -> list[list[int]]:
    """For each inequality at a point, whole numbers in proportion to the factors of these products."""
    x, y, rows = *(*point, 0)[:2], []
    for terms in rule.inequalities:
        row = dict.fromkeys(products, Fraction(0))
        for powers, c in terms.items():
            row[powers[2:]] += c * x ** powers[0] * y ** powers[1]
        scale = math.lcm(*(c.denominator for c in row.values()))
        rows.append([int(c * scale) for c in row.values()])
    return rows


def _where(formula: Formula, held: Sequence[int], everything: int) -> int:
    """The mask of the points at which a formula holds, from those of its inequalities."""
    if isinstance(formula, int):
        return held[formula]
    mask = everything if formula.word == "and" else 0
    for part in formula.parts:
        mask = mask & _where(part, held, everything) if formula.word == "and" else mask | _where(part, held, everything)
    return mask ^ everything if formula.word == "not" else mask


@cache
def _draws() -> Floats:
    """The same for every scene, and exact in floating point."""
    random = stream(0, "parameters")
    shape = MOST_PARAMETERS, _SAMPLES
    draws: Floats = random.integers(-256, 257, shape) / 2.0 ** random.choice([7, 8, 8, 10], shape)
    return draws
