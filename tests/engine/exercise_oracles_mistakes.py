"""Answers to the Mistakes lab's exercises, by brute force in whole numbers."""

import re
from itertools import product


def one_pass(points, labels, w=(0, 0)):
    for (x, y), label in zip(points, labels, strict=True):
        if label * (w[0] * x + w[1] * y) <= 0:
            w = w[0] + label * x, w[1] + label * y
    return w


def force_mistake(points, labels, weights):
    w = (0, 0)
    for _ in range(500):
        w = one_pass(points, labels, w)
    assert list(w) == weights

    def right(text):
        x, y = map(int, re.findall(r"-?\d+", text.replace("−", "-")))
        examples = list(zip([*points, (x, y)], [*labels, 1], strict=True))
        # The sum of a cone's two edges lies inside it, and these edges have coordinates up to 4.
        lines = product(range(-8, 9), repeat=2)
        fits = any(all(label * (a * p + b * q) > 0 for (p, q), label in examples) for a, b in lines)
        return fits and w[0] * x + w[1] * y <= 0

    return right


def halving_mistakes(size, points, labels):
    alive, mistakes = range(1, size + 2), 0
    for point, label in zip(points, labels, strict=True):
        mistakes += (2 * sum(point >= t for t in alive) >= len(alive)) != (label > 0)
        alive = [t for t in alive if (point >= t) == (label > 0)]
    return mistakes


ORACLES = {
    "force-mistake": force_mistake,
    "perceptron-pass": lambda points, labels: list(one_pass(points, labels)),
    "halving-mistakes": halving_mistakes,
}
