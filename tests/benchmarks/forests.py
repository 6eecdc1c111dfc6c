"""The Forests lab, with all that it records, beside other libraries' fit alone."""

import math
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from shatterlab.engine import lab, labs
from shatterlab.engine.data import editing
from shatterlab.engine.lab import Floats, Ints
from shatterlab.engine.labs.forests.result import ForestsResult
from shatterlab.engine.labs.forests.scene import ForestsScene
from shatterlab.engine.learners import compiled_loops, cores
from tests.benchmarks.measuring import Row, seconds
from tests.benchmarks.peers import SIZES, against, table

TREES = 100


def _scene(x: Floats, y: Ints) -> ForestsScene:
    return ForestsScene.parse({"data": {"points": x.tolist(), "labels": y.tolist()}, "trees": TREES})


def _grow(scene: ForestsScene, earlier: ForestsResult | None = None) -> ForestsResult:
    result = lab.last(labs.run(scene, earlier))
    if result.run.data.planar:
        result.run.ensemble().vote_map(scene.trees)
    return result


def _opencv(x: Floats, y: Ints) -> None:
    import cv2

    forest = cv2.ml.RTrees_create()
    forest.setMaxDepth(25)  # its limit; ours grow deeper
    forest.setMinSampleCount(1)
    forest.setActiveVarCount(math.isqrt(x.shape[1]))
    forest.setTermCriteria((cv2.TERM_CRITERIA_MAX_ITER, TREES, 0))
    forest.train(x.astype(np.float32), cv2.ml.ROW_SAMPLE, y.astype(np.int32))


def _against_peers() -> Iterator[Row]:
    for count, features in (*SIZES, (2000, 300)):
        x, y = table(count, features)
        rivals = {
            "scikit-learn": (5 if (count, features) in SIZES else 2, partial(RandomForestClassifier(TREES).fit, x, y)),
            "OpenCV": (2 * (count >= 700), partial(_opencv, x, y)),
        }
        work = f"{TREES} trees, {count:,} × {features}"
        yield from against(work, partial(_grow, _scene(x, y)), rivals, 1 if count > 1000 else 5)


def _drag() -> Row:
    before = _grow(ForestsScene())
    moved = before.scene.edit(**editing.move(before.scene, 0, 0.1, 0.1))
    (taken,) = seconds(partial(_grow, moved, before), repeats=9)
    return "The opening forest and its map, regrown after a drag", "17 ms", f"{1000 * taken:.1f} ms", taken < 0.017


def _large() -> Row:
    scene = _scene(*table(200_000, 10))
    with ThreadPoolExecutor() as pool:
        cores.lend(pool.map)
        start, used, lent = time.perf_counter(), time.process_time(), cores.count()
        _grow(scene)
        taken, used = time.perf_counter() - start, time.process_time() - used
        cores.lend(map, 1)
    measured = f"{taken:.1f} s on the clock, and {used:.1f} s of processor time on {lent} cores"
    return f"{TREES} trees, 200,000 × 10", "20 s", measured, taken < 20


def rows() -> Iterator[Row]:
    compiled_loops.ready()
    yield from _against_peers()
    yield _drag()
    yield _large()
