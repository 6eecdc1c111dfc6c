"""The vote over the plane of one or two features, after any round, without going through the rules one by one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self, cast

import numpy as np

from shatterlab.engine.lab import Floats
from shatterlab.engine.learners.adaboost import Round, says_positive
from shatterlab.engine.learners.weak_rules import (
    AxisAligned,
    ConstantRule,
    Rule,
    ScaledFeature,
    SlantedLine,
    Stump,
    boxes_with_label,
    scaled_features,
)

MapShape = tuple[float, float, float, float]

MOST_TRACED = 250  # slanted rules whose boundary is traced exactly; with more it is read off the map
_UPRIGHT = 1e-200  # stands in for the second factor of a line that runs straight up


@dataclass(frozen=True, eq=False)
class VoteMap:
    """Rules as pieces of the plane. Each row of `pieces` is: its round, the rule's α, and the shape."""

    pieces: Floats
    alphas: Floats

    def first(self, rounds: int) -> Self:
        end = np.searchsorted(self.pieces[:, 0], rounds, side="right")
        return replace(self, pieces=self.pieces[:end], alphas=self.alphas[:rounds])

    def extended(self, rounds: Sequence[Round]) -> Self:
        shapes = self._shapes([done.rule for done in rounds])
        alphas = np.concatenate([self.alphas, [done.alpha for done in rounds]])
        places = np.arange(len(self.alphas), len(alphas)).repeat(list(map(len, shapes)))
        pieces = np.empty((len(places), 6))
        pieces[:, 0], pieces[:, 1] = places + 1, alphas[places]
        pieces[:, 2:] = np.fromiter(chain.from_iterable(chain.from_iterable(shapes)), float).reshape(-1, 4)
        return replace(self, pieces=np.concatenate([self.pieces, pieces]), alphas=alphas)

    def votes(self, xs: Floats, ys: Floats) -> Floats:
        """Σ α h, indexed [y, x], on a grid of rising values of features 0 and 1."""
        raise NotImplementedError

    def boundary(self, xs: tuple[float, float], ys: tuple[float, float]) -> Floats | None:
        """Segments (x0, y0, x1, y1) as shares of a view, where a grid would show them as stairs."""
        return None

    def _shapes(self, rules: list[Rule]) -> list[list[MapShape]]:
        raise NotImplementedError

    def _voting_shapes(self) -> tuple[Floats, Floats, float]:
        """The shapes that count, their α, and the sum of the rules' α. A perfect rule decides alone."""
        if len(self.alphas) and np.isinf(self.alphas[-1]):
            shapes = self.pieces[self.pieces[:, 0] == len(self.alphas), 2:]
            return shapes, np.ones(len(shapes)), 1.0
        return self.pieces[:, 2:], self.pieces[:, 1], float(self.alphas.sum())


class BoxMap(VoteMap):
    """Stumps and trees. A shape is a box in which the rule is positive."""

    def cuts(self) -> tuple[Floats, Floats]:
        """The edges, from −∞ to ∞, of the cells on which every rule is constant."""
        ends = [-np.inf, np.inf]
        return np.union1d(self.pieces[:, 2:4], ends), np.union1d(self.pieces[:, 4:6], ends)

    def votes(self, xs: Floats, ys: Floats) -> Floats:
        boxes, alphas, total = self._voting_shapes()
        across, up = xs.searchsorted(boxes[:, :2], side="right"), ys.searchsorted(boxes[:, 2:], side="right")
        corners = up[:, :, None] * (len(xs) + 1) + across[:, None, :]
        steps = np.zeros((len(ys) + 1, len(xs) + 1))
        np.add.at(steps.ravel(), corners.ravel(), np.outer(alphas, (2, -2, -2, 2)).ravel())
        steps[0, 0] -= total
        return steps.cumsum(axis=1, out=steps).cumsum(axis=0, out=steps)[:-1, :-1]

    def _shapes(self, rules: list[Rule]) -> list[list[MapShape]]:
        return [boxes_with_label(rule, 1) for rule in cast(list[AxisAligned], rules)]


@dataclass(frozen=True, eq=False)
class SlantedMap(VoteMap):
    """A shape is (a, b, c, sign): `sign` where a·x + b·y > c, with x and y scaled by `terms`. b is positive."""

    terms: tuple[ScaledFeature, ScaledFeature]

    def votes(self, xs: Floats, ys: Floats) -> Floats:
        """`ys` must be evenly spaced."""
        lines, weights = self._lines((xs[0], xs[-1]), (ys[0], ys[-1]))
        steps, places = np.zeros((len(ys) + 1, len(xs))), np.linspace(0, 1, len(xs))
        for start in range(0, len(weights), 128):
            a, b, c = lines[start : start + 128].T[:, :, None]
            with np.errstate(over="ignore"):
                first_above = (((c - a * places) / b).clip(-1, 2) * (len(ys) - 1) + 1).clip(0, len(ys))
            cells = first_above.astype(np.intp) * len(xs) + np.arange(len(xs))
            np.add.at(steps.ravel(), cells.ravel(), np.repeat(2 * weights[start : start + 128], len(xs)))
        steps[0] -= weights.sum()
        return steps.cumsum(axis=0, out=steps)[:-1]

    def boundary(self, xs: tuple[float, float], ys: tuple[float, float]) -> Floats | None:
        lines, weights = self._lines(xs, ys)
        if len(weights) > MOST_TRACED:
            return None
        seen = np.abs(lines[:, 2]) < 2
        rest, (a, b, c), weights = -(np.sign(lines[~seen, 2]) * weights[~seen]).sum(), lines[seen].T, weights[seen]
        # Walk along each line from (a·c, b·c) in the direction (−b, a). Another line's side is start + rate × distance.
        start, rate = c[:, None] * (np.outer(a, a) + np.outer(b, b)) - c, np.outer(a, b) - np.outer(b, a)
        crossing = (np.divide(-start, rate, out=np.full_like(rate, 2), where=np.abs(rate) > 1e-12)).clip(-2, 2)
        before = np.where(np.where(np.abs(rate) > 1e-12, -rate, start) > 0, weights, -weights)
        np.fill_diagonal(before, 0)
        order = crossing.argsort(axis=1)
        stops = np.pad(np.take_along_axis(crossing, order, 1), ((0, 0), (1, 0)), constant_values=-2)
        turned = np.take_along_axis(before, order, 1)
        others = rest + before.sum(axis=1, keepdims=True) - 2 * (turned.cumsum(axis=1) - turned)
        decisive = says_positive(others + weights[:, None]) != says_positive(others - weights[:, None])
        line, piece = np.nonzero(decisive & (np.diff(stops) > 0))
        ends = [((a * c)[line] - b[line] * stop, (b * c)[line] + a[line] * stop)
                for stop in (stops[line, piece], stops[line, piece + 1])]  # fmt: skip
        return np.column_stack([*ends[0], *ends[1]])

    def _lines(self, xs: tuple[float, float], ys: tuple[float, float]) -> tuple[Floats, Floats]:
        """Each distinct line as (a, b, c) over shares of a view, with a² + b² = 1, and the vote above it."""
        shapes, alphas, _ = self._voting_shapes()
        (x0, x1), (y0, y1) = self.terms[0].of(np.array(xs)), self.terms[1].of(np.array(ys))
        distinct, which = np.unique(shapes[:, :3], axis=0, return_inverse=True)
        a, b, c = distinct.T
        lines = np.column_stack([a * (x1 - x0), np.maximum(b * (y1 - y0), 1e-300), c - a * x0 - b * y0])
        with np.errstate(over="ignore"):
            lines = (lines / np.hypot(lines[:, :1], lines[:, 1:2])).clip(-9, 9)
        lines[:, 1] = np.maximum(lines[:, 1], _UPRIGHT)
        return lines, np.bincount(which.ravel(), alphas * shapes[:, 3], len(lines)).astype(float)

    def _shapes(self, rules: list[Rule]) -> list[list[MapShape]]:
        return [[self._line(rule)] for rule in rules]

    def _line(self, rule: Rule) -> MapShape:
        if isinstance(rule, SlantedLine):
            return rule.first.factor, rule.second.factor, rule.threshold, rule.sign
        if isinstance(rule, Stump):
            place = float(self.terms[rule.feature].of(np.array(rule.threshold)))
            return (0, 1, place, rule.sign) if rule.feature else (1, 0, place, rule.sign)
        return 0, 1, -1e300, cast(ConstantRule, rule).sign


def empty_map(columns: Floats, slanted: bool) -> VoteMap:
    pieces, alphas = np.zeros((0, 6)), np.zeros(0)
    varied = scaled_features(columns) if slanted and columns.size else []
    return SlantedMap(pieces, alphas, (varied[0], varied[1])) if len(varied) == 2 else BoxMap(pieces, alphas)
