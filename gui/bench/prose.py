"""Text with formulas, lists and pictures in it, for lessons, the glossary and handouts."""

import math
from collections.abc import Iterable, Mapping
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from shatterlab.engine.lessons.attachments import Attachment
from shatterlab.engine.text import blocks
from shatterlab.engine.text.blocks import (
    Blocks,
    Code,
    DisplayFormula,
    Heading,
    Image,
    Paragraph,
    Span,
    Spans,
    TitledBox,
)
from shatterlab.engine.text.formula_text import pieces_of
from shatterlab.engine.text.typesetter import typeset
from shatterlab.gui.widgets.theme import STYLES, Role, look

from . import images
from .block_layout import BLOCK_GAP, box_heading, stack
from .runner import Runner
from .text_layout import TextLayout, TextStyle

BODY = STYLES["body"][0]
_PICTURE_HEIGHT = 260


class Passage(NamedTuple):
    blocks: Blocks
    role: Role = "ink"
    strong: bool = False
    macros: str = ""  # the definitions that its formulas may use
    files: Mapping[str, Attachment] = {}  # where its pictures are

    @classmethod
    def of(cls, text: str, role: Role = "ink", strong: bool = False) -> "Passage":
        """The program's own words, which are not Markdown."""
        spans = (Span("formula" if kind == "formula" else "text", part) for kind, part in pieces_of(text))
        return cls(as_paragraph(blocks.joined(spans)), role, strong)

    @property
    def text(self) -> str:
        """A line for each paragraph, cell or caption. A formula is its LaTeX."""
        runs = (spans for block in blocks.walk(self.blocks) for spans in _own_spans(block))
        return "\n".join("".join(span.text for span in spans) for spans in runs if spans)

    @property
    def pictures(self) -> list[Image]:
        return [block for block in blocks.walk(self.blocks) if isinstance(block, Image)]

    def formulas(self) -> list[tuple[str, bool, str]]:
        """The typesetter's arguments for each."""
        return [
            (span.text, isinstance(block, DisplayFormula), self.macros)
            for block in blocks.walk(self.blocks)
            for spans in _own_spans(block)
            for span in spans
            if span.kind == "formula"
        ]


def as_paragraph(spans: Spans) -> Blocks:
    return (Paragraph(spans),) if spans else ()


def _own_spans(block: blocks.Block) -> list[Spans]:
    match block:
        case Paragraph(spans) | Heading(spans):
            return [spans]
        case DisplayFormula(latex):
            return [(Span("formula", latex),)]
        case Code(text):
            return [(Span("code", text),)]
        case blocks.Table(header, rows):
            return [cell for row in (header, *rows) for cell in row]
        case TitledBox():
            return [box_heading(block)]
        case Image(alt=caption):
            return [blocks.parse_inline(caption)]
    return []


def typeset_passages(passages: Iterable[Passage]) -> tuple[Passage, ...]:
    """Fills the caches of formulas and pictures, so that laying out is quick. This is slow, and may run in a worker."""
    passages = tuple(passages)
    for passage in passages:
        for formula in passage.formulas():
            typeset(*formula)
        for picture in passage.pictures:
            images.prepare(passage.files.get(picture.name))
    return passages


class Flow(TextLayout):
    """Passages, one under the other, in lines of at most a given width. `width` is then that of the longest."""

    def __init__(
        self, passages: Iterable[Passage], width: float, size: int = BODY, *, picture_height: float = _PICTURE_HEIGHT,
        centred: bool = False, algorithm_line: int = 0,
    ) -> None:  # fmt: skip
        super().__init__()
        for content, role, strong, macros, files in passages:
            if content:
                style = TextStyle(size, role, strong, macros, centred, files, picture_height, algorithm_line)
                self.add(stack(content, width, style), 0, self.height + BLOCK_GAP * size if self.height else 0)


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
