"""All that has been found out about a scene so far."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from shatterlab.engine.data.dataset import Dataset
from shatterlab.engine.lab import Bools, Floats
from shatterlab.engine.trials import TrialResults

from .experiments import Refit, SweepPoint
from .machine import Machine, TrainingOutcome

LEAST_SLACK = 1e-6


class SampleMeans(NamedTuple):
    """Over the fresh samples that have a solution."""

    samples: int
    support_share: float
    test_error: float
    standard_error: float  # of the mean test error
    above: int  # samples whose test error exceeds their own share of support vectors


@dataclass(frozen=True, eq=False)
class Findings:
    data: Dataset
    training: TrainingOutcome
    test_error: float | None = None
    refits: tuple[Refit, ...] = ()
    refits_done: bool = False  # leaving points out has ended, whether or not it reached the last
    sweep: tuple[SweepPoint, ...] = ()
    samples: TrialResults | None = None  # once there is one

    @property
    def machine(self) -> Machine | None:
        return self.training.machine

    @property
    def wrong(self) -> Bools:
        return self.wrong_at(0)

    def wrong_at(self, step: int) -> Bools:
        machine = self.machine_at(step)
        return machine.mistaken(machine.solution.scores, self.data.y) if machine else np.zeros(self.data.rows, bool)

    @cached_property
    def slacks(self) -> Floats:
        """How far each point is past its margin boundary, in units of the margin γ."""
        past = 1 - self.data.y * self.machine.solution.scores if self.machine else np.zeros(self.data.rows)
        return np.where(past > LEAST_SLACK, past, 0)

    @property
    def leave_one_out_errors(self) -> int | None:
        return self.errors_until(self.data.rows) if self.machine and len(self.refits) == self.data.rows else None

    def errors_until(self, step: int) -> int:
        return sum(refit.wrong for refit in self.refits[:step])

    def machine_at(self, step: int) -> Machine | None:
        return self.refits[step - 1].machine if step else self.machine

    @property
    def sample_count(self) -> int:
        return self.samples.done if self.samples else 0

    @cached_property
    def sample_shares(self) -> Floats:
        """A row for each fresh sample that has a solution: its share of support vectors, and its test error."""
        rows = self.samples.rows if self.samples else np.empty((0, 2))
        return rows[~np.isnan(rows[:, 0])]

    @cached_property
    def means(self) -> SampleMeans | None:
        shares, errors = self.sample_shares.T
        if len(errors) < 2:
            return None
        spread = float(errors.std(ddof=1)) / math.sqrt(len(errors))
        return SampleMeans(
            len(errors), float(shares.mean()), float(errors.mean()), spread, int((errors > shares).sum())
        )
