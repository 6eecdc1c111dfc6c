"""Among many points, a run starts from the machine on show. Neither its first nor its last result may show that."""

import subprocess
import sys

import numpy as np
import pytest

from shatterlab.engine import labs
from shatterlab.engine.data import editing
from shatterlab.engine.data.dataset import load
from shatterlab.engine.lab import last
from shatterlab.engine.labs.margins import experiments, run
from shatterlab.engine.labs.margins.machine import train
from shatterlab.engine.labs.margins.scene import MarginsScene
from shatterlab.engine.labs.margins.warm_start import carried_alphas
from shatterlab.engine.learners.nonnegative import nonnegative_least_squares
from shatterlab.engine.work import finish

SCENES = [
    {"data": {"preset": "gaussians", "size": 230}, "c": 1},
    {"data": {"preset": "gaussians", "size": 230}, "c": 1000, "noise": 0.1, "standardise": True},
    {"data": {"preset": "moons", "size": 230}, "c": 3, "kernel": "gaussian"},
    {"data": {"preset": "rings", "size": 230}, "kernel": "gaussian"},
    {"data": {"preset": "xor", "size": 230}, "kernel": "polynomial", "c": 100},
]


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """However slow the computer, the first result has the outcome of training."""
    monkeypatch.setattr(run, "TRAINING_WAIT", 1000)


def changes(result, rng):
    """One of each kind, for a support vector where it takes a point."""
    scene, data = result.scene, result.findings.data
    row = int(rng.choice(result.findings.machine.support))
    return {
        "drag": editing.move(scene, row, *(data.x[row] + rng.normal(0, 0.03, 2))),
        "addition": editing.add(scene, *(data.x[row] + 0.02), data.y[row]),
        "removal": editing.erase(scene, [row]),
        "flip": editing.flip(scene, row),
        "c": {"c": scene.c and 1.2 * scene.c},
        "g": {"g": 1.05 * scene.g},
        "kernel": {"kernel": "polynomial", "degree": 3},
    }


def trained(scene, earlier=None):
    return next(result for result in labs.run(scene, earlier) if result.findings.training.status != "solving")


@pytest.mark.parametrize("fields", SCENES)
def test_the_first_result_looks_like_the_fresh_one(fields):
    rng, earlier, warm_starts = np.random.default_rng(0), trained(MarginsScene.parse(fields)), set()
    for _ in range(4):
        following = {}
        for kind, change in changes(earlier, rng).items():
            scene = earlier.scene.edit(**change)
            following[kind] = trained(scene, earlier)
            first, fresh = following[kind].findings, trained(scene).findings
            assert first.training.status == fresh.training.status, kind
            if fresh.machine:
                assert first.machine.solution.gap <= 1e-6
                assert first.machine.solution.scores == pytest.approx(fresh.machine.solution.scores, abs=1e-6), kind
                assert first.machine.alphas == pytest.approx(
                    fresh.machine.alphas, abs=1e-5 * fresh.machine.alphas.max()
                )
                assert first.machine.support.tolist() == fresh.machine.support.tolist(), kind
                assert first.test_error == fresh.test_error and (first.wrong == fresh.wrong).all()
            start = carried_alphas(earlier, scene, first.data)
            if start is not None and finish(train(scene, first.data, start))[0].machine:
                warm_starts.add(kind)
        earlier = following["drag"]  # as in a drag, each answer starts from one that was itself carried over
    assert warm_starts >= {"drag", "addition", "removal", "c", "g"}


@pytest.mark.parametrize("fields", SCENES[::2])
def test_the_last_result_is_the_same_to_the_last_digit(fields, monkeypatch):
    monkeypatch.setattr(experiments, "MOST_REFIT_WORK", 1e5 if fields.get("kernel") == "gaussian" else 0)
    earlier = trained(MarginsScene.parse(fields))
    for change in changes(earlier, np.random.default_rng(1)).values():
        scene = earlier.scene.edit(**change)
        warm, fresh = last(labs.run(scene, earlier)), last(labs.run(scene))
        assert warm.report() == fresh.report() and warm.numbers() == fresh.numbers()


def test_an_answer_that_is_one_of_many_never_stands_in():
    """On a grid many points lie on the margin boundaries, and which of them get a multiplier depends on the start."""
    x = np.array([(across, up) for across in range(1, 16) for up in range(15)], float)
    x[0] = 7.5, 3
    earlier = trained(MarginsScene.parse({"data": {"points": x, "labels": np.where(x[:, 0] > 7.2, 1, -1)}}))
    scene = earlier.scene.edit(**editing.move(earlier.scene, 0, 12, 3))
    assert trained(scene, earlier).report()["alphas"] == trained(scene).report()["alphas"]


def test_a_drag_past_the_other_label_ends_with_the_reason():
    data = load(MarginsScene.parse({"data": {"preset": "gaussians", "size": 230}}))
    earlier = trained(MarginsScene.parse({"data": {"points": data.x + 4 * data.y[:, None], "labels": data.y}}))
    scene = earlier.scene.edit(**editing.move(earlier.scene, 0, *(-5.0 * data.y[[0, 0]])))
    assert (earlier.report()["status"], trained(scene, earlier).report()["status"]) == ("solved", "inseparable")


def test_points_in_the_plane_wait_for_no_library():
    program = """
import sys
from shatterlab.engine import labs
from shatterlab.engine.labs.margins.scene import MarginsScene
many = {"preset": "gaussians", "size": 2000}
for fields in ({}, {"data": many}, {"data": many, "c": 1}, {"data": many, "c": 1, "kernel": "gaussian"}):
    next(each for each in labs.run(MarginsScene.parse(fields)) if each.findings.training.status != "solving")
assert not {"scipy", "numba"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_nonnegative_least_squares_meets_the_conditions_of_an_optimum():
    """scipy is no oracle here: its releases 1.13 and 1.15 each fail on one of these."""
    rng = np.random.default_rng(2)
    for _ in range(200):
        columns = rng.normal(size=rng.integers(1, (9, 30))).round(rng.choice([0, 9]))  # whole numbers tie and repeat
        target = rng.normal(size=len(columns))
        weights = nonnegative_least_squares(columns, target)
        assert weights.min() >= 0
        gains = (target - columns @ weights) @ columns
        assert gains.max() < 1e-9 and np.abs(gains[weights > 0]).max(initial=0) < 1e-9
