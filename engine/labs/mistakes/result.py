"""A kind of result for each experiment."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from shatterlab.engine.lab import Caption, Numbers, Result
from shatterlab.engine.theory import mistakes as theory
from shatterlab.engine.trials.evidence import confidence

from . import perceptron_wording, wording
from .experts import ExpertsRun
from .history import MistakeHistory, curve_from_mistakes, curve_from_totals, flat_bound
from .orders import OrderTrials
from .perceptron_trace import PerceptronTrace
from .scene import MistakesScene
from .stopping import StoppingTrials
from .targets import TargetTrials
from .threshold_game import ThresholdGame
from .winnow_run import WinnowRun

P = TypeVar("P")
T = TypeVar("T", bound=PerceptronTrace | OrderTrials | TargetTrials)


@dataclass(frozen=True, eq=False)
class MistakesResult(Result[MistakesScene], Generic[P]):
    run: P  # what the experiment found

    @cached_property
    def history(self) -> MistakeHistory:
        return self._history()

    def _history(self) -> MistakeHistory:
        raise NotImplementedError

    @property
    def steps(self) -> int:
        return len(self.history.seen) - 1

    def pace(self, step: int) -> float:
        """The first steps are slow enough to follow, however many there are."""
        return max(0.9, min(step / 4, self.steps / 10))

    def summary(self) -> list[str]:
        return [self.caption(self.steps).answer]


class TraceResult(MistakesResult[T]):
    """Of the three experiments that have one run of the perceptron on the stage. The player stops at its mistakes."""

    @property
    def trace(self) -> PerceptronTrace:
        return self.run if isinstance(self.run, PerceptronTrace) else self.run.trace

    def _history(self) -> MistakeHistory:
        return MistakeHistory([], np.arange(self.trace.mistakes + 1))

    def quotable(self, step: int) -> dict[str, Any]:
        trace = self.trace
        floor, ceiling = map(float, trace.length_bounds(np.array(float(step))))
        progress = None if trace.progress is None else float(trace.progress[step])
        now = {"mistakes": step, "length": float(trace.lengths[step]), "progress": progress}
        return {"now": {**now, "floor": floor, "ceiling": ceiling, "w": perceptron_wording.vector(trace.path[step])}}

    def report(self) -> dict[str, Any]:
        trace = self.trace
        found = {"mistakes": trace.mistakes, "weights": trace.path[-1].tolist(), "bound": trace.bound}
        return {**found, "radius": trace.separation.radius, "margin": trace.separation.margin, "ending": trace.ending}


class PerceptronResult(TraceResult[PerceptronTrace]):
    def _history(self) -> MistakeHistory:
        curve = curve_from_mistakes("learner", self.run.times)
        return MistakeHistory([curve, *flat_bound(self.run.bound)], curve.seen, self.run.visits)

    def phase(self, step: int) -> str:
        return "mistake"  # the player stops only at these

    def caption(self, step: int) -> Caption:
        return perceptron_wording.perceptron_caption(self.run, step)

    def report(self) -> dict[str, Any]:
        trace, clash = self.run, self.run.separation.clash
        separable = None  # not known
        if trace.separation.margin or trace.ending == "converged":
            separable = True
        elif clash is not None:
            separable = False
        return {
            **super().report(),
            "passes": trace.passes,
            "separable": separable,
            "clash": None if clash is None else [trace.data.row_number(row) for row in clash.tolist()],
            "test_error": trace.test_error,
            **trace.data.report(),
        }

    def summary(self) -> list[str]:
        return [*super().summary(), *perceptron_wording.perceptron_details(self.run)]

    def numbers(self) -> Numbers:
        trace = self.run
        weights = [f"w{n + 1}" for n in range(trace.data.width)] + (["offset"] if trace.offset else [])

        def rows() -> Iterator[tuple[object, ...]]:
            for n, (time, row) in enumerate(zip(trace.times.tolist(), trace.rows.tolist(), strict=True), 1):
                update = n, time + 1, trace.data.row_number(row), trace.lengths.item(n), *trace.path[n].tolist()
                yield *update, trace.pass_of(n), trace.data.y.item(row), trace.scores.item(n - 1)

        return Numbers(("mistake", "example", "point", "length", *weights, "pass", "label", "score"), rows())


class OrdersResult(TraceResult[OrderTrials]):
    ESTIMATES = ("trials", "mean_mistakes", "median_mistakes", "least_mistakes", "most_mistakes", "unfinished")

    @property
    def settled(self) -> bool:
        return self.run.trace.ending != "running"

    def caption(self, step: int) -> Caption:
        return perceptron_wording.orders_caption(self.run, self.scene, step)

    def report(self) -> dict[str, Any]:
        run, trials = self.run, len(self.run.counts)
        return {
            **super().report(),
            "trials": trials,
            "mean_mistakes": run.mean if trials else None,
            "median_mistakes": run.median if trials else None,
            "least_mistakes": int(run.counts.min()) if trials else None,
            "most_mistakes": int(run.counts.max()) if trials else None,
            "unfinished": run.unfinished,
            **run.trace.data.report(),
        }

    def summary(self) -> list[str]:
        return [*super().summary(), perceptron_wording.rule_in_force(self.run.trace), *self.run.trace.data.remarks]

    def numbers(self) -> Numbers:
        pairs = zip(self.run.counts.tolist(), self.run.converged.tolist(), strict=True)
        return Numbers(("trial", "mistakes", "converged"), ((n, *pair) for n, pair in enumerate(pairs, 1)))


class TargetsResult(TraceResult[TargetTrials]):
    ESTIMATES = ("trials", "mean_mistakes", "median_mistakes", "most_mistakes", "mean_error", "unfinished")

    def caption(self, step: int) -> Caption:
        return perceptron_wording.targets_caption(self.run, step)

    def report(self) -> dict[str, Any]:
        run = self.run
        return {
            **super().report(),
            "trials": len(run.counts),
            "mean_mistakes": run.mean,
            "median_mistakes": run.median,
            "most_mistakes": int(run.counts.max()),
            "mean_error": float(run.errors.mean()),
            "unfinished": run.unfinished,
        }

    def numbers(self) -> Numbers:
        pairs = zip(self.run.counts.tolist(), self.run.errors.tolist(), strict=True)
        return Numbers(("trial", "mistakes", "true_error"), ((n, *pair) for n, pair in enumerate(pairs, 1)))


class ThresholdResult(MistakesResult[ThresholdGame]):
    def _history(self) -> MistakeHistory:
        curves = [curve_from_mistakes("learner", np.flatnonzero(self.run.wrong)), *flat_bound(self.run.bound)]
        return MistakeHistory(curves, np.arange(len(self.run.alive)))

    def phase(self, step: int) -> str:
        return "mistake" if self.run.wrong[step - 1] else "right"

    def caption(self, step: int) -> Caption:
        return wording.thresholds_caption(self.run, step)

    def quotable(self, step: int) -> dict[str, Any]:
        return {"now": {"mistakes": self.run.mistakes(step), "alive": self.run.alive[step].size}}

    def report(self) -> dict[str, Any]:
        game = self.run
        return {
            "mistakes": game.mistakes(),
            "bound": game.bound,
            "hypotheses": game.size + 1,
            "littlestone": game.littlestone,
            "shown": [point for point, _ in game.moves],
            "alive": [alive.size for alive in game.alive[1:]],
        }

    def numbers(self) -> Numbers:
        game = self.run
        rows = ((n + 1, *move, int(game.wrong[n]), game.alive[n + 1].size) for n, move in enumerate(game.moves))
        return Numbers(("round", "point", "label", "mistake", "alive"), rows)


class ExpertsResult(MistakesResult[ExpertsRun]):
    def _history(self) -> MistakeHistory:
        run = self.run
        curves = [curve_from_totals("learner", run.mistakes), curve_from_totals("best", run.losses.min(axis=1))]
        if run.randomised:
            curves.append(curve_from_totals("expected", run.expected))
        curves.append(curve_from_totals("bound", run.bounds))
        return MistakeHistory(curves, np.arange(len(run.mistakes)))

    def phase(self, step: int) -> str:
        return "right" if self.run.said[step - 1] == self.run.labels[step - 1] else "mistake"

    def caption(self, step: int) -> Caption:
        return wording.experts_caption(self.run, self.scene, step)

    def quotable(self, step: int) -> dict[str, Any]:
        return {
            "now": {"mistakes": int(self.run.mistakes[step]), "best": self.run.best(step)},
            "total_weight": float((self.scene.beta ** self.run.losses[-1]).sum()),
        }

    def report(self) -> dict[str, Any]:
        run, scene = self.run, self.scene
        randomised = {
            "expected_exact": float(run.expected[-1]),
            "expected_simulated": float(run.simulated[-1]),
            "regret_bound": theory.hedge_regret(scene.experts, self.steps, scene.beta),
        }
        return {
            "mistakes": int(run.mistakes[-1]),
            "weights": (scene.beta ** run.losses[-1]).tolist(),
            "bound": float(run.bounds[-1]),
            "best": run.best(-1),
            "labels": run.labels.tolist(),
            **(randomised if run.randomised else {}),
        }

    def numbers(self) -> Numbers:
        run = self.run
        columns = run.said, run.labels, run.mistakes[1:], run.losses[1:].min(axis=1), run.bounds[1:]
        rows = zip(range(1, self.steps + 1), *(column.tolist() for column in columns), strict=True)
        return Numbers(("round", "said", "label", "mistakes", "best", "bound"), rows)


class WinnowResult(MistakesResult[WinnowRun]):
    ESTIMATES = ("sweep",)

    def _history(self) -> MistakeHistory:
        run = self.run
        curves = map(curve_from_mistakes, ("learner", "rival"), map(np.flatnonzero, run.wrong))
        return MistakeHistory([*curves, *flat_bound(run.bounds(run.n)[0])], run.seen)

    def phase(self, step: int) -> str:
        example = self.run.seen[step] - 1
        if not self.run.wrong[0, example]:
            return "right"
        return "promote" if self.run.positive[example] else "demote"

    def caption(self, step: int) -> Caption:
        return wording.winnow_caption(self.run, step)

    def quotable(self, step: int) -> dict[str, Any]:
        missed = self.run.positive[self.run.wrong[0]]
        return {"promotions": int(missed.sum()), "demotions": int((~missed).sum())}

    def report(self) -> dict[str, Any]:
        run = self.run
        mistakes, bounds = run.mistakes(self.steps), run.bounds(run.n)
        means = zip(run.sizes, run.means.tolist(), strict=True) if len(run.sweep) else ()
        return {
            "mistakes": mistakes[0],
            "weights": run.weights(self.steps)[0].tolist(),
            "bound": bounds[0],
            "perceptron_mistakes": mistakes[1],
            "perceptron_bound": bounds[1],
            "sweep": [{"bits": n, "winnow": pair[0], "perceptron": pair[1]} for n, pair in means],
        }

    def numbers(self) -> Numbers:
        sizes, runs = self.run.sizes, enumerate(self.run.sweep.tolist(), 1)
        rows = ((run, n, *pair) for run, pairs in runs for n, pair in zip(sizes, pairs, strict=True))
        return Numbers(("run", "bits", "winnow", "perceptron"), rows)


class StoppingResult(MistakesResult[StoppingTrials]):
    ESTIMATES = ("trials", "m_mean", "failures", "failure_rate", "failure_interval")

    def _history(self) -> MistakeHistory:
        run = self.run
        curves = [curve_from_mistakes("learner", run.times), *flat_bound(run.bound)]
        return MistakeHistory(curves, np.arange(len(run.points) + 1))

    def pace(self, step: int) -> float:
        return max(3, min(step, self.steps / 6))

    def caption(self, step: int) -> Caption:
        return wording.stopping_caption(self.run, self.scene, step)

    def quotable(self, step: int) -> dict[str, Any]:
        lasts = (1 - self.scene.epsilon) ** self.run.streak
        return {"one_lasts": lasts, "any_lasts": self.run.bound * lasts}

    def report(self) -> dict[str, Any]:
        run, trials = self.run, len(self.run.ends)
        return {
            "mistakes": len(run.times),
            "bound": run.bound,
            "target": run.target,
            "streak": run.streak,
            "m_bound": run.bound * run.streak,
            "m_mean": float(run.used.mean()),
            "trials": trials,
            "failures": run.failures,
            "failure_rate": run.failures / trials,
            "failure_interval": [float(end) for end in confidence(run.failures, trials)],
            "failure_exact": run.failure_exact,
        }

    def numbers(self) -> Numbers:
        pairs = zip(self.run.used.tolist(), (self.run.ends / self.run.size).tolist(), strict=True)
        return Numbers(("trial", "examples", "true_error"), ((n, *pair) for n, pair in enumerate(pairs, 1)))
