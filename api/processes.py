"""A second Shatterlab process, which answers requests over its standard input and output."""

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

Role = Literal["pictures", "window", "student"]


class ChildEnded(Exception):
    """The process ended without an answer. The message is the last that it wrote to standard error."""


class Child:
    def __init__(self, role: Role) -> None:
        program = [sys.executable]
        if not getattr(sys, "frozen", False):
            program.append(str(Path(__file__).resolve().parents[1] / "main.py"))
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115  (a pipe that nobody reads would fill up)
        # In a session of its own, it does not get the Ctrl+C that is meant for the caller.
        self.process = subprocess.Popen(
            [*program, "--child", role],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._errors, start_new_session=True,
        )  # fmt: skip

    def ask(self, request: object) -> Any:
        assert self.process.stdin and self.process.stdout
        try:
            pickle.dump(request, self.process.stdin)
            self.process.stdin.flush()
            return pickle.load(self.process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.process.wait()
            self._errors.seek(0)
            errors = self._errors.read().decode(errors="replace").strip()[-2000:]
            self.disconnect()
            raise ChildEnded(errors.removeprefix("shatterlab: ")) from None
        except BaseException:  # after Ctrl+C, its late answer would be taken for that of the next request
            self.stop()
            raise

    def kill(self) -> None:
        """End it, with any processes that it has started."""
        if sys.platform == "win32":
            self.process.kill()
        elif self.process.returncode is None:
            with contextlib.suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)

    def stop(self) -> None:
        self.kill()
        self.process.wait()
        self.disconnect()

    def disconnect(self) -> None:
        for stream in filter(None, (self.process.stdin, self.process.stdout, self._errors)):
            with contextlib.suppress(OSError):
                stream.close()


class Parent:
    """The child's end. It takes standard input and output for itself, so that nothing else can use them."""

    def __init__(self) -> None:
        self._requests, self._replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 0)
        os.dup2(nowhere, 1)

    def request(self) -> Any:
        return pickle.load(self._requests)

    def requests(self) -> Iterator[Any]:
        """This process ends as soon as the parent does, even in the middle of its work."""
        waiting = queue.SimpleQueue[object]()

        def listen() -> None:
            try:
                while True:
                    waiting.put(self.request())
            finally:
                os._exit(0)

        threading.Thread(target=listen, daemon=True).start()
        while True:
            yield waiting.get()

    def reply(self, answer: object) -> None:
        pickle.dump(answer, self._replies)
        self._replies.flush()
