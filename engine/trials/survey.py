"""Repeated trials that measure several things at once, and have no ε or δ."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from shatterlab.engine.lab import Floats, Pacer, stream


class Survey(Protocol):
    """An experiment that measures several things in each trial. Equal surveys give equal rows."""

    @property
    def batch(self) -> int:
        """How many trials take a few milliseconds. Each has its own stream, so this changes no result."""

    def measure(self, streams: Sequence[np.random.Generator]) -> Floats:
        """A row for each stream's trial."""


@dataclass(frozen=True, eq=False)
class Records:
    survey: Survey
    seed: int
    rows: Floats  # one for each trial so far


def trial_stream(seed: int, trial: int) -> np.random.Generator:
    """The random numbers of a survey's trial, counted from 1."""
    return stream(seed, "survey", trial)


def record(survey: Survey, seed: int, trials: int, earlier: Records | None = None) -> Iterator[Records]:
    """Run a survey's trials. Finished trials are reused, and the first batch is yielded at once."""

    def measured(done: int) -> Floats:
        return survey.measure([trial_stream(seed, n + 1) for n in range(done, min(trials, done + survey.batch))])

    first = earlier.rows[:trials] if earlier and (earlier.survey, earlier.seed) == (survey, seed) else measured(0)
    yield Records(survey, seed, first)
    rows, done, pacer = np.empty((trials, *first.shape[1:])), len(first), Pacer()
    rows[:done] = first
    while done < trials:
        found = measured(done)
        rows[done : done + len(found)] = found
        done += len(found)
        if done == trials or pacer.due():
            yield Records(survey, seed, rows[:done])
