"""The risk of each model in its parts, and the weights that are fitted to many features."""

import math

import numpy as np

from shatterlab.engine.labs.bias_variance import wording
from shatterlab.engine.labs.bias_variance.result import DescentResult, FanResult
from shatterlab.engine.labs.bias_variance.study import Study
from shatterlab.engine.text import words
from shatterlab.gui.plotting.axes import Axes, Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card

from . import marks
from .gestures import BiasVarianceGestures
from .marks import KeyEntry

_LEAST_ROW, _MOST_ROW = 38, 190
_WEIGHTS_KEY = (
    KeyEntry("truth", "true", "ink", "line"),
    KeyEntry("fits", "fitted to each of a few samples", "hypothesis", "dot"),
)


def show_parts(card: Card, result: FanResult, gestures: BiasVarianceGestures) -> None:
    card.say(f"Risk of each model, on {words.count(result.scene.m, 'point')}", hint="Click a model to fit it")
    risks = [study.parts.risk for study in result.models.values() if not study.infinite] or [1]
    top = max(0.2, math.ceil(5.25 * max(risk for risk in risks if risk <= 3 * risks[0])) / 5)
    axes = Axes(
        Axis(0, top, "risk: the mean squared error"),
        Axis(0, 1, hidden=True),
        top=8 + marks.key_room(card, _key(result)),
    )
    card.plot.display(axes, _paint_parts, result, gestures)


def _key(result: FanResult) -> list[KeyEntry]:
    return [*marks.RISK_PARTS[: 3 if result.scene.noise else 2], *marks.simulated_key(list(result.models.values()))]


def _paint_parts(canvas: Canvas, result: FanResult, gestures: BiasVarianceGestures) -> None:
    own, models = result.scene.curve_fitting.powers, list(result.models)
    count = max(1, min(len(models), int(canvas.height // _LEAST_ROW)))
    first = max(0, min(models.index(own) - count // 2, len(models) - count))  # those nearest to the chosen one
    height = min(_MOST_ROW, canvas.height / count)
    for place, powers in enumerate(models[first : first + count]):
        top = (canvas.height - height * count) / 2 + height * place
        row = canvas.tile(0, top, canvas.width, height, canvas.x, Axis(height, 0))
        study, name = result.models[powers], wording.model_name(powers)
        _paint_model(row, study, name, powers == own)
        row.region(gestures.model(powers, wording.study_tip(name, study)))
    marks.paint_key(canvas, _key(result))


def _paint_model(row: Canvas, study: Study, name: str, chosen: bool) -> None:
    thick = min(row.height - 25, max(30, 0.45 * row.height))
    top, right = (row.height - thick) / 2 + 9, row.x.high
    middle, size = top + thick / 2, 17 if row.height > 70 else 15
    if chosen:
        with row.part("chosen", "The chosen model"):
            row.box(0, max(0, top - 29), right, min(row.height, top + thick + 7), "selection", radius=5)
    with row.part("names", "The models' names"):
        row.text(0, top - 1, name, "ink", "strong" if chosen else "small", (0, 1), (5, 0), size=size)
    with row.part("totals", "The risks"):
        row.text(right, top - 1, wording.risk_label(study), "ink", "strong", (1, 1), (-5, 0), size=size)
    start = 0.0
    for value, entry in zip(study.parts, marks.RISK_PARTS, strict=True):
        if value > 0 and start < right:
            with row.part(entry.part, marks.TITLES[entry.part]):
                end, text = min(right, start + value), words.decimal(value)
                row.box(
                    start, top, end, top + thick, entry.role, entry.alpha, hatch="card" if value == math.inf else None
                )
                if thick >= 18 and (end - start) / right * row.width > row.text_width(text) * size / 15 + 12:
                    row.text((start + end) / 2, middle, text, size=size)
            start += value
    with row.part("simulated", marks.TITLES["simulated"]):
        if study.parts.risk > right:
            row.text(right, middle, "→", "ink", "strong", (1, 0.5), (-3, 0))
        elif study.heavy_tailed:
            row.dots(study.simulated.risk, middle, "card", 9, edge="ink", width=1.6)
        else:
            if study.interval:
                row.segments(study.interval[0], middle, study.interval[1], middle, width=1.5)
            row.dots(study.simulated.risk, middle, "ink", 11)


def show_weights(card: Card, result: DescentResult, t: float) -> None:
    p = math.ceil(t)
    card.say(f"The weights fitted with p = {p}")
    x = Axis(0, result.steps + 1, "feature", whole=True)
    axes = Axes(x, Axis(-0.8, 1.2, "weight"), top=marks.key_room(card, _WEIGHTS_KEY))
    card.plot.display(axes, _paint_weights, result, p)


def _paint_weights(canvas: Canvas, result: DescentResult, p: int) -> None:
    places, weight = np.arange(1, result.steps + 1), marks.weight(canvas)
    if p < result.steps:
        with canvas.part("unused", "The features that are left out"):
            canvas.box(p + 0.5, canvas.y.low, canvas.x.high, canvas.y.high, "density")
            if (result.steps - p) / canvas.x.high * canvas.width > 70:
                canvas.text((p + canvas.x.high) / 2, canvas.y.high, "left out", "muted", anchor=(0.5, 0), offset=(0, 6))
    if p and (study := result.by_p.get(p)):
        with canvas.part("fits", marks.TITLES["fits"]):
            xs, ys = np.broadcast_arrays(places[:p], study.first_fits)
            canvas.dots(xs.ravel(), ys.ravel(), "hypothesis", 5 * weight, edge=None, alpha=0.5)
            if beyond := int(((ys > canvas.y.high) | (ys < canvas.y.low)).sum()):
                canvas.text(
                    0, canvas.y.low, f"{beyond} off the chart", "hypothesis", "strong", (0, 1), (6, -4), backed=True
                )
    with canvas.part("truth", marks.TITLES["truth"]):
        canvas.line(np.add.outer(places, (-0.5, 0.5)).ravel(), result.true_weights.repeat(2), width=2.2 * weight)
    marks.paint_key(canvas, _WEIGHTS_KEY)
