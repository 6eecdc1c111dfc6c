"""The changes that the editor makes to the open lesson."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from shatterlab.engine.lessons import beats
from shatterlab.engine.lessons.attachments import Attachment
from shatterlab.engine.lessons.beats import FIRST_PICTURE, Staging
from shatterlab.engine.lessons.lesson import Step
from shatterlab.engine.scene import Refusal, Scene

from .history import TypingGroups
from .open_lesson import OpenLesson


class LessonEdits:
    """Each edit applies to the step and line on show. One that is refused becomes a warning."""

    def __init__(self, open_lesson: OpenLesson, warn: Callable[[str], object]) -> None:
        self._open_lesson, self._warn = open_lesson, warn
        self._typing = TypingGroups()

    @property
    def line(self) -> int:
        """The place of the line on show, or −1."""
        step = self._open_lesson.step
        return beats.beat(step, self._open_lesson.press).lines - 1 if step else -1

    @contextmanager
    def _warning_if_refused(self) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self._warn(str(refusal))

    def typed(self, edit: Callable[[str], object], before: str, after: str) -> None:
        """Make the `edit` of a text that is being typed, so that undo takes back a word at a time."""
        with self._open_lesson.undone_together(self._typing.group(edit, before, after)):
            edit(after)

    def edit_lesson(self, **changes: str) -> None:
        if self._open_lesson.lesson is not None:
            with self._warning_if_refused():
                self._open_lesson.edit_lesson(**changes)

    def add(self, **fields: object) -> None:
        if self._open_lesson.lesson is not None:
            with self._warning_if_refused():
                self._open_lesson.insert_step(
                    self._open_lesson.index + 1 if self._open_lesson.step else 0, Step.parse(fields)
                )

    def edit(self, press: int | None = None, /, **changes: object) -> None:
        if self._open_lesson.step:
            with self._warning_if_refused():
                self._open_lesson.edit_step(changes, self._open_lesson.press if press is None else press)

    def move(self, direction: int) -> None:
        to, lesson = self._open_lesson.index + direction, self._open_lesson.lesson
        if lesson and 0 <= to < len(lesson.steps):
            self._open_lesson.move_step(to)

    def remove(self) -> None:
        if self._open_lesson.step:
            self._open_lesson.remove_step()

    def attach(self, wanted: str, file: Attachment) -> str | None:
        """Let the lesson hold a picture or a PDF. Returns its name there, or None if it is refused."""
        assert self._open_lesson.lesson
        files, name = self._open_lesson.lesson.files, wanted.encode(errors="replace").decode()
        if files.get(name, file) != file:
            name = f"{file.digest[:6]}-{name}"
        with self._warning_if_refused():
            self._open_lesson.edit_lesson(files=files | {name: file})
            return name
        return None

    def add_pages(self, name: str, file: Attachment) -> None:
        for numbers in file.frames(range(1, file.page_count + 1)):
            self.add(pages={"file": name, "numbers": numbers})

    def edit_line(self, **changes: object) -> None:
        if (step := self._open_lesson.step) and (line := self.line) >= 0:
            with self._warning_if_refused():
                self.edit(lines=(*step.lines[:line], step.lines[line].edit(**changes), *step.lines[line + 1 :]))

    def record_line(self, scene: Scene, position: int | None) -> None:
        """Make the line on show change the step's scene to `scene`, and run the player to `position`."""
        open_lesson = self._open_lesson
        if (step := open_lesson.step) is None:
            return
        presses_before = self.line + 1 if step.prediction else self.line
        changes = scene.model_dump(mode="json", include=scene.differences(step.scenes(presses_before)[0]))
        with open_lesson.undone_together(object()):
            # The line takes over what was dragged in the first scene. What was dragged beside it stays.
            beside = open_lesson.scenes(0)[1:]
            open_lesson.set_override(None)
            open_lesson.set_override((step.scenes(0)[0], *beside))
            self.edit_line(set=changes, until=position)

    def set_shown(self, name: str, shown: bool, first: str) -> None:
        """Show or hide a picture or a part: from the line on show, or else from the start of the step.

        `first` is the name of the lab's first picture.
        """
        if (step := self._open_lesson.step) is None:
            return
        if self.line >= 0:
            line = step.lines[self.line]
            show, hide = (_with_or_without(names, name, False) for names in (line.show, line.hide))
            if beats.beat(step, self._open_lesson.press - 1).staging.shows(name) != shown:
                (show if shown else hide).append(name)
            self.edit_line(show=show, hide=hide)
            return
        staging = with_first_named(beats.beat(step, 0).staging, first)
        staging = staging.changed(show=[name]) if shown else staging.changed(hide=[name])
        show, hide = staging.names()
        self.edit(0, show=show, hide=hide)

    def toggle_light(self, name: str) -> None:
        if (step := self._open_lesson.step) and self.line >= 0:
            lit = step.lines[self.line].light
            self.edit_line(light=_with_or_without(lit, name, name not in lit))

    def set_control(self, name: str, shown: bool) -> None:
        if step := self._open_lesson.step:
            self.edit(controls=_with_or_without(step.controls or (), name, shown))


def with_first_named(staging: Staging, first: str) -> Staging:
    show, hide = staging.names()
    return Staging().changed([first if name == FIRST_PICTURE else name for name in show], hide)


def _with_or_without(names: tuple[str, ...], name: str, included: bool) -> list[str]:
    others = [each for each in names if each != name]
    return [*others, name] if included else others
