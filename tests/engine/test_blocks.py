import pytest
from hypothesis import given
from hypothesis import strategies as st

from shatterlab.engine.text import blocks, prose
from shatterlab.engine.text.blocks import (
    Code,
    DisplayFormula,
    Heading,
    Image,
    ListBlock,
    Paragraph,
    Quote,
    Span,
    Table,
    TitledBox,
)


def words(text):
    return (Span("text", text),)


def said(text):
    return Paragraph(words(text))


def formula(latex):
    return Span("formula", latex)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a\nb\\\nc\n\nd", [said("a b\nc"), said("d")]),
        ("### a", [Heading(words("a"))]),
        ("3. a\n\t- b\n4. c", [ListBlock(((said("a"), ListBlock(((said("b"),),), None)), (said("c"),)), 3)]),
        ("> a", [Quote((said("a"),))]),
        ("```python\n$x$ {{m}}\n:::\n```", [Code("$x$ {{m}}\n:::")]),
        ("So\n$$\na\n- b\n=\n# c\n$$\nand", [said("So"), DisplayFormula("a\n- b\n=\n# c"), said("and")]),
        ("- So \\[a\n+ b\\]\n- c", [ListBlock(((said("So"), DisplayFormula("a\n+ b")), (said("c"),)), None)]),
        (r"$$a$$ \[ b \] $5 or $6", [DisplayFormula("a"), DisplayFormula("b"), said("$5 or $6")]),
        ("- $5\n- 6$", [ListBlock(((said("$5"),), (said("6$"),)), None)]),
        ("<b>a</b> [b](c) <http://d>", [said("<b>a</b> b <http://d>")]),
        ("a ![b $[0,1)$](my plot (1).png){width=40%}", [said("a"), Image("my plot (1).png", "b $[0,1)$", 0.4)]),
        ('![](<a b.svg> "c") ![](caf%C3%A9%20d.jpg)', [Image("a b.svg", ""), Image("café d.jpg", "")]),
        (
            "| $|H|$ | $\\|w\\|$ |\n|:-:|--:|\n| a | b \\| c |",
            [Table(((formula("|H|"),), (formula(r"\|w\|"),)), ((words("a"), words("b | c")),), ("center", "right"))],
        ),
        (
            "::: theorem\na\n::: proof\nb\n:::\n:::\nc",
            [TitledBox("theorem", (), (said("a"), TitledBox("proof", (), (said("b"),)))), said("c")],
        ),
        ("::: columns\na\n:::", [said("a")]),
    ],
)
def test_blocks(text, expected):
    assert list(blocks.parse(text)) == expected


@pytest.mark.parametrize(
    "opening",
    [
        "lemma Sauer's",
        "Lemma (Sauer's) :::",
        '{.lemma name="Sauer\'s"}',
        'lemma {title="Sauer\'s"}',
        "{#lem-growth}\n## Sauer's",
    ],
)
def test_a_box_can_be_named_as_in_pandoc_or_quarto(opening):
    assert blocks.parse(f"::: {opening}\na\n:::") == (TitledBox("lemma", words("Sauer's"), (said("a"),)),)


def test_spans():
    assert blocks.parse_inline(r"1. *a **$b_*$*** `$c$` \(d_1\)_") == (
        Span("text", "1. "),
        Span("text", "a ", italic=True),
        Span("formula", "b_*", bold=True, italic=True),
        Span("text", " "),
        Span("code", "$c$"),
        Span("text", " "),
        formula("d_1"),
        Span("text", "_"),
    )


def test_a_value_is_never_markup():
    name = "# *a* $b$ ![](c.png)"
    filled = prose.fill(blocks.parse("{{name}}\n\n::: lemma {{m}}\n- $${{m}}$$\n:::\n\\{{m}}"), {"name": name, "m": 3})
    assert filled == (
        said(name),
        TitledBox("lemma", words("3"), (ListBlock(((DisplayFormula("{3}"),),), None),)),
        said("{{m}}"),
    )


@pytest.mark.parametrize(
    "text", ["*a " * 1500 + "b* " * 1500, "> " * 2000, "::: lemma\n" * 2000, "- " * 2000 + "a"], ids=range(4)
)
def test_deep_nesting_is_cut_short(text):
    assert len(list(blocks.walk(prose.fill(blocks.parse(text), {})))) < 30


@given(st.lists(st.sampled_from([*"\n\n\n \t$|-*>`\\a", "$$", "::: lemma", ":::", "<!--", "-->", "1. ", "![](a)"])))
def test_any_text_can_be_parsed(parts):
    assert all(isinstance(block, blocks.Block) for block in blocks.walk(blocks.parse("".join(parts))))
