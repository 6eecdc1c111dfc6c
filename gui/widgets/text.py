"""Text that wraps, and that may change in every frame without making the window jump.

`line_width`, `draw_line`, `elided` and `wrap` typeset the formulas of a `FormulaText`, and of no other string.
"""

import math
import re
from bisect import bisect

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent, QTextLayout, QTextOption
from PySide6.QtWidgets import QSizePolicy, QWidget

from shatterlab.engine.text.formula_text import FormulaText, Piece, from_pieces, pieces_of, readable, split_lines

from .formulas import BESIDE_TEXT, drawing_or_source
from .theme import SMALLEST_TEXT, STYLES, Metrics, Role, Style, font_metrics, look

LINE_HEIGHT = 1.28
_BY_WORDS = QTextOption()
_BY_WORDS.setWrapMode(QTextOption.WrapMode.WordWrap)
_BY_WORDS.setUseDesignMetrics(True)


def line_width(line: str, metrics: Metrics) -> float:
    if not isinstance(line, FormulaText):
        return metrics.width_of(line)
    return sum(_box(piece, metrics).width() for piece in line.pieces)


def draw_line(painter: QPainter, start: QPointF, line: str, metrics: Metrics) -> None:
    """From the start of its baseline, in the colour of the painter's pen."""
    painter.setFont(metrics.font)
    if not isinstance(line, FormulaText):
        painter.drawText(start, line)
        return
    size, bold = BESIDE_TEXT * metrics.font.pixelSize(), metrics.font.bold()
    for piece in line.pieces:
        if piece.kind == "formula":
            drawing_or_source(piece.text).paint(painter, start, size, painter.pen().color(), bold)
        else:
            painter.drawText(start, piece.text)
        start = start + QPointF(_box(piece, metrics).width(), 0)


def elided(line: str, metrics: Metrics, width: float) -> str:
    """A formula cannot be cut, so a line that is too long becomes plain text."""
    if isinstance(line, FormulaText) and line_width(line, metrics) <= width:
        return line
    return metrics.elidedText(line, Qt.TextElideMode.ElideRight, width)


def wrap(text: str, metrics: Metrics, width: float, most: int = 1000) -> list[str]:
    """Qt's line breaks, but none inside "m = 30". What is left after `most` lines is cut with an ellipsis."""
    paragraphs = split_lines(text)
    if len(paragraphs) <= most and all(line_width(paragraph, metrics) <= width for paragraph in paragraphs):
        return paragraphs
    lines: list[str] = []
    for paragraph in paragraphs:
        if isinstance(paragraph, FormulaText):
            lines += _wrap_formulas(paragraph, metrics, width, most - len(lines))
            continue
        held = paragraph.replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")
        layout, units = QTextLayout(held, metrics.font), paragraph.encode("utf-16-le", "surrogatepass")
        layout.setTextOption(_BY_WORDS)
        layout.beginLayout()
        while len(lines) < most and (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            end = None if len(lines) == most - 1 else 2 * (line.textStart() + line.textLength())
            lines.append(units[2 * line.textStart() : end].decode("utf-16-le", "surrogatepass").rstrip(" "))
        layout.endLayout()
    return [elided(line, metrics, width + 0.5) for line in lines]


def _wrap_formulas(text: FormulaText, metrics: Metrics, width: float, most: int) -> list[str]:
    """Breaks at the spaces outside formulas."""
    if most < 1:
        return []
    if line_width(text, metrics) <= width:
        return [text]
    words: list[list[Piece]] = [[]]
    for kind, content in text.pieces:
        first, *others = [content] if kind == "formula" else re.split(r"(?<! =) (?!= )", content)
        words[-1].append(Piece(kind, first))
        words += [[Piece(kind, other)] for other in others]
    lines, taken = [words[0]], sum(_box(piece, metrics).width() for piece in words[0])
    for word in words[1:]:
        needed, space = sum(_box(piece, metrics).width() for piece in word), metrics.horizontalAdvance(" ")
        if taken + space + needed > width and len(lines) < most:
            lines.append(word)
            taken = needed
        else:
            lines[-1] += [Piece("plain", " "), *word]
            taken += space + needed
    return [from_pieces(line) for line in lines]


def _box(piece: Piece, metrics: Metrics) -> QRectF:
    """Its room about the start of its baseline."""
    size = metrics.font.pixelSize()
    if piece.kind == "formula":
        return drawing_or_source(piece.text).box(BESIDE_TEXT * size)
    return QRectF(0, -size, metrics.width_of(piece.text), LINE_HEIGHT * size)


def _baselines(lines: list[str], metrics: Metrics) -> tuple[list[float], float]:
    """How far down each line's is, and the height of them all. A tall formula moves lines apart."""
    baselines, height, size = [], 0.0, metrics.font.pixelSize()
    for line in lines:
        formulas = [_box(piece, metrics) for piece in pieces_of(line) if piece.kind == "formula"]
        baselines.append(height + max([size, *(-box.top() for box in formulas)]))
        height = baselines[-1] + max([(LINE_HEIGHT - 1) * size, *(box.bottom() for box in formulas)])
    return baselines, height


class Text(QWidget):
    """Shrinks a little before it wraps, and keeps its tallest height until its width changes."""

    def __init__(
        self, style: Style, role: Role = "ink", most_lines: int = 3, centred: bool = False, shrinks: bool = True
    ) -> None:
        super().__init__()
        self.role = role
        self.lines: list[str] = []
        self._baselines: list[float] = []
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
        metrics = font_metrics(self._style, self._size)
        row = bisect(self._baselines, point.y() / look.scale - (LINE_HEIGHT - 1) * self._size)
        if point.y() < 0 or row == len(self.lines):
            return self._text, -1
        across = point.x() / look.scale - self._left(self.lines[row], metrics)
        line, place = from_pieces(pieces_of(self.lines[row])), sum(len(above) + 1 for above in self.lines[:row])
        for piece in line.pieces:
            letters = readable(piece.text) if piece.kind == "formula" else piece.text
            width = _box(piece, metrics).width()
            if width and across < width:
                across *= metrics.horizontalAdvance(letters) / width  # a formula is taken for its plain text, stretched
                ends = range(1, len(letters) + 1)
                letter = bisect(ends, across, key=lambda end: metrics.horizontalAdvance(letters[:end]))
                return " ".join([*self.lines[:row], line, *self.lines[row + 1 :]]), place + letter
            across, place = across - width, place + len(letters)
        return self._text, -1

    def _left(self, line: str, metrics: Metrics) -> float:
        return (self.width() / look.scale - line_width(line, metrics)) / 2 if self._centred else 0

    def refit(self) -> None:
        self._fit(least=0)

    def _fit(self, least: int) -> None:
        usual, width = STYLES[self._style][0], self.width() / look.scale
        needed = line_width(self._text, font_metrics(self._style))
        fitting = math.floor(usual * width / needed) if needed > width else usual
        smallest = max(SMALLEST_TEXT, round(usual * 0.85)) if self._shrinks else usual
        self._size = max(fitting, smallest)
        metrics = font_metrics(self._style, self._size)
        self.lines = wrap(self._text, metrics, width, self._most_lines) if self._text else []
        self._baselines, height = _baselines(self.lines, metrics)
        height = max(height, LINE_HEIGHT * usual) if self.lines else 0
        self.setFixedHeight(max(least, math.ceil(height * look.scale)))
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.refit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.scale(look.scale, look.scale)
            painter.setPen(look.ink(self.role))
            metrics = font_metrics(self._style, self._size)
            for line, baseline in zip(self.lines, self._baselines, strict=True):
                draw_line(painter, QPointF(self._left(line, metrics), baseline), line, metrics)
