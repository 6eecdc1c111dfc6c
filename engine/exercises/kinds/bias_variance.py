"""Exercises on bias, variance and double descent."""

from collections.abc import Sequence
from fractions import Fraction
from random import Random

import numpy as np

from shatterlab.engine.exercises.answers import NumberAnswer, NumberListAnswer, PointsAnswer
from shatterlab.engine.exercises.figure import ExerciseFigure, Place, marks, written
from shatterlab.engine.exercises.problem import Problem, kind
from shatterlab.engine.labs.bias_variance.features import FeatureFitting
from shatterlab.engine.learners import least_squares
from shatterlab.engine.text.words import decimal, listed
from shatterlab.engine.theory import squared_loss


@kind("Split the risk")
def split_the_risk(rng: Random) -> Problem | None:
    predictions, target, noise = rng.sample(range(9), 4), rng.randint(1, 7), rng.choice((0.5, 2))
    mean, parts = sum(predictions) / 4, squared_loss.parts_at_a_point(predictions, target, noise)
    bias2, variance, risk = parts.bias2, parts.variance, parts.risk
    if mean % 1 or bias2 < 2:
        return None
    common_errors = {
        (bias2, variance, bias2 + variance): "The risk also holds the noise, $σ^2$.",
        (bias2, variance, bias2 + variance + noise): "The noise adds $σ^2$, not $σ$.",
        (bias2, bias2 + variance, risk + bias2): "Variance is measured from the mean fit, not from the target.",
        (bias2, variance * 4 / 3, risk + variance / 3): "These are all the cases, so divide by 4 and not by 3.",
        (bias2**0.5, variance, risk - bias2 + bias2**0.5): "The bias must be squared.",
    }
    return Problem(
        f"At one x the target is {target}, and labels have noise with $σ = {decimal(noise)}$. Four samples are equally "
        f"likely, and their fits predict {listed(list(map(str, predictions)))} there. Split the risk at this x.",
        {"predictions": predictions, "target": target, "noise": noise},
        NumberListAnswer(
            [Fraction(each) for each in (bias2, variance, risk)], ("bias²", "variance", "risk"), 0.01, common_errors
        ),
        "Begin with the mean of the four predictions.",
        [
            f"The mean fit is {decimal(mean)}, so bias² = $({decimal(mean)} − {target})^2 = {decimal(bias2)}$.",
            f"Variance = ({' + '.join(decimal((each - mean) ** 2) for each in predictions)})/4 = {decimal(variance)}.",
            f"Risk = ${decimal(bias2)} + {decimal(variance)} + {decimal(noise)}^2 = {decimal(risk, 4)}$.",
        ],
        {"lab": "bias-variance", "model": "constant", "noise": noise},
        unlike="The lab splits the risk of its own fits, over the whole line.",
    )


@kind("Draw the mean fit", several_answers=True)
def mean_fit(rng: Random) -> Problem | None:
    points = [(x, rng.randint(-4, 4)) for x in rng.sample(range(-4, 5), 4)]
    if any((y2 - y1) % (x2 - x1) for (x1, y1), (x2, y2) in (points[:2], points[2:])):
        return None  # the slopes must be whole, and then the offsets are
    first, second, pooled = _line(points[:2]), _line(points[2:]), _line(points)
    mean = (first[0] + second[0]) / 2, (first[1] + second[1]) / 2
    on_mean = [(x, y) for x in range(-4, 5) for y in range(-4, 5) if _holds(mean, [(x, y)])]
    start = [(-4, -5), (4, -5)]
    if len(on_mean) < 3 or _holds(pooled, on_mean) or _holds(first, on_mean):
        return None

    def check(places: Sequence[Place]) -> str | None:
        if places[0] == places[1]:
            return "Two different points are needed to fix a line."
        if _holds(mean, places):
            return None
        if _holds(pooled, places):
            return "That is one fit to all four points. The mean fit averages the two separate fits."
        wrong = next(place for place in places if not _holds(mean, [place]))
        return f"{written(wrong)} is not halfway between the two fits at that x."

    return Problem(
        "A line is fitted to one of two equally likely samples: the points A and B, or the points C and D. "
        "Show the line that is the mean fit.",
        {"points": points},
        PointsAnswer([on_mean[0], on_mean[-1]], start, check),
        "Draw both lines. At each x, the mean fit lies halfway between them.",
        [
            f"The fit to A and B is {_equation(first)}, and the fit to C and D is {_equation(second)}.",
            f"Their mean is {_equation(mean)}, which passes through {written(on_mean[0])} and {written(on_mean[-1])}.",
        ],
        {"lab": "bias-variance", "model": "line", "points": [(x / 4, y / 4) for x, y in points[:2]]},
        ExerciseFigure((-5, 5), (-5, 5), marks(points), axes=("x", "y")),
        unlike="The lab starts from A and B, scaled down by 4, and averages the fits to its own samples.",
        standard=abs(mean[1]) in (1, 2),  # a slope of a half, or none, takes other work
    )


@kind("Either side of the spike")
def descent_risk(rng: Random) -> Problem | None:
    features, m = rng.choice((20, 40, 50)), rng.randint(6, 21)
    p, noise = 5 * rng.randint(1, 8), rng.choice((0, 0.5))
    if p >= features or abs(p - m) < 2:
        return None
    fitting = FeatureFitting("equal", features, p, m, noise, 0)
    used, unexplained = fitting.fitted_signal, fitting.approximation_error + noise**2
    risk = fitting.without_ridge().risk
    r, s = decimal(used), decimal(unexplained)

    def law(unexplained: float) -> float:
        return squared_loss.minimum_norm_parts(m, p, used, unexplained, 0).risk

    common_errors = {
        law(noise**2): "The features that are left out act as noise, so they belong in $s$.",
        law(fitting.approximation_error): "The noise belongs in $s$ too.",
        law(fitting.approximation_error + noise): "The noise adds $σ^2$ to $s$, not $σ$.",
    }
    return Problem(
        f"Labels depend on {features} independent standard Gaussian features, each with $β^2 = 1/{features}$, and have "
        f"{f'noise with $σ = {noise}$' if noise else 'no noise'}. Minimum-norm least squares fits $p = {p}$ of them to "
        f"$m = {m}$ points. Its risk is $s(1 + p/(m−p−1))$ if $p < m − 1$, "
        r"and $r(1 − m/p) + s(1 + m/(p−m−1))$ if $p > m + 1$. Here $r$ is the $\sum β^2$ of the features fitted, "
        "and $s$ the variance of all the rest of the label. What is the risk?",
        {"features": features, "p": p, "m": m, "noise": noise},
        NumberAnswer(risk, 0.01, common_errors),
        "To the fit, a feature that is left out is just more noise.",
        [
            f"r = {p}/{features} = {r}, and s = {features - p}/{features} + {decimal(noise**2)} = {s}.",
            f"Risk = {s}(1 + {p}/{m - p - 1}) = {decimal(risk, 4)}."
            if p < m
            else f"Risk = {r}(1 − {m}/{p}) + {s}(1 + {m}/{p - m - 1}) = {decimal(risk, 4)}.",
        ],
        {"lab": "bias-variance", "experiment": "double-descent", "signal": "equal", "features": features, "p": p,
         "m": m, "noise": noise},
        standard=p > m and noise > 0,  # the longer formula, with all of its terms
    )  # fmt: skip


def _line(points: Sequence[Place]) -> tuple[float, float]:
    """The offset and slope of the least-squares line."""
    x, y = np.array(points, dtype=float).T
    offset, slope = least_squares.fit_one(np.vander(x, 2, increasing=True), y, 0).round(12).tolist()
    return offset, slope


def _holds(line: tuple[float, float], places: Sequence[Place]) -> bool:
    return all(abs(line[0] + line[1] * x - y) < 1e-9 for x, y in places)


def _equation(line: tuple[float, float]) -> str:
    offset, slope = line
    tilt = {0.0: "", 1.0: "x", -1.0: "−x"}.get(slope, f"{decimal(slope)}x")
    if not tilt:
        return f"y = {decimal(offset)}"
    return f"y = {tilt}" + (f" {'+' if offset > 0 else '−'} {decimal(abs(offset))}" if offset else "")
