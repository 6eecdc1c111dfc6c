import json
import os
import subprocess
import sys
import threading

import numpy as np
import pytest
import shiboken6
from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QImage, QMouseEvent, QPainter

from shatterlab.gui.bench import formula, runner
from shatterlab.gui.plotting import markers
from shatterlab.gui.shell.window import Window
from shatterlab.gui.widgets.theme import look
from tests.gui.driver import LEFT, PLAIN


def test_a_drag_is_one_step_of_undo(user):
    before = user.scene
    user.drag("failures", [25, 0.3], [40, 0.3])
    assert user.scene.m == 40
    user.keys("Ctrl+Z")
    assert user.scene == before
    user.keys("Ctrl+Shift+Z")
    assert user.answer.startswith("With 40 samples")


def test_the_player_steps_by_keys(user):
    user.keys("Home", "Right", "Right", "Right", "Left")
    assert user.position == "Sample 2 of 20"


def test_a_refused_value_is_explained_and_changes_nothing(user):
    user.type("m", "-3")
    assert user.message == "m: should be greater than or equal to 0, not -3"
    assert user.control("m").entry.text() == "20"
    user.type("trials", "2,000")
    assert user.message == ""
    assert "2,000 learners" in user.answer


@pytest.mark.parametrize("shape", ["circle", "square"])
@pytest.mark.parametrize("count", [1, 400])
def test_a_markers_area_is_that_of_its_disc(prepared, shape, count):
    image = QImage(1000, 1000, QImage.Format.Format_RGB32)
    image.fill(0xFFFFFF)
    ys, xs = np.divmod(np.arange(count), 20)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(2, 2)
        ink = look.color("ink")
        markers.draw(painter, 24.0 * xs + 20, 24.0 * ys + 20, np.full(count, 10.0), shape, ink, ink, 0)
    red = np.frombuffer(image.constBits(), np.uint8)[2::4]
    assert (255.0 - red).sum() / (255 - ink.red()) == pytest.approx(count * np.pi * 100, rel=0.02)


def test_the_picture_of_a_replaced_scene_cannot_be_touched(user):
    plot, place = user.card("failures").plot, user.place("failures", [40, 0.3])
    user.bench.panel.edit(epsilon=0.11)
    plot.event(QMouseEvent(QEvent.Type.MouseButtonPress, QPointF(place), QPointF(), LEFT, LEFT, PLAIN))
    plot.event(QMouseEvent(QEvent.Type.MouseButtonRelease, QPointF(place), QPointF(), LEFT, LEFT, PLAIN))
    assert user.scene.m == 20
    user.settle()
    user.click("failures", [40, 0.3])
    assert user.scene.m == 40


def darkest(widget):
    image = widget.grab().toImage().convertedTo(QImage.Format.Format_RGB32)
    return int(np.frombuffer(image.constBits(), np.uint8)[2::4].min())


def test_a_formula_that_is_behind_the_picture_fades_until_it_catches_up(user, monkeypatch):
    typeset, held = formula.typeset, threading.Event()
    monkeypatch.setattr(formula, "typeset", lambda latex: held.wait() and typeset(latex))
    shown = user.bench.view.formula
    inked = darkest(shown)
    user.bench.panel.edit(m=21)
    user.wait_until(lambda: shown.faded)
    assert darkest(shown) > inked + 100
    held.set()
    user.settle()
    assert darkest(shown) == inked


def test_a_field_keeps_the_focus_after_enter_and_undo_is_the_scenes(user):
    user.type("m", 33, enter=False)
    user.keys("Return")
    assert user.control("m").entry.hasFocus()
    user.keys("Ctrl+Z")
    assert user.scene.m == 20


def test_no_event_reaches_a_half_built_window(prepared):
    """Some systems answer a change of a native window at once, so the window must have none until it is built."""
    window = Window()
    assert window.windowHandle() is None
    window.recovery.release()
    runner.stop_all()
    shiboken6.delete(window)


def test_the_player_is_on_a_small_screen_that_enlarges_everything(tmp_path):
    screen = {"name": "only", "x": 0, "y": 0, "width": 1600, "height": 900, "logicalDpi": 96, "logicalBaseDpi": 96}
    (tmp_path / "screens.json").write_text(json.dumps({"screens": [screen]}))
    program = """
from shatterlab.gui.shell import app, startup, window
application = startup.application(screen=True)
app.prepare()
shown = window.Window()
shown.appear()
application.processEvents()
player = shown.bench.player
print(shown.screen().size().height(), player.mapToGlobal(player.rect().bottomRight()).y(), flush=True)
__import__("os")._exit(0)
"""
    environment = os.environ | {"QT_SCALE_FACTOR": "2", "QT_QPA_PLATFORM": "offscreen:configfile=screens.json"}
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, env=environment, capture_output=True, check=True
    )
    screen_height, bottom = map(int, done.stdout.split())
    assert 300 < bottom < screen_height == 450
