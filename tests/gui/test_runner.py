import itertools
import subprocess
import sys
import threading
import time

import pytest
import shiboken6
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from shatterlab.engine import labs
from shatterlab.engine.learners import compiled_loops, cores
from shatterlab.gui.bench import runner as threads
from shatterlab.gui.bench.runner import Runner
from shatterlab.gui.widgets.theme import look


def test_work_runs_off_the_gui_thread(prepared, qtbot):
    runner = Runner()
    with qtbot.waitSignal(runner.produced) as caught:
        runner.call(threading.get_ident)
    assert caught.args[0] != threading.get_ident()


def test_an_endless_job_gives_way_and_only_the_newest_waits(prepared, qtbot):
    runner, seen, release = Runner(), [], threading.Event()
    runner.produced.connect(seen.append)

    def endless():
        yield "first"
        release.wait()
        yield from itertools.repeat("stale")

    with qtbot.waitSignal(runner.produced):
        runner.start(endless)
    with qtbot.waitSignal(runner.finished):
        runner.start(lambda: ["skipped"])
        runner.start(lambda: [["a", "list"], {"last": 1}])
        release.set()
    assert seen == ["first", ["a", "list"], {"last": 1}]


def test_work_ends_quietly_when_its_owner_is_deleted(prepared, qtbot):
    owner, release = QObject(), threading.Event()
    runner = Runner(owner)
    runner.start(lambda: itertools.repeat(release.wait()))
    shiboken6.delete(owner)
    release.set()
    qtbot.waitUntil(lambda: not runner.busy)
    runner.join()
    assert runner._thread is None


def test_a_failure_becomes_a_message_over_the_last_picture(user, monkeypatch):
    def broken(scene, earlier):
        raise ZeroDivisionError("oh dear")

    before = user.answer
    with monkeypatch.context() as patch:
        patch.setattr(user.bench, "_run", broken)
        user.type("m", 5)
    assert user.message == "Something went wrong: ZeroDivisionError: oh dear"
    assert user.answer == before
    user.type("m", 6)
    assert (user.message, user.answer[:14]) == ("", "With 6 samples")


def test_long_work_shows_its_progress(user, monkeypatch):
    real, release = labs.run, threading.Event()

    def slow(scene, earlier):
        release.wait()
        yield from real(scene, earlier)

    monkeypatch.setattr(user.bench, "_run", slow)
    user.bench.panel.edit(m=5)
    user.wait_until(user.bench.progress.isVisible)
    assert user.bench.progress.grab().toImage().pixelColor(10, 1) == look.color("accent")
    release.set()
    user.settle()
    assert not user.bench.progress.isVisible()


def test_a_lab_that_is_left_stops_computing_and_finishes_on_return(user):
    left = user.bench
    left.panel.edit(m=100, trials=300_000)
    user.window.show_lab("bounds")
    assert not left.runner.busy
    user.go("interval")
    assert "of 300,000 learners" in user.answer


def test_lent_threads_work_side_by_side_and_pass_on_a_failure(prepared):
    both = threading.Barrier(2, timeout=10)
    cores.share(lambda _: both.wait(), "ab")
    with pytest.raises(ZeroDivisionError):
        cores.share(lambda divisor: 1 / divisor, [1, 0])


def test_a_forest_is_shown_while_the_compiler_works(user, monkeypatch):
    compiled_loops.ready()
    compiler = subprocess.Popen([sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE)
    monkeypatch.setattr(compiled_loops, "_compiled", {})
    monkeypatch.setattr(threads, "_start_compiler", lambda: compiler)
    monkeypatch.setattr(threads.gc, "freeze", lambda: None)
    threads.compile_loops_in_background()
    user.load(lab="forests", trees=8)
    assert (user.position, compiled_loops.is_ready()) == ("Tree 8 of 8", False)
    compiler.stdin.close()
    user.wait_until(lambda: compiled_loops.is_ready() and compiled_loops._wait is None)


def test_a_worker_stays_paused_until_its_first_value_is_painted(prepared, qtbot, monkeypatch):
    events = []

    class Picture(QWidget):
        def paintEvent(self, event):
            time.sleep(0.02)  # a worker that was free would go on meanwhile
            events.append("painted")

    def work():
        yield "first"
        events.append("went on")

    monkeypatch.setattr(threads, "LONGEST_PAUSE", 60)
    qtbot.addWidget(picture := Picture())
    picture.show()
    qtbot.waitUntil(lambda: bool(events))
    events.clear()
    runner = Runner()
    runner.produced.connect(lambda _: picture.update())
    with qtbot.waitSignal(runner.finished):
        runner.start(work)
    assert events[-2:] == ["painted", "went on"]
