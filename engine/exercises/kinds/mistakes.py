"""Exercises on online learners."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

from shatterlab.engine.exercises.answers import NumberAnswer, NumberListAnswer, PointsAnswer
from shatterlab.engine.exercises.figure import FEATURES, ExerciseFigure, Place, marks, written
from shatterlab.engine.exercises.problem import Problem, kind, solved, spread_out
from shatterlab.engine.text.words import count, decimal, listed

REACH = 4  # of the grid, each way
_GRID = (-REACH, REACH)
_RULE = "The perceptron starts at w = (0, 0), with no offset, and a score of 0 counts as a mistake."


def _scene(points: Sequence[Place], labels: Sequence[int]) -> dict[str, Any]:
    data = {"points": list(map(list, points)), "labels": list(labels), "features": list(FEATURES)}
    return {"lab": "mistakes", "data": data, "offset": False, "view": [-6, 6, -6, 6]}


def _score(w: Sequence[float], point: Place) -> float:
    return w[0] * point[0] + w[1] * point[1]


def _separable(points: Sequence[Place], labels: Sequence[int]) -> bool:
    """By a line through the origin: all the signed points are less than a half turn anticlockwise from one of them."""
    signed = [(label * x, label * y) for (x, y), label in zip(points, labels, strict=True)]
    return any(all((a * y - b * x, a * x + b * y) > (0, 0) for x, y in signed) for a, b in signed)


@kind("Force the perceptron's next mistake", several_answers=True)
def force_mistake(rng: Random) -> Problem | None:
    points, labels = spread_out(rng, 3, -3, 3), rng.sample([1, -1, rng.choice([1, -1])], 3)
    if not _separable(points, labels):
        return None
    w = solved(_scene(points, labels)).report()["weights"]

    def check(places: Sequence[Place]) -> str | None:
        if max(map(abs, place := places[0])) > REACH:
            return "That is off the grid."
        if (score := _score(w, place)) > 0:
            return f"Its score is {decimal(score)}, so the perceptron says +, and is right."
        if not _separable([*points, place], [*labels, 1]):
            return "That is a mistake, but a cheat: no line through the origin fits all four points."
        return None

    grid = [(x, y) for x, y in product(range(-REACH, REACH + 1), repeat=2)]
    wrong = [place for place in grid if _score(w, place) < 0]
    nearest = sorted(wrong, key=lambda place: -_score(w, place) / abs(complex(*place)))[:6]
    right = next((place for place in nearest if not check([place])), None)
    start = (REACH * ((w[0] > 0) - (w[0] < 0)), REACH * ((w[1] > 0) - (w[1] < 0)))
    if right is None:
        return None
    scene = _scene([*points, right], [*labels, 1])
    right_places = sum(_score(w, place) <= 0 and _separable([*points, place], [*labels, 1]) for place in grid)
    return Problem(
        f"The perceptron has learned w = {written(w)} from A, B and C, and says + where $w·x > 0$. Be the "
        "adversary: place a + point D that it gets wrong, so that some line through the origin still fits all four.",
        {"points": points, "labels": labels, "weights": w},
        PointsAnswer([right], [start], check),
        "Turn the line about the origin as far as A, B and C allow. Which places change sides?",
        [
            f"At D = {written(right)} the score is {decimal(_score(w, right))}, so the perceptron is wrong.",
            f"The line of w = {written(solved(scene).report()['weights'])} fits all four points.",
        ],
        scene,
        ExerciseFigure(_GRID, _GRID, marks(points, labels), weights=(w[0], w[1])),
        standard=4 <= right_places <= 9,  # about as many places to find
    )


@kind("Run the perceptron")
def perceptron_pass(rng: Random) -> Problem | None:
    points, labels = rng.sample(spread_out(rng, 4, -3, 3), 4), rng.sample([1, 1, -1, -1], 4)
    walk, sample = solved(scene := _scene(points, labels)).run, marks(points, labels)
    wrong = [int(time) for time in walk.times if time < 4]
    if walk.ending != "converged" or not 2 <= len(wrong) <= 3:
        return None
    working = []
    for row, mark in enumerate(sample):
        before, after = (walk.path[sum(time < end for time in wrong)] for end in (row, row + 1))
        outcome = f"a mistake, so w = {written(after)}" if row in wrong else "right, so w stays"
        working.append(f"{mark.name} scores {decimal(_score(before, points[row]))}: {outcome}.")
    every, w = tuple(map(float, walk.signed.sum(axis=0))), walk.path[len(wrong)]
    common_errors = {
        every: "That updates on every point. The perceptron changes only on a mistake.",
        tuple((-w).tolist()): "The signs are swapped: add a + point, and subtract a − one.",
    }
    return Problem(
        f"{_RULE} It meets A, B, C and D once each, in that order. What is w then?",
        {"points": points, "labels": labels},
        NumberListAnswer(list(map(Fraction, w.tolist())), ["w₁", "w₂"], 0, common_errors),
        "A point is a mistake unless its score has the sign of its label. Then add a + point, or subtract a − one.",
        working,
        scene,
        ExerciseFigure(_GRID, _GRID, sample),
        standard=len(wrong) == 3,  # as many updates
    )


@kind("Count Halving's mistakes")
def halving_mistakes(rng: Random) -> Problem | None:
    size = rng.randint(7, 11)
    target, shown = rng.randint(1, size + 1), rng.sample(range(1, size + 1), 4)
    labels = [1 if point >= target else -1 for point in shown]
    moves = [{"point": point, "label": label} for point, label in zip(shown, labels, strict=True)]
    duel = solved(scene := {"lab": "mistakes", "learner": "halving", "size": size, "moves": moves}).run
    if not duel.mistakes() or len(set(duel.alive)) < 4:
        return None
    sample, working = marks([[point] for point in shown], labels), []
    for mark, (low, high), wrong in zip(sample, duel.alive, duel.wrong, strict=False):
        plus = sum(threshold <= mark.x for threshold in range(low, high + 1))
        outcome = "a mistake" if wrong else "right"
        working.append(f"At {mark.name}, + has {plus} of {count(high - low + 1, 'vote')}: {outcome}.")
    common_errors = {
        duel.bound: r"That is the bound $\lfloor \log_2|H|\rfloor$, which only the worst order reaches.",
    }
    return Problem(
        f"The threshold t, from 1 to {size + 1}, says + where x ≥ t. Halving follows the majority of the thresholds "
        f"that fit all examples so far, and a tie says +. It meets {listed([mark.name for mark in sample])}, in that "
        "order. How many mistakes does it make?",
        {"size": size, "points": shown, "labels": labels},
        NumberAnswer(duel.mistakes(), common_errors=common_errors),
        "Keep the range of thresholds that are left. It shrinks after right predictions too.",
        [*working, f"That makes {count(duel.mistakes(), 'mistake')}."],
        scene,
        ExerciseFigure((1, size), None, sample),
    )
