"""Classes that the user defines, and random labels, in the window."""

import threading

import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from shatterlab.engine.rules import gallery, labelings, solver
from shatterlab.engine.rules.labelings import LabelingSearch
from tests.gui.driver import LEFT, PLAIN
from tests.shown import numbers

TEXTBOOK = dict(gallery.GALLERY)


@pytest.fixture
def user(user):
    user.load(lab="shattering", family="typed")
    return user


def title(user, card="stage"):
    return user.card(card).title.text()


def type_rule(user, text):
    entry = user.bench.panel.rule_bar.entry
    entry.setFocus()
    entry.selectAll()
    QTest.keyClicks(entry, text)
    user.keys("Return")
    return user.bench.panel.rule_bar


def pick(user, menu, *titles):
    for each in titles[:-1]:
        menu = next(inner for inner in menu.findChildren(QMenu) if inner.title() == each)
    next(action for action in menu.actions() if action.text() == titles[-1]).trigger()
    user.settle()


def test_a_rule_is_typed_fixed_combined_and_sent_to_bounds(user):
    assert title(user) == "Impossible: no hypothesis holds A and C without B"
    assert "not (a ≤ 10 ≤ b)" in [" ".join(text.split()) for text in user.texts("stage")]
    assert {"never shattered", "proved by the solver"} <= set(user.texts("ladder"))
    bar = type_rule(user, "y > sin(ax)")
    assert bar.entry.selectedText() == "sin" and "sin cannot be decided exactly" in bar.reading.text()
    assert (user.scene.rule, user.message) == (TEXTBOOK["Rings"], "")
    user.keys("Ctrl+S")
    assert user.message.startswith("Not saved") and "sin" in user.message
    type_rule(user, "x >= a")
    assert (user.scene.points, user.result.dimension.exact) == (((-5,), (1,), (6,)), 1)
    assert r"x \ge a" in user.formula and user.message == ""
    pick(user, bar.combinations, "Unions with", "Intervals")
    assert bar.entry.text() == "x >= a or a2 <= x <= b" and user.result.dimension.exact == 3
    user.keys("Escape")
    user.bench.document.history.undo()
    user.settle()
    assert bar.entry.text() == "x >= a"
    pick(user, bar.starts, "Parabolas")
    user.click("ladder", ("size", 3))
    assert user.result.labelings.count == user.result.labelings.total == 8
    user.click("ladder", ("size", 4))
    assert len(user.scene.points) == 4
    user.press("to_bounds")
    assert (user.scene.lab, user.scene.vc_dimension, user.scene.hypotheses) == ("bounds", 3, None)


def test_the_window_does_not_wait_for_the_solver(user, monkeypatch):
    release, steps, threads = threading.Event(), LabelingSearch.steps, set()

    def held_up(search):
        threads.add(threading.current_thread())
        release.wait(60)
        return steps(search)

    monkeypatch.setattr(LabelingSearch, "steps", held_up)
    plot = user.card("stage").plot
    QTest.mousePress(plot, LEFT, PLAIN, user.place("stage", ("point", 0)))
    QTest.mouseMove(plot, user.place("stage", [5, 5]))
    user.window.grab()
    arrived, said = user.place("stage", ("point", 0)) - user.place("stage", [5, 5]), title(user)
    release.set()
    QTest.mouseRelease(plot, LEFT, PLAIN, user.place("stage", [5, 5]))
    user.settle()
    assert (arrived.manhattanLength(), said) == (0, "Checking…")
    assert title(user) == "Realisable" and threading.main_thread() not in threads


def test_an_undecided_labeling_is_shown_as_undecided(user, monkeypatch):
    monkeypatch.setattr(solver, "STEPS_A_CALL", 1)
    monkeypatch.setattr(labelings, "_draws", lambda: np.zeros((16, 1)))
    user.load(lab="shattering", rule=TEXTBOOK["Discs"], labeling="+-+")
    assert (title(user), user.texts("wall").count("?")) == ("Undecided", 7)
    assert user.answer.startswith("Not settled: 1 of 8 labelings can be realised, and 7 more are undecided.")


def test_the_game_has_sliders_and_keeps_score(user):
    user.load(lab="shattering", family="typed", points=[[1, 1], [5, 0]], mode="game", turn="fit")
    low, high = (1, 3) if user.result.mask == 1 else (20, 30)
    user.type("parameter_a", low)
    user.type("parameter_b", high)
    assert user.result.mistakes == ()
    user.click("turns", "go")
    assert title(user, "turns") == "The VC game: 1 of 1 call right"
    for move in ("go", "go", "give_up"):
        user.click("turns", move)
    assert title(user, "turns") == "The VC game: 1 of 2 calls right"
    user.press("clear_score")
    assert title(user, "turns") == "The VC game"


def test_a_table_is_edited_by_mouse_and_by_key(user):
    user.load(lab="shattering", table=["++", "+-", "-+", "-+"])
    assert (title(user), user.result.dimension.exact) == ("Impossible: no row leaves out A and B", 1)
    user.click("stage", ("cell", 3, 1))
    assert (user.scene.table[3], user.card("stage").note.text()) == ("--", "One hypothesis that does it: h₄.")
    assert user.result.dimension.exact == 2 and r"\log_2 |H|" in user.formula
    user.keys("Shift+Up", "Shift+Left", "Return")
    assert user.scene.table[2] == "++"
    user.type("count", 16)
    user.type("rows", 300)
    assert user.texts("stage")[-1].endswith("of 300") and user.layout_faults() == []


def test_random_labels_drop_their_scores_into_the_histogram(user):
    user.load(lab="shattering", points=[[x, y] for x in (-4, 0, 4) for y in (-4, 0, 4)])
    user.press("rademacher")
    assert {"exact mean 0.695", "Massart 0.95"} <= set(user.texts("scores"))
    user.keys("Home", "Right")
    assert numbers(title(user)) == [str(9 - len(user.result.mistakes(1))), "9"]
    assert numbers(title(user, "scores")) == ["1"]


@pytest.mark.parametrize("size", [(1024, 768), "present"])
def test_nothing_clips_with_the_users_classes(user, size):
    user.present(1024, 768) if size == "present" else user.resize(*size)
    for defined in ({"rule": TEXTBOOK["Conics"]}, {"rule": TEXTBOOK["Two intervals"]}, {"family": "table"}):
        for mode in ("explore", "why", "rademacher"):
            user.load(lab="shattering", **defined, mode=mode)
            assert user.layout_faults() == [], (defined, mode)


def test_dudleys_argument_is_worked_on_enough_points_and_copied(user):
    user.load(lab="shattering", rule=TEXTBOOK["Parabolas"])
    user.press("why")
    assert len(user.scene.points) == 4 and title(user).startswith("Impossible")
    assert {"λ", "x²", "weighted sum"} <= set(user.texts("dudley"))
    user.press("copy_argument")
    assert QGuiApplication.clipboard().text() == user.result.report()["dudley"]["text"]
