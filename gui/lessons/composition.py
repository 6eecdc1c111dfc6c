"""Where a slide's words and pictures go. All in design pixels.

Room is kept for every line from the first press on, so that nothing moves as the lines come.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from PySide6.QtCore import QMarginsF, QPointF, QRectF, QSizeF

from shatterlab.engine.lessons.beats import Beat
from shatterlab.engine.lessons.lesson import KINDS, Step
from shatterlab.engine.text.prose import Piece
from shatterlab.gui.bench.prose import Flow, Passage
from shatterlab.gui.widgets.theme import Role

from .words import Words

FOOT = 44
CONTROL = 250, 66  # the room of one control in a row of them
_GAP = 16
_GUESS = 38
_SIZES_BELOW, _SIZES_BESIDE, _SIZES_ALONE = (24, 22, 20), (24, 22, 20, 18, 16), (34, 31, 28, 26, 24, 22, 20, 18, 16)
_TOO_SMALL = (14, 12, 10, 8, 6)  # better than losing the end of a long text
_LEAST_PICTURE = 0.42  # of the height under the headline


class Block(NamedTuple):
    flow: Flow
    corner: QPointF
    passage: Passage  # as it was typeset
    role: Role | None = None  # instead of its own

    @property
    def area(self) -> QRectF:
        return QRectF(self.corner, QSizeF(self.flow.width, self.flow.height))


class Band(NamedTuple):
    area: QRectF
    role: Role
    alpha: float


@dataclass
class Column:
    """Words from the top down."""

    width: float
    size: int
    height: float = 0
    blocks: list[Block] = field(default_factory=list)
    bands: list[Band] = field(default_factory=list)
    guess: QRectF = field(default_factory=QRectF)

    def write(self, passage: Passage, shown: bool = True, inset: float = 0) -> None:
        if (flow := Flow([passage], self.width - 2 * inset, self.size)).height:
            self.blocks += [Block(flow, QPointF(inset, self.height), passage)] * shown
            self.height += flow.height + 0.4 * self.size

    def state(self, kind: str, passage: Passage) -> None:
        """A definition or a theorem, in a box."""
        top, inset = self.height, 0.7 * self.size
        self.height += 0.45 * self.size
        self.write(passage._replace(pieces=(Piece("strong", f"{kind}. "), *passage.pieces)), inset=inset)
        self.bands.append(Band(QRectF(0, top, self.width, self.height - top + 2), "selection", 1))
        self.height += 0.5 * self.size

    def line(self, text: Passage, value: Passage, number: int | None, age: int) -> None:
        """`age` is 0 for the present line, above 0 for earlier ones, and below 0 for those to come."""
        size, indent = self.size, 1.7 * self.size * (number is not None)
        numbers = Flow([value], self.width - indent, size)
        flow, beside = Flow([text], self.width - indent, size), numbers.width < 0.4 * self.width
        if beside and numbers.width:
            # The value goes under the words where it would squeeze them into more lines than it saves.
            narrow = Flow([text], self.width - indent - numbers.width - size, size)
            if beside := narrow.height < flow.height + numbers.height + size / 2:
                flow = narrow
        top = self.height + 0.2 * size
        height = max(flow.height, numbers.height) if beside else flow.height + numbers.height
        role: Role | None = "muted" if age else None
        if number is not None and age >= -1:
            mark = Passage((Piece("strong", str(number)),), "border" if age < 0 else "muted" if age else "ink")
            numeral = Flow([mark], indent, size)
            self.blocks.append(Block(numeral, QPointF(0, top + max(0, flow.baseline - numeral.baseline)), mark))
        if age >= 0:
            self.blocks.append(Block(flow, QPointF(indent, top), text, role))
            level = max(0, min(flow.baseline - numbers.baseline, height - numbers.height))
            down = level if beside else flow.height
            self.blocks.append(Block(numbers, QPointF(self.width - numbers.width, top + down), value, role))
        if age == 0 and number is not None:
            area = QRectF(0, top, self.width, height) + QMarginsF(12, 0.18 * size, 12, 0.18 * size)
            self.bands.append(Band(area, "error", 0.15))
        self.height = top + height + 0.22 * size


@dataclass
class Composition:
    blocks: list[Block] = field(default_factory=list)
    bands: list[Band] = field(default_factory=list)
    pictures: list[QRectF] = field(default_factory=list)  # one for each scene
    controls: QRectF = field(default_factory=QRectF)
    guess: QRectF = field(default_factory=QRectF)  # where a prediction is answered
    fits: bool = True

    def add(self, column: Column, corner: QPointF) -> None:
        self.blocks += [block._replace(corner=block.corner + corner) for block in column.blocks]
        self.guess = column.guess.translated(corner)
        self.bands += [band._replace(area=band.area.translated(corner)) for band in column.bands]


class Wants(NamedTuple):
    scenes: int
    square: bool = False  # the picture gains nothing from more width
    controls: int = 0  # in a row under the picture
    column: float = 0  # the height of a column of controls, where the whole lab is shown


def compose(room: QSizeF, step: Step, beat: Beat, words: Words, wants: Wants) -> Composition:
    made = Composition()
    if beat.staging.shows("lab"):
        _beside_a_lab(made, room, step, beat, words, wants)
        return made
    margin = 0.05 * room.width()
    body = QRectF(margin, 22, room.width() - 2 * margin, room.height() - FOOT - 22)
    alone = not wants.scenes and not any(passage.text for passage in (words.text, words.question, *words.lines))
    title = _headline(words.title, body.width(), 54 if alone else 38)
    made.blocks.append(
        Block(title, body.topLeft() + QPointF(0, 0.4 * (body.height() - title.height) * alone), words.title)
    )
    body.setTop(body.top() + title.height + _GAP * bool(title.height))

    def columns(width: float, sizes: Sequence[int]) -> Iterator[Column]:
        return (_column(Column(width, size), step, beat, words, bool(wants.scenes)) for size in sizes)

    if not wants.scenes:
        column = _fitting(made, columns(body.width(), (*_SIZES_ALONE, *_TOO_SMALL)), body.height())
        made.add(column, body.topLeft() + QPointF(0, 0.3 * max(0, body.height() - column.height)))
        return made
    strip = CONTROL[1] * bool(wants.controls)
    most = (1 - _LEAST_PICTURE) * body.height() - strip
    side = step.words or ("beside" if wants.square else None)
    below = None
    if side == "below" or (side is None and wants.scenes > 1):
        below = _fitting(made, columns(body.width(), (*_SIZES_BESIDE, *_TOO_SMALL)), max(most, 0.4 * body.height()))
    elif side is None:
        below = next((column for column in columns(body.width(), _SIZES_BELOW) if column.height <= most), None)
    if below:
        made.add(below, QPointF(body.left(), body.bottom() - below.height))
        pictures = body.adjusted(0, 0, 0, -below.height - strip - 10)
        made.controls = QRectF(
            body.left(), pictures.bottom() + 4, min(body.width(), CONTROL[0] * wants.controls), strip
        )
    else:
        width = 0.37 * body.width()
        across = max(1, int(width // (0.7 * CONTROL[0])))
        under_words = wants.controls <= across
        pictures = body.adjusted(0, 0, -width - 2 * _GAP, -strip * (not under_words))
        high = body.height() - strip
        column = _fitting(made, columns(width, (*_SIZES_BESIDE, *_TOO_SMALL)), high)
        made.add(column, QPointF(body.right() - width, body.top() + 0.3 * max(0, high - column.height)))
        left, wide = (body.right() - width, width) if under_words else (body.left(), body.width())
        made.controls = QRectF(left, body.bottom() - strip, min(wide, CONTROL[0] * wants.controls), strip)
    _place_scenes(made, pictures, wants.scenes, words.captions)
    return made


def side_by_side(area: QRectF, count: int) -> list[QRectF]:
    width = (area.width() - 2 * _GAP * (count - 1)) / max(1, count)
    return [QRectF(area.left() + n * (width + 2 * _GAP), area.top(), width, area.height()) for n in range(count)]


def _place_scenes(made: Composition, area: QRectF, count: int, captions: Sequence[Passage]) -> None:
    places = side_by_side(area, count)
    heads = [
        Block(_headline(text, at.width(), 25), at.topLeft(), text) for text, at in zip(captions, places, strict=False)
    ]
    made.blocks += heads
    made.pictures = [
        place.adjusted(0, max((head.flow.height + 6 for head in heads), default=0), 0, 0) for place in places
    ]


def _beside_a_lab(made: Composition, room: QSizeF, step: Step, beat: Beat, words: Words, wants: Wants) -> None:
    width, height = min(340, 0.3 * room.width()), room.height() - FOOT
    left, controls = room.width() - width, min(wants.column, 0.4 * height)

    def column(size: int) -> Column:
        begun = Column(width - 32, size)
        begun.write(words.title)
        return _column(begun, step, beat, words, True)

    made.add(_fitting(made, map(column, (20, 18, 16, *_TOO_SMALL)), height - controls - 16), QPointF(left + 16, 16))
    made.controls = QRectF(left, height - controls, width, controls)
    _place_scenes(made, QRectF(0, 0, left, height), wants.scenes, words.captions)


def _headline(passage: Passage, width: float, size: int) -> Flow:
    """Smaller before it takes a second line, and much smaller before a fourth."""
    for smaller in (size, round(0.92 * size), round(0.84 * size)):
        if (flow := Flow([passage], width, smaller)).height < 2 * smaller:
            return flow
    flows = (Flow([passage], width, smaller) for smaller in (round(0.84 * size), 22, 16, 11))
    return next((flow for flow in flows if flow.height < 3.5 * size), None) or Flow([passage], width, 8)


def _fitting(made: Composition, columns: Iterator[Column], height: float) -> Column:
    for column in columns:
        if column.height <= height:
            break
    made.fits = column.size > _TOO_SMALL[0]
    return column


def _column(column: Column, step: Step, beat: Beat, words: Words, pictured: bool) -> Column:
    if step.kind in ("definition", "theorem") and words.text.text:
        column.state(KINDS[step.kind], words.text)
    else:
        column.write(words.text)
    # Beside a picture that moves on, what was said of it earlier would no longer be true. A proof's lines stay.
    stay = step.kind == "proof" or not pictured
    top = column.height
    column.write(words.question, stay or not beat.lines)
    if step.prediction:
        column.guess = QRectF(0, column.height, column.width, _GUESS)
        column.write(words.answer, not beat.asking and (stay or not beat.lines))
        column.height = max(column.height, column.guess.bottom())
    for number, (text, value) in enumerate(zip(words.lines, words.values, strict=True), 1):
        age, reached = beat.lines - number, column.height
        if stay:
            column.line(text, value, number if step.kind == "proof" else None, age)
        else:
            column.height = top
            column.line(text, value, None, -abs(age))
            column.height = max(reached, column.height)
    return column
