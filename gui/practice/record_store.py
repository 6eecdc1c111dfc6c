"""The student's record on this computer, kept as safely as a scene."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from shatterlab.engine import scenefile, storage
from shatterlab.engine.exercises.record import Record, Submission
from shatterlab.engine.scene import Refusal


class RecordStore(QObject):
    """The practice record and its file. Changes that could not be written wait for the next attempt."""

    changed = Signal()
    warned = Signal(str)
    write_warning = Signal(str)  # empty once a write has succeeded

    def __init__(self, path: Path, parent: QObject) -> None:
        super().__init__(parent)
        self._path = path
        self.record = Record()
        self._unsaved: list[Callable[[Record], Record]] = []

    @property
    def modified(self) -> bool:
        return bool(self._unsaved)

    def note(self, work: Submission) -> None:
        self.update(lambda record: record.plus(work))

    def rename(self, name: str) -> None:
        self.update(lambda record: record.edit(name=name))

    def clear(self) -> None:
        self.update(lambda record: Record())

    def update(self, change: Callable[[Record], Record] | None = None) -> None:
        """The file is read first, since another window may have added to it."""
        self._unsaved += filter(None, [change])
        self.record = self._stored()
        for each in self._unsaved:
            self.record = each(self.record)
        try:
            if self._unsaved:
                storage.write(self._path, scenefile.dumps(self.record).encode())
                self._unsaved.clear()
                self.write_warning.emit("")
        except Refusal as refusal:
            self.write_warning.emit(f"Your progress is not saved: {refusal}")
        self.changed.emit()

    def _stored(self) -> Record:
        try:
            return Record.parse(scenefile.decode(storage.read_bytes(self._path))) if self._path.exists() else Record()
        except Refusal as refusal:
            self.warned.emit(
                f"Your progress could not be read ({refusal}), and has been set aside as "
                f"{storage.set_aside(self._path)}."
            )
            return Record()
