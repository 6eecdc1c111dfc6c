"""Choosing what to export, and how."""

import re
from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from shatterlab.engine.scene import Refusal
from shatterlab.gui.bench.workbench import Workbench
from shatterlab.gui.widgets import dialogs
from shatterlab.gui.widgets.inputs import Menu
from shatterlab.gui.widgets.layout import STRETCH, button, hbox, label, vbox
from shatterlab.gui.widgets.theme import THEMES, look

from .pictures import MOST_PAGES
from .snapshot import Framing

Steps = tuple[int, int] | None

# The file's suffix, and whether it holds the animation.
_KINDS = {
    "PNG picture": (".png", False),
    "PDF, as vectors": (".pdf", False),
    "SVG, as vectors": (".svg", False),
    "GIF animation": (".gif", True),
    "PDF with a page for each step": (".pdf", True),
}


class ExportDialog(QDialog):
    def __init__(
        self, window: QWidget, bench: Workbench, save: Callable[[str, Framing, Steps], None],
        copy: Callable[[Framing], None],
    ) -> None:  # fmt: skip
        super().__init__(window)
        panel = bench.panel
        self._concealed, self._last = panel.concealed, bench.playhead.steps
        self._charts = [None, *panel.available()]
        self.what, self.kind, self.theme = Menu("What"), Menu("As"), Menu("Theme")
        self.what.addItems(["The whole lab", *(card.heading for card in panel.available().values())])
        self.what.setCurrentIndex(self._charts.index(panel.enlarged.name if panel.enlarged else None))
        self.kind.addItems(list(_KINDS))
        self.theme.addItems([name.capitalize() for name in THEMES])
        self.theme.setCurrentIndex(list(THEMES).index(look.theme))
        self.pixels, self.steps = QLineEdit("1920 × 1080"), QLineEdit(f"0 to {min(self._last, MOST_PAGES - 1)}")
        self.problem = label(kind="problem", wrap=True)
        form = QFormLayout()
        form.setSpacing(look.px(10))
        fields = {"What": self.what, "As": self.kind, "Size": self.pixels, "Steps": self.steps, "Theme": self.theme}
        for name, field in fields.items():
            field.setAccessibleName(name)
            form.addRow(label(name), field)
        self.kind.currentTextChanged.connect(self._kind_changed)
        self._kind_changed(self.kind.currentText())
        self.copy = button(
            "Copy", lambda: self._finish(lambda suffix, framing, steps: copy(framing)), "To the clipboard"
        )
        self.save = button("Save…", lambda: self._finish(save))
        self.save.setDefault(True)
        buttons = hbox(self.copy, STRETCH, button("Cancel", self.reject), self.save)
        dialogs.sheet(window, "Export", vbox(form, self.problem, buttons, gap=10, margin=(18, 16)), (480, 340), self)

    def _kind_changed(self, kind: str) -> None:
        self.steps.setEnabled(_KINDS[kind][1])
        if not self.pixels.isModified():
            self.pixels.setText("1280 × 720" if _KINDS[kind][0] == ".gif" else "1920 × 1080")

    def _finish(self, then: Callable[[str, Framing, Steps], None]) -> None:
        suffix, animated = _KINDS[self.kind.currentText()]
        try:
            size = _pair(self.pixels.text(), "size: should look like 1920 × 1080")
            steps = _pair(self.steps.text(), f"steps: should look like 0 to {self._last}") if animated else None
            if steps and not steps[0] <= steps[1] <= self._last:
                raise Refusal(f"steps: should rise from 0 to at most {self._last:,}")
            theme = list(THEMES)[self.theme.currentIndex()]
            framing = Framing(size, theme, self._charts[self.what.currentIndex()], self._concealed)
        except Refusal as refusal:
            self.problem.setText(str(refusal).capitalize())
            return
        self.accept()
        then(suffix, framing, steps)


def _pair(text: str, complaint: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"\s*(\d{1,9})[^\d.,]+(\d{1,9})\s*", text)):
        raise Refusal(complaint)
    return int(match[1]), int(match[2])
