"""Hypotheses as small pictures of what they are: a shape on the grid, or the bit that a rival reads."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainterPath

from shatterlab.engine.lab import Ints
from shatterlab.engine.labs.occam import wording
from shatterlab.engine.labs.occam.grid import GridClass
from shatterlab.engine.labs.occam.survival import Survival
from shatterlab.gui.plotting.canvas import Canvas

from .bands import Band


def tile_size(band: Band, survival: Survival) -> tuple[float, float] | None:
    """None where a picture would be too small to read."""
    wide, high = band.cell
    if band.crowd > 1:
        return None
    if survival.grid:
        high = min(110 / band.aspect**0.7, 0.88 * high, 0.92 * wide / band.aspect)
        return (band.aspect * high, high) if high * band.aspect >= 26 * band.aspect**0.5 else None
    if not band.first:
        return (min(110, wide - 2), 46) if wide >= 76 and high >= 46 else None
    wide, high = min(84.0, wide - 3), min(0.72 * min(84.0, wide), high - 3)
    return (wide, high) if wide >= Canvas.text_width(wording.bit(band.end - 1)) + 2 and high >= 19 else None


def paint_tiles(canvas: Canvas, band: Band, survival: Survival, members: Ints, size: tuple[float, float]) -> None:
    """`members` count from the band's first."""
    (xs, ys), (wide, high) = band.places(members), size
    places = zip((members + band.first).tolist(), xs.tolist(), ys.tolist(), strict=True)
    frames = {h: canvas.rectangle(x - wide / 2, y - high / 2, x + wide / 2, y + high / 2) for h, x, y in places}
    outlines = QPainterPath()
    for frame in frames.values():
        outlines.addRoundedRect(frame, *(2, 2) if survival.grid else (6, 6))
    if survival.grid:
        canvas.shape(outlines, "card", edge="neutral", width=0.8)
        _paint_shapes(canvas, survival.grid, frames, max(1.3, min(2.4, wide / 30)))
        return
    canvas.shape(outlines, "error" if band.bad else "hypothesis", 0.75 if band.bad else 1)
    for hypothesis, x, y in zip(frames, xs.tolist(), ys.tolist(), strict=True):
        if hypothesis:
            letters = max(15, min(28, int(wide / 2.4), int(high / 1.5)))
            canvas.text(x, y, wording.bit(hypothesis), "ink" if band.bad else "card", size=letters)
        else:
            canvas.text(x, y, "always\nnegative", "card", "strong")


def _paint_shapes(canvas: Canvas, grid: GridClass, frames: dict[int, QRectF], width: float) -> None:
    """Each hypothesis in its frame of pixels: outlined in green, over the cells on which it is wrong in amber."""
    wrong, outlines = QPainterPath(), QPainterPath()
    for hypothesis, frame in frames.items():
        wrong.addPath(wrong_region(grid, hypothesis, frame))
        if grid.shapes[1, hypothesis]:  # the empty set has no outline
            outlines.addRect(_block(grid, hypothesis, frame))
    canvas.shape(wrong, "error", 0.6)
    canvas.shape(outlines, edge="hypothesis", width=width)


def wrong_region(grid: GridClass, hypothesis: int, frame: QRectF) -> QPainterPath:
    """What lies in just one of the hypothesis and the target, which is how a path fills two rectangles."""
    path = QPainterPath()
    path.addRect(_block(grid, 0, frame))
    path.addRect(_block(grid, hypothesis, frame))
    return path


def paint_sample(
    canvas: Canvas, band: Band, grid: GridClass, cell: int, members: Ints, size: tuple[float, float]
) -> None:
    """The same sample lands on every picture."""
    (xs, ys), (row, column) = band.places(members), divmod(cell, grid.columns)
    across, up = (column + 0.5) / grid.columns - 0.5, (row + 0.5) / grid.rows - 0.5
    positive = np.full(len(members), grid.labels[cell])
    canvas.examples(xs + across * size[0], ys - up * size[1], positive, max(7.0, min(13.0, size[0] / 6)))


def _block(grid: GridClass, hypothesis: int, frame: QRectF) -> QRectF:
    left, right, bottom, top = grid.shapes[:, hypothesis].tolist()
    wide, high = frame.width() / grid.columns, frame.height() / grid.rows
    return QRectF(frame.left() + left * wide, frame.bottom() - top * high, (right - left) * wide, (top - bottom) * high)
