"""A finished picture, fitted to the room that it has."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from .theme import look


class FittedImage(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.image: QImage | None = None
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def set_image(self, image: QImage | None) -> None:
        self.image = image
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
