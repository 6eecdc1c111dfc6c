"""Where the table is among the rows: its header, and the titles, units, totals and notes around it."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import filterfalse, pairwise, takewhile
from operator import itemgetter

from shatterlab.engine.scene import Refusal, quote

from .cells import UNITS, class_key, is_missing, is_name, is_number, is_word, name_key, trimmed
from .delimited import ColumnRole, NumberedRow, RawTable, filled_length, first_rows
from .refusals import SettingNeeded, check_size

MARGIN_ROWS = 50  # of titles above a table, or of totals and notes below it
TOO_NARROW = "is not a table with at least two columns: a feature and a label"

_TOTAL = re.compile(
    r"(?i)((grand|sub) ?)?(totals?|totale|sum|summe|somme|suma|gesamt|mean|average|median|mittelwert):?"
)
_UNIT = re.compile(rf"(?i)[(\[].*[)\]]|{UNITS}|[-–%$€£hls]|units?|text|years?|days?|\w+/\w+")
_CAPTION = re.compile(r"#|\D+:( |$)")  # such as "Source: a notebook, 2024"
_COMMENTED_CAPTION = re.compile(r"#[^\d(\[]+:( |$)")
_TYPE = re.compile(
    r"(?i)(?P<category>d|discrete|nominal|categor(y|ical)|factor)|(?P<ignored>s|t|str(ing)?|time|date)"
    r"|c|continuous|num(eric|ber)|real|double|(int(eger)?|float)\d*|object|bool(ean)?"
)
_FLAGS = re.compile(r"(\w+=\S* )*((?P<label>c(lass)?)|(?P<ignored>m(eta)?|i(gnore)?|w(eight)?)|\w+=\S*)?( \w+=\S*)*")
_FEW = 20


@dataclass(frozen=True)
class TableLayout:
    """The shape of the rows of data, and the header above them."""

    length: int  # of a row
    min_length: int  # cells that a row must have; any others are empty
    sample: Sequence[str]  # of each column, some cells, one to a line
    names: Sequence[str] | None
    header: int = 0  # the number of the row that holds the names
    question: SettingNeeded | None = None  # the layout is then only good for a preview


class _DataRowProfile:
    """What the rows of data look like, so that other rows can be told from them."""

    def __init__(self, sample: list[NumberedRow]) -> None:
        lengths = Counter(len(row.cells) for row in reversed(sample) if any(map(is_number, row.cells)))
        self.length = (lengths or Counter(len(row.cells) for row in reversed(sample))).most_common(1)[0][0]
        even = [row for row in sample if len(row.cells) == self.length]
        self.body = [row for row in even[1:] if any(map(is_number, row.cells))] or even[1:] or even
        self.columns = list(zip(*(row.cells for row in self.body), strict=True))
        self.used = [index for index, cells in enumerate(self.columns) if any(cells)]
        self.numeric = [index for index in self.used if _mostly_numbers(self.columns[index])]

    def fits(self, row: NumberedRow) -> bool:
        return self.used[-1] < len(row.cells) and filled_length(row.cells) <= self.length

    def count_numbers_and_names(self, row: NumberedRow) -> tuple[int, int]:
        """How many numbers, and how many words, a row has where data has numbers."""
        cells = [row.cells[index] for index in self.numeric if index < len(row.cells)]
        return sum(map(is_number, cells)), sum(map(is_name, cells))

    def is_sparse(self, row: NumberedRow) -> bool:
        filled = sum(map(bool, row.cells))
        return filled < 2 or 2 * filled <= len(self.used)

    def is_plain_data(self, row: NumberedRow) -> bool:
        numbers, names = self.count_numbers_and_names(row)
        return self.fits(row) and numbers > names and all(row.cells[index] for index in self.used)

    def is_comment(self, row: NumberedRow) -> bool:
        """Whether a row that starts with # is no header, even if it fits. A column "#" holds whole numbers."""
        if row.cells[0] == "#" and len(row.cells) == self.length and self.numeric[:1] == [0]:
            return not all(map(str.isdecimal, self.columns[0])) or row.cells[1].endswith(":")
        return bool(_COMMENTED_CAPTION.match(" ".join(row.cells[:2]))) and not self.is_plain_data(row)

    def classes(self, index: int, row: NumberedRow) -> Counter[str]:
        """A column's values in the rows below `row` (or above, for a last row), if they are few and repeat."""
        others = [other for other in self.body if other.number > row.number] or self.body
        cells, keys = Counter(other.cells[index] for other in others if other is not row), Counter[str]()
        for cell in filterfalse(is_missing, cells if len(cells) <= 3 * _FEW else ()):
            keys[class_key(cell)] += cells[cell]
        return keys if len(keys) <= min(_FEW, keys.total() - 1) else Counter()

    def has_class(self, row: NumberedRow) -> bool:
        """Whether a row holds one of the values of a column that could be the label."""
        if not self.fits(row):
            return False
        likely = {self.used[-1], *(index for index in self.used[:_FEW] if index not in self.numeric)}
        return any(class_key(row.cells[index]) in self.classes(index, row) for index in likely)

    def is_broken_data(self, row: NumberedRow) -> bool:
        """Whether a row that does not fit still ends or starts with a class, or starts just as the data does."""
        cells = row.cells[: filled_length(row.cells) or 1]
        ends = ((cells[0], self.used[0]), (cells[-1], self.used[-1]))
        if any(is_word(cell) and class_key(cell) in self.classes(index, row) for cell, index in ends):
            return True
        alike = all(is_number(cell) == (index in self.numeric) for index, cell in enumerate(cells))
        return alike and any(map(is_number, cells))


def find(lines: RawTable, header: int | None, known: Sequence[str]) -> TableLayout:
    """Leaves only the data in `lines`. `header` is the number of the row of names, 0 for none, or None to find out.

    For a test table, `known` are the training table's names.
    """
    if not lines.texts:
        raise Refusal("is empty" if lines.names is None else "has no rows of data")
    check_size(rows=len(lines.texts) - 2 * MARGIN_ROWS, columns=len(lines.row(len(lines.texts) // 2).cells) // 20)
    if lines.names is not None:
        length = len(lines.names)
        return TableLayout(length, length, _sample(_head_and_tail(lines, 0), length), lines.names)
    if header in (None, lines.numbers[0]) and _read_type_rows(lines):
        header = lines.numbers[0]
    start = bisect_left(lines.numbers, header or 0)
    if header and lines.numbers[start : start + 1] != [header]:
        raise Refusal(f"has nothing in row {header:,}, which is given as the header")
    rows = _head_and_tail(lines, start)
    profile = _DataRowProfile(rows)
    if len(profile.used) < 2:
        raise Refusal(TOO_NARROW)
    comments = [] if header else list(takewhile(profile.is_comment, rows[:-1]))
    rows, top, question = rows[len(comments) :], rows[0] if header else None, None
    if header is None:
        top, question = _guess_header(rows, profile, lines.separator == "space")
    if question and sorted(map(name_key, rows[0].cells)) == sorted(map(name_key, known)):
        top, question = rows[0], None
    start = bisect_left(lines.numbers, top.number) + 1 if top else 0
    rows = rows[rows.index(top) + 1 :] if top else rows
    dropped = {row.number: row for row in (*(() if top else comments), *_surrounding_rows(rows, top, profile))}
    repeat = lines.texts[start - 1] if top and any(map(is_word, top.cells)) and profile.numeric else None
    suspects = [match.start() for match in re.finditer("#", "".join(map(itemgetter(0), lines.texts)))]
    if repeat and lines.texts.count(repeat) > 1:
        suspects += [place for place, text in enumerate(lines.texts) if text == repeat]
    for place in suspects:
        if place >= start and (lines.texts[place] == repeat or not profile.fits(lines.row(place))):
            dropped[lines.numbers[place]] = lines.row(place)
    lines.dropped += sorted(dropped.values())
    lines.remove([*range(start), *(bisect_left(lines.numbers, number) for number in dropped)])
    if not lines.texts:
        raise Refusal("has a header, but no rows of data")
    rows = [row for row in rows if row.number not in dropped]
    names = _names(top, rows, profile) if top else None
    min_length = max(profile.used[-1] + 1, filled_length(names or ()))
    sample = _sample(rows, profile.length)
    return TableLayout(profile.length, min_length, sample, names, top.number if top else 0, question)


def _head_and_tail(lines: RawTable, start: int) -> list[NumberedRow]:
    """The rows from `start`, without the middle of a long table."""
    head = list(first_rows(map(lines.row, range(start, len(lines.texts))), 500))
    tail = first_rows(map(lines.row, range(len(lines.texts) - 1, start + len(head) - 1, -1)), MARGIN_ROWS)
    return [*head, *reversed(list(tail))]


def _sample(rows: list[NumberedRow], length: int) -> list[str]:
    padded = ([*row.cells, *[""] * length][:length] for row in [*rows, NumberedRow(0, ())])
    return list(map("\n".join, zip(*padded, strict=True)))


def _read_type_rows(lines: RawTable) -> bool:
    """Rows under the first that give the columns' types and then their roles, as Orange writes them."""
    if len(lines.texts) < 3:
        return False
    names, types, flags = map(lines.row, range(3))
    kinds = [_TYPE.fullmatch(cell) for cell in types.cells]
    roles = [_FLAGS.fullmatch(cell) for cell in flags.cells]
    has_roles = all(roles) and (not all(flags.cells) or any(len(cell) > 1 for cell in flags.cells))
    lists = [index for index, cell in enumerate(types.cells) if cell and not kinds[index]]  # of a category's values
    over_numbers = any(kind and is_number(cell) for kind, cell in zip(kinds, flags.cells, strict=False))
    if not (has_roles or over_numbers) or any(" " not in types.cells[index] for index in lists):
        return False
    if any(map(is_number, names.cells)) or not (any(kinds) or has_roles):
        return False
    lines.roles |= dict.fromkeys(lists, "category")
    declared: tuple[ColumnRole, ...] = "category", "ignored", "label"
    for index, match in [*enumerate(kinds), *enumerate(roles if has_roles else ())]:
        lines.roles.update((index, role) for role in declared if match and match.groupdict().get(role))
    descriptions = [types, flags] if has_roles else [types]
    lines.dropped += descriptions
    lines.remove(range(1, 1 + len(descriptions)))
    return True


def _guess_header(
    rows: list[NumberedRow], profile: _DataRowProfile, spaced: bool
) -> tuple[NumberedRow | None, SettingNeeded | None]:
    head = rows[:MARGIN_ROWS]
    start = next((place for place, row in enumerate(head) if profile.is_plain_data(row)), None)
    if start is None:
        start = next((place for place, row in enumerate(head) if not profile.is_sparse(row)), 0)
        if profile.numeric and start + 1 < len(head) and not profile.count_numbers_and_names(head[start])[0]:
            start += 1
    above = [row for row in head[:start] if not profile.is_sparse(row) and _holds_names(row, profile)]
    if fitting := [row for row in above if _could_be_header(row, rows[start:], profile)]:
        top = max(fitting, key=lambda row: _header_score(row, profile))
        # One word among the numbers may be a slip, if the row also holds one of the classes.
        may_be_data = profile.count_numbers_and_names(top)[1] < 2 and profile.has_class(top)
        return top, _header_question(top) if may_be_data else None
    if above and not spaced and not any(map(is_number, above[-1].cells)):
        row = above[-1]
        names = filled_length(row.cells)
        cause = f"row {row.number:,} has {names:,} names, but the rows below it have {profile.length:,} cells"
        advice = "to 0 if that row is a title; numbers with decimal commas need quotes, or semicolons between them"
        return None, SettingNeeded(cause, "header", advice)
    first = next((row for row in head if profile.fits(row) and not profile.is_sparse(row)), head[start])
    return _guess_if_first_row_is_header(first, profile) if profile.fits(first) else (None, None)


def _holds_names(row: NumberedRow, profile: _DataRowProfile) -> bool:
    if not profile.fits(row):
        return sum(map(is_name, row.cells)) > sum(map(is_number, row.cells))
    numbers, names = profile.count_numbers_and_names(row)
    return names > 0 and names >= numbers


def _could_be_header(row: NumberedRow, below: list[NumberedRow], profile: _DataRowProfile) -> bool:
    """R and pandas write no name over the rows' own names, which leaves the header one short."""
    if profile.fits(row) or (row.cells[0] == "#" and len(row.cells) == profile.length + 1):
        return True
    firsts = [other.cells[0] for other in below[:MARGIN_ROWS]]
    named = len(set(firsts)) == len(firsts) and (all(map(str.isdecimal, firsts)) or all(map(is_word, firsts)))
    return len(row.cells) == profile.length - 1 and named and not any(map(is_number, row.cells))


def _header_score(row: NumberedRow, profile: _DataRowProfile) -> tuple[bool, bool, int, int]:
    """Of several rows of words, the header has the most names, and is the nearest to the data."""
    numbers, names = profile.count_numbers_and_names(row)
    is_data_with_typo = profile.has_class(row) and (names < 2 or numbers > 0)
    return not is_data_with_typo, not _is_units(row), len(set(filter(is_name, row.cells))), row.number


def _guess_if_first_row_is_header(
    row: NumberedRow, profile: _DataRowProfile
) -> tuple[NumberedRow | None, SettingNeeded | None]:
    """A first row with no names over the numbers can still be a header: of years, or of the columns' numbers."""
    cells = [row.cells[index] for index in profile.used]
    is_text = profile.numeric in ([], [] if row.cells[0] else [0])  # but for the rows' numbers, which have no name
    judged = [index for index in profile.used if index not in profile.numeric] if is_text else profile.used[-1:]
    known = {index: found for index in judged if (found := profile.classes(index, row))}
    foreign = [index for index, found in known.items() if class_key(row.cells[index]) not in found]
    if is_text:
        if known and not foreign:
            return None, None
        return row, None if len(foreign) == len(known) > 0 or len(profile.body) < 2 else _header_question(row)
    last = profile.used[-1]
    classes = known.get(last, Counter())
    odd_label = last in foreign and not is_missing(cells[-1]) and len(classes) == 2
    run = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10]
    counts_up = len(run) >= max(2, len(cells) - 1) and all(b == a + 1 for a, b in pairwise(run))
    fractions = all(not cell.isdecimal() for index in profile.numeric[:2] for cell in profile.columns[index][-3:])
    if odd_label and counts_up and fractions and run[0] < 2:
        return row, None
    named_label = odd_label and is_word(cells[-1]) and (last in profile.numeric or counts_up)
    numbered = counts_up and len(run) > 2 and run[0] < 2 and (fractions or odd_label)
    if named_label or numbered or (odd_label and min(classes.values()) >= 4):
        return None, _header_question(row)
    return None, None


def _header_question(row: NumberedRow) -> SettingNeeded:
    cause = f"row {row.number:,} could be the columns' names or data: {quote(', '.join(row.cells))}"
    return SettingNeeded(cause, "header", f"to {row.number} if it holds names, or to 0 if it is data")


def _surrounding_rows(rows: list[NumberedRow], top: NumberedRow | None, profile: _DataRowProfile) -> list[NumberedRow]:
    """Titles, units, totals and footnotes."""

    def is_remark(row: NumberedRow) -> bool:
        first = next(filter(None, row.cells), "")
        if not (is_name(first) or first.startswith("#")) or is_missing(first):
            return False
        if profile.fits(row):
            place = row.cells.index(first)
            is_apart = place in profile.numeric or (place == profile.used[0] and (top is None or " " in first))
            return sum(map(bool, row.cells)) == 1 and is_apart and not profile.has_class(row)
        if _CAPTION.match(first):
            return True
        has_more_words = sum(map(is_word, row.cells)) > len(profile.used) - len(profile.numeric)
        return not profile.is_broken_data(row) and (top is None or profile.is_sparse(row) or has_more_words)

    def is_units(row: NumberedRow) -> bool:
        numbers, names = profile.count_numbers_and_names(row)
        return top is not None and not numbers and (names > 1 or _is_units(row)) and not profile.has_class(row)

    def is_total(row: NumberedRow) -> bool:
        first = next(filter(None, row.cells), "")
        is_example = profile.used[-1] not in profile.numeric and profile.has_class(row)
        return bool(_TOTAL.fullmatch(first)) and not is_example and sum(first in other.cells for other in rows) == 1

    def is_title(row: NumberedRow) -> bool:
        return top is None and not profile.fits(row) and profile.is_sparse(row) and any(map(is_name, row.cells))

    start, end = 0, len(rows)
    while start < min(end, MARGIN_ROWS) and any(test(rows[start]) for test in (is_title, is_remark, is_units)):
        start += 1
    while end > max(start, len(rows) - MARGIN_ROWS) and (is_total(rows[end - 1]) or is_remark(rows[end - 1])):
        end -= 1
    return [*rows[:start], *rows[end:]]


def _names(top: NumberedRow, rows: list[NumberedRow], profile: _DataRowProfile) -> list[str]:
    names = list(top.cells)
    if names[0] == "#" and len(names) > profile.length:
        del names[0]
    elif names[0].startswith("# ") and not re.match(r"(?i)# of ", names[0]):
        names[0] = trimmed(names[0][1:])
    if len(names) == profile.length - 1 == profile.used[-1] and _could_be_header(top, rows, profile):
        names.insert(0, "")
    if not profile.fits(NumberedRow(top.number, names)):
        cause = f"row {top.number:,} has {filled_length(names):,} names"
        raise Refusal(f"{cause}, but the rows below it have {profile.length:,} cells")
    return [" ".join(name.split()) for name in [*names, *[""] * profile.length][: profile.length]]


def _mostly_numbers(cells: Sequence[str]) -> bool:
    numbers = sum(map(is_number, cells))
    return numbers == len(cells) or numbers >= max(1, sum(map(is_word, cells)))


def _is_units(row: NumberedRow) -> bool:
    named = list(filter(is_word, row.cells))
    return 2 * sum(bool(_UNIT.fullmatch(name_key(cell))) for cell in named) > len(named)
