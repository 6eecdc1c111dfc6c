"""The buttons at the foot of a slide. Each stays in its place from step to step."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from shatterlab.gui.widgets.icons import SignButton
from shatterlab.gui.widgets.layout import STRETCH, button, hbox, native
from shatterlab.gui.widgets.theme import look

Action = Callable[[], object]


class Footer(QWidget):
    def __init__(self, close: Action, restore: Action, lab: Action, back: Action, forward: Action) -> None:
        super().__init__()
        self._quiet = False
        self._has_lab = True
        self.leave = SignButton("close", "Close the lesson", close, (30, 30))
        self.lab = button("Whole lab", lab, "Open the whole lab on this scene, and come back (L)", "foot")
        self.restore = button("Restore", restore, "Bring back the step's own scene", "foot")
        self.back = button("Back", back, native("PgUp"), "foot")
        self.next = button("Next", forward, native("PgDown"), "onward")
        self.setLayout(hbox(self.leave, self.lab, self.restore, STRETCH, self.back, self.next, gap=4, margin=(12, 0)))
        self._rescale()
        look.changed.connect(self._rescale)

    def set_quiet(self, quiet: bool) -> None:
        """In front of a room there is a clicker, and the slide has no buttons."""
        self._quiet = quiet
        for part in (self.leave, self.back, self.next):
            part.setVisible(not quiet)
        self.lab.setVisible(self._has_lab and not quiet)

    def refresh(self, onward: str, restore: bool, lab: str | None) -> None:
        self._has_lab = lab is not None
        for part, text in ((self.next, onward), (self.lab, lab or "")):
            part.setText(text)
            part.setAccessibleName(text)
        self.restore.setVisible(restore)
        self.set_quiet(self._quiet)

    def _rescale(self) -> None:
        self.next.setFixedWidth(look.px(92))
