import numpy as np
import pytest
from PySide6.QtCore import QPoint

from shatterlab.engine import bundled
from shatterlab.engine.lessons.beats import StagedPicture
from shatterlab.gui.plotting.surface import Visibility
from tests.gui.driver import RIGHT
from tests.shown import drawn, numbers


def title(user):
    return user.card("stage").title.text()


def load(user, **fields):
    user.load(**{"lab": "interval", "trials": 500, **fields})


def test_it_opens_on_a_failed_trial_and_its_evidence(user):
    assert numbers(title(user)) == ["10", "0.163"]
    assert {"strip", "error", "training", "key"} <= drawn(user, "stage")
    assert {"0.1", "0.163"} <= set(numbers(" ".join(user.texts("stage"))))
    assert numbers(user.answer)[-2:] == ["29", "30"]
    assert "0.9^{20} = 0.122" in user.formula
    assert {f"{user.result.evidence.failures:,}", "10"} <= set(numbers(" ".join(user.texts("histogram"))))
    assert {"5%", "29", "30"} <= set(numbers(" ".join(user.texts("failures"))))
    assert all("exact" in user.texts(chart) for chart in ("histogram", "failures"))


def test_samples_fall_one_at_a_time_and_the_interval_grows(user):
    load(user)
    user.keys("Home")
    assert {"learned: nothing yet", "true error 0.6"} <= set(user.texts("stage"))
    step = int(user.result.trial.positive.argmax()) + 1
    pictures = []
    for t in (step - 0.8, step - 0.6, step - 0.2, step):
        user.seek(t)
        pictures.append(user.card("stage").plot.grab().toImage())
        assert ("learned: nothing yet" in user.texts("stage")) == (t < step - 0.5)
    assert all(pictures[n] != pictures[n + 1] for n in range(3))
    assert f"true error {0.6 - user.result.trial.points[0, step - 1]:.3g}" in user.texts("stage")


def test_the_target_moves_by_mouse_and_by_keys(user):
    load(user)
    handle = user.place("stage", ("target", "a"))
    user.drag("stage", handle, QPoint(user.place("stage", [0.8, 0]).x(), handle.y()))
    assert "target  [0, 0.8]" in user.texts("stage")
    user.keys("Ctrl+Z")
    user.drag("stage", [0.6, 0.6], [0.05, 0.6])
    assert user.scene.target == (0.05,)
    assert user.result.report()["failure_exact"] == 0 and numbers(user.answer)[-1] == "0.05"
    user.tab_to("stage", ("target", "a"))
    user.keys("Right", "Right")
    assert user.scene.target == (0.07,)


def test_an_interval_cannot_be_turned_inside_out(user):
    load(user)
    user.choose("concept", "interval")
    assert user.texts("stage").count("ε/2 strip") == 2
    user.drag("stage", ("target", "whole"), user.place("stage", ("target", "whole")) + QPoint(2000, 0))
    assert user.scene.target == (0.5, 1)
    user.drag("stage", ("target", "b"), [0.1, 0.5])
    assert (user.scene.target, user.message) == ((0.5, 0.5), "")


def test_a_rectangles_corner_moves_two_sides(user):
    load(user, concept="rectangle")
    assert {"71", "176"} <= set(numbers(user.answer))
    assert {"bound", "at 100% a bound is vacuous"} <= set(user.texts("failures"))
    low, high = (user.place("stage", ("target", corner)) for corner in ("bottom left", "top right"))
    user.drag("stage", high, high + (high - low) / 5)
    assert user.scene.target == pytest.approx((0.25, 0.85, 0.25, 0.85), abs=0.006)
    user.tab_to("stage", ("target", "bottom left"))
    user.keys("Down")
    assert user.scene.target[2] == 0.24
    user.choose("distribution", "clusters")
    assert "four_point_bound" in drawn(user, "failures")
    assert "exact" not in user.texts("failures") + user.texts("histogram")
    user.choose("concept", "zero-to-a")
    assert (user.scene.distribution, user.message) == ("uniform", "")


def test_painting_the_density_widens_the_strip_and_keeps_the_guarantee(user):
    load(user)
    before, formula = user.scene, user.formula
    user.drag("stage", [0.3, 0.36], [0.7, 0.36])
    assert user.scene.distribution == "painted"
    assert np.ptp(user.result.trial.strips[0]) > 0.2
    assert (user.formula, "ε-strip, of mass 0.1" in user.texts("stage")) == (formula, True)
    user.keys("Ctrl+Z")
    assert user.scene == before
    user.tab_to("stage", "brush")
    user.keys("Left", "Up")
    assert (np.argmax(user.scene.density), max(user.scene.density)) == (45, 0.9)


def test_a_bar_replays_one_of_its_own_trials(user):
    load(user, trials=5000)
    shown = []
    for _ in range(2):
        user.click("histogram", [0.125, 0.01])
        assert 0.12 < user.result.report()["true_error"] <= 0.13
        assert (numbers(title(user))[0], user.result.trial.strips_hit(20)) == (f"{user.scene.trial}", [False])
        shown.append(user.scene.trial)
    assert shown[0] != shown[1]
    user.tab_to("histogram", "bars")
    user.keys("Left")
    assert 0.11 < user.result.report()["true_error"] <= 0.12


def test_the_last_bar_holds_the_thin_tail(user):
    edges = user.result.evidence.histogram.folded().edges
    assert f"{(user.result.evidence.errors > edges[-2]).sum()} above {edges[-2]}" in user.texts("histogram")
    user.click("histogram", [edges[-2:].mean(), 0.01])
    assert user.result.report()["true_error"] > edges[-2]


def test_the_buttons_choose_other_trials(user):
    load(user)
    user.press("next_trial")
    assert (user.scene.trial, user.result.trial.strips_hit(20)) == (11, [True])
    user.press("unlucky")
    assert user.bench.playhead.playing
    assert user.result.report()["true_error"] > 0.1
    user.type("trial", 501)
    assert title(user).startswith("Trial 501 (not counted): ")
    user.type("m", 300)
    assert not user.control("unlucky").isEnabled()
    user.keys("H")
    assert user.control("unlucky").isEnabled()  # or it would tell the room that no trial failed
    assert "none failed at m = 300" in user.texts("failures")


def test_the_room_guesses_a_hidden_target(user):
    load(user)
    user.press("game")
    user.keys("End")
    assert not user.card("histogram").isVisible()
    assert not [text for text in user.texts("stage") if any(word in text for word in ("target", "error", "learned"))]
    handle = user.place("stage", ("guess", "a"))
    user.drag("stage", handle, QPoint(user.place("stage", [0.95, 0]).x(), handle.y()))
    user.press("game")
    assert f"error {0.95 - user.scene.target[0]:.3g}" in [text.removeprefix("true ") for text in user.texts("stage")]
    user.click("stage", ("guess", "a"), RIGHT)
    assert user.scene.guess is None


def test_each_broken_assumption_is_named(user):
    load(user)
    needs = {"noise": "allows this noise", "test_distribution": "one distribution", "dependence": "independent"}
    for field, words in {**needs, "hole": "in the class"}.items():
        user.choose("assumption", field)
        assert "has lapsed" in user.answer
        assert words in user.answer
        assert user.result.report()["lapsed"] == [field]
        assert field in user.bench.controls.rows
        assert "lapsed_bound" in drawn(user, "failures")
        assert not {"exact", "bound"} & set(user.texts("failures") + user.texts("histogram"))
        assert not [text for text in user.texts("failures") if text.endswith((" 29", " 30"))]
    user.choose("assumption", "none")
    assert "29" in numbers(user.answer)


def test_the_answer_speaks_only_of_the_charts_on_show(user):
    load(user)
    user.choose("charts", "errors")
    assert numbers(user.answer)[-1] == "12.2%"
    assert not user.card("failures").isVisible()
    user.choose("charts", "none")
    assert numbers(user.answer) == ["20", "0.163"]
    assert user.formula.endswith("= 0.163")


def test_a_chance_of_success_typed_for_delta_is_pointed_out_and_fixed(user):
    load(user)
    assert [user.control(name).label.text() for name in ("epsilon", "delta")] == [
        "Error allowed ε",
        "Chance of failure δ",
    ]
    user.type("delta", "95%")
    assert user.answer.endswith("δ is the chance of failure: to be 95% sure, set δ = 5%.")
    user.press("meant_delta")
    assert user.scene.delta == 0.05
    assert "meant_delta" not in user.bench.controls.rows


def test_the_vc_bound_joins_the_chart(user):
    load(user)
    user.press("show_vc_bound")
    assert {"29", "30", "775"} <= {text.split()[-1] for text in user.texts("failures")}
    assert numbers(user.answer)[-1] == "775"


@pytest.mark.parametrize("concept", ["zero-to-a", "rectangle"])
def test_a_hidden_answer_shows_no_error(user, concept):
    load(user, concept=concept)
    user.keys("H")
    assert title(user) == "Trial 10"
    assert drawn(user, "stage") - {"key", "grid"} == {"distribution", "samples", "target", "learned", "strip"}


EXTREMES = [
    {"m": 0, "epsilon": 1, "delta": 1, "trials": 1, "target": [0]},
    {"m": 10_000, "epsilon": 0.0001, "delta": 1e-12, "trials": 2, "target": [1], "guess": [1], "show_vc_bound": True},
    {"target": [0, 0.02], "epsilon": 0.01, "guess": [0, 1], "distribution": "atoms", "test_distribution": "bell"},
    {"target": [0.93, 1], "epsilon": 0.01, "guess": [0.5, 0.5], "distribution": "rising"},
    {"noise": 0.5, "hole": 0.9, "dependence": 1, "test_distribution": "uneven-atoms", "guess": [0]},
    {"target": [0, 1, 0, 1], "guess": [1, 1, 0, 0], "distribution": "uneven-atoms", "show_vc_bound": True},
    {"concept": "rectangle", "hole": 0.5, "dependence": 0.5, "test_distribution": "clusters", "trials": 20},
]


@pytest.mark.parametrize("room", ["small", "presenting"])
def test_nothing_clips_or_overlaps(user, room):
    if room == "small":
        user.resize(1024, 768)
    else:
        user.present()
    for fields in EXTREMES:
        load(user, **fields)
        user.seek(None if room == "small" else 1.3)
        assert user.layout_faults() == [], fields


def test_every_example_is_listed():
    listed = [listing.path for listing in bundled.examples("interval")]
    assert sorted(listed) == sorted(listed[0].parent.glob("interval-*.json"))


def test_the_guess_in_the_lesson_is_kept_and_scored(user):
    user.keys("Ctrl+Shift+M")
    user.window.files.open(next(each.path for each in bundled.lessons() if each.path.stem == "interval"), bundled=True)
    user.settle()
    open_lesson = user.window.open_lesson
    open_lesson.go(next(index for index, step in enumerate(open_lesson.lesson.steps) if "stage.guess" in step.show), 0)
    user.settle()
    user.click("stage", [0.8, 0.6])
    assert (user.scene.guess, user.scene.distribution) == ((0.8,), "uniform")
    handle = user.place("stage", ("guess", "a"))
    user.drag("stage", handle, QPoint(user.place("stage", [0.5, 0]).x(), handle.y()))
    assert not [text for text in user.texts("stage") if "target" in text or "error" in text]
    user.keys("PgDown")
    assert {"your guess  [0, 0.5]", "true error 0.07"} <= set(user.texts("stage"))
    user.keys("PgDown")
    assert "you win, 0.07 against" in user.window.slideshow.text()


@pytest.mark.parametrize("concept", ["zero-to-a", "rectangle"])
def test_whatever_gives_an_answer_away_is_a_part_that_can_be_left_out(user, concept):
    load(user, concept=concept, guess=[0.3] if concept == "zero-to-a" else [0.1, 0.4, 0.1, 0.4], show_vc_bound=True)
    for name in ("stage", "histogram", "failures"):
        user.card(name).plot.show_parts(Visibility(StagedPicture(name, frozenset())))
        user.settle()
        assert set(user.texts(name)) <= {"0", "0.5", "1", "true error", "samples m", "chance of failure"}


def test_the_ghosts_pairs_are_swapped_by_the_button_and_the_player(user):
    user.load(lab="interval", m=40, epsilon=0.2, trial=684, trials=500)
    user.press("ghost")
    assert {"0 mistakes", "4 mistakes"} <= set(user.texts("stage"))
    assert {"5.78%", "6.25%"} <= set(user.texts("ghost_chance"))
    user.press("swap")
    user.wait_until(lambda: not user.bench.playhead.moving)
    assert user.bench.playhead.step == 1
    user.keys("End")
    hits = user.result.quotable(400)["swap_hits"]
    assert any(f"{hits} of 400 swaps" in text for text in user.texts("stage"))
    user.press("next_trial")
    assert user.bench.playhead.step == 0
    user.keys("H")
    assert not any("mistake" in text or "%" in text for text in user.texts("stage") + user.texts("ghost_chance"))


@pytest.mark.parametrize("room", ["small", "presenting"])
def test_nothing_of_the_ghost_clips_or_overlaps(user, room):
    user.resize(1024, 768) if room == "small" else user.present()
    for fields in ({"m": 0}, {"concept": "rectangle"}, {"concept": "interval", "hole": 0.3, "noise": 0.1, "m": 500}):
        user.load(lab="interval", ghost=True, trials=50, **fields)
        user.keys("End")
        assert user.layout_faults() == [], fields
