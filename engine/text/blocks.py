"""A lesson's or the glossary's Markdown, as blocks and spans that are ready to lay out."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, Literal, NamedTuple

from . import syntax

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

_DEEPEST_BOX = 8


class Span(NamedTuple):
    """A run of one style. A newline in a text breaks the line. `prose.fill` turns each value into text."""

    kind: Literal["text", "code", "formula", "value"]
    text: str
    bold: bool = False
    italic: bool = False
    screen_only: bool = False  # left out of a handout


Spans = tuple[Span, ...]


@dataclass(frozen=True)
class Paragraph:
    spans: Spans


@dataclass(frozen=True)
class Heading:
    spans: Spans


@dataclass(frozen=True)
class DisplayFormula:
    latex: str


@dataclass(frozen=True)
class ListBlock:
    items: tuple["Blocks", ...]
    start: int | None  # None for bullets


@dataclass(frozen=True)
class Table:
    header: tuple[Spans, ...]
    rows: tuple[tuple[Spans, ...], ...]
    alignments: tuple[str, ...]  # "left", "center" or "right"


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Quote:
    blocks: "Blocks"


@dataclass(frozen=True)
class TitledBox:
    kind: str  # such as "definition", "theorem", "lemma", "algorithm" or "proof"
    name: Spans
    blocks: "Blocks"
    lit: frozenset[int] = frozenset()  # the numbers of an algorithm's present lines


@dataclass(frozen=True)
class Image:
    name: str  # a key of the lesson's `files`
    alt: str
    width: float | None = None  # as a share of the room


Block = Paragraph | Heading | DisplayFormula | ListBlock | Table | Code | Quote | TitledBox | Image
Blocks = tuple[Block, ...]


@lru_cache(maxsize=1024)
def parse(text: str) -> Blocks:
    if not text:
        return ()
    from . import markdown

    return _blocks(markdown.tree(text))


@lru_cache(maxsize=1024)
def parse_inline(text: str) -> Spans:
    """For a title, a caption or a choice, where "1. " starts no list."""
    if not text:
        return ()
    from . import markdown

    return _spans(markdown.inline(text))


def walk(blocks: Blocks) -> Iterator[Block]:
    """Each block, followed by those inside it."""
    for block in blocks:
        yield block
        if isinstance(block, Quote | TitledBox):
            yield from walk(block.blocks)
        elif isinstance(block, ListBlock):
            for item in block.items:
                yield from walk(item)


def with_spans(blocks: Blocks, change: Callable[[Spans], Spans]) -> Blocks:
    """The blocks with each run of spans changed. A displayed formula is passed as one span."""

    def changed(block: Block) -> Block:
        match block:
            case Paragraph(spans) | Heading(spans):
                return replace(block, spans=change(spans))
            case DisplayFormula(latex):
                return DisplayFormula(change((Span("formula", latex),))[0].text)
            case ListBlock(items, start):
                return ListBlock(tuple(with_spans(item, change) for item in items), start)
            case Table(header, rows, alignments):
                return Table(tuple(map(change, header)), tuple(tuple(map(change, row)) for row in rows), alignments)
            case Quote(inner):
                return Quote(with_spans(inner, change))
            case TitledBox(_, name, inner):
                return replace(block, name=change(name), blocks=with_spans(inner, change))
        return block

    return tuple(map(changed, blocks))


def joined(spans: Iterable[Span]) -> Spans:
    """With neighbouring texts of one style as one span, and no empty text."""
    found: list[Span] = []
    kept = (span for span in spans if span.text or span.kind != "text")
    for style, run in groupby(kept, lambda span: span._replace(text="")):
        if style.kind == "text":
            found.append(style._replace(text="".join(span.text for span in run)))
        else:
            found += run
    return tuple(found)


def _blocks(parent: "SyntaxTreeNode") -> Blocks:
    from .markdown import BOX_KINDS, Div

    found: list[Block] = []
    opened: list[tuple[Div, int]] = []  # each with the place of its first block

    def close() -> None:
        div, start = opened.pop()
        if div.kind in BOX_KINDS and len(opened) < _DEEPEST_BOX:
            name, inner = parse_inline(div.name), found[start:]
            if not name and inner and isinstance(heading := inner[0], Heading):  # as Quarto names a theorem
                name, inner = heading.spans, inner[1:]
            found[start:] = [TitledBox(div.kind, name, tuple(inner))]

    for node in parent.children:
        if node.type != "div":
            found += _leaves(node)
        elif node.info:
            opened.append((Div.of(node.info), len(found)))
        elif opened:
            close()
    while opened:
        close()
    return tuple(found)


def _leaves(node: "SyntaxTreeNode") -> Iterator[Block]:
    match node.type:
        case "paragraph":
            yield from _paragraphs(node.children[0])
        case "heading":
            yield Heading(_spans(node.children[0]))
        case "bullet_list":
            yield ListBlock(tuple(map(_blocks, node.children)), None)
        case "ordered_list":
            yield ListBlock(tuple(map(_blocks, node.children)), int(node.attrs.get("start", 1)))
        case "blockquote":
            yield Quote(_blocks(node))
        case "fence" | "code_block":
            yield Code(node.content.removesuffix("\n").expandtabs(4))
        case "table":
            rows = [row.children for part in node.children for row in part.children]
            header, *body = (tuple(_spans(cell.children[0]) for cell in row) for row in rows)
            styles = (str(cell.attrs.get("style", "left")) for cell in rows[0])
            yield Table(header, tuple(body), tuple(style.removeprefix("text-align:") for style in styles))


def _paragraphs(inline: "SyntaxTreeNode") -> Iterator[Block]:
    """A displayed formula or a picture stands apart from the words around it."""
    after_block = False
    spans: list[Span] = []
    for part in (*_parts(inline), None):
        if isinstance(part, Span):
            spans.append(part)
            continue
        spans = list(joined(spans))
        if after_block and spans and spans[0].kind == "text":
            spans[0] = spans[0]._replace(text=spans[0].text.lstrip())
        if spans and spans[-1].kind == "text":
            spans[-1] = spans[-1]._replace(text=spans[-1].text.rstrip())
        if words := joined(spans):
            yield Paragraph(words)
        if part:
            yield part
        after_block, spans = True, []


def _spans(inline: "SyntaxTreeNode") -> Spans:
    def as_span(part: Span | DisplayFormula | Image) -> Span:
        if isinstance(part, DisplayFormula):
            return Span("formula", part.latex)
        return Span("text", part.alt) if isinstance(part, Image) else part

    return joined(map(as_span, _parts(inline)))


def _parts(inline: "SyntaxTreeNode") -> Iterator[Span | DisplayFormula | Image]:
    from . import markdown

    bold = italic = 0
    screen_only = False
    for token in markdown.tokens(inline):
        style = bold > 0, italic > 0, screen_only
        match token.type:
            case "strong_open" | "strong_close":
                bold += token.nesting
            case "em_open" | "em_close":
                italic += token.nesting
            case "screen_open" | "screen_close":
                screen_only = token.type == "screen_open"
            case "text":
                yield Span("text", token.content, *style)
            case "softbreak":
                yield Span("text", " ", *style)
            case "hardbreak":
                yield Span("text", "\n", *style)
            case "code_inline":
                yield Span("code", token.content, *style)
            case "value":
                yield Span("value", token.content, *style)
            case "formula":
                formula = token.meta["match"]
                latex = formula[formula.lastgroup].strip()
                displayed = formula.lastgroup in ("dollars", "brackets")
                yield DisplayFormula(latex) if displayed else Span("formula", latex, *style)
            case "picture":
                yield _image(token.meta["match"])


def _image(picture: re.Match[str]) -> Image:
    width = syntax.attributes(picture["attributes"] or "").get("width", "")
    percent = float(width[:-1]) if re.fullmatch(r"\d{1,3}(\.\d+)?%", width) else 0
    return Image(syntax.picture_name(picture), picture["alt"], min(1, percent / 100) or None)
