"""Stages and charts: a pyqtgraph view and axes, under a picture that a function paints."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Concatenate, ParamSpec

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsWidget, QStyleOptionGraphicsItem, QWidget

from shatterlab.engine.lessons.beats import StagedPicture
from shatterlab.gui.widgets.text import draw_line, elided, line_width
from shatterlab.gui.widgets.theme import font, font_metrics, look

from .axes import Axes, Axis
from .canvas import Canvas
from .parts import Part
from .record import FrameRecord, Shown
from .surface import Surface, Visibility
from .touch import TouchArea

P = ParamSpec("P")

_REACH = 7  # design pixels around a click
_TICK = 5
_LINE = 20  # the height of a row of tick labels, or of an axis title


class Plot(TouchArea):
    def __init__(self) -> None:
        super().__init__()
        self.canvas: Canvas | None = None  # of the last frame, for its coordinates
        self._visibility = Visibility()
        self._wanted: Axes | None = None
        self._partner: Plot | None = None
        self._renewed, self.unpainted = True, False
        self._axes: Axes | None = None
        self._picture: Callable[[Canvas], None] | None = None
        self._inputs: tuple[object, ...] = ()
        self._frame = QRectF(0, 0, 1, 1)
        self._shown = Axis(0, 1), Axis(0, 1)
        self._view = pg.GraphicsView(self)
        # The view only paints, so pyqtgraph's zoom, menu and buttons can never appear.
        self._view.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        # The scene reports moved axes late, which would paint each such picture twice. `redraw` asks instead.
        self._view.setViewportUpdateMode(pg.GraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self._view.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # the scene fills its background
        self._root = QGraphicsWidget()
        self._view.addItem(self._root)
        self._box = pg.ViewBox(self._root, enableMouse=False, enableMenu=False, defaultPadding=0)
        self._rulers = [pg.AxisItem(side, parent=self._root, maxTickLength=_TICK) for side in ("bottom", "left")]
        self._layer = _Layer(self._root, self._paint)
        self._restyle()
        look.changed.connect(self._restyle)

    def display(
        self, axes: Axes | None, picture: Callable[Concatenate[Canvas, P], None], /, *args: P.args, **kwargs: P.kwargs
    ) -> None:
        """Show `picture(canvas, *args)`. Nothing is repainted while all of these stay the same.

        Without axes, the canvas is measured in design pixels from its top left.
        """
        inputs = (picture, *args, *kwargs.items())
        if axes != self._wanted:
            self._wanted = axes
            for plot in filter(None, (self, self._partner)):
                plot._take_axes()
        elif _same(inputs, self._inputs):
            return
        self._inputs = inputs
        self._picture = lambda canvas: picture(canvas, *args, **kwargs)
        self.redraw()

    @property
    def square(self) -> bool:
        """Whether the picture has a shape of its own, so that more width would not make it larger."""
        return bool(self._axes and self._axes.equal)

    def share_axes(self, partner: "Plot | None") -> None:
        """Show all that this plot and its partner ask for, so that the two can be compared."""
        if partner is not self._partner:
            self._partner = partner
            self._take_axes()

    def _take_axes(self) -> None:
        theirs = self._partner and self._partner._wanted
        self._axes = self._wanted.joined(theirs) if self._wanted and theirs else self._wanted
        self._fit()
        self.redraw()

    def part_at(self, point: QPointF, names: Collection[str]) -> str | None:
        """Which of these parts has most ink near a point, in design pixels. One that is left out counts too."""

        def near(*parts: str) -> NDArray[np.uint8]:
            image = QImage(2 * _REACH, 2 * _REACH, QImage.Format.Format_RGB32)
            image.fill(look.color("card"))
            with QPainter(image) as painter:
                painter.translate(QPointF(_REACH, _REACH) - point)
                self._draw(painter, Visibility(StagedPicture("", frozenset(parts))))
            return np.frombuffer(image.constBits(), np.uint8).copy()

        every = near(*names).astype(int)
        lost = {name: np.abs(near(*set(names) - {name}) - every).sum() for name in names}
        return max((name for name in names if lost[name]), key=lost.__getitem__, default=None)

    def shows(self, part: Part) -> bool:
        return self._visibility.shows(part)

    def show_parts(self, visibility: Visibility) -> None:
        if visibility != self._visibility:
            self._visibility = visibility
            self.redraw()

    def outdate(self) -> None:
        super().outdate()
        self._renewed = False

    def renew(self) -> None:
        """The newest scene is on display, so its spots can be touched as soon as they are painted."""
        self._renewed = True
        self.outdated &= self.unpainted

    def redraw(self) -> None:
        self.unpainted = True
        self._view.viewport().update()

    @property
    def texts(self) -> list[str]:
        return [shown.text for shown in self.record.texts]

    def text_at(self, point: QPoint) -> str:
        place = point.toPointF() / look.scale
        return next((shown.text for shown in reversed(self.record.texts) if shown.area.contains(place)), "")

    def position_of(self, x: float, y: float) -> QPoint:
        """Where a data point lies in this widget."""
        assert self.canvas, "nothing has been painted yet"
        return (self.canvas.pixel(x, y) * look.scale).toPoint()

    def stay_blank(self) -> None:
        """Leave all painting to `paint_into`. Qt misplaces a child widget's clipping when it writes SVG."""
        self._view.hide()

    def paint_into(self, painter: QPainter, corner: QPoint) -> None:
        for item in (*self._rulers, self._layer):
            if item.isVisible():
                painter.save()
                painter.setClipRect(self.rect().translated(corner))
                painter.translate(corner)
                painter.setTransform(item.sceneTransform(), True)
                item.paint(painter, QStyleOptionGraphicsItem(), None)
                painter.restore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._view.setGeometry(self.rect())
        self._fit()

    def _restyle(self) -> None:
        self._view.setBackground(look.color("card"))
        for ruler in self._rulers:
            ruler.setPen(QPen(look.color("neutral"), 1.2))
            ruler.setTextPen(QPen(look.color("muted")))
            ruler.setStyle(
                tickFont=font("small"), hideOverlappingLabels=200, tickAlpha=255, autoExpandTextSpace=False,
                autoReduceTextSpace=False, textFillLimits=[], tickTextOffset=3,
            )  # fmt: skip
        self._fit()
        self.redraw()

    def _fit(self) -> None:
        whole = QRectF(0, 0, max(1, self.width()) / look.scale, max(1, self.height()) / look.scale)
        self._root.setScale(look.scale)
        self._layer.setGeometry(whole)
        axes = self._axes
        for ruler, axis in zip(self._rulers, (axes.x, axes.y) if axes else (None, None), strict=True):
            ruler.setVisible(axis is not None and not axis.hidden)
        if axes is None:
            self._frame = whole.adjusted(2, 2, -2, -2) if min(whole.width(), whole.height()) > 5 else whole
            self._shown = Axis(0, self._frame.width()), Axis(self._frame.height(), 0)
            return
        x, y, width_of = axes.x, axes.y, font_metrics("small").width_of
        top = axes.top + (2 if y.hidden else 10)
        bottom = (2 if y.hidden else 10) if x.hidden else _TICK + _LINE + (_LINE if x.title else 0)
        height = max(10.0, whole.height() - top - bottom)
        left = right = 2.0 if x.hidden else 12.0
        # Tick labels decide the margins, and the margins the range of equal axes, so go round twice.
        for _ in range(2):
            self._frame = QRectF(left, top, max(10.0, whole.width() - left - max(right, axes.right)), height)
            self._box.setGeometry(self._frame)
            # Locking divides by the aspect of the range in force, which may be an extreme earlier one.
            for locked in (False, axes.equal):
                self._box.setAspectLocked(locked)
                self._box.setRange(xRange=x.span, yRange=y.span, padding=0)
            x_span, y_span = self._box.viewRange() if axes.equal else (x.span, y.span)
            across = x.marks(x_span, lambda texts: self._frame.width() / (max(map(width_of, texts)) + 30))
            up = y.marks(y_span, lambda texts: height / 30)
            if not y.hidden:
                left = max([0, *(width_of(text) for _, text in up)]) + _TICK + 8 + (_LINE if y.title else 0)
            if across and not x.hidden:
                left, right = max(left, width_of(across[0][1]) / 2 + 1), max(right, width_of(across[-1][1]) / 2 + 1)
        self._shown = (
            replace(x, low=x.unscaled(x_span[0]), high=x.unscaled(x_span[1])),
            replace(y, low=y.unscaled(y_span[0]), high=y.unscaled(y_span[1])),
        )
        frame = self._frame
        places = (
            QRectF(frame.left(), frame.bottom(), frame.width(), _TICK + _LINE),
            QRectF(0, top, frame.left(), height),
        )
        for ruler, place, span, marks in zip(self._rulers, places, (x_span, y_span), (across, up), strict=True):
            ruler.setWidth(place.width())
            ruler.setHeight(place.height())
            ruler.setGeometry(place)
            ruler.setRange(*span)
            ruler.setTicks([marks])

    def _paint(self, painter: QPainter) -> None:
        if self._picture is None:
            return
        painter.save()
        try:
            self.canvas, self.record = self._draw(painter, self._visibility)
            self.unpainted = False
            self.outdated &= not self._renewed
            painter.setOpacity(1)
            self.paint_focus(painter)
        finally:
            painter.restore()

    def _draw(self, painter: QPainter, visibility: Visibility) -> tuple[Canvas, FrameRecord]:
        whole, frame = self._layer.rect(), self._frame
        record = FrameRecord(QRectF(QPointF(frame.left() + 3, 0), QPointF(whole.right() - 2, frame.bottom())))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(whole)
        surface = Surface(painter, record, visibility)
        canvas = Canvas(surface, frame, *self._shown)
        if self._axes:
            self._paint_titles(canvas.in_pixels(), self._axes, record)
        surface.dim()
        if self._picture:
            self._picture(canvas)
        record.place_labels()
        canvas = surface.main or canvas
        # Or these would close a cycle, and keep each frame for the collector.
        surface.record, surface.main = FrameRecord(record.area), None
        return canvas, record

    def _paint_titles(self, canvas: Canvas, axes: Axes, record: FrameRecord) -> None:
        if axes.x.title and not axes.x.hidden:
            below = canvas.height + _TICK + _LINE
            canvas.text(canvas.width / 2, below, axes.x.title, "muted", anchor=(0.5, 0), width=canvas.width)
        if axes.y.title and not axes.y.hidden:
            painter, length = canvas.painter, self._layer.rect().height()
            metrics = font_metrics("small")
            title = elided(axes.y.title, metrics, length)
            long = line_width(title, metrics)
            foot = max(long, self._frame.center().y() + long / 2)
            painter.save()
            painter.translate(metrics.ascent(), foot)
            painter.rotate(-90)
            painter.setPen(look.color("muted"))
            draw_line(painter, QPointF(0, 0), title, metrics)
            painter.restore()
            record.texts.append(Shown(title, QRectF(0, foot - long, metrics.height(), long)))


class _Layer(QGraphicsWidget):
    def __init__(self, parent: QGraphicsItem, paint: Callable[[QPainter], None]) -> None:
        super().__init__(parent)
        self._paint = paint
        self.setZValue(10)

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        self._paint(painter)


def _same(these: tuple[object, ...], those: tuple[object, ...]) -> bool:
    """Identity for large things, equality for small ones."""

    def same(a: object, b: object) -> bool:
        if isinstance(a, tuple) and isinstance(b, tuple):
            return a is b or _same(a, b)
        return a is b or ((isinstance(a, int | float | str) or callable(a)) and type(a) is type(b) and a == b)

    return len(these) == len(those) and all(map(same, these, those))
