"""Which features scikit-learn offered each node of a tree.

It keeps no record of them, but its draws follow from the seed and from which features are constant at each node.
So they are made again here, draw for draw, and checked against the feature that each node really split on.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shatterlab.engine.lab import Bools, Ints

SEEDS = 1, 2**31 - 1  # the range of the splitter's seed


class FixedSeed(np.random.RandomState):
    """Hands the splitter a known seed, in place of the one number that it draws from its random state."""

    value = 1

    def randint(self, *args: Any, **kwargs: Any) -> Any:
        return self.value


class Offers(NamedTuple):
    features: NDArray[np.int16]  # the offers to all nodes, one after another
    starts: NDArray[np.int32]  # where each node's begin, and where the last end

    def to(self, node: int) -> list[int]:
        """Empty for a node that looked for no split, and for every node if the draws could not be followed."""
        return sorted(self.features[self.starts[node] : self.starts[node + 1]].tolist())


def replay(
    seed: int, wanted: int, columns: NDArray[np.float32], chosen: Ints, right: Ints, start: Ints, end: Ints,
    searched: Bools,
) -> Offers:  # fmt: skip
    """The offers of a tree grown depth first. A node's rows are `columns[:, start:end]`.

    A node is offered `wanted` features without replacement, and more while all of those are constant in it.
    """
    width, rows = columns.shape
    changes = np.zeros((width, rows), np.int32)
    np.cumsum(columns[:, 1:] != columns[:, :-1], axis=1, out=changes[:, 1:])
    changed = changes.ravel().data
    pool, constants = list(range(width)), [0] * width
    inherited = {0: 0}  # how many features a node knows from its ancestors to be constant
    offered: list[int] = []
    counts = np.zeros(len(chosen) + 1, np.int32)
    nodes = np.flatnonzero(searched)
    facts = np.column_stack([nodes, chosen[nodes], right[nodes], start[nodes], end[nodes] - 1]).tolist()
    for node, split_on, right_child, first, last in facts:
        known = inherited.get(node, 0)
        # The pool holds, in order: known constants drawn, and not drawn; constants found here; the rest; the tried.
        redrawn, found, untried = 0, 0, width
        offer: list[int] = []
        while untried > known + found and (len(offer) < wanted or len(offer) <= found + redrawn):
            seed ^= (seed << 13) & 0xFFFFFFFF
            seed ^= seed >> 17
            seed ^= (seed << 5) & 0xFFFFFFFF
            place = redrawn + (seed & 0x7FFFFFFF) % (untried - found - redrawn)
            if place < known:
                feature, target = pool[place], redrawn
                redrawn += 1
            else:
                place += found
                feature = pool[place]
                if changed[feature * rows + first] == changed[feature * rows + last]:
                    target = known + found
                    found += 1
                else:
                    target = untried = untried - 1
            pool[place], pool[target] = pool[target], feature
            offer.append(feature)
        pool[:known] = constants[:known]
        constants[known : known + found] = pool[known : known + found]
        if split_on >= 0:
            if split_on not in offer:
                return Offers(np.zeros(0, np.int16), np.zeros_like(counts))
            inherited[node + 1] = inherited[right_child] = known + found
            counts[node + 1] = len(offer)
            offered += offer
    return Offers(np.array(offered, np.int16), np.cumsum(counts, dtype=np.int32))
