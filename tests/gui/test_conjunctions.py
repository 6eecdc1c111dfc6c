import numpy as np
import pytest
from PySide6.QtCore import QPoint

from shatterlab.gui.widgets.theme import look
from tests.gui.driver import RIGHT
from tests.shown import drawn, numbers


def load(user, **fields):
    user.load(**{"lab": "conjunctions", "trials": 2000, **fields})


def title(user):
    return user.card("stage").title.text()


def cell(user, lane, variable):
    area = user.card("stage").plot.find_spot((lane, "lane")).area
    across = area.left() + (variable - 0.5) / user.scene.n * area.width()
    return QPoint(round(across * look.scale), round(area.center().y() * look.scale))


def test_it_opens_on_a_learner_with_bad_literals_left(user):
    user.go("conjunctions")
    assert numbers(user.answer)[-3:] == ["42", "70", "140"]
    assert {"bad above\n0.005", "0.125", "4 literals", "mistake"} <= set(user.texts("stage"))
    assert numbers(user.card("stage").note.text())[-2:] == ["0.188", "0.25"]
    assert user.card("histogram").isVisible() and user.card("failures").isVisible()
    user.choose("chart", "error")
    assert {"total harm 0.25", "true error 0.188"} <= set(user.texts("error"))
    user.bench.setFocus()
    user.keys("Home")
    assert (numbers(title(user)), numbers(user.position)) == (["1", "20"], ["0", "20"])
    user.keys("Right")
    assert title(user) == "Trial 1: example 1 is negative, and changes nothing"
    user.keys("Right")
    assert title(user) == "Trial 1: example 2 is positive, and strikes out 10 literals"
    assert "10 literals" in user.texts("stage")


def test_clicks_and_keys_change_the_target(user):
    load(user)
    for target in ((1, -3, 5), (1, -3, -5), (1, -3)):
        user.click("stage", cell(user, "target", 5))
        assert user.scene.target == target
    user.bench.setFocus()
    user.tab_to("stage", "target")
    user.keys("Left", "Return")
    assert user.scene.target == (1, -3, 4)
    assert "true on 12.5%" in user.texts("stage")
    user.type("target", "x2 and not x7")
    assert user.control("target").entry.text() == "x₂ ∧ ¬x₇"
    user.type("target", "11")
    assert user.message.startswith("target:") and user.scene.target == (2, -7)
    user.press("monotone")
    user.type("n", 5)
    assert (user.scene.target, user.message) == ((2,), "")


def test_a_chance_is_dragged_in_one_step_of_undo_or_moved_by_keys(user):
    load(user, n=4)
    start = cell(user, "chance", 1)
    user.drag("stage", start, start - QPoint(0, 42))
    assert user.scene.q == (0.8, 0.5, 0.5, 0.5)
    assert {"0.8", "true on 40%"} <= set(user.texts("stage"))
    user.keys("Ctrl+Z")
    assert user.scene.q == 0.5
    user.bench.setFocus()
    user.tab_to("stage", "chance")
    user.keys("Right", "Down", "Down")
    assert user.scene.q == (0.5, 0.4, 0.5, 0.5)
    user.type("q", 0.7)
    assert user.scene.q == 0.7


def test_a_typed_example_arrives_next_and_can_be_changed(user):
    load(user, n=4, m=5, chart="error")
    user.keys("Home")
    user.type("example", "1101")
    assert (user.position, user.card("stage").note.text()) == ("Example 1 of 6", "h = x₁ ∧ x₂ ∧ ¬x₃ ∧ x₄")
    user.type("example", "10 01")
    assert title(user) == "Trial 1: example 2 is positive, and strikes out x₂"
    user.click("stage", cell(user, ("example", 1), 3))
    assert title(user) == "Trial 1: example 2 is negative, and changes nothing"
    user.type("example", "101")
    assert "101" in user.message and len(user.scene.examples) == 2
    user.click("stage", cell(user, ("example", 0), 1), RIGHT)
    assert [example.bits for example in user.scene.examples] == ["1011"]


def test_forced_mistakes_stop_at_the_bound(user):
    look.motion = False
    load(user, n=3, target=[], m=0, chart="mistakes")
    for _ in range(5):
        user.press("force")
    assert numbers(user.card("mistakes").title.text()) == ["4", "4"]
    assert user.message and len(user.scene.examples) == 4
    user.press("clear")
    assert user.result.steps == 0


def test_a_bar_replays_a_trial_with_its_error(user):
    load(user, chart="histogram", examples=[{"bits": "1001101110"}])
    user.click("histogram", [0.2175, 0.01])
    user.choose("chart", "error")
    assert user.scene.examples == ()
    assert "true error 0.219" in user.texts("error")
    assert user.result.evidence.errors[user.scene.trial - 1] == 7 / 32


def test_the_charts_move_the_player_and_choose_m(user):
    load(user, chart="error")
    user.click("error", [11, 0.2])
    assert user.bench.playhead.step == 11
    user.keys("Shift+Left")
    assert user.bench.playhead.step == 2
    user.choose("chart", "needed")
    assert {"42", "140", "1,199"} <= set(user.texts("needed"))
    user.click("needed", "Exactly, for this target on these bits")
    assert user.scene.m == 42
    user.click("needed", "Exactly, for a hard problem")
    assert user.scene.target == () and user.result.report()["m_exact"] == user.scene.m == 70


def test_a_table_shows_the_row_that_no_conjunction_can_reject(user):
    rows = [[0, 0], *[[0, 1]] * 40, [1, 0]]
    load(user, data={"points": rows, "labels": [0, *[1] * 41], "features": ["<b>hot", "wet"]})
    assert not user.result.fits and numbers(user.answer) == ["42", "1"]
    assert {"<b>hot", "negative: accepted"} <= set(user.texts("stage")) and "target" not in drawn(user, "stage")
    assert set(user.bench.panel.available()) == {"stage", "mistakes"}
    for arrange in (lambda: None, lambda: user.resize(1024, 768)):
        arrange()
        assert user.layout_faults() == []
    user.seek(41)
    assert "not <b>hot and wet" in user.answer and numbers(user.answer)[0] == "41"
    user.press("untable")
    assert user.bench.playhead.step == 20 and "target" in drawn(user, "stage")


@pytest.mark.parametrize("fields", [{}, {"n": 4}, {"n": 50, "q": 0.9}])
def test_each_bound_is_named_on_its_own_curve(user, fields):
    load(user, trials=50, chart="failures", **fields)
    for size in ((1600, 900), (1024, 768)):
        user.resize(*size)
        assert user.layout_faults() == []
        plot, curves = user.card("failures").plot, user.result.evidence.curves
        areas = dict(plot.record.texts)
        for name, chances in (("bad literals", curves.bound), ("Occam", curves.others[0][1])):
            across, down = plot.canvas.pixels(curves.sizes, chances)
            assert areas[name].left() < np.interp(areas[name].center().y(), down, across) < areas[name].right()


def test_only_the_mistakes_can_be_kept_in_view(user):
    load(user)
    assert "2" not in user.texts("stage")
    user.press("only_mistakes")
    assert {"2", "11", "20"} <= set(user.texts("stage")) and "negative" not in user.texts("stage")
    user.keys("H")
    assert not {"2", "11"} & set(user.texts("stage"))


@pytest.mark.parametrize("n", [10, 60])
def test_a_hidden_answer_shows_nothing_of_the_target(user, n):
    pictures = []
    user.go("conjunctions")
    user.keys("H")
    for target in ([1, -3], [2]):
        load(user, n=n, m=0, target=target)
        pictures.append((user.card("stage").grab().toImage(), user.control("target").entry.text()))
    assert pictures[0] == pictures[1]


@pytest.mark.parametrize("n", [3, 13, 24, 100])
def test_nothing_clips_from_few_variables_to_many(user, n):
    for arrange in (lambda: None, lambda: user.resize(1024, 768), user.present):
        arrange()
        for fields in ({"q": 0.93, "chart": "needed"}, {"monotone": True, "m": 2000, "chart": "mistakes"}):
            load(user, n=n, trials=50, **fields)
            for position in (0, 11.15, None):
                user.seek(position)
                assert user.layout_faults() == [], (fields, position)
