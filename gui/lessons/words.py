"""A step's words, with the numbers of its scenes filled in."""

from collections.abc import Sequence
from typing import NamedTuple

from shatterlab.engine.lessons import beats, guesses, sentences
from shatterlab.engine.lessons.beats import Beat
from shatterlab.engine.lessons.lesson import Lesson, Step
from shatterlab.engine.lessons.sentences import SceneState, Sentence
from shatterlab.engine.text import blocks, prose
from shatterlab.engine.text.blocks import Span
from shatterlab.gui.bench.block_layout import with_lead_in
from shatterlab.gui.bench.prose import Passage, as_paragraph, typeset_passages
from shatterlab.gui.widgets.theme import Role


class SlideText(NamedTuple):
    title: Passage
    text: Passage
    question: Passage
    answer: Passage
    notes: Passage
    footer: Passage
    captions: tuple[Passage, ...]
    lines: tuple[Passage, ...]
    values: tuple[Passage, ...]  # one for each line
    held_back: tuple[Passage, ...] = ()  # those of the above that are not shown yet, though their room is kept
    restorable: bool = False  # a sentence gave way to what the user has changed

    @property
    def body(self) -> tuple[Passage, ...]:
        """All that stands under the headline, at one press or another."""
        return (self.text, self.question, self.answer, *self.lines, *self.values)

    @property
    def passages(self) -> tuple[Passage, ...]:
        return (self.title, *self.body, *self.captions, self.footer, self.notes)

    def typeset(self) -> "SlideText":
        """This is slow, and may run in a worker."""
        typeset_passages(self.passages)
        return self


_TOGETHER = 20  # the most characters of choices that follow on the question's line, such as yes and no
_SHORT_CHOICE = 26
_NO_BREAK = "\N{NO-BREAK SPACE}"
_NONE = Passage(())
NO_TEXT = SlideText(_NONE, _NONE, _NONE, _NONE, _NONE, _NONE, (), (), ())


def slide_text(
    step: Step, sources: Sequence[SceneState], guess: str = "", lesson: Lesson | None = None,
    beat: Beat | None = None, running: bool = False,
) -> SlideText:  # fmt: skip
    """At a `beat`, or else at the last. A value that is not known yet, or is still to change, is an ellipsis."""
    wording = sentences.wording(step, beat or beats.beat(step, beats.END), sources, running)
    known, waiting = wording.known, wording.computing
    macros, files, footer = (lesson.macros, lesson.files, lesson.footer) if lesson else ("", {}, "")
    held_back: list[Passage] = []

    def passage(sentence: Sentence, role: Role = "ink", strong: bool = False) -> Passage:
        if sentence.state == "gave way":
            return Passage(sentence.instead, role if strong else "accent", strong, macros, files)
        made = Passage(sentence.written, role, strong, macros, files)
        if sentence.state == "waits":
            held_back.append(made)
        return made

    def inline(text: str) -> blocks.Spans:
        return prose.fill_spans(blocks.parse_inline(text), known, waiting)

    question, answer = passage(wording.question, "accent", strong=True), passage(wording.answer, "hypothesis")
    if wording.answer.state == "gave way":
        answer = answer._replace(role="hypothesis")
    if (prediction := step.prediction) and wording.question.state == "holds":
        question = question._replace(blocks=_with_choices(question.blocks, [*map(inline, prediction.choices)]))
        if guess and not waiting and wording.answer.state != "waits":
            verdict = Span("text", f"{guesses.marked(prediction, known, guess, wording.marks_guess)} ", bold=True)
            answer = answer._replace(blocks=with_lead_in((verdict,), answer.blocks))
    return SlideText(
        title=passage(wording.title, strong=True),
        text=passage(wording.text),
        question=question,
        answer=answer,
        notes=passage(Sentence(prose.fill(blocks.parse(step.notes), known, waiting))),
        footer=Passage(as_paragraph(inline(footer)), "muted", False, macros),
        captions=tuple(passage(caption, strong=True) for caption in wording.captions),
        lines=tuple(passage(line) for line in wording.lines),
        values=tuple(passage(value, strong=True) for value in wording.values),
        held_back=tuple(held_back),
        restorable=wording.gave_way and wording.touched,
    )


def _with_choices(question: blocks.Blocks, choices: Sequence[blocks.Spans]) -> blocks.Blocks:
    """A short choice stays on one line, and a few short ones follow on the question's."""
    listed: list[Span] = []
    for letter, choice in zip("abcdef", choices, strict=False):
        label = Span("text", f"   ({letter}){_NO_BREAK}" if listed else f"({letter}){_NO_BREAK}")
        listed += [label, *(_unbroken(choice) if _length(choice) < _SHORT_CHOICE else choice)]
    if not listed or not question or not isinstance(last := question[-1], blocks.Paragraph):
        return (*question, *as_paragraph(tuple(listed)))
    if _length(listed) <= _TOGETHER:
        return (*question[:-1], blocks.Paragraph((*last.spans, Span("text", "   "), *_unbroken(listed))))
    return (*question[:-1], blocks.Paragraph((*last.spans, Span("text", "\n"), *listed)))


def _length(spans: Sequence[Span]) -> int:
    return sum(len(span.text) for span in spans)


def _unbroken(spans: Sequence[Span]) -> list[Span]:
    return [span._replace(text=span.text.replace(" ", _NO_BREAK)) if span.kind == "text" else span for span in spans]
