"""The editor's text fields. What one shows is always what the lesson holds."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from shatterlab.engine.lessons.lesson import MAX_TEXT
from shatterlab.gui.widgets.theme import look


class TextField(QPlainTextEdit):
    refused = Signal(str)

    def __init__(self, name: str, take: Callable[[str], object], rows: int = 1, limit: int = MAX_TEXT) -> None:
        super().__init__(placeholderText=name, tabChangesFocus=True)
        self.setAccessibleName(name)
        self._take, self._rows, self._limit, self._held = take, rows, limit, ""
        self.textChanged.connect(self._typed)
        self._rescale()
        look.changed.connect(self._rescale)

    def show_text(self, text: str) -> None:
        self._held = text
        if self.toPlainText() != text:
            self.blockSignals(True)
            self.setPlainText(text)
            self.blockSignals(False)

    def quote(self, text: str) -> None:
        if not self.hasFocus():
            self.moveCursor(QTextCursor.MoveOperation.End)
        self.insertPlainText(text)
        self.setFocus()

    def _typed(self) -> None:
        text = self.toPlainText().encode(errors="replace").decode()  # half of a surrogate pair is no character
        if len(text) > self._limit:
            self.show_text(self._held)
            self.moveCursor(QTextCursor.MoveOperation.End)
            self.refused.emit(
                f"That was not put in: it makes {len(text):,} characters, and the limit is {self._limit:,}."
            )
        elif text != self._held:
            self._held = text
            self._take(text)

    def _rescale(self) -> None:
        self.setFixedHeight(look.px(20 * self._rows + 14))
