"""From a mistake bound to PAC: run Halving on random points, and keep the first vote that lasts long enough."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shatterlab.engine.lab import Bools, Floats, Ints, Pacer, stream
from shatterlab.engine.learners.halving import Alive, says, until_trusted
from shatterlab.engine.theory import mistakes as theory

from .scene import MistakesScene
from .tally import Spread

BLOCK = 1000


@dataclass(frozen=True, eq=False)
class Stopping:
    size: int
    epsilon: float
    target: int
    bound: int
    streak: int
    law: Floats  # the exact chance of ending wrong on 0, 1, 2 … points
    points: Ints  # of the trial on the stage
    ends: Ints  # how many points each trial so far ends wrong on
    used: Ints  # its examples

    @cached_property
    def votes(self) -> Ints:
        """Of the trial on the stage: at the start, and after each example."""
        alive = [Alive(1, self.size + 1)]
        for point in self.points.tolist():
            label = says(self.target, point)
            alive.append(alive[-1] if says(alive[-1].vote, point) == label else alive[-1].after(point, label))
        return np.array([each.vote for each in alive])

    @property
    def errors(self) -> Floats:
        return np.abs(self.votes - self.target) / self.size

    @cached_property
    def times(self) -> Ints:
        """The examples, from 0, that were mistakes."""
        return np.flatnonzero((self.points >= self.votes[:-1]) != (self.points >= self.target))

    def successes(self, step: int) -> int:
        """Running, after this many examples."""
        return step - 1 - int(self.times[self.times < step].max(initial=-1))

    @property
    def failing(self) -> Bools:
        """Of each entry of the law."""
        return np.arange(self.size + 1) / self.size > self.epsilon

    @property
    def failures(self) -> int:
        return int(self.failing[self.ends].sum())

    @property
    def failure_exact(self) -> float:
        return float(self.law[self.failing].sum())

    @cached_property
    def spread(self) -> Spread:
        bars = min(self.size, max(self.ends.max(), int(1.5 * self.epsilon * self.size) + 1)) + 1
        return Spread((np.arange(bars + 1) - 0.5) / self.size, self.ends)


def stoppings(scene: MistakesScene, earlier: Stopping | None = None) -> Iterator[tuple[float, Stopping]]:
    """`earlier` has all the trials, and another one on the stage."""
    size, bound = scene.domain, theory.halving(scene.domain + 1)
    target = 1 + int(stream(scene.seed, "target").random() * (size + 1))
    streak = theory.streak(bound, scene.epsilon, scene.delta)

    def play(block: int, watched: int = 0) -> tuple[Ints, Ints, Ints]:
        return until_trusted(stream(scene.seed, "stopping", block), size, target, bound, streak, BLOCK, watched)

    law, points = theory.stopping_law(size, target, streak), play(*divmod(scene.trial - 1, BLOCK))[2]
    fixed, pacer = (size, scene.epsilon, target, bound, streak, law, points), Pacer()
    if earlier:
        yield 1, Stopping(*fixed, earlier.ends, earlier.used)
        return
    ends, used = np.empty((2, scene.trials + BLOCK), np.int64)
    for start in range(0, scene.trials, BLOCK):
        votes, used[start : start + BLOCK], _ = play(start // BLOCK)
        ends[start : start + BLOCK], done = np.abs(votes - target), min(start + BLOCK, scene.trials)
        if done == scene.trials or pacer.due():
            yield done / scene.trials, Stopping(*fixed, ends[:done], used[:done])
