"""What the three stages share: the key to their marks, and the colours of cells."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from shatterlab.engine.lab import Bools, Floats, Ints
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.widgets.theme import Role

Mark = Literal["positive", "negative", "mistake", "pale-positive", "pale-negative", "wrong", "unseen", "open+", "open−"]
Key = Sequence[tuple[Mark, str]]

LINE = 20
FILLS: dict[Mark, tuple[Role, float]] = {
    "pale-positive": ("positive", 0.2),
    "pale-negative": ("negative", 0.1),
    "wrong": ("error", 1),
    "unseen": ("density", 1),
}
_MARK, _GAP = 19, 16


def cell_key(canvas: Canvas, ground: Key, scored: bool) -> Key:
    """For a picture of cells. A mark is explained only if it can appear."""
    seen: Key = [("positive", "seen +"), ("negative", "seen −")] if canvas.shows("samples") else []
    wrong: Key = [("wrong", "answered wrongly")] if scored else []
    return [*seen, *ground, *wrong]


def paint_key(canvas: Canvas, key: Key, at_top: bool = False) -> float:
    """Centred rows along the foot or the top of the canvas. Returns the height that they take."""
    rows: list[list[tuple[Mark, str]]] = [[]]
    for entry in key:
        if rows[-1] and _width([*rows[-1], entry]) > canvas.width:
            rows.append([])
        rows[-1].append(entry)
    page, height = canvas.in_pixels(), LINE * len(rows) + 4
    with canvas.part("key", "The key"):
        for number, row in enumerate(rows):
            x, y = (page.width - _width(row)) / 2, LINE * (number + 0.5) + (0 if at_top else page.height - height + 4)
            for mark, text in row:
                _paint_mark(page, mark, x + 7, y)
                x += _MARK + page.text(x + _MARK, y, text, "muted", anchor=(0, 0.5)).width() + _GAP
    return height if canvas.shows("key") else 0


def _width(row: Key) -> float:
    return sum(_MARK + Canvas.text_width(text) + _GAP for _, text in row) - _GAP


def _paint_mark(page: Canvas, mark: Mark, x: float, y: float) -> None:
    if mark in FILLS:
        page.box(x - 7, y - 7, x + 7, y + 7, *FILLS[mark], edge="neutral", width=1)
    elif mark in ("open+", "open−"):
        paint_open(page, np.array([x]), np.array([y]), np.array([mark == "open+"]), 10)
    elif mark == "mistake":
        page.dots(x, y, "error", 15, edge="ink", width=1, alpha=0.75)
    else:
        page.examples(x, y, mark == "positive", 11)


def paint_open(canvas: Canvas, x: Floats, y: Floats, positive: Bools, size: float) -> None:
    """Labels that the learner was not shown."""
    width = max(1.6, size / 14)
    canvas.dots(x[positive], y[positive], "positive", size, "circle", "positive", width, alpha=0)
    canvas.dots(x[~positive], y[~positive], "negative", size, "square", "negative", width, alpha=0)


def fill_cells(
    canvas: Canvas, x: Floats | Ints, y: Floats | Ints, cells: Bools, mark: Mark, opacity: float = 1
) -> None:
    """Unit squares with corners at x and y, where `cells` is true."""
    role, alpha = FILLS[mark]
    with canvas.clipped():
        # Smoothed edges would show as seams between neighbouring cells.
        canvas.painter.setRenderHint(canvas.painter.RenderHint.Antialiasing, False)
        canvas.boxes(x[cells], y[cells], x[cells] + 1, y[cells] + 1, role, alpha * opacity)
