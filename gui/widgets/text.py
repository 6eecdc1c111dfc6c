"""Plain text that wraps, and that may change in every frame without making the window jump."""

import math
from bisect import bisect

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent, QResizeEvent, QTextLayout, QTextOption
from PySide6.QtWidgets import QSizePolicy, QWidget

from .theme import SMALLEST_TEXT, STYLES, Metrics, Role, Style, font, font_metrics, look

LINE_HEIGHT = 1.28
_BY_WORDS = QTextOption()
_BY_WORDS.setWrapMode(QTextOption.WrapMode.WordWrap)
_BY_WORDS.setUseDesignMetrics(True)


def wrap(text: str, metrics: Metrics, width: float, most: int = 1000) -> list[str]:
    """Qt's line breaks, but none inside "m = 30". What is left after `most` lines is cut with an ellipsis."""
    lines: list[str] = []
    for paragraph in text.split("\n"):
        held = paragraph.replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")
        layout, units = QTextLayout(held, metrics.font), paragraph.encode("utf-16-le", "surrogatepass")
        layout.setTextOption(_BY_WORDS)
        layout.beginLayout()
        while len(lines) < most and (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            end = None if len(lines) == most - 1 else 2 * (line.textStart() + line.textLength())
            lines.append(units[2 * line.textStart() : end].decode("utf-16-le", "surrogatepass").rstrip(" "))
        layout.endLayout()
    return [metrics.elidedText(line, Qt.TextElideMode.ElideRight, width + 0.5) for line in lines]


class Text(QWidget):
    """Shrinks a little before it wraps, and keeps its tallest height until its width changes."""

    def __init__(
        self, style: Style, role: Role = "ink", most_lines: int = 3, centred: bool = False, shrinks: bool = True
    ) -> None:
        super().__init__()
        self.role = role
        self.lines: list[str] = []
        self._style, self._most_lines, self._centred = style, most_lines, centred
        self._text, self._shrinks = "", shrinks
        self._size = STYLES[style][0]
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(0)
        look.changed.connect(self.refit)

    def text(self) -> str:
        return self._text

    def set_text(self, text: str, role: Role | None = None) -> None:
        if (text, role or self.role) != (self._text, self.role):
            self._text, self.role = text, role or self.role
            self.setAccessibleName(text)
            self._fit(least=self.maximumHeight())

    def set_style(self, style: Style) -> None:
        self._style = style
        self.refit()

    def letter_at(self, point: QPoint) -> tuple[str, int]:
        """The whole text, and the place in it of the letter under a point."""
        metrics, row = font_metrics(self._style, self._size), int(point.y() / look.scale / LINE_HEIGHT / self._size)
        if not 0 <= row < len(self.lines):
            return self._text, -1
        line = self.lines[row]
        across = (
            point.x() / look.scale - self._centred * (self.width() / look.scale - metrics.horizontalAdvance(line)) / 2
        )
        letter = bisect(range(1, len(line) + 1), across, key=lambda end: metrics.horizontalAdvance(line[:end]))
        return " ".join(self.lines), sum(len(above) + 1 for above in self.lines[:row]) + letter if letter < len(
            line
        ) else -1

    def refit(self) -> None:
        self._fit(least=0)

    def _fit(self, least: int) -> None:
        usual, width = STYLES[self._style][0], self.width() / look.scale
        needed = font_metrics(self._style).horizontalAdvance(self._text)
        fitting = math.floor(usual * width / needed) if needed > width else usual
        smallest = max(SMALLEST_TEXT, round(usual * 0.85)) if self._shrinks else usual
        self._size = fitting if fitting >= smallest else smallest
        metrics = font_metrics(self._style, self._size)
        self.lines = wrap(self._text, metrics, width, self._most_lines) if self._text else []
        height = LINE_HEIGHT * max(usual * bool(self.lines), self._size * len(self.lines))
        self.setFixedHeight(max(least, math.ceil(height * look.scale)))
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.refit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.scale(look.scale, look.scale)
            painter.setFont(font(self._style, self._size))
            painter.setPen(look.ink(self.role))
            area = QRectF(0, 0, self.width() / look.scale, 0)
            metrics = QFontMetricsF(painter.font())
            for row, line in enumerate(self.lines):
                left = (area.width() - metrics.horizontalAdvance(line)) / 2 if self._centred else 0
                painter.drawText(QPointF(left, self._size * (row * LINE_HEIGHT + 1)), line)
