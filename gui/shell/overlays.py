"""What lies over the whole window in a lecture: a blank screen, and a spotlight."""

from PySide6.QtCore import QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QColor, QCursor, QMouseEvent, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from shatterlab.gui.widgets.theme import BLANK, look

SPOTLIGHT_RADIUS = 110


class Overlay(QWidget):
    """A widget that lies over the whole window."""

    def toggle(self) -> None:
        self.setVisible(not self.isVisible())
        self.raise_()


class BlankScreen(Overlay):
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(BLANK))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hide()


class Spotlight(Overlay):
    """Dims all but a disc around the pointer. The lab underneath stays live."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._disc = QRect()
        self._timer = QTimer(self, interval=16)
        self._timer.timeout.connect(self._follow)

    def showEvent(self, event: object) -> None:
        self._follow()
        self._timer.start()

    def hideEvent(self, event: object) -> None:
        self._timer.stop()

    def _follow(self) -> None:
        centre, reach = self.mapFromGlobal(QCursor.pos()), QPoint(1, 1) * look.px(SPOTLIGHT_RADIUS)
        if (disc := QRect(centre - reach, centre + reach)) != self._disc:
            self.update(disc.united(self._disc).adjusted(-2, -2, 2, 2))
            self._disc = disc

    def paintEvent(self, event: QPaintEvent) -> None:
        shade, color = QPainterPath(), QColor(BLANK)
        shade.addRect(self.rect())
        shade.addEllipse(self._disc)
        color.setAlphaF(0.55)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(shade, color)
