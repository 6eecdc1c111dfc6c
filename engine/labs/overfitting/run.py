"""Running whichever experiment a scene names."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from shatterlab.engine.lab import Lab
from shatterlab.engine.trials import survey

from . import cube, cube_trial, line_trial
from .result import LunchResult, MemoriserResult, OverfittingResult, SrmResult, bar_of
from .scene import MOST_SAMPLES, OverfittingScene

CURVE_TRIALS = 200


def run(scene: OverfittingScene, earlier: OverfittingResult | None) -> Iterator[OverfittingResult]:
    comparable = earlier and earlier.scene.experiment == scene.experiment
    return _RUNS[scene.experiment](scene, earlier if comparable else None)


def _memoriser(scene: OverfittingScene, earlier: MemoriserResult | None) -> Iterator[MemoriserResult]:
    trial = cube_trial.replay(scene)
    top = min(scene.reach, 2**scene.n if scene.distinct else MOST_SAMPLES)
    dots = replace(scene.cube, sizes=tuple(np.unique(np.geomspace(1, top, 14).round().astype(int)).tolist()))
    planned = min(CURVE_TRIALS, max(10, int(300_000 // dots.cost)))
    sweeps = survey.record(dots, scene.seed, planned, earlier.sweep if earlier else None)
    runs = survey.record(scene.cube, scene.seed, scene.trials, earlier.records if earlier else None)
    sweep, records = next(sweeps), next(runs)
    law = earlier.law if earlier and earlier.scene.cube == scene.cube else None

    def result(finished: bool = False) -> MemoriserResult:
        progress = (len(records.rows) + len(sweep.rows)) / (scene.trials + planned + 1)
        found = MemoriserResult(scene, 1 if finished else progress, trial, records, sweep, law)
        _ = found.means, found.counts, found.curves  # worked out here, and not while drawing
        return found

    yield result()
    if law is None and (chances := cube.memoriser_law(scene.n, scene.m, scene.distinct)) is not None:
        law = np.bincount(bar_of(np.arange(len(chances)) / 2**scene.n), chances).astype(float)
    for sweep in sweeps:  # noqa: B007
        yield result()
    for records in runs:  # noqa: B007
        yield result()
    yield result(finished=True)


def _lunch(scene: OverfittingScene, earlier: LunchResult | None) -> Iterator[LunchResult]:
    lunch = scene.lunch
    wall, standings, law = lunch.wall(survey.trial_stream(scene.seed, scene.trial)), lunch.standings(), lunch.law()
    for records in survey.record(lunch, scene.seed, scene.trials, earlier.records if earlier else None):
        result = LunchResult(scene, len(records.rows) / scene.trials, wall, standings, law, records)
        _ = result.totals, result.counts  # worked out here, and not while drawing
        yield result


def _srm(scene: OverfittingScene, earlier: SrmResult | None) -> Iterator[SrmResult]:
    same_sample = earlier and scene.changes(earlier.scene) <= {"trials"}
    fitted = earlier.fitted if earlier and same_sample else line_trial.replay(scene)
    if fitted.table:
        yield SrmResult(scene, 1, fitted, None)
        return
    for records in survey.record(scene.line, scene.seed, scene.trials, earlier.records if earlier else None):
        result = SrmResult(scene, len(records.rows) / scene.trials, fitted, records)
        _ = result.means, result.counts  # worked out here, and not while drawing
        yield result


_RUNS: dict[str, Callable[[OverfittingScene, Any], Iterator[OverfittingResult]]] = {
    "memoriser": _memoriser,
    "no-free-lunch": _lunch,
    "srm": _srm,
}

LAB = Lab(OverfittingScene, run)
