"""The search for the dimension: a shattered set in a box for each n, and what is known of one point more."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from shatterlab.engine.families.dimension import DimensionSearch
from shatterlab.engine.families.family import Layout
from shatterlab.engine.families.points import name
from shatterlab.engine.labs.shattering import wording
from shatterlab.engine.text import words
from shatterlab.gui.charts.gestures import on_click
from shatterlab.gui.plotting import Canvas, Part, Picture, Spot
from shatterlab.gui.widgets.theme import Role

from .marks import draw_button

# While the player is on its way, the sets so far are what a question is asked from.
SETS_SO_FAR = Part("sets", "The shattered sets", "hypothesis")
ALL_SETS = SETS_SO_FAR._replace(gives_away=True)
NEXT_SIZE = Part("ceiling", "One point more")
UPPER_BOUND = NEXT_SIZE._replace(gives_away=True)
LADDER = Picture(
    "ladder", "Its VC dimension, point by point", (SETS_SO_FAR, ALL_SETS, NEXT_SIZE, UPPER_BOUND), covered=True
)

_GAP = 6  # design pixels
_BUTTON = 30
_LEAST_LAST_WIDTH = 185
_WIDTH_FOR_WORDS, _WIDTH_FOR_BUTTON = 80, 108  # of a box
_HEIGHT_FOR_METHOD, _HEIGHT_FOR_WORDS, _HEIGHT_FOR_BUTTON, _HEIGHT_FOR_SIGN = 76, 90, 120, 260
_HEIGHT_FOR_ROWS = 300  # of the picture


class LadderView(NamedTuple):
    search: DimensionSearch
    of_table: bool  # the points are a table's columns
    reached: float  # the largest n that is on show
    show_set: Callable[[Layout], object] | None = None  # put a set on the stage
    try_size: Callable[[int], object] | None = None  # let the user try so many points


def paint(canvas: Canvas, view: LadderView) -> None:
    sets, reached = view.search.sets, view.reached
    if reached > len(sets) + 0.5 and (canvas.conceals(ALL_SETS) or canvas.conceals(UPPER_BOUND)):
        reached = 0  # only the first question mark shows
    complete = reached > len(sets) + 0.5
    last_width = canvas.width
    if sets:
        last_width = min(canvas.width / 2, max(_LEAST_LAST_WIDTH, canvas.width / (len(sets) + 1)))
    width, height = canvas.width - last_width, min(canvas.height, max(440, canvas.width / 3))
    rows = max(range(1, 5), key=lambda rows: min(width / max(1, math.ceil(len(sets) / rows)) * 1.3, height / rows))
    if width >= (_WIDTH_FOR_WORDS + _GAP) * len(sets) and height < _HEIGHT_FOR_ROWS:
        rows = 1
    across, top = max(1, math.ceil(len(sets) / rows)), (canvas.height - height) / 2
    for index, points in enumerate(sets):
        (row, column), pitch = divmod(index, across), (width / across, (height + _GAP) / rows)
        area = QRectF(column * pitch[0], top + row * pitch[1], pitch[0] - _GAP, pitch[1] - _GAP)
        with canvas.part(ALL_SETS if complete else SETS_SO_FAR):
            _draw_box(canvas, area, index + 1, ALL_SETS.role, reached)
            if reached > index + 0.5:
                _draw_set(canvas, area, points, view)
    area = QRectF(width, top, last_width, height)
    with canvas.part(UPPER_BOUND if complete else NEXT_SIZE):
        _draw_box(canvas, area, len(sets) + 1, "error" if view.search.dimension.known else "neutral", reached)
        if complete:
            _draw_upper_bound(canvas, area, view)


def _text_size(area: QRectF) -> int | None:
    if area.width() > 260 and area.height() > 250:
        return 24
    return 19 if area.width() > 165 and area.height() > 210 else None


def _second_line(area: QRectF) -> float:
    return 8 + 1.3 * (_text_size(area) or 17)


def _draw_box(canvas: Canvas, area: QRectF, n: int, role: Role, reached: float) -> None:
    """The one after those that have been reached is a question, and the rest do not show."""
    if (shown := min(1, reached - n + 1)) <= -1:
        return
    corners, middle = (area.left(), area.top(), area.right(), area.bottom()), area.center()
    if shown > 0.5:
        canvas.box(*corners, role, 0.15 * shown, radius=8)
    else:
        canvas.box(*corners, edge="neutral", width=1.5, dash="dashed", radius=8)
        canvas.text(middle.x(), middle.y() + 12, "?", "muted", "question", size=round(area.height() / 4))
    title = words.count(n, "point") if area.width() >= _WIDTH_FOR_WORDS else str(n)
    canvas.text(middle.x(), area.top() + 5, title, "ink", "title", (0.5, 0), size=_text_size(area))


def _draw_set(canvas: Canvas, area: QRectF, points: Layout, view: LadderView) -> None:
    room = area.adjusted(10, 34, -10, -10)
    if area.width() >= _WIDTH_FOR_WORDS and area.height() > _HEIGHT_FOR_WORDS:
        top = area.top() + _second_line(area)
        canvas.text(area.center().x(), top, "shattered", ALL_SETS.role, "strong", (0.5, 0), size=_text_size(area))
        room.adjust(0, _second_line(area) - 4, 0, 0)
    if view.show_set:
        tip = f"Shattered: {wording.coordinates(points)}\nClick to put it on the stage."
        spot = Spot(("size", len(points)), tip, click=on_click(view.show_set, points))
        if area.width() > _WIDTH_FOR_BUTTON and room.height() > 2 * _BUTTON:
            draw_button(canvas, _button(area), "Show the set", spot)
            room.adjust(0, 0, 0, -_BUTTON - 8)
        canvas.hotspot(spot, area.translated(canvas.rect.topLeft()))
    if room.height() < 4:
        return
    if view.of_table:
        letters, middle = " ".join(name(int(x) - 1) for (x,) in points), room.center()
        canvas.text(middle.x(), middle.y(), letters, "ink", "title", width=area.width(), size=_text_size(area))
        return
    places = np.array([(*map(float, point), 0)[:2] for point in points])
    flat, farthest, axes = len(points[0]) == 1, np.abs(places).max(), room.height() > 40
    reach = np.array([10.0, 1e-9] if flat else [6.0, 6.0])
    if (0 < farthest < 2 or farthest > reach[0]) and len(points) > 1:  # far from the usual stage: no axes
        places -= (places.min(axis=0) + places.max(axis=0)) / 2
        reach, axes = 1.15 * np.abs(places).max(axis=0).clip(1e-99), False
    zoom = (np.array([room.width(), room.height()]) / 2 / np.maximum(reach, np.abs(places).max(axis=0))).min()
    if axes:
        (x, y), across, up = (room.center().x(), room.center().y()), zoom * reach[0], 5 if flat else zoom * reach[1]
        canvas.segments((x - across, x), (y, y - up), (x + across, x), (y, y + up), "neutral", 1)
    size = max(6, min(20, room.width() / (len(points) + 3), room.height() / 6))
    canvas.dots(room.center().x() + zoom * places[:, 0], room.center().y() - zoom * places[:, 1], "ink", size)


def _draw_upper_bound(canvas: Canvas, area: QRectF, view: LadderView) -> None:
    (state, method), middle, size = wording.one_point_more(view.search), area.center().x(), _text_size(area)
    known, top = view.search.dimension.known, area.top() + _second_line(area)
    role: Role = "error" if known else "muted"
    top += canvas.text(middle, top, state, role, "strong", (0.5, 0), width=area.width(), size=size).height() + 2
    if area.height() > _HEIGHT_FOR_METHOD:
        canvas.text(middle, top, method, "muted", "small", (0.5, 0), width=area.width() - 12, lines=2, size=size)
    if area.height() > _HEIGHT_FOR_SIGN:
        sign = "×" if known else "?"
        canvas.text(middle, area.center().y() + 30, sign, role, "question", size=round(area.height() / 4))
    if view.try_size and area.height() > _HEIGHT_FOR_BUTTON:
        n = len(view.search.sets) + 1
        spot = Spot(("size", n), f"Put {words.count(n, 'point')} on the stage", click=on_click(view.try_size, n))
        draw_button(canvas, _button(area), "Try your own", spot)


def _button(area: QRectF) -> QRectF:
    width = min(170, area.width() - 8)
    return QRectF(area.center().x() - width / 2, area.bottom() - _BUTTON - 8, width, _BUTTON)
