"""Running whichever experiment a scene names."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from shatterlab.engine.lab import Floats, Ints, Lab
from shatterlab.engine.theory import deviations

from . import duels, tails
from .blocks import repeat
from .result import CoinsResult, RateResult, ThresholdResult, TossResult
from .scene import CoinsScene
from .thresholds import FIXED_GAP, WORST_GAP

SWEEP_TRIALS = 10_000


def run(scene: CoinsScene, earlier: CoinsResult | None) -> Iterator[CoinsResult]:
    comparable = earlier and earlier.scene.experiment == scene.experiment
    return _RUNS[scene.experiment](scene, earlier if comparable else None)


def _coins(scene: CoinsScene, earlier: TossResult | None) -> Iterator[TossResult]:
    tossing, one = scene.tossing, deviations.heads_law(scene.m, scene.heads)
    least = deviations.least_law(one, scene.coins)
    theory, tosses = tails.of_coins(scene, one, least), tossing.replay(scene.seed, scene.trial)
    for ledger in repeat(tossing, scene.seed, scene.trials, tossing.add_up, earlier.ledger if earlier else None):
        yield TossResult(scene, ledger.done / scene.trials, ledger, theory, tosses, (one, one, least))


def _thresholds(scene: CoinsScene, earlier: ThresholdResult | None) -> Iterator[ThresholdResult]:
    theory, sample = tails.of_thresholds(scene), scene.world.replay(scene.seed, scene.trial)

    def add_up(rows: Floats) -> Ints:
        gaps = np.ascontiguousarray(rows.T[[FIXED_GAP, WORST_GAP]])
        return np.array([[np.count_nonzero(column > dot) for dot in theory.dots] for column in gaps])

    for ledger in repeat(scene.world, scene.seed, scene.trials, add_up, earlier.ledger if earlier else None):
        result = ThresholdResult(scene, ledger.done / scene.trials, ledger, theory, *sample)
        _ = result.means  # worked out here, and not while drawing
        yield result


def _rates(scene: CoinsScene, earlier: RateResult | None) -> Iterator[RateResult]:
    planned = min(scene.trials, SWEEP_TRIALS)
    sweeps = repeat(duels.HardestDuels(), scene.seed, planned, duels.add_up, earlier.sweep if earlier else None)
    ledgers = repeat(scene.duels, scene.seed, scene.trials, duels.add_up, earlier.ledger if earlier else None)
    result = RateResult(scene, 0, next(ledgers), scene.duels.replay(scene.seed, scene.trial), next(sweeps))
    _ = result.worst_cases, result.these_problems  # worked out here, and not while drawing
    while True:
        yield replace(result, progress=(result.ledger.done + result.sweep.done) / (scene.trials + planned))
        if (result.ledger.done, result.sweep.done) == (scene.trials, planned):
            return
        result = replace(result, ledger=next(ledgers, result.ledger), sweep=next(sweeps, result.sweep))


_RUNS: dict[str, Callable[[CoinsScene, Any], Iterator[CoinsResult]]] = {
    "coins": _coins,
    "thresholds": _thresholds,
    "rates": _rates,
}

LAB = Lab(CoinsScene, run)
