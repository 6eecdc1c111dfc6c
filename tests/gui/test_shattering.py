import json
import re
import threading

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from shatterlab.engine import labs
from shatterlab.engine.families import FAMILIES
from shatterlab.engine.families.convex_sets import on_circle
from shatterlab.engine.families.half_planes import HalfPlanes
from shatterlab.engine.lab import last
from shatterlab.engine.labs.shattering.labeling_table import LabelingTable
from shatterlab.engine.labs.shattering.scene import ShatteringScene
from shatterlab.engine.lessons.beats import Staging
from shatterlab.gui.export.snapshot import Framing, Snapshot
from shatterlab.gui.panels.shattering import wall
from shatterlab.gui.widgets.theme import look
from tests.gui.driver import LEFT, PLAIN, RIGHT
from tests.shown import numbers

TRIANGLE = [[-4, -3], [4, -2], [-1, 4]]
SIXTEEN = [[float(x), float(y)] for x, y in on_circle(16)]


@pytest.fixture
def user(user):
    user.go("shattering")
    return user


def load(user, **fields):
    user.load(lab="shattering", **fields)


def title(user, card="stage"):
    return user.card(card).title.text()


def counts(user):
    """How many labelings are realisable, and of how many. The answer on the screen must say so too."""
    count, total = user.result.labelings.count, user.result.labelings.total
    assert {f"{count:,}", f"{total:,}"} <= set(user.answer.split())
    return count, total


def verdict(user):
    """Which of the two kinds of proof the stage has drawn."""
    user.window.grab()
    return {part.name for part in user.card("stage").plot.record.parts} & {"witness", "certificate"}


def conflict(user):
    """The + points and the − points of the certificate that heads the stage."""
    found = user.result.report()["certificate"]
    assert verdict(user) == {"certificate"} and found["claim"] in title(user)
    return "".join(found["positives"]), "".join(found["negatives"])


def tile(user, column, row, columns=4, rows=4):
    area = user.card("wall").plot.find_spot("wall").area
    place = area.topLeft() + QPointF(area.width() * (column + 0.5) / columns, area.height() * (row + 0.5) / rows)
    return (place * look.scale).toPoint()


def growth_figures(user):
    """All the labelings, n, this set's count, the best set's, and Sauer's bound."""
    return [int(figure.replace(",", "")) for figure in re.findall(r"\d[\d,]*", user.card("growth").note.text())]


def test_it_opens_on_a_crossing(user):
    assert counts(user) == (14, 16)
    assert title(user) == "Impossible: the segment A–C crosses the segment B–D"
    assert {"A", "B", "C", "D", "+", "−"} <= set(user.texts("stage"))
    assert growth_figures(user) == [16, 4, 14, 14, 15]


def test_points_are_flipped_added_dragged_and_removed_and_each_is_one_undo(user):
    scenes = [user.scene]
    user.click("stage", ("point", 1))
    assert (user.scene.labeling, verdict(user)) == ("+++-", {"witness"})
    scenes.append(user.scene)
    user.drag("stage", ("point", 3), [1.2, -0.9])
    assert user.scene.points[3] == (1, -1)
    assert conflict(user) == ("ABC", "D")
    scenes.append(user.scene)
    user.double_click("stage", [-3.1, 4.8])
    assert (user.scene.points[4], user.scene.labeling) == ((-3, 5), "+++-+")
    scenes.append(user.scene)
    user.click("stage", ("point", 0), RIGHT)
    assert (user.scene.points[0], user.scene.labeling) == ((3, -4), "++-+")
    for scene in reversed(scenes):
        user.keys("Ctrl+Z")
        assert user.scene == scene


def test_a_point_cannot_leave_the_stage_and_may_land_on_another(user):
    user.drag("stage", ("point", 0), QPoint(-400, 2000))
    assert user.scene.points[0] == (-6, -6)
    user.drag("stage", ("point", 0), [3, -4])
    assert conflict(user) == ("A", "B")
    assert user.layout_faults() == []


def test_a_tile_is_chosen_by_a_click_and_the_player_walks_on_from_it(user):
    user.click("wall", tile(user, 1, 0))
    assert (user.scene.labeling, user.position) == ("-+++", "Labeling 2 of 16")
    user.keys("Right")
    assert user.position == "Labeling 3 of 16"
    user.click("wall", tile(user, 1, 0))
    assert user.position == "Labeling 2 of 16"
    user.keys("Right")
    user.drag("stage", ("point", 0), [-5, 0])
    assert (user.scene.labeling, user.position) == ("+-++", "Labeling 3 of 16")


def test_the_wall_is_filtered_and_paged(user):
    user.press("only_impossible")
    assert title(user, "wall") == "The impossible labelings"
    user.keys("Home")
    assert title(user) == "Impossible: the segment B–D crosses the segment A–C"
    load(user, points=SIXTEEN, labeling="+" * 16)
    (first_page,) = user.texts("wall")
    assert first_page.startswith("1 to ") and first_page.endswith(" of 65,536")
    place, down = QPointF(tile(user, 1, 1)), QPoint(0, -120)
    wheel = QWheelEvent(
        place, place, QPoint(), down, Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
    )
    QApplication.sendEvent(user.card("wall").plot, wheel)
    user.settle()
    assert user.texts("wall")[0].startswith(f"{int(first_page.split()[2]) + 1} to ")
    user.drag("wall", "pages", QPoint(0, 3000))
    assert user.position == "Labeling 65,536 of 65,536"
    assert len(user.result.labelings.verdicts) < 1000


def test_proofs_are_made_in_a_worker_and_leave_the_result_as_it_was(user, monkeypatch):
    threads, judge, drawn = set(), LabelingTable.verdicts_on, []
    monkeypatch.setattr(wall, "_draw_witnesses", lambda canvas, placed, *rest: drawn.append(list(placed)))
    monkeypatch.setattr(
        LabelingTable, "verdicts_on", lambda *given: threads.add(threading.current_thread()) or judge(*given)
    )
    load(user, family="convex-sets", points=SIXTEEN, labeling="+" * 16)
    came_with = set(user.result.labelings.verdicts)
    user.seek(40_000)
    user.window.grab()  # the wall asks for its page as it is painted
    user.settle()
    assert verdict(user) == {"witness"} and all(shape.areas for shape, *_ in drawn[-1])
    assert threads and threading.main_thread() not in threads
    assert set(user.result.labelings.verdicts) == came_with


def test_a_seventeenth_point_is_refused(user):
    load(user, points=SIXTEEN)
    user.double_click("stage", [0, 0])
    assert user.message == "The limit is 16 points. Remove one first."
    user.type("count", 17)
    assert user.message == "Points: should be a whole number from 0 to 16, not 17"
    assert len(user.scene.points) == 16


def test_a_dragged_point_does_not_wait_for_its_verdict(user, monkeypatch):
    load(user, points=SIXTEEN)
    plot, release, labelings = user.card("stage").plot, threading.Event(), HalfPlanes.labelings
    monkeypatch.setattr(HalfPlanes, "labelings", lambda *arguments: release.wait(60) and labelings(*arguments))
    assert verdict(user) == {"certificate"}
    QTest.mousePress(plot, LEFT, PLAIN, user.place("stage", ("point", 0)))
    QTest.mouseMove(plot, user.place("stage", [0, 0]))
    user.window.grab()
    arrived, said = user.place("stage", ("point", 0)) - user.place("stage", [0, 0]), title(user)
    release.set()
    assert (arrived.manhattanLength(), said) == (0, "Checking…")
    QTest.mouseRelease(plot, LEFT, PLAIN, user.place("stage", [0, 0]))
    user.settle()
    assert verdict(user) == {"certificate"}


def test_the_lecture_by_mouse(user):
    user.choose("family", "intervals")
    assert counts(user) == (7, 8) and conflict(user) == ("AC", "B")
    user.type("count", 2)
    assert counts(user) == (4, 4)
    user.choose("family", "half-planes")
    user.click("stage", ("arrangement", "triangle"))
    assert counts(user) == (8, 8)
    user.drag("stage", ("point", 1), [2, -3])
    user.drag("stage", ("point", 2), [5, -3])
    assert counts(user) == (6, 8) and user.result.dimension.exact == 3
    user.choose("family", "rectangles")
    user.click("stage", ("arrangement", "square"))
    assert counts(user) == (10, 16)
    user.click("stage", ("arrangement", "diamond"))
    assert counts(user) == (16, 16)
    user.double_click("stage", [1, 1])
    user.press("why")
    assert conflict(user)[1] == "E"
    user.press("why")
    user.choose("family", "half-planes")
    user.click("stage", ("arrangement", "circle"))
    user.type("count", 10)
    assert growth_figures(user) == [1024, 10, 92, 92, 176]
    user.choose("family", "sine")
    user.type("count", 10)
    user.type("labeling", "-++++++++-")
    assert user.card("stage").note.text().endswith("w = 1,027π.")


def tab_to_control(user, name):
    controls = user.bench.controls
    for _ in range(60):
        target, focus = controls.more if name == "more" else controls.rows[name], QApplication.focusWidget()
        if target is focus or target.isAncestorOf(focus):
            return
        user.keys("Tab")
    raise AssertionError(f"Tab never reaches {name!r}")


def choose_class_by_key(user, family):
    tab_to_control(user, "family")
    steps = list(FAMILIES).index(family) - list(FAMILIES).index(user.scene.family)
    user.keys(*["Down" if steps > 0 else "Up"] * abs(steps))
    assert user.scene.family == family


def type_by_key(user, name, text):
    tab_to_control(user, name)
    user.keys("Ctrl+A")
    QTest.keyClicks(QApplication.focusWidget(), text)
    user.keys("Return")


def enter_on(user, card, key):
    user.tab_to(card, key)
    user.keys("Return")


def test_the_lecture_by_keyboard_alone(user):
    choose_class_by_key(user, "intervals")
    type_by_key(user, "count", "2")
    assert counts(user) == (4, 4)
    type_by_key(user, "count", "3")
    assert counts(user) == (7, 8)
    user.tab_to("wall", "tile")
    user.keys("Left")
    assert verdict(user) == {"witness"}
    user.keys("Right")
    assert conflict(user) == ("AC", "B")

    choose_class_by_key(user, "half-planes")
    enter_on(user, "stage", ("arrangement", "triangle"))
    assert counts(user) == (8, 8)
    user.tab_to("stage", ("point", 1))
    user.keys("Down", "Tab", *["Down"] * 7)
    assert counts(user) == (6, 8) and user.result.dimension.exact == 3
    user.keys(*["Up"] * 7)

    enter_on(user, "stage", "board")
    assert counts(user) == (14, 16)
    tab_to_control(user, "why")
    user.keys("Space")
    assert conflict(user) == ("ABC", "D")
    user.tab_to("stage", ("point", 3))
    user.keys(*["Right"] * 4)
    assert [len(side) for side in conflict(user)] == [2, 2]
    tab_to_control(user, "why")
    user.keys("Space")

    choose_class_by_key(user, "rectangles")
    enter_on(user, "stage", ("arrangement", "square"))
    assert counts(user) == (10, 16)
    user.keys("Tab", "Return")
    assert counts(user) == (16, 16)
    enter_on(user, "stage", "board")
    user.keys("Return", "Shift+Tab", "Return", "Shift+Tab", "Shift+Tab", "Return")
    assert conflict(user) == ("ABCD", "E")

    choose_class_by_key(user, "half-planes")
    enter_on(user, "stage", ("arrangement", "circle"))
    type_by_key(user, "count", "10")
    assert growth_figures(user) == [1024, 10, 92, 92, 176]

    choose_class_by_key(user, "sine")
    type_by_key(user, "count", "10")
    tab_to_control(user, "more")
    user.keys("Space")
    type_by_key(user, "labeling", "-++++++++-")
    assert user.card("stage").note.text().endswith("w = 1,027π.")
    assert user.result.dimension.infinite


def test_the_stage_and_the_wall_by_keyboard(user):
    user.tab_to("stage", ("arrangement", "line"))
    user.keys("Return")
    assert conflict(user) == ("AC", "B")
    user.tab_to("stage", ("point", 1))
    user.keys("Up")
    assert (user.scene.points[1], verdict(user)) == ((0, 1), {"witness"})
    user.keys("Return")
    assert user.scene.labeling == "+++"
    user.keys("Shift+Tab", "Shift+Tab", "Return", "Down")
    assert user.scene.points[3] == (0, -1)
    user.keys("Delete", "Delete")
    assert len(user.scene.points) == 2
    user.tab_to("wall", "tile")
    user.keys("Right", "Down")
    assert user.scene.labeling == "--"


def test_the_largest_shattered_subset_is_named(user):
    load(user, family="convex-sets")
    user.press("show_subset")
    assert "Largest shattered subset: A, B, C and D" in user.texts("stage")


def test_the_proof_makes_up_the_users_points_and_follows_them(user):
    load(user, points=TRIANGLE)
    user.press("why")
    assert [title(user, card) for card in ("wall", "argument")] == [
        "1. Some set of 3 points is shattered",
        "2. No set of 4 points is shattered",
    ]
    assert user.scene.points[:3] == ((-4, -3), (4, -2), (-1, 4))
    user.drag("stage", ("point", 3), [0, 0])
    assert conflict(user) == ("ABC", "D")
    user.drag("stage", ("point", 3), [5, 5])
    assert [len(side) for side in conflict(user)] == [2, 2]
    user.keys("Home", "Right")
    assert numbers(title(user)) == ["2", "8"]


def test_the_game_by_mouse(user):
    load(user, points=TRIANGLE)
    user.press("game")
    user.click("turns", "go")
    labelings, mask = user.result.chosen
    assert user.result.mistakes
    (a, b), offset = labelings.verdicts[mask].witness.normal, labelings.verdicts[mask].witness.offset
    foot = [float(offset * a / (a * a + b * b)), float(offset * b / (a * a + b * b))]
    user.drag("stage", ("handle", 0), foot)
    user.drag("stage", ("handle", 1), [x + 3 * way / max(abs(a), abs(b)) for x, way in zip(foot, (a, b), strict=True)])
    assert user.result.mistakes == ()
    user.click("turns", "go")
    assert user.answer == (
        "Right: your hypothesis fits. Every labeling of your set can be realised, so the VC dimension is at least 3."
    )
    user.click("turns", "go")
    user.double_click("stage", [0, 0])
    user.click("turns", "go")
    user.click("turns", "give_up")
    assert (user.result.right, user.result.possible) == (True, False)
    assert conflict(user) == ("ABC", "D")


def test_the_game_by_keyboard_while_presenting(user):
    load(user, family="thresholds", points=[[6]], mode="game")
    user.present()
    user.tab_to("turns", "go")
    user.keys("Return", "Return")
    assert (user.result.right, user.result.possible) == (False, True)
    user.keys("Return", "Return")
    user.tab_to("stage", ("handle", 0))
    user.keys(*["Left"] * 7)
    assert user.card("stage").note.text() == "Yours: x ≥ 6."
    user.tab_to("turns", "go")
    user.keys("Return")
    assert user.result.right


def test_literals_are_switched_in_the_game(user):
    load(user, family="conjunctions", mode="game", turn="fit")
    for index in (0, 2, 2):
        user.click("stage", ("handle", index))
    assert user.card("stage").note.text() == "Yours: x₁ ∧ ¬x₃."


def test_hiding_the_answer_leaves_no_verdict(user):
    load(user, only_impossible=True, show_subset=True)
    user.keys("H")
    hidden = user.card("wall").plot.grab().toImage()
    assert (title(user), user.card("stage").note.text()) == ("Can this labeling be realised?", "")
    assert not any("shattered" in text for text in user.texts("stage"))
    assert user.control("why").button.text() == "Why that dimension?"
    user.choose("family", "convex-sets")
    user.type("labeling", "+-+-")
    assert user.card("wall").plot.grab().toImage() == hidden


def ask(user, tmp_path, show, **scene):
    """Open a lesson of one step, which asks how many labelings are realisable."""
    prediction = {"question": "How many?", "answer": "{{count}}"}
    step = {"title": "Guess", "scene": {"lab": "shattering", **scene}, "show": show, "prediction": prediction}
    path = tmp_path / "guess.lesson"
    path.write_text(json.dumps({"format": 2, "lesson": "Guess", "steps": [step]}), encoding="utf-8")
    user.window.files.open(path)
    user.settle()
    user.window.grab()


def test_a_prediction_over_the_growth_chart_does_not_show_the_count(user, tmp_path):
    ask(user, tmp_path, ["growth", "growth.note"])
    card = user.card("growth")
    assert {part.name for part in card.plot.record.parts} == {"all"}
    assert "14" not in " ".join([*card.plot.texts, card.note.text()]) and card.plot.find_spot("growth") is None
    user.keys("PgDown")
    user.window.grab()
    assert "this set: 14" in card.plot.texts and growth_figures(user)[2] == 14 and card.plot.find_spot("growth")


def test_a_prediction_over_the_wall_has_no_verdict_in_its_tips(user, tmp_path):
    ask(user, tmp_path, ["wall"])
    assert user.card("wall").plot.find_spot("wall").spot.tip(1, 1) == "+ + + +"
    user.keys("PgDown")
    user.window.grab()
    assert "Realisable" in user.card("wall").plot.find_spot("wall").spot.tip(1, 1)


def test_the_arrangements_name_does_not_give_the_answer_away(user):
    load(user, family="conjunctions")
    user.choose("arrangement", "shattered")
    assert user.control("arrangement").menu.currentText() == "A shattered set"
    user.keys("H")
    assert user.control("arrangement").menu.currentText() == "A special set"


@pytest.mark.parametrize("size", [(1024, 768), "present"])
def test_nothing_clips_in_any_class_or_activity(user, size):
    user.present() if size == "present" else user.resize(*size)
    for family in FAMILIES:
        for fields in ({"show_subset": True}, {"mode": "why"}, {"mode": "game", "turn": "fit"}):
            load(user, family=family, **fields)
            assert user.layout_faults() == [], (family, fields)


@pytest.mark.parametrize(
    "fields",
    [
        {"points": []},
        {"points": [[1, 1]] * 16},
        {"points": [[1e9, 0.1], [1e9 + 0.1, -0.2], [1e9 + 0.3, 0.15]]},
        {"points": [[-1e18, 0], [0, 0], [1, 1], [1e18, 1e-50]], "family": "discs", "labeling": "-++-"},
        {"points": [[0]] * 16, "family": "zero-to-a"},
        {"points": [[2**-i] for i in range(1, 17)], "family": "sine"},
        {"family": "conjunctions", "bits": 12},
    ],
)
def test_awkward_points_are_all_on_the_stage(user, fields):
    load(user, **fields)
    assert user.layout_faults() == []
    assert all(user.card("stage").plot.find_spot(("point", i)) for i in range(len(user.scene.points)))


def test_a_proof_arrives_for_a_labeling_that_was_reached_while_another_was_being_proved(user):
    user.load(lab="shattering", family="rectangles", points=[[x, x * x % 13 - 6] for x in range(-6, 7)])
    user.bench.panel.enlarge(user.card("stage"))
    user.settle()
    for position in (3000, 6000):
        user.bench.playhead.seek(position)
    user.settle()
    assert len(verdict(user)) == 1


def test_the_labeling_with_no_plus_has_an_interval_to_show(user):
    user.load(lab="shattering", family="intervals", points=[[-4], [4]], labeling="--")
    assert user.result.report()["witness"]["text"] == "[−1, 1]"


@pytest.mark.parametrize("show", [["stage"], ["stage.labels", "stage.weights"]])
def test_a_slide_keeps_the_grid_until_it_hides_it_and_then_the_points_get_the_room(prepared, show):
    result = last(labs.run(ShatteringScene.parse({"mode": "why", "show_weights": True})))
    spans = []
    with Snapshot(result, Framing((900, 600), bare=True)) as snapshot:
        plot = snapshot.view.panel.cards["stage"].plot
        for hide in ([], ["stage.grid"]):
            staging = Staging().changed(show, hide)
            assert Staging().changed(*staging.names()).shows("stage.grid") == (not hide)
            snapshot.view.stage(staging)
            snapshot.seek(None)
            snapshot.image()
            assert ("5" in plot.texts) == (not hide) and {"+17", "−15", "+18", "−20"} <= set(plot.texts)
            spans.append(plot.canvas.y.high - plot.canvas.y.low)
    assert spans[1] < 0.85 * spans[0]
