"""AdaBoost and its weak learners, on plain arrays."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shatterlab.engine.learners import adaboost
from shatterlab.engine.learners.adaboost import Booster, says_positive, weights_of
from shatterlab.engine.learners.weak_learners import WEAK_LEARNERS, WeakLearner
from shatterlab.engine.learners.weak_rules import (
    ConstantRule,
    SlantedLine,
    Stump,
    TreeRule,
    features_of,
    is_positive_at,
)
from shatterlab.engine.work import finish

TEN = np.column_stack([np.arange(1.0, 11), [5, 3, 1, 6, 4, 10, 8, 7, 9, 2]])
TEN_LABELS = np.array([-1, -1, 1, 1, 1, 1, -1, -1, 1, -1])
CORNERS, CORNER_LABELS = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([-1, 1, 1, -1])


@st.composite
def samples(draw):
    """Small, with many repeated values."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    rows, width, levels = draw(st.integers(1, 40)), draw(st.integers(1, 4)), draw(st.sampled_from([2, 5, 10**6]))
    return rng.integers(levels, size=(rows, width)).astype(float), rng.choice([-1, 1], rows), rng


def every_stump(x):
    """In the order that settles ties."""
    for feature, column in enumerate(x.T):
        values = np.unique(column)
        for threshold in (values[1:] + values[:-1]) / 2:
            yield from (Stump(feature, threshold, sign) for sign in (1, -1))
    yield from (ConstantRule(1), ConstantRule(-1))


def boost(*arguments):
    return filter(None, adaboost.boost(*arguments))


def fit(name, x, y, weights):
    """The weak learner's rule, for votes that give these weights."""
    return finish(Booster(x.T, y > 0, WEAK_LEARNERS[name](x.T), -y * np.log(weights)).try_round()).rule


def labels_by(rule, x):
    return np.where(rule.positive(x.T), 1, -1)


def votes_on(rounds, x):
    votes = np.zeros(len(x))
    for done in rounds:
        votes = done.added_to(votes, x.T)
    return votes


@given(samples())
def test_the_stump_has_least_weighted_error_and_is_the_first_such(sample):
    x, y, rng = sample
    counts = rng.integers(1, 4, len(y))
    mistakes = [(counts[labels_by(stump, x) != y].sum(), stump) for stump in every_stump(x)]
    least, first = min(mistakes, key=lambda pair: pair[0])
    found = fit("stump", x, y, counts)
    assert counts[labels_by(found, x) != y].sum() == least
    if 2 * least < counts.sum():
        assert found[:3] == first[:3]


def test_of_two_equal_features_the_earlier_is_cut():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(30_000, 4))
    x[:, 3] = x[:, 2]
    y = np.where(x[:, 2] + rng.normal(size=len(x)) > 0, 1, -1)
    assert next(boost(x, y, 1)).rule.feature == 2


@given(samples(), st.sampled_from(list(WEAK_LEARNERS)))
def test_the_identities_of_the_proof_hold_in_every_round(sample, learner):
    x, y, _ = sample
    weights, votes, product_z, squares, says = np.full(len(y), 1 / len(y)), np.zeros(len(y)), 1.0, 0.0, 0.0
    for done in boost(x, y, 25, learner):
        h = labels_by(done.rule, x)
        assert done.mistakes == (h != y).sum()
        assert [is_positive_at(done.rule, point) for point in x.tolist()] == (h > 0).tolist()
        assert done.error == pytest.approx(weights[h != y].sum(), rel=1e-9)
        if done.perfect:
            assert (done.mistakes, done.z, done.train_error) == (0, 0, 0)
            break
        weights = weights * np.exp(-done.alpha * y * h)
        assert done.z == pytest.approx(weights.sum())
        assert done.z == pytest.approx(math.sqrt(1 - 4 * (0.5 - done.error) ** 2))
        weights /= weights.sum()
        assert weights[h != y].sum() == pytest.approx(0.5)
        votes, product_z, says = votes + done.alpha * h, product_z * done.z, says + done.alpha
        squares += (0.5 - done.error) ** 2
        assert weights == pytest.approx(np.exp(-y * votes) / (len(y) * product_z))
        assert done.train_error == np.mean(says_positive(votes) != (y > 0))
        assert np.mean(y * votes <= 0) <= product_z + 1e-12 <= math.exp(-2 * squares) + 2e-12
        assert done.log_z <= 1e-15
        assert done.train_error == 0 or product_z >= 1 / len(y)
        for level in (0.05, 0.2, 0.5):
            assert np.mean(y * votes / says <= level) <= product_z * math.exp(level * says) + 1e-12


def test_the_ten_point_example():
    rounds = list(boost(TEN, TEN_LABELS, 3))
    assert [done.rule[:3] for done in rounds] == [(0, 2.5, 1), (0, 6.5, -1), (1, 8.5, 1)]
    assert [done.error for done in rounds] == pytest.approx([3 / 10, 3 / 14, 3 / 22])
    assert [done.alpha for done in rounds] == pytest.approx([0.423649, 0.649641, 0.922913], abs=1e-6)
    assert [done.z for done in rounds] == pytest.approx([0.916515, 0.820652, 0.686349], abs=1e-6)
    assert [done.train_error for done in rounds] == [0.3, 0.3, 0]


def test_three_points_on_a_line_cycle_towards_the_golden_limit():
    errors = [done.error for done in boost([[0], [1], [2]], [-1, 1, -1], 10_000)]
    assert errors[:6] == pytest.approx([float(Fraction(each)) for each in ["1/3", "1/4", "1/6", "1/5", "3/16", "5/26"]])
    assert (len(errors), errors[-1]) == (10_000, pytest.approx((3 - math.sqrt(5)) / 4))


def test_underflowing_weights_do_no_harm():
    x = np.array(list(product((0.0, 1.0), repeat=3)))
    y = np.where(x.sum(axis=1) > 1, 1, -1)
    rounds = list(boost(x, y, 10_000))
    margins = y * votes_on(rounds, x)
    assert len(rounds) == 10_000
    assert weights_of(margins).min() == 0
    assert weights_of(margins)[labels_by(rounds[-1].rule, x) != y].sum() == pytest.approx(0.5, abs=1e-9)
    assert np.logaddexp.reduce(-margins) - math.log(8) == pytest.approx(sum(done.log_z for done in rounds), rel=1e-9)


def test_a_mistake_whose_weight_has_underflowed_is_still_a_mistake():
    columns, positive = np.array([[0.0, 1, 2]]), np.array([False, True, False])
    done = Booster(columns, positive, WeakLearner(columns), np.array([0.0, 0, -2000])).add(Stump(0, 0.5, 1))
    assert (done.mistakes, done.perfect) == (1, False)
    assert done.alpha == pytest.approx((2000 + math.log(2)) / 2)


def test_conflicting_duplicates_drive_the_error_to_a_half():
    rounds = list(boost(np.vstack([TEN, TEN[0]]), np.append(TEN_LABELS, 1), 5000))
    assert rounds[-1].train_error == pytest.approx(1 / 11)
    assert rounds[-1].error == pytest.approx(0.4996, abs=1e-4)
    assert math.exp(sum(done.log_z for done in rounds)) == pytest.approx(0.1821, abs=1e-4)


def test_a_rule_worse_than_chance_is_flipped():
    done = Booster(TEN.T, TEN_LABELS > 0, WeakLearner(TEN.T)).add(Stump(0, 2.5, -1))
    assert (done.rule.sign, done.error) == (1, pytest.approx(0.3))


@pytest.mark.parametrize("learner", WEAK_LEARNERS)
@pytest.mark.parametrize(
    "low, high",
    [(1.0, math.nextafter(1, 2)), (math.nextafter(1, 0), 1.0), (1.7e308, 1.79e308), (-1.79e308, 1.79e308), (0, 5e-324)],
)
def test_neighbouring_and_huge_values_are_told_apart(learner, low, high):
    (done,) = boost([[low, 1], [high, 2], [low, 2], [high, 1]], [-1, 1, -1, 1], 5, learner)
    assert done.perfect
    assert low <= done.rule.threshold < high


def test_xor_defeats_stumps_but_not_trees_or_lines():
    assert list(boost(CORNERS, CORNER_LABELS, 5)) == []
    (tree,) = boost(CORNERS, CORNER_LABELS, 5, "tree-2")
    assert tree.perfect
    assert list(boost(CORNERS, CORNER_LABELS, 9, "line"))[-1].train_error == 0


@pytest.mark.parametrize("width", [2, 3, 40])
def test_a_line_finds_a_diagonal_whatever_the_units(width):
    x = np.random.default_rng(1).random((200, width))
    x = np.vstack([np.eye(width)[:2], 1 - np.eye(width)[:2], x])
    x = x[np.abs(x[:, 0] - x[:, 1]) > 0.01]
    y = np.where(x[:, 1] > x[:, 0], 1, -1)
    x = x * ([1000, 0.001] + [1] * (width - 2)) + 7
    (done,) = boost(x, y, 3, "line")
    slope, intercept = done.rule.equation()
    assert (type(done.rule), features_of(done.rule)) == (SlantedLine, {0, 1})
    assert np.array_equal(x[:, 1] > slope * x[:, 0] + intercept, y > 0)


def test_a_line_does_not_pass_between_collinear_points():
    x = np.column_stack([np.arange(7) / 10] * 2)
    assert min(done.error for done in boost(x, [1, -1, 1, -1, 1, -1, 1], 1, "line")) == pytest.approx(3 / 7)


def depth(rule):
    return 1 + max(depth(rule.below), depth(rule.above)) if isinstance(rule, TreeRule) else isinstance(rule, Stump)


@pytest.mark.parametrize("levels", [2, 3])
def test_trees_cut_first_as_scikit_learns_do_and_end_no_worse(levels):
    from sklearn.tree import DecisionTreeClassifier

    rng = np.random.default_rng(levels)
    for _ in range(10):
        x, weights = rng.random((150, 3)).astype(np.float32).astype(float), rng.dirichlet(np.ones(150))
        y = np.where((x[:, 0] - 0.4) * (x[:, 1] - 0.3) + rng.normal(0, 0.1, 150) > 0, 1, -1)
        ours = fit(f"tree-{levels}", x, y, weights)
        theirs = DecisionTreeClassifier(max_depth=levels, random_state=0).fit(x, y, weights)
        assert depth(ours) <= levels
        assert ours[:2] == (theirs.tree_.feature[0], pytest.approx(theirs.tree_.threshold[0]))
        assert weights[labels_by(ours, x) != y].sum() <= weights[theirs.predict(x) != y].sum() + 1e-12


def test_the_booster_agrees_with_scikit_learns_on_the_same_rules():
    from sklearn.ensemble import AdaBoostClassifier

    rng = np.random.default_rng(4)
    x = rng.random((80, 2)).astype(np.float32).astype(float)
    y = np.where(np.hypot(*(x - 0.5).T) < 0.35, 1, -1)
    theirs = AdaBoostClassifier(n_estimators=30, random_state=0).fit(x, y)
    booster = Booster(x.T, y > 0, WeakLearner(x.T))
    for tree, weight, error in zip(
        theirs.estimators_, theirs.estimator_weights_, theirs.estimator_errors_, strict=True
    ):
        below, above = tree.predict([[0, 0], [1, 1]])
        done = booster.add(
            ConstantRule(above) if below == above else Stump(tree.tree_.feature[0], tree.tree_.threshold[0], above)
        )
        assert (2 * done.alpha, done.error) == pytest.approx((weight, error), rel=1e-10)


@pytest.mark.parametrize("name, alone, boosted", [("sonar.csv", 0.259, 0.165), ("ionosphere.csv", 0.178, 0.085)])
def test_freund_and_schapires_cross_validated_errors(real_tables, name, alone, boosted):
    cells = np.loadtxt(real_tables / name, delimiter=",", dtype=str)
    x, y = cells[:, :-1].astype(float), np.where(cells[:, -1] == cells[0, -1], 1, -1)
    wrong = np.zeros(2)
    for seed in range(3):
        folds = np.random.default_rng(seed).permutation(len(y)) % 10
        for held in (folds == fold for fold in range(10)):
            rounds = list(boost(x[~held], y[~held], 100))
            wrong += [(says_positive(votes_on(some, x[held])) != (y[held] > 0)).sum() for some in (rounds[:1], rounds)]
    for found, published in zip(wrong / (3 * len(y)), (alone, boosted), strict=True):
        assert abs(found - published) < 1.5 * math.sqrt(published * (1 - published) / len(y))


@pytest.mark.parametrize("name", WEAK_LEARNERS)
def test_a_search_of_a_large_table_pauses_and_can_be_given_up(name):
    columns = np.random.default_rng(0).normal(size=(6, 30_000))
    positive, learner = columns[4] + columns[5] / 2 > 0, WEAK_LEARNERS[name](columns)
    next(Booster(columns, positive, learner).try_round())  # given up while it sorts
    assert (
        finish(Booster(columns, positive, learner).try_round()).rule == next(boost(columns.T, positive, 1, name)).rule
    )
