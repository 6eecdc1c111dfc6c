"""Exercises on overfitting."""

from fractions import Fraction
from itertools import combinations
from random import Random

import numpy as np

from shatterlab.engine.exercises.answers import NumberAnswer, SubsetAnswer
from shatterlab.engine.exercises.figure import ExerciseFigure, marks
from shatterlab.engine.exercises.problem import Problem, kind
from shatterlab.engine.labs.overfitting import cube
from shatterlab.engine.learners import interval_erm
from shatterlab.engine.text.words import count, listed
from shatterlab.engine.theory import bounds


@kind("The memoriser's true error")
def memoriser_error(rng: Random) -> Problem:
    n = rng.randint(4, 8)
    m = rng.randint(2, 2**n // 4 - 1) * rng.choice([1, 2, 3])
    scene = {"lab": "overfitting", "experiment": "memoriser", "n": n, "m": m, "distinct": True}
    error = Fraction(cube.memoriser_mean(n, m, True)).limit_denominator(2 ** (n + 1))
    common_errors = {
        0: "That is its training error.",
        2 * error: "That is the chance of an unseen string. The coin is right on half of those.",
        0.5: "That is its error on the unseen strings alone.",
    }
    return Problem(
        f"Examples are uniform over the strings of {n} bits. A memoriser has seen {m} different ones. It repeats their "
        "labels, and tosses a fair coin for any other string. What is its expected true error?",
        {"n": n, "m": m},
        NumberAnswer(error, 0.001, common_errors),
        "It can be wrong only on a string that it has not seen.",
        [
            f"Of the {2**n} strings, {2**n - m} are unseen.",
            rf"It is wrong on half of them: $\tfrac12 · {2**n - m}/{2**n} = {error}$.",
        ],
        scene,
    )


@kind("Be the ERM")
def fewest_mistakes(rng: Random) -> Problem | None:
    k, labels = rng.choice([1, 2]), [rng.choice([1, -1]) for _ in range(11)]
    x, plus = np.arange(1.0, 12), np.array(labels) > 0
    fits = interval_erm.fit(x[None], plus[None], k, 0, 12)
    if not 2 <= (least := int(fits.mistakes[0, k])) <= 3 or least == fits.mistakes[0, k - 1]:
        return None
    sample = marks(x[:, None].tolist(), labels)
    inside = interval_erm.predict(fits.edges[0, k], x)
    best = frozenset(mark.name for mark, held in zip(sample, inside, strict=True) if held)

    gains = [sum(labels[start:end]) for start, end in combinations(range(12), 2)]  # of each single interval

    def wrong(held: frozenset[str]) -> list[str]:
        return [mark.name for mark in sample if (mark.name in held) != (mark.label > 0)]

    def check(given: frozenset[str]) -> str | None:
        runs = "".join("+" if mark.name in given else " " for mark in sample).split()
        if len(runs) > k:
            return f"That takes {len(runs)} intervals, and the class allows {k}."
        return (
            None if len(wrong(given)) == least else f"That makes {len(wrong(given))} mistakes, and fewer are possible."
        )

    return Problem(
        f"A hypothesis says + on {'one interval' if k == 1 else 'at most two intervals'}. Choose one with the fewest "
        "training mistakes: which points does it call +?",
        {"labels": labels, "k": k},
        SubsetAnswer([mark.name for mark in sample], best, check),
        "An interval gains one for each positive point that it holds, and loses one for each negative.",
        [
            f"Calling everything − makes {count(int(plus.sum()), 'mistake')}.",
            f"Calling {listed(sorted(best))} + leaves only {listed(wrong(best))} wrong.",
            f"No choice makes fewer than {least}.",
        ],
        {"lab": "overfitting", "data": {"points": x[:, None].tolist(), "labels": labels}, "max_k": k},
        ExerciseFigure((0, 12), None, sample),
        # Just one right answer, which tick boxes can mark. Moodle cannot share a grade among eleven of them.
        standard=k == 1 and least == 3 and gains.count(max(gains)) == 1 and len(best) < 11,
    )


@kind("Which class does SRM choose?")
def srm_choice(rng: Random) -> Problem | None:
    m, errors = 100 * rng.randint(4, 20), sorted(rng.sample(range(1, 46), 5), reverse=True)
    penalties = [round(100 * (bounds.srm_penalty(m, 2 * k, 0.05 / 5) or 0)) for k in range(1, 6)]
    sums = [error + penalty for error, penalty in zip(errors, penalties, strict=True)]
    if sums.count(min(sums)) > 1 or (best := 1 + sums.index(min(sums))) in (1, 5):
        return None
    rows = {"training error": errors, "penalty": penalties}
    common_errors = {
        5: "That has the least training error, so ERM would choose it. SRM adds the penalty.",
        1: "That has the least penalty. SRM adds the training error.",
    }
    return Problem(
        f"Unions of k intervals were fitted to {m:,} samples, with these training errors and SRM penalties. Which "
        "k does SRM choose?",
        {"train_errors": [error / 100 for error in errors], "penalties": [penalty / 100 for penalty in penalties]},
        NumberAnswer(best, common_errors=common_errors),
        "SRM minimises a bound on the error.",
        [f"The sums are {listed([f'{total / 100:.2f}' for total in sums])}.", f"The least is at k = {best}."],
        {"lab": "overfitting", "experiment": "srm", "m": m, "max_k": 5},
        ExerciseFigure(
            table=[["k", *"12345"], *([name, *(f"{value / 100:.2f}" for value in row)] for name, row in rows.items())]
        ),
        unlike="The lab draws a sample of its own, so SRM may choose another k.",
    )
