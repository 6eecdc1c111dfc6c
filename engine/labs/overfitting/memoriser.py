"""The memoriser's result: one trial sample by sample, many trials, and the learning curves."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from shatterlab.engine.lab import Bools, Caption, Floats, Ints, Numbers, Result
from shatterlab.engine.text import words
from shatterlab.engine.trials import survey

from . import cube
from .cube import MEMORISER, RESTRICTED, Cube, Outcome
from .scene import MOST_SAMPLES, OverfittingScene

MOST_STEPS = 1024
CURVE_TRIALS = 200
MOST_DRAWN_BITS = 12
BARS = 128  # between true errors 0 and 1: a power of two, so that each bar holds as many of the possible errors

_RULES = {
    0b0000: "always −", 0b1111: "always +", 0b0011: "{a}", 0b1100: "not {a}", 0b0101: "{b}", 0b1010: "not {b}",
    0b0001: "{a} and {b}", 0b0010: "{a} and not {b}", 0b0100: "{b} and not {a}", 0b1000: "neither {a} nor {b}",
    0b0111: "{a} or {b}", 0b1011: "{a} or not {b}", 0b1101: "{b} or not {a}", 0b1110: "not both {a} and {b}",
    0b0110: "{a} ≠ {b}", 0b1001: "{a} = {b}",
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Face:
    """The cells that are drawn: those whose bits after the twelfth are 0. Odd bits choose the column."""

    cells: Ints
    columns: Ints
    rows: Ints
    target: Bools
    guesses: Bools
    seen_after: Ints  # how many samples it takes to see each cell; more than m if none does


@dataclass(frozen=True, eq=False)
class Curves:
    """Mean true error against m."""

    sizes: Ints
    repeating: Floats  # the memoriser's, exactly
    distinct: Floats  # NaN once the cube has run out of cells
    dots: tuple[int, ...]
    means: Floats  # simulated: (dots, learner)
    margins: Floats  # half the 95% interval


@dataclass(frozen=True, eq=False)
class MemoriserResult(Result[OverfittingScene]):
    sizes: tuple[int, ...]  # the number of samples at each step of the player
    staged: Outcome
    face: Face
    records: survey.Records
    sweep: survey.Records
    law: Floats | None  # the exact chance of each bar

    @property
    def steps(self) -> int:
        return len(self.sizes) - 1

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
    def curves(self) -> Curves:
        dots, rows, n = self.sweep.survey, self.sweep.rows, self.scene.n
        assert isinstance(dots, Cube)
        sizes = np.unique([*np.geomspace(1, _reach(self.scene), 90).round().astype(np.int64), min(2**n, MOST_SAMPLES)])
        return Curves(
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

    def seen(self, step: int) -> int:
        return int(self.staged.fresh[0, : self.sizes[step]].sum())

    def rule(self, step: int) -> str:
        """The restricted learner's hypothesis, in words."""
        a, b = (f"x{words.subscript(bit)}" for bit in self.staged.pair[0, step].tolist())
        answers = self.staged.answers[0, step][[0, 0, 3, 3] if a == b else slice(None)]
        return _RULES[int(answers @ (8, 4, 2, 1))].format(a=a, b=b)

    def rule_labels(self, step: int) -> Bools:
        """The restricted learner's label for each drawn cell."""
        first, second = (self.face.cells >> (self.scene.n - bit) & 1 for bit in self.staged.pair[0, step])
        return np.asarray(self.staged.answers[0, step][2 * first + second])

    def caption(self, step: int) -> Caption:
        scene, m, cells = self.scene, self.sizes[step], 2**self.scene.n
        memorised, restricted = (words.percent(error) for error in self.staged.errors[0, step])
        if m == 0:
            answer = f"With no sample yet, the memoriser tosses a coin for every cell, and gets {memorised} wrong."
        elif self.seen(step) == cells:
            answer = f"The memoriser has now seen all {cells:,} cells, so there is nothing left for it to predict."
        else:
            answer = (
                f"After {words.count(m, 'sample')} the memoriser has training error 0 and true error {memorised}. "
                f"ERM on a small class: {restricted}."
            )
        size, mean = words.tex(cells, 12), words.tex(cube.memoriser_mean(scene.n, m, scene.distinct))
        if scene.distinct:
            symbols, filled = r"\frac{2^n - m}{2^n}", rf"\frac{{{size} - {words.tex(m, 12)}}}{{{size}}}"
        else:
            symbols, filled = r"(1 - 2^{-n})^m", rf"(1 - 2^{{-{scene.n}}})^{{{words.tex(m, 12)}}}"
        formula = (
            rf"\mathrm{{mean\ true\ error}} = \frac{{1}}{{2}}\,{symbols}",
            rf"= \frac{{1}}{{2}}\,{filled} = {mean}",
        )
        return Caption(
            "Does zero training error mean that it has learned?", answer, formula, f"Sample {m:,} of {scene.m:,}"
        )

    def report(self) -> dict[str, Any]:
        scene, staged = self.scene, self.staged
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
            "cells_seen": self.seen(self.steps),
            "trial_error": float(staged.errors[0, -1, MEMORISER]),
            "trial_restricted_error": float(staged.errors[0, -1, RESTRICTED]),
            "trial_restricted_train_error": float(staged.train_errors[0, -1]),
            "trial_rule": self.rule(self.steps),
        }

    def summary(self) -> list[str]:
        scene, (memorised, restricted) = self.scene, (words.decimal(mean, 4) for mean in self.means)
        return [
            self.caption(self.steps).answer,
            f"Memoriser, mean true error over {words.count(len(self.errors), 'trial')}: {memorised}",
            f"Memoriser, exact mean: {words.decimal(self.error_exact, 4)}",
            f"ERM on the {cube.class_size(scene.n):,} rules that read two bits, mean true error: {restricted}",
        ]

    def numbers(self) -> Numbers:
        rows = ((number, *errors) for number, errors in enumerate(self.errors.tolist(), 1))
        return Numbers(("trial", "memoriser_true_error", "restricted_true_error"), rows)


def bar_of(errors: Floats) -> Ints:
    """Bar i is centred on an error of i/BARS."""
    return np.floor(errors * BARS + 0.5).astype(np.int64)


def run(scene: OverfittingScene, earlier: MemoriserResult | None) -> Iterator[MemoriserResult]:
    steps = min(scene.m, MOST_STEPS)
    sizes = tuple(-(-scene.m * step // max(1, steps)) for step in range(steps + 1))
    staged = replace(scene.cube, sizes=sizes).learn([survey.trial_stream(scene.seed, scene.trial)])
    face = _face(scene, staged)
    top = min(_reach(scene), 2**scene.n if scene.distinct else MOST_SAMPLES)
    dots = replace(scene.cube, sizes=tuple(np.unique(np.geomspace(1, top, 14).round().astype(int)).tolist()))
    planned = min(CURVE_TRIALS, max(10, int(300_000 // dots.cost)))
    sweeps = survey.record(dots, scene.seed, planned, earlier.sweep if earlier else None)
    runs = survey.record(scene.cube, scene.seed, scene.trials, earlier.records if earlier else None)
    sweep, records = next(sweeps), next(runs)
    law = earlier.law if earlier and earlier.scene.cube == scene.cube else None

    def result(finished: bool = False) -> MemoriserResult:
        progress = (len(records.rows) + len(sweep.rows)) / (scene.trials + planned + 1)
        found = MemoriserResult(scene, 1 if finished else progress, sizes, staged, face, records, sweep, law)
        _ = found.means, found.counts, found.curves  # worked out here, and not while drawing
        return found

    yield result()
    if law is None and (chances := cube.memoriser_law(scene.n, scene.m, scene.distinct)) is not None:
        law = np.bincount(bar_of(np.arange(len(chances)) / 2**scene.n), chances).astype(float)
    for sweep in sweeps:  # noqa: B007
        yield result()
    for records in runs:  # noqa: B007
        yield result()
    yield result(finished=True)


def _reach(scene: OverfittingScene) -> int:
    """The chart's largest m: far enough to see the memoriser learn, and steady while m is dragged."""
    return int(min(MOST_SAMPLES, max(4 * 2**scene.n, 2 ** math.ceil(math.log2(max(scene.m, 16))))))


def _face(scene: OverfittingScene, staged: Outcome) -> Face:
    bits = min(scene.n, MOST_DRAWN_BITS)
    places = np.arange(2**bits)
    cells = places << (scene.n - bits)
    digits = places[:, None] >> np.arange(bits)[::-1] & 1
    columns, rows = (digits[:, odd::2] @ 2 ** np.arange((bits + 1 - odd) // 2)[::-1] for odd in (0, 1))
    seen_after = np.full(2**scene.n, scene.m + 1, np.int32)
    seen_after[staged.cells[staged.fresh]] = np.flatnonzero(staged.fresh[0]) + 1
    target, guesses = cube.labels(scene.n, scene.concept)[cells], cube.bits_at(staged.guesses, cells[None])[0]
    return Face(cells, columns, rows, target, guesses, seen_after[cells].astype(np.int64))
