"""The wall of single trees."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from shatterlab.engine.labs.forests.ensemble import COLUMNS
from shatterlab.engine.labs.forests.forest_run import ForestRun
from shatterlab.engine.labs.forests.wording import percent, tree_title
from shatterlab.engine.learners.decision_tree import LEAF, DecisionTree
from shatterlab.gui.charts.gestures import on_click
from shatterlab.gui.charts.point_stage import data_tile, draw_map
from shatterlab.gui.plotting import Canvas, Card, Part, Picture, Spot
from shatterlab.gui.plotting.tint import tint
from shatterlab.gui.widgets.theme import look

LEVELS, SLICES = 7, 96  # of a tree's outline

# In design pixels.
GAP, LABEL, NARROWEST = 7, 20, 58
SHORT_CAPTION, FULL_CAPTION = 85, 170  # the widths of tile that have room for them
STRIP = 150  # a lower wall is a single row

TREES = Part("trees", "The single trees")
OWN_ERRORS = Part("errors", "Each tree's own error", gives_away=True)
PLACEHOLDERS = OWN_ERRORS._replace(gives_away=False)  # in the place of an error that is hidden or unknown
WALL = Picture("wall", "The single trees", (TREES, OWN_ERRORS, PLACEHOLDERS))


def show(
    card: Card, run: ForestRun, voters: int, inspected: int | None, bare: bool, inspect: Callable[[int | None], object]
) -> None:
    score, title, note = run.score(voters), WALL.title, ""
    if score and score.tree_error is not None and not card.conceals(OWN_ERRORS):
        title = f"Single trees and their {'test' if run.data.has_test else 'out-of-bag'} errors"
    if run.scene.show == "wall" and not run.data.planar:
        note = "Each row is a level of the tree, and width is the share of the sample."
    card.set_texts(title, note)
    card.plot.display(None, paint, run, voters, inspected, bare, inspect)


def paint(
    canvas: Canvas, run: ForestRun, voters: int, inspected: int | None, bare: bool,
    inspect: Callable[[int | None], object],
) -> None:  # fmt: skip
    if not voters:
        canvas.text(canvas.width / 2, canvas.height / 2, "No tree has voted yet.", "muted")
        return
    columns, rows, wide, high = _grid(canvas.width, canvas.height, run.scene.trees)
    newest, page = inspected or voters, columns * rows
    # One row slides along; several turn over as pages. Counted from the end, so that the last is full.
    last = voters - (voters - newest) // page * page
    first = max(1, last - page + 1) if rows == 1 or voters == run.scene.trees else (newest - 1) // page * page + 1

    def walk(right: int, up: int) -> None:
        inspect(min(max(newest + right - up * columns, 1), voters) if inspected else voters)

    canvas.hotspot(Spot("trees", nudge=walk, click=lambda x, y: inspect(None), scroll=lambda by: walk(0, -round(by))))
    for place, number in enumerate(range(first, min(first + page, voters + 1))):
        left, top = place % columns * (wide + GAP), place // columns * (high + LABEL + GAP)
        _paint_tile(canvas, run, number, left, top, wide, high)
        chosen = number == (inspected if bare else newest)
        canvas.box(
            left, top, left + wide, top + high, edge="hypothesis" if chosen else "border", width=3 if chosen else 1
        )
        part, text = _caption(canvas, run, number, wide)
        with canvas.part(part):
            canvas.text(left + wide / 2, top + high + 1, text, "ink" if chosen else "muted",
                        "strong" if chosen else "small", (0.5, 0))  # fmt: skip
        tip = f"{tree_title(run, number, True)}. Click to see it alone."
        click = on_click(inspect, None if number == inspected else number)
        canvas.hotspot(
            Spot(("tree", number), tip, click, nudge=walk, tab=False),
            canvas.rectangle(left, top, left + wide, top + high),
        )


def _caption(canvas: Canvas, run: ForestRun, number: int, wide: float) -> tuple[Part, str]:
    score = run.score(number)
    if not score or score.own_error is None:
        return PLACEHOLDERS, f"{number:,}"
    if canvas.conceals(OWN_ERRORS):
        return PLACEHOLDERS, "?"
    error = percent(score.own_error)
    if wide > FULL_CAPTION:
        return OWN_ERRORS, f"{'test' if run.data.has_test else 'out-of-bag'} error {error}"
    return OWN_ERRORS, f"errs {error}" if wide > SHORT_CAPTION else error


def _grid(width: float, height: float, trees: int) -> tuple[int, int, float, float]:
    """Columns, rows and a tile's size: as large as lets all the trees fit, but no smaller than can be read."""
    most = max(1, int((width + GAP) // (NARROWEST + GAP)))
    for columns in range(1, most + 1):
        wide = (width + GAP) / columns - GAP
        rows = int((height + GAP) // (0.72 * wide + LABEL + GAP))
        if rows * columns >= trees or (rows and height < STRIP):
            break
    rows = max(1, min(rows, math.ceil(trees / columns)))
    return columns, rows, wide, max(10, min(0.9 * wide, (height + GAP) / rows - GAP - LABEL))


def _paint_tile(canvas: Canvas, run: ForestRun, number: int, left: float, top: float, wide: float, high: float) -> None:
    if run.data.planar:
        coarse = max(1, int(COLUMNS // (wide * look.scale)))  # about a cell to a pixel
        labels = run.ensemble().single_map(number - 1)[::coarse, ::coarse].view(np.int8) * 2 - 1
        draw_map(data_tile(canvas, run.data, left, top, wide, high), run.data, labels, 0.45, part=TREES)
    else:
        with canvas.part(TREES):
            canvas.image(tint(_outline(run.tree(number)), 0.6), left, top, left + wide, top + high)


@lru_cache(maxsize=256)
def _outline(tree: DecisionTree) -> NDArray[np.float64]:
    """The top levels of a tree as rows, in which each node is as wide as its sample and leans to its label."""
    picture, waiting = np.zeros((LEVELS, SLICES)), [(0, 0)]
    total = int(tree.plus[0] + tree.minus[0])
    while waiting:
        node, before = waiting.pop()
        plus, minus, level = int(tree.plus[node]), int(tree.minus[node]), int(tree.depth[node])
        slices = slice(round(before * SLICES / total), round((before + plus + minus) * SLICES / total))
        picture[level, slices] = (plus - minus) / (plus + minus)
        if tree.feature[node] != LEAF and level + 1 < LEVELS:
            yes, no = tree.children(node)
            waiting += (yes, before), (no, before + int(tree.plus[yes] + tree.minus[yes]))
    return picture
