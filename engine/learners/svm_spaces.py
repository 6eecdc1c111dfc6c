"""Two ways to do the linear algebra of the SVM's dual problem: with the kernel matrix, or with the features.

A Newton step changes the signed α of some rows, keeping their sum, so that the gradient becomes the same on them all.
"""

import math
from typing import NamedTuple

import numpy as np

from shatterlab.engine.lab import Floats, Ints

from .decimals import ROUNDING
from .kernel_matrix import KernelMatrix

_DEPENDENT = 1e-11  # a point this near the span of others, in features of size 1, lies in it


class NewtonStep(NamedTuple):
    direction: Floats  # of the rows' signed α
    length: float  # the best; infinite where the objective has no curvature
    w_direction: Floats | float = 0.0  # what it does to w, where that is kept


class KernelSpace:
    """For any kernel. It keeps the sums Σ yα K(point, ·), which are the scores without b."""

    w = None

    def __init__(self, matrix: KernelMatrix) -> None:
        self.matrix, self.size, self.sums = matrix, matrix.size, np.zeros(len(matrix))

    def start(self, signed_alphas: Floats) -> None:
        support = signed_alphas.nonzero()[0]
        self.sums = self.matrix.combine(support, signed_alphas[support])

    def move(self, rows: Ints, change: Floats, w_change: Floats | float) -> None:
        self.sums += self.matrix.combine(rows, change)

    def terms(self, signed_alphas: Floats) -> float:
        """How large the terms of a sum can be in all, which decides its rounding."""
        return self.size * float(np.abs(signed_alphas).sum())

    def squared_lengths(self, signed_alphas: Floats) -> tuple[float, float]:
        """‖w‖² for the scores, and for the α."""
        squared = float(signed_alphas @ self.sums)
        return squared, squared

    def step_work(self, free: int) -> float:
        """About the microseconds of a Newton step. Limits count this, since a clock would make results vary."""
        return 100 + len(self.sums) * (10 + free) / 500 + free**2 / 50 + free**3 / 50_000

    def newton(self, rows: Ints, slope: Floats) -> NewtonStep:
        # The objective's curvature, as the first row's α makes up for changes in the others'.
        block = self.matrix.block(rows)
        block[1:] -= block[0]
        curvature = block[1:, 1:]
        curvature -= block[1:, :1].copy()
        diagonal, ridge = curvature.diagonal().copy(), 4 * ROUNDING * self.size
        while True:
            curvature.flat[:: len(rows)] = diagonal + ridge
            try:
                direction = np.asarray(np.linalg.solve(curvature, slope), float)
                break
            except np.linalg.LinAlgError:
                ridge *= 10
        curvature.flat[:: len(rows)] = diagonal
        rise, bend = float(direction @ slope), float(direction @ curvature @ direction)
        return NewtonStep(_balanced(direction if rise > 0 else -direction), abs(rise) / bend if bend > 0 else math.inf)


class FeatureSpace:
    """For the linear kernel, where features differ greatly in size.

    A kernel matrix would lose the small features in the rounding of the large ones, and Σ yαx would lose the large
    ones' weights. So this keeps w itself, and takes its steps by QR with the largest features first, which is accurate
    for each feature at its own scale (Cox and Higham, 1998).
    """

    def __init__(self, points: Floats) -> None:
        self.size = max(float(np.square(points).sum(axis=1).max()), 1e-100)
        self._points, self.w = points, np.zeros(points.shape[1])
        self._magnitudes = np.abs(self._points)
        self._scales = np.maximum(self._magnitudes.max(axis=0), 1e-300)
        self._largest_first = np.argsort(-self._scales)
        self.sums = np.zeros(len(points))

    def start(self, signed_alphas: Floats) -> None:
        self.w = signed_alphas @ self._points
        self.sums = self._points @ self.w

    def move(self, rows: Ints, change: Floats, w_change: Floats | float) -> None:
        self.w = self.w + w_change
        self.sums = self._points @ self.w

    def terms(self, signed_alphas: Floats) -> float:
        return 10 * float((self._magnitudes @ np.abs(self.w)).max())

    def squared_lengths(self, signed_alphas: Floats) -> tuple[float, float]:
        return float(self.w @ self.w), float(np.square(signed_alphas @ self._points).sum())

    def step_work(self, free: int) -> float:
        return 250 + self._points.size / 500 + free**2 * len(self.w) / 2000

    def newton(self, rows: Ints, slope: Floats) -> NewtonStep:
        from scipy.linalg import qr, solve_triangular

        differences, direction = self._differences(rows), np.zeros(len(slope))
        upper, order, rank = self._rank(differences)
        if rank < len(slope):  # one point is a combination of the others, so these α can change while w stays
            direction[order[rank]] = 1
            direction[order[:rank]] = -solve_triangular(upper[:rank, :rank], upper[:rank, rank])
            return NewtonStep(_balanced(direction if direction @ slope > 0 else -direction), math.inf)
        basis, upper, order = qr(differences[self._largest_first], mode="economic", pivoting=True)
        along, w_direction = solve_triangular(upper, slope[order], trans="T"), np.empty(len(self.w))
        direction[order], w_direction[self._largest_first] = solve_triangular(upper, along), basis @ along
        return NewtonStep(_balanced(direction), 1.0, w_direction)

    def _differences(self, rows: Ints) -> Floats:
        """A column for each row after the first."""
        return np.asarray((self._points[rows[1:]] - self._points[rows[0]]).T)

    def _rank(self, differences: Floats) -> tuple[Floats, Ints, int]:
        """R, the order of its columns and its rank, with every feature at the same scale."""
        from scipy.linalg import qr

        upper, order = qr(differences / self._scales[:, None], mode="r", pivoting=True)
        return upper, order, int((np.abs(upper.diagonal()) > _DEPENDENT).sum())


def _balanced(direction: Floats) -> Floats:
    return np.concatenate(([-direction.sum()], direction))
