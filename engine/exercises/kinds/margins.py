"""Exercises on the maximum margin."""

import math
from fractions import Fraction
from random import Random
from typing import Any

import numpy as np

from shatterlab.engine.exercises.answers import NumberAnswer, SubsetAnswer
from shatterlab.engine.exercises.figure import FEATURES, ExerciseFigure, marks, written
from shatterlab.engine.exercises.problem import Problem, kind, solved
from shatterlab.engine.text.words import decimal, listed
from shatterlab.engine.theory.margins import most_shattered

_DIRECTIONS = (1, 0), (0, 1), (1, 1), (1, -1)  # normals of boundaries that can be seen on a grid
_PLACES = [(x, y) for x in range(1, 8) for y in range(1, 8)]


def _scene(places: Any, labels: Any, **more: object) -> dict[str, Any]:
    data = {"points": places, "labels": labels, "features": list(FEATURES)}
    return {"lab": "margins", "data": data, "view": [0, 8, 0, 8], **more}


@kind("Find the support vectors")
def support_vectors(rng: Random) -> Problem | None:
    (a, b), sign = rng.choice(_DIRECTIONS), rng.choice((1, -1))
    half = rng.choice((1, 2))
    heights = {(x, y): sign * (a * (x - 4) + b * (y - 4)) for x, y in _PLACES}
    # Two on one margin boundary, and one across from between them: then all three are support vectors.
    pair = rng.sample([place for place in _PLACES if heights[place] == half], 2)
    single = rng.choice([place for place in _PLACES if heights[place] == -half])
    first, second, between = (b * x - a * y for x, y in (*pair, single))
    if (first - between) * (second - between) >= 0:
        return None
    far = [rng.sample([place for place in _PLACES if side * heights[place] > half], 2) for side in (1, -1)]
    places, flip = sorted([*pair, single, *far[0], *far[1]]), rng.choice((1, -1))
    labels = [flip if heights[place] > 0 else -flip for place in places]
    scene, points = _scene(places, labels), marks(places, labels)
    report = solved(scene).report()
    support = frozenset(points[row - 1].name for row in report["support"])

    def check(given: frozenset[str]) -> str | None:
        if extra := sorted(given - support):
            return f"{extra[0]} is outside the margin, so erasing it would change nothing."
        return None if given == support else "With those alone the margin could be wider. There is another one."

    return Problem(
        "Which points are the support vectors of the maximum-margin line between + and −?",
        {"points": places, "labels": labels},
        SubsetAnswer([point.name for point in points], support, check, marks=points),
        "Look for a margin boundary through two points of one label, with one of the other across from them.",
        [
            f"One margin boundary runs through {written(pair[0])} and {written(pair[1])}, the other through "
            f"{written(single)}.",
            f"No point is between them, and the margin is {decimal(report['margin'])}. Turning them would narrow it.",
            f"So {listed(sorted(support))} are the support vectors.",
        ],
        scene,
        ExerciseFigure((0, 8), (0, 8), points),
        standard=a != 0 and b != 0 and len(support) == 3,  # an axis-aligned margin is seen at a glance
    )


@kind("The weights of the maximum margin")
def street_weights(rng: Random) -> Problem | None:
    places = rng.sample(_PLACES, 2)
    distance = math.dist(*places)
    if not distance.is_integer() or distance < 3:
        return None
    scene = _scene(places, [1, -1])
    length = float(np.linalg.norm(solved(scene).report()["weights"]))
    common_errors = {
        1 / distance: "The margin is only half of the distance between the points.",
        distance / 2: "That is the margin $γ$. The length of w is $1/γ$.",
        distance: r"That is the distance between the margin boundaries, which is $2/\|w\|$.",
    }
    return Problem(
        f"The only points are a + at {written(places[0])} and a − at {written(places[1])}. The maximum-margin line "
        r"has $w·x + b = ±1$ on its margin boundaries. What is $\|w\|$?",
        {"points": places},
        NumberAnswer(length, 0.01, common_errors),
        r"The margin boundaries pass through the two points, and the margin $γ = 1/\|w\|$ is half of their distance.",
        [
            f"The points are {decimal(distance)} apart, so the margin is $γ = {decimal(distance / 2)}$.",
            rf"$\|w\| = 1/γ = {decimal(length)}$.",
        ],
        scene,
        ExerciseFigure((0, 8), (0, 8), marks(places, [1, -1])),
        standard=places[0][0] == places[1][0] or places[0][1] == places[1][1],  # no Pythagoras
    )


@kind("What the support vectors promise")
def support_bound(rng: Random) -> Problem:
    m, support = rng.choice((20, 25, 40, 50)), rng.randint(3, 9)
    common_errors = {
        support / (m - 1): f"Divide by all {m} points: each of them is left out once.",
        1 - support / m: "That is the share of points that are sure to be right when left out.",
    }
    return Problem(
        f"On random samples of {m} points, a hard-margin machine has {support} support vectors on average. What does "
        f"leaving one out prove that its mean true error, after training on {m - 1} points, is at most?",
        {"m": m, "support": support},
        NumberAnswer(Fraction(support, m), 0.001, common_errors),
        "Only a support vector can be wrong when it is left out.",
        [
            f"A point that is left out is a fresh test for the other {m - 1}, and only a support vector can fail it.",
            f"So the mean error is at most {support}/{m} = {decimal(support / m)}. One sample's error can be larger.",
        ],
        {"lab": "margins", "data": {"preset": "xor", "size": m}, "kernel": "polynomial", "chart": "samples"},
        unlike="The lab counts the support vectors of its own samples.",
    )


@kind("Shattering with a margin")
def margin_capacity(rng: Random) -> Problem | None:
    radius, margin, features = rng.randint(3, 12), rng.randint(2, 5), rng.choice((100, 500, 1000))
    squared = Fraction(radius, margin) ** 2
    if squared < 4:
        return None
    most = most_shattered(squared, offset=False)
    common_errors = {
        most_shattered(squared, offset=True): "That is the bound for hyperplanes with an offset.",
        radius // margin: "The ratio $R/γ$ has to be squared.",
        features: "That is the VC dimension without a margin.",
    }
    return Problem(
        f"Points with {features:,} features have length at most R = {radius}. How many of them, at most, can "
        f"hyperplanes through the origin shatter with a margin of $γ = {margin}$?",
        {"radius": radius, "margin": margin, "features": features},
        NumberAnswer(most, common_errors=common_errors),
        "With a margin that is fixed beforehand, the bound does not depend on the number of features.",
        [
            f"The number of points is at most $(R/γ)^2 = {decimal(float(squared), 4)}$, so at most {most}.",
            f"{most} points of length {radius}, at right angles to each other, attain it.",
        ],
        {"lab": "margins"},
        unlike="The lab shows R and γ for a sample in the plane.",
        standard=squared.denominator > 1,  # it has to be rounded
    )
