"""Learning curves: risk against the number of points."""

import math
from collections.abc import Sequence

import numpy as np

from shatterlab.engine.labs.bias_variance import comparisons, wording
from shatterlab.engine.labs.bias_variance.result import DescentResult, FanResult
from shatterlab.engine.labs.bias_variance.simulation import Simulation
from shatterlab.gui.charts.present import PRESENT_M, mark_present
from shatterlab.gui.plotting import Axes, Axis, Canvas, Card, Part, Picture
from shatterlab.gui.widgets.theme import Role

from . import descent_stage, marks
from .gestures import BiasVarianceGestures

PRESENT_RISK = Part("now", "The present m", "accent", gives_away="unless named")
EXACT, SIMULATED = marks.in_chart(marks.EXACT), marks.in_chart(marks.SIMULATED)
RISK = Part("risk", "This model's risk", "hypothesis", gives_away="unless named")
UNDECIDED = RISK._replace(name="undecided", title="This model's risk on too few points to determine it")
RIVAL = Part("rival", "The other model's risk", "neutral", gives_away="unless named")
TRAINING = Part("training", "Training loss", "accent", gives_away="unless named")
OF_MODELS = Picture(
    "learning", "Learning curve", (PRESENT_M, TRAINING, RIVAL, RISK, UNDECIDED, EXACT, SIMULATED), covered=True
)
OF_FEATURES = OF_MODELS._replace(parts=(PRESENT_M, PRESENT_RISK, EXACT, SIMULATED))

_HINT = "Click or drag to choose m"
_SIGN_ROW = 18  # design pixels, between the two models' signs for a risk that is off the chart


def show_models(card: Card, result: FanResult, t: float, gestures: BiasVarianceGestures) -> None:
    card.set_texts("Risk as the sample grows", hint=_HINT)
    most_m = comparisons.curve_sizes(result.scene.curve_fitting)[-1].m
    ticks = tuple((m, f"{m:,}") for m in ((1, 2, 4, 10, 30, 100) if most_m <= 100 else (1, 3, 10, 100, 1000)))
    x, y = Axis(1, most_m, "points m", log=True, ticks=ticks), Axis(0, 2 * (1 + result.scene.noise**2), "risk")
    card.plot.display(Axes(x, y, top=marks.legend_room(card, _models_entries(result))), _paint_models, result, gestures)


def _models_entries(result: FanResult) -> list[Part]:
    simulations = [*result.learning, *result.rival_learning]
    entries = marks.simulated_entries(SIMULATED, simulations)
    return [EXACT, *entries] if any(simulation.exact for simulation in simulations) else entries


def _paint_models(canvas: Canvas, result: FanResult, gestures: BiasVarianceGestures) -> None:
    own = result.scene.curve_fitting
    _paint_cursor(canvas, own.m, gestures)
    _paint_training(canvas, result.learning)
    with canvas.part(RIVAL):
        _paint_curve(canvas, result.rival_learning, wording.model_name(comparisons.rival(own).powers), RIVAL.role, 0.9)
    with canvas.part(RISK):
        _paint_curve(canvas, result.learning, wording.model_name(own.powers), RISK.role, 0.3, len(own.powers))
    with canvas.part(UNDECIDED):
        few = {each.fitting.m: each for each in result.learning if each.fitting.m < len(own.powers)}
        marks.paint_risks(canvas, few, UNDECIDED.role, 8 * marks.line_scale(canvas))
    marks.paint_legend(canvas, _models_entries(result))


def _paint_curve(
    canvas: Canvas, simulations: Sequence[Simulation], name: str, role: Role, at: float, first_dot: int = 1
) -> None:
    sizes, scale = [simulation.fitting.m for simulation in simulations], marks.line_scale(canvas)
    exact = [each.exact.risk if each.exact and not each.infinite else math.nan for each in simulations]
    if np.isfinite(exact).sum() > 1:
        canvas.line(sizes, exact, role, 2.6 * scale, label=name, at=at)
    else:
        simulated = [math.nan if simulation.infinite else simulation.simulated.risk for simulation in simulations]
        canvas.line(sizes, simulated, role, 1.6 * scale, "dotted", label=name, at=at)
    dotted = {each.fitting.m: each for each in simulations if each.fitting.m >= first_dot}
    marks.paint_risks(canvas, dotted, role, 8 * scale)
    free = -math.inf
    for simulation in simulations:
        left = canvas.pixel(simulation.fitting.m, 0).x()
        if simulation.parts.risk > canvas.y.high and left > free:
            sign = "∞" if simulation.infinite else "↑"
            row = _SIGN_ROW if role == RIVAL.role else 0
            written = canvas.text(simulation.fitting.m, canvas.y.high, sign, role, "strong", (0.5, 0), (0, row))
            free = written.right() + 9


def _paint_training(canvas: Canvas, simulations: Sequence[Simulation]) -> None:
    with canvas.part(TRAINING):
        sizes = [simulation.fitting.m for simulation in simulations]
        losses = [simulation.training_loss for simulation in simulations]
        canvas.line(sizes, losses, TRAINING.role, 2 * marks.line_scale(canvas), "dotted", label="training loss", at=0.7)


def _paint_cursor(canvas: Canvas, m: int, gestures: BiasVarianceGestures) -> None:
    mark_present(canvas, m)
    canvas.hotspot(gestures.sample_size(round(canvas.x.high)))


def show_features(card: Card, result: DescentResult, t: float, gestures: BiasVarianceGestures) -> None:
    card.set_texts(f"Risk as the sample grows, with p = {result.scene.p}", hint=_HINT)
    x = Axis(0, len(result.learning_law), "points m", whole=True)
    room = marks.legend_room(card, _features_entries(result))
    card.plot.display(Axes(x, descent_stage.risk_axis(result), top=room), _paint_features, result, gestures)


def _features_entries(result: DescentResult) -> list[Part]:
    return descent_stage.curve_entries(result, EXACT, SIMULATED, result.learning)


def _paint_features(canvas: Canvas, result: DescentResult, gestures: BiasVarianceGestures) -> None:
    _paint_cursor(canvas, result.scene.m, gestures)
    with canvas.part(EXACT):
        descent_stage.paint_law(canvas, 1, result.learning_law)
    with canvas.part(SIMULATED):
        sizes, role = [simulation.fitting.m for simulation in result.learning], descent_stage.dot_role(result)
        if result.has_ridge:
            canvas.line(sizes, [simulation.simulated.risk for simulation in result.learning], role, 1.6, "dotted")
        marks.paint_risks(canvas, dict(zip(sizes, result.learning, strict=True)), role, 9 * marks.line_scale(canvas))
    with canvas.part(PRESENT_RISK):
        marks.paint_ring(canvas, result.scene.m, result.simulation)
    marks.paint_legend(canvas, _features_entries(result))
