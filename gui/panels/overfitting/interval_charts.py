"""Error against k for the sample on the stage, the bound that SRM minimises, and each method's k over many samples."""

import math
from functools import partial

import numpy as np

from shatterlab.engine.lab import Floats
from shatterlab.engine.labs.overfitting import wording
from shatterlab.engine.labs.overfitting.interval_trial import FittedSample
from shatterlab.engine.labs.overfitting.intervals import CHOSEN, ERM, HOLDOUT, METHODS, SRM, TRUE
from shatterlab.engine.labs.overfitting.result import SrmResult
from shatterlab.engine.text import words
from shatterlab.gui.charts.gestures import REPLAY_HINT, scrubber
from shatterlab.gui.charts.present import mark_present
from shatterlab.gui.plotting import Axes, Axis, Canvas, Card, Part, Picture

from .gestures import OverfittingGestures
from .histograms import STAGED, LearnerBars, paint_histograms, trials_part

_curve = partial(Part, gives_away="unless named")

PRESENT_K = Part("now", "The present k", "selection")
TRAINING = _curve("training", "Training error", "hypothesis")
TRUE_ERROR = _curve("true", "True error")
TEST = _curve("test", "Test error", "error")
RISE = _curve("rise", "The rise past the best k", "error")
PAIR = _curve("pair", "h, and the h′ that shows it to overfit")
PENALTY = _curve("penalty", "The penalty", "bound")
BOUND = _curve("bound", "The bound", "bound")
BOUNDED = _curve("bounded", "The error that is bounded")
OF_THE_TARGET = (TRUE_ERROR, RISE, PAIR, BOUNDED)
# By METHODS, each in the colour of the curve that it minimises.
CHOICES = (
    _curve("srm", "SRM's choice", "bound"),
    _curve("holdout", "The hold-out error, and its choice", "neutral"),
    _curve("erm", "ERM's choice", "hypothesis"),
)
CHOICE_TRIALS = tuple(
    trials_part(choice.name, method[0].upper() + method[1:], choice.role)
    for choice, method in zip(CHOICES, METHODS, strict=True)
)

ERRORS = Picture(
    "errors", "Errors of each fit", (PRESENT_K, TRAINING, TRUE_ERROR, TEST, RISE, CHOICES[ERM], PAIR), covered=True
)
SRM_BOUND = Picture(
    "bound", "SRM's bound", (PRESENT_K, TRAINING, PENALTY, BOUND, BOUNDED, CHOICES[SRM], CHOICES[HOLDOUT]), covered=True
)
TRIALS = Picture("trials", "Many trials", (*CHOICE_TRIALS, STAGED), covered=True)

# The design pixels that a word needs inside a shaded area.
_RISE_WIDTH, _RISE_HEIGHT, _PENALTY_HEIGHT = 300, 34, 45


def show_errors(card: Card, result: SrmResult, t: float, gestures: OverfittingGestures) -> None:
    fitted = result.fitted
    card.set_texts(ERRORS.title, hint="Click or drag to slide k")
    judged = next(errors for errors in (fitted.true, fitted.test, fitted.train) if errors is not None)
    # The scale suits what happens past the best k. The steep fall before it may come in from above.
    both = np.maximum(judged, fitted.train)
    top = min(1.1 * both.max(), 1.5 * both[judged.argmin() :].max() if judged[-1] > judged.min() else 1)
    card.plot.display(_axes(result, max(0.05, math.ceil(20 * top) / 20)), _paint_errors, result, t, gestures)


def show_bound(card: Card, result: SrmResult, t: float, gestures: OverfittingGestures) -> None:
    fitted, minimised = result.fitted, "score" if result.scene.bound_invalid else "bound"
    card.set_texts(f"SRM picks the lowest {minimised}", hint="Click or drag to slide k")
    measured = max(errors.max() for errors in (fitted.train, fitted.noisy, fitted.held_out) if errors is not None)
    top = math.ceil(10 * max(1.1 * measured, min(1.08 * np.nanmax(fitted.score), 1.8 * np.nanmin(fitted.score)))) / 10
    card.plot.display(_axes(result, top if top <= 1 else 1.15), _paint_bound, result, t, gestures)


def show_choices(card: Card, result: SrmResult, t: float, gestures: OverfittingGestures) -> None:
    title = f"Who finds the target's k = {result.right_k}, in {words.count(len(result.rows), 'trial')}?"
    card.set_texts(title, hint=REPLAY_HINT)
    axes = Axes(Axis(-0.5, result.steps + 0.5, "intervals picked, k", whole=True), Axis(0, 1, hidden=True))
    card.plot.display(axes, _paint_choices, result, gestures)


def _axes(result: SrmResult, top: float) -> Axes:
    return Axes(Axis(0, max(1, result.steps), "intervals allowed, k", whole=True), Axis(0, top, percent=True), right=10)


def _line_scale(canvas: Canvas) -> float:
    """Lines and markers grow with the room."""
    return min(1.5, max(1, canvas.height / 200))


def _paint_cursor(canvas: Canvas, result: SrmResult, t: float, gestures: OverfittingGestures) -> None:
    mark_present(canvas, t, PRESENT_K)
    canvas.hotspot(scrubber("k", "k", t, 0, result.steps, gestures.playhead.seek))


def _paint_pick(canvas: Canvas, fitted: FittedSample, method: int, errors: Floats) -> None:
    k = fitted.chosen[method]
    y = min(errors[k], canvas.y.high)
    canvas.dots(k, y, CHOICES[method].role, 12 * _line_scale(canvas), "diamond", edge="ink")
    canvas.label(k, y, f"{METHODS[method]} picks {k}", CHOICES[method].role)


def _paint_errors(canvas: Canvas, result: SrmResult, t: float, gestures: OverfittingGestures) -> None:
    fitted, ks, scale = result.fitted, np.arange(result.steps + 1), _line_scale(canvas)
    _paint_cursor(canvas, result, t, gestures)
    if fitted.true is not None:
        with canvas.part(RISE):
            _paint_rise(canvas, fitted.true)
        with canvas.part(TRUE_ERROR):
            canvas.line(ks, fitted.true, width=2.8 * scale, label="true error", at=0.75)
    if fitted.test is not None:
        with canvas.part(TEST):
            canvas.line(ks, fitted.test, TEST.role, 2.8 * scale, label="test error", at=0.8)
    with canvas.part(TRAINING):
        canvas.line(ks, fitted.train, TRAINING.role, 2.4 * scale, label="training error", at=0.65)
    with canvas.part(CHOICES[ERM]):
        _paint_pick(canvas, fitted, ERM, fitted.train)
    if fitted.true is not None and (rival := fitted.rival(math.ceil(t))) is not None:
        with canvas.part(PAIR):
            for name, k in (("h", t), ("h′", rival)):
                train, true = (float(np.interp(k, ks, errors)) for errors in (fitted.train, fitted.true))
                canvas.dots(k, train, "hypothesis", 9 * scale)
                canvas.dots(k, true, "ink", 9 * scale)
                canvas.label(k, true, name, gap=6)


def _paint_rise(canvas: Canvas, true: Floats) -> None:
    best = int(true.argmin())
    if true[best:].max() > true[best]:
        last = len(true) - 1
        canvas.polygon([*range(best, last + 1), last], [*true[best:], true[best]], RISE.role, 0.3)
        if (true[-1] - true[best]) / canvas.y.high * canvas.height > _RISE_HEIGHT and canvas.width > _RISE_WIDTH:
            canvas.text(last, (true[-1] + true[best]) / 2, "overfitting", RISE.role, "strong", (1, 0.5), (-14, 3))


def _paint_bound(canvas: Canvas, result: SrmResult, t: float, gestures: OverfittingGestures) -> None:
    fitted, scene, top, scale = result.fitted, result.scene, canvas.y.high, _line_scale(canvas)
    ks, bounded = np.arange(result.steps + 1), np.flatnonzero(np.isfinite(fitted.score))
    _paint_cursor(canvas, result, t, gestures)
    with canvas.part(PENALTY):
        outline = [*fitted.score[bounded], *fitted.train[bounded[::-1]]]
        canvas.polygon([*bounded, *bounded[::-1]], outline, PENALTY.role, 0.1)
    with canvas.part(TRAINING):
        canvas.polygon([0, *ks, ks[-1]], [0, *fitted.train, 0], TRAINING.role, 0.16)
    with canvas.part(CHOICES[HOLDOUT]):
        canvas.line(ks, fitted.held_out, CHOICES[HOLDOUT].role, 2.2 * scale, "dotted")
        _paint_pick(canvas, fitted, HOLDOUT, fitted.held_out)
    with canvas.part(TRAINING):
        canvas.line(ks, fitted.train, TRAINING.role, 2.4 * scale, label="training error", at=0.3)
    with canvas.part(BOUND):
        if top > 1:
            canvas.box(0, 1, canvas.x.high, top, "density")
            canvas.text(canvas.x.high, (1 + top) / 2, "vacuous", "muted", anchor=(1, 0.5), offset=(-12, 0))
        name = "score (no bound)" if scene.bound_invalid else "bound"
        canvas.line(ks, fitted.score, BOUND.role, 2.4 * scale, "dashed", label=name, at=0.7)
    with canvas.part(CHOICES[SRM]):
        _paint_pick(canvas, fitted, SRM, fitted.score)
    if fitted.noisy is not None:
        with canvas.part(BOUNDED):
            name = "noisy-label error" if scene.noisy else "true error"
            canvas.line(ks, fitted.noisy, width=2.2 * scale, label=name, at=0.9)
    with canvas.part(PENALTY):
        k = bounded[2 * len(bounded) // 3]
        middle = 0.3 * fitted.train[k] + 0.7 * min(fitted.score[k], top, 1)
        if canvas.height * (middle - fitted.train[k]) / top > _PENALTY_HEIGHT:
            canvas.label(k, middle, "penalty", PENALTY.role, "small", gap=0)


def _paint_choices(canvas: Canvas, result: SrmResult, gestures: OverfittingGestures) -> None:
    def replay(method: int, k: int) -> None:
        if gestures.replay(result.rows[:, CHOSEN][:, method] == k):
            gestures.playhead.seek(k)

    def histogram(method: int) -> LearnerBars:
        right_k = result.scene.problem.right_k
        remark = wording.choice_remarks(right_k, result.hit_rate(method), result.means[TRUE][method])
        return LearnerBars(CHOICE_TRIALS[method], remark, result.counts[method], result.fitted.chosen[method])

    histograms = [histogram(method) for method in (SRM, HOLDOUT, ERM)]
    paint_histograms(canvas, histograms, 1, lambda k: f"k = {k}", replay, result.right_k)
