"""The real window, for the benchmarks that need it."""

import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from shatterlab.gui.shell import app
from shatterlab.gui.shell.window import Window
from tests.gui.driver import Driver


def open_window():
    if QApplication.instance() is None:
        QApplication([])
        app.prepare()
    window = Window()
    window.show()
    user = Driver(window)
    user.resize(1920, 1080)
    return user


def timed_frame(change):
    """Milliseconds from a change until all that it touched is painted."""
    began = time.perf_counter()
    change()
    QApplication.processEvents()
    QApplication.processEvents()
    return 1000 * (time.perf_counter() - began)


def megabytes():
    """Resident memory. Linux only."""
    line = next(line for line in Path("/proc/self/status").read_text("utf-8").splitlines() if line.startswith("VmRSS"))
    return int(line.split()[1]) * 1024 / 10**6
