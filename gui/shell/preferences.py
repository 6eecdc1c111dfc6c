"""What the user has chosen, kept between starts."""

import contextlib
import os
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QObject, QStandardPaths, Signal

from shatterlab.engine import scenefile, storage
from shatterlab.engine.scene import Model, Refusal, setting

MOST_RECENT = 10
ZOOMS = (0.7, 0.8, 0.9, 1.0, 1.1, 1.25, 1.4, 1.6)


def home() -> Path:
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    return Path(os.environ.get("SHATTERLAB_HOME") or usual)


class Choices(Model):
    theme: Literal["light", "dark", "high-contrast"] = "light"
    zoom: float = setting(1.0, "Zoom", "On top of the scale that suits the window.", ge=ZOOMS[0], le=ZOOMS[-1])
    motion: bool = True
    screen: str = ""  # to present on; the window's own if there is none of this name
    recent: tuple[str, ...] = ()
    welcomed: bool = False


class Preferences(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._path = home() / "preferences.json"
        try:
            self.now = Choices.parse(scenefile.decode(scenefile.read_bytes(self._path)))
        except Refusal:
            self.now = Choices()

    def change(self, **changes: object) -> None:
        self.now = self.now.edit(**changes)
        # A read-only home must not stop a lecture; the choices then last until the window closes.
        with contextlib.suppress(Refusal, OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            storage.write(self._path, self.now.model_dump_json(indent=2).encode())
        self.changed.emit()

    def remember(self, path: Path) -> None:
        name = str(path.absolute())
        if name.isprintable():
            self.change(recent=(name, *(other for other in self.now.recent if other != name))[:MOST_RECENT])
