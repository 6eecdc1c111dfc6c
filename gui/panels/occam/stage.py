"""The stage: the whole class, and who is still alive."""

import math

import numpy as np
from numpy.typing import ArrayLike

from shatterlab.engine.lab import Ints
from shatterlab.engine.labs.occam import wording
from shatterlab.engine.labs.occam.survival import Survival
from shatterlab.gui.plotting import NOTE_WITH_ANSWER, TITLE_WITH_ANSWER, Canvas, Part, Picture
from shatterlab.gui.plotting.motion import eased
from shatterlab.gui.widgets.theme import Role

from . import tiles
from .bands import EPSILON_GAP, HEADING, PADDING, ErrorBand

GOOD = Part("good", "The good hypotheses", "hypothesis")
BAD = Part("bad", "The bad hypotheses", "error")
COUNTS = Part("counts", "How many are alive", gives_away="unless named")
ERRORS = Part("errors", "Good and bad, by true error")
PICK = Part("pick", "The learner's pick", "hypothesis")
NAMES = Part("names", "The other rings")
STAGE = Picture(
    "stage", "The whole class", (GOOD, BAD, COUNTS, ERRORS, PICK, NAMES, TITLE_WITH_ANSWER, NOTE_WITH_ANSWER)
)

LANDING = 0.35  # the share of a step in which a sample arrives


def dying(t: float) -> float:
    """How far the hypotheses that this step kills have faded. The sample lands first."""
    return eased(t, LANDING)


def paint_class(
    canvas: Canvas, bands: tuple[ErrorBand, ...], survival: Survival, t: float, close_up: int | None
) -> None:
    step, faded = math.ceil(t), dying(t)
    counted = step if faded else step - 1
    for band in bands:
        with canvas.part(_part(band)):
            left, top, right = band.left - PADDING, band.top - PADDING, band.right + PADDING
            canvas.box(left, top, right, band.floor, _part(band).role, 0.07, radius=8)
            _paint_band(canvas, band, survival, step, faded)
        with canvas.part(COUNTS):
            _paint_counts(canvas, band, survival, counted)
        with canvas.part(ERRORS):
            _paint_errors(canvas, band, survival)
    names: dict[int, tuple[str, Role]] = {0: ("target", "ink")}
    if close_up:
        names[close_up] = "close-up", "accent"
    if canvas.shows(PICK) and t == survival.steps:
        chosen = survival.chosen(step)
        names[chosen] = "learner's pick" if chosen else "target, picked", PICK.role
    _paint_names(canvas, bands, survival, names)


def _part(band: ErrorBand) -> Part:
    return BAD if band.bad else GOOD


def _paint_band(canvas: Canvas, band: ErrorBand, survival: Survival, step: int, faded: float) -> None:
    deaths, starts = survival.deaths.steps[band.first : band.end], np.arange(0, band.count, band.per_mark)
    before, after = (np.add.reduceat((deaths > then).astype(np.int64), starts) for then in (step - 1, step))
    living, falling = np.flatnonzero(after), np.flatnonzero((before > 0) & (after == 0))
    cell, tile = min(*band.cell, 60.0), tiles.tile_size(band, survival)
    _paint_crosses(canvas, *band.places(np.flatnonzero(before == 0)), 0.14 * cell, "neutral", 0.6)
    if tile:
        tiles.paint_tiles(canvas, band, survival, living, tile)
        with canvas.clipped(opacity=1 - 0.55 * faded):
            tiles.paint_tiles(canvas, band, survival, falling, tile)
        if survival.grid and step:
            cell_hit = int(survival.deaths.cells[step - 1])
            tiles.paint_sample(canvas, band, survival.grid, cell_hit, np.flatnonzero(before), tile)
    else:
        _paint_marks(canvas, band, before, after, faded)
    if faded:
        _paint_crosses(canvas, *band.places(falling), 0.27 * cell * min(1.0, 2 * faded), "ink", 0.85)


def _paint_marks(canvas: Canvas, band: ErrorBand, before: Ints, after: Ints, faded: float) -> None:
    """A mark's area is the share of its hypotheses that live, but the last few are drawn large enough to see."""
    full = min(30.0, 0.72 * min(band.cell))

    def sizes(alive: Ints) -> ArrayLike:
        least = min(12.0, 0.2 * math.sqrt(band.area / max(1, int(np.count_nonzero(alive)))))
        return np.maximum(full * np.sqrt(alive / band.per_mark), least) * (alive > 0)

    size = np.multiply(sizes(before), 1 - faded) + np.multiply(sizes(after), faded)
    shown = np.flatnonzero(size > 0)
    edge: Role | None = "ink" if band.bad and len(shown) < 30 else None
    canvas.dots(*band.places(shown), _part(band).role, size[shown].round(), "diamond" if band.bad else "circle", edge)


def _paint_crosses(canvas: Canvas, xs: ArrayLike, ys: ArrayLike, arm: float, role: Role, alpha: float) -> None:
    x, y, width = np.asarray(xs), np.asarray(ys), min(2.6, max(1.0, arm / 4))
    for slope in (arm, -arm) if x.size else ():
        canvas.segments(x - arm, y - slope, x + arm, y + slope, role, width, alpha=alpha)


def _fitting(band: ErrorBand, *texts: str) -> str:
    room = band.right - band.left + 2 * PADDING
    return next((text for text in texts if Canvas.text_width(text, "strong") <= room), "")


def _paint_counts(canvas: Canvas, band: ErrorBand, survival: Survival, step: int) -> None:
    living = int((survival.deaths.steps[band.first : band.end] > step).sum())
    alive, dead = f"{living:,} alive", f"{band.count - living:,} dead"
    role, middle = _part(band).role if living else "muted", (band.left + band.right) / 2
    if living == band.count or not _fitting(band, f"{alive}      ×  {dead}"):
        canvas.text(middle, HEADING, _fitting(band, alive, f"{living:,}"), role, "strong", (0.5, 0))
        return
    split = middle + (canvas.text_width(alive, "strong") - canvas.text_width(dead) - 30) / 2
    canvas.text(split, HEADING, alive, role, "strong", (1, 0))
    _paint_crosses(canvas, split + 20, 1.5 * HEADING, 4, "neutral", 1)
    canvas.text(split + 30, HEADING, dead, "muted", anchor=(0, 0))


def _paint_errors(canvas: Canvas, band: ErrorBand, survival: Survival) -> None:
    middle = (band.left + band.right) / 2
    headings = wording.headings(survival, band.first, band.end, band.per_mark)
    canvas.text(middle, 0, _fitting(band, *headings), anchor=(0.5, 0))
    spans = wording.error_spans(survival, band.first, band.end)
    canvas.text(middle, canvas.height, _fitting(band, *spans), "muted", anchor=(0.5, 1))
    if band.first == survival.good:
        divide = band.left - PADDING - EPSILON_GAP / 2
        canvas.segments(divide, 24, divide, band.floor, "ink", 1.6)
        canvas.text(divide, 0, "ε", "ink", "title", (0.5, 0))


def _paint_names(
    canvas: Canvas, bands: tuple[ErrorBand, ...], survival: Survival, names: dict[int, tuple[str, Role]]
) -> None:
    """Each name stands in the lane under the hypotheses, where it hides none, on a line from its ring."""
    named = sorted(names.items())
    widths = [canvas.text_width(name, "strong") + 10 for _, (name, _) in named]
    free = 0.0
    for rank, (hypothesis, (name, role)) in enumerate(named):
        band, wide = next(band for band in bands if hypothesis < band.end), widths[rank]
        with canvas.part(PICK if role == PICK.role else NAMES):
            x, y = _ring(canvas, band, survival, band.mark_of(hypothesis), role)
            in_band = max(band.left - PADDING, min(x - wide / 2, band.right + PADDING - wide))
            left = min(max(free, in_band), canvas.width - sum(widths[rank:]))
            free, top = left + wide, band.bottom + PADDING - 2
            foot = max(left + 8, min(x, free - 8))
            canvas.line((x, x, foot), (y, max(y, top - 4), top), role, 1.4, "dotted")
            canvas.text(left + wide / 2, top, name, role, "strong", (0.5, 0))


def _ring(canvas: Canvas, band: ErrorBand, survival: Survival, mark: int, role: Role) -> tuple[float, float]:
    """Returns the point of the ring from which a line can drop: between the columns, if others stand below."""
    x, y = (float(each[0]) for each in band.places(mark))
    marker = min(36.0, max(16, min(band.cell)))
    across, down = (side / 2 + 3 for side in tiles.tile_size(band, survival) or (marker, marker))
    canvas.box(x - across, y - down, x + across, y + down, edge=role, width=2.6, radius=7)
    is_lowest = (mark + 1) % band.rows == 0 or mark + 1 == band.marks
    return (x, y + down) if is_lowest else (x - across, y)
