"""The Interval lab's speed, beside the time that it takes only to draw its random numbers."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from shatterlab.engine import labs
from shatterlab.engine.lab import last
from shatterlab.engine.labs.interval.scene import IntervalScene
from tests.benchmarks.measuring import Row, peak_bytes, seconds

M, TRIALS = 300, 1_000_000


def _draw() -> None:
    """The least that it can cost: one stream, into one buffer that stays in the cache."""
    rng, buffer = np.random.default_rng(1), np.empty(100 * M)
    for _ in range(TRIALS // 100):
        rng.random(out=buffer)


def _run(trials: int) -> None:
    last(labs.run(IntervalScene.parse({"m": M, "trials": trials})))


def rows() -> Iterator[Row]:
    many, fewer = partial(_run, TRIALS), partial(_run, TRIALS // 10)
    drawing, whole, tenth = seconds(_draw, many, fewer, repeats=4)
    yield (
        "A million [0, a] trials of 300 real samples",
        "at most 1.5× the time to draw the numbers",
        f"{whole / drawing:.2f}× ({whole:.2f} s against {drawing:.2f} s)",
        whole <= 1.5 * drawing,
    )
    memory = peak_bytes(many) / peak_bytes(fewer)
    yield (
        "Interval, from 100,000 trials to a million",
        "time and memory grow about 10× at most",
        f"time {whole / tenth:.1f}×, memory {memory:.1f}×",
        max(whole / tenth, memory) <= 11,
    )
