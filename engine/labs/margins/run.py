"""Trains on a scene's points, leaves out each point, and then does what the chart asks for."""

from collections.abc import Iterator
from dataclasses import replace

from shatterlab.engine.data.dataset import load
from shatterlab.engine.lab import Floats, Lab, Pacer
from shatterlab.engine.learners.svm import DualProblem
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
    result, start = MarginsResult(scene, 0, findings), None
    if earlier and data.rows >= MANY_POINTS and not findings.refits_done:
        start = carried_alphas(earlier, scene, data)
    pacer, is_shown = Pacer(TRAINING_WAIT), False
    for known in _investigate(scene, findings, start):
        is_first_machine = not is_shown and known.training.status != "solving"
        if is_first_machine:
            pacer, is_shown = Pacer(REST_WAIT), True
        if pacer.due() or (is_first_machine and known.machine and data.rows >= MANY_POINTS):
            if known is not result.findings:
                result = MarginsResult(scene, _progress(scene, known), known)
            yield result
            pacer = Pacer()
        findings = known
    yield MarginsResult(scene, 1, findings)


def _reusing(fresh: Findings, scene: MarginsScene, earlier: MarginsResult) -> Findings:
    changes, old = scene.changes(earlier.scene), earlier.findings
    if changes <= _ONLY_FOR_CHARTS and old.refits_done:
        fresh = replace(old, sweep=(), samples=())
    if changes <= {scene.chart} and len(old.sweep) == experiments.SWEEP_SIZE:  # a sweep ignores its own field
        return replace(fresh, sweep=old.sweep)
    return replace(fresh, samples=old.samples) if not changes and earlier.progress == 1 else fresh


def _investigate(scene: MarginsScene, findings: Findings, start: Floats | None) -> Iterator[Findings]:
    """What is known at each pause."""
    data = findings.data
    if not findings.refits_done:
        findings = yield from _train_and_leave_out(scene, findings, start)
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


def _train_and_leave_out(scene: MarginsScene, findings: Findings, start: Floats | None) -> Work[Findings]:
    """The machine from `start` only stands in, since its last digits depend on where it started."""
    data = findings.data
    if start is not None:
        quick, _ = yield from yield_progress(_trained(scene, findings, start), lambda _: findings)
        if quick.machine and quick.machine.solution.is_unique(
            data.y, scene.cap
        ):  # so that the fresh one looks the same
            findings = quick
            yield findings
    findings, problem = yield from yield_progress(_trained(scene, findings), lambda _: findings)
    yield findings
    if findings.machine and problem:
        for refit in experiments.leave_each_out(problem, findings.machine, data.y):
            if refit:
                findings = replace(findings, refits=(*findings.refits, refit))
            yield findings
    findings = replace(findings, refits_done=True)
    yield findings
    return findings


def _trained(
    scene: MarginsScene, findings: Findings, start: Floats | None = None
) -> Work[tuple[Findings, DualProblem | None]]:
    training, problem = yield from train(scene, findings.data, start)
    test_error = (yield from training.machine.test_error(findings.data)) if training.machine else None
    return replace(findings, training=training, test_error=test_error), problem


def _progress(scene: MarginsScene, findings: Findings) -> float:
    support = len(findings.machine.support) if findings.machine else 1
    refitted = 1 if findings.refits_done else min(1, len(findings.refits) / support)
    charted = len(findings.sweep) / experiments.SWEEP_SIZE + len(findings.samples) / scene.trials
    return 0.99 * (refitted if scene.chart in ("leave-one-out", "lift") else (refitted + 2 * charted) / 3)


LAB = Lab(MarginsScene, run)
