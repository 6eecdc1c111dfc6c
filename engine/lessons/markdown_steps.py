"""Cutting Markdown into steps and presses. A step's texts keep their source, which `blocks` parses to show it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from markdown_it.tree import SyntaxTreeNode

from shatterlab.engine.scene import quote
from shatterlab.engine.text import markdown, syntax
from shatterlab.engine.text.markdown import BOX_KINDS, Div

from . import toml_fields
from .lesson import MAX_STEPS
from .toml_fields import Fields, LineRefusal

# From a PDF's name and its `pages`, such as "2-5" or "" for all, to the numbers of each frame's pages.
Frames = Callable[[str, str], list[tuple[int, ...]]]

_DEFINES = r"\\(?:(?:re)?newcommand|providecommand|DeclareMathOperator|DeclarePairedDelimiter|def|let)(?![A-Za-z])"
_MACROS = re.compile(rf"(?P<bare>{_DEFINES}.*)|\$\$\s*(?P<enclosed>(?:{_DEFINES}[^\n$]*+\s*+)+)\$\$", re.DOTALL)
_HEADING_ATTRIBUTES = re.compile(r"(?:^|\s)\{(?:[.#][A-Za-z]|[\w-]+=|-\})[^{}]*\}?(?<=\})$")
_ITEM_MARKER = re.compile(r" *\d+[.)](?: {1,4}(?! )| |$)")
_DEEPEST = 16
# A no-break space, as pasted from a web page or typed after an Alt key, would hide the mark beside it.
_MARK = re.compile(r"^[ \xa0]*(?:#+|:::+|[-*+]|\d+[.)]|\.[ \xa0]\.[ \xa0]\.|$)(?:[ \xa0]+|$)", re.MULTILINE)
_PAUSE = re.compile(r"[ ]{0,3}\. \. \.\s*")
_SHOWN_AS_TYPED = re.compile(r"</\w+>|<(br|img|hr|div|style)\b|\{\{<|\[\^\w+\]|\]\{\.")
_MARP_DIRECTIVE = re.compile(r"[\w-]+: ")


@dataclass
class PressSource:
    """What comes before a step's first press, or with one press."""

    fields: Fields = field(default_factory=dict)
    text: list[str] = field(default_factory=list)  # lines
    places: dict[str, int] = field(default_factory=dict)  # the line that gives each field

    def give(self, name: str, value: object, line: int) -> None:
        if name in self.fields:
            raise LineRefusal(line, f"the field {quote(name)} is given twice")
        self.fields[name], self.places[name] = value, line

    def give_text(self, name: str, lines: list[str], line: int) -> None:
        if lines:
            self.give(name, "\n".join(lines), self.places.get(name, line))


@dataclass
class Draft(PressSource):
    """A step whose fields have yet to be validated."""

    line: int = 1
    level: int = 0  # of its heading, or 0 if it has none
    notes: list[str] = field(default_factory=list)
    presses: list[PressSource] = field(default_factory=list)

    @property
    def empty(self) -> bool:
        return not (self.level or self.fields or self.text or self.notes or self.presses)

    def finish(self, first: bool) -> None:
        """A `#` heading is a title slide if it stands alone, or opens the file with only a few words under it."""
        few_words = first and len(self.text) < 8 and not any(re.match(r"[-*+|:`>!$]|\d+\.", each) for each in self.text)
        if self.level == 1 and self.fields.keys() == {"title"} and not self.presses and (few_words or not self.text):
            self.fields["kind"] = "title"
        for part in (self, *self.presses):
            part.give_text("text", part.text, self.line)
        self.give_text("notes", self.notes, self.line)
        if self.presses:
            self.give("lines", [press.fields for press in self.presses], self.places.get("lines", self.line))


class Splitter:
    """Reads a text from top to bottom, into `drafts`, `macros`, `tables` and what was `ignored`."""

    def __init__(self, text: str, frames: Frames, marp: bool = False) -> None:
        text = _MARK.sub(lambda mark: mark[0].replace("\xa0", " "), text)
        self.drafts: list[Draft] = [Draft()]
        self.macros: list[str] = []
        self.tables = PressSource()
        self.ignored: dict[str, int] = {}  # each kind, with its first line
        self._lines, self._frames, self._marp = re.split(r"\r\n?|\n", text), frames, marp
        self._open: list[tuple[str, int]] = []  # the role and the line of each `:::` block that is open
        self._last: tuple[list[str], int] = [], 0  # where the last source went, and the line at which it ended
        nodes = markdown.tree(text).children
        for place, node in enumerate(nodes):
            if node.type == "div":
                self._div(node, nodes, place)
            else:
                self._node(node)
        if self._open:
            raise LineRefusal(self._open[-1][1], "this ::: block is never closed; end it with a line of :::")
        self.drafts = [draft for draft in self.drafts if not draft.empty]
        for place, draft in enumerate(self.drafts):
            draft.finish(first=place == 0)

    @property
    def _step(self) -> Draft:
        return self.drafts[-1]

    @property
    def _part(self) -> PressSource:
        return self._step.presses[-1] if self._step.presses else self._step

    def _inside(self, *roles: str) -> bool:
        return any(role in roles for role, _ in self._open)

    def _node(self, node: SyntaxTreeNode) -> None:
        start, end = _span(node)
        content = node.children[0].content if node.type in ("paragraph", "heading") else ""
        if node.type == "heading" and node.tag in ("h1", "h2") and not self._open:
            self._heading(node, content, start + 1)
        elif node.type == "hr" and not self._open:
            self._begin(start + 1)
        elif node.type == "comment":
            self._comment(node.content, start + 1)
        elif self._marp and content.startswith("<style"):
            self.ignored.setdefault("styles", start + 1)
        elif node.type == "paragraph" and (macros := _MACROS.fullmatch(content)):
            self.macros.append(macros["bare"] or macros["enclosed"].strip())
        elif node.type == "ordered_list" and self._open and self._open[-1][0] == "proof":
            for item in node.children:
                self._proof_item(item)
        elif node.type == "paragraph":
            self._note_ignored(node)
            self._paragraph(start, end)
        else:
            self._keep(self._source(node), start, end)

    def _begin(self, line: int) -> None:
        if self._step.empty:
            self.drafts.pop()
        if len(self.drafts) >= MAX_STEPS:
            raise LineRefusal(line, f"the lesson has more than the limit of {MAX_STEPS:,} steps")
        self.drafts.append(Draft(line=line))

    def _heading(self, node: SyntaxTreeNode, title: str, line: int) -> None:
        self._begin(line)
        self._step.level = int(node.tag[1])
        self._note_ignored(node)
        if attributes := _HEADING_ATTRIBUTES.search(title):
            self.ignored.setdefault("attributes of headings", line)
            title = title[: attributes.start()].rstrip()
        if title:
            self._step.give("title", title, line)

    def _comment(self, comment: str, line: int) -> None:
        if self._marp and not _MARP_DIRECTIVE.match(comment):  # Marp's notes
            self._step.notes += ["", comment] if self._step.notes else [comment]
        else:
            self.ignored.setdefault("Marp's directives" if self._marp else "comments", line)

    def _paragraph(self, start: int, end: int) -> None:
        """A press or a PDF has a line of its own, though people leave out the blank lines around it."""
        for index in range(start, end):
            source = self._lines[index]
            picture = syntax.PICTURE.fullmatch(source.strip())
            if _PAUSE.fullmatch(source) and self._inside("box", "notes"):
                self.ignored.setdefault("presses inside a box or notes", index + 1)
            elif _PAUSE.fullmatch(source):
                self._step.presses.append(PressSource())
            elif picture and syntax.picture_name(picture).lower().endswith(".pdf") and not self._inside("box", "notes"):
                self._pages(picture, index + 1)
            else:
                self._keep([source], index, index + 1)

    def _pages(self, picture: re.Match[str], line: int) -> None:
        name, given = syntax.picture_name(picture), picture["attributes"] or ""
        attributes = syntax.attributes(re.sub(r" *([=–-]) *", r"\1", given))
        try:
            frames = self._frames(name, attributes.get("pages", attributes.get("page", "")))
        except ValueError as refusal:
            raise LineRefusal(line, refusal) from None
        for numbers in frames:
            if self._step.presses or self._step.fields.keys() & {"pages", "scene", "exercise"}:
                self._begin(line)
            self._step.give("pages", {"file": name, "numbers": list(numbers)}, line)

    def _div(self, node: SyntaxTreeNode, nodes: Sequence[SyntaxTreeNode], place: int) -> None:
        start, end = _span(node)
        if node.info and len(self._open) == _DEEPEST:
            raise LineRefusal(start + 1, f"more than {_DEEPEST} ::: blocks are open; end each with a line of :::")
        if node.info:
            role = self._role(Div.of(node.info), partial(_has_numbered_list, nodes, place), start + 1)
            self._open.append((role, start + 1))
        elif self._open:
            role, _ = self._open.pop()
        else:
            raise LineRefusal(start + 1, "this ::: closes no block; to open one, name it, as in ::: theorem")
        if role == "box":
            self._keep(self._lines[start:end], start, end)

    def _role(self, div: Div, has_numbered_list: Callable[[], bool], line: int) -> str:
        if div.kind == "proof" and not self._inside("box", "notes", "proof") and has_numbered_list():
            if self._step.fields.get("kind") != "proof":
                self._step.give("kind", "proof", line)
            if self._step.presses and self._part == PressSource():  # its first item is that press
                self._step.presses.pop()
            if div.name:
                self.ignored.setdefault("the name of a proof with numbered lines", line)
            return "proof"
        if div.kind in BOX_KINDS:
            return "box"
        if div.kind == "notes":
            return "notes"
        self.ignored.setdefault(f"::: {div.kind[:40]}", line)
        return "other"

    def _proof_item(self, item: SyntaxTreeNode) -> None:
        self._step.presses.append(PressSource())
        first, *others = (
            re.sub(r"^[\s\d.)]+", lambda lead: lead[0].expandtabs(4), each) for each in self._source(item)
        )
        marker = _ITEM_MARKER.match(first)
        indent = marker.end() if marker else 0
        self._keep([first[indent:], *(re.sub(rf"^ {{0,{indent}}}", "", each) for each in others)], *_span(item))

    def _source(self, node: SyntaxTreeNode) -> list[str]:
        """A node's lines, without its `shatterlab` blocks, which are read here."""
        self._note_ignored(node)
        start, end = _span(node)
        lines = dict(enumerate(self._lines[start:end], start))
        for fence in filter(_is_fields, node.walk()):
            first, last = _span(fence)
            if last - first == fence.content.count("\n") + 1 or last - first == 1:
                raise LineRefusal(first + 1, f"this block is never closed; end it with a line of {fence.markup}")
            self._fields(fence.content, first + 2)
            # An item's marker may be on the fence's own line.
            lines[first] = lines[first].partition(fence.markup)[0].rstrip()
            for index in range(first + 1, last):
                del lines[index]
        return list(lines.values()) or [""]

    def _fields(self, source: str, first_line: int) -> None:
        for name, value in toml_fields.read(source, first_line).items():
            given = re.search(rf"^[ \t\[\"']*{re.escape(name)}\b", source, re.MULTILINE)
            line = first_line + source.count("\n", 0, given.start() if given else 0)
            (self.tables if name == "tables" else self._part).give(name, value, line)

    def _keep(self, lines: list[str], start: int, end: int) -> None:
        """Add source to the text in hand. The blank lines in it stay as they are, unless something was taken out."""
        filled = [index for index, line in enumerate(lines) if line.strip(" \t")]
        if not filled:
            return
        target = self._step.notes if self._inside("notes") else self._part.text
        last_target, last_end = self._last
        if target:
            between = self._lines[last_end:start]
            target += between if last_target is target and not "".join(between).strip() else [""]
        target += lines[filled[0] : filled[-1] + 1]
        self._last = target, min(end, start + filled[-1] + 1)

    def _note_ignored(self, parent: SyntaxTreeNode) -> None:
        for node in parent.walk():
            if node.map:
                for what in _unsupported(node):
                    self.ignored.setdefault(what, node.map[0] + 1)


def _unsupported(node: SyntaxTreeNode) -> Iterator[str]:
    if node.type == "fence" and not _is_fields(node) and node.info.startswith(("{", "mermaid")):
        yield "running code, which is only shown"
    for token in markdown.tokens(node):
        if token.type == "link_open":
            yield "the addresses of links"
        elif token.type == "comment":
            yield "comments"
        elif token.type == "picture":
            picture = token.meta["match"]
            attributes = syntax.attributes(picture["attributes"] or "")
            sized = attributes.keys() - {"pages", "page", "width"} or attributes.get("width", "%")[-1:] != "%"
            if sized or re.match(r"bg\b|(w|h|width|height):", picture["alt"]):
                yield "sizes and places of pictures, other than a width in %"
            if node.parent and node.parent.type != "paragraph":
                yield "pictures in tables and headings"
        elif token.type == "text" and _SHOWN_AS_TYPED.search(token.content):
            yield "HTML, shortcodes, spans and footnotes, which are shown as typed"


def _span(node: SyntaxTreeNode) -> tuple[int, int]:
    return node.map or (0, 0)


def _is_fields(node: SyntaxTreeNode) -> bool:
    return node.type == "fence" and node.info.strip("{.} \t").lower() == "shatterlab"


def _has_numbered_list(nodes: Sequence[SyntaxTreeNode], place: int) -> bool:
    """Directly inside the `:::` block that opens at this place."""
    depth = 0
    for index in range(place, len(nodes)):
        if nodes[index].type == "div":
            depth += 1 if nodes[index].info else -1
        if depth == 0 or (depth == 1 and nodes[index].type == "ordered_list"):
            return depth == 1
    return False
