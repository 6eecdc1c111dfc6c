"""One grown decision tree."""

import math
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shatterlab.engine.lab import Bools, Floats, Ints

from . import tree_loops

Integers = NDArray[np.integer[Any]]

LEAF = tree_loops.LEAF


class DecisionTree:
    """Nodes in depth-first order. Values up to a node's threshold go to the next node, and larger ones to `right`."""

    def __init__(self, nodes: NDArray[np.void], offers: Integers | None) -> None:
        self.nodes = nodes  # see tree_loops.NODE
        self.offers = offers  # the features offered to each split in turn; None if all were offered everywhere
        self.splits = len(nodes) // 2
        self.feature: Integers = nodes["feature"]  # LEAF at a leaf
        self.threshold: Floats = nodes["threshold"]
        self.right: Integers = nodes["right"]
        self.depth: Integers = nodes["depth"]
        self.plus: Integers = nodes["plus"]  # how many draws of the label +1 reach each node
        self.minus: Integers = nodes["minus"]
        self.positive: Bools = nodes["positive"]  # each node's label; a tie is negative

    def children(self, node: int) -> tuple[int, int]:
        """Of a split: where its "yes" leads, and where its "no"."""
        return node + 1, int(self.right[node])

    def offered(self, node: int) -> list[int]:
        """Nothing for a leaf."""
        assert self.offers is not None
        ends = self.nodes["offers"]
        return sorted(self.offers[ends[node - 1] if node else 0 : ends[node]].tolist())

    def digits(self, node: int) -> int:
        """How many significant figures keep a split's threshold between the same two values."""
        size, slack = abs(float(self.threshold[node])), float(self.nodes["slack"][node])
        if not (size and slack):
            return 17
        return min(max(math.floor(math.log10(size)) - math.floor(math.log10(slack)) + 1, 3), 17)

    def splits_under(self, node: int) -> int:
        """The node's own split included."""
        last = node
        while self.feature[last] != LEAF:
            last = int(self.right[last])
        return (last - node + 1) // 2

    def way_to(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        nodes = [0]
        while (last := nodes[-1]) != node:
            nodes.append(last + 1 if node < self.right[last] else int(self.right[last]))
        return nodes

    def after(self, answers: Iterable[bool]) -> int:
        """The node that these answers lead to, or the leaf on the way."""
        node = 0
        for yes in answers:
            if self.feature[node] != LEAF:
                node = node + 1 if yes else int(self.right[node])
        return node

    def reaching(self, node: int, points: Floats) -> Ints:
        """Which of some points, one in each row, come to a node."""
        rows = np.arange(len(points))
        for above, below in pairwise(self.way_to(node)):
            rows = rows[(points[rows, self.feature[above]] <= self.threshold[above]) == (below == above + 1)]
        return rows

    def path(self, point: Floats) -> list[int]:
        """The nodes that a point passes, down to its leaf."""
        nodes = [0]
        while (feature := self.feature[node := nodes[-1]]) != LEAF:
            nodes.append(node + 1 if point[feature] <= self.threshold[node] else int(self.right[node]))
        return nodes
