"""What goes into the recovery copy, and how a lesson comes back from it."""

from functools import partial

from shatterlab.engine.lessons import lessonfile
from shatterlab.engine.lessons.lesson import Lesson, Step
from shatterlab.engine.lessons.overrides import SceneOverride
from shatterlab.engine.scene import Model
from shatterlab.gui.lessons.content import TypedText
from shatterlab.gui.lessons.open_lesson import OpenLesson
from shatterlab.gui.widgets.drafts import Drafts

from .drawings import StoredDrawings
from .lab_stack import LabStack
from .presenter import Presenter
from .recovery import Contents, DocumentState, Recovery, StoredDrafts, WindowState


class _StepDrafts(Model):
    """The texts in the lesson's editor that give no step yet: a step's index, its text, and what is wrong with that."""

    texts: tuple[tuple[int, str, str], ...]


class Restorer:
    """Tells `Recovery` what to write, and brings back the lesson and the drawings that it held."""

    def __init__(
        self,
        recovery: Recovery,
        last_state: WindowState,
        lab_stack: LabStack,
        open_lesson: OpenLesson,
        drafts: Drafts,
        presenter: Presenter,
    ) -> None:
        self._recovery, self._last_state, self._presenter = recovery, last_state, presenter
        self._lab_stack, self._open_lesson = lab_stack, open_lesson
        self._drafts = drafts
        self._reopening = last_state.lesson is not None
        self._recovered_texts = drafts.track("lesson/steps", open_lesson, _StepDrafts, self._step_drafts)
        recovery.gather = self._contents

    def restore(self) -> None:
        self._recovery.read("drawings", StoredDrawings.parse, self._presenter.restore_drawings)
        if self._reopening:
            self._recovery.read_lesson(self._read_changes)

    def _read_changes(self, lesson: Lesson | None) -> None:
        self._recovery.read("changes", lessonfile.parse, partial(self._begin, lesson))

    def _begin(self, lesson: Lesson | None, changes: Lesson | None) -> None:
        last_state, place = self._last_state, self._last_state.lesson
        self._reopening = False
        if lesson is None or place is None:
            return
        pairs = enumerate(zip(lesson.steps, changes.steps if changes else (), strict=False))
        overrides = {
            index: SceneOverride(changed.scenes(0), changed.position or 0) for index, (step, changed) in pairs
            if changed.scene and [each.lab for each in changed.scenes(0)] == [each.lab for each in step.scenes(0)]
        }  # fmt: skip
        texts = self._recovered_texts.texts if self._recovered_texts else ()
        drafts = {at: TypedText(text, problem=problem) for at, text, problem in texts if 0 <= at < len(lesson.steps)}
        where = last_state.lesson_key, place.position or 0, last_state.press, last_state.editing
        begin = partial(self._open_lesson.begin, lesson, place.origin, *where, place.modified)
        self._open_lesson.close(partial(begin, overrides=overrides, drafts=drafts, away=last_state.away))

    def _step_drafts(self) -> _StepDrafts | None:
        if self._reopening:
            return self._recovered_texts
        texts = tuple((index, draft.text, draft.problem) for index, draft in self._open_lesson.drafts.items())
        return _StepDrafts(texts=texts) if texts else None

    def _contents(self) -> Contents:
        open_lesson, (contents, places) = self._open_lesson, self._lab_stack.contents()
        state = self._last_state.edit(lab=self._lab_stack.bench.lab, places=places, **self._presenter.saved_geometry())
        if not self._reopening:
            place = None
            if open_lesson.lesson:
                place = DocumentState.of(open_lesson.origin, open_lesson.modified, open_lesson.index)
                contents |= {"lesson": open_lesson.lesson, "changes": _as_lesson(open_lesson.overrides)}
            state = state.edit(
                lesson=place,
                lesson_key=open_lesson.key,
                press=open_lesson.press,
                editing=open_lesson.editing,
                away=open_lesson.away,
            )
        contents["drawings"] = self._presenter.drawings.stored()
        return contents | {"whereabouts": state, "drafts": StoredDrafts(drafts=self._drafts.contents())}


def _as_lesson(overrides: dict[int, SceneOverride]) -> Lesson:
    """The scenes that the user changed, each at its step's place, with the count of the step's changes as position."""
    steps = [Step()] * (1 + max(overrides, default=-1))
    for index, (scenes, changes) in overrides.items():
        steps[index] = Step.parse({**dict(zip(("scene", "beside"), scenes, strict=False)), "position": changes})
    return Lesson.parse({"lesson": "Changes made during a lesson", "steps": steps})
