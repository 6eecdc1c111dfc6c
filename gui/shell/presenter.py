"""The lecture hall: full screen, scale, a blank screen and a spotlight."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QColor, QCursor, QGuiApplication, QMouseEvent, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from shatterlab.gui.widgets.theme import BLANK, look

from .preferences import ZOOMS

if TYPE_CHECKING:
    from .window import Window

SPOTLIGHT_RADIUS = 110


def fitting_scale(width: int, height: int, presenting: bool) -> float:
    """At 1920×1080 presenting gives 1.6, which makes the smallest text 24 pixels."""
    if presenting:
        return max(0.8, min(width / 1200 if width / height > 1.5 else width / 1000, height / 675))
    return max(0.8, round(20 * min(width / 1600, height / 900)) / 20)


class Presenter(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.presenting = False
        self.controls_wanted = True
        self.blank, self.spotlight = _Blank(window), _Spotlight(window)
        self.blank.hide()
        self.spotlight.hide()
        self._window = window
        self.geometry_before = window.saveGeometry()

    def toggle(self) -> None:
        window = self._window
        self.presenting = not self.presenting
        self.controls_wanted = not self.presenting
        if self.presenting:
            self.geometry_before = window.saveGeometry()
            for screen in QGuiApplication.screens():
                if screen.name() == window.preferences.now.screen and screen is not window.screen():
                    window.setScreen(screen)
                    window.setGeometry(screen.geometry())
            window.showFullScreen()
        else:
            self.blank.hide()
            self.spotlight.hide()
            window.showNormal()
            window.restoreGeometry(self.geometry_before)
        window.rearrange()
        window.bench.setFocus()

    def toggle_controls(self) -> None:
        self.controls_wanted = not self.controls_wanted
        self._window.rearrange()

    def escape(self) -> None:
        """Undo the innermost thing."""
        panel = self._window.bench.panel
        panel.deselect()
        if self.blank.isVisible():
            self.blank.hide()
        elif self.spotlight.isVisible():
            self.spotlight.hide()
        elif panel.enlarged and not self._window.course.teaching:
            panel.enlarge(None)
        elif self.presenting:
            self.toggle()

    def zoom(self, direction: int) -> None:
        preferences = self._window.preferences
        here = min(range(len(ZOOMS)), key=lambda index: abs(ZOOMS[index] - preferences.now.zoom))
        preferences.change(zoom=ZOOMS[max(0, min(len(ZOOMS) - 1, here + direction))] if direction else 1.0)

    def fit(self) -> None:
        window, choices = self._window, self._window.preferences.now
        look.motion = choices.motion
        look.change(choices.theme, fitting_scale(window.width(), window.height(), self.presenting) * choices.zoom)
        for cover in (self.spotlight, self.blank):
            cover.setGeometry(window.rect())


class _Cover(QWidget):
    def toggle(self) -> None:
        self.setVisible(not self.isVisible())
        self.raise_()


class _Blank(_Cover):
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(BLANK))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hide()


class _Spotlight(_Cover):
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
