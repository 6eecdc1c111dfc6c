"""The open lesson: where it stands, what the user has changed in its scenes, and its edits, with their undo."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from shatterlab.engine.lessons import beats
from shatterlab.engine.lessons.lesson import Lesson, Step
from shatterlab.engine.lessons.merging import Version
from shatterlab.engine.lessons.overrides import SceneOverride
from shatterlab.engine.scene import Refusal, Scene
from shatterlab.engine.storage import Origin
from shatterlab.gui.bench.document import Document
from shatterlab.gui.bench.saver import Saver, Then

from . import saving
from .content import NO_LESSON, Content, TypedText, new_step_id
from .history import History, LessonPosition

_WHILE_TEACHING = object()  # all that is changed between two visits to the editor is one step of undo


class OpenLesson(QObject):
    """The one lesson that is being taught or edited. While there is none, `lesson` is None."""

    changed = Signal()
    begun = Signal()  # another lesson is open, and is about to be shown
    closing = Signal()
    override_changed = Signal()  # the user has changed a scene that is on show already
    edited = Signal()  # the lesson or one of its scenes, other than by undo or redo
    restored = Signal()  # by undo or redo
    warned = Signal(str)

    def __init__(self, saver: Saver) -> None:
        super().__init__(saver)
        self._saver = saver
        self._content = NO_LESSON
        self.history = History[Content]()
        self._group: object = None
        self.origin: Origin | None = None
        self.key = ""  # under which the reader's progress is kept
        self.index = self.press = 0
        self.editing = False
        self.away = False  # the user has gone to a lab or to Practice, and the lesson waits behind it
        self.stored: Version | None = None  # what its file holds, if that is known
        self._written: Origin | None = None  # by the last save
        self._open_count = 0

    @property
    def lesson(self) -> Lesson | None:
        return self._content.lesson

    @property
    def step_ids(self) -> tuple[int, ...]:
        return self._content.step_ids

    @property
    def step_id(self) -> int | None:
        """The present step's identity. Whatever belongs to one step is kept under this."""
        return self._content.step_ids[self.index] if self.step else None

    @property
    def overrides(self) -> dict[int, SceneOverride]:
        """The user's changes to scenes, by the present index of their step."""
        return self._content.by_index(self._content.overrides)

    @property
    def drafts(self) -> dict[int, TypedText]:
        """The texts that give no step yet, by the present index of their step."""
        return self._content.drafts

    @property
    def typed_text(self) -> TypedText | None:
        """The present step's, unless something else has changed the step since."""
        typed = self._content.typed.get(self.step_ids[self.index]) if self.step else None
        return typed if typed and (typed.step is None or typed.step == self.step) else None

    @property
    def _unsaved_indices(self) -> list[int]:
        """Of the steps with edits that the lesson does not hold. What is changed while teaching is no edit."""
        overridden = [at for at in self.overrides if self.editing or self.step_ids[at] in self._content.unwritten]
        return sorted({*self.drafts, *overridden})

    def problem(self, index: int) -> str:
        """Why a step cannot be saved as the editor shows it, or ""."""
        return self._content.problem(index) if index in self._unsaved_indices else ""

    @property
    def path(self) -> Path | None:
        return self.origin.path if self.origin else None

    @property
    def teaching(self) -> bool:
        return self.lesson is not None and not self.editing and not self.away

    @property
    def modified(self) -> bool:
        if self._unsaved_indices:
            return True
        stored = self.stored.lesson if self.stored else None
        return self.lesson is not stored and self.lesson != stored

    @property
    def step(self) -> Step | None:
        return self.lesson.steps[self.index] if self.lesson and self.lesson.steps else None

    def begin(
        self, lesson: Lesson, origin: Origin | None = None, key: str = "", index: int = 0, press: int = 0,
        editing: bool = False, modified: bool = False, overrides: dict[int, SceneOverride] | None = None,
        drafts: dict[int, TypedText] | None = None, away: bool = False,
    ) -> None:  # fmt: skip
        step_ids = tuple(new_step_id() for _ in lesson.steps)
        self._content = Content(
            lesson,
            step_ids,
            {step_ids[at]: override for at, override in (overrides or {}).items()},
            {step_ids[at]: draft for at, draft in (drafts or {}).items()},
        )
        self.history = History()
        self.origin, self.key, self.stored = origin, key, None if modified else Version(lesson, step_ids)
        self.index, self.press = min(index, max(0, len(lesson.steps) - 1)), press
        self._open_count += 1
        self.editing, self.away = False, away
        self.begun.emit()
        self.set_editing(editing)

    def new(self) -> None:
        self.close(partial(self.begin, Lesson.parse({"lesson": "My lesson"})))

    def close(self, then: Then = lambda: None) -> None:
        def finish() -> None:
            if self.lesson is not None:
                self.closing.emit()
                self._content, self.history = NO_LESSON, History()
                self.stored = self.origin = None
                self._open_count += 1
                self.set_editing(False)
            then()

        in_turn(self.questions(), finish)

    def questions(self) -> list[Callable[[Then], object]]:
        """What to ask before the lesson goes: about its own changes, and about points that only a step holds."""
        asked: list[Callable[[Then], object]] = []
        if self.modified:
            asked.append(partial(self._saver.ask, "The lesson", self.save))
        if self.lesson is None or self.editing:
            return asked
        for index, override in self.overrides.items():
            for scene, own in zip(override.scenes, self.lesson.steps[index].scenes(override.changes), strict=True):
                if hasattr(data := getattr(scene, "data", None), "points") and data != getattr(own, "data", None):
                    save = partial(self._saver.save_scene, Document(scene))
                    asked.append(partial(self._saver.ask, f"The data of step {index + 1}", save))
        return asked

    def save(self, then: Then = lambda: None, rename: bool = False, suffix: str = "") -> None:
        """`suffix` asks for another form than that of the lesson's file."""
        self._write_overrides_into_lesson()
        if (lesson := self.lesson) is None:
            return
        for index in self._unsaved_indices:
            if problem := self.problem(index):
                self.go(index)
                self.set_editing(True)
                self.warned.emit(f"Not saved, because of step {index + 1}. {problem}")
                return
        open_count, content = self._open_count, self._content
        self.changed.emit()
        self.history.end_group()

        def saved(origin: Origin) -> None:
            if open_count == self._open_count:
                self.stored, self.key = content.version, str(origin.path)
                self.origin = self._written = origin
                self.changed.emit()
            if self._content is content:
                then()

        if rename or self.origin is None:
            saving.save_as(self._saver, lesson, self.origin, suffix, saved)
        else:
            saving.save(self._saver, lesson, self.origin, self.origin == self._written, saved)

    def _write_overrides_into_lesson(self) -> None:
        """What the editor's preview shows is what the lesson holds. Nothing looks different, so this is no edit."""
        if self.editing and self.overrides:
            self._content = self._content.with_overrides_written()

    def take_file(self, lesson: Lesson, origin: Origin, old_indices: dict[int, int], alone: bool = False) -> None:
        """Take what the lesson's file now holds: merged with the edits made here, or else `alone`.

        `old_indices` match its steps with those of `last_read`. If the two cannot be merged, it is refused.
        """
        self._write_overrides_into_lesson()
        known, was_modified = self.last_read.step_ids, self.modified
        indices = range(len(lesson.steps))
        step_ids = tuple(known[old_indices[index]] if index in old_indices else new_step_id() for index in indices)
        theirs = Version(lesson, step_ids)
        if alone:
            content = Content(lesson, step_ids, {}, {})
        elif self.stored or origin == self.origin:
            content = self._content.merged_with(self.stored or theirs, theirs)
        else:
            raise Refusal("both have changed since it was last saved")
        self.stored, self.origin, place = theirs, origin, self._place_in(content.version)
        if was_modified or self.history.can_undo or self.history.can_redo:
            self.history.end_group()
            self.history.record(self._content, content, LessonPosition(self.index, self.press), place)
        self._content = content
        self.go(*place)

    @property
    def last_read(self) -> Version:
        """What the file held, or the lesson itself if that is not known, as after a restart with unsaved edits."""
        return self.stored or self._content.version

    def _place_in(self, version: Version) -> LessonPosition:
        """The step on show, or if that has gone, the one that now follows the last that stayed before it."""
        indices = {step_id: index for index, step_id in enumerate(version.step_ids)}
        if self.step_id in indices:
            index = indices[self.step_id]
            return LessonPosition(index, min(self.press, beats.last_press(version.lesson.steps[index])))
        before = [indices[step_id] for step_id in self.step_ids[: self.index] if step_id in indices]
        return LessonPosition(min(before[-1] + 1, len(indices) - 1) if before else 0, 0)

    def set_editing(self, editing: bool) -> None:
        if not editing:
            self._write_overrides_into_lesson()
        self.history.end_group()
        self.editing = self.lesson is not None and (editing or not self.lesson.steps)
        self.away = self.away and self.lesson is not None and not self.editing
        self.changed.emit()

    def set_away(self, away: bool) -> None:
        if self.lesson and not self.editing and away != self.away:
            self.away = away
            self.changed.emit()

    def go(self, index: int, press: int = 0) -> None:
        if self.editing:
            self.history.end_group()
        self.index, self.press = max(0, min(index, len(self.step_ids) - 1)), press
        self.changed.emit()

    def scenes(self, changes: int) -> tuple[Scene, ...]:
        """The present step's scenes after so many of its own changes, with the user's kept where they can be."""
        assert self.step
        override = self.overrides.get(self.index)
        return override.scenes_at(self.step, changes) if override else self.step.scenes(changes)

    def set_override(self, scenes: tuple[Scene, ...] | None, changes: int = 0) -> None:
        """Keep what the user has made of the present step's scenes. None brings back the step's own."""
        lesson, step = self.lesson, self.step
        if lesson is None or step is None:
            return
        earlier = self.overrides.get(self.index)
        if self.editing and scenes and earlier and earlier.changes != changes:
            with contextlib.suppress(Refusal):  # the new override cannot hold what was changed at another press
                step = earlier.written_into_presses(step)
                lesson = lesson.spliced(self.index, self.index + 1, step)
        override = None if scenes is None or scenes == step.scenes(changes) else SceneOverride(scenes, changes)
        self._record(self._content._replace(lesson=lesson).with_override(self.index, override), self.index, self.press)
        self.override_changed.emit()

    def put_back(self, step_id: int, override: SceneOverride | None) -> None:
        """Give any step the override that it had earlier."""
        if step_id in self.step_ids and self._content.overrides.get(step_id) is not override:
            self._record(self._content.with_override(self.step_ids.index(step_id), override), self.index, self.press)
            self.override_changed.emit()

    @contextlib.contextmanager
    def undone_together(self, group: object) -> Iterator[None]:
        """Edits made inside are one step of undo, with those just before them that had the same `group`.

        Inside another group they belong to that one.
        """
        outer, self._group = self._group, self._group or group
        try:
            yield
        finally:
            self._group = outer

    def edit_lesson(self, **changes: object) -> None:
        """Change the lesson's title or description. Like each edit below, this may raise a Refusal."""
        assert self.lesson
        self._apply(self._content._replace(lesson=self.lesson.edit(**changes)), self.index, self.press)

    def edit_step(self, changes: dict[str, object], press: int) -> None:
        """Change fields of the present step, and show it at `press`."""
        assert self.lesson and self.step
        if self.index in self.drafts:  # which would undo this edit as soon as it was mended
            raise Refusal("Mend this step's text first, or undo what was typed.")
        step, override = self.step.edit(**changes), self.overrides.get(self.index)
        override = override and override.after_edit(self.step, step, changes)
        self._apply(self._content.with_step(self.index, step, override), self.index, press)

    def type_step(self, text: str, parse: Callable[[str], Step]) -> None:
        """Give the present step this text. If it is refused, it is kept as a draft."""
        try:
            content = self._content.with_typed(self.index, TypedText(text, parse(text)))
        except Refusal as refusal:
            content = self._content.with_typed(self.index, TypedText(text, problem=str(refusal)))
        self._apply(content, self.index, min(self.press, beats.last_press(content.version.lesson.steps[self.index])))

    def insert_step(self, index: int, step: Step) -> None:
        steps = list(self._content.version.steps.items())
        steps.insert(index, (new_step_id(), step))
        self._set_steps(steps, index)

    def move_step(self, to: int) -> None:
        steps = list(self._content.version.steps.items())
        steps.insert(to, steps.pop(self.index))
        self._set_steps(steps, to)

    def remove_step(self) -> None:
        steps = list(self._content.version.steps.items())
        del steps[self.index]
        self._set_steps(steps, max(0, min(self.index, len(steps) - 1)))

    def undo(self) -> None:
        if self.history.can_undo:
            self._restore(*self.history.undo(self._content))

    def redo(self) -> None:
        if self.history.can_redo:
            self._restore(*self.history.redo(self._content))

    def _restore(self, content: Content, place: LessonPosition) -> None:
        self._content = content
        self.go(*place)
        self.restored.emit()

    def _set_steps(self, steps: Sequence[tuple[int, Step]], index: int) -> None:
        assert self.lesson
        lesson, step_ids = self.lesson.edit(steps=[step for _, step in steps]), tuple(step_id for step_id, _ in steps)
        overrides = {step_id: each for step_id, each in self._content.overrides.items() if step_id in step_ids}
        self._apply(self._content._replace(lesson=lesson, step_ids=step_ids, overrides=overrides), index, 0)

    def _apply(self, content: Content, index: int, press: int) -> None:
        self._record(content, index, press)
        self.changed.emit()

    def _record(self, content: Content, index: int, press: int) -> None:
        group = self._group if self.editing else _WHILE_TEACHING
        self.history.record(
            self._content, content, LessonPosition(self.index, self.press), LessonPosition(index, press), group
        )
        self._content, self.index, self.press = content, index, press
        self.edited.emit()


def in_turn(questions: list[Callable[[Then], object]], then: Then) -> None:
    """Ask each question, and go on only if none is cancelled."""
    if questions:
        questions[0](partial(in_turn, questions[1:], then))
    else:
        then()
