"""A student's file, in a process of its own and under a time limit. This guards against slips, and is no sandbox."""

import threading
import time
from pathlib import Path
from typing import Any

from shatterlab.engine import opening, storage
from shatterlab.engine.checker.checking import FatalFault

from .calling import Reply
from .processes import Child, ChildEnded

MOST_BYTES = 10_000_000
# As multiples of the limit for one call. Loading the file, or a call that imports a large library, may take longer.
LOADING, IN_ALL = 3, 12
GRACE = 2  # seconds for the child to say where it was stopped, before it is killed


class StudentFile:
    def __init__(self, path: Path, time_limit: float) -> None:
        with opening.naming(path):
            self._source = storage.read_bytes(path, MOST_BYTES)
        self._path, self._time_limit = path.absolute(), time_limit
        self._deadline = time.monotonic() + IN_ALL * time_limit
        self._child = Child("student")

    def close(self) -> None:
        self._child.stop()

    def load(self, name: str) -> Reply:
        return self._ask((self._path, self._source, name), LOADING * self._time_limit, "Your file")

    def call(self, arguments: dict[str, Any]) -> Reply:
        if time.monotonic() > self._deadline:
            raise FatalFault(f"Your function is too slow: all its calls may take {IN_ALL * self._time_limit:g} s.")
        return self._ask(arguments, self._time_limit, "Your function")

    def _ask(self, request: object, seconds: float, subject: str) -> Reply:
        started, killer = time.monotonic(), threading.Timer(LOADING * self._time_limit + GRACE, self._child.kill)
        killer.start()
        try:
            reply: Reply = self._child.ask((request, seconds))
        except ChildEnded:
            if time.monotonic() - started < seconds:
                status = self._child.process.returncode
                raise FatalFault(f"{subject} ended Python itself, with exit status {status}.") from None
            reply = Reply(interrupted_at="")
        finally:
            killer.cancel()
        if reply.interrupted_at is not None:
            raise FatalFault(
                f"{subject} was stopped{reply.interrupted_at}, at the time limit of {seconds:g} s. "
                "Is there an endless loop?"
            )
        return reply
