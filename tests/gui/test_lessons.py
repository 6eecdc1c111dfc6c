"""The bundled lessons, at every press."""

import re

import pytest

from shatterlab.engine import bundled, labs, opening
from shatterlab.engine.lessons import beats
from shatterlab.engine.lessons.sentences import quotable
from shatterlab.engine.text import blocks, glossary, prose
from shatterlab.gui.bench.prose import Passage
from tests.formulas import failures
from tests.texts import spans

each_lesson = pytest.mark.parametrize("listing", bundled.lessons(), ids=lambda listing: listing.path.stem)


def test_each_lab_has_a_lesson():
    assert {listing.path.stem for listing in bundled.lessons()} >= set(labs.TITLES)


@each_lesson
def test_no_number_is_typed_into_the_text(listing):
    for step in opening.scene_or_lesson(listing.path).steps:
        for text in step.texts[:-1]:  # the presenter's notes may say what to type
            for kind, part in spans(re.sub(r"\{\{[\w.:-]+\}\}", "x", text)):
                assert not re.search(r"\d" if kind == "text" else r"\d\.\d|\d{3}", part), text


def spoken(step, beat):
    """The texts that must be on the slide at a beat."""
    stay = step.kind == "proof" or step.scene is None
    lines = step.lines[0 if stay else max(0, beat.lines - 1) : beat.lines]
    asked = step.prediction if stay or not beat.lines else None
    asked = [asked.question, *[asked.answer] * (not beat.asking)] if asked else []
    return [
        step.title,
        step.text,
        *step.captions,
        *asked,
        *(text for line in lines for text in (line.text, line.value)),
    ]


def check_press(user, step):
    slideshow, where = user.window.slideshow, (step.title, user.window.open_lesson.press)
    beat, known = slideshow.beat, quotable(slideshow.sources)
    assert (user.message, user.layout_faults(), slideshow.slide.composition.fits) == ("", [], True), where
    for text in spoken(step, beat):
        assert prose.unknown_names(text, known) == [], where
        passage = Passage(prose.fill(blocks.parse(text), known))
        assert passage.text in slideshow.text() or prose.plain(text, known) in slideshow.text(), where
        assert failures((latex for latex, *_ in passage.formulas()), user.window.open_lesson.lesson.macros) == []
        for quoted in re.findall(r"\{\{[a-z][^{}]*\}\}", text):
            assert prose.plain(quoted, known) != "unknown", (where, quoted)
    for bench in slideshow.benches[:1]:
        assert beat.position is None or beat.position == beats.END or beat.position <= bench.result.steps, where
        assert set(step.controls or ()) <= {control.name for control in bench.controls.offered}, where
        for picture in beat.staging.pictures:
            card = bench.panel.cards[picture.name] if picture.name else bench.panel.on_show[0]
            assert card.isVisible(), (where, picture.name)
            drawn = set(card.part_titles)
            assert picture.lit <= drawn and all(map(picture.shows, picture.lit)), (where, drawn)
        if len(slideshow.benches) == len(beat.staging.pictures) == 1:
            assert bench.height() >= 0.7 * user.window.height() or bench.width() >= 0.85 * user.window.width(), where
    return {f"{card.name}.{part}" for bench in slideshow.benches for card in bench.panel.on_show
            for part in (*beats.HEADINGS, *card.part_titles)}  # fmt: skip


@each_lesson
def test_every_press_shows_what_it_names_with_the_engines_numbers(user, listing):
    """Forwards on a wide projector, and backwards on an old one."""
    user.keys("Ctrl+Shift+M")
    user.window.files.open(listing.path, bundled=True)
    user.settle()
    user.present()
    open_lesson, slideshow, seen, drawn = user.window.open_lesson, user.window.slideshow, [], set()
    while True:
        drawn |= check_press(user, open_lesson.step)
        seen.append((open_lesson.index, slideshow.beat, [bench.document.scene for bench in slideshow.benches]))
        if slideshow.at_end:
            break
        user.keys("PgDown")
    steps = open_lesson.lesson.steps
    assert any(step.prediction for step in steps)
    named = {name for step in steps for each in (step, *step.presses) for name in (*(each.show or ()), *each.hide)}
    assert {name for name in named if "." in name} <= drawn
    user.present(1024, 768)
    for state in reversed(seen):
        assert (open_lesson.index, slideshow.beat, [bench.document.scene for bench in slideshow.benches]) == state
        assert (user.layout_faults(), slideshow.slide.composition.fits) == ([], True), open_lesson.step.title
        user.keys("PgUp")


def test_every_formula_of_the_glossary_can_be_typeset():
    formulas = [part for term in glossary.terms() for kind, part in spans(term.text) if kind == "formula"]
    assert len(formulas) > 30
    assert failures(formulas) == []


def test_no_glossary_heading_names_a_symbol_twice():
    for term in glossary.terms():
        names = term.heading.split(", ")
        assert len(set(names)) == len(names), term.heading
