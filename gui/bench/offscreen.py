"""Laying widgets out off the screen, and painting them at any size and in any theme."""

from collections.abc import Container
from typing import Self

import shiboken6
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QWidget

from shatterlab.gui.plotting import Plot
from shatterlab.gui.widgets.theme import Role, look


class Offscreen:
    """A page of at least `least` design pixels, in the shape of `size`. Change it only within `look.borrowed`."""

    def __init__(self, size: tuple[int, int], least: tuple[float, float], theme: str, ground: Role) -> None:
        self.size, self.theme, self._ground = size, theme, ground
        zoom = min(size[0] / least[0], size[1] / least[1])
        self.page = QWidget()
        self.page.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.page.setFixedSize(round(size[0] / zoom), round(size[1] / zoom))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        if shiboken6.isValid(self.page):
            shiboken6.delete(self.page)

    def open(self) -> None:
        for plot in self.page.findChildren(Plot):
            plot.stay_blank()
        self.page.show()

    def settle(self) -> None:
        for _ in range(4):  # each pass may wrap a text, and so ask for another
            for widget in (*self.page.findChildren(QWidget), self.page):
                QCoreApplication.sendPostedEvents(widget, QEvent.Type.LayoutRequest)

    def paint(self, painter: QPainter, without: Container[Plot] = ()) -> None:
        """Fill the rectangle of the page's size in pixels at the painter's origin."""
        width, height = self.size
        with look.borrowed(self.theme):
            painter.save()
            painter.fillRect(0, 0, width, height, look.color(self._ground))
            painter.scale(width / self.page.width(), height / self.page.height())
            self.page.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
            for plot in filter(Plot.isVisible, self.page.findChildren(Plot)):
                if plot not in without:
                    plot.paint_into(painter, plot.mapTo(self.page, QPoint()))
            painter.restore()

    def image(self, without: Container[Plot] = ()) -> QImage:
        image = QImage(*self.size, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            self.paint(painter, without)
        return image
