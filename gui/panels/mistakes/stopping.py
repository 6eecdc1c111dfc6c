"""The stage of the PAC guarantee: the true error of Halving's vote, until one vote lasts long enough."""

import math

import numpy as np

from shatterlab.engine.labs.mistakes import wording
from shatterlab.engine.labs.mistakes.result import StoppingResult
from shatterlab.engine.text import words
from shatterlab.gui.plotting import TITLE_WITH_ANSWER, Axes, Axis, Canvas, Card, Part

from .gestures import MistakesGestures
from .stage import stage_picture

STREAK = Part("streak", "The successes that are needed", "bound")
STREAK_LENGTH = STREAK._replace(gives_away="unless named")
EPSILON = Part("epsilon", "The error allowed")
ERROR = Part("error", "The vote's true error", "hypothesis")
MISTAKES = Part("mistakes", "The mistakes", "error")
STAGE = stage_picture(STREAK, STREAK_LENGTH, EPSILON, ERROR, MISTAKES, TITLE_WITH_ANSWER)


def show_stopping(card: Card, result: StoppingResult, t: float, gestures: MistakesGestures) -> None:
    run, step = result.run, math.ceil(t)
    note = f"Halving on {words.count(run.size, 'equally likely point')}. It changes only on a mistake."
    card.set_texts(wording.stopping_title(run, result.scene.trial, step), note)
    reach = max(len(run.points), 1 + int(run.times.max(initial=0)) + run.streak)
    top = 1.25 * max(float(run.errors.max()), run.epsilon)
    axes = Axes(Axis(0, 1.03 * reach, "examples seen", whole=True), Axis(-top / 14, top, "true error of the vote"))
    card.plot.display(axes, _paint, result, step, gestures)


def _paint(canvas: Canvas, result: StoppingResult, step: int, gestures: MistakesGestures) -> None:
    run = result.run
    errors, times = run.errors[: step + 1], run.times[run.times < step]
    with canvas.part(STREAK):
        if len(times) < run.bound:
            start, top = step - run.successes(step), canvas.y.high
            canvas.box(start, canvas.y.low, start + run.streak, top, edge=STREAK.role, width=1.4, dash="dashed")
            canvas.box(start, canvas.y.low, step, top, STREAK.role, 0.1)
            text = f"s = {run.streak:,} in a row" if canvas.shows(STREAK_LENGTH) else "s in a row"
            if run.successes(step) < run.streak:
                text = f"{run.successes(step):,} of {text}"
            canvas.label(start + run.streak / 2, 0.8 * top, text, STREAK.role, "title", 0)
    with canvas.part(EPSILON):
        canvas.hline(run.epsilon, label=f"ε = {words.decimal(run.epsilon)}", at=1)
    with canvas.part(ERROR):
        canvas.line(np.repeat(np.arange(step + 1), 2)[1:], np.repeat(errors, 2)[:-1], ERROR.role, 3.2)
        canvas.dots(step, errors[-1], ERROR.role, 13)
    with canvas.part(MISTAKES):
        canvas.dots(times + 1, errors[times], MISTAKES.role, 17, edge=MISTAKES.role)
        if len(times):
            canvas.label(times[0] + 1, errors[times[0]], "mistake", MISTAKES.role, gap=12)
    canvas.hotspot(gestures.examples(result.history))
