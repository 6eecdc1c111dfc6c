"""The stage of the PAC guarantee: the true error of Halving's vote, until one vote lasts long enough."""

import math
from functools import partial

import numpy as np

from shatterlab.engine.labs.mistakes import wording
from shatterlab.engine.labs.mistakes.result import StoppingResult
from shatterlab.engine.text import words
from shatterlab.gui.plotting.axes import Axes, Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.plotting.spot import Spot

from .gestures import Hands


def show_stopping(card: Card, result: StoppingResult, t: float, hands: Hands) -> None:
    play, step = result.play, math.ceil(t)
    note = f"Halving on {words.count(play.size, 'equally likely point')}. It changes only on a mistake."
    card.say(wording.stopping_title(play, result.scene.trial, step), note)
    reach = max(len(play.points), 1 + int(play.times.max(initial=0)) + play.streak)
    top = 1.25 * max(float(play.errors.max()), play.epsilon)
    axes = Axes(Axis(0, 1.03 * reach, "examples seen", whole=True), Axis(-top / 14, top, "true error of the vote"))
    card.plot.display(axes, _paint, result, step, hands)


def _paint(canvas: Canvas, result: StoppingResult, step: int, hands: Hands) -> None:
    play, hands.plot.picture = result.play, canvas
    errors, times = play.errors[: step + 1], play.times[play.times < step]
    with canvas.part("streak", "The successes that are needed"):
        if len(times) < play.bound:
            start = step - play.successes(step)
            canvas.box(start, canvas.y.low, start + play.streak, canvas.y.high, edge="bound", width=1.4, dash="dashed")
            canvas.box(start, canvas.y.low, step, canvas.y.high, "bound", 0.1)
            so_far = f"{play.successes(step):,} of " * (play.successes(step) < play.streak)
            text = f"{so_far}s = {play.streak:,} in a row"
            canvas.label(start + play.streak / 2, 0.8 * canvas.y.high, text, "bound", "title", 0)
    with canvas.part("epsilon", "The error allowed"):
        canvas.hline(play.epsilon, label=f"ε = {words.decimal(play.epsilon)}", at=1)
    with canvas.part("error", "The vote's true error"):
        canvas.line(np.repeat(np.arange(step + 1), 2)[1:], np.repeat(errors, 2)[:-1], "hypothesis", 3.2)
        canvas.dots(step, errors[-1], "hypothesis", 13)
    with canvas.part("mistakes", "The mistakes"):
        canvas.dots(times + 1, errors[times], "error", 17, edge="error")
        if len(times):
            canvas.label(times[0] + 1, errors[times[0]], "mistake", "error", gap=12)
    go = partial(hands.seek_example, result.tally)
    canvas.region(Spot("examples", "Click or drag to choose an example", go, drag=go, nudge=hands.nudge_player))
