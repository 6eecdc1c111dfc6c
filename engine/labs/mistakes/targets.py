"""The perceptron over random targets: uniform points in a square, labelled by a line through two more."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shatterlab.engine.data.dataset import DataScene, load
from shatterlab.engine.data.presets import PLANE_FEATURES
from shatterlab.engine.lab import Floats, Ints, last, stream
from shatterlab.engine.learners import perceptron
from shatterlab.engine.learners.separation import separate
from shatterlab.engine.learners.tree_loops import RNG_MODULUS
from shatterlab.engine.trials import TrialResults, paced, run_trials

from .history import TrialHistogram
from .perceptron_trace import PerceptronTrace
from .scene import MistakesScene


@dataclass(frozen=True, eq=False)
class TargetTrials:
    """The trials so far, and the one on the stage."""

    trace: PerceptronTrace  # of the trial on the stage
    target: Floats
    trials: TrialResults

    @cached_property
    def counts(self) -> Ints:
        """The updates of each trial so far."""
        return self.trials.rows[:, 0].astype(np.int64)

    @property
    def errors(self) -> Floats:
        return self.trials.rows[:, 1]

    @cached_property
    def median(self) -> float:
        return float(np.median(self.counts))

    @property
    def mean(self) -> float:
        return float(self.counts.mean())

    @property
    def unfinished(self) -> int:
        return int((self.counts == perceptron.MOST_UPDATES).sum())

    @cached_property
    def histogram(self) -> TrialHistogram:
        """Bars of 1, 2 to 3, 4 to 7 … updates."""
        bars = np.log2(self.counts).astype(np.int64)
        return TrialHistogram(2.0 ** np.arange(max(8, bars.max() + 2)), bars)

    def error(self, step: int) -> float:
        """Of the trial on the stage. With w = 0 every score is a mistake."""
        w = self.trace.path[step]
        return float(disagreement(w[None], self.target[None])[0]) if w.any() else 1.0


@dataclass(frozen=True)
class RandomTargets:
    m: int

    @property
    def block_size(self) -> int:
        return min(1000, max(1, 10**6 // self.m**2))

    def draw(self, seed: int, block: int) -> tuple[Floats, Floats, Ints]:
        """A block's targets, signed points and seeds for the choice among wrong points."""
        rng, count = stream(seed, "targets", block), self.block_size
        places = rng.uniform(-1, 1, (count, 2, self.m + 2))
        (x0, x1), (y0, y1) = places[:, :, :2].transpose(1, 2, 0)
        targets = np.column_stack([y0 - y1, x1 - x0, x0 * y1 - x1 * y0])
        signed = np.concatenate([places[:, :, 2:], np.ones((count, 1, self.m))], axis=1)
        signed *= np.copysign(1.0, np.einsum("tf,tfp->tp", targets, signed))[:, None]
        return targets, signed, rng.integers(1, RNG_MODULUS, count)

    def measure(self, seed: int, block: int, count: int) -> Floats:
        """Each trial's updates and true error."""
        targets, signed, seeds = self.draw(seed, block)
        weights, updates, _ = perceptron.train_on_random_mistakes(signed[:count], seeds)
        return np.column_stack([updates, disagreement(weights, targets[:count])])


def disagreement(first: Floats, second: Floats) -> Floats:
    """The exact share of the square [−1, 1]² on which two lines differ, for each row (a, b, c) of both.

    The height on which they differ is linear in x, between the places where a line meets the other or an edge.
    """
    a, b, c = np.stack([first, second]).transpose(2, 0, 1)[:, :, None]
    with np.errstate(divide="ignore", invalid="ignore"):
        meeting = (b[0] * c[1] - b[1] * c[0]) / (a[0] * b[1] - a[1] * b[0])
        breaks = np.vstack([*((b - c) / a), *((-b - c) / a), meeting, -np.ones_like(meeting), np.ones_like(meeting)])
        breaks = np.sort(np.fmin(np.fmax(breaks, -1), 1), axis=0)
        heights = np.fmin(np.fmax(-(a * (breaks[1:] + breaks[:-1]) / 2 + c) / b, -1), 1)
    between = np.abs(heights[0] - heights[1])
    differing = np.where(np.signbit(b[0]) == np.signbit(b[1]), between, 2 - between)
    share: Floats = (differing * np.diff(breaks, axis=0)).sum(axis=0) / 4
    return share


def run_targets(scene: MistakesScene, earlier: TrialResults | None = None) -> Iterator[TargetTrials]:
    source = RandomTargets(scene.m)
    trace, target = _replay(scene, source)
    for trials in paced(run_trials(source, scene.seed, scene.trials, earlier), first_at_once=False):
        yield TargetTrials(trace, target, trials)


def _replay(scene: MistakesScene, source: RandomTargets) -> tuple[PerceptronTrace, Floats]:
    block, place = divmod(scene.trial - 1, source.block_size)
    targets, trials, seeds = source.draw(scene.seed, block)
    rows = perceptron.train_on_random_mistakes(trials[place : place + 1], seeds[place:])[2]
    signed = trials[place].T.copy()
    points = {"points": signed[:, :2] * signed[:, 2:], "labels": signed[:, 2], "features": PLANE_FEATURES}
    data = load(DataScene.parse({"lab": scene.lab, "data": points, "view": (-1, 1, -1, 1)}))
    ending = "limit" if len(rows) == perceptron.MOST_UPDATES else "converged"
    training = perceptron.Training.of(signed, data.y, perceptron.Conventions())
    separation = last(separate(signed, True))
    return PerceptronTrace(data, True, signed, training, separation, rows, len(rows), ending), targets[place]
