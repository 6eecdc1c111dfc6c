"""The stage: the whole class, and who is still alive."""

import math

import numpy as np

from shatterlab.engine.lab import Ints
from shatterlab.engine.labs.occam.survival import Survival
from shatterlab.engine.text import words
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.markers import Shape
from shatterlab.gui.plotting.motion import eased
from shatterlab.gui.plotting.tint import tint
from shatterlab.gui.widgets.theme import Role

from .bands import DIVIDE, RIM, Band

MOST_GRAVES = 2500  # a larger band is drawn as an image, with a cell for each hypothesis
MOST_MARKERS = 6000  # fewer survivors than this stand out from the image as markers
MOST_CROSSES = 800
MOST_DATES = 160
LANDING = 0.35  # the share of a step in which a sample arrives


def dying(t: float) -> float:
    """How far the hypotheses that this step kills have faded. The sample lands first."""
    return eased(t, LANDING)


def paint_class(canvas: Canvas, bands: tuple[Band, ...], survival: Survival, t: float, inspected: int | None) -> None:
    step, faded = math.ceil(t), dying(t)
    counted = step if faded else step - 1
    for band in bands:
        _paint_band(canvas, band, survival, step, faded)
        _paint_words(canvas, band, survival, counted)
        if _dated(band, survival):
            _paint_dates(canvas, band, survival, step)
        if band.first == survival.good:
            divide = band.left - RIM - DIVIDE / 2
            canvas.segments(divide, 24, divide, band.floor, "ink", 1.6)
            canvas.text(divide, 0, "ε", "ink", "title", (0.5, 0))
    names: dict[int, tuple[str, Role]] = {0: ("target", "ink")}
    chosen = survival.chosen(counted)
    names[chosen] = "picked" if chosen else "target, picked", "hypothesis"
    if inspected is not None:
        names[inspected] = names.get(inspected, ("this one",))[0], "accent"
    _paint_names(canvas, bands, names)


def _marker_size(band: Band, living: int) -> float:
    """Survivors grow as they get few, so that the last of 100,000 can be seen from the back of a hall."""
    area = (band.right - band.left) * (band.bottom - band.top)
    return max(min(34.0, 0.7 * min(band.cell)), min(12.0, 0.34 * math.sqrt(area / max(1, living))))


def _paint_band(canvas: Canvas, band: Band, survival: Survival, step: int, faded: float) -> None:
    deaths = survival.deaths.steps[band.first : band.end]
    living, falling = np.flatnonzero(deaths > step), np.flatnonzero(deaths == step)
    role: Role = "error" if band.bad else "hypothesis"
    before, after = _marker_size(band, len(living) + len(falling)), _marker_size(band, len(living))
    size = before + (after - before) * faded
    crowded = len(living) + len(falling) > MOST_MARKERS
    if band.count > MOST_GRAVES:
        cells = np.zeros(band.rows * band.columns)
        cells[: band.count] = -0.09
        if crowded:
            cells[falling], cells[living] = 1 - 1.09 * faded, 1
        pixels = tint(cells.reshape(band.columns, band.rows).T.copy(), 1, role, "neutral")
        canvas.image(pixels, band.left, band.top, band.right, band.bottom)
    else:
        _paint_graves(canvas, band, deaths, step, _dated(band, survival))
    canvas.box(band.left - RIM, band.top - RIM, band.right + RIM, band.floor, role, 0.07, radius=8)
    if crowded:
        return
    edge: Role | None = None if size < 5 else "error" if band.bad else "card"
    shape: Shape = "diamond" if band.bad else "circle"
    if faded < 1:
        canvas.dots(*band.places(falling), role, before * (1 - faded), shape, edge)
    if faded and len(falling) <= MOST_CROSSES:
        xs, ys = band.places(falling)
        arm = 0.36 * before * min(1.0, 2 * faded)
        for slope in (arm, -arm):
            canvas.segments(xs - arm, ys - slope, xs + arm, ys + slope, "muted", min(2.4, max(0.8, before / 7)))
    canvas.dots(*band.places(living), role, size, shape, "ink" if band.bad and size >= 9 else edge)


def _dated(band: Band, survival: Survival) -> bool:
    """Whether there is room to write on each dead hypothesis which sample killed it."""
    digits = max(2, len(str(len(survival.living) - 1)))
    return not survival.grid and band.count <= MOST_DATES and min(band.cell) >= 12 + 8 * digits


def _paint_graves(canvas: Canvas, band: Band, deaths: Ints, step: int, dated: bool) -> None:
    """The longer a hypothesis lasted, the more is left of it."""
    dead = np.flatnonzero(deaths < step)
    (xs, ys), lasted = band.places(dead), deaths[dead] / max(8, step)
    if not dated:
        sizes = np.maximum(1.5, min(26.0, min(band.cell)) * (0.22 + 0.3 * lasted))
        canvas.dots(xs, ys, "neutral", sizes, edge=None, alpha=0.5)
        return
    shades = np.floor(lasted * 4)
    for shade in range(4):
        size, alpha = min(40.0, 0.84 * min(band.cell)), 0.12 + 0.09 * shade
        canvas.dots(xs[shades == shade], ys[shades == shade], "neutral", size, edge=None, alpha=alpha)


def _paint_dates(canvas: Canvas, band: Band, survival: Survival, step: int) -> None:
    deaths = survival.deaths.steps[band.first : band.end]
    dead = np.flatnonzero(deaths < step)
    for x, y, death in zip(*(each.tolist() for each in (*band.places(dead), deaths[dead])), strict=True):
        canvas.text(x, y, str(death), "muted")
    if len(dead):
        key = f"{deaths.min()} = killed by sample {deaths.min()}"
        if canvas.text_width(key) < (band.right - band.left) / 2 - 34:
            canvas.text(band.right + RIM, 20, key, "muted", anchor=(1, 0))


def _kind(band: Band, survival: Survival) -> str:
    if band.first <= survival.good:
        return "bad" if band.bad else "good"
    return "far worse" if band.end == survival.size else "worse"


def _paint_words(canvas: Canvas, band: Band, survival: Survival, step: int) -> None:
    living, room = int((survival.deaths.steps[band.first : band.end] > step).sum()), band.right - band.left + 2 * RIM
    low, high = (words.decimal(survival.errors[end], 3 if survival.grid else 6) for end in (band.first, band.end - 1))
    middle = (band.left + band.right) / 2
    role: Role = "muted" if not living else "error" if band.bad else "hypothesis"

    def fitting(*texts: str) -> str:
        return next((text for text in texts if canvas.text_width(text, "strong") <= room), "")

    canvas.text(
        middle, 0, fitting(f"{band.count:,} {_kind(band, survival)}", f"{band.count:,}"), "muted", anchor=(0.5, 0)
    )
    canvas.text(middle, 20, fitting(f"{living:,} alive", f"{living:,}"), role, "strong", (0.5, 0))
    span = low if low == high else f"{low} to {high}"
    what = "" if survival.grid else "each is wrong when its own bit is 1: " if band.first else "f = 0: "
    text = fitting(f"{what}true error {span}", f"true error {span}", f"error {span}", span, f"up to {high}")
    canvas.text(middle, canvas.height, text, "muted", anchor=(0.5, 1))


def _paint_names(canvas: Canvas, bands: tuple[Band, ...], names: dict[int, tuple[str, Role]]) -> None:
    """Each name stands in the lane under the hypotheses, where it hides none, on a line from its ring."""
    named = sorted(names.items())
    widths = [canvas.text_width(name, "strong") + 10 for _, (name, _) in named]
    free = 0.0
    for rank, (hypothesis, (name, role)) in enumerate(named):
        band, wide = next(band for band in bands if hypothesis < band.end), widths[rank]
        x, y = _ring(canvas, band, hypothesis - band.first, role)
        in_band = max(band.left - RIM, min(x - wide / 2, band.right + RIM - wide))
        left = min(max(free, in_band), canvas.width - sum(widths[rank:]))
        free, top = left + wide, band.bottom + RIM - 3
        foot = max(left + 8, min(x, free - 8))
        canvas.line((x, x, foot), (y, max(y, top - 5), top), role, 1.4, "dotted")
        canvas.text(left + wide / 2, top, name, role, "strong", (0.5, 0))


def _ring(canvas: Canvas, band: Band, member: int, role: Role) -> tuple[float, float]:
    """Returns the point of the ring from which a line can drop: between the columns, if others stand below."""
    x, y = (float(each[0]) for each in band.places(np.array([member])))
    size = 1.25 * _marker_size(band, 1) + 6
    canvas.dots(x, y, role, size, edge=role, width=2.6, alpha=0)
    is_lowest = (member + 1) % band.rows == 0 or member + 1 == band.count
    return (x, y + size / 2) if is_lowest else (x - size / 2, y)
