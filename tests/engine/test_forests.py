"""The Forests lab: its scores, published figures, limits and examples."""

import itertools
import json
import math
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shatterlab.engine import lab, labs, scenefile
from shatterlab.engine.data import editing
from shatterlab.engine.labs.forests.ensemble import COLUMNS, ROWS
from shatterlab.engine.learners import adaboost, compiled_loops, forest
from shatterlab.engine.scene import Refusal
from tests.examples import example


def scene(folder=None, **fields):
    return scenefile.parse({"lab": "forests", **fields}, folder)


def run(folder=None, **fields):
    return lab.last(labs.run(scene(folder, **fields)))


def predictions(result, points):
    trees = [result.run.tree(n + 1) for n in range(result.run.grown)]
    return np.array([[tree.positive[tree.path(point)[-1]] for point in points] for tree in trees])


@pytest.mark.parametrize("tested", [True, False])
@pytest.mark.parametrize("trees", [2, 7])
def test_the_scores_equal_a_count_by_hand(trees, tested):
    rng = np.random.default_rng(3)
    data, test = (
        {"points": rng.normal(size=(40, 3)).tolist(), "labels": rng.integers(2, size=40).tolist()} for _ in "ab"
    )
    result = run(data=data, test=test if tested else None, trees=trees)
    report, positive = result.report(), result.run.data.y > 0
    says = predictions(result, result.run.data.x)
    out = np.array([result.run.draw_counts(n + 1) == 0 for n in range(trees)])
    judged = [row for row in range(40) if out[:, row].any()]
    assert report["oob_rows"] == len(judged) < 40
    assert report["oob_error"] == np.mean([(says[out[:, row], row].mean() > 0.5) != positive[row] for row in judged])
    assert report["train_error"] == np.mean((says.mean(axis=0) > 0.5) != positive)
    assert [result.run.votes_for(row, trees) for row in range(40)] == says.sum(axis=0).tolist()
    if tested:
        says, positive, out = (
            predictions(result, result.run.data.test_x),
            result.run.data.test_y > 0,
            np.ones_like(out),
        )
    assert report["test_error"] == (np.mean((says.mean(axis=0) > 0.5) != positive) if tested else None)
    assert report["tree_error"] == pytest.approx((says != positive)[out].mean())
    alike = [(says[a] == says[b])[out[a] & out[b]] for a, b in itertools.combinations(range(trees), 2)]
    assert report["agreement"] == pytest.approx(np.concatenate(alike).mean())


@pytest.mark.parametrize("drawn", [(1, 2), (2, 1)])
def test_the_maps_are_the_votes_at_their_cells(drawn):
    result = run(trees=37, show="compare", noise=0.1, drawn=drawn)
    (xs, ys), cells = (
        result.run.data.grid(COLUMNS, ROWS),
        np.random.default_rng(0).integers((ROWS, COLUMNS), size=(60, 2)).T,
    )
    points = np.column_stack([xs[cells[1]], ys[cells[0]]])[:, result.run.data.drawn]
    says = predictions(result, points)
    rounds, votes = list(filter(None, adaboost.boost(result.run.data.x, result.run.data.y, 37))), np.zeros(60)
    for trees, done in enumerate(rounds, 1):
        assert result.run.ensemble().vote_map(trees)[*cells] == pytest.approx(
            2 * says[:trees].mean(axis=0) - 1, abs=1e-6
        )
        votes = done.added_to(votes, points.T)
        assert np.array_equal(
            result.run.ensemble("adaboost").vote_map(trees)[*cells] > 0, adaboost.says_positive(votes)
        )


@pytest.mark.parametrize(("rows", "exact"), [(10, 0.348678), (100, 0.366032), (1000, 0.367695)])
def test_the_out_of_bag_share_has_its_exact_mean_and_spread(rows, exact):
    settings = forest.ForestSettings(1, 1)
    shares = [1 - len(set(drawn)) / rows for drawn in settings.draw(range(1500), rows)[0].tolist()]
    spread = forest.out_of_bag_spread(rows)
    assert forest.out_of_bag_chance(rows) == pytest.approx(exact, abs=1e-6)
    assert np.mean(shares) == pytest.approx(exact, abs=4.5 * spread / math.sqrt(1500))
    assert np.std(shares) == pytest.approx(spread, rel=0.08)
    assert sum(forest.chance_of_draws(rows, times) for times in range(20)) == pytest.approx(1)


def test_a_row_is_in_every_bag_as_often_as_theory_says():
    report = run(data={"preset": "moons", "size": 5000}, trees=4).report()
    chance = (1 - report["oob_share_exact"]) ** 4
    assert 1 - report["oob_rows"] / 5000 == pytest.approx(chance, abs=4.5 * math.sqrt(chance * (1 - chance) / 5000))


def test_one_tree_and_bagging_on_the_ntu_files(real_tables):
    files = {"data": {"file": "hw2_adaboost_train.dat"}, "test": {"file": "hw2_adaboost_test.dat"}}
    report = run(real_tables, **files, trees=300, max_features="all", show="compare").report()
    assert 0.126 <= report["comparison"]["tree"]["test_error"] <= 0.129
    assert report["test_error"] == report["comparison"]["bagging"]["test_error"] == pytest.approx(0.0745, abs=0.008)
    assert report["comparison"]["adaboost"]["test_error"] == 0.132


@pytest.mark.parametrize(("file", "published"), [("sonar.csv", 0.18), ("ionosphere.csv", 0.075)])
def test_breimans_forests_with_one_feature_a_split(real_tables, file, published):
    table = scene(real_tables, data={"file": file}, max_features=1)
    errors = [lab.last(labs.run(table.edit(seed=seed))).report()["oob_error"] for seed in range(3)]
    assert np.mean(errors) == pytest.approx(
        published, abs=math.sqrt(published * (1 - published) / len(table.data.points))
    )


def test_a_result_is_the_same_whatever_was_shown_before():
    earlier = None
    for fields in ({"trees": 20}, {"trees": 40}, {"trees": 5}, {"trees": 18, "show": "compare"},
                   {"trees": 25, "show": "compare", "max_features": "all"}, {"trees": 25, "noise": 0.1}):  # fmt: skip
        earlier, fresh = lab.last(labs.run(scene(**fields), earlier)), run(**fields)
        assert (earlier.progress, earlier.report()) == (1, fresh.report())
        assert np.array_equal(
            earlier.run.ensemble().vote_map(earlier.run.grown), fresh.run.ensemble().vote_map(fresh.run.grown)
        )
    assert lab.last(labs.run(scene(trees=25, noise=0.1, chart="bag"), earlier)).run.tree(25) is earlier.run.tree(25)


VALUES = st.sampled_from([0.0, 1.0, 1 + 2**-52, 5e-324, 1.7e308, -1.7e308, 1.7e9, -3.5])


@given(
    st.integers(1, 3).flatmap(lambda n: st.lists(st.tuples(st.tuples(*[VALUES] * n), st.booleans()), max_size=6)),
    st.fixed_dictionaries({
        "trees": st.integers(1, 4), "max_features": st.sampled_from([1, "all", "sqrt"]), "bootstrap": st.booleans(),
        "max_depth": st.sampled_from([None, 1]), "show": st.sampled_from(["trees", "compare"]),
        "holdout": st.sampled_from([0, 0.9]), "noise": st.sampled_from([0, 0.5]), "slow_trees": st.sampled_from([0, 2]),
        "weak_learner": st.sampled_from(["stump", "tree-3"]),
    }),
)  # fmt: skip
def test_every_odd_scene_computes_words_itself_and_is_saved(rows, fields):
    odd = scene(data={"points": [point for point, _ in rows], "labels": [int(label) for _, label in rows]}, **fields)
    assert scenefile.parse(scenefile.decode(scenefile.dumps(odd))) == odd
    result = lab.last(labs.run(odd))
    json.dumps(result.report(), allow_nan=False)
    assert result.progress == 1
    assert "nan" not in f"{[result.caption(step) for step in range(result.steps + 1)]} {result.summary()}"
    assert len(list(result.numbers().rows)) == (fields["trees"] if rows else 0)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"max_features": 3}, "max_features: is 3, but the data has 2 features"),
        *(
            ({"max_features": value}, "max_features: should be a whole")
            for value in (0, 1.5, True, "half", [1], math.inf)
        ),
        ({"max_depth": 0}, "max_depth"),
        ({"trees": 5001}, "trees"),
        ({"data": {"preset": "moons", "size": 200_000}, "trees": 126}, "trees: the limit .* is 125"),
    ],
)
def test_what_cannot_be_grown_is_refused(fields, cause):
    with pytest.raises(Refusal, match=cause):
        scene(**fields)


def test_other_fields_give_way_to_new_data():
    wide = scene(data={"preset": "breast-cancer"}, max_features=12, trees=5000)
    moons = wide.edit(**wide.with_dependent_changes(editing.choose_preset(wide, "moons")))
    assert (moons.max_features, moons.trees) == ("sqrt", 5000)
    assert moons.edit(**moons.with_dependent_changes({"data.size": 200_000})).trees == 125


def test_the_examples_show_what_their_titles_say():
    same, noisy, real = (
        example("forests-no-bootstrap").report(),
        example("forests-compare").report(),
        example("forests-breast-cancer").report(),
    )
    assert same["agreement"] > 0.97
    assert same["test_error"] == pytest.approx(same["tree_error"], abs=0.005)
    tree, bagging, random, _ = noisy["comparison"].values()
    assert tree["test_error"] > bagging["test_error"] + 0.02 > random["test_error"] + 0.02
    assert bagging["agreement"] > random["agreement"]
    assert real["test_error"] < 0.7 * real["tree_error"]
    many = example("forests-many-trees").report()
    assert many["test_error"] <= run(data={"preset": "rings", "size": 200}, noise=0.1, trees=10).report()["test_error"]
    assert example("forests-ten-points").report()["first_tree"]["out_of_bag"] > 0


def test_a_touch_waits_for_the_whole_forest_and_a_control_does_not(monkeypatch):
    compiled_loops.ready()
    before = run(trees=12)
    ticks = itertools.count()
    monkeypatch.setattr(lab, "time", SimpleNamespace(perf_counter=lambda: next(ticks) / 50))
    moved = before.scene.edit(**editing.move(before.scene, 0, 0.1, 0.1))
    assert next(labs.run(moved, before)).run.grown == 12
    some = next(labs.run(moved.edit(trees=5000), before)).run.grown
    assert 100 <= some < 5000
    assert next(labs.run(before.scene.edit(noise=0.1), before)).run.grown < 12
    monkeypatch.undo()
    assert next(labs.run(moved.edit(trees=5000), before)).run.grown == some  # however quick the machine is


def test_the_words_claim_no_gain_bagging_or_test_that_is_not_there():
    stumps = (run(max_depth=1, max_features="all", trees=9, seed=seed) for seed in range(100))
    worse = next(each for each in stumps if each.report()["test_error"] > each.report()["tree_error"])
    assert worse.summary()[0].endswith(": no gain.")
    alike = run(trees=3, max_features="all", bootstrap=False)
    assert alike.report()["method"] == "no bootstrap"
    assert "Out-of-bag error: no row is out of bag" in alike.summary()
    untested = run(trees=9, data={"preset": "ten-points"}).caption(15)
    assert "The out-of-bag vote errs" in untested.answer
    assert "oob}}(H)" in untested.formula[-1]


@pytest.mark.parametrize("name", ["boosting", "forests"])
def test_a_summary_names_the_classes_and_gives_each_note_once(name, real_tables):
    fields = {"lab": name, "data": {"file": "penguins.csv", "label": "sex"}, "test": {"file": "penguins.csv"}}
    result = lab.last(labs.run(scenefile.parse(fields, real_tables)))
    notes, lines = result.report()["notes"], result.summary()
    assert [lines.count(note) for note in notes] == [1] * len(notes) != []
    assert "+ is male, and − is female." in lines
