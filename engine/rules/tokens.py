"""A rule's text as tokens, in the spellings that people use."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from shatterlab.engine.scene import Refusal, quote

MOST_DIGITS = 30
NO_INFINITY = "a rule has no infinity. Leave that comparison out: x ≤ a has no lower end"

_SIGNS = {
    "<=": "≤", "=<": "≤", "⩽": "≤", ">=": "≥", "⩾": "≥", "==": "=", "!=": "≠", "<>": "≠", "**": "^", "−": "-", "–": "-",
    "·": "*", "⋅": "*", "×": "*", "÷": "/", "&&": "and", "&": "and", "∧": "and", "∨": "or", "¬": "not", "!": "not",
    "[": "(", "{": "(", "]": ")", "}": ")", **{sign: sign for sign in "≤≥≠<>=+-*/^(),|"},
}  # fmt: skip
_WORDS = ("and", "or", "not", "abs", "min", "max")
_GREEK = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "theta": "θ", "lambda": "λ", "rho": "ρ", "sigma": "σ",
    "tau": "τ", "phi": "φ", "omega": "ω",
}  # fmt: skip
_INEXACT = re.compile(r"(?:arc)?(?:sin|cos|tan)h?|exp|log|sqrt|floor|ceil|round|sign|sgn|^(?:ln|lg|mod|pi)$|π", re.I)
_PLAIN_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789" * 2, "_{}")
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)|(?P<word>[A-Za-zΑ-ΡΣ-Ωα-ω]+)|(?P<power>[⁰¹²³⁴⁵⁶⁷⁸⁹]+)"
    rf"|(?P<sign>{'|'.join(map(re.escape, sorted(_SIGNS, key=len, reverse=True)))})|(?P<other>\S)"
)
_BETWEEN = re.compile(r"(?<=[\w)\]|] )[a-w]{2,3}(?= +[\w(\[|])")  # where "and" would stand
_SETS = "write an interval as a ≤ x ≤ b, and join two by “or”"
_INDEX = re.compile(r"_\{[0-9]+\}|_?[0-9]+|[₀-₉]+")


class RuleSyntaxError(Refusal):
    """A fault in a rule, and the characters at fault."""

    def __init__(self, cause: str, start: int, end: int) -> None:
        super().__init__(f"{cause} (at character {start + 1})")
        self.cause, self.start, self.end = cause, start, end


class Token(NamedTuple):
    kind: Literal["number", "letter", "sign", "end"]
    text: str
    start: int
    end: int

    def error(self, cause: str) -> RuleSyntaxError:
        return RuleSyntaxError(cause, self.start, self.end)


def tokens(text: str) -> Iterator[Token]:
    at = 0
    while found := _TOKEN.search(text, at):
        typed, (start, at) = found.group(), found.span()
        if found.lastgroup == "number":
            digits, _, power = typed.lower().partition("e")
            if len(digits) + abs(int(power or 0)) > MOST_DIGITS:
                raise RuleSyntaxError(f"a number may have at most {MOST_DIGITS} digits", start, at)
            yield Token("number", typed, start, at)
        elif found.lastgroup == "power":
            yield Token("sign", "^", start, at)
            yield Token("number", typed.translate(_PLAIN_DIGITS)[:MOST_DIGITS], start, at)
        elif found.lastgroup == "sign":
            yield Token("sign", _SIGNS[typed], start, at)
        elif typed in ("in", "∈", "∪"):
            raise RuleSyntaxError(_SETS, start, at)
        elif typed.lower() in ("∞", "infty", "infinity"):
            raise RuleSyntaxError(NO_INFINITY, start, at)
        elif found.lastgroup == "other":
            cause = "cannot be decided exactly" if typed in "√%" else "has no meaning in a rule"
            raise RuleSyntaxError(f"{quote(typed)} {cause}", start, at)
        elif typed.lower() in _WORDS:
            yield Token("sign", typed.lower(), start, at)
        else:
            *letters, last = _letters(typed, start)
            if letters and _BETWEEN.match(text, start) and not text[:start].rstrip().lower().endswith(_WORDS):
                cause = f"{quote(typed)} is not a known word. Join by “and” or “or”, or multiply by *"
                raise RuleSyntaxError(cause, start, at)
            if index := _INDEX.match(text, at):
                at = index.end()
                last = last._replace(text=last.text + index.group().translate(_PLAIN_DIGITS), end=at)
            yield from map(_checked, (*letters, last))
    yield Token("end", "", len(text), len(text))


def _letters(word: str, start: int) -> list[Token]:
    """`ax` is a times x."""
    if word in _GREEK:
        return [Token("letter", _GREEK[word], start, start + len(word))]
    if found := _INEXACT.search(word):
        cause = f"{found.group()} cannot be decided exactly. Use + − * /, whole powers, abs, min and max"
        if found.group() == "sin":
            cause = "sin cannot be decided exactly. For sin(wx), choose the class Sine waves"
        raise RuleSyntaxError(cause, start + found.start(), start + found.end())
    if len(word) > 3 and len(word.strip("xy")) > 2:
        cause = f"{quote(word)} is not a known word. A parameter is one letter, and a long product needs *"
        raise RuleSyntaxError(cause, start, start + len(word))
    return [Token("letter", letter, at, at + 1) for at, letter in enumerate(word, start)]


def _checked(letter: Token) -> Token:
    if letter.text[0] in "xyXY" and letter.text not in ("x", "y"):
        raise letter.error(f"the point is x and y, not {quote(letter.text)}. A square is written x^2")
    if len(letter.text) > 4:
        raise letter.error("the number after a letter may have at most 3 digits")
    return letter
