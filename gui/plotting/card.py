"""A titled box around a stage, a chart or a table."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from shatterlab.engine.lessons.beats import HEADINGS, StagedPicture
from shatterlab.gui.widgets.icons import SignButton
from shatterlab.gui.widgets.layout import hbox, paint_card, vbox
from shatterlab.gui.widgets.text import Text
from shatterlab.gui.widgets.theme import Role, font, look

from .parts import NOTE_WITH_ANSWER, TITLE_WITH_ANSWER, Part
from .picture import Picture
from .plot import Plot
from .surface import WHOLE, Visibility

_MARGIN = 14, 8


class Card(QWidget):
    """`title` heads it, `note` is a quieter line under that, and `hint` says at the foot what can be touched."""

    enlarge_asked = Signal()

    def __init__(self, picture: Picture, body: QWidget | None = None) -> None:
        super().__init__()
        self.setObjectName(picture.name)
        self.name, self.picture = picture.name, picture
        self.title, self.note = Text("title", most_lines=2), Text("small", "muted", most_lines=4)
        self.hint = Text("small", "muted", most_lines=2, centred=True)
        self.body = picture.widget() if body is None else body
        self.body.setAccessibleName(self.heading)
        self.enlarge = SignButton("enlarge", "Enlarge this chart", self.enlarge_asked.emit, (22, 22))
        self._covered = self._bare = self._concealed = False
        self.title.set_text(picture.title)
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
        """What names it in menus."""
        return self.picture.title or self.name.capitalize()

    @property
    def part_titles(self) -> dict[str, str]:
        """By name, each part that can be drawn in it."""
        titles: dict[str, str] = {}
        for part in self.picture.parts:
            titles.setdefault(part.name, part.title)
        return {name: title for name, title in titles.items() if name not in HEADINGS}

    def conceals(self, part: Part) -> bool:
        """For a title or a note that speaks of a part, and says less while that is a hidden answer."""
        return self._concealed and bool(part.gives_away)

    def set_texts(self, title: str, note: str = "", hint: str = "", role: Role = "ink") -> None:
        if self._covered:
            title, note, hint, role = self.picture.title, "", "", "ink"
        if self._concealed and TITLE_WITH_ANSWER in self.picture.parts:
            title, role = self.picture.title, "ink"
        if self._concealed and NOTE_WITH_ANSWER in self.picture.parts:
            note = ""
        self.title.set_text(title, role)
        self.note.set_text(note)
        self.hint.set_text(hint)

    def present(self, picture: Picture, staged: StagedPicture | None, concealed: bool) -> None:
        """With `staged` it shows only what a slide names, and has no frame."""
        bare = staged is not None
        covered = concealed and picture.covered and not bare
        if (bare, covered) != (self._bare, self._covered):
            self._box.set_margin((0, 0) if bare else _MARGIN)
            self.body.setVisible(not covered)
            self.update()
        self.picture, self._bare, self._covered, self._concealed = picture, bare, covered, concealed
        if covered:
            self.set_texts(picture.title)
        self.title.setVisible(staged is None or staged.shows("title"))
        self.note.setVisible(staged is None or staged.shows("note"))
        if isinstance(self.body, Plot):
            self.body.show_parts(Visibility(staged or WHOLE, concealed))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._bare:
            paint_card(self)
        if self._covered:
            with QPainter(self) as painter:
                painter.setFont(font("question", look.px(56)))
                painter.setPen(look.color("neutral"))
                painter.drawText(self.body.geometry(), Qt.AlignmentFlag.AlignCenter, "?")
