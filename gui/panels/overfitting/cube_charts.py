"""The two learners on the cube, as samples grow and over many trials."""

import math

import numpy as np

from shatterlab.engine.labs.overfitting import wording
from shatterlab.engine.labs.overfitting.cube import MEMORISER, RESTRICTED
from shatterlab.engine.labs.overfitting.result import BARS, MemoriserResult, bar_of
from shatterlab.engine.text import words
from shatterlab.gui.plotting.axes import Axes, Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.widgets.theme import Role

from .charts import Tally, paint_tallies
from .gestures import OverfittingGestures


def show_curves(card: Card, result: MemoriserResult, step: int, gestures: OverfittingGestures) -> None:
    card.say("As samples grow", hint=wording.dots_hint(len(result.sweep.rows)))
    top = max(0.62, 1.05 * float(result.curves.means.max()))
    axes = Axes(
        Axis(1, float(result.curves.sizes[-1]), "samples m", log=True), Axis(0, top, "mean true error", percent=True)
    )
    card.plot.display(axes, _paint_curves, result, step, gestures)


def show_trials(card: Card, result: MemoriserResult, gestures: OverfittingGestures) -> None:
    card.say(f"True error over {words.count(len(result.errors), 'trial')}", hint=wording.REPLAY_HINT)
    top = max(0.61, math.ceil(10 * (np.flatnonzero(result.counts.sum(axis=0))[-1] + 1) / BARS) / 10 + 0.01)
    axes = Axes(Axis(-0.01, min(top, 1.01), "true error", percent=True), Axis(0, 1, hidden=True))
    card.plot.display(axes, _paint_trials, result, gestures)


def _paint_curves(canvas: Canvas, result: MemoriserResult, step: int, gestures: OverfittingGestures) -> None:
    scene, curves, m = result.scene, result.curves, result.trial.sizes[step]
    with canvas.part("now", "The present m"):
        canvas.box(max(1, m), 0, max(1, m), canvas.y.high, edge="selection", width=9)
    kinds = [("exact", curves.repeating), ("if none repeats", curves.distinct)]
    if scene.distinct:
        kinds = [("exact", curves.distinct), ("with repeats", curves.repeating)]
    with canvas.part("exact", "The memoriser's exact mean"):
        canvas.line(curves.sizes, kinds[0][1], label=kinds[0][0], at=0.72)
    with canvas.part("repeats", "The same for the other way of sampling"):
        canvas.line(curves.sizes, kinds[1][1], "neutral", 1.8, "dotted")
        # The two curves run together at first, so the name goes where they are farthest apart.
        apart = int(np.nanargmax(np.abs(curves.repeating - curves.distinct)))
        canvas.label(curves.sizes[apart], kinds[1][1][apart], kinds[1][0], "neutral", gap=4)
    dots, size = np.array(curves.dots), min(14, max(9, canvas.height / 24))
    learners: list[tuple[str, str, Role]] = [
        ("memoriser", "memoriser", "error"),
        ("restricted", "two-bit rule", "hypothesis"),
    ]
    for (part, name, role), means, margins in zip(learners, curves.means.T, curves.margins.T, strict=True):
        with canvas.part(part, f"The {name}, simulated"):
            canvas.segments(dots, means - margins, dots, means + margins, role, 1.8)
            if part == "restricted":  # it has no exact curve to join its dots
                canvas.line(dots, means, role, 1.4, alpha=0.5)
            canvas.dots(dots, means, role, size, "circle" if part == "memoriser" else "diamond", edge="ink")
            canvas.label(dots[len(dots) // 4], means[len(dots) // 4], name, role)
    canvas.region(gestures.sample_size())


def _paint_trials(canvas: Canvas, result: MemoriserResult, gestures: OverfittingGestures) -> None:
    def replay(learner: int, bar: int) -> None:
        gestures.replay(result.bars[:, learner] == bar)

    staged = bar_of(result.trial.outcome.errors[0, -1])
    remark, other = (
        wording.mean_remarks(result.means[MEMORISER], result.error_exact),
        wording.mean_remarks(result.means[RESTRICTED]),
    )
    tallies = (
        Tally("memoriser", "Memoriser", remark, result.counts[MEMORISER], staged[MEMORISER], "error", result.law),
        Tally("restricted", "Two-bit rule", other, result.counts[RESTRICTED], staged[RESTRICTED], "hypothesis"),
    )
    paint_tallies(canvas, tallies, 1 / BARS, lambda bar: f"a true error near {words.percent(bar / BARS)}", replay)
