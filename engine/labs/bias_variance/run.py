"""Running whichever experiment a scene names."""

from collections.abc import Iterable, Iterator

from shatterlab.engine.lab import Lab

from . import comparisons, fan
from .result import BiasVarianceResult, DescentResult, FanResult
from .scene import BiasVarianceScene
from .study import Fitting, Studies, conduct

SIDE_RUN = 10_000  # what each fitting that is only compared with may cost
SIDE_TRIALS = 50, 20_000


def run(scene: BiasVarianceScene, earlier: BiasVarianceResult | None) -> Iterator[BiasVarianceResult]:
    known = earlier.studies if earlier and earlier.scene.seed == scene.seed else {}
    return _RUNS[scene.experiment](scene, known)


def _fan(scene: BiasVarianceScene, known: Studies) -> Iterator[BiasVarianceResult]:
    own = scene.curve_fitting
    learning = (*comparisons.curve_sizes(own), *comparisons.curve_sizes(comparisons.rival(own)))
    for studies, progress in conduct(_plan(scene, (*comparisons.models(own), *learning)), scene.seed, known):
        yield FanResult(scene, progress, studies, fan.spread(scene, studies[own]))


def _descent(scene: BiasVarianceScene, known: Studies) -> Iterator[BiasVarianceResult]:
    own = scene.feature_fitting
    counts = comparisons.feature_counts(own)
    law = tuple(each.without_ridge() for each in counts)
    for studies, progress in conduct(_plan(scene, (*counts, *comparisons.feature_sizes(own))), scene.seed, known):
        yield DescentResult(scene, progress, studies, law)


def _plan(scene: BiasVarianceScene, others: Iterable[Fitting]) -> dict[Fitting, int]:
    """The trials of each fitting, the scene's own first."""
    plan, (least, most) = {scene.fitting: scene.trials}, SIDE_TRIALS
    for other in others:
        plan.setdefault(other, min(scene.trials, most, max(least, int(SIDE_RUN / other.cost))))
    return plan


_RUNS = {"fan": _fan, "double-descent": _descent}

LAB = Lab(BiasVarianceScene, run)
