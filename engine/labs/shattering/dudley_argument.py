"""Dudley's argument on the user's own points, in sentences and a table that can be handed in."""

from dataclasses import dataclass
from typing import Any

from shatterlab.engine.families.family import Layout
from shatterlab.engine.families.points import name, names
from shatterlab.engine.rules import dudley, writing
from shatterlab.engine.rules.dudley import Dependence, LinearForm
from shatterlab.engine.rules.polynomials import Polynomial
from shatterlab.engine.rules.rule import Rule
from shatterlab.engine.rules.tree import COORDINATES
from shatterlab.engine.rules.upper_bound import upper_bound
from shatterlab.engine.text import words


@dataclass(frozen=True)
class DudleyArgument:
    rule: Rule
    form: LinearForm
    span: int  # the dimension of the functions' span
    points: Layout
    dependence: Dependence | None  # None while the functions' values at the points are independent

    @property
    def functions(self) -> list[str]:
        return [writing.polynomial(function, COORDINATES) for function in self.form.functions]

    @property
    def weights(self) -> dict[int, int]:
        """By point, for those that take part."""
        return {i: weight for i, weight in enumerate(self.dependence.weights if self.dependence else ()) if weight}

    def forbidden(self, mask: int) -> int:
        """This labeling, with the forbidden labels on the points that take part."""
        for i, weight in self.weights.items():
            mask = mask | 1 << i if weight > 0 else mask & ~(1 << i)
        return mask

    def opening(self) -> list[str]:
        terms = [writing.polynomial(self.form.fixed, COORDINATES)] if self.form.fixed else []
        for factor, function in zip(self.form.factors, self.form.functions, strict=True):
            theta, f = _factor(factor, self.rule.parameters), _factor(function, COORDINATES)
            terms.append(theta if f == "1" else f"{theta}·{f}")
        p, relation = " + ".join(terms).replace("+ −", "− "), ">" if self.form.strict else "≥"
        multiplied = f"only {words.listed(self.functions)}" if self.functions else "nothing"
        return [
            f"A point is + exactly when p {relation} 0, where p = {p}.",
            f"The parameters multiply {multiplied}: a span of dimension {self.span}. So on any "
            f"{words.count(self.span + 1, 'point')}, some weights λ, not all 0, make each function's values sum to 0.",
        ]

    def table(self) -> list[list[str]]:
        """With its header, and the weighted sums at its foot. It is empty while there is no dependence."""
        if not self.dependence:
            return []
        rows = [["point", "λ", *self.functions]]
        for i, weight in self.weights.items():
            point = self.points[i]
            values = [writing.signed(dudley.value_at(function, point)) for function in self.form.functions]
            rows.append([f"{name(i)} ({', '.join(map(writing.signed, point))})", writing.signed(weight), *values])
        return [*rows, ["weighted sum", "", *("0" for _ in self.functions)]]

    def closing(self) -> list[str]:
        if not self.dependence:
            return [f"On your points the values are independent. Place {self.span + 1} to see such weights."]
        total, weights = writing.signed(self.dependence.total), self.weights
        sides = {"+": [i for i in weights if weights[i] > 0], "−": [i for i in weights if weights[i] < 0]}
        labels = " and ".join(f"{sign} at {names(side)}" for sign, side in sides.items() if side)
        weighted = writing.weighted_sum({f"p({name(i)})": weight for i, weight in weights.items()})
        return [
            f"So whatever the parameters, {weighted} = {total}.",
            f"The labels {labels} would make that sum {'greater than' if self.dependence.strictly else 'at least'} 0. "
            "So no hypothesis gives them.",
            f"On any {words.count(self.span + 1, 'point')}, the signs of λ or of −λ are forbidden in this way, "
            f"so d ≤ {self.span}.",
        ]

    def lines(self) -> list[str]:
        rows = self.table()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        table = ["  ".join(map(str.rjust, row, widths)) for row in rows]
        return [f"Dudley's argument for {writing.plain(self.rule.tree)}", *self.opening(), *table, *self.closing()]

    def report(self) -> dict[str, Any]:
        return {
            "functions": self.functions,
            "weights": self.dependence and list(self.dependence.weights),
            "forbidden": {name(i): "+" if weight > 0 else "-" for i, weight in self.weights.items()} or None,
            "text": "\n".join(self.lines()),
        }


def _factor(terms: Polynomial, letters: tuple[str, ...]) -> str:
    text = writing.polynomial(terms, letters)
    return f"({text})" if len(terms) > 1 else text


def argue(rule: Rule, points: Layout, preferred: int) -> DudleyArgument | None:
    """None for a rule that is not one inequality."""
    if (form := dudley.linear_form(rule)) is None:
        return None
    dependence = dudley.find_dependence(form, points, preferred)
    return DudleyArgument(rule, form, upper_bound(rule).at_most, points, dependence)
