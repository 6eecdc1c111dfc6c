"""Exact bias² and variance of the fits b, ax and ax + b to m points, with x uniform on [−1, 1].

A fitted weight is a ratio of sums over the points. Writing 1/S = ∫exp(−tS)dt and 1/S² = ∫t·exp(−tS)dt makes the points
independent again, so that a mean over m points becomes an integral in two or three dimensions, whatever m is. The
integrals are good to seven figures. The target f must be smooth, with f(0) = 0.
"""

import math
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import product

import numpy as np
from numpy.polynomial.legendre import leggauss

from shatterlab.engine.lab import Floats

from .squared_loss import RiskParts

Curve = Callable[[Floats], Floats]
Sums = tuple[tuple[int, int], ...]  # a product of sums Σuⁱvʲ over the points, each given as (i, j)
Terms = list[tuple[Floats | float, Sums]]  # such products, each with its coefficient, added up

_STEP = 0.5  # in ln t
_REACH = 5.5  # exp(−z²) is negligible beyond this z
_gauss = cache(leggauss)


def constant_parts(f: Curve, m: int, noise: float, ridge: float) -> RiskParts:
    mean, _, square = _moments(f)
    kept = m / (m + ridge)
    return RiskParts(_distance(f, 0, kept * mean), kept**2 * (square - mean**2 + noise**2) / m, noise**2)


def through_origin_parts(f: Curve, m: int, noise: float, ridge: float) -> RiskParts:
    t = np.exp(np.arange(-20, 44, _STEP)) / (m + ridge)
    half = np.minimum(1, _REACH / np.sqrt(t))
    x, weight = _nodes(-half, half, 40)
    weight = weight / 2 * np.exp(-t[:, None] * x**2)
    mass = weight.sum(axis=1)
    xy, xy2, x2 = ((weight * values).sum(axis=1) / mass for values in (x * f(x), (x * f(x)) ** 2, x**2))
    measure = _STEP * t * np.exp(-t * ridge) * mass**m
    slope = float(measure @ (m * xy))
    square = float(measure @ (t * m * (xy2 + noise**2 * x2 + (m - 1) * xy**2)))
    wild = noise**2 > 0 and not ridge
    variance = math.inf if wild and m < 3 else max(0, square - slope**2) / 3
    return RiskParts(math.nan if wild and m < 2 else _distance(f, slope, 0), variance, noise**2)


def line_parts(f: Curve, m: int, noise: float) -> RiskParts:
    """Without ridge, for m ≥ 2."""
    bias2, variance, gain = _clean_line(f, m)
    if noise**2 > 0:
        variance += noise**2 * gain if m > 3 else math.inf
    return RiskParts(math.nan if noise**2 > 0 and m < 3 else bias2, variance, noise**2)


@lru_cache(maxsize=512)
def _clean_line(f: Curve, m: int) -> tuple[float, float, float]:
    """Bias² and variance without noise, and the variance that each unit of σ² adds if m > 3.

    With S = Σ(x − x̄)², exp(−tS) = √(mt/π) ∫exp(−tΣ(x − c)²)dc. The sums are taken about the point of the target
    nearest to c, as u and v, since close points would otherwise cancel all their figures.
    """
    t = np.exp(np.arange(-17, 40 if m < 6 else 20 if m < 12 else 8, _STEP))[:, None] / m
    outer, inner = 1 + _REACH / np.sqrt(m * t[:, 0]), 1 - np.minimum(0.6, 4 / np.sqrt(t[:, 0]))
    pieces = (_nodes(low, high, 20) for low, high in ((-outer, -inner), (-inner, inner), (inner, outer)))
    c, width = map(np.hstack, zip(*pieces, strict=True))
    centre, reach = c.clip(-1, 1), _REACH / np.sqrt(t)
    u, weight = _nodes(np.maximum(-1 - centre, -reach), np.minimum(1 - centre, reach), 28)
    weight *= np.exp(-t[..., None] * (u + (centre - c)[..., None]) ** 2) / 2
    height, mass = f(centre), weight.sum(axis=2)
    v = f(centre[..., None] + u) - height[..., None]
    measure = _STEP * t * width * np.sqrt(m * t / math.pi) * mass**m

    moments = {}
    for i in range(5):
        for j, values in enumerate((weight, weight * v, weight * v * v)):
            moments[i, j] = values.sum(axis=2) / mass
        weight = weight * u

    def mean(*factors: Terms, over: int) -> float:
        """Of the product of the factors, divided by S to the power `over`, which is 1 or 2."""
        total = np.zeros_like(c)
        for terms in product(*factors):
            sums = tuple(sorted(each for _, sums in terms for each in sums))
            total += math.prod(coefficient for coefficient, _ in terms) * _mean_of_sums(sums, m, moments, known)
        return float((measure * t ** (over - 1) * total).sum())

    known: dict[tuple[Sums, int], Floats | float] = {}
    slope: Terms = [(1, ((1, 1),)), (-1 / m, ((1, 0), (0, 1)))]  # this and the next are S times the weight
    offset: Terms = [
        (1 / m, ((0, 1), (2, 0))), (-1 / m, ((1, 0), (1, 1))), (height, ((2, 0),)), (-height / m, ((1, 0), (1, 0))),
        *((-centre * coefficient, sums) for coefficient, sums in slope),
    ]  # fmt: skip
    middle: Terms = [(centre, ()), (1 / m, ((1, 0),))]
    a, b = mean(slope, over=1), mean(offset, over=1)
    variance = (mean(slope, slope, over=2) - a**2) / 3 + mean(offset, offset, over=2) - b**2
    return _distance(f, a, b), variance, 1 / m + mean(middle, middle, over=1) + mean(over=1) / 3


def _mean_of_sums(
    sums: Sums, points: int, moments: dict[tuple[int, int], Floats], known: dict[tuple[Sums, int], Floats | float]
) -> Floats | float:
    """Over independent points. The point that the first sum picks is also picked by some of the others."""
    if not sums or not points:
        return float(not sums)
    if (sums, points) not in known:
        total: Floats | float = 0.0
        for joins in product((False, True), repeat=len(sums) - 1):
            together = [sums[0], *(each for each, joined in zip(sums[1:], joins, strict=True) if joined)]
            apart = tuple(each for each, joined in zip(sums[1:], joins, strict=True) if not joined)
            i, j = map(sum, zip(*together, strict=True))
            total = total + moments[i, j] * _mean_of_sums(apart, points - 1, moments, known)
        known[sums, points] = points * total
    return known[sums, points]


def _nodes(low: Floats, high: Floats, count: int) -> tuple[Floats, Floats]:
    """Gauss–Legendre places and weights for many ranges, along a new last axis."""
    places, weights = _gauss(count)
    half = (high - low)[..., None] / 2
    return low[..., None] + half * (places + 1), half * weights


@cache
def _moments(f: Curve) -> tuple[float, float, float]:
    """The means of f, xf and f²."""
    x, weights = _gauss(40)
    return float(weights @ f(x)) / 2, float(weights @ (x * f(x))) / 2, float(weights @ f(x) ** 2) / 2


def _distance(f: Curve, slope: float, offset: float) -> float:
    """The mean square of the gap between a line and f."""
    mean, tilt, square = _moments(f)
    return square - 2 * (slope * tilt + offset * mean) + slope**2 / 3 + offset**2
