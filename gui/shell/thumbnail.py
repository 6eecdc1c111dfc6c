"""A small picture of a lab, for choosing among examples."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from shatterlab.engine import labs, opening
from shatterlab.engine.lab import Result
from shatterlab.gui.bench.runner import Runner
from shatterlab.gui.export.snapshot import Framing, Snapshot
from shatterlab.gui.widgets.theme import look

_PIXELS = 1200, 850
_BROWSING = 0.12  # seconds, so that a row which is only passed over is not computed


class Thumbnail(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image: QImage | None = None
        self._runner = Runner(self)
        self._runner.produced.connect(self._take)
        self.setAccessibleName("Preview")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_scene(self, path: Path | None) -> None:
        self.image = None
        self.update()
        self._runner.cancel()
        if path:
            self._runner.start(lambda: labs.run(opening.scene(path)), _BROWSING)

    def _take(self, result: Result[Any]) -> None:
        if result.progress == 1:
            with Snapshot(result, Framing(_PIXELS, look.theme, compact=True)) as snapshot:
                snapshot.seek(None)
                self.image = snapshot.image()
                self.setAccessibleDescription(snapshot.view.answer.text())
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image:
            ratio = self.devicePixelRatio()
            fitted = self.image.scaled(
                self.size() * ratio, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
            )
            area = QRectF(0, 0, fitted.width() / ratio, fitted.height() / ratio)
            with QPainter(self) as painter:
                painter.drawImage(area, fitted)
                painter.setPen(look.color("neutral"))
                painter.drawRect(area.adjusted(0, 0, -1, -1))
