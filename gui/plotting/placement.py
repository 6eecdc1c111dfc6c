"""Finding a clear place for a label."""

import math

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainterPath

from shatterlab.engine.lab import Bools, Floats, Ints

_SIDES = np.array([(1, -1), (1, 0), (0, -1), (-1, 1), (0, 1), (-1, -1), (1, 1), (-1, 0)], dtype=float)
_CENTRE_AND_EDGE = np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)])[:, None]
_SPACING, _MOST_ON_A_LINE = 5, 400  # pixels between the points that stand for a line, and how many there may be
_FEW = 100
_FIRST_TRIED = 32


def within(xs: Floats, ys: Floats, area: QRectF) -> Bools:
    return (xs >= area.left()) & (xs <= area.right()) & (ys >= area.top()) & (ys <= area.bottom())


def on_line(xs: Floats, ys: Floats, clip: QRectF) -> Floats:
    """Evenly spaced points on a line, as far as it shows."""
    ys = np.minimum(np.maximum(ys, clip.top() - 10), clip.bottom() + 10)
    travelled = np.concatenate([[0], np.hypot(xs[1:] - xs[:-1], ys[1:] - ys[:-1]).cumsum()])
    stops = np.linspace(0, travelled[-1], int(min(travelled[-1] / _SPACING, _MOST_ON_A_LINE)) + 2)
    points = np.array([np.interp(stops, travelled, xs), np.interp(stops, travelled, ys)])
    return points.T[within(points[0], points[1], clip.adjusted(-1, -1, 1, 1))]


def on_markers(xs: Floats, ys: Floats, sizes: Floats) -> Floats:
    """Their centres, and where they are few, four points on the edge of each."""
    centres = np.array([xs, ys]).T
    return centres if len(xs) >= _FEW else (centres + _CENTRE_AND_EDGE * sizes[:, None] / 2).reshape(-1, 2)


def on_bars(middles: Floats, tops: Floats, heights: Floats) -> Floats:
    """Their tops, and where they are few, points all the way down."""
    shares = np.arange(8 if len(middles) < _FEW else 1)[:, None] / 7
    return np.array([np.tile(middles, len(shares)), (tops + shares * heights).ravel()]).T


def on_stroke(stroke: Floats | QPainterPath, clip: QRectF) -> Floats:
    """Evenly spaced points on an outline, or on segments given as rows of x0, y0, x1, y1, as far as they show."""
    if isinstance(stroke, QPainterPath):
        rings = [np.array([(point.x(), point.y()) for point in ring.toList()]) for ring in stroke.toSubpathPolygons()]
        stroke = np.concatenate([np.empty((0, 4)), *(np.hstack([ring[:-1], ring[1:]]) for ring in rings if len(ring))])
    starts, spans = stroke[:, :2], stroke[:, 2:] - stroke[:, :2]
    corners = np.array([[[clip.left() - 1, clip.top() - 1]], [[clip.right() + 1, clip.bottom() + 1]]])
    with np.errstate(divide="ignore", invalid="ignore"):
        crossings = (corners - starts) / spans
        enter, leave = crossings.min(axis=0).max(axis=1).clip(0), crossings.max(axis=0).min(axis=1).clip(None, 1)
    inside = enter < leave
    starts, spans, enter, leave = starts[inside], spans[inside], enter[inside, None], leave[inside, None]
    starts, spans = starts + enter * spans, (leave - enter) * spans
    travelled = np.concatenate([[0], np.cumsum(np.hypot(*spans.T))])
    stops = np.linspace(0, travelled[-1], min(math.ceil(travelled[-1] / _SPACING), _MOST_ON_A_LINE), endpoint=False)
    segment = np.searchsorted(travelled, stops, "right") - 1
    shares = (stops - travelled[segment]) / np.diff(travelled)[segment]
    points: Floats = starts[segment] + shares[:, None] * spans[segment]
    return points


def clearest(
    width: float, height: float, anchors: Floats, gap: float, area: QRectF, marks: Floats, texts: list[QRectF]
) -> QRectF:
    """The box beside one of `anchors` that covers least. Earlier and nearer anchors win ties."""
    half = np.array([width, height]) / 2
    slant = np.where(np.abs(_SIDES).sum(axis=1, keepdims=True) == 2, 0.6, 1)
    offsets = np.concatenate([_SIDES * (half + gap * slant + extra) for extra in (0, 9, 20, 42)])
    wanted = (anchors[:, None] + offsets).reshape(-1, 2)
    corners = np.array([[area.left(), area.top()], [area.right(), area.bottom()]])
    centres = np.minimum(np.maximum(wanted, corners[0] + half), corners[1] - half)
    rank, side = np.divmod(np.arange(len(centres)), len(offsets))
    cost = rank * 0.04 + side % 8 * 0.01 + (side // 8) ** 2 * 1.2 + np.abs(centres - wanted).sum(axis=1) * 0.02
    near = marks[((marks > centres.min(axis=0) - half - 3) & (marks < centres.max(axis=0) + half + 3)).all(axis=1)]
    near = near[:: len(near) // 600 + 1].astype(np.float32)
    boxes = np.reshape([text.getCoords() for text in texts], (-1, 4)).T

    def covered(places: Ints) -> Floats:
        x, y = centres[places].astype(np.float32).T[:, :, None]
        on_marks = (np.abs(x - near[:, 0]) < half[0] + 3) & (np.abs(y - near[:, 1]) < half[1] + 1)
        across = (x > boxes[0] - half[0] - 5) & (x < boxes[2] + half[0] + 5)
        down = (y > boxes[1] - half[1]) & (y < boxes[3] + half[1])
        return np.asarray(on_marks.sum(axis=1) + 1000 * (across & down).sum(axis=1))

    # One of the best few places is usually clear, and then the others need not be looked at.
    best_first = np.argsort(cost, kind="stable")
    first, others = best_first[:_FIRST_TRIED], best_first[_FIRST_TRIED:]
    cost[first] += covered(first)
    if len(others := others[cost[others] <= cost[first].min()]):
        cost[others] += covered(others)
    left, top = centres[np.argmin(cost)] - half
    return QRectF(left, top, width, height)
