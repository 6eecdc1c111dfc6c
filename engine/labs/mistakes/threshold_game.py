"""A learner of thresholds against an adversary."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shatterlab.engine.lab import Bools, stream
from shatterlab.engine.learners.halving import VersionSpace, predict, worst_example
from shatterlab.engine.theory import mistakes as theory

from .scene import MistakesScene


@dataclass(frozen=True, eq=False)
class ThresholdGame:
    size: int
    halving: bool  # or else the learner holds the lowest consistent threshold
    moves: tuple[tuple[int, int], ...]  # points and labels
    alive: tuple[VersionSpace, ...]  # the thresholds that are still consistent: at the start, and after each move

    def hypothesis(self, step: int) -> int:
        """The threshold that the learner predicts by."""
        return _hypothesis(self.alive[step], self.halving)

    @cached_property
    def wrong(self) -> Bools:
        wrong = [predict(self.hypothesis(n), point) != label for n, (point, label) in enumerate(self.moves)]
        return np.array(wrong, bool)

    def mistakes(self, step: int | None = None) -> int:
        return int(self.wrong[:step].sum())

    def consistent_points(self, step: int, label: int) -> range:
        """Those to which some threshold that is left gives this label."""
        low, high = self.alive[step]
        return range(low, self.size + 1) if label > 0 else range(1, high)

    @property
    def littlestone(self) -> int:
        return theory.halving(self.size + 1)

    @property
    def bound(self) -> int:
        return self.littlestone if self.halving else self.size


def play_thresholds(scene: MistakesScene) -> ThresholdGame:
    halving, alive = scene.learner == "halving", [VersionSpace(1, scene.size + 1)]
    moves = [(move.point, move.label) for move in scene.moves] if scene.adversary == "you" else []
    if scene.adversary == "chance":
        rng = stream(scene.seed, "order")
        target = int(rng.integers(1, scene.size + 2))
        moves = [(point, predict(target, point)) for point in (rng.permutation(scene.size) + 1).tolist()]
    for move in moves:
        alive.append(alive[-1].after(*move))
    while scene.adversary == "program" and alive[-1].size > 1:
        moves.append(worst_example(alive[-1], _hypothesis(alive[-1], halving)))
        alive.append(alive[-1].after(*moves[-1]))
    return ThresholdGame(scene.size, halving, tuple(moves), tuple(alive))


def _hypothesis(alive: VersionSpace, halving: bool) -> int:
    return alive.vote if halving else alive.low
