"""Elimination on the largest tables."""

from collections.abc import Iterator

import numpy as np

from shatterlab.engine import lab, labs, scenefile
from tests.benchmarks.measuring import Row, Work, seconds


def _run(rows: int) -> Work:
    bits = np.random.default_rng(1).random((rows, 100)) < 0.9
    scene = scenefile.parse({"lab": "conjunctions", "data": {"points": bits * 1.0, "labels": bits[:, 0] * 1}})
    return lambda: lab.last(labs.run(scene))


def rows() -> Iterator[Row]:
    few, many = seconds(_run(20_000), _run(200_000))
    yield "Elimination on a table of 20,000 × 100 bits", "100 ms", f"{1000 * few:.0f} ms", few <= 0.1
    yield "The same on 200,000 rows", "1 s", f"{many:.2f} s", many <= 1
