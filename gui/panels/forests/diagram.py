"""A tree's diagram: a question in each box, "yes" to the left and "no" to the right, and a label at each leaf."""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np

from shatterlab.engine.labs.forests import wording
from shatterlab.engine.labs.forests.forest_run import ForestRun
from shatterlab.engine.learners.decision_tree import LEAF, DecisionTree
from shatterlab.gui.charts.gestures import on_click
from shatterlab.gui.plotting import Axis, Canvas, Part, Picture, Spot
from shatterlab.gui.widgets.theme import SMALLEST_TEXT, Role

from .gestures import NodeFocus, walk_nodes
from .on_show import TreeOnShow
from .tree_layout import NodePlace, lay_out

ZOOMS = (1.6, 1.4, 1.2, 1.0)

# In design pixels.
LINE, LINK, FOOT = 19, 22, 25  # heights: a row of text, the least gap between levels, and the last level
LONGEST_NAME = 190
LONGEST_LINK = 44
ONE_LINE_OFFER, TWO_LINE_OFFER, LARGE_OFFER = 330, 700, 850  # widths that decide how the features offered are written

QUESTIONS = Part("questions", "The splits and their branches")
LEAVES = Part("leaves", "The leaves")
OFFER = Part("offer", "The features that a split was offered")
DIAGRAM = Picture("diagram", "One tree", (QUESTIONS, LEAVES, OFFER))


class DiagramLayout(NamedTuple):
    """Where a tree's nodes go, in design pixels before the zoom."""

    places: dict[int, NodePlace]
    zoom: float
    stacked: bool  # a feature's name takes a line of its own
    box: float  # a question's height
    pitch: float  # from one level to the next


def paint(
    canvas: Canvas, run: ForestRun, now: TreeOnShow, focus: NodeFocus, lit: int | None, row: int | None,
    go: Callable[[NodeFocus], object],
) -> None:  # fmt: skip
    """`row` is a point whose way down the tree is marked. Without one, the way to the `lit` node is."""
    if not now.levels_shown:
        waiting = "A tree grows on the sample, once that is drawn." if run.data.rows else "There are no points."
        canvas.text(canvas.width / 2, canvas.height / 2, waiting, "muted", width=canvas.width - 20, lines=3)
        return
    tree, height = run.tree(now.tree), canvas.height - _paint_offer(canvas, run, now, lit)
    layout = _layout(tree, focus.root, run.data.features, canvas.width, height)
    places, zoom = layout.places, layout.zoom
    zoomed = canvas.tile(0, 0, canvas.width, height, Axis(0, canvas.width / zoom), Axis(height / zoom, 0))
    level = now.levels_shown * int(tree.depth.max()) if now.levels_shown < 1 else np.inf
    way = tree.path(run.data.x[row]) if row is not None else tree.way_to(lit or 0)
    walk = partial(walk_nodes, focus._replace(node=lit), places, go)
    canvas.hotspot(Spot("nodes", nudge=walk, click=on_click(go, focus._replace(node=None))))
    with canvas.part(QUESTIONS):
        _paint_links(zoomed, tree, layout, level, set(way))
    for node, place in places.items():
        if (opacity := min(1, 3 * (level - tree.depth[node]) + 0.6)) <= 0:
            continue
        top, half, leaf = place.level * layout.pitch, place.width / 2, tree.feature[node] == LEAF
        box = place.x - half, top, place.x + half, top + (layout.box if place.open else FOOT - 2)
        with canvas.part(LEAVES if leaf else QUESTIONS), canvas.clipped(opacity):
            if node == lit:
                zoomed.box(*box, "selection", 1, "accent", 3, radius=6)
            elif not leaf:
                zoomed.box(*box, "card", 1, "neutral", 1.3, "solid" if place.open else "dashed", radius=6)
            _paint_node(zoomed, run.data.features, tree, node, layout)
        folded = not (place.open or leaf)
        tip = partial(_tip, run, now.tree, node, folded)
        click = on_click(go, NodeFocus(tree, node if folded else focus.root, node))
        canvas.hotspot(Spot(("node", node), tip, click, nudge=walk, tab=False), zoomed.rectangle(*box))
    if focus.root:
        area = canvas.text(0, 0, "↑ Top", "accent", "strong", anchor=(0, 0))
        canvas.hotspot(Spot("top", "Back to the root", click=on_click(go, NodeFocus(tree))), area)


def _paint_offer(canvas: Canvas, run: ForestRun, now: TreeOnShow, lit: int | None) -> float:
    """At the foot, what the lit question or else the first could choose from. Returns the height that this takes."""
    if run.settings.offered == run.data.width or not canvas.shows(OFFER):
        return 0
    names = run.data.features
    if len(names) > 3:
        lines = 2 if canvas.width >= TWO_LINE_OFFER else 3
    else:
        lines = 1 if max(map(len, names)) <= 3 and canvas.width > ONE_LINE_OFFER else 2
    size = 19 if canvas.width > LARGE_OFFER else SMALLEST_TEXT
    with canvas.part(OFFER):
        text = wording.offer(run, now.tree, lit, int(lines * canvas.width / (0.57 * size)))
        role: Role = "muted" if lit is None else "accent"
        canvas.text(
            canvas.width / 2, canvas.height, text, role, anchor=(0.5, 1), width=canvas.width, lines=lines, size=size
        )
    return lines * (size + 4) + 4


def _paint_links(zoomed: Canvas, tree: DecisionTree, layout: DiagramLayout, level: float, way: set[int]) -> None:
    places, drop = layout.places, layout.pitch - layout.box
    links: dict[bool, list[tuple[float, ...]]] = {False: [], True: []}  # by whether they are on the way
    answers = []
    for node, place in places.items():
        if place.open and (length := min(1, level - int(tree.depth[node]))) > 0:
            foot = place.level * layout.pitch + layout.box
            for child, answer in zip(tree.children(node), ("yes", "no"), strict=True):
                side = min(max(places[child].x, place.x - place.width / 6), place.x + place.width / 6)
                across, outwards = places[child].x - side, -1 if answer == "yes" else 1
                links[child in way].append((side, foot, side + length * across, foot + length * drop))
                if length == 1:
                    # A word would hide a steep link, and so stands beside it.
                    aside = outwards * (15 + 9 * abs(across) / drop) if abs(across) < 1.8 * drop else 0
                    answers.append((side + across / 2, aside, foot + drop / 2 - 2, answer, child in way))
    for on_way, ends in links.items():
        zoomed.segment_rows(ends, "accent" if on_way else "neutral", (3.4 if on_way else 1.6) * layout.zoom)
    size = round(SMALLEST_TEXT * (1 + layout.zoom) / 2)
    for middle, aside, y, answer, on_way in answers:
        x = middle + aside
        crowded = (
            sum(y == other[2] and min(abs(other[0] - x), abs(other[0] + other[1] - x)) < 26 for other in answers) > 1
        )
        on_link = crowded or not aside or not 13 < x < zoomed.x.high - 13
        zoomed.text(middle if on_link else x, y, answer, "accent" if on_way else "muted", size=size, backed=on_link)


def _paint_node(zoomed: Canvas, names: tuple[str, ...], tree: DecisionTree, node: int, layout: DiagramLayout) -> None:
    place, size = layout.places[node], round(SMALLEST_TEXT * layout.zoom)
    top = place.level * layout.pitch
    if tree.feature[node] == LEAF:
        zoomed.examples(place.x, top + FOOT / 2 - 1, tree.positive[node], 18 * layout.zoom)
    elif not place.open:
        zoomed.text(place.x, top + 2, _folded(tree, node), "muted", anchor=(0.5, 0), size=size)
    else:
        for line, text in enumerate(_lines(tree, node, names, layout.stacked)):
            room = (place.width - 4) * layout.zoom
            zoomed.text(place.x, top + 2 + line * LINE, text, anchor=(0.5, 0), width=room, size=size)


def _tip(run: ForestRun, number: int, node: int, folded: bool, x: float, y: float) -> str:
    tip = wording.about_node(run, number, node)
    return f"{tip}\nClick to open this branch." if folded else tip


def _lines(tree: DecisionTree, node: int, names: tuple[str, ...], stacked: bool) -> tuple[str, ...]:
    halves = wording.question(tree, node, names)
    return halves if stacked else (" ".join(halves),)


def _folded(tree: DecisionTree, node: int) -> str:
    return f"{tree.splits_under(node):,} more"


@lru_cache(maxsize=8)
def _layout(tree: DecisionTree, root: int, names: tuple[str, ...], width: float, height: float) -> DiagramLayout:
    """As large as lets the whole branch be open, or else at the usual size with some of it folded."""
    stacked = max(map(len, names)) > 9
    box, splits = (2 * LINE if stacked else LINE) + 5, tree.splits_under(root)

    @cache
    def width_of(node: int, is_open: bool) -> float:
        texts = _lines(tree, node, names, stacked) if is_open else (_folded(tree, node),)
        return min(max(map(Canvas.text_width, texts)), LONGEST_NAME) + 14

    depth = int(tree.depth[root : root + 2 * splits + 1].max() - tree.depth[root])
    for zoom in ZOOMS:
        levels = max(1, int((height / zoom - FOOT) // (box + LINK)))
        if zoom == 1 or depth <= levels:
            places = lay_out(tree, root, width / zoom, levels, width_of)
            if len(places) > 2 * splits and places[root].width * zoom <= width:
                break
    deepest = max(1, *(place.level for place in places.values()))
    return DiagramLayout(places, zoom, stacked, box, min((height / zoom - FOOT) / deepest, box + LONGEST_LINK))
