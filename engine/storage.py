"""Reading a file of limited size, and writing one or several so that they are either whole or untouched."""

import contextlib
import errno
import hashlib
import itertools
import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import BinaryIO, NamedTuple

from .scene import Refusal

Content = bytes | Iterable[bytes]

MAX_BYTES = 400_000_000  # of any file that is read


class Origin(NamedTuple):
    """A file, and what it held when it was last read or written."""

    path: Path
    digest: str | None

    @classmethod
    def of(cls, path: Path) -> "Origin":
        try:
            if path.stat().st_size > MAX_BYTES:  # every reader refuses it, and should do so at once
                return cls(path.absolute(), None)
            with path.open("rb") as file:
                return cls(path.absolute(), hashlib.file_digest(file, "sha256").hexdigest())
        except OSError:
            return cls(path.absolute(), None)

    def changed(self) -> bool:
        """Whether writing there would destroy what something else has written since."""
        return self.path.is_file() and Origin.of(self.path).digest != self.digest


@contextlib.contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise Refusal(f"cannot be read: {error.strerror}") from None


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    with opened(path) as file:
        check_bytes(path.stat().st_size, limit)
        content = file.read(limit + 1)
    check_bytes(len(content), limit)  # a pipe reports no size
    return content


def check_bytes(size: int, limit: int, unpacked: bool = False) -> None:
    if size > limit:
        raise Refusal(f"is larger than the limit of {limit // 10**6} MB{' when unpacked' if unpacked else ''}")


def refuse_if_input(path: Path, inputs: Iterable[Path]) -> None:
    """Refuse to write over a file that is being read, by whatever name or link."""
    for other in inputs:
        with contextlib.suppress(OSError):
            if path.samefile(other):
                raise Refusal(f"{path.name}: would replace {other.name}, which is an input; choose another name")


def write(path: Path, content: Content) -> Origin:
    """The content takes the place of `path` only once all of it is on the disk."""
    return write_together({path: content})[0]


def write_together(files: Mapping[Path, Content]) -> list[Origin]:
    """Write all of these files, or leave them all as they were.

    No file is replaced until every new one is on the disk. If a replacement then fails, the earlier ones are undone.
    """
    targets = {path: Path(os.path.realpath(path)) for path in files}  # a link stays a link
    with contextlib.ExitStack() as cleanup, contextlib.ExitStack() as rollback:
        drafts, origins = {}, []
        for path, target in targets.items():
            drafts[path] = cleanup.enter_context(_temporary_beside(target))
            with _refusing(path):
                origins.append(Origin(path.absolute(), _write_draft(drafts[path], target, files[path])))
        for number, (path, target) in enumerate(targets.items(), 1):
            backup = cleanup.enter_context(_temporary_beside(target))
            with _refusing(path):
                if target.exists() and number < len(targets):  # nothing can fail after the last
                    _back_up(target, backup)
                _replace(drafts[path], target)
            rollback.callback(_put_back, backup, target)
        rollback.pop_all()
    return origins


@contextlib.contextmanager
def _temporary_beside(target: Path) -> Iterator[Path]:
    path = target.parent / f".{secrets.token_hex(6)}.part"
    try:
        yield path
    finally:
        with contextlib.suppress(OSError):
            path.unlink()


@contextlib.contextmanager
def _refusing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {error.strerror}") from None


def _write_draft(draft: Path, target: Path, content: Content) -> str:
    """Returns the content's digest."""
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        raise OSError(errno.EACCES, "it is read-only" if target.is_file() else "it is not an ordinary file")
    digest = hashlib.sha256()
    with draft.open("xb") as file:
        for piece in [content] if isinstance(content, bytes) else content:
            file.write(piece)
            digest.update(piece)
        file.flush()
        os.fsync(file.fileno())
    with contextlib.suppress(OSError):  # there is no earlier file, or this disk knows no permissions
        shutil.copymode(target, draft)
    return digest.hexdigest()


def _back_up(target: Path, backup: Path) -> None:
    try:
        backup.hardlink_to(target)
    except OSError:  # a USB stick has no links
        shutil.copy2(target, backup)


def _put_back(backup: Path, target: Path) -> None:
    with _refusing(target):
        if backup.exists():
            _replace(backup, target)
        else:
            target.unlink()


def _replace(draft: Path, target: Path) -> None:
    """Windows refuses while either is open elsewhere, as it is for a moment in a virus scanner or an indexer."""
    for pause in (0.01, 0.02, 0.05, 0.1, 0.2, 0.4) if sys.platform == "win32" else ():
        with contextlib.suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    draft.replace(target)


def set_aside(path: Path) -> Path:
    """Keep a file that cannot be read, under a name that nothing will write to."""
    stems = itertools.chain([path.stem], (f"{path.stem}-{number}" for number in itertools.count(2)))
    names = (path.with_name(f"{stem}.damaged") for stem in stems)
    aside = next(name for name in names if not name.exists())
    with contextlib.suppress(OSError):
        path.replace(aside)
    return aside
