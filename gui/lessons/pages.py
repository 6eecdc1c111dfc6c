"""A PDF's pages on a slide: drawn in a worker for the very pixels that they cover, before they are needed."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QObject, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QImage, QPainter

from shatterlab.engine.lessons import pdf
from shatterlab.engine.lessons.attachments import Attachment
from shatterlab.engine.scene import Refusal
from shatterlab.gui.bench.prose import Flow, Passage
from shatterlab.gui.bench.runner import Runner


class DrawnPage(NamedTuple):
    shape: QSizeF
    image: QImage | None = None  # None leaves white paper, for an export to lay the PDF's own page on
    problem: str = ""

    def area_in(self, room: QRectF) -> QRectF:
        area = QRectF(QPointF(), self.shape.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
        area.moveCenter(room.center())
        return area

    def paint(self, painter: QPainter, room: QRectF) -> None:
        area = self.area_in(room)
        if self.problem:
            message = Flow([Passage.of(self.problem, "error")], area.width(), 24, centred=True)
            message.paint(painter, area.left(), area.center().y())
        elif self.image is None:
            painter.fillRect(area, Qt.GlobalColor.white)
        else:
            to_device = painter.deviceTransform()
            pixels = to_device.mapRect(area)
            if abs(pixels.width() - self.image.width()) < 2:  # then it goes pixel for pixel, with no blur
                pixels = QRectF(pixels.topLeft().toPoint().toPointF(), self.image.size().toSizeF())
            else:
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(to_device.inverted()[0].mapRect(pixels), self.image)


class PageRequest(NamedTuple):
    file: Attachment
    number: int
    pixels: tuple[int, int] | None  # the room for it; None asks only for its shape

    def draw(self) -> DrawnPage:
        """This is slow, and may run in a worker."""
        try:
            shape = QSizeF(*pdf.page_size(self.file.content, self.number))
            if self.pixels is None:
                return DrawnPage(shape)
            rows = pdf.draw(self.file.content, self.number, *self.pixels)
        except Refusal:
            return DrawnPage(QSizeF(16, 9), problem=f"⚠ Page {self.number} of the PDF is damaged.")
        height, width, _ = rows.shape
        image = QImage(rows.data, width, height, 3 * width, QImage.Format.Format_RGB888)
        return DrawnPage(shape, image.convertedTo(QImage.Format.Format_RGB32))


class PageCache(QObject):
    """Holds only the pages that were last asked for, so that memory does not grow with the pages shown."""

    drawn = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.pages: dict[PageRequest, DrawnPage] = {}
        self._wanted: Sequence[PageRequest] = ()
        self._runner = Runner(self)
        self._runner.produced.connect(self._keep)
        self._runner.failed.connect(self._give_up)
        self._runner.finished.connect(self._draw_next)

    def want(self, requests: Sequence[PageRequest]) -> None:
        """The most urgent comes first."""
        self._wanted = requests
        self.pages = {request: page for request, page in self.pages.items() if request in requests}
        if not self._runner.busy:
            self._draw_next()

    def _keep(self, found: tuple[PageRequest, DrawnPage]) -> None:
        request, page = found
        if request in self._wanted:
            self.pages[request] = page
            self.drawn.emit()

    def _give_up(self) -> None:
        self._wanted = ()

    def _draw_next(self) -> None:
        if request := next((request for request in self._wanted if request not in self.pages), None):
            self._runner.call(lambda: (request, request.draw()))
