import gc

import pytest
import shiboken6

from shatterlab.gui.bench import runner
from shatterlab.gui.shell import app
from shatterlab.gui.shell.window import Window
from shatterlab.gui.widgets.theme import look
from tests.gui.driver import Driver


@pytest.fixture(scope="session")
def prepared(qapp):
    return app.prepare()


@pytest.fixture
def start(prepared, qtbot):
    """Start the app, as often as a test likes."""
    windows = []

    def started():
        window = Window()
        windows.append(window)
        window.resize(1600, 900)
        window.show()
        window.activateWindow()
        qtbot.waitExposed(window)
        driver = Driver(window)
        driver.settle()
        return driver

    yield started
    runner.stop_all()
    for window in filter(shiboken6.isValid, windows):
        window.recovery.release()
        shiboken6.delete(window)
    look.change("light", 1.0)
    look.motion = True
    gc.collect()


@pytest.fixture
def user(start):
    """Someone in front of a 1600×900 window."""
    return start()
