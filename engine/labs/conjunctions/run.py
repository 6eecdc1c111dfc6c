"""The Conjunctions lab: elimination strikes out literals, one positive example at a time."""

from collections.abc import Iterator
from functools import partial

from shatterlab.engine import trials
from shatterlab.engine.lab import Lab
from shatterlab.engine.theory import bounds
from shatterlab.engine.theory.elimination import failure_law, hard_problem

from .history import TrialHistory, replay
from .result import BitTableResult, ConjunctionsResult, RandomBitsResult
from .scene import ConjunctionsScene
from .table import learn_table


def run(scene: ConjunctionsScene, earlier: ConjunctionsResult | None) -> Iterator[ConjunctionsResult]:
    if scene.data is None:
        yield from _repeat(scene, earlier if isinstance(earlier, RandomBitsResult) else None)
    elif isinstance(earlier, BitTableResult) and not scene.changes(earlier.scene):
        yield BitTableResult(scene, 1, earlier.history)
    else:
        yield BitTableResult(scene, 1, learn_table(scene))


def _repeat(scene: ConjunctionsScene, earlier: RandomBitsResult | None) -> Iterator[RandomBitsResult]:
    history = earlier.history if earlier and scene.same_trial(earlier.scene) else replay(scene)
    exact = failure_law(scene.target, scene.chances, scene.monotone)
    hard = hard_problem(scene.n, scene.monotone, scene.epsilon, scene.delta)
    occam = partial(bounds.occam_failure, epsilon=scene.epsilon, hypotheses=scene.hypotheses)
    theory = trials.Theory(
        exact=exact,
        bound=lambda m: bounds.conjunction_failure(m, scene.epsilon, scene.n, scene.monotone),
        m_bound=bounds.m_conjunction(scene.epsilon, scene.delta, scene.n, scene.monotone),
        bound_name="bad literals",
        others=(trials.FailureBound("Occam", occam, scene.m_occam),),
        sweep_to=None if exact else _sweep_limit(scene, history),
    )
    for evidence in trials.repeat(scene, scene.experiment(), theory, earlier.evidence if earlier else None):
        yield RandomBitsResult(scene, evidence.progress, history, evidence, hard)


def _sweep_limit(scene: ConjunctionsScene, history: TrialHistory) -> int | None:
    """A sample size by which each literal with p(z) above ε/10 has had ample chance to be struck out."""
    harms = history.harm[(history.struck > 0) & (history.harm > scene.epsilon / 10)]
    return trials.least_m(lambda m: float(((1 - harms) ** m).sum()), 0.5) if len(harms) else None


LAB = Lab(ConjunctionsScene, run)
