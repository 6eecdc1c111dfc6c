"""Rademacher complexity: how well the class fits labels that are coin tosses."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from shatterlab.engine.lab import Caption, Floats, Ints, Numbers, stream

from . import wording
from .census import Census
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
    law: Floats | None  # the exact chance of each, where every labeling is decided

    @property
    def chosen(self) -> tuple[Census, int]:
        return self.census, self.census.telling

    @property
    def steps(self) -> int:
        return len(self.drawn)

    def pace(self, step: int) -> float:
        return 0.9 if step <= _SLOW_DRAWS else min(40, step - _SLOW_DRAWS / 2)

    def mistakes(self, step: int) -> tuple[int, ...]:
        return tuple(self.census.points.split(int(self.drawn[step - 1] ^ self.fitted[step - 1]))[0])

    def shares(self, step: int) -> Floats:
        """Of the draws so far, at each of the levels."""
        mistakes = np.bitwise_count(self.drawn[:step] ^ self.fitted[:step])
        return np.bincount(mistakes, minlength=len(self.levels)) / max(1, step)

    def mean(self, step: int) -> float | None:
        return float(self.scores[:step].mean()) if step else None

    def leeway(self, step: int) -> float:
        """Half the width of the mean's 95% confidence interval, by the normal approximation."""
        return 1.96 * float(self.scores[:step].std(ddof=1)) / math.sqrt(step) if step > 1 else 0

    def caption(self, step: int) -> Caption:
        return wording.fitting_noise(self.census, step, self.steps)

    def report(self) -> dict[str, Any]:
        return {**super().report(), "draws": self.steps, "rademacher_simulated": self.mean(self.steps)}

    def quotable(self, step: int) -> dict[str, Any]:
        wrong, score = (len(self.mistakes(step)), float(self.scores[step - 1])) if step else (None, None)
        so_far = {"draws_so_far": step, "mean_so_far": self.mean(step), "fit_mistakes": wrong, "fit_score": score}
        return super().quotable(step) | so_far

    def numbers(self) -> Numbers:
        written = (map(self.census.written, masks.tolist()) for masks in (self.drawn, self.fitted))
        rows = zip(range(1, self.steps + 1), *written, self.scores.tolist(), strict=True)
        return Numbers(["draw", "labels", "best fit", "score"], rows)


def fit_random_labels(scene: ShatteringScene, census: Census) -> RandomLabels:
    """Each fit is found by trying every realisable labeling, with no help from the exact law."""
    n, made = len(census.points), census.realisable.astype(np.uint16)
    drawn = stream(scene.seed, "random labels").integers(census.total, size=DRAWS if n and len(made) else 0)
    fitted = np.array([made[np.bitwise_count(made ^ mask).argmin()] for mask in drawn.tolist()], np.int64)
    levels = 1 - 2 * np.arange(n + 1, dtype=np.float64) / max(1, n)
    law = None if census.rademacher is None else np.array(census.survey.mistake_counts()) / census.total
    census = census.judged([census.telling, *fitted[-1:].tolist()])
    return RandomLabels(scene, 1, census, drawn, fitted, levels[np.bitwise_count(drawn ^ fitted)], levels, law)
