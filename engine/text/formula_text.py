"""The program's own labels and sentences, with formulas in them.

Only what `with_formulas` has marked is typeset. Any other string is shown as it is, so a user's text stays text.
"""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal, NamedTuple

_OPERATORS = {  # these keep the space after them
    "le": "≤", "ge": "≥", "ne": "≠", "approx": "≈", "in": "∈", "to": "→", "cdot": "·", "times": "×", "mid": "|",
    "land": "∧", "lor": "∨",
}  # fmt: skip
_SIGNS = _OPERATORS | {
    "pm": "±", "sum": "Σ", "prod": "Π", "infty": "∞", "dots": "…", "cdots": "…", "langle": "⟨", "rangle": "⟩",
    "lceil": "⌈", "rceil": "⌉", "lfloor": "⌊", "rfloor": "⌋", "neg": "¬", "ell": "ℓ",
    "|": "‖", ",": " ", "left": "", "right": "", "mathcal": "", "mathbb": "", "mathrm": "",
    "operatorname": "", "text": "", "mathbf": "", "bm": "", "big": "", "bigl": "", "bigr": "", "Big": "",
    "quad": " ", "qquad": " ", ";": " ", "!": "", "\\": " ", "leq": "≤", "geq": "≥", "neq": "≠", "ldots": "…",
    "sim": "∼", "subseteq": "⊆", "cup": "∪", "cap": "∩", "forall": "∀", "exists": "∃", "gets": "←", "leftarrow": "←",
}  # fmt: skip
_SCRIPTS = {
    "^": dict(zip("0123456789+−dikmnT", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵈⁱᵏᵐⁿᵀ", strict=True)),
    "_": dict(zip("0123456789+−ijkmnt", "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₘₙₜ", strict=True)),
}
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")  # TeX would put a space after such a comma
_TOKEN = re.compile(r"\\[A-Za-z]+(?: (?=\w))?|\\?.", re.DOTALL)


class Piece(NamedTuple):
    kind: Literal["plain", "formula"]
    text: str


class FormulaText(str):
    """As a string it is plain, readable text, for the command line, menus and screen readers.

    `+` and `join` keep its formulas. An f-string, or any other string method, gives the plain text.
    """

    pieces: tuple[Piece, ...]

    def __add__(self, other: str) -> "FormulaText":
        return _marked(f"{self}{other}", (*self.pieces, *pieces_of(other)))

    def __radd__(self, other: str) -> "FormulaText":
        return _marked(f"{other}{self}", (*pieces_of(other), *self.pieces))


def with_formulas(source: str, plain: str | None = None) -> FormulaText:
    """Text with $formulas$ in it. Never put a user's text into `source`: add it with `+`.

    The plain text is worked out from the LaTeX, unless `plain` gives a better one. Each new formula takes some
    milliseconds to typeset, so a number that changes in every frame is best left outside the dollar signs.
    """
    text = from_pieces(
        Piece("formula", _THOUSANDS.sub("{,}", part)) if place % 2 else Piece("plain", part)
        for place, part in enumerate(source.split("$"))
    )
    return text if plain is None else _marked(plain, text.pieces)


def from_pieces(pieces: Iterable[Piece]) -> FormulaText:
    pieces = tuple(pieces)
    return _marked("".join(readable(text) if kind == "formula" else text for kind, text in pieces), pieces)


def pieces_of(text: str) -> tuple[Piece, ...]:
    return text.pieces if isinstance(text, FormulaText) else (Piece("plain", text),)


def join(separator: str, texts: Iterable[str]) -> str:
    """As `str.join`, but it keeps formulas."""
    joined = ""
    for place, text in enumerate(texts):
        joined = joined + separator + text if place else text
    return joined


def split_lines(text: str) -> list[str]:
    """As `text.split("\\n")`, but it keeps formulas."""
    if "\n" not in text:
        return [text]
    if not isinstance(text, FormulaText):
        return text.split("\n")
    lines: list[list[Piece]] = [[]]
    for kind, content in text.pieces:
        first, *others = content.split("\n")
        lines[-1].append(Piece(kind, first))
        lines += [[Piece(kind, other)] for other in others]
    return [from_pieces(line) for line in lines]


def readable(latex: str) -> str:
    r"""A simple formula in plain characters: \sum_t \gamma_t^2 is Σₜ γₜ²."""
    try:
        return _read_group(_TOKEN.findall(latex)[::-1])
    except RecursionError:
        return latex


def _marked(plain: str, pieces: tuple[Piece, ...]) -> FormulaText:
    text = FormulaText(plain)
    text.pieces = pieces
    return text


def _read_group(tokens: list[str]) -> str:
    """Up to a closing brace. The next token is the list's last."""
    text = ""
    while tokens and tokens[-1] != "}":
        text += _read_one(tokens)
    del tokens[-1:]
    return text


def _read_one(tokens: list[str]) -> str:
    token = tokens.pop() if tokens else ""
    if token == "{":
        return _read_group(tokens)
    if token in _SCRIPTS:
        script, small = _read_one(tokens), _SCRIPTS[token]
        return "".join(map(small.__getitem__, script)) if set(script) <= set(small) else token + _bracketed(script)
    if not token.startswith("\\"):
        return token.replace("-", "−")
    name = token[1:].strip() or " "
    if name in ("frac", "tfrac"):
        fraction = f"{_bracketed(_read_one(tokens))}/{_bracketed(_read_one(tokens))}"
        return "½" if fraction == "1/2" else fraction
    if name == "binom":
        return f"C({_read_one(tokens)}, {_read_one(tokens)})"
    if name == "sqrt":
        return f"√{_bracketed(_read_one(tokens))}"
    if name in ("bar", "hat"):
        return unicodedata.normalize("NFC", _read_one(tokens) + ("\u0304" if name == "bar" else "\u0302"))
    return greek(name) or _SIGNS.get(name, token[1:]) + (" " if name in _OPERATORS and token.endswith(" ") else "")


def _bracketed(text: str) -> str:
    return text if re.fullmatch(r"[\d.,]+|[^\W\d][²³]?", text) else f"({text})"


def greek(name: str) -> str:
    """The letter that a LaTeX command names, or else an empty string."""
    letter = name.removeprefix("var").upper().replace("LAMBDA", "LAMDA")  # as Unicode spells it
    try:
        return unicodedata.lookup(f"GREEK {'CAPITAL' if name[0].isupper() else 'SMALL'} LETTER {letter}")
    except KeyError:
        return ""
