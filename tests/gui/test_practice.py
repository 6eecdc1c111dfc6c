import json
import re
import subprocess
from fractions import Fraction

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from shatterlab import main
from shatterlab.engine.exercises import catalog
from shatterlab.engine.exercises.answers import ChoiceAnswer, LabelingAnswer, PointsAnswer, StumpAnswer, SubsetAnswer
from shatterlab.gui.shell.preferences import home
from shatterlab.gui.widgets.theme import look
from tests.gui.driver import LEFT, PLAIN
from tests.gui.test_exports import needs
from tests.limits import needs_limits, size_limit


def pose(user, name, seed=2):
    user.keys("Ctrl+J")
    view = user.window.workspace.practice.exercise
    view.pose(catalog.find(name), seed)
    user.settle()
    return view


def solve(user, view):
    """As a student does: in the picture where there is something to touch."""
    answer, plot = view.task.problem.answer, view.figure

    def spot(key):
        user.window.grab()
        return plot.find_spot(key)

    def click(key):
        QTest.mouseClick(plot, LEFT, PLAIN, (spot(key).area.center() * look.scale).toPoint())

    def drag(key, x, y):
        start = spot(key).area.center()
        (x0, y0), (x1, y1) = spot(key).data(start), spot(key).data(start + QPoint(1, 1))
        end = start + QPoint(round((x - x0) / (x1 - x0)), round((y - y0) / (y1 - y0)))
        QTest.mousePress(plot, LEFT, PLAIN, (start * look.scale).toPoint())
        for place in (start + QPoint(9, 9), end):
            QTest.mouseMove(plot, (place * look.scale).toPoint())
        QTest.mouseRelease(plot, LEFT, PLAIN, (end * look.scale).toPoint())

    if isinstance(answer, PointsAnswer):
        for number, place in reversed(list(enumerate(answer.right))):
            drag(("place", number), *place)
    elif isinstance(answer, LabelingAnswer):
        for mark, label in zip(view.task.problem.figure.marks, answer.right, strict=True):
            for _ in range(1 if label > 0 else 2):
                click(mark.name)
    elif isinstance(answer, SubsetAnswer):
        for name in answer.right:
            click(name)
    elif isinstance(answer, StumpAnswer):
        drag(("cut", answer.right.axis), *[int(answer.right.threshold) + 0.5] * 2)
        if answer.right.above != answer.start.above:
            click("sides")
    elif isinstance(answer, ChoiceAnswer):
        user.push(view.entry.choices.button("abcdef".index(answer.key)))
    else:
        for field, text in zip(view.entry.fields, answer.key.split("; "), strict=True):
            QTest.keyClicks(field, text)
    user.push(view.check)


def test_one_of_each_kind_is_solved_on_a_laptop(user):
    user.resize(1366, 768)
    for name in catalog.kinds():
        view = pose(user, name)
        solve(user, view)
        assert view.feedback.role == "hypothesis", name
        while view.working.isEnabled():
            view.working.click()
        user.settle()
        assert (user.layout_faults(), user.window.height()) == ([], 768), name
        assert view.help.mapTo(view, view.help.rect().bottomLeft()).y() < view.check.y(), name
    record = user.window.workspace.record_store.record
    assert {record.standing(name) for name in catalog.kinds()} == {"solved"}


def test_a_common_error_is_named_and_the_problem_opens_in_its_lab(user):
    view = pose(user, "adaboost-alpha")
    problem, (field,) = view.task.problem, view.entry.fields
    QTest.keyClicks(field, f"{2 * problem.answer.value:.3f}".replace(".", ","))
    QTest.keyClick(field, Qt.Key.Key_Return)
    assert "half of that" in view.feedback.text()
    user.push(view.lab)
    assert user.result.report()["rounds"][0]["error"] == pytest.approx(problem.given["error"])
    user.keys("Ctrl+J")
    assert view.isVisible() and view.task.problem is problem
    user.push(view.another)
    assert (view.task.kind.name, view.entry.text()) == ("adaboost-alpha", "")


def test_the_lab_says_how_it_differs_or_opens_at_the_questions_step(user):
    view = pose(user, "srm-choice")
    assert view.lab.text() == "One like it in the lab"
    view.lab.click()  # on a busy machine, the message would be gone before the lab has settled
    assert view.task.problem.unlike in user.message
    user.settle()
    view = pose(user, "weighted-error")
    user.push(view.lab)
    weights = {str(Fraction(weight).limit_denominator(99)) for weight in view.task.problem.given["weights"]}
    assert weights <= set(user.texts("stage"))


def test_an_unsolved_problem_waits_at_its_dot(user):
    view = pose(user, "sauer-bound")
    problem, topics = view.task.problem, user.window.workspace.practice.topics

    def leave_and_return():
        for name in ("vc-claim", "sauer-bound"):
            user.window.grab()
            QTest.mouseClick(topics, LEFT, PLAIN, (topics.find_spot(name).area.center() * look.scale).toPoint())
            user.settle()

    QTest.keyClicks(view.entry.fields[0], "1")
    leave_and_return()
    assert (view.task.problem, view.entry.text()) == (problem, "1")
    view.entry.set_text(problem.answer.key)
    user.push(view.check)
    leave_and_return()
    assert view.task.problem is not problem and view.entry.text() == ""


def test_a_visit_to_practice_leaves_the_lab_as_it_was(user):
    user.load(lab="shattering", rule="a <= x <= b")
    before = user.card("rule").body.geometry()
    user.keys("Ctrl+J")
    user.go("shattering")
    assert user.card("rule").body.geometry() == before


@needs_limits
def test_progress_survives_a_kill_a_second_window_and_a_full_disk_and_can_be_cleared(start):
    first, second = start(), start()
    for user, name in ((first, "sauer-bound"), (second, "vc-claim")):
        user.window.activateWindow()
        user.settle()
        solve(user, pose(user, name))
    view = pose(second, "occam-samples")
    with size_limit(100):
        solve(second, view)
    assert "not saved" in second.message
    solve(second, pose(second, "vc-samples"))
    first.kill()
    second.kill()
    user = start()
    user.keys("Ctrl+J")
    record_store = user.window.workspace.record_store
    kinds = [work.kind for work in record_store.record.works]
    assert kinds == ["sauer-bound", "vc-claim", "occam-samples", "vc-samples"]
    user.window.workspace.practice.ask_to_clear()
    user.reply("Delete them")
    assert json.loads((home() / "practice.json").read_bytes())["works"] == []


def text_of(path):
    return subprocess.run(["pdftotext", path, "-"], capture_output=True, encoding="utf-8", check=True).stdout


@needs("pdftotext")
def test_a_student_hands_in_a_pdf_with_their_name(user, tmp_path):
    solve(user, view := pose(user, "impossible-labeling"))
    user.window.menus.actions["Export my answers"].trigger()
    user.dialog.setTextValue("<b>A $tudent$")
    user.reply("OK")
    user.name_file(tmp_path / "mine.pdf")
    text = text_of(tmp_path / "mine.pdf")
    assert "<b>A $tudent$" in text and f"Answer: {view.entry.text()}" in text and "Right, after 1 try" in text


@needs("pdftotext")
def test_worksheets_repeat_and_only_the_key_has_the_answers(prepared, tmp_path, monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    for name in ("a", "b"):
        kinds = ["hoeffding-samples", "best-stump"]
        assert (
            main.main(["worksheet", *kinds, "--copies", "3", "--seed", "5", "-o", str(tmp_path / f"{name}.pdf")]) == 0
        )
    sheets, key = text_of(tmp_path / "a.pdf"), text_of(tmp_path / "a-key.pdf")
    assert (sheets, key) == (text_of(tmp_path / "b.pdf"), text_of(tmp_path / "b-key.pdf"))
    assert (sheets.count("Name:"), sheets.count("\f"), "seed" in sheets) == (3, 3, False)
    seeds = re.findall(r"hoeffding-samples --seed (\d+)", key)
    assert len(set(seeds)) == 3
    for seed in seeds:
        answer = catalog.find("hoeffding-samples").make(int(seed)).answer.key
        assert f"Answer: {answer}" in key and answer not in sheets.replace(",", "").split()


def test_a_lesson_marks_a_guess_and_holds_an_exercise(user, tmp_path):
    scene, asked = {"lab": "interval", "m": 10, "trials": 9}, {"question": "How often?", "answer": "So."}
    steps = [
        {"scene": scene, "prediction": asked | {"expects": "failure_exact", "within": 0.05}},
        {"prediction": asked | {"question": "Which?", "choices": ["This", "That"], "right": 2}},
        {"title": "Your turn", "exercise": {"kind": "strike-literals"}},
    ]
    (path := tmp_path / "a.lesson").write_text(json.dumps({"format": 2, "lesson": "", "steps": steps}))
    user.window.files.open(path)
    user.settle()
    slideshow = user.window.slideshow
    slideshow.guess.field.setFocus()
    QTest.keyClicks(slideshow.guess.field, "33")
    user.keys("Return")
    assert slideshow.text().endswith("✓ You said 33%, which is close. So.")
    user.keys("PgDown")
    user.push(slideshow.guess.choices[0])
    assert slideshow.text().endswith("✗ You chose (a). So.")
    user.keys("PgDown")
    solve(user, slideshow.exercise)
    assert user.window.workspace.record_store.record.standing("strike-literals") == "solved"
