"""An exercise's figure, with an answer drawn into it. On screen the answer can be touched."""

import contextlib
import math
from collections.abc import Callable, Sequence
from functools import partial
from string import ascii_uppercase
from typing import TypeVar

import numpy as np

from shatterlab.engine.exercises.answers import Answer, LabelingAnswer, PointsAnswer, StumpAnswer, SubsetAnswer
from shatterlab.engine.exercises.figure import ExerciseFigure, GridStump, Mark, Place, signs
from shatterlab.engine.scene import Refusal
from shatterlab.engine.text import words
from shatterlab.gui.charts.gestures import on_click
from shatterlab.gui.plotting import Axis, Canvas, Spot
from shatterlab.gui.widgets.theme import Role, Style

T = TypeVar("T")
SetAnswer = Callable[[str], object]  # takes the answer's new text

# Heights in design pixels
_TABLE_ROW, _BUTTON_ROW, _NUMBER_LINE, _PLANE = 30, 62, 130, 300


def height(figure: ExerciseFigure, answer: Answer) -> float:
    """What the figure needs on paper."""
    needed = _TABLE_ROW * len(figure.table)
    if _button_names(figure, answer):
        needed += _BUTTON_ROW
    if figure.x:
        needed += _PLANE if figure.y else _NUMBER_LINE
    return needed


def paint(
    canvas: Canvas, figure: ExerciseFigure, answer: Answer, text: str | None, set_answer: SetAnswer | None = None
) -> None:
    """`text` is the answer so far. With None, as on a worksheet, not even its starting state is drawn."""
    zoom = min(1.5, canvas.height / height(figure, answer)) if not figure.y else 1
    top = 0 if figure.y else max(0, (canvas.height - zoom * height(figure, answer)) / 2)
    names, flat = _button_names(figure, answer), canvas.in_pixels()
    pitch = min(74 * zoom, flat.width / max(1, len(names)))
    places = [flat.width / 2 + pitch * (number - (len(names) - 1) / 2) for number in range(len(names))]
    if figure.table:
        columns = dict(zip(figure.table[0], _draw_table(flat, figure.table, top, zoom), strict=True))
        if columns.keys() >= set(names):  # each button stands under its own column
            places = [columns[name] for name in names]
        top += zoom * _TABLE_ROW * len(figure.table)
    if figure.x:
        room = canvas.height - top - (_BUTTON_ROW if names else 0) if figure.y else zoom * _NUMBER_LINE
        _draw_points(_draw_grid(canvas, figure, top, room), figure, answer, text, set_answer)
        top += room
    if names and isinstance(answer, SubsetAnswer):
        picked, y = _read(answer.read, text) or frozenset(), top + zoom * _BUTTON_ROW / 2
        for name, x in zip(names, places, strict=True):
            corners = x - 0.42 * pitch, y - 18 * zoom, x + 0.42 * pitch, y + 18 * zoom
            _draw_button(flat, answer, name, picked, corners, set_answer)


def _read(read: Callable[[str], T], text: str | None) -> T | None:
    with contextlib.suppress(Refusal):
        return read(text) if text else None
    return None


def _button_names(figure: ExerciseFigure, answer: Answer) -> list[str]:
    """The names that can be picked and are no point of the figure. Each gets a button."""
    names = answer.names if isinstance(answer, SubsetAnswer) else ()
    return [name for name in names if all(mark.name != name for mark in figure.marks)]


def _draw_table(canvas: Canvas, rows: Sequence[Sequence[str]], top: float, zoom: float) -> list[float]:
    """Returns the middle of each column."""
    size = round(16 * zoom)
    widths = [
        zoom * (28 + 1.1 * max(canvas.text_width(cell, "strong") for cell in cells))
        for cells in zip(*rows, strict=True)
    ]
    edges = (canvas.width - sum(widths)) / 2 + np.cumsum([0, *widths])
    middles: list[float] = ((edges[1:] + edges[:-1]) / 2).tolist()
    for number, row in enumerate(rows):
        for cell, middle in zip(row, middles, strict=True):
            role: Role = "positive" if cell == "+" else "negative" if cell == "−" else "ink"
            style: Style = "strong" if number == 0 or role != "ink" else "small"
            canvas.text(middle, top + zoom * _TABLE_ROW * (number + 0.5), cell, role, style, size=size)
    canvas.line(edges[[0, -1]], [top + zoom * _TABLE_ROW] * 2, "neutral", 1.2)
    return middles


def _draw_button(
    canvas: Canvas,
    answer: SubsetAnswer,
    name: str,
    picked: frozenset[str],
    corners: tuple[float, float, float, float],
    set_answer: SetAnswer | None,
) -> None:
    left, top, right, bottom = corners
    struck, ringed = name in picked and answer.strike, name in picked and not answer.strike
    edge: Role = "hypothesis" if ringed else "neutral"
    canvas.box(*corners, "selection" if set_answer else None, 1, edge, 4 if ringed else 1.2, radius=8)
    middle, size = ((left + right) / 2, (top + bottom) / 2), round(0.47 * (bottom - top))
    canvas.text(*middle, name, "muted" if struck else "ink", "strong", size=size)
    if struck:
        canvas.line((left, right), (bottom, top), "error", 3.5)
    if set_answer:
        canvas.hotspot(
            Spot(name, click=on_click(set_answer, answer.write(picked ^ {name}))), canvas.rectangle(*corners)
        )


def _draw_grid(whole: Canvas, figure: ExerciseFigure, top: float, room: float) -> Canvas:
    """The canvas of the figure's line or plane, with its grid and numbers."""
    assert figure.x
    (x0, x1), (y0, y1) = figure.x, figure.y or (0, 0)
    if figure.y:
        unit = max(4.0, min((whole.width - 60) / (x1 - x0 + 1), (room - 30) / (y1 - y0 + 1)))
        width, high = unit * (x1 - x0 + 1), unit * (y1 - y0 + 1)
    else:
        width, high = min(whole.width - 30, 110 * (x1 - x0 + 1)), room - 26
    canvas = whole.tile(
        (whole.width - width) / 2, top + 4, width, high, Axis(x0 - 0.5, x1 + 0.5), Axis(y0 - 0.5, y1 + 0.5)
    )
    xs, ys = np.arange(x0, x1 + 1), np.arange(y0, y1 + 1)
    canvas.segments(xs, y0 - 0.5, xs, y1 + 0.5 if figure.y else 0, "border", 1)
    canvas.segments(x0 - 0.5, ys, x1 + 0.5, ys, "border" if figure.y else "neutral", 1)
    for x in xs.tolist():
        canvas.text(x, y0 - 0.5, words.decimal(x), "muted", anchor=(0.5, 0), offset=(0, 2))
    canvas.text(x1 + 0.5, y0 - 0.5, figure.axes[0] if figure.y else "x", "muted", "strong", (0, 0), (3, 2))
    if figure.y:
        canvas.text(x0 - 0.5, y1 + 0.5, figure.axes[1], "muted", "strong", (0, 0), (1, -4))
        for y in ys.tolist():
            canvas.text(x0 - 0.5, y, words.decimal(y), "muted", anchor=(1, 0.5), offset=(-5, 0))
    return canvas


def _draw_points(
    canvas: Canvas, figure: ExerciseFigure, answer: Answer, text: str | None, set_answer: SetAnswer | None
) -> None:
    size = min(34, max(19, 0.6 * canvas.width / (canvas.x.high - canvas.x.low)))
    marks, cut = list(figure.marks), figure.cut
    if isinstance(answer, StumpAnswer) and text is not None:
        cut = _read(answer.read, text) or answer.start
    if cut:
        _draw_stump(canvas, cut, set_answer if isinstance(answer, StumpAnswer) else None)
    if figure.weights:
        _draw_classifier(canvas, figure.weights)
    if isinstance(answer, LabelingAnswer):
        labels = _read(answer.read, text) or [0] * len(marks)
        marks = [mark._replace(label=label) for mark, label in zip(marks, labels, strict=True)]
        if set_answer:
            for place, mark in enumerate(marks):
                flipped = signs([*labels[:place], -mark.label or 1, *labels[place + 1 :]])
                canvas.handle(mark.x, mark.y, Spot(mark.name, "Click to label it", on_click(set_answer, flipped)), size)
    places: list[Place] = []
    if isinstance(answer, PointsAnswer) and text is not None:
        places = _read(answer.read, text) or list(answer.start)
    if places and isinstance(answer, PointsAnswer) and answer.box:
        canvas.box(*places[0], *places[1], "hypothesis", 0.12, "hypothesis", 3)
    _draw_marks(canvas, marks, size, planar=figure.y is not None)
    if isinstance(answer, SubsetAnswer):
        picked = _read(answer.read, text) or frozenset()
        for mark in (mark for mark in marks if mark.name in answer.names):
            if mark.name in picked:
                canvas.dots(mark.x, mark.y, "hypothesis", 1.6 * size, edge="hypothesis", width=3.5, alpha=0)
            if set_answer:
                toggled = answer.write(picked ^ {mark.name})
                canvas.handle(mark.x, mark.y, Spot(mark.name, click=on_click(set_answer, toggled)), size)
    if isinstance(answer, PointsAnswer):
        _draw_handles(canvas, answer, places, len(marks), size, set_answer)


def _draw_marks(canvas: Canvas, marks: Sequence[Mark], size: float, planar: bool) -> None:
    xs, ys, labels, sizes = np.array([(mark.x, mark.y, mark.label, size * math.sqrt(mark.size)) for mark in marks]).T
    known, taken = labels != 0, {(mark.x, mark.y) for mark in marks}
    canvas.examples(xs[known], ys[known], labels[known] > 0, sizes[known])
    canvas.dots(xs[~known], ys[~known], "card", sizes[~known], edge="ink", width=2)
    for (name, x, y, label, note, _), own in zip(marks, sizes.tolist(), strict=True):
        if label:
            canvas.text(x, y, "+" if label > 0 else "−", "card", "strong", size=max(15, round(0.7 * own)))
        if not planar:
            anchor, offset = (0.5, 1), (0.0, -0.85 * max(size, 0.7 * own))
        elif (x + 1, y + 1) in taken and (x + 1, y - 1) not in taken:  # there is more room below
            anchor, offset = (0, 0), (0.6 * own, 0.2 * own)
        else:
            anchor, offset = (0, 1), (0.6 * own, -0.4 * own)
        canvas.text(x, y, f"{name}  {note}".strip(), style="strong", anchor=anchor, offset=offset)


def _draw_handles(
    canvas: Canvas, answer: PointsAnswer, places: list[Place], named: int, size: float, set_answer: SetAnswer | None
) -> None:
    def move(number: int, x: float, y: float) -> None:
        place = tuple(
            round(min(max(at, axis.low + 0.5), axis.high - 0.5)) for at, axis in ((x, canvas.x), (y, canvas.y))
        )
        if set_answer:
            set_answer(answer.write([*places[:number], (place[0], place[1]), *places[number + 1 :]]))

    def nudge(number: int, across: int, up: int) -> None:
        move(number, places[number][0] + across, places[number][1] + up)

    for number, (x, y) in enumerate(places):
        canvas.dots(x, y, "hypothesis", size * (0.6 if answer.box else 0.9), "diamond")
        if not answer.box:
            canvas.label(x, y, ascii_uppercase[named + number], "hypothesis", gap=0.6 * size)
        spot = Spot(("place", number), "Drag it", drag=partial(move, number), nudge=partial(nudge, number))
        canvas.handle(x, y, spot, size)


def _draw_stump(canvas: Canvas, cut: GridStump, set_answer: SetAnswer | None) -> None:
    x0, x1, y0, y1, at = canvas.x.low, canvas.x.high, canvas.y.low, canvas.y.high, cut.threshold
    sides = ((x0, y0, x1, at), (x0, at, x1, y1)) if cut.axis else ((x0, y0, at, y1), (at, y0, x1, y1))
    for side, label in zip(sides, (-cut.above, cut.above), strict=True):
        role: Role = "positive" if label > 0 else "negative"
        canvas.box(*side, role, 0.13)
        way = label * cut.above  # from the cut to this side
        place, offset = ((x0, at), (14, -17 * way)) if cut.axis else ((at, y0), (16 * way, -18))
        canvas.text(*place, "+" if label > 0 else "−", role, "strong", offset=offset, size=26)
    (canvas.hline if cut.axis else canvas.vline)(at, "hypothesis", 3.5)
    if set_answer is None:
        return

    def move(axis: int, *place: float) -> None:
        span = (canvas.x, canvas.y)[axis]
        set_answer(
            str(GridStump(axis, min(max(math.floor(place[axis]) + 0.5, span.low + 1), span.high - 1), cut.above))
        )

    def nudge(axis: int, *ways: int) -> None:
        move(axis, *(at + way for way in ways))

    canvas.hotspot(Spot("sides", "Click to swap the sides", on_click(set_answer, str(cut._replace(above=-cut.above)))))
    # The cut that is not in use waits at the edge.
    for axis, place in enumerate(((x0 if cut.axis else at, y1), (x1, at if cut.axis else y0))):
        canvas.dots(*place, "hypothesis", 18, "diamond")
        canvas.handle(*place, Spot(("cut", axis), "Drag the cut", drag=partial(move, axis), nudge=partial(nudge, axis)))


def _draw_classifier(canvas: Canvas, weights: tuple[float, float]) -> None:
    """The line w·x = 0, with its sides shaded."""
    if length := math.hypot(*weights):
        normal, far = np.array(weights) / length, 4 * (canvas.x.high - canvas.x.low)
        ends = np.outer([-far, far], [-normal[1], normal[0]])
        for way in (1, -1):
            xs, ys = np.vstack([ends, ends[::-1] + way * far * normal]).T
            canvas.polygon(xs, ys, "positive" if way > 0 else "negative", 0.13)
        canvas.line(ends[:, 0], ends[:, 1], "hypothesis", 3.5)
