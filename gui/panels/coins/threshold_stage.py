"""Every threshold's training error beside its true error, the gaps between them, and the sample underneath."""

import math

import numpy as np

from shatterlab.engine.labs.coins import wording
from shatterlab.engine.labs.coins.result import ThresholdGapResult
from shatterlab.engine.labs.coins.thresholds import Gap, ThresholdSnapshot
from shatterlab.engine.text import words
from shatterlab.gui.plotting import Axes, Axis, Canvas, Card, Part, Picture
from shatterlab.gui.plotting.motion import eased
from shatterlab.gui.widgets.theme import Role

from .gestures import CoinsGestures
from .scatter import paint_sample

BAND = Part("band", "Within ε of the true error", "accent")
SAMPLES = Part("samples", "The sample")
TRUE = Part("true", "The true error of each threshold")
TRAINING = Part("training", "The training error of each threshold", "hypothesis")
FIXED = Part("fixed", "The fixed threshold")
FIXED_GAP = FIXED._replace(gives_away=True)
WORST = Part("worst", "The worst gap", "error", gives_away=True)
ERM = Part("erm", "ERM's choice", "hypothesis", gives_away=True)
TARGET = Part("target", "The target")
STAGE = Picture("stage", "One trial", (BAND, SAMPLES, TRUE, TRAINING, FIXED, FIXED_GAP, WORST, ERM, TARGET))

_SAMPLE_GAP = 12  # design pixels between the errors and the sample
_FLOOR = 0.26  # of the errors' range: the room under 0, for the sample


def show(card: Card, result: ThresholdGapResult, t: float, gestures: CoinsGestures) -> None:
    scene = result.scene
    card.set_texts(*wording.thresholds_heading(scene, math.ceil(t)))
    # Two ranges only, so that it holds still in play, and while the target is dragged near the middle.
    snapshot = scene.thresholds.snapshot(result.x, result.positive)
    top = 0.75 if max(snapshot.training.max() - 0.1, *scene.thresholds.error([0, 1])) <= 0.6 else 1.02
    ticks = tuple((share / 100, f"{share}%") for share in range(0, 101, 25))
    axes = Axes(Axis(0, 1, "threshold t"), Axis(-_FLOOR * top, top, "error", ticks=ticks))
    card.plot.display(axes, _paint, result, t, gestures)


def _paint(canvas: Canvas, result: ThresholdGapResult, t: float, gestures: CoinsGestures) -> None:
    scene, step = result.scene, math.ceil(t)
    snapshot, corners = result.snapshot(step), np.array([0, scene.target, 1])
    errors, floor = scene.thresholds.error(corners), canvas.pixel(0, 0).y() - canvas.rect.top()
    field = canvas.tile(0, 0, canvas.width, floor, canvas.x, Axis(0, canvas.y.high))
    with canvas.part(BAND):
        above, below = errors + scene.epsilon, errors - scene.epsilon
        field.polygon([*corners, *corners[::-1]], [*above, *below[::-1]], "selection", 0.9)
        field.line(corners, above, BAND.role, 1, alpha=0.5, label=f"within ε = {words.decimal(scene.epsilon)}", at=0.3)
    canvas.segments(0, 0, 1, 0, "neutral", 1)
    with canvas.part(SAMPLES):
        lane_height = canvas.height - floor - _SAMPLE_GAP - 2
        lane = canvas.tile(0, floor + _SAMPLE_GAP, canvas.width, lane_height, canvas.x, Axis(0, 1))
        paint_sample(lane, result.x[:step], result.positive[:step], t)
    with canvas.part(TRUE):
        field.line(corners, errors, width=2.6, label="noisy-label error" if scene.noise else "true error", at=0.08)
    if snapshot:
        with canvas.part(TRAINING):
            _paint_training(field, snapshot, result.snapshot(step - 1) if t < step else None, eased(t))
    with canvas.part(FIXED):
        canvas.segments(scene.threshold, 0, scene.threshold, scene.thresholds.fixed_error, "neutral", 1.2, "dotted")
        canvas.dots(scene.threshold, 0, "card", 13, "diamond", "ink", 2)
        canvas.handle(scene.threshold, 0, gestures.threshold("threshold", scene.threshold))
        if snapshot and canvas.shows(FIXED_GAP):
            with canvas.part(FIXED_GAP):
                canvas.label(scene.threshold, 0, f"fixed: gap {words.decimal(snapshot.fixed.size)}")
        else:
            canvas.label(scene.threshold, 0, "fixed")
        if snapshot:
            _paint_gap(field, snapshot.fixed, "ink", 3)
    if snapshot:
        with canvas.part(WORST):
            _paint_gap(field, snapshot.worst, WORST.role, 6)
            middle = min(field.y.high, (snapshot.worst.training + snapshot.worst.expected) / 2)
            field.label(snapshot.worst.t, middle, f"worst gap {words.decimal(snapshot.worst.size)}", WORST.role)
        with canvas.part(ERM):
            if scene.noise:  # without it, ERM is next to the target
                _paint_gap(field, snapshot.erm, ERM.role, 3)
                field.dots(snapshot.erm.t, snapshot.erm.training, ERM.role, 13)
                field.label(snapshot.erm.t, snapshot.erm.training, "ERM", ERM.role)
    with canvas.part(TARGET):
        canvas.segments(scene.target, canvas.y.low, scene.target, scene.noise, "ink", 1.2, "dotted")
        if snapshot and scene.noise:
            _paint_gap(field, snapshot.best, "ink", 3)
        canvas.dots(scene.target, 0, "ink", 15, "diamond")
        canvas.handle(scene.target, 0, gestures.threshold("target", scene.target))
        canvas.label(scene.target, 0, "target")


def _paint_training(field: Canvas, snapshot: ThresholdSnapshot, before: ThresholdSnapshot | None, done: float) -> None:
    heights = snapshot.training
    if before:
        earlier = before.training[np.searchsorted(before.ends[1:-1], snapshot.ends[:-1], "right")]
        heights = earlier + done * (heights - earlier)
    xs, ys = np.repeat(snapshot.ends, 2)[1:-1], np.repeat(heights, 2)
    field.line(xs, ys, TRAINING.role, 2.4, label="training error", at=0.85)


def _paint_gap(field: Canvas, gap: Gap, role: Role, width: float) -> None:
    half = width / 2 / field.width
    field.boxes(gap.t - half, gap.training, gap.t + half, gap.expected, role)
    field.dots(gap.t, [gap.training, gap.expected], role, width + 4, edge=role)
