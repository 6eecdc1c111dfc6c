"""Where the table is among the rows: its header, and the titles, units, totals and notes around it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from shatterlab.engine.scene import Refusal, quote
from shatterlab.engine.text import words

from .cells import UNITS, class_key, is_garbled_number, is_missing, is_number, is_word, name_key, trimmed
from .grid import MARGIN_ROWS, Grid, Question, Row, extent

TOO_NARROW = "is not a table with at least two columns: a feature and a label"

_TOTAL = re.compile(
    r"(?i)((grand|sub) ?)?(totals?|totale|sum|summe|somme|suma|gesamt|mean|average|median|mittelwert):?"
)
_UNIT = re.compile(rf"(?i)[(\[].*[)\]]|{UNITS}|[-–%$€£hls]|units?|text|years?|days?|\w+/\w+")
_CAPTION = re.compile(r"#|\D+:( |$)")  # such as "Source: a notebook, 2024"
_COMMENTED_CAPTION = re.compile(r"#[^\d(\[]+:( |$)")
_FEW = 20


@dataclass
class Layout:
    rows: list[Row]
    names: Sequence[str] | None = None
    header: int = 0  # the number of the row that holds the names
    dropped: Sequence[Row] = ()  # titles, totals and other rows that are not data
    doubt: Question | None = None  # the layout is then only good for a preview


class _Profile:
    """What the rows of data look like, so that other rows can be told from them."""

    def __init__(self, rows: list[Row]) -> None:
        sample = rows[: max(2 * MARGIN_ROWS, min(500, 20_000 // len(rows[-1].cells)))]
        lengths = Counter(len(row.cells) for row in reversed(sample) if any(map(is_number, row.cells)))
        self.length = (lengths or Counter(len(row.cells) for row in reversed(sample))).most_common(1)[0][0]
        even = [row for row in sample if len(row.cells) == self.length]
        self.body = [row for row in even[1:] if any(map(is_number, row.cells))] or even[1:] or even
        self.columns = list(zip(*(row.cells for row in self.body), strict=True))
        self.used = [index for index, cells in enumerate(self.columns) if any(cells)]
        self.numeric = [index for index in self.used if _mostly_numbers(self.columns[index])]

    def fits(self, row: Row) -> bool:
        return self.used[-1] < len(row.cells) and extent(row.cells) <= self.length

    def count(self, row: Row) -> tuple[int, int]:
        """How many numbers, and how many words, a row has where data has numbers."""
        cells = [row.cells[index] for index in self.numeric if index < len(row.cells)]
        return sum(map(is_number, cells)), sum(map(_is_name, cells))

    def is_sparse(self, row: Row) -> bool:
        filled = sum(map(bool, row.cells))
        return filled < 2 or 2 * filled <= len(self.used)

    def is_plain_data(self, row: Row) -> bool:
        numbers, names = self.count(row)
        return self.fits(row) and numbers > names and all(row.cells[index] for index in self.used)

    def is_comment(self, row: Row) -> bool:
        """Whether a row that starts with # is no header, even if it fits. A column "#" holds whole numbers."""
        if row.cells[0] == "#" and len(row.cells) == self.length and self.numeric[:1] == [0]:
            return not all(map(str.isdecimal, self.columns[0])) or row.cells[1].endswith(":")
        return bool(_COMMENTED_CAPTION.match(" ".join(row.cells[:2]))) and not self.is_plain_data(row)

    def classes(self, index: int, row: Row) -> Counter[str]:
        """A column's values in the rows below `row` (or above, for a last row), if they are few and repeat."""
        others = [other for other in self.body if other.number > row.number] or self.body
        cells = [other.cells[index] for other in others if other is not row]
        keys = Counter(class_key(cell) for cell in cells if not is_missing(cell))
        return keys if len(keys) <= min(_FEW, keys.total() - 1) else Counter()

    def has_class(self, row: Row) -> bool:
        """Whether a row holds one of the values of a column that could be the label."""
        if not self.fits(row):
            return False
        likely = {self.used[-1], *(index for index in self.used[:_FEW] if index not in self.numeric)}
        return any(class_key(row.cells[index]) in self.classes(index, row) for index in likely)

    def is_broken_data(self, row: Row) -> bool:
        """Whether a row that does not fit still ends or starts with a class, or starts just as the data does."""
        cells = row.cells[: extent(row.cells)]
        ends = ((cells[0], self.used[0]), (cells[-1], self.used[-1]))
        if any(is_word(cell) and class_key(cell) in self.classes(index, row) for cell, index in ends):
            return True
        alike = all(is_number(cell) == (index in self.numeric) for index, cell in enumerate(cells))
        return alike and any(map(is_number, cells))


def find(grid: Grid, header: int | None) -> Layout:
    """`header` is the number of the row of names, 0 if there is none, or None to find out."""
    rows = grid.rows
    if not rows:
        raise Refusal("is empty" if grid.names is None else "has no rows of data")
    if grid.names is not None:
        return Layout(rows, grid.names)
    profile = _Profile(rows)
    if len(profile.used) < 2:
        raise Refusal(TOO_NARROW)
    comments = [] if header else list(takewhile(profile.is_comment, rows[:-1]))
    rows, doubt = rows[len(comments) :], None
    if header is None:
        top, doubt = _guess_header(rows, profile, grid.separator == "space")
    else:
        top = next((row for row in rows if row.number == header), None)
        if header and top is None:
            raise Refusal(f"has nothing in row {header:,}, which is given as the header")
    layout = Layout(rows[rows.index(top) + 1 :] if top else rows, doubt=doubt)
    _drop_margins(layout, top, profile)
    if not top:
        layout.dropped = [*comments, *layout.dropped]
    if not layout.rows:
        raise Refusal("has a header, but no rows of data")
    if top:
        layout.header, layout.names = top.number, _names(top, layout.rows, profile)
    _even_out(layout, profile)
    return layout


def _guess_header(rows: list[Row], profile: _Profile, spaced: bool) -> tuple[Row | None, Question | None]:
    head = rows[:MARGIN_ROWS]
    start = next((place for place, row in enumerate(head) if profile.is_plain_data(row)), None)
    if start is None:
        start = next((place for place, row in enumerate(head) if not profile.is_sparse(row)), 0)
        start += bool(profile.numeric) and start + 1 < len(head) and not profile.count(head[start])[0]
    above = [row for row in head[:start] if not profile.is_sparse(row) and _holds_names(row, profile)]
    if fitting := [row for row in above if _could_head(row, rows[start:], profile)]:
        top = max(fitting, key=lambda row: _merit(row, profile))
        # One word among the numbers may be a slip, if the row also holds one of the classes.
        return top, _ask(top) if profile.count(top)[1] < 2 and profile.has_class(top) else None
    if above and not spaced and not any(map(is_number, above[-1].cells)):
        row = above[-1]
        cause = (
            f"row {row.number:,} has {extent(row.cells):,} names, but the rows below it have {profile.length:,} cells"
        )
        advice = "to 0 if that row is a title; numbers with decimal commas need quotes, or semicolons between them"
        return None, Question(cause, "header", advice)
    first = next((row for row in head if profile.fits(row) and not profile.is_sparse(row)), head[start])
    return _judge_first_row(first, profile) if profile.fits(first) else (None, None)


def _holds_names(row: Row, profile: _Profile) -> bool:
    if not profile.fits(row):
        return sum(map(_is_name, row.cells)) > sum(map(is_number, row.cells))
    numbers, names = profile.count(row)
    return names > 0 and names >= numbers


def _could_head(row: Row, below: list[Row], profile: _Profile) -> bool:
    """R and pandas write no name over the rows' own names, which leaves the header one short."""
    if profile.fits(row) or (row.cells[0] == "#" and len(row.cells) == profile.length + 1):
        return True
    firsts = [other.cells[0] for other in below[:MARGIN_ROWS]]
    named = len(set(firsts)) == len(firsts) and (all(map(str.isdecimal, firsts)) or all(map(is_word, firsts)))
    return len(row.cells) == profile.length - 1 and named and not any(map(is_number, row.cells))


def _merit(row: Row, profile: _Profile) -> tuple[bool, bool, int, int]:
    """Of several rows of words, the header has the most names, and is the nearest to the data."""
    is_slip = profile.has_class(row) and (profile.count(row)[1] < 2 or bool(profile.count(row)[0]))
    return not is_slip, not _is_units(row), len(set(filter(_is_name, row.cells))), row.number


def _judge_first_row(row: Row, profile: _Profile) -> tuple[Row | None, Question | None]:
    """A first row with no names over the numbers can still be a header: of years, or of the columns' numbers."""
    cells = [row.cells[index] for index in profile.used]
    known = {index: found for index in profile.used if (found := profile.classes(index, row))}
    foreign = [index for index, found in known.items() if class_key(row.cells[index]) not in found]
    if not profile.numeric:
        if known and not foreign:
            return None, None
        return row, None if len(foreign) == len(known) > 0 or len(profile.body) < 2 else _ask(row)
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
        return None, _ask(row)
    return None, None


def _ask(row: Row) -> Question:
    cause = f"row {row.number:,} could be the columns' names or data: {quote(', '.join(row.cells))}"
    return Question(cause, "header", f"to {row.number} if it holds names, or to 0 if it is data")


def _drop_margins(layout: Layout, top: Row | None, profile: _Profile) -> None:
    """Titles, units, comments, repeated headers, totals and footnotes."""
    rows, dropped = layout.rows, list[Row]()

    def is_remark(row: Row) -> bool:
        first = next(filter(None, row.cells))
        if not (_is_name(first) or first.startswith("#")) or is_missing(first):
            return False
        if profile.fits(row):
            place = row.cells.index(first)
            is_apart = place in profile.numeric or (place == profile.used[0] and (top is None or " " in first))
            return sum(map(bool, row.cells)) == 1 and is_apart and not profile.has_class(row)
        if _CAPTION.match(first):
            return True
        return not profile.is_broken_data(row) and (
            top is None
            or profile.is_sparse(row)
            or sum(map(is_word, row.cells)) > len(profile.used) - len(profile.numeric)
        )

    def is_units(row: Row) -> bool:
        numbers, names = profile.count(row)
        return top is not None and not numbers and (names > 1 or _is_units(row)) and not profile.has_class(row)

    def is_total(row: Row) -> bool:
        first = next(filter(None, row.cells))
        is_example = profile.used[-1] not in profile.numeric and profile.has_class(row)
        return (
            bool(_TOTAL.fullmatch(first)) and not is_example and sum(first in other.cells for other in rows[-500:]) == 1
        )

    def is_title(row: Row) -> bool:
        return top is None and not profile.fits(row) and profile.is_sparse(row) and any(map(_is_name, row.cells))

    start, end = 0, len(rows)
    while start < min(end, MARGIN_ROWS) and any(test(rows[start]) for test in (is_title, is_remark, is_units)):
        start += 1
    while end > max(start, len(rows) - MARGIN_ROWS) and (is_total(rows[end - 1]) or is_remark(rows[end - 1])):
        end -= 1
    layout.rows, repeat = [], top.cells if top and any(map(is_word, top.cells)) and profile.numeric else None
    for row in rows[start:end]:
        is_comment = row.cells[0].startswith("#") and not profile.fits(row)
        (dropped if is_comment or row.cells == repeat else layout.rows).append(row)
    layout.dropped = [*rows[:start], *dropped, *rows[end:]]


def _names(top: Row, rows: list[Row], profile: _Profile) -> list[str]:
    names = list(top.cells)
    if names[0] == "#" and len(names) > profile.length:
        del names[0]
    elif names[0].startswith("# ") and not re.match(r"(?i)# of ", names[0]):
        names[0] = trimmed(names[0][1:])
    if len(names) == profile.length - 1 == profile.used[-1] and _could_head(top, rows, profile):
        names.insert(0, "")
    if not profile.fits(Row(top.number, names)):
        raise Refusal(
            f"row {top.number:,} has {extent(names):,} names, but the rows below it have {profile.length:,} cells"
        )
    return [" ".join(name.split()) for name in [*names, *[""] * profile.length][: profile.length]]


def _even_out(layout: Layout, profile: _Profile) -> None:
    """A row with a cell too many or too few has its values under the wrong names, so it is never padded or cut."""
    length, least = profile.length, max(profile.used[-1] + 1, extent(layout.names or ()))
    for place, row in enumerate(layout.rows):
        if len(row.cells) != length:
            if len(row.cells) < least or extent(row.cells) > length:
                raise Refusal(
                    f"row {row.number:,} has {words.count(len(row.cells), 'cell')}, but the others have {length:,}: "
                    + quote(" | ".join(row.cells))
                )
            layout.rows[place] = Row(row.number, (*row.cells, *[""] * length)[:length])


def _mostly_numbers(cells: Sequence[str]) -> bool:
    return sum(map(is_number, cells)) >= max(1, sum(map(is_word, cells)))


def _is_name(text: str) -> bool:
    return is_word(text) and not is_garbled_number(text)


def _is_units(row: Row) -> bool:
    named = list(filter(is_word, row.cells))
    return 2 * sum(bool(_UNIT.fullmatch(name_key(cell))) for cell in named) > len(named)
