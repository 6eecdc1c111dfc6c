"""Finding one's way about a tree's diagram."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QMouseEvent

from shatterlab.engine.learners.decision_tree import LEAF, DecisionTree
from shatterlab.gui.plotting import Plot
from shatterlab.gui.widgets.theme import look

from .tree_layout import NodePlace


class NodeFocus(NamedTuple):
    """Where the user has gone in one tree."""

    tree: DecisionTree | None = None
    root: int = 0
    node: int | None = None  # clicked, or reached by the keys
    hovered: int | None = None


class NodeHover(QObject):
    """Tells which node of a diagram the pointer came to last, and None when it leaves the diagram."""

    def __init__(self, plot: Plot, tell: Callable[[int | None], object]) -> None:
        super().__init__(plot)
        self._tell = tell
        plot.installEventFilter(self)

    def eventFilter(self, plot: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._tell(None)
        elif event.type() == QEvent.Type.MouseMove and isinstance(event, QMouseEvent) and isinstance(plot, Plot):
            for found in () if plot.outdated else plot.record.touchables:
                match found.spot.key:
                    case ("node", int(node)) if found.area.contains(event.position() / look.scale):
                        self._tell(node)
        return False


def walk_nodes(
    focus: NodeFocus, places: dict[int, NodePlace], go: Callable[[NodeFocus], object], right: int, up: int
) -> None:
    """Up goes to the parent; left, right and down go to a child. The diagram follows."""
    tree, node = focus.tree, focus.node
    assert tree
    if node is None:
        node = focus.root
    elif up > 0:
        node = tree.way_to(node)[-2] if node else 0
    elif tree.feature[node] != LEAF:
        node = tree.children(node)[1 if right > 0 else 0]
    in_sight = node in places and (places[node].open or tree.feature[node] == LEAF)
    go(NodeFocus(tree, focus.root if in_sight else node, node))
