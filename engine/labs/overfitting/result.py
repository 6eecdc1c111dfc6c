"""What each experiment has found: the trial on the stage, and many trials."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from shatterlab.engine.lab import Bools, Caption, Floats, Ints, Numbers, Result
from shatterlab.engine.trials import TrialResults, confidence

from . import cube, intervals, lunch, wording
from .cube import MEMORISER, RESTRICTED, CubeProblem
from .cube_learners import LEARNERS
from .cube_trial import CubeTrial
from .interval_trial import FittedSample
from .intervals import ERM, HOLDOUT, MAX_K, RIGHT_K, SRM
from .scene import MOST_SAMPLES, OverfittingScene

BARS = 128  # between true errors 0 and 1: a power of two, so that each bar holds as many of the possible errors
_CHOICES = dict(zip((*wording.METHOD_KEYS, "right_k", "max_k"), (SRM, HOLDOUT, ERM, RIGHT_K, MAX_K), strict=True))
_MEAN_ERRORS = {"mean_error": intervals.NOISY, "noise_free_error": intervals.TRUE}


@dataclass(frozen=True, eq=False)
class LearningCurves:
    """Mean true error against m."""

    sizes: Ints
    repeating: Floats  # the memoriser's, exactly
    distinct: Floats  # NaN once the cube has run out of cells
    dots: tuple[int, ...]
    means: Floats  # simulated: (dots, learner)
    margins: Floats  # 1.96 standard errors: half of the normal approximation's 95% interval


@dataclass(frozen=True, eq=False)
class MemoriserResult(Result[OverfittingScene]):
    ESTIMATES = ("trials", "mean_error", "restricted_mean_error")

    trial: CubeTrial
    trials: TrialResults
    sweep: TrialResults
    law: Floats | None  # the exact chance of each bar

    @property
    def steps(self) -> int:
        return len(self.trial.sizes) - 1

    def pace(self, step: int) -> float:
        return 2.5 + step / 3

    @cached_property
    def errors(self) -> Floats:
        """(trials, learner)."""
        return self.trials.rows[:, 0]

    @cached_property
    def means(self) -> Floats:
        return np.asarray(self.errors.mean(axis=0))

    @cached_property
    def bars(self) -> Ints:
        """The bar of each trial and learner."""
        return bar_of(self.errors)

    @cached_property
    def counts(self) -> Ints:
        """(learner, bar)."""
        return np.array([np.bincount(bars, minlength=BARS + 1) for bars in self.bars.T])

    @cached_property
    def curves(self) -> LearningCurves:
        dots, rows, n = self.sweep.source, self.sweep.rows, self.scene.n
        assert isinstance(dots, CubeProblem)
        spread = np.geomspace(1, self.scene.curve_most_m, 90).round().astype(np.int64)
        sizes = np.unique([*spread, min(2**n, MOST_SAMPLES)])
        return LearningCurves(
            sizes,
            np.array([cube.memoriser_mean(n, m, False) for m in sizes.tolist()]),
            np.array([cube.memoriser_mean(n, m, True) if m <= 2**n else math.nan for m in sizes.tolist()]),
            dots.sizes,
            rows.mean(axis=0),
            1.96 * rows.std(axis=0) / math.sqrt(max(1, len(rows) - 1)),
        )

    @property
    def error_exact(self) -> float:
        return cube.memoriser_mean(self.scene.n, self.scene.m, self.scene.distinct)

    def caption(self, step: int) -> Caption:
        return wording.memoriser_caption(self.scene, self.trial, step)

    def report(self) -> dict[str, Any]:
        scene, staged = self.scene, self.trial.outcome
        return {
            "experiment": "memoriser",
            "trials": len(self.errors),
            "cells": 2**scene.n,
            "train_error": 0.0,
            "mean_error": float(self.means[MEMORISER]),
            "error_exact": self.error_exact,
            "error_if_distinct": cube.memoriser_mean(scene.n, scene.m, True) if scene.m <= 2**scene.n else None,
            "restricted_size": cube.class_size(scene.n),
            "restricted_mean_error": float(self.means[RESTRICTED]),
            "restricted_least_error": cube.least_restricted_error(scene.n, scene.concept),
            "cells_seen": self.trial.seen(self.steps),
            "trial_error": float(staged.errors[0, -1, MEMORISER]),
            "trial_restricted_error": float(staged.errors[0, -1, RESTRICTED]),
            "trial_restricted_train_error": float(staged.train_errors[0, -1]),
            "trial_rule": wording.rule(self.trial, self.steps),
        }

    def quotable(self, step: int) -> dict[str, Any]:
        scene, samples, seen = self.scene, self.trial.sizes[step], self.trial.seen(step)
        cells, error = 2**scene.n, float(self.trial.outcome.errors[0, step, MEMORISER])
        return {
            "samples": samples,
            "seen": seen,
            "unseen": cells - seen,
            "wrong": round(error * cells),
            "error_now": error,
            "miss_once": 1 - 1 / cells,
            "miss_always": 2 * cube.memoriser_mean(scene.n, samples, scene.distinct),
        }

    def summary(self) -> list[str]:
        return wording.memoriser_summary(self.caption(self.steps).answer, self.report())

    def numbers(self) -> Numbers:
        rows = ((number, *errors) for number, errors in enumerate(self.errors.tolist(), 1))
        return Numbers(("trial", "memoriser_true_error", "restricted_true_error"), rows)


def bar_of(errors: Floats) -> Ints:
    """Bar i is centred on an error of i/BARS."""
    return np.floor(errors * BARS + 0.5).astype(np.int64)


@dataclass(frozen=True, eq=False)
class LunchResult(Result[OverfittingScene]):
    """The player tries one more target at each step."""

    ESTIMATES = ("trials", "unseen_error", "unseen_error_interval", "mean_error", "wrong_counts")

    all_targets: lunch.AllTargets
    exact_errors: lunch.ExactErrors
    law: Floats  # the exact chance of each number of wrong unseen cells
    trials: TrialResults

    @property
    def steps(self) -> int:
        return len(self.all_targets.order)

    def pace(self, step: int) -> float:
        return max(3.0, self.steps / 8)

    @property
    def focus(self) -> int:
        """The selected target."""
        return self.all_targets.drawn if self.scene.focus is None else self.scene.focus

    @cached_property
    def totals(self) -> Floats:
        return np.asarray(self.trials.rows.sum(axis=0))

    @cached_property
    def misses(self) -> Ints:
        """Each trial's wrong unseen cells."""
        return self.trials.rows[:, lunch.WRONG_UNSEEN].astype(np.int64)

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.misses, minlength=len(self.law))

    @property
    def unseen_error(self) -> float:
        """Simulated: the wrong ones' share of all the trials' unseen cells."""
        return float(self.totals[lunch.WRONG_UNSEEN] / (self.totals[lunch.UNSEEN] or math.nan))

    @cached_property
    def unseen_errors(self) -> dict[str, Floats]:
        """Each learner's exact error on unseen cells: for two named targets, the selected one, and all on average."""
        errors = self.exact_errors.unseen_error
        named = {concept: errors[:, lunch.named_target(self.scene.bits, concept)] for concept in ("and", "parity")}
        return {**named, "focus": errors[:, self.focus], "all": errors.mean(axis=1)}

    def best_learners(self, column: str) -> Bools:
        """The learners with the least error in a column of `unseen_errors`. None is best if all are equal."""
        least = np.isclose(self.unseen_errors[column], self.unseen_errors[column].min(), rtol=0, atol=1e-9)
        return np.asarray(least & ~least.all())

    def caption(self, step: int) -> Caption:
        return wording.lunch_caption(self.scene, self.all_targets, step)

    def report(self) -> dict[str, Any]:
        scene, exact_errors, trials = self.scene, self.exact_errors, len(self.misses)
        place, unseen = list(LEARNERS).index(scene.learner), int(self.totals[lunch.UNSEEN])
        interval = confidence(int(self.totals[lunch.WRONG_UNSEEN]), unseen) if unseen else None
        return {
            "experiment": "no-free-lunch",
            "trials": trials,
            "cells": scene.lunch.cells,
            "targets": self.steps,
            "unseen_error": _none_if_nan(self.unseen_error),
            "unseen_error_interval": interval and [float(end) for end in interval],
            "unseen_error_exact": _none_if_nan(self.unseen_errors["all"][place]),
            "mean_error": float(self.totals[lunch.WRONG] / trials / scene.lunch.cells),
            "error_exact": float(exact_errors.true_error[place].mean()),
            "wrong_counts": self.counts.tolist(),
            "wrong_law": self.law.tolist(),
            "hardest_error": float(exact_errors.true_error[place].max()),
            "hardest_failure": float(exact_errors.failure[place].max()),
            "by_learner": {
                learner: {column: _none_if_nan(errors[row]) for column, errors in self.unseen_errors.items()}
                for row, learner in enumerate(LEARNERS)
            },
            "cells_seen": scene.lunch.cells - self.all_targets.unseen,
            "piles": self.all_targets.piles.tolist(),
        }

    def quotable(self, step: int) -> dict[str, Any]:
        all_targets = self.all_targets
        return {
            "learner_name": LEARNERS[self.scene.learner],
            "tried": step,
            "tried_error": _none_if_nan(all_targets.unseen_error(step)),
            "unseen": all_targets.unseen,
            "flawless": int(all_targets.piles[0]),
            "focus_wrong": int(all_targets.misses[self.focus]),
            "twin_wrong": int(all_targets.misses[all_targets.twin(self.focus)]),
        }

    def summary(self) -> list[str]:
        return wording.lunch_summary(self.caption(self.steps).answer, self.report())

    def numbers(self) -> Numbers:
        place = list(LEARNERS).index(self.scene.learner)
        exact = self.exact_errors
        columns = exact.unseen_error[place], exact.true_error[place], exact.failure[place]
        rows = (
            (target, wording.as_signs(labels), *(_none_if_nan(column[target]) for column in columns))
            for target, labels in enumerate(self.all_targets.labels)
        )
        return Numbers(("target", "labels", "unseen_error", "mean_true_error", "failure"), rows)


@dataclass(frozen=True, eq=False)
class SrmResult(Result[OverfittingScene]):
    ESTIMATES = (
        "trials",
        "mean_bound",
        "bound_broken",
        *(f"{method}_hit_rate" for method in wording.METHOD_KEYS),
        *(f"{choice}_{error}" for choice in _CHOICES for error in _MEAN_ERRORS),
    )

    fitted: FittedSample
    trials: TrialResults | None  # a table is one sample, and cannot be drawn again

    @property
    def steps(self) -> int:
        return self.scene.max_k

    def pace(self, step: int) -> float:
        return 1.2 if step <= 6 else max(2.0, self.steps / 12)

    @property
    def right_k(self) -> int | None:
        return None if self.fitted.table else self.scene.problem.right_k

    @cached_property
    def rows(self) -> Floats:
        return self.trials.rows if self.trials else np.empty((0, intervals.BOUND_BROKEN + 1))

    @cached_property
    def means(self) -> Floats:
        return np.asarray(self.rows.sum(axis=0) / max(1, len(self.rows)))

    @cached_property
    def counts(self) -> Ints:
        """How often each method chose each k."""
        chosen = self.rows[:, intervals.CHOSEN].T.astype(int)
        return np.array([np.bincount(ks, minlength=self.steps + 1) for ks in chosen])

    def hit_rate(self, method: int) -> float:
        right = self.scene.problem.right_k
        return float(self.counts[method, right : right + 1].sum() / len(self.rows))

    def caption(self, step: int) -> Caption:
        return wording.srm_caption(self.scene, self.fitted, step)

    def _by_k(self) -> list[dict[str, Any]]:
        fitted = self.fitted

        def at(values: Floats | None, k: int) -> float | None:
            return None if values is None else _none_if_nan(values[k])

        return [
            {
                "k": k,
                "train_error": at(fitted.train, k),
                "noisy_label_error": at(fitted.noisy, k),
                "bound": None if self.scene.bound_invalid else at(fitted.score, k),
                "score": at(fitted.score, k),
                "holdout_error": at(fitted.held_out, k),
                "test_error": at(fitted.test, k),
                "true_error": at(fitted.true, k),
            }
            for k in range(self.steps + 1)
        ]

    def report(self) -> dict[str, Any]:
        fitted, by_k, rival = self.fitted, self._by_k(), self.fitted.rival(self.steps)
        found = {
            "experiment": "srm",
            "rows": len(fitted.x),
            "chosen_k": fitted.chosen[SRM],
            "holdout_k": fitted.chosen[HOLDOUT],
            "erm_k": fitted.chosen[ERM],
            "right_k": self.right_k,
            "chosen_intervals": fitted.intervals(fitted.chosen[SRM]),
            "chosen": by_k[fitted.chosen[SRM]],
            "richest": by_k[-1],
            "rival": None if rival is None else by_k[rival],
            "bound_lapsed": self.scene.bound_invalid,
            "by_k": by_k,
        }
        if fitted.table:
            return found | {"features": fitted.table.features, "notes": fitted.table.notes}
        for method, key in enumerate(wording.METHOD_KEYS):
            found[f"{key}_hit_rate"] = self.hit_rate(method)
        for key, place in _CHOICES.items():
            is_fitted = place != RIGHT_K or self.scene.problem.right_k <= self.steps
            for name, errors in _MEAN_ERRORS.items():
                found[f"{key}_{name}"] = float(self.means[errors][place]) if is_fitted else None
        return found | {
            "trials": len(self.rows),
            "mean_bound": None if self.scene.bound_invalid else float(self.means[intervals.SRM_BOUND]),
            "bound_broken": int(self.rows[:, intervals.BOUND_BROKEN].sum()),
        }

    def quotable(self, step: int) -> dict[str, Any]:
        by_k, penalties = self._by_k(), self.scene.selection.penalties(len(self.fitted.x))
        return {"now": by_k[step] | {"penalty": _none_if_nan(penalties[step])}}

    def summary(self) -> list[str]:
        return wording.srm_summary(self.caption(self.steps).answer, self.scene, self.fitted, self.report())

    def numbers(self) -> Numbers:
        by_k = self._by_k()
        return Numbers(list(by_k[0]), [list(row.values()) for row in by_k])


def _none_if_nan(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


OverfittingResult = MemoriserResult | LunchResult | SrmResult
