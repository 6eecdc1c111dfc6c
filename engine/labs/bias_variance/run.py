"""Running whichever experiment a scene names."""

from collections.abc import Iterable, Iterator

from shatterlab.engine.lab import Lab

from . import comparisons, fan
from .result import BiasVarianceResult, DescentResult, FanResult
from .scene import BiasVarianceScene
from .simulation import Fitting, Simulations, simulate

COMPARISON_COST = 10_000  # what each fitting that is only compared with may cost
COMPARISON_TRIALS = 50, 20_000


def run(scene: BiasVarianceScene, earlier: BiasVarianceResult | None) -> Iterator[BiasVarianceResult]:
    known = earlier.simulations if earlier and earlier.scene.seed == scene.seed else {}
    return _fan(scene, known) if scene.experiment == "fan" else _descent(scene, known)


def _fan(scene: BiasVarianceScene, known: Simulations) -> Iterator[BiasVarianceResult]:
    own = scene.curve_fitting
    learning = (*comparisons.curve_sizes(own), *comparisons.curve_sizes(comparisons.rival(own)))
    for simulations, progress in simulate(_plan(scene, (*comparisons.models(own), *learning)), scene.seed, known):
        yield FanResult(scene, progress, simulations, fan.fan_of_fits(scene, simulations[own]))


def _descent(scene: BiasVarianceScene, known: Simulations) -> Iterator[BiasVarianceResult]:
    own = scene.feature_fitting
    counts = comparisons.feature_counts(own)
    law = tuple(each.without_ridge() for each in counts)
    for simulations, progress in simulate(_plan(scene, (*counts, *comparisons.feature_sizes(own))), scene.seed, known):
        yield DescentResult(scene, progress, simulations, law)


def _plan(scene: BiasVarianceScene, others: Iterable[Fitting]) -> dict[Fitting, int]:
    """The trials of each fitting, the scene's own first."""
    plan, (least, most) = {scene.fitting: scene.trials}, COMPARISON_TRIALS
    for other in others:
        plan.setdefault(other, min(scene.trials, most, max(least, int(COMPARISON_COST / other.cost))))
    return plan


LAB = Lab(BiasVarianceScene, run)
