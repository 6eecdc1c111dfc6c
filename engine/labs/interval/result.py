"""One trial, and the evidence of them all."""

import math
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from shatterlab.engine import trials
from shatterlab.engine.lab import Caption, Numbers, Result
from shatterlab.engine.text import words
from shatterlab.engine.theory import bounds
from shatterlab.engine.theory.tightest import four_point_failure, zero_to_a_failure

from . import theory, wording
from .ghost import SWAPS, GhostEvidence
from .scene import IntervalScene
from .trial import IntervalTrial


@dataclass(frozen=True, eq=False)
class IntervalResult(Result[IntervalScene]):
    ESTIMATES = (*trials.Evidence.ESTIMATES, "least_error", "ghost_rate")

    evidence: trials.Evidence
    trial: IntervalTrial
    guess_error: float | None
    ghost: GhostEvidence | None = None

    @property
    def shown_ghost(self) -> GhostEvidence | None:
        """While it is shown, the player swaps pairs. Its mistakes would tell where a hidden target ends."""
        return None if self.scene.hide_target else self.ghost

    @property
    def steps(self) -> int:
        return SWAPS if self.shown_ghost else len(self.trial.seen) - 1

    @property
    def opening_step(self) -> int:
        return 0 if self.shown_ghost else self.steps

    def pace(self, step: int) -> float:
        """The first samples decide the most, so they fall slowly however many follow. So do the first swaps."""
        if self.shown_ghost:
            return max(0.7, min(step / 5, 40))
        return max(2.5, min(step / 2, self.steps / 4))

    def caption(self, step: int) -> Caption:
        scene, trial = self.scene, self.trial
        if ghost := self.shown_ghost:
            return wording.ghost_caption(scene, trial, ghost, step)
        position = f"Sample {int(trial.seen[step]):,} of {scene.m:,}"
        if scene.hide_target:
            return Caption(wording.WHERE, *wording.hidden_target(scene, trial, step), position)
        if scene.charts == "none":
            return Caption(wording.HOW_WRONG, *wording.one_trial(scene, trial, step), position)
        return Caption(wording.HOW_MANY, *self._words, position)

    @cached_property
    def _words(self) -> tuple[str, tuple[str, ...]]:
        given = self.scene, self.trial.experiment, self.evidence
        return wording.answer(*given, sizes=self.scene.charts != "errors"), wording.formula(*given)

    def report(self) -> dict[str, Any]:
        scene, trial, experiment = self.scene, self.trial, self.trial.experiment
        lapsed = [assumption.field for assumption in theory.broken(experiment)]
        closed_form = not lapsed and theory.is_smooth(experiment)
        plane = not lapsed and experiment.concept.dimensions == 2
        learned = trial.boxes[..., -1].ravel().tolist()[-experiment.concept.strips :]
        noisy = theory.noise_bound(scene, experiment)
        four_point = partial(four_point_failure, epsilon=scene.epsilon)
        return {
            **self.evidence.report(),
            "mean_error_exact": experiment.concept.mean_error(scene.m, experiment.mass) if closed_form else None,
            "least_error": float(self.evidence.errors.min()),
            "target_mass": experiment.mass,
            "vc_dimension": experiment.concept.strips,
            "m_vc": None if lapsed else bounds.m_vc(scene.epsilon, scene.delta, experiment.concept.strips),
            "failure_four_point": four_point(scene.m) if plane else None,
            "m_four_point": trials.least_m(four_point, scene.delta) if plane else None,
            "failure_noise": noisy.chance(scene.m) if noisy else None,
            "m_noise": noisy.m if noisy else None,
            "lapsed": lapsed,
            "learner": "erm" if experiment.needs_erm else "tightest-fit",
            "learned": None if trial.is_empty(-1) else learned,
            "train_error": trial.training_error(-1),
            "true_error": float(trial.errors[-1]),
            "noisy_label_error": trial.noisy_label_error(-1),
            "guess_error": self.guess_error,
            "ghost_rate": self.ghost.rate if self.ghost else None,
            "ghost_exact": self.ghost.exact if self.ghost else None,
        }

    def phase(self, step: int) -> str:
        if self.shown_ghost:
            return "swap"
        return "kept" if (self.trial.boxes[..., step] == self.trial.boxes[..., step - 1]).all() else "changed"

    def quotable(self, step: int) -> dict[str, Any]:
        scene, trial = self.scene, self.trial
        of_ghost = self.shown_ghost.quotable(scene, step) if self.shown_ghost else {}
        step = len(trial.seen) - 1 if self.shown_ghost else step  # the swaps come after the whole sample
        error = float(trial.errors[step])
        return {
            **of_ghost,
            "seen": int(trial.seen[step]),
            "error_now": error,
            "train_error_now": trial.training_error(step),
            "verdict": wording.verdict(scene, trial, step),
            "guess_verdict": wording.guess_verdict(self.guess_error, error),
            "miss": float(1 - words.as_written(scene.epsilon)),
            "all_miss": zero_to_a_failure(scene.m, scene.epsilon, math.inf),
            "m_lapsed": bounds.m_strips(scene.epsilon, scene.delta, trial.experiment.concept.strips),
        }

    def summary(self) -> list[str]:
        lines = wording.summary(self.scene, self.trial, self.evidence, self.guess_error)
        return [wording.ghost_answer(self.trial, self.ghost), *lines] if self.ghost else lines

    def numbers(self) -> Numbers:
        return self.evidence.numbers()
