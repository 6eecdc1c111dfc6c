"""Choosing what to export, and how."""

import re
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from shatterlab.engine.scene import Refusal
from shatterlab.gui.bench.workbench import Workbench
from shatterlab.gui.widgets import dialogs
from shatterlab.gui.widgets.inputs import Menu, TickBox
from shatterlab.gui.widgets.layout import STRETCH, button, hbox, label, vbox
from shatterlab.gui.widgets.picture import FittedImage
from shatterlab.gui.widgets.theme import THEMES, look

from .pictures import MOST_PAGES
from .snapshot import Framing, Snapshot, partner_of

_PREVIEW = 1000  # pixels along the longer side
_TYPING = 150  # milliseconds

StepRange = tuple[int, int] | None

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
        self, window: QWidget, bench: Workbench, save: Callable[[str, Framing, StepRange], None],
        copy: Callable[[Framing], None],
    ) -> None:  # fmt: skip
        super().__init__(window)
        panel = bench.panel
        self._concealed, self._last = panel.concealed, bench.playhead.steps
        self._charts = [None, *panel.available()]
        self.what, self.kind, self.theme = Menu("What"), Menu("As"), Menu("Theme")
        whole = "As on the slide" if panel.bare else "The whole lab"
        self.what.addItems([whole, *(card.heading for card in panel.available().values())])
        self.what.setCurrentIndex(0 if panel.bare else self._charts.index(panel.enlarged_chart))
        self.kind.addItems(list(_KINDS))
        self.theme.addItems([name.capitalize() for name in THEMES])
        self.theme.setCurrentIndex(list(THEMES).index(look.theme))
        self.pixels, self.steps = QLineEdit("1920 × 1080"), QLineEdit(f"0 to {min(self._last, MOST_PAGES - 1)}")
        self.bare, self.preview = TickBox("The figure alone, with no title or frame"), FittedImage("Preview")
        self.both, self._partner = TickBox("Both scenes, side by side"), partner_of(bench.view)
        self.both.setChecked(True)
        self._pictures = tuple(panel.staged)
        self.bare.setChecked(panel.bare)
        self._result, self._position = bench.result, bench.playhead.position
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
        self._soon = QTimer(self, singleShot=True, interval=_TYPING)
        self._soon.timeout.connect(self._show_preview)
        menus = self.what.currentIndexChanged, self.theme.currentIndexChanged
        for signal in (*menus, self.pixels.textChanged, self.bare.toggled, self.both.toggled):
            signal.connect(lambda: self._soon.start())
        self._show_preview()
        choices = vbox(form, self.bare, *([self.both] if self._partner else []), self.problem, STRETCH)
        columns = hbox(choices, self.preview, gap=18, grow=self.preview)
        dialogs.sheet(window, "Export", vbox(columns, buttons, gap=10, margin=(18, 16)), (1040, 440), self)

    def _framing(self) -> Framing:
        size = _pair(self.pixels.text(), "size: should look like 1920 × 1080")
        theme, chart = list(THEMES)[self.theme.currentIndex()], self._charts[self.what.currentIndex()]
        bare = self.bare.isChecked() or (chart is None and bool(self._pictures))
        partner = self._partner if self.both.isChecked() else None
        return Framing(size, theme, chart, self._concealed, bare=bare, pictures=self._pictures, partner=partner)

    def _show_preview(self) -> None:
        """The layout goes by the picture's shape, so a small one is true to a large one."""
        assert self._result
        try:
            framing = self._framing()
            shrink = _PREVIEW / max(framing.size)
            size = round(framing.size[0] * shrink), round(framing.size[1] * shrink)
            with Snapshot(self._result, replace(framing, size=size)) as snapshot:
                snapshot.seek(self._position)
                self.preview.set_image(snapshot.image())
        except Refusal:
            self.preview.set_image(None)

    def _kind_changed(self, kind: str) -> None:
        self.steps.setEnabled(_KINDS[kind][1])
        if not self.pixels.isModified():
            self.pixels.setText("1280 × 720" if _KINDS[kind][0] == ".gif" else "1920 × 1080")

    def _finish(self, then: Callable[[str, Framing, StepRange], None]) -> None:
        suffix, animated = _KINDS[self.kind.currentText()]
        try:
            framing = self._framing()
            steps = _pair(self.steps.text(), f"steps: should look like 0 to {self._last}") if animated else None
            if steps and not steps[0] <= steps[1] <= self._last:
                raise Refusal(f"steps: should rise from 0 to at most {self._last:,}")
        except Refusal as refusal:
            self.problem.setText(str(refusal).capitalize())
            return
        self.accept()
        then(suffix, framing, steps)


def _pair(text: str, complaint: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"\s*(\d{1,9})[^\d.,]+(\d{1,9})\s*", text)):
        raise Refusal(complaint)
    return int(match[1]), int(match[2])
