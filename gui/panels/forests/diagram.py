"""A tree's diagram. Each split has a cell for every feature, which shows whether the node was offered it."""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np

from shatterlab.engine.labs.forests.grove import Grove
from shatterlab.engine.learners.decision_tree import LEAF, DecisionTree
from shatterlab.engine.text import words
from shatterlab.gui.charts.gestures import anywhere
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.spot import Spot

from .gestures import NodeFocus, walk_nodes
from .on_show import TreeOnShow
from .tree_layout import NodePlace, lay_out

LINE, LINK, FOOT = 19, 10, 36  # heights: a row of text, the least gap between levels, and a leaf with its count
LONGEST_NAME = 170
NOTE_LENGTH = 90  # characters of feature names in the card's note


class NodeStyle(NamedTuple):
    lettered: bool  # there are so few, short names that each cell holds one, in the rule's own line
    stacked: bool  # a feature's name takes a line of its own

    @classmethod
    def of(cls, features: tuple[str, ...]) -> "NodeStyle":
        longest = max(map(len, features))
        return cls(len(features) <= 3 and longest <= 3, longest > 9)

    @property
    def height(self) -> float:
        return LINE + 6 if self.lettered else LINE * (1 + self.stacked) + 16


def title(grove: Grove, now: TreeOnShow) -> str:
    if not now.grown:
        return f"Tree {max(1, now.tree):,} is not grown yet"
    return f"Tree {now.tree:,}: {words.count(grove.tree(now.tree).splits, 'split')}"


def note(grove: Grove, now: TreeOnShow, node: int | None) -> str:
    if node is not None and now.grown:
        return about(grove, now.tree, node, NOTE_LENGTH).split("\n")[-1]
    if grove.recipe.offered == grove.data.width:
        return "Every feature is offered. Yes goes left."
    marks = (
        "Struck out: not offered." if NodeStyle.of(grove.data.features).lettered else "Marked cells: features offered."
    )
    return f"{marks} Yes goes left."


def about(grove: Grove, number: int, node: int, length: int = 600) -> str:
    tree, names = grove.tree(number), grove.data.features
    reach = f"{tree.plus[node]:,} ● and {tree.minus[node]:,} ■ of the sample"
    if tree.feature[node] == LEAF:
        return f"A leaf with {reach}. It says {'●' if tree.positive[node] else '■'}."
    offered = [names[feature] for feature in grove.offered_to(number, node)]
    fitting = max(1, int(np.searchsorted(np.cumsum([len(name) + 2 for name in offered]), length)))
    listed = words.listed(offered[:fitting] + [f"{len(offered) - fitting:,} more"] * (len(offered) > fitting))
    extra = " Those drawn first were constant here." * (len(offered) > grove.recipe.offered)
    offer = f"Offered {listed}.{extra}"
    return f"{' '.join(_rule(tree, node, names))}?\nIt splits {reach}. {offer}"


def paint(
    canvas: Canvas, grove: Grove, now: TreeOnShow, focus: NodeFocus, row: int | None, go: Callable[[NodeFocus], object]
) -> None:
    """`row` is a point whose way down the tree is marked."""
    if not now.grown:
        waiting = "A tree grows on the sample, once that is drawn." if grove.data.rows else "There are no points."
        canvas.text(canvas.width / 2, canvas.height / 2, waiting, "muted", width=canvas.width - 20, lines=3)
        return
    tree, names = grove.tree(now.tree), grove.data.features
    style = NodeStyle.of(names)
    places = _places(tree, focus.root, names, canvas.width, canvas.height)
    deepest = max(place.level for place in places.values())
    pitch = min((canvas.height - FOOT) / max(deepest, 1), style.height + 30)
    level = now.grown * int(tree.depth.max()) if now.grown < 1 else np.inf
    way = set() if row is None else set(tree.path(grove.data.x[row]))
    walk = partial(walk_nodes, focus, places, go)
    canvas.region(Spot("nodes", nudge=walk, click=anywhere(go, focus._replace(node=None))))
    links: dict[bool, list[tuple[float, ...]]] = {False: [], True: []}  # by whether they are on the point's way
    for node, place in places.items():
        if place.open and (length := min(1, level - tree.depth[node])) > 0:
            foot = place.level * pitch + style.height
            for child in (node + 1, int(tree.right[node])):
                side = min(max(places[child].x, place.x - place.width / 4), place.x + place.width / 4)
                end = side + length * (places[child].x - side), foot + length * (pitch - style.height)
                links[child in way].append((side, foot, *end))
    for on_way, ends in links.items():
        x0, y0, x1, y1 = np.reshape(ends, (-1, 4)).T
        canvas.segments(x0, y0, x1, y1, "ink" if on_way else "neutral", 4 if on_way else 1.6)
    for node, place in places.items():
        if (opacity := min(1, 3 * (level - tree.depth[node]) + 0.6)) <= 0:
            continue
        top, half = place.level * pitch, place.width / 2
        area = canvas.rectangle(place.x - half, top, place.x + half, top + (style.height if place.open else FOOT))
        if node == focus.node:
            canvas.box(place.x - half - 2, top - 1, place.x + half + 2, top + area.height() + 1, "selection", 1,
                       "accent", 3, radius=6)  # fmt: skip
        with canvas.clipped(opacity):
            if place.open:
                _paint_split(canvas, grove, now.tree, node, place, top, style)
            else:
                _paint_end(canvas, tree, node, place.x, top)
        folded = not place.open and tree.feature[node] != LEAF
        target = NodeFocus(tree, node if folded else focus.root, node)
        canvas.region(Spot(
            ("node", node), partial(_tip, grove, now.tree, node, folded),
            click=anywhere(go, target), nudge=walk, tab=False,
        ), area)  # fmt: skip
    if focus.root:
        area = canvas.text(0, 0, "↑ Top", "accent", "strong", anchor=(0, 0))
        canvas.region(Spot("top", "Back to the root", click=anywhere(go, NodeFocus(tree))), area)


def _tip(grove: Grove, number: int, node: int, folded: bool, x: float, y: float) -> str:
    return about(grove, number, node) + "\nClick to open this branch." * folded


def _rule(tree: DecisionTree, node: int, names: tuple[str, ...]) -> tuple[str, str]:
    return names[tree.feature[node]], f"≤ {words.decimal(float(tree.threshold[node]), tree.digits(node))}"


def _folded(tree: DecisionTree, node: int) -> str:
    return f"+{tree.splits_under(node):,}"


@lru_cache(maxsize=8)
def _places(tree: DecisionTree, root: int, names: tuple[str, ...], width: float, height: float) -> dict[int, NodePlace]:
    style = NodeStyle.of(names)

    @cache
    def width_of(node: int, is_open: bool) -> float:
        if not is_open:
            return max(30, Canvas.text_width(_folded(tree, node)) + 4)
        name, cut = map(Canvas.text_width, _rule(tree, node, names))
        if style.lettered:
            return cut + 18 + len(names) * _chip_width(names)
        text = max(min(name, LONGEST_NAME), cut) if style.stacked else name + cut + 5
        return max(text + 12, min(4 * len(names), 120))

    return lay_out(tree, root, width, max(1, int((height - FOOT) // (style.height + LINK))), width_of)


def _paint_split(
    canvas: Canvas, grove: Grove, number: int, node: int, place: NodePlace, top: float, style: NodeStyle
) -> None:
    tree, names = grove.tree(number), grove.data.features
    left, right, bottom = place.x - place.width / 2, place.x + place.width / 2, top + style.height
    canvas.box(left, top, right, bottom, "card", 1, "neutral", 1.3, radius=5)
    name, cut = _rule(tree, node, names)
    offered, used = grove.offered_to(number, node), int(tree.feature[node])
    if style.lettered:
        chip, middle = _chip_width(names), top + style.height / 2
        _paint_chip(canvas, left + 3, middle, chip, name, "used")
        canvas.text(left + chip + 6, middle, cut, anchor=(0, 0.5))
        others = [feature for feature in range(len(names)) if feature != used and offered]
        if others:
            divide = right - 5 - len(others) * chip
            canvas.segments(divide, top + 1, divide, bottom - 1, "neutral", 1)
        for slot, feature in enumerate(others, -len(others)):
            state = "offered" if feature in offered else "withheld"
            _paint_chip(canvas, right - 2 + slot * chip, middle, chip, names[feature], state)
        return
    for line, text in enumerate((name, cut) if style.stacked else (f"{name} {cut}",)):
        canvas.text(place.x, top + 1 + line * LINE, text, anchor=(0.5, 0), width=place.width - 8)
    low, high = bottom - 12, bottom - 3
    edges = np.linspace(left + 3, right - 3, len(names) + 1)
    cell = float(edges[1] - edges[0])
    canvas.boxes(edges[:-1] if cell > 3 else left + 3, low, edges[1:] if cell > 3 else right - 3, high, "grid", gap=1)
    canvas.boxes(edges[offered], low, edges[offered] + max(cell, 1.5), high, "muted", 0.8, gap=cell > 3)
    canvas.boxes(edges[used], low - 1.5, edges[used] + max(cell, 3), high + 1.5, "hypothesis")


def _chip_width(names: tuple[str, ...]) -> float:
    return max(Canvas.text_width(name, "strong") for name in names) + 10


def _paint_chip(canvas: Canvas, left: float, y: float, width: float, name: str, state: str) -> None:
    x = left + (width - 1) / 2
    if state == "withheld":
        canvas.text(x, y - 0.5, name, "muted")
        canvas.segments(left + 2, y + 1, left + width - 3, y + 1, "muted", 1.3)
        return
    used = state == "used"
    canvas.box(
        left, y - 9.5, left + width - 1, y + 9.5, "hypothesis" if used else "neutral", 1 if used else 0.35, radius=3
    )
    canvas.text(x, y - 0.5, name, "card" if used else "ink", "strong" if used else "small")


def _paint_end(canvas: Canvas, tree: DecisionTree, node: int, x: float, top: float) -> None:
    """A leaf with its label and how many draws reach it, or a folded branch with its number of splits."""
    if tree.feature[node] == LEAF:
        if tree.positive[node]:
            canvas.dots(x, top + 8, "positive", 15)
        else:
            canvas.dots(x, top + 8, "negative", 15, "square")
        draws = int(tree.plus[node] + tree.minus[node])
        canvas.text(
            x, top + 17, str(draws) if draws < 1000 else f"{draws // 1000}k", "muted", anchor=(0.5, 0), backed=True
        )
    else:
        canvas.polygon((x, x + 11, x - 11), (top, top + 16, top + 16), "neutral", 0.45, "neutral", 1.3)
        canvas.text(x, top + 17, _folded(tree, node), "accent", anchor=(0.5, 0), backed=True)
