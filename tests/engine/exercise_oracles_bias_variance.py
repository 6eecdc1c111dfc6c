"""Answers to the exercises on bias and variance, by other routes than the engine's."""

import re
import statistics
from fractions import Fraction

from scipy.stats import invwishart


def split_the_risk(predictions, target, noise):
    """The risk by brute force, with noise of ±σ."""
    risk = statistics.mean((each - target - way * noise) ** 2 for each in predictions for way in (-1, 1))
    variance = statistics.pvariance(predictions)
    return [risk - variance - noise**2, variance, risk]


def mean_fit(points):
    def through(one, other, x):
        return one[1] + Fraction(other[1] - one[1], other[0] - one[0]) * (x - one[0])

    def right(text):
        x0, y0, x1, y1 = map(int, re.findall(r"-?\d+", text.replace("−", "-")))
        return x0 != x1 and all(
            through(*points[:2], x) + through(*points[2:], x) == 2 * y for x, y in ((x0, y0), (x1, y1))
        )

    return right


def descent_risk(features, p, m, noise):
    """From the mean of the inverse of the smaller Gram matrix."""
    few, many = sorted((p, m))
    gain = invwishart(many, [1] * few).mean().trace()
    return (1 - p / features + noise**2) * (1 + gain) + (p - few) / features


ORACLES = {"split-the-risk": split_the_risk, "mean-fit": mean_fit, "descent-risk": descent_risk}
