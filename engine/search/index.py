"""Ranking entries against typed words."""

import difflib
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from shatterlab.engine import labs
from shatterlab.engine.text import glossary

from .entry import KINDS, SearchEntry

MOST_FOUND = 40
MOST_CHARACTERS = 200  # of what is typed; the rest is not read

Words = tuple[str, ...]

_SMALL_WORDS = re.compile(r"an?|and|are|by|do|does|for|how|in|is|it|me|of|on|or|the|to|vs|versus|what|why|with")
# Books differ over these, as in Sauer's lemma, theorem or bound, so an entry need not have them.
_OPTIONAL = {"algorithm", "inequality", "lemma", "method", "principle", "theorem"}
_ENDINGS = ((r"(?<=..)ies$", "y"), (r"(?<=hypothe)ses$", "sis"), (r"(?<=ss|ch|sh)es$", ""), (r"(?<=..[^sui])s$", ""))

# What a word counts for, against 1 for the very word in the title.
_BEGUN, _MISSPELT, _BY_SYNONYM, _IN_PLACE, _IN_TEXT = 0.75, 0.7, 0.92, 0.6, 0.35
_LEAST_LIKENESS = 0.74  # of a misspelt word: one wrong letter in four
_LEAST_SHARE = 0.55  # of the typed words' weight, which an entry must match


def words_of(text: str) -> Words:
    """Without case, accents, plurals and small words, and in one spelling."""
    letters = "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    # "E_{in}" and "in-sample" are one word each, or "in" would go as a small word.
    found = re.findall(r"\w+", re.sub(r"['’]s\b|[_{}]|(?<=\bin)-", "", glossary.plainly(letters)))
    telling = [word for word in found if not _SMALL_WORDS.fullmatch(word)]
    return tuple(map(_singular, telling or found))


@lru_cache(maxsize=10_000)
def _singular(word: str) -> str:
    for ending, replacement in _ENDINGS:
        if re.search(ending, word):
            return re.sub(ending, replacement, word)
    return word


@cache
def _meanings() -> dict[Words, list[tuple[str, set[Words]]]]:
    """For each name of a term: the term's lab, and all that the term is called."""
    meanings = defaultdict(list)
    for term in glossary.terms():
        names = set(map(words_of, (term.term, *term.also, *term.synonyms)))
        for name in names:
            meanings[name].append((term.lab, names))
    return dict(meanings)


def _reworded(name: Words, lab: str | None) -> Iterator[Words]:
    """The name with a term in it called something else, such as "PLA, many orders"."""
    for start in range(len(name)):
        for end in range(start + 1, len(name) + 1):
            for home, others in _meanings().get(name[start:end], ()):
                if home in (lab, glossary.GENERAL):
                    yield from (name[:start] + other + name[end:] for other in others)


class _Indexed(NamedTuple):
    entry: SearchEntry
    names: Mapping[Words, float]  # each with what it counts for
    others: Mapping[str, float]  # the words of its place and its text

    @classmethod
    def of(cls, entry: SearchEntry) -> "_Indexed":
        own = [words for name in (entry.title, *entry.also) if (words := words_of(name))]
        reworded = [] if entry.kind == "term" else [other for name in own for other in _reworded(name, entry.lab)]
        lab = next((listing.heading for listing in labs.LABS if listing.name == entry.lab), "")
        text = re.sub(r"\$[^$]*\$|\{\{[^}]*\}\}", " ", f"{entry.about} {entry.unshown}")
        others = dict.fromkeys(words_of(text), _IN_TEXT) | dict.fromkeys(words_of(f"{entry.place} {lab}"), _IN_PLACE)
        return cls(entry, dict.fromkeys(reworded, _BY_SYNONYM) | dict.fromkeys(own, 1.0), others)


class _TypedWord(NamedTuple):
    readings: Mapping[str, float]  # the index's words that it may mean, and what each counts for
    weight: float  # more for a rarer word
    holders: set[int]  # the entries that have one of its readings


class Index:
    def __init__(self, entries: Iterable[SearchEntry]) -> None:
        self.entries = list(entries)
        self._indexed = [_Indexed.of(entry) for entry in self.entries]
        self._holders: dict[str, set[int]] = {}
        self._phrases: dict[str, Words] = {}  # each name without its spaces, for "breakpoint" and "ada boost"
        for number, indexed in enumerate(self._indexed):
            for word in set(indexed.others).union(*indexed.names):
                self._holders.setdefault(word, set()).add(number)
            for name in indexed.names:
                self._phrases.setdefault("".join(name), name)

    def find(self, typed: str) -> list[SearchEntry]:
        """The best first."""
        typed = typed[:MOST_CHARACTERS]
        words = words_of(typed)
        words = self._phrases.get(typed.casefold().replace(" ", "")) or self._phrases.get("".join(words), words)
        typed_words = [self._read(word) for word in words]
        scores = {
            number: score
            for number in set[int]().union(*(word.holders for word in typed_words))
            if (score := self._score(number, typed_words))
        }
        best = sorted(scores, key=lambda number: (-round(scores[number], 9), number))
        return [self.entries[number] for number in best[:MOST_FOUND]]

    def _read(self, word: str) -> _TypedWord:
        readings = {known: _BEGUN for known in self._holders if known.startswith(word)}
        if word in readings:
            readings[word] = 1
        elif not readings and len(word) > 3:
            near = (known for known in self._holders if abs(len(known) - len(word)) <= 2 and len(known) > 2)
            likeness = {
                known: difflib.SequenceMatcher(None, word, known).ratio()
                for known in difflib.get_close_matches(word, near, 3, _LEAST_LIKENESS)
            }
            readings = {known: _MISSPELT * ratio for known, ratio in likeness.items() if _one_slip(word, known)}
        holders = set[int]().union(*(self._holders[known] for known in readings))
        weight = 0.3 if word in _OPTIONAL else math.log(1 + len(self.entries) / (1 + len(holders)))
        return _TypedWord(readings, weight, holders)

    def _score(self, number: int, typed: list[_TypedWord]) -> float:
        """How much of what is typed the entry has, and how much of one of its names is typed."""
        entry, names, others = self._indexed[number]
        total = sum(word.weight for word in typed)
        share = sum(word.weight for word in typed if number in word.holders) / total
        if share < _LEAST_SHARE:
            return 0
        elsewhere = [
            max((word.readings[known] * others[known] for known in word.readings.keys() & others), default=0)
            for word in typed
        ]
        best = 0.0
        for name, worth in names.items():
            in_name = [worth * max(word.readings.get(known, 0) for known in name) for word in typed]
            matched = sum(word.weight * max(a, b) for word, a, b in zip(typed, in_name, elsewhere, strict=True))
            covered = sum(any(known in word.readings for word in typed) for known in name) / len(name)
            best = max(best, matched / total * (1 + covered))
        return best * share * KINDS[entry.kind]


def _one_slip(typed: str, known: str) -> bool:
    """One letter is wrong, missing or extra, or two are swapped. A long word may have two such slips."""
    blocks = difflib.SequenceMatcher(None, typed, known).get_matching_blocks()
    unmatched = max(len(typed), len(known)) - sum(block.size for block in blocks)
    return unmatched <= (2 if len(typed) > 8 else 1)
