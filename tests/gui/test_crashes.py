import json
import os
import subprocess
import sys

import pytest

from shatterlab.gui.shell import crashes
from shatterlab.gui.shell.startup import LOG_NAME

# The hooks belong to a whole process, so each story has one of its own.
PROGRAM = """
import json, sys, threading, traceback
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox
from shatterlab.gui.shell import crashes

sys.stderr = sys.__stderr__ = None
app, kept, messages = QApplication([]), [], []
app.setQuitOnLastWindowClosed(False)
keep = lambda: kept.append(threading.current_thread().name)
crashes.install(lambda: keep())

def fail(text):
    raise ValueError(text)

def in_a_thread(function):
    thread = threading.Thread(target=function)
    thread.start()
    thread.join()

def dismiss():
    for box in app.topLevelWidgets():
        if isinstance(box, QMessageBox) and box.isVisible():
            messages.append(box.text())
            box.accept()

def play(*steps):
    for _ in range(3):  # what the last step set going, however slow the machine
        app.processEvents()
    if steps:
        QTimer.singleShot(0, steps[0])
        QTimer.singleShot(0, lambda: play(*steps[1:]))
    else:
        dismiss()
        app.quit()

{story}
app.exec()
print(json.dumps([kept, messages]))
"""


@pytest.fixture
def log(tmp_path):
    return tmp_path / "home" / LOG_NAME


def happen(story):
    program, offscreen = PROGRAM.format(story=story), os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    done = subprocess.run([sys.executable, "-c", program], env=offscreen, capture_output=True, timeout=120)
    return json.loads(done.stdout) if done.returncode == 0 else None


def test_a_storm_of_errors_keeps_the_work_and_gets_one_message(log):
    kept, messages = happen(
        "play(*[lambda: fail('every frame')] * 20, dismiss, lambda: in_a_thread(lambda: fail('elsewhere \\u03b5')),"
        "lambda: in_a_thread(lambda: traceback.print_exception(KeyError('from a worker'))))"
    )
    assert kept == ["MainThread"] * 2
    assert len(messages) == 1 and "Your work is kept" in messages[0] and str(log) in messages[0]
    text = log.read_text(encoding="utf-8")
    assert text.count("ValueError: every frame") == 1
    assert "ValueError: elsewhere ε" in text and "from a worker" in text and "Python 3." in text


def test_the_message_does_not_claim_work_that_was_not_kept(log):
    _, (message,) = happen("keep = lambda: fail('keeping failed too')\nplay(lambda: fail('first'))")
    assert "Save your work now" in message and "kept" not in message
    assert "keeping failed too" in log.read_text(encoding="utf-8")


def test_a_hard_crash_is_logged_and_told_once_at_the_next_start(log):
    assert happen("import faulthandler\ndef deep_down(): faulthandler._sigsegv()\nplay(deep_down)") is None
    assert "deep_down" in log.read_text(encoding="utf-8")
    assert "stopped unexpectedly" in happen("play(int)")[1][0]
    assert happen("play(int)") == [[], []]


def test_the_log_stays_small_and_keeps_the_newest_lines(tmp_path):
    log = crashes.Log([tmp_path])
    for number in range(3000):
        log.append(f"{number:>999}\n")
        assert log.path.stat().st_size <= crashes.MOST_BYTES
    assert log.path.read_text("utf-8").split()[-200:] == [str(number) for number in range(2800, 3000)]


def test_the_log_goes_where_it_can_be_written_or_nowhere(tmp_path):
    (tmp_path / "file").touch()
    assert crashes.Log([tmp_path / "file" / "home", tmp_path]).path == tmp_path / LOG_NAME
    nowhere = crashes.Log([tmp_path / "file" / "home"])
    assert (nowhere.path, nowhere.write("text"), nowhere.ends_in_a_crash()) == (None, 4, False)
