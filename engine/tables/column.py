"""One column's cells, read as numbers and as classes."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from shatterlab.engine.data import MAX_COLUMNS
from shatterlab.engine.lab import Bools, Floats, Ints

from . import cells
from .cells import DecimalMark, class_key, is_missing, is_number, name_key, readings
from .delimited import ColumnRole

MOST_CLASSES = MAX_COLUMNS

_BOOLEAN_INITIALS = ({"t": "1", "f": "0"}, {"y": "1", "n": "0"})  # true and false only in a column of nothing else


@dataclass(frozen=True, eq=False)
class DistinctValues:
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
class TextCells:
    """Cells that are not all bare numbers. Each distinct text is looked at once."""

    distinct: list[str]
    codes: Ints

    @classmethod
    def of(cls, column: NDArray[Any]) -> Self:
        import pandas

        codes, distinct = pandas.factorize(column)
        values = distinct.tolist()
        texts = map(cells.trimmed if column.dtype == object else cells.format_number, values)
        codes[codes < 0] = len(values)  # a missing cell
        return cls([*texts, ""], codes)

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes, minlength=len(self.distinct))

    @cached_property
    def numeric(self) -> bool:
        """Whether these are measurements, so that a cell that is no number is invalid."""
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
    def values_by_mark(self) -> Floats:
        """Each distinct text's value if the decimal mark is a point, and if it is a comma."""
        found = [readings(text) or cells.NumberReadings(math.nan, math.nan) for text in self.distinct]
        values_by_mark = np.array([reading[:2] for reading in found]).T
        units = np.array([reading.unit for reading in found])
        # 5% beside 0.05, or $5 beside €5, are not on one scale, so the fewer count as invalid. 0 is on any scale.
        scaled = np.isfinite(values_by_mark).any(axis=0) & ((values_by_mark[0] != 0) | (units != ""))
        usual = max(sorted(set(units.tolist())), key=lambda unit: self.counts[scaled & (units == unit)].sum())
        values_by_mark[:, scaled & (units != usual)] = np.nan
        return values_by_mark

    @cached_property
    def mark(self) -> DecimalMark | None:
        """The decimal mark that most of its cells show."""
        if not self.numeric:
            return None
        point, comma = np.isfinite(self.values_by_mark)
        points, commas = self.counts[point & ~comma].sum(), self.counts[comma & ~point].sum()
        return None if not points + commas else "." if points >= commas else ","

    def first_row(self, marked: Bools) -> int | None:
        return int(marked[self.codes].argmax()) if marked.any() else None


@dataclass(frozen=True, eq=False)
class TableColumn:
    """A column of a user's table. What its cells mean is worked out when it is first asked for."""

    name: str
    named: bool  # by the file
    contents: Floats | TextCells
    cell: Callable[[int], str]  # as it is written
    mark: DecimalMark | None  # None if nothing settles it
    usual_mark: DecimalMark | None  # for 1.234 alone, between commas or spaces
    mark_is_given: bool  # the mark is not a guess
    role: ColumnRole | None
    kept_words: frozenset[str] = frozenset()  # words such as "na" that are values here

    @classmethod
    def of_series(cls, name: str, values: Any, role: ColumnRole | None) -> Self:
        """From a pandas series. Its numbers are kept as they are, and never become text."""
        # As text, an infinity and a whole number too long for a float are refused, as they are in a file.
        limit = np.inf if values.dtype.kind == "f" else 10**cells.FLOAT_DIGITS
        numbers = values.to_numpy(float, na_value=np.nan) if values.dtype.kind in "iuf" else None
        if numbers is not None and not (np.abs(numbers) >= limit).any():
            return cls(name, bool(name), numbers, partial(_written, numbers), ".", ".", True, role)
        written = [cell.decode(errors="backslashreplace") if isinstance(cell, bytes) else str(cell) for cell in values]
        texts = np.where(values.isna(), "", np.array(written, object))
        return cls(name, bool(name), TextCells.of(texts), texts.item, ".", ".", True, role)

    def keeping_as_values(self, values: Iterable[str]) -> Self:
        """With these as values, even if they would mean a missing cell."""
        kept_words = self.kept_words | cells.MISSING.intersection(map(name_key, values)) - {"", "?"}
        if kept_words == self.kept_words or not self.missing.any():
            return self
        texts = np.array(list(map(self.cell, range(len(self.missing)))), dtype=object)
        return replace(self, contents=TextCells.of(texts), kept_words=kept_words)

    @property
    def text_cells(self) -> TextCells:
        return self.contents if isinstance(self.contents, TextCells) else TextCells.of(self.contents)

    @cached_property
    def kind(self) -> Literal["numbers", "booleans", "text"]:
        contents = self.contents
        has_words = isinstance(contents, TextCells) and any(map(cells.is_word, contents.distinct[:20]))
        classes = self.few_classes(2, 1) if has_words or self.role == "category" else None
        if classes and {"0", "1"}.issuperset(classes.keys):
            return "booleans"
        is_numeric = contents.numeric if isinstance(contents, TextCells) else not self.empty
        return "numbers" if is_numeric and self.role != "category" else "text"

    @cached_property
    def missing(self) -> Bools:
        if not isinstance(self.contents, TextCells):
            return np.isnan(self.contents)
        absent = [is_missing(text) and text.lower() not in self.kept_words for text in self.contents.distinct]
        return np.array(absent)[self.contents.codes]

    @cached_property
    def empty(self) -> bool:
        has_many = isinstance(self.contents, TextCells) and len(self.contents.distinct) > 200
        return not has_many and bool(self.missing.all())

    @cached_property
    def values(self) -> Floats:
        """NaN where a cell is no number."""
        if not isinstance(self.contents, TextCells):
            return self.contents
        if self.kind == "booleans" and self.classes:
            booleans: Floats = np.array([*map(float, self.classes.keys), np.nan])
            return booleans.take(self.classes.codes)
        values: Floats = self.contents.values_by_mark[1 if self.mark == "," else 0]
        return values.take(self.contents.codes)

    @cached_property
    def invalid_rows(self) -> Ints:
        return np.flatnonzero(np.isnan(self.values) & ~self.missing if isinstance(self.contents, TextCells) else [])

    @cached_property
    def ambiguous_rows(self) -> tuple[int | None, int | None]:
        """Of cells such as 1,234: a row that nothing settles, and a row that is taken for thousands."""
        if not isinstance(contents := self.contents, TextCells) or self.mark_is_given:
            return None, None
        values, other = contents.values_by_mark[::-1] if self.mark == "," else contents.values_by_mark
        if self.mark is None and self.usual_mark is None:
            return contents.first_row(np.abs(values - other) > 0), None
        grouped = contents.first_row(np.abs(values) > np.abs(other))
        shown = values[np.isfinite(values) & np.isnan(other)]
        # A 1,234 among 0.5 and 2.25 is far likelier a slip than a thousand.
        is_open = self.mark is None or (len(shown) and np.abs(shown).max() < 100)
        return (grouped, None) if is_open else (None, grouped)

    @cached_property
    def precision_loss_row(self) -> int | None:
        """A row whose number has so many digits that it would equal another."""
        contents = self.contents
        if not isinstance(contents, TextCells) or max(map(len, contents.distinct)) <= cells.FLOAT_DIGITS:
            return None
        seen: dict[float, str] = {}
        digits = (re.sub(r"[eE].*|\D", "", text).strip("0") for text in contents.distinct)
        pairs = zip(contents.values_by_mark[1 if self.mark == "," else 0].tolist(), digits, strict=True)
        return contents.first_row(np.array([seen.setdefault(value, own) != own for value, own in pairs]))

    @cached_property
    def classes(self) -> DistinctValues | None:
        """None if there are too many."""
        contents = self.text_cells
        if len(contents.distinct) > 3 * MOST_CLASSES:
            return None
        mark = self.mark if contents is self.contents else "."
        keys = {
            text: class_key(text, mark)
            for text in contents.distinct
            if text.lower() in self.kept_words or not is_missing(text)
        }
        initials = next((pair for pair in _BOOLEAN_INITIALS if {*pair, "0", "1"}.issuperset(keys.values())), {})
        keys = {text: initials.get(key, key) for text, key in keys.items()}
        names: dict[str, str] = {}
        for _, text in sorted(zip((-contents.counts).tolist(), contents.distinct, strict=True)):
            if text in keys:
                names.setdefault(keys[text], keys[text] if is_number(text) else cells.normalise_text(text))
        if len(names) > MOST_CLASSES:
            return None
        order = sorted(names, key=lambda key: ((readings(key) or [math.inf])[0], key))
        if not {"0", "1"}.issuperset(order):  # among other words, "yes" and "no" are words too
            order.sort(key=lambda key: (0, "") if is_number(names[key]) else (1, name_key(names[key])))
        places = {key: place for place, key in enumerate(order)}
        codes = np.array([places[keys[text]] if text in keys else -1 for text in contents.distinct], np.int16)
        return DistinctValues(tuple(order), tuple(names[key] for key in order), codes[contents.codes], initials)

    def few_classes(self, most: int, least: int = 2) -> DistinctValues | None:
        """Its classes, if there are so few. Quick for a column of measurements or of names."""
        if self._least_classes > most:
            return None
        return self.classes if self.classes and least <= len(self.classes.keys) <= most else None

    @cached_property
    def _least_classes(self) -> int:
        if isinstance(self.contents, TextCells):
            return len(self.contents.distinct) // 20  # a value has only so many spellings
        return len({value for value in self.contents[:30].tolist() if not math.isnan(value)})


def _written(numbers: Floats, row: int) -> str:
    return cells.format_number(numbers.item(row))
