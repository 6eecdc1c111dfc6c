"""The trial on the stage, step by step."""

from dataclasses import dataclass

import numpy as np

from shatterlab.engine import trials
from shatterlab.engine.lab import Bools, Floats, Ints
from shatterlab.engine.learners import tightest_fit

from .experiment import IntervalExperiment, LabelledSamples
from .scene import IntervalScene
from .theory import strips_of

_MOST_REFITTING_WORK = 8_000_000  # the work, in random numbers, that ERM may spend on a trial's steps


@dataclass(frozen=True, eq=False)
class IntervalTrial:
    experiment: IntervalExperiment
    points: Floats  # (dimensions, m)
    positive: Bools
    flipped: Bools
    seen: Ints  # the number of samples at each step
    boxes: Floats  # (dimensions, 2, steps + 1): the hypothesis at each step
    errors: Floats
    mistakes: Ints  # on the samples seen
    strips: list[Floats]
    hit_by: list[int]  # for each strip, the number of the first sample in it, or m + 1

    def is_empty(self, step: int) -> bool:
        return bool(self.boxes[0, 0, step] > self.boxes[0, 1, step])

    def training_error(self, step: int) -> float:
        return int(self.mistakes[step]) / max(1, int(self.seen[step]))

    def noisy_label_error(self, step: int) -> float:
        """The chance of disagreeing with a fresh label that may be flipped."""
        return self.experiment.noise + (1 - 2 * self.experiment.noise) * float(self.errors[step])

    def strips_hit(self, step: int) -> list[bool]:
        return [bool(number <= self.seen[step]) for number in self.hit_by]


def replay(scene: IntervalScene, experiment: IntervalExperiment) -> IntervalTrial:
    """Draw the scene's trial again, exactly as it is drawn among all the others."""
    rng, place = trials.replay(scene, experiment)
    samples = experiment.samples(experiment.draw(rng, scene.m, place))
    points, positive = np.array(samples.points)[..., 0], samples.positive[:, 0]
    if experiment.needs_erm:
        seen, boxes, mistakes = _refitted(experiment, samples)
    else:
        seen, mistakes = np.arange(scene.m + 1), np.zeros(scene.m + 1, np.int64)
        # The fit to no example, and then the fit to each example alone.
        each = [np.append(0, x)[None] for x in points], np.append(False, positive)[None]
        boxes = tightest_fit.growing(tightest_fit.tightest(*each, experiment.concept.from_zero))
    # Under these breaches a full strip no longer promises anything.
    breached = experiment.needs_erm or experiment.testing != experiment.training
    strips = [] if breached else strips_of(experiment, scene.epsilon)
    hit_by = [int(np.append(tightest_fit.inside(strip, list(points)), True).argmax()) + 1 for strip in strips]
    flipped = np.zeros(scene.m, bool) if samples.flipped is None else samples.flipped[:, 0]
    errors = experiment.error(boxes)
    return IntervalTrial(experiment, points, positive, flipped, seen, boxes, errors, mistakes, strips, hit_by)


def _refitted(experiment: IntervalExperiment, samples: LabelledSamples) -> tuple[Ints, Floats, Ints]:
    """ERM starts afresh at each step, so a long sample arrives several examples to a step."""
    m = len(samples.positive)
    steps = min(m, max(10, int(_MOST_REFITTING_WORK / max(1, experiment.cost(m)))))
    seen = np.linspace(0, m, steps + 1).round().astype(np.int64)
    shown = np.arange(m)[:, None] < seen
    points = [np.broadcast_to(x, shown.shape) for x in samples.points]
    boxes = tightest_fit.fewest_mistakes(points, samples.positive & shown, experiment.concept.from_zero, shown)
    return seen, boxes, ((tightest_fit.inside(boxes, points) != samples.positive) & shown).sum(axis=0)
