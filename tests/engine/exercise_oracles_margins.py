"""The answers to the exercises on margins, without the solver."""

import math
from fractions import Fraction
from itertools import count

import numpy as np


def widest(points, labels):
    """The width of the widest street, by trying directions."""
    angles = np.radians(np.arange(0, 360, 0.25))
    along, plus = np.array(points) @ [np.cos(angles), np.sin(angles)], np.array(labels) > 0
    return (along[plus].min(axis=0) - along[~plus].max(axis=0)).max()


def support_vectors(points, labels):
    """Those without which the street would be wider."""
    without = [widest(points[:n] + points[n + 1 :], labels[:n] + labels[n + 1 :]) for n in range(len(points))]
    holding = {name for name, width in zip("ABCDEFG", without, strict=True) if width > widest(points, labels) + 1e-6}
    return lambda text: set(text.upper()) & set("ABCDEFG") == holding


def margin_capacity(radius, margin, features):
    """n points at right angles, of length R, have margin R/√n under every labeling."""
    return next(n for n in count(1) if Fraction(radius**2, n + 1) < margin**2)


ORACLES = {
    "support-vectors": support_vectors,
    "street-weights": lambda points: 2 / math.dist(*points),
    "support-bound": lambda m, support: support / m,
    "margin-capacity": margin_capacity,
}
