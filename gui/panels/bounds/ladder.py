"""Every bound as a bar, under the exact values of an easy and a hard problem."""

import math
from dataclasses import dataclass

from shatterlab.engine.labs.bounds import wording
from shatterlab.engine.labs.bounds.promises import EXACT
from shatterlab.engine.labs.bounds.solutions import Solutions
from shatterlab.gui.charts.gestures import anywhere
from shatterlab.gui.plotting.axes import Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.plot import Plot
from shatterlab.gui.plotting.spot import Spot
from shatterlab.gui.widgets.theme import Role

from .gestures import Edit, grip
from .stage import role_of, upright

_HEAD, _FOOT, _HEADING = 22, 42, 24  # design pixels above the rows, below them, and for a group's heading
_LEAST_ROW, _TWO_LINES, _MOST_ROW = 19, 42, 120
_GIVEN = "given", "The samples in hand, or the ε or δ allowed"


@dataclass(frozen=True)
class Rung:
    """The measures that all rows share, in design pixels."""

    height: float
    size: int  # of the names and figures
    small: int  # of the other words
    names: float  # the width that they take
    gist: str  # "under" the name, "beside" it, or ""
    left: float  # of the bars
    length: float
    scale: Axis

    @property
    def half(self) -> float:
        """Of a bar's thickness."""
        return min(self.height / 2 - 1, max(10, min(0.33 * self.height, 28)))


def show(plot: Plot, solved: Solutions, step: int, m: float, concealed: bool, bare: bool, edit: Edit) -> None:
    plot.display(None, _paint, solved, step, m, concealed, bare, edit)


def _paint(canvas: Canvas, solved: Solutions, step: int, m: float, concealed: bool, bare: bool, edit: Edit) -> None:
    for key in solved.listed:
        for name, title in _parts(solved, key):
            with canvas.part(name, title):
                pass  # a row that is left out takes no room, but can still be asked for
    keys = [key for key in solved.listed if canvas.shows(key)]
    if not keys:
        return
    # A slide that leaves out a bar has chosen what to keep secret.
    concealed &= all(canvas.shows(f"{key}_bar") for key in keys)
    told = [key for key in keys if canvas.shows(f"{key}_bar") and not concealed]
    groups = {title: rows for group, title in wording.HEADINGS.items() if (rows := [k for k in keys if k in group])}
    head = _HEAD * canvas.shows("given")
    room = canvas.height - head - _FOOT
    heading: float = _HEADING if room - _HEADING * len(groups) >= _LEAST_ROW * len(keys) else 0
    rung = _rung(canvas, solved, keys, told, min(_MOST_ROW, (room - heading * len(groups)) / len(keys)))
    used = heading * len(groups) + rung.height * len(keys)
    heading += min(12, (room - used) / len(groups))
    used = heading * len(groups) + rung.height * len(keys)
    top = head + (room - used) / 2
    field = canvas.tile(rung.left, top, rung.length, used, rung.scale, Axis(used, 0))
    if told or head:
        _paint_scale(field, solved)
    name, place = ("m", m) if solved.scene.solve_for == "m" else upright(solved)[:2]
    place = min(place, rung.scale.high)
    with canvas.part(*_GIVEN):
        _paint_given(field, place, wording.given(solved, name, m) + (" in hand" if name == "m" else " allowed"))
    focus = None if bare or (concealed and solved.scene.bound == "best") else solved.focus
    for title, rows in groups.items():
        if heading >= _HEADING:
            with canvas.part(*_parts(solved, next(filter(canvas.lights, rows), rows[0]))[0]):
                canvas.text(8, top + heading - 2, title, "muted", "strong", (0, 1), size=rung.small, backed=True)
        top += heading
        for key in rows:
            cell = canvas.tile(0, top, canvas.width, rung.height, Axis(0, canvas.width), Axis(rung.height, 0))
            if key == focus:
                cell.box(0, 0, cell.width, cell.height, "accent", 0.1, radius=6)
            _paint_row(cell, rung, solved, key, step, m, concealed)
            cell.region(Spot(key, wording.statement(solved, key), click=anywhere(edit, bound=key)))
            top += rung.height
    with canvas.part(*_GIVEN):
        field.handle(place, 0, grip(name, place, (rung.scale.low, rung.scale.high), False, edit))


def _parts(solved: Solutions, key: str) -> tuple[tuple[str, str], tuple[str, str]]:
    name = wording.name(solved, key)
    return (key, f"{name}: the row"), (f"{key}_bar", f"{name}: the bar and its figure")


def _width(text: str, size: int) -> float:
    return Canvas.text_width(text, "strong", size)


def _rung(canvas: Canvas, solved: Solutions, keys: list[str], told: list[str], height: float) -> Rung:
    """The scale suits the bars that are `told`, so that it gives no other away."""
    size = round(max(15, min(0.38 * height, canvas.width / 38, 28)))
    small = max(15, round(0.66 * size))
    names = 8 + max(_width(wording.name(solved, key), size) for key in keys) + 14
    gists = max(canvas.text_width(wording.gist(solved, key), size=small) for key in keys) + 26
    gist, left = "", names
    if height >= _TWO_LINES and canvas.width > max(560, gists / 0.55):
        gist, left = "under", max(names, gists)
    elif names + gists < 0.52 * canvas.width:
        gist, left = "beside", names + gists
    left = max(120, 20 * math.ceil(left / 20))  # so that two scenes side by side tend to share a scale
    if solved.scene.solve_for == "m":
        longest = max(10, solved.scene.m * canvas.shows("given"), *(solved.needs[key] or 1 for key in told))
        scale = Axis(1, 10.0 ** math.ceil(math.log10(longest)), log=True)
    else:
        scale = Axis(upright(solved)[2], 1, log=True, percent=solved.scene.solve_for == "delta")
    return Rung(height, size, small, names, gist, left, max(20, canvas.width - left - 30), scale)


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
    field.segments(place, 0, place, field.height, "accent", 2)
    field.dots(place, 0, "accent", 15, "diamond")
    fits = field.pixel(place, 0).x() + field.text_width(text, "strong") < field.rect.right() + 14
    field.text(place, 0, text, "accent", "strong", (not fits, 1), (10 if fits else -10, 0))


def _paint_row(cell: Canvas, rung: Rung, solved: Solutions, key: str, step: int, m: float, concealed: bool) -> None:
    role, middle, (row, figure) = role_of(solved, key), cell.height / 2, _parts(solved, key)
    bar = cell.tile(rung.left, 0, rung.length, cell.height, rung.scale, Axis(-middle, middle))
    with cell.part(*row):
        line = middle - 0.63 * rung.small * (rung.gist == "under")
        name = cell.text(8, line, wording.name(solved, key), role, "strong", (0, 0.5), size=rung.size)
        if rung.gist:
            x, y = (8.0, line + (name.height() + rung.small) / 2 + 1) if rung.gist == "under" else (rung.names, line)
            cell.text(x, y, wording.gist(solved, key), "muted", anchor=(0, 0.5), size=rung.small)
        if concealed or not cell.shows(figure[0]):
            bar.box(rung.scale.low, -rung.half, rung.scale.high, rung.half, "density", 0.6, radius=3)
            bar.text(rung.scale.low, 0, "?", role, "strong", (0, 0.5), (8, 0), size=rung.size)
            return
    with cell.part(*(row if cell.lights(key) else figure)):  # a lit row lights its bar
        _paint_bar(bar, rung, solved, key, step, m)


def _paint_bar(bar: Canvas, rung: Rung, solved: Solutions, key: str, step: int, m: float) -> None:
    role: Role = role_of(solved, key)
    low, high, half = rung.scale.low, rung.scale.high, rung.half
    length = solved.needs[key] or 0 if solved.scene.solve_for == "m" else solved.height(key, m)
    end = low if math.isnan(length) else max(low, min(length, high))
    if solved.is_vacuous(key, step):
        role, end = "error", high
    if end > low:
        bar.box(low, -half, end, half, "ink" if key in EXACT else "card", radius=3)
    if end > low and key not in EXACT:
        bar.box(low, -half, end, half, role, 0.16, role, 1.8, "dashed", radius=3)
    said = wording.figure(solved, key, step)
    if bar.pixel(end, 0).x() - bar.rect.left() > _width(said, rung.size) + 14:
        bar.text(end, 0, said, "card" if key in EXACT else role, "strong", (1, 0.5), (-8, 0), size=rung.size)
    else:
        bar.text(end, 0, said, role, "strong", (0, 0.5), (8, 0), size=rung.size)
