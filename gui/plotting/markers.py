"""Many markers at once. A marker's size is the diameter of the disc that has its area."""

import math
from functools import lru_cache
from typing import Literal

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPen, QPixmap

from shatterlab.engine.lab import Floats

Shape = Literal["circle", "square", "diamond"]

CROWD = 60  # more than this are stamped from ready-made pictures
LARGEST_STAMP = 32  # device pixels
_SIZES = 3 * LARGEST_STAMP  # three stamps to a pixel of size keep growth smooth
_CELL = 2 * LARGEST_STAMP
_COMPASS = (1, 0), (0, 1), (-1, 0), (0, -1)


def draw(
    painter: QPainter, xs: Floats, ys: Floats, sizes: Floats, shape: Shape, fill: QColor, edge: QColor, width: float
) -> None:
    """Large markers go underneath, so that none hides a smaller one."""
    if len(xs) > CROWD and painter.paintEngine().type() == QPaintEngine.Type.Raster:
        small = sizes * painter.deviceTransform().m11() <= LARGEST_STAMP
        _draw_each(painter, xs[~small], ys[~small], sizes[~small], shape, fill, edge, width)
        _stamp(painter, xs[small], ys[small], sizes[small], shape, fill, edge, width)
    else:
        _draw_each(painter, xs, ys, sizes, shape, fill, edge, width)


def _stamp(
    painter: QPainter, xs: Floats, ys: Floats, sizes: Floats, shape: Shape, fill: QColor, edge: QColor, width: float
) -> None:
    zoom = painter.deviceTransform().m11()
    if len(xs):
        which = np.clip(np.rint(sizes * zoom * 3), 1, _SIZES)
        side = np.minimum(2 * np.ceil(which / 3 * 0.65 + width * zoom / 2 + 0.5), _CELL)
        fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
        fragments.resize(len(which))
        rows = fragments.ndarray()
        origin = painter.deviceTransform().map(QPointF(0, 0))
        # Whole device pixels let Qt copy each stamp instead of resampling it.
        rows[:, 0] = np.rint(xs * zoom + origin.x())
        rows[:, 1] = np.rint(ys * zoom + origin.y())
        rows[:, 2] = (which - 0.5) * _CELL - side / 2
        rows[:, 3] = (_CELL - side) / 2
        rows[:, 4] = rows[:, 5] = side
        rows[:, 6:] = 1, 1, 0, 1
        painter.save()
        painter.setWorldTransform(painter.deviceTransform().inverted()[0], True)
        atlas = _stamps(shape, fill.rgba(), edge.rgba(), round(width * zoom, 1))
        painter.drawPixmapFragments(*fragments.drawargs(), atlas)  # type: ignore[call-arg]
        painter.restore()


def _draw_each(
    painter: QPainter, xs: Floats, ys: Floats, sizes: Floats, shape: Shape, fill: QColor, edge: QColor, width: float
) -> None:
    pen = QPen(edge)
    pen.setJoinStyle(Qt.PenJoinStyle.MiterJoin)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(fill)
    for size, x, y in sorted(zip(sizes.tolist(), xs.tolist(), ys.tolist(), strict=True), key=lambda marker: -marker[0]):
        if width:
            pen.setWidthF(min(width, size / 5))  # a full outline would swallow a small marker's colour
            painter.setPen(pen)
        half = size * math.sqrt(math.pi) / 4
        if shape == "circle":
            painter.drawEllipse(QRectF(x - size / 2, y - size / 2, size, size))
        elif shape == "square":
            painter.drawRect(QRectF(x - half, y - half, 2 * half, 2 * half))
        else:
            reach = half * math.sqrt(2)
            painter.drawPolygon([QPointF(x + dx * reach, y + dy * reach) for dx, dy in _COMPASS])


@lru_cache(maxsize=24)
def _stamps(shape: Shape, fill: int, edge: int, width: float) -> QPixmap:
    atlas = QPixmap(_SIZES * _CELL, _CELL)
    atlas.fill(Qt.GlobalColor.transparent)
    with QPainter(atlas) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        cells = np.arange(1.0, _SIZES + 1)
        xs, ys = (cells - 0.5) * _CELL, np.full(_SIZES, _CELL / 2)
        _draw_each(painter, xs, ys, cells / 3, shape, QColor.fromRgba(fill), QColor.fromRgba(edge), width)
    return atlas
