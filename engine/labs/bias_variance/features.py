"""Fitting the first p of many Gaussian features, whose true weights β have length 1."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from shatterlab.engine.lab import Floats, stream
from shatterlab.engine.learners import least_squares
from shatterlab.engine.theory import squared_loss
from shatterlab.engine.theory.squared_loss import RiskParts

SIGNALS = {"falling": "Falling, as 1/j", "equal": "All equal"}


@lru_cache(maxsize=8)
def true_weights(signal: str, features: int) -> Floats:
    weights = 1 / np.arange(1.0, features + 1) if signal == "falling" else np.ones(features)
    return weights / math.sqrt(weights @ weights)


@dataclass(frozen=True)
class FeatureFitting:
    """Least squares on the first p features. What it shares with CurveFitting means the same here."""

    signal: str
    features: int
    p: int
    m: int
    noise: float
    chosen_ridge: float | None  # None is the best for this p

    first_block = 12

    @property
    def cost(self) -> float:
        """The same for every p, so that they all see the same samples."""
        return 2 + self.m * self.features * (0.012 + min(self.m, self.features) / 5000)

    @property
    def best(self) -> Floats:
        return true_weights(self.signal, self.features)[: self.p]

    @property
    def fitted_signal(self) -> float:
        """r: the sum of the squared true weights of the features that are fitted."""
        return float(self.best @ self.best)

    @property
    def approximation_error(self) -> float:
        others = true_weights(self.signal, self.features)[self.p :]
        return float(others @ others)

    @property
    def ridge(self) -> float:
        if self.chosen_ridge is None:
            return squared_loss.best_ridge(self.p, self.fitted_signal, self.approximation_error, self.noise)
        return self.chosen_ridge

    @property
    def tail_index(self) -> float:
        is_bounded = self.ridge or not self.p or not self.approximation_error + self.noise**2
        return math.inf if is_bounded else abs(self.p - self.m) + 1

    def without_ridge(self) -> RiskParts:
        return squared_loss.minimum_norm_parts(self.m, self.p, self.fitted_signal, self.approximation_error, self.noise)

    def exact(self) -> RiskParts | None:
        return None if self.ridge and self.p else self.without_ridge()

    def fits(self, seed: int, block: int, size: int) -> tuple[Floats, Floats]:
        x, y = _samples(self.signal, self.features, self.m, self.noise, seed, block, size)
        used = x[..., : self.p]
        weights = least_squares.fit_many_features(used, y, self.ridge)
        return weights, (((used @ weights[..., None])[..., 0] - y) ** 2).mean(axis=1)


@lru_cache(maxsize=2)
def _samples(
    signal: str, features: int, m: int, noise: float, seed: int, block: int, size: int
) -> tuple[Floats, Floats]:
    """Kept, since one p after another asks for the same block."""
    x = stream(seed, "features", block).standard_normal((size, m, features))
    return x, x @ true_weights(signal, features) + noise * stream(seed, "noise", block).standard_normal((size, m))
