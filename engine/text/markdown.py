"""The Markdown of lessons: CommonMark with tables, and Pandoc's formulas, fenced divs and picture attributes.

The library is slow to import, so import this module only where a text is parsed.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, table
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from .syntax import FORMULA, PICTURE, SCREEN_CLOSE, SCREEN_OPEN, VALUE, attributes

_DIV = re.compile(r":{3,}(.*)")
_COMMENT = re.compile(r"<!--((?:(?!<!--).){0,20000}?)-->", re.DOTALL)
_CODE_ESCAPE_OR_FORMULA = re.compile(rf"`[^`\n]*`|{FORMULA.pattern}|\\.|\n")
_HIDDEN_BAR = "\0"  # the library has replaced any that the text had
_QUARTO_KINDS = {
    "def": "definition",
    "thm": "theorem",
    "lem": "lemma",
    "cor": "corollary",
    "prp": "proposition",
    "alg": "algorithm",
    "exm": "example",
    "rem": "remark",
}
BOX_KINDS = (*_QUARTO_KINDS.values(), "proof")


class Div(NamedTuple):
    """What the line that opens a `:::` block says."""

    kind: str
    name: str

    @classmethod
    def of(cls, info: str) -> "Div":
        """From `theorem Sauer`, `theorem (Sauer)`, `{.theorem name="Sauer"}` or Quarto's `{#thm-sauer}`."""
        word, name = re.findall(r"([^\s{(\[]*)\s*(.*)", info)[0]
        if not name.startswith("{") or name.startswith("{{"):
            enclosed = re.fullmatch(r'\(([^()]*)\)|\[([^][]*)\]|"([^"]*)"', name)
            return cls(word.lower(), enclosed[enclosed.lastindex or 0] if enclosed else name)
        classes = re.findall(r"(?<=[{\s])\.([\w-]+)", name)
        labelled = [_QUARTO_KINDS[label] for label in re.findall(r"#(\w+)-", name) if label in _QUARTO_KINDS]
        kinds = [kind.lower() for kind in (word, *labelled, *classes) if kind]
        known = [kind for kind in kinds if kind in (*BOX_KINDS, "notes")]
        named = attributes(name)
        return cls(next(iter(known + kinds), "div"), named.get("name") or named.get("title", ""))


def tree(text: str) -> SyntaxTreeNode:
    """Each `:::` line is a leaf, `div`, whose `info` is empty if it closes a block. So blocks nest as in Pandoc."""
    return _as_tree(_PARSER.parse(text))


def inline(text: str) -> SyntaxTreeNode:
    return _as_tree(_PARSER.parseInline(text)).children[0]


def tokens(inline: SyntaxTreeNode) -> list[Token]:
    """The words and marks in an `inline` node."""
    return inline.meta.get("tokens") or []


def _as_tree(found: list[Token]) -> SyntaxTreeNode:
    """What is inline stays flat, since emphasis can nest more deeply than Python can recurse."""
    for token in found:
        token.meta["tokens"], token.children = token.children, None
    return SyntaxTreeNode(found)


def _inline_rule(kind: str, pattern: re.Pattern[str]) -> Callable[[StateInline, bool], bool]:
    """Takes what matches as one token, before Markdown can see a backslash or an underscore in it."""

    def rule(state: StateInline, silent: bool) -> bool:
        if not (match := pattern.match(state.src, state.pos, state.posMax)):
            return False
        if not silent:
            token = state.push(kind, "", 0)
            token.content, token.meta = match[0], {"match": match}
        state.pos = match.end()
        return True

    return rule


def _start(state: StateBlock, line: int) -> int:
    return state.bMarks[line] + state.tShift[line]


def _div(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    if state.is_code_block(line) or not (match := _DIV.match(state.src, _start(state, line), state.eMarks[line])):
        return False
    if not silent:
        token = state.push("div", "", 0)
        token.info, token.map = match[1].strip(": \t"), [line, line + 1]
        state.line = line + 1
    return True


def _comment_block(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    if state.is_code_block(line) or not (match := _COMMENT.match(state.src, _start(state, line))):
        return False
    last = line + match[0].count("\n")
    if last >= end or state.src[match.end() : state.eMarks[last]].strip():
        return False
    if not silent:
        token = state.push("comment", "", 0)
        token.content, token.map = match[1].strip(), [line, last + 1]
        state.line = last + 1
    return True


def _keep_formulas_whole(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Mark a formula's later lines as going on with their paragraph, so that one such as `- x` starts no list."""
    terminators = state.md.block.ruler.getRules("paragraph")
    for match in _CODE_ESCAPE_OR_FORMULA.finditer(state.src, _start(state, line), state.eMarks[end - 1]):
        if match[0] == "\n":
            line += 1
            if state.isEmpty(line) or any(ends(state, line, end, True) for ends in terminators):
                break
        else:
            for _ in range(match[0].count("\n")):
                line += 1
                state.sCount[line] = -1
    return False


def _table(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """The library's rule, but a bar inside a formula, as in $|H|$, ends no cell."""

    def hide_bars(match: re.Match[str]) -> str:
        return match[0].replace("|", _HIDDEN_BAR) if match.lastgroup else match[0]

    source, first_token = state.src, len(state.tokens)
    if source.find("|", _start(state, line), state.eMarks[line]) < 0:
        return False
    if "hidden_bars" not in state.env:
        state.env["hidden_bars"] = _CODE_ESCAPE_OR_FORMULA.sub(hide_bars, source)
    state.src = state.env["hidden_bars"]
    found = table(state, line, end, silent)
    state.src = source
    for token in state.tokens[first_token:]:
        token.content = token.content.replace(_HIDDEN_BAR, "|")
    return found


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["image", "autolink", "reference"])
    marks = {"screen_open": SCREEN_OPEN, "screen_close": SCREEN_CLOSE}
    for kind, pattern in {"formula": FORMULA, "value": VALUE, "picture": PICTURE, "comment": _COMMENT, **marks}.items():
        parser.inline.ruler.before("escape", kind, _inline_rule(kind, pattern))
    rules = parser.block.ruler
    rules.at("table", _table, {"alt": ["paragraph"]})
    rules.before("fence", "div", _div, {"alt": ["paragraph", "blockquote", "list"]})
    rules.before("fence", "comment", _comment_block, {"alt": ["paragraph", "blockquote", "list"]})
    rules.before("lheading", "formulas", _keep_formulas_whole)
    parser.parse("Compile the *rules* now, since threads may share the parser.")
    return parser


_PARSER = _parser()
