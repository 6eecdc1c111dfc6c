"""The trials beside the cost of their random numbers, the first result of a scene, and frames."""

import time
from functools import partial
from statistics import median

import numpy as np

from shatterlab.engine import labs
from shatterlab.engine.lab import last
from shatterlab.engine.labs.coins.scene import CoinsScene
from shatterlab.engine.theory.kolmogorov import worst_gap_failure
from tests.benchmarks.measuring import seconds
from tests.benchmarks.window import open_window, timed_frame

# Each scene, and the random numbers of a hundred of its trials, as plain numpy would draw them.
TRIALS = {
    "1,000 fair coins of 10 tosses": ({"trials": 20_000}, lambda rng: rng.integers(0, 2, (100, 10, 1000), bool)),
    "100 bent coins of 100 tosses": (
        {"coins": 100, "m": 100, "heads": 0.3, "trials": 3000},
        lambda rng: rng.random((100, 100, 100), np.float32),
    ),
    "every threshold on 100 noisy samples": ({"noise": 0.2, "trials": 50_000}, lambda rng: rng.random((100, 100, 2))),
    "both rates at m = 1,001": ({"experiment": "rates", "m": 1001}, lambda rng: rng.random((100, 1001))),
}


def _draw(numbers, trials):
    rng = np.random.default_rng(1)
    for _ in range(trials // 100):
        numbers(rng)


def _first(scene):
    worst_gap_failure.cache_clear()
    next(labs.run(scene))


def _frame(user, t):
    began = time.process_time()
    timed_frame(partial(user.bench.playhead.seek, t))
    return 1000 * (time.process_time() - began)


def rows():
    for name, (fields, numbers) in TRIALS.items():
        scene = CoinsScene.parse(fields)
        ours, bare = seconds(lambda scene=scene: last(labs.run(scene)), partial(_draw, numbers, scene.trials))
        measured = f"{ours / bare:.1f}× ({ours:.2f} s against {bare:.2f} s)"
        yield f"{scene.trials:,} trials of {name}", "at most 5× their random numbers", measured, ours <= 5 * bare
    for m in (100, 2000):
        (spent,) = seconds(partial(_first, CoinsScene.parse({"experiment": "thresholds", "m": m})))
        yield (
            f"First result with the worst gap's exact law, m = {m:,}",
            "100 ms",
            f"{1000 * spent:.0f} ms",
            spent <= 0.1,
        )
    user = open_window()
    for experiment in ("coins", "thresholds", "rates"):
        user.load(lab="coins", experiment=experiment, trials=1000)
        frame = median(_frame(user, t) for t in np.linspace(0.6, 1, 30) * user.scene.m)
        yield f"Playing {experiment}, at 1920×1080", "median frame of 33 ms", f"{frame:.1f} ms", frame <= 33
