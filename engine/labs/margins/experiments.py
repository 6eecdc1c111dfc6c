"""Training again and again: without each point, at other values of C or g, and on fresh samples."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from shatterlab.engine.data.dataset import Dataset, load
from shatterlab.engine.lab import Floats, Ints, stream
from shatterlab.engine.learners.svm import DualProblem
from shatterlab.engine.work import Work, yield_progress

from .machine import Machine, train
from .scene import MarginsScene

MOST_REFIT_WORK = 8e6  # for all the points together, in the units of `step_work`
SWEEP_SIZE = 13  # values, two to each power of ten


class Refit(NamedTuple):
    """The machine that is trained without one point, and how it does on that point."""

    row: int  # the point that is left out
    machine: Machine  # of the others
    margin: float  # the point's label times its score under that machine
    wrong: bool


class SweepPoint(NamedTuple):
    """One value of C or g. The shares are None where there is no solution."""

    value: float
    train_error: float | None = None
    test_error: float | None = None
    support_share: float | None = None


def leave_each_out(problem: DualProblem, machine: Machine, y: Ints) -> Iterator[Refit | None]:
    """None is a pause. It ends early if the work is too much, or an answer cannot be confirmed."""
    free, limit = int(problem.free(machine.solution.signed_alphas).sum()), problem.work + MOST_REFIT_WORK
    if 4 * len(machine.support) * problem.space.step_work(free) > MOST_REFIT_WORK:
        return
    # The largest α first, and then the points nearest to the margin.
    alphas, margins = (machine.alphas / machine.alphas.max()).round(9), (y * machine.solution.scores).round(9)
    for row in np.lexsort((margins, machine.alphas == 0, -alphas)).tolist():
        solution = yield from problem.without(row, machine.solution)
        if solution is None or problem.work > limit:
            return
        refitted = machine.with_solution(solution)
        wrong = refitted.mistaken(solution.scores, y)[row]
        yield Refit(row, refitted, float(y[row] * solution.scores[row]), bool(wrong))


def swept_values(scene: MarginsScene, data: Dataset) -> list[float]:
    """Those of g suit the spread of the points."""
    first = -2.0
    if scene.chart == "g":
        spread = data.width if scene.standardise or not data.rows else data.x.clip(-1e9, 1e9).var(axis=0).sum()
        first = float(np.clip(np.round(-np.log10(max(spread, 1e-9))) - 2, -6, 0))
    return [10 ** (first + step / 2) for step in range(SWEEP_SIZE)]


def sweep(scene: MarginsScene, data: Dataset) -> Iterator[SweepPoint | None]:
    for value in swept_values(scene, data):
        changed = scene.edit(c=value) if scene.chart == "c" else scene.edit(kernel="gaussian", g=value)
        if machine := (yield from train(changed, data))[0].machine:
            train_error = float(machine.mistaken(machine.solution.scores, data.y).mean())
            test_error = yield from machine.test_error(data)
            yield SweepPoint(value, train_error, test_error, len(machine.support) / data.rows)
        else:
            yield SweepPoint(value)


@dataclass(frozen=True)
class FreshSamples:
    """Trials. A row has the share of support vectors among m points, and the test error from the first m − 1."""

    scene: MarginsScene
    block_size = 1

    def measure(self, seed: int, block: int, count: int) -> Iterator[Floats]:
        data = load(self.scene.edit(seed=int(stream(seed, "samples", block).integers(2**62))))
        shares = yield from yield_progress(self._shares(data), lambda _: np.empty((0, 2)))
        yield np.array([shares], float)

    def _shares(self, data: Dataset) -> Work[tuple[float | None, float | None]]:
        training, problem = yield from train(self.scene, data)
        machine = training.machine
        if training.status == "one-label":  # w = 0, and the offset alone decides
            return 0.0, float((data.test_y != data.y[0]).mean())
        if machine and problem and (refit := (yield from problem.without(data.rows - 1, machine.solution))):
            return len(machine.support) / data.rows, (yield from machine.with_solution(refit).test_error(data))
        return None, None
