"""Paper matches its picture, and the text of a PDF can be copied."""

import re
import string
import subprocess

import pytest

from shatterlab.engine import bundled, lab, opening
from shatterlab.engine.lessons import beats
from shatterlab.engine.lessons.lesson import Lesson
from shatterlab.engine.lessons.sentences import SceneState, position
from shatterlab.engine.text import blocks, prose
from shatterlab.gui.bench.prose import Passage
from shatterlab.gui.export import handout, job, slides
from shatterlab.gui.export.handout_parts import parts
from shatterlab.gui.export.snapshot import Framing
from shatterlab.gui.lessons.computed_slide import recent_runs
from shatterlab.gui.lessons.slide import Place
from shatterlab.gui.lessons.words import SlideText
from tests.gui.test_exports import needs

pytestmark = pytest.mark.usefixtures("prepared")
each_lesson = pytest.mark.parametrize("listing", bundled.lessons(), ids=lambda listing: listing.path.stem)
STUMP = {"lab": "boosting", "data": {"preset": "ten-points"}, "rounds": 3, "draft": {"threshold": 4.5}}
SMALL = {"trials": 50, "runs": 2, "rounds": 40, "trees": 10}


def printed(answers=True, **step):
    lesson = Lesson.parse({"lesson": "Notes", "steps": [step]})
    return [[each.text for each in part.passages] for part in lab.last(parts(Place(lesson, 0), answers, recent_runs()))]


def copied(export, folder):
    lab.last(job.write_here(export, folder / "a.pdf"))
    return subprocess.check_output(["pdftotext", folder / "a.pdf", "-"], encoding="utf-8")


def numbers(text):
    return set(re.findall(r"\d+(?:[.,/]\d+)*", text))


def smaller(scene):
    return scene.edit(**{name: min(getattr(scene, name), most) for name, most in SMALL.items() if name in dict(scene)})


def has_several_pictures(step):
    return step.scene and (step.play or step.until is not None or any(map(beats.moves_on, step.presses)))


@each_lesson
def test_every_number_belongs_to_the_picture_by_it(listing, monkeypatch):
    monkeypatch.setattr(SlideText, "typeset", lambda self: self)
    lesson = opening.scene_or_lesson(listing.path)
    for step in filter(has_several_pictures, lesson.steps):
        step = step.edit(scene=smaller(step.scene), beside=step.beside and smaller(step.beside))
        for slide, passages in lab.last(parts(Place(lesson.edit(steps=(step,)), 0), True, recent_runs())):
            drawn = [SceneState(result.scene, result, slide.beat.position) for result in slide.results]
            known = prose.values(*drawn[0]) | {"beside": prose.values(*drawn[-1])}
            true = [Passage(prose.fill(blocks.parse(text), known)).text for text in step.texts[:-1]]
            true += [state.result.caption(position(state)).answer for state in drawn]
            assert numbers(" ".join(each.text for each in passages)) <= numbers(" ".join(true)), step.title


def test_a_question_keeps_its_own_picture_when_the_answer_changes_it():
    better = {"draft": {"feature": 1, "threshold": 2.5}}
    prediction = {"question": "Fewer?", "answer": "Only {{yours.mistakes}}.", "set": better}
    step = {"scene": STUMP, "position": 0, "text": "Wrong on {{yours.mistakes}}.", "prediction": prediction}
    assert printed(**step) == [["Wrong on 5.", "Question. Fewer?"], ["Answer. Only 3."]]
    assert printed(answers=False, **step) == [["Wrong on 5.", "Question. Fewer?"]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Watch.", [["Watch.", "5", "Same"], ["9"]]), ("At {{seen}}.", [["At 0."], ["5", "Same"], ["9"]])],
)
def test_each_place_of_the_player_that_is_spoken_of_has_a_picture(text, expected):
    lines = [{"text": "{{seen}}", "until": 5}, {"text": "Same"}, {"until": 7}, {"text": "{{seen}}", "until": 9}]
    assert printed(scene={"lab": "interval", "trials": 10}, text=text, lines=lines) == expected


def test_words_for_the_screen_stay_off_paper():
    text = "One. [Drag **it**.]{.screen} Two.\n\n[Press N.]{.screen}\n\n- [Click.]{.screen}"
    assert printed(text=text, lines=[{"text": "[Drag $x$.]{.screen}"}]) == [["One. Two."]]
    assert printed(title="[Your turn]{.screen}", text="Play.") == []


@needs("pdftotext")
@pytest.mark.parametrize("kind", ["handout", "slides"])
def test_copied_text_keeps_its_signs_and_has_its_formulas(kind, tmp_path):
    signs = " ".join(f"A{sign}B1{sign}2" for sign in string.punctuation + "−×≤→") + " (1/ε) 3x4 a->b"
    text = "".join(f"&#{ord(each)};" for each in signs) + r" so $m \ge \frac{1}{\delta}$ holds"
    lesson = Lesson.parse({"lesson": "Signs", "steps": [{"text": text}]})
    export = handout.handout(lesson, True) if kind == "handout" else slides.slides(lesson, Framing())
    assert "".join(f"{signs} so m ≥ 1/δ holds".split()) in "".join(copied(export, tmp_path).split())


@needs("pdftotext")
def test_sections_are_numbered_without_gaps(tmp_path):
    steps = [{"kind": "title", "title": "Week"}, {"title": "One"}, {"title": "[Play]{.screen}"}, {"title": "Two"}]
    text = copied(handout.handout(Lesson.parse({"lesson": "Notes", "steps": steps}), True), tmp_path)
    assert re.findall(r"\d\. \w+", text) == ["1. One", "2. Two"]
