"""Reading tables beside pandas; editing, saving and opening a large one; and its memory in the window."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas

from shatterlab.engine import labs, scenefile
from shatterlab.engine.tables import cells

IN_THE_WINDOW = """
import resource, sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from shatterlab.engine import labs
from shatterlab.gui.bench import runner
from shatterlab.gui.shell.app import prepare
from shatterlab.gui.shell.window import Window

def settle():
    while app.processEvents() or not runner.all_idle():
        app.thread().msleep(5)

app = QApplication([])
prepare()
window = Window()
window.show()
window.files.tables.open(Path(sys.argv[1]), labs.opening_scene("boosting").edit(rounds=5))
settle()
window.files.tables.dialog.use.click()
settle()
assert window.bench.document.scene.data.width == 998
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6))
"""


def _timed(work):
    start = time.process_time()
    value = work()
    return value, time.process_time() - start


def _numbers(rows, features):
    values = np.random.default_rng(0).normal(size=(rows, features)).round(5)
    return pandas.DataFrame(values).add_prefix("f").assign(label=(values[:, 0] > 0).astype(int))


def _mixed(rows):
    chance, table = np.random.default_rng(1), _numbers(rows, 5)
    table.loc[chance.random(rows) < 0.05, "f1"] = np.nan
    table.insert(0, "name", [f"Smith, {number:x}x" for number in range(rows)])
    for place, values in enumerate((("north", "south", "east"), ("TRUE", "FALSE"), list("abcdefgh"), range(90))):
        table.insert(2 * place + 1, f"c{place}", chance.choice(values, rows))
    return table.assign(label=np.where(table["label"], "yes", "no"))


def _labelled(rows, features):
    table = _numbers(rows, features)
    return table.assign(label=np.where(table["label"], "benign", "malignant"))


def _read(path):
    cells.is_number.cache_clear()  # as for a table that is new
    return labs.opening_scene("forests").edit(data={"file": path.name}).with_tables(path.parent)


def rows() -> Iterator[tuple[str, str, str, bool]]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        european = {"sep": ";", "decimal": ","}
        for name, table, form, target in (
            ("60,000 × 25 numbers with a text label", _labelled(60_000, 25), {}, 2.5),
            ("100,000 × 10 numbers", _numbers(100_000, 10), {}, 3),
            ("2,000 × 999 numbers", _numbers(2000, 999), {}, 3),
            ("100,000 × 10 with text and gaps", _mixed(100_000), {}, 3),
            ("50,000 × 20 with semicolons and decimal commas", _labelled(50_000, 20), european, 3),
        ):
            table.to_csv(path, index=False, **form)
            turns = partial(_read, path), partial(pandas.read_csv, path, **form)
            ours, theirs = np.min([[_timed(work)[1] for work in turns] for _ in range(5)], axis=0)
            found = f"{ours / theirs:.1f}× ({ours:.2f} s)"
            yield f"Read a CSV table of {name}", f"{target}× pandas.read_csv", found, ours <= target * theirs
        _numbers(200_000, 10).to_csv(path, index=False)
        scene = _read(path)
        _, editing = _timed(lambda: [scene.edit(seed=seed) == scene for seed in range(100)])
        yield "Edit a scene that holds 200,000 × 10 numbers", "1 ms", f"{editing * 10:.2f} ms", editing <= 0.1
        saved, saving = _timed(lambda: scenefile.dumps(scene))
        yield "Save that scene", "5 s", f"{saving:.1f} s", saving <= 5
        opened, opening = _timed(lambda: scenefile.parse(scenefile.decode(saved)))
        yield "Open it again", "5 s", f"{opening:.1f} s", opening <= 5 and opened == scene
        if sys.platform != "win32":
            yield _memory(path)


def _memory(path):
    with path.open("w") as file:
        for row in np.random.default_rng(2).integers(0, 256, (19_990, 998)):
            print(",".join(map(str, row.tolist())), int(row[:3].sum() > 382), sep=",", file=file)
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "SHATTERLAB_HOME": str(path.parent)}
    peak = float(subprocess.check_output([sys.executable, "-c", IN_THE_WINDOW, path], env=environment))
    size = path.stat().st_size / 1e6
    return f"Peak memory of the window that boosts 19,990 × 999 ({size:.0f} MB)", "1 GB", f"{peak:.2f} GB", peak < 1
