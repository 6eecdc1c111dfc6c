"""Writing a file so that it is either whole or untouched."""

import contextlib
import errno
import hashlib
import itertools
import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from .scene import Refusal


class Origin(NamedTuple):
    """A file, and what it held when it was last read or written."""

    path: Path
    digest: str | None

    @classmethod
    def of(cls, path: Path) -> "Origin":
        try:
            with path.open("rb") as file:
                return cls(path.absolute(), hashlib.file_digest(file, "sha256").hexdigest())
        except OSError:
            return cls(path.absolute(), None)

    def changed(self) -> bool:
        """Whether writing there would destroy what something else has written since."""
        return self.path.is_file() and Origin.of(self.path).digest != self.digest


def spare(path: Path, inputs: Iterable[Path]) -> None:
    """Refuse to write over a file that is being read, by whatever name or link."""
    for other in inputs:
        with contextlib.suppress(OSError):
            if path.samefile(other):
                raise Refusal(f"{path.name}: would replace {other.name}, which is an input; choose another name")


def write(path: Path, content: bytes | Iterable[bytes]) -> Origin:
    """The content takes the place of `path` only once all of it is on the disk."""
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.with_name(f".{secrets.token_hex(6)}.part")
    digest = hashlib.sha256()
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError(errno.EACCES, "it is read-only" if target.is_file() else "it is not an ordinary file")
        with draft.open("xb") as file:
            for piece in [content] if isinstance(content, bytes) else content:
                file.write(piece)
                digest.update(piece)
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(OSError):  # there is no earlier file, or this disk knows no permissions
            shutil.copymode(target, draft)
        _replace(draft, target)
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {error.strerror}") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
    return Origin(path.absolute(), digest.hexdigest())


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
    names = (path.with_name(f"{path.stem}{f'-{n}' * (n > 1)}.damaged") for n in itertools.count(1))
    aside = next(name for name in names if not name.exists())
    with contextlib.suppress(OSError):
        path.replace(aside)
    return aside
