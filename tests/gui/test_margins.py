"""The Margins lab, by mouse and keys."""

import pytest

from shatterlab.engine.data import editing
from shatterlab.engine.lessons import lessonfile
from shatterlab.gui.widgets.theme import look

FOUR = {"points": [[0, 0], [2, 2], [2, 0], [3, 0]], "labels": [-1, -1, 1, 1], "features": ["x", "y"]}


@pytest.fixture
def four(user):
    user.load(lab="margins", data=FOUR, view=[-1, 5, -1.5, 3])
    look.motion = False
    return user


def test_only_a_support_vector_moves_the_boundary(four):
    assert {"γ = 0.707", "α = 1", "α = 0.5"} <= set(four.texts("stage"))
    four.drag("stage", [3, 0], [4.5, 0])
    assert four.scene.data.points[3, 0] > 4 and four.result.report()["weights"] == [1, -1]
    four.drag("stage", [2, 0], [3, -1])
    assert four.result.report()["margin"] == pytest.approx(2**0.5, abs=0.02)
    four.tab_to("stage", "selected")
    before = four.result.report()["margin"]
    four.keys("Up")
    assert four.result.report()["margin"] < before


def test_overlap_is_explained_and_a_soft_margin_mends_it(four):
    four.double_click("stage", [0, 0])
    four.double_click("stage", [2, 0])
    assert four.result.report()["status"] == "inseparable" and "clash" in four.texts("stage")
    four.press("soft")
    four.type("c", 0.5)
    assert (four.result.scene.c, four.result.report()["status"]) == (0.5, "solved")
    four.press("soft")
    four.choose("kernel", "polynomial")
    assert (four.scene.c, four.result.report()["status"]) == (None, "solved")
    four.press("soft")
    assert four.scene.c == 0.5


def test_the_player_leaves_out_each_point(four):
    four.keys("Right")
    assert "left out: right" in four.texts("stage")
    four.click("leave-one-out", [2, 1.5])
    assert "left out: wrong" in four.texts("stage") and four.result.quotable(2)["errors_so_far"] == 1
    four.keys("End")
    assert four.card("leave-one-out").title.text() == "2 leave-one-out errors ≤ 3 support vectors"


def test_the_charts_choose_c_and_g(four):
    four.choose("chart", "c")
    four.click("c", [0.1, 0.5])
    assert four.scene.c == pytest.approx(0.1, rel=0.1)
    four.choose("chart", "g")
    four.tab_to("g", "value")
    four.keys("Right")
    assert (four.scene.kernel, four.scene.g) == ("gaussian", 2)
    four.choose("kernel", "linear")
    assert four.scene.chart == "c"


def test_another_line_has_less_margin_and_the_opening_points_come_back(user):
    user.go("margins")
    opening = user.scene
    user.press("compare")
    assert user.scene.turn == 18 and 0 < user.result.comparison.margin < user.result.report()["margin"]
    assert f"{user.result.comparison.margin:.3g}" in user.answer
    user.type("turn", 80)
    assert user.result.comparison.margin is None
    user.press("compare")
    user.choose("preset", "breast-cancer")
    assert user.scene.standardise and user.result.report()["train_error"] == 0
    user.choose("preset", "two-groups")
    assert user.scene == opening


def test_a_hidden_answer_leaves_only_the_points(four):
    four.keys("H")
    assert {part.name for part in four.card("stage").plot.record.parts} == {"points"}
    four.keys("Right")
    assert "left out" in four.texts("stage")


def test_a_slide_draws_slack_back_to_the_margin_boundary_and_names_the_scores_that_it_lights(user):
    data = {
        "points": [[-1, 0], [-1, 2], [1, 0], [1, 2], [-0.5, 1]],
        "labels": [-1, -1, 1, 1, 1],
        "features": ["x", "y"],
    }
    scene = {"lab": "margins", "data": data, "c": 0.5, "view": [-2, 2, -1, 3]}
    step = {
        "scene": scene,
        "hide": ["stage.forces", "stage.margin"],
        "lines": [{"text": "Boundaries", "light": ["stage.street"]}],
    }
    user.window.open_lesson.begin(lessonfile.parse({"format": 2, "lesson": "", "steps": [step]}))
    user.settle()
    plot, report = user.card("stage").plot, user.result.report()
    edge, image = (1 - report["offset"]) / report["weights"][0], plot.grab().toImage()
    amber = [image.pixelColor(plot.position_of(edge + way, 1)) == look.ink("error") for way in (-0.1, 0.1)]
    assert (amber, "slack" in user.texts("stage"), "score +1" in user.texts("stage")) == ([True, False], True, False)
    user.keys("PgDown")
    assert {"score +1", "score −1"} <= set(user.texts("stage"))


@pytest.mark.parametrize("kernel", ["linear", "gaussian"])
def test_the_picture_holds_still_when_the_fresh_answer_follows_the_warm_one(user, kernel):
    user.load(lab="margins", data={"preset": "moons", "size": 210}, kernel=kernel, c=1)
    row, shown = user.result.findings.machine.support[0], []
    start = user.result.findings.data.x[row]
    user.bench.runner.produced.connect(
        lambda result: shown.append((result, user.card("stage").grab().toImage(), user.answer, user.position))
    )
    user.bench.document.edit(editing.move(user.scene, row, *(start + 0.05)))
    user.settle()
    (warm, *first_look), (fresh, *last_look) = shown[0], shown[-1]
    assert warm.findings.machine is not fresh.findings.machine and first_look == last_look
