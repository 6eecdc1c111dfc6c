"""The risk of each model in its parts, and the weights that are fitted to many features."""

import math

import numpy as np

from shatterlab.engine.labs.bias_variance import wording
from shatterlab.engine.labs.bias_variance.result import DescentResult, FanResult
from shatterlab.engine.labs.bias_variance.simulation import Simulation
from shatterlab.engine.text import words
from shatterlab.gui.plotting import Axes, Axis, Canvas, Card, Part, Picture
from shatterlab.gui.widgets.theme import Role

from . import marks
from .gestures import BiasVarianceGestures

CHOSEN = Part("chosen", "The chosen model", "selection")
NAMES = Part("names", "The models' names")
TOTALS = Part("totals", "The risks", gives_away="unless named")
RISK_PARTS = tuple(map(marks.in_chart, marks.RISK_PARTS))
SIMULATED = marks.in_chart(marks.SIMULATED)
MODEL_RISKS = Picture("parts", "Risk of each model", (CHOSEN, NAMES, TOTALS, *RISK_PARTS, SIMULATED), covered=True)

UNUSED = Part("unused", "The features that are left out", "density")
TRUTH = Part("truth", "The true weights", "ink", "line", "true")
FITS = Part("fits", "The fits", "hypothesis", "dot", "fitted to each of a few samples", gives_away="unless named")
WEIGHTS = Picture("weights", "Fitted weights", (UNUSED, TRUTH, FITS), covered=True)

# In design pixels.
_LEAST_ROW, _MOST_ROW, _LARGE_TYPE_ROW = 38, 190, 70  # heights, for one model
_NAME_HEIGHT = 25  # over its bar
_USUAL_BAR, _LABELLED_BAR = 30, 18  # thicknesses
_LEFT_OUT_WIDTH = 70  # that those words need


def show_model_risks(card: Card, result: FanResult, t: float, gestures: BiasVarianceGestures) -> None:
    card.set_texts(f"Risk of each model, on {words.count(result.scene.m, 'point')}", hint="Click a model to fit it")
    risks = [simulation.parts.risk for simulation in result.models.values() if not simulation.infinite] or [1]
    top = max(0.2, math.ceil(5.25 * max(risk for risk in risks if risk <= 3 * risks[0])) / 5)
    x, room = Axis(0, top, "risk: the mean squared error"), marks.legend_room(card, _entries(result))
    card.plot.display(Axes(x, Axis(0, 1, hidden=True), top=8 + room), _paint_model_risks, result, gestures)


def _entries(result: FanResult) -> list[Part]:
    fills = RISK_PARTS if result.scene.noise else RISK_PARTS[:2]
    return [*fills, *marks.simulated_entries(SIMULATED, list(result.models.values()))]


def _paint_model_risks(canvas: Canvas, result: FanResult, gestures: BiasVarianceGestures) -> None:
    own, models = result.scene.curve_fitting.powers, list(result.models)
    count = max(1, min(len(models), int(canvas.height // _LEAST_ROW)))
    first = max(0, min(models.index(own) - count // 2, len(models) - count))  # those nearest to the chosen one
    height = min(_MOST_ROW, canvas.height / count)
    for place, powers in enumerate(models[first : first + count]):
        top = (canvas.height - height * count) / 2 + height * place
        row = canvas.tile(0, top, canvas.width, height, canvas.x, Axis(height, 0))
        simulation, name = result.models[powers], wording.model_name(powers)
        _paint_model(row, simulation, name, powers == own)
        tip = name if canvas.conceals(TOTALS) else wording.model_tip(name, simulation)
        row.hotspot(gestures.model(powers, tip))
    marks.paint_legend(canvas, _entries(result))


def _paint_model(row: Canvas, simulation: Simulation, name: str, chosen: bool) -> None:
    thick = min(row.height - _NAME_HEIGHT, max(_USUAL_BAR, 0.45 * row.height))
    top, right = (row.height - thick) / 2 + 9, row.x.high
    middle, size = top + thick / 2, 17 if row.height > _LARGE_TYPE_ROW else 15
    if chosen:
        with row.part(CHOSEN):
            row.box(0, max(0, top - _NAME_HEIGHT - 4), right, min(row.height, top + thick + 7), CHOSEN.role, radius=5)
    with row.part(NAMES):
        row.text(0, top - 1, name, "ink", "strong" if chosen else "small", (0, 1), (5, 0), size=size)
    with row.part(TOTALS):
        row.text(right, top - 1, wording.risk_label(simulation), "ink", "strong", (1, 1), (-5, 0), size=size)
    start = 0.0
    for value, part in zip(simulation.parts, RISK_PARTS, strict=True):
        if value > 0 and start < right:
            with row.part(part):
                end, text = min(right, start + value), words.decimal(value)
                hatch: Role | None = "card" if value == math.inf else None
                row.box(start, top, end, top + thick, part.role, part.alpha, hatch=hatch)
                if thick >= _LABELLED_BAR and (end - start) / right * row.width > row.text_width(text) * size / 15 + 12:
                    row.text((start + end) / 2, middle, text, size=size)
            start += value
    with row.part(SIMULATED):
        if simulation.parts.risk > right:
            row.text(right, middle, "→", "ink", "strong", (1, 0.5), (-3, 0))
        elif simulation.heavy_tailed:
            row.dots(simulation.simulated.risk, middle, "card", 9, edge="ink", width=1.6)
        else:
            if simulation.interval:
                row.segments(simulation.interval[0], middle, simulation.interval[1], middle, width=1.5)
            row.dots(simulation.simulated.risk, middle, "ink", 11)


def show_weights(card: Card, result: DescentResult, t: float, gestures: BiasVarianceGestures) -> None:
    p = math.ceil(t)
    card.set_texts(f"The weights fitted with p = {p}")
    x = Axis(0, result.steps + 1, "feature", whole=True)
    axes = Axes(x, Axis(-0.8, 1.2, "weight"), top=marks.legend_room(card, (TRUTH, FITS)))
    card.plot.display(axes, _paint_weights, result, p)


def _paint_weights(canvas: Canvas, result: DescentResult, p: int) -> None:
    places, scale = np.arange(1, result.steps + 1), marks.line_scale(canvas)
    if p < result.steps:
        with canvas.part(UNUSED):
            canvas.box(p + 0.5, canvas.y.low, canvas.x.high, canvas.y.high, UNUSED.role)
            if (result.steps - p) / canvas.x.high * canvas.width > _LEFT_OUT_WIDTH:
                canvas.text((p + canvas.x.high) / 2, canvas.y.high, "left out", "muted", anchor=(0.5, 0), offset=(0, 6))
    if p and (simulation := result.by_p.get(p)):
        with canvas.part(FITS):
            xs, ys = np.broadcast_arrays(places[:p], simulation.first_fits)
            canvas.dots(xs.ravel(), ys.ravel(), FITS.role, 5 * scale, edge=None, alpha=0.5)
            if beyond := int(((ys > canvas.y.high) | (ys < canvas.y.low)).sum()):
                text = f"{beyond} off the chart"
                canvas.text(0, canvas.y.low, text, FITS.role, "strong", (0, 1), (6, -4), backed=True)
    with canvas.part(TRUTH):
        canvas.line(np.add.outer(places, (-0.5, 0.5)).ravel(), result.true_weights.repeat(2), width=2.2 * scale)
    marks.paint_legend(canvas, (TRUTH, FITS))
