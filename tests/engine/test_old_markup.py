"""Lessons of formats 1 and 2 show the words that they did.

In `texts-as-shown.json`, release 0.2.0 has cut into pieces the fixtures' texts, and random ones full of the characters
that are special in Markdown.
"""

import json
import re
from pathlib import Path

import pytest

from shatterlab.engine.lessons import lessonfile
from shatterlab.engine.text import blocks, prose

RECORDED = json.loads((Path(__file__).parents[1] / "fixtures" / "format-2" / "texts-as-shown.json").read_bytes())
KNOWN = RECORDED["known"]


def migrated(**step):
    return lessonfile.parse({"format": 2, "lesson": "", "steps": [step]}).steps[0]


def marked(kind, text):
    """A piece as text in which bold letters and formulas can be told."""
    if kind in ("formula", "display"):
        return f"⟦{kind} {' '.join(text.split())}⟧" if text else ""
    return re.sub(r"\S", r"\g<0>°", text) if kind == "strong" else text


def of_spans(spans):
    assert not any(span.italic or span.kind == "code" for span in spans)
    return "".join(marked("strong" if span.bold and span.kind == "text" else span.kind, span.text) for span in spans)


def of_block(block):
    assert isinstance(block, blocks.Paragraph | blocks.DisplayFormula)
    return of_spans(block.spans) if isinstance(block, blocks.Paragraph) else marked("display", block.latex)


def visible(text):
    """Without the space that was never seen: at the ends of lines, and around a displayed formula."""
    text = re.sub(r"\s*(⟦display [^⟧]*⟧)\s*", r"\1", re.sub(r"[^\S\n]+$", "", text, flags=re.MULTILINE))
    return re.sub(r"\n{3,}", "\n\n", text).strip("\n")


def test_a_text_has_the_same_words_lines_bold_and_formulas():
    for text, pieces in RECORDED["texts"]:
        parsed = prose.fill(blocks.parse(migrated(text=text).text), KNOWN)
        assert visible("\n\n".join(map(of_block, parsed))) == visible("".join(marked(*each) for each in pieces)), text


def test_a_title_has_the_same_words_bold_and_formulas():
    for text, pieces in RECORDED["texts"]:
        spans = prose.fill_spans(blocks.parse_inline(migrated(title=text).title), KNOWN)
        before = "".join(marked(*each) for each in pieces).replace("⟦display", "⟦formula")
        assert (
            of_spans(spans).replace("⟦", " ⟦").replace("⟧", "⟧ ").split()
            == before.replace("⟦", " ⟦").replace("⟧", "⟧ ").split()
        ), text


def test_every_text_of_a_step_is_escaped():
    asked = {"question": "*a*", "answer": "*a*", "choices": ["*a*"]}
    step = migrated(
        title="*a*",
        text="*a*",
        notes="*a*",
        captions=["*a*"],
        prediction=asked,
        lines=[{"text": "*a*", "value": "*a*"}],
    )
    assert [prose.plain(text, {}) for text in step.texts] == ["*a*"] * 9


def test_ordinary_words_stay_as_they_were_typed():
    text = "A **labeling** of {{n}} points (a_b, 1 - 2 < 3), with $x_1^*$.\n\nSo $$y$$ and\n$$z$$"
    assert migrated(text=text).text == text


@pytest.mark.parametrize("kind", ["definition", "theorem"])
def test_a_definition_or_a_theorem_stays_in_its_box(kind):
    step = migrated(kind=kind, text="- a\n:::")
    assert step.kind is None
    assert blocks.parse(step.text) == (
        blocks.TitledBox(kind, (), (blocks.Paragraph((blocks.Span("text", "- a\n:::"),)),)),
    )


@pytest.mark.parametrize("unit", ["* ", "\t", "{{true_error}}"])
def test_the_longest_texts_that_were_saved_still_open(unit):
    title, text = (unit * (length // len(unit) - 1) + "." for length in (2_000, 20_000))
    step = migrated(title=title, text=text, kind="theorem", scene={"lab": "boosting"})
    assert prose.plain(step.title, {}) == title.replace("true", "noisy_label")
