"""Every bound as a bar, under the exact values of an easy and a hard problem."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

from shatterlab.engine.labs.bounds import wording
from shatterlab.engine.labs.bounds.relations import EXACT
from shatterlab.engine.labs.bounds.solutions import Solutions
from shatterlab.gui.charts.gestures import on_click
from shatterlab.gui.controls.kinds import Edit
from shatterlab.gui.plotting import Axis, Canvas, Part, Picture, Spot
from shatterlab.gui.widgets.theme import SMALLEST_TEXT, Role

from .curves import note_parts, role_of, y_quantity
from .gestures import given_handle

# In design pixels.
_HEAD, _FOOT, _HEADING = 22, 42, 24  # above the rows, below them, and for a group's heading
_GROUP_GAP = 12  # at most, above a heading
_LEAST_ROW, _TWO_LINE_ROW, _MOST_ROW = 19, 42, 120
_TWO_LINE_WIDTH = 560  # that the picture needs to put a description under each name
_INSET, _NAME_GAP, _RIGHT_MARGIN = 8, 14, 30
_LEAST_LEFT, _LEFT_STEP = 120, 20  # bars start at a round place, so that two scenes side by side tend to share a scale

GIVEN = Part("given", "The samples in hand, or the ε or δ allowed", "accent")
BARS = Picture("ladder", "The bounds as bars")


class RowParts(NamedTuple):
    row: Part
    highlight: Part  # behind the row of the bound that the answer speaks of
    bar: Part
    given_bar: Part  # the same bar, on a slide that has chosen its secret by leaving out another


def _row_parts(solved: Solutions, key: str) -> RowParts:
    name, role = wording.name(solved, key), role_of(solved, key)
    row, bar = Part(key, f"{name}: the row", role), Part(f"{key}_bar", f"{name}: the bar and its figure", role)
    highlight = row._replace(gives_away=solved.scene.bound == "best")
    return RowParts(row, highlight, bar._replace(gives_away=True), bar)


def picture(solved: Solutions) -> Picture:
    rows = (part for key in solved.listed for part in _row_parts(solved, key))
    return BARS._replace(parts=(*rows, GIVEN, *note_parts(solved)))


@dataclass(frozen=True)
class RowLayout:
    """The measures that all rows share, in design pixels."""

    height: float
    size: int  # of the names and figures
    small: int  # of the other words
    names: float  # the width that they take
    description: Literal["under", "beside"] | None  # its place, seen from the name
    left: float  # of the bars
    length: float
    scale: Axis

    @property
    def half(self) -> float:
        """Of a bar's thickness."""
        return min(self.height / 2 - 1, max(10, min(0.33 * self.height, 28)))


def paint(canvas: Canvas, solved: Solutions, step: int, m: float, bare: bool, edit: Edit) -> None:
    parts = {key: _row_parts(solved, key) for key in solved.listed}
    keys = [key for key in parts if canvas.shows(parts[key].row)]
    if not keys:
        return
    if not all(canvas.shows(parts[key].given_bar) for key in keys):
        parts = {key: each._replace(bar=each.given_bar) for key, each in parts.items()}
    with_bars = [key for key in keys if canvas.shows(parts[key].bar)]
    groups = {title: rows for group, title in wording.HEADINGS.items() if (rows := [k for k in keys if k in group])}
    head = _HEAD if canvas.shows(GIVEN) else 0
    room = canvas.height - head - _FOOT
    heading: float = _HEADING if room - _HEADING * len(groups) >= _LEAST_ROW * len(keys) else 0
    layout = _lay_out(canvas, solved, keys, with_bars, min(_MOST_ROW, (room - heading * len(groups)) / len(keys)))
    heading = min(heading + _GROUP_GAP, (room - layout.height * len(keys)) / len(groups))
    used = heading * len(groups) + layout.height * len(keys)
    top = head + (room - used) / 2
    field = canvas.tile(layout.left, top, layout.length, used, layout.scale, Axis(used, 0))
    if with_bars or head:
        _paint_scale(field, solved)
    name, place = ("m", m) if solved.scene.solve_for == "m" else y_quantity(solved)[:2]
    place = min(place, layout.scale.high)
    with canvas.part(GIVEN):
        _paint_given(field, place, wording.given(solved, name, m) + (" in hand" if name == "m" else " allowed"))
    for title, group in groups.items():
        if heading >= _HEADING:
            rows_in_group = [parts[key].row for key in group]
            # A heading is lit with any of its rows.
            with canvas.part(next(filter(canvas.lights, rows_in_group), rows_in_group[0])):
                canvas.text(_INSET, top + heading - 2, title, "muted", "strong", (0, 1), size=layout.small, backed=True)
        top += heading
        for key in group:
            cell = canvas.tile(0, top, canvas.width, layout.height, Axis(0, canvas.width), Axis(layout.height, 0))
            if key == solved.focus and not bare:
                with cell.part(parts[key].highlight):
                    cell.box(0, 0, cell.width, cell.height, "accent", 0.1, radius=6)
            _paint_row(cell, layout, parts[key], solved, step, m)
            cell.hotspot(Spot(key, wording.statement(solved, key), click=on_click(edit, bound=key)))
            top += layout.height
    with canvas.part(GIVEN):
        field.handle(place, 0, given_handle(name, place, (layout.scale.low, layout.scale.high), False, edit))


def _width(text: str, size: int) -> float:
    return Canvas.text_width(text, "strong", size)


def _lay_out(canvas: Canvas, solved: Solutions, keys: list[str], with_bars: list[str], height: float) -> RowLayout:
    """The scale suits the bars that are drawn, so that it gives no other away."""
    size = round(max(SMALLEST_TEXT, min(0.38 * height, canvas.width / 38, 28)))
    small = max(SMALLEST_TEXT, round(0.66 * size))
    names = _INSET + max(_width(wording.name(solved, key), size) for key in keys) + _NAME_GAP
    descriptions = max(canvas.text_width(wording.description(solved, key), size=small) for key in keys) + 26
    place: Literal["under", "beside"] | None = None
    left = names
    if height >= _TWO_LINE_ROW and canvas.width > max(_TWO_LINE_WIDTH, descriptions / 0.55):
        place, left = "under", max(names, descriptions)
    elif names + descriptions < 0.52 * canvas.width:
        place, left = "beside", names + descriptions
    left = max(_LEAST_LEFT, _LEFT_STEP * math.ceil(left / _LEFT_STEP))
    if solved.scene.solve_for == "m":
        longest = max(10, solved.scene.m if canvas.shows(GIVEN) else 1, *(solved.needs[key] or 1 for key in with_bars))
        scale = Axis(1, 10.0 ** math.ceil(math.log10(longest)), log=True)
    else:
        scale = Axis(y_quantity(solved).lowest, 1, log=True, percent=solved.scene.solve_for == "delta")
    return RowLayout(height, size, small, names, place, left, max(20, canvas.width - left - _RIGHT_MARGIN), scale)


def _paint_scale(field: Canvas, solved: Solutions) -> None:
    scale = field.x
    for place, text in scale.marks(scale.span, lambda texts: field.width / (max(map(field.text_width, texts)) + 24)):
        x = scale.unscaled(place)
        field.segments(x, 0, x, field.height, "grid", 1)
        field.text(x, field.height, text, "muted", anchor=(0.5, 0), offset=(0, 2))
    title = f"{wording.QUANTITIES[solved.scene.solve_for]}, on a log scale"
    field.in_pixels().text(field.width / 2, field.height + 21, title, "muted", anchor=(0.5, 0))


def _paint_given(field: Canvas, place: float, text: str) -> None:
    """A bar that ends short of this line keeps its promise."""
    field.segments(place, 0, place, field.height, GIVEN.role, 2)
    field.dots(place, 0, GIVEN.role, 15, "diamond")
    fits = field.pixel(place, 0).x() + field.text_width(text, "strong") < field.rect.right() + 14
    field.text(place, 0, text, GIVEN.role, "strong", (not fits, 1), (10 if fits else -10, 0))


def _paint_row(cell: Canvas, layout: RowLayout, parts: RowParts, solved: Solutions, step: int, m: float) -> None:
    key, role, middle = parts.row.name, parts.row.role, cell.height / 2
    bar = cell.tile(layout.left, 0, layout.length, cell.height, layout.scale, Axis(-middle, middle))
    with cell.part(parts.row):
        x, y = layout.names, middle - 0.63 * layout.small if layout.description == "under" else middle
        name = cell.text(_INSET, y, wording.name(solved, key), role, "strong", (0, 0.5), size=layout.size)
        if layout.description == "under":
            x, y = _INSET, y + (name.height() + layout.small) / 2 + 1
        if layout.description:
            cell.text(x, y, wording.description(solved, key), "muted", anchor=(0, 0.5), size=layout.small)
        if not cell.shows(parts.bar):
            bar.box(layout.scale.low, -layout.half, layout.scale.high, layout.half, "density", 0.6, radius=3)
            bar.text(layout.scale.low, 0, "?", role, "strong", (0, 0.5), (_INSET, 0), size=layout.size)
            return
    with cell.part(parts.row if cell.lights(parts.row) else parts.bar):  # a lit row lights its bar
        _paint_bar(bar, layout, solved, key, step, m)


def _paint_bar(bar: Canvas, layout: RowLayout, solved: Solutions, key: str, step: int, m: float) -> None:
    role: Role = role_of(solved, key)
    low, high, half = layout.scale.low, layout.scale.high, layout.half
    length = solved.needs[key] or 0 if solved.scene.solve_for == "m" else solved.height(key, m)
    end = low if math.isnan(length) else max(low, min(length, high))
    if solved.is_vacuous(key, step):
        role, end = "error", high
    if end > low:
        bar.box(low, -half, end, half, "ink" if key in EXACT else "card", radius=3)
    if end > low and key not in EXACT:
        bar.box(low, -half, end, half, role, 0.16, role, 1.8, "dashed", radius=3)
    figure = wording.figure(solved, key, step)
    if bar.pixel(end, 0).x() - bar.rect.left() > _width(figure, layout.size) + 14:
        bar.text(end, 0, figure, "card" if key in EXACT else role, "strong", (1, 0.5), (-_INSET, 0), size=layout.size)
    else:
        bar.text(end, 0, figure, role, "strong", (0, 0.5), (_INSET, 0), size=layout.size)
