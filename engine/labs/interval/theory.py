"""What can be said without simulating, and which assumptions it rests on."""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from shatterlab.engine import trials
from shatterlab.engine.data.distributions import Atoms, as_decimal
from shatterlab.engine.lab import Floats
from shatterlab.engine.text.words import as_written
from shatterlab.engine.theory import bounds, ghost
from shatterlab.engine.theory.tightest import four_point_failure, noisy_failure

from .experiment import IntervalExperiment
from .scene import IntervalScene


class Assumption(NamedTuple):
    """One of the PAC guarantee's assumptions."""

    field: str  # the scene's field that breaks it
    breach: str  # what breaks it, in the menu
    needs: str  # finishes "The guarantee needs…"


NOISE = Assumption("noise", "Noisy labels", "every label to be right")
SHIFT = Assumption("test_distribution", "Another test distribution", "one distribution throughout")
DEPENDENCE = Assumption("dependence", "Dependent samples", "independent samples")
HOLE = Assumption("hole", "Target outside the class", "the target to be in the class")
ASSUMPTIONS = (NOISE, SHIFT, DEPENDENCE, HOLE)


def broken(experiment: IntervalExperiment) -> list[Assumption]:
    breaches = experiment.noise, experiment.testing != experiment.training, experiment.dependence, experiment.hole_share
    return [assumption for assumption, breach in zip(ASSUMPTIONS, breaches, strict=True) if breach]


def theory_of(scene: IntervalScene, experiment: IntervalExperiment) -> trials.Theory:
    epsilon, delta, strips = scene.epsilon, scene.delta, experiment.concept.strips
    bound = partial(bounds.strips_failure, epsilon=epsilon, strips=strips)
    m_bound, line, grain = bounds.m_strips(epsilon, delta, strips), experiment.testing.line, None
    if isinstance(line, Atoms):
        grain = Fraction(1, sum(line.weights) ** experiment.concept.dimensions)
    if broken(experiment):
        others = [trials.FailureBound("lapsed bound", bound, m_bound, lapsed=True)]
        beyond = max(3 * m_bound // 2, scene.m)  # failures may now go on far beyond what was promised
        if noisy := noise_bound(scene, experiment):
            others.append(noisy)
            beyond = max(beyond, min(noisy.m or 0, 10 * m_bound))
        return trials.Theory(others=tuple(others), sweep_to=beyond, grain=grain, most_m=experiment.most_m)
    exact, others, sweep_to = _exact_failure(experiment), [], None
    if exact is None:
        four_point = partial(four_point_failure, epsilon=epsilon)
        others.append(trials.FailureBound("four-point bound", four_point, trials.least_m(four_point, delta)))
        sweep_to = 2 * (others[0].m or 0)
    if scene.show_vc_bound:
        vc = partial(bounds.vc_failure, epsilon=epsilon, d=strips)
        others.append(trials.FailureBound("VC bound", vc, bounds.m_vc(epsilon, delta, strips)))
    return trials.Theory(exact, bound, m_bound, others=tuple(others), sweep_to=sweep_to, grain=grain)


def noise_bound(scene: IntervalScene, experiment: IntervalExperiment) -> trials.FailureBound | None:
    """What still holds when noise is the only breach. Labels that are fair coins tell nothing, so then none does."""
    if broken(experiment) != [NOISE]:
        return None
    failure = partial(noisy_failure, epsilon=scene.epsilon, noise=experiment.noise, sides=experiment.concept.strips)
    m = trials.least_m(failure, scene.delta, 10**15)
    return None if m is None else trials.FailureBound("noise bound", failure, m)


def ghost_exact(experiment: IntervalExperiment, m: int, k: int) -> float | None:
    """The chance of at least k mistakes on the ghost, which comes from the training distribution."""
    experiment = replace(experiment, testing=experiment.training)
    failure, line = _exact_failure(experiment), experiment.training.line
    if broken(experiment) or failure is None:
        return None
    if isinstance(line, Atoms):
        return ghost.chance_with_atoms(k, m, partial(failure, m), sum(line.weights))
    return ghost.chance_without_atoms(k, m, partial(failure, m), experiment.mass)


def is_smooth(experiment: IntervalExperiment) -> bool:
    """Whether the coordinates are independent and have no atoms, which is when the closed forms are exact."""
    return experiment.training.line is not None and not isinstance(experiment.training.line, Atoms)


def strips_of(experiment: IntervalExperiment, epsilon: float) -> list[Floats]:
    """At each free side of the target, the thinnest slice whose mass is above ε/s. None if the learner cannot fail."""
    if experiment.mass <= epsilon:
        return []
    sides = [(0, 1)] if experiment.concept.from_zero else list(np.ndindex(experiment.target.shape))
    strips = []
    for axis, end in sides:
        near, far = experiment.target[axis, end], experiment.target[axis, 1 - end]
        slices = np.repeat(experiment.target[..., None], 129, axis=2)
        for _ in range(6):  # each round narrows the inner edge 128-fold
            slices[axis, 1 - end] = edges = np.linspace(near, far, 129)
            first = int(np.argmax(as_decimal(experiment.training.mass(slices)) > epsilon / len(sides)))
            near, far = edges[max(0, first - 1)], edges[first]
        strips.append(slices[..., first].copy())
    return strips


def _exact_failure(experiment: IntervalExperiment) -> Callable[[int, float], float] | None:
    line = experiment.training.line
    if is_smooth(experiment):
        return lambda m, error: experiment.concept.failure(m, error, experiment.mass)
    if isinstance(line, Atoms) and experiment.concept.dimensions == 1:
        (low, high), atoms = experiment.target[0], zip(line.places, line.weights, strict=True)
        held = [weight for place, weight in atoms if low <= place <= high]
        return partial(_failure_on_atoms, held, sum(line.weights), experiment.concept.from_zero)
    return None


def _failure_on_atoms(weights: list[int], total: int, from_zero: bool, m: int, error: float) -> float:
    """The exact chance of failure, given the weights of the target's atoms from left to right."""
    # A whole number of units, so that an error of exactly ε is not a failure.
    allowed = math.floor(as_written(error) * total)

    def strip(lost: int, rest: list[int]) -> int | None:
        """The least weight at the right end of `rest` that is too much to lose as well."""
        tails = np.cumsum([0, *rest[::-1]]).tolist()
        return next((tail for tail in tails if lost + tail > allowed), None)

    def all_miss(weight: int) -> float:
        return float((1 - weight / total) ** m)

    if (whole := strip(0, weights)) is None:
        return 0.0
    if from_zero:
        return all_miss(whole)
    # Either no sample is positive, or the first atom that is hit leaves too little for the other end to lose.
    chance = all_miss(sum(weights))
    for first, weight in enumerate(weights):
        before = sum(weights[:first])
        if (tail := strip(before, weights[first + 1 :])) is not None:
            chance += all_miss(before + tail) - all_miss(before + tail + weight)
    return min(1.0, chance)
