"""A titled box around a stage, a chart or a table."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from shatterlab.engine.lessons.beats import Picture
from shatterlab.gui.widgets.icons import SignButton
from shatterlab.gui.widgets.layout import hbox, paint_card, vbox
from shatterlab.gui.widgets.text import Text
from shatterlab.gui.widgets.theme import Role, font, look

from .parts import EVERYTHING
from .plot import Plot

_MARGIN = 14, 8


class Card(QWidget):
    """`title` heads it, `note` is a quieter line under that, and `hint` says at the foot what can be touched."""

    enlarge_asked = Signal()

    def __init__(self, name: str, title: str, gives_away: bool, body: QWidget | None) -> None:
        super().__init__()
        self.setObjectName(name)
        self.name, self.gives_away = name, gives_away
        self.title, self.note = Text("title", most_lines=2), Text("small", "muted", most_lines=4)
        self.hint = Text("small", "muted", most_lines=2, centred=True)
        self.body = Plot() if body is None else body
        self.body.setAccessibleName(title or name)
        self.enlarge = SignButton("enlarge", "Enlarge this chart", self.enlarge_asked.emit, (22, 22))
        self._covered = self._bare = False
        self._heading = title
        self.title.set_text(title)
        head = hbox(self.title, self.enlarge, gap=4, grow=self.title)
        head.setAlignment(self.enlarge, Qt.AlignmentFlag.AlignTop)
        self.enlarge.setVisible(False)
        self._box = vbox(head, self.note, self.body, self.hint, gap=2, margin=_MARGIN, grow=self.body)
        self.setLayout(self._box)
        policy = self.body.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.body.setSizePolicy(policy)

    @property
    def plot(self) -> Plot:
        assert isinstance(self.body, Plot), f"the card {self.name} holds no plot"
        return self.body

    @property
    def heading(self) -> str:
        """The title that it was made with, which names it in menus."""
        return self._heading or self.name.capitalize()

    def say(self, title: str, note: str = "", hint: str = "", role: Role = "ink") -> None:
        if not self._covered:
            self.title.set_text(title, role)
            self.note.set_text(note)
            self.hint.set_text(hint)

    def stage(self, picture: Picture | None) -> None:
        """Show only what a slide names, with no frame. None brings all back."""
        self._bare = picture is not None
        self._box.set_margin((0, 0) if picture else _MARGIN)
        self.title.setVisible(picture is None or picture.shows("title"))
        self.note.setVisible(picture is None or picture.shows("note"))
        if isinstance(self.body, Plot):
            self.body.show_parts(picture or EVERYTHING)
        self.update()

    def cover(self, covered: bool) -> None:
        """Hide all but the card's first title."""
        if covered != self._covered:
            if covered:
                self.say(self._heading)
            self._covered = covered
            self.body.setVisible(not covered)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._bare:
            paint_card(self)
        if self._covered:
            with QPainter(self) as painter:
                painter.setFont(font("question", look.px(56)))
                painter.setPen(look.color("neutral"))
                painter.drawText(self.body.geometry(), Qt.AlignmentFlag.AlignCenter, "?")
