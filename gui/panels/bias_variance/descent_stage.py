"""Risk against the number of features fitted, with its spike where they equal the points."""

import math
from collections.abc import Sequence

import numpy as np

from shatterlab.engine.labs.bias_variance.result import DescentResult
from shatterlab.engine.labs.bias_variance.simulation import Simulation
from shatterlab.engine.text import words
from shatterlab.gui.charts.present import mark_present
from shatterlab.gui.plotting import Axes, Axis, Canvas, Card, Part, Picture
from shatterlab.gui.widgets.theme import Role

from . import marks
from .gestures import BiasVarianceGestures

PRESENT_P = Part("now", "The present p", "selection")
PRESENT_RISK = Part("now", "The present p", "accent", gives_away=True)
THRESHOLD = Part("threshold", "Where the features equal the points", "neutral")
# The answer is what comes after the rise. So each curve has a part for its beginning, and one for the whole of it.
_WHOLE = {part: part._replace(gives_away=True) for part in (*marks.RISK_PARTS, marks.EXACT, marks.SIMULATED)}
STAGE = Picture("stage", "The fits", (PRESENT_P, PRESENT_RISK, *_WHOLE, *_WHOLE.values(), THRESHOLD))

_TAG_HEIGHT, _TAG_PADDING = 24, 7  # design pixels
_TOPS = {"falling": 1.5, "equal": 4}  # as multiples of the risk of fitting nothing
_FAR = 3  # an infinite risk is drawn towards this many heights of the chart


def show(card: Card, result: DescentResult, t: float, gestures: BiasVarianceGestures) -> None:
    title = f"Risk of fitting p features to {words.count(result.scene.m, 'point')}"
    if result.has_ridge:
        title += ", with ridge"
    card.set_texts(title, hint="Click or drag to choose p. Drag “p = m” to change m")
    x = Axis(0, result.steps, "features fitted, p", whole=True)
    axes = Axes(x, risk_axis(result), top=marks.legend_room(card, _entries(result)))
    card.plot.display(axes, _paint, result, t, gestures)


def risk_axis(result: DescentResult) -> Axis:
    return Axis(0, _TOPS[result.scene.signal] * result.law[0].risk, "risk")


def dot_role(result: DescentResult) -> Role:
    return "hypothesis" if result.has_ridge else "ink"


def curve_entries(result: DescentResult, exact: Part, simulated: Part, simulations: Sequence[Simulation]) -> list[Part]:
    if result.has_ridge:
        exact = exact._replace(label="exact, no ridge")
    return [exact, *marks.simulated_entries(simulated._replace(role=dot_role(result)), simulations)]


def _entries(result: DescentResult) -> list[Part]:
    fills = marks.RISK_PARTS if result.scene.noise else marks.RISK_PARTS[:2]
    return [*fills, *curve_entries(result, marks.EXACT, marks.SIMULATED, list(result.by_p.values()))]


def paint_law(canvas: Canvas, first: int, risks: Sequence[float]) -> None:
    heights = np.minimum(risks, _FAR * canvas.y.high)
    canvas.line(first + np.arange(len(risks)), heights, width=2.4 * marks.line_scale(canvas))


def _paint(canvas: Canvas, result: DescentResult, t: float, gestures: BiasVarianceGestures) -> None:
    m, p, scale = result.scene.m, math.ceil(t), marks.line_scale(canvas)
    mark_present(canvas, t, PRESENT_P)
    canvas.hotspot(gestures.features_fitted(p, result.steps))
    is_cut = any(map(canvas.conceals, _WHOLE.values()))
    last = min(result.steps, m - 2) if is_cut else result.steps
    _paint_stack(canvas, result, last)
    with canvas.part(_as_shown(canvas, marks.EXACT)):
        paint_law(canvas, 0, [parts.risk for parts in result.law[: last + 1]])
    with canvas.part(_as_shown(canvas, marks.SIMULATED)):
        shown = {count: simulation for count, simulation in result.by_p.items() if count <= last}
        size = max(4, min(9 * scale, 0.8 * canvas.width / result.steps))
        marks.paint_risks(canvas, shown, dot_role(result), size)
    if p in result.by_p:
        with canvas.part(PRESENT_RISK):
            marks.paint_ring(canvas, p, result.by_p[p])
    if m <= result.steps:
        with canvas.part(THRESHOLD):
            canvas.vline(m, THRESHOLD.role, 1.6, "dashed")
            _paint_tag(canvas, m, 0.8 * canvas.y.high, "p = m")
            canvas.handle(m, 0.8 * canvas.y.high, gestures.threshold(result.steps), 24)
    marks.paint_legend(canvas, _entries(result))


def _as_shown(canvas: Canvas, curve: Part) -> Part:
    return curve if canvas.conceals(_WHOLE[curve]) else _WHOLE[curve]


def _paint_tag(canvas: Canvas, x: float, y: float, text: str) -> None:
    """A handle that cannot be taken for a risk."""
    page, place = canvas.in_pixels(), canvas.pixel(x, y) - canvas.rect.topLeft()
    half = canvas.text_width(text, "strong") / 2 + _TAG_PADDING
    across = min(max(place.x(), half), canvas.width - half)
    page.box(across - half, place.y() - _TAG_HEIGHT / 2, across + half, place.y() + _TAG_HEIGHT / 2, "ink", radius=8)
    page.text(across, place.y(), text, "card", "strong")


def _paint_stack(canvas: Canvas, result: DescentResult, last: int) -> None:
    """Exact without ridge, and simulated with it. Where the fits have no mean, the bias is drawn straight across."""
    known = {p: each.parts for p, each in result.by_p.items()} if result.has_ridge else dict(enumerate(result.law))
    counts = np.array([p for p in known if p <= last])
    if len(counts) < 2:
        return
    floor = np.zeros(len(counts))
    for part in (marks.NOISE, marks.BIAS, marks.VARIANCE):
        values = np.array([known[p][marks.RISK_PARTS.index(part)] for p in counts.tolist()])
        if (lost := np.isnan(values)).any():
            values[lost] = np.interp(counts[lost], counts[~lost], values[~lost]) if not lost.all() else 0
        roof = np.minimum(floor + values, _FAR * canvas.y.high)
        with canvas.part(_as_shown(canvas, part)):
            canvas.polygon([*counts, *counts[::-1]], [*roof, *floor[::-1]], part.role, part.alpha)
        floor = roof
