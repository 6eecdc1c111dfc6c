"""The bundled lessons."""

import re

import pytest

from shatterlab.engine import bundled, lab, labs
from shatterlab.engine.lessons import lesson as lessons
from shatterlab.engine.text import glossary, prose
from shatterlab.gui.bench.formula import typeset


def texts(step):
    return [step.title, step.text, *([step.prediction.question, step.prediction.answer] if step.prediction else [])]


def written(text, known):
    return "".join(piece.text for piece in prose.pieces(text, known))


def test_each_lab_has_a_lesson():
    assert [listing.path.stem for listing in bundled.lessons()] == list(labs.TITLES)


@pytest.mark.parametrize("listing", bundled.lessons(), ids=lambda listing: listing.path.stem)
def test_no_number_is_typed_into_the_text(listing):
    for step in lessons.load(listing.path).steps:
        for text in texts(step):
            for kind, part in prose.pieces(re.sub(r"\{\{[\w.:-]+\}\}", "x", text), {}):
                assert not re.search(r"\d\.\d|\d{3}" if kind == "formula" else r"\d", part), text


@pytest.mark.parametrize("listing", bundled.lessons(), ids=lambda listing: listing.path.stem)
def test_page_down_plays_the_lesson_with_the_engines_answers(user, listing):
    user.keys("Ctrl+Shift+M")
    user.window.files.open(listing.path, bundled=True)
    user.settle()
    user.present()
    course, pane, answered = user.window.course, user.window.lesson_pane, 0
    for index, step in enumerate(lessons.load(listing.path).steps):
        assert (course.index, user.scene, user.message) == (index, step.scene, "")
        result = lab.last(labs.run(step.scene))
        known = prose.values(step.scene, result)
        for text in texts(step):
            for quoted in re.findall(r"\{\{[a-z][^{}]*\}\}", text):
                assert written(quoted, known) not in (quoted, "unknown")
            assert all(typeset(part) for kind, part in prose.pieces(text, known) if kind == "formula")
        assert max(step.position or 0, step.until or 0) <= result.steps
        assert set(step.controls or ()) <= {control.name for control in user.bench.controls.offered}
        assert (user.bench.panel.enlarged and user.bench.panel.enlarged.name) == step.enlarge
        assert written(step.text, known) in pane.prose.text()
        if step.prediction:
            answer = written(step.prediction.answer, known)
            assert "hidden" in user.answer
            assert answer not in pane.prose.text()
            user.keys("PgDown")
            assert pane.prose.text().endswith(answer)
            answered += 1
        while course.stepping:
            user.keys("PgDown")
        assert user.layout_faults() == [], step.title
        user.keys("PgDown")
    assert course.at_end
    assert answered


def test_every_formula_of_the_glossary_can_be_typeset():
    formulas = [part for term in glossary.terms() for kind, part in prose.pieces(term.text, {}) if kind == "formula"]
    assert len(formulas) > 30
    assert all("<path" in typeset(formula) for formula in formulas)
