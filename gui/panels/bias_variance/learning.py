"""Learning curves: risk against the number of points."""

import math
from collections.abc import Sequence

import numpy as np

from shatterlab.engine.labs.bias_variance import comparisons, wording
from shatterlab.engine.labs.bias_variance.result import DescentResult, FanResult
from shatterlab.engine.labs.bias_variance.study import Study
from shatterlab.gui.plotting.axes import Axes, Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.widgets.theme import Role

from . import descent, marks
from .gestures import BiasVarianceGestures
from .marks import KeyEntry

_HINT = "Click or drag to choose m"
_EXACT = KeyEntry("exact", "exact", "ink", "line")


def show_models(card: Card, result: FanResult, gestures: BiasVarianceGestures) -> None:
    card.say("Risk as the sample grows", hint=_HINT)
    reach = comparisons.curve_sizes(result.scene.curve_fitting)[-1].m
    ticks = tuple((m, f"{m:,}") for m in ((1, 2, 4, 10, 30, 100) if reach <= 100 else (1, 3, 10, 100, 1000)))
    x, y = Axis(1, reach, "points m", log=True, ticks=ticks), Axis(0, 2 * (1 + result.scene.noise**2), "risk")
    card.plot.display(Axes(x, y, top=marks.key_room(card, _models_key(result))), _paint_models, result, gestures)


def _models_key(result: FanResult) -> list[KeyEntry]:
    studies = [*result.learning, *result.rival_learning]
    return [*[_EXACT] * any(study.exact for study in studies), *marks.simulated_key(studies)]


def _paint_models(canvas: Canvas, result: FanResult, gestures: BiasVarianceGestures) -> None:
    own = result.scene.curve_fitting
    _paint_cursor(canvas, own.m, gestures)
    _paint_training(canvas, result.learning)
    with canvas.part("rival", "The other model's risk"):
        _paint_curve(canvas, result.rival_learning, wording.model_name(comparisons.rival(own).powers), "neutral", 0.9)
    with canvas.part("risk", "This model's risk"):
        _paint_curve(canvas, result.learning, wording.model_name(own.powers), "hypothesis", 0.3, len(own.powers))
    with canvas.part("undecided", "This model's risk on too few points to decide it"):
        few = [study for study in result.learning if study.fitting.m < len(own.powers)]
        marks.paint_risks(canvas, [study.fitting.m for study in few], few, "hypothesis", 8 * marks.weight(canvas))
    marks.paint_key(canvas, _models_key(result))


def _paint_curve(
    canvas: Canvas, studies: Sequence[Study], name: str, role: Role, at: float, first_dot: int = 1
) -> None:
    sizes, weight = [study.fitting.m for study in studies], marks.weight(canvas)
    exact = [study.exact.risk if study.exact and not study.infinite else math.nan for study in studies]
    if np.isfinite(exact).sum() > 1:
        canvas.line(sizes, exact, role, 2.6 * weight, label=name, at=at)
    else:
        simulated = [math.nan if study.infinite else study.simulated.risk for study in studies]
        canvas.line(sizes, simulated, role, 1.6 * weight, "dotted", label=name, at=at)
    dotted = [study for study in studies if study.fitting.m >= first_dot]
    marks.paint_risks(canvas, [study.fitting.m for study in dotted], dotted, role, 8 * weight)
    free = -math.inf
    for study in studies:
        left = canvas.pixel(study.fitting.m, 0).x()
        if study.parts.risk > canvas.y.high and left > free:
            sign = "∞" if study.infinite else "↑"
            row = 18 * (role == "neutral")
            free = canvas.text(study.fitting.m, canvas.y.high, sign, role, "strong", (0.5, 0), (0, row)).right() + 9


def _paint_training(canvas: Canvas, studies: Sequence[Study]) -> None:
    with canvas.part("training", "Training loss"):
        sizes, losses = [study.fitting.m for study in studies], [study.training_loss for study in studies]
        canvas.line(sizes, losses, "accent", 2 * marks.weight(canvas), "dotted", label="training loss", at=0.7)


def _paint_cursor(canvas: Canvas, m: int, gestures: BiasVarianceGestures) -> None:
    with canvas.part("now", "The present m"):
        canvas.box(m, 0, m, canvas.y.high, edge="selection", width=9)
    canvas.region(gestures.sample_size(round(canvas.x.high)))


def show_features(card: Card, result: DescentResult, gestures: BiasVarianceGestures) -> None:
    card.say(f"Risk as the sample grows, with p = {result.scene.p}", hint=_HINT)
    x, room = Axis(0, len(result.learning_law), "points m", whole=True), marks.key_room(card, _features_key(result))
    card.plot.display(Axes(x, descent.risk_axis(result), top=room), _paint_features, result, gestures)


def _features_key(result: DescentResult) -> list[KeyEntry]:
    return descent.curves_key(result, result.learning)


def _paint_features(canvas: Canvas, result: DescentResult, gestures: BiasVarianceGestures) -> None:
    _paint_cursor(canvas, result.scene.m, gestures)
    with canvas.part("exact", marks.TITLES["exact"]):
        descent.paint_law(canvas, 1, result.learning_law)
    with canvas.part("simulated", marks.TITLES["simulated"]):
        sizes, role = [study.fitting.m for study in result.learning], descent.dot_role(result)
        if result.ridged:
            canvas.line(sizes, [study.simulated.risk for study in result.learning], role, 1.6, "dotted")
        marks.paint_risks(canvas, sizes, result.learning, role, 9 * marks.weight(canvas))
    with canvas.part("now", "The present m"):
        marks.paint_ring(canvas, result.scene.m, result.study)
    marks.paint_key(canvas, _features_key(result))
