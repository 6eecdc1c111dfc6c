"""The Conjunctions lab: elimination strikes out literals, one positive example at a time."""

from collections.abc import Iterator

from shatterlab.engine import trials
from shatterlab.engine.lab import Lab
from shatterlab.engine.theory import bounds
from shatterlab.engine.theory.elimination import failure_law

from .result import ConjunctionsResult
from .scene import ConjunctionsScene
from .strikes import TrialStrikes, replay


def run(scene: ConjunctionsScene, earlier: ConjunctionsResult | None) -> Iterator[ConjunctionsResult]:
    strikes = earlier.strikes if earlier and scene.same_trial(earlier.scene) else replay(scene)
    exact = failure_law(scene.target, scene.chances, scene.monotone)
    theory = trials.Theory(
        exact=exact,
        bound=lambda m: bounds.conjunction_failure(m, scene.epsilon, scene.n, scene.monotone),
        m_bound=bounds.m_conjunction(scene.epsilon, scene.delta, scene.n, scene.monotone),
        bound_name="bad literals",
        others=(
            trials.Promise("Occam", lambda m: bounds.occam_failure(m, scene.epsilon, scene.hypotheses), scene.m_occam),
        ),
        sweep_to=None if exact else _telling_size(scene, strikes),
    )
    for evidence in trials.repeat(scene, scene.experiment(), theory, earlier.evidence if earlier else None):
        yield ConjunctionsResult(scene, evidence.progress, evidence, strikes)


def _telling_size(scene: ConjunctionsScene, strikes: TrialStrikes) -> int | None:
    """A sample size by which each literal with p(z) above ε/10 has had ample chance to be struck out."""
    harms = strikes.harm[(strikes.struck > 0) & (strikes.harm > scene.epsilon / 10)]
    return trials.least_m(lambda m: float(((1 - harms) ** m).sum()), 0.5) if len(harms) else None


LAB = Lab(ConjunctionsScene, run)
