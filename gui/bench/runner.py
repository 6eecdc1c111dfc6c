"""The only threads. A runner has one job running and the newest one waiting."""

import gc
import sys
import threading
import time
import traceback
import weakref
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial, wraps
from typing import Any, ParamSpec, TypeVar

import shiboken6
from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer, Signal

from shatterlab.engine.scene import Refusal

P = ParamSpec("P")
T = TypeVar("T")
Work = Callable[[], Iterable[Any]]

DELIVERIES_A_SECOND = 30
LONGEST_PAUSE = 0.1  # seconds
PATIENCE = 250  # milliseconds that a newer job waits for a step that cannot be interrupted
_NOTHING = object()
_runners: "weakref.WeakSet[Runner]" = weakref.WeakSet()


@dataclass
class _Job:
    work: Work
    delay: float
    superseded: bool = False
    cancelled: bool = False
    has_posted: bool = False
    go_on: threading.Event = field(default_factory=threading.Event)  # set once there is no reason to wait


class _Courier(QObject):
    """Carries calls to the GUI thread. A worker cannot use its runner's signals, which may be deleted at any time."""

    posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def _call(self, call: Callable[[], None]) -> None:
        call()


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
        self._running: _Job | None = None
        self._unread = 0
        self._thread: threading.Thread | None = None
        self._straggler: threading.Thread | None = None
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE)
        self._patience.timeout.connect(self._overtake)
        _runners.add(self)

    @property
    def busy(self) -> bool:
        return self._newest is not None

    def start(self, work: Work, delay: float = 0) -> None:
        """With a delay in seconds, work that is superseded meanwhile never begins."""
        with self._lock:
            if self._newest:
                self._newest.superseded = True
                self._newest.go_on.set()
            self._newest = self._waiting = _Job(work, delay)
            if self._thread is None:
                self._start_thread()
            else:
                self._patience.start()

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
        for thread in filter(None, (self._thread, self._straggler)):
            thread.join(seconds)

    def _start_thread(self) -> None:
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def _overtake(self) -> None:
        """Leave a long step, such as a large tree, to end unheard. Only one at a time, since each holds its memory."""
        with self._lock:
            if self._waiting is None:
                return
            if self._running and self._running.has_posted and not (self._straggler and self._straggler.is_alive()):
                self._running.cancelled = True
                self._straggler, self._running = self._thread, None
                self._start_thread()
            else:
                self._patience.start()

    def _serve(self) -> None:
        while True:
            with self._lock:
                if self._thread is not threading.current_thread():
                    return
                job = self._running = self._waiting
                self._waiting = None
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
                job.has_posted = True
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
            QTimer.singleShot(0, _courier, job.go_on.set)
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


def _collect_garbage() -> None:
    due = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
    if due[0]:
        gc.collect(2 if due[2] else 1 if due[1] else 0)


def one_at_a_time(function: Callable[P, T]) -> Callable[P, T]:
    """For a library that two threads must not enter together."""
    lock = threading.Lock()

    @wraps(function)
    def locked(*args: P.args, **kwargs: P.kwargs) -> T:
        with lock:
            return function(*args, **kwargs)

    return locked
