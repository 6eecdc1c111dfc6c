"""Every threshold's training error beside its true error, the gaps between them, and the sample underneath."""

import math

import numpy as np

from shatterlab.engine.labs.coins import wording
from shatterlab.engine.labs.coins.result import ThresholdResult
from shatterlab.engine.labs.coins.thresholds import Gap, Sighting
from shatterlab.engine.text import words
from shatterlab.gui.plotting.axes import Axes, Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.plotting.motion import eased
from shatterlab.gui.widgets.theme import Role

from .gestures import CoinsGestures
from .scatter import paint_sample

_FLOOR = 0.26  # of the errors' range: the room under 0, for the sample


def show(card: Card, result: ThresholdResult, t: float, concealed: bool, gestures: CoinsGestures) -> None:
    scene = result.scene
    card.say(*wording.thresholds_heading(scene, math.ceil(t)))
    # Two ranges only, so that it holds still in play, and while the target is dragged near the middle.
    seen = scene.world.sight(result.x, result.positive)
    top = 0.75 if max(seen.training.max() - 0.1, *scene.world.error([0, 1])) <= 0.6 else 1.02
    ticks = tuple((share / 100, f"{share}%") for share in range(0, 101, 25))
    axes = Axes(Axis(0, 1, "threshold t"), Axis(-_FLOOR * top, top, "error", ticks=ticks))
    card.plot.display(axes, _paint, result, t, concealed, gestures)


def _paint(canvas: Canvas, result: ThresholdResult, t: float, concealed: bool, gestures: CoinsGestures) -> None:
    scene, step = result.scene, math.ceil(t)
    seen, corners = result.sighting(step), np.array([0, scene.target, 1])
    errors, floor = scene.world.error(corners), canvas.pixel(0, 0).y() - canvas.rect.top()
    field = canvas.tile(0, 0, canvas.width, floor, canvas.x, Axis(0, canvas.y.high))
    with canvas.part("band", "Within ε of the true error"):
        above, below = errors + scene.epsilon, errors - scene.epsilon
        field.polygon([*corners, *corners[::-1]], [*above, *below[::-1]], "selection", 0.9)
        field.line(corners, above, "accent", 1, alpha=0.5, label=f"within ε = {words.decimal(scene.epsilon)}", at=0.3)
    canvas.segments(0, 0, 1, 0, "neutral", 1)
    with canvas.part("samples", "The sample"):
        lane = canvas.tile(0, floor + 12, canvas.width, canvas.height - floor - 14, canvas.x, Axis(0, 1))
        paint_sample(lane, result.x[:step], result.positive[:step], t)
    with canvas.part("true", "The true error of each threshold"):
        field.line(corners, errors, width=2.6, label=wording.error_name(scene), at=0.08)
    if seen:
        with canvas.part("training", "The training error of each threshold"):
            _paint_training(field, seen, result.sighting(step - 1) if t < step else None, eased(t))
    with canvas.part("fixed", "The fixed threshold"):
        canvas.segments(scene.threshold, 0, scene.threshold, scene.world.fixed_error, "neutral", 1.2, "dotted")
        canvas.dots(scene.threshold, 0, "card", 13, "diamond", "ink", 2)
        canvas.handle(scene.threshold, 0, gestures.threshold("threshold", scene.threshold))
        canvas.label(scene.threshold, 0, wording.fixed_label(None if concealed or not seen else seen.fixed.size))
        if seen:
            _paint_gap(field, seen.fixed, "ink", 3)
    if seen and not concealed:
        with canvas.part("worst", "The worst gap"):
            _paint_gap(field, seen.worst, "error", 6)
            middle = min(field.y.high, (seen.worst.training + seen.worst.expected) / 2)
            field.label(seen.worst.t, middle, f"worst gap {words.decimal(seen.worst.size)}", "error")
        with canvas.part("erm", "ERM's choice"):
            if scene.noise:  # without it, ERM is next to the target
                _paint_gap(field, seen.erm, "hypothesis", 3)
                field.dots(seen.erm.t, seen.erm.training, "hypothesis", 13)
                field.label(seen.erm.t, seen.erm.training, "ERM", "hypothesis")
    with canvas.part("target", "The target"):
        canvas.segments(scene.target, canvas.y.low, scene.target, scene.noise, "ink", 1.2, "dotted")
        if seen and scene.noise:
            _paint_gap(field, seen.best, "ink", 3)
        canvas.dots(scene.target, 0, "ink", 15, "diamond")
        canvas.handle(scene.target, 0, gestures.threshold("target", scene.target))
        canvas.label(scene.target, 0, "target")


def _paint_training(field: Canvas, seen: Sighting, before: Sighting | None, done: float) -> None:
    heights = seen.training
    if before:
        earlier = before.training[np.searchsorted(before.ends[1:-1], seen.ends[:-1], "right")]
        heights = earlier + done * (heights - earlier)
    xs, ys = np.repeat(seen.ends, 2)[1:-1], np.repeat(heights, 2)
    field.line(xs, ys, "hypothesis", 2.4, label="training error", at=0.85)


def _paint_gap(field: Canvas, gap: Gap, role: Role, width: float) -> None:
    half = width / 2 / field.width
    field.boxes(gap.t - half, gap.training, gap.t + half, gap.expected, role)
    field.dots(gap.t, [gap.training, gap.expected], role, width + 4, edge=role)
