"""SRM's sample on the stage, drawn or read from a table, and fitted with every k."""

import math
from dataclasses import dataclass, replace

import numpy as np

from shatterlab.engine.data.dataset import DataScene, Dataset, load
from shatterlab.engine.lab import Bools, Floats, stream
from shatterlab.engine.learners import interval_erm
from shatterlab.engine.trials import survey

from .scene import OverfittingScene


@dataclass(frozen=True, eq=False)
class LineTrial:
    """The sample on the stage. Errors go by k."""

    x: Floats
    positive: Bools
    heights: Floats  # from 0 to 1; they only keep the drawn points apart
    edges: Floats
    train: Floats
    score: Floats
    held_out: Floats
    chosen: tuple[int, ...]  # by each of METHODS
    true: Floats | None  # unknown for a table
    test: Floats | None
    table: Dataset | None

    def intervals(self, k: int) -> list[tuple[float, float]]:
        return interval_erm.intervals(self.edges[k])

    def says_positive(self, k: int, x: Floats) -> Bools:
        return interval_erm.predict(self.edges[k], x)

    def rival(self, k: int) -> int | None:
        """The best smaller k whose fit has more training error and less true error, which proves that k overfits."""
        if self.true is None:
            return None
        better = np.flatnonzero((self.train[:k] > self.train[k]) & (self.true[:k] < self.true[k] - 1e-12))
        return int(better[self.true[better].argmin()]) if len(better) else None


def replay(scene: OverfittingScene) -> LineTrial:
    if scene.data is None:
        x, positive = scene.line.sample([survey.trial_stream(scene.seed, scene.trial)])
        trial = _fit(scene, x[0], positive[0], 0, 1)
        return replace(trial, true=scene.line.true_errors(trial.edges))
    table = load(DataScene.parse({name: getattr(scene, name) for name in ("lab", "seed", "data", "test", "holdout")}))
    # Tables often come sorted, and the hold-out method takes the last rows.
    order = stream(scene.seed, "validation").permutation(table.rows)
    trial = _fit(scene, table.x[order, 0], table.y[order] > 0, -math.inf, math.inf)
    mistakes = interval_erm.mistakes_on(trial.edges, table.test_x[:, 0], table.test_y > 0)
    return replace(trial, table=table, test=mistakes / len(table.test_y) if table.has_test else None)


def _fit(scene: OverfittingScene, x: Floats, positive: Bools, low: float, high: float) -> LineTrial:
    found = scene.selection.choose(x[None], positive[None], low, high)
    return LineTrial(
        x, positive, stream(scene.seed, "heights").random(len(x)), found.edges[0], found.train[0], found.score[0],
        found.held_out[0], tuple(found.chosen[0].tolist()), true=None, test=None, table=None,
    )  # fmt: skip
