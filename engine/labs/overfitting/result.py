"""What each experiment has found: the trial on the stage, and many trials."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from shatterlab.engine.lab import Caption, Floats, Ints, Numbers, Result
from shatterlab.engine.trials import survey

from . import cube, line, wording
from .cube import MEMORISER, RESTRICTED, Cube
from .cube_trial import CubeTrial
from .line import ERM, HOLDOUT, SRM
from .line_trial import LineTrial
from .scene import MOST_SAMPLES, OverfittingScene

BARS = 128  # between true errors 0 and 1: a power of two, so that each bar holds as many of the possible errors


@dataclass(frozen=True, eq=False)
class LearningCurves:
    """Mean true error against m."""

    sizes: Ints
    repeating: Floats  # the memoriser's, exactly
    distinct: Floats  # NaN once the cube has run out of cells
    dots: tuple[int, ...]
    means: Floats  # simulated: (dots, learner)
    margins: Floats  # half the 95% interval


@dataclass(frozen=True, eq=False)
class MemoriserResult(Result[OverfittingScene]):
    trial: CubeTrial
    records: survey.Records
    sweep: survey.Records
    law: Floats | None  # the exact chance of each bar

    @property
    def steps(self) -> int:
        return len(self.trial.sizes) - 1

    def pace(self, step: int) -> float:
        return 2.5 + step / 3

    @cached_property
    def errors(self) -> Floats:
        """(trials, learner)."""
        return self.records.rows[:, 0]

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
        dots, rows, n = self.sweep.survey, self.sweep.rows, self.scene.n
        assert isinstance(dots, Cube)
        sizes = np.unique([*np.geomspace(1, self.scene.reach, 90).round().astype(np.int64), min(2**n, MOST_SAMPLES)])
        return LearningCurves(
            sizes,
            np.array([cube.memoriser_mean(n, m, False) for m in sizes.tolist()]),
            np.array([cube.memoriser_mean(n, m, True) if m <= 2**n else math.nan for m in sizes.tolist()]),
            dots.sizes,
            rows.mean(axis=0),
            1.96 * rows.std(axis=0) / math.sqrt(len(rows)),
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

    def summary(self) -> list[str]:
        return wording.memoriser_summary(self.caption(self.steps).answer, self.report())

    def numbers(self) -> Numbers:
        rows = ((number, *errors) for number, errors in enumerate(self.errors.tolist(), 1))
        return Numbers(("trial", "memoriser_true_error", "restricted_true_error"), rows)


def bar_of(errors: Floats) -> Ints:
    """Bar i is centred on an error of i/BARS."""
    return np.floor(errors * BARS + 0.5).astype(np.int64)


@dataclass(frozen=True, eq=False)
class SrmResult(Result[OverfittingScene]):
    fitted: LineTrial
    records: survey.Records | None  # a table is one sample, and cannot be drawn again

    @property
    def steps(self) -> int:
        return self.scene.max_k

    def pace(self, step: int) -> float:
        return 1.2 if step <= 6 else max(2.0, self.steps / 12)

    @property
    def right_k(self) -> int | None:
        return None if self.fitted.table else self.scene.line.right_k

    @cached_property
    def rows(self) -> Floats:
        return self.records.rows if self.records else np.empty((0, line.BOUND_BROKEN + 1))

    @cached_property
    def means(self) -> Floats:
        return np.asarray(self.rows.sum(axis=0) / max(1, len(self.rows)))

    @cached_property
    def counts(self) -> Ints:
        """How often each method chose each k."""
        return np.array([np.bincount(ks, minlength=self.steps + 1) for ks in self.rows[:, line.CHOSEN].T.astype(int)])

    def hit_rate(self, method: int) -> float:
        right = self.scene.line.right_k
        return float(self.counts[method, right : right + 1].sum() / len(self.rows))

    def caption(self, step: int) -> Caption:
        return wording.srm_caption(self.scene, self.fitted, step)

    def _by_k(self) -> list[dict[str, Any]]:
        fitted = self.fitted

        def at(values: Floats | None, k: int) -> float | None:
            return None if values is None or math.isnan(values[k]) else float(values[k])

        return [
            {
                "k": k,
                "train_error": at(fitted.train, k),
                "true_error": at(fitted.true, k),
                "bound": None if self.scene.lapsed else at(fitted.score, k),
                "score": at(fitted.score, k),
                "holdout_error": at(fitted.held_out, k),
                "test_error": at(fitted.test, k),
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
            "bound_lapsed": self.scene.lapsed,
            "by_k": by_k,
        }
        if fitted.table:
            return found | {"features": fitted.table.features, "notes": fitted.table.notes}
        for method, key in enumerate(wording.METHOD_KEYS):
            found[f"{key}_hit_rate"] = self.hit_rate(method)
            found[f"{key}_mean_error"] = float(self.means[line.ERRORS][method])
        within_reach = self.scene.line.right_k <= self.steps
        return found | {
            "trials": len(self.rows),
            "mean_bound": None if self.scene.lapsed else float(self.means[line.SRM_BOUND]),
            "right_k_mean_error": float(self.means[line.ERROR_AT_RIGHT_K]) if within_reach else None,
            "max_k_mean_error": float(self.means[line.ERROR_AT_MAX_K]),
            "bound_broken": int(self.rows[:, line.BOUND_BROKEN].sum()),
        }

    def summary(self) -> list[str]:
        return wording.srm_summary(self.caption(self.steps).answer, self.fitted, self.report())

    def numbers(self) -> Numbers:
        by_k = self._by_k()
        return Numbers(list(by_k[0]), [list(row.values()) for row in by_k])


OverfittingResult = MemoriserResult | SrmResult
