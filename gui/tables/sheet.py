"""The table's cells, with what becomes of each row and column."""

import math
from collections.abc import Mapping

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTableView

from shatterlab.engine.lab import Bools
from shatterlab.engine.tables.table import ParsedTable
from shatterlab.gui.widgets.layout import tooltip
from shatterlab.gui.widgets.theme import STYLES, Role, Style, font, look

from .tick_list import Index

LABEL, FEATURE, ONE_HOT, UNUSED = "label", "feature", "one-hot", "not used"
_COLORS: dict[str, Role] = {LABEL: "hypothesis", FEATURE: "accent", ONE_HOT: "accent", UNUSED: "muted"}
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole


def cell_font(style: Style) -> QFont:
    return font(style, look.px(STYLES[style][0]))


def style_cells(view: QTableView) -> None:
    """As the preview and the editor both show them, at the present scale."""
    view.setWordWrap(False)
    view.setCornerButtonEnabled(False)
    view.setMinimumSize(look.px(300), look.px(130))
    view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    view.setStyleSheet(
        f"QTableView {{ gridline-color: {look.color('grid').name()}; }}"
        f"QTableView::item:selected {{ background: {look.color('selection').name()}; "
        f"color: {look.color('ink').name()}; }}"
        f"QTableCornerButton::section {{ background: {look.color('window').name()}; border: none; }}"
        f"QHeaderView::section {{ color: {look.color('muted').name()}; font-weight: normal; }}"
        f"QLineEdit {{ padding: 0; border-radius: 0; }}"
    )
    view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    view.verticalHeader().setMinimumSectionSize(1)
    view.verticalHeader().setDefaultSectionSize(look.px(27))


class PreviewModel(QAbstractTableModel):
    table: ParsedTable | None = None
    uses: Mapping[int, str] = {}
    kept: Bools | None = None

    def rowCount(self, parent: Index = _ROOT) -> int:
        return self.table.rows if self.table and not parent.isValid() else 0

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.table.columns) if self.table and not parent.isValid() else 0

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        if self.table is None:
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(self.table.lines.numbers[section]) if role == _Role.DisplayRole else None
        name = self.table.columns[section].name
        described = f"{name[:300]}: {self.uses.get(section, UNUSED)}"
        answers: dict[int, str] = {
            _Role.DisplayRole: name, _Role.AccessibleTextRole: described, _Role.ToolTipRole: tooltip(described),
        }  # fmt: skip
        return answers.get(role)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        if self.table is None or not index.isValid():
            return None
        row, column, use = index.row(), self.table.columns[index.column()], self.uses.get(index.column(), UNUSED)
        if role == _Role.DisplayRole:
            return f" {' '.join(column.cell(row)[:200].split())} "  # a style sheet's padding would hide the colours
        if role == _Role.TextAlignmentRole:
            side = Qt.AlignmentFlag.AlignRight if column.kind == "numbers" else Qt.AlignmentFlag.AlignLeft
            return side | Qt.AlignmentFlag.AlignVCenter
        left_out = self.kept is not None and not self.kept[row]
        faulty = use != UNUSED and bool(column.missing[row] or (use == FEATURE and math.isnan(column.values[row])))
        if role == _Role.BackgroundRole and faulty:
            return look.color("error", 0.3)
        if role == _Role.ForegroundRole:
            return look.color("muted" if (left_out or use == UNUSED) and not faulty else "ink")
        if role == _Role.FontRole and left_out and not faulty:
            struck = QFont(cell_font("body"))
            struck.setStrikeOut(True)
            return struck
        return None


class PreviewGrid(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self.cells = PreviewModel(self)
        self.setAccessibleName("The table's cells")
        self.setHorizontalHeader(_ColumnHeader(self))
        self.setModel(self.cells)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        rows = self.verticalHeader()
        rows.setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        rows.setSectionsClickable(False)
        self._rescale()
        look.changed.connect(self._rescale)

    def show_table(self, table: ParsedTable, uses: Mapping[int, str], kept: Bools | None) -> None:
        cells = self.cells
        cells.uses, cells.kept = uses, kept
        if table is not cells.table:
            cells.beginResetModel()
            cells.table = table
            cells.endResetModel()
            self._fit_columns()
        self.viewport().update()
        self.horizontalHeader().viewport().update()

    def point_at(self, row: int, column: int) -> None:
        self.scrollTo(self.cells.index(row, column), QTableView.ScrollHint.PositionAtCenter)

    def _rescale(self) -> None:
        style_cells(self)
        self._fit_columns()

    def _fit_columns(self) -> None:
        if table := self.cells.table:
            width_of, bold = QFontMetrics(cell_font("body")).horizontalAdvance, QFontMetrics(cell_font("strong"))
            first = zip(*map(table.cells, range(min(60, table.rows))), strict=True)
            for index, (column, cells) in enumerate(zip(table.columns, first, strict=True)):
                widest = max(width_of(max(cells, key=len)[:60]), bold.horizontalAdvance(column.name[:60]))
                self.setColumnWidth(index, min(max(widest + look.px(26), look.px(90)), look.px(230)))


class _ColumnHeader(QHeaderView):
    """Each column's name, over what it is used for."""

    def __init__(self, sheet: PreviewGrid) -> None:
        super().__init__(Qt.Orientation.Horizontal, sheet)
        self._cells = sheet.cells
        self.setSectionsClickable(True)

    def sizeHint(self) -> QSize:
        return QSize(1, look.px(50))

    def paintSection(self, painter: QPainter, rect: QRect, index: int) -> None:
        if self._cells.table is None:
            return
        column, use = self._cells.table.columns[index], self._cells.uses.get(index, UNUSED)
        side = Qt.AlignmentFlag.AlignRight if column.kind == "numbers" else Qt.AlignmentFlag.AlignLeft
        painter.fillRect(rect, look.color("window"))
        if use != UNUSED:
            painter.fillRect(rect.adjusted(0, rect.height() - look.px(3), -1, 0), look.color(_COLORS[use]))
        area = rect.adjusted(look.px(7), look.px(4), -look.px(8), -look.px(6))
        painter.setFont(cell_font("strong"))
        painter.setPen(look.color("muted" if use == UNUSED else "ink"))
        name = painter.fontMetrics().elidedText(column.name[:200], Qt.TextElideMode.ElideRight, area.width())
        painter.drawText(area, side | Qt.AlignmentFlag.AlignTop, name)
        painter.setFont(cell_font("strong" if use == LABEL else "small"))
        painter.setPen(look.ink(_COLORS[use]))
        painter.drawText(area, side | Qt.AlignmentFlag.AlignBottom, use)
