"""Running whichever experiment a scene names."""

from collections.abc import Iterator

import numpy as np

from shatterlab.engine.lab import Floats, Ints, Lab
from shatterlab.engine.theory import deviations
from shatterlab.engine.trials import in_turn, paced, run_trials

from . import tails, two_hypotheses
from .result import CoinsResult, RateResult, ThresholdGapResult, TossResult
from .scene import CoinsScene
from .thresholds import FIXED_GAP, WORST_GAP

SWEEP_TRIALS = 10_000


def run(scene: CoinsScene, earlier: CoinsResult | None) -> Iterator[CoinsResult]:
    if scene.experiment == "coins":
        return _coins(scene, earlier if isinstance(earlier, TossResult) else None)
    if scene.experiment == "thresholds":
        return _thresholds(scene, earlier if isinstance(earlier, ThresholdGapResult) else None)
    return _rates(scene, earlier if isinstance(earlier, RateResult) else None)


def _coins(scene: CoinsScene, earlier: TossResult | None) -> Iterator[TossResult]:
    tossing, one = scene.tossing, deviations.heads_law(scene.m, scene.heads)
    least = deviations.least_law(one, scene.coins)
    theory, tosses = tails.of_coins(scene, one, least), tossing.replay(scene.seed, scene.trial)
    kept = earlier.trials if earlier else None
    for trials in paced(run_trials(tossing, scene.seed, scene.trials, kept, tossing.add_up)):
        yield TossResult(scene, trials.progress, trials, theory, tosses, (one, one, least))


def _thresholds(scene: CoinsScene, earlier: ThresholdGapResult | None) -> Iterator[ThresholdGapResult]:
    theory, sample = tails.of_thresholds(scene), scene.thresholds.replay(scene.seed, scene.trial)

    def add_up(rows: Floats) -> Ints:
        gaps = np.ascontiguousarray(rows.T[[FIXED_GAP, WORST_GAP]])
        return np.array([[np.count_nonzero(column > dot) for dot in theory.dots] for column in gaps])

    kept = earlier.trials if earlier else None
    for trials in paced(run_trials(scene.thresholds, scene.seed, scene.trials, kept, add_up)):
        result = ThresholdGapResult(scene, trials.progress, trials, theory, *sample)
        _ = result.means  # worked out here, and not while drawing
        yield result


def _rates(scene: CoinsScene, earlier: RateResult | None) -> Iterator[RateResult]:
    planned = min(scene.trials, SWEEP_TRIALS)
    kept, kept_sweep = (earlier.trials, earlier.sweep) if earlier else (None, None)
    runs = in_turn(
        run_trials(scene.problems, scene.seed, scene.trials, kept, two_hypotheses.add_up),
        run_trials(two_hypotheses.HardestProblems(), scene.seed, planned, kept_sweep, two_hypotheses.add_up),
    )
    sample = scene.problems.replay(scene.seed, scene.trial)
    for trials, sweep in paced(runs):
        result = RateResult(scene, (trials.done + sweep.done) / (scene.trials + planned), trials, sample, sweep)
        _ = two_hypotheses.worst_cases(), result.fixed_problem_excesses  # worked out here, and not while drawing
        yield result


LAB = Lab(CoinsScene, run)
