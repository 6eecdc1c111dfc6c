"""A list of names to tick."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from shatterlab.gui.widgets.icons import paint_sign
from shatterlab.gui.widgets.theme import look

Index = QModelIndex | QPersistentModelIndex
_ROW_HEIGHT = 28


class TickItem(NamedTuple):
    """One line of a TickList: a name, with a remark at its right."""

    key: object
    name: str
    remark: str = ""
    faulty: bool = False


class TickList(QListWidget):
    """It only reports a click or Space. Its owner says what is ticked."""

    toggled = Signal(object)  # an entry's key

    def __init__(self, name: str, most_rows: float) -> None:
        super().__init__()
        self._most_rows = most_rows  # that it asks room for
        self.entries: Sequence[TickItem] = ()
        self.ticked: Collection[object] = ()
        self.setAccessibleName(name)
        self.setItemDelegate(_TickDelegate(self))
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_entries(self, entries: Sequence[TickItem], ticked: Collection[object]) -> None:
        self.entries, self.ticked = entries, ticked
        if (names := [entry.name for entry in entries]) != [self.item(row).text() for row in range(self.count())]:
            self.clear()
            self.addItems(names)
            self.updateGeometry()
        for row, entry in enumerate(entries):  # for a screen reader
            self.item(row).setCheckState(Qt.CheckState.Checked if entry.key in ticked else Qt.CheckState.Unchecked)
        self.viewport().update()

    def minimumSizeHint(self) -> QSize:
        return QSize(look.px(120), look.px(2 * _ROW_HEIGHT + 6))

    def sizeHint(self) -> QSize:
        rows = max(2, min(len(self.entries), self._most_rows))
        return QSize(look.px(120), round(look.px(_ROW_HEIGHT) * rows) + look.px(6))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and (row := self.indexAt(event.position().toPoint()).row()) >= 0:
            self.toggled.emit(self.entries[row].key)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.entries:
            self.toggled.emit(self.entries[max(0, self.currentRow())].key)
        else:
            super().keyPressEvent(event)


class _TickDelegate(QStyledItemDelegate):
    """The style's own box does not grow with the scale."""

    def __init__(self, view: TickList) -> None:
        super().__init__(view)
        self._view = view

    def editorEvent(self, *_: object) -> bool:
        return False  # a click or Space is left to the list's owner

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, look.px(_ROW_HEIGHT))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, area = self._view.entries[index.row()], option.rect
        ticked = entry.key in self._view.ticked
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(area, look.color("selection"))
        box = QRectF(area.left() + look.px(7), area.center().y() - look.px(8), look.px(18), look.px(18))
        painter.setPen(QPen(look.color("accent" if ticked else "neutral"), look.px(1.4)))
        painter.setBrush(look.color("accent" if ticked else "card"))
        painter.drawRoundedRect(box, look.px(4), look.px(4))
        if ticked:
            paint_sign(painter, "tick", box.center(), "card")
        area, metrics = area.adjusted(look.px(33), 0, -look.px(8), 0), option.fontMetrics
        painter.setPen(look.ink("error" if entry.faulty else "muted"))
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, entry.remark)
        room = area.width() - metrics.horizontalAdvance(entry.remark + " ")
        painter.setPen(look.color("ink"))
        name = metrics.elidedText(entry.name[:200], Qt.TextElideMode.ElideMiddle, room)
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, name)
        painter.restore()
