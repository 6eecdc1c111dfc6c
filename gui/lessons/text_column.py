"""A step's text, prediction and lines as a column, at the largest size that fits. All in design pixels.

Room is kept for every line from the first press on, so that nothing moves as the lines come.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QMarginsF, QPointF, QRectF, QSizeF

from shatterlab.engine.lessons import beats
from shatterlab.engine.lessons.beats import Beat
from shatterlab.engine.lessons.lesson import Step
from shatterlab.engine.text.blocks import Blocks
from shatterlab.gui.bench.prose import Flow, Passage
from shatterlab.gui.bench.text_layout import Fill
from shatterlab.gui.widgets.theme import Role, look

from .words import SlideText

TOO_SMALL = (14, 12, 10, 8, 6)  # better than losing the end of a long text
_LEAST_TO_KEEP_LINES = 20  # text is not made smaller than this so that earlier lines can stay
_LEAST_PICTURES = 0.45  # of the column's room, at its largest size
_GUESS_HEIGHT = 38


def laid_out(
    passage: Passage, width: float, size: int, picture_height: float = 0, centred: bool = False, algorithm_line: int = 0
) -> Flow:
    """A slide is composed several times for each press, mostly from the same words, so their lines are kept."""
    if passage.pictures:
        return Flow(
            [passage], width, size, picture_height=picture_height, centred=centred, algorithm_line=algorithm_line
        )
    content, role, strong, macros, _ = passage
    return _words_laid_out(content, role, strong, macros, width, size, centred, algorithm_line, look.theme)


@lru_cache(maxsize=256)
def _words_laid_out(
    content: Blocks, role: Role, strong: bool, macros: str, width: float, size: int, centred: bool,
    algorithm_line: int, theme: str,
) -> Flow:  # fmt: skip
    """The `theme` gives the colour of a formula that cannot be typeset."""
    return Flow([Passage(content, role, strong, macros)], width, size, centred=centred, algorithm_line=algorithm_line)


class TextBlock(NamedTuple):
    """A passage, broken into lines, and where its top left corner goes."""

    flow: Flow
    corner: QPointF
    passage: Passage  # as it was typeset
    role: Role | None = None  # instead of its own

    @property
    def area(self) -> QRectF:
        return QRectF(self.corner, QSizeF(self.flow.width, self.flow.height))


@dataclass
class PlacedWords:
    blocks: list[TextBlock] = field(default_factory=list)
    highlights: list[Fill] = field(default_factory=list)  # behind the present line of a proof
    guess: QRectF = field(default_factory=QRectF)  # where a prediction is answered

    def add(self, other: "PlacedWords", corner: QPointF) -> None:
        self.blocks += [block._replace(corner=block.corner + corner) for block in other.blocks]
        self.highlights += [each._replace(area=each.area.translated(corner)) for each in other.highlights]
        if not other.guess.isNull():
            self.guess = other.guess.translated(corner)


@dataclass(kw_only=True)
class TextColumn(PlacedWords):
    """Text that is laid out from the top down, at one font size."""

    width: float
    size: int
    picture_height: float = 0  # the most that each row of pictures takes
    centred: bool = False
    height: float = 0
    picture_rows: int = 0
    picture_area: float = 0  # of all its pictures, whether or not they are out yet
    crowded: bool = False  # some line gives way to a later one for want of room

    def blank(self) -> "TextColumn":
        return TextColumn(width=self.width, size=self.size, picture_height=self.picture_height, centred=self.centred)

    def write(self, passage: Passage, shown: bool = True, algorithm_line: int = 0) -> None:
        if (flow := self._flow(passage, self.width, algorithm_line)).height:
            self._count_pictures(flow)
            if shown:
                self.blocks.append(TextBlock(flow, QPointF(0, self.height), passage))
            self.height += flow.height + 0.4 * self.size

    def write_line(self, text: Passage, value: Passage, number: int | None, age: int, algorithm_line: int = 0) -> None:
        """`age` is 0 for the present line, above 0 for earlier ones, and below 0 for those to come."""
        size, indent = self.size, 0 if number is None else 1.7 * self.size
        value_flow = laid_out(value, self.width - indent, size, self.picture_height)
        flow, beside = self._flow(text, self.width - indent, algorithm_line), value_flow.width < 0.4 * self.width
        if beside and value_flow.width:
            # The value goes under the words where it would squeeze them into more lines than it saves.
            narrow = self._flow(text, self.width - indent - value_flow.width - size, algorithm_line)
            if beside := narrow.height < flow.height + value_flow.height + size / 2:
                flow = narrow
        self._count_pictures(flow)
        self._count_pictures(value_flow)
        top = self.height + 0.2 * size
        height = max(flow.height, value_flow.height) if beside else flow.height + value_flow.height
        role: Role | None = "muted" if age else None
        if number is not None and height and (age >= 0 or (age == -1 and number > 1)):
            mark = Passage.of(str(number), "border" if age < 0 else "muted" if age else "ink", strong=True)
            numeral = laid_out(mark, indent, size)
            self.blocks.append(TextBlock(numeral, QPointF(0, top + max(0, flow.baseline - numeral.baseline)), mark))
        if age >= 0:
            self.blocks.append(TextBlock(flow, QPointF(indent, top), text, role))
            level = max(0, min(flow.baseline - value_flow.baseline, height - value_flow.height))
            down = level if beside else flow.height
            self.blocks.append(TextBlock(value_flow, QPointF(self.width - value_flow.width, top + down), value, role))
        if age == 0 and number is not None:
            area = QRectF(0, top, self.width, height) + QMarginsF(12, 0.18 * size, 12, 0.18 * size)
            self.highlights.append(Fill(area, "error", 0.15, 7))
        self.height = top + height + 0.22 * size

    def _flow(self, passage: Passage, width: float, algorithm_line: int) -> Flow:
        return laid_out(passage, width, self.size, self.picture_height, self.centred, algorithm_line)

    def _count_pictures(self, flow: Flow) -> None:
        self.picture_rows += flow.picture_rows
        self.picture_area += sum(area.width() * area.height() for _, area in flow.images)


@dataclass(frozen=True)
class StepWords:
    """What a step says at one press."""

    step: Step
    beat: Beat
    words: SlideText
    has_scene: bool
    with_title: bool = False

    @property
    def picture_count(self) -> int:
        return sum(len(passage.pictures) for passage in self.words.body)

    def fitted(self, width: float, sizes: Sequence[int], room: float, for_lines: float | None = None) -> TextColumn:
        """At the first of the sizes that fits, or else at the last. Pictures take the room that the words leave.

        Beside a scene, earlier lines stay as long as the column is no taller than `for_lines`, or than the room.
        """
        for_lines = room if for_lines is None else min(room, for_lines)
        chosen = column = None
        for size in sizes:
            if chosen and size < _LEAST_TO_KEEP_LINES:
                break
            if column and size != sizes[-1] and column.height * (size / column.size) ** 2 > 1.5 * room:
                continue  # far too tall at this size too
            least = _LEAST_PICTURES * room * size / sizes[0] / max(1, self.picture_count)
            column = self._written(width, size, least, for_lines)
            if column.height <= room and not column.crowded:
                chosen = column
                break
            if column.height <= room:
                chosen = chosen or column
        column = chosen or column
        assert column
        if column.picture_rows and column.height < room:
            larger = column.picture_height + (room - column.height) / column.picture_rows
            return self._written(width, column.size, larger - 0.01, room)
        return column

    def _written(self, width: float, size: int, picture_height: float, for_lines: float) -> TextColumn:
        column = TextColumn(width=width, size=size, picture_height=picture_height, centred=self.step.kind == "title")
        if self.with_title:
            column.write(self.words.title)
        column.write(self.words.text, algorithm_line=self.beat.algorithm_line)
        # The presses fall into groups that are on the slide together. A proof's lines always are.
        always_stay = self.step.kind == "proof" or not self.has_scene
        start = top = column.height
        group, present_group = PlacedWords(), None
        for number, (part, moves_on) in enumerate(self._presses(column)):
            is_full = top > start and top + part.height > for_lines
            if not always_stay and (moves_on or is_full):
                column.crowded |= not moves_on
                group, top = PlacedWords(), start
            group.add(part, QPointF(0, top))
            if number <= self.beat.lines:
                present_group = group
            top += part.height
            column.height = max(column.height, top)
            column.picture_rows += part.picture_rows
            column.picture_area += part.picture_area
        assert present_group
        column.add(present_group, QPointF())
        return column

    def _presses(self, column: TextColumn) -> Iterator[tuple[TextColumn, bool]]:
        """The prediction, which may be empty, and then each line. With each, whether the picture moves on."""
        step, beat, words = self.step, self.beat, self.words
        part = column.blank()
        part.write(words.question)
        if step.prediction:
            part.guess = QRectF(0, part.height, part.width, _GUESS_HEIGHT)
            part.write(words.answer, not beat.asking)
            part.height = max(part.height, part.guess.bottom())
        yield part, False
        # For a moment after an edit, the words are still those of the step as it was.
        for number, (text, value, line) in enumerate(zip(words.lines, words.values, step.lines, strict=False), 1):
            part = column.blank()
            part.write_line(
                text, value, number if step.kind == "proof" else None, beat.lines - number, beat.algorithm_line
            )
            yield part, beats.moves_on(line)
