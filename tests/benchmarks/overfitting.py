"""How the Overfitting lab's time grows with the work."""

from collections.abc import Iterator

from shatterlab.engine import lab, labs, scenefile
from tests.benchmarks.measuring import Row, Work, seconds


def _run(fields: dict[str, object]) -> Work:
    scene = scenefile.parse({"lab": "overfitting", **fields})
    return lambda: lab.last(labs.run(scene))


def rows() -> Iterator[Row]:
    for work, usual, field in (
        ("SRM at ten times the samples", {"experiment": "srm", "m": 500, "trials": 300}, "m"),
        ("SRM at ten times the trials", {"experiment": "srm", "m": 200, "trials": 1000}, "trials"),
        ("The memoriser at ten times the trials", {"experiment": "memoriser", "trials": 5000}, "trials"),
    ):
        after, before = seconds(_run({**usual, field: 10 * usual[field]}), _run(usual), repeats=1)
        ratio = after / before
        yield work, "at most 13× the time", f"{ratio:.1f}×", ratio <= 13
