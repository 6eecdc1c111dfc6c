"""Exercises on the gap between training error and true error."""

import math
from random import Random

import numpy as np

from shatterlab.engine.exercises.answers import NumberAnswer, SubsetAnswer
from shatterlab.engine.exercises.figure import ExerciseFigure, marks
from shatterlab.engine.exercises.problem import Problem, kind, solved
from shatterlab.engine.labs.coins.thresholds import ThresholdProblem, training_errors
from shatterlab.engine.text.words import decimal, listed


@kind("The luckiest coin")
def luckiest_coin(rng: Random) -> Problem | None:
    m, coins = rng.randint(3, 8), rng.choice([4, 5, 10, 20, 50, 100, 200])
    if not 0.3 < coins / 2**m < 2:
        return None
    scene = {"lab": "coins", "coins": coins, "m": m}
    chance = solved(scene).quotable(m)["luckiest_no_heads"]
    common_errors = {
        coins / 2**m: "That is the union bound. It counts twice the trials in which two coins show no heads.",
        1 / 2**m: "That is the chance for one coin, fixed beforehand.",
        1 - chance: "That is the chance that every coin shows a head.",
    }
    return Problem(
        f"Each of {coins} fair coins is tossed {m} times. What is the chance that at least one shows no heads at all?",
        {"coins": coins, "m": m},
        NumberAnswer(chance, 0.005, common_errors),
        "The coins are independent. First find the chance that every one of them shows a head.",
        [
            f"One coin shows no heads with chance 1/{2**m}.",
            f"All {coins} show a head with chance $({2**m - 1}/{2**m})^{{{coins}}} = {decimal(1 - chance)}$.",
            f"That leaves {decimal(chance)}.",
        ],
        scene,
    )


@kind("Trusting the best of many")
def best_of_many(rng: Random) -> Problem | None:
    m, epsilon = 100 * rng.randint(1, 12), rng.choice([0.05, 0.08, 0.1, 0.15])
    models = rng.choice([5, 8, 10, 20, 50, 100])
    scene = {"lab": "coins", "coins": models, "m": m, "epsilon": epsilon, "chart": "tails"}
    if not 0.04 < 2 * models * math.exp(-(exponent := 2 * m * epsilon**2)) < 0.9:
        return None
    report = solved(scene).report()
    one, bound = report["hoeffding_bound"], report["union_bound"]
    common_errors = {
        one: "That covers one hypothesis that is fixed beforehand. This one was chosen after looking.",
        bound / 2: "That counts one side only.",
        2 * models * math.exp(-exponent / 2): "The exponent is $2mε^2$, with its 2.",
    }
    return Problem(
        f"You try $|H| = {models}$ fixed hypotheses on the same {m:,} fresh examples, and keep the one that errs "
        r"least. By Hoeffding's bound $2 \exp(−2mε^2)$ and the union bound, at most how likely is its measured "
        f"error to be more than $ε = {epsilon}$ from its true error, on either side?",
        {"models": models, "m": m, "epsilon": epsilon},
        NumberAnswer(bound, 0.002, common_errors),
        "The winner can be far off only if one of them all is.",
        [
            f"$2mε^2 = {decimal(exponent)}$, so each is that far off with chance at most "
            rf"$2 \exp(−2mε^2) = {decimal(one)}$.",
            f"The union bound multiplies that by {models}, which gives {decimal(bound)}.",
        ],
        scene,
    )


@kind("Find the worst gap")
def worst_gap(rng: Random) -> Problem | None:
    target, places = rng.randint(3, 7), sorted(rng.sample(range(1, 10), 5))
    world, x = ThresholdProblem(5, target / 10, 0, 0), np.array(places) / 10
    stairs = training_errors(x[None], x[None] >= world.target)
    training = [round(10 * float(stairs.at(t - 0.01)[0])) for t in x]  # in tenths, like the rest
    true = [round(10 * float(error)) for error in world.error(x)]
    gaps = [abs(mine - error) for mine, error in zip(training, true, strict=True)]
    if target in places or not places[0] < target < places[-1] or max(gaps) < 2:
        return None
    sample = marks([[place] for place in places], [1 if place >= target else -1 for place in places])
    names = [mark.name for mark in sample]
    worst = frozenset(name for name, gap in zip(names, gaps, strict=True) if gap == max(gaps))

    def check(given: frozenset[str]) -> str | None:
        if not (wrong := given - worst):
            return None if given == worst else "A threshold with the widest gap is not ringed yet."
        number = names.index(min(wrong))
        return (
            f"At {min(wrong)} the training error is {training[number] / 10:g}, and the true error "
            f"{true[number] / 10:g}. Another has a wider gap."
        )

    def tenths(values: list[int]) -> str:
        return listed([f"{value / 10:g}" for value in values])

    return Problem(
        f"x is uniform from 0 to 10, and the target says + where x ≥ {target}. Each of these five samples also gives "
        "a threshold, which says + at that point and to its right. Which of them have the widest gap between "
        "training error and true error?",
        {"target": target, "places": places},
        SubsetAnswer(names, worst, check),
        "A threshold is wrong between itself and the target. Compare that stretch's length with its share of points.",
        [
            f"From left to right, the training errors are {tenths(training)}.",
            f"The true errors are {tenths(true)}.",
            f"The widest gap is {max(gaps) / 10:g}, at {listed(sorted(worst))}.",
        ],
        {"lab": "coins", "experiment": "thresholds", "m": 5, "target": world.target},
        ExerciseFigure((0, 10), None, sample),
        unlike="The lab draws a sample of its own.",
        standard=len(worst) == 1,  # no tie to notice
    )
