"""One column's cells, read as numbers and as classes."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from shatterlab.engine.data import MAX_COLUMNS
from shatterlab.engine.lab import Bools, Floats, Ints

from . import cells
from .cells import Mark, class_key, is_missing, is_number, name_key, readings
from .delimited import Role

MOST_CLASSES = MAX_COLUMNS

_INITIALS = ({"t": "1", "f": "0"}, {"y": "1", "n": "0"})  # true and false only in a column of nothing else


@dataclass(frozen=True, eq=False)
class Classes:
    """The distinct values of a column, in order."""

    keys: tuple[str, ...]
    names: tuple[str, ...]
    codes: NDArray[np.int16]  # each row's place in `keys`, or −1 if its cell is missing
    initials: dict[str, str]

    @cached_property
    def counts(self) -> list[int]:
        return list(map(int, np.bincount(self.codes[self.codes >= 0], minlength=len(self.keys))))

    def key_of(self, text: str) -> str:
        """For a value as a user or another table spells it."""
        key = class_key(text)
        return self.initials.get(key, key)


@dataclass(frozen=True, eq=False)
class Texts:
    """Cells that are not all bare numbers. Each distinct text is looked at once."""

    distinct: list[str]
    codes: Ints

    @classmethod
    def of(cls, column: NDArray[Any]) -> Self:
        import pandas

        codes, distinct = pandas.factorize(column)
        values = distinct.tolist()
        texts = map(str.strip, values, repeat(cells.BLANK)) if column.dtype == object else map(cells.written, values)
        codes[codes < 0] = len(values)  # a missing cell
        return cls([*texts, ""], codes)

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes, minlength=len(self.distinct))

    @cached_property
    def numeric(self) -> bool:
        """Whether these are measurements, so that a cell that is no number is a stray."""
        some = slice(None, None, 1 + len(self.distinct) // 500)
        numbers, others = Counter[str](), Counter[str]()
        for text, count in zip(self.distinct[some], self.counts[some].tolist(), strict=True):
            if not is_missing(text):
                (numbers if is_number(text) else others)[text] += count
        if not numbers:
            return bool(others) and all(map(cells.may_be_negative, others))
        names = set(map(name_key, filter(cells.is_name, others)))
        # Codes are whole, and often hold other signs too: in many ways (B 77), or as one of a few values (2, 4, more).
        is_few = len(numbers) <= 5 and all(count > 1 and re.search(r"\w", text) for text, count in others.items())
        if (len(names) > 1 or is_few) and 10 * others.total() >= numbers.total() and "".join(numbers).isdecimal():
            return False
        # Measurements that are outnumbered by a word or two, such as "none", are still measurements.
        return not names or numbers.total() >= others.total() or len(numbers) > len(names)

    @cached_property
    def both(self) -> Floats:
        """Each distinct text's value if the decimal mark is a point, and if it is a comma."""
        found = [readings(text) or cells.Readings(math.nan, math.nan) for text in self.distinct]
        both, units = np.array([reading[:2] for reading in found]).T, np.array([reading.unit for reading in found])
        # 5% beside 0.05, or $5 beside €5, are not on one scale, so the fewer count as strays. 0 is on any scale.
        scaled = np.isfinite(both).any(axis=0) & ((both[0] != 0) | (units != ""))
        usual = max(sorted(set(units.tolist())), key=lambda unit: self.counts[scaled & (units == unit)].sum())
        both[:, scaled & (units != usual)] = np.nan
        return both

    @cached_property
    def mark(self) -> Mark | None:
        """The decimal mark that most of its cells show."""
        if not self.numeric:
            return None
        point, comma = np.isfinite(self.both)
        points, commas = self.counts[point & ~comma].sum(), self.counts[comma & ~point].sum()
        return None if not points + commas else "." if points >= commas else ","

    def first_row(self, marked: Bools) -> int | None:
        return int(marked[self.codes].argmax()) if marked.any() else None


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    named: bool  # by the file
    held: Floats | Texts
    cell: Callable[[int], str]  # as it is written
    mark: Mark | None  # None if nothing settles it
    usual_mark: Mark | None  # for 1.234 alone, between commas or spaces
    stated: bool  # the mark is not a guess
    role: Role | None
    present: frozenset[str] = frozenset()  # words such as "na" that are values here

    def naming(self, values: Iterable[str]) -> Self:
        """With these as values, even if they would mean a missing cell."""
        present = self.present | cells.MISSING.intersection(map(name_key, values)) - {"", "?"}
        if present == self.present or not self.missing.any():
            return self
        written = np.array(list(map(self.cell, range(len(self.missing)))), dtype=object)
        return replace(self, held=Texts.of(written), present=present)

    @cached_property
    def kind(self) -> Literal["numbers", "truths", "text"]:
        held = self.held
        if self.role == "category" or (isinstance(held, Texts) and any(map(cells.is_word, held.distinct[:20]))):
            classes = self.few_classes(2, 1)
            if classes and {"0", "1"}.issuperset(classes.keys):
                return "truths"
        is_numeric = held.numeric if isinstance(held, Texts) else not self.empty
        return "numbers" if is_numeric and self.role != "category" else "text"

    @cached_property
    def missing(self) -> Bools:
        if not isinstance(self.held, Texts):
            return np.isnan(self.held)
        absent = [is_missing(text) and text.lower() not in self.present for text in self.held.distinct]
        return np.array(absent)[self.held.codes]

    @cached_property
    def empty(self) -> bool:
        has_many = isinstance(self.held, Texts) and len(self.held.distinct) > 200
        return not has_many and bool(self.missing.all())

    @cached_property
    def values(self) -> Floats:
        """NaN where a cell is no number."""
        if not isinstance(self.held, Texts):
            return self.held
        if self.kind == "truths" and self.classes:
            truths: Floats = np.array([*map(float, self.classes.keys), np.nan])
            return truths.take(self.classes.codes)
        values: Floats = self.held.both[int(self.mark == ",")]
        return values.take(self.held.codes)

    @cached_property
    def strays(self) -> Ints:
        return np.flatnonzero(np.isnan(self.values) & ~self.missing if isinstance(self.held, Texts) else [])

    @cached_property
    def two_ways(self) -> tuple[int | None, int | None]:
        """Of cells such as 1,234: a row that nothing settles, and a row that is taken for thousands."""
        if not isinstance(held := self.held, Texts) or self.stated:
            return None, None
        values, other = held.both[::-1] if self.mark == "," else held.both
        if self.mark is None and self.usual_mark is None:
            return held.first_row(np.abs(values - other) > 0), None
        grouped, shown = held.first_row(np.abs(values) > np.abs(other)), values[np.isfinite(values) & np.isnan(other)]
        # A 1,234 among 0.5 and 2.25 is far likelier a slip than a thousand.
        is_open = self.mark is None or (len(shown) and np.abs(shown).max() < 100)
        return (grouped, None) if is_open else (None, grouped)

    @cached_property
    def merged(self) -> int | None:
        """A row whose number has so many digits that it would equal another."""
        if not isinstance(held := self.held, Texts) or max(map(len, held.distinct)) <= cells.SURE_DIGITS:
            return None
        seen: dict[float, str] = {}
        digits = (re.sub(r"[eE].*|\D", "", text).strip("0") for text in held.distinct)
        pairs = zip(held.both[int(self.mark == ",")].tolist(), digits, strict=True)
        return held.first_row(np.array([seen.setdefault(value, own) != own for value, own in pairs]))

    @cached_property
    def classes(self) -> Classes | None:
        """None if there are too many."""
        held = self.held if isinstance(self.held, Texts) else Texts.of(self.held)
        if len(held.distinct) > 3 * MOST_CLASSES:
            return None
        mark = self.mark if held is self.held else "."
        keys = {
            text: class_key(text, mark)
            for text in held.distinct
            if text.lower() in self.present or not is_missing(text)
        }
        initials = next((pair for pair in _INITIALS if {*pair, "0", "1"}.issuperset(keys.values())), {})
        keys = {text: initials.get(key, key) for text, key in keys.items()}
        names: dict[str, str] = {}
        for _, text in sorted(zip((-held.counts).tolist(), held.distinct, strict=True)):
            if text in keys:
                names.setdefault(keys[text], keys[text] if is_number(text) else cells.tidy(text))
        if len(names) > MOST_CLASSES:
            return None
        order = sorted(names, key=lambda key: ((readings(key) or [math.inf])[0], key))
        if not {"0", "1"}.issuperset(order):  # among other words, "yes" and "no" are words too
            order.sort(key=lambda key: (0, "") if is_number(names[key]) else (1, name_key(names[key])))
        places = {key: place for place, key in enumerate(order)}
        codes = np.array([places[keys[text]] if text in keys else -1 for text in held.distinct], np.int16)
        return Classes(tuple(order), tuple(names[key] for key in order), codes[held.codes], initials)

    def few_classes(self, most: int, least: int = 2) -> Classes | None:
        """Its classes, if there are so few. Quick for a column of measurements or of names."""
        if self._least_classes > most:
            return None
        return self.classes if self.classes and least <= len(self.classes.keys) <= most else None

    @cached_property
    def _least_classes(self) -> int:
        if isinstance(self.held, Texts):
            return len(self.held.distinct) // 20  # a value has only so many spellings
        return len({value for value in self.held[:30].tolist() if not math.isnan(value)})
