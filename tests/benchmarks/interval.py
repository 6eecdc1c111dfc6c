"""The Interval lab's speed, beside the time that it takes only to draw its random numbers."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from shatterlab.engine import labs
from shatterlab.engine.lab import last
from shatterlab.engine.labs.interval.scene import IntervalScene
from tests.benchmarks.measuring import Row, peak_bytes, seconds

M, TRIALS = 300, 300_000
NOISY = {"m": 10_000, "trials": 2048, "noise": 0.1}


def _draw(numbers: int) -> None:
    """The least that it can cost: one stream, into one buffer that stays in the cache."""
    rng, buffer = np.random.default_rng(1), np.empty(30_000)
    for _ in range(numbers // len(buffer)):
        rng.random(out=buffer)


def _run(**fields: object) -> None:
    last(labs.run(IntervalScene.parse({"m": M, "trials": TRIALS, **fields})))


def rows() -> Iterator[Row]:
    for concept, name, coordinates, most in (
        ("zero-to-a", "[0, a]", 1, 1.2),
        ("interval", "[a, b]", 1, 1.5),
        ("rectangle", "rectangle", 2, 1.5),
    ):
        drawing, whole = seconds(partial(_draw, coordinates * M * TRIALS), partial(_run, concept=concept))
        yield (
            f"300,000 {name} trials of 300 real samples",
            f"at most {most}× the time to draw the numbers",
            f"{whole / drawing:.2f}× ({whole:.2f} s against {drawing:.2f} s)",
            whole <= most * drawing,
        )
    for concept, name in (("zero-to-a", "[0, a]"), ("interval", "[a, b]")):
        drawing, whole = seconds(partial(_draw, 2 * 10_000 * 2048), partial(_run, concept=concept, **NOISY), repeats=2)
        yield (
            f"2,048 noisy {name} trials of 10,000 samples, by exact ERM",
            "at most 10× the time to draw the numbers",
            f"{whole / drawing:.1f}× ({whole:.2f} s against {drawing:.2f} s)",
            whole <= 10 * drawing,
        )
    many, fewer = partial(_run, trials=1_000_000), partial(_run, trials=100_000)
    whole, tenth = seconds(many, fewer, repeats=2)
    memory = peak_bytes(many) / peak_bytes(fewer)
    yield (
        "Interval, from 100,000 trials to a million",
        "time and memory grow about 10× at most",
        f"time {whole / tenth:.1f}×, memory {memory:.1f}×",
        max(whole / tenth, memory) <= 11,
    )
