"""Reading, editing, saving and opening a table of 200,000 rows."""

import io
import time
from collections.abc import Iterator

import numpy as np

from shatterlab.engine import labs, scenefile
from shatterlab.engine.tables import preview
from shatterlab.engine.tables.grid import finish


def _timed(work):
    start = time.process_time()
    value = work()
    return value, time.process_time() - start


def rows() -> Iterator[tuple[str, str, str, bool]]:
    values = np.random.default_rng(0).normal(size=(200_000, 11))
    values[:, -1] = values[:, 0] > 0
    file = io.BytesIO()
    np.savetxt(file, values, "%.6g", ",")
    request = preview.Request(preview.Source(file.getvalue().decode()), 1000)
    into = labs.opening_scene("forests")
    scene, reading = _timed(lambda: finish(preview.scene(request, None, into, 0)))
    yield "Read a CSV table of 200,000 rows × 10 features", "5 s", f"{reading:.1f} s", reading <= 5
    _, editing = _timed(lambda: [scene.edit(seed=seed) == scene for seed in range(100)])
    yield "Edit a scene that holds it", "1 ms", f"{editing * 10:.2f} ms", editing <= 0.1
    saved, saving = _timed(lambda: scenefile.dumps(scene))
    yield "Save that scene", "5 s", f"{saving:.1f} s", saving <= 5
    opened, opening = _timed(lambda: scenefile.parse(scenefile.decode(saved)))
    yield "Open it again", "5 s", f"{opening:.1f} s", opening <= 5 and opened == scene
