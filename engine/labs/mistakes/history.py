"""What the experiments have in common: mistakes as examples arrive, and a histogram of many trials."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from shatterlab.engine.lab import Floats, Ints


class StepCurve(NamedTuple):
    """A count that has the value `counts[i]` from the example `seen[i]` on."""

    kind: str  # learner, rival, best, expected or bound
    seen: Ints
    counts: Floats

    def stairs(self, until: int) -> tuple[Ints, Floats]:
        """The corners of its graph, up to an example."""
        known = np.searchsorted(self.seen, until, "right")
        return np.append(np.repeat(self.seen[:known], 2)[1:], until), np.repeat(self.counts[:known], 2)


def curve_from_mistakes(kind: str, times: Ints) -> StepCurve:
    """From the examples, numbered from 0, that were mistakes."""
    return StepCurve(kind, np.append(0, times + 1), np.arange(len(times) + 1.0))


def curve_from_totals(kind: str, counts: Floats | Ints) -> StepCurve:
    """From a value for the start and one for each example."""
    return StepCurve(kind, np.arange(len(counts)), np.asarray(counts, float))


def flat_bound(bound: float | None) -> list[StepCurve]:
    return [] if bound is None else [curve_from_totals("bound", np.array([bound]))]


@dataclass(frozen=True, eq=False)
class MistakeHistory:
    """Mistakes against the examples seen, and where the player's steps lie among those examples."""

    curves: list[StepCurve]
    seen: Ints  # the examples seen at each step of the player
    beyond: int = 0  # the examples in all, if more came after the last step

    @property
    def end(self) -> int:
        return max(self.beyond, int(self.seen[-1]))

    def step_at(self, seen: float) -> int:
        return int(np.abs(self.seen - seen).argmin())


@dataclass(frozen=True, eq=False)
class TrialHistogram:
    """A histogram whose bars know their trials."""

    edges: Floats
    bars: Ints  # of each trial

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.bars, minlength=len(self.edges) - 1)

    @property
    def shares(self) -> Floats:
        return self.counts / len(self.bars)
