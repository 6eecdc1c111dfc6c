"""The chance of a gap above ε, in theory: against ε, at the scene's ε, and as the samples that bring it to δ."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from shatterlab.engine.lab import Floats
from shatterlab.engine.theory import bounds, deviations
from shatterlab.engine.theory.kolmogorov import worst_gap_failure
from shatterlab.engine.trials import least_m

from .scene import MOST_THRESHOLD_SAMPLES, CoinsScene

REACHES = (0.02, 0.03, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.6, 1.0)


@dataclass(frozen=True, eq=False)
class Tail:
    epsilons: Floats
    chances: Floats  # a bound's may be above 1
    now: float  # at the scene's ε
    need: int | None = None


@dataclass(frozen=True, eq=False)
class TailTheory:
    reach: float  # the largest ε of the curves
    dots: Floats  # where the simulation is read; the first is the scene's ε
    exact: dict[str, Tail]
    bounds: dict[str, Tail]
    lapsed: dict[str, Tail]  # bounds that hold only without noise


def of_coins(scene: CoinsScene, one: Floats, least: Floats) -> TailTheory:
    """`one` and `least` are the laws of the heads of one coin and of the luckiest."""
    fading = math.sqrt(math.log(200 * scene.coins) / (2 * scene.m))  # where the union bound is 1%
    reach, dots = _range(scene, min(fading, max(scene.heads, 1 - scene.heads)))
    exact = {"fixed": _stairs(scene, reach, one, scene.heads), "luckiest": _stairs(scene, reach, least, scene.heads)}
    promised = {"hoeffding": _hoeffding(scene, reach, 1), "union": _hoeffding(scene, reach, scene.coins)}
    return TailTheory(reach, dots, exact, promised, {})


def of_thresholds(scene: CoinsScene) -> TailTheory:
    m, epsilon, error = scene.m, scene.epsilon, scene.world.fixed_error
    reach, dots = _range(scene, 1.9 / math.sqrt(m))
    exact = {"fixed": _stairs(scene, reach, deviations.heads_law(m, error), error)}
    vc_need = least_m(lambda m: bounds.vc_gap_failure(m, epsilon, 1), scene.delta, 10**10)
    vc = {"vc": _curve(scene, reach, lambda gap: bounds.vc_gap_failure(m, gap, 1), vc_need)}
    dkw = {"dkw": _hoeffding(scene, reach, 1)}  # the same formula, for all thresholds at once
    if scene.noise:
        return TailTheory(reach, dots, exact, vc, dkw)
    within_reach = (dkw["dkw"].need or 0) <= MOST_THRESHOLD_SAMPLES
    need = least_m(lambda m: worst_gap_failure(m, epsilon), scene.delta) if within_reach else None
    worst = {"worst": _curve(scene, reach, lambda gap: worst_gap_failure(m, gap), need)}
    return TailTheory(reach, dots, exact | worst, dkw | vc, {})


def _range(scene: CoinsScene, wanted: float) -> tuple[float, Floats]:
    """Round, so that the chart holds still in a drag."""
    reach = next((reach for reach in REACHES if reach >= max(wanted, scene.epsilon)), 1.0)
    return reach, np.r_[scene.epsilon, np.round(reach * (np.arange(12) + 0.5) / 12, 6)]


def _curve(scene: CoinsScene, reach: float, chance: Callable[[float], float], need: int | None) -> Tail:
    epsilons = np.unique([*np.linspace(0, reach, 49), scene.epsilon])
    return Tail(epsilons, np.array([chance(gap) for gap in epsilons.tolist()]), chance(scene.epsilon), need)


def _hoeffding(scene: CoinsScene, reach: float, coins: int) -> Tail:
    need = bounds.m_hoeffding(scene.epsilon, scene.delta, coins)
    return _curve(scene, reach, lambda gap: bounds.hoeffding_failure(scene.m, gap, coins), need)


def _stairs(scene: CoinsScene, reach: float, law: Floats, chance: float) -> Tail:
    """It falls at each gap that m tosses can leave."""
    gaps = deviations.gaps(np.arange(scene.m + 1), scene.m, chance)
    corners = np.unique([0, *gaps[gaps < reach], reach])
    now, *chances = np.minimum(deviations.beyond(law, chance, [scene.epsilon, *corners]), 1).tolist()
    return Tail(np.repeat(corners, 2)[1:], np.repeat(chances, 2)[:-1], now)
