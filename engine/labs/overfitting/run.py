"""Running whichever experiment a scene names."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from shatterlab.engine.lab import Lab
from shatterlab.engine.trials import in_turn, paced, run_trials, trial_stream

from . import cube, cube_trial, interval_trial
from .result import LunchResult, MemoriserResult, OverfittingResult, SrmResult, bar_of
from .scene import MOST_SAMPLES, OverfittingScene

CURVE_TRIALS = 200


def run(scene: OverfittingScene, earlier: OverfittingResult | None) -> Iterator[OverfittingResult]:
    if scene.experiment == "memoriser":
        return _memoriser(scene, earlier if isinstance(earlier, MemoriserResult) else None)
    if scene.experiment == "no-free-lunch":
        return _lunch(scene, earlier if isinstance(earlier, LunchResult) else None)
    return _srm(scene, earlier if isinstance(earlier, SrmResult) else None)


def _memoriser(scene: OverfittingScene, earlier: MemoriserResult | None) -> Iterator[MemoriserResult]:
    trial = cube_trial.replay(scene)
    top = min(scene.curve_most_m, 2**scene.n if scene.distinct else MOST_SAMPLES)
    dots = replace(scene.cube, sizes=tuple(np.unique(np.geomspace(1, top, 14).round().astype(int)).tolist()))
    planned = min(CURVE_TRIALS, max(10, int(300_000 // dots.cost)))
    runs = in_turn(
        run_trials(scene.cube, scene.seed, scene.trials, earlier.trials if earlier else None),
        run_trials(dots, scene.seed, planned, earlier.sweep if earlier else None),
    )
    law = earlier.law if earlier and earlier.scene.cube == scene.cube else None
    for number, (trials, sweep) in enumerate(paced(runs)):
        progress = (trials.done + sweep.done) / (scene.trials + planned)
        if law is None and number == 0:  # the first picture does not wait for the exact law
            yield _prepared(MemoriserResult(scene, min(progress, 0.99), trial, trials, sweep, None))
            if (chances := cube.memoriser_law(scene.n, scene.m, scene.distinct)) is not None:
                law = np.bincount(bar_of(np.arange(len(chances)) / 2**scene.n), chances).astype(float)
        yield _prepared(MemoriserResult(scene, progress, trial, trials, sweep, law))


def _prepared(result: MemoriserResult) -> MemoriserResult:
    _ = result.means, result.counts, result.curves  # worked out here, and not while drawing
    return result


def _lunch(scene: OverfittingScene, earlier: LunchResult | None) -> Iterator[LunchResult]:
    lunch = scene.lunch
    all_targets = lunch.all_targets(trial_stream(scene.seed, scene.trial))
    exact_errors = lunch.exact_errors()
    law = lunch.law()
    for trials in paced(run_trials(lunch, scene.seed, scene.trials, earlier.trials if earlier else None)):
        result = LunchResult(scene, trials.progress, all_targets, exact_errors, law, trials)
        _ = result.totals, result.counts  # worked out here, and not while drawing
        yield result


def _srm(scene: OverfittingScene, earlier: SrmResult | None) -> Iterator[SrmResult]:
    same_sample = earlier and scene.changes(earlier.scene) <= {"trials"}
    fitted = earlier.fitted if earlier and same_sample else interval_trial.replay(scene)
    if fitted.table:
        yield SrmResult(scene, 1, fitted, None)
        return
    for trials in paced(run_trials(scene.problem, scene.seed, scene.trials, earlier.trials if earlier else None)):
        result = SrmResult(scene, trials.progress, fitted, trials)
        _ = result.means, result.counts  # worked out here, and not while drawing
        yield result


LAB = Lab(OverfittingScene, run)
