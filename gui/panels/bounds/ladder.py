"""The bounds in a list: what each assumes, and what it gives, as a bar."""

import math

from shatterlab.engine.labs.bounds.promises import NAMES
from shatterlab.engine.labs.bounds.result import BoundsResult
from shatterlab.engine.text import words
from shatterlab.gui.charts.gestures import anywhere
from shatterlab.gui.plotting.axes import Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.plotting.spot import Spot
from shatterlab.gui.widgets.theme import Role, Style

from .stage import SWATCH, Edit, paint_swatch, role_of, upright

LEAST_HEIGHT = 220
_LINE = 19
_ROOMY = 54  # a row this high has a line for its assumptions
_LEFT = SWATCH + 14  # of a name
_NAME, _NEEDS, _VALUE = _LEFT + 98, 240, 104  # the columns of a low row


def show(card: Card, result: BoundsResult, step: int, m: float, concealed: bool, edit: Edit) -> None:
    unknown, samples = result.scene.solve_for, words.decimal(result.stops[step])
    titles = {"m": "Samples asked for", "epsilon": f"Error ε at m = {samples}", "delta": f"Chance δ at m = {samples}"}
    card.say(f"{titles[unknown]} (log scale)")
    card.plot.display(None, _paint, result, step, m, concealed, edit)


def _paint(canvas: Canvas, result: BoundsResult, step: int, m: float, concealed: bool, edit: Edit) -> None:
    # A bound that does not speak of this class needs only one line.
    own = [key for key, promise in result.promises.items() if not promise.only_for]
    others = [key for key in NAMES if key not in own]
    thin = min(canvas.height / len(NAMES), 28)
    height = min((canvas.height - thin * len(others)) / len(own), 96)

    top = 0.0
    for key in (*own, *others):
        tall = height if key in own else thin
        cell = canvas.tile(0, top, canvas.width, tall, Axis(0, canvas.width), Axis(tall, 0))
        top += tall
        if key == result.focus and not (concealed and result.scene.bound == "best"):
            cell.box(0, 1, cell.width, tall - 1, "selection", radius=6)
        if key in own:
            _paint_row(cell, result, key, step, m, concealed)
        else:
            _paint_aside(cell, result, key, step, concealed)
        tip = result.promises[key].statement if key in result.promises else ""
        cell.region(Spot(key, tip, click=anywhere(edit, bound=key)))


def _paint_aside(cell: Canvas, result: BoundsResult, key: str, step: int, concealed: bool) -> None:
    middle, right = cell.height / 2, cell.width - 8
    if promise := result.promises.get(key):
        paint_swatch(cell, result, key, 8, middle)
        said = "?" if concealed else result.written(key, step)
        right -= cell.text(right, middle, said, "muted", anchor=(1, 0.5)).width() + 8
    why = f"only for {promise.only_for}" if promise else result.reasons[key]
    left = _LEFT + cell.text(_LEFT, middle, NAMES[key], "muted", "strong", (0, 0.5)).width() + 6
    cell.text(left, middle, why.removeprefix("is "), "muted", anchor=(0, 0.5), width=right - left)


def _paint_row(cell: Canvas, result: BoundsResult, key: str, step: int, m: float, concealed: bool) -> None:
    role = role_of(result, key)
    need, solving_m, middle = result.needs[key], result.scene.solve_for == "m", cell.height / 2
    said = "?" if concealed else result.written(key, step)
    if solving_m and not concealed and need is not None and need <= m:
        said = f"✓ {said}"
    said_role: Role = "error" if said in ("vacuous", "needs m ≥ d") else role
    if cell.height >= _ROOMY:
        spread = min(_LINE + 4, (cell.height - _LINE) / 2 - 1)
        line = middle - spread + 2
        cell.text(8, middle + spread - 2, result.promises[key].needs, "muted", anchor=(0, 0.5), width=cell.width - 12)
        left, width = 8, cell.width - 16
    else:
        line, left = middle, _NAME + _NEEDS * (cell.width > _NAME + 1.5 * _NEEDS + _VALUE)
        width = cell.width - left - _VALUE
        if left > _NAME:
            cell.text(_NAME, line, result.promises[key].needs, "muted", anchor=(0, 0.5), width=_NEEDS - 4)
    style: Style = "title" if cell.height >= _ROOMY + 10 else "strong"
    paint_swatch(cell, result, key, 8, line)
    cell.text(_LEFT, line, NAMES[key], role, style, (0, 0.5))
    cell.text(cell.width - 8, line, said, said_role, style, (1, 0.5))
    _, level, floor = upright(result)
    scale = Axis(1, float(result.stops[-1]), log=True) if solving_m else Axis(floor, 1, log=True)
    bar = cell.tile(left, middle - 7, width, 14, scale, Axis(-7, 7))
    bar.box(scale.low, -4, scale.high, 4, "neutral", 0.22, radius=3)
    if not concealed:
        length = max(need or 1, 1) if solving_m else result.height(key, m)
        if solving_m:
            bar.box(1, -4, length, 4, role, 0.3, radius=3)
            bar.box(1, -4, min(length, m), 4, role, radius=3)
        elif length >= 1 and key != "exact":
            bar.box(floor, -4, 1, 4, "error", 0.5, hatch="error", radius=3)
        elif not math.isnan(length) and length > floor:
            bar.box(floor, -4, length, 4, role, radius=3)
    mark = m if solving_m else level
    bar.segments(mark, -7, mark, 7, "accent", 2.4)
