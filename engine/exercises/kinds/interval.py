"""Exercises on the tightest fit."""

import math
from collections.abc import Sequence
from fractions import Fraction
from random import Random

from shatterlab.engine.exercises.answers import NumberAnswer, PointsAnswer
from shatterlab.engine.exercises.figure import ExerciseFigure, Place, marks, written
from shatterlab.engine.exercises.problem import Problem, kind, shuffled, solved, spread_out
from shatterlab.engine.exercises.sizes import DELTAS, EPSILONS, near_whole, rounded_up, sample_size
from shatterlab.engine.text.words import count, decimal
from shatterlab.engine.theory import bounds


@kind("Draw the tightest fit")
def tightest_fit(rng: Random) -> Problem | None:
    places = spread_out(rng, 8, 0, 9)
    x0, x1, y0, y1 = rng.randint(1, 3), rng.randint(6, 8), rng.randint(1, 3), rng.randint(6, 8)
    labels = [1 if x0 <= x <= x1 and y0 <= y <= y1 else -1 for x, y in places]
    plus = [place for place, label in zip(places, labels, strict=True) if label > 0]
    if not 3 <= len(plus) <= 5:
        return None
    xs, ys = zip(*plus, strict=True)
    corners = [(min(xs), min(ys)), (max(xs), max(ys))]

    def check(given: Sequence[Place]) -> str | None:
        (left, right), (bottom, top) = map(sorted, zip(*given, strict=True))
        for mark in marks(places, labels):
            if (left <= mark.x <= right and bottom <= mark.y <= top) != (mark.label > 0):
                return f"It calls {mark.name} {'negative' if mark.label > 0 else 'positive'}, so it is not consistent."
        return (
            None if [(left, bottom), (right, top)] == corners else "That is consistent, but a smaller rectangle is too."
        )

    return Problem(
        "Which axis-aligned rectangle does the tightest fit learn from this sample?",
        {"points": places, "labels": labels},
        PointsAnswer(corners, [(0, 0), (9, 9)], check, box=True),
        "Only the positive points matter. Each side of the rectangle touches one.",
        [
            f"The positive points have x₁ from {min(xs)} to {max(xs)}, and x₂ from {min(ys)} to {max(ys)}.",
            f"So the corners are {written(corners[0])} and {written(corners[1])}.",
        ],
        {"lab": "interval", "concept": "rectangle", "target": [(end + 0.5) / 10 for end in (x0, x1, y0, y1)], "m": 8},
        ExerciseFigure((0, 9), (0, 9), marks(places, labels)),
        unlike="The lab draws a sample of its own.",
        standard=len(plus) == 4,  # as many points to enclose
    )


@kind("The true error of one fit")
def interval_error(rng: Random) -> Problem | None:
    low, high, places = rng.randint(2, 7), rng.randint(13, 18), sorted(rng.sample(range(1, 20), 6))
    inside = [x for x in places if low <= x <= high]
    if not 2 <= len(inside) <= 4 or inside[0] == low or inside[-1] == high:
        return None
    left, right, labels = inside[0] - low, high - inside[-1], [1 if x in inside else -1 for x in places]
    error = Fraction(left + right, 20)
    common_errors = {
        0: "That is its training error. The true error is measured on the whole line.",
        left + right: "That is a length. Divide it by the length of the whole line.",
        Fraction(left + right, high - low): "That is a share of the target. The error is a share of the whole line.",
    }
    return Problem(
        f"x is uniform on [0, 20], and the target is [{low}, {high}]. What is the true error of the tightest fit "
        "to this sample?",
        {"target": [low, high], "points": places, "length": 20},
        NumberAnswer(error, 0.005, common_errors),
        "It is wrong only inside the target, beyond the outermost positive points.",
        [
            f"The tightest fit is [{inside[0]}, {inside[-1]}].",
            f"It misses a length of {left} on the left and {right} on the right.",
            f"The true error is ({left} + {right})/20 = {decimal(float(error))}.",
        ],
        {"lab": "interval", "target": [low / 20, high / 20], "guess": [inside[0] / 20, inside[-1] / 20], "m": 0},
        ExerciseFigure((0, 20), None, marks([[x] for x in places], labels)),
        unlike="The lab divides every length by 20, and shows this fit as your guess.",
    )


@kind("The chance of missing the strip")
def strip_failure(rng: Random) -> Problem | None:
    epsilon, m, end = rng.choice(EPSILONS[1:]), rng.randint(4, 30), rng.choice([0.5, 0.6, 0.7, 0.8])
    scene = {"lab": "interval", "target": [end], "epsilon": epsilon, "m": m}
    if not 0.03 < (chance := solved(scene).report()["failure_exact"]) < 0.7 or math.exp(-m * epsilon) - chance < 0.005:
        return None
    common_errors = {
        1 - chance: "That is the chance that it succeeds.",
        math.exp(-m * epsilon): r"That is the bound $\exp(−mε)$. The exact chance is a little smaller.",
        epsilon**m: "That is the chance that every sample hits the strip. It fails if every sample misses.",
    }
    return Problem(
        f"x is uniform on [0, 1], and the target is [0, {end}]. The learner picks the shortest [0, a] that fits. What "
        f"is the exact chance that after {m} samples its true error is above {epsilon}?",
        {"target": end, "epsilon": epsilon, "m": m},
        NumberAnswer(chance, 0.001, common_errors),
        f"It fails exactly when no sample falls in [{decimal(end - epsilon)}, {end}].",
        [
            f"One sample misses that strip with chance 1 − {epsilon} = {decimal(1 - epsilon)}.",
            f"The samples are independent, so all {m} miss it with chance ${decimal(1 - epsilon)}^{{{m}}}$ "
            f"= {decimal(chance, 4)}.",
        ],
        scene,
    )


@kind("Samples from strips")
def strip_samples(rng: Random) -> Problem | None:
    epsilon, delta = rng.choice(EPSILONS), rng.choice(DELTAS)
    concept, shape, s = rng.choice(
        [("zero-to-a", "[0, a]", 1), ("interval", "[a, b]", 2), ("rectangle", "a rectangle", 4)]
    )
    if near_whole(size := s * math.log(s / delta) / epsilon):
        return None
    m = bounds.m_strips(epsilon, delta, s)
    common_errors = {
        size / math.log(2): r"That uses $\log_2$. Undoing e takes the natural logarithm.",
        size / math.log(10): r"That uses $\log_{10}$. Undoing e takes the natural logarithm.",
        math.log(1 / delta) / epsilon: "That is for one strip. There is one for each side that can move.",
    }
    return Problem(
        rf"The tightest fit to {shape} fails with chance at most $s·\exp(−mε/s)$, where $s$ is the number of strips. "
        f"What is the least $m$ for which this promises $ε = {epsilon}$ and $δ = {delta}$?",
        {"strips": s, "epsilon": epsilon, "delta": delta},
        sample_size(m, common_errors),
        "There is one strip for each side that can move. Set the bound equal to $δ$, and solve for $m$.",
        [
            f"There {'is' if s == 1 else 'are'} {count(s, 'strip')}.",
            rf"$m ≥ (s/ε) \ln(s/δ) = ({s}/{epsilon}) \ln({decimal(s / delta)})$.",
            rounded_up(size, m),
        ],
        {"lab": "interval", "concept": concept, "epsilon": epsilon, "delta": delta, "m": m},
        standard=s > 1,  # with one strip, s drops out
    )


@kind("The ghost-sample bound")
def ghost_bound(rng: Random) -> Problem | None:
    epsilon, m = rng.choice(EPSILONS[1:]), 5 * rng.randint(20, 240)
    if not 0.05 < (bound := bounds.growth_failure(m, epsilon, 2)) < 0.9:
        return None
    labelings, exponent = bounds.sauer(2 * m, 2), epsilon * m / 2
    looser = bounds.growth_failure(m, epsilon, 2, bounds.log_sauer_power)
    common_errors = {
        2 * bounds.sauer(m, 2) * 2 ** (-exponent): "That counts labelings of $m$ points. The two samples have $2m$.",
        bound / 2: "That leaves out the factor 2, which is the price of the ghost sample.",
        looser: "That uses $(en/d)^d$, which is looser than Sauer's sum.",
    }
    return Problem(
        "The target is an interval, and intervals have VC dimension 2. By the ghost sample, the chance that some "
        "interval fits $m$ samples and has a true error above $ε$ is at most $2Π(2m)·2^{−εm/2}$. With Sauer's sum for "
        f"the growth function $Π$, what is this bound at $m = {m:,}$ and $ε = {epsilon}$?",
        {"d": 2, "m": m, "epsilon": epsilon},
        NumberAnswer(bound, 0.002, common_errors),
        "The sample and its ghost have $2m$ points together. Count their subsets of at most two points.",
        [
            f"$Π({2 * m:,}) ≤ 1 + {2 * m:,} + {math.comb(2 * m, 2):,} = {labelings:,}$, "
            f"and $εm/2 = {decimal(exponent, 6)}$.",
            f"The bound is $2 · {labelings:,} · 2^{{−{decimal(exponent, 6)}}} = {decimal(bound, 4)}$.",
        ],
        {"lab": "interval", "concept": "interval", "ghost": True, "epsilon": epsilon, "m": m},
        unlike="The lab follows the tightest fit alone, which fails far less often than this bound allows.",
    )


@kind("What PAC promises")
def pac_promise(rng: Random) -> Problem | None:
    epsilon, delta = rng.choice(EPSILONS), rng.choice(DELTAS)
    if epsilon == delta:
        return None
    m, sure = bounds.m_strips(epsilon, delta), decimal(1 - delta)
    every = "For every target and distribution, the true error is at most"
    if (1 - delta) ** m > epsilon:
        misread_delta = (
            f"{every} {delta} with chance at least {decimal(1 - epsilon)}.",
            "That swaps $ε$, the error allowed, and $δ$, the chance of failure.",
        )
    else:  # with these numbers, the promise with ε and δ swapped holds too
        misread_delta = (
            f"{every} {epsilon} with chance at most {delta}.",
            "$δ$ is the chance of failure, not of success.",
        )
    return Problem(
        f"With {m} samples, the tightest fit learns [0, a] with $ε = {epsilon}$ and $δ = {delta}$. What exactly does "
        "that promise?",
        {"epsilon": epsilon, "delta": delta, "m": m},
        shuffled(
            rng,
            (f"{every} {epsilon} with chance at least {sure}.", None),
            (
                f"Only for some targets and distributions is the true error at most {epsilon} with chance at least "
                f"{sure}.",
                "That says “only some”. One sample size serves every target and every distribution.",
            ),
            misread_delta,
            (
                f"For every target, distribution and sample, the true error is at most {epsilon}.",
                "An unlucky sample is always possible. That is why there is a $δ$.",
            ),
        ),
        "“Probably” belongs to $δ$, and “approximately” to $ε$.",
        [
            f"Approximately correct: the true error is at most $ε = {epsilon}$.",
            f"Probably: over the draw of the sample, that fails with chance at most $δ = {delta}$.",
            "The learner knows neither the target nor the distribution, so the promise must hold for all of them.",
        ],
        {"lab": "interval", "epsilon": epsilon, "delta": delta, "m": m},
    )
