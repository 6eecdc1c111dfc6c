"""Formulas as they are painted, and a lesson's macros from the editor to the slide."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from shatterlab.engine.lessons import lessonfile
from shatterlab.engine.text import blocks
from shatterlab.engine.text.formula_text import pieces_of, with_formulas
from shatterlab.gui.bench.prose import Flow, Passage
from shatterlab.gui.lessons import formula_check
from shatterlab.gui.widgets.formulas import BESIDE_TEXT, drawing
from shatterlab.gui.widgets.text import line_width, wrap
from shatterlab.gui.widgets.theme import font_metrics, look


def flow(text, width=600, **style):
    return Flow([Passage(blocks.parse(text), **style)], width, 24)


def ink(paint):
    """How much of each pixel is covered."""
    image = QImage(600, 200, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        paint(painter)
    return np.frombuffer(image.constBits(), np.uint8).reshape(200, 600, 4)[..., 3] / 255


def ink_of(text, **style):
    return ink(lambda painter: flow(text, **style).paint(painter, 0, 0))


@pytest.mark.parametrize(
    "latex", [r"\underbrace{\hspace{9em}}", r"\left\{\rule{0em}{3em}\right.", r"\xrightarrow{\hspace{7em}}"]
)
def test_a_stretched_sign_has_no_gap_and_stays_in_its_box(prepared, latex):
    made, start = drawing(latex), QPointF(20, 100)
    covered = ink(lambda painter: made.paint(painter, start, 24, look.ink("ink"))) > 0.1
    rows, columns = np.flatnonzero(covered.any(axis=1)), np.flatnonzero(covered.any(axis=0))
    assert np.diff(rows).max() == np.diff(columns).max() == 1
    assert max(len(rows), len(columns)) > 120
    area = made.box(24).translated(start).adjusted(-2, -2, 2, 2)
    assert area.contains(QRectF(QPointF(columns[0], rows[0]), QPointF(columns[-1], rows[-1])))


def test_a_formula_shares_the_baseline_and_the_weight_of_its_text(prepared):
    lowest = [np.flatnonzero((ink_of(text) > 0.5).any(axis=1))[-1] for text in ("H", "$H$")]
    assert abs(lowest[0] - lowest[1]) <= 1
    assert ink_of("$H$", strong=True).sum() == ink_of("**$H$**").sum() > 1.25 * ink_of("$H$").sum()
    assert [each.bold for each in flow("**a** $x$ **b $y$** $z$").formulas] == [False, True, False]


@pytest.mark.parametrize(
    "text", ["אחת $x + y = 1$ שתיים $z$ שלוש", "واحد $x + y = 1$ اثنان $z$", "one $x + y$ two $z$"]
)
def test_no_word_lies_under_a_formula(prepared, text):
    laid = flow(text)
    (first, second), laid.formulas = (each.area for each in laid.formulas), []
    words = ink(lambda painter: laid.paint(painter, 0, 0))
    assert (first.left() < second.left()) == text.isascii()
    for area in (first, second):
        assert not words[:, round(area.left()) + 1 : round(area.right()) - 1].any()


@pytest.mark.parametrize(
    ("latex", "cause"), [(r"\color{rde} x", "rde"), (r"\rlap{\rule{9999em}{1em}}", "too large"), (r"\oops", r"\oops")]
)
def test_a_formula_that_cannot_be_set_shows_its_source_and_is_named(prepared, latex, cause):
    laid = flow(f"$${latex}$$")
    assert laid.formulas == []
    assert laid.width > flow(latex).width
    lesson = lessonfile.parse({"lesson": "", "steps": [{"text": "$x^{{m}}$"}, {"lines": [{"text": f"${latex}$"}]}]})
    (problem,) = formula_check.problems(lesson)
    assert problem.startswith("Step 2") and cause in problem


def test_macros_reach_the_slide_and_the_file_and_their_mistakes_the_editor(user, tmp_path):
    workspace, open_lesson = user.window.workspace, user.window.open_lesson
    editor = workspace.editor

    def define(macros):
        editor.edit_lesson_field("macros")
        user.dialog.setTextValue(macros)
        user.dialog.accept()
        user.settle()
        return [each.latex for each in Flow([workspace.slideshow.words.title], 600).formulas], editor.problems.text()

    user.keys("Ctrl+Return")
    editor.edits.edit(title=r"The class $\cH$")
    assert define("") == ([], r"Step 1: The command \cH is not known, in $\cH$.")
    assert define(r"\usepackage{bbm}") == ([], r"The lesson's macros: The command \usepackage is not known.")
    assert define("\\newcommand{\\cH}\n{\\mathcal{H}}") == ([r"\cH"], "")
    (tmp_path / "a.lesson").write_text(lessonfile.dumps(open_lesson.lesson), "utf-8")
    assert lessonfile.load(tmp_path / "a.lesson").macros == open_lesson.lesson.macros


def test_only_marked_text_is_typeset_and_it_wraps_between_formulas(prepared):
    source, metrics = r"The bound $\prod_t Z_t$ is below $e^{-2T\gamma^2}$, and so is the error", font_metrics("body")
    assert line_width(source, metrics) == metrics.horizontalAdvance(source)
    assert line_width(with_formulas("$12$"), metrics) == pytest.approx(BESIDE_TEXT * 16)
    lines = wrap(with_formulas(source), metrics, 130)
    assert len(lines) > 2 and " ".join(lines) == with_formulas(source)
    assert all(line_width(line, metrics) <= 130 for line in lines)
    assert sum(kind == "formula" for line in lines for kind, _ in pieces_of(line)) == 2
    assert wrap(with_formulas(source), metrics, 130, 2)[-1].endswith("…")
