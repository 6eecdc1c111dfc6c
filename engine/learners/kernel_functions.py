"""The kernels of a support vector machine: dot products of points, taken in a space of more features."""

import math
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Self

import numpy as np

from shatterlab.engine.lab import Floats

FARTHEST = 1e12  # inputs are cut off here, so that no power of one overflows
_MOST_MONOMIALS = 250
# Of g·x² in a Gaussian kernel. Under the first its values are all close to 1, so taking 1 off saves digits. Over the
# second, ‖x‖² + ‖x′‖² − 2x·x′ keeps too few digits of a short distance.
_ALL_NEAR, _FAR_APART = 0.1, 1e8


@dataclass(frozen=True, eq=False)
class Kernel:
    """x·x′, (1 + x·x′)^degree or exp(−g‖x − x′‖²), of the inputs (x − centre)/spread."""

    name: str
    degree: int
    g: float
    centre: Floats
    spread: Floats
    extent: float  # the largest g·x² among the inputs of a Gaussian kernel

    @classmethod
    def for_data(cls, x: Floats, name: str, degree: int, g: float, standardise: bool) -> Self:
        """Only a polynomial's boundary depends on the origin. The others are centred, which saves digits."""
        centre, spread = np.zeros(x.shape[1]), np.ones(x.shape[1])
        if standardise:
            size = np.maximum(np.abs(x).max(axis=0), 1e-300)
            centre, deviation = (x / size).mean(axis=0) * size, (x / size).std(axis=0)
            spread = np.where(deviation > 1e-14, np.maximum(deviation * size, 1e-300), size)
        elif name != "polynomial":
            centre = x.sum(axis=0) / len(x)
        extent = g * float(np.square((x - centre) / spread).max()) if name == "gaussian" else 0
        return cls(name, degree, g, centre, spread, extent)

    def inputs(self, x: Floats, feature: int | slice = slice(None)) -> Floats:
        with np.errstate(over="ignore"):
            scaled: Floats = ((x - self.centre[feature]) / self.spread[feature]).clip(-FARTHEST, FARTHEST)
        return scaled

    def between(self, these: Floats, those: Floats) -> Floats:
        """For each pair of inputs. A Gaussian's values may all be less 1, which Σαy = 0 cancels."""
        return self.values(self.left_factor(these), self.right_factor(those))

    def left_factor(self, inputs: Floats) -> Floats:
        """A row for each input. Times the right factor it gives x·x′, or for a Gaussian ‖x − x′‖²."""
        if self.name != "gaussian":
            return inputs
        return np.column_stack([-2 * inputs, np.square(inputs).sum(axis=1), np.ones(len(inputs))])

    def right_factor(self, inputs: Floats) -> Floats:
        if self.name != "gaussian":
            return inputs.T
        return np.vstack([inputs.T, np.ones(len(inputs)), np.square(inputs).sum(axis=1)])

    def values(self, left: Floats, right: Floats, out: Floats | None = None) -> Floats:
        """From one or more rows of a left factor, and a right factor."""
        products: Floats = np.dot(left, right, out=out)
        if self.name == "polynomial":
            products += 1
            base = products.copy()
            for _ in range(self.degree - 1):  # far quicker than a power
                products *= base
        elif self.name == "gaussian":
            if self.extent > _FAR_APART:
                from scipy.spatial.distance import cdist

                products[:] = cdist(np.atleast_2d(left)[:, :-2] / -2, right[:-2].T, "sqeuclidean")
            products *= -self.g
            products.clip(-50.0, 0.0, out=products)
            (np.expm1 if self.extent < _ALL_NEAR else np.exp)(products, out=products)
        return products

    def on_grid(self, points: Floats, signed_alphas: Floats, across: Floats, up: Floats) -> Floats:
        """Σ yα K(point, ·) for inputs of two features, indexed [up, across]. Each kernel splits by axis."""
        a, b = points.T
        if self.name == "gaussian":
            bells = [np.exp(np.maximum(-self.g * (at[:, None] - of) ** 2, -80)) for at, of in ((up, b), (across, a))]
            return np.asarray((bells[0] * signed_alphas) @ bells[1].T)
        degree = self.degree if self.name == "polynomial" else 1
        powers = np.arange(degree + 1)
        ways = np.array([[math.comb(degree, p) * math.comb(degree - p, q) for q in powers] for p in powers])
        moments = (b[:, None] ** powers).T @ (signed_alphas[:, None] * a[:, None] ** powers)
        return np.asarray(up[:, None] ** powers @ (ways * moments) @ (across[:, None] ** powers).T)

    def monomials(self, x: Floats) -> Floats | None:
        """Features, of like size, in which a hyperplane is this kernel's boundary. None if there are too many."""
        degree, width = self.degree if self.name == "polynomial" else 1, x.shape[1]
        if self.name == "gaussian" or math.comb(width + degree, degree) > _MOST_MONOMIALS:
            return None
        even = np.column_stack([np.ones(len(x)), self.for_data(x, "linear", 1, 1, True).inputs(x)])
        factors = list(combinations_with_replacement(range(width + 1), degree))[1:]
        products = np.column_stack([even[:, list(each)].prod(axis=1) for each in factors])
        return np.asarray(products / np.maximum(np.abs(products).max(axis=0), 1e-300))
