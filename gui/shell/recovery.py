"""Keeping the open scenes and lesson on disk, so that the app reopens where it was, even after a kill."""

import contextlib
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from shatterlab.engine import labs, scenefile, storage
from shatterlab.engine.lessons import lesson as lessons
from shatterlab.engine.lessons.lesson import Lesson
from shatterlab.engine.scene import Model, Refusal, Scene, choice, setting
from shatterlab.gui.bench.runner import Runner

from .preferences import home

T = TypeVar("T")

SOON = 400  # milliseconds from a change to its copy on disk


class Place(Model):
    """Where a scene or a lesson stood."""

    path: Path | None = None
    modified: bool = True
    position: int | None = setting(None, "Position", "Of the player, or in the lesson.", ge=0, le=lessons.MAX_POSITION)


class Whereabouts(Model):
    lab: str = choice(labs.LABS[0].name, "Lab", "The lab on show.", labs.TITLES)
    places: dict[str, Place] = setting({}, "Places", "By lab.")
    lesson: Place | None = None
    editing: bool = False
    geometry: str = ""


Contents = dict[str, Scene | Lesson | Whereabouts]


class Recovery(QObject):
    """Each scene and the lesson are ordinary files in one folder, which only the first window to start uses."""

    damaged = Signal(str)

    def __init__(self, gather: Callable[[], Contents], parent: QObject) -> None:
        super().__init__(parent)
        self._folder, self._gather = home() / "recovery", gather
        self._written: Contents = {}
        with contextlib.suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
        self._lock = QLockFile(str(self._folder / "lock"))
        self._lock.setStaleLockTime(0)  # stale only once its process is gone
        self.active = self._lock.tryLock(0)
        self._timer = QTimer(self, singleShot=True, interval=SOON)
        self._timer.timeout.connect(self._write_in_worker)
        self._runner = Runner(self)
        self._runner.produced.connect(self._pace)

    def whereabouts(self) -> Whereabouts:
        return self._read("whereabouts", Whereabouts.parse) or Whereabouts()

    def scene(self, lab: str) -> Scene | None:
        return self._read(lab, lambda fields: scenefile.parse({**fields, "lab": lab}))

    def lesson(self) -> Lesson | None:
        return self._read("lesson", Lesson.parse)

    def note_change(self) -> None:
        if self.active and not self._timer.isActive():
            self._timer.start()

    def write_now(self) -> bool:
        """Whether all is safely on disk."""
        self._timer.stop()
        self._runner.cancel()
        self._runner.join()
        try:
            if self.active:
                _write(self._folder, self._gather(), self._written)
        except Refusal:
            return False
        return self.active

    def release(self) -> None:
        self._timer.stop()
        self.active = False
        self._lock.unlock()

    def _write_in_worker(self) -> None:
        self._runner.call(partial(_write, self._folder, self._gather(), self._written))

    def _pace(self, seconds: float) -> None:
        # A scene that holds a large table takes long to write, so it is written less often.
        self._timer.setInterval(min(10_000, max(SOON, round(10_000 * seconds))))

    def _read(self, name: str, parse: Callable[[dict[str, object]], T]) -> T | None:
        path = self._folder / f"{name}.json"
        if not self.active or not path.exists():
            return None
        try:
            return parse(scenefile.decode(scenefile.read_bytes(path)))
        except Refusal:
            aside = path.with_suffix(".damaged")
            with contextlib.suppress(OSError):
                path.replace(aside)
            self.damaged.emit(f"A recovery file could not be read, and has been set aside as {aside}.")
            return None


def _write(folder: Path, contents: Contents, written: Contents) -> float:
    """Write what has changed, and return the seconds that it took."""
    began = time.perf_counter()
    for name, content in contents.items():
        if written.get(name) is not content and written.get(name) != content:
            storage.write(folder / f"{name}.json", content.model_dump_json().encode())
            written[name] = content
    return time.perf_counter() - began
