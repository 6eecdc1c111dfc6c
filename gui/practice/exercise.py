"""One problem on screen: its question and figure, the answer, and the help that comes after."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from shatterlab.engine.exercises.answers import LabelingAnswer, PointsAnswer, StumpAnswer, SubsetAnswer
from shatterlab.engine.exercises.problem import Kind, Task
from shatterlab.engine.exercises.record import Submission
from shatterlab.engine.scene import Model, Refusal
from shatterlab.engine.text.formula_text import join
from shatterlab.gui.bench import explain
from shatterlab.gui.bench.runner import Runner
from shatterlab.gui.plotting import Plot
from shatterlab.gui.widgets import drafts
from shatterlab.gui.widgets.layout import STRETCH, button, hbox, paint_card, vbox
from shatterlab.gui.widgets.text import Text

from . import drawing
from .answer_input import AnswerInput

_INSTRUCTIONS: dict[type, str] = {
    PointsAnswer: "Drag the green diamonds, or type.",
    LabelingAnswer: "Click the points, or type.",
    SubsetAnswer: "Click them, or type.",
    StumpAnswer: "Drag either diamond, and click the picture to swap the sides; or type.",
}


class UnfinishedProblem(Model):
    """A problem that is not solved yet, with the answer so far."""

    kind: str
    seed: int
    question: str
    answer: str
    helped: bool


class _Draft(Model):
    """What the recovery copy keeps."""

    attempts: list[UnfinishedProblem]  # the latest last


class _Card(QWidget):
    def paintEvent(self, event: QPaintEvent) -> None:
        paint_card(self)


class ExerciseView(QWidget):
    answered = Signal(object)  # with the Submission
    lab_asked = Signal(object)  # with the scene
    warned = Signal(str)
    posed = Signal()

    def __init__(self, another: Callable[[], object] | None = None, interactive: bool = True) -> None:
        super().__init__()
        self._interactive = interactive
        self.task: Task | None = None
        self.entry: AnswerInput | None = None
        self._lines_shown = 0  # of the working
        self._helped = self._solved = False
        self._unfinished: dict[str, UnfinishedProblem] = {}  # by kind, the latest last
        self._tracked = False
        self.question, self.figure = Text("answer", most_lines=9, shrinks=False), Plot()
        self.figure.setAccessibleName("Figure")
        self.feedback, self.help = Text("title", most_lines=3), Text("body", most_lines=14, shrinks=False)
        self.check = button("Check", self._check, kind="primary")
        self.hint = button("Hint", self._show_hint)
        self.working = button("Show the working", self._show_working, "One line for each press")
        self.lab = button("Open in the lab", self._open_lab)
        self.another = button("Another like it", another or self._next_seed)
        self._picture, self._answering = _Card(), _Card()
        self._picture.setLayout(vbox(self.figure, margin=(10, 8)))
        self._answer_box = vbox(self.feedback, self.help, STRETCH, gap=8, margin=(16, 12))
        self._answering.setLayout(self._answer_box)
        self._body = vbox(self._picture, self._answering, STRETCH, gap=10)
        buttons = hbox(self.check, self.hint, self.working, self.lab, STRETCH, self.another)
        self.setLayout(vbox(self.question, self._body, buttons, gap=10, grow=self._body))
        for each in () if interactive else (self.check, self.hint, self.working, self.lab, self.another):
            each.hide()
        self._runner = Runner(self)
        self._runner.produced.connect(self.take)
        self._runner.failed.connect(self.warned)
        for text in (self.question, self.help):
            explain.on_text(text)

    def pose(self, kind: Kind, seed: int) -> None:
        self._runner.call(partial(kind.task, seed))

    def unfinished(self) -> dict[str, UnfinishedProblem]:
        """By kind, the latest problem if it was left unsolved, in this run or an earlier one."""
        if not self._tracked:  # not before the view has its place in the window
            self._tracked = True
            if recovered := drafts.track(self, "exercises", _Draft, self._draft):
                self._unfinished = {attempt.kind: attempt for attempt in recovered.attempts}
        attempts = dict(self._unfinished)
        if self.task and self.entry:
            kind, seed, problem = self.task
            attempts.pop(kind.name, None)
            if not self._solved:
                attempts[kind.name] = UnfinishedProblem(
                    kind=kind.name,
                    seed=seed,
                    question=problem.in_words(),
                    answer=self.entry.text(),
                    helped=self._helped,
                )
        return attempts

    def _draft(self) -> _Draft | None:
        begun = [attempt for attempt in self.unfinished().values() if attempt.answer or attempt.helped]
        return _Draft(attempts=begun) if begun else None

    def take(self, task: Task) -> None:
        self._unfinished = self.unfinished()
        self.task, problem = task, task.problem
        self._lines_shown, self._helped, self._solved = 0, False, False
        self.setProperty("lab", task.kind.lab)
        if self.entry:
            self.entry.hide()
            self.entry.deleteLater()
        self.entry = AnswerInput(problem.answer)
        drafts.set_scope(self.entry, "")  # the answer is kept with its problem, not field by field
        self.entry.changed.connect(self._changed)
        self.entry.entered.connect(self._check)
        self._answer_box.insertWidget(0, self.entry)
        # A plane is square, so the answer stands beside it.
        tall = bool(problem.figure and (problem.figure.y or len(problem.figure.table) > 5))
        self._body.setDirection(self._body.Direction.LeftToRight if tall else self._body.Direction.TopToBottom)
        for part, share in enumerate((5, 4, 0) if problem.figure else (0, 0, 1)):
            self._body.setStretch(part, share)
        self._picture.setVisible(problem.figure is not None)
        self.question.set_text(problem.asked)
        self.figure.setAccessibleDescription(problem.figure.described() if problem.figure else "")
        self.help.set_text(_INSTRUCTIONS.get(type(problem.answer), "") if self._interactive else "", "muted")
        self.lab.setText("One like it in the lab" if problem.unlike else "Open in the lab")
        self.working.setText("Show the working")
        self.working.setEnabled(True)
        left = self._unfinished.get(task.kind.name)
        if left and (left.seed, left.question) == (task.seed, problem.in_words()):
            self.entry.set_text(left.answer)
            self._helped = left.helped
        self._changed()
        # Without a figure, the words take its room.
        self.question.set_style("answer" if problem.figure else "problem")
        self.help.set_style("body" if problem.figure else "answer")
        self.posed.emit()

    def _set_answer(self, text: str) -> None:
        if self.entry:
            self.entry.set_text(text)
            self._changed()

    def _changed(self) -> None:
        assert self.task and self.entry
        problem = self.task.problem
        drafts.note_change(self)
        try:
            value = problem.answer.reading(self.entry.text())
        except Refusal:  # it is still being typed
            value = ""
        self.feedback.set_text(f"= {value}" if value else "", "muted")
        if problem.figure:
            self.figure.display(
                None, drawing.paint, problem.figure, problem.answer, self.entry.text(), self._set_answer
            )

    def _check(self) -> None:
        if not (self.task and self.entry):
            return
        (kind, seed, problem), text = self.task, self.entry.text()
        try:
            right, feedback = problem.answer.judge(text)
        except Refusal as refusal:
            reason = str(refusal) if text else "give an answer first"
            self.feedback.set_text(f"{reason[0].upper()}{reason[1:]}.", "muted")
            return
        self.feedback.set_text(f"{'✓' if right else '✗'}  " + feedback, "hypothesis" if right else "error")
        self._solved |= right
        drafts.note_change(self)
        work = {"kind": kind.name, "seed": seed, "question": problem.in_words(), "answer": text, "right": right}
        self.answered.emit(Submission.parse(work | {"helped": self._helped}))

    def _show_hint(self) -> None:
        if self.task:
            self.help.set_text("Hint: " + self.task.problem.hint, "ink")

    def _show_working(self) -> None:
        if self.task:
            lines = self.task.problem.working
            self._lines_shown, self._helped = min(self._lines_shown + 1, len(lines)), True
            numbered = (f"{number}.  " + line for number, line in enumerate(lines[: self._lines_shown], 1))
            self.help.set_text(join("\n", numbered), "ink")
            drafts.note_change(self)
            self.working.setText("The next line")
            self.working.setEnabled(self._lines_shown < len(lines))

    def _open_lab(self) -> None:
        if self.task:
            self._helped = True
            self.lab_asked.emit(self.task.problem)

    def _next_seed(self) -> None:
        if self.task:
            self.pose(self.task.kind, self.task.seed + 1)
