"""Whole columns, cut and converted by pandas."""

import io
import re
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from shatterlab.engine.lab import Floats
from shatterlab.engine.scene import Refusal, quote
from shatterlab.engine.text import words
from shatterlab.engine.work import Work, within

from .cells import FLOAT_DIGITS, MISSING, DecimalMark
from .column import TextCells
from .delimited import SEPARATORS, RawTable, filled_length, join_cells
from .layout import TableLayout

_CELLS_AT_ONCE, _LEAST_ROWS_AT_ONCE = 200_000, 2000
_MISSING_SPELLINGS = sorted({spelled for text in MISSING for spelled in (text, text.upper())} | {"NaN"})
_MISSING_PATTERN = "|".join(map(re.escape, _MISSING_SPELLINGS))
_BARE = {mark: re.compile(rf"(?:(?:[-+\d{mark}][-+\d{mark}eE]*|{_MISSING_PATTERN})\n)*") for mark in ".,"}
_LONG = re.compile(rf"(?m)^.{{{FLOAT_DIGITS + 2}}}")
_UNAMBIGUOUS = {mark: re.compile(rf"(?m)^(?![-+]?[1-9]\d{{0,2}}[{mark}]\d{{3}}$).*[{mark}]") for mark in ".,"}


def shown_marks(sample: Sequence[str]) -> set[DecimalMark]:
    """The decimal marks of the columns of bare numbers. `sample` has some of each column's cells, one to a line."""
    marks: tuple[DecimalMark, DecimalMark] = ".", ","
    return {
        mark
        for mark in marks
        if any(_UNAMBIGUOUS[mark].search(text) and _BARE[mark].fullmatch(text) for text in sample)
    }


def columns(
    lines: RawTable, layout: TableLayout, mark: DecimalMark, sure: Collection[int]
) -> Work[list[Floats | TextCells]]:
    """A column stays text unless it is all bare numbers, which are whole or `sure` to have this decimal mark."""
    everything = set(range(layout.length))
    numeric = {index for index in everything if _BARE[mark].fullmatch(layout.sample[index])}
    numeric -= {index for index in lines.decimal_point_columns if mark == ","} | lines.listed.keys()
    found = yield from within(_read(lines, layout, mark, sure, numeric, everything - numeric), 0, 0.8)
    suspects: dict[int, Floats] = {}  # long numbers, of which only the text can tell whether equal ones are the same
    for index in numeric & found.keys():
        values = np.asarray(found[index])
        largest = np.fmax.reduce(np.abs(values))
        is_long = largest >= 10**FLOAT_DIGITS or _LONG.search(layout.sample[index])
        if np.isinf(largest) or (is_long and not np.diff(np.sort(values)).all()):
            suspects[index] = values
            del found[index]
    if again := everything - found.keys():
        found |= yield from within(_read(lines, layout, mark, sure, set(), again), 0.8, 1)
    for index, values in suspects.items():
        if _is_written_alike(values, found[index]):
            found[index] = values
    return [found[index] for index in range(layout.length)]


def _is_written_alike(values: Floats, texts: Floats | TextCells) -> bool:
    """Whether each value has one spelling, and is small enough to keep its whole digits."""
    assert isinstance(texts, TextCells)
    distinct = np.unique(values[~np.isnan(values)])
    return len(distinct) == len(texts.distinct) - 1 and bool((np.abs(distinct) < 10**FLOAT_DIGITS).all())


def _read(
    lines: RawTable, layout: TableLayout, mark: DecimalMark, sure: Collection[int], numeric: set[int], as_text: set[int]
) -> Work[dict[int, Floats | TextCells]]:
    """Without those of `numeric` that turn out not to be."""
    rows, step = len(lines.texts), max(_LEAST_ROWS_AT_ONCE, _CELLS_AT_ONCE // layout.length)
    columns = dict(zip(numeric, np.empty((len(numeric), rows)), strict=True))  # one large block is quicker to get
    columns |= {index: np.empty(rows, object) for index in as_text}
    for start in range(0, rows, step):
        frame = _frame(lines, layout, range(start, min(rows, start + step)), mark, as_text)
        for index, part in frame.items():
            kind = part.dtype.kind
            if index in as_text or (index in columns and (kind == "i" or (kind == "f" and index in sure))):
                columns[index][start : start + step] = np.asarray(part.array)[1:]
            else:
                columns.pop(index, None)
        yield start / rows
    texts = {index: TextCells.of(columns.pop(index)) for index in as_text}
    return {**columns, **texts}


def _frame(lines: RawTable, layout: TableLayout, places: range, mark: DecimalMark, as_text: set[int]) -> Any:
    """Under an added row, from which pandas learns a row's length, and which columns are text.

    That is quicker than naming the columns' types, and its zeros keep pandas from reading words as true and false.
    """
    import pandas

    separator = SEPARATORS[lines.separator]
    added = separator.join("text" if index in as_text else "0" for index in range(layout.length))

    def parse() -> Any:
        text = "\n".join([added, *lines.texts[places.start : places.stop]])
        return pandas.read_csv(
            io.BytesIO(text.encode(errors="replace")), sep=separator, quotechar=lines.quote, header=None, decimal=mark,
            na_values=_MISSING_SPELLINGS, keep_default_na=False, skip_blank_lines=False, low_memory=False,
            skipinitialspace=" " in text,  # it slows the parser down
        )  # fmt: skip

    try:
        frame = parse()
    except pandas.errors.ParserError:
        frame = None
    if frame is None or len(frame) != len(places) + 1:
        for place in places:
            lines.texts[place] = join_cells(_checked_cells(lines, layout, place), separator, lines.quote)
        return parse()
    for row in np.flatnonzero(frame[layout.min_length - 1].isna()).tolist():  # pandas pads a short row in silence
        text = lines.texts[places[row - 1]]
        if text.count(separator) + 1 < layout.min_length or lines.quote in text or separator == " ":
            _checked_cells(lines, layout, places[row - 1])
    return frame


def _checked_cells(lines: RawTable, layout: TableLayout, place: int) -> list[str]:
    """A row with a cell too many or too few has its values under the wrong names, so it is never padded or cut."""
    number, cells = lines.row(place)
    if len(cells) < layout.min_length or filled_length(cells) > layout.length:
        cause = f"row {number:,} has {words.count(len(cells), 'cell')}, but the others have {layout.length:,}"
        raise Refusal(f"{cause}: {quote(' | '.join(cells))}")
    return [*cells, *[""] * layout.length][: layout.length]
