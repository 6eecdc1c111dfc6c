"""Fitting a curve: a constant, a line or a polynomial, to points with x uniform on [−1, 1]."""

import math
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial import legendre

from shatterlab.engine.lab import Floats, stream
from shatterlab.engine.learners import least_squares
from shatterlab.engine.theory import straight_fits
from shatterlab.engine.theory.squared_loss import RiskParts

FAN_TRIALS = 60  # the trials that the player shows one by one

Powers = tuple[int, ...]  # those of x that a model may use
CONSTANT: Powers = (0,)
THROUGH_ORIGIN: Powers = (1,)
LINE: Powers = (0, 1)


class TargetCurve(NamedTuple):
    title: str
    at: straight_fits.Curve


TARGETS = {
    "sine": TargetCurve("sin(πx)", lambda x: np.sin(np.pi * x)),
    "parabola": TargetCurve("x²", lambda x: x * x),
}


def polynomial(degree: int) -> Powers:
    return tuple(range(degree + 1))


@dataclass(frozen=True)
class CurveFitting:
    """A fit is held by its coordinates in orthonormal polynomials, so that a mean square over x is a sum of squares."""

    target: str
    powers: Powers
    m: int
    noise: float
    ridge: float

    first_block = FAN_TRIALS  # how many trials come first. Their fits are kept, to be drawn

    @property
    def cost(self) -> float:
        """Of one trial, roughly in microseconds."""
        k = len(self.powers)
        rows = self.m + k if self.ridge else self.m
        return 0.02 * k + 0.025 * self.m + 0.002 * rows * k * (k + 2)

    @property
    def best(self) -> Floats:
        """The fit of this model that is nearest to the target."""
        return _projection(self.target, self.powers[-1])[0]

    @property
    def approximation_error(self) -> float:
        return _projection(self.target, self.powers[-1])[1]

    @property
    def tail_index(self) -> float:
        """A fit is longer than L with chance about L^(−tail_index), so only its moments below it are finite.

        All m points lie within r of each other with chance about r^(m−1), and noise then grows by r^(−degree).
        Without noise, the slopes of a smooth target bound every fit.
        """
        degree = min(self.powers[-1], self.m - 1)
        if self.ridge or not (self.noise**2):
            return math.inf
        if self.powers == THROUGH_ORIGIN:
            return self.m
        return (self.m - 1) / degree if degree else math.inf

    def exact(self) -> RiskParts | None:
        f = TARGETS[self.target].at
        if self.powers == CONSTANT:
            return straight_fits.constant_parts(f, self.m, self.noise, self.ridge)
        if self.powers == THROUGH_ORIGIN:
            return straight_fits.through_origin_parts(f, self.m, self.noise, self.ridge)
        if self.powers == LINE and self.m > 1 and not self.ridge:
            return straight_fits.line_parts(f, self.m, self.noise)
        return None

    def samples(self, seed: int, block: int, size: int) -> tuple[Floats, Floats]:
        """x and y, each (m, size). In the first block, a larger m keeps the earlier points."""
        x = stream(seed, "places", block).uniform(-1, 1, (self.m, size))
        y = TARGETS[self.target].at(x)
        if self.noise:
            y += self.noise * stream(seed, "noise", block).standard_normal(x.shape)
        return x, y

    def fits(self, seed: int, block: int, size: int) -> tuple[Floats, Floats]:
        """A block's fits, one to a row, and the mean squared error of each on its own sample."""
        x, y = self.samples(seed, block, size)
        columns = self._columns(x)
        weights = least_squares.fit_few_features(columns, y, self.ridge)
        residuals = np.einsum("kmt,kt->mt", columns, weights) - y
        return (_coordinates(self.powers) @ weights).T, np.einsum("mt,mt->t", residuals, residuals) / self.m

    def fit(self, x: Floats, y: Floats) -> Floats:
        return _coordinates(self.powers) @ least_squares.fit_one(self._columns(x).T, y, self.ridge)

    def basis(self, x: Floats) -> Floats:
        """A fit's values at x are its coordinates times this."""
        return _basis(x, self.powers[-1])

    def _columns(self, x: Floats) -> Floats:
        columns = np.ones((self.powers[-1] + 1, *x.shape))
        for power in range(1, len(columns)):
            np.multiply(columns[power - 1], x, out=columns[power])
        return columns[self.powers[0] :]


def _basis(x: Floats, degree: int) -> Floats:
    scaled = legendre.legvander(x, degree) * np.sqrt(2 * np.arange(degree + 1) + 1)
    return np.asarray(scaled.T, dtype=np.float64)


@cache
def _projection(target: str, degree: int) -> tuple[Floats, float]:
    """The nearest polynomial to the target, and the mean square of what it misses."""
    x, weights = _quadrature()
    basis, values = _basis(x, degree), TARGETS[target].at(x)
    coordinates = basis @ (weights / 2 * values)
    return coordinates, float(weights / 2 @ (values - coordinates @ basis) ** 2)


@cache
def _quadrature() -> tuple[Floats, Floats]:
    return legendre.leggauss(40)


@cache
def _coordinates(powers: Powers) -> Floats:
    """A column for each power of x."""
    columns = np.zeros((powers[-1] + 1, len(powers)))
    for place, power in enumerate(powers):
        columns[: power + 1, place] = legendre.poly2leg([0] * power + [1])
    scaled: Floats = columns / np.sqrt(2 * np.arange(len(columns)) + 1)[:, None]
    return scaled
