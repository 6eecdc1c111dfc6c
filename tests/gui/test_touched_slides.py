"""A slide stays true, and keeps its place, whatever is done on it."""

import pytest

from shatterlab.engine import labs
from shatterlab.engine.data import editing
from shatterlab.engine.lessons.lesson import Lesson
from shatterlab.gui.lessons import name_check

STEPS = [
    {
        "scene": {"lab": "interval", "m": 10, "trials": 200},
        "controls": ["m"],
        "text": "Few samples.",
        "while": "m < 20",
        "prediction": {"question": "Exact?", "choices": ["Yes", "No"], "right": 2, "answer": "Never.", "until": 10},
    },
    {
        "scene": {"lab": "boosting", "data": {"preset": "ten-points"}, "rounds": 3},
        "position": 3,
        "lines": [{"text": "Watch.", "until": 6}, {"text": "It ends at {{train_error}}.", "until": 12}],
    },
]


def begin(user, index=0, press=0):
    user.window.open_lesson.begin(Lesson.parse({"lesson": "Touched", "steps": STEPS}), index=index, press=press)
    user.settle()
    return user.window.slideshow


def test_a_sentence_gives_way_to_a_restore_button_that_can_be_undone(user):
    slideshow = begin(user)
    user.type("m", 30)
    assert "Few samples." not in slideshow.text() and slideshow.slide.restore.isVisible()
    assert user.layout_faults() == []
    user.push(slideshow.slide.restore)
    assert "Few samples." in slideshow.text() and user.scene.m == 10 and not slideshow.slide.restore.isVisible()
    user.keys("Ctrl+Z")
    assert user.scene.m == 30


def test_an_answer_and_its_mark_wait_for_the_animation(user):
    slideshow = begin(user)
    user.push(slideshow.guess.choices[1])
    assert user.bench.playhead.playing and "Never." not in slideshow.text() and "✓" not in slideshow.text()
    user.keys("PgDown")
    assert "✓ You chose (b). Never." in slideshow.text()
    user.type("m", 12)
    assert "✓" not in slideshow.text() and "Never." not in slideshow.text()


def test_only_a_line_that_quotes_a_result_waits(user):
    slideshow = begin(user, 1)
    user.keys("PgDown")
    assert user.bench.playhead.playing and "Watch." in slideshow.text()
    user.keys("PgDown", "PgDown")
    assert user.bench.playhead.playing and "It ends" not in slideshow.text()
    user.bench.playhead.speed = 16
    user.wait_until(lambda: "It ends at 0." in slideshow.text())
    assert user.bench.playhead.step == 12


@pytest.mark.parametrize(("key", "rounds", "press"), [("L", 3, 1), ("Shift+L", 5, 1), ("PgDown", 3, 2)])
def test_the_whole_lab_is_a_sandbox(user, key, rounds, press):
    user.keys("Ctrl+Shift+M")
    slideshow = begin(user, 1, 1)
    user.keys("L", "End")
    user.type("rounds", 4)
    user.type("rounds", 5, enter=False)
    user.keys("Return", key)
    assert (slideshow.whole_lab, user.scene.rounds, user.window.open_lesson.press) == (False, rounds, press)
    assert user.bench.playhead.step == slideshow.beat.position


def test_own_points_are_not_dropped_without_asking(user):
    slideshow = begin(user, 1)
    user.keys("L")
    user.bench.panel.edit(**editing.add(user.scene, 5, 5, 1))
    user.keys("L")
    user.reply("Keep them")
    assert not slideshow.whole_lab and len(user.scene.data.points) == 11


@pytest.mark.parametrize("detour", ["Ctrl+1", "Ctrl+J"])
def test_a_detour_keeps_the_place_over_a_restart(start, detour):
    user = start()
    begin(user, 1, 1)
    user.keys("N")
    seed = user.scene.seed
    user.keys(detour)
    assert not user.window.workspace.on_slide and user.window.workspace.way_back.isVisible()
    user.keys("Ctrl+Q")
    again = start()
    open_lesson, workspace = again.window.open_lesson, again.window.workspace
    assert not workspace.on_slide and workspace.way_back.isVisible()
    again.keys("Ctrl+L", "Return")
    assert workspace.on_slide and not workspace.way_back.isVisible()
    assert (open_lesson.index, open_lesson.press, again.scene.seed) == (1, 1, seed)


def test_proof_lines_that_gave_way_take_their_numbers_along(user):
    lines = [{"text": "Few.", "while": "m < 20"}] * 3
    step = {"kind": "proof", "scene": {"lab": "interval", "m": 10, "trials": 20}, "controls": ["m"], "lines": lines}
    user.window.open_lesson.begin(Lesson.parse({"lesson": "Proof", "steps": [step]}), index=0, press=2)
    user.settle()
    assert {"1", "2", "3"} <= set(user.window.slideshow.text().split())
    user.type("m", 30)
    assert {"1", "2", "3"} & set(user.window.slideshow.text().split()) == {"3"}


def test_trying_a_step_gives_the_arrow_keys_to_the_lesson(user):
    slideshow, open_lesson = begin(user), user.window.open_lesson
    user.keys("F2")
    user.window.workspace.editor.try_it.setFocus()
    user.push(user.window.workspace.editor.try_it)
    assert user.window.focusWidget() is slideshow
    user.keys("Down")
    assert (open_lesson.press, open_lesson.overrides) == (1, {})


def test_saving_on_a_slide_saves_a_modified_lesson(user, tmp_path):
    begin(user)
    user.window.open_lesson.edit_lesson(lesson="Renamed")
    user.keys("Ctrl+S")
    user.name_file(tmp_path / "mine.lesson")
    assert not user.window.open_lesson.modified and "Renamed" in (tmp_path / "mine.lesson").read_text()


def test_the_whole_lab_shows_its_way_back_while_presenting(user):
    slideshow = begin(user)
    user.present()
    user.keys("L")
    assert slideshow.footer.lab.isVisible()
    user.push(slideshow.footer.lab)
    assert not slideshow.whole_lab and not slideshow.footer.lab.isVisible()


def test_a_misspelt_picture_part_or_control_is_named(user):
    wrong = {"show": ["stag", "stage.strp"], "controls": ["m", "n"], "lines": [{"light": ["stage.strip", "stage.x"]}]}
    lesson = Lesson.parse({"lesson": "", "steps": [{"scene": STEPS[0]["scene"], **wrong}, STEPS[0]]})
    found = list(name_check.problems(lesson, labs.first_settled))
    assert [problem.split()[2].strip("'\"") for problem in found] == ["stag", "strp", "n", "x"]
    assert "strip" in found[1]
    user.window.open_lesson.begin(lesson)
    user.settle()
    assert user.window.notice.message.text().split("\n") == found[:3]
    user.window.open_lesson.go(1)
    user.settle()
    assert not user.window.notice.isVisible()


def test_a_picture_without_words_has_the_whole_width(user):
    user.window.open_lesson.begin(Lesson.parse({"lesson": "", "steps": [{"title": "A", "scene": STEPS[1]["scene"]}]}))
    user.settle()
    assert user.bench.width() > 0.85 * user.window.width()


def test_a_message_leaves_the_headline_and_the_editor_clear(user):
    begin(user)
    user.resize(1024, 768)
    user.keys("F2")
    user.window.notice.warn("A message of many words. " * 8)
    area = user.window.notice.geometry()
    assert user.window.rect().contains(area) and area.top() > user.window.height() / 2
    assert area.left() >= user.window.workspace.editor.width()
