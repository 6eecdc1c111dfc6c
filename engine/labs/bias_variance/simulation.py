"""Fitting one sample after another, and what the fits add up to."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from shatterlab.engine.lab import Floats, Pacer
from shatterlab.engine.theory.squared_loss import RiskParts

from .curves import CurveFitting
from .features import FeatureFitting

BLOCK_COST = 5000
ROUNDING = 1e-13  # a mean square below this is zero, but for rounding
FIRST_PICTURE = 0.06  # a Pacer waits half of this at first: long enough for most charts to come whole


# A learner and its data. A fit is a vector, and its risk is ‖fit − best‖² + approximation_error + noise².
Fitting = CurveFitting | FeatureFitting


@dataclass(frozen=True, eq=False)
class Simulation:
    """The trials of one fitting so far."""

    fitting: Fitting
    planned: int
    exact: RiskParts | None
    first_fits: Floats
    trials: int
    blocks: int
    total: Floats  # of the offsets fit − best
    products: Floats  # of each offset with itself, as a matrix
    fourth_powers: float  # of the offsets' lengths
    farthest: float  # the greatest squared length
    training: float  # the total of the training losses

    @property
    def mean_fit(self) -> Floats:
        return self.fitting.best + self.total / self.trials

    @property
    def covariance(self) -> Floats:
        mean = self.total / self.trials
        return self.products / self.trials - np.outer(mean, mean)

    @cached_property
    def simulated(self) -> RiskParts:
        """About the mean of these very fits, so that the parts add up to their mean risk."""
        shift = float(self.total @ self.total) / self.trials**2
        bias2, variance = shift + self.fitting.approximation_error, float(self.products.trace()) / self.trials - shift
        return RiskParts(_zero_if_tiny(bias2), _zero_if_tiny(variance), self.fitting.noise**2)

    @property
    def training_loss(self) -> float:
        return _zero_if_tiny(self.training / self.trials)

    @property
    def infinite(self) -> bool:
        return self.fitting.tail_index <= 2

    @property
    def has_mean(self) -> bool:
        return self.fitting.tail_index > 1

    @property
    def parts(self) -> RiskParts:
        """The best that is known. No number of trials can show an infinite variance."""
        if self.exact:
            return self.exact
        return RiskParts(math.nan, math.inf, self.simulated.noise) if self.infinite else self.simulated

    @property
    def heavy_tailed(self) -> bool:
        """Whether rare wild fits dominate the mean: by theory, or because one trial is seen to."""
        squares = float(self.products.trace())
        return self.fitting.tail_index <= 4 or self.farthest > ROUNDING + max(0.05, 25 / self.trials) * squares

    @cached_property
    def interval(self) -> tuple[float, float] | None:
        """For the risk, at 95%. None where the normal approximation cannot be trusted."""
        if self.trials < 30 or self.heavy_tailed:
            return None
        spread = self.fourth_powers / self.trials - (float(self.products.trace()) / self.trials) ** 2
        half = _zero_if_tiny(1.96 * math.sqrt(max(0, spread) / (self.trials - 1)))
        return max(0, self.simulated.risk - half), self.simulated.risk + half


Simulations = Mapping[Fitting, Simulation]


def simulate(plan: Mapping[Fitting, int], seed: int, earlier: Simulations) -> Iterator[tuple[Simulations, float]]:
    """Run each fitting's trials, a block of each in turn. Yields those begun, always the first, and the progress."""
    simulations = {key: simulation for key, simulation in earlier.items() if plan.get(key) == simulation.planned}
    work, pacer = sum(key.cost * trials for key, trials in plan.items()), Pacer(FIRST_PICTURE)
    while waiting := [key for key in plan if key not in simulations or simulations[key].trials < plan[key]]:
        for key in waiting:
            simulations[key] = _with_next_block(simulations.get(key) or _empty_simulation(key, plan[key]), seed)
            if pacer.due():
                pacer = Pacer(0.03)
                done = sum(key.cost * each.trials for key, each in simulations.items())
                yield dict(simulations), min(0.99, done / work)
    yield simulations, 1


def _empty_simulation(fitting: Fitting, planned: int) -> Simulation:
    size = len(fitting.best)
    nothing = np.empty((0, size))
    return Simulation(fitting, planned, fitting.exact(), nothing, 0, 0, np.zeros(size), np.zeros((size, size)), 0, 0, 0)


def _with_next_block(simulation: Simulation, seed: int) -> Simulation:
    fitting, left = simulation.fitting, simulation.planned - simulation.trials
    size = max(1, min(left, int(BLOCK_COST / fitting.cost))) if simulation.blocks else fitting.first_block
    fits, losses = (each[:left] for each in fitting.fits(seed, simulation.blocks, size))
    offsets = fits - fitting.best
    squares = np.einsum("tk,tk->t", offsets, offsets)
    return replace(
        simulation,
        first_fits=simulation.first_fits if simulation.blocks else fits,
        trials=simulation.trials + len(fits),
        blocks=simulation.blocks + 1,
        total=simulation.total + offsets.sum(axis=0),
        products=simulation.products + offsets.T @ offsets,
        fourth_powers=simulation.fourth_powers + float(squares @ squares),
        farthest=max(simulation.farthest, float(squares.max())),
        training=simulation.training + float(losses.sum()),
    )


def risk_of(fitting: Fitting, fits: Floats) -> Floats:
    risks: Floats = ((fits - fitting.best) ** 2).sum(axis=-1) + fitting.approximation_error + fitting.noise**2
    return np.where(risks > ROUNDING, risks, 0)


def _zero_if_tiny(square: float) -> float:
    return square if square > ROUNDING else 0.0
