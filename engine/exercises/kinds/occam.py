"""Exercises on finite classes."""

import math
from random import Random

from shatterlab.engine.exercises.answers import NumberAnswer, SubsetAnswer
from shatterlab.engine.exercises.figure import ExerciseFigure, marks
from shatterlab.engine.exercises.problem import Problem, kind
from shatterlab.engine.exercises.sizes import DELTAS, EPSILONS, near_whole, rounded_up, sample_size
from shatterlab.engine.text.words import decimal, listed, subscript
from shatterlab.engine.theory import bounds


@kind("Occam's sample size")
def occam_samples(rng: Random) -> Problem | None:
    size = rng.choice([2 ** rng.randint(4, 14), 3 ** rng.randint(3, 9), 100 * rng.randint(1, 50)])
    epsilon, delta = rng.choice(EPSILONS), rng.choice(DELTAS)
    if near_whole(needed := math.log(size / delta) / epsilon):
        return None
    m, tighter = bounds.m_finite(epsilon, delta, size), math.log(size / delta) / -math.log1p(-epsilon)
    common_errors = {
        needed / math.log(2): r"That uses $\log_2$. Undoing e takes the natural logarithm.",
        needed / math.log(10): r"That uses $\log_{10}$. Undoing e takes the natural logarithm.",
        math.log(size / (1 - delta)) / epsilon: "That uses $1 − δ$. The bound is on the chance of failure, $δ$.",
        tighter: r"That solves $|H|(1 − ε)^m$, which is tighter. The question has $\exp(−mε)$.",
    }
    return Problem(
        rf"A class of $|H| = {size:,}$ hypotheses holds the target. By Occam's bound $|H|·\exp(−mε)$, what is the "
        f"least $m$ that promises that a consistent learner has a true error of at most {epsilon}, except with "
        f"chance {delta}?",
        {"hypotheses": size, "epsilon": epsilon, "delta": delta},
        sample_size(m, common_errors),
        "Set the bound equal to $δ$, take logarithms, and solve for $m$.",
        [
            r"$|H|·\exp(−mε) ≤ δ$ means $m ≥ (1/ε) \ln(|H|/δ)$.",
            rf"$m ≥ \ln({decimal(size / delta, 7)})/{epsilon}$.",
            rounded_up(needed, m),
        ],
        {"lab": "bounds", "hypotheses": size, "epsilon": epsilon, "delta": delta, "bound": "occam"},
    )


@kind("The union bound")
def occam_chance(rng: Random) -> Problem | None:
    size, epsilon, m = 10 * rng.randint(1, 20), rng.choice(EPSILONS[2:]), 5 * rng.randint(4, 16)
    if not 0.03 < (chance := bounds.occam_failure(m, epsilon, size)) < 0.9:
        return None
    one = bounds.occam_failure(m, epsilon, 1)
    independent = 1 - (1 - one) ** size
    common_errors = {
        one: "That is for one hypothesis. The union bound adds up all of them.",
        independent: "That assumes that they survive independently. The union bound assumes nothing: it adds.",
        bounds.finite_failure(m, epsilon, size): r"That replaces $1 − ε$ by $\exp(−ε)$, which is not needed here.",
    }
    return Problem(
        f"Each of $|H| = {size}$ hypotheses has a true error of exactly {epsilon}. What does the union bound, in its "
        "form $|H|(1 − ε)^m$, give for the chance "
        f"that at least one of them fits {m} independent samples without a mistake?",
        {"hypotheses": size, "epsilon": epsilon, "m": m},
        NumberAnswer(chance, 0.001, common_errors),
        "First find the chance that one of them survives.",
        [
            f"One survives with chance ${decimal(1 - epsilon)}^{{{m}}} = {decimal(one, 4)}$.",
            f"The union bound is {size} times that: {decimal(chance, 4)}.",
        ],
        {"lab": "occam", "size": size + 1, "epsilon": epsilon - 0.001, "bad_error": epsilon, "m": m, "chart": "slack"},
        unlike="Your answer is the lab's mean number of bad survivors. Its bound also counts the target.",
    )


@kind("Who survives the sample?")
def occam_survivors(rng: Random) -> Problem | None:
    spans = sorted({(start := rng.randint(1, 5), start + rng.randint(2, 5)) for _ in range(6)})
    target, places = rng.choice(spans), sorted(rng.sample(range(1, 11), 3))
    labels = [1 if target[0] <= x <= target[1] else -1 for x in places]
    sample, names = marks([[x] for x in places], labels), [f"h{subscript(n)}" for n in range(1, len(spans) + 1)]
    counterexamples = {
        name: next((mark for mark in sample if (low <= mark.x <= high) != (mark.label > 0)), None)
        for name, (low, high) in zip(names, spans, strict=True)
    }
    alive = frozenset(name for name, counterexample in counterexamples.items() if counterexample is None)
    if len(spans) < 6 or not 2 <= len(alive) <= 3 or len(set(labels)) < 2:
        return None

    def check(given: frozenset[str]) -> str | None:
        for name in sorted(given):
            if counterexample := counterexamples[name]:
                return f"{name} gives {counterexample.name} the wrong label."
        return None if given == alive else "Those survive, and so does another. The sample cannot tell them apart."

    listing = listed([f"{name} = [{low}, {high}]" for name, (low, high) in zip(names, spans, strict=True)])
    return Problem(
        f"A class has the intervals {listing}, each with both its ends. Which are consistent with this sample?",
        {"hypotheses": spans, "points": places, "labels": labels},
        SubsetAnswer(names, alive, check),
        "A hypothesis must hold every positive point, and no negative one.",
        [
            f"{name} gets {counterexample.name} wrong." if counterexample else f"{name} makes no mistake."
            for name, counterexample in counterexamples.items()
        ],
        {"lab": "occam", "family": "intervals", "grid": 10, "target": target, "m": 3},
        ExerciseFigure((0, 11), None, sample),
        unlike="The lab has every interval on the grid, and a sample of its own.",
    )
