"""One column's cells, read as numbers and as classes."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shatterlab.engine.data import MAX_COLUMNS
from shatterlab.engine.lab import Bools, Floats, Ints

from .cells import Mark, class_key, is_garbled_number, is_missing, is_number, may_be_negative, name_key, readings
from .grid import Work

MOST_CLASSES = MAX_COLUMNS

_CHUNK = 4000
_NOT_PLAIN = re.compile(r"[^-+.,0-9eE\n]")
_DIGIT = re.compile(r"\d")
_TWO_WAYS = re.compile(r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Classes:
    """The distinct values of a column, in order."""

    keys: tuple[str, ...]
    names: tuple[str, ...]
    codes: Ints  # each row's place in `keys`, or −1 if its cell is missing

    @cached_property
    def counts(self) -> list[int]:
        counts: list[int] = np.bincount(self.codes[self.codes >= 0], minlength=len(self.keys)).tolist()
        return counts


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    named: bool  # by the file
    cells: Sequence[str]
    values: Floats  # NaN where a cell is no number
    missing: Bools
    numeric: bool  # most of it, that is; `strays` are the rest
    mark: Mark
    unsure: int | None  # a row whose number could be read in two ways, which nothing settles
    thousands: int | None  # such a row, where the other numbers say that its mark is for thousands

    @property
    def empty(self) -> bool:
        return bool(self.missing.all())

    @cached_property
    def strays(self) -> Ints:
        return np.flatnonzero(np.isnan(self.values) & ~self.missing)

    @cached_property
    def classes(self) -> Classes | None:
        """None if there are too many."""
        spellings: Counter[str] = Counter()
        for start in range(0, len(self.cells), _CHUNK):
            spellings.update(self.cells[start : start + _CHUNK])
            if len(spellings) > 3 * MOST_CLASSES:
                return None
        key_of = {text: class_key(text, self.mark) for text in spellings if not is_missing(text)}
        names: dict[str, str] = {}
        for text in sorted(key_of, key=lambda text: (-spellings[text], text)):
            names.setdefault(key_of[text], key_of[text] if is_number(text) else tidy(text))
        if len(names) > MOST_CLASSES:
            return None
        keys = sorted(names, key=lambda key: (found.point, key) if (found := readings(key)) else (math.inf, key))
        places = {key: place for place, key in enumerate(keys)}
        code_of = {text: places[key] for text, key in key_of.items()}
        codes = np.fromiter((code_of.get(text, -1) for text in self.cells), np.int64, len(self.cells))
        return Classes(tuple(keys), tuple(names[key] for key in keys), codes)

    def few_classes(self, most: int) -> Classes | None:
        """Its classes, if there are from 2 to `most`. Quick for a column of measurements."""
        if len(np.unique(self.values[:200])) > most + 1:
            return None
        classes = self.classes
        return classes if classes and 2 <= len(classes.keys) <= most else None


@dataclass(frozen=True, eq=False)
class Scan:
    """A column's numbers under both decimal marks, until the whole table has shown which one it uses."""

    cells: Sequence[str]
    point: Floats
    comma: Floats
    missing: Bools

    @cached_property
    def two_ways(self) -> Bools:
        """Cells such as 1,234 and 1.234."""
        two_ways: Bools = np.isfinite(self.point) & np.isfinite(self.comma) & (self.point != self.comma)
        return two_ways

    @cached_property
    def numeric(self) -> bool:
        is_number = np.isfinite(self.point) | np.isfinite(self.comma)
        numbers, others = np.flatnonzero(is_number), np.flatnonzero(~is_number & ~self.missing)
        if not len(numbers):
            return bool(len(others)) and all(may_be_negative(self.cells[row]) for row in others[:2000].tolist())
        if len(numbers) >= len(others):
            return True
        if all(is_garbled_number(self.cells[row]) for row in others[:2000].tolist()):
            return True
        # Measurements that are outnumbered by a word or two, such as "none", are still measurements.
        return self._variety(numbers) > self._variety(others)

    @cached_property
    def mark(self) -> Mark | None:
        """The mark that its own cells show."""
        points = int((np.isfinite(self.point) & np.isnan(self.comma)).sum())
        commas = int((np.isfinite(self.comma) & np.isnan(self.point)).sum())
        return None if not self.numeric or not points + commas else "." if points >= commas else ","

    def column(self, name: str, named: bool, mark: Mark | None, stated: bool) -> Column:
        """With no `mark`, a cell that reads in two ways stays open. `stated` means that the user gave it."""
        values, other = (self.comma, self.point) if mark == "," else (self.point, self.comma)
        two_ways = np.flatnonzero(self.two_ways)
        grouped = two_ways[np.abs(values[two_ways]) > np.abs(other[two_ways])]
        if len(grouped) and mark and not stated and self._grouping_is_out_of_place(values, other):
            values = values.copy()
            values[grouped] = np.nan
        unsure = int(two_ways[0]) if len(two_ways) and mark is None else None
        thousands = int(grouped[0]) if len(grouped) and mark and not stated else None
        return Column(name, named, self.cells, values, self.missing, self.numeric, mark or ".", unsure, thousands)

    def _grouping_is_out_of_place(self, values: Floats, other: Floats) -> bool:
        """A 1,234 among 0.5 and 2.25 is far likelier a slip than a thousand."""
        shown = values[np.isfinite(values) & np.isnan(other)]
        return bool(len(shown)) and bool(np.abs(shown).max() < 100)

    def _variety(self, rows: Ints) -> int:
        return len({name_key(self.cells[row]) for row in rows[:2000].tolist()})


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def scan(cells: Sequence[str]) -> Work[Scan]:
    both, missing = np.full((2, len(cells)), np.nan), np.zeros(len(cells), bool)
    units: dict[str, list[int]] = {}
    for start in range(0, len(cells), _CHUNK):
        part = cells[start : start + _CHUNK]
        rows, plain = np.arange(start, start + len(part)), _plain_numbers(part)
        if plain is None and (absent := set(filter(is_missing, set(part)))):
            missing[rows] = [text in absent for text in part]
            rows, part = rows[~missing[rows]], [text for text in part if text not in absent]
            plain = _plain_numbers(part)
        if plain is not None:
            both[:, rows] = plain
        elif _DIGIT.search("".join(part)):
            found = {text: readings(text) for text in set(part)}
            for row, text in zip(rows.tolist(), part, strict=True):
                if reading := found[text]:
                    both[0, row], both[1, row] = reading.point, reading.comma
                    if reading.unit:
                        units.setdefault(reading.unit, []).append(row)
        yield start / len(cells)
    if units:
        _keep_commonest_unit(both, units)
    return Scan(cells, both[0], both[1], missing)


def _plain_numbers(cells: Sequence[str]) -> Floats | None:
    """The two readings of cells that are all bare numbers with one mark: the usual case, done in bulk."""
    text = "\n".join(cells)
    if not cells or _NOT_PLAIN.search(text) or ("," in text and ("." in text or ",\n" in text + "\n")):
        return None
    mark = "," if "," in text else "."
    try:
        values = np.array(text.replace(",", ".").split("\n"), dtype=float)
    except ValueError:
        return None
    if len(values) != len(cells) or not np.isfinite(values).all():
        return None
    other = values
    if mark in text:
        other = np.where([mark in cell for cell in cells], np.nan, values)
        if two_ways := set(_TWO_WAYS.findall(text)):
            rows = np.array([cell in two_ways for cell in cells])
            other[rows] = np.rint(values[rows] * 1000)
    return np.stack((values, other) if mark == "." else (other, values))


def _keep_commonest_unit(both: Floats, units: dict[str, list[int]]) -> None:
    """5% beside 0.05, or $5 beside €5, are not on one scale, so the fewer count as strays."""
    bare = np.isfinite(both).any(axis=0) & (both[0] != 0)
    for rows in units.values():
        bare[rows] = False
    for rows in sorted([*units.values(), np.flatnonzero(bare).tolist()], key=len)[:-1]:
        both[:, rows] = np.nan
