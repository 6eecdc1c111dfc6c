"""Drawing by role. Places are data coordinates; widths, sizes and offsets are design pixels."""

import math
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache
from typing import Literal

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike, NDArray
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter, QPainterPath, QPen

from shatterlab.engine.lab import Floats
from shatterlab.engine.text.formula_text import split_lines
from shatterlab.gui.widgets.text import draw_line, line_width, wrap
from shatterlab.gui.widgets.theme import Role, Style, font_metrics, look

from . import markers, placement
from .axes import Axis
from .markers import Shape
from .parts import Part
from .placement import Stroke
from .record import FrameRecord, Shown, Touchable
from .spot import Spot
from .surface import Surface

Dash = Literal["solid", "dashed", "dotted"]
_DASHES = {"dashed": [3.2, 2.0], "dotted": [1.0, 1.8]}
_BACKGROUND = ("grid", "border", "density", "selection", "card")  # the roles of lines that a label may lie on
_LABEL_PLACES = np.linspace(0, 1, 13)  # as shares of a line's length
_FAR = 1e6  # Qt's rasteriser misdraws coordinates much beyond this


class Canvas:
    """Shapes are clipped to the axes; markers and text may reach into the margin."""

    def __init__(self, surface: Surface, rect: QRectF, x: Axis, y: Axis) -> None:
        self._surface, self.rect, self.x, self.y = surface, rect, x, y
        self.width, self.height = rect.width(), rect.height()
        self._left, self._bottom = rect.left(), rect.bottom()
        self._x_span, self._y_span = x.span, y.span

    @property
    def painter(self) -> QPainter:
        return self._surface.painter

    @property
    def _record(self) -> FrameRecord:
        return self._surface.record

    # Parts

    def part(self, part: Part) -> AbstractContextManager[None]:
        """What is drawn within belongs to this part, and comes and goes with it. A part may come many times."""
        return self._surface.part(part)

    def shows(self, part: Part) -> bool:
        """For a picture that gives the room of a part that is left out to the others."""
        return self._surface.visibility.shows(part)

    def conceals(self, part: Part) -> bool:
        """For a picture that puts a question mark in the place of a hidden answer."""
        return self._surface.visibility.conceals(part)

    def lights(self, part: Part) -> bool:
        """For a part that wants more emphasis than the fading of the others gives it."""
        return part.name in self._surface.visibility.staged.lit

    # Coordinates

    def pixels(self, xs: ArrayLike, ys: ArrayLike) -> tuple[Floats, Floats]:
        across, down = self._pixel_rows(xs, ys)
        return across, down

    def _pixel_rows(self, *coordinates: ArrayLike) -> Floats:
        """A row for each of x, y, x, y and so on. A single number is repeated to the length of the others."""
        rows = np.empty((len(coordinates), np.broadcast(*coordinates).size))
        for number, values in enumerate(coordinates):
            rows[number] = (self.y if number % 2 else self.x).scaled(values)
        (left, right), (bottom, top) = self._x_span, self._y_span
        with np.errstate(over="ignore"):
            rows[::2] = self._left + (rows[::2] - left) / (right - left) * self.width
            rows[1::2] = self._bottom - (rows[1::2] - bottom) / (top - bottom) * self.height
        return np.minimum(np.maximum(rows, -_FAR), _FAR)

    def pixel(self, x: float, y: float) -> QPointF:
        (left, right), (bottom, top) = self._x_span, self._y_span
        x, y = float(self.x.scaled(x) if self.x.log else x), float(self.y.scaled(y) if self.y.log else y)
        across = self._left + (x - left) / (right - left) * self.width
        down = self._bottom - (y - bottom) / (top - bottom) * self.height
        return QPointF(max(-_FAR, min(_FAR, across)), max(-_FAR, min(_FAR, down)))

    def data(self, point: QPointF) -> tuple[float, float]:
        (left, right), (bottom, top) = self._x_span, self._y_span
        return (
            self.x.unscaled(left + (point.x() - self.rect.left()) / self.width * (right - left)),
            self.y.unscaled(bottom + (self.rect.bottom() - point.y()) / self.height * (top - bottom)),
        )

    def rectangle(self, x0: float, y0: float, x1: float, y1: float) -> QRectF:
        return QRectF(self.pixel(x0, y0), self.pixel(x1, y1)).normalized()

    def tile(self, left: float, top: float, width: float, height: float, x: Axis, y: Axis) -> "Canvas":
        """A small picture with its own coordinates, placed in pixels from this one's top left."""
        rect = QRectF(self.rect.left() + left, self.rect.top() + top, max(width, 1), max(height, 1))
        return Canvas(self._surface, rect, x, y)

    def in_pixels(self) -> "Canvas":
        """The same area, measured in design pixels from its top left."""
        return self.tile(0, 0, self.width, self.height, Axis(0, self.width), Axis(self.height, 0))

    def in_shares(self) -> "Canvas":
        """The same area, measured from 0 to 1 from its bottom left."""
        return self.tile(0, 0, self.width, self.height, Axis(0, 1), Axis(0, 1))

    def as_main(self) -> "Canvas":
        """Make this tile's coordinates those of the whole plot, for `Plot.position_of`."""
        self._surface.main = self
        return self

    # Lines

    def line(
        self, xs: ArrayLike, ys: ArrayLike, role: Role = "ink", width: float = 2.2, dash: Dash = "solid",
        alpha: float = 1, label: str = "", at: float = 0.6,
    ) -> None:  # fmt: skip
        """A line that breaks at NaN, with its label as near the share `at` of its length as is clear."""
        across, down = _thinned(*self._pixel_rows(xs, ys))
        pieces = np.array([across[:-1], down[:-1], across[1:], down[1:]]).T
        if broken := np.isnan(pieces).any():
            pieces = pieces[~np.isnan(pieces).any(axis=1)]
        if not len(pieces):
            return
        if len(across) > 250 and dash == "solid":
            # Qt strokes a long, thick path far more slowly than its pieces.
            self._pieces(pieces, _pen(role, width, dash, alpha))
        else:
            with self.clipped():
                path = pg.arrayToQPath(across, down, connect="finite" if broken else "all", finiteCheck=False)
                self.painter.strokePath(path, _pen(role, width, dash, alpha))
        self._record.strokes.append(stroke := Stroke(pieces, self.rect))
        if label and len(points := placement.on_strokes([stroke])):
            shares = _LABEL_PLACES[np.argsort(np.abs(_LABEL_PLACES - at), kind="stable")]
            self._place(label, points[(shares * (len(points) - 1)).astype(int)], role, "strong", 5)

    def segments(
        self, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, role: Role = "ink",
        width: float = 2.2, dash: Dash = "solid", alpha: float = 1, background: bool = False,
    ) -> None:  # fmt: skip
        """Many separate lines at once. Labels avoid them, unless they are a `background`."""
        ends = self._pixel_rows(x0, y0, x1, y1).T
        self._pieces(ends, _pen(role, width, dash, alpha))
        if not background and role not in _BACKGROUND:
            self._record.strokes.append(Stroke(ends, self.rect))

    def segment_rows(
        self, rows: ArrayLike, role: Role = "ink", width: float = 2.2, dash: Dash = "solid", alpha: float = 1
    ) -> None:
        """`segments`, from a row x0, y0, x1, y1 for each."""
        x0, y0, x1, y1 = np.reshape(rows, (-1, 4)).T
        if len(x0):
            self.segments(x0, y0, x1, y1, role, width, dash, alpha)

    def arrow(
        self, start: Sequence[float] | Floats, end: Sequence[float] | Floats, role: Role = "ink", width: float = 3,
        dash: Dash = "solid", short: float = 0,
    ) -> None:  # fmt: skip
        """It stops `short` pixels before its end."""
        tail, tip = (np.array((self.pixel(*place) - self.rect.topLeft()).toTuple()) for place in (start, end))
        length = math.dist(tail, tip)
        if length < short + 1:
            return
        backwards = (tail - tip) / length
        tip += short * backwards
        head = min(length - short, 5 + 2.8 * width) * backwards
        barb, pixels = 0.45 * np.array([-head[1], head[0]]), self.in_pixels()
        shaft_x, shaft_y = np.transpose([tail, tip + 0.9 * head])
        head_x, head_y = np.transpose([tip, tip + head + barb, tip + head - barb])
        pixels.line(shaft_x, shaft_y, role, width, dash)
        pixels.polygon(head_x, head_y, role)

    def vline(
        self, x: float, role: Role = "ink", width: float = 1.4, dash: Dash = "solid", label: str = "",
        at: float = 1,
    ) -> None:  # fmt: skip
        self.line((x, x), (self.y.low, self.y.high), role, width, dash, label=label, at=at)

    def hline(
        self, y: float, role: Role = "ink", width: float = 1.4, dash: Dash = "solid", label: str = "",
        at: float = 0,
    ) -> None:  # fmt: skip
        self.line((self.x.low, self.x.high), (y, y), role, width, dash, label=label, at=at)

    # Regions

    def shape(
        self, path: QPainterPath, fill: Role | None = None, alpha: float = 1, edge: Role | None = None,
        width: float = 2.2, dash: Dash = "solid", hatch: Role | None = None,
    ) -> None:  # fmt: skip
        """A path in pixels. `alpha` is the fill's."""
        with self.clipped():
            if fill:
                self.painter.fillPath(path, look.color(fill, alpha))
            if edge:
                self.painter.strokePath(path, _pen(edge, width, dash, 1))
            if hatch:
                self._hatch(path, hatch)
        if edge and edge not in _BACKGROUND:
            self._record.strokes.append(Stroke(path, self.rect))

    def polygon(
        self, xs: ArrayLike, ys: ArrayLike, fill: Role | None = None, alpha: float = 1,
        edge: Role | None = None, width: float = 2.2, dash: Dash = "solid", hatch: Role | None = None,
    ) -> None:  # fmt: skip
        path = pg.arrayToQPath(*self._pixel_rows(xs, ys))
        path.closeSubpath()
        self.shape(path, fill, alpha, edge, width, dash, hatch)

    def box(
        self, x0: float, y0: float, x1: float, y1: float, fill: Role | None = None, alpha: float = 1,
        edge: Role | None = None, width: float = 2.2, dash: Dash = "solid", hatch: Role | None = None,
        radius: float = 0,
    ) -> None:  # fmt: skip
        path = QPainterPath()
        path.addRoundedRect(self.rectangle(x0, y0, x1, y1), radius, radius)
        self.shape(path, fill, alpha, edge, width, dash, hatch)

    def disc(
        self, x: float, y: float, radius: float, fill: Role | None = None, alpha: float = 1,
        edge: Role | None = None, width: float = 2.2, dash: Dash = "solid",
    ) -> None:  # fmt: skip
        """The radius is in data units."""
        path = QPainterPath()
        path.addEllipse(self.rectangle(x - radius, y - radius, x + radius, y + radius))
        self.shape(path, fill, alpha, edge, width, dash)

    def boxes(
        self, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, fill: Role, alpha: float = 1,
        gap: float = 0,
    ) -> None:  # fmt: skip
        """Many bars or cells at once, `gap` pixels apart across. Labels keep clear of them."""
        ax, ay, bx, by = self._pixel_rows(x0, y0, x1, y1)
        left, top, wide, high = np.minimum(ax, bx), np.minimum(ay, by), np.abs(bx - ax), np.abs(by - ay)
        inset = np.minimum(gap, wide / 3)
        rects = PrimitiveArray(QRectF, 4)
        rects.resize(len(left))
        rects.ndarray()[:] = np.column_stack([left + inset / 2, top, wide - inset, high])
        with self.clipped():
            self.painter.setPen(Qt.PenStyle.NoPen)
            self.painter.setBrush(look.color(fill, alpha))
            self.painter.drawRects(*rects.drawargs())
        self._record.marks.append(placement.on_bars(left + wide / 2, top, high))

    def image(self, rgba: NDArray[np.uint8], x0: float, y0: float, x1: float, y1: float) -> None:
        """Pixels of shape (rows, columns, 4), with row 0 at the top. `tint` makes them."""
        rgba = np.ascontiguousarray(rgba)
        rows, columns, _ = rgba.shape
        image = QImage(rgba.data, columns, rows, 4 * columns, QImage.Format.Format_RGBX8888)
        with self.clipped():
            # A copy, since PDF writers keep the image after the array is gone.
            self.painter.drawImage(self.rectangle(x0, y0, x1, y1), image.convertedTo(QImage.Format.Format_RGB32))

    # Markers

    def dots(
        self, xs: ArrayLike, ys: ArrayLike, role: Role, size: ArrayLike = 10, shape: Shape = "circle",
        edge: Role | None = "card", width: float = 1.2, alpha: float = 1,
    ) -> None:  # fmt: skip
        """Markers whose area goes with the square of `size`. With alpha 0 only the edge is drawn."""
        self._markers(self._marker_rows(xs, ys, size), role, shape, edge, width, alpha)

    def examples(
        self, xs: ArrayLike, ys: ArrayLike, positive: ArrayLike, size: ArrayLike = 13,
        edge: Role | None = "card", width: float = 1.2, alpha: float = 1,
    ) -> None:  # fmt: skip
        """Labelled points: blue circles where `positive` is true, and vermilion squares elsewhere."""
        rows = self._marker_rows(xs, ys, size)
        plus = np.full(rows.shape[1], positive, dtype=bool)
        self._markers(rows[:, ~plus], "negative", "square", edge, width, alpha)
        self._markers(rows[:, plus], "positive", "circle", edge, width, alpha)

    def _marker_rows(self, xs: ArrayLike, ys: ArrayLike, size: ArrayLike) -> Floats:
        across, down = self._pixel_rows(xs, ys)
        return np.array([across, down, np.full(len(across), size)])

    def _markers(self, rows: Floats, role: Role, shape: Shape, edge: Role | None, width: float, alpha: float) -> None:
        if rows.size:
            across, down, sizes = rows[:, placement.within(rows[0], rows[1], self.rect.adjusted(-2, -2, 2, 2))]
            fill, outline = look.color(role, alpha), look.ink(edge or role)
            markers.draw(self.painter, across, down, sizes, shape, fill, outline, width if edge else 0)
            self._record.marks.append(placement.on_markers(across, down, sizes))

    # Text

    def text(
        self, x: float, y: float, text: str, role: Role = "ink", style: Style = "small",
        anchor: tuple[float, float] = (0.5, 0.5), offset: tuple[float, float] = (0, 0),
        width: float | None = None, lines: int = 1, size: int | None = None, backed: bool = False,
    ) -> QRectF:  # fmt: skip
        """Text at a fixed place. The anchor (0, 0) is its top left, and (1, 1) its bottom right.

        With a `width` it wraps to at most `lines` lines, and is then cut with an ellipsis.
        """
        metrics = font_metrics(style, size)
        rows = split_lines(text) if width is None else wrap(text, metrics, width, lines)
        wide, high = max(line_width(row, metrics) for row in rows), metrics.height() * len(rows)
        corner = self.pixel(x, y) + QPointF(offset[0] - anchor[0] * wide, offset[1] - anchor[1] * high)
        area = QRectF(corner.x(), corner.y(), wide, high)
        self._write(area, rows, role, style, size, anchor[0], backed)
        return area

    def label(
        self,
        x: float,
        y: float,
        text: str,
        role: Role = "ink",
        style: Style = "strong",
        gap: float = 9,
        size: int | None = None,
    ) -> None:
        """Text near a point, placed after all else is drawn, where it covers least."""
        self._place(text, self._pixel_rows(x, y).T, role, style, gap, size)

    def keep_labels_above(self, y: float) -> None:
        """For a picture that paints an axis of its own."""
        area = self._record.area
        self._record.area = area.adjusted(0, 0, 0, self.pixel(self.x.low, y).y() - area.bottom())

    @staticmethod
    def text_width(text: str, style: Style = "small", size: int | None = None) -> float:
        return line_width(text, font_metrics(style, size))

    # Touch

    def handle(self, x: float, y: float, spot: Spot, radius: float = 16) -> None:
        """Make the place of a marker touchable. Later spots lie on top of earlier ones."""
        centre = self.pixel(x, y)
        area = QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
        self._record.touchables.append(Touchable(spot, area, self.data, True))

    def hotspot(self, spot: Spot, area: QRectF | None = None) -> None:
        """Make an area in pixels touchable: by default the whole canvas."""
        self._record.touchables.append(Touchable(spot, self.rect if area is None else area, self.data, False))

    @contextmanager
    def clipped(self, opacity: float = 1) -> Iterator[None]:
        """Keep what is drawn inside this canvas, and fade it."""
        self.painter.save()
        self.painter.setClipRect(self.rect.adjusted(-1.5, -1.5, 1.5, 1.5), Qt.ClipOperation.IntersectClip)
        if opacity < 1:
            self.painter.setOpacity(self.painter.opacity() * opacity)
        try:
            yield
        finally:
            self.painter.restore()
            if self.painter.paintEngine().type() == QPaintEngine.Type.SVG:
                self.painter.setClipPath(self.painter.clipPath())  # Qt's SVG writer overlooks a restored clip

    def _place(self, text: str, anchors: Floats, role: Role, style: Style, gap: float, size: int | None = None) -> None:
        record, opacity = self._record, self.painter.opacity()

        def place(marks: Floats) -> None:
            metrics, rows = font_metrics(style, size), split_lines(text)
            width, height = max(line_width(row, metrics) for row in rows), metrics.height() * len(rows)
            texts = [shown.area for shown in record.texts]
            area = placement.clearest(width, height, anchors, gap, record.area, marks, texts)
            self.painter.setOpacity(opacity)
            self._write(area, rows, role, style, size, 0.5, True)

        record.labels.append(place)

    def _write(
        self, area: QRectF, rows: list[str], role: Role, style: Style, size: int | None, align: float, backed: bool
    ) -> None:
        painter, metrics = self.painter, font_metrics(style, size)
        if backed:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(look.color("card", 0.8))
            painter.drawRoundedRect(area.adjusted(-2, 1, 2, 0), 4, 4)
        painter.setPen(look.ink(role))
        opacity = painter.opacity()
        if role == "card":  # it stands on a bar, whose fading is enough
            painter.setOpacity(self._surface.undimmed)
        for number, row in enumerate(rows):
            left = area.left() + align * (area.width() - line_width(row, metrics))
            draw_line(painter, QPointF(left, area.top() + number * metrics.height() + metrics.ascent()), row, metrics)
        painter.setOpacity(opacity)
        self._record.texts.append(Shown("\n".join(rows), area))

    def _hatch(self, path: QPainterPath, role: Role) -> None:
        """Real lines, since Qt's pattern brushes neither scale nor export as vectors."""
        area = path.boundingRect().intersected(self.rect)
        if area.isEmpty():
            return
        starts = np.arange((area.left() + area.top()) // 10 * 10, area.right() + area.bottom(), 10.0)
        # Each line is cut to the area: Qt fills one long path of slanted bars ten times more slowly.
        low = np.maximum(starts - area.bottom(), area.left()) - 1
        high = np.minimum(starts - area.top(), area.right()) + 1
        self.painter.setClipPath(path, Qt.ClipOperation.IntersectClip)
        ends = np.column_stack([low, starts - low, high, starts - high])
        self._pieces(ends[low < high], _pen(role, 1.3, "solid", 1))

    def _pieces(self, ends: Floats, pen: QPen) -> None:
        lines = PrimitiveArray(QLineF, 4)
        lines.resize(len(ends))
        lines.ndarray()[:] = ends
        with self.clipped():
            zoom = self.painter.deviceTransform().m11()
            upright = ((ends[:, 0] == ends[:, 2]) | (ends[:, 1] == ends[:, 3])).all()
            if upright and self.painter.paintEngine().type() == QPaintEngine.Type.Raster:
                # Grids and outlines are crisper on whole pixels, and several times quicker.
                self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
                pen = QPen(pen)
                pen.setWidthF(max(1, round(pen.widthF() * zoom)) / zoom)
            self.painter.setPen(pen)
            self.painter.drawLines(*lines.drawargs())


def _pen(role: Role, width: float, dash: Dash, alpha: float) -> QPen:
    """It is shared: do not change it."""
    color = look.color(role, alpha) if role == "neutral" else look.ink(role, alpha)
    return _pen_of(color.rgba(), width, dash)


@lru_cache(maxsize=256)
def _pen_of(rgba: int, width: float, dash: Dash) -> QPen:
    pen = QPen(QColor.fromRgba(rgba), width)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    pen.setCapStyle(Qt.PenCapStyle.SquareCap if dash == "solid" and width < 4 else Qt.PenCapStyle.FlatCap)
    if dash != "solid":
        pen.setDashPattern(_DASHES[dash])
    return pen


def _thinned(across: Floats, down: Floats) -> tuple[Floats, Floats]:
    """A long left-to-right line, cut to the highest and lowest point in each pixel column."""
    if len(across) < 1500 or not (np.diff(across) >= 0).all():
        return across, down
    starts = np.flatnonzero(np.diff(np.floor(across), prepend=-np.inf))
    top, bottom = np.fmin.reduceat(down, starts), np.fmax.reduceat(down, starts)
    falling = down[starts] <= (top + bottom) / 2
    pairs = np.column_stack([np.where(falling, top, bottom), np.where(falling, bottom, top)])
    return np.repeat(across[starts], 2), pairs.ravel()
