"""Lines whose cells are separated by commas, semicolons, tabs, bars or white space."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress, count, islice, repeat
from typing import Any, Literal, NamedTuple

from numpy.typing import NDArray

from shatterlab.engine.scene import Refusal

from .cells import BLANK, is_number, is_word, trimmed
from .refusals import SettingNeeded

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
ColumnRole = Literal["label", "category", "ignored"]

_DECLARED = re.compile(r'"?sep=(.)"?', re.IGNORECASE)
_MARKDOWN = re.compile(r"```\w*\s*|\|[ |:]*---[-|: ]*\s*")
_SINGLE_QUOTED = re.compile(r"(?:^|[,;\t ])'[^'\n]*'(?:[,;\t ]|$)", re.MULTILINE)


class NumberedRow(NamedTuple):
    """One row's cells, with its number in the file."""

    number: int  # as an editor or a spreadsheet shows it
    cells: Sequence[str]


@dataclass
class RawTable:
    """What every format is read into: a line for each row that is not empty, and what else the file declares."""

    texts: list[str]
    numbers: list[int]
    format: Literal["text", "workbook", "ARFF", "LIBSVM", "arrays"]
    separator: str = "comma"
    quote: str = '"'
    names: Sequence[str] | None = None
    roles: dict[int, ColumnRole] = field(default_factory=dict)
    listed: dict[int, list[str]] = field(default_factory=dict)  # the values that a column may hold
    decimal_point_columns: Collection[int] = ()  # columns whose decimal mark is a point, whatever the others have
    encoding: str = ""
    sheet: str = ""
    sheets: tuple[str, ...] = ()
    vectors: list[tuple[str, NDArray[Any]]] = field(default_factory=list)  # named columns, in place of `texts`
    arrays: str = ""  # the names of those that were read, with commas between them
    array_choices: tuple[str, ...] = ()
    test_arrays: str = ""  # those of the same file that are named as test data
    question: SettingNeeded | None = None  # that has to be answered before these rows are used
    notes: list[str] = field(default_factory=list)
    dropped: list[NumberedRow] = field(default_factory=list)  # as not data

    def row(self, place: int) -> NumberedRow:
        return NumberedRow(self.numbers[place], _split(self.texts[place], self.separator, self.quote))

    def cell(self, column: int, place: int) -> str:
        return "".join(self.row(place).cells[column : column + 1])

    def remove(self, places: Iterable[int]) -> None:
        for place in sorted(places, reverse=True):
            del self.texts[place], self.numbers[place]


def join_cells(cells: Iterable[str], separator: str = ",", quote: str = '"') -> str:
    return separator.join(
        cell if cell.replace(".", "").isalnum() else quote + cell.replace(quote, 2 * quote) + quote for cell in cells
    )


def first_rows(rows: Iterable[NumberedRow], most_rows: int) -> Iterator[NumberedRow]:
    """Enough of the first rows to judge by."""
    cells = 0
    for place, row in enumerate(islice(rows, most_rows)):
        if (cells := cells + sum(map(bool, row.cells))) > 3000 and place > 7:
            return
        yield row


def filled_length(cells: Sequence[str]) -> int:
    """The length of a row without its empty end."""
    return next((length for length in range(len(cells), 0, -1) if cells[length - 1]), 0)


def read(text: str, texts: list[str], separator: str | None) -> RawTable:
    """`texts` are the lines of `text`."""
    quote = "'" if '"' not in text[:20_000] and _SINGLE_QUOTED.search(text[:20_000]) else '"'
    if "`" in text or "|" in text:
        texts = ["" if _MARKDOWN.fullmatch(line) else line for line in texts]
    if declared := _DECLARED.fullmatch(texts[0]):
        texts[0], separator = "", separator or {mark: name for name, mark in SEPARATORS.items()}.get(declared[1])
    separator = separator or _likeliest_separator(texts, quote)
    if separator == "space":
        texts = list(map(_spaced, texts))
    if (quote in text and _has_odd_line(text, quote.encode())) or max(map(len, texts)) > csv.field_size_limit():
        _join_broken_cells(texts, SEPARATORS[separator], quote)
    blank = BLANK + SEPARATORS[separator] + quote
    kept = list(map(str.rstrip, texts, repeat(blank)))
    return RawTable(list(compress(texts, kept)), list(compress(count(1), kept)), "text", separator, quote)


def _has_odd_line(text: str, quote: bytes) -> bool:
    others = bytes(range(256)).translate(None, quote + b"\n")
    return quote in text.encode(errors="replace").translate(None, others).replace(2 * quote, b"")


def _spaced(line: str) -> str:
    return line.strip(BLANK).replace("\t", " ")


def _split(line: str, separator: str, quote: str) -> list[str]:
    reader = csv.reader([line], delimiter=SEPARATORS[separator], quotechar=quote, skipinitialspace=True)
    try:
        return [cell.strip(BLANK) for cell in next(reader)]
    except csv.Error:
        raise Refusal(f"has a cell of more than {csv.field_size_limit():,} characters") from None


def _join_broken_cells(texts: list[str], delimiter: str, quote: str) -> None:
    """A row with a line break in quotes moves to its first line."""
    padding = re.compile(rf"(?<={quote}) +(?={re.escape(delimiter)}|$)")
    source = [padding.sub("", line) if quote + " " in line and delimiter != " " else line for line in texts]
    # Without `strict`, a quote that is never closed would swallow the rest of the file.
    reader, start = csv.reader(source, delimiter=delimiter, quotechar=quote, skipinitialspace=True, strict=True), 0
    try:
        for _ in reader:
            if (end := reader.line_num) > start + 1:
                texts[start:end] = ["\n".join(texts[start:end]), *[""] * (end - start - 1)]
            start = end
    except csv.Error as error:
        long = f"a cell of more than {csv.field_size_limit():,} characters, or " if "limit" in str(error) else ""
        cause = f"{long}a quotation mark that is not closed at the end of its cell"
        raise Refusal(f"row {start + 1:,} has {cause}") from None


class _SeparatorScore(NamedTuple):
    """How the first rows look when cut at one separator."""

    digits: int  # characters that land in numbers
    evenness: float  # the share of rows that have the usual length
    words: float  # cells a row that are no numbers
    cuts_cells: bool  # most rows are left with another separator in a word


def _likeliest_separator(texts: list[str], quote: str) -> str:
    """The one that sets most numbers free. Counting marks alone cannot tell "1,5;2,5" from "1,2,a;b"."""
    sample = [line[:20_000] for line in islice(filter(trimmed, texts), 150)]
    trials = {name: trial for name in SEPARATORS if (trial := _score_separator(sample, name, quote))}
    spaced = trials.pop("space", None)
    if not trials:
        return "space" if spaced else "comma"
    best = max(trials, key=lambda name: trials[name][:2])
    # Spaces also occur inside cells, so they must do better than a real separator.
    if spaced and not spaced.cuts_cells and spaced.evenness >= (rival := trials[best]).evenness:
        has_decimal_commas = best == "comma" and spaced.digits > rival.digits
        if has_decimal_commas or (-spaced.words, spaced.evenness) > (-rival.words, rival.evenness):
            return "space"
    return best


def _score_separator(sample: list[str], separator: str, quote: str) -> _SeparatorScore | None:
    sample = list(map(_spaced, sample)) if separator == "space" else sample
    if not any(SEPARATORS[separator] in line for line in sample):
        return None
    split = (NumberedRow(0, _split(line, separator, quote)) for line in sample)
    rows = [row.cells for row in first_rows(split, 150) if any(row.cells)]
    lengths = list(map(len, rows))
    rows = rows[len(rows) // 2 :]  # clear of titles
    if 2 * sum(len(row) > 1 for row in rows) < max(1, len(rows)):
        return None
    [(length, times)] = Counter(map(len, rows)).most_common(1)
    digits = sum(len(cell) for row in rows for cell in row if is_number(cell))
    words = sum(sum(map(is_word, row)) for row in rows if len(row) == length)
    cut = sum(any(re.search("[,;|]", cell) and is_word(cell) for cell in row) for row in rows if separator == "space")
    return _SeparatorScore(digits, lengths.count(length) / len(lengths), words / times, 2 * cut > len(rows))
