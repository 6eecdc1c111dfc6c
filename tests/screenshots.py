"""The manual's pictures, taken by the driver that the tests use."""

import os
import tempfile
from pathlib import Path

from shatterlab.engine import bundled, labs
from shatterlab.gui.bench import runner
from shatterlab.gui.shell import app, startup
from shatterlab.gui.shell.window import Window
from tests.gui.driver import Driver

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
# Where the opening step is not the most telling one: the reweighting of round 7.
POSITIONS = {"boosting": 27}

with tempfile.TemporaryDirectory() as home:
    os.environ["SHATTERLAB_HOME"] = home
    startup.application(screen=False)
    app.prepare()
    user = Driver(Window())
    user.window.preferences.change(welcomed=True)
    user.window.showNormal()
    user.resize(1600, 900)
    IMAGES.mkdir(exist_ok=True)
    for lab in labs.TITLES:
        user.go(lab)
        user.seek(POSITIONS.get(lab))
        user.window.grab().save(str(IMAGES / f"{lab}.png"))
    user.window.files.open(bundled.lessons()[0].path, bundled=True)
    user.settle()
    user.present(1600, 900)
    while not (user.window.course.revealed and user.window.course.index > 2):
        user.keys("PgDown")
    user.seek(user.result.steps)
    user.window.grab().save(str(IMAGES / "lesson.png"))
    user.window.close()
    runner.stop_all()
