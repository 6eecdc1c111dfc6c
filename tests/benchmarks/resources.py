import time

from PySide6.QtCore import QEventLoop, QTimer

from shatterlab.engine import labs
from tests.benchmarks.window import megabytes, open_window


def leave_alone(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def rows():
    user = open_window()
    first = megabytes()
    for lab in labs.TITLES:
        user.go(lab)
    every = megabytes()
    yield (
        "Memory in the opening scenes",
        "under 450 MB",
        f"{first:.0f} MB at the start; {every:.0f} MB with all labs open",
        every < 450,
    )
    leave_alone(5)
    began = time.process_time()
    leave_alone(10)
    spent = time.process_time() - began
    yield "Processor use at rest", "none", f"{1000 * spent:.0f} ms in 10 s", spent < 0.02
