"""Choosing what goes on a class's worksheets, or into its question bank."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QDialog,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QSpinBox,
    QWidget,
)

from shatterlab.engine.exercises import catalog, sheets
from shatterlab.engine.exercises.sheets import Assignment
from shatterlab.engine.scene import Refusal
from shatterlab.gui.bench.runner import Runner
from shatterlab.gui.widgets import dialogs
from shatterlab.gui.widgets.inputs import Menu, TickBox
from shatterlab.gui.widgets.layout import STRETCH, button, hbox, label, vbox
from shatterlab.gui.widgets.picture import FittedImage
from shatterlab.gui.widgets.theme import look

from . import assignment_preview
from .key_table import CAUTION
from .paper import Paper

_TYPING = 150  # milliseconds
_FILES = {
    "Sheets and their key (PDF)": "sheets.pdf",
    "The sheets' answers (CSV)": "answers.csv",
    "A Moodle question bank (XML)": "bank.xml",
    "A Canvas quiz (ZIP)": "quiz.zip",
}


class WorksheetDialog(QDialog):
    def __init__(self, window: QWidget, make: Callable[[Assignment, str], object]) -> None:
        """`make` gets the name to suggest for the file."""
        super().__init__(window)
        self._make, self._kinds = make, list(catalog.kinds().values())
        self.kinds = QListWidget()
        self.kinds.setAccessibleName("Exercises")
        for kind in self._kinds:
            QListWidgetItem(f"{kind.topic}: {kind.title}", self.kinds).setCheckState(Qt.CheckState.Unchecked)
        self.file = Menu("As")
        self.file.addItems(list(_FILES))
        self.title, self.date = QLineEdit(), QLineEdit()
        self.marks = QLineEdit(placeholderText="2 for all, or 2 1 3")
        self.instructions = QPlainTextEdit(tabChangesFocus=True)
        self.instructions.setFixedHeight(look.px(62))
        self.copies = QSpinBox(minimum=1, maximum=sheets.MOST_COPIES, value=30)
        self.seed = QSpinBox(minimum=0, maximum=999_999_999, value=1)
        self.seed.setToolTip("The same seed gives the same problems")
        self.working = TickBox("The key has the working too")
        self.preview, self.message = FittedImage("Preview"), label(kind="muted", wrap=True)
        self.problem = label(kind="problem", wrap=True)
        self.save = button("Save…", self._finish)
        self.save.setDefault(True)
        self._runner = Runner(self)
        self._runner.produced.connect(self._show_preview)
        self._soon = QTimer(self, singleShot=True, interval=_TYPING)
        self._soon.timeout.connect(self._make_preview)
        self.finished.connect(self._stop)
        for signal in (
            self.kinds.itemChanged, self.file.currentIndexChanged, self.title.textChanged, self.date.textChanged,
            self.marks.textChanged, self.instructions.textChanged, self.copies.valueChanged, self.seed.valueChanged,
        ):  # fmt: skip
            signal.connect(self._update)
        choices = vbox(self.kinds, self._form(), self.working, grow=self.kinds)
        columns = hbox(choices, self.preview, gap=18)
        columns.setStretch(0, 1)
        columns.setStretch(1, 1)
        foot = hbox(self.message, self.problem, STRETCH, button("Cancel", self.reject), self.save)
        foot.setStretch(0, 100)
        foot.setStretch(1, 100)
        layout = vbox(columns, foot, gap=10, margin=(18, 16), grow=columns)
        dialogs.sheet(window, "Worksheets and question banks", layout, (1040, 780), self)
        self._update()

    def _form(self) -> QFormLayout:
        form = QFormLayout()
        form.setSpacing(look.px(6))
        rows: list[dict[str, QWidget]] = [
            {"As": self.file},
            {"Variants": self.copies, "Seed": self.seed},
            {"Title": self.title},
            {"Marks": self.marks, "Date": self.date},
            {"Instructions": self.instructions},
        ]
        for row in rows:
            widgets: list[QWidget] = []
            for name, field in row.items():
                field.setAccessibleName(name)
                widgets += [label(name), field]
            form.addRow(widgets[0], hbox(*widgets[1:], grow=widgets[1]))
        return form

    @property
    def _file_name(self) -> str:
        return _FILES[self.file.currentText()]

    def _assignment(self) -> Assignment | None:
        """None until an exercise is ticked."""
        ticked = (self.kinds.item(row).checkState() == Qt.CheckState.Checked for row in range(len(self._kinds)))
        if not (kinds := tuple(kind for kind, is_ticked in zip(self._kinds, ticked, strict=True) if is_ticked)):
            return None
        return Assignment(
            kinds, self.copies.value(), self.seed.value(), self.title.text().strip(), self.date.text().strip(),
            self.instructions.toPlainText(), sheets.read_marks(self.marks.text()), self.working.isChecked(),
        )  # fmt: skip

    def _update(self) -> None:
        for only_on_paper in (self.date, self.instructions, self.working):
            only_on_paper.setEnabled(self._file_name.endswith(".pdf"))
        try:
            assignment, problem = self._assignment(), ""
        except Refusal as refusal:
            assignment, problem = None, str(refusal)
        self.problem.setText(problem[:1].upper() + problem[1:])
        self.problem.setVisible(bool(problem))
        self.message.setText(CAUTION if assignment else "Tick the exercises. Each student gets other numbers.")
        self.message.setHidden(bool(problem))
        self.save.setEnabled(assignment is not None)
        if assignment:
            self._soon.start()
            return
        self._stop()
        if not problem:
            self.preview.set_image(None)

    def _make_preview(self) -> None:
        if assignment := self._assignment():
            self._runner.call(partial(assignment_preview.prepare, assignment, self._file_name[-4:]))

    def _show_preview(self, write: Callable[[Paper], object]) -> None:
        self.preview.set_image(assignment_preview.image(write))

    def _stop(self) -> None:
        self._soon.stop()
        self._runner.cancel()

    def _finish(self) -> None:
        if assignment := self._assignment():
            self.accept()
            self._make(assignment, self._file_name)
