"""What the trials have shown so far, beside the theory, and its words."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from shatterlab.engine.lab import Bools, Floats, Ints, Numbers
from shatterlab.engine.text import words

from .blocks import TrialResults
from .histogram import Histogram
from .scene import TrialScene
from .theory import FailureBound
from .tolerance import delta_caution


@dataclass(frozen=True, eq=False)
class Curves:
    """The chance of failure against m, in theory."""

    sizes: Ints
    exact: Floats | None
    bound: Floats | None
    bound_name: str
    others: tuple[tuple[FailureBound, Floats], ...]


@dataclass(frozen=True, eq=False)
class Evidence:
    """The simulated chance of a true error above ε, beside its exact value and its bound."""

    ESTIMATES = ("trials", "failures", "failure_rate", "failure_interval", "mean_error")

    scene: TrialScene
    results: TrialResults
    histogram: Histogram
    law: Floats | None  # the exact chance of each bar
    sweep_sizes: tuple[int, ...]
    sweep: TrialResults  # its totals are the failures at each of those sizes
    curves: Curves
    failure_exact: float | None
    failure_bound: float | None
    m_exact: int | None
    m_bound: int | None
    most_m: int

    @property
    def errors(self) -> Floats:
        """One for each trial so far."""
        return self.results.rows[:, 0]

    @property
    def done(self) -> int:
        return self.results.done

    @property
    def failures(self) -> int:
        return self.histogram.failures

    @property
    def progress(self) -> float:
        return (self.done + self.sweep.done) / (self.scene.trials + self.sweep.planned)

    def next_trial(self, low: float, high: float, after: int) -> int | None:
        """The number of the next trial whose error is in (low, high], starting again after the last."""
        return next_trial((self.errors > low) & (self.errors <= high), after)

    def outcome(self) -> str:
        """What the trials showed, as the answer's first sentence."""
        if self.done == 1:
            who = "the one learner ends" if self.failures else "the one learner does not end"
        else:
            who = f"{words.percent(self.failures / self.done)} of {self.done:,} learners end"
        return f"With {words.count(self.scene.m, 'sample')}, {who} with a true error above ε."

    def needs(self, *others: FailureBound) -> str:
        """The sample sizes for δ, each with whose it is. `others` are further bounds to name."""
        asks = [f"the {other.name} for {other.m:,}" for other in others if other.m is not None]
        if self.m_bound is not None:
            asks.insert(0, f"the bound for all problems asks for {words.count(self.m_bound, 'sample')}")
        claims = [words.listed(asks)] if asks else []
        if self.m_exact is not None:
            claims.insert(0, f"this problem needs {words.count(self.m_exact, 'sample')}")
        return f"For δ = {words.percent(self.scene.delta)}, {'; '.join(claims)}." if claims else ""

    def answer(self, *others: FailureBound) -> str:
        return f"{self.outcome()} {self.needs(*others)}".rstrip() + delta_caution(self.scene.delta)

    def report(self) -> dict[str, Any]:
        return {
            "trials": self.done,
            "failures": self.failures,
            "failure_rate": self.failures / self.done,
            "failure_interval": [float(end) for end in confidence(self.failures, self.done)],
            "mean_error": float(self.errors.mean()),
            "failure_exact": self.failure_exact,
            "failure_bound": self.failure_bound,
            "m_exact": self.m_exact,
            "m_bound": self.m_bound,
        }

    def summary(self) -> list[str]:
        low, high = (words.percent(float(end)) for end in confidence(self.failures, self.done))
        lines = [
            f"Simulated: {self.failures:,} of {self.done:,} trials failed (95% interval {low} to {high})",
            f"Mean true error: {words.decimal(float(self.errors.mean()), 4)}",
        ]
        if self.failure_exact is not None:
            lines.append(f"Exact chance of failure, for this problem: {words.decimal(self.failure_exact, 4)}")
        if self.failure_bound is not None:
            vacuous = " (vacuous)" if self.failure_bound >= 1 else ""
            lines.append(f"Bound on that chance, for all problems: {words.decimal(self.failure_bound, 4)}{vacuous}")
        return lines

    def numbers(self) -> Numbers:
        rows = ((n, error, int(error > self.scene.epsilon)) for n, error in enumerate(self.errors.tolist(), 1))
        return Numbers(("trial", "true_error", "failed"), rows)


def next_trial(among: Bools, after: int) -> int | None:
    """The number of the next trial that is marked in `among`, starting again after the last."""
    numbers = np.flatnonzero(among) + 1
    return int(numbers[np.searchsorted(numbers, after, "right") % len(numbers)]) if len(numbers) else None


def confidence(failures: int | Ints, trials: int) -> tuple[Floats, Floats]:
    """Wilson's 95% interval for a chance."""
    z = 1.959963984540054
    hits = np.asarray(failures, dtype=float)
    centre = (hits + z * z / 2) / (trials + z * z)
    radius = z * np.sqrt(hits * (trials - hits) / trials + z * z / 4) / (trials + z * z)
    return np.where(hits == 0, 0.0, centre - radius), np.where(hits == trials, 1.0, centre + radius)
