"""Runs the experiment that the scene's learner belongs to."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from shatterlab.engine.lab import Lab

from . import experts, orders, perceptron_trace, result, stopping, targets, threshold_game, winnow_run
from .result import MistakesResult
from .scene import MistakesScene


def run(scene: MistakesScene, earlier: MistakesResult[Any] | None) -> Iterator[MistakesResult[Any]]:
    if earlier and earlier.progress == 1 and not scene.changes(earlier.scene):
        yield replace(earlier, scene=scene)
        return
    kept = getattr(earlier.run, "trials", None) if earlier else None  # they are used only if they are the same trials
    match scene.learner:
        case "perceptron":
            yield from (result.PerceptronResult(scene, *each) for each in perceptron_trace.run_perceptron(scene))
        case "random-orders":
            yield from (result.OrdersResult(scene, *each) for each in orders.run_orders(scene, kept))
        case "halving" | "lowest":
            yield result.ThresholdResult(scene, 1, threshold_game.play_thresholds(scene))
        case "weighted-majority" | "randomised-majority":
            yield result.ExpertsResult(scene, 1, experts.play_experts(scene))
        case "random-targets":
            for so_far in targets.run_targets(scene, kept):
                yield result.TargetsResult(scene, so_far.trials.progress, so_far)
        case "winnow":
            for runs in winnow_run.run_winnow(scene, kept):
                yield result.WinnowResult(scene, len(runs.sweep) / scene.runs, runs)
        case "halving-pac":
            for stopped in stopping.run_stopping(scene, kept):
                yield result.StoppingResult(scene, stopped.trials.progress, stopped)


LAB = Lab(MistakesScene, run)
