"""The grid itself: the target, the samples, and where the bad survivors are wrong."""

import math

import numpy as np

from shatterlab.engine.lab import Floats, Ints
from shatterlab.engine.labs.occam import wording
from shatterlab.engine.labs.occam.grid import GridClass
from shatterlab.engine.labs.occam.survival import Survival, wrong_counts
from shatterlab.gui.plotting import TITLE_WITH_ANSWER, Axes, Axis, Canvas, Card, Part, Picture
from shatterlab.gui.plotting.motion import eased
from shatterlab.gui.widgets.theme import Role

from .gestures import MoveCorner, offer_corner
from .stage import LANDING, dying

SHADES = 10
HEAT = Part("heat", "Where the bad survivors are wrong", "error")
SAMPLES = Part("samples", "The samples")
TARGET = Part("target", "The target")
GRID = Picture("grid", "The grid", (HEAT, SAMPLES, TARGET, TITLE_WITH_ANSWER))

_NAMES = 74  # design pixels at the left of a grid of one row


def show_grid(card: Card, survival: Survival, t: float, move: MoveCorner) -> None:
    if (grid := survival.grid) is None:
        return
    step = math.ceil(t)
    title = wording.most_killed_by_one_sample(int(survival.bad_living[step]), int(wrong_counts(survival, step).max()))
    card.set_texts(title, "Amber: where bad survivors are wrong")
    if grid.rows == 1:
        card.plot.display(None, _paint_intervals, survival, grid, t, move)
    else:
        side = Axis(-0.06 * grid.rows, 1.06 * grid.rows, hidden=True)
        card.plot.display(Axes(side, side, equal=True), _paint_rectangles, survival, grid, t, move)


def _heat(survival: Survival, t: float) -> Floats:
    """For each cell, the share of the bad survivors that a sample there would kill."""
    steps, faded = (max(0, math.ceil(t) - 1), math.ceil(t)), dying(t)
    before, after = (wrong_counts(survival, step) / max(1, survival.bad_living[step]) for step in steps)
    heat: Floats = before + (after - before) * faded
    return heat


def _paint_heat(canvas: Canvas, heat: Floats, bottom: float = 0, high: float = 1) -> None:
    shades = np.ceil(heat * SHADES - 1e-9)
    for shade in range(1, SHADES + 1):
        rows, columns = np.nonzero(shades == shade)
        alpha = 0.8 * shade / SHADES
        canvas.boxes(columns, bottom + rows * high, columns + 1, bottom + (rows + 1) * high, "error", alpha)


def paint_samples(
    canvas: Canvas, survival: Survival, grid: GridClass, t: float, size: float, level: float = 0.5
) -> None:
    step = math.ceil(t)
    if not step:
        return
    seen, newest = np.unique(survival.deaths.cells[: step - 1]), survival.deaths.cells[step - 1 : step]
    landed = eased(t, end=LANDING)
    groups: list[tuple[Ints, float, Role]] = [(seen, 1.0, "card"), (newest, 2.6 - 1.4 * landed, "ink")]
    for cells, grown, edge in groups:
        rows, columns = np.divmod(cells, grid.columns)
        canvas.examples(columns + 0.5, rows + level, grid.labels[cells], size * grown, edge)


def _paint_rectangles(canvas: Canvas, survival: Survival, grid: GridClass, t: float, move: MoveCorner) -> None:
    side, cell = grid.rows, canvas.rectangle(0, 0, 1, 1).width()
    lines = np.arange(side + 1)
    with canvas.part(HEAT):
        _paint_heat(canvas, _heat(survival, t))
        canvas.segments(lines, 0, lines, side, "border", 1)
        canvas.segments(0, lines, side, lines, "border", 1)
    with canvas.part(SAMPLES):
        paint_samples(canvas, survival, grid, t, min(16.0, 0.55 * cell))
    with canvas.part(TARGET):
        left, right, bottom, top = grid.target
        canvas.box(left, bottom, right, top, edge="ink", width=2.8)
        canvas.label(right, top, "target", gap=10)
        offer_corner(canvas, 0, left, bottom, move)
        offer_corner(canvas, 1, right, top, move)


def _paint_intervals(whole: Canvas, survival: Survival, grid: GridClass, t: float, move: MoveCorner) -> None:
    step, height = math.ceil(t), whole.height
    canvas = whole.tile(_NAMES, 0, whole.width - _NAMES - 10, height, Axis(0, grid.columns), Axis(height, 0))
    start, end = grid.target[:2]
    stack, target, samples = height - 46, height - 34, height - 12

    def name(y: float, text: str, role: Role) -> None:
        whole.text(_NAMES - 10, y, text, role, "small" if role == "muted" else "strong", (1, 0.5))

    with canvas.part(HEAT):
        top, some = _paint_stack(canvas, survival, grid, t, stack)
        if top < stack:
            count = "some of\nthe bad" if some else "the bad"
            name(max(20.0, min(stack - 20, (top + stack) / 2)), count if stack >= 42 else "", "error")
        _paint_heat(canvas, _heat(survival, t), samples - 10, 20)
    with canvas.part(SAMPLES):
        if step:
            x, reach = survival.deaths.cells[step - 1] + 0.5, eased(t, end=LANDING)
            role: Role = "positive" if grid.labels[survival.deaths.cells[step - 1]] else "negative"
            canvas.segments(x, samples, x, samples * (1 - reach), role, 2)
        name(samples, "samples", "muted")
        cell, lines = canvas.width / grid.columns, np.arange(grid.columns + 1)
        if cell >= 6:
            canvas.segments(lines, samples - 10, lines, samples + 10, "border", 1)
        canvas.box(0, samples - 10, grid.columns, samples + 10, edge="neutral", width=1)
        paint_samples(canvas, survival, grid, t, max(6.0, min(12.0, 0.8 * cell)), samples)
    with canvas.part(TARGET):
        canvas.box(start, 0, end, target, "neutral", 0.12)
        name(target, "target", "ink")
        canvas.box(start, target - 4, end, target + 4, "ink")
        offer_corner(canvas, 0, start, target, move)
        offer_corner(canvas, 1, end, target, move)


def _paint_stack(canvas: Canvas, survival: Survival, grid: GridClass, t: float, high: float) -> tuple[float, bool]:
    """Returns the top of the stack, and whether it leaves any bad survivor out."""
    step = math.ceil(t)
    # Those that this step's sample kills stay in view, faded, so that one sees it cut through them all.
    bad = survival.bad_survivors(max(0, step - 1))
    shown = bad[np.linspace(0, len(bad) - 1, min(len(bad), max(1, int(high // 11)))).astype(int)]
    shown = shown[np.lexsort(grid.shapes[1::-1, shown])]
    pitch = min(38.0, high / max(1, len(shown)))
    tops = high - pitch * np.arange(1, len(shown) + 1)
    killed = survival.deaths.steps[shown] == step
    for which, alpha in ((~killed, 1.0), (killed, 1 - 0.75 * dying(t))):
        left, right = grid.shapes[:2, shown[which]]
        top, bottom = tops[which], tops[which] + 0.7 * pitch
        x0, x1, y0, y1 = grid.wrong_blocks(shown[which])
        block, line = np.nonzero((x0 < x1) & (y0 < y1))
        canvas.boxes(x0[block, line], top[line], x1[block, line], bottom[line], "error", 0.6 * alpha)
        middle = (top + bottom) / 2
        canvas.boxes(left, middle - pitch / 8, right, middle + pitch / 8, "hypothesis", alpha)
    return high - pitch * len(shown), len(shown) < len(bad)
