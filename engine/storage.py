"""Writing a file so that it is either whole or untouched."""

import contextlib
import errno
import os
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path

from .scene import Refusal


def write(path: Path, content: bytes | Iterable[bytes]) -> None:
    """The content takes the place of `path` only once all of it is on the disk."""
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.with_name(f".{secrets.token_hex(6)}.part")
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError(errno.EACCES, "it is read-only" if target.is_file() else "it is not an ordinary file")
        with draft.open("xb") as file:
            file.writelines([content] if isinstance(content, bytes) else content)
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(OSError):  # there is no earlier file, or this disk knows no permissions
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {error.strerror}") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
