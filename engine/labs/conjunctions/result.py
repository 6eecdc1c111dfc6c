"""What the Conjunctions lab knows."""

import math
from dataclasses import dataclass
from typing import Any

from shatterlab.engine import trials
from shatterlab.engine.lab import Caption, Numbers, Result
from shatterlab.engine.theory import bounds
from shatterlab.engine.theory.elimination import HardProblem, mean_error

from . import notation, wording
from .history import EliminationHistory, TrialHistory
from .scene import ConjunctionsScene
from .table import TableHistory


@dataclass(frozen=True, eq=False)
class ConjunctionsResult(Result[ConjunctionsScene]):
    """One learner on the stage, whatever its examples come from."""

    history: EliminationHistory

    @property
    def steps(self) -> int:
        return self.history.steps

    def pace(self, step: int) -> float:
        """Linger on the mistakes."""
        if self.history.is_mistake(step):
            return max(0.9, len(self.history.mistakes) / 10)
        return max(3.0, self.steps / 4)

    def report(self) -> dict[str, Any]:
        scene, history = self.scene, self.history
        return {
            "hypotheses": scene.hypotheses,
            "literals": scene.literals,
            "mistake_bound": scene.mistake_bound,
            "positives": int(history.positive.sum()),
            "mistakes": len(history.mistakes),
            "last_mistake": int(history.mistakes[-1]) if len(history.mistakes) else None,
            "hypothesis": list(history.hypothesis(self.steps)),
            "hypothesis_text": notation.conjunction(history.hypothesis(self.steps)),
        }

    def phase(self, step: int) -> str:
        return "changed" if (self.history.struck == step).any() else "kept"

    def quotable(self, step: int) -> dict[str, Any]:
        return {
            "hypothesis_now": wording.hypothesis(self.history, step),
            "literals_now": int(self.history.held(step).sum()),
            "mistakes_now": self.history.mistakes_by(step),
        }


@dataclass(frozen=True, eq=False)
class RandomBitsResult(ConjunctionsResult):
    ESTIMATES = trials.Evidence.ESTIMATES

    history: TrialHistory
    evidence: trials.Evidence
    hard: HardProblem

    def caption(self, step: int) -> Caption:
        known = self.scene, self.evidence, self.history
        noun = "Example" if self.scene.examples else "Sample"
        answer, formula = wording.answer(*known, self.hard, step), wording.formula(*known, step)
        return Caption(wording.QUESTION, answer, formula, f"{noun} {step:,} of {self.steps:,}")

    def report(self) -> dict[str, Any]:
        scene, history, end = self.scene, self.history, self.steps
        return {
            **self.evidence.report(),
            **super().report(),
            "m_occam": scene.m_occam,
            "m_hard": self.hard.m,
            "q_hard": self.hard.q,
            "failure_occam": bounds.occam_failure(scene.m, scene.epsilon, scene.hypotheses),
            "error_exact": mean_error(scene.target, scene.chances, scene.monotone, scene.m),
            "mass": history.mass,
            "threshold": history.threshold,
            "target_text": notation.conjunction(scene.target),
            "bad_literals": history.bad_left(end),
            "true_error": history.error(end),
            "literal_sum": history.harm_sum(end),
        }

    def quotable(self, step: int) -> dict[str, Any]:
        return {
            **super().quotable(step),
            "error_now": self.history.error(step),
            "literal_sum_now": self.history.harm_sum(step),
            "bad_literals_now": self.history.bad_left(step),
            "survival_bound": math.exp(-self.scene.m * self.history.threshold),
        }

    def summary(self) -> list[str]:
        return wording.summary(self.scene, self.evidence, self.history, self.hard)

    def numbers(self) -> Numbers:
        return self.evidence.numbers()


@dataclass(frozen=True, eq=False)
class BitTableResult(ConjunctionsResult):
    history: TableHistory

    @property
    def fits(self) -> bool:
        return not len(self.history.clashing(self.steps))

    def caption(self, step: int) -> Caption:
        answer = wording.table_answer(self.scene, self.history, step)
        formula = wording.table_formula(self.history, step)
        return Caption(wording.TABLE_QUESTION, answer, formula, f"{step:,} of {self.steps:,} rows read")

    def report(self) -> dict[str, Any]:
        history, data = self.history, self.history.data
        clashing = history.clashing(self.steps)
        return {
            **{name: value for name, value in data.report().items() if name != "flipped"},
            **super().report(),
            "mistake_bound": self.scene.mistake_bound if self.fits else None,
            "fits": self.fits,
            "clashing_row": None if self.fits else history.row_number(int(clashing[0])),
            "rule": wording.named_hypothesis(history, self.steps),
            "training_error": len(clashing) / self.steps,
            "test_error": history.test_wrong / len(data.test_y) if data.has_test else None,
            "true_error": None,
        }

    def summary(self) -> list[str]:
        return wording.table_summary(self.scene, self.history)

    def numbers(self) -> Numbers:
        history = self.history
        rows = (
            (history.row_number(step), int(positive), int(history.is_mistake(step)), int(clash <= self.steps))
            for step, (positive, clash) in enumerate(zip(history.positive, history.clashes, strict=True), 1)
        )
        return Numbers(("row", "positive", "mistake", "wrong_at_end"), rows)
