"""What each experiment has found: the trial on the stage, many trials, and the theory beside them."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, ClassVar

import numpy as np

from shatterlab.engine.lab import Bools, Caption, Floats, Ints, Numbers, Result
from shatterlab.engine.theory import bounds, deviations
from shatterlab.engine.trials import TrialResults, confidence

from . import two_hypotheses, wording
from .scene import CoinsScene
from .tails import TailTheory
from .thresholds import EXCESS, FIXED_GAP, WORST_GAP, ThresholdSnapshot
from .tossing import LUCKIEST, WATCHED, Tosses
from .two_hypotheses import SETTINGS, HardestProblems


@dataclass(frozen=True, eq=False)
class Estimates:
    """Simulated values, with their 95% intervals."""

    places: Floats
    values: Floats
    low: Floats
    high: Floats


def estimate(places: Floats, hits: Ints, trials: int, scale: Floats | float = 1) -> Estimates:
    low, high = confidence(hits, trials)
    return Estimates(places, scale * hits / trials, scale * low, scale * high)


@dataclass(frozen=True, eq=False)
class CoinsResult(Result[CoinsScene]):
    """The player draws one more sample at each step."""

    COLUMNS: ClassVar[tuple[str, ...]]

    trials: TrialResults

    @property
    def steps(self) -> int:
        return self.scene.m

    def pace(self, step: int) -> float:
        return 1.5 + max(0, step - 8) / 2.5

    @property
    @abstractmethod
    def unlucky(self) -> Bools:
        """The trials that are worth a replay."""

    @property
    @abstractmethod
    def any_unlucky(self) -> bool:
        """Read from the totals, which is quicker."""

    def values(self, step: int) -> dict[str, Any]:
        return self.report() | self.quotable(step)

    def summary(self) -> list[str]:
        return wording.summary(self.caption(self.steps).answer, self.report())

    def numbers(self) -> Numbers:
        rows = ((number, *row) for number, row in enumerate(self._table().tolist(), 1))
        return Numbers(("trial", *self.COLUMNS), rows)

    def _table(self) -> Floats | Ints:
        return self.trials.rows


@dataclass(frozen=True, eq=False)
class GapResult(CoinsResult):
    """Of the two experiments that ask how often a gap is above ε."""

    theory: TailTheory

    @property
    @abstractmethod
    def hits(self) -> dict[str, Ints]:
        """For each thing that is watched, the trials with a gap above each of the theory's dots."""

    def simulated(self, name: str) -> Estimates:
        return estimate(self.theory.dots, self.hits[name], self.trials.done)

    def _rates(self) -> dict[str, Any]:
        return {f"{name}_rate": int(hits[0]) / self.trials.done for name, hits in self.hits.items()}


@dataclass(frozen=True, eq=False)
class TossResult(GapResult):
    COLUMNS = ("fixed_heads", "random_heads", "luckiest_heads", "furthest_heads")
    ESTIMATES = (
        "trials", "fixed_share_mean", "random_share_mean", "least_share_mean",
        "fixed_rate", "random_rate", "luckiest_rate", "any_rate",
    )  # fmt: skip

    tosses: Tosses
    laws: tuple[Floats, Floats, Floats]  # of the heads of the watched coins

    @cached_property
    def hits(self) -> dict[str, Ints]:
        counted = (deviations.beyond(counts, self.scene.heads, self.theory.dots) for counts in self.trials.totals)
        return {name: hits.astype(np.int64) for name, hits in zip((*WATCHED, "any"), counted, strict=True)}

    @property
    def unlucky(self) -> Bools:
        return self.outside_band(self.trials.rows[:, LUCKIEST], self.scene.m)

    @property
    def any_unlucky(self) -> bool:
        return bool(self.hits["luckiest"][0])

    def outside_band(self, heads: Floats | Ints, tosses: int) -> Bools:
        """Whether each gap is above ε. Before the first toss there is none."""
        return (deviations.gaps(heads, max(1, tosses), self.scene.heads) > self.scene.epsilon) & (tosses > 0)

    @cached_property
    def hoeffding_curve(self) -> tuple[Floats, Floats]:
        """Shares of heads as far as they are seen, and Hoeffding's bound on a fixed coin's ending at each."""
        scene = self.scene
        reach = max(3.2 / math.sqrt(scene.m), 0.1)
        shares = np.linspace(max(0, scene.heads - reach), min(1, scene.heads + reach), 161)
        return shares, np.array([bounds.hoeffding_failure(scene.m, share - scene.heads, 1) for share in shares])

    def caption(self, step: int) -> Caption:
        return wording.coins_caption(self.scene, self.values(step))

    def report(self) -> dict[str, Any]:
        scene, exact, upper = self.scene, self.theory.exact, self.theory.bounds
        shares = np.arange(scene.m + 1) / scene.m
        fixed, random, least, _ = (self.trials.totals @ shares / self.trials.done).tolist()
        return {
            "experiment": "coins",
            "trials": self.trials.done,
            "fixed_share_mean": fixed,
            "random_share_mean": random,
            "least_share_mean": least,
            "least_share_exact": float(self.laws[LUCKIEST] @ shares),
            **self._rates(),
            "fixed_exact": exact["fixed"].now,
            "luckiest_exact": exact["luckiest"].now,
            "any_exact": float(deviations.at_least_once(exact["fixed"].now, scene.coins)),
            "hoeffding_bound": upper["hoeffding"].now,
            "union_bound": upper["union"].now,
            "m_hoeffding": upper["hoeffding"].need,
            "m_union": upper["union"].need,
        }

    def quotable(self, step: int) -> dict[str, Any]:
        heads, watched = self.tosses.heads(step), self.tosses.watched(step)
        return {
            "tossed": step,
            **{f"{name}_heads": int(heads[coin]) for name, coin in zip(WATCHED, watched, strict=True)},
            "strays": int(self.outside_band(heads, step).sum()),
            "luckiest_no_heads": float(self.laws[LUCKIEST][0]),
        }


@dataclass(frozen=True, eq=False)
class ThresholdGapResult(GapResult):
    COLUMNS = ("fixed_gap", "worst_gap", "erm_excess")
    ESTIMATES = ("trials", "worst_gap_mean", "excess_mean", "fixed_rate", "worst_rate")

    x: Floats
    positive: Bools

    @property
    def hits(self) -> dict[str, Ints]:
        return {"fixed": self.trials.totals[FIXED_GAP], "worst": self.trials.totals[WORST_GAP]}

    @property
    def unlucky(self) -> Bools:
        return self.trials.rows[:, WORST_GAP] > self.scene.epsilon

    @property
    def any_unlucky(self) -> bool:
        return bool(self.hits["worst"][0])

    @cached_property
    def means(self) -> Floats:
        return np.asarray(self.trials.rows.mean(axis=0))

    def snapshot(self, step: int) -> ThresholdSnapshot | None:
        return self.scene.thresholds.snapshot(self.x[:step], self.positive[:step]) if step else None

    def caption(self, step: int) -> Caption:
        return wording.thresholds_caption(self.scene, self.values(step))

    def report(self) -> dict[str, Any]:
        exact, upper = self.theory.exact, self.theory.bounds
        worst, dkw = exact.get("worst"), upper.get("dkw")
        return {
            "experiment": "thresholds",
            "trials": self.trials.done,
            "worst_gap_mean": float(self.means[WORST_GAP]),
            "excess_mean": float(self.means[EXCESS]),
            **self._rates(),
            "fixed_exact": exact["fixed"].now,
            "worst_exact": worst.now if worst else None,
            "dkw_bound": dkw.now if dkw else None,
            "vc_bound": upper["vc"].now,
            "m_exact": worst.need if worst else None,
            "m_dkw": dkw.need if dkw else None,
            "m_vc": upper["vc"].need,
        }

    def quotable(self, step: int) -> dict[str, Any]:
        scene, snapshot = self.scene, self.snapshot(step)
        values: dict[str, Any] = {"drawn": step, "hoeffding_bound": bounds.hoeffding_failure(scene.m, scene.epsilon, 1)}
        for name in ("fixed", "worst", "erm", "best"):
            gap = getattr(snapshot, name, None)
            values[f"{name}_gap"] = gap and gap.size
            values[f"{name}_training"] = gap and gap.training
            values[f"{name}_error"] = gap and gap.expected
        values["twice_worst_gap"] = snapshot and 2 * snapshot.worst.size
        return values | {"excess": snapshot and snapshot.erm.expected - snapshot.best.expected}


@dataclass(frozen=True, eq=False)
class RateResult(CoinsResult):
    COLUMNS = ("realisable_excess", "agnostic_excess")
    ESTIMATES = ("trials", "realisable_mean", "agnostic_mean")

    x: Floats
    sweep: TrialResults  # of the hardest problems at several sizes

    @property
    def unlucky(self) -> Bools:
        return np.asarray(self.trials.rows.any(axis=1))

    @property
    def any_unlucky(self) -> bool:
        return bool(self.trials.totals.any())

    @property
    def fixed_problem_excesses(self) -> Floats:
        """The exact mean excess of the problems on the stage, held fixed: (size, setting), at EXACT_SIZES."""
        return _excesses_by_m(self.scene.problems)

    def simulated_worst_cases(self, setting: int) -> Estimates:
        hits, wrong_choice_excesses = self.sweep.totals[setting::2], HardestProblems().wrong_choice_excesses[:, setting]
        return estimate(np.array(two_hypotheses.SIMULATED_SIZES, float), hits, self.sweep.done, wrong_choice_excesses)

    def simulated(self, setting: int) -> Estimates:
        hits, wrong_choice_excess = self.trials.totals[[setting]], self.scene.problems.wrong_choice_excesses[setting]
        return estimate(np.array([self.scene.m], float), hits, self.trials.done, wrong_choice_excess)

    def caption(self, step: int) -> Caption:
        return wording.rates_caption(self.scene, self.values(step))

    def report(self) -> dict[str, Any]:
        m, problems = self.scene.m, self.scene.problems
        found = {"experiment": "rates", "trials": self.trials.done, "q": problems.mass, "g": problems.lean}
        for setting, name in enumerate(SETTINGS):
            found[f"{name}_mean"] = float(self.simulated(setting).values[0])
            found[f"{name}_exact"] = problems.excess(m)[setting]
            found[f"{name}_worst"] = problems.hardest(m).excess(m)[setting]
        return found

    def quotable(self, step: int) -> dict[str, Any]:
        return {"drawn": step}

    def _table(self) -> Floats:
        return self.trials.rows * self.scene.problems.wrong_choice_excesses


@lru_cache(maxsize=4)
def _excesses_by_m(problems: two_hypotheses.ProblemPair) -> Floats:
    return np.array([problems.excess(m) for m in two_hypotheses.EXACT_SIZES.tolist()])
