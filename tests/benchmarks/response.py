import os
import subprocess
import sys
import tempfile
import time
from statistics import median

from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from shatterlab.engine import labs
from shatterlab.gui.controls.rows import ChoiceRow, NumberRow
from tests.benchmarks.window import open_window

BARE = """
import os, pyqtgraph as pg
app = pg.mkQApp()
class Plot(pg.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        os._exit(0)
plot = Plot()
plot.plot([1, 3, 2])
plot.resize(1600, 900)
plot.show()
app.exec()
"""
OURS = """
import os
from shatterlab import main
from PySide6.QtCore import QTimer
from shatterlab.gui.plotting.plot import Plot
paint = Plot._paint
def painted(self, painter):
    paint(self, painter)
    if self.canvas:
        QTimer.singleShot(0, lambda: os._exit(0))
Plot._paint = painted
main.main([])
"""


def seconds_to_run(program):
    with tempfile.TemporaryDirectory() as home:
        began = time.perf_counter()
        subprocess.run([sys.executable, "-c", program], env=os.environ | {"SHATTERLAB_HOME": home}, check=True)
        return time.perf_counter() - began


def response(user, row):
    """Milliseconds from moving a control by one notch until the first picture of the new scene is painted."""
    before, began = user.scene, time.perf_counter()
    if isinstance(row, NumberRow):
        row.slider.setValue(row.slider.value() + (1 if row.slider.value() < row.slider.maximum() else -1))
    else:
        row.menu.activated.emit((row.menu.currentIndex() + 1) % row.menu.count())
    while not user.bench.current:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QApplication.processEvents()
    spent = 1000 * (time.perf_counter() - began)
    user.settle()
    user.bench.document.replace(before)
    user.settle()
    return spent


def rows():
    runs = [(seconds_to_run(BARE), seconds_to_run(OURS)) for _ in range(7)]
    bare, ours = map(median, zip(*runs, strict=True))
    measured = f"{ours / bare:.2f}× ({ours:.2f} s against {bare:.2f} s)"
    yield (
        "From the command to the first computed picture",
        "at most 2× a bare pyqtgraph window",
        measured,
        ours <= 2 * bare,
    )

    user = open_window()
    for lab, title in labs.TITLES.items():
        user.go(lab)
        rows = [r for r in user.bench.controls.rows.values() if isinstance(r, ChoiceRow | NumberRow) and r.isEnabled()]
        rows = [row for row in rows if isinstance(row, ChoiceRow) or row.control.slider]
        times = {row.control.label: median(response(user, row) for _ in range(3)) for row in rows}
        slowest = max(times, key=times.get)
        measured = f"{median(times.values()):.0f} ms; slowest {times[slowest]:.0f} ms ({slowest})"
        yield f"From a control to the first new picture: {title}", "100 ms", measured, times[slowest] <= 100
