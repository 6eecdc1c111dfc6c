"""Choosing what a slide shows: by ticks, or by clicking the parts in its preview."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from shatterlab.engine.lessons.beats import FIRST_PICTURE, Staging
from shatterlab.gui.bench.workbench import Workbench
from shatterlab.gui.controls.kinds import Remark
from shatterlab.gui.plotting import Card, Plot
from shatterlab.gui.widgets.theme import look

from .edits import LessonEdits, with_first_named
from .open_lesson import OpenLesson
from .slideshow import Slideshow

_FURNITURE = {"answer": "The answer line", "formula": "The formula", "player": "The player", "lab": "The whole lab"}
_INDENT = "      "


class PartChoice(NamedTuple):
    name: str
    title: str
    control: bool = False


class PartChooser(QListWidget):
    def __init__(self, open_lesson: OpenLesson, slideshow: Slideshow, edits: LessonEdits) -> None:
        super().__init__()
        self._open_lesson, self._slideshow, self._edits = open_lesson, slideshow, edits
        self.rows: list[PartChoice] = []
        self.picking = False
        self.setAccessibleName("What the slide shows")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemChanged.connect(self._ticked)
        slideshow.bench_made.connect(self._watch)

    def refresh(self) -> None:
        step, benches, staging = self._open_lesson.step, self._slideshow.benches, self._staging()
        rows = list(self._rows(benches[0], staging)) if benches and benches[0].result else []
        self.blockSignals(True)
        if rows != self.rows:
            self.rows = rows
            self.clear()
            self.addItems([row.title for row in rows])
        for number, row in enumerate(rows):
            shown = row.name in ((step and step.controls) or ()) if row.control else staging.shows(row.name)
            self.item(number).setCheckState(Qt.CheckState.Checked if shown else Qt.CheckState.Unchecked)
        self.blockSignals(False)

    def _rows(self, bench: Workbench, staging: Staging) -> Iterator[PartChoice]:
        for picture in bench.panel.pictures_and_notes(bench.result):
            name, card = picture.name, bench.panel.cards[picture.name]
            yield PartChoice(name, card.heading)
            if staging.shows(name):
                yield PartChoice(f"{name}.title", f"{_INDENT}Its title")
                yield from (PartChoice(f"{name}.{part}", _INDENT + title) for part, title in card.part_titles.items())
        yield from (PartChoice(name, title) for name, title in _FURNITURE.items())
        for control in bench.controls.offered:
            if not isinstance(control, Remark):
                yield PartChoice(control.name, f"Control: {control.label}", True)

    def _first(self) -> str:
        return next(iter(self._slideshow.benches[0].panel.available()), FIRST_PICTURE)

    def _staging(self) -> Staging:
        beat = self._slideshow.beat
        return with_first_named(beat.staging, self._first()) if beat and self._slideshow.benches else Staging()

    def _ticked(self, item: QListWidgetItem) -> None:
        row, shown = self.rows[self.row(item)], item.checkState() == Qt.CheckState.Checked
        if row.control:
            self._edits.set_control(row.name, shown)
        else:
            self._edits.set_shown(row.name, shown, self._first())

    def _watch(self, bench: Workbench) -> None:
        for plot in bench.panel.plots:
            plot.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """While `picking`, a click in the preview chooses a part, and does not touch the scene."""
        if not isinstance(watched, Plot):
            return super().eventFilter(watched, event)
        clicks = QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick
        if not (
            event.type() in clicks and isinstance(event, QMouseEvent) and self.picking and self._open_lesson.editing
        ):
            return False
        card = watched.parentWidget()
        if isinstance(card, Card) and (part := watched.part_at(event.position() / look.scale, card.part_titles)):
            name = f"{card.name}.{part}"
            if self._edits.line >= 0 and self._staging().shows(name):
                self._edits.toggle_light(name)
            else:
                self._edits.set_shown(name, not self._staging().shows(name), self._first())
        return True
