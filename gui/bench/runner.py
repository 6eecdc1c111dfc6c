"""The only threads. A runner has one job running and the newest one waiting."""

import atexit
import contextlib
import ctypes
import gc
import linecache
import os
import platform
import subprocess
import sys
import threading
import time
import traceback
import weakref
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import shiboken6
from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer, Signal

from shatterlab.engine.learners import compiled_loops, cores
from shatterlab.engine.resources import RESOURCES
from shatterlab.engine.scene import Refusal

Computation = Callable[[], Iterable[Any]]

DELIVERIES_A_SECOND = 30
LONGEST_PAUSE = 0.1  # seconds
_NOTHING = object()
_runners: "weakref.WeakSet[Runner]" = weakref.WeakSet()


@dataclass
class _Job:
    work: Computation
    delay: float
    superseded: bool = False
    cancelled: bool = False
    go_on: threading.Event = field(default_factory=threading.Event)  # set once there is no reason to wait


class _Courier(QObject):
    """Carries calls to the GUI thread. A worker cannot use its runner's signals, which may be deleted at any time."""

    posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.posted.connect(self._call, Qt.ConnectionType.QueuedConnection)
        self._after_painting: list[Callable[[], None]] = []

    def _call(self, call: Callable[[], None]) -> None:
        call()

    def call_after_painting(self, call: Callable[[], None]) -> None:
        """Qt paints on an event of low priority, which a timer of 0 would overtake."""
        self._after_painting.append(call)
        QCoreApplication.postEvent(self, QEvent(QEvent.Type.User), Qt.EventPriority.LowEventPriority.value - 1)

    def customEvent(self, event: QEvent) -> None:
        self._after_painting.pop(0)()


_courier = _Courier()


class Runner(QObject):
    """Runs a generator off the GUI thread and passes on what it yields, at most 30 times a second.

    A job that gives way to a newer one still passes on its first value, since otherwise a steady drag
    would draw nothing. Work must not touch, or hold the last reference to, any widget.
    """

    produced = Signal(object)
    failed = Signal(str)
    finished = Signal()  # the newest job has ended, well or badly

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._lock = threading.Lock()
        self._newest: _Job | None = None
        self._waiting: _Job | None = None
        self._unread = 0
        self._thread: threading.Thread | None = None
        _runners.add(self)

    @property
    def busy(self) -> bool:
        return self._newest is not None

    def start(self, work: Computation, delay: float = 0) -> None:
        """With a delay in seconds, work that is superseded meanwhile never begins."""
        with self._lock:
            if self._newest:
                self._newest.superseded = True
                self._newest.go_on.set()
            self._newest = self._waiting = _Job(work, delay)
            if self._thread is None:
                self._thread = threading.Thread(target=self._serve, daemon=True)
                self._thread.start()

    def call(self, function: Callable[[], object]) -> None:
        """Run work that has no partial results. Only the newest call's value is passed on."""
        self.cancel()
        self.start(lambda: (function(),))

    def cancel(self) -> None:
        with self._lock:
            if self._newest:
                self._newest.superseded = self._newest.cancelled = True
                self._newest.go_on.set()
            self._newest = self._waiting = None

    def join(self, seconds: float | None = None) -> None:
        if thread := self._thread:
            thread.join(seconds)

    def _serve(self) -> None:
        while True:
            with self._lock:
                job, self._waiting = self._waiting, None
                if job is None:
                    self._thread = None
                    return
            try:
                self._post(job, self._work_through(job), True)
            except Exception as error:
                if not isinstance(error, Refusal | OSError):
                    traceback.print_exc()
                self._post(job, error.with_traceback(None), True)

    def _work_through(self, job: _Job) -> object:
        """Returns the last value, if it has not been posted."""
        if job.delay and job.go_on.wait(job.delay):
            return _NOTHING
        unsent, sent_at = _NOTHING, None
        for value in job.work():
            unsent, now = value, time.perf_counter()
            if sent_at is None or (now - sent_at > 1 / DELIVERIES_A_SECOND and not self._unread):
                self._post(job, value, False)
                # The first picture comes sooner if the GUI thread has the interpreter to itself meanwhile.
                job.go_on.wait(LONGEST_PAUSE)
                job.go_on.set()
                unsent, sent_at = _NOTHING, now
            if job.superseded:
                return _NOTHING
        return unsent

    def _post(self, job: _Job, value: object, ended: bool) -> None:
        if not job.cancelled:
            with self._lock:
                self._unread += 1
            _courier.posted.emit(partial(self._deliver, job, value, ended))

    def _deliver(self, job: _Job, value: object, ended: bool) -> None:
        if not shiboken6.isValid(self):  # its dialog has been closed
            self.cancel()
        with self._lock:
            self._unread -= 1
        newest = job is self._newest
        if job.cancelled or self._newest is None:
            return
        if ended and newest:
            self._newest = None
        if isinstance(value, Exception):
            if newest:
                self.failed.emit(describe(value))
        elif value is not _NOTHING:
            self.produced.emit(value)
        if not job.go_on.is_set():
            _courier.call_after_painting(job.go_on.set)
        if ended and newest and not self.busy:
            self.finished.emit()


def describe(error: Exception) -> str:
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this. Try fewer points, rounds or trials."
    return f"Something went wrong: {type(error).__name__}: {error}"


def all_idle() -> bool:
    return not any(runner.busy for runner in _runners)


def stop_all() -> None:
    for runner in list(_runners):
        runner.cancel()
    for runner in list(_runners):
        runner.join(2)  # a library call that cannot be interrupted must not hold up quitting


def make_safe_for_workers(app: QCoreApplication) -> None:
    # A worker that holds the interpreter for the default 5 ms at a time starves painting.
    sys.setswitchinterval(0.0002)
    # A collection on a worker could destroy a QObject there, which crashes. So only this thread collects.
    gc.freeze()
    gc.disable()
    timer = QTimer(app, interval=2000, timerType=Qt.TimerType.VeryCoarseTimer)
    timer.timeout.connect(_collect_garbage)
    timer.start()
    app.aboutToQuit.connect(stop_all)
    atexit.register(stop_all)  # a command ends without that signal
    cores.lend(_side_by_side)


def _side_by_side(job: Callable[[Any], None], items: Sequence[Any]) -> list[None]:
    """Threads of each call's own, so that two workers never wait for each other's."""
    errors: list[Exception] = []

    def guarded(item: object) -> None:
        try:
            job(item)
        except Exception as error:
            errors.append(error)

    threads = [threading.Thread(target=guarded, args=(item,), daemon=True) for item in items[1:]]
    for thread in threads:
        thread.start()
    guarded(items[0])
    for thread in threads:
        thread.join()
    if errors:
        raise errors.pop()
    return []


def compile_loops_in_background() -> None:
    """Get the tree learners' machine code without holding up the window. Until it is there, they run as plain Python.

    Compiling would hold the interpreter for seconds. So a child process fills the cache, and a thread then reads it.
    """
    if compiled_loops.is_ready():
        return
    child: subprocess.Popen[bytes] | None = None
    quitting, filled = threading.Event(), threading.Event()

    def load() -> None:
        nonlocal child
        try:
            with contextlib.suppress(OSError), _start_compiler() as child:
                child.wait()
            filled.set()
            if not quitting.is_set():
                compiled_loops.ready()
                # numba's objects would treble the time of each full collection.
                _courier.posted.emit(gc.freeze)
        finally:
            filled.set()
            compiled_loops.expect(None)

    def stop() -> None:
        quitting.set()
        if child:
            child.kill()
        thread.join(5)

    compiled_loops.expect(filled.wait)
    thread = threading.Thread(target=load, daemon=True)
    thread.start()
    if app := QCoreApplication.instance():
        app.aboutToQuit.connect(stop)


def _start_compiler() -> "subprocess.Popen[bytes]":
    program = [sys.executable] if getattr(sys, "frozen", False) else [sys.executable, str(RESOURCES.parent / "main.py")]
    flags = getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0) | getattr(subprocess, "CREATE_NO_WINDOW", 0)
    nowhere = subprocess.DEVNULL
    child = subprocess.Popen(
        [*program, "--compile-loops"], stdin=nowhere, stdout=nowhere, stderr=nowhere, creationflags=flags
    )
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, child.pid, 5)  # any lower, and a busy machine would starve it
    return child


def _collect_garbage() -> None:
    due = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
    if due[0]:
        gc.collect(2 if due[2] else 1 if due[1] else 0)


def release_free_memory() -> None:
    linecache.clearcache()  # PySide reads the source of every module that is imported, which stays here
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)  # this allocator's pool of what workers have freed grows with every run
