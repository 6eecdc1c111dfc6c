"""A lesson as lecture notes: a numbered section for each step, with each picture by its words."""

import itertools
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter

from shatterlab.engine.lessons import pdf
from shatterlab.engine.lessons.lesson import Lesson
from shatterlab.engine.scene import Refusal
from shatterlab.engine.text import blocks, prose
from shatterlab.engine.text.blocks import Blocks, DisplayFormula, ListBlock, Paragraph, Span, Table
from shatterlab.gui.bench.block_layout import sections, with_lead_in
from shatterlab.gui.bench.prose import Flow, Passage, as_paragraph
from shatterlab.gui.bench.text_layout import Fill, TextLayout
from shatterlab.gui.lessons.composition import is_page_alone
from shatterlab.gui.lessons.computed_slide import ComputedSlide, RunOf, recent_runs
from shatterlab.gui.lessons.offscreen_slide import OffscreenSlide
from shatterlab.gui.lessons.slide import Place
from shatterlab.gui.widgets.theme import look

from .handout_parts import HandoutSection, parts, printed_spans
from .job import Export, InWorker
from .overlays import finished, page_overlay
from .paper import A4, HEIGHT, WIDTH, Paper, paper, words
from .pictures import open_buffer
from .worksheets import put_question, put_solution

WRITING_ROOM = 24
EXERCISE = 460  # the most that one takes
_WHOLE_LAB = WIDTH, 400
_WIDE_PICTURE = WIDTH, 236
_SQUARE_PICTURE = 384, 250  # with its legend
_COLUMN = WIDTH - _SQUARE_PICTURE[0] - 16  # of the words beside it
_PAGE_ROOM = QSizeF(0.8 * WIDTH, 320)  # so that three of a deck's pages share a sheet
_GAP = 6
_MOST_ROWS = 20  # of a list or a table, that are kept on one page
_SIZES = (13, 11, 9, 7, 5, 4)  # a block that is taller than a page is set smaller


def handout(lesson: Lesson, answers: bool, run_of: RunOf | None = None) -> Export:
    """Without `answers`, a step that asks for a prediction has its picture as the room first sees it.

    Of a frame's overlays it has the last.
    """
    if not lesson.steps:
        raise Refusal("The lesson has no steps yet.")
    overlays: list[pdf.PageOverlay] = []
    numbers, run_of = itertools.count(1), run_of or recent_runs()
    with paper(buffer := open_buffer(), lesson.lesson) as pages:
        name = textwrap.shorten(prose.plain(lesson.lesson, {}), 90, placeholder="…")
        pages.begin(f"{name} · " if name else "")
        if lesson.steps[0].kind != "title":
            title = Passage(as_paragraph(blocks.parse_inline(lesson.lesson)), strong=True, macros=lesson.macros)
            _put_title(pages, lesson, title, [Passage.of(lesson.author)])
        for index, step in enumerate(lesson.steps):
            found: list[HandoutSection] = yield InWorker(partial(parts, Place(lesson, index), answers, run_of))
            number = f"{next(numbers)}. " if found and step.kind != "title" else ""
            for part in found:
                slide = part.slide
                heading = [_heading(slide, number)] if part is found[0] and not is_page_alone(step) else []
                if index == 0 and step.kind == "title" and not (slide.results or slide.page or slide.task):
                    _put_title(pages, lesson, slide.words.title, part.passages)
                elif slide.results:
                    _put_with_picture(pages, heading, part)
                else:
                    below = _PAGE_ROOM.height() if slide.page else EXERCISE if slide.task else 0
                    _put_words(pages, [*heading, *map(_fitted, _pieces(part.passages))], below)
                if slide.page:
                    overlays.append(_put_page(pages, slide, number if is_page_alone(step) else ""))
                if slide.task:
                    (put_solution if answers else put_question)(pages, "", slide.task)
                pages.put(WRITING_ROOM if slide.beat.asking and not answers else 0, gap=0)
                yield (index + (part is found[-1])) / len(lesson.steps)
            pages.put(0 if found and found[-1].slide.results else 8)
    return (yield from finished(buffer, overlays))


def _put_title(pages: Paper, lesson: Lesson, title: Passage, under: Sequence[Passage]) -> None:
    about = [Passage(blocks.parse(lesson.about), "muted", macros=lesson.macros)]
    flows = [_fitted(passage, centred=True) for passage in _pieces([*under, *about])]
    rule = TextLayout(WIDTH, 18, fills=[Fill(QRectF(0, 6, WIDTH, 0.75), "neutral")])
    _put_words(pages, [_fitted(title, (26, *_SIZES), centred=True), *flows, rule], 0)


def _heading(slide: ComputedSlide, number: str) -> Flow:
    """A title slide heads the sections that follow it."""
    title = slide.words.title
    said = blocks.with_spans(title.blocks, printed_spans)
    if slide.place.step.kind == "title":
        return _fitted(title._replace(blocks=said, role="accent"), (20, *_SIZES))
    return _fitted(title._replace(blocks=with_lead_in((Span("text", number),), said)), (15, *_SIZES))


def _pieces(passages: Iterable[Passage]) -> list[Passage]:
    """One for each block, so that the page can turn between them."""
    return [passage._replace(blocks=piece) for passage in passages for piece in _split(passage.blocks)]


def _split(whole: Blocks) -> Iterator[Blocks]:
    """A long list or table comes in several."""
    for section in sections(whole):
        match section:
            case [ListBlock(items, start)]:
                for done in range(0, len(items), _MOST_ROWS):
                    yield (ListBlock(items[done : done + _MOST_ROWS], None if start is None else start + done),)
            case [Table(header, rows, alignments)] if rows:
                for done in range(0, len(rows), _MOST_ROWS):
                    yield (Table(header, rows[done : done + _MOST_ROWS], alignments),)
            case _:
                yield section


def _fitted(passage: Passage, sizes: Sequence[int] = _SIZES, centred: bool = False) -> Flow:
    for size in sizes:
        flow = Flow([passage], WIDTH, size, picture_height=20 * size, centred=centred)
        if flow.height < HEIGHT - 60:
            break
    return flow


def _put_words(pages: Paper, flows: Sequence[TextLayout], below: float) -> None:
    """On one page with what comes `below` them, if they can be. A heading is never the last thing on its page."""
    whole = sum(flow.height + _GAP for flow in flows) + below
    pages.keep(whole if below and whole <= HEIGHT else sum(flow.height + _GAP for flow in flows[:2]))
    for flow in flows:
        pages.write(flow, _GAP)


def _put_with_picture(pages: Paper, heading: Sequence[Flow], part: HandoutSection) -> None:
    """A square picture has the last of its words beside it. Any other stands under them."""
    slide, pieces = part.slide, _pieces(part.passages)
    with _picture(slide) as picture:
        width, height = picture.size
        beside = TextLayout() if width == WIDTH else _column(pieces, height)
        captions = _captions(slide, width)
        _put_words(pages, [*heading, *map(_fitted, pieces)], captions.height + max(height, beside.height))

        def paint(painter: QPainter) -> None:
            beside.paint(painter, 0, 0)
            painter.translate(WIDTH - width if beside.height else (WIDTH - width) / 2, 0)
            captions.paint(painter, 0, 0)
            painter.translate(0, captions.height)
            picture.paint(painter)

        pages.put(max(captions.height + height, beside.height), paint, gap=16)


def _picture(slide: ComputedSlide) -> OffscreenSlide:
    """Its shape is known only once it is made."""
    staging = slide.beat.staging
    if staging.shows("lab"):
        return OffscreenSlide(slide, _WHOLE_LAB, "light", with_words=False)
    if len(slide.results) == len(staging.pictures) == 1 and not staging.furniture:
        narrow = OffscreenSlide(slide, _SQUARE_PICTURE, "light", with_words=False)
        if all(getattr(card.body, "square", False) for card in narrow.views[0].panel.on_show):
            return narrow
        narrow.close()
    width, height = _WIDE_PICTURE
    return OffscreenSlide(slide, (width, height + 40 * len(staging.furniture)), "light", with_words=False)


def _column(pieces: list[Passage], height: float) -> TextLayout:
    """Takes from the end of `pieces` those that can stand beside a picture of this height."""
    taken: list[Passage] = []
    while pieces and _is_narrow(pieces[-1]) and Flow([pieces[-1], *taken], _COLUMN, _SIZES[0]).height < 1.25 * height:
        taken.insert(0, pieces.pop())
    return Flow(taken, _COLUMN, _SIZES[0])


def _is_narrow(passage: Passage) -> bool:
    is_running_text = all(
        isinstance(block, Paragraph | ListBlock | DisplayFormula) for block in blocks.walk(passage.blocks)
    )
    return is_running_text and all(formula.area.width() < _COLUMN for formula in _fitted(passage).formulas)


def _captions(slide: ComputedSlide, width: float) -> TextLayout:
    row, each = TextLayout(), width / len(slide.results)
    for side, caption in enumerate(slide.words.captions[: len(slide.results)]):
        row.add(Flow([caption], each, 12, centred=True), side * each, 0)
    return row


def _put_page(pages: Paper, computed: ComputedSlide, number: str) -> pdf.PageOverlay:
    """This draws its frame, with any `number` beside it. The page itself is laid on afterwards."""
    assert computed.page
    size = computed.page.shape.scaled(_PAGE_ROOM, Qt.AspectRatioMode.KeepAspectRatio)
    area = QRectF(QPointF((WIDTH - size.width()) / 2, 0), size)

    def frame(painter: QPainter) -> None:
        words(number, 15, strong=True).paint(painter, 0, 0)
        painter.setPen(look.color("neutral"))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(area.adjusted(-0.5, -0.5, 0.5, 0.5))

    pages.put(area.height(), frame, gap=0)
    return page_overlay(computed, *pages.place_of_last(area), QSizeF(*A4))
