"""Risk against the number of features fitted, with its spike where they equal the points."""

import math
from collections.abc import Sequence

import numpy as np

from shatterlab.engine.labs.bias_variance.result import DescentResult
from shatterlab.engine.labs.bias_variance.study import Study
from shatterlab.engine.text import words
from shatterlab.gui.plotting.axes import Axes, Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.widgets.theme import Role

from . import marks
from .gestures import BiasVarianceGestures
from .marks import KeyEntry

_TOPS = {"falling": 1.5, "equal": 4}  # as multiples of the risk of fitting nothing
_FAR = 3  # an infinite risk is drawn towards this many heights of the chart


def show(card: Card, result: DescentResult, t: float, concealed: bool, gestures: BiasVarianceGestures) -> None:
    title = f"Risk of fitting p features to {words.count(result.scene.m, 'point')}{', with ridge' * result.ridged}"
    card.say(title, hint="Click or drag to choose p. Drag “p = m” to change m")
    x = Axis(0, result.steps, "features fitted, p", whole=True)
    axes = Axes(x, risk_axis(result), top=marks.key_room(card, _key(result)))
    card.plot.display(axes, _paint, result, t, concealed, gestures)


def risk_axis(result: DescentResult) -> Axis:
    return Axis(0, _TOPS[result.scene.signal] * result.law[0].risk, "risk")


def dot_role(result: DescentResult) -> Role:
    return "hypothesis" if result.ridged else "ink"


def curves_key(result: DescentResult, studies: Sequence[Study]) -> list[KeyEntry]:
    exact = KeyEntry("exact", "exact, no ridge" if result.ridged else "exact", "ink", "line")
    return [exact, *marks.simulated_key(studies, dot_role(result))]


def _key(result: DescentResult) -> list[KeyEntry]:
    return [*marks.RISK_PARTS[: 3 if result.scene.noise else 2], *curves_key(result, list(result.by_p.values()))]


def paint_law(canvas: Canvas, first: int, risks: Sequence[float]) -> None:
    heights = np.minimum(risks, _FAR * canvas.y.high)
    canvas.line(first + np.arange(len(risks)), heights, width=2.4 * marks.weight(canvas))


def _paint(canvas: Canvas, result: DescentResult, t: float, concealed: bool, gestures: BiasVarianceGestures) -> None:
    m, p, weight = result.scene.m, math.ceil(t), marks.weight(canvas)
    with canvas.part("now", "The present p"):
        canvas.box(t, 0, t, canvas.y.high, edge="selection", width=9)
    canvas.region(gestures.features_fitted(p, result.steps))
    last = min(result.steps, m - 2) if concealed else result.steps  # a hidden answer is what comes after the rise
    studies = {count: study for count, study in result.by_p.items() if count <= last}
    _paint_stack(canvas, result, last)
    with canvas.part("exact", marks.TITLES["exact"]):
        paint_law(canvas, 0, [parts.risk for parts in result.law[: last + 1]])
    with canvas.part("simulated", marks.TITLES["simulated"]):
        size = max(4, min(9 * weight, 0.8 * canvas.width / result.steps))
        marks.paint_risks(canvas, list(studies), list(studies.values()), dot_role(result), size)
    if not concealed and p in studies:
        with canvas.part("now", "The present p"):
            marks.paint_ring(canvas, p, studies[p])
    if m <= result.steps:
        with canvas.part("threshold", "Where the features equal the points"):
            canvas.vline(m, "neutral", 1.6, "dashed")
            _paint_tag(canvas, m, 0.8 * canvas.y.high, "p = m")
            canvas.handle(m, 0.8 * canvas.y.high, gestures.threshold((1, result.steps)), 24)
    marks.paint_key(canvas, _key(result))


def _paint_tag(canvas: Canvas, x: float, y: float, text: str) -> None:
    """A handle that cannot be taken for a risk."""
    page, place = canvas.in_pixels(), canvas.pixel(x, y) - canvas.rect.topLeft()
    half = canvas.text_width(text, "strong") / 2 + 7
    across = min(max(place.x(), half), canvas.width - half)
    page.box(across - half, place.y() - 12, across + half, place.y() + 12, "ink", radius=8)
    page.text(across, place.y(), text, "card", "strong")


def _paint_stack(canvas: Canvas, result: DescentResult, last: int) -> None:
    """Exact without ridge, and simulated with it. Where the fits have no mean, the bias is drawn straight across."""
    known = {p: study.parts for p, study in result.by_p.items()} if result.ridged else dict(enumerate(result.law))
    counts = np.array([p for p in known if p <= last])
    if len(counts) < 2:
        return
    floor = np.zeros(len(counts))
    for entry in (marks.NOISE, marks.BIAS, marks.VARIANCE):
        values = np.array([known[p][marks.RISK_PARTS.index(entry)] for p in counts.tolist()])
        if (lost := np.isnan(values)).any():
            values[lost] = np.interp(counts[lost], counts[~lost], values[~lost]) if not lost.all() else 0
        roof = np.minimum(floor + values, _FAR * canvas.y.high)
        with canvas.part(entry.part, marks.TITLES[entry.part]):
            canvas.polygon([*counts, *counts[::-1]], [*roof, *floor[::-1]], entry.role, entry.alpha)
        floor = roof
