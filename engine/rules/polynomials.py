"""A rule multiplied out: and, or and not over inequalities p ≥ 0, with abs, min and max split into cases."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import pairwise, product
from operator import add
from typing import Literal, NamedTuple

from shatterlab.engine.scene import Refusal

from .tree import Node, value

MOST_DEGREE = 12
MOST_INEQUALITIES = 100
MOST_TERMS = 1000  # in all of them together
_MOST_CASES = 64
_MOST_WORK = 30_000  # terms written on the way
_MOST_BITS = 400

Powers = tuple[int, ...]  # of x, of y, and of each parameter
Polynomial = dict[Powers, Fraction]


class Connective(NamedTuple):
    """An `and` of nothing is true, and an `or` of nothing false."""

    word: Literal["and", "or", "not"]
    parts: tuple["Formula", ...]


Formula = int | Connective  # a number names one of the inequalities
_Cases = list[tuple[tuple[Formula, ...], Polynomial]]  # each with the conditions under which it applies


def expand(tree: Node, letters: Sequence[str]) -> tuple[Formula, tuple[Polynomial, ...]]:
    expansion = _Expansion(letters)
    return expansion.formula(tree), tuple(expansion.inequalities)


def rank(rows: Sequence[Sequence[int | Fraction]]) -> int:
    return sum(weights is None for weights in _eliminate(rows))


def dependence(rows: Sequence[Sequence[int | Fraction]]) -> tuple[int, ...] | None:
    """The least whole weights that make the rows sum to 0, using the first rows that are dependent."""
    weights = next(filter(None, _eliminate(rows)), None)
    if weights is None:
        return None
    scale = math.lcm(*(weight.denominator for weight in weights))
    return tuple(int(weight * scale) for weight in weights)


def literal(formula: Formula) -> tuple[int, bool] | Connective:
    """The one inequality that a formula is, and whether it is negated; or else the formula without idle wrappers."""
    if isinstance(formula, int):
        return formula, False
    if len(formula.parts) != 1:
        return formula
    inner = literal(formula.parts[0])
    if formula.word != "not":
        return inner
    return formula if isinstance(inner, Connective) else (inner[0], not inner[1])


def _eliminate(rows: Sequence[Sequence[int | Fraction]]) -> Iterator[list[Fraction] | None]:
    """For each row, None if it is independent of those before it, or else weights of the rows that sum to 0."""
    basis: list[tuple[int, list[Fraction]]] = []
    for place, given in enumerate(rows):
        row = [*map(Fraction, given), *(Fraction(i == place) for i in range(len(rows)))]
        for column, pivot in basis:
            if factor := row[column]:
                row = [a - factor * b for a, b in zip(row, pivot, strict=True)]
        if (lead := next((i for i, entry in enumerate(row[: len(given)]) if entry), None)) is not None:
            basis.append((lead, [entry / row[lead] for entry in row]))
        yield row[len(given) :] if lead is None else None


def _too_large(limit: str) -> Refusal:
    return Refusal(f"multiplied out, it passes the limit of {limit}")


class _Expansion:
    def __init__(self, letters: Sequence[str]) -> None:
        self._letters, self._work = letters, 0
        self.inequalities: list[Polynomial] = []

    def formula(self, node: Node) -> Formula:
        if node.kind == "and" or node.kind == "or" or node.kind == "not":
            return Connective(node.kind, tuple(map(self.formula, node.parts)))
        links: list[Formula] = []
        for relation, (left, right) in zip(node.text, pairwise(map(self._cases, node.parts)), strict=True):
            pairs = self._pairs(left, right)
            cases = [Connective("and", (*given, self._compared(p, relation, q))) for given, p, q in pairs]
            links.append(Connective("or", tuple(cases)))
        return Connective("and", tuple(links))

    def _compared(self, p: Polynomial, relation: str, q: Polynomial) -> Formula:
        if relation in "≥≤":
            return self._at_least(p, q) if relation == "≥" else self._at_least(q, p)
        if relation == "=":
            return Connective("and", (self._at_least(p, q), self._at_least(q, p)))
        return Connective("not", (self._compared(p, {"<": "≥", ">": "≤", "≠": "="}[relation], q),))

    def _at_least(self, p: Polynomial, q: Polynomial) -> Formula:
        difference = self._sum(p, q, -1)
        if not any(map(any, difference)):
            return Connective("and" if sum(difference.values()) >= 0 else "or", ())
        if difference not in self.inequalities:
            self.inequalities.append(difference)
        if len(self.inequalities) > MOST_INEQUALITIES or sum(map(len, self.inequalities)) > MOST_TERMS:
            raise _too_large(f"{MOST_INEQUALITIES} inequalities and {MOST_TERMS:,} terms")
        return self.inequalities.index(difference)

    def _cases(self, node: Node) -> _Cases:
        if node.kind == "letter":
            return [((), {tuple(int(letter == node.text) for letter in self._letters): Fraction(1)})]
        if not any(node.letters()):
            return self._constant(value(node, {}))
        parts = [self._cases(part) for part in node.parts]
        match node.kind:
            case "neg":
                return self._combined("-", self._constant(Fraction(0)), parts[0])
            case "/":
                return self._combined("*", parts[0], self._constant(1 / value(node.parts[1], {})))
            case "^":
                one = self._constant(Fraction(1))[0][1]
                return [(given, reduce(self._product, [p] * int(node.number), one)) for given, p in parts[0]]
            case "abs":
                return self._limited(
                    [((*given, *sign), q) for given, p in parts[0] for sign, q in self._larger(p, self._sum({}, p, -1))]
                )
        return reduce(lambda left, right: self._combined(node.kind, left, right), parts)

    def _combined(self, kind: str, left: _Cases, right: _Cases) -> _Cases:
        cases: _Cases = []
        for given, p, q in self._pairs(left, right):
            if kind in ("min", "max"):
                (first, _), (second, _) = self._larger(p, q)
                cases += [(given + first, p if kind == "max" else q), (given + second, q if kind == "max" else p)]
            else:
                cases.append((given, self._product(p, q) if kind == "*" else self._sum(p, q, 1 if kind == "+" else -1)))
        return self._limited(cases)

    def _larger(self, p: Polynomial, q: Polynomial) -> _Cases:
        first = self._at_least(p, q)
        return [((first,), p), ((Connective("not", (first,)),), q)]

    def _pairs(self, left: _Cases, right: _Cases) -> list[tuple[tuple[Formula, ...], Polynomial, Polynomial]]:
        self._limited(left * len(right))
        return [(these + those, p, q) for (these, p), (those, q) in product(left, right)]

    @staticmethod
    def _limited(cases: _Cases) -> _Cases:
        if len(cases) > _MOST_CASES:
            raise _too_large(f"{_MOST_CASES} cases of abs, min and max in one comparison")
        return cases

    def _constant(self, number: Fraction) -> _Cases:
        return [((), self._tidied({(0,) * len(self._letters): number}))]

    def _sum(self, p: Polynomial, q: Polynomial, sign: int) -> Polynomial:
        self._spend(len(p) + len(q))
        return self._tidied({powers: p.get(powers, Fraction(0)) + sign * q.get(powers, 0) for powers in {**p, **q}})

    def _product(self, p: Polynomial, q: Polynomial) -> Polynomial:
        self._spend(len(p) * len(q))
        terms: Polynomial = {}
        for (these, a), (those, b) in product(p.items(), q.items()):
            powers = tuple(map(add, these, those))
            terms[powers] = terms.get(powers, 0) + a * b
        return self._tidied(terms)

    def _spend(self, terms: int) -> None:
        self._work += terms
        if self._work > _MOST_WORK:
            raise _too_large(f"{MOST_TERMS:,} terms")

    @staticmethod
    def _tidied(terms: Polynomial) -> Polynomial:
        if any(max(sum(powers[:2]), sum(powers[2:])) > MOST_DEGREE for powers in terms):
            raise _too_large(f"degree {MOST_DEGREE}")
        if any(max(abs(c.numerator), c.denominator).bit_length() > _MOST_BITS for c in terms.values()):
            raise _too_large("120 digits in a number")
        return {powers: c for powers, c in terms.items() if c}
