"""Exercises on AdaBoost."""

import math
from collections.abc import Sequence
from fractions import Fraction
from random import Random
from typing import Any

from shatterlab.engine.exercises.answers import LabelingAnswer, NumberAnswer, NumberListAnswer, StumpAnswer
from shatterlab.engine.exercises.figure import FEATURES, ExerciseFigure, GridStump, Mark, marks
from shatterlab.engine.exercises.problem import Problem, kind, solved, spread_out
from shatterlab.engine.labs.boosting import timeline
from shatterlab.engine.text.words import count, decimal, listed


def _scene(sample: Sequence[Mark], *cuts: GridStump, planar: bool = False) -> dict[str, Any]:
    """The lab's scene in which these stumps are played in turn."""
    points = [[mark.x, mark.y] if planar else [mark.x] for mark in sample]
    features = list(FEATURES) if planar else ["x"]
    data = {"points": points, "labels": [mark.label for mark in sample], "features": features}
    choices = [
        {"round": number, "feature": cut.axis + 1, "threshold": cut.threshold, "above": cut.above}
        for number, cut in enumerate(cuts, 1)
    ]
    return {"lab": "boosting", "data": data, "choices": choices, "rounds": max(1, len(cuts))}


def _stump_of(round_report: dict[str, Any]) -> GridStump:
    rule = round_report["rule"]
    return GridStump(rule["column"] - 1, rule["threshold"], rule["above"])


def _on_a_line(rng: Random, n: int) -> tuple[list[Mark], GridStump]:
    """Points at 1, 2, … n, and a stump that is better than chance on them, but not perfect."""
    cut = GridStump(0, rng.randint(2, n - 2) + 0.5, rng.choice([1, -1]))
    wrong = rng.sample(range(1, n + 1), rng.randint(1, (n - 1) // 2))
    labels = [cut.says(x) * (-1 if x in wrong else 1) for x in range(1, n + 1)]
    return (marks([[x] for x in range(1, n + 1)], labels), cut) if len(set(labels)) > 1 else _on_a_line(rng, n)


def _wrong(sample: Sequence[Mark], cut: GridStump) -> list[str]:
    return [mark.name for mark in sample if cut.says(mark.x, mark.y) != mark.label]


def _weights(sample: Sequence[Mark], cut: GridStump) -> list[Fraction]:
    """After a first round with this stump, whose mistakes then hold half of the weight."""
    wrong = _wrong(sample, cut)
    return [Fraction(1, 2 * (len(wrong) if mark.name in wrong else len(sample) - len(wrong))) for mark in sample]


@kind("Find the best stump", several_answers=True)
def best_stump(rng: Random) -> Problem | None:
    sample = marks(spread_out(rng, 8, 1, 8), rng.sample([1, -1] * 4, 8))
    first = solved(scene := _scene(sample, planar=True)).report()["rounds"][0]
    if not 1 <= (least := round(8 * first["error"])) <= 2:
        return None
    best, start = _stump_of(first), GridStump(0, 0.5, 1)

    def check(cut: GridStump) -> str | None:
        if (wrong := len(_wrong(sample, cut))) == 8 - least:
            return "That is the right cut, with its sides the wrong way round."
        return None if wrong == least else f"That stump makes {wrong} mistakes, and another makes fewer."

    return Problem(
        "All eight points weigh the same. Which stump does AdaBoost's weak learner choose? Any of the best will do.",
        {"points": [[mark.x, mark.y] for mark in sample], "labels": [mark.label for mark in sample]},
        StumpAnswer(best, start, check),
        "Try a cut between each two neighbours, across and up, and both ways round.",
        [
            f"The stump that says + where {best} gets only {listed(_wrong(sample, best))} wrong.",
            f"Its error is {least}/8, and no stump has less.",
        ],
        scene,
        ExerciseFigure((0, 9), (0, 9), sample),
        standard=least == 2,  # a stump with one mistake is seen at a glance
    )


@kind("A rule's weight α in the vote")
def adaboost_alpha(rng: Random) -> Problem:
    n = rng.choice([10, 20, 25, 25, 20])
    wrong = rng.sample(range(1, n + 1), rng.randint(1, (n - 2) // 2))
    cut, error = GridStump(0, n // 2 + 0.5, 1), len(wrong) / n
    scene = _scene([Mark("", x, 0, cut.says(x) * (-1 if x in wrong else 1)) for x in range(1, n + 1)], cut)
    alpha = solved(scene).report()["rounds"][0]["alpha"]
    common_errors = {
        2 * alpha: r"That is $\ln((1 − ε)/ε)$, as scikit-learn has it. Here $α$ is half of that.",
        -alpha: "The fraction is upside down. A rule that is better than chance gets a positive weight.",
        alpha / math.log(2): r"That uses $\log_2$. $α$ takes the natural logarithm.",
        alpha / math.log(10): r"That uses $\log_{10}$. $α$ takes the natural logarithm.",
    }
    return Problem(
        f"A weak rule has a weighted error of $ε = {error}$. What is its weight $α$ in AdaBoost's vote, where the "
        r"points' weights are multiplied by $\exp(α)$ or $\exp(−α)$?",
        {"error": error},
        NumberAnswer(alpha, 0.005, common_errors),
        r"$α = \tfrac12 \ln((1 − ε)/ε)$.",
        [
            f"$(1 − ε)/ε = {decimal(1 - error)}/{error} = {decimal((1 - error) / error, 4)}$.",
            rf"$α = \tfrac12 \ln {decimal((1 - error) / error, 4)} = {decimal(alpha, 4)}$.",
        ],
        scene,
    )


@kind("Reweight the points")
def adaboost_weights(rng: Random) -> Problem:
    sample, cut = _on_a_line(rng, n := rng.randint(5, 7))
    wrong, weights, scene = _wrong(sample, cut), _weights(sample, cut), _scene(sample, cut)
    error = Fraction(len(wrong), n)
    grow = math.sqrt((1 - error) / error)

    def scaled(up: float, down: float, normalised: bool) -> tuple[float, ...]:
        raw = [(up if mark.name in wrong else down) / n for mark in sample]
        return tuple(weight / (sum(raw) if normalised else 1) for weight in raw)

    doubled = scaled(grow**2, grow**-2, True)
    unnormalised = "Those are not normalised: divide them by their sum, so that they add up to 1."
    common_errors = {
        scaled(grow, 1 / grow, False): unnormalised,
        scaled(grow**2, 1, False): unnormalised,
        doubled: "That uses twice $α$. The mistakes should end with exactly half of the weight.",
        scaled(1 / grow, grow, True): "That is the wrong way round. It is the mistakes that gain weight.",
    }
    return Problem(
        f"All {n} points weigh 1/{n}, and the stump says + where {cut.written('x')}. What are the weights after "
        "this round of AdaBoost?",
        {"labels": [mark.label for mark in sample], "threshold": cut.threshold, "above": cut.above},
        NumberListAnswer(weights, [mark.name for mark in sample], 0.005, common_errors),
        "Afterwards the stump's mistakes hold exactly half of the weight.",
        [
            f"The stump gets {listed(wrong)} wrong, so $ε = {error}$.",
            f"Half of the weight goes to {count(len(wrong), 'mistake')}: {max(weights)} each.",
            f"The other half goes to the other {n - len(wrong)} points: {min(weights)} each.",
        ],
        scene,
        ExerciseFigure((0, n + 1), None, sample, cut),
        standard=n == 7 and len(wrong) > 1,  # as many weights, and both halves are shared out
    )


@kind("A weighted error")
def weighted_error(rng: Random) -> Problem | None:
    sample, first = _on_a_line(rng, n := rng.randint(6, 8))
    cut, weights = GridStump(0, rng.randint(1, n - 1) + 0.5, rng.choice([1, -1])), _weights(sample, first)
    wrong = _wrong(sample, cut)
    terms = [weight for mark, weight in zip(sample, weights, strict=True) if mark.name in wrong]
    if len(terms) < 2 or sum(terms) >= 0.5 or abs(sum(terms) - Fraction(len(wrong), n)) < 0.02:
        return None
    scene, labels = _scene(sample, first, cut), [mark.label for mark in sample]
    error = Fraction(solved(scene).report()["rounds"][1]["error"]).limit_denominator(1000)
    weighed = [
        mark._replace(note=str(weight), size=float(n * weight)) for mark, weight in zip(sample, weights, strict=True)
    ]
    common_errors = {
        Fraction(len(wrong), n): "That counts the mistakes. Add up their weights instead.",
        1 - error: "That is the weight of the points that it gets right.",
    }
    return Problem(
        f"The points have the weights shown, and a stump says + where {cut.written('x')}. What is its weighted error?",
        {"labels": labels, "weights": list(map(float, weights)), "threshold": cut.threshold, "above": cut.above},
        NumberAnswer(error, 0.005, common_errors),
        "Find the points on the wrong side of the stump.",
        [f"It gets {listed(wrong)} wrong.", f"$ε = {' + '.join(map(str, terms))} = {error}$."],
        scene,
        ExerciseFigure((0, n + 1), None, weighed, cut),
        position=timeline.step_of(2, timeline.MARK),
        standard=len(terms) == 3,  # as many fractions to add
    )


@kind("Count the weighted vote")
def weighted_vote(rng: Random) -> Problem | None:
    sample = marks(spread_out(rng, 7, 1, 8), [rng.choice([1, -1]) for _ in range(7)])
    rounds = solved(scene := _scene(sample, planar=True) | {"rounds": 4}).report()["rounds"]
    if len(rounds) < 4 or not all(0 < each["error"] < 0.5 and each["rule"]["kind"] == "stump" for each in rounds):
        return None
    rules = [(_stump_of(each), round(each["alpha"], 2)) for each in rounds]
    asked = marks(spread_out(rng, 4, 1, 8))
    votes = [[alpha * cut.says(mark.x, mark.y) for cut, alpha in rules] for mark in asked]
    right = [1 if sum(terms) > 0 else -1 for terms in votes]
    on_a_cut = any(cut.threshold == (mark.x, mark.y)[cut.axis] for cut, _ in rules for mark in asked)
    weights_decide = any(sum(term > 0 for term in terms) == 2 for terms in votes)
    if on_a_cut or not weights_decide or len(set(right)) < 2 or min(abs(sum(terms)) for terms in votes) < 0.05:
        return None

    def check(labels: Sequence[int]) -> str | None:
        wrong = [mark.name for mark, given, label in zip(asked, labels, right, strict=True) if given != label]
        return f"Add up the vote at {listed(wrong)} again." if wrong else None

    def summed(terms: list[float]) -> str:
        return f"{' '.join(f'{term:+.2f}' for term in terms)} = {sum(terms):+.2f}".replace("-", "−")

    return Problem(
        "AdaBoost has made four stumps. They say + where "
        f"{listed([f'{cut} ($α = {alpha}$)' for cut, alpha in rules])}. What does their vote say at these points?",
        {"rules": [[*cut, alpha] for cut, alpha in rules], "points": [[mark.x, mark.y] for mark in asked]},
        LabelingAnswer(right, check),
        "Add $α$ for each stump that says +, and subtract it for each that says −.",
        [
            f"{mark.name}: {summed(terms)}, so {'+' if sum(terms) > 0 else '−'}."
            for mark, terms in zip(asked, votes, strict=True)
        ],
        scene | {"view": [0, 9, 0, 9], "places": [[mark.x, mark.y] for mark in asked]},
        ExerciseFigure((0, 9), (0, 9), asked),
    )
