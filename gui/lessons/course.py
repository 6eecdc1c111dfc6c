"""The open lesson: which step is on show, and whether it is being taught or edited."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from shatterlab.engine import lab, labs
from shatterlab.engine.lessons import lesson as lessons
from shatterlab.engine.lessons.lesson import Lesson, Step
from shatterlab.engine.scene import Scene
from shatterlab.engine.text import prose
from shatterlab.gui.bench.runner import Runner
from shatterlab.gui.bench.workbench import Workbench
from shatterlab.gui.widgets import dialogs

if TYPE_CHECKING:
    from shatterlab.gui.shell.window import Window


class Course(QObject):
    changed = Signal()

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self.lesson: Lesson | None = None
        self.path: Path | None = None
        self.index = 0
        self.editing = False
        self.revealed = False
        self.values: dict[str, Any] | None = None  # of the step's own scene, once it is computed
        self._stored: Lesson | None = None
        self._runner = Runner(self)
        self._runner.produced.connect(self._take_values)

    @property
    def teaching(self) -> bool:
        return self.lesson is not None and not self.editing

    @property
    def modified(self) -> bool:
        return self.lesson != self._stored

    @property
    def step(self) -> Step | None:
        return self.lesson.steps[self.index] if self.lesson and self.lesson.steps else None

    @property
    def asking(self) -> bool:
        return bool(self.teaching and self.step and self.step.prediction and not self.revealed)

    @property
    def stepping(self) -> bool:
        """Whether Page Down still belongs to the player."""
        step, bench = self.step, self._window.bench
        if step is None or step.until is None or step.play or bench.document.scene != step.scene:
            return False
        return (bench.bookmark or 0) < (step.until if bench.runner.busy else min(step.until, bench.playhead.steps))

    @property
    def at_end(self) -> bool:
        return self.lesson is None or (self.index >= len(self.lesson.steps) - 1 and not (self.asking or self.stepping))

    def begin(
        self, lesson: Lesson, path: Path | None, index: int = 0, editing: bool = False, modified: bool = False
    ) -> None:
        self.lesson, self.path, self._stored = lesson, path, None if modified else lesson
        self.index = min(index, max(0, len(lesson.steps) - 1))
        self._window.preferences.change(welcomed=True)
        self.set_editing(editing)

    def new(self) -> None:
        self.close(partial(self.begin, Lesson.parse({"lesson": "My lesson"}), None))

    def close(self, then: Callable[[], object] = lambda: None) -> None:
        def finish() -> None:
            if self.lesson is not None:
                self.lesson = self._stored = self.path = None
                self.set_editing(False)
            then()

        self.secure(finish)

    def secure(self, then: Callable[[], object]) -> None:
        if self.modified:
            dialogs.ask_to_save(self._window, "The lesson", self.save, then)
        else:
            then()

    def save(self, then: Callable[[], object] = lambda: None, rename: bool = False) -> None:
        if (lesson := self.lesson) is None:
            return

        def saved(path: Path) -> None:
            self._stored, self.path = lesson, path
            self.changed.emit()
            then()

        files = self._window.files
        files.store(partial(lessons.dumps, lesson), self.path, files.folder / "my.lesson", saved, rename)

    def set_editing(self, editing: bool) -> None:
        """A lesson is edited on the user's own labs, and taught on labs of its own."""
        self.editing = self.lesson is not None and (editing or not self.lesson.steps)
        if self.teaching:
            self.show_step(self.index)
        else:
            self._runner.cancel()
            self._window.show_lab(self._window.own_lab)
            self.changed.emit()

    def revise(self, lesson: Lesson, index: int) -> None:
        self.lesson, self.index = lesson, max(0, min(index, len(lesson.steps) - 1))
        self.changed.emit()

    def forward(self) -> None:
        if self.asking:
            self.reveal()
        elif self.stepping:
            self._window.bench.step_forward()
        elif not self.at_end:
            self.show_step(self.index + 1)

    def back(self) -> None:
        step, bench = self.step, self._window.bench
        if step and step.until is not None and not step.play and bench.playhead.step > (step.position or 0):
            bench.playhead.back()
        else:
            self.show_step(max(0, self.index - 1))

    def reveal(self) -> None:
        self.revealed = True
        self._window.bench.view.conceal(False)
        if self.step and self.step.play:
            self._start_player(self._window.bench, self.step)
        self.changed.emit()

    def show_step(self, index: int) -> None:
        self.index, self.revealed, self.values = index, False, None
        self._runner.cancel()
        if (step := self.step) is None:
            return
        bench = self._window.show_lab(step.scene.lab, step.scene)
        bench.document.load(step.scene, None)
        bench.controls.feature(step.controls)
        bench.view.conceal(self.asking)
        self._start_player(bench, step)
        self.changed.emit()

    def _start_player(self, bench: Workbench, step: Step) -> None:
        bench.go_to(step.start, step.play and not self.asking, step.until, step.enlarge)

    def note_result(self) -> None:
        """A lab has finished computing. Its result serves the text, unless the scene was changed meanwhile."""
        if self.teaching and self.step and self.values is None and not self._runner.busy:
            self._runner.call(partial(_values, self.step.scene, self._window.bench.result))

    def _take_values(self, values: dict[str, Any]) -> None:
        self.values = values
        self.changed.emit()


def _values(scene: Scene, at_hand: lab.Result[Any] | None) -> dict[str, Any]:
    usable = at_hand and at_hand.progress == 1 and at_hand.scene == scene
    return prose.values(scene, at_hand if usable else lab.last(labs.run(scene)))
