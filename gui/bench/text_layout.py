"""Words and formulas, placed and ready to paint. Qt breaks the lines."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt, QTextBoundaryFinder
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QTextCharFormat, QTextLayout, QTextLine, QTextOption

from shatterlab.engine.lessons.attachments import Attachment
from shatterlab.engine.text import glossary
from shatterlab.engine.text.blocks import Span, Spans
from shatterlab.engine.text.typesetter import Failure
from shatterlab.gui.widgets.formulas import BESIDE_TEXT, Drawing, drawing, marked_source
from shatterlab.gui.widgets.theme import Role, font, look

from .images import LoadedImage

_RISE, _DROP = 1.02, 0.3  # of the text's size
_CODE_SIZE = 0.92  # of the text's, so that their small letters are as tall
_SYMBOL = len(r"\varepsilon/4")  # the longest formula that counts as one
_PLACE = "\N{NO-BREAK SPACE}"  # stands for a formula in Qt's layout, spaced out to its width


class TextStyle(NamedTuple):
    size: int
    role: Role
    strong: bool
    macros: str
    centred: bool
    files: Mapping[str, Attachment] = {}
    picture_height: float = 0  # the most that a picture takes
    algorithm_line: int = 0  # the one that is lit, from 1


class PlacedText(NamedTuple):
    lines: QTextLayout
    role: Role
    corner: QPointF


class PlacedFormula(NamedTuple):
    latex: str
    drawing: Drawing
    size: float
    role: Role
    bold: bool
    start: QPointF  # of its baseline

    @property
    def area(self) -> QRectF:
        return self.drawing.box(self.size).translated(self.start)


class PlacedImage(NamedTuple):
    image: LoadedImage
    area: QRectF


class Fill(NamedTuple):
    """A tint behind text, or a rule."""

    area: QRectF
    role: Role
    alpha: float = 1
    radius: float = 0

    def paint(self, painter: QPainter) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(look.color(self.role, self.alpha))
        painter.drawRoundedRect(self.area, self.radius, self.radius)


@dataclass
class TextLayout:
    """In design pixels from its top left corner. Colours are roles, so that it can be painted in any theme."""

    width: float = 0
    height: float = 0
    baseline: float = 0  # of the first line of words
    texts: list[PlacedText] = field(default_factory=list)
    formulas: list[PlacedFormula] = field(default_factory=list)
    images: list[PlacedImage] = field(default_factory=list)
    fills: list[Fill] = field(default_factory=list)
    picture_rows: int = 0

    @property
    def breaks_a_word(self) -> bool:
        for lines, _, _ in self.texts:
            finder = QTextBoundaryFinder(QTextBoundaryFinder.BoundaryType.Line, lines.text())
            for number in range(1, lines.lineCount()):
                finder.setPosition(lines.lineAt(number).textStart())
                if not finder.isAtBoundary():
                    return True
        return False

    def add(self, part: "TextLayout", left: float, top: float) -> None:
        shift = QPointF(left, top)
        self.texts += [each._replace(corner=each.corner + shift) for each in part.texts]
        self.formulas += [each._replace(start=each.start + shift) for each in part.formulas]
        self.images += [each._replace(area=each.area.translated(shift)) for each in part.images]
        self.fills += [each._replace(area=each.area.translated(shift)) for each in part.fills]
        self.picture_rows += part.picture_rows
        self.width, self.height = max(self.width, left + part.width), max(self.height, top + part.height)
        if part.baseline and not self.baseline:
            self.baseline = top + part.baseline

    def paint(self, painter: QPainter, left: float, top: float, role: Role | None = None) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(left, top)
        for fill in self.fills:
            fill.paint(painter)
        for image, area in self.images:
            image.paint(painter, area)
        for text in self.texts:
            painter.setPen(look.ink(role or text.role))
            text.lines.draw(painter, text.corner)
        for each in self.formulas:
            each.drawing.paint(painter, each.start, each.size, look.ink(role or each.role), each.bold)
        painter.restore()

    def term_at(self, point: QPointF) -> str:
        """The formula or the term under a point."""
        for formula in self.formulas:
            if formula.area.contains(point):
                return formula.latex
        for lines, _, corner in self.texts:
            for line in map(lines.lineAt, range(lines.lineCount())):
                if line.naturalTextRect().contains(point - corner):
                    place = line.xToCursor(point.x() - corner.x(), line.CursorPosition.CursorOnCharacter)
                    return glossary.term_at(lines.text(), place)
        return ""


def display_formula(latex: str, room: float, style: TextStyle) -> TextLayout:
    span = Span("formula", latex)
    if (formula := _formula(span, room, style, display=True)) is None:
        return paragraph((span,), room, style)
    box, gap = formula.area, _DROP * style.size
    formula = formula._replace(start=QPointF((room - box.width()) / 2, gap - box.top()))
    return TextLayout(formula.area.right(), formula.area.bottom() + gap, formula.start.y(), formulas=[formula])


def paragraph(spans: Spans, room: float, style: TextStyle) -> TextLayout:
    """In lines that are at most `room` wide. Its `width` is that of the longest. It is shared: do not change it."""
    word_style = style.size, style.role, style.strong, style.macros, style.centred
    return _paragraph(spans, max(1.0, room), word_style, look.theme)


@lru_cache(maxsize=512)
def _paragraph(spans: Spans, room: float, word_style: tuple[int, Role, bool, str, bool], theme: str) -> TextLayout:
    """Each press lays out a whole slide again, at several sizes. The theme colours a formula that fails."""
    style = TextStyle(*word_style)
    lines, formulas = _unbroken(spans, room, style)
    layout = TextLayout(texts=[PlacedText(lines, style.role, QPointF())])
    lines.beginLayout()
    while (line := lines.createLine()).isValid():
        line.setLineWidth(room)
        here = {at: each for at, each in formulas.items() if 0 <= at - line.textStart() < line.textLength()}
        baseline = layout.height + max([_RISE * style.size, *(-each.area.top() for each in here.values())])
        layout.baseline = layout.baseline or baseline
        line.setPosition(QPointF(0, baseline - line.ascent()))
        for at, formula in here.items():
            layout.formulas.append(formula._replace(start=QPointF(_left_edge(line, at), baseline)))
        layout.height = baseline + max([_DROP * style.size, *(each.area.bottom() for each in here.values())])
        layout.width = max(layout.width, line.naturalTextRect().right())
    lines.endLayout()
    return layout


def _unbroken(spans: Spans, room: float, style: TextStyle) -> tuple[QTextLayout, dict[int, PlacedFormula]]:
    """The text before it is broken into lines, and its formulas by their place in it."""
    text, ranges, formulas = "", [], {}
    for span in _without_orphan(spans):
        face, formatted, characters = _face(span, style), QTextLayout.FormatRange(), QTextCharFormat()
        formatted.start = _length(text)
        if span.kind != "formula":
            text += span.text.replace(" = ", f"{_PLACE}={_PLACE}").replace("\n", "\N{LINE SEPARATOR}")
        elif formula := _formula(span, room, style):
            formulas[formatted.start] = formula
            taken = QFontMetricsF(face).horizontalAdvance(_PLACE)
            face.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, formula.area.width() - taken)
            text += _PLACE
        else:
            characters.setForeground(look.ink("error"))
            characters.setBackground(look.color("error", 0.15))
            text += f"\N{LEFT-TO-RIGHT ISOLATE}{marked_source(span.text)}\N{POP DIRECTIONAL ISOLATE}"
        characters.setFont(face)
        formatted.length, formatted.format = _length(text) - formatted.start, characters
        ranges.append(formatted)
    lines, option = QTextLayout(text, font("body", style.size)), QTextOption()
    option.setUseDesignMetrics(True)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    if style.centred:
        option.setAlignment(Qt.AlignmentFlag.AlignHCenter)
    lines.setTextOption(option)
    lines.setFormats(ranges)
    return lines, formulas


def _face(span: Span, style: TextStyle) -> QFont:
    face = QFont(font("strong" if span.bold or style.strong else "body", style.size))
    face.setItalic(span.italic)  # Qt slants the upright face
    if span.kind == "code":
        face.setFamilies(["DejaVu Sans Mono", *face.families()])
        face.setPixelSize(max(1, round(_CODE_SIZE * style.size)))
    return face


def _formula(span: Span, room: float, style: TextStyle, display: bool = False) -> PlacedFormula | None:
    """Small enough to fit on a line, or None if it cannot be typeset."""
    made = drawing(span.text, display, style.macros)
    if isinstance(made, Failure):
        return None
    size = min(BESIDE_TEXT * style.size, max(1.0, room - 1) / max(0.01, made.box(1).width()))
    return PlacedFormula(span.text, made, size, style.role, span.bold or style.strong, QPointF())


def _left_edge(line: QTextLine, at: int) -> float:
    """Of one character. Among words that run from right to left, that is not where the cursor stands before it."""
    return min(run.positions()[0].x() for run in line.glyphRuns(at, 1))


def _without_orphan(spans: Spans) -> Spans:
    """A symbol that ends a paragraph keeps the word before it on its line."""
    match spans:
        case [*start, Span("text") as words, Span("formula", symbol), Span("text", "." | ":" | "?" | ",")]:
            if words.text.endswith(" ") and len(symbol) <= _SYMBOL:
                return (*start, words._replace(text=words.text[:-1] + _PLACE), *spans[-2:])
    return spans


def _length(text: str) -> int:
    """As Qt counts it."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
