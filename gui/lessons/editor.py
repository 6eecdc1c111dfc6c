"""Writing a lesson: add the present scene as a step, write a note, reorder, save."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QApplication, QLineEdit, QListWidget, QMenu, QPlainTextEdit, QScrollArea

from shatterlab.engine import labs
from shatterlab.engine.lessons import lesson as lessons
from shatterlab.engine.lessons.lesson import Lesson, Step
from shatterlab.engine.scene import Refusal
from shatterlab.engine.text import prose
from shatterlab.gui.controls.kinds import Remark
from shatterlab.gui.widgets.icons import SignButton
from shatterlab.gui.widgets.inputs import Menu, TickBox
from shatterlab.gui.widgets.layout import button, hbox, label, side_sheet, vbox
from shatterlab.gui.widgets.theme import look

if TYPE_CHECKING:
    from shatterlab.gui.shell.window import Window

WIDTH = 310


class LessonEditor(QScrollArea):
    def __init__(self, window: "Window") -> None:
        super().__init__(widgetResizable=True)
        self._window, self._course = window, window.course
        self._filling = False
        self._removed: list[tuple[int, Step]] = []
        course = self._course
        self.name, self.title = _line("The lesson's title"), _line("The step's title")
        self.note = _box("A note. $…$ is a formula.")
        self.question, self.answer = _box("A prediction to ask for"), _box("Its answer")
        self.play, self.steps, self.lab = TickBox("Play by itself"), QListWidget(), Menu("Lab")
        self.steps.setAccessibleName("Steps")
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.lab.addItems(list(labs.TITLES.values()))
        self.add = button("Add this scene", self.add_step, "As a new step, with the player where it is", "primary")
        self.up = SignButton("up", "Move this step up", partial(self._move, -1))
        self.down = SignButton("down", "Move this step down", partial(self._move, 1))
        self.remove = SignButton("close", "Remove this step", self._remove)
        self.put_back = button("Put back", self._put_back, "Bring back the step that was last removed", "flat")
        self.show_scene = button("Show", self._show_scene, "Open this step's scene")
        self.retake = button("Replace", self._retake, "Give this step the scene on show")
        self.quote = button("Quote a value", self._offer_values, "Insert a number that the engine fills in")
        self.controls = button("Controls", self._offer_controls, "Choose the controls that this step shows")
        self.try_it = button("Try it", partial(course.set_editing, False))
        self.save = button("Save", course.save)
        heading = label("Your lesson", "brand")
        self._for_a_step = (
            self.up, self.down, self.remove, self.show_scene, self.retake, self.title, self.note, self.question,
            self.answer, self.quote, self.controls, self.play, self.try_it,
        )  # fmt: skip
        layout = vbox(
            hbox(heading, SignButton("close", "Close the lesson", course.close), grow=heading),
            self.name, hbox(self.lab, self.add, grow=self.lab), self.steps,
            hbox(self.up, self.down, self.remove, self.show_scene, self.retake, gap=4), self.put_back,
            self.title, self.note, self.question, self.answer, hbox(self.quote, self.controls), self.play,
            hbox(self.try_it, self.save), gap=6, margin=(12, 8), grow=self.steps,
        )  # fmt: skip
        self.setWidget(side_sheet(layout))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.lab.activated.connect(lambda index: window.show_lab(list(labs.TITLES)[index]))
        self.steps.currentRowChanged.connect(self._choose)
        self.steps.itemActivated.connect(self._show_scene)
        for signal in (self.name.textChanged, self.title.textChanged, self.play.toggled):
            signal.connect(self._take_texts)
        for box in (self.note, self.question, self.answer):
            box.textChanged.connect(self._take_texts)
        self._rescale()
        look.changed.connect(self._rescale)

    def refresh(self) -> None:
        lesson, step = self._course.lesson, self._course.step
        if lesson is None:
            self._removed.clear()
            return
        self._filling = True
        self.lab.setCurrentText(labs.TITLES[self._window.own_lab])
        titles = [f"{n}. {each.title or labs.TITLES[each.scene.lab]}" for n, each in enumerate(lesson.steps, 1)]
        if titles != [self.steps.item(row).text() for row in range(self.steps.count())]:
            self.steps.clear()
            self.steps.addItems(titles)
        self.steps.setCurrentRow(self._course.index)
        prediction = step.prediction if step else None
        for line, text in ((self.name, lesson.lesson), (self.title, step.title if step else "")):
            if line.text() != text:
                line.setText(text)
        texts = step.text if step else "", *((prediction.question, prediction.answer) if prediction else ("", ""))
        for box, text in zip((self.note, self.question, self.answer), texts, strict=True):
            if box.toPlainText() != text:
                box.setPlainText(text)
        self.play.setChecked(bool(step and step.play))
        self.put_back.setVisible(bool(self._removed))
        for widget in self._for_a_step:
            widget.setEnabled(step is not None)
        self._filling = False

    def add_step(self) -> None:
        after = self._course.index + bool(self._course.step)
        self._revise(lambda lesson: lesson.spliced(after, after, Step.parse(self._staged())), after)
        self.title.setFocus()

    def _staged(self) -> dict[str, object]:
        bench = self._window.bench
        enlarged = bench.panel.enlarged.name if bench.panel.enlarged else None
        return {"scene": bench.document.scene, "position": bench.playhead.bookmark, "enlarge": enlarged}

    def _revise(self, change: Callable[[Lesson], Lesson], index: int) -> None:
        if self._course.lesson is not None:
            try:
                self._course.revise(change(self._course.lesson), index)
            except Refusal as refusal:
                self._window.warn(str(refusal))

    def _edit_step(self, **changes: object) -> None:
        index = self._course.index
        if step := self._course.step:
            self._revise(lambda lesson: lesson.spliced(index, index + 1, step.edit(**changes)), index)

    def _take_texts(self) -> None:
        if self._filling:
            return
        name, question, answer = self.name.text(), self.question.toPlainText(), self.answer.toPlainText()
        prediction = {"question": question, "answer": answer} if question or answer else None
        self._edit_step(
            title=self.title.text(), text=self.note.toPlainText(), prediction=prediction, play=self.play.isChecked()
        )
        if self._course.lesson and name != self._course.lesson.lesson:
            self._revise(lambda lesson: lesson.edit(lesson=name), self._course.index)

    def _choose(self, row: int) -> None:
        if not self._filling and row >= 0:
            self._revise(lambda lesson: lesson, row)

    def _move(self, direction: int) -> None:
        index, lesson = self._course.index, self._course.lesson
        if lesson and 0 <= index + direction < len(lesson.steps):
            first = min(index, index + direction)
            self._course.revise(
                lesson.spliced(first, first + 2, *lesson.steps[first : first + 2][::-1]), index + direction
            )

    def _remove(self) -> None:
        index = self._course.index
        if step := self._course.step:
            self._removed.append((index, step))
            self._revise(lambda lesson: lesson.spliced(index, index + 1), index)

    def _put_back(self) -> None:
        index, step = self._removed.pop()
        self._revise(lambda lesson: lesson.spliced(index, index, step), index)

    def _retake(self) -> None:
        self._edit_step(**self._staged())

    def _show_scene(self) -> None:
        step, lesson = self._course.step, self._course.lesson
        if step is None or lesson is None:
            return
        bench = self._window.show_lab(step.scene.lab)

        def load() -> None:
            bench.document.load(step.scene, None)
            bench.go_to(step.position, enlarge=step.enlarge)

        if any(bench.document.scene == each.scene for each in lesson.steps):
            load()
        else:
            self._window.files.secure(bench.document, load)

    def _menu_for_scene_on_show(self) -> QMenu | None:
        bench, step = self._window.bench, self._course.step
        if not (step and bench.result and bench.lab == step.scene.lab):
            self._window.warn("Press Show first, to open this step's lab.")
            return None
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        return menu

    def _offer_values(self) -> None:
        focused = QApplication.focusWidget()
        box = focused if isinstance(focused, QPlainTextEdit) else self.note
        if (menu := self._menu_for_scene_on_show()) and (result := self._window.bench.result):
            known = prose.values(result.scene, result)
            for name in _quotable(known):
                written = "".join(piece.text for piece in prose.pieces(f"{{{{{name}}}}}", known))
                menu.addAction(f"{name}\t{written}", partial(_insert, box, f"{{{{{name}}}}}"))
            menu.popup(self.quote.mapToGlobal(self.quote.rect().topRight()))

    def _offer_controls(self) -> None:
        if (menu := self._menu_for_scene_on_show()) and (step := self._course.step):
            column = self._window.bench.controls
            chosen = step.controls if step.controls is not None else tuple(column.usual)
            for control in column.offered:
                if not isinstance(control, Remark):
                    toggled = tuple(n for n in chosen if n != control.name) + (control.name,) * (
                        control.name not in chosen
                    )
                    action = menu.addAction(
                        control.label.replace("&", "&&"), partial(self._edit_step, controls=toggled)
                    )
                    action.setCheckable(True)
                    action.setChecked(control.name in chosen)
            menu.popup(self.controls.mapToGlobal(self.controls.rect().topRight()))

    def _rescale(self) -> None:
        self.setFixedWidth(look.px(WIDTH))
        self.steps.setMinimumHeight(look.px(90))
        for box, height in ((self.note, 120), (self.question, 56), (self.answer, 56)):
            box.setFixedHeight(look.px(height))


def _quotable(known: dict[str, Any]) -> Iterator[str]:
    """The single numbers, and those of a list's last item."""
    for name, value in known.items():
        if isinstance(value, int | float) and name != "format":
            yield name
        elif isinstance(value, list) and value and isinstance(value[-1], dict):
            yield from (f"{name}.-1.{inner}" for inner in _quotable(value[-1]))


def _insert(box: QPlainTextEdit, text: str) -> None:
    if not box.hasFocus():
        box.moveCursor(QTextCursor.MoveOperation.End)
    box.insertPlainText(text)
    box.setFocus()


def _line(name: str) -> QLineEdit:
    line = QLineEdit(placeholderText=name, maxLength=lessons.MAX_TITLE)
    line.setAccessibleName(name)
    return line


def _box(name: str) -> QPlainTextEdit:
    box = QPlainTextEdit(placeholderText=name, tabChangesFocus=True)
    box.setAccessibleName(name)
    return box
