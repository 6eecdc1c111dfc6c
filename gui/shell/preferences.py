"""What the user has chosen, kept between starts."""

import contextlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QObject, QStandardPaths, Signal

from shatterlab.engine import scenefile, storage
from shatterlab.engine.resources import RESOURCES
from shatterlab.engine.scene import Model, Refusal, setting

MOST_RECENT = 10
MOST_LESSONS = 150
ZOOMS = (0.7, 0.8, 0.9, 1.0, 1.1, 1.25, 1.4, 1.6)


def home() -> Path:
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    return Path(os.environ.get("SHATTERLAB_HOME") or usual)


class LessonProgress(Model):
    """How far a lesson has been followed."""

    title: str = ""
    step: int = setting(0, "Step", "Where the reader stopped, from 0.", ge=0)
    finished: bool = False


class Settings(Model):
    theme: Literal["light", "dark", "high-contrast"] = "light"
    zoom: float = setting(1.0, "Zoom", "On top of the scale that suits the window.", ge=ZOOMS[0], le=ZOOMS[-1])
    motion: bool = True
    screen: str = ""  # to present on; the window's own if there is none of this name
    recent: tuple[str, ...] = ()
    welcomed: bool = False
    lessons: dict[str, LessonProgress] = setting(
        {}, "Lessons", "By a bundled lesson's name, or by the path of the user's own."
    )


class Preferences(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._path = home() / "preferences.json"
        self.now = Settings()
        self._stored = True
        self._read()

    def _read(self) -> None:
        with contextlib.suppress(Refusal):  # there is no file yet
            content = storage.read_bytes(self._path)
            try:
                self.now = Settings.parse(scenefile.decode(content))
            except Refusal:  # the next change would overwrite the lessons' progress in it
                storage.set_aside(self._path)

    def change(self, **changes: object) -> None:
        self._update(lambda: changes)

    def note_progress(self, key: str, progress: LessonProgress) -> None:
        if self.now.lessons.get(key) != progress:
            self._update(
                lambda: {
                    "welcomed": True,
                    "lessons": dict([*(self.now.lessons | {key: progress}).items()][-MOST_LESSONS:]),
                }
            )

    def _update(self, changes: Callable[[], dict[str, object]]) -> None:
        mine = self.now
        if self._stored:
            self._read()  # another window may have added to the lists
            self.now = mine.edit(recent=self.now.recent, lessons=self.now.lessons)
        self.now, self._stored = self.now.edit(**changes()), False
        # A read-only home must not stop a lecture; the choices then last until the window closes.
        with contextlib.suppress(Refusal, OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            storage.write(self._path, scenefile.as_json(self.now.model_dump()).encode())
            self._stored = True
        if self.now.differences(mine) - {"lessons", "recent"}:
            self.changed.emit()

    def remember(self, path: Path) -> None:
        name = str(path.absolute())
        if name.isprintable():
            self._update(lambda: {"recent": list(dict.fromkeys([name, *self.now.recent]))[:MOST_RECENT]})

    def folder(self) -> Path:
        """Where the user last kept a file."""
        if self.now.recent:
            return Path(self.now.recent[0]).parent
        return Path.home() if RESOURCES.is_relative_to(Path.cwd()) else Path.cwd()  # not into the program's own folder
