"""Finding a clear place for a label."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pyqtgraph.functions import ndarray_from_qpolygonf
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from shatterlab.engine.lab import Bools, Floats, Ints

_SIDES = np.array([(1, -1), (1, 0), (0, -1), (-1, 1), (0, 1), (-1, -1), (1, 1), (-1, 0)], dtype=float)
_SLANT = np.where(np.abs(_SIDES).sum(axis=1, keepdims=True) == 2, 0.6, 1)  # a corner needs less of a gap
_DISTANCES = np.array([0, 9, 20, 42])[:, None, None]
_OFFSET_COSTS = (1.2 * np.arange(len(_DISTANCES))[:, None] ** 2 + 0.01 * np.arange(len(_SIDES))).ravel()
_CENTRE_AND_EDGE = np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)])[:, None]
_SPACING, _MOST_ON_A_LINE = 5, 400  # pixels between the points that stand for a line, and how many there may be
_FEW = 100
_FIRST_TRIED = 32


class Stroke(NamedTuple):
    lines: Floats | QPainterPath  # a row x0, y0, x1, y1 for each segment, or an outline
    clip: QRectF

    def segments(self) -> Floats:
        if not isinstance(self.lines, QPainterPath):
            return self.lines
        polygons = self.lines.toSubpathPolygons()
        rings = [ndarray_from_qpolygonf(polygon) for polygon in polygons]
        return np.concatenate([np.empty((0, 4)), *(np.hstack([ring[:-1], ring[1:]]) for ring in rings)])


def within(xs: Floats, ys: Floats, area: QRectF) -> Bools:
    return (xs >= area.left()) & (xs <= area.right()) & (ys >= area.top()) & (ys <= area.bottom())


def on_markers(xs: Floats, ys: Floats, sizes: Floats) -> Floats:
    """Their centres, and where they are few, four points on the edge of each."""
    centres = np.array([xs, ys]).T
    return centres if len(xs) >= _FEW else (centres + _CENTRE_AND_EDGE * sizes[:, None] / 2).reshape(-1, 2)


def on_bars(middles: Floats, tops: Floats, heights: Floats) -> Floats:
    """Their tops, and where they are few, points all the way down."""
    shares = np.arange(8 if len(middles) < _FEW else 1)[:, None] / 7
    return np.array([np.tile(middles, len(shares)), (tops + shares * heights).ravel()]).T


def on_strokes(strokes: Sequence[Stroke]) -> Floats:
    """Evenly spaced points on lines, as far as they show."""
    if not strokes:
        return np.empty((0, 2))
    segments = [stroke.segments() for stroke in strokes]
    clips = [stroke.clip.adjusted(-1, -1, 1, 1).getCoords() for stroke in strokes]
    owners = np.arange(len(strokes)).repeat(list(map(len, segments)))
    corners = np.array(clips)[owners].T.reshape(2, 2, -1)
    starts, ends = np.concatenate(segments).T.reshape(2, 2, -1)
    spans = ends - starts
    # Of each segment, keep the part that is inside its clip.
    with np.errstate(divide="ignore", invalid="ignore"):
        crossings = (corners - starts) / spans
        enter, leave = crossings.min(axis=0).max(axis=0, initial=0), crossings.max(axis=0).min(axis=0, initial=1)
    inside = (enter < leave) & spans.any(axis=0)
    starts, spans, enter, leave = starts[:, inside], spans[:, inside], enter[inside], leave[inside]
    starts, spans = starts + enter * spans, (leave - enter) * spans
    lengths = np.hypot(*spans)
    # Each stroke is divided by itself, so that its points stay while another moves.
    totals = np.bincount(owners[inside], lengths)
    counts = np.minimum(np.ceil(totals / _SPACING), _MOST_ON_A_LINE).astype(int)
    owners = np.arange(len(counts)).repeat(counts)
    from_end = (counts.cumsum()[owners] - np.arange(len(owners)) - 0.5) / counts[owners]
    stops, travelled = totals.cumsum()[owners] - from_end * totals[owners], lengths.cumsum()
    segment = np.searchsorted(travelled, stops)
    shares = 1 - (travelled[segment] - stops) / lengths[segment]
    return np.asarray(starts[:, segment] + shares * spans[:, segment]).T


def clearest(
    width: float, height: float, anchors: Floats, gap: float, area: QRectF, marks: Floats, texts: list[QRectF]
) -> QRectF:
    """The box beside one of `anchors` that covers least. Earlier and nearer anchors win ties."""
    half = np.array([width, height]) / 2
    offsets = (_SIDES * (half + gap * _SLANT + _DISTANCES)).reshape(-1, 2)
    wanted = (anchors[:, None] + offsets).reshape(-1, 2)
    corners = np.array([[area.left(), area.top()], [area.right(), area.bottom()]])
    centres = np.minimum(np.maximum(wanted, corners[0] + half), corners[1] - half)
    cost = (np.arange(len(anchors))[:, None] * 0.04 + _OFFSET_COSTS).ravel()
    cost += np.abs(centres - wanted).sum(axis=1) * 0.02
    reach = QRectF(QPointF(*centres.min(axis=0) - half - 3), QPointF(*centres.max(axis=0) + half + 3))
    near = np.flatnonzero(within(marks[:, 0], marks[:, 1], reach))
    near_x, near_y = marks[near[:: len(near) // 600 + 1]].T.astype(np.float32, order="C")
    boxes = np.reshape([text.getCoords() for text in texts], (-1, 4)).T

    def covered(places: Ints) -> Floats:
        left, top = (centres[places] - half).astype(np.float32).T[:, :, None]
        right, bottom = (centres[places] + half).astype(np.float32).T[:, :, None]
        on_marks = (near_x > left - 3) & (near_x < right + 3) & (near_y > top - 1) & (near_y < bottom + 1)
        on_texts = (boxes[2] > left - 5) & (boxes[0] < right + 5) & (boxes[3] > top) & (boxes[1] < bottom)
        return np.asarray(on_marks.sum(axis=1, dtype=np.int16) + 1000 * on_texts.sum(axis=1))

    # One of the best few places is usually clear, and then the others need not be looked at.
    best_first = np.argsort(cost, kind="stable")
    first, others = best_first[:_FIRST_TRIED], best_first[_FIRST_TRIED:]
    cost[first] += covered(first)
    if len(others := others[cost[others] <= cost[first].min()]):
        cost[others] += covered(others)
    left, top = centres[np.argmin(cost)] - half
    return QRectF(left, top, width, height)
