"""Solves every bound for a scene."""

import math
from collections.abc import Iterator

import numpy as np

from shatterlab.engine.lab import Floats, Lab

from .promises import Promise, promises
from .result import BoundsResult
from .scene import BoundsScene

_POINTS = 110  # on a curve, besides the player's stops


def run(scene: BoundsScene, earlier: BoundsResult | None) -> Iterator[BoundsResult]:
    """A single result, which takes a few hundredths of a second."""
    chosen = scene.chosen()
    found = promises(chosen, scene.n)
    applying = {key: promise for key, promise in found.items() if isinstance(promise, Promise)}
    needs = {key: promise.m(scene.epsilon, scene.delta) for key, promise in applying.items()}
    at_m = {
        key: {"epsilon": promise.epsilon(scene.m, scene.delta), "delta": promise.delta(scene.m, scene.epsilon)}
        for key, promise in applying.items()
    }
    marked = {scene.m, *filter(None, needs.values())}
    decades = len(str(max(100, 2 * max(marked - {scene.m}, default=1), scene.m) - 1))
    leads = (1, 2, 3, 5, 7) if decades <= 8 else (1, 3)
    stops = sorted({*marked, 10**decades, *(lead * 10**power for power in range(decades) for lead in leads)})
    fine = np.geomspace(1, float(stops[-1]), _POINTS).round()
    sizes = np.unique([*fine[:-1], *map(float, stops), *(m for m in (chosen.dimension,) if 0 < m < stops[-1])])
    curves = {key: _curve(scene, promise, sizes) for key, promise in applying.items()}
    reasons = {key: reason for key, reason in found.items() if isinstance(reason, str)}
    yield BoundsResult(scene, 1, chosen, applying, reasons, needs, at_m, tuple(stops), sizes, curves)


def _curve(scene: BoundsScene, promise: Promise, sizes: Floats) -> Floats:
    solve, given = (promise.delta, scene.epsilon) if scene.solve_for == "delta" else (promise.epsilon, scene.delta)
    heights = np.zeros(len(sizes))
    for place, m in enumerate(sizes.tolist()):
        heights[place] = math.nan if (height := solve(int(m), given)) is None else height
        if height == 0:  # it never rises again
            break
    return heights


LAB = Lab(BoundsScene, run)
