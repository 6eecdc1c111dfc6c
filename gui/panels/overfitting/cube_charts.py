"""The two learners on the cube, as samples grow and over many trials."""

import math

import numpy as np

from shatterlab.engine.labs.overfitting.cube import MEMORISER, RESTRICTED
from shatterlab.engine.labs.overfitting.result import BARS, MemoriserResult, bar_of
from shatterlab.engine.text import words
from shatterlab.gui.plotting.axes import Axes, Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card

from .charts import Tally, paint_tallies
from .gestures import OverfittingGestures


def show_curves(card: Card, result: MemoriserResult, step: int, gestures: OverfittingGestures) -> None:
    card.say("Mean true error, as samples grow", hint="Dots are simulated · drag to choose m")
    top = max(0.62, 1.05 * float(result.curves.means.max()))
    axes = Axes(Axis(1, float(result.curves.sizes[-1]), "samples m", log=True), Axis(0, top, percent=True))
    card.plot.display(axes, _paint_curves, result, step, gestures)


def show_trials(card: Card, result: MemoriserResult, gestures: OverfittingGestures) -> None:
    card.say(
        f"True error over {words.count(len(result.errors), 'trial')}", hint="Click a bar to replay one of its trials"
    )
    top = max(0.61, math.ceil(10 * (np.flatnonzero(result.counts.sum(axis=0))[-1] + 1) / BARS) / 10 + 0.01)
    axes = Axes(Axis(-0.01, min(top, 1.01), "true error", percent=True), Axis(0, 1, hidden=True))
    card.plot.display(axes, _paint_trials, result, gestures)


def _paint_curves(canvas: Canvas, result: MemoriserResult, step: int, gestures: OverfittingGestures) -> None:
    scene, curves, m = result.scene, result.curves, result.trial.sizes[step]
    canvas.box(max(1, m), 0, max(1, m), canvas.y.high, edge="selection", width=9)
    kinds = [("exact", curves.repeating), ("no repeats", curves.distinct)]
    if scene.distinct:
        kinds = [("exact", curves.distinct), ("with repeats", curves.repeating)]
    canvas.line(curves.sizes, kinds[0][1], label=kinds[0][0], at=0.72)
    canvas.line(curves.sizes, kinds[1][1], "neutral", 1.8, "dotted", label=kinds[1][0], at=0.85)
    dots, means = np.array(curves.dots), curves.means
    for learner in (MEMORISER, RESTRICTED):
        low, high = means[:, learner] - curves.margins[:, learner], means[:, learner] + curves.margins[:, learner]
        canvas.segments(dots, low, dots, high, "error" if learner == MEMORISER else "hypothesis", 1.8)
    canvas.line(dots, means[:, RESTRICTED], "hypothesis", 1.4, alpha=0.5)
    canvas.dots(dots, means[:, MEMORISER], "error", 9, edge="ink")
    canvas.dots(dots, means[:, RESTRICTED], "hypothesis", 9, "diamond", edge="ink")
    middle = len(dots) // 4
    canvas.label(dots[middle], means[middle, MEMORISER], "memoriser", "error")
    canvas.label(dots[middle], means[middle, RESTRICTED], "small class", "hypothesis")

    canvas.region(gestures.sample_size())


def _paint_trials(canvas: Canvas, result: MemoriserResult, gestures: OverfittingGestures) -> None:
    def replay(learner: int, bar: int) -> None:
        gestures.replay(result.bars[:, learner] == bar)

    staged, (memorised, restricted) = bar_of(result.trial.outcome.errors[0, -1]), map(words.percent, result.means)
    remark = f"mean {memorised} (exact: {words.percent(result.error_exact)})"
    tallies = (
        Tally("Memoriser", remark, result.counts[MEMORISER], staged[MEMORISER], "error", result.law),
        Tally("Small class", f"mean {restricted}", result.counts[RESTRICTED], staged[RESTRICTED], "hypothesis"),
    )  # fmt: skip
    paint_tallies(canvas, tallies, 1 / BARS, lambda bar: f"a true error near {words.percent(bar / BARS)}", replay)
