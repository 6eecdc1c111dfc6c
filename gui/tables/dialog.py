"""The preview of a table, in which it is checked and its label and features are chosen."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from shatterlab.engine import labs
from shatterlab.engine.data.source import TableScene
from shatterlab.engine.tables import preview as previews
from shatterlab.engine.tables.grid import Question, Work
from shatterlab.engine.tables.points import BadCell
from shatterlab.engine.tables.preview import Preview, Request, Source
from shatterlab.engine.tables.table import name_of
from shatterlab.engine.text import words
from shatterlab.gui.bench.runner import Runner
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.widgets import dialogs
from shatterlab.gui.widgets.layout import button, hbox, vbox
from shatterlab.gui.widgets.text import Text
from shatterlab.gui.widgets.theme import look

from . import scatter, wording
from .choices import HOLD_OUT, OTHER_FILE, Choices
from .outcome import Outcome
from .reading import Reading
from .sheet import FEATURE, LABEL, ONE_HOT, Sheet

_SIZE = 1220, 800
_PATIENCE_MS = 300  # a quicker refusal never shows the dialog


class TableDialog(QDialog):
    chosen = Signal(object)
    failed = Signal(str)

    def __init__(self, window: QWidget, content: Path | str, into: TableScene) -> None:
        super().__init__(window)
        self.preview: Preview | None = None
        self._into, self._request = into, Request(Source(content), into.MOST_FEATURES)
        self._holding_out = self._test_shown = False
        self._runner = Runner(self)
        self._runner.produced.connect(self._take)
        self._runner.failed.connect(self._fail)
        self._runner.finished.connect(self._rest)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._show_progress)
        self._build()
        self.setWindowTitle("Open a table – Shatterlab")
        room = self.screen().availableSize() - QSize(20, 60)
        self.resize(QSize(*map(look.px, _SIZE)).boundedTo(room).boundedTo(window.size() - QSize(20, 20)))
        self._start(previews.first(self._request))

    def _build(self) -> None:
        self.title, self.status = Text("question", most_lines=1), Text("body", "muted", most_lines=1)
        self.title.set_text(name_of(self._request.data.content))
        self.switch = button("", self._switch_table)
        self.reading, self.sheet, self.choices = Reading(), Sheet(), Choices()
        self.reading.changed.connect(self._read_again)
        self.sheet.horizontalHeader().sectionClicked.connect(self._click_column)
        self.choices.changed.connect(self._choose)
        self.choices.test_picked.connect(self._pick_test)
        self.choices.share_changed.connect(self._show_outcome)
        self.outcome = Outcome()
        self.chart = Card("scatter", "Scatter plot", False, None)
        self.chart.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        below = hbox(self.chart, self.outcome, gap=12)
        below.setStretch(0, 1)
        below.setStretch(1, 1)
        left = vbox(self.reading, self.sheet, below, gap=12)
        left.setStretch(1, 1)
        left.setStretch(2, 1)
        across = hbox(left, self.choices, gap=18)
        across.setStretch(0, 11)
        across.setStretch(1, 4)
        self._body = QWidget()
        self._body.setLayout(across)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Reading the table")
        self.progress.setFixedHeight(look.px(4))
        for part in (self._body, self.progress):
            policy = part.sizePolicy()
            policy.setRetainSizeWhenHidden(True)
            part.setSizePolicy(policy)
        self.cancel = button("Cancel", self.reject)
        self.use = button(f"Use in {labs.TITLES[self._into.lab]}", self._finish)
        for other in (self.cancel, self.switch, self.choices.all):
            other.setAutoDefault(False)
        self.use.setDefault(True)
        head = vbox(hbox(self.title, self.switch, grow=self.title), self.progress, gap=2)
        foot = hbox(self.status, self.cancel, self.use, gap=10, grow=self.status)
        self.setLayout(vbox(head, self._body, foot, gap=8, margin=(20, 14), grow=self._body))
        for part in (self._body, self.progress, self.switch):
            part.hide()
        self.use.setEnabled(False)

    # Work

    def _start(self, work: Work[Preview] | Work[TableScene]) -> None:
        self._runner.cancel()
        self._runner.start(partial(_with_result, work))
        self._patience.start()

    def _ask(self, request: Request) -> None:
        self._request = request
        self._start(previews.make(request, self.preview))

    def _take(self, value: float | Preview | TableScene) -> None:
        if isinstance(value, Preview):
            self._show(value)
        elif isinstance(value, TableScene):
            self.accept()
            self.chosen.emit(value)
        else:
            self.progress.setValue(round(100 * value))

    def _fail(self, cause: str) -> None:
        message = f"{name_of(self._request.data.content)}: {cause}"
        if self.preview is None:
            self.reject()
            self.failed.emit(message)
        else:
            self.outcome.tell(message, settled=False)
            self.use.setEnabled(False)

    def _show_progress(self) -> None:
        self.progress.show()
        self.status.set_text("Reading the table…")
        if self.preview is None:
            self.open()

    def _rest(self) -> None:
        self._patience.stop()
        self.progress.hide()
        self.progress.reset()
        self.status.set_text("")

    def _finish(self) -> None:
        self._start(previews.scene(self._request, self.preview, self._into, self._holdout))

    def done(self, result: int) -> None:
        self._runner.cancel()
        self._patience.stop()
        super().done(result)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focus = self.focusWidget()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            for other in (self.cancel, self.switch, self.choices.all):
                if focus is other:
                    other.click()
                    return
        super().keyPressEvent(event)

    # Changes

    @property
    def _holdout(self) -> float:
        return self.choices.holdout if self._holding_out else 0.0

    def _choose(self, changes: dict[str, object]) -> None:
        data = self._request.data
        self._ask(replace(self._request, data=replace(data, options=data.options.edit(**changes))))

    def _read_again(self, setting: str, value: object) -> None:
        if self._test_shown and (test := self._request.test):
            self._ask(replace(self._request, test=replace(test, options=test.options.edit(**{setting: value}))))
        elif setting == "decimal":
            self._choose({setting: value})
        else:  # the columns may be others now
            stale = {"header": None} if setting == "sheet" else {}
            self._choose({"label": None, "positive": None, "features": None, **stale, setting: value})

    def _click_column(self, index: int) -> None:
        if not self._test_shown:
            self.choices.toggle_feature(index)

    def _pick_test(self, choice: Path | str) -> None:
        if choice == OTHER_FILE:
            content = self._request.data.content
            self._show_test()  # the menu keeps its choice until a file is picked
            near = content.parent if isinstance(content, Path) else Path()
            dialogs.choose_to_open(self, "Open the test table", near, self._pick_test)
            return
        self._holding_out = choice == HOLD_OUT
        self._ask(replace(self._request, test=Source(choice) if isinstance(choice, Path) else None))

    def _switch_table(self) -> None:
        self._test_shown = not self._test_shown
        self._show_cells()

    # Showing

    def _show(self, preview: Preview) -> None:
        first, self.preview, self._request = self.preview is None, preview, preview.request
        asks_of_test = preview.problem is None and isinstance(preview.test_problem, Question)
        self._test_shown = bool(preview.test_table) and not preview.problem and (self._test_shown or asks_of_test)
        self._body.show()
        self.choices.show_preview(preview)
        self._show_test()
        self._show_cells()
        self._show_outcome()
        plotted = preview.scatter
        part = plotted and len(plotted.values) < plotted.rows and f": {len(plotted.values):,} of {plotted.rows:,} rows"
        self.chart.say(f"Scatter plot{part or ''}")
        scatter.display(self.chart.plot, plotted, preview.examples.plan.class_names if preview.examples else None)
        self.use.setEnabled(preview.ready)
        if first:
            self.open()
            self._open_question().setFocus()
        self._point_at_fault()

    def _show_test(self) -> None:
        test = self._request.test
        self.choices.show_test(test.content if test and isinstance(test.content, Path) else None, self._holding_out)

    def _show_cells(self) -> None:
        if not (preview := self.preview):
            return
        table, source, examples, problem = preview.table, preview.request.data, preview.examples, preview.problem
        uses = {index: FEATURE if table.columns[index].numeric else ONE_HOT for index in preview.features}
        if preview.label is not None:
            uses[preview.label] = LABEL
        if self._test_shown and preview.test_table and preview.request.test:
            table, source, problem = preview.test_table, preview.request.test, preview.test_problem
            examples = preview.test_examples
            used = {column: uses[index] for index, column in examples.columns.items()} if examples else {}
            uses = {index: used[column] for index, column in enumerate(table.columns) if column in used}
        self.title.set_text(
            f"{table.name}: {words.count(len(table.numbers), 'row')}, {words.count(len(table.columns), 'column')}"
        )
        self.reading.show_table(table, source.options, problem)
        self.sheet.show_table(table, uses, examples.kept if examples else None)
        self.switch.setVisible(preview.test_table is not None)
        self.switch.setText("Show the training rows" if self._test_shown else "Show the test rows")
        self.switch.setAccessibleName(self.switch.text())

    def _show_outcome(self) -> None:
        if self.preview and self.preview.request is self._request:
            self.outcome.tell(wording.outcome(self.preview, self._holdout), self.preview.ready)

    def _point_at_fault(self) -> None:
        fault = self.preview and (self.preview.problem or self.preview.test_problem)
        if isinstance(fault, BadCell) and (table := self.sheet.cells.table) and fault.column in table.columns:
            self.sheet.point_at(fault.row, table.columns.index(fault.column))

    def _open_question(self) -> QWidget:
        """The control that settles what is open."""
        fault = self.preview and (self.preview.problem or self.preview.test_problem)
        controls: dict[str, QWidget] = {
            "label": self.choices.label.menu, "positive": self.choices.positive, "features": self.choices.features,
            **{name: box.menu for name, box in self.reading.boxes.items()},
        }  # fmt: skip
        return controls[fault.setting] if isinstance(fault, Question) else controls["label"] if fault else self.use


def _with_result(work: Work[object]) -> Iterator[object]:
    yield (yield from work)
