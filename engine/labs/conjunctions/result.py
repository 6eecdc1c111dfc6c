"""What the Conjunctions lab knows."""

from dataclasses import dataclass
from typing import Any

from shatterlab.engine import trials
from shatterlab.engine.lab import Caption, Numbers, Result
from shatterlab.engine.theory import bounds
from shatterlab.engine.theory.elimination import mean_error

from . import notation, wording
from .scene import ConjunctionsScene
from .strikes import TrialStrikes


@dataclass(frozen=True, eq=False)
class ConjunctionsResult(Result[ConjunctionsScene]):
    evidence: trials.Evidence
    strikes: TrialStrikes

    @property
    def steps(self) -> int:
        return len(self.strikes.bits)

    def pace(self, step: int) -> float:
        """Linger where something is struck out."""
        if self.strikes.is_mistake(step):
            return max(0.9, len(self.strikes.mistakes) / 10)
        return max(3.0, self.steps / 8)

    def caption(self, step: int) -> Caption:
        known = self.scene, self.evidence, self.strikes
        noun = "Example" if self.scene.examples else "Sample"
        return Caption(
            wording.QUESTION,
            wording.answer(*known, step),
            wording.formula(*known, step),
            f"{noun} {step:,} of {self.steps:,}",
        )

    def report(self) -> dict[str, Any]:
        scene, strikes, end = self.scene, self.strikes, self.steps
        return {
            **self.evidence.report(),
            "m_occam": scene.m_occam,
            "failure_occam": bounds.occam_failure(scene.m, scene.epsilon, scene.hypotheses),
            "error_exact": mean_error(scene.target, scene.chances, scene.monotone, scene.m),
            "hypotheses": scene.hypotheses,
            "literals": scene.literals,
            "mass": strikes.mass,
            "threshold": strikes.threshold,
            "mistake_bound": scene.mistake_bound,
            "positives": int(strikes.positive.sum()),
            "mistakes": len(strikes.mistakes),
            "last_mistake": int(strikes.mistakes[-1]) if len(strikes.mistakes) else None,
            "hypothesis": list(strikes.hypothesis(end)),
            "hypothesis_text": notation.conjunction(strikes.hypothesis(end)),
            "target_text": notation.conjunction(scene.target),
            "bad_literals": strikes.bad_left(end),
            "true_error": strikes.error(end),
            "literal_sum": strikes.harm_sum(end),
        }

    def summary(self) -> list[str]:
        return wording.summary(self.scene, self.evidence, self.strikes)

    def numbers(self) -> Numbers:
        return self.evidence.numbers()
