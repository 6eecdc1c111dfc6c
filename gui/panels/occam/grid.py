"""The grid itself: the target, the samples, and where the bad survivors are wrong."""

import math
from collections.abc import Callable

import numpy as np

from shatterlab.engine.lab import Floats
from shatterlab.engine.labs.occam.grid import GridClass
from shatterlab.engine.labs.occam.result import OccamResult
from shatterlab.engine.labs.occam.survival import Survival, blame
from shatterlab.engine.text import words
from shatterlab.gui.plotting.axes import Axes, Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.plotting.motion import eased
from shatterlab.gui.plotting.spot import Spot
from shatterlab.gui.widgets.theme import Role

from .stage import LANDING, dying

MoveCorner = Callable[[int, float, float], object]

MOST_OUTLINES = 5
SHADES = 10


def show_grid(card: Card, result: OccamResult, t: float, inspected: int | None, move: MoveCorner) -> None:
    survival, step = result.survival, math.ceil(t)
    if (grid := survival.grid) is None:
        return
    bad, most = int(survival.bad_living[step]), int(blame(survival, step).max())
    if bad > 1:
        some = f"{most} of {bad}" if bad < 100 else words.percent(most / bad, 2)
        title = f"One sample could kill {f'all {bad:,}' if most == bad else some}"
    else:
        title = "One bad survivor is left" if bad else "No bad survivor is left"
    card.say(title, "Amber: where bad survivors err")
    if grid.rows == 1:
        card.plot.display(None, _paint_intervals, survival, grid, t, inspected, move)
    else:
        side = Axis(-0.045 * grid.rows, 1.045 * grid.rows, hidden=True)
        card.plot.display(Axes(side, side, equal=True), _paint_rectangles, survival, grid, t, inspected, move)


def _heat(survival: Survival, t: float) -> Floats:
    """For each cell, the share of the bad survivors that a sample there would kill."""
    step, faded = math.ceil(t), dying(t)
    before, after = (blame(survival, each) / max(1, survival.bad_living[each]) for each in (max(0, step - 1), step))
    heat: Floats = before + (after - before) * faded
    return heat


def _paint_heat(canvas: Canvas, heat: Floats, bottom: float = 0, high: float = 1) -> None:
    shades = np.ceil(heat * SHADES - 1e-9)
    for shade in range(1, SHADES + 1):
        rows, columns = np.nonzero(shades == shade)
        canvas.boxes(
            columns, bottom + rows * high, columns + 1, bottom + (rows + 1) * high, "error", 0.8 * shade / SHADES
        )


def _paint_samples(
    canvas: Canvas, survival: Survival, grid: GridClass, t: float, size: float, level: float = 0.5
) -> None:
    step = math.ceil(t)
    if not step:
        return
    seen, newest = np.unique(survival.deaths.cells[: step - 1]), survival.deaths.cells[step - 1 : step]
    landed = eased(t, end=LANDING)
    for cells, grown in ((seen, 1.0), (newest, 2.6 - 1.4 * landed)):
        rows, columns = np.divmod(cells, grid.columns)
        canvas.examples(
            columns + 0.5, rows + level, grid.labels[cells], size * grown, "card" if cells is seen else "ink"
        )


def _handle(canvas: Canvas, corner: int, x: float, y: float, move: MoveCorner) -> None:
    canvas.dots(x, y, "ink", 14, "diamond")
    tip = "Drag to change the target"
    spot = Spot(("corner", corner), tip, drag=lambda x, y: move(corner, x, y),
                nudge=lambda across, up: move(corner, x + across, y + up))  # fmt: skip
    canvas.handle(x, y, spot)


def _paint_rectangles(
    canvas: Canvas, survival: Survival, grid: GridClass, t: float, inspected: int | None, move: MoveCorner
) -> None:
    step, side = math.ceil(t) - (not dying(t)), grid.rows
    cell, lines = canvas.rectangle(0, 0, 1, 1).width(), np.arange(side + 1)

    def corners(hypothesis: int, inset: float) -> tuple[float, float, float, float]:
        left, right, bottom, top = grid.shapes[:, hypothesis].tolist()
        inset = min(0.4, inset / cell)
        return left + inset, bottom + inset, right - inset, top - inset

    _paint_heat(canvas, _heat(survival, t))
    canvas.segments(lines, 0, lines, side, "border", 1)
    canvas.segments(0, lines, side, lines, "border", 1)
    if len(bad := survival.bad_survivors(step)) <= MOST_OUTLINES:
        for place, hypothesis in enumerate(bad.tolist()):
            if grid.shapes[1, hypothesis]:
                canvas.box(*corners(hypothesis, 2 + place % 4 * min(2.0, cell / 12)), edge="error", width=1.1, radius=3)
    left, right, bottom, top = grid.target
    canvas.box(left, bottom, right, top, edge="ink", width=2.8)
    outlined: list[tuple[int | None, Role, str]] = [
        (survival.chosen(step), "hypothesis", "picked"),
        (inspected, "accent", "this one"),
    ]
    for shown, role, name in outlined:
        if shown is not None and grid.shapes[1, shown]:
            box = corners(shown, 3)
            canvas.box(*box, edge=role, width=2.8, dash="dashed", radius=3)
            canvas.label((box[0] + box[2]) / 2, box[1], name, role, gap=4)
        elif shown is not None:
            canvas.label(side / 2, 0, f"{name}: the empty set", role)
    _paint_samples(canvas, survival, grid, t, min(13.0, 0.55 * cell))
    canvas.label(right, top, "target", gap=10)
    _handle(canvas, 0, left, bottom, move)
    _handle(canvas, 1, right, top, move)


def _paint_intervals(
    whole: Canvas, survival: Survival, grid: GridClass, t: float, inspected: int | None, move: MoveCorner
) -> None:
    step, faded, height = math.ceil(t), dying(t), whole.height
    canvas = whole.tile(62, 0, whole.width - 72, height, Axis(0, grid.columns), Axis(height, 0))
    start, end = grid.target[:2]
    stack, picked, target, samples = height - 70, height - 54, height - 34, height - 12

    def name(y: float, text: str, role: Role) -> None:
        whole.text(52, y, text, role, "small" if role == "muted" else "strong", (1, 0.5))

    canvas.box(start, 0, end, target, "neutral", 0.12)
    # Those that this step's sample kills stay in view, faded, so that one sees it cut through them all.
    bad = survival.bad_survivors(max(0, step - 1))
    fitting = max(1, int(stack // 7))
    shown = bad[np.linspace(0, len(bad) - 1, min(len(bad), fitting)).astype(int)]
    shown = shown[np.lexsort(grid.shapes[1::-1, shown])]
    pitch = min(24.0, stack / max(1, len(shown)))
    tops = stack - pitch * np.arange(1, len(shown) + 1)
    killed = survival.deaths.steps[shown] == step
    for which, alpha in ((~killed, 1.0), (killed, 1 - 0.75 * faded)):
        left, right = grid.shapes[:2, shown[which]]
        top, bottom = tops[which], tops[which] + 0.7 * pitch
        # Two sets differ between the first and second of their ends, and between the third and fourth.
        ends = np.sort(np.vstack([left, right, np.full_like(left, start), np.full_like(left, end)]), axis=0)
        canvas.boxes(ends[::2].ravel(), np.tile(top, 2), ends[1::2].ravel(), np.tile(bottom, 2), "error", alpha)
        middle = (top + bottom) / 2
        canvas.boxes(left, middle - min(1.2, pitch / 8), right, middle + min(1.2, pitch / 8), "ink", alpha)
    if len(shown):
        count = "bad" if len(shown) == len(bad) else "some\nof the\nbad"
        name(
            max(min(30.0, stack / 2), min(stack - 10, (tops[-1] + stack) / 2)), count if stack >= 60 else "bad", "error"
        )
    if step:
        x, reach = survival.deaths.cells[step - 1] + 0.5, eased(t, end=LANDING)
        role: Role = "positive" if grid.labels[survival.deaths.cells[step - 1]] else "negative"
        canvas.segments(x, samples, x, samples * (1 - reach), role, 2)
    other = survival.chosen(step - (not faded)) if inspected is None else inspected
    role = "hypothesis" if inspected is None else "accent"
    name(picked, "picked" if inspected is None else "this", role)
    if grid.shapes[1, other]:
        canvas.box(grid.shapes[0, other], picked - 4, grid.shapes[1, other], picked + 4, role)
    else:
        canvas.text(0, picked, "the empty set", role, anchor=(0, 0.5))
    name(target, "target", "ink")
    canvas.box(start, target - 4, end, target + 4, "ink")
    name(samples, "sample", "muted")
    _paint_heat(canvas, _heat(survival, t), samples - 10, 20)
    cell = canvas.width / grid.columns
    if cell >= 6:
        canvas.segments(
            np.arange(grid.columns + 1), samples - 10, np.arange(grid.columns + 1), samples + 10, "border", 1
        )
    canvas.box(0, samples - 10, grid.columns, samples + 10, edge="neutral", width=1)
    _paint_samples(canvas, survival, grid, t, max(6.0, min(12.0, 0.8 * cell)), samples)
    _handle(canvas, 0, start, target, move)
    _handle(canvas, 1, end, target, move)
