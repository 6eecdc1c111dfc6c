"""One decision tree, grown by scikit-learn on the ranks of the values.

scikit-learn rounds features to float32, and takes values within 1e-7 for equal. Ranks lose nothing, since a split
depends only on order. Each threshold is then put half-way between the two real values that it parts.
"""

import sys
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shatterlab.engine.lab import Bools, Floats, Ints

from .offers import FixedSeed, Offers, replay

Whole = NDArray[np.integer[Any]]

LEAF = -1
_PURE = np.finfo(float).eps  # the impurity at which scikit-learn stops looking for a split


class Ranked(NamedTuple):
    """The training rows and then the test rows, each value replaced by its rank in its column."""

    ranks: NDArray[np.float32]  # (rows, features); float32 holds whole numbers up to 16 million
    values: Floats  # each column's distinct values in order, one column after another
    starts: Ints  # where each column begins in `values`, and where the last ends

    @classmethod
    def of(cls, columns: list[tuple[Floats, Ints]]) -> "Ranked":
        """From `np.unique(column, return_inverse=True)` of each column."""
        ranks = np.empty((len(columns[0][1]), len(columns)), np.float32)
        for feature, (_, places) in enumerate(columns):
            ranks[:, feature] = places
        values = [values for values, _ in columns]
        return cls(ranks, np.concatenate(values), np.cumsum([0, *map(len, values)]))


@dataclass(frozen=True, eq=False)
class DecisionTree:
    """Nodes in depth-first order. Values up to a node's threshold go to the next node, and larger ones to `right`."""

    feature: Whole  # LEAF at a leaf
    threshold: Floats
    digits: Whole  # how many significant figures keep the threshold between the same two values
    right: Whole
    depth: Whole
    plus: Whole  # how many draws of each label reach the node
    minus: Whole
    offers: Offers | None  # None if every feature was offered everywhere

    @property
    def splits(self) -> int:
        return len(self.feature) // 2

    @property
    def positive(self) -> Bools:
        """Each node's label. A tie is negative."""
        return self.plus > self.minus

    def splits_under(self, node: int) -> int:
        """The node's own split included."""
        last = node
        while self.feature[last] != LEAF:
            last = int(self.right[last])
        return (last - node + 1) // 2

    def parent(self, node: int) -> int:
        """The root is its own parent."""
        return int(np.flatnonzero(self.depth[:node] < self.depth[node])[-1]) if node else 0

    def path(self, point: Floats) -> list[int]:
        """The nodes that a point passes, down to its leaf."""
        nodes = [0]
        while (feature := self.feature[node := nodes[-1]]) != LEAF:
            nodes.append(node + 1 if point[feature] <= self.threshold[node] else int(self.right[node]))
        return nodes


def library_is_loaded() -> bool:
    """Until it is, the first tree takes over a second."""
    return "sklearn.tree" in sys.modules


class Grower:
    """Grows trees on one table. `offered` features are drawn at each node, and the best Gini split of them is taken."""

    def __init__(self, ranked: Ranked, positive: Bools, offered: int, max_depth: int | None) -> None:
        from sklearn.tree import DecisionTreeRegressor

        self._ranked, self._positive, self._offered, self._max_depth = ranked, positive, offered, max_depth
        self._train = ranked.ranks[: len(positive)]
        self._seed = FixedSeed()
        # The variance of labels 0 and 1 is half their Gini impurity, and the regressor spends less time on checks.
        self._learner = DecisionTreeRegressor(max_features=offered, max_depth=max_depth, random_state=self._seed)

    def grow(self, counts: Whole, seed: int) -> tuple[DecisionTree, Bools]:
        """The tree for a sample that has each training row `counts` times, and its vote on every ranked row."""
        from sklearn import config_context

        self._seed.value = seed
        with config_context(skip_parameter_validation=True, assume_finite=True):
            grown = self._learner.fit(self._train, self._positive, counts.astype(float), check_input=False).tree_
        feature, right, sizes = np.maximum(grown.feature, LEAF), grown.children_right, grown.n_node_samples
        depth = grown.compute_node_depths() - 1

        # In the order of their leaves, the rows of any node lie together.
        rows = np.flatnonzero(counts)
        sample = self._train[rows]
        order = np.argsort(grown.apply(sample), kind="stable")
        rows, columns = rows[order], np.ascontiguousarray(sample[order].T)
        in_leaf = sizes * (feature == LEAF)
        start = np.cumsum(in_leaf) - in_leaf
        end = start + sizes
        plus_before = np.concatenate([[0], np.cumsum(counts[rows] * self._positive[rows])])
        plus = plus_before[end] - plus_before[start]
        minus = np.rint(grown.weighted_n_node_samples) - plus

        threshold, digits = np.zeros(len(feature)), np.zeros(len(feature), np.int8)
        if len(splits := np.flatnonzero(feature != LEAF)):
            offset = feature[splits] * len(rows)
            below = _largest(columns.ravel(), offset + start[splits], offset + end[splits + 1]).astype(np.int64)
            above = np.rint(2 * grown.threshold[splits]).astype(np.int64) - below
            threshold[splits], digits[splits], grown.threshold[splits] = self._cuts(feature[splits], below, above)

        offers = None
        if self._offered < len(columns):
            searched = (grown.impurity > _PURE) & (sizes > 1) & (depth < (self._max_depth or np.inf))
            offers = replay(seed, self._offered, columns, feature, right, start, end, searched)
        tree = DecisionTree(
            feature.astype(np.int16), threshold, digits, right.astype(np.int32), depth.astype(np.int32),
            plus.astype(np.int32), minus.astype(np.int32), offers,
        )  # fmt: skip
        return tree, tree.positive[grown.apply(self._ranked.ranks)]

    def _cuts(self, features: Ints, below: Ints, above: Ints) -> tuple[Floats, Floats, Floats]:
        """Thresholds between pairs of ranks: in the user's units, their digits, and as ranks again for all rows."""
        _, values, starts = self._ranked
        low, high = values[starts[features] + below], values[starts[features] + above]
        middle = low / 2 + high / 2  # their sum may overflow
        threshold = np.where((low <= middle) & (middle < high), middle, low)
        size, slack = np.maximum(np.abs(threshold), 5e-324), np.maximum(high / 2 - low / 2, 5e-324)
        digits = np.floor(np.log10(size)) - np.floor(np.log10(slack)) + 1
        as_rank = np.empty(len(features))
        for feature in set(features.tolist()):
            these = features == feature
            as_rank[these] = values[starts[feature] : starts[feature + 1]].searchsorted(threshold[these], "right") - 0.5
        return threshold, np.clip(digits, 3, 17), as_rank


def _largest(values: NDArray[np.float32], starts: Ints, ends: Ints) -> NDArray[np.float32]:
    """The largest value in each range. Sorted ranges keep `reduceat`'s work on the gaps between them small."""
    order = np.argsort(starts)
    largest = np.empty(len(starts), np.float32)
    largest[order] = np.maximum.reduceat(values, np.column_stack([starts[order], ends[order]]).ravel())[::2]
    return largest
