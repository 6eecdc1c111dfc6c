"""Weak learners. Each sorts the data once; `tree_loops.boost` then finds its rule for any weights in a few passes."""

import math
from collections.abc import Callable
from functools import partial
from itertools import islice, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shatterlab.engine.lab import Floats
from shatterlab.engine.work import Work

from .presorting import presort
from .tree_loops import LEAF, Presorted
from .weak_rules import ConstantRule, Rule, ScaledFeature, SlantedLine, Stump, TreeRule, scaled_features

_LINE_VALUES = 600_000  # directions times rows, beyond which slanted lines try fewer directions
_COLLINEAR = 1e-9  # projections this close differ only by rounding
_MINUS, _PLUS = ConstantRule(-1), ConstantRule(1)


class WeakLearner:
    """Greedy trees. The last cut of a branch has least weighted error; those above it have least Gini impurity.

    Error alone would often see no gain in a first cut whose worth only shows a level down. Depth 1 gives the stump of
    least weighted error, among every cut between distinct values and the two constant rules.
    """

    def __init__(self, columns: Floats, depth: int = 1) -> None:
        self.depth, self._columns = depth, columns
        self._table: Presorted | None = None

    def table(self) -> Work[Presorted]:
        if self._table is None:
            self._table = yield from self._sort()
        return self._table

    def rules(self, nodes: NDArray[np.void]) -> list[Rule]:
        """The rules of some trees that lie one after another, without the cuts that change nothing."""
        make: Any = tuple.__new__  # a NamedTuple's own constructor takes as long as a small round
        if self.depth == 1 and (nodes["feature"][::3] != LEAF).all():  # each is a split and its two leaves
            signs = 2 * nodes["positive"][2::3] - 1
            columns = nodes["feature"][::3], nodes["threshold"][::3], signs, nodes["slack"][::3]
            return list(map(make, repeat(Stump), zip(*(column.tolist() for column in columns), strict=True)))
        found: list[Any] = []
        nodes = nodes[::-1]
        fields = (nodes[name].tolist() for name in ("feature", "threshold", "slack", "positive"))
        for feature, threshold, slack, positive in zip(*fields, strict=True):
            if feature == LEAF:
                found.append(_PLUS if positive else _MINUS)
            elif (below := found.pop()) != (above := found[-1]):
                if type(below) is type(above) is ConstantRule:
                    found[-1] = make(Stump, (feature, threshold, above.sign, slack))
                else:
                    found[-1] = make(TreeRule, (feature, threshold, slack, below, above))
        return found[::-1]

    def _sort(self) -> Work[Presorted]:
        return presort(self._columns, self._columns.shape[1])


class SlantedLineLearner(WeakLearner):
    """The rule of least weighted error among stumps and lines in a fixed fan of directions through two features.

    Each direction is searched as one more feature.
    """

    def __init__(self, columns: Floats) -> None:
        super().__init__(columns)
        self._slants = _slants(columns)

    def rules(self, nodes: NDArray[np.void]) -> list[Rule]:
        width = len(self._columns)
        return [
            SlantedLine(*self._slants[rule.feature - width], rule.threshold, rule.sign, rule.slack)
            if isinstance(rule, Stump) and rule.feature >= width
            else rule
            for rule in super().rules(nodes)
        ]

    def _sort(self) -> Work[Presorted]:
        columns, (width, rows) = self._columns, self._columns.shape
        values, gaps = np.empty((width + len(self._slants), rows)), np.zeros(width + len(self._slants))
        values[:width], gaps[width:] = columns, _COLLINEAR
        for place, (first, second) in enumerate(self._slants, width):
            values[place] = first.of(columns[first.feature]) + second.of(columns[second.feature])
            yield
        return (yield from presort(values, rows, gaps))


def _slants(columns: Floats) -> list[tuple[ScaledFeature, ScaledFeature]]:
    """Every 5° for each pair of features. A larger table gets every 15°, then 45°, then only pairs near each other."""
    varied = scaled_features(columns)
    count, allowed = len(varied), max(10, min(4000, _LINE_VALUES // columns.shape[1]))
    step = next((step for step in (5, 15) if math.comb(count, 2) * (180 // step - 2) <= allowed), 45)
    angles = [math.radians(degrees) for degrees in range(step, 180, step) if degrees != 90]
    slants = (
        (varied[one]._replace(factor=math.cos(angle)), varied[one + apart]._replace(factor=math.sin(angle)))
        for apart in range(1, count)
        for one in range(count - apart)
        for angle in angles
    )
    return list(islice(slants, max(allowed, 2 * (count - 1))))


WEAK_LEARNERS: dict[str, Callable[[Floats], WeakLearner]] = {
    "stump": WeakLearner,
    "line": SlantedLineLearner,
    "tree-2": partial(WeakLearner, depth=2),
    "tree-3": partial(WeakLearner, depth=3),
}
