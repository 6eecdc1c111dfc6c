"""Exercises on the general bounds."""

import math
from random import Random

from shatterlab.engine.exercises.answers import NumberAnswer
from shatterlab.engine.exercises.problem import Problem, kind
from shatterlab.engine.exercises.sizes import DELTAS, EPSILONS, near_whole, rounded_up, sample_size
from shatterlab.engine.text.words import decimal
from shatterlab.engine.theory import bounds


@kind("Hoeffding's sample size")
def hoeffding_samples(rng: Random) -> Problem | None:
    size = rng.choice([2 ** rng.randint(3, 12), 50 * rng.randint(1, 40)])
    epsilon, delta = rng.choice(EPSILONS[1:]), rng.choice(DELTAS)
    if near_whole(needed := math.log(2 * size / delta) / (2 * epsilon**2)):
        return None
    m = bounds.m_hoeffding(epsilon, delta, size)
    common_errors = {
        math.log(size / delta) / (2 * epsilon**2): "That is the one-sided form. Two sides double the chance.",
        math.log(2 / delta) / (2 * epsilon**2): "That is for one hypothesis. The union bound multiplies by $|H|$.",
        math.log(size / delta) / epsilon: "That is Occam's bound, which needs the target in the class.",
        needed / math.log(2): r"That uses $\log_2$. Undoing e takes the natural logarithm.",
    }
    return Problem(
        f"A class has $|H| = {size:,}$ hypotheses, and may not hold the target. By the two-sided Hoeffding "
        rf"bound $2 \exp(−2mε^2)$ and the union bound, how many samples put every training error within {epsilon} of "
        f"its true error, except with chance {delta}?",
        {"hypotheses": size, "epsilon": epsilon, "delta": delta},
        sample_size(m, common_errors),
        "That bound is for one hypothesis. Add it up over the class, and set the sum equal to $δ$.",
        [
            r"$2|H|·\exp(−2mε^2) ≤ δ$ means $m ≥ \ln(2|H|/δ)/(2ε^2)$.",
            rf"$m ≥ \ln({decimal(2 * size / delta, 7)})/{decimal(2 * epsilon**2)}$.",
            rounded_up(needed, m),
        ],
        {"lab": "bounds", "hypotheses": size, "epsilon": epsilon, "delta": delta, "bound": "hoeffding"},
    )


@kind("The VC bound's sample size")
def vc_samples(rng: Random) -> Problem | None:
    dimensions = {"thresholds": 1, "intervals on a line": 2, "half-planes": 3, "discs": 3, "axis-aligned rectangles": 4}
    (name, d), epsilon, delta = rng.choice(list(dimensions.items())), rng.choice(EPSILONS[1:]), rng.choice(DELTAS)
    first, second = 8 * d * math.log2(13 / epsilon), 4 * math.log2(2 / delta)
    if near_whole(needed := (first + second) / epsilon):
        return None
    m = bounds.m_vc(epsilon, delta, d)
    common_errors = {
        needed * math.log(2): r"That uses ln. This bound has $\log_2$.",
        (first * (d + 1) / d + second) / epsilon: f"That takes d = {d + 1}, but no set of {d + 1} points is shattered.",
    }
    return Problem(
        r"A consistent learner is PAC once $m > (8d \log_2(13/ε) + 4 \log_2(2/δ))/ε$, where $d$ is the VC dimension. "
        f"What is the least such $m$ for {name}, with $ε = {epsilon}$ and $δ = {delta}$?",
        {"class": name, "epsilon": epsilon, "delta": delta},
        sample_size(m, common_errors),
        r"First find the VC dimension. On a calculator, $\log_2 x = \ln x / \ln 2$.",
        [
            f"For {name}, $d = {d}$.",
            f"$m > ({decimal(first, 6)} + {decimal(second, 5)})/{epsilon}$.",
            rounded_up(needed, m),
        ],
        {"lab": "bounds", "vc_dimension": d, "epsilon": epsilon, "delta": delta, "bound": "vc"},
        standard=d >= 3,  # the dimensions on a line are easier to recall
    )


@kind("The lower bound")
def lower_bound(rng: Random) -> Problem | None:
    d, epsilon, m = rng.randint(4, 12), rng.choice((0.02, 0.025, 0.04, 0.05, 0.1)), rng.randint(3, 30)
    light = 8 * epsilon
    unseen = (1 - light / (d - 1)) ** m
    if not 0.2 < unseen < 0.8:
        return None
    error = light * unseen / 2
    common_errors = {
        2 * error: "That is the mean mass of the unseen light points. A guess is right on half of them.",
        unseen / 2: "That is a share of the light points. Multiply it by their mass, $8ε$.",
        light * (1 - light / d) ** m / 2: "The mass $8ε$ is shared by $d − 1$ points, not by $d$.",
        light * (1 - light) ** m / 2: "That asks that no light point is seen. Take each by itself.",
    }
    return Problem(
        f"A class shatters $d = {d}$ points, and $ε = {epsilon}$. One point has the mass $1 − 8ε$, and the other, "
        "light points share $8ε$ evenly. Fair coins choose the target's labels. After "
        f"$m = {m}$ samples, what is the least mean true error that any learner can have on the light points alone?",
        {"d": d, "epsilon": epsilon, "m": m},
        NumberAnswer(error, 0.001, common_errors),
        "The sample says nothing about the label of a point that it misses. How likely is it to miss one light point?",
        [
            f"A light point is unseen with chance $(1 − {decimal(light)}/{d - 1})^{{{m}}} = {decimal(unseen, 4)}$.",
            "Its label is then a fair coin to any learner, which errs on it half of the time. A seen one can be right.",
            rf"The mean error is $\tfrac12 · {decimal(light)} · {decimal(unseen, 4)} = {decimal(error, 4)}$.",
        ],
        {"lab": "bounds", "topic": "converse", "vc_dimension": d, "epsilon": epsilon},
        unlike=f"The lab has these points, and its player sets the sample size. Yours is m = {m}.",
    )
