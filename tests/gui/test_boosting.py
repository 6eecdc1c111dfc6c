"""The Boosting lab, by mouse and keys."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor

from shatterlab.engine import scenefile
from shatterlab.gui.widgets.theme import look

TEN = {"preset": "ten-points"}


@pytest.fixture
def ten(user):
    user.load(lab="boosting", data=TEN, rounds=3)
    look.motion = False
    return user


def title(user, card="stage"):
    return user.card(card).title.text()


def near(user, place, reach=30):
    plot = user.card("stage").plot
    centre, image = plot.position_of(*place), plot.grab().toImage()
    offsets = range(-reach, reach + 1)
    return [image.pixel(centre + QPoint(dx, dy)) for dx in offsets for dy in offsets]


def area(user, place, role):
    """Pixels of a role's colour around a point."""
    return near(user, place).count(look.color(role).rgb())


def leans_positive(user, place):
    color = QColor(near(user, place, 0)[0])
    return color.blue() > color.red()


def test_it_opens_on_a_finished_run(user):
    user.go("boosting")
    assert "the vote of 40 rules gets 0 wrong." in user.answer
    assert {"training", "test", "ΠZ", "exp(−2Σγ²)"} <= set(user.texts("errors"))
    user.type("rounds", 7)
    assert user.position == "Round 7 of 7 · vote"
    user.choose("preset", "square")
    assert "true" in user.texts("errors")
    assert "bound" in user.texts("edges")


def test_a_round_plays_in_four_phases(ten):
    ten.keys("Home", "Right")
    assert (ten.position, title(ten)) == ("Round 1 of 3 · pick a rule", "Rule 1 says + if x > 2.5, else −")
    assert area(ten, (7, 8), "error") == 0
    ten.keys("Right")
    assert "wrong on 3 points, which hold 30% of the weight" in ten.answer
    assert ("30.0%" in ten.texts("stage"), "α = ?" in ten.texts("rules")) == (True, True)
    assert area(ten, (10, 2), "error") > 0 == area(ten, (1, 5), "error")
    ten.keys("Right")
    assert ("50.0%" in ten.texts("stage"), "0.42" in ten.texts("rules"), "0.424" in ten.formula) == (True, True, True)
    ten.keys("Right")
    assert ten.answer == "The vote of 1 rule gets 3 of 10 points wrong."
    ten.keys("End")
    assert [leans_positive(ten, place) for place in ((0, 2), (5, 2), (8, 4), (11, 10))] == [False, True, False, True]


def test_area_is_weight_all_through_the_reweighting(ten):
    look.motion = True
    for position, ratio in ((1, 1), (2.5, (1 + 5 / 3) / (1 + 5 / 7)), (3, 7 / 3)):
        ten.seek(position)
        assert area(ten, (10, 2), "negative") / area(ten, (1, 5), "negative") == pytest.approx(ratio, rel=0.12)


def test_the_phases_rules_and_charts_move_the_player(ten):
    ten.click("rules", 2)
    assert ten.position == "Round 2 of 3 · vote"
    ten.click("stage", "mark mistakes")
    assert ten.position == "Round 2 of 3 · mark mistakes"
    ten.click("errors", [3, 0.5])
    assert ten.position == "Round 3 of 3 · vote"
    ten.click("edges", "table")
    assert {"+ if x ≤ 6.5", "0.2143", "0.6496", "0.8207"} <= set(ten.texts("table"))
    ten.click("table", 1)
    ten.tab_to("table", "rows")
    ten.keys("Down")
    assert ten.position == "Round 2 of 3 · vote"
    ten.click("errors", "log")
    assert (ten.scene.scale, "1 point" in ten.texts("errors")) == ("log", True)


def test_a_click_on_a_point_shows_its_history_and_undo_takes_it_back(ten):
    ten.click("stage", [3, 1])
    assert title(ten, "point") == "Point 3 ●: +0.42 +0.65 −0.92 = +0.15, right"
    assert "0.167" in ten.texts("point")
    ten.keys("Ctrl+Z")
    assert (ten.scene.point, ten.bench.panel.editor.selected, ten.card("point").isVisible()) == (None, None, False)


def test_the_run_follows_a_dragged_point_and_the_player_stays(ten):
    ten.seek(2)
    ten.drag("stage", [10, 2], [0.5, 2])
    assert "wrong on 2 points" in ten.answer
    assert ten.scene.chart == "errors"
    ten.keys("Ctrl+Z")
    assert "wrong on 3 points" in ten.answer
    ten.choose("preset", "rings")
    assert ten.position == "Round 3 of 3 · vote"


def test_drawing_from_nothing_passes_through_the_degenerate_cases(ten):
    ten.choose("preset", "blank")
    assert "no points" in ten.answer
    ten.click("stage", [0.2, 0.5])
    assert "same label" in ten.answer
    ten.choose("tool", "minus")
    ten.click("stage", [0.8, 0.5])
    assert "decides alone" in ten.answer
    ten.drag("stage", [0.1, 0.2], [0.3, 0.2])
    assert ten.result.history.data.rows > 6
    assert ten.layout_faults() == []


def test_being_the_weak_learner_by_mouse(ten):
    ten.press("own")
    assert ten.position == "Round 1 · your turn"
    ten.drag("stage", "stump", [3.3, 10])
    assert title(ten) == "Your stump says + if x > 3.5, else −"
    assert "40% of the weight. The best stump has 30%" in ten.answer
    ten.click("stage", "swap")
    assert "worse than chance" in ten.answer
    ten.bench.playhead.speed = 16
    ten.click("stage", "commit")
    ten.wait_until(lambda: not ten.bench.playhead.moving)
    ten.settle()
    assert (ten.position, ten.texts("rules")) == ("Round 2 · your turn", ["0.20*"])
    assert ten.result.report()["rounds"][0]["rule"]["text"] == "+ if x > 3.5"
    ten.press("forget")
    assert (ten.scene.choices, ten.position) == ((), "Round 1 · your turn")


def test_being_the_weak_learner_by_keyboard(ten):
    ten.load(lab="boosting", data=TEN, rounds=3, draft={"threshold": 3.5})
    ten.tab_to("stage", "stump")
    ten.keys("Left")
    assert "as little as the best stump" in ten.answer
    ten.keys("Up", "Up", "Return")
    assert title(ten) == "Your stump says + if y ≤ 6.5, else −"
    ten.tab_to("stage", "commit")
    ten.keys("Return")
    assert [(stump.round, stump.feature, stump.threshold) for stump in ten.scene.choices] == [(1, 2, 6.5)]
    ten.choose("preset", "moons")
    assert (ten.scene.choices, ten.scene.draft, ten.message) == ((), None, "")


def test_hiding_the_answer_keeps_your_error_but_not_the_best(ten):
    ten.press("own")
    assert "best" in ten.texts("stage")
    ten.keys("H")
    assert "best" not in ten.texts("stage")
    assert any(text.endswith("%") for text in ten.texts("stage"))
    ten.keys("Right", "Right")
    assert not any(text.endswith("%") for text in ten.texts("stage"))


def test_many_features_show_no_untrue_boundary(user):
    user.load(lab="boosting", data={"preset": "breast-cancer"}, rounds=5, drawn=[1, 2])
    assert "2 of 30 features" in user.card("stage").note.text()
    assert set(near(user, (26, 12), 3)) == {look.color("card").rgb()}
    user.seek(1)
    assert "not in this view" in title(user)
    user.choose("across", user.result.history.rounds[0].rule.feature)
    assert title(user).startswith("Rule 1 says + if worst radius > 16.795")
    assert "not in this view" not in title(user)
    assert leans_positive(user, (33, 12))


def test_the_ntu_table_in_the_window(user, real_tables):
    files = {"data": {"file": "hw2_adaboost_train.dat"}, "test": {"file": "hw2_adaboost_test.dat"}}
    user.window.show_scene(scenefile.parse({"lab": "boosting", **files, "rounds": 300, "chart": "table"}, real_tables))
    user.settle()
    assert "the vote of 300 rules gets 0 wrong. Test error: 13.2%." in user.answer
    assert "All 100 rows are used" in user.card("notes").note.text()
    user.seek(4)
    assert {"0.2400", "0.5763", "0.8542"} <= set(user.texts("table"))


def test_the_heaviest_points_of_a_large_table_are_drawn(user):
    points = np.random.default_rng(0).random((30_000, 2))
    points[1] = 2, 0.5
    labels = np.where(points[:, 0] > 0.5, 1, -1)
    labels[1] = -1
    user.load(lab="boosting", data={"points": points.tolist(), "labels": labels.tolist()}, rounds=1)
    assert area(user, (2, 0.5), "negative") > 1000


SCENES = [
    {"chart": "point"},
    {"data": {"preset": "square"}, "noise": 0.2, "rounds": 300, "scale": "log-rounds"},
    {"data": {"preset": "breast-cancer"}, "weak_learner": "tree-3", "rounds": 3, "chart": "table"},
    {"data": {"preset": "rings"}, "weak_learner": "line", "scale": "log", "chart": "margins"},
    {"data": {"preset": "xor-corners"}, "draft": {"threshold": 0.5}},
    {"data": TEN, "rounds": 2, "choices": [{"threshold": 99}], "draft": {"threshold": 0}},
    {"data": {"points": [[-1.79e308], [1.79e308]], "labels": [-1, 1]}, "chart": "point"},
]


@pytest.mark.parametrize("size", [(1024, 768), (1600, 900), None], ids=["small", "usual", "presenting"])
def test_nothing_clips_or_overlaps(user, size):
    user.resize(*size) if size else user.present()
    for fields in SCENES:
        user.load(lab="boosting", **fields)
        for position in (None, 0, 2.5):
            user.seek(position)
            assert user.layout_faults() == [], (fields, position)


def test_hiding_the_answer_takes_the_rings_off_the_votes_mistakes(ten):
    ten.seek(4)
    assert area(ten, [7, 8], "error") > 0
    ten.keys("H")
    assert area(ten, [7, 8], "error") == 0


def test_the_points_fill_the_stage_of_a_small_window(user):
    user.resize(1024, 768)
    user.go("boosting")
    canvas, view = user.card("stage").plot.canvas, user.result.history.data.view
    used = canvas.rectangle(view.x0, view.y0, view.x1, view.y1)
    assert used.width() * used.height() > 0.8 * canvas.width * canvas.height
    assert user.layout_faults() == []


@pytest.mark.parametrize("lab", ["boosting", "forests"])
def test_a_selected_point_keeps_its_shape(user, lab):
    user.load(lab=lab, data=TEN)
    user.seek(0)
    for place, least, most in (((10, 2), 1.25, 1.45), ((5, 4), 0.95, 1.15)):  # a square, and a circle
        user.click("stage", list(place))
        if lab == "boosting":
            user.choose("chart", "errors")  # takes the point's name away
        user.tab_to("stage", "selected")
        dark = np.array([QColor(pixel).lightness() < 90 and QColor(pixel).hsvSaturation() < 150
                         for pixel in near(user, place, 34)])  # fmt: skip
        across, down = np.argwhere(dark.reshape(69, 69)).T - 34
        assert least < np.hypot(across, down).max() / np.abs(across).max() < most
