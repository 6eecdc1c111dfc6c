"""A lab laid out off the screen, at any size and in any theme."""

from dataclasses import dataclass
from typing import Any, Self

import shiboken6
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QWidget

from shatterlab.engine.lab import Result
from shatterlab.engine.scene import Refusal, quote
from shatterlab.gui import panels
from shatterlab.gui.bench.document import Document
from shatterlab.gui.bench.playhead import Playhead
from shatterlab.gui.bench.view import LabView
from shatterlab.gui.plotting.plot import Plot
from shatterlab.gui.widgets.layout import vbox
from shatterlab.gui.widgets.theme import look

LEAST_SIDE, MOST_SIDE, MOST_PIXELS, MOST_ASPECT = 16, 16_384, 100_000_000, 10
# The least room, in design pixels, that a whole lab and one chart are laid out in.
_LAB, _COMPACT, _CHART = (960, 760), (960, 620), (640, 440)


@dataclass(frozen=True)
class Framing:
    size: tuple[int, int] = (1600, 900)
    theme: str = "light"
    chart: str | None = None  # a card's name, or None for the whole lab
    concealed: bool = False
    compact: bool = False  # less room and so larger text, for a small picture

    def __post_init__(self) -> None:
        short, long = sorted(self.size)
        if short < LEAST_SIDE or long > MOST_SIDE or short * long > MOST_PIXELS or long > MOST_ASPECT * short:
            raise Refusal(
                f"size: each side should be from {LEAST_SIDE} to {MOST_SIDE:,} pixels and at most {MOST_ASPECT} "
                f"times the other, with at most {MOST_PIXELS // 10**6} million pixels in all"
            )


class Snapshot:
    def __init__(self, result: Result[Any], framing: Framing) -> None:
        self.framing = framing
        (width, height), least = framing.size, _CHART if framing.chart else _COMPACT if framing.compact else _LAB
        zoom = min(width / least[0], height / least[1])
        with look.borrowed(framing.theme):
            self._page = QWidget()
            self._page.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
            panel = panels.find(result.scene.lab)
            self.view = LabView(panel, Document(result.scene, self._page), Playhead(self._page), live=False)
            self.view.panel.concealed = framing.concealed
            self._page.setLayout(vbox(self.view, margin=(0, 0) if framing.chart else (20, 16)))
            self._page.setFixedSize(round(width / zoom), round(height / zoom))
            if framing.chart:
                self.view.show_panel_alone()
            for plot in self.view.panel.plots:
                plot.stay_blank()
            self._page.show()
            self.view.show_result(result)
            if framing.chart:
                self.enlarge(framing.chart)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        shiboken6.delete(self._page)

    def enlarge(self, chart: str) -> None:
        cards = self.view.panel.available()
        if chart not in cards:
            self.__exit__()
            raise Refusal(f"chart: should be one of {', '.join(cards)} in this scene, not {quote(chart)}")
        with look.borrowed(self.framing.theme):
            self.view.panel.enlarge(cards[chart])

    def seek(self, position: float | None) -> None:
        with look.borrowed(self.framing.theme):
            self.view.playhead.seek(position)
            for _ in range(4):  # each pass may wrap a text, and so ask for another
                for widget in (*self._page.findChildren(QWidget), self._page):
                    QCoreApplication.sendPostedEvents(widget, QEvent.Type.LayoutRequest)

    def paint(self, painter: QPainter) -> None:
        """Fill the rectangle of the framing's size at the painter's origin."""
        width, height = self.framing.size
        with look.borrowed(self.framing.theme):
            painter.save()
            painter.fillRect(0, 0, width, height, look.color("card" if self.framing.chart else "window"))
            painter.scale(width / self._page.width(), height / self._page.height())
            self._page.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
            for plot in filter(Plot.isVisible, self.view.panel.plots):
                plot.paint_into(painter, plot.mapTo(self._page, QPoint()))
            painter.restore()

    def image(self) -> QImage:
        image = QImage(*self.framing.size, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            self.paint(painter)
        return image
