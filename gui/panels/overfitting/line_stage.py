"""Labelled points on a line, the union of intervals that ERM fits to them, and the target under it."""

import math
from functools import lru_cache

import numpy as np

from shatterlab.engine.lab import Bools, Floats
from shatterlab.engine.labs.overfitting import wording
from shatterlab.engine.labs.overfitting.line_trial import LineTrial
from shatterlab.engine.labs.overfitting.result import SrmResult
from shatterlab.gui.plotting.axes import Axes, Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.plotting.motion import eased
from shatterlab.gui.plotting.spot import Spot
from shatterlab.gui.widgets.theme import Role

from .gestures import OverfittingGestures
from .stage import Key, paint_key

MOST_DRAWN = 3000
_LANES = 18, 30  # the least and the most height of a row under the points
_MARGINS = 66, 150  # the least and the most room for the names of the rows


def show(card: Card, result: SrmResult, t: float, concealed: bool, gestures: OverfittingGestures) -> None:
    fitted, table = result.fitted, result.fitted.table
    title, note = wording.line_heading(result.scene, fitted, math.ceil(t), concealed)
    x = Axis(table.view.x0, table.view.x1, table.features[0]) if table else Axis(0, 1)
    if len(fitted.x) > MOST_DRAWN:
        note += f" Only {MOST_DRAWN:,} points are drawn."
    card.say(title, note.strip())
    card.plot.display(Axes(x, Axis(0, 1, hidden=True), right=_margin(fitted)), _paint, result, t, concealed, gestures)


def _class_names(fitted: LineTrial) -> tuple[str, str]:
    return fitted.table.classes if fitted.table and fitted.table.has_named_classes else ("label −", "label +")


def _margin(fitted: LineTrial) -> float:
    return float(np.clip(max(Canvas.text_width(name, "strong") for name in _class_names(fitted)) + 11, *_MARGINS))


def _paint(canvas: Canvas, result: SrmResult, t: float, concealed: bool, gestures: OverfittingGestures) -> None:
    fitted, scene, k = result.fitted, result.scene, math.ceil(t)
    lanes = [] if fitted.table else [name for name in ("differences", "rival", "target") if canvas.shows(name)]
    lane = float(np.clip(canvas.height / 9, *_LANES))
    rung: Key = [("mistake", "h's mistake in training")] if canvas.shows("mistakes") else []
    amber: Key = [("wrong", "differs from the target")] if {*lanes} - {"target"} and not concealed else []
    top = paint_key(canvas, [*rung, *amber], at_top=True)
    field = canvas.tile(0, top, canvas.width, canvas.height - top - len(lanes) * lane - 4, canvas.x, Axis(-0.04, 1.04))
    if scene.lapsed:
        with canvas.part("unsampled", "The half that is seldom sampled"):
            field.box(0.5, -0.04, 1, 1.04, "density")
            field.label(0.75, 0.5, "seldom sampled" if scene.skew < 1 else "never sampled", "muted", "small", gap=0)
    with canvas.part("fit", "The fit h"):
        _paint_fit(field, fitted, t)
        field.text(canvas.x.high, 0.5, "fit h", "hypothesis", "strong", (0, 0.5), (8, 0))
    _paint_points(field, fitted, k if t > k - 0.5 else k - 1)
    if fitted.table or concealed:
        return

    def strip(name: str) -> Canvas:
        above = len(lanes) - lanes.index(name) if name in lanes else 1
        return canvas.tile(0, canvas.height - above * lane - 2, canvas.width, lane, canvas.x, Axis(-1, 1))

    with canvas.part("differences", "Where h differs from the target"):
        _paint_hypothesis(strip("differences"), fitted, k, scene.target, "h")
    with canvas.part("rival", "The h′ that shows h to overfit"):
        if (rival := fitted.rival(k)) is not None:
            _paint_hypothesis(strip("rival"), fitted, rival, scene.target, "h′")
    with canvas.part("target", "The target"):
        _paint_target(strip("target"), scene.target, gestures)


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
    size = float(np.clip(0.42 * math.sqrt(canvas.width * canvas.height / len(x)), 4, 15))
    wrong = _mistakes(fitted, k)
    with canvas.part("mistakes", "h's mistakes in training"):
        canvas.dots(x[wrong], y[wrong], "error", size * 1.75, edge="ink", width=1, alpha=0.75)
    with canvas.part("samples", "The sample"):
        canvas.examples(x, y, positive, size, "card" if size > 6 else None, width=0.8)
        rows: list[tuple[float, Role]] = [(0.16, "negative"), (0.84, "positive")]
        for (height, role), name in zip(rows, _class_names(fitted), strict=True):
            canvas.text(canvas.x.high, height, name, role, "strong", (0, 0.5), (8, 0), width=_margin(fitted) - 9)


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
