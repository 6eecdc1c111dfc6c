"""Bringing a user's table into a scene."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from shatterlab.engine.scene import Scene

if TYPE_CHECKING:
    from .dialog import TableDialog


class TableImporter(QObject):
    """`into` is the scene on show. If its lab takes no table, the table goes to Boosting."""

    chosen = Signal(object)  # the scene with the table in it
    failed = Signal(str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.dialog: TableDialog | None = None

    def open(self, path: Path, into: Scene) -> None:
        self._preview(path, into)

    def paste(self, text: str, into: Scene) -> None:
        if text.strip():
            self._preview(text, into)
        else:
            self.failed.emit("There is no table to paste. Copy its cells in a spreadsheet first.")

    def type(self, into: Scene) -> None:
        """Starts from the scene's own table if it is small, and otherwise from an empty sheet."""
        self._preview(None, into)

    def _preview(self, content: Path | str | None, into: Scene) -> None:
        # Imported here, since most starts never open a table.
        from shatterlab.engine import labs
        from shatterlab.engine.data.source import TableScene

        from .dialog import TableDialog

        if self.dialog:
            self.dialog.reject()
        scene = into if isinstance(into, TableScene) else labs.opening_scene("boosting")
        assert isinstance(scene, TableScene)
        self.dialog = TableDialog(self._window, content, scene)
        self.dialog.chosen.connect(self.chosen)
        self.dialog.failed.connect(self.failed)
        self.dialog.finished.connect(self._forget)

    def _forget(self) -> None:
        if self.dialog:
            self.dialog.deleteLater()
        self.dialog = None
