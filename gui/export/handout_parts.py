"""What a handout says of a step. A slide's picture moves on, so on paper each state that is spoken of has its own."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from shatterlab.engine.lessons import beats
from shatterlab.engine.text import blocks
from shatterlab.engine.text.blocks import Blocks, DisplayFormula, ListBlock, Paragraph, Span, Spans, TitledBox
from shatterlab.gui.bench.block_layout import with_lead_in
from shatterlab.gui.bench.prose import Passage
from shatterlab.gui.lessons.computed_slide import ComputedSlide, RunOf, SlideRequest, compute_slide
from shatterlab.gui.lessons.slide import Place


class HandoutSection(NamedTuple):
    """A picture, and the words whose numbers are that picture's."""

    slide: ComputedSlide
    passages: tuple[Passage, ...]


def parts(place: Place, answers: bool, run_of: RunOf) -> Iterator[list[HandoutSection] | None]:
    """This touches no widget, and yields None until it is done.

    A step whose whole headline is for the screen only has none.
    Without `answers`, a step stops at its question, because the lines that follow would give the answer away too.
    """
    step = place.step

    def slide_at(press: int) -> Generator[None, None, ComputedSlide]:
        for slide in compute_slide(SlideRequest(place, max(0, press)), run_of):  # noqa: B007
            yield None
        assert slide
        return slide._replace(beat=replace(slide.beat, staging=slide.beat.staging.lighting(())))

    if (headline := blocks.parse_inline(step.title)) and not printed_spans(headline):
        yield []
        return
    first = yield from slide_at(0)
    if step.prediction and not answers:
        yield [HandoutSection(first, _opening(first))]
        return
    before_lines = first.last_press - len(step.lines)
    opening = first if step.prediction else (yield from slide_at(before_lines))
    # The lines are numbered from 1, and 0 is the prediction's answer.
    moving = [number for number, line in enumerate(step.lines, 1) if step.scene and beats.moves_on(line)]
    later = []
    for start, stop in pairwise([0, *moving, len(step.lines) + 1]):
        slide = yield from slide_at(before_lines + stop - 1)
        passages = _on_paper([passage for number in range(start, stop) for passage in _press(slide, number)])
        ends_on_a_picture = stop > len(step.lines) and not any(line.text for line in step.lines[max(0, start - 1) :])
        if passages or ends_on_a_picture:
            later.append(HandoutSection(slide, passages))
    if later and _can_share_a_picture(opening, later[0].slide):
        yield [HandoutSection(later[0].slide, (*_opening(later[0].slide), *later[0].passages)), *later[1:]]
    else:
        yield [HandoutSection(opening, _opening(opening)), *later]


def _can_share_a_picture(opening: ComputedSlide, later: ComputedSlide) -> bool:
    """Whether only the player has moved, and a step's opening words read the same after it."""

    def said(slide: ComputedSlide) -> list[str]:
        return [passage.text for passage in (slide.words.title, *_opening(slide))]

    between = opening.place.step.presses[opening.beat.changes : later.beat.changes]
    is_other_scene = any(change.set or change.hide for change in between)
    return not opening.results or (not is_other_scene and said(opening) == said(later))


def _opening(slide: ComputedSlide) -> tuple[Passage, ...]:
    text, question = slide.words.text, slide.words.question
    return (*_on_paper([text]), *(_labelled("Question. ", each) for each in _on_paper([question])))


def _press(slide: ComputedSlide, number: int) -> Iterator[Passage]:
    step, words = slide.place.step, slide.words
    if number == 0:
        asked = step.prediction
        label = f"Answer: ({'abcdef'[asked.right - 1]}). " if asked and asked.choices else "Answer. "
        yield from (_labelled(label, each) for each in _on_paper([words.answer]))
        return
    line = words.lines[number - 1]
    said = line.blocks
    if value := words.values[number - 1].blocks:
        said = _continued(said, with_lead_in((Span("text", "Here: ", italic=True),), value))
    if step.kind == "proof":
        if number == len(step.lines):
            said = _with_end_of_proof(said)
        said = (ListBlock((said,), number),)
        if number == 1:
            said = with_lead_in((Span("text", "Proof.", bold=True),), said)
    yield line._replace(blocks=said)


def _with_end_of_proof(said: Blocks) -> Blocks:
    """The sign stays on the last line, be that words or a formula."""
    match said:
        case [*earlier, DisplayFormula() as last]:
            return (*earlier, replace(last, latex=f"{last.latex}\n\\qquad\\blacksquare"))
        case [*earlier, Paragraph(spans)]:
            return (*earlier, Paragraph((*spans, Span("text", "\N{NO-BREAK SPACE}\N{NO-BREAK SPACE}∎"))))
        case [*earlier, ListBlock([*items, item], start)]:
            return (*earlier, ListBlock((*items, _with_end_of_proof(item)), start))
    return (*said, Paragraph((Span("text", "∎"),)))


def _labelled(label: str, passage: Passage) -> Passage:
    lead = (Span("text", label, bold=True),)
    return passage._replace(blocks=with_lead_in(lead, passage.blocks), role="ink", strong=False)


def _continued(first: Blocks, second: Blocks) -> Blocks:
    """The second goes on in the first's last line, if that ends with words."""
    if first and isinstance(last := first[-1], Paragraph):
        return (*first[:-1], *with_lead_in((*last.spans, Span("text", "  ")), second))
    return (*first, *second)


def _on_paper(passages: Sequence[Passage]) -> tuple[Passage, ...]:
    printed = (passage._replace(blocks=_printed(passage.blocks)) for passage in passages)
    return tuple(passage for passage in printed if passage.blocks)


def _printed(written: Blocks) -> Blocks:
    """Without the words that are for the screen only, and the paragraphs and bullets that held nothing else."""
    kept: list[blocks.Block] = []
    for block in blocks.with_spans(written, printed_spans):
        if isinstance(block, ListBlock) and block.start is None:
            block = ListBlock(tuple(filter(None, map(_printed, block.items))), None)
        if isinstance(block, TitledBox):
            block = replace(block, lit=frozenset())  # paper has no player for a line of pseudocode to follow
        if block not in (Paragraph(()), ListBlock((), None)):
            kept.append(block)
    return tuple(kept)


def printed_spans(spans: Spans) -> Spans:
    kept: list[Span] = []
    for before, span in pairwise([Span("text", ""), *spans]):
        if before.screen_only and span.kind == "text" and (not kept or kept[-1].text.endswith(" ")):
            span = span._replace(text=span.text.lstrip())
        if not span.screen_only:
            kept.append(span)
    return blocks.joined(kept)
