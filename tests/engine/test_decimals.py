"""Typed decimals give what hand arithmetic gives. The oracles work in fractions."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from shatterlab.engine import lab, labs, scenefile
from shatterlab.engine.learners import adaboost, compiled_loops, interval_erm, majority, perceptron, tree_loops
from shatterlab.engine.learners.decimals import has_positive_score


def run(**fields):
    return lab.last(labs.run(scenefile.parse(fields)))


def fractions(values):
    return np.vectorize(lambda value: Fraction(str(value)), otypes=[object])(values)


def usual_training(signed):
    return perceptron.Training.of(signed, np.ones(len(signed), int), perceptron.Conventions())


def by_hand(signed, visits):
    """The visits that are mistakes, the last w, and how many scores were 0."""
    points = fractions(signed)
    w, times, ties = 0 * points[0], [], 0
    for visit in range(visits):
        score = w @ points[visit % len(points)]
        ties += visit > 0 and score == 0
        if score <= 0:
            w = w + points[visit % len(points)]
            times.append(visit)
    return times, w, ties


@pytest.fixture(params=["compiled", "plain"])
def either_way(request, monkeypatch):
    compiled_loops.ready()
    if request.param == "plain":
        monkeypatch.setattr(compiled_loops, "call", lambda loop, size, *arguments: loop(*arguments))


def test_the_perceptron_on_small_sets_of_decimals():
    rng, all_ties = np.random.default_rng(0), 0
    for _ in range(150):
        rows, width, offset = rng.integers(2, 7), rng.integers(1, 4), bool(rng.integers(2))
        x, test_x = rng.integers(-9, 10, (2, rows, width)) / rng.choice([10, 100])
        y = rng.choice([1, -1], rows)
        data, test = {"points": x.tolist(), "labels": y.tolist()}, {"points": test_x.tolist(), "labels": y.tolist()}
        walk = run(lab="mistakes", data=data, test=test, offset=offset).run
        times, w, ties = by_hand(walk.signed, min(walk.visits, 200))
        assert walk.times[walk.times < 200].tolist() == times
        assert walk.path[len(times)].tolist() == [float(weight) for weight in w]
        assert walk.wrong(len(times)).tolist() == np.flatnonzero(fractions(walk.signed) @ w <= 0).tolist()
        scores = fractions(perceptron.signed_points(test_x, y, offset)) @ fractions(walk.path[-1])
        assert walk.test_error == (scores <= 0).mean()
        all_ties += ties
    assert all_ties > 30


@pytest.mark.parametrize("unit", [1, 1234567891])
def test_rounding_does_not_build_up_in_a_long_run(unit, either_way):
    """With the larger unit, the products have more digits than a float."""
    signed = np.random.default_rng(1).integers(-9, 10, (25, 2)) * unit / 10
    times, w, ties = by_hand(signed, 10_000)
    found = lab.last(perceptron.cycle(usual_training(signed), 10_000, 10_000)).times
    assert found.tolist() == times and ties > 50
    assert usual_training(signed).weight_path(found % 25)[-1].tolist() == [float(weight) for weight in w]


@pytest.mark.parametrize("last", [1e-11, 0, -1e-11])
def test_a_tiny_score_is_not_taken_for_zero(last, either_way):
    signed = np.array([[0.1, 0.3, 1e-11], [0.9, -0.3, last]])
    assert lab.last(perceptron.cycle(usual_training(signed), 2, 9)).times.tolist() == ([0] if last > 0 else [0, 1])
    assert has_positive_score(signed, signed[0]).tolist() == [True, last > 0]


@pytest.mark.parametrize("beta", [0.1, 0.2, 0.05, 0.4, 0.6])
def test_weighted_majority_ties_exactly(beta):
    factor = Fraction(str(beta))
    tied = [(0, 1)] * factor.numerator + [(1, -1)] * factor.denominator
    for side in (1, -1):
        losses, advice = np.array(tied).T
        assert majority.vote(losses + 7, side * advice, beta) == 1
        # One more expert decides, though its weight is too small for a float.
        assert majority.vote(np.append(losses, 500), np.append(side * advice, -1), beta) == -1


def test_the_midpoint_of_two_decimals_is_the_decimal_between_them():
    for unit in (1, 10, 100, 10**9):
        for low, high in combinations([*range(-30, 31), 123456789, 987654321], 2):
            assert tree_loops.midpoint(low / unit, high / unit) == (low + high) / (2 * unit)


@pytest.mark.parametrize(
    "fields", [{"lab": "boosting", "rounds": 1}, {"lab": "forests", "trees": 15}], ids=["boosting", "forests"]
)
def test_a_point_on_a_cut_goes_to_its_lower_side(fields, either_way):
    data = {"points": [[0.1]] * 9 + [[0.7]] * 9, "labels": [-1] * 9 + [1] * 9}
    test = {"points": [[0.4], [0.400000000001]], "labels": [-1, 1]}
    assert run(**fields, data=data, test=test).report()["test_error"] == 0


def test_the_end_of_a_fitted_interval_is_the_decimal_between_two_points():
    for low, high in combinations(range(1, 10), 2):
        fits = interval_erm.fit(np.array([[low, high]]) / 10, np.array([[True, False]]), 1)
        assert interval_erm.intervals(fits.edges[0, 1]) == [(0, (low + high) / 20)]


def test_all_the_points_on_a_slanted_line_get_one_label():
    grid = np.array([(a, b) for a in range(1, 30) for b in range(1, 30)])
    for total in range(26, 35):
        on_line = grid.sum(axis=1) == total
        x, y = grid[~on_line] / 10, np.sign(grid[~on_line].sum(axis=1) - total)
        (only,) = filter(None, adaboost.boost(x, y, 1, "line"))
        assert only.perfect and not only.rule.positive(grid[on_line].T / 10).any()
        assert only.rule.positive(grid[on_line].T / 10 + 1e-10).all()
