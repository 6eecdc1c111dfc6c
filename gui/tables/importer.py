"""Bringing a user's table into a scene."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from shatterlab.engine.scene import Scene
from shatterlab.gui.widgets.drafts import Drafts

from .draft import TableDraft

if TYPE_CHECKING:
    from .dialog import TableDialog


class TableImporter(QObject):
    """`into` is the scene on show. If its lab takes no table, the table goes to Boosting."""

    # With the scene that holds the table, the table's provenance, and a function to call once the scene is in its lab.
    # The dialog stays until then, so that cancelling a question loses nothing.
    chosen = Signal(object, str, object)
    failed = Signal(str)

    def __init__(self, window: QWidget, drafts: Drafts) -> None:
        super().__init__(window)
        self._window, self._drafts = window, drafts
        self.dialog: TableDialog | None = None
        self._recovered = drafts.track("table", self, TableDraft, self._draft)

    def open(self, content: Path | str | None, into: Scene) -> None:
        """A file, or pasted text. With None it is typed, starting from the scene's own table if that is small."""
        self.reopen(into)
        self.confirm_discard(partial(self._open_dialog, content, into))

    def paste(self, text: str, into: Scene) -> None:
        if text.strip():
            self.open(text, into)
        else:
            self.failed.emit("There is no table to paste. Copy its cells in a spreadsheet first.")

    def reopen(self, into: Scene) -> None:
        """Go on with the table that was being typed when the last window ended, if there is one."""
        if draft := self._recovered:
            self._recovered = None
            self._open_dialog(draft, into)

    def confirm_discard(self, then: Callable[[], object]) -> None:
        if self.dialog:
            self.dialog.confirm_discard(then)
        else:
            then()

    def close(self) -> None:
        """Close the dialog without a question."""
        if self.dialog:
            self.dialog.discard()

    def _draft(self) -> TableDraft | None:
        return self.dialog.draft() if self.dialog else self._recovered

    def _open_dialog(self, content: Path | str | TableDraft | None, into: Scene) -> None:
        # Imported here, since most starts never open a table.
        from shatterlab.engine import labs
        from shatterlab.engine.data.source import TableScene

        from .dialog import TableDialog

        self.close()
        scene = into if isinstance(into, TableScene) else labs.opening_scene("boosting")
        assert isinstance(scene, TableScene)
        self.dialog = TableDialog(self._window, content, scene)
        self.dialog.chosen.connect(self._offer)
        self.dialog.failed.connect(self.failed)
        self.dialog.edited.connect(self._drafts.changed)
        self.dialog.finished.connect(self._forget)

    def _offer(self, scene: Scene) -> None:
        dialog = self.dialog
        assert dialog

        def taken() -> None:
            if self.dialog is dialog:
                dialog.accept()

        self.chosen.emit(scene, dialog.provenance, taken)

    def _forget(self) -> None:
        if self.dialog:
            self.dialog.deleteLater()
        self.dialog = None
        self._drafts.changed.emit()
