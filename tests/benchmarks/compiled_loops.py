"""What the compiled loops cost at a first start, and at the later ones."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import count

import numpy as np

from shatterlab.engine.learners import compiled_loops
from shatterlab.gui.bench import runner
from tests.benchmarks.measuring import Row
from tests.benchmarks.window import open_window, timed_frame

READY = """
import time, numpy
from shatterlab.engine.learners import compiled_loops
from tests.benchmarks.window import megabytes
start, before = time.process_time(), megabytes()
compiled_loops.ready()
print(time.process_time() - start, megabytes() - before)
"""


def _alone() -> Row:
    outputs = [subprocess.check_output([sys.executable, "-c", READY]) for _ in range(2)]
    (first, _), (later, memory) = (map(float, output.split()) for output in outputs)
    measured = f"{first:.1f} s to compile; {later:.2f} s and {memory:.0f} MB to load"
    return "Readying the compiled loops", "1 s from the cache", measured, later < 1


def _in_the_window() -> Iterator[Row]:
    user = open_window()
    user.go("interval")
    positions = (step % 200 / 10 for step in count())

    def frame() -> float:
        return timed_frame(lambda: user.bench.playhead.seek(next(positions)))

    idle = [frame() for _ in range(200)]
    runner.compile_loops_in_background()
    for lab in ("boosting", "forests"):
        start = time.perf_counter()
        user.go(lab)
        taken, meanwhile = time.perf_counter() - start, not compiled_loops.is_ready()
        yield (
            f"Opening {lab} to its last result while the loops compile",
            "2 s",
            f"{taken:.2f} s",
            meanwhile and taken < 2,
        )
    user.go("interval")
    busy = [frame()]
    while not compiled_loops.is_ready():
        busy.append(frame())
    (usual, worst), (now, longest) = (np.percentile(frames, (50, 100)) for frames in (idle, busy))
    measured = f"median {now:.1f} ms and longest {longest:.0f} ms of {len(busy)}; idle, {usual:.1f} and {worst:.0f} ms"
    yield (
        "Frames at a first start, until the loops are ready",
        "median 17 ms, none over 100 ms",
        measured,
        now <= 17 and longest <= 100,
    )


def rows() -> Iterator[Row]:
    for measure in (lambda: [_alone()], _in_the_window):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:
            os.environ["NUMBA_CACHE_DIR"] = cache
            yield from measure()
