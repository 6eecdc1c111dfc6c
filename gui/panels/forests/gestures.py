"""Finding one's way about a tree's diagram."""

from collections.abc import Callable
from typing import NamedTuple

from shatterlab.engine.learners.decision_tree import LEAF, DecisionTree

from .tree_layout import NodePlace


class NodeFocus(NamedTuple):
    """Where the user has gone in one tree."""

    tree: DecisionTree | None = None
    root: int = 0
    node: int | None = None


def walk_nodes(
    focus: NodeFocus, places: dict[int, NodePlace], go: Callable[[NodeFocus], object], right: int, up: int
) -> None:
    """Up goes to the parent; left, right and down go to a child. The diagram follows."""
    tree, node = focus.tree, focus.node
    assert tree
    if node is None:
        node = focus.root
    elif up > 0:
        node = tree.parent(node)
    elif tree.feature[node] != LEAF:
        node = int(tree.right[node]) if right > 0 else node + 1
    in_sight = node in places and (places[node].open or tree.feature[node] == LEAF)
    go(NodeFocus(tree, focus.root if in_sight else node, node))
