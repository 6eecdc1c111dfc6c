"""What the Occam lab knows."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from shatterlab.engine import trials
from shatterlab.engine.lab import Caption, Floats, Ints, Numbers, Result
from shatterlab.engine.text import words
from shatterlab.engine.theory import near_tight

from . import wording
from .scene import OccamScene
from .survival import Survival


@dataclass(frozen=True, eq=False)
class OccamResult(Result[OccamScene]):
    ESTIMATES = (*trials.Evidence.ESTIMATES, "bad_together")

    evidence: trials.Evidence
    survival: Survival

    @property
    def steps(self) -> int:
        return self.scene.m

    @property
    def expected_bad(self) -> float:
        return float(self.survival.expected_bad(self.scene.m))

    @property
    def failure(self) -> float:
        """The chance of failure: exact where it is known, and otherwise simulated."""
        exact = self.evidence.failure_exact
        return self.evidence.failures / self.evidence.done if exact is None else exact

    @property
    def bad_together(self) -> float | None:
        """How many bad hypotheses survive, on average, in a trial in which any does."""
        measured = self.evidence.failure_exact is not None or self.evidence.failures >= 20
        if self.scene.learner != "worst" or not measured or self.failure < 1e-300:
            return None
        return max(1.0, self.expected_bad / self.failure)

    @property
    def survival_curves(self) -> tuple[Ints, Floats, Floats]:
        """Sample sizes up to m, with the mean number of bad survivors at each, and Occam's bound on that."""
        sizes = np.unique(np.linspace(0, self.scene.m, 60).round().astype(np.int64))
        return sizes, self.survival.expected_bad(sizes), self.survival.size * (1 - self.scene.epsilon) ** sizes

    def pace(self, step: int) -> float:
        """Linger on the first samples, which kill most, and hurry past those that kill none."""
        usual = max(4.0, self.steps / 10)
        if self.survival.killed(step):
            return min(usual, 1.2 + step / 3)
        return (1.5 if self.survival.bad_living[step] else 6) * usual

    def caption(self, step: int) -> Caption:
        known = self.scene, self.evidence, self.survival
        position = f"Sample {step:,} of {self.steps:,}"
        return Caption(wording.QUESTION, wording.answer(*known), wording.formula(*known), position)

    def report(self) -> dict[str, Any]:
        survival, end = self.survival, self.steps
        return {
            **self.evidence.report(),
            "m_hard": self.scene.m_hard,
            "hypotheses": survival.size,
            "bad_hypotheses": survival.size - survival.good,
            "bad_expected": self.expected_bad,
            "bad_together": self.bad_together,
            "survivors": int(survival.living[end]),
            "bad_survivors": int(survival.bad_living[end]),
            "true_error": float(survival.errors[survival.chosen(end)]),
        }

    def quotable(self, step: int) -> dict[str, Any]:
        survival, scene = self.survival, self.scene
        examined = survival.close_up_of(step)
        return {
            "survivors_now": int(survival.living[step]),
            "bad_survivors_now": int(survival.bad_living[step]),
            "killed_now": survival.killed(step),
            "bad_killed_now": int(survival.bad_living[max(0, step - 1)] - survival.bad_living[step]),
            "close_up_error": float(survival.errors[examined]),
            "close_up_survival": near_tight.survival(scene.m, float(survival.errors[examined])),
            "pass_bound": float(1 - words.as_written(scene.epsilon)),
            "survival_bound": near_tight.survival(scene.m, scene.epsilon),
        }

    def summary(self) -> list[str]:
        return wording.summary(self.scene, self.evidence, self.survival)

    def numbers(self) -> Numbers:
        return self.evidence.numbers()
