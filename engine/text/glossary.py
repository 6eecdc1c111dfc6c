"""The glossary: a file of terms for each lab, and a general one."""

import json
import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from shatterlab.engine.resources import RESOURCES

GENERAL = "general"
_AMERICAN = (("isation", "ization"), ("isable", "izable"), ("iser", "izer"), ("ise", "ize"), ("labelling", "labeling"))


class Term(NamedTuple):
    lab: str
    term: str
    text: str
    symbols: Sequence[str] = ()  # they mean this in the term's own lab, and in every lab if it is general
    also: Sequence[str] = ()  # other words for it
    synonyms: Sequence[str] = ()  # what other books call it: these are searched for, but not explained in a text

    @property
    def heading(self) -> str:
        named = self.term.replace(",", "").split()
        return ", ".join([self.term, *(symbol for symbol in self.symbols if symbol not in named)])


@cache
def terms() -> tuple[Term, ...]:
    files = (RESOURCES / "glossary").glob("*.json")
    found = (Term(path.stem, **entry) for path in files for entry in json.loads(path.read_bytes()))
    return tuple(sorted(found, key=lambda term: (term.term.casefold(), term.lab)))


def plainly(text: str) -> str:
    """One spelling for the British and the American."""
    text = text.casefold().strip()
    for british, american in _AMERICAN:
        text = text.replace(british, american)
    return text


def used_in(text: str, lab: str) -> list[Term]:
    """The terms and symbols in a text that a lab shows, in their order."""
    pattern, meanings = _vocabulary(lab)
    found = (meanings.get(match["symbol"] or plainly(match["word"])) for match in pattern.finditer(text))
    return list({term.heading: term for term in found if term}.values())


def term_at(text: str, place: int) -> str:
    """The term that a letter of a text belongs to, or else its word, which may be a lab's own symbol."""
    for pattern in (_vocabulary(GENERAL)[0], re.compile(r"\S+")):
        for match in pattern.finditer(text):
            if match.start() <= place < match.end():
                return match[0]
    return ""


@cache
def _vocabulary(lab: str) -> tuple[re.Pattern[str], dict[str, Term]]:
    ranked = sorted(terms(), key=lambda term: (term.lab == lab, term.lab == GENERAL))  # the last meaning wins
    symbols = {symbol: term for term in ranked if term.lab in (lab, GENERAL) for symbol in term.symbols}
    symbols.pop("a", None)  # the article
    words = {word: term for term in ranked for word in (term.term, *term.also) if len(word) > 2}

    def any_of(names: Iterable[str]) -> str:
        return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))

    pattern = rf"(?<![A-Za-z'’])(?:(?P<word>(?i:{any_of(words)}))(?:e?s)?|(?P<symbol>{any_of(symbols)}))(?![A-Za-z])"
    return re.compile(pattern), {**{plainly(word): term for word, term in words.items()}, **symbols}
