"""The Occam's razor lab: samples kill the hypotheses of a finite class, and a bad survivor is a failure."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from shatterlab.engine import trials
from shatterlab.engine.lab import Lab
from shatterlab.engine.theory import bounds
from shatterlab.engine.theory.near_tight import random_failure, worst_failure

from .result import OccamResult
from .scene import OccamScene
from .survival import replay


def run(scene: OccamScene, earlier: OccamResult | None) -> Iterator[OccamResult]:
    survival = earlier.survival if earlier and scene.same_trial(earlier.scene) else replay(scene)
    law = worst_failure if scene.learner == "worst" else random_failure
    theory = trials.Theory(
        exact=None if scene.on_grid else partial(law, hypotheses=scene.size, bad_error=scene.bad_error),
        bound=lambda m: bounds.occam_failure(m, scene.epsilon, survival.size),
        m_bound=bounds.m_finite(scene.epsilon, scene.delta, survival.size),
        sweep_to=trials.least_m(lambda m: float(survival.expected_bad(m)), scene.delta / 10),
        grain=Fraction(1, survival.grid.cells) if survival.grid else None,
    )
    for evidence in trials.repeat(scene, scene.experiment(), theory, earlier.evidence if earlier else None):
        yield OccamResult(scene, evidence.progress, evidence, survival)


LAB = Lab(OccamScene, run)
