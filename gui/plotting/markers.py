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
_STEPS = 3  # stamps to a pixel of size, which keep growth smooth
_BATCH = 32  # stamps are made this many at a time, as far as the largest that is needed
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
    if not len(xs):
        return
    zoom, origin = painter.deviceTransform().m11(), painter.deviceTransform().map(QPointF(0, 0))
    width = round(width * zoom, 1)
    stamps = np.maximum(np.rint(sizes * zoom * _STEPS), 1)
    largest = _BATCH * math.ceil(stamps.max() / _BATCH)
    atlas = _atlas(shape, fill.rgba(), edge.rgba(), width, largest)
    cell, side = atlas.height(), _side(stamps / _STEPS, width)
    fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(stamps))
    rows = fragments.ndarray()
    # Whole device pixels let Qt copy each stamp instead of resampling it.
    rows[:, 0] = np.rint(xs * zoom + origin.x())
    rows[:, 1] = np.rint(ys * zoom + origin.y())
    rows[:, 2] = (stamps - 0.5) * cell - side / 2
    rows[:, 3] = (cell - side) / 2
    rows[:, 4] = rows[:, 5] = side
    rows[:, 6:] = 1, 1, 0, 1
    painter.save()
    painter.setWorldTransform(painter.deviceTransform().inverted()[0], True)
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


def _side(sizes: Floats, width: float) -> Floats:
    """Of the squares that hold markers of these sizes: an even number of pixels."""
    return 2 * np.ceil(0.65 * sizes + width / 2 + 0.5)


@lru_cache(maxsize=24)
def _atlas(shape: Shape, fill: int, edge: int, width: float, count: int) -> QPixmap:
    """The first `count` stamps, in a row of square cells."""
    stamps = np.arange(1.0, count + 1)
    cell = int(_side(stamps / _STEPS, width).max())
    atlas = QPixmap(count * cell, cell)
    atlas.fill(Qt.GlobalColor.transparent)
    with QPainter(atlas) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        xs, ys = (stamps - 0.5) * cell, np.full(count, cell / 2)
        _draw_each(painter, xs, ys, stamps / _STEPS, shape, QColor.fromRgba(fill), QColor.fromRgba(edge), width)
    return atlas
