"""The fan of fits around their mean, and one sample whose points can be dragged."""

import math

import numpy as np

from shatterlab.engine.lab import Floats
from shatterlab.engine.labs.bias_variance import wording
from shatterlab.engine.labs.bias_variance.fan import GRID
from shatterlab.engine.labs.bias_variance.result import FanResult
from shatterlab.engine.text.formula_text import with_formulas
from shatterlab.gui.plotting import NOTE_WITH_ANSWER, Axes, Axis, Canvas, Card, Part, Picture
from shatterlab.gui.plotting.motion import eased

from . import marks
from .gestures import BiasVarianceGestures

TARGET = Part("target", "The target")
SAMPLE = Part("sample", "This sample's points")
FIT = Part("fit", "The fit to this sample", "hypothesis")
MISS = Part("miss", "Where the first fit misses the target", "error", "line", "gap to the target")
FITS = Part("fits", "The other fits", "hypothesis", "line", "other fits", 0.4)
MEAN = Part("mean", "The mean fit", "accent", gives_away=True)
BIAS = Part("bias", "The gap between the mean fit and the target", "error", "fill", "bias", 0.5, gives_away=True)
_SPREAD_LABEL = with_formulas(r"spread: $\pm\sqrt{\text{variance}}$", "spread: ± √variance")
SPREAD = Part("variance", "The spread of the fits", "hypothesis", "fill", _SPREAD_LABEL, 0.16, gives_away=True)
STAGE = Picture("stage", "The fits", (TARGET, SAMPLE, FIT, MISS, FITS, MEAN, BIAS, SPREAD, NOTE_WITH_ANSWER))

MOST_HANDLES = 100


def show(card: Card, result: FanResult, t: float, gestures: BiasVarianceGestures) -> None:
    scene, step = result.scene, math.ceil(t)
    note = wording.fan_note(scene, result.simulation)
    card.set_texts(wording.fan_title(scene, step, len(result.fan.fits)), note, "Drag a point" if step else "")
    top = max(2, math.ceil(1 + 2 * scene.noise))
    room = marks.legend_room(card, (FITS, BIAS, SPREAD))
    axes = Axes(Axis(-1, 1, "x"), Axis(-top, top, "y"), top=room)
    card.plot.display(axes, _paint, result, t, gestures)


def _paint(canvas: Canvas, result: FanResult, t: float, gestures: BiasVarianceGestures) -> None:
    fan, simulation, step, scale = result.fan, result.simulation, math.ceil(t), marks.line_scale(canvas)
    ended = step == result.steps
    entries = _paint_many_fits(canvas, result, t) if step > 1 else []
    with canvas.part(TARGET):
        canvas.line(GRID, fan.target, TARGET.role, 3 * scale, label="target f", at=0.75)
    if step > 1:
        with canvas.part(MEAN):
            name = "mean fit ḡ" if ended and simulation.has_mean else "average so far"
            canvas.line(GRID, _mean(result, t), MEAN.role, 4.4 * scale, label=name, at=0.95)
    if t == 1:
        entries.append(MISS)
        with canvas.part(MISS):
            canvas.segments(GRID[1::2], fan.fits[0, 1::2], GRID[1::2], fan.target[1::2], MISS.role, 1.6)
    if step:
        _paint_sample(canvas, result, result.row(step), 1 if ended else eased(t, 0.2, 0.8), gestures)
    marks.paint_legend(canvas, entries)


def _paint_many_fits(canvas: Canvas, result: FanResult, t: float) -> list[Part]:
    """The fits so far, with their spread and bias where those exist. Returns their entries for the legend."""
    fan, simulation, step = result.fan, result.simulation, math.ceil(t)
    entries = [FITS if canvas.shows(FIT) else FITS._replace(label="fits")]
    if step == result.steps and not simulation.infinite:
        entries.append(SPREAD)
        with canvas.part(SPREAD):
            fill = marks.VARIANCE if canvas.lights(SPREAD) else SPREAD
            _between(canvas, fan.mean - fan.deviation, fan.mean + fan.deviation, fill)
    with canvas.part(FITS):
        _paint_fits(canvas, fan.fits[: step - 1], len(result.scene.curve_fitting.powers) < 3)
    if simulation.has_mean:
        entries.insert(1, BIAS)
        with canvas.part(BIAS):
            _between(canvas, _mean(result, t), fan.target, BIAS)
    return entries


def _mean(result: FanResult, t: float) -> Floats:
    fan, step = result.fan, math.ceil(t)
    before, after = fan.means[step - 2], fan.mean if step == result.steps else fan.means[step - 1]
    mean: Floats = before + eased(t, 0.5) * (after - before)
    return mean


def _between(canvas: Canvas, one: Floats, other: Floats, fill: Part) -> None:
    outline = np.concatenate([one, other[::-1]]).clip(20 * canvas.y.low, 20 * canvas.y.high)
    canvas.polygon(np.concatenate([GRID, GRID[::-1]]), outline, fill.role, fill.alpha)


def _paint_fits(canvas: Canvas, fits: Floats, straight: bool) -> None:
    every = len(GRID) - 1 if straight else 2
    x, y = np.broadcast_arrays(GRID[::every], fits[:, ::every])
    seen = (np.minimum(y[:, :-1], y[:, 1:]) < canvas.y.high) & (np.maximum(y[:, :-1], y[:, 1:]) > canvas.y.low)
    ends = x[:, :-1][seen], y[:, :-1][seen], x[:, 1:][seen], y[:, 1:][seen]
    canvas.segments(*ends, FITS.role, 1.2, alpha=max(0.28, 0.7 - 0.02 * len(fits)), background=True)


def _paint_sample(canvas: Canvas, result: FanResult, row: int, grown: float, gestures: BiasVarianceGestures) -> None:
    fan, m, scale = result.fan, result.scene.m, marks.line_scale(canvas)
    with canvas.part(FIT):
        drawn = round(grown * len(GRID))
        name = "your fit h" if fan.own == row else "this fit h"
        canvas.line(GRID[:drawn], fan.fits[row, :drawn], FIT.role, 3 * scale, label=name if grown == 1 else "", at=0.1)
    with canvas.part(SAMPLE):
        size = scale * (15 if m <= 10 else 11 if m <= 40 else 7)
        canvas.dots(fan.x[row], fan.y[row], "card", size, edge="ink", width=size / 6)
        for number in range(min(m, MOST_HANDLES)):
            y = max(canvas.y.low, min(canvas.y.high, fan.y[row, number]))
            canvas.handle(fan.x[row, number], y, gestures.point(fan, row, number))
