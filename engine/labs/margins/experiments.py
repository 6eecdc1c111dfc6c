"""Training again and again: without each point, at other values of C or g, and on fresh samples."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from shatterlab.engine.data.dataset import Dataset, load
from shatterlab.engine.lab import Ints, stream
from shatterlab.engine.learners.svm import DualProblem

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


class FreshSample(NamedTuple):
    """One fresh sample of m points. Both shares are None if it has no solution."""

    support_share: float | None = None  # among all m
    test_error: float | None = None  # after training on the first m − 1


def leaving_order(machine: Machine, y: Ints) -> Ints:
    """The largest α first, and then the points nearest to the margin."""
    alphas = (machine.alphas / machine.alphas.max()).round(9)
    return np.lexsort(((y * machine.solution.scores).round(9), machine.alphas == 0, -alphas))


def leave_each_out(problem: DualProblem, machine: Machine, y: Ints) -> Iterator[Refit | None]:
    """None is a pause. It ends early if the work is too much, or an answer cannot be confirmed."""
    free, limit = int(problem.free(machine.solution.signed_alphas).sum()), problem.work + MOST_REFIT_WORK
    if 4 * len(machine.support) * problem.space.step_work(free) > MOST_REFIT_WORK:
        return
    for row in leaving_order(machine, y).tolist():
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


def draw_samples(scene: MarginsScene) -> Iterator[FreshSample | None]:
    for trial in range(scene.trials):
        seed = int(stream(scene.seed, "samples", trial).integers(2**62))
        data = load(scene.edit(seed=seed, test=None, holdout=0.0))
        training, problem = yield from train(scene, data)
        machine = training.machine
        if training.status == "one-label":  # w = 0, and the offset alone decides
            yield FreshSample(0.0, float((data.test_y != data.y[0]).mean()))
        elif machine and problem and (refit := (yield from problem.without(data.rows - 1, machine.solution))):
            test_error = yield from machine.with_solution(refit).test_error(data)
            yield FreshSample(len(machine.support) / data.rows, test_error)
        else:
            yield FreshSample()
