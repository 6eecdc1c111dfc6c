"""Single trees: their thresholds, and the features that each node was offered."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier

from shatterlab.engine.learners import offers, tree_plane
from shatterlab.engine.learners.decision_tree import LEAF, Grower, Ranked
from shatterlab.engine.text import words


def grow(x, positive, offered=None, counts=None, test=None, depth=None, seed=1):
    x = np.array(x, dtype=float)
    both = x if test is None else np.vstack([x, test])
    ranked = Ranked.of([np.unique(column, return_inverse=True) for column in both.T])
    grower = Grower(ranked, np.array(positive, dtype=bool), offered or x.shape[1], depth)
    return grower.grow(np.ones(len(x), int) if counts is None else counts, seed)


def impurity(values, positive, counts, cut):
    total = Fraction(0)
    for side in (values <= cut, values > cut):
        plus, weight = int(counts[side & positive].sum()), int(counts[side].sum())
        total += Fraction(plus * (weight - plus), weight)
    return total


@given(st.integers(0, 10**6), st.integers(2, 7), st.sampled_from([2, 3, 50]), st.sampled_from([None, 3]))
def test_each_node_takes_the_best_split_of_the_features_it_is_said_to_be_offered(seed, width, levels, depth):
    """Few levels make constant features and conflicting duplicates, which change the splitter's draws."""
    rng = np.random.default_rng(seed)
    x, positive, counts = rng.integers(levels, size=(50, width)) * 1.0, rng.random(50) < 0.5, rng.poisson(1, 50)
    wanted = int(rng.integers(1, width))
    tree, _ = grow(x, positive, wanted, counts, depth=depth, seed=seed + 1)
    paths = [tree.path(point) for point in x]
    for node in np.flatnonzero(tree.feature != LEAF).tolist():
        here = np.array([node in path for path in paths]) & (counts > 0)
        columns, labels, weights = x[here].T, positive[here], counts[here]
        offered, varying = tree.offers.to(node), [f for f in range(width) if np.ptp(columns[f])]
        assert len(offered) == len(set(offered))
        useful = set(offered) & set(varying)
        assert len(offered) == wanted or (len(useful) == 1 if len(offered) > wanted else useful == set(varying))
        best = min(impurity(columns[f], labels, weights, cut) for f in useful for cut in np.unique(columns[f])[:-1])
        values, threshold = columns[tree.feature[node]], tree.threshold[node]
        assert impurity(values, labels, weights, threshold) == best
        assert threshold == (values[values <= threshold].max() + values[values > threshold].min()) / 2
        assert (tree.plus[node], tree.minus[node]) == (weights[labels].sum(), weights[~labels].sum())


def test_a_root_uses_the_perfect_feature_exactly_when_it_is_offered():
    x = np.random.default_rng(0).normal(size=(40, 8))
    roots = [
        grow(x, x[:, 3] > 0, 2, seed=seed)[0] for seed in np.random.default_rng(1).integers(1, 2**31, 200).tolist()
    ]
    assert [3 in tree.offers.to(0) for tree in roots] == [tree.feature[0] == 3 for tree in roots]
    assert np.mean([tree.feature[0] == 3 for tree in roots]) == pytest.approx(2 / 8, abs=0.12)


def test_draws_that_cannot_be_followed_give_no_offers_rather_than_wrong_ones(monkeypatch):
    monkeypatch.setattr(offers.FixedSeed, "randint", lambda self, *args: 12345)
    rng = np.random.default_rng(0)
    tree, _ = grow(rng.normal(size=(60, 6)), rng.random(60) < 0.5, 1)
    assert not any(tree.offers.to(node) for node in range(len(tree.feature)))


def test_a_tree_on_one_feature_predicts_as_scikit_learn_does():
    rng = np.random.default_rng(0)
    x, test = (rng.integers(4000, size=(rows, 1)) / 4 for rows in (200, 500))
    positive = rng.random(200) < 0.4
    assert np.array_equal(
        grow(x, positive, test=test)[1][200:], DecisionTreeClassifier().fit(x, positive).predict(test)
    )


@pytest.mark.parametrize(
    ("low", "high"),
    [(1.7e9, 1.7e9 + 1), (1e-9, 2e-9), (1.0, 1 + 2**-52), (1e308, 1.7e308), (-1.7e308, 1.7e308), (0.0, 5e-324),
     (-5e-324, 0.0), (1 + 2**-52, 1 + 2**-51)],
)  # fmt: skip
def test_values_that_float32_would_merge_stay_apart(low, high):
    tree, says = grow([[low], [high]], [False, True], test=[[high], [low]])
    assert says.tolist() == [False, True, True, False]
    assert low <= tree.threshold[0] < high
    assert low <= float(f"{tree.threshold[0]:.{tree.digits[0]}g}") < high


def test_test_rows_are_parted_at_the_threshold_in_the_users_units():
    start = 1.7e9
    tree, says = grow([[start], [start + 10]], [False, True], test=start + np.array([[1], [2], [3], [5], [5.5]]))
    assert words.decimal(tree.threshold[0], int(tree.digits[0])) == "1,700,000,005"
    assert says[2:].tolist() == [False, False, False, False, True]


@pytest.mark.parametrize("across", [0, 1])
def test_the_map_and_the_cells_agree_with_the_tree(across):
    rng = np.random.default_rng(0)
    tree, _ = grow(rng.integers(10, size=(60, 2)), rng.random(60) < 0.5, 1)
    places, drawn = np.arange(-1, 11, 0.5).tolist(), (across, 1 - across)
    leaves = np.array([[tree.path(np.array([x, y])[list(drawn)])[-1] for x in places] for y in places])
    assert np.array_equal(tree_plane.paint(tree, across, places, places), tree.positive[leaves])
    cells = {cell.node: cell for cell in tree_plane.cells(tree, drawn, 1000)}
    for (up, right), leaf in np.ndenumerate(leaves):
        assert cells[leaf] == tree_plane.cell_of(tree, drawn, leaf)
        assert cells[leaf].x0 < places[right] <= cells[leaf].x1
        assert cells[leaf].y0 < places[up] <= cells[leaf].y1
    assert tree.splits_under(0) == tree.splits == 1 + tree.splits_under(1) + tree.splits_under(tree.right[0])


def test_no_cell_lies_below_a_split_on_a_feature_that_is_not_drawn():
    x = np.random.default_rng(0).normal(size=(40, 3))
    tree, _ = grow(x, (x[:, 2] > 0) & (x[:, 0] > -1))
    assert tree.feature[0] == 2
    assert [cell.node for cell in tree_plane.cells(tree, (0, 1), 100)] == [0]
    assert tree_plane.cell_of(tree, (0, 1), 1) is None
