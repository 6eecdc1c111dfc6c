"""The stage: the whole class, and who is still alive."""

import math

import numpy as np

from shatterlab.engine.lab import Ints
from shatterlab.engine.labs.occam.story import Story
from shatterlab.engine.text import words
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.markers import Shape
from shatterlab.gui.plotting.motion import eased
from shatterlab.gui.plotting.tint import tint
from shatterlab.gui.widgets.theme import Role

from .pens import DIVIDE, RIM, Pen

MOST_GRAVES = 2500  # a larger pen is drawn as an image, with a cell for each hypothesis
MOST_MARKERS = 6000  # fewer survivors than this stand out from the image as markers
MOST_CROSSES = 800
MOST_DATES = 160
LANDING = 0.35  # the share of a step in which a sample arrives


def dying(t: float) -> float:
    """How far the hypotheses that this step kills have faded. The sample lands first."""
    return eased(t, LANDING)


def paint_class(canvas: Canvas, pens: tuple[Pen, ...], story: Story, t: float, inspected: int | None) -> None:
    step, faded = math.ceil(t), dying(t)
    counted = step if faded else step - 1
    for pen in pens:
        _paint_pen(canvas, pen, story, step, faded)
        _paint_words(canvas, pen, story, counted)
        if _dated(pen, story):
            _paint_dates(canvas, pen, story, step)
        if pen.first == story.good:
            divide = pen.left - RIM - DIVIDE / 2
            canvas.segments(divide, 24, divide, pen.floor, "ink", 1.6)
            canvas.text(divide, 0, "ε", "ink", "title", (0.5, 0))
    names: dict[int, tuple[str, Role]] = {0: ("target", "ink")}
    chosen = story.chosen(counted)
    names[chosen] = "picked" if chosen else "target, picked", "hypothesis"
    if inspected is not None:
        names[inspected] = names.get(inspected, ("this one",))[0], "accent"
    _paint_names(canvas, pens, names)


def _marker_size(pen: Pen, living: int) -> float:
    """Survivors grow as they get few, so that the last of 100,000 can be seen from the back of a hall."""
    area = (pen.right - pen.left) * (pen.bottom - pen.top)
    return max(min(34.0, 0.7 * min(pen.cell)), min(12.0, 0.34 * math.sqrt(area / max(1, living))))


def _paint_pen(canvas: Canvas, pen: Pen, story: Story, step: int, faded: float) -> None:
    deaths = story.deaths.steps[pen.first : pen.end]
    living, falling = np.flatnonzero(deaths > step), np.flatnonzero(deaths == step)
    role: Role = "error" if pen.bad else "hypothesis"
    before, after = _marker_size(pen, len(living) + len(falling)), _marker_size(pen, len(living))
    size = before + (after - before) * faded
    crowded = len(living) + len(falling) > MOST_MARKERS
    if pen.count > MOST_GRAVES:
        cells = np.zeros(pen.rows * pen.columns)
        cells[: pen.count] = -0.09
        if crowded:
            cells[falling], cells[living] = 1 - 1.09 * faded, 1
        pixels = tint(cells.reshape(pen.columns, pen.rows).T.copy(), 1, role, "neutral")
        canvas.image(pixels, pen.left, pen.top, pen.right, pen.bottom)
    else:
        _paint_graves(canvas, pen, deaths, step, _dated(pen, story))
    canvas.box(pen.left - RIM, pen.top - RIM, pen.right + RIM, pen.floor, role, 0.07, radius=8)
    if crowded:
        return
    edge: Role | None = None if size < 5 else "error" if pen.bad else "card"
    shape: Shape = "diamond" if pen.bad else "circle"
    if faded < 1:
        canvas.dots(*pen.places(falling), role, before * (1 - faded), shape, edge)
    if faded and len(falling) <= MOST_CROSSES:
        xs, ys = pen.places(falling)
        arm = 0.36 * before * min(1.0, 2 * faded)
        for slope in (arm, -arm):
            canvas.segments(xs - arm, ys - slope, xs + arm, ys + slope, "muted", min(2.4, max(0.8, before / 7)))
    canvas.dots(*pen.places(living), role, size, shape, "ink" if pen.bad and size >= 9 else edge)


def _dated(pen: Pen, story: Story) -> bool:
    """Whether there is room to write on each dead hypothesis which sample killed it."""
    digits = max(2, len(str(len(story.living) - 1)))
    return not story.grid and pen.count <= MOST_DATES and min(pen.cell) >= 12 + 8 * digits


def _paint_graves(canvas: Canvas, pen: Pen, deaths: Ints, step: int, dated: bool) -> None:
    """The longer a hypothesis lasted, the more is left of it."""
    dead = np.flatnonzero(deaths < step)
    (xs, ys), lasted = pen.places(dead), deaths[dead] / max(8, step)
    if not dated:
        sizes = np.maximum(1.5, min(26.0, min(pen.cell)) * (0.22 + 0.3 * lasted))
        canvas.dots(xs, ys, "neutral", sizes, edge=None, alpha=0.5)
        return
    shades = np.floor(lasted * 4)
    for shade in range(4):
        size, alpha = min(40.0, 0.84 * min(pen.cell)), 0.12 + 0.09 * shade
        canvas.dots(xs[shades == shade], ys[shades == shade], "neutral", size, edge=None, alpha=alpha)


def _paint_dates(canvas: Canvas, pen: Pen, story: Story, step: int) -> None:
    deaths = story.deaths.steps[pen.first : pen.end]
    dead = np.flatnonzero(deaths < step)
    for x, y, death in zip(*(each.tolist() for each in (*pen.places(dead), deaths[dead])), strict=True):
        canvas.text(x, y, str(death), "muted")
    if len(dead):
        key = f"{deaths.min()} = killed by sample {deaths.min()}"
        if canvas.text_width(key) < (pen.right - pen.left) / 2 - 34:
            canvas.text(pen.right + RIM, 20, key, "muted", anchor=(1, 0))


def _kind(pen: Pen, story: Story) -> str:
    if pen.first <= story.good:
        return "bad" if pen.bad else "good"
    return "far worse" if pen.end == story.size else "worse"


def _paint_words(canvas: Canvas, pen: Pen, story: Story, step: int) -> None:
    living, room = int((story.deaths.steps[pen.first : pen.end] > step).sum()), pen.right - pen.left + 2 * RIM
    low, high = (words.decimal(story.errors[end], 3 if story.grid else 6) for end in (pen.first, pen.end - 1))
    middle = (pen.left + pen.right) / 2
    role: Role = "muted" if not living else "error" if pen.bad else "hypothesis"

    def fitting(*texts: str) -> str:
        return next((text for text in texts if canvas.text_width(text, "strong") <= room), "")

    canvas.text(middle, 0, fitting(f"{pen.count:,} {_kind(pen, story)}", f"{pen.count:,}"), "muted", anchor=(0.5, 0))
    canvas.text(middle, 20, fitting(f"{living:,} alive", f"{living:,}"), role, "strong", (0.5, 0))
    span = low if low == high else f"{low} to {high}"
    what = "" if story.grid else "each is wrong when its own bit is 1: " if pen.first else "f = 0: "
    text = fitting(f"{what}true error {span}", f"true error {span}", f"error {span}", span, f"up to {high}")
    canvas.text(middle, canvas.height, text, "muted", anchor=(0.5, 1))


def _paint_names(canvas: Canvas, pens: tuple[Pen, ...], names: dict[int, tuple[str, Role]]) -> None:
    """Each name stands in the lane under the hypotheses, where it hides none, on a line from its ring."""
    named = sorted(names.items())
    widths = [canvas.text_width(name, "strong") + 10 for _, (name, _) in named]
    free = 0.0
    for rank, (hypothesis, (name, role)) in enumerate(named):
        pen, wide = next(pen for pen in pens if hypothesis < pen.end), widths[rank]
        x, y = _ring(canvas, pen, hypothesis - pen.first, role)
        in_pen = max(pen.left - RIM, min(x - wide / 2, pen.right + RIM - wide))
        left = min(max(free, in_pen), canvas.width - sum(widths[rank:]))
        free, top = left + wide, pen.bottom + RIM - 3
        foot = max(left + 8, min(x, free - 8))
        canvas.line((x, x, foot), (y, max(y, top - 5), top), role, 1.4, "dotted")
        canvas.text(left + wide / 2, top, name, role, "strong", (0.5, 0))


def _ring(canvas: Canvas, pen: Pen, member: int, role: Role) -> tuple[float, float]:
    """Returns the point of the ring from which a line can drop: between the columns, if others stand below."""
    x, y = (float(each[0]) for each in pen.places(np.array([member])))
    size = 1.25 * _marker_size(pen, 1) + 6
    canvas.dots(x, y, role, size, edge=role, width=2.6, alpha=0)
    is_lowest = (member + 1) % pen.rows == 0 or member + 1 == pen.count
    return (x, y + size / 2) if is_lowest else (x - size / 2, y)
