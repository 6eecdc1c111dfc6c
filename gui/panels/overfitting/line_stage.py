"""Labelled points on a line, the union of intervals that ERM fits to them, and the target under it."""

import math
from functools import lru_cache

import numpy as np

from shatterlab.engine.lab import Bools, Floats
from shatterlab.engine.labs.overfitting.line_trial import LineTrial
from shatterlab.engine.labs.overfitting.result import SrmResult
from shatterlab.engine.text import words
from shatterlab.gui.plotting.axes import Axes, Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.plotting.motion import eased
from shatterlab.gui.plotting.spot import Spot
from shatterlab.gui.widgets.theme import Role

from .gestures import OverfittingGestures

MOST_DRAWN = 3000
_LANE = 21
_MARGINS = 62, 150  # the least and the most room for the names of the rows


def show(card: Card, result: SrmResult, t: float, concealed: bool, gestures: OverfittingGestures) -> None:
    fitted, k = result.fitted, math.ceil(t)
    mistakes, rival = round(fitted.train[k] * len(fitted.x)), None if concealed else fitted.rival(k)
    start = "With" if fitted.table else f"Trial {result.scene.trial:,},"
    title = f"{start} k = {k}: h gets {mistakes:,} of {len(fitted.x):,} wrong"
    hint = "Ringed points are h's mistakes" + "; amber bars, where it differs from the target" * (
        not concealed and not fitted.table
    )

    if table := fitted.table:
        note, x = "", Axis(table.view.x0, table.view.x1, table.features[0])
    else:
        note, x = "What is its true error?" if concealed else _verdict(fitted, k, rival), Axis(0, 1)
        hint += "" if concealed else " · drag the diamonds"
    if len(fitted.x) > MOST_DRAWN:
        note += f" Only {MOST_DRAWN:,} points are drawn."
    card.say(title, note.strip(), hint)
    card.plot.display(Axes(x, Axis(0, 1, hidden=True), right=_margin(fitted)), _paint, result, t, concealed, gestures)


def _class_names(fitted: LineTrial) -> tuple[str, str]:
    return fitted.table.classes if fitted.table and fitted.table.has_named_classes else ("−", "+")


def _margin(fitted: LineTrial) -> float:
    return float(np.clip(max(Canvas.text_width(name, "strong") for name in _class_names(fitted)) + 11, *_MARGINS))


def _verdict(fitted: LineTrial, k: int, rival: int | None) -> str:
    assert fitted.true is not None
    if rival is None:
        return "No fit with fewer intervals shows that h overfits."
    train, true = (words.told_apart(errors[rival], errors[k], words.percent) for errors in (fitted.train, fitted.true))
    return (
        f"h overfits: h′, with k = {rival}, has more training error ({train[0]}\xa0>\xa0{train[1]}) "
        f"and less true error ({true[0]}\xa0<\xa0{true[1]})."
    )


def _paint(canvas: Canvas, result: SrmResult, t: float, concealed: bool, gestures: OverfittingGestures) -> None:
    fitted, scene, k = result.fitted, result.scene, math.ceil(t)
    lanes = 0 if fitted.table else 3
    lane = min(_LANE + 5, max(_LANE - 3, canvas.height / 9))
    field = canvas.tile(0, 0, canvas.width, canvas.height - lanes * lane - 4, canvas.x, Axis(-0.04, 1.04))
    if result.scene.lapsed:
        field.box(0.5, -0.04, 1, 1.04, "density")
    _paint_fit(field, fitted, t)
    _paint_points(field, fitted, k if t > k - 0.5 else k - 1)

    rows: list[tuple[float, Role]] = [(0.16, "negative"), (0.84, "positive")]
    for (height, role), name in zip(rows, _class_names(fitted), strict=True):
        field.text(canvas.x.high, height, name, role, "strong", (0, 0.5), (8, 0), width=_margin(fitted) - 9)
    field.text(canvas.x.high, 0.5, "h", "hypothesis", "strong", (0, 0.5), (8, 0))
    if result.scene.lapsed:
        field.text(0.75, 0.5, "seldom sampled" if scene.skew < 1 else "never sampled", "muted", backed=True)
    if not lanes or concealed:
        return

    def strip(number: int) -> Canvas:
        return canvas.tile(0, canvas.height - (3 - number) * lane - 2, canvas.width, lane, canvas.x, Axis(-1, 1))

    _paint_hypothesis(strip(0), fitted, k, scene.target, "h")
    if (rival := fitted.rival(k)) is not None:
        _paint_hypothesis(strip(1), fitted, rival, scene.target, "h′")
    _paint_target(strip(2), scene.target, gestures)


def _paint_fit(canvas: Canvas, fitted: LineTrial, t: float) -> None:
    """A step that rises to the positive points, and moves smoothly from one k to the next."""
    k = math.ceil(t)
    before, done = max(0, k - 1), eased(t)
    cuts = np.unique(np.clip([*fitted.edges[[before, k]].ravel(), -math.inf, math.inf], canvas.x.low, canvas.x.high))
    middles = cuts[:-1] / 2 + cuts[1:] / 2
    up = (1 - done) * fitted.says_positive(before, middles) + done * fitted.says_positive(k, middles)
    xs, ys = np.repeat(cuts, 2)[1:-1], np.repeat(0.16 + 0.68 * up, 2)
    canvas.polygon([cuts[0], *xs, cuts[-1]], [0.16, *ys, 0.16], "hypothesis", 0.14)
    canvas.line(xs, ys, "hypothesis", 2.4)


def _paint_points(canvas: Canvas, fitted: LineTrial, k: int) -> None:
    x, positive = fitted.x[:MOST_DRAWN].clip(canvas.x.low, canvas.x.high), fitted.positive[:MOST_DRAWN]
    y = np.where(positive, 0.7, 0.02) + 0.28 * fitted.heights[:MOST_DRAWN]
    size = float(np.clip(0.42 * math.sqrt(canvas.width * canvas.height / len(x)), 4, 13))
    wrong = _mistakes(fitted, k)
    canvas.examples(x[~wrong], y[~wrong], positive[~wrong], size, width=0.8)
    canvas.dots(x[wrong], y[wrong], "error", size * 1.75, edge="ink", width=1, alpha=0.75)
    canvas.examples(x[wrong], y[wrong], positive[wrong], size, width=0.8)


@lru_cache(maxsize=2)
def _mistakes(fitted: LineTrial, k: int) -> Bools:
    return np.asarray(fitted.says_positive(k, fitted.x[:MOST_DRAWN]) != fitted.positive[:MOST_DRAWN])


def _paint_hypothesis(canvas: Canvas, fitted: LineTrial, k: int, target: tuple[float, ...], name: str) -> None:
    edges: Floats = fitted.edges[k]
    differing = np.sort([*edges, *target])
    canvas.segments(0, 0, 1, 0, "grid", 1.2)
    canvas.boxes(differing[::2], -0.85, differing[1::2], 0.85, "error")
    canvas.boxes(edges[::2], -0.3, edges[1::2], 0.3, "hypothesis")
    canvas.text(1, 0, name, "hypothesis", "strong", (0, 0.5), (8, 0))
    canvas.region(Spot(name, f"Amber is where {name} and the target differ.", tab=False))


def _paint_target(canvas: Canvas, target: tuple[float, ...], gestures: OverfittingGestures) -> None:
    canvas.segments(0, 0, 1, 0, "grid", 1.2)
    canvas.boxes(target[::2], -0.4, target[1::2], 0.4, "ink")
    canvas.dots(target, 0, "ink", 14, "diamond")
    canvas.text(1, 0, "target", "ink", "strong", (0, 0.5), (12, 0))
    for number, end in enumerate(target):
        canvas.handle(end, 0, gestures.target_end(number, end), 13)
