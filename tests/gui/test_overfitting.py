import re

import pytest

from shatterlab.engine.labs.overfitting import line

AGES = {
    "points": [[20 + 5 * place] for place in range(16)],
    "labels": [int(bit) for bit in "0110111001000111"],
    "features": ["age"],
    "classes": ["well", "ill"],
    "name": "ages.csv",
    "notes": ["Left out 1 of 17 rows."],
}


def test_the_memoriser_is_stepped_and_its_controls_follow_each_other(user):
    user.load(lab="overfitting", n=6, m=40, trials=100)
    assert {"Memoriser", "Two-bit rule", "x₁ and x₂", "answered wrongly"} <= set(user.texts("stage"))
    user.keys("Home", "Right")
    assert (user.position, user.card("stage").title.text()) == ("Sample 1 of 40", "Trial 1: 1 of 64 cells seen")
    user.keys("End")
    assert "repeats" in user.card("stage").title.text()
    user.press("distinct")
    assert user.card("stage").title.text() == "Trial 1: 40 of 64 cells seen"
    assert r"\frac{64 - 40}{64} = 0.188" in user.formula
    user.type("n", 4)
    assert (user.scene.m, user.message) == (16, "")
    assert "all 16 cells" in user.answer
    user.type("m", 17)
    assert "only 16 distinct cells" in user.message


def test_the_memorisers_charts_choose_m_and_replay_a_trial(user):
    user.load(lab="overfitting", n=6, m=40, trials=200)
    user.drag("errors", [40, 0.3], [10, 0.3])
    assert user.scene.m == 10
    user.click("trials", [0.5, 0.7])
    assert user.result.report()["trial_error"] == 0.5
    assert "true error 50%" in user.answer
    user.tab_to("trials", "Memoriser")
    user.keys("Left")
    assert user.result.report()["trial_error"] == 31 / 64


def test_any_learner_is_picked_and_averages_a_half(user):
    user.load(lab="overfitting", trials=50)
    user.choose("experiment", "no-free-lunch")
    user.click("errors", "contrary")
    assert "“Contrarian” gets 50%" in user.answer
    user.keys("Home", "Right")
    assert "best target of the 256, “Contrarian” gets 0%" in user.answer
    user.choose("bits", 2)
    assert "All 16 targets: 50% of unseen cells wrong" in user.texts("stage")
    user.press("distinct")
    assert "nothing left to predict" in user.answer


def test_a_target_is_ringed_by_mouse_and_by_key(user):
    user.load(lab="overfitting", bits=2, m=2, distinct=True, trials=50)
    user.tab_to("stage", "targets")
    user.keys(*["Left"] * 16)
    assert {"0 of 2 wrong", "2 of 2 wrong"} <= set(user.texts("stage"))
    user.click("stage", "targets")
    assert user.result.quotable(0)["focus_wrong"] == 1
    user.click("trials", [2, 0.3])
    assert (user.scene.focus, user.result.quotable(0)["focus_wrong"]) == (None, 2)


def test_sliding_k_shows_the_pair_that_overfits(user):
    user.load(lab="overfitting", trials=50)
    user.choose("experiment", "srm")
    assert user.card("stage").note.text().startswith("h overfits: h′, with k = 3")
    assert {"ERM picks 17", "true error", "training error", "h′"} <= set(user.texts("errors"))
    assert {"SRM picks 3", "hold-out picks 3", "bound", "noisy-label error"} <= set(user.texts("bound"))
    true, top = user.result.fitted.true, user.card("errors").plot.canvas.y.high
    assert true[20] - true[3] > top / 3
    user.drag("errors", [15, 0.1], [3, 0.1])
    assert user.position == "k = 3 of 20"
    assert "gets 16 of 200 points wrong" in user.card("stage").title.text()
    assert "h′" not in user.texts("stage")
    user.keys("Right")
    assert user.answer.startswith("With up to k = 4 intervals")


def test_two_close_errors_are_told_apart(user):
    user.load(lab="overfitting", m=3000, noise=0, skew=1, max_k=2, trials=1)
    less, more = re.search(r"true error \((.*)%.<.(.*)%", user.card("stage").note.text()).groups()
    assert float(less) < float(more) < float(less) + 0.1


def test_a_bar_replays_a_trial_in_which_that_k_was_picked(user):
    user.load(lab="overfitting", experiment="srm", m=100, trials=100, chart="trials")
    user.click("trials", [2, 0.8])
    assert (user.result.fitted.chosen[line.SRM], user.position) == (2, "k = 2 of 20")
    first = user.scene.trial
    user.click("trials", [2, 0.8])
    assert user.scene.trial > first
    assert "SRM picks 2 intervals" in user.answer


def test_switches_bring_in_each_kind_of_trouble(user):
    user.load(lab="overfitting", experiment="srm", trials=20)
    user.press("noise_on")
    assert user.result.report()["erm_k"] == 3
    user.press("feature_noise_on")
    assert user.result.report()["erm_k"] > 3
    user.press("skew_on")
    assert "voids its bound" in user.answer
    assert "score (no bound)" in user.texts("bound")
    assert "seldom sampled" in user.texts("stage")


def test_the_target_is_moved_by_mouse_and_by_key(user):
    user.load(lab="overfitting", target=[0.2, 0.6], trials=20, chart="trials")
    user.drag("stage", ("end", 0), [0.9, 0.1])
    assert user.scene.target == (0.595, 0.6)
    user.keys("Ctrl+Z")
    user.tab_to("stage", ("end", 1))
    user.keys("Right")
    assert user.scene.target == (0.2, 0.61)
    user.choose("target", 2)
    assert "k = 2" in user.card("trials").title.text()


@pytest.mark.parametrize("experiment", ["memoriser", "no-free-lunch", "srm"])
def test_a_hidden_answer_leaves_no_true_error_on_the_stage(user, experiment):
    user.load(lab="overfitting", experiment=experiment, trials=20)
    user.keys("H")
    stage = user.card("stage")
    assert {text for text in [*user.texts("stage"), stage.note.text()] if "%" in text} <= {"0%"}
    assert not {"h′", "target"} & set(user.texts("stage"))
    assert not user.card("errors").plot.isVisible()


def test_a_table_shows_its_notes_and_no_true_error(user):
    user.load(lab="overfitting", data=AGES, max_k=4, trials=20)
    assert "true error is unknown" in user.answer
    assert user.card("notes").note.text() == "ages.csv: Left out 1 of 17 rows."
    assert {"age", "ill", "well"} <= set(user.texts("stage"))
    assert not user.card("trials").isVisible()
    user.type("holdout", "25%")
    assert "test error" in user.texts("errors")
    assert user.layout_faults() == []
    user.press("untable")
    assert "and true error" in user.answer


def test_a_table_is_opened_from_the_lab(user, tmp_path):
    path = tmp_path / "dose.csv"
    path.write_text("dose,cured\n" + "".join(f"{dose},{int(30 < dose < 70)}\n" for dose in range(100)))
    user.load(lab="overfitting", experiment="srm", trials=20)
    user.press("table")
    user.name_file(path)
    user.push(user.window.tables.dialog.use)
    user.reply("Don't save")
    assert "SRM picks 1 interval" in user.answer
    assert user.result.report()["chosen_intervals"] == [(30.5, 69.5)]
