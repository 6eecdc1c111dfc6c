"""Loads a student's file, and calls its function for each case that the parent sends."""

import _thread
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

from shatterlab.api import calling
from shatterlab.api.calling import Reply
from shatterlab.api.processes import Parent


def serve() -> None:
    parent = Parent()
    requests = parent.requests()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    (path, source, name), seconds = next(requests)
    module = _module_for(path)

    def load() -> None:
        exec(compile(source, str(path), "exec"), vars(module))

    reply = _within(seconds, lambda: calling.guarded(load, str(path), "Your file"), path)
    function = getattr(module, name, None)
    if b"\0" in source:  # PowerShell's > writes UTF-16, which Python does not read
        reply = Reply(fault=f"{path.name} holds null bytes, as a file in UTF-16 does. Save it as UTF-8.")
    elif not reply.fault and not callable(function):
        reply = Reply(fault=f"{path.name} defines no function named {name}. `--starter` prints a file to fill in.")
    parent.reply(reply)
    for arguments, seconds in requests:
        assert callable(function)
        parent.reply(_within(seconds, lambda: calling.call(function, arguments, str(path)), path))  # noqa: B023


def _module_for(path: Path) -> ModuleType:
    """As if the file were imported: it finds its neighbours, and what is under `__main__` does not run."""
    module = sys.modules["submission"] = ModuleType("submission")
    module.__file__ = str(path)
    sys.path.insert(0, str(path.parent))
    sys.argv = [str(path)]
    sys.dont_write_bytecode = True
    os.environ["MPLBACKEND"] = "Agg"  # or pyplot.show() would wait for its window to be closed
    return module


def _within(seconds: float, work: Callable[[], Reply], path: Path) -> Reply:
    done, main = threading.Event(), threading.get_ident()

    def watch() -> None:
        while not done.wait(seconds):
            # A function may import a large library when it is first called. Only the parent limits that.
            frames = traceback.walk_stack(sys._current_frames()[main])
            if not any(frame.f_code.co_name == "_find_and_load" for frame, _ in frames):
                _thread.interrupt_main()
                return

    threading.Thread(target=watch, daemon=True).start()
    try:
        return work()
    except KeyboardInterrupt as interrupt:
        return Reply(interrupted_at=calling.place_of(interrupt, str(path)))
    finally:
        done.set()
