"""The named parts of a picture, which a slide can leave out or light."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtGui import QImage, QPainter

from shatterlab.engine.lessons.beats import Picture

from .record import Record

DIMMED = 0.42  # the opacity of all that is not lit


EVERYTHING = Picture("")


class Surface:
    """Where a frame's canvases draw. While a part is left out, that is nowhere."""

    def __init__(self, painter: QPainter, record: Record, showing: Picture) -> None:
        self.painter, self.record, self.showing = painter, record, showing
        self._dimmed = False

    def dim(self) -> None:
        """From here on, fade all but the parts that are lit, if any are."""
        if self.showing.lit:
            self._dimmed = True
            self.painter.setOpacity(self.painter.opacity() * DIMMED)

    @property
    def undimmed(self) -> float:
        """The opacity that the painter would have if no other part were lit."""
        return self.painter.opacity() / (DIMMED if self._dimmed else 1)

    @contextmanager
    def part(self, name: str, title: str) -> Iterator[None]:
        painter, record, dimmed, opacity = self.painter, self.record, self._dimmed, self.painter.opacity()
        record.parts[name] = title
        nowhere = None if self.showing.shows(name) else QImage(1, 1, QImage.Format.Format_RGB32)
        if nowhere is not None:
            # Not merely transparent, or an answer that is left out could be read in a PDF.
            self.painter, self.record = QPainter(nowhere), Record(record.area, parts=record.parts)
        elif dimmed and name in self.showing.lit:
            self._dimmed = False
            painter.setOpacity(opacity / DIMMED)
        try:
            yield
        finally:
            if nowhere is not None:
                self.painter.end()
            self.painter, self.record, self._dimmed = painter, record, dimmed
            painter.setOpacity(opacity)
