"""How long the Bounds lab takes to solve everything again after a control has moved."""

from collections.abc import Iterator
from functools import partial

from shatterlab.engine import labs
from shatterlab.engine.lab import last
from shatterlab.engine.labs.bounds.scene import BoundsScene
from tests.benchmarks.measuring import Row, seconds

SCENES: dict[str, dict[str, object]] = {
    "the opening class": {},
    "rectangles": {"family": "rectangle"},
    "conjunctions of 5,000 variables": {"family": "conjunctions", "n": 5000},
}


def _solve(fields: dict[str, object]) -> None:
    last(labs.run(BoundsScene.parse(fields)))


def rows() -> Iterator[Row]:
    for name, fields in SCENES.items():
        (taken,) = seconds(partial(_solve, fields))
        yield f"Every bound and curve, for {name}", "under 100 ms", f"{1000 * taken:.0f} ms", taken < 0.1
