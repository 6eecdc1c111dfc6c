"""Labelled points on a line, the union of intervals that ERM fits to them, and the target under it."""

import math
from functools import lru_cache

import numpy as np

from shatterlab.engine.lab import Bools, Floats
from shatterlab.engine.labs.overfitting import wording
from shatterlab.engine.labs.overfitting.interval_trial import FittedSample
from shatterlab.engine.labs.overfitting.result import SrmResult
from shatterlab.gui.plotting import Axes, Axis, Canvas, Card, Part, Picture, Spot, legend
from shatterlab.gui.plotting.motion import eased
from shatterlab.gui.widgets.theme import Role

from .cells import LEGEND
from .gestures import OverfittingGestures

SAMPLES = Part("samples", "The sample")
FIT = Part("fit", "The fit h", "hypothesis")
MISTAKES = Part("mistakes", "h's mistakes in training", "error", "rim", "h's mistake in training")
UNSAMPLED = Part("unsampled", "The half that is seldom sampled", "density")
DIFFERENCES = Part("differences", "Where h differs from the target", gives_away=True)
RIVAL = Part("rival", "The h′ that shows h to overfit", gives_away=True)
TARGET = Part("target", "The target", gives_away=True)
OF_THE_TARGET = (UNSAMPLED, DIFFERENCES, RIVAL, TARGET)
STAGE = Picture("stage", "One sample", (SAMPLES, FIT, MISTAKES, *OF_THE_TARGET, LEGEND))

_DIFFERS = LEGEND._replace(role="error", mark="fill", label="differs from the target")
MOST_DRAWN = 3000
# In design pixels.
_ROW_HEIGHTS = 18, 30  # the least and the most height of a row under the points
_MARGINS = 66, 150  # the least and the most room for the names of the rows


def show(card: Card, result: SrmResult, t: float, gestures: OverfittingGestures) -> None:
    fitted, table = result.fitted, result.fitted.table
    title, note = wording.interval_heading(result.scene, fitted, math.ceil(t), with_rival=not card.conceals(RIVAL))
    x = Axis(table.view.x0, table.view.x1, table.features[0]) if table else Axis(0, 1)
    if len(fitted.x) > MOST_DRAWN:
        note += f" Only {MOST_DRAWN:,} points are drawn."
    card.set_texts(title, note.strip())
    card.plot.display(Axes(x, Axis(0, 1, hidden=True), right=_margin(fitted)), _paint, result, t, gestures)


def _class_names(fitted: FittedSample) -> tuple[str, str]:
    return fitted.table.classes if fitted.table and fitted.table.has_named_classes else ("label −", "label +")


def _margin(fitted: FittedSample) -> float:
    return float(np.clip(max(Canvas.text_width(name, "strong") for name in _class_names(fitted)) + 11, *_MARGINS))


def _paint(canvas: Canvas, result: SrmResult, t: float, gestures: OverfittingGestures) -> None:
    fitted, scene, k = result.fitted, result.scene, math.ceil(t)
    # The rows of a hidden answer keep their room, so that the points hold still when it is shown.
    rows = [] if fitted.table else [DIFFERENCES, RIVAL, TARGET]
    rows = [row for row in rows if canvas.shows(row) or canvas.conceals(row)]
    row_height = float(np.clip(canvas.height / 9, *_ROW_HEIGHTS))
    rows_top = canvas.height - len(rows) * row_height - 2
    top = _paint_legend(canvas, has_differences=any(canvas.shows(row) for row in rows if row != TARGET))
    field = canvas.tile(0, top, canvas.width, rows_top - top - 2, canvas.x, Axis(-0.04, 1.04))
    if scene.bound_invalid:
        with canvas.part(UNSAMPLED):
            field.box(0.5, -0.04, 1, 1.04, UNSAMPLED.role)
            field.label(0.75, 0.5, "seldom sampled" if scene.skew < 1 else "never sampled", "muted", "small", gap=0)
    with canvas.part(FIT):
        _paint_fit(field, fitted, t)
        field.text(canvas.x.high, 0.5, "fit h", FIT.role, "strong", (0, 0.5), (8, 0))
    _paint_points(field, fitted, k if t > k - 0.5 else k - 1)
    for place, row in enumerate(rows):
        strip = canvas.tile(0, rows_top + place * row_height, canvas.width, row_height, canvas.x, Axis(-1, 1))
        with canvas.part(row):
            if row == TARGET:
                _paint_target(strip, scene.target, gestures)
            elif row == DIFFERENCES:
                _paint_hypothesis(strip, fitted, k, scene.target, "h")
            elif (rival := fitted.rival(k)) is not None:
                _paint_hypothesis(strip, fitted, rival, scene.target, "h′")


def _paint_legend(canvas: Canvas, has_differences: bool) -> float:
    """Along the top. Returns the height that it takes, which is at least a row's."""
    entries = legend.shown(canvas, [MISTAKES, _DIFFERS] if has_differences else [MISTAKES])
    with canvas.part(LEGEND):
        legend.draw(canvas, entries, top=0)
    return max(legend.ROW, legend.height(entries, canvas.width)) + 2 if canvas.shows(LEGEND) else 0


def _paint_fit(canvas: Canvas, fitted: FittedSample, t: float) -> None:
    """A step that rises to the positive points, and moves smoothly from one k to the next."""
    k = math.ceil(t)
    before, done = max(0, k - 1), eased(t)
    cuts = np.unique(np.clip([*fitted.edges[[before, k]].ravel(), -math.inf, math.inf], canvas.x.low, canvas.x.high))
    middles = cuts[:-1] / 2 + cuts[1:] / 2
    up = (1 - done) * fitted.says_positive(before, middles) + done * fitted.says_positive(k, middles)
    xs, ys = np.repeat(cuts, 2)[1:-1], np.repeat(0.16 + 0.68 * up, 2)
    canvas.polygon([cuts[0], *xs, cuts[-1]], [0.16, *ys, 0.16], FIT.role, 0.14)
    canvas.line(xs, ys, FIT.role, 2.4)


def _paint_points(canvas: Canvas, fitted: FittedSample, k: int) -> None:
    x, positive = fitted.x[:MOST_DRAWN].clip(canvas.x.low, canvas.x.high), fitted.positive[:MOST_DRAWN]
    y = np.where(positive, 0.7, 0.02) + 0.28 * fitted.heights[:MOST_DRAWN]
    size = float(np.clip(0.42 * math.sqrt(canvas.width * canvas.height / len(x)), 4, 15))
    wrong = _mistakes(fitted, k)
    with canvas.part(MISTAKES):
        canvas.dots(x[wrong], y[wrong], MISTAKES.role, size * 1.75, edge="ink", width=1, alpha=0.75)
    with canvas.part(SAMPLES):
        canvas.examples(x, y, positive, size, "card" if size > 6 else None, width=0.8)
        rows: list[tuple[float, Role]] = [(0.16, "negative"), (0.84, "positive")]
        for (height, role), name in zip(rows, _class_names(fitted), strict=True):
            canvas.text(canvas.x.high, height, name, role, "strong", (0, 0.5), (8, 0), width=_margin(fitted) - 9)


@lru_cache(maxsize=2)
def _mistakes(fitted: FittedSample, k: int) -> Bools:
    return np.asarray(fitted.says_positive(k, fitted.x[:MOST_DRAWN]) != fitted.positive[:MOST_DRAWN])


def _paint_hypothesis(canvas: Canvas, fitted: FittedSample, k: int, target: tuple[float, ...], name: str) -> None:
    edges: Floats = fitted.edges[k]
    differing = np.sort([*edges, *target])
    canvas.segments(0, 0, 1, 0, "grid", 1.2)
    canvas.boxes(differing[::2], -0.85, differing[1::2], 0.85, "error")
    canvas.boxes(edges[::2], -0.3, edges[1::2], 0.3, "hypothesis")
    canvas.text(1, 0, name, "hypothesis", "strong", (0, 0.5), (8, 0))
    canvas.hotspot(Spot(name, f"Amber is where {name} and the target differ.", tab=False))


def _paint_target(canvas: Canvas, target: tuple[float, ...], gestures: OverfittingGestures) -> None:
    canvas.segments(0, 0, 1, 0, "grid", 1.2)
    canvas.boxes(target[::2], -0.4, target[1::2], 0.4, "ink")
    canvas.dots(target, 0, "ink", 14, "diamond")
    canvas.text(1, 0, "target", "ink", "strong", (0, 0.5), (12, 0))
    for number, end in enumerate(target):
        canvas.handle(end, 0, gestures.target_end(number, end), 13)
