"""The charts that count bad survivors."""

from collections.abc import Callable

import numpy as np

from shatterlab.engine.labs.occam.result import OccamResult
from shatterlab.engine.text import words
from shatterlab.gui.charts.comparison import Amount, paint_amounts
from shatterlab.gui.charts.gestures import scrubber
from shatterlab.gui.plotting.axes import Axes, Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.widgets.theme import Role

Seek = Callable[[int], object]


def show_survivors(card: Card, result: OccamResult, step: int, seek: Seek) -> None:
    card.say("Bad survivors, sample by sample")
    least = min(result.expected_bad, float(result.survival.bad_living[-1]))
    floor = least / 10 if least >= 1 else min(0.1, max(1e-3, result.expected_bad / 3))
    axes = Axes(Axis(0, max(1, result.steps), "samples", whole=True), Axis(floor, 2 * result.survival.size, log=True))
    card.plot.display(axes, _paint_survivors, result, step, seek)


def show_slack(card: Card, result: OccamResult) -> None:
    card.say("From the bound down to the truth")
    card.plot.display(None, _paint_slack, result)


def _paint_survivors(canvas: Canvas, result: OccamResult, step: int, seek: Seek) -> None:
    survival, floor = result.survival, canvas.y.low
    sizes, expected, bound = result.survival_curves
    with canvas.part("bound", "The bound on the mean"):
        canvas.line(sizes, bound, "bound", 2.4, "dashed", label="bound on the mean", at=0.45)
    with canvas.part("exact", "The exact mean"):
        canvas.line(sizes, expected, width=2, label="exact mean", at=0.8)
    changes = np.flatnonzero(np.diff(survival.bad_living[: step + 1])) + 1
    counts = np.maximum(survival.bad_living[np.concatenate([[0], changes])], floor)
    with canvas.part("trial", "This trial's bad survivors"):
        canvas.line(np.concatenate([[0], changes.repeat(2), [step]]), counts.repeat(2), "error", 2.8)
        canvas.dots(step, counts[-1], "error", 12, edge="ink")
        canvas.label(step, counts[-1], f"this trial: {survival.bad_living[step]:,}", "error")
    canvas.region(scrubber("step", "a sample", step, 0, result.steps, seek))


def _paint_slack(canvas: Canvas, result: OccamResult) -> None:
    evidence, expected, failure = result.evidence, result.expected_bad, result.failure
    bound, simulated = evidence.failure_bound or 0, evidence.failure_exact is None
    longest = max(bound, expected, failure) or 1
    outcome = "Chance that any survives" if result.scene.learner == "worst" else "Chance that one is picked"
    found = words.decimal(failure) if failure or not simulated else f"0 of {evidence.done:,}"
    together = result.together or 1
    far = (
        f"{words.decimal(bound / expected, 2)} times less, as most errors are far from ε"
        if bound > 1.5 * expected > 1e-300
        else ""
    )
    overlap = f"{words.decimal(together, 2)} times less, as they survive together" if together >= 1.05 else ""
    role: Role = "error" if simulated else "ink"
    amounts = [
        Amount("Bound, as if every error were ε", words.decimal(bound), bound / longest, "bound"),
        Amount("Mean number of bad survivors", words.decimal(expected), expected / longest, "ink", far, part="mean"),
        Amount(outcome + ", simulated" * simulated, found, failure / longest, role, overlap, part="failure"),
    ]
    paint_amounts(canvas, amounts)
