"""The evidence beside the points: each point left out, errors against C or g, and many samples."""

import math
from collections.abc import Callable

import numpy as np

from shatterlab.engine.labs.margins import wording
from shatterlab.engine.labs.margins.experiments import swept_values
from shatterlab.engine.labs.margins.result import MarginsResult
from shatterlab.engine.labs.margins.scene import CHARTS
from shatterlab.gui.charts.curve_ends import End, name_ends
from shatterlab.gui.charts.gestures import scrubber
from shatterlab.gui.plotting import TITLE_WITH_ANSWER, Axes, Axis, Canvas, Card, Part, Picture, Spot

from . import lift
from .boundaries import BAND_ALPHA

LOWEST, HIGHEST = -2, 3  # scores beyond these are drawn at them
_SCORE_TICKS = (-2, "≤ −2"), (-1, "−1"), (0, "0"), (1, "1"), (2, "2"), (3, "≥ 3")
_ROOM_ABOVE, _ROOM_FOR_NAMES = 16, 72  # design pixels: for a line of text, and for the names at the curves' ends

ZONES = Part("zones", "Where a point is wrong, and where it is inside the margin")
LEFT_OUT = Part("points", "Each point, when it is left out", gives_away="unless named")
SUPPORT = Part("support", "The support vectors", "bound", label="support\nvectors", gives_away="unless named")
TEST = Part("test", "The test error", "error", label="test\nerror", gives_away="unless named")
TRAINING = Part("training", "The training error", "hypothesis", label="training\nerror", gives_away="unless named")
PRESENT_VALUE = Part("now", "The present value")
BOUND = Part("bound", "The line that the mean stays under", "bound")
SAMPLES = Part("samples", "Each sample", gives_away="unless named")
MEAN = Part("mean", "The mean of the samples", gives_away="unless named")
_PARTS = {
    "leave-one-out": (ZONES, SUPPORT, LEFT_OUT, TITLE_WITH_ANSWER),
    "c": (SUPPORT, TEST, TRAINING, PRESENT_VALUE),
    "g": (SUPPORT, TEST, TRAINING, PRESENT_VALUE),
    "samples": (BOUND, SAMPLES, MEAN, TITLE_WITH_ANSWER),
}
PICTURES = {name: Picture(name, CHARTS[name], parts, covered=True) for name, parts in _PARTS.items()}
PICTURES["lift"] = lift.PICTURE


def show_leave_one_out(card: Card, result: MarginsResult, step: int, seek: Callable[[int], object]) -> None:
    card.set_texts(wording.leave_one_out_title(result.findings, step))
    if not result.findings.refits and (result.findings.refits_done or not result.findings.machine):
        card.plot.display(None, _paint_message, wording.no_refits(result.findings))
        return
    rows = result.findings.data.rows
    across = Axis(0.4 - rows / 60, rows + 0.6 + rows / 60, "rank by multiplier α", whole=True)
    up = Axis(LOWEST - 0.25, HIGHEST + 0.25, "label × score when left out", ticks=_SCORE_TICKS)
    card.plot.display(Axes(across, up, top=_ROOM_ABOVE), _paint_refits, result, step, seek)


def _paint_refits(canvas: Canvas, result: MarginsResult, step: int, seek: Callable[[int], object]) -> None:
    findings, left, right = result.findings, canvas.x.low, canvas.x.high
    assert findings.machine
    with canvas.part(ZONES):
        canvas.box(left, canvas.y.low, right, 0, "error", 0.16)
        canvas.box(left, 0, right, 1, "hypothesis", BAND_ALPHA)
        canvas.hline(0, "hypothesis", 2.4)
        # Clear of the dashed line, and of the points that lie at −1 and 1.
        x, anchor, shift = (right, 1, -6) if 2 * len(findings.machine.support) < findings.data.rows else (left, 0, 6)
        canvas.text(x, 0.6, "in the margin", "hypothesis", "strong", (anchor, 0.5), (shift, 0))
        canvas.text(x, -1.5, "wrong", "error", "strong", (anchor, 0.5), (shift, 0))
    with canvas.part(SUPPORT):
        edge = len(findings.machine.support) + 0.5
        canvas.vline(edge, SUPPORT.role, 2.2, "dashed")
        text = "support vectors end here"
        width = canvas.text_width(text, "strong")
        centred = canvas.pixel(edge, 0).x() - canvas.rect.left() - width / 2
        canvas.in_pixels().text(max(0, min(centred, canvas.width - width)), -3, text, SUPPORT.role, "strong", (0, 1))
    refits = findings.refits[: step or None]
    rows, places = np.array([refit.row for refit in refits], int), np.arange(1, len(refits) + 1)
    margins = np.clip([refit.margin for refit in refits], LOWEST, HIGHEST)
    size = float(np.clip(0.8 * canvas.width / findings.data.rows, 6, 20))
    with canvas.part(LEFT_OUT):
        if step:
            canvas.segments(step, canvas.y.low, step, canvas.y.high, "neutral", 1.4)
        canvas.examples(places, margins, findings.data.y[rows] > 0, size, "card" if size > 8 else None)
    canvas.hotspot(scrubber("left-out", "the point to leave out", step, 0, result.steps, seek))


def show_sweep(card: Card, result: MarginsResult, choose: Callable[[float], object]) -> None:
    scene, sweep = result.scene, result.findings.sweep
    values, by_c = swept_values(scene, result.findings.data), scene.chart == "c"
    card.set_texts(card.heading)
    most = max((share or 0 for swept in sweep for share in swept[1:]), default=1)
    across = Axis(values[0] / 1.3, values[-1] * 1.3, "slack penalty C" if by_c else "Gaussian sharpness g", log=True)
    top = min(1, math.ceil(4 * most + 0.01) / 4) if result.progress == 1 else 1
    up = Axis(-0.02 * top, 1.03 * top, "share of the points", percent=True)
    card.plot.display(Axes(across, up, right=_ROOM_FOR_NAMES), _paint_sweep, result, choose)


def _paint_sweep(canvas: Canvas, result: MarginsResult, choose: Callable[[float], object]) -> None:
    scene, ends = result.scene, []
    values, trained, tested, support = np.array(result.findings.sweep, dtype=float).reshape(-1, 4).T
    for shares, part in ((support, SUPPORT), (tested, TEST), (trained, TRAINING)):
        if (known := np.isfinite(shares)).any():
            with canvas.part(part):
                canvas.line(values, shares, part.role, 2.8, "dashed" if part is SUPPORT else "solid")
                canvas.dots(values[known], shares[known], part.role, 8)
            ends.append(End(shares[known][-1], part.label, part.role, part))
    name_ends(canvas, ends)
    g = scene.g if scene.kernel == "gaussian" else None
    now = scene.c if scene.chart == "c" else g
    if now and canvas.x.low <= now <= canvas.x.high:
        with canvas.part(PRESENT_VALUE):
            canvas.vline(now, "ink", 1.6, label="now")

    def go(x: float, y: float = 0) -> None:
        choose(min(max(x, canvas.x.low), canvas.x.high))

    tip = "Click or drag to choose a value"
    canvas.hotspot(Spot("value", tip, go, drag=go, nudge=lambda right, up: go((now or canvas.x.high) * 2.0**right)))


def show_samples(card: Card, result: MarginsResult) -> None:
    findings = result.findings
    card.set_texts(wording.samples_title(findings), wording.samples_note(result.scene, findings))
    if not len(findings.sample_shares):
        card.plot.display(None, _paint_message, wording.no_samples(result.scene, findings))
        return
    top = max(0.05, 1.08 * float(findings.sample_shares.max()))
    across = Axis(0, top, "share that are support vectors", percent=True)
    card.plot.display(
        Axes(across, Axis(0, top, "test error, from one point fewer", percent=True)), _paint_samples, result
    )


def _paint_samples(canvas: Canvas, result: MarginsResult) -> None:
    top, (shares, errors), means = canvas.x.high, result.findings.sample_shares.T, result.findings.means
    with canvas.part(BOUND):
        canvas.line((0, top), (0, top), "bound", 2.4, "dashed", label="bound on\nthe mean", at=0.85)
    with canvas.part(SAMPLES):
        canvas.dots(shares[errors <= shares], errors[errors <= shares], "neutral", 8, alpha=0.7, edge=None)
        canvas.dots(shares[errors > shares], errors[errors > shares], "error", 10, edge="error")
    with canvas.part(MEAN):
        if means:
            x, y, reach = means.support_share, means.test_error, 1.96 * means.standard_error
            canvas.segments(x, y - reach, x, y + reach, "ink", 2.4)
            canvas.dots(x, y, "ink", 17, "diamond")
            canvas.label(x, y, "mean", gap=14)


def show_lift(card: Card, result: MarginsResult, t: float) -> None:
    if result.scene.lifts:
        lift.show(card, result, t)
    else:
        card.set_texts(card.heading)
        card.plot.display(None, _paint_message, wording.NO_LIFT)


def _paint_message(canvas: Canvas, text: str) -> None:
    canvas.text(canvas.width / 2, canvas.height / 2, text, "muted", width=canvas.width - 8, lines=4)
