"""A trained support vector machine, and its training on a scene's data."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from shatterlab.engine.data.dataset import Dataset
from shatterlab.engine.lab import Bools, Floats, Ints
from shatterlab.engine.learners.decimals import ROUNDING
from shatterlab.engine.learners.hull_overlap import HullOverlap, find_hull_overlap
from shatterlab.engine.learners.kernel_functions import FARTHEST, Kernel
from shatterlab.engine.learners.kernel_matrix import KernelMatrix
from shatterlab.engine.learners.svm import DualProblem, DualSolution
from shatterlab.engine.learners.svm_spaces import FeatureSpace, KernelSpace
from shatterlab.engine.scene import Refusal
from shatterlab.engine.work import Work

from .scene import MarginsScene

Status = Literal["solving", "solved", "one-label", "inseparable", "unsettled"]

_WIDEST_TIE = 1e-6  # of scores, which the duality gap has checked to about this
_UNEVEN = 1e4  # a ratio of features' sizes beyond which a kernel matrix keeps too few digits of the smallest
_LARGE_C = 1e8  # the same for C times the largest kernel value
_FEW_FEATURES = 100
_BATCH_SIZE = 500_000  # kernel values


@dataclass(frozen=True, eq=False)
class Machine:
    """Its score is f(x) = Σ yα K(point, x) + b, and its margin is where that lies between −1 and 1."""

    kernel: Kernel
    points: Floats  # the kernel's inputs
    solution: DualSolution

    @cached_property
    def alphas(self) -> Floats:
        return np.abs(self.solution.signed_alphas)

    @cached_property
    def support(self) -> Ints:
        return np.flatnonzero(self.alphas)

    @cached_property
    def normal(self) -> Floats:
        """A linear machine's w, over the kernel's inputs."""
        if (w := self.solution.w) is not None:
            return np.where(np.abs(w) * np.abs(self.points).max(axis=0) > 100 * ROUNDING, w, 0)
        w, noise = self.solution.signed_alphas @ self.points, 100 * ROUNDING * (self.alphas @ np.abs(self.points))
        return np.where(np.abs(w) > noise, w, 0)

    @cached_property
    def margin(self) -> float | None:
        """1/‖w‖. None where w is 0, or is lost in rounding."""
        if self.kernel.name == "linear":
            squared_norm, noise = float(self.normal @ self.normal), 0.0
        else:
            squared_norm = float(self.solution.signed_alphas @ (self.solution.scores - self.solution.offset))
            vectors = self.points[self.support]
            longest = vectors[np.square(vectors).sum(axis=1).argsort()[-1:]]
            size = np.abs(self.kernel.between(vectors, longest)).max(initial=0)
            noise = 1000 * ROUNDING * float(self.alphas @ self.alphas * size)
        return 1 / math.sqrt(squared_norm) if squared_norm > noise else None

    @property
    def weights(self) -> Floats | None:
        """In the data's own units."""
        return self.normal / self.kernel.spread if self.kernel.name == "linear" else None

    @property
    def shift(self) -> float:
        """What turns the solution's offset into one for the data's own origin."""
        return 0 if self.kernel.name != "linear" else -float(self.normal @ (self.kernel.centre / self.kernel.spread))

    @cached_property
    def tie(self) -> float:
        """How far from 0 rounding can take a score that is 0, in the solver or in reading the points as floats."""
        sizes = np.ptp(self.points, axis=0)
        shifts = np.abs(self.kernel.centre / self.kernel.spread)[sizes > 0] / sizes[sizes > 0]
        return min(_WIDEST_TIE, ROUNDING * (500 + 50 * self.solution.terms * (1 + float(shifts.max(initial=0)))))

    def mistaken(self, scores: Floats, y: Ints) -> Bools:
        """A score of 0 predicts +."""
        return np.not_equal(scores >= -self.tie, y > 0)

    def scores(self, x: Floats) -> Floats:
        inputs, offset = self.kernel.inputs(x), self.solution.offset
        if self.kernel.name == "linear":
            return inputs @ self.normal + offset
        return (
            self.kernel.between(inputs, self.points[self.support]) @ self.solution.signed_alphas[self.support] + offset
        )

    def test_error(self, data: Dataset) -> Work[float | None]:
        wrong, batch = 0, _BATCH_SIZE // max(len(self.support), data.width)
        for start in range(0, len(data.test_y), batch):
            rows = slice(start, start + batch)
            wrong += int(self.mistaken(self.scores(data.test_x[rows]), data.test_y[rows]).sum())
            yield
        return wrong / len(data.test_y) if data.has_test else None

    def with_solution(self, solution: DualSolution) -> "Machine":
        return self if solution is self.solution else Machine(self.kernel, self.points, solution)

    def towards(self, other: "Machine", share: float) -> "Machine":
        """A machine part of the way to another on the same points, for an animation."""
        if share in (0, 1) or other is self:
            return other if share else self
        here, there = self.solution, other.solution
        offset = here.offset + share * (there.offset - here.offset)
        signed_alphas, scores = (
            a + share * (b - a) for a, b in ((here.signed_alphas, there.signed_alphas), (here.scores, there.scores))
        )
        w = None if here.w is None or there.w is None else here.w + share * (there.w - here.w)
        return self.with_solution(DualSolution(signed_alphas, (offset, offset), scores, math.inf, here.terms, w))


@dataclass(frozen=True, eq=False)
class TrainingOutcome:
    """A machine, or the reason that there is none."""

    status: Status
    machine: Machine | None = None
    clash: HullOverlap | None = None
    fixed_offset: bool = True  # some point has 0 < α < C, so that no point with α = 0 limits b


def train(
    scene: MarginsScene, data: Dataset, start: Floats | None = None
) -> Work[tuple[TrainingOutcome, DualProblem | None]]:
    """Also gives the problem, for training again without a point. It is too large to keep in a result.

    With a `start`, the signed α of a similar machine, it soon gives up, and does not look for the reason.
    """
    if abs(data.y.sum()) == data.rows:
        return TrainingOutcome("one-label"), None
    if not scene.standardise and np.abs(data.x).max() >= FARTHEST / 2:
        raise Refusal("The features are too large for a margin to be computed. Standardise them.")
    x = np.asfortranarray(data.x)  # which makes sums over the rows of a few features several times as fast
    kernel = Kernel.for_data(x, scene.kernel, scene.degree, scene.g, scene.standardise)
    if scene.c is None and start is None and (clash := find_hull_overlap(kernel, x, data.y)):
        return TrainingOutcome("inseparable", clash=clash), None
    yield
    points = kernel.inputs(x)
    for space in _spaces(kernel, points, scene.c):
        problem = DualProblem(space, data.y, scene.cap)
        if solution := (yield from problem.solve() if start is None else problem.solve_from(start)):
            fixed_offset = bool(problem.free(solution.signed_alphas).any())
            return TrainingOutcome("solved", Machine(kernel, points, solution), fixed_offset=fixed_offset), problem
        if start is not None:
            break
    return TrainingOutcome("unsettled"), None


def _spaces(kernel: Kernel, points: Floats, c: float | None) -> Iterator[KernelSpace | FeatureSpace]:
    """The ways to solve the problem, in the order in which to try them. Steps among many features are slow."""
    is_linear = kernel.name == "linear"
    if not (is_linear and points.shape[1] <= _FEW_FEATURES and _is_badly_scaled(points, c)):
        yield KernelSpace(KernelMatrix(kernel, points))
    if is_linear:
        yield FeatureSpace(points)


def _is_badly_scaled(points: Floats, c: float | None) -> bool:
    sizes: list[float] = [size / 2 for size in np.ptp(points, axis=0).tolist() if size] or [0]
    return max(sizes) > _UNEVEN * min(sizes) or (c or 0) * max(sizes) ** 2 > _LARGE_C
