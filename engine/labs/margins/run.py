"""Trains on a scene's points, leaves out each point, and then does what the chart asks for."""

import sys
from collections.abc import Iterator
from dataclasses import replace

from shatterlab.engine.data.dataset import load
from shatterlab.engine.lab import Lab, Pacer
from shatterlab.engine.learners import compiled_loops

from . import experiments
from .findings import Findings
from .machine import TrainingOutcome, train
from .result import MarginsResult
from .scene import MarginsScene

# Seconds. A first result waits for the machine, and a little for the rest, so that a drag does not flicker.
TRAINING_WAIT, REST_WAIT = 0.3, 0.03
_ONLY_FOR_CHARTS = {"chart", "trials"}


def run(scene: MarginsScene, earlier: MarginsResult | None) -> Iterator[MarginsResult]:
    data = load(scene, (earlier.scene, earlier.findings.data) if earlier else None)
    findings = Findings(data, TrainingOutcome("solving"))
    if earlier:
        findings = _reusing(findings, scene, earlier)
    result = MarginsResult(scene, 0, findings)
    if "scipy.linalg" not in sys.modules or (data.rows**2 > compiled_loops.SMALL and not compiled_loops.is_ready()):
        yield result  # the points can be seen while the solver loads
    training_pacer, rest_pacer = Pacer(TRAINING_WAIT), Pacer(REST_WAIT)
    for known in _investigate(scene, findings):
        pacer = training_pacer if known.training.status == "solving" else rest_pacer
        if pacer.due():
            if known is not result.findings:
                result = MarginsResult(scene, _progress(scene, known), known)
            yield result
            training_pacer = rest_pacer = Pacer()
        findings = known
    yield MarginsResult(scene, 1, findings)


def _reusing(fresh: Findings, scene: MarginsScene, earlier: MarginsResult) -> Findings:
    changes, old = scene.changes(earlier.scene), earlier.findings
    if changes <= _ONLY_FOR_CHARTS and old.refits_done:
        fresh = replace(old, sweep=(), samples=())
    if changes <= {scene.chart} and len(old.sweep) == experiments.SWEEP_SIZE:  # a sweep ignores its own field
        return replace(fresh, sweep=old.sweep)
    return replace(fresh, samples=old.samples) if not changes and earlier.progress == 1 else fresh


def _investigate(scene: MarginsScene, findings: Findings) -> Iterator[Findings]:
    """What is known at each pause."""
    data = findings.data
    if not findings.refits_done:
        for found in _train_and_leave_out(scene, findings):
            findings = found or findings
            yield findings
        findings = replace(findings, refits_done=True)
        yield findings
    if scene.chart in ("c", "g") and not findings.sweep:
        for swept in experiments.sweep(scene, data):
            if swept:
                findings = replace(findings, sweep=(*findings.sweep, swept))
            yield findings
    if scene.chart == "samples" and scene.can_be_redrawn and not findings.samples:
        for sample in experiments.draw_samples(scene):
            if sample:
                findings = replace(findings, samples=(*findings.samples, sample))
            yield findings


def _train_and_leave_out(scene: MarginsScene, findings: Findings) -> Iterator[Findings | None]:
    training, problem = yield from train(scene, findings.data)
    test_error = (yield from training.machine.test_error(findings.data)) if training.machine else None
    findings = replace(findings, training=training, test_error=test_error)
    yield findings
    if training.machine and problem:
        for refit in experiments.leave_each_out(problem, training.machine, findings.data.y):
            if refit:
                findings = replace(findings, refits=(*findings.refits, refit))
            yield findings


def _progress(scene: MarginsScene, findings: Findings) -> float:
    support = len(findings.machine.support) if findings.machine else 1
    refitted = 1 if findings.refits_done else min(1, len(findings.refits) / support)
    charted = len(findings.sweep) / experiments.SWEEP_SIZE + len(findings.samples) / scene.trials
    return 0.99 * (refitted if scene.chart in ("leave-one-out", "lift") else (refitted + 2 * charted) / 3)


LAB = Lab(MarginsScene, run)
