import json

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QMessageBox

from shatterlab.engine import labs
from shatterlab.gui.shell.preferences import home
from shatterlab.gui.shell.thumbnail import Thumbnail


def test_a_saved_scene_spells_out_every_field_and_opens_again(user, tmp_path):
    user.type("m", 33)
    assert "•" in user.window.windowTitle()
    user.keys("Ctrl+S")
    user.name_file(tmp_path / "mine")
    saved = json.loads((tmp_path / "mine.json").read_text("utf-8"))
    assert (saved["format"], saved["m"]) == (1, 33)
    assert set(saved) == set(type(user.scene).model_fields)
    assert user.window.windowTitle() == "mine.json – Shatterlab"
    user.keys("Ctrl+R")
    assert user.scene == labs.opening_scene("interval")
    user.keys("Ctrl+O")
    user.name_file(tmp_path / "mine.json")
    user.reply("Don't save")
    assert user.result.scene.m == 33
    assert user.window.preferences.now.recent == (str(tmp_path / "mine.json"),)


@pytest.fixture
def other_scene(tmp_path):
    path = tmp_path / "other.json"
    path.write_text('{"lab": "interval", "m": 7}')
    return path


def test_opening_over_unsaved_work_asks_first(user, other_scene, tmp_path):
    user.type("m", 33)
    user.window.files.open(other_scene)
    user.settle()
    assert isinstance(user.dialog, QMessageBox)
    user.reply("Cancel")
    assert user.scene.m == 33
    user.window.files.open(other_scene)
    user.settle()
    user.reply("Save")
    user.name_file(tmp_path / "kept.json")
    assert json.loads((tmp_path / "kept.json").read_text("utf-8"))["m"] == 33
    assert user.scene.m == 7


def test_undoing_an_open_does_not_aim_save_at_the_opened_file(user, other_scene):
    user.window.files.open(other_scene)
    user.settle()
    user.keys("Ctrl+Z")
    assert (user.scene.m, user.bench.document.path) == (20, None)


def test_a_dropped_file_opens(user, other_scene):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(other_scene)])
    plain = Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, content, Qt.MouseButton.LeftButton, plain))
    user.settle()
    assert user.result.scene.m == 7


def test_a_bad_file_is_explained_and_the_scene_stays(user, tmp_path):
    (path := tmp_path / "bad.json").write_text('{"lab": "interval",')
    before = user.scene
    user.window.files.open(path)
    user.settle()
    assert user.message.startswith("bad.json: is not JSON")
    assert user.scene is before


def test_quitting_keeps_unsaved_work_for_the_next_start(start):
    first = start()
    first.type("m", 33)
    first.keys("Home", "Right", "Right", "Alt+2", "Ctrl+Q")
    assert not first.window.isVisible()
    second = start()
    assert (second.scene.m, second.bench.playhead.step) == (33, 2)
    assert second.bench.document.modified
    assert second.window.preferences.now.theme == "dark"


def test_work_is_on_disk_soon_after_a_change_without_quitting(start):
    first = start()
    first.type("m", 33)
    path = home() / "recovery" / "interval.json"
    first.wait_until(lambda: path.exists() and json.loads(path.read_text("utf-8"))["m"] == 33)
    first.settle()
    first.window.recovery.release()  # as the end of its process would
    assert start().scene.m == 33


def test_a_second_window_asks_before_it_drops_work(start):
    start()
    second = start()
    second.type("m", 33)
    second.keys("Ctrl+Q")
    second.reply("Cancel")
    assert second.window.isVisible()
    second.keys("Ctrl+Q")
    second.reply("Don't save")
    assert not second.window.isVisible()


@pytest.mark.parametrize("rubbish", [b"", b"\x00\xff\xfe junk", b'{"theme": 3, "lab": [], "m": -1}'])
def test_damaged_settings_and_recovery_files_do_not_stop_the_start(start, rubbish):
    (home() / "recovery").mkdir(parents=True)
    for name in ("preferences.json", "recovery/whereabouts.json", "recovery/interval.json"):
        (home() / name).write_bytes(rubbish)
    user = start()
    assert user.result.scene.m == 20
    assert "interval.damaged" in user.message
    assert (home() / "recovery" / "interval.damaged").read_bytes() == rubbish
    assert (home() / "preferences.damaged").read_bytes() == rubbish


def test_an_example_is_pictured_before_it_is_opened(user):
    user.keys("Ctrl+Shift+O", "Down")
    thumbnail = user.dialog.findChild(Thumbnail)
    promised, picture = thumbnail.accessibleDescription(), thumbnail.image
    user.keys("Up")
    assert thumbnail.image != picture
    user.keys("Down")
    user.reply("Open")
    assert user.answer == promised
