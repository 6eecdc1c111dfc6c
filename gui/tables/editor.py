"""A small sheet to type a table in. Its first row holds the names."""

import csv
import io
from collections.abc import Mapping, Sequence

from PySide6.QtCore import QItemSelectionModel, QModelIndex, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QBrush, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QApplication,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from shatterlab.engine.data.typed import MOST_COLUMNS, MOST_ROWS, Cells
from shatterlab.gui.widgets.theme import look

from .sheet import cell_font, style_cells
from .tick_list import Index

_SPARE_ROWS = 12
_Key = Qt.Key


class _CellDelegate(QStyledItemDelegate):
    typing = Signal()

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        field = super().createEditor(parent, option, index)
        assert isinstance(field, QLineEdit)
        field.textEdited.connect(self.typing)
        return field

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        editor = self.parent()
        assert isinstance(editor, CellEditor)
        if index.row() > 0 and index.column() >= editor.used_columns:
            painter.fillRect(option.rect.adjusted(0, 0, 1, 1), look.color("window"))
        super().paint(painter, option, index)


class CellEditor(QTableWidget):
    """It shows the columns in use, and one more whose name can be typed."""

    edited = Signal()
    typing = Signal()  # the text of the open cell has changed
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._marked: tuple[int, int] | None = None
        self._uses: Mapping[int, str] = {}
        self.used_columns = 0
        self.setAccessibleName("The table's cells, to type in")
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.setItemDelegate(delegate := _CellDelegate(self))
        delegate.typing.connect(self.typing)
        delegate.closeEditor.connect(self.typing)
        self.itemChanged.connect(self._report_edit)
        self._rescale()
        look.changed.connect(self._rescale)

    def cells(self) -> Cells:
        """As far as anything is typed, with the cell that is still open."""
        rows = [[self._text(row, column) for column in range(self.columnCount())] for row in range(self.rowCount())]
        if isinstance(field := self.indexWidget(self.currentIndex()), QLineEdit):
            rows[self.currentRow()][self.currentColumn()] = field.text().strip()
        filled = [(row, column) for row, texts in enumerate(rows) for column, text in enumerate(texts) if text]
        height, width = (1 + max(places) for places in zip((0, 0), *filled, strict=True))
        return [texts[:width] for texts in rows[:height]]

    def put(self, cells: Sequence[Sequence[str]], top: int = 0, left: int = 0) -> None:
        height, width = top + len(cells), left + max(map(len, cells), default=0)
        if height > MOST_ROWS + 1 or width > MOST_COLUMNS:
            self.refused.emit(f"This sheet takes {MOST_ROWS} rows and {MOST_COLUMNS} columns. Open more as a file.")
            return
        self._make_room(height, max(width, self.used_columns))
        with QSignalBlocker(self):
            for row, texts in enumerate(cells, top):
                for column, text in enumerate(texts, left):
                    self._item(row, column).setText(text)
        self._report_edit()

    def commit(self) -> None:
        """Take what is still being typed."""
        if field := self.indexWidget(self.currentIndex()):
            self.commitData(field)

    def show_uses(self, uses: Mapping[int, str], fault: tuple[int, int] | None) -> None:
        self._uses = uses
        self._name_columns()
        with QSignalBlocker(self):
            if self._marked and (item := self.item(*self._marked)):
                item.setBackground(QBrush())
            self._marked = fault
            if fault:
                self._item(*fault).setBackground(look.color("error", 0.3))

    def number_rows(self, numbers: Sequence[int | None]) -> None:
        """Those under the names."""
        self.setVerticalHeaderLabels(["names", *(str(number or "–") for number in numbers)])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            pasted = io.StringIO(QApplication.clipboard().text()[: csv.field_size_limit()], newline="")
            self.put(list(csv.reader(pasted, delimiter="\t")), max(0, self.currentRow()), max(0, self.currentColumn()))
        elif event.key() in (_Key.Key_Delete, _Key.Key_Backspace):
            with QSignalBlocker(self):
                for item in self.selectedItems():
                    item.setText("")
            self._report_edit()
        elif event.key() not in (_Key.Key_Return, _Key.Key_Enter):
            super().keyPressEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            event.ignore()  # for the dialog
        elif self.state() != self.State.EditingState:
            self._go_to_next_row()

    def closeEditor(self, field: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(field, hint)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache:  # by Enter
            self._go_to_next_row()

    def moveCursor(self, action: QTableWidget.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """After an example's last cell, Tab starts the next example."""
        row, column = self.currentRow(), self.currentColumn()
        if action == self.CursorAction.MoveNext and row > 0 and column + 1 >= self.used_columns:
            return self._next_row()
        if action == self.CursorAction.MovePrevious and row > 1 and column == 0:
            return self.model().index(row - 1, max(0, self.used_columns - 1))
        return super().moveCursor(action, modifiers)

    def _next_row(self) -> QModelIndex:
        return self.model().index(min(self.currentRow() + 1, self.rowCount() - 1), 0)

    def _go_to_next_row(self) -> None:
        self.selectionModel().setCurrentIndex(self._next_row(), QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def _text(self, row: int, column: int) -> str:
        return item.text().strip() if (item := self.item(row, column)) else ""

    def _item(self, row: int, column: int) -> QTableWidgetItem:
        if (item := self.item(row, column)) is None:
            self.setItem(row, column, item := QTableWidgetItem())
        return item

    def _make_room(self, height: int, width: int) -> None:
        if (rows := min(MOST_ROWS + 1, height + _SPARE_ROWS)) > self.rowCount():
            self.setRowCount(rows)
            self.number_rows(range(1, rows))
        self.used_columns = width
        self.setColumnCount(min(MOST_COLUMNS, width + 1))
        with QSignalBlocker(self):
            for column in range(self.columnCount()):
                self._item(0, column).setFont(cell_font("strong"))
        self._name_columns()
        self.viewport().update()

    def _name_columns(self) -> None:
        heads = [self._uses.get(column, "") for column in range(self.used_columns)]
        self.setHorizontalHeaderLabels([*heads, "new column"][: self.columnCount()])

    def _report_edit(self) -> None:
        self._make_room(self.currentRow() + 1, len(self.cells()[0]))
        self.edited.emit()

    def _rescale(self) -> None:
        style_cells(self)
        self.horizontalHeader().setDefaultSectionSize(look.px(110))
        self._make_room(0, self.used_columns)
