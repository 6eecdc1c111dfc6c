"""The preview of a table, in which it is checked or typed, and its label and features are chosen."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QProgressBar, QPushButton, QWidget

from shatterlab.engine import labs
from shatterlab.engine.data import typed
from shatterlab.engine.data.source import PointsData, TableScene
from shatterlab.engine.scene import Refusal
from shatterlab.engine.tables import preview as previews
from shatterlab.engine.tables.options import TableSource
from shatterlab.engine.tables.preview import Preview, PreviewRequest
from shatterlab.engine.tables.refusals import SettingNeeded
from shatterlab.engine.text import words
from shatterlab.engine.work import Work
from shatterlab.gui.bench.runner import Runner
from shatterlab.gui.plotting import Card
from shatterlab.gui.widgets import dialogs
from shatterlab.gui.widgets.layout import button, hbox, vbox
from shatterlab.gui.widgets.text import Text
from shatterlab.gui.widgets.theme import look

from . import scatter, wording
from .draft import Provenance, TableDraft
from .editor import CellEditor
from .format_bar import FormatBar
from .selection_panel import HOLD_OUT, OTHER_FILE, SelectionPanel
from .sheet import FEATURE, LABEL, ONE_HOT, UNUSED, PreviewGrid
from .summary_card import SummaryCard

_SIZE = 1220, 800
_PROGRESS_DELAY_MS = 300  # a quicker refusal never shows the dialog


class TableDialog(QDialog):
    chosen = Signal(object)
    failed = Signal(str)
    edited = Signal()

    def __init__(self, window: QWidget, content: Path | str | TableDraft | None, into: TableScene) -> None:
        """Without `content`, the table is typed."""
        super().__init__(window)
        self.preview: Preview | None = None
        self.provenance: Provenance = "file" if isinstance(content, Path) else "pasted"
        source = TableSource(content if isinstance(content, Path | str) else "")
        self._into, self._request = into, PreviewRequest(source, into.MOST_FEATURES)
        self._unedited: typed.Cells = []  # what the editor began with
        self._label_name: str | None = None  # of a typed table, until its label is chosen by hand
        self._holding_out = self._test_shown = self._typing = False
        self._runner = Runner(self)
        self._runner.produced.connect(self._take)
        self._runner.failed.connect(self._fail)
        self._runner.finished.connect(self._hide_progress)
        self._progress_timer = QTimer(self, singleShot=True, interval=_PROGRESS_DELAY_MS)
        self._progress_timer.timeout.connect(self._show_progress)
        self._build()
        self.setWindowTitle(f"{'Open' if source.content else 'Type'} a table – Shatterlab")
        room = self.screen().availableSize() - QSize(20, 60)
        self.resize(QSize(*map(look.px, _SIZE)).boundedTo(room).boundedTo(window.size() - QSize(20, 20)))
        if content is None:
            self._type_own_table()
        elif isinstance(content, TableDraft):
            self._restore(content)
        else:
            self._start(_checked_by_lab(previews.make_with_test_data(self._request), into))

    def _build(self) -> None:
        self.title, self.status = Text("question", most_lines=1), Text("body", "muted", most_lines=1)
        self.title.set_text(self._request.data.name)
        self.switch = button("", self._switch_table)
        self.correct = button("Correct cells", self._correct, "Change the cells here. The file stays as it is.")
        self.editor = CellEditor()
        self.editor.edited.connect(self._read_typed)
        self.editor.typing.connect(self.edited)
        self.editor.refused.connect(self.status.set_text)
        self.format_bar, self.sheet, self.side = FormatBar(), PreviewGrid(), SelectionPanel()
        self.format_bar.changed.connect(self._read_again)
        self.sheet.horizontalHeader().sectionClicked.connect(self._click_column)
        self.sheet.doubleClicked.connect(self._correct)
        self.side.changed.connect(self._choose)
        self.side.test.picked.connect(self._pick_test)
        self.side.share.valueChanged.connect(self._show_outcome)
        self.side.share.valueChanged.connect(self.edited)
        self.outcome = SummaryCard()
        self.chart = Card(scatter.PICTURE)
        self.chart.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        below = hbox(self.chart, self.outcome, gap=12)
        below.setStretch(0, 1)
        below.setStretch(1, 1)
        left = vbox(self.format_bar, self.sheet, self.editor, below, gap=12)
        for place in (1, 2, 3):
            left.setStretch(place, 1)
        across = hbox(left, self.side, gap=18)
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
        self.use = button(f"Use in {labs.TITLES[self._into.lab]}", self._use_table)
        self.use.setDefault(True)
        head = vbox(hbox(self.title, self.correct, self.switch, grow=self.title), self.progress, gap=2)
        foot = hbox(self.status, self.cancel, self.use, gap=10, grow=self.status)
        self.setLayout(vbox(head, self._body, foot, gap=8, margin=(20, 14), grow=self._body))
        for part in (self._body, self.progress, self.switch, self.correct, self.editor):
            part.hide()
        self.use.setEnabled(False)

    # Work

    def _start(self, work: Work[Preview] | Work[TableScene]) -> None:
        self._runner.cancel()
        self._runner.start(partial(_with_result, work))
        self._progress_timer.start()

    def _ask(self, request: PreviewRequest) -> None:
        self._request = request
        self.edited.emit()
        self._start(_checked_by_lab(previews.make(request, self.preview), self._into))

    def _take(self, value: float | Preview | TableScene) -> None:
        if isinstance(value, Preview):
            self._show(value)
        elif isinstance(value, TableScene):
            self.chosen.emit(value)
        else:
            self.progress.setValue(round(100 * value))

    def _fail(self, cause: str) -> None:
        message = f"{self._request.data.name}: {cause}"
        if self.preview is None and not self._typing:
            self.reject()
            self.failed.emit(message)
        else:
            is_blank = self._typing and len(self.editor.cells()) < 3
            self.outcome.tell(wording.HOW_TO_TYPE if is_blank else message, settled=False)
            self.use.setEnabled(False)

    def _show_progress(self) -> None:
        self.progress.show()
        self.status.set_text("Reading the table…")
        if self.preview is None:
            self.open()

    def _hide_progress(self) -> None:
        self._progress_timer.stop()
        self.progress.hide()
        self.progress.reset()
        self.status.set_text(wording.TYPING_KEYS if self._typing else "")

    def _use_table(self) -> None:
        self.editor.commit()
        if self.preview and self.preview.request is self._request and not self.preview.ready:
            return
        self._start(_scene(self._request, self.preview, self._into, self._holdout))

    def reject(self) -> None:
        self.confirm_discard(self.discard)

    def confirm_discard(self, then: Callable[[], object]) -> None:
        if self.draft():
            dialogs.confirm(self, "Discard what you have typed in this table?", "&Discard", then)
        else:
            then()

    def discard(self) -> None:
        super().reject()

    def done(self, result: int) -> None:
        self._runner.cancel()
        self._progress_timer.stop()
        self.preview = self.side.preview = self.sheet.cells.table = None  # a large table's memory is needed for the run
        super().done(result)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focus = self.focusWidget()
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and isinstance(focus, QPushButton):
            focus.click()
        elif is_enter and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._use_table()
        else:
            super().keyPressEvent(event)

    # Recovery

    def draft(self) -> TableDraft | None:
        """None until a cell has been changed."""
        if not self._typing or (cells := self.editor.cells()) == self._unedited:
            return None
        if (test := self._request.test) and isinstance(test.content, Path):
            test = replace(test, content=test.content.absolute())
        return TableDraft(
            provenance=self.provenance,
            cells=cells,
            current=(self.editor.currentRow(), self.editor.currentColumn()),
            data=replace(self._request.data, content=""),
            test=test,
            test_is_file=test is not None and isinstance(test.content, Path),
            holdout=self._holdout,
        )

    def _restore(self, draft: TableDraft) -> None:
        self.provenance, self._holding_out = draft.provenance, bool(draft.holdout)
        if (test := draft.test) and draft.test_is_file:
            test = replace(test, content=Path(test.content))
        self._request = replace(self._request, test=test)
        self.side.hold_out(draft.holdout)
        if draft.provenance == "typed" and draft.data.options.label == len(draft.cells[0]):
            self._label_name = typed.LABEL
        self._type(draft.data, draft.cells, draft.current)
        self._unedited = []

    # Changes

    @property
    def _holdout(self) -> float:
        return self.side.holdout if self._holding_out else 0.0

    def _choose(self, changes: dict[str, object]) -> None:
        data = self._request.data
        if "label" in changes:
            self._label_name = None
        self._ask(replace(self._request, data=replace(data, options=data.options.edit(**changes))))

    def _type_own_table(self) -> None:
        into, most = self._into, self._into.MOST_FEATURES
        source, cells = typed.of_points(into.data, most)
        if source.content:  # its test data stays too
            test = typed.of_points(into.test, most)[0]
            self._request = replace(self._request, test=test if test.content else None)
            self._holding_out = bool(into.holdout) and not test.content
            self.side.hold_out(into.holdout)
        self.provenance, self._label_name = "typed", cells[0][-1]
        self._type(source, cells, (1, 0))

    def _correct(self) -> None:
        if (preview := self.preview) and self.correct.isVisible():
            fault, current = self._fault(), self.sheet.currentIndex()
            row, column = (current.row(), current.column()) if current.isValid() else fault or (0, 0)
            self.provenance = "corrected"
            self._type(*typed.of_preview(preview), (row + 1, column))

    def _type(self, source: TableSource, cells: typed.Cells, place: tuple[int, int]) -> None:
        self._typing, self._request = True, replace(self._request, data=source)
        self.title.set_text(source.name)
        self._arrange()
        self._body.show()
        self._show_test()
        self.editor.put(cells)
        self._unedited = self.editor.cells()
        self.editor.setCurrentCell(*place)
        self.editor.setFocus()
        self.open()

    def _read_typed(self) -> None:
        self._test_shown = False
        cells = self.editor.cells()
        source = typed.with_cells(self._request.data, cells)
        if self._label_name is not None:
            source = typed.with_label(source, cells, self._label_name)
        self._ask(replace(self._request, data=source))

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
            self.side.toggle_feature(index)

    def _pick_test(self, choice: TableSource | str) -> None:
        if choice == OTHER_FILE:
            content = self._request.data.content
            self._show_test()  # the menu keeps its choice until a file is picked
            near = content.parent if isinstance(content, Path) else Path()
            dialogs.choose_to_open(self, "Open the test table", near, lambda path: self._pick_test(TableSource(path)))
            return
        self._holding_out = choice == HOLD_OUT
        self._ask(replace(self._request, test=choice if isinstance(choice, TableSource) else None))

    def _switch_table(self) -> None:
        self._test_shown = not self._test_shown
        self._show_cells()

    # Showing

    def _show(self, preview: Preview) -> None:
        first, self.preview, self._request = self.preview is None and not self._typing, preview, preview.request
        asks_of_test = preview.problem is None and isinstance(preview.test_problem, SettingNeeded)
        self._test_shown = bool(preview.test_table) and not preview.problem and (self._test_shown or asks_of_test)
        self._body.show()
        self.side.show_preview(preview)
        self._show_test()
        self._show_cells()
        self._show_outcome()
        plotted = preview.scatter
        part = plotted and len(plotted.values) < plotted.rows and f": {len(plotted.values):,} of {plotted.rows:,} rows"
        self.chart.set_texts(f"Scatter plot{part or ''}")
        scatter.display(self.chart.plot, plotted, preview.examples.plan.class_names if preview.examples else None)
        self.use.setEnabled(preview.ready)
        if first:
            self.open()
            self._control_to_focus().setFocus()
        if fault := self._fault():
            self.sheet.point_at(*fault)

    def _show_test(self) -> None:
        self.side.show_test(self._request.test, self._holding_out)

    def _arrange(self) -> None:
        is_editing = self._typing and not self._test_shown
        can_correct = self.preview is not None and typed.can_correct(self.preview)
        self.editor.setVisible(is_editing)
        self.sheet.setVisible(not is_editing)
        self.correct.setVisible(can_correct and not self._typing and not self._test_shown)
        if is_editing:
            self.format_bar.hide()

    def _show_cells(self) -> None:
        if not (preview := self.preview):
            return
        table, source, examples, problem = preview.table, preview.request.data, preview.examples, preview.problem
        uses = {index: ONE_HOT if table.columns[index].kind == "text" else FEATURE for index in preview.features}
        if preview.label is not None:
            uses[preview.label] = LABEL
        if self._test_shown and preview.test_table and preview.request.test:
            table, source, problem = preview.test_table, preview.request.test, preview.test_problem
            examples = preview.test_examples
            used = {column.name: uses[index] for index, column in examples.columns.items()} if examples else {}
            uses = {index: used[column.name] for index, column in enumerate(table.columns) if column.name in used}
        size = f"{words.count(table.rows, 'row')}, {words.count(len(table.columns), 'column')}"
        self.title.set_text(f"{table.name}: {size}")
        if self._typing and not self._test_shown:
            fault = self._fault()
            named = {index + table.margin: uses.get(index, UNUSED) for index in range(len(table.columns))}
            self.editor.show_uses(named, fault and (table.lines.numbers[fault[0]], fault[1] + table.margin))
            self.editor.number_rows(typed.row_numbers(preview, self.editor.rowCount() - 1))
        else:
            self.format_bar.show_table(table, source.options, problem)
        self._arrange()
        self.sheet.show_table(table, uses, examples.kept if examples else None)
        self.switch.setVisible(preview.test_table is not None)
        self.switch.setText("Show the training rows" if self._test_shown else "Show the test rows")
        self.switch.setAccessibleName(self.switch.text())

    def _show_outcome(self) -> None:
        if self.preview and self.preview.request is self._request:
            self.outcome.tell(wording.outcome(self.preview, self._holdout), self.preview.ready)

    def _fault(self) -> tuple[int, int] | None:
        """The row and the column of a cell at fault in the table on show."""
        if not (preview := self.preview):
            return None
        table = preview.test_table if self._test_shown else preview.table
        problem = preview.test_problem if self._test_shown else preview.problem
        if not (table and isinstance(problem, SettingNeeded) and problem.cell):
            return None
        return problem.cell[0], [column.name for column in table.columns].index(problem.cell[1])

    def _control_to_focus(self) -> QWidget:
        """The control that settles what is open."""
        fault = self.preview and (self.preview.problem or self.preview.test_problem)
        controls: dict[str, QWidget] = {
            "label": self.side.label.menu, "positive": self.side.positive, "features": self.side.features,
            **{name: box.menu for name, box in self.format_bar.boxes.items()},
        }  # fmt: skip
        if isinstance(fault, SettingNeeded):
            return controls.get(fault.setting, self.use)
        return controls["label"] if fault else self.use


def _scene(request: PreviewRequest, shown: Preview | None, into: TableScene, holdout: float) -> Work[TableScene]:
    preview = shown if shown and shown.request is request else (yield from previews.make(request, shown))
    if problem := preview.problem or preview.test_problem:
        raise problem
    assert preview.examples
    test = PointsData.parse(preview.test_examples.fields) if preview.test_examples else None
    return into.with_table(PointsData.parse(preview.examples.fields), test, holdout)


def _checked_by_lab(work: Work[Preview], into: TableScene) -> Work[Preview]:
    """A lab may ask more of a table than the reader does, such as that it holds only bits."""
    preview = yield from work
    try:
        if preview.ready:
            yield from _scene(preview.request, preview, into, 0)
    except Refusal as refusal:
        preview.problem = Refusal(str(refusal).removeprefix("data: "))
    return preview


def _with_result(work: Work[object]) -> Iterator[object]:
    yield (yield from work)
