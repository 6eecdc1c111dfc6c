import pytest
from PySide6.QtGui import QAction

from shatterlab.gui.bench.formula import typeset


def test_picking_a_class_fills_in_its_numbers(user):
    user.go("bounds")
    assert {"✓ 37", "✓ 100", "530", "5,831", "532", "8,926"} <= set(user.texts("ladder"))
    assert {"Exact", "For [0, a]", "Occam", "Bad literals", "VC", "Hoeffding", "SRM"} <= set(user.texts("stage"))
    user.choose("family", "zero-to-a")
    assert [user.control(name).entry.text() for name in ("hypotheses", "vc_dimension")] == ["infinite", "1"]
    assert "Occam" not in user.texts("stage")
    assert "needs a finite class" in user.texts("ladder")
    user.click("ladder", "vc")
    assert user.answer.endswith("the VC bound asks for m = 775; the exact need is 29.")
    assert "noise-free" in user.card("stage").note.text()
    assert user.formula.endswith("= 775")


def test_there_is_no_seed_where_nothing_is_drawn(user):
    reseed = next(
        action for action in user.window.findChildren(QAction) if action.text().replace("&", "") == "New seed"
    )
    assert reseed.isEnabled() and user.control("seed")
    user.go("bounds")
    assert not reseed.isEnabled()
    assert "seed" not in user.bench.controls.rows


def test_a_huge_class_is_typed_and_puts_every_bound_on_the_chart(user):
    user.go("bounds")
    user.type("hypotheses", "3^1000")
    assert (user.scene.hypotheses, user.control("hypotheses").entry.text()) == (3**1000, "3^1000")
    assert "11,017" in user.answer
    assert "3^{1000}" in user.formula
    assert {"Occam", "VC", "Hoeffding", "SRM", "For [0, a]", "For conjunctions"} <= set(user.texts("stage"))
    user.type("hypotheses", "lots")
    assert "such as 1024 or 3^1000" in user.message
    assert user.scene.hypotheses == 3**1000


def test_the_player_sweeps_m_past_each_need(user):
    user.load(lab="bounds", family="zero-to-a", m=20)
    ticked = []
    for _ in range(3):
        ticked.append((user.position, [text for text in user.texts("ladder") if text.startswith("✓")]))
        user.keys("Right")
    assert ticked == [("m = 20", []), ("m = 29", ["✓ 29"]), ("m = 30", ["✓ 29", "✓ 30"])]


def test_solving_for_epsilon_and_delta(user):
    user.load(lab="bounds", family="zero-to-a", m=30)
    user.choose("solve_for", "epsilon")
    assert user.answer.endswith("promises ε = 0.0999; the exact ε is 0.095.")
    assert "vacuous" in user.texts("ladder")
    user.choose("solve_for", "delta")
    assert user.answer.endswith("promises δ = 4.98%; the exact δ is 4.24%.")


def test_the_chart_is_touched_by_mouse_and_by_key(user):
    user.go("bounds")
    user.drag("stage", "m", [1000, 0.01])
    assert (user.scene.m, user.position) == (1000, "m = 1,000")
    user.drag("stage", "level", [1, 0.2])
    assert user.scene.epsilon == 0.2
    user.click("stage", [user.result.needs["vc"], 0.2])
    assert user.scene.bound in ("vc", "srm")
    user.tab_to("stage", "m")
    user.keys("Right")
    assert user.scene.m == 1100
    user.tab_to("ladder", "hoeffding")
    user.keys("Return")
    assert "Hoeffding bound" in user.answer


def test_the_button_jumps_to_the_lab_that_tests_the_class(user):
    user.load(lab="bounds", family="interval", epsilon=0.2, delta=0.1)
    user.press("test")
    assert (user.scene.lab, user.scene.concept, user.scene.m) == ("interval", "interval", 30)
    assert user.result.report()["m_exact"] == 18


def test_a_hidden_answer_keeps_the_assumptions_and_nothing_else(user):
    user.load(lab="bounds", family="zero-to-a", bound="vc")
    user.keys("H")
    assert not any("29" in text or "775" in text for text in user.texts("stage") + user.texts("ladder"))
    assert "target in H, no noise" in user.texts("ladder")


@pytest.mark.parametrize("unknown", ["m", "epsilon", "delta"])
def test_every_formula_has_its_numbers_in_it(user, unknown):
    user.load(lab="bounds", hypotheses=777, vc_dimension=9, m=4321, epsilon=0.13, delta=0.07, solve_for=unknown)
    given = {"m": "4{,}321", "epsilon": "0.13", "delta": "0.07"}
    del given[unknown]
    for key in user.result.promises:
        user.click("ladder", key)
        assert all(number in user.formula for number in given.values())
        assert all("<path" in typeset(part) for part in user.bench.view.formula.parts)
