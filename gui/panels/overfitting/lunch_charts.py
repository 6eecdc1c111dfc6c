"""Which learner wins on which target, and one learner on many random targets."""

import math

import numpy as np

from shatterlab.engine.lab import Bools, Floats
from shatterlab.engine.labs.overfitting import wording
from shatterlab.engine.labs.overfitting.cube_learners import LEARNERS
from shatterlab.engine.labs.overfitting.result import LunchResult
from shatterlab.engine.text import words
from shatterlab.gui.charts.gestures import REPLAY_HINT
from shatterlab.gui.plotting import Axes, Axis, Canvas, Card, Part, Picture
from shatterlab.gui.widgets.theme import Style

from .gestures import OverfittingGestures
from .histograms import EXACT_LAW, STAGED, LearnerBars, paint_histograms, trials_part

CHOSEN = Part("chosen", "The chosen learner", "selection")
NAMES = Part("learners", "The learners")
AND = Part("and", "The column: x₁ and x₂", gives_away="unless named")
PARITY = Part("parity", "The column: parity", gives_away="unless named")
SELECTED = Part("focus", "The column: selected target", gives_away="unless named")
ALL = Part("all", "The column: all targets", gives_away="unless named")
TABLE = Picture("errors", "Who wins where", (CHOSEN, NAMES, AND, PARITY, SELECTED, ALL), covered=True)

SIMULATED = trials_part("simulated", "Simulated", "error")
TRIALS = Picture("trials", "Many trials", (SIMULATED, EXACT_LAW, STAGED), covered=True)

# In design pixels.
_HEADING, _TALLEST_ROW = 24, 64
_LEAST_COLUMN, _COLUMN_GAP = 66, 8
_LARGE_TABLE, _LARGE_CELL = (700, 220), (140, 36)  # the widths and heights from which type is large
_WIDTH_FOR_BEST = 92  # of a cell, for that word


def show_table(card: Card, result: LunchResult, t: float, gestures: OverfittingGestures) -> None:
    card.set_texts("Unseen cells wrong, by target", hint="Exact, over all samples · green is best")
    card.plot.display(None, _paint_table, result, gestures)


def show_trials(card: Card, result: LunchResult, t: float, gestures: OverfittingGestures) -> None:
    card.set_texts(f"{words.count(len(result.misses), 'trial')}, each with a random target", hint=REPLAY_HINT)
    most = max(1, *np.flatnonzero((result.law > 0) | (result.counts > 0)).tolist())
    x = Axis(-0.5, most + 0.5, "unseen cells wrong", whole=True)
    card.plot.display(Axes(x, Axis(0, 1, hidden=True)), _paint_trials, result, gestures)


def _paint_table(canvas: Canvas, result: LunchResult, gestures: OverfittingGestures) -> None:
    is_large = _is_larger(canvas.width, canvas.height, _LARGE_TABLE)
    strong: Style = "title" if is_large else "strong"
    names = max(Canvas.text_width(name, strong) for name in LEARNERS.values()) + 14
    headings = {AND: "x₁ and x₂", PARITY: "parity", SELECTED: "selected", ALL: f"all {result.steps} targets"}
    if canvas.width - names < len(headings) * Canvas.text_width(headings[ALL], strong):
        headings[ALL] = "all"
    # The room of any other column that a slide has yet to show is kept, so that the rest hold still.
    if not canvas.shows(SELECTED) or canvas.width - names < len(headings) * _LEAST_COLUMN:
        del headings[SELECTED]
    width = (canvas.width - names) / len(headings)
    height = min(_TALLEST_ROW, (canvas.height - _HEADING) / len(LEARNERS))
    for row, (learner, name) in enumerate(LEARNERS.items()):
        top = _HEADING + row * height
        with canvas.part(CHOSEN):
            if learner == result.scene.learner:
                canvas.box(0, top, canvas.width, top + height, CHOSEN.role, radius=4)
        with canvas.part(NAMES):
            canvas.text(4, top + height / 2, name, "ink", strong, (0, 0.5))
            canvas.hotspot(gestures.learner(learner), canvas.rectangle(0, top, canvas.width, top + height))
    for place, (column, heading) in enumerate(headings.items()):
        lane = canvas.tile(names + place * width, 0, width - _COLUMN_GAP, canvas.height, canvas.x, canvas.y)
        errors, best = result.unseen_errors[column.name], result.best_learners(column.name)
        with canvas.part(column):
            _paint_column(lane.in_pixels(), heading, errors, best, height)


def _paint_column(page: Canvas, heading: str, errors: Floats, best_learners: Bools, height: float) -> None:
    is_large = _is_larger(page.width, height, _LARGE_CELL)
    styles: tuple[Style, Style] = ("answer", "title") if is_large else ("small", "strong")
    page.text(0, _HEADING / 2 - 1, heading, "ink", styles[1], (0, 0.5))
    for row, (error, is_best) in enumerate(zip(errors.tolist(), best_learners.tolist(), strict=True)):
        top, bottom = _HEADING + (row + 0.1) * height, _HEADING + (row + 0.9) * height
        page.box(0, top, page.width, bottom, "density", 0.6)
        if not math.isnan(error):
            page.box(0, top, page.width * error, bottom, "error", 0.55)
        if is_best:
            page.box(0, top, page.width, bottom, edge="hypothesis", width=2)
        text = wording.share_or_dash(error)
        if is_best and page.width > _WIDTH_FOR_BEST:
            text += " best"
        page.text(4, (top + bottom) / 2, text, "ink", styles[1] if is_best else styles[0], (0, 0.5))


def _is_larger(width: float, height: float, than: tuple[float, float]) -> bool:
    return width > than[0] and height > than[1]


def _paint_trials(canvas: Canvas, result: LunchResult, gestures: OverfittingGestures) -> None:
    exact = result.unseen_errors["all"][list(LEARNERS).index(result.scene.learner)]
    remark = wording.lunch_remarks(result.unseen_error, exact)
    staged = int(result.all_targets.misses[result.all_targets.drawn])
    histogram = LearnerBars(SIMULATED, remark, result.counts, staged, result.law)
    paint_histograms(
        canvas, [histogram], 1, lambda bar: f"{words.count(bar, 'unseen cell')} wrong",
        lambda _, bar: gestures.replay(result.misses == bar),
    )  # fmt: skip
