"""The fan of fits around their mean, and one sample whose points can be dragged."""

import math

import numpy as np

from shatterlab.engine.lab import Floats
from shatterlab.engine.labs.bias_variance import wording
from shatterlab.engine.labs.bias_variance.fan import GRID
from shatterlab.engine.labs.bias_variance.result import FanResult
from shatterlab.gui.plotting.axes import Axes, Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.plotting.motion import eased

from . import marks
from .gestures import BiasVarianceGestures
from .marks import KeyEntry

MOST_HANDLES = 100

_FITS = KeyEntry("fits", "other fits", "hypothesis", "line", 0.4)
_MISS = KeyEntry("miss", "gap to the target", "error", "line")
_GAP = KeyEntry("bias", "bias", "error", "fill", 0.5)
_BAND = KeyEntry("variance", "spread: ± √variance", "hypothesis", "fill", 0.16)


def show(card: Card, result: FanResult, t: float, concealed: bool, gestures: BiasVarianceGestures) -> None:
    scene, step = result.scene, math.ceil(t)
    note = "" if concealed else wording.fan_note(scene, result.study)
    card.say(wording.fan_title(scene, step, len(result.fan.fits)), note, "Drag a point" if step else "")
    top = max(2, math.ceil(1 + 2 * scene.noise))
    room = marks.key_room(card, (_FITS, _GAP, _BAND))
    axes = Axes(Axis(-1, 1, "x"), Axis(-top, top, "y"), top=room)
    card.plot.display(axes, _paint, result, t, concealed, gestures)


def _paint(canvas: Canvas, result: FanResult, t: float, concealed: bool, gestures: BiasVarianceGestures) -> None:
    fan, study, step, weight = result.fan, result.study, math.ceil(t), marks.weight(canvas)
    ended = step == result.steps
    mean = None if concealed or step < 2 else _mean(result, t)
    gap, band = mean is not None and study.has_mean, mean is not None and ended and not study.infinite
    if band:
        with canvas.part("variance", "The spread of the fits"):
            lit = canvas.lights("variance")
            _between(canvas, fan.mean - fan.deviation, fan.mean + fan.deviation, marks.VARIANCE if lit else _BAND)
    if step > 1:
        with canvas.part("fits", "The other fits"):
            _paint_fits(canvas, fan.fits[: step - 1], len(result.scene.curve_fitting.powers) < 3)
    if gap and mean is not None:
        with canvas.part("bias", "The gap between the mean fit and the target"):
            _between(canvas, mean, fan.target, _GAP)
    with canvas.part("target", "The target"):
        canvas.line(GRID, fan.target, "ink", 3 * weight, label="target f", at=0.75)
    if mean is not None:
        with canvas.part("mean", "The mean fit"):
            name = "mean fit ḡ" if ended and study.has_mean else "average so far"
            canvas.line(GRID, mean, "accent", 4.4 * weight, label=name, at=0.95)
    if t == 1:
        with canvas.part("miss", "Where the first fit misses the target"):
            canvas.segments(GRID[1::2], fan.fits[0, 1::2], GRID[1::2], fan.target[1::2], "error", 1.6)
    if step:
        _paint_sample(canvas, result, result.row(step), 1 if ended else eased(t, 0.2, 0.8), gestures)
    fits = _FITS if canvas.shows("fit") else _FITS._replace(text="fits")
    marks.paint_key(canvas, [*[_MISS] * bool(t == 1), *[fits] * (step > 1), *[_GAP] * gap, *[_BAND] * band])


def _mean(result: FanResult, t: float) -> Floats:
    fan, step = result.fan, math.ceil(t)
    before, after = fan.means[step - 2], fan.mean if step == result.steps else fan.means[step - 1]
    mean: Floats = before + eased(t, 0.5) * (after - before)
    return mean


def _between(canvas: Canvas, one: Floats, other: Floats, fill: KeyEntry) -> None:
    outline = np.concatenate([one, other[::-1]]).clip(20 * canvas.y.low, 20 * canvas.y.high)
    canvas.polygon(np.concatenate([GRID, GRID[::-1]]), outline, fill.role, fill.alpha)


def _paint_fits(canvas: Canvas, fits: Floats, straight: bool) -> None:
    every = len(GRID) - 1 if straight else 2
    x, y = np.broadcast_arrays(GRID[::every], fits[:, ::every])
    seen = (np.minimum(y[:, :-1], y[:, 1:]) < canvas.y.high) & (np.maximum(y[:, :-1], y[:, 1:]) > canvas.y.low)
    ends = x[:, :-1][seen], y[:, :-1][seen], x[:, 1:][seen], y[:, 1:][seen]
    canvas.segments(*ends, "hypothesis", 1.2, alpha=max(0.28, 0.7 - 0.02 * len(fits)))


def _paint_sample(canvas: Canvas, result: FanResult, row: int, grown: float, gestures: BiasVarianceGestures) -> None:
    fan, m, weight = result.fan, result.scene.m, marks.weight(canvas)
    with canvas.part("fit", "The fit to this sample"):
        drawn = round(grown * len(GRID))
        name = "your fit h" if fan.own == row else "this fit h"
        canvas.line(
            GRID[:drawn], fan.fits[row, :drawn], "hypothesis", 3 * weight, label=name if grown == 1 else "", at=0.1
        )
    with canvas.part("sample", "This sample's points"):
        size = weight * (15 if m <= 10 else 11 if m <= 40 else 7)
        canvas.dots(fan.x[row], fan.y[row], "card", size, edge="ink", width=size / 6)
        for number in range(min(m, MOST_HANDLES)):
            y = max(canvas.y.low, min(canvas.y.high, fan.y[row, number]))
            canvas.handle(fan.x[row, number], y, gestures.point(fan, row, number))
