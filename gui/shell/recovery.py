"""Keeping the open scenes and lesson on disk, so that the app reopens where it was, even after a kill."""

import contextlib
import errno
import os
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QEventLoop, QObject, QTimer, Signal

from shatterlab.engine import labs, scenefile, storage
from shatterlab.engine.lessons import lessonfile
from shatterlab.engine.lessons.attachments import Attachment
from shatterlab.engine.lessons.lesson import MAX_POSITION, Lesson
from shatterlab.engine.scene import Model, Refusal, choice, setting
from shatterlab.engine.storage import Origin
from shatterlab.gui.bench.runner import Runner

from .preferences import home

T = TypeVar("T")

WRITE_DELAY = 400  # milliseconds from a change to its copy on disk
RETRY_DELAY = 5000  # milliseconds from a failed write to the next attempt
SMALL_FILE = 200_000  # bytes that are read at once, so that the first picture is the right one
_ATTACHMENTS = "attachments"  # the folder of the lesson's pictures and PDFs, each named by its digest
_NO_COPY = "Save your work yourself; this window will ask before it quits."


class DocumentState(Model):
    """A scene's or a lesson's file, whether it was saved there, and the position in it."""

    path: str | None = None
    digest: str | None = None
    modified: bool = True
    position: int | None = setting(None, "Position", "Of the player, or in the lesson.", ge=0, le=MAX_POSITION)

    @classmethod
    def of(cls, origin: Origin | None, modified: bool, position: int | None) -> "DocumentState":
        path, digest = (str(origin.path), origin.digest) if origin else (None, None)
        return cls(path=path, digest=digest, modified=modified, position=position)

    @property
    def origin(self) -> Origin | None:
        return Origin(Path(self.path), self.digest) if self.path else None


class WindowState(Model):
    """All that the window reopens with, but for the scenes, the lesson and the drafts themselves."""

    lab: str = choice(labs.LABS[0].name, "Lab", "The lab on show.", labs.TITLES)
    places: dict[str, DocumentState] = setting({}, "Places", "By lab.")
    lesson: DocumentState | None = None
    lesson_key: str = ""
    press: int = setting(0, "Press", "Within the lesson's step.", ge=0)
    editing: bool = False
    away: bool = False  # the lesson is open behind the lab
    geometry: str = ""
    size: tuple[int, int] | None = None


class StoredDrafts(Model):
    drafts: dict[str, Any] = setting({}, "Drafts", "By their keys in `Drafts`.")


Contents = dict[str, Model]


class Recovery(QObject):
    """Each scene and the lesson are ordinary files in one folder, which one window at a time uses."""

    all_read = Signal()  # no worker is reading a large file any more
    warned = Signal(str)
    write_warning = Signal(str)  # empty once a write has succeeded

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.gather: Callable[[], Contents] = dict
        self._folder = home() / "recovery"
        self._written: Contents = {}
        self._unread: set[str] = set()  # nothing is written over these
        self._lock: int | None = None
        self._failing = False
        self._timer = QTimer(self, singleShot=True, interval=WRITE_DELAY)
        self._timer.timeout.connect(self._write_in_worker)
        self._retry = QTimer(self, singleShot=True, interval=RETRY_DELAY)
        self._retry.timeout.connect(self.note_change)
        self._runner = Runner(self)
        self._runner.produced.connect(self._succeed)
        self._runner.failed.connect(self._fail)

    @property
    def active(self) -> bool:
        return self._lock is not None

    @property
    def reading(self) -> bool:
        return bool(self._unread)

    def claim(self) -> WindowState:
        """Take the folder, and say where the last window stood."""
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._lock = _take_lock(self._folder / "in-use")
            if self._lock is None:
                self.warned.emit(f"Another Shatterlab window keeps the recovery copy. {_NO_COPY}")
        except OSError as error:
            self.write_warning.emit(f"No recovery copy can be kept in {self._folder}: {error.strerror}. {_NO_COPY}")
        return self.read_now("whereabouts", WindowState.parse) or WindowState()

    def read_now(self, name: str, parse: Callable[[dict[str, Any]], T]) -> T | None:
        path = self._folder / f"{name}.json"
        return self._checked(path, _read(path, parse)) if self.active and path.exists() else None

    def read_lesson(self, then: Callable[[Lesson | None], object]) -> None:
        folder = self._folder / _ATTACHMENTS
        self.read("lesson", partial(_parse_lesson, folder), then, sum(file.stat().st_size for file in folder.glob("*")))

    def read(
        self, name: str, parse: Callable[[dict[str, Any]], T], then: Callable[[T | None], object], more_bytes: int = 0
    ) -> None:
        """Pass on what was kept, or None: at once if it is small, and otherwise when a worker has read it."""
        path = self._folder / f"{name}.json"
        if not self.active or not path.exists() or path.stat().st_size + more_bytes < SMALL_FILE:
            then(self.read_now(name, parse))
            return

        def take(found: T | Refusal) -> None:
            self._unread.discard(name)
            then(self._checked(path, found))
            if not self.reading:
                self.all_read.emit()

        self._unread.add(name)
        reader = Runner(self)
        reader.produced.connect(take)
        reader.failed.connect(lambda cause: take(Refusal(cause)))
        reader.call(partial(_read, path, parse))

    def _checked(self, path: Path, found: T | Refusal) -> T | None:
        if not isinstance(found, Refusal):
            return found
        aside = storage.set_aside(path)
        self.warned.emit(f"A recovery file could not be read ({found}), and has been set aside as {aside}.")
        return None

    def note_change(self) -> None:
        if self.active and not self._timer.isActive():
            self._timer.start()

    @property
    def write_pending(self) -> bool:
        return self._timer.isActive() or self._runner.busy

    def write_now(self) -> bool:
        """Whether all is safely on disk. Meanwhile the window is painted, but takes no input that could be lost."""
        if self.active:
            self._write_in_worker()
            waiting = QEventLoop()
            self._runner.finished.connect(waiting.quit)
            waiting.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        # Nothing is left to write here, unless the system has ended the wait or something has changed during it.
        self._timer.stop()
        self._runner.cancel()
        self._runner.join()
        try:
            if self.active:
                self._succeed(_write(self._folder, self._contents(), self._written))
        except Refusal as refusal:
            self._fail(str(refusal))
            return False
        return self.active

    def release(self) -> None:
        self._timer.stop()
        if self._lock is not None:
            os.close(self._lock)
        self._lock = None

    def _contents(self) -> Contents:
        return {name: content for name, content in self.gather().items() if name not in self._unread}

    def _write_in_worker(self) -> None:
        self._runner.call(partial(_write, self._folder, self._contents(), self._written))

    def _succeed(self, seconds: float) -> None:
        # A scene that holds a large table takes long to write, so it is written less often.
        self._timer.setInterval(min(10_000, max(WRITE_DELAY, round(10_000 * seconds))))
        if self._failing:
            self.write_warning.emit("")
        self._failing = False

    def _fail(self, cause: str) -> None:
        if not self._failing:
            self.write_warning.emit(f"The recovery copy is not up to date: {cause}. {_NO_COPY}")
        self._failing = True
        self._retry.start()


def _take_lock(path: Path) -> int | None:
    """The system's own lock, which ends with its process, so that none is ever left behind. None if it is taken."""
    file = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        if error.errno in (errno.EACCES, errno.EAGAIN):  # any other error comes from a share that has no locks
            os.close(file)
            return None
    return file


def _read(path: Path, parse: Callable[[dict[str, Any]], T]) -> T | Refusal:
    """The limits on a stranger's file do not apply: whatever was written here must come back."""
    try:
        with storage.opened(path) as file:
            return parse(lessonfile.decode(file.read(), limited=False))
    except Refusal as refusal:
        return refusal


def _write(folder: Path, contents: Contents, written: Contents) -> float:
    """Write what has changed, and return the seconds that it took. The files refer to one another, so all or none."""
    changed = {name: new for name, new in contents.items() if written.get(name) is not new and written.get(name) != new}
    lesson = changed.get("lesson")
    if isinstance(lesson, Lesson):
        _write_new_attachments(folder / _ATTACHMENTS, lesson)
    began = time.perf_counter()
    storage.write_together({folder / f"{name}.json": _encoded(content) for name, content in changed.items()})
    written.update(changed)
    if isinstance(lesson, Lesson):
        _remove_other_attachments(folder / _ATTACHMENTS, lesson)
    return time.perf_counter() - began


def _write_new_attachments(folder: Path, lesson: Lesson) -> None:
    for file in lesson.files.values():
        if not (folder / file.digest).exists():
            with contextlib.suppress(OSError):  # the write then names the cause
                folder.mkdir(exist_ok=True)
            storage.write(folder / file.digest, file.content)


def _remove_other_attachments(folder: Path, lesson: Lesson) -> None:
    digests = {file.digest for file in lesson.files.values()}
    for path in folder.glob("*"):
        if path.name not in digests:
            with contextlib.suppress(OSError):
                path.unlink()


def _parse_lesson(folder: Path, fields: dict[str, Any]) -> Lesson:
    if isinstance(digests := fields.get("files"), dict):
        held = {path.name: path for path in folder.glob("*")}
        if missing := [name for name, digest in digests.items() if str(digest) not in held]:
            raise Refusal(f"its copy of {missing[0]} is missing")
        fields["files"] = {name: Attachment.of(storage.read_bytes(held[digest])) for name, digest in digests.items()}
    return lessonfile.parse(fields)


def _encoded(content: Model) -> storage.Content:
    if isinstance(content, Lesson):
        return lessonfile.dumps(content, files_apart=True).encode()
    return scenefile.pieces(content)
