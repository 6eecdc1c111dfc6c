"""The charts that count bad survivors."""

from collections.abc import Callable

import numpy as np

from shatterlab.engine.labs.occam.result import OccamResult
from shatterlab.engine.labs.occam.scene import CHARTS
from shatterlab.engine.text import words
from shatterlab.gui.charts.comparison import Amount, paint_amounts
from shatterlab.gui.charts.gestures import scrubber
from shatterlab.gui.plotting import Axes, Axis, Canvas, Card, Part, Picture

Seek = Callable[[int], object]

BOUND = Part("bound", "The bound on the mean", "bound", gives_away="unless named")
EXACT = Part("exact", "The exact mean", gives_away="unless named")
TRIAL = Part("trial", "This trial's bad survivors", "error", gives_away="unless named")
SURVIVORS = Picture("survivors", CHARTS["survivors"], (BOUND, EXACT, TRIAL), covered=True)

MEAN = EXACT._replace(name="mean")
FAILURE = Part("failure", "The chance of failure", gives_away="unless named")
SLACK = Picture("slack", CHARTS["slack"], (BOUND, MEAN, FAILURE), covered=True)


def show_survivors(card: Card, result: OccamResult, step: int, seek: Seek) -> None:
    card.set_texts("Bad survivors, sample by sample")
    least = min(result.expected_bad, float(result.survival.bad_living[-1]))
    floor = least / 10 if least >= 1 else min(0.1, max(1e-3, result.expected_bad / 3))
    axes = Axes(Axis(0, max(1, result.steps), "samples", whole=True), Axis(floor, 2 * result.survival.size, log=True))
    card.plot.display(axes, _paint_survivors, result, step, seek)


def show_slack(card: Card, result: OccamResult) -> None:
    card.set_texts("From the bound to the real chance")
    card.plot.display(None, _paint_slack, result)


def _paint_survivors(canvas: Canvas, result: OccamResult, step: int, seek: Seek) -> None:
    survival, floor = result.survival, canvas.y.low
    sizes, expected, bound = result.survival_curves
    with canvas.part(BOUND):
        canvas.line(sizes, bound, BOUND.role, 2.4, "dashed", label="bound on the mean", at=0.45)
    with canvas.part(EXACT):
        canvas.line(sizes, expected, width=2, label="exact mean", at=0.8)
    changes = np.flatnonzero(np.diff(survival.bad_living[: step + 1])) + 1
    counts = np.maximum(survival.bad_living[np.concatenate([[0], changes])], floor)
    with canvas.part(TRIAL):
        canvas.line(np.concatenate([[0], changes.repeat(2), [step]]), counts.repeat(2), TRIAL.role, 2.8)
        canvas.dots(step, counts[-1], TRIAL.role, 12, edge="ink")
        canvas.label(step, counts[-1], f"this trial: {survival.bad_living[step]:,}", TRIAL.role)
    canvas.hotspot(scrubber("step", "a sample", step, 0, result.steps, seek))


def _paint_slack(canvas: Canvas, result: OccamResult) -> None:
    evidence, expected, failure = result.evidence, result.expected_bad, result.failure
    bound, simulated = evidence.failure_bound or 0, evidence.failure_exact is None
    longest = max(bound, expected, failure) or 1
    outcome = "Chance that any survives" if result.scene.learner == "worst" else "Chance that one is picked"
    found = words.decimal(failure) if failure or not simulated else f"0 of {evidence.done:,}"
    bad_together = result.bad_together or 1
    far = ""
    if bound > 1.5 * expected > 1e-300:
        far = f"{words.decimal(bound / expected, 2)} times less, as most errors are far from ε"
    overlap = f"{words.decimal(bad_together, 2)} times less, as they survive together" if bad_together >= 1.05 else ""
    failure_part = FAILURE
    if simulated:
        failure_part, outcome = FAILURE._replace(role="error"), f"{outcome}, simulated"
    amounts = [
        Amount(BOUND, "Bound, as if every error were ε", words.decimal(bound), bound / longest),
        Amount(MEAN, "Mean number of bad survivors", words.decimal(expected), expected / longest, far),
        Amount(failure_part, outcome, found, failure / longest, overlap),
    ]
    paint_amounts(canvas, amounts)
