"""The card that says what is used and left out, or what is still in the way."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPaintEvent, QTextBlockFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from shatterlab.gui.plotting import Card, Picture
from shatterlab.gui.widgets.layout import paint_card
from shatterlab.gui.widgets.theme import look


class SummaryCard(Card):
    def __init__(self) -> None:
        self._words = QTextEdit()
        super().__init__(Picture("outcome", "What is used"), self._words)
        self._settled = True
        self._words.setReadOnly(True)
        self._words.setTabChangesFocus(True)
        self._words.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._words.setStyleSheet(
            "QTextEdit { border: 1px solid transparent; } QTextEdit:focus { border-color: palette(link); }"
        )
        self._words.setMinimumSize(1, 1)
        self._words.document().setDocumentMargin(0)

    def text(self) -> str:
        return self._words.toPlainText()

    def tell(self, text: str, settled: bool) -> None:
        self._settled = settled
        self.set_texts("What is used" if settled else "Before it can be used", role="ink" if settled else "error")
        self._words.setAccessibleName(self.title.text())
        self._words.setPlainText(text)
        spaced, everything = QTextBlockFormat(), QTextCursor(self._words.document())
        spaced.setBottomMargin(look.px(6))
        everything.select(QTextCursor.SelectionType.Document)
        everything.mergeBlockFormat(spaced)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._settled:
            paint_card(self)
        else:
            paint_card(self, edge="error", width=3)
