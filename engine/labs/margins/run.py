"""Trains on a scene's points, leaves out each point, and then does what the chart asks for."""

from collections.abc import Iterator
from dataclasses import replace

from shatterlab.engine.data.dataset import load
from shatterlab.engine.lab import Floats, Lab, Pacer
from shatterlab.engine.learners.svm import DualProblem
from shatterlab.engine.trials import run_trials
from shatterlab.engine.work import Work, yield_progress

from . import experiments
from .findings import Findings
from .machine import TrainingOutcome, train
from .result import MarginsResult
from .scene import MarginsScene
from .warm_start import carried_alphas

# Seconds. A first result waits for the machine, and among few points for the rest, so that a drag does not flicker.
TRAINING_WAIT, REST_WAIT = 0.3, 0.03
MANY_POINTS = 200
_ONLY_FOR_CHARTS = {"chart", "trials"}


def run(scene: MarginsScene, earlier: MarginsResult | None) -> Iterator[MarginsResult]:
    data = load(scene, (earlier.scene, earlier.findings.data) if earlier else None)
    findings = Findings(data, TrainingOutcome("solving"))
    if earlier:
        findings = _reusing(findings, scene, earlier)
    pacer, is_trained = Pacer(TRAINING_WAIT), False
    result = MarginsResult(scene, 0, findings)
    for known in _investigate(scene, findings, earlier):
        if is_first := not is_trained and known.training.status != "solving":
            pacer, is_trained = Pacer(REST_WAIT), True
        if pacer.due() or (is_first and known.machine and data.rows >= MANY_POINTS):
            if known is not result.findings:
                result = MarginsResult(scene, _progress(scene, known), known)
            yield result
            pacer = Pacer()
        findings = known
    yield MarginsResult(scene, 1, findings)


def _reusing(fresh: Findings, scene: MarginsScene, earlier: MarginsResult) -> Findings:
    changes, old = scene.changes(earlier.scene), earlier.findings
    if changes <= _ONLY_FOR_CHARTS and old.refits_done:
        fresh = replace(old, sweep=(), samples=None)
    if changes <= {scene.chart} and len(old.sweep) == experiments.SWEEP_SIZE:  # a sweep ignores its own field
        return replace(fresh, sweep=old.sweep)
    return fresh


def _investigate(scene: MarginsScene, findings: Findings, earlier: MarginsResult | None) -> Iterator[Findings]:
    """What is known at each pause."""
    data = findings.data
    if not findings.refits_done:
        if earlier and data.rows >= MANY_POINTS and (start := carried_alphas(earlier, scene, data)) is not None:
            # This machine only stands in for the fresh one, since its last digits depend on where it started.
            warm, _ = yield from _train(scene, findings, start)
            if warm.machine and warm.machine.solution.is_unique(data.y, scene.cap):
                findings = warm
                yield findings
        findings, problem = yield from _train(scene, findings)
        yield findings
        if findings.machine and problem:
            for refit in experiments.leave_each_out(problem, findings.machine, data.y):
                if refit:
                    findings = replace(findings, refits=(*findings.refits, refit))
                yield findings
        findings, problem = replace(findings, refits_done=True), None  # which frees the kernel matrix
        yield findings
    if scene.chart in ("c", "g") and not findings.sweep:
        for swept in experiments.sweep(scene, data):
            if swept:
                findings = replace(findings, sweep=(*findings.sweep, swept))
            yield findings
    if scene.chart == "samples" and scene.can_be_redrawn:
        source = experiments.FreshSamples(scene.edit(test=None, holdout=0.0, trials=1, turn=None))
        for samples in run_trials(source, scene.seed, scene.trials, earlier.findings.samples if earlier else None):
            if samples.done > findings.sample_count:
                findings = replace(findings, samples=samples)
            yield findings


def _train(
    scene: MarginsScene, known: Findings, start: Floats | None = None
) -> Work[tuple[Findings, DualProblem | None]]:
    """It yields what is `known` at each pause."""
    training, problem = yield from yield_progress(train(scene, known.data, start), lambda _: known)
    test_error = None
    if training.machine:
        test_error = yield from yield_progress(training.machine.test_error(known.data), lambda _: known)
    return replace(known, training=training, test_error=test_error), problem


def _progress(scene: MarginsScene, findings: Findings) -> float:
    support = len(findings.machine.support) if findings.machine else 1
    refitted = 1 if findings.refits_done else min(1, len(findings.refits) / support)
    charted = len(findings.sweep) / experiments.SWEEP_SIZE + findings.sample_count / scene.trials
    return 0.99 * (refitted if scene.chart in ("leave-one-out", "lift") else (refitted + 2 * charted) / 3)


LAB = Lab(MarginsScene, run)
