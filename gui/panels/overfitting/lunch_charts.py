"""Which learner wins on which target, and one learner on many random targets."""

import math

import numpy as np

from shatterlab.engine.lab import Bools, Floats
from shatterlab.engine.labs.overfitting import wording
from shatterlab.engine.labs.overfitting.guessers import LEARNERS
from shatterlab.engine.labs.overfitting.result import LunchResult
from shatterlab.engine.text import words
from shatterlab.gui.plotting.axes import Axes, Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.widgets.theme import Style

from .charts import Tally, paint_tallies
from .gestures import OverfittingGestures

_HEADING = 24


def show_league(card: Card, result: LunchResult, gestures: OverfittingGestures) -> None:
    card.say("Unseen cells wrong, by target", hint="Exact, over all samples · green is best")
    card.plot.display(None, _paint_league, result, gestures)


def show_trials(card: Card, result: LunchResult, gestures: OverfittingGestures) -> None:
    card.say(f"{words.count(len(result.misses), 'trial')}, each with a random target", hint=wording.REPLAY_HINT)
    most = max(1, *np.flatnonzero((result.law > 0) | (result.counts > 0)).tolist())
    x = Axis(-0.5, most + 0.5, "unseen cells wrong", whole=True)
    card.plot.display(Axes(x, Axis(0, 1, hidden=True)), _paint_trials, result, gestures)


def _paint_league(canvas: Canvas, result: LunchResult, gestures: OverfittingGestures) -> None:
    is_large = canvas.width > 700 and canvas.height > 220
    strong: Style = "title" if is_large else "strong"
    names = max(Canvas.text_width(name, strong) for name in LEARNERS.values()) + 14
    is_narrow = canvas.width - names < 4 * 96
    headings = {"and": "x₁ and x₂", "parity": "parity", "focus": "ringed target", "all": f"all {result.steps} targets"}
    if is_narrow:
        headings |= {"focus": "ringed", "all": "all"}
    # The room of a column that a slide has yet to show is kept, so that the others hold still.
    has_ringed = canvas.shows("focus") and canvas.width - names >= 4 * 66
    columns = [column for column in headings if column != "focus" or has_ringed]
    width, height = (canvas.width - names) / len(columns), min(64, (canvas.height - _HEADING) / len(LEARNERS))
    for row, (learner, name) in enumerate(LEARNERS.items()):
        top = _HEADING + row * height
        with canvas.part("chosen", "The chosen learner"):
            if learner == result.scene.learner:
                canvas.box(0, top, canvas.width, top + height, "selection", radius=4)
        with canvas.part("learners", "The learners"):
            canvas.text(4, top + height / 2, name, "ink", strong, (0, 0.5))
            canvas.region(gestures.learner(learner), canvas.rectangle(0, top, canvas.width, top + height))
    for column, heading in headings.items():
        with canvas.part(column, f"The column: {heading}"):
            if column in columns:
                lane = canvas.tile(
                    names + columns.index(column) * width, 0, width - 8, canvas.height, canvas.x, canvas.y
                )
                _paint_column(lane.in_pixels(), heading, result.league[column], result.leaders(column), height)


def _paint_column(page: Canvas, heading: str, errors: Floats, leaders: Bools, height: float) -> None:
    styles: tuple[Style, Style] = ("answer", "title") if page.width > 140 and height > 36 else ("small", "strong")
    page.text(0, _HEADING / 2 - 1, heading, "ink", styles[1], (0, 0.5))
    for row, (error, leads) in enumerate(zip(errors.tolist(), leaders.tolist(), strict=True)):
        top, bottom = _HEADING + (row + 0.1) * height, _HEADING + (row + 0.9) * height
        page.box(0, top, page.width, bottom, "density", 0.6)
        if not math.isnan(error):
            page.box(0, top, page.width * error, bottom, "error", 0.55)
        if leads:
            page.box(0, top, page.width, bottom, edge="hypothesis", width=2)
        text = wording.share_or_dash(error) + " best" * (leads and page.width > 92)
        page.text(4, (top + bottom) / 2, text, "ink", styles[leads], (0, 0.5))


def _paint_trials(canvas: Canvas, result: LunchResult, gestures: OverfittingGestures) -> None:
    exact = result.league["all"][list(LEARNERS).index(result.scene.learner)]
    remark, staged = wording.lunch_remarks(result.unseen_error, exact), int(result.wall.misses[result.wall.drawn])
    tally = Tally("simulated", "Simulated", remark, result.counts, staged, "error", result.law)
    paint_tallies(
        canvas, [tally], 1, lambda bar: f"{words.count(bar, 'unseen cell')} wrong",
        lambda _, bar: gestures.replay(result.misses == bar),
    )  # fmt: skip
