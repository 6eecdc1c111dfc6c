"""Rademacher complexity: how well the class fits labels that are coin tosses."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from shatterlab.engine.lab import Caption, Floats, Ints, Numbers, stream

from . import wording
from .labeling_table import LabelingTable
from .result import ShatteringResult
from .scene import ShatteringScene

DRAWS = 200
_SLOW_DRAWS = 4


@dataclass(frozen=True, eq=False)
class RandomLabels(ShatteringResult):
    """The player's step t shows the t-th draw. A score is (points right − points wrong) / n."""

    drawn: Ints  # masks
    fitted: Ints  # for each, a realisable mask with the fewest mistakes
    scores: Floats
    levels: Floats  # the scores of 0, 1, … n mistakes
    exact_chances: Floats | None  # the exact chance of each, where every labeling is decided

    @property
    def steps(self) -> int:
        return len(self.drawn)

    def pace(self, step: int) -> float:
        return 0.9 if step <= _SLOW_DRAWS else min(40, step - _SLOW_DRAWS / 2)

    def mistakes(self, step: int) -> tuple[int, ...]:
        return tuple(self.labelings.points.split(int(self.drawn[step - 1] ^ self.fitted[step - 1]))[0])

    def shares(self, step: int) -> Floats:
        """Of the draws so far, at each of the levels."""
        mistakes = np.bitwise_count(self.drawn[:step] ^ self.fitted[:step])
        return np.bincount(mistakes, minlength=len(self.levels)) / max(1, step)

    def mean(self, step: int) -> float | None:
        return float(self.scores[:step].mean()) if step else None

    def half_interval(self, step: int) -> float:
        """Half the width of the mean's 95% confidence interval, by the normal approximation."""
        return 1.96 * float(self.scores[:step].std(ddof=1)) / math.sqrt(step) if step > 1 else 0

    def caption(self, step: int) -> Caption:
        return wording.fitting_noise(self.labelings, step, self.steps)

    def report(self) -> dict[str, Any]:
        return {**super().report(), "draws": self.steps, "rademacher_simulated": self.mean(self.steps)}

    def quotable(self, step: int) -> dict[str, Any]:
        wrong, score = (len(self.mistakes(step)), float(self.scores[step - 1])) if step else (None, None)
        so_far = {"draws_so_far": step, "mean_so_far": self.mean(step), "fit_mistakes": wrong, "fit_score": score}
        return super().quotable(step) | so_far

    def numbers(self) -> Numbers:
        written = (map(self.labelings.written, masks.tolist()) for masks in (self.drawn, self.fitted))
        rows = zip(range(1, self.steps + 1), *written, self.scores.tolist(), strict=True)
        return Numbers(["draw", "labels", "best fit", "score"], rows)


def fit_random_labels(scene: ShatteringScene, labelings: LabelingTable) -> RandomLabels:
    """Each fit is found by trying every realisable labeling, with no help from the exact law."""
    n, realisable = len(labelings.points), labelings.realisable.astype(np.uint16)
    drawn = stream(scene.seed, "random labels").integers(labelings.total, size=DRAWS if n and len(realisable) else 0)
    fitted = np.array([realisable[np.bitwise_count(realisable ^ mask).argmin()] for mask in drawn.tolist()], np.int64)
    levels = 1 - 2 * np.arange(n + 1, dtype=np.float64) / max(1, n)
    scores, chances = levels[np.bitwise_count(drawn ^ fitted)], None
    if labelings.rademacher is not None:
        chances = np.array(labelings.realisability.mistake_counts()) / labelings.total
    labelings = labelings.with_verdicts([labelings.featured, *fitted[-1:].tolist()])
    return RandomLabels(scene, 1, labelings, labelings.featured, drawn, fitted, scores, levels, chances)
