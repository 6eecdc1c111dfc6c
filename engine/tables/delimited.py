"""Text whose cells are separated by commas, semicolons, tabs, bars or white space."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from shatterlab.engine.scene import Refusal

from .cells import is_number, is_word, trimmed
from .grid import Grid, Row, Work, collect

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_DECLARED = re.compile(r'"?sep=(.)"?[\r\n]', re.IGNORECASE)
_MARKDOWN = re.compile(r"```\w*\s*|\|[ |:]*---[-|: ]*\s*")
_SINGLE_QUOTED = re.compile(r"(?:^|[,;\t ])'[^'\n]*'(?:[,;\t ]|\r?$)", re.MULTILINE)
_SAMPLE_ROWS, _SAMPLE_CELLS = 150, 6000


class _Trial(NamedTuple):
    """How the first rows look when cut at one separator."""

    digits: int  # characters that land in numbers
    evenness: float  # the share of rows that have the usual length
    words: float  # cells a row that are no numbers
    rows: list[Row]


def lines(text: str) -> Iterator[str]:
    return (match[0] for match in _LINE.finditer(text))


def line_count(text: str) -> int:
    return text.count("\n") or text.count("\r")


def read(text: str, separator: str | None) -> Work[Grid]:
    quote = "'" if '"' not in text[:20_000] and _SINGLE_QUOTED.search(text[:20_000]) else '"'
    declared = _DECLARED.match(text)
    names = {character: name for name, character in SEPARATORS.items()}
    separator = separator or (declared and names.get(declared[1])) or _likeliest_separator(text, quote)
    rows = yield from collect(_rows(lines(text), separator, quote), line_count(text))
    return Grid(rows[1:] if declared else rows, "text", separator=separator)


def _likeliest_separator(text: str, quote: str) -> str:
    """The one that sets most numbers free. Counting marks alone cannot tell "1,5;2,5" from "1,2,a;b"."""
    trials = {name: trial for name in SEPARATORS if (trial := _try(text, name, quote))}
    spaced = trials.pop("space", None)
    if not trials:
        return "space" if spaced else "comma"
    best = max(trials, key=lambda name: trials[name][:2])
    # Spaces also occur inside cells, so they must do better than a real separator.
    if spaced and not _cuts_through_cells(spaced.rows):
        rival = trials[best]
        has_decimal_commas = best == "comma" and spaced.digits > rival.digits and spaced.evenness >= rival.evenness
        if has_decimal_commas or (-spaced.words, spaced.evenness) > (-rival.words, rival.evenness):
            return "space"
    return best


def _try(text: str, separator: str, quote: str) -> _Trial | None:
    rows: list[Row] = []
    cells = 0
    with suppress(Refusal):
        sample = (line[:20_000] for line in islice(lines(text), 20 * _SAMPLE_ROWS))
        for row in _rows(sample, separator, quote, strict=False):
            if any(row.cells):
                rows.append(row)
                cells += len(row.cells)
            if len(rows) >= _SAMPLE_ROWS or (cells > _SAMPLE_CELLS and len(rows) > 10):
                break
    lengths = [len(row.cells) for row in rows]
    rows = rows[len(rows) // 2 :]  # clear of titles
    if 2 * sum(len(row.cells) > 1 for row in rows) < max(1, len(rows)):
        return None
    [(length, times)] = Counter(len(row.cells) for row in rows).most_common(1)
    usual = [cell for row in rows if len(row.cells) == length for cell in row.cells]
    digits = sum(len(cell) for row in rows for cell in row.cells if is_number(cell))
    return _Trial(digits, lengths.count(length) / len(lengths), sum(map(is_word, usual)) / times, rows)


def _cuts_through_cells(rows: list[Row]) -> bool:
    joined = sum(any(re.search("[,;|]", cell) and is_word(cell) for cell in row.cells) for row in rows)
    return 2 * joined > len(rows)


def _rows(source: Iterable[str], separator: str, quote: str, strict: bool = True) -> Iterator[Row]:
    delimiter = SEPARATORS[separator]
    padding = re.compile(rf"(?<={quote}) +(?={re.escape(delimiter)}|[\r\n]|$)")

    def prepared(line: str) -> str:
        if line[0] in "`|" and _MARKDOWN.fullmatch(line):
            return ""
        if separator == "space":
            return trimmed(line).replace("\t", " ")
        return padding.sub("", line) if quote + " " in line else line

    # Without `strict`, a quote that is never closed would swallow the rest of the file.
    reader = csv.reader(
        map(prepared, source), delimiter=delimiter, quotechar=quote, skipinitialspace=True, strict=strict
    )
    number = 1
    try:
        for cells in reader:
            yield Row(number, tuple(map(trimmed, cells)))
            number = reader.line_num + 1
    except csv.Error as error:
        cause = "a quotation mark that is not closed at the end of its cell"
        if "limit" in str(error):
            cause = f"a cell of more than {csv.field_size_limit():,} characters, or {cause}"
        raise Refusal(f"row {number:,} has {cause}") from None
