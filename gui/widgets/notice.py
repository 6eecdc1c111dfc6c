"""A message that lies over the top of the window without moving it."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from .icons import SignButton
from .layout import hbox, paint_card
from .text import Text
from .theme import Role, look

_WIDEST = 1100


class Notice(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.message = Text("body", most_lines=8)
        self._edge: Role = "error"
        self._timer = QTimer(self, singleShot=True, interval=4000)
        self._timer.timeout.connect(self.hide)
        close = SignButton("close", "Dismiss this message", self.hide, (26, 26))
        self.setLayout(hbox(self.message, close, margin=(14, 10), grow=self.message))
        self.hide()

    def warn(self, text: str) -> None:
        """Stays until it is dismissed or the scene changes."""
        self._timer.stop()
        self._say(text, "error")

    def inform(self, text: str) -> None:
        self._timer.start()
        self._say(text, "accent")

    def _say(self, text: str, edge: Role) -> None:
        self._edge = edge
        self.message.set_text(text)
        self.show()
        self.raise_()
        self.place()

    def place(self) -> None:
        if (parent := self.parentWidget()) and (layout := self.layout()):
            margin = look.px(14)
            for _ in range(2):  # the width decides the lines, and they the height
                width = min(parent.width() - 2 * margin, look.px(_WIDEST))
                self.setGeometry((parent.width() - width) // 2, 3 * margin, width, layout.sizeHint().height())
                layout.activate()
                self.message.refit()
                layout.invalidate()

    def paintEvent(self, event: QPaintEvent) -> None:
        paint_card(self, "selection" if self._edge == "accent" else "card", self._edge, width=3)
