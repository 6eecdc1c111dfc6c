"""What a step says of its scenes as they are now. A sentence that no longer holds gives way to one that does."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from shatterlab.engine import labs
from shatterlab.engine.lab import Result
from shatterlab.engine.scene import Scene
from shatterlab.engine.text import blocks, prose
from shatterlab.engine.text.blocks import Blocks, Paragraph, Span
from shatterlab.engine.text.syntax import VALUE

from . import beats, conditions
from .beats import Beat
from .lesson import Conditional, Lesson, Prediction, Step

NO_LONGER = "The slide's words do not apply to this scene."

# A sentence "waits" until it can be judged, or until the player has arrived.
State = Literal["holds", "waits", "gave way"]


class SceneState(NamedTuple):
    """One of a step's scenes, as far as it is computed, and where its player stands."""

    scene: Scene
    result: Result[Any] | None = None
    step: int | None = None


class Sentence(NamedTuple):
    written: Blocks  # with its values filled in
    state: State = "holds"
    instead: Blocks = ()  # what is said if it gave way

    @property
    def said(self) -> Blocks:
        return self.written if self.state == "holds" else self.instead


class Wording(NamedTuple):
    """The sentences that are not on the slide at this press are left as they are written."""

    title: Sentence
    text: Sentence
    captions: tuple[Sentence, ...]
    question: Sentence
    answer: Sentence
    lines: tuple[Sentence, ...]
    values: tuple[Sentence, ...]  # one for each line
    known: dict[str, Any]
    computing: bool  # some values are still to come
    marks_guess: bool
    touched: bool  # a scene or its player is not as the step has it

    @property
    def gave_way(self) -> bool:
        every = (self.title, self.text, *self.captions, self.question, self.answer, *self.lines, *self.values)
        return any(sentence.state == "gave way" for sentence in every)


def quotable(sources: Sequence[SceneState]) -> dict[str, Any]:
    return _joined([prose.values(*source) for source in sources])


def is_changed(scene: Scene, own: Scene) -> bool:
    """Other than in what is shown of it, and in how far it is zoomed."""
    return scene.lab != own.lab or bool(scene.changes(own) - {"view"})


def lines_on_show(step: Step, beat: Beat) -> range:
    """Their numbers, from 1, with 0 for the prediction. For want of room a slide may show fewer."""
    moved_on = [number for number, line in enumerate(step.lines[: beat.lines], 1) if beats.moves_on(line)]
    return range(moved_on[-1] if moved_on and step.scene and step.kind != "proof" else 0, beat.lines + 1)


def unknown_names(step: Step, known: Mapping[str, Any]) -> list[str]:
    """Those in a step's conditions that are no value of this scene."""
    written = (*(part.while_ for part in (step, *step.presses) if part.while_), *step.algorithm.values())
    named = (name for condition in written for name in conditions.names(condition))
    return [name for name in dict.fromkeys(named) if prose.is_misnamed(name, known)]


def misnamed_values(lesson: Lesson, settled: Callable[[Scene], Result[Any]] = labs.first_settled) -> Iterator[str]:
    """A warning of each name, quoted or in a condition, that its step's scene has at no press."""
    results: dict[Scene, Result[Any]] = {}
    for number, step in enumerate(lesson.steps, 1):
        if step.scene is None or not (unknown_names(step, {}) or any("{{" in text for text in step.texts)):
            continue
        wrong: dict[str, None] | None = None
        for press in range(beats.last_press(step, 0) + 1):
            beat = beats.beat(step, press, 0)
            scenes = step.scenes(beat.changes)
            for scene in set(scenes).difference(results):
                results[scene] = settled(scene)
            known = quotable([SceneState(scene, results[scene], beat.position) for scene in scenes])
            quoted = (name for text in step.texts for name, in_formula in _quoted(blocks.parse(text)) if not in_formula)
            found = [*unknown_names(step, known), *(name for name in quoted if prose.is_misnamed(name, known))]
            wrong = dict.fromkeys(name for name in found if wrong is None or name in wrong)
        yield from (f"Step {number}: {name} is no value of this scene." for name in wrong or ())


def wording(step: Step, beat: Beat, sources: Sequence[SceneState], running: bool = False) -> Wording:
    """While a press is `running` the player, conditions are judged where it will come to rest."""
    judge, on_show = _Judge(step, beat, sources, running), lines_on_show(step, beat)
    title, *captions = (judge.sentence(step, _inline(text)) for text in (step.title, *step.captions))
    if title.state == "gave way" and sources[0].result:
        title = title._replace(instead=_plain(sources[0].result.caption(position(judge.at_rest[0])).question))
    text = judge.sentence(step, blocks.parse(step.text))
    if title.state == "gave way" and not step.text:
        text = Sentence((), "gave way")
    question = answer = Sentence(())
    if prediction := step.prediction:
        question, answer = judge.prediction(prediction, 0 in on_show)
    lines, values = [], []
    for number, line in enumerate(step.lines, 1):
        words, value = blocks.parse(line.text), blocks.parse(line.value)
        state = judge.state(line, (*words, *value)) if number in on_show else "holds"
        if running and number == beat.lines and (state == "gave way" or judge.quotes_the_end(words, value)):
            state = "waits"
        lines.append(Sentence(judge.filled(words), state))
        values.append(Sentence(judge.filled(value), state))
    parts = [step, step.prediction, *step.lines]
    text, reply, *lines = judge.with_replacements(parts, [text, question if beat.asking else answer, *lines], title)
    question, answer = (reply, answer) if beat.asking else (question, reply)
    marks_guess = answer.state == "holds" and judge.is_as_asked()
    return Wording(
        title, text, tuple(captions), question, answer, tuple(lines), tuple(values), judge.known, judge.computing,
        marks_guess, judge.touched,
    )  # fmt: skip


class _Judge:
    def __init__(self, step: Step, beat: Beat, sources: Sequence[SceneState], running: bool) -> None:
        self._step, self._beat, self._sources, self._running = step, beat, sources, running
        self.at_rest = [source._replace(step=beat.position) for source in sources] if running else sources
        self.computing = any(source.result is None or source.result.progress < 1 for source in sources)
        self.known = _joined([_final_values(source) for source in sources])
        self._known_at_rest = _joined([_final_values(source) for source in self.at_rest]) if running else self.known
        own = step.scenes(beat.changes)
        self._changed = [is_changed(source.scene, scene) for source, scene in zip(sources, own, strict=False)]
        self._unchanged = not any(self._changed)
        self._player_moved = any(position(each) != position(each._replace(step=beat.position)) for each in self.at_rest)
        self.touched = self._player_moved or any(each.scene != scene for each, scene in zip(sources, own, strict=False))

    def filled(self, parsed: Blocks) -> Blocks:
        filled = prose.fill(parsed, self.known, self.computing or self._running)
        return tuple(self._lit(block) for block in filled)

    def _lit(self, block: blocks.Block) -> blocks.Block:
        """An algorithm follows the player. While the room is guessing, that could tell the answer."""
        if not isinstance(block, blocks.TitledBox) or block.kind != "algorithm" or self._beat.asking:
            return block
        lines = self._step.algorithm.items()
        present = (int(line) for line, when in lines if conditions.holds(when, self.known, self._unchanged))
        return replace(block, lit=frozenset(present))

    def sentence(self, part: Conditional, parsed: Blocks) -> Sentence:
        return Sentence(self.filled(parsed), self.state(part, parsed))

    def state(self, part: Conditional, parsed: Blocks) -> State:
        if not self._sources or not parsed:
            return "holds"
        condition = part.while_
        if condition is None:  # the right choice is that of the step's own scene
            condition = conditions.UNCHANGED if isinstance(part, Prediction) and part.choices else conditions.ALWAYS
        if self.computing and not self._are_final(conditions.names(condition)):
            return "holds" if self._unchanged else "waits"
        holds = conditions.holds(condition, self._known_at_rest, self._unchanged)
        return "holds" if holds and not self._quotes_unknown(parsed) else "gave way"

    def prediction(self, prediction: Prediction, on_show: bool) -> tuple[Sentence, Sentence]:
        """A condition on values is not judged on the question, because that would tell the answer."""
        asked, answer = blocks.parse(prediction.question), blocks.parse(prediction.answer)
        question = Sentence(self.filled(asked))
        if not on_show or not self._sources:
            return question, Sentence(self.filled(answer))
        choices = (block for choice in prediction.choices for block in _inline(choice))
        is_for_own_scene = prediction.while_ == conditions.UNCHANGED and not prediction.otherwise
        if (is_for_own_scene and not self._unchanged) or self._quotes_unknown((*asked, *choices)):
            question = question._replace(state="gave way")
        if self._beat.asking:
            return question, Sentence(self.filled(answer))
        if self._running and not self._beat.lines:
            return question, Sentence(prose.fill(answer, self._known_at_rest, self.computing), "waits")
        state = "gave way" if question.state == "gave way" else self.state(prediction, answer or asked)
        return question, Sentence(self.filled(answer), state)

    def is_as_asked(self) -> bool:
        """Whether the scenes and the player are those that a guess at the prediction is about."""
        step, beat = self._step, self._beat
        if step.prediction is None or self.computing or not (self._unchanged or step.prediction.while_):
            return False
        if any(line.set or line.until is not None for line in step.lines[: beat.lines]):
            return False
        return not self._player_moved

    def quotes_the_end(self, words: Blocks, value: Blocks) -> bool:
        """Whether a line tells a result. A value beside it that follows the player only counts along."""
        if self.computing and (_first_names(words) or _first_names(value)):
            return True
        scene, result, _ = self._sources[0]
        following = result.quotable(position(self.at_rest[0])) if result else {}
        told = [*_first_names(words), *(name for name in _first_names(value) if name not in following)]
        settings = {**dict(scene), "scene": scene}
        return any(name in self._known_at_rest and self._known_at_rest[name] != settings.get(name) for name in told)

    def with_replacements(
        self, parts: Sequence[Conditional | None], sentences: list[Sentence], title: Sentence
    ) -> list[Sentence]:
        """Each that gave way gets its `otherwise`. The last of those that have none gets the lab's answer."""
        replaced, last = list(sentences), None
        for place, (part, sentence) in enumerate(zip(parts, sentences, strict=True)):
            if part and sentence.state == "gave way":
                other = blocks.parse(part.otherwise)
                is_hidden = isinstance(part, Prediction) and self._beat.asking
                if other and not is_hidden and not self._quotes_unknown(other):
                    replaced[place] = sentence._replace(instead=self.filled(other))
                else:
                    last = place
        if last is not None:
            replaced[last] = sentences[last]._replace(instead=self._lab_answer(title))
        return replaced

    def _lab_answer(self, title: Sentence) -> Blocks:
        """After the question that it answers, unless the headline asks that."""
        beat = self._beat
        if beat.asking or self._running or beat.staging.shows("answer") or beat.staging.shows("lab"):
            return _plain(NO_LONGER)
        sides = ("Left: ", "Right: ") if len(self._sources) == 2 else ("",)
        answers: list[str] = []
        for side, source, changed in zip(sides, self._sources, self._changed, strict=False):
            if source.result and (changed or self._unchanged):
                caption = source.result.caption(position(source))
                if title.said != _plain(caption.question) and caption.question not in answers:
                    answers.append(caption.question)
                answers.append(side + caption.answer)
        return _plain(" ".join(answers) or "…")

    def _are_final(self, names: list[str]) -> bool:
        """Before its result, a name may still be that of a field which the result will hide."""
        has_results = all(source.result and source.result.settled for source in self._sources)
        return all(has_results and prose.value(name, self._known_at_rest) is not None for name in names)

    def _quotes_unknown(self, parsed: Blocks) -> bool:
        if self.computing:
            return False
        for name, in_formula in _quoted(parsed):
            # Double braces in a formula may be LaTeX's own.
            may_be_latex = in_formula and (len(name) == 1 or self._unchanged)
            if may_be_latex and name.partition(".")[0] not in self._known_at_rest:
                continue
            if not prose.can_be_written(name, self._known_at_rest):
                return True
        return False


def _quoted(parsed: Blocks) -> Iterator[tuple[str, bool]]:
    """The name of each quoted value, and whether it stands in a formula."""
    spans: list[Span] = []

    def collect(found: blocks.Spans) -> blocks.Spans:
        spans.extend(span for span in found if span.kind in ("value", "formula"))
        return found

    blocks.with_spans(parsed, collect)
    return ((match[1], span.kind == "formula") for span in spans for match in VALUE.finditer(span.text))


def _first_names(parsed: Blocks) -> list[str]:
    """Such as "rounds" for {{beside.rounds.0.error}}."""
    return [name.removeprefix("beside.").partition(".")[0] for name, _ in _quoted(parsed)]


def position(source: SceneState) -> int:
    if source.result is None:
        return 0
    return min(source.result.opening_step if source.step is None else source.step, source.result.steps)


def _final_values(source: SceneState) -> dict[str, Any]:
    """The quotable values that the rest of the run will not change."""
    result = source.result
    if result is None or not result.settled:
        return prose.values(source.scene)
    known = prose.values(*source)
    if result.progress == 1:
        return known
    return {name: value for name, value in known.items() if name not in result.ESTIMATES}


def _joined(known: Sequence[dict[str, Any]]) -> dict[str, Any]:
    if len(known) == 2:
        return {**known[0], "beside": known[1]}
    return known[0] if known else {}


def _inline(text: str) -> Blocks:
    return (Paragraph(spans),) if (spans := blocks.parse_inline(text)) else ()


def _plain(text: str) -> Blocks:
    return (Paragraph((Span("text", text),)),)
