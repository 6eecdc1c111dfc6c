"""Training, a step of a drag, and leaving out each point, beside scikit-learn's SVC."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.svm import SVC

from shatterlab.engine import labs
from shatterlab.engine.data import editing
from shatterlab.engine.data.dataset import Dataset, load
from shatterlab.engine.lab import last
from shatterlab.engine.labs.margins.machine import train
from shatterlab.engine.labs.margins.scene import MarginsScene
from shatterlab.engine.labs.margins.warm_start import carried_alphas
from shatterlab.engine.work import finish
from tests.benchmarks.measuring import Row, seconds

KERNELS = {"linear": "linear", "gaussian": "rbf"}
# The shape, how far its labels are pulled apart, and C.
PROBLEMS = {
    "overlapping, C = 1": ("gaussians", 0, 1),
    "overlapping, C = 100": ("gaussians", 0, 100),
    "moons, C = 1": ("moons", 0, 1),
    "separable, hard margin": ("gaussians", 2.5, None),
}
DRAGGED = 3  # support vectors, each moved by a few pixels


def _scene(kernel: str, size: int, preset: str, apart: float, c: float | None) -> MarginsScene:
    data = load(MarginsScene.parse({"data": {"preset": preset, "size": size}, "seed": 31}))
    points = {"points": data.x + apart * data.y[:, None], "labels": data.y}
    return MarginsScene.parse({"data": points, "test": {"preset": preset, "size": 2000}, "kernel": kernel, "c": c})


def _fit(scene: MarginsScene, data: Dataset) -> SVC:
    return SVC(kernel=KERNELS[scene.kernel], gamma=scene.g, C=scene.c or 1e10).fit(data.x, data.y)


def _first_solve(scene: MarginsScene, repeats: int = 3) -> list[float]:
    """From arrays to a machine, with the kernel's values and, on our side, the check of the duality gap."""
    data = load(scene)
    ours, theirs = seconds(lambda: finish(train(scene, data)), partial(_fit, scene, data), repeats=repeats)
    return [theirs / ours]


def _drag(scene: MarginsScene) -> list[float]:
    """The solver against SVC's fit; and the lab's run to its first result against loading, fitting and testing."""
    earlier = next(result for result in labs.run(scene) if result.findings.machine)
    x, support = earlier.findings.data.x, earlier.findings.machine.support
    times = np.zeros(4)
    for row in support[np.linspace(0, len(support) - 1, DRAGGED).astype(int)].tolist():
        moved = scene.edit(**editing.move(scene, row, *(x[row] + 0.02)))
        data = load(moved)
        times += seconds(
            lambda moved=moved, data=data: finish(train(moved, data, carried_alphas(earlier, moved, data))),
            partial(_fit, moved, data),
            lambda moved=moved: next(labs.run(moved, earlier)),
            lambda moved=moved, data=data: _fit(moved, load(moved)).score(data.test_x, data.test_y),
            repeats=2 if scene.c != 100 else 1,
        )
    return [times[1] / times[0], times[3] / times[2]]


def _beside_svc(names: list[str], measure, kernel: str, size: int, target: float) -> Iterator[Row]:
    ratios = np.array([measure(_scene(kernel, size, *problem)) for problem in PROBLEMS.values()])
    for name, column in zip(names, ratios.T, strict=True):
        measured = "; ".join(f"{ratio:.1f}× {problem}" for ratio, problem in zip(column, PROBLEMS, strict=True))
        yield f"{name}: {size:,} points, {kernel}", f"{target}× SVC", measured, bool(column.min() >= target)


def rows() -> Iterator[Row]:
    for kernel in KERNELS:
        for size in (100, 500, 2000):
            yield from _beside_svc(["A first solve"], _first_solve, kernel, size, 1)
        (ratio,) = _first_solve(_scene(kernel, 2000, "gaussians", 0, 1e4), repeats=1)
        yield f"A first solve at C = 10,000: 2,000 points, {kernel}", "1× SVC", f"{ratio:.1f}× overlapping", ratio >= 1
        for size in (500, 2000):
            yield from _beside_svc(["A drag's step, solver", "A drag's step, whole run"], _drag, kernel, size, 3)
    scene = _scene("linear", 2000, "gaussians", 0, None)
    (taken,) = seconds(lambda: finish(train(scene, load(scene))))
    yield "Finding that no line separates 2,000 points", "under 100 ms", f"{1000 * taken:.0f} ms", taken < 0.1
    scene = MarginsScene.parse({"data": {"preset": "moons", "size": 500}, "kernel": "gaussian", "c": 1})
    data = load(scene)
    ours, theirs = seconds(
        lambda: last(labs.run(scene)),
        lambda: cross_val_score(SVC(gamma=1), data.x, data.y, cv=LeaveOneOut()),
        repeats=1,
    )
    measured = f"{1000 * ours:.0f} ms, {theirs / ours:.0f}× faster"
    yield "Leaving out each of 500 points", "faster than scikit-learn's LeaveOneOut", measured, ours < theirs
