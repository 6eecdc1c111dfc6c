"""The two learners on the cube, as samples grow and over many trials."""

import math

import numpy as np

from shatterlab.engine.labs.overfitting import wording
from shatterlab.engine.labs.overfitting.cube import MEMORISER, RESTRICTED
from shatterlab.engine.labs.overfitting.result import BARS, MemoriserResult, bar_of
from shatterlab.engine.text import words
from shatterlab.gui.charts.gestures import REPLAY_HINT
from shatterlab.gui.charts.present import PRESENT_M, mark_present
from shatterlab.gui.plotting import Axes, Axis, Canvas, Card, Part, Picture

from .gestures import OverfittingGestures
from .histograms import EXACT_LAW, STAGED, LearnerBars, paint_histograms, trials_part

EXACT_MEAN = Part("exact", "The memoriser's exact mean", gives_away="unless named")
OTHER_SAMPLING = Part("repeats", "The same for the other way of sampling", "neutral", gives_away="unless named")
MEMORISER_MEAN = Part("memoriser", "The memoriser, simulated", "error", label="memoriser", gives_away="unless named")
RULE_MEAN = Part(
    "restricted", "The two-bit rule, simulated", "hypothesis", label="two-bit rule", gives_away="unless named"
)
CURVES = Picture(
    "errors", "As samples grow", (PRESENT_M, EXACT_MEAN, OTHER_SAMPLING, MEMORISER_MEAN, RULE_MEAN), covered=True
)

MEMORISER_TRIALS = trials_part("memoriser", "Memoriser", "error")
RULE_TRIALS = trials_part("restricted", "Two-bit rule", "hypothesis")
TRIALS = Picture("trials", "Many trials", (MEMORISER_TRIALS, RULE_TRIALS, EXACT_LAW, STAGED), covered=True)


def show_curves(card: Card, result: MemoriserResult, t: float, gestures: OverfittingGestures) -> None:
    card.set_texts(CURVES.title, hint=wording.dots_hint(len(result.sweep.rows)))
    top = max(0.62, 1.05 * float(result.curves.means.max()))
    x, y = Axis(1, float(result.curves.sizes[-1]), "samples m", log=True), Axis(0, top, "mean true error", percent=True)
    card.plot.display(Axes(x, y), _paint_curves, result, math.ceil(t), gestures)


def show_trials(card: Card, result: MemoriserResult, t: float, gestures: OverfittingGestures) -> None:
    card.set_texts(f"True error over {words.count(len(result.errors), 'trial')}", hint=REPLAY_HINT)
    top = max(0.61, math.ceil(10 * (np.flatnonzero(result.counts.sum(axis=0))[-1] + 1) / BARS) / 10 + 0.01)
    axes = Axes(Axis(-0.01, min(top, 1.01), "true error", percent=True), Axis(0, 1, hidden=True))
    card.plot.display(axes, _paint_trials, result, gestures)


def _paint_curves(canvas: Canvas, result: MemoriserResult, step: int, gestures: OverfittingGestures) -> None:
    scene, curves, m = result.scene, result.curves, result.trial.sizes[step]
    mark_present(canvas, max(1, m))
    if scene.distinct:
        exact, other, other_name = curves.distinct, curves.repeating, "with repeats"
    else:
        exact, other, other_name = curves.repeating, curves.distinct, "if none repeats"
    with canvas.part(EXACT_MEAN):
        canvas.line(curves.sizes, exact, label="exact", at=0.72)
    with canvas.part(OTHER_SAMPLING):
        canvas.line(curves.sizes, other, OTHER_SAMPLING.role, 1.8, "dotted")
        # The two curves run together at first, so the name goes where they are farthest apart.
        apart = int(np.nanargmax(np.abs(exact - other)))
        canvas.label(curves.sizes[apart], other[apart], other_name, OTHER_SAMPLING.role, gap=4)
    dots, size = np.array(curves.dots), min(14, max(9, canvas.height / 24))
    for part, means, margins in zip((MEMORISER_MEAN, RULE_MEAN), curves.means.T, curves.margins.T, strict=True):
        with canvas.part(part):
            canvas.segments(dots, means - margins, dots, means + margins, part.role, 1.8)
            if part == RULE_MEAN:  # it has no exact curve to join its dots
                canvas.line(dots, means, part.role, 1.4, alpha=0.5)
            canvas.dots(dots, means, part.role, size, "diamond" if part == RULE_MEAN else "circle", edge="ink")
            canvas.label(dots[len(dots) // 4], means[len(dots) // 4], part.label, part.role)
    canvas.hotspot(gestures.sample_size())


def _paint_trials(canvas: Canvas, result: MemoriserResult, gestures: OverfittingGestures) -> None:
    def replay(learner: int, bar: int) -> None:
        gestures.replay(result.bars[:, learner] == bar)

    staged = bar_of(result.trial.outcome.errors[0, -1])
    remarks = wording.mean_remarks(result.means[MEMORISER], result.error_exact)
    rule_remarks = wording.mean_remarks(result.means[RESTRICTED])
    histograms = (
        LearnerBars(MEMORISER_TRIALS, remarks, result.counts[MEMORISER], staged[MEMORISER], result.law),
        LearnerBars(RULE_TRIALS, rule_remarks, result.counts[RESTRICTED], staged[RESTRICTED]),
    )
    paint_histograms(canvas, histograms, 1 / BARS, lambda bar: f"a true error near {words.percent(bar / BARS)}", replay)
