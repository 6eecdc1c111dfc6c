"""Running text with formulas in it, for lessons, the glossary and handouts."""

import math
import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from shatterlab.engine.text.prose import Piece
from shatterlab.gui.widgets.theme import STYLES, Role, Style, font, font_metrics, look

from .formula import renderer, typeset
from .runner import Runner

_SIZE = STYLES["body"][0]
_RISE, _DROP, _PARAGRAPH = 1.05 * _SIZE, 0.33 * _SIZE, 0.5 * _SIZE


class Passage(NamedTuple):
    pieces: tuple[Piece, ...]
    role: Role = "ink"
    strong: bool = False


class _Box(NamedTuple):
    content: str  # a word, or a formula's SVG
    style: Style | None  # None for a formula
    role: Role
    area: QRectF  # about the start of its baseline


def typeset_passages(passages: Iterable[Passage]) -> tuple[Passage, ...]:
    """Passages with SVG in place of LaTeX. This is slow, and may run in a worker."""

    def done(piece: Piece) -> Piece:
        try:
            return Piece("formula", typeset(piece.text, _SIZE + 3)) if piece.kind == "formula" else piece
        except Exception:  # the typesetter has no error type of its own for a user's slip
            return Piece("plain", f"${piece.text}$")

    return tuple(passage._replace(pieces=tuple(map(done, passage.pieces))) for passage in passages)


class Flow:
    """Typeset passages, broken into lines of a given width."""

    def __init__(self, passages: Iterable[Passage], width: float) -> None:
        self.height = 0.0
        self._width = width
        self._placed: list[_Box] = []
        space = font_metrics("body").horizontalAdvance(" ")
        for passage in passages:
            line: list[_Box] = []
            used = 0.0
            for word in self._words(passage):
                needed = sum(box.area.width() for box in word)
                if not word or (line and used + needed > width):
                    self._set_line(line)
                    line, used = [], 0.0
                for box in word:
                    if line and used + box.area.width() > width:
                        self._set_line(line)
                        line, used = [], 0.0
                    line.append(box._replace(area=box.area.translated(used, 0)))
                    used += box.area.width()
                used += space * bool(word)
            self._set_line(line)
            self.height += _PARAGRAPH * bool(line)

    def paint(self, painter: QPainter, left: float, top: float) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for box in self._placed:
            area = box.area.translated(left, top)
            if box.style is None:
                renderer(box.content, box.role).render(painter, area)
            else:
                painter.setFont(font(box.style, _SIZE))
                painter.setPen(look.ink(box.role))
                painter.drawText(QPointF(area.left(), area.top() + _RISE), box.content)

    def _set_line(self, line: list[_Box]) -> None:
        if not line:
            self.height += _PARAGRAPH
            return
        baseline = self.height + max(_RISE, *(-box.area.top() for box in line))
        self._placed += [box._replace(area=box.area.translated(0, baseline)) for box in line]
        self.height = baseline + max(_DROP, *(box.area.bottom() for box in line))

    def _words(self, passage: Passage) -> Iterator[list[_Box]]:
        """Boxes that stay together, such as a formula and its comma. An empty list ends a line."""
        word: list[_Box] = []
        for kind, text in passage.pieces:
            if kind == "formula":
                box = renderer(text).viewBoxF()
                shrink = min(1.0, self._width / max(1.0, box.width()))
                word.append(_Box(text, None, passage.role, QRectF(QPointF(0, box.top() * shrink), box.size() * shrink)))
                continue
            style: Style = "strong" if kind == "strong" or passage.strong else "body"
            # A word too long for any line comes in parts, between which the line may break.
            for token in re.findall(r"[ \t\n]|[^ \t\n]{1,20}", text):
                if token not in " \t\n":
                    wide = font_metrics(style, _SIZE).horizontalAdvance(token)
                    word.append(_Box(token, style, passage.role, QRectF(0, -_RISE, wide, _RISE + _DROP)))
                    continue
                if word:
                    yield word
                word = []
                if token == "\n":
                    yield []
        if word:
            yield word


class Prose(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._given: tuple[Passage, ...] = ()
        self._passages: tuple[Passage, ...] = ()
        self._flow = Flow((), 1)
        self._runner = Runner(self)
        self._runner.produced.connect(self._take)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        look.changed.connect(self._fit)

    def text(self) -> str:
        return "\n".join("".join(piece.text for piece in passage.pieces) for passage in self._given)

    def set_passages(self, *passages: Passage) -> None:
        if passages != self._given:
            self._given = passages
            self.setAccessibleName(self.text())
            self._runner.call(partial(typeset_passages, passages))

    def _take(self, passages: tuple[Passage, ...]) -> None:
        self._passages = passages
        self._fit()

    def _fit(self) -> None:
        self._flow = Flow(self._passages, self.width() / look.scale)
        self.setFixedHeight(math.ceil(self._flow.height * look.scale))
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.scale(look.scale, look.scale)
            self._flow.paint(painter, 0, 0)
