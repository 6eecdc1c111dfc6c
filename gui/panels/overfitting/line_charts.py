"""Error against k for the sample on the stage, and each method's choice of k over many samples."""

import math
from collections.abc import Callable

import numpy as np

from shatterlab.engine.lab import Floats
from shatterlab.engine.labs.overfitting.line import CHOSEN, ERM, ERRORS, HOLDOUT, METHODS, SRM
from shatterlab.engine.labs.overfitting.result import SrmResult
from shatterlab.engine.text import words
from shatterlab.gui.charts.gestures import scrubber
from shatterlab.gui.plotting.axes import Axes, Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.widgets.theme import Role

from .charts import Tally, paint_tallies
from .gestures import OverfittingGestures

ROLES: tuple[Role, ...] = ("bound", "neutral", "hypothesis")  # of the curve that each method minimises


def show_errors(card: Card, result: SrmResult, t: float, seek: Callable[[int], object]) -> None:
    fitted = result.fitted
    card.say("Each method picks its lowest point", hint="Click or drag to slide k")
    measured = [
        errors.max() for errors in (fitted.train, fitted.true, fitted.test, fitted.held_out) if errors is not None
    ]
    top = math.ceil(10 * max(1.1 * max(measured), 1.3 * np.nanmin(fitted.score))) / 10
    top = top if top < 1 else 1.15
    axes = Axes(Axis(0, max(1, result.steps), "intervals allowed, k", whole=True), Axis(0, top, percent=True), right=10)
    card.plot.display(axes, _paint_errors, result, t, seek)


def show_choices(card: Card, result: SrmResult, gestures: OverfittingGestures) -> None:
    if result.records:
        title = f"Who finds k = {result.right_k}, in {words.count(len(result.rows), 'trial')}?"
        card.say(title, hint="Click a bar to replay one of its trials")
        axes = Axes(Axis(-0.5, result.steps + 0.5, "k picked", whole=True), Axis(0, 1, hidden=True))
        card.plot.display(axes, _paint_choices, result, gestures)


def _paint_errors(canvas: Canvas, result: SrmResult, t: float, seek: Callable[[int], object]) -> None:
    fitted, ks, top = result.fitted, np.arange(result.steps + 1), canvas.y.high
    canvas.box(t, 0, t, top, edge="selection", width=9)
    if top > 1:
        canvas.box(0, 1, canvas.x.high, top, "density")
        canvas.text(canvas.x.high, (1 + top) / 2, "vacuous", "muted", anchor=(1, 0.5), offset=(-12, 0))
    picks = [f"{name} picks {k}" for name, k in zip(METHODS, fitted.chosen, strict=True)]
    minimised = fitted.score, fitted.held_out, fitted.train
    lowest = [(k, min(errors[k], top)) for k, errors in zip(fitted.chosen, minimised, strict=True)]
    for method in (SRM, ERM):
        canvas.label(*lowest[method], picks[method], ROLES[method])
    score = "score (no bound)" if result.scene.lapsed else "bound"
    _paint_held_out(canvas, result, picks[HOLDOUT])
    canvas.line(ks, fitted.score, "bound", 2.4, "dashed", label=score, at=0.8)
    canvas.line(ks, fitted.train, "hypothesis", label="training", at=0.4)
    if fitted.true is not None:
        noisy = result.scene.noise or result.scene.feature_noise
        canvas.line(ks, fitted.true, width=2.6, label="true, noise included" if noisy else "true", at=0.7)
    if fitted.test is not None:
        canvas.line(ks, fitted.test, "error", label="test", at=0.85)
    _paint_pair(canvas, result, t, ks.astype(float))
    for point, role in zip(lowest, ROLES, strict=True):
        canvas.dots(*point, role, 12, "diamond", edge="ink")

    canvas.region(scrubber("k", "k", t, 0, result.steps, seek))


def _paint_held_out(canvas: Canvas, result: SrmResult, name: str) -> None:
    """It runs close to the true error, so its name goes at its end, on the side away from that curve."""
    errors, true = result.fitted.held_out, result.fitted.true
    canvas.line(np.arange(len(errors)), errors, "neutral", 2.2, "dotted")
    end = errors[2 * len(errors) // 3 :]
    has_room_below = canvas.rect.bottom() - canvas.pixel(0, end.min()).y() > 24
    is_near_top = end.max() > 0.75 * canvas.y.high
    if has_room_below and (is_near_top or (true is not None and errors[-1] < true[-1])):
        canvas.text(canvas.x.high, end.min(), name, "muted", "strong", (1, 0), (-10, 1))
    else:
        canvas.text(canvas.x.high, end.max(), name, "muted", "strong", (1, 1), (-10, -2))


def _paint_pair(canvas: Canvas, result: SrmResult, t: float, ks: Floats) -> None:
    """The gap between training and true error, for h and for the h′ that shows it to overfit."""
    fitted = result.fitted
    if fitted.true is None:
        return
    rival = fitted.rival(math.ceil(t))
    for name, k in (("h", t), ("h′", rival)):
        if k is not None:
            ends = [np.interp(k, ks, errors) for errors in (fitted.train, fitted.true)]
            canvas.line((k, k), ends, "error", 3)
            canvas.dots((k, k), ends, "error", 8, edge="ink")
            if rival is not None:
                canvas.label(k, ends[1], name, "error", gap=6)


def _paint_choices(canvas: Canvas, result: SrmResult, gestures: OverfittingGestures) -> None:
    def replay_bar(method: int, k: int) -> None:
        gestures.replay(result.rows[:, CHOSEN][:, method] == k, k)

    def tally(method: int, name: str) -> Tally:
        hits, error = words.percent(result.hit_rate(method)), words.percent(result.means[ERRORS][method])
        staged, remark = result.fitted.chosen[method], f"in {hits} · mean true error {error}"
        return Tally(name[0].upper() + name[1:], remark, result.counts[method], staged, ROLES[method])

    tallies = [tally(*numbered) for numbered in enumerate(METHODS)]
    paint_tallies(canvas, tallies, 1, lambda k: f"k = {k}", replay_bar, result.right_k)
