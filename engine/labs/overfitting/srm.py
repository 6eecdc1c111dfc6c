"""SRM's result: one sample fitted with every k, and how each method chooses over many samples."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from shatterlab.engine.data.dataset import DataScene, Dataset, load
from shatterlab.engine.lab import Bools, Caption, Floats, Ints, Numbers, Result, stream
from shatterlab.engine.learners import interval_erm
from shatterlab.engine.text import words
from shatterlab.engine.trials import survey

from . import line
from .line import ERM, HOLDOUT, METHODS, SRM
from .scene import OverfittingScene

_KEYS = ("srm", "holdout", "erm")


@dataclass(frozen=True, eq=False)
class Fitted:
    """The sample on the stage. Errors go by k."""

    x: Floats
    positive: Bools
    heights: Floats  # from 0 to 1; they only keep the drawn points apart
    edges: Floats
    train: Floats
    score: Floats
    held_out: Floats
    chosen: tuple[int, ...]  # by each of METHODS
    true: Floats | None  # unknown for a table
    test: Floats | None
    table: Dataset | None

    def intervals(self, k: int) -> list[tuple[float, float]]:
        return interval_erm.intervals(self.edges[k])

    def says_positive(self, k: int, x: Floats) -> Bools:
        return interval_erm.predict(self.edges[k], x)

    def rival(self, k: int) -> int | None:
        """The best smaller k whose fit has more training error and less true error, which proves that k overfits."""
        if self.true is None:
            return None
        better = np.flatnonzero((self.train[:k] > self.train[k]) & (self.true[:k] < self.true[k] - 1e-12))
        return int(better[self.true[better].argmin()]) if len(better) else None


@dataclass(frozen=True, eq=False)
class SrmResult(Result[OverfittingScene]):
    fitted: Fitted
    records: survey.Records | None  # a table is one sample, and cannot be drawn again

    @property
    def steps(self) -> int:
        return self.scene.max_k

    def pace(self, step: int) -> float:
        return 1.2 if step <= 6 else max(2.0, self.steps / 12)

    @property
    def lapsed(self) -> bool:
        """Whether training and testing differ, so that the score bounds nothing."""
        return self.fitted.table is None and self.scene.skew > 0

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
        return Caption(
            "Is a richer class always better?", self._answer(step), self._formula(step), f"k = {step} of {self.steps}"
        )

    def _answer(self, k: int) -> str:
        fitted = self.fitted
        allowed = f"up to {k} intervals" if k > 1 else ("no interval", "one interval")[k]
        text = f"With {allowed}, training error is {words.percent(fitted.train[k])}"
        if fitted.true is not None:
            text += f" and true error {words.percent(fitted.true[k])}"
        elif fitted.test is not None:
            text += f" and test error {words.percent(fitted.test[k])}"
        text += f". SRM picks k = {fitted.chosen[SRM]}"
        if fitted.true is None:
            return f"{text}. A table's true error is unknown."
        text += f", with true error {words.percent(fitted.true[fitted.chosen[SRM]])}."
        return text + " The skewed sample voids its bound." * self.lapsed

    def _formula(self, k: int) -> tuple[str, ...]:
        m, train, score = len(self.fitted.x), self.fitted.train[k], self.fitted.score[k]
        if math.isnan(score):
            return (rf"d = 2k = {2 * k} > m = {m}", r"\quad\text{so the bound does not apply}")
        size, share = words.tex(m, 12), words.tex(self.scene.eta / (self.steps + 1), 2)
        growth = rf"{2 * k}\,(\ln({words.tex(2 * m, 12)}/{2 * k}) + 1)" if k else ""
        left = r"\mathrm{score} =" if self.lapsed else r"\mathrm{true\ error} <"
        return (
            left + r"\mathrm{training\ error} + \mathrm{penalty}",
            rf"= {words.tex(train)} + \sqrt{{({growth} - \ln({share}/4))/{size}}}",
            f"= {words.tex(score) if self.lapsed else words.tex_bound(score)}",
        )

    def _by_k(self) -> list[dict[str, Any]]:
        fitted = self.fitted

        def at(values: Floats | None, k: int) -> float | None:
            return None if values is None or math.isnan(values[k]) else float(values[k])

        return [
            {
                "k": k,
                "train_error": at(fitted.train, k),
                "true_error": at(fitted.true, k),
                "bound": None if self.lapsed else at(fitted.score, k),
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
            "bound_lapsed": self.lapsed,
            "by_k": by_k,
        }
        if fitted.table:
            return found | {"features": fitted.table.features, "notes": fitted.table.notes}
        for method, key in enumerate(_KEYS):
            found[f"{key}_hit_rate"] = self.hit_rate(method)
            found[f"{key}_mean_error"] = float(self.means[line.ERRORS][method])
        within_reach = self.scene.line.right_k <= self.steps
        return found | {
            "trials": len(self.rows),
            "mean_bound": None if self.lapsed else float(self.means[line.SRM_BOUND]),
            "right_k_mean_error": float(self.means[line.ERROR_AT_RIGHT_K]) if within_reach else None,
            "max_k_mean_error": float(self.means[line.ERROR_AT_MAX_K]),
            "bound_broken": int(self.rows[:, line.BOUND_BROKEN].sum()),
        }

    def summary(self) -> list[str]:
        fitted, lines = self.fitted, [self._answer(self.steps)]
        if table := fitted.table:
            lines += [f"{table.name}: {words.count(table.rows, 'row')}, feature {table.features[0]}", *table.notes]
        for method, name in enumerate(METHODS):
            text = f"{name} picks k = {fitted.chosen[method]}"
            if self.records:
                text += (
                    f"; over {words.count(len(self.rows), 'trial')} it picks the target's k = {self.right_k} in "
                    f"{words.percent(self.hit_rate(method))}, with mean true error "
                    f"{words.decimal(self.means[line.ERRORS][method])}"
                )
            lines.append(text[0].upper() + text[1:])
        by_k = self._by_k()
        names = [name for name in ("train_error", "true_error", "test_error", "bound") if by_k[0][name] is not None]
        lines.append("   k" + "".join(f"{name:>13}" for name in names))
        for row in by_k:
            cells = ("-" if row[name] is None else f"{row[name]:.4f}" for name in names)
            vacuous = "  vacuous" * ((row["bound"] or 0) >= 1)
            lines.append(f"{row['k']:>4}" + "".join(f"{cell:>13}" for cell in cells) + vacuous)
        return lines

    def numbers(self) -> Numbers:
        by_k = self._by_k()
        return Numbers(list(by_k[0]), [list(row.values()) for row in by_k])


def run(scene: OverfittingScene, earlier: SrmResult | None) -> Iterator[SrmResult]:
    same_sample = earlier and not scene.differences(earlier.scene) - {"chart", "trials"}
    fitted = earlier.fitted if earlier and same_sample else _fit(scene)
    if fitted.table:
        yield SrmResult(scene, 1, fitted, None)
        return
    for records in survey.record(scene.line, scene.seed, scene.trials, earlier.records if earlier else None):
        result = SrmResult(scene, len(records.rows) / scene.trials, fitted, records)
        _ = result.means, result.counts  # worked out here, and not while drawing
        yield result


def _fit(scene: OverfittingScene) -> Fitted:
    if scene.data is None:
        x, positive = scene.line.sample([survey.trial_stream(scene.seed, scene.trial)])
        fitted = _fitted(scene, x[0], positive[0], 0, 1)
        return replace(fitted, true=scene.line.true_errors(fitted.edges))
    table = load(DataScene.parse({name: getattr(scene, name) for name in ("lab", "seed", "data", "test", "holdout")}))
    # Tables often come sorted, and the hold-out method takes the last rows.
    order = stream(scene.seed, "validation").permutation(table.rows)
    fitted = _fitted(scene, table.x[order, 0], table.y[order] > 0, -math.inf, math.inf)
    mistakes = interval_erm.mistakes_on(fitted.edges, table.test_x[:, 0], table.test_y > 0)
    return replace(fitted, table=table, test=mistakes / len(table.test_y) if table.has_test else None)


def _fitted(scene: OverfittingScene, x: Floats, positive: Bools, low: float, high: float) -> Fitted:
    found = scene.selection.choose(x[None], positive[None], low, high)
    return Fitted(
        x, positive, stream(scene.seed, "heights").random(len(x)), found.edges[0], found.train[0], found.score[0],
        found.held_out[0], tuple(found.chosen[0].tolist()), true=None, test=None, table=None,
    )  # fmt: skip
