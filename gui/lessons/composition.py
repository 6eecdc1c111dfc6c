"""Where a slide's words and pictures go. All in design pixels."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF

from shatterlab.engine.lessons.beats import Beat
from shatterlab.engine.lessons.lesson import Step
from shatterlab.engine.text.blocks import Image
from shatterlab.gui.bench.prose import Flow, Passage
from shatterlab.gui.bench.text_layout import Fill

from .text_column import TOO_SMALL, PlacedWords, StepWords, TextBlock, TextColumn, laid_out
from .words import SlideText

FOOTER_HEIGHT = 44
MARGIN = 0.05  # of the slide's width
CONTROL_WIDTH, CONTROL_HEIGHT = 250, 66  # the room of one control in a row of them
_GAP = 16
_RESTORE = QSizeF(140, 46)
_SIZES_BELOW, _SIZES_BESIDE = (24, 22, 20), (24, 22, 20, 18, 16, *TOO_SMALL)
_SIZES_WITH_FIGURE = (30, 28, 26, *_SIZES_BESIDE)
_SIZES_ALONE = (34, 31, 28, 26, *_SIZES_BESIDE)
# Shares of the height under the headline: the least that a scene keeps, and what it keeps rather than earlier lines.
_LEAST_PICTURE, _AMPLE_PICTURE = 0.42, 0.62
_FIGURE_WIDTH = 0.52  # the most of the width that a figure takes beside the words


@dataclass
class Composition(PlacedWords):
    """The place of everything on one slide."""

    pictures: list[QRectF] = field(default_factory=list)  # one for each scene
    controls: QRectF = field(default_factory=QRectF)
    page: QRectF = field(default_factory=QRectF)  # the room for a PDF's page
    restore: QRectF = field(default_factory=QRectF)  # the button, where a sentence gave way
    text_below: float = 0  # the height of the words, if they are under the pictures
    fits: bool = True

    def add_column(self, column: TextColumn, area: QRectF, lowered: float = 0.3) -> None:
        """So much of the spare height goes above it."""
        self.add(column, area.topLeft() + QPointF(0, lowered * max(0, area.height() - column.height)))
        self.fits &= column.size > TOO_SMALL[0]

    def add_side_column(self, said: StepWords, area: QRectF, sizes: Sequence[int], lowered: float = 0.3) -> None:
        """Any Restore button goes under its last words."""
        if said.words.restorable:
            area = area.adjusted(0, 0, 0, -_RESTORE.height() - _GAP)
        first = len(self.blocks)
        self.add_column(said.fitted(area.width(), sizes, area.height()), area, lowered)
        if said.words.restorable:
            bottoms = [block.area.bottom() for block in self.blocks[first:] if block.flow.height]
            top = max([area.top(), *bottoms, self.guess.bottom() if said.beat.asking else 0])
            self.restore = QRectF(QPointF(area.left(), top + _GAP), _RESTORE)


class PictureNeeds(NamedTuple):
    """What needs room on a slide, besides its text."""

    scenes: int
    square: bool = False  # the picture gains nothing from more width
    controls: int = 0  # in a row under the picture
    controls_height: float = 0  # of their column, where the whole lab is shown
    text_below: float | None = None  # to keep it as it is, so that a picture does not move under a drag


def is_page_alone(step: Step) -> bool:
    """Such a page has the whole slide. It has a headline of its own, so the step's only names it in lists."""
    return step.pages is not None and not (step.text or step.presses)


def compose(room: QSizeF, step: Step, beat: Beat, words: SlideText, needs: PictureNeeds) -> Composition:
    composition = Composition()
    margin = MARGIN * room.width()
    body = QRectF(margin, 22, room.width() - 2 * margin, room.height() - FOOTER_HEIGHT - 22)
    said = StepWords(step, beat, words, has_scene=bool(needs.scenes), with_title=beat.staging.shows("lab"))
    if beat.staging.shows("lab"):
        _compose_with_whole_lab(composition, room, said, needs)
    elif step.pages:
        _place_headline(composition, body, words.title)
        (composition.page,) = _compose_with_scenes(composition, body, said, PictureNeeds(1, square=True))
    elif needs.scenes:
        _place_headline(composition, body, words.title)
        composition.pictures = _compose_with_scenes(composition, body, said, needs)
    elif step.kind == "title":
        _compose_title_slide(composition, body, said)
    elif not any(passage.blocks for passage in words.body):
        title = _headline(words.title, body.width(), 54)
        lowered = QPointF(0, 0.4 * (body.height() - title.height))
        composition.blocks.append(TextBlock(title, body.topLeft() + lowered, words.title))
    else:
        _place_headline(composition, body, words.title)
        _compose_without_scene(composition, body, said)
    held_back = {id(passage) for passage in words.held_back}
    composition.blocks = [block for block in composition.blocks if id(block.passage) not in held_back]
    return composition


def _place_headline(composition: Composition, body: QRectF, title: Passage) -> None:
    """This takes its room from `body`."""
    flow = _headline(title, body.width(), 38)
    composition.blocks.append(TextBlock(flow, body.topLeft(), title))
    if flow.height:
        body.setTop(body.top() + flow.height + _GAP)


def _compose_title_slide(composition: Composition, body: QRectF, said: StepWords) -> None:
    title, gap = _headline(said.words.title, body.width(), 60, centred=True), 30
    column = said.fitted(body.width(), _SIZES_WITH_FIGURE, body.height() - title.height - 2 * gap)
    top = body.top() + max(0, body.height() - title.height - 2 * gap - column.height) / 2
    composition.blocks.append(TextBlock(title, QPointF(body.left(), top), said.words.title))
    rule = QRectF(body.center().x() - 60, top + title.height + gap - 4, 120, 5)
    composition.highlights.append(Fill(rule, "accent", radius=2.5))
    composition.add_column(column, QRectF(body.left(), top + title.height + 2 * gap, body.width(), 0))


def _compose_without_scene(composition: Composition, body: QRectF, said: StepWords) -> None:
    """A figure stays in its place in the text, unless it is about as large beside it."""
    column = said.fitted(body.width(), _SIZES_WITH_FIGURE if said.picture_count else _SIZES_ALONE, body.height())
    if said.step.words != "below" and (parted := _figure_and_rest(said.words)):
        figure, line, rest = parted
        drawn = TextColumn(width=_FIGURE_WIDTH * body.width(), size=26, picture_height=0.88 * body.height())
        drawn.write(figure, shown=line <= said.beat.lines)
        width = body.width() - drawn.width - 2 * _GAP
        beside = replace(said, words=rest).fitted(width, _SIZES_WITH_FIGURE, body.height())
        is_better = drawn.picture_area > 0.85 * column.picture_area and beside.size >= min(24, column.size)
        has_own_width = any(picture.width for picture in figure.pictures)
        if drawn.height <= body.height() and (said.step.words == "beside" or (is_better and not has_own_width)):
            composition.add_column(beside, body, 0.35)
            composition.add_column(drawn, body.adjusted(width + 2 * _GAP, 0, 0, 0), 0.35)
            return
    composition.add_column(column, body)


def _figure_and_rest(words: SlideText) -> tuple[Passage, int, SlideText] | None:
    """A step's only picture, the line that brings it (0 for the text), and its other words, if it has any."""
    pictures = [picture for passage in words.body for picture in passage.pictures]
    passages = [words.text, *words.lines]
    line = next((line for line, passage in enumerate(passages) if pictures and pictures[0] in passage.blocks), None)
    if len(pictures) != 1 or line is None:
        return None
    whole = passages[line]
    passages[line] = whole._replace(blocks=tuple(block for block in whole.blocks if not isinstance(block, Image)))
    rest = words._replace(text=passages[0], lines=tuple(passages[1:]))
    if not any(passage.blocks for passage in rest.body):
        return None
    return whole._replace(blocks=tuple(pictures)), line, rest


def _compose_with_scenes(composition: Composition, body: QRectF, said: StepWords, needs: PictureNeeds) -> list[QRectF]:
    """Returns the room of each scene."""
    controls_height = CONTROL_HEIGHT if needs.controls else 0
    max_text_height = (1 - _LEAST_PICTURE) * body.height() - controls_height
    for_lines = (1 - _AMPLE_PICTURE) * body.height() - controls_height
    side = said.step.words or ("beside" if needs.square or said.picture_count else None)
    has_lines = any(line.text or line.value for line in said.step.lines)
    if not (said.words.text.blocks or said.step.text or said.step.prediction or has_lines):
        side = "below"  # no words, so the picture has the whole width
    below = None
    width = body.width() - _RESTORE.width() - _GAP if said.words.restorable else body.width()
    if needs.text_below is not None:
        if needs.text_below:
            below = said.fitted(width, _SIZES_BESIDE, needs.text_below, for_lines)
            below.height = needs.text_below
    elif side == "below" or (side is None and needs.scenes > 1):
        below = said.fitted(width, _SIZES_BESIDE, max(max_text_height, 0.4 * body.height()), for_lines)
    elif side is None:
        column = said.fitted(width, _SIZES_BELOW, max_text_height, for_lines)
        below = column if column.height <= max_text_height else None
    if below:
        composition.text_below = below.height
        if said.words.restorable:
            middle = body.bottom() - (below.height + _RESTORE.height()) / 2
            composition.restore = QRectF(QPointF(body.right() - _RESTORE.width(), middle - 5), _RESTORE)
        composition.add_column(below, QRectF(body.left(), body.bottom() - below.height, body.width(), 0))
        pictures = body.adjusted(0, 0, 0, -below.height - controls_height - 10)
        composition.controls = QRectF(
            body.left(), pictures.bottom() + 4, min(body.width(), CONTROL_WIDTH * needs.controls), controls_height
        )
    else:
        width = 0.37 * body.width()
        controls_per_row = max(1, int(width // (0.7 * CONTROL_WIDTH)))
        under_words = needs.controls <= controls_per_row
        pictures = body.adjusted(0, 0, -width - 2 * _GAP, 0 if under_words else -controls_height)
        text = QRectF(body.right() - width, body.top(), width, body.height() - controls_height)
        composition.add_side_column(said, text, _SIZES_BESIDE)
        left, wide = (body.right() - width, width) if under_words else (body.left(), body.width())
        composition.controls = QRectF(
            left, body.bottom() - controls_height, min(wide, CONTROL_WIDTH * needs.controls), controls_height
        )
    return _place_scenes(composition, pictures, needs.scenes, said.words.captions)


def side_by_side(area: QRectF, count: int) -> list[QRectF]:
    width = (area.width() - 2 * _GAP * (count - 1)) / max(1, count)
    return [QRectF(area.left() + n * (width + 2 * _GAP), area.top(), width, area.height()) for n in range(count)]


def _place_scenes(composition: Composition, area: QRectF, count: int, captions: Sequence[Passage]) -> list[QRectF]:
    places = side_by_side(area, count)
    heads = [
        TextBlock(_headline(text, at.width(), 25), at.topLeft(), text)
        for text, at in zip(captions, places, strict=False)
    ]
    composition.blocks += heads
    return [place.adjusted(0, max((head.flow.height + 6 for head in heads), default=0), 0, 0) for place in places]


def _compose_with_whole_lab(composition: Composition, room: QSizeF, said: StepWords, needs: PictureNeeds) -> None:
    width, height = min(340, 0.3 * room.width()), room.height() - FOOTER_HEIGHT
    left, controls = room.width() - width, min(needs.controls_height, 0.4 * height)
    text = QRectF(left + 16, 16, width - 32, height - controls - 16)
    composition.add_side_column(said, text, (20, 18, 16, *TOO_SMALL), 0)
    composition.controls = QRectF(left, height - controls, width, controls)
    composition.pictures = _place_scenes(composition, QRectF(0, 0, left, height), needs.scenes, said.words.captions)


def _headline(passage: Passage, width: float, size: int, centred: bool = False) -> Flow:
    """Smaller before it takes a second line, and much smaller before a fourth."""
    for smaller in (size, round(0.92 * size), round(0.84 * size)):
        if (flow := laid_out(passage, width, smaller, centred=centred)).height < 2 * smaller:
            return flow
    for smaller in (round(0.84 * size), 22, 16, 11, 8):
        if (flow := laid_out(passage, width, smaller, centred=centred)).height < 3.5 * size:
            break
    return flow
