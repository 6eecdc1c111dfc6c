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
from .story import tell


def run(scene: OccamScene, earlier: OccamResult | None) -> Iterator[OccamResult]:
    same_story = earlier and scene.differences(earlier.scene) <= {"delta", "trials", "chart"}
    story = earlier.story if earlier and same_story else tell(scene)
    law = worst_failure if scene.learner == "worst" else random_failure
    theory = trials.Theory(
        exact=None if scene.on_grid else partial(law, hypotheses=scene.size, bad_error=scene.bad_error),
        bound=lambda m: bounds.occam_failure(m, scene.epsilon, story.size),
        m_bound=bounds.m_finite(scene.epsilon, scene.delta, story.size),
        sweep_to=trials.least_m(lambda m: float(story.expected_bad(m)), scene.delta / 10),
        grain=Fraction(1, story.grid.cells) if story.grid else None,
    )
    for evidence in trials.repeat(scene, scene.experiment(), theory, earlier.evidence if earlier else None):
        yield OccamResult(scene, evidence.progress, evidence, story)


LAB = Lab(OccamScene, run)
