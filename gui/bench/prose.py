"""Running text with formulas in it, for lessons, the glossary and handouts. Qt breaks the lines."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, cast

from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QFont, QPainter, QPaintEvent, QResizeEvent, QTextCharFormat, QTextLayout, QTextOption
from PySide6.QtWidgets import QSizePolicy, QWidget

from shatterlab.engine.text import glossary
from shatterlab.engine.text.prose import Piece
from shatterlab.gui.widgets.theme import STYLES, Role, font, font_metrics, look

from .formula import renderer, typeset
from .runner import Runner

BODY = STYLES["body"][0]
_RISE, _DROP, _PARAGRAPH = 1.02, 0.3, 0.5  # of the text's size
_FORMULA = BODY + 3  # the size at which a formula matches the body's text
_SYMBOL = len(r"\varepsilon/4")  # the longest formula that counts as one
_PLACE = "\N{NO-BREAK SPACE}"  # stands for a formula in Qt's layout, spaced out to its width


class Passage(NamedTuple):
    pieces: tuple[Piece, ...]
    role: Role = "ink"
    strong: bool = False
    source: str | None = None  # once it is typeset, the text from before

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces) if self.source is None else self.source


class _Typeset(str):
    """A formula's SVG, which remembers what it says."""

    latex = ""


def typeset_passages(passages: Iterable[Passage]) -> tuple[Passage, ...]:
    """Passages with SVG in place of LaTeX. This is slow, and may run in a worker."""

    def done(piece: Piece) -> Piece:
        if piece.kind not in ("formula", "display"):
            return piece
        try:
            svg = _Typeset(typeset(piece.text, _FORMULA, inline=piece.kind == "formula"))
            svg.latex = piece.text
            return Piece(piece.kind, svg)
        except Exception:  # the typesetter has no error type of its own for a user's slip
            return Piece("plain", f"${piece.text}$")

    return tuple(each._replace(pieces=tuple(map(done, each.pieces)), source=each.text) for each in passages)


class Flow:
    """Typeset passages, in lines of at most a given width. `width` is then that of the longest."""

    def __init__(self, passages: Iterable[Passage], width: float, size: int = BODY) -> None:
        self.width = self.height = 0.0
        self.baseline = 0.0  # of the first line of words
        self._room, self._size = max(1.0, width), size
        self._layouts: list[tuple[QTextLayout, Role]] = []
        self._formulas: list[tuple[str, Role, QRectF]] = []
        for passage in (passage for passage in passages if any(piece.text for piece in passage.pieces)):
            self.height += _PARAGRAPH * size * bool(self.height)
            for pieces in _paragraphs(passage.pieces):
                if not pieces:
                    self.height += _PARAGRAPH * size
                elif pieces[0].kind == "display":
                    self._set_apart(pieces[0].text, passage.role)
                else:
                    self._set(pieces, passage)

    def paint(self, painter: QPainter, left: float, top: float, role: Role | None = None) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for layout, own in self._layouts:
            painter.setPen(look.ink(role or own))
            layout.draw(painter, QPointF(left, top))
        for svg, own, area in self._formulas:
            renderer(svg, role or own).render(painter, area.translated(left, top))

    def term_at(self, point: QPointF) -> str:
        """The formula or the term under a point."""
        for svg, _, area in self._formulas:
            if area.contains(point):
                return getattr(svg, "latex", "")
        for layout, _ in self._layouts:
            for line in map(layout.lineAt, range(layout.lineCount())):
                if line.naturalTextRect().contains(point):
                    return glossary.term_at(
                        layout.text(), line.xToCursor(point.x(), line.CursorPosition.CursorOnCharacter)
                    )
        return ""

    def _box(self, svg: str) -> QRectF:
        """A formula's area, about the start of its baseline."""
        box = renderer(svg).viewBoxF()
        zoom = min(self._size / BODY, (self._room - 1) / max(1.0, box.width()))
        return QRectF(QPointF(0, box.top() * zoom), box.size() * zoom)

    def _set_apart(self, svg: str, role: Role) -> None:
        box, gap = self._box(svg), _DROP * self._size
        box.moveTo((self._room - box.width()) / 2, self.height + gap)
        self._formulas.append((svg, role, box))
        self.width, self.height = max(self.width, box.right()), box.bottom() + gap

    def _set(self, pieces: Sequence[Piece], passage: Passage) -> None:
        text, spans, formulas = "", [], []
        for kind, content in _without_orphan(pieces):
            face = QFont(font("strong" if kind == "strong" or passage.strong else "body", self._size))
            span, style = QTextLayout.FormatRange(), QTextCharFormat()
            span.start = _length(text)
            if kind == "formula":
                formulas.append((span.start, content, box := self._box(content)))
                taken = font_metrics("body", self._size).horizontalAdvance(_PLACE)
                face.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, box.width() - taken)
            text += _PLACE if kind == "formula" else content.replace(" = ", f"{_PLACE}={_PLACE}")
            style.setFont(face)
            span.length, span.format = _length(text) - span.start, style
            spans.append(span)
        layout, option = QTextLayout(text, font("body", self._size)), QTextOption()
        option.setUseDesignMetrics(True)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        layout.setFormats(spans)
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(self._room)
            here = [each for each in formulas if 0 <= each[0] - line.textStart() < line.textLength()]
            baseline = self.height + max([_RISE * self._size, *(-box.top() for *_, box in here)])
            self.baseline = self.baseline or baseline
            line.setPosition(QPointF(0, baseline - line.ascent()))
            for start, svg, box in here:
                left = cast(tuple[float, int], line.cursorToX(start))[0]
                self._formulas.append((svg, passage.role, box.translated(left, baseline)))
            self.height = baseline + max([_DROP * self._size, *(box.bottom() for *_, box in here)])
            self.width = max(self.width, line.naturalTextWidth())
        layout.endLayout()
        self._layouts.append((layout, passage.role))


def _paragraphs(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    """The pieces between line breaks. A displayed formula stands alone, and a blank line gives an empty list."""
    line: list[Piece] = []
    displayed = False
    for kind, text in pieces:
        if kind == "display":
            yield from filter(None, (line, [Piece(kind, text)]))
            line, displayed = [], True
        elif kind == "formula":
            line.append(Piece(kind, text))
            displayed = False
        else:
            for number, part in enumerate((text.lstrip() if displayed else text).split("\n")):
                if number:
                    yield line
                    line = []
                line += [Piece(kind, part)] * bool(part)
            displayed &= not line
    if line:
        yield line


def _without_orphan(pieces: Sequence[Piece]) -> Sequence[Piece]:
    """A symbol that ends a paragraph keeps the word before it on its line."""
    match pieces:
        case [*start, ("plain", words), ("formula", symbol), ("plain", "." | ":" | "?" | ",")]:
            if words.endswith(" ") and len(getattr(symbol, "latex", symbol)) <= _SYMBOL:
                return [*start, Piece("plain", words[:-1] + _PLACE), *pieces[-2:]]
    return pieces


def _length(text: str) -> int:
    """As Qt counts it."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class Prose(QWidget):
    fitted = Signal()

    def __init__(self, size: int = BODY) -> None:
        super().__init__()
        self._size = size
        self._given: tuple[Passage, ...] = ()
        self._passages: tuple[Passage, ...] = ()
        self._flow = Flow((), 1)
        self._runner = Runner(self)
        self._runner.produced.connect(self._take)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(0)
        look.changed.connect(self._fit)

    def text(self) -> str:
        return "\n".join(passage.text for passage in self._given)

    def set_passages(self, *passages: Passage) -> None:
        if passages != self._given:
            self._given = passages
            self.setAccessibleName(self.text())
            self._runner.call(partial(typeset_passages, passages))

    def set_typeset(self, *passages: Passage) -> None:
        self._given = passages
        self._take(passages)

    def _take(self, passages: tuple[Passage, ...]) -> None:
        self._passages = passages
        self._fit()

    def _fit(self) -> None:
        self._flow = Flow(self._passages, self.width() / look.scale, self._size)
        self.setFixedHeight(math.ceil((self._flow.height + 2) * look.scale))
        self.update()
        self.fitted.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.scale(look.scale, look.scale)
            self._flow.paint(painter, 0, 0)
