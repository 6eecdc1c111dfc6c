"""The Forests lab against scikit-learn, and at ten times the size."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from shatterlab.engine import lab, labs
from shatterlab.engine.data.dataset import load
from shatterlab.engine.labs.forests.ensemble import COLUMNS, ROWS
from shatterlab.engine.labs.forests.scene import ForestsScene
from tests.benchmarks.measuring import Row, peak_bytes, seconds


def _scene(size: int, trees: int) -> ForestsScene:
    return ForestsScene.parse({"data": {"preset": "moons", "size": size}, "noise": 0.1, "trees": trees})


def _grow(scene: ForestsScene) -> None:
    lab.last(labs.run(scene)).grove.ensemble().vote_map(scene.trees)


def rows() -> Iterator[Row]:
    usual = _scene(500, 100)
    data = load(usual)
    grid = np.column_stack([places.ravel() for places in np.meshgrid(*data.grid(COLUMNS, ROWS))])

    def their_fit() -> RandomForestClassifier:
        return RandomForestClassifier(100, random_state=1).fit(data.x, data.y)

    ours, fit, theirs = seconds(partial(_grow, usual), their_fit, lambda: their_fit().predict_proba(grid))
    memory = peak_bytes(partial(_grow, usual))
    yield (
        "100 trees with their vote map, 500 × 2",
        "no slower than scikit-learn's fit and predict",
        f"{theirs / ours:.1f}× as fast: {ours:.3f} s against {theirs:.3f} s, of which {fit:.3f} s is the fit",
        ours <= theirs,
    )
    # A tree sorts its rows on every level, so ten times the rows may take more than ten times as long.
    for what, scene, most in (("rows", _scene(5000, 100), 18), ("trees", _scene(500, 1000), 12)):
        work = partial(_grow, scene)
        slower, larger = seconds(work, repeats=2)[0] / ours, peak_bytes(work) / memory
        yield (
            f"The same forest with ten times the {what}",
            f"at most {most}× the time and 11× the memory",
            f"{slower:.1f}× the time, {larger:.1f}× the memory",
            slower <= most and larger <= 11,
        )
