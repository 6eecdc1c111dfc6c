"""A table's named columns, before anything is chosen from them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from shatterlab.engine.data import MAX_TABLE_BYTES
from shatterlab.engine.data.source import FileData
from shatterlab.engine.scene import Refusal
from shatterlab.engine.scenefile import read_bytes

from . import formats, layout
from .cells import Mark, Stored, name_key
from .column import Column, Scan, scan, tidy
from .grid import Grid, Question, Row, Work, check_size, within

_NO_NAME = re.compile(r"(Unnamed: \d+)?")
_COUNTER_NAMES = ("id", "index", "row", "rowid", "rownames", "no", "no.", "nr", "nr.", "#")


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    numbers: Sequence[int]  # of its rows in the file
    header: int  # the number of the row of names, or 0
    format: str
    separator: str
    encoding: str
    sheet: str
    sheets: tuple[str, ...]
    mark: Mark | None  # the decimal mark, if the table shows one
    notes: tuple[str, ...]
    dropped: Sequence[Row]  # as not data
    doubt: Question | None  # about the header

    @property
    def named(self) -> bool:
        return bool(self.header) or self.format == "ARFF"

    @cached_property
    def counts_rows(self) -> bool:
        """Whether the first column is only the rows' numbers."""
        first = self.columns[0]
        values = first.values
        if len(values) < 2 or self.format == "LIBSVM" or not (values == np.rint(values)).all():
            return False
        # Under no name, or one such as "id", the rows may have been shuffled or thinned since they were numbered.
        is_dense = values.max() < values.min() + 2 * len(values)
        if self.named and (not first.named or (name_key(first.name) in _COUNTER_NAMES and is_dense)):
            return len(np.unique(values)) == len(values)
        starts_well = values[0] in (0, 1) or (values[0] > 0 and len(values) > 4)
        return starts_well and len(values) > 2 and bool((values[1:] == values[:-1] + 1).all())


def load(source: Path | str, options: FileData, usual_mark: Mark | None = None) -> Work[Table]:
    """Read a file, or pasted text. `usual_mark` settles numbers that the table itself leaves open."""
    content = read_bytes(source, MAX_TABLE_BYTES) if isinstance(source, Path) else source
    grid = yield from within(formats.read(content, options), 0, 0.5)
    found = layout.find(grid, options.header)
    grid.rows = []
    numbers, width = [row.number for row in found.rows], len(found.rows[0].cells)
    check_size(rows=len(numbers), cells=len(numbers) * width)
    given = [tidy(name) for name in found.names or [""] * width]
    cells = yield from within(_into_columns(found.rows), 0.5, 0.6)
    filled = [index for index in range(width) if given[index] or any(cells[index])]
    if len(filled) < 2:
        raise Refusal(layout.TOO_NARROW)
    cells, given = cells[filled[0] : filled[-1] + 1], given[filled[0] : filled[-1] + 1]
    check_size(columns=len(cells) - (grid.format == "LIBSVM"))
    scans = yield from within(_scan_all(cells), 0.6, 1)
    shown = {scanned.mark for scanned in scans if scanned.mark}
    mark = options.decimal or (next(iter(shown)) if len(shown) == 1 else None if shown else usual_mark)
    columns = []
    for scanned, name, own in zip(scans, _distinct(given), given, strict=True):
        own_mark = _mark(scanned, grid, options.decimal, mark)
        columns.append(scanned.column(name, not _NO_NAME.fullmatch(own), own_mark, stated=bool(options.decimal)))
    return Table(
        name_of(source), tuple(columns), numbers, found.header, grid.format, grid.separator, grid.encoding,
        grid.sheet, grid.sheets, mark, tuple(grid.notes), found.dropped, found.doubt,
    )  # fmt: skip


def name_of(source: Path | str) -> str:
    # A name that is not valid Unicode could not be saved in a scene.
    return source.name.encode(errors="replace").decode() if isinstance(source, Path) else "Pasted table"


def _into_columns(rows: list[Row]) -> Work[list[list[str]]]:
    """Empties `rows` bit by bit, since freeing them all at once would stall the window."""
    columns: list[list[str]] = [[] for _ in rows[0].cells]
    total, step = len(rows), max(1, 30_000 // len(columns))
    while rows:
        parts = zip(*(row.cells for row in rows[:step]), strict=True)
        for column, part in zip(columns, parts, strict=True):
            column += part
        del rows[:step]
        yield 1 - len(rows) / total
    return columns


def _scan_all(columns: list[list[str]]) -> Work[list[Scan]]:
    scans = []
    for index, cells in enumerate(columns):
        scans.append((yield from within(scan(tuple(cells)), index / len(columns), (index + 1) / len(columns))))
        cells.clear()
    return scans


def _mark(column: Scan, grid: Grid, stated: Mark | None, usual: Mark | None) -> Mark | None:
    two_ways = [column.cells[row] for row in np.flatnonzero(column.two_ways).tolist()]
    only_points = not any("," in cell for cell in two_ways)
    stored = grid.format == "xlsx" and (column.mark == "." or any(isinstance(cell, Stored) for cell in two_ways))
    if stored or (only_points and grid.format in ("ARFF", "LIBSVM")):
        return "."  # numbers as such, not in a local spelling
    by_convention: Mark | None = "." if only_points and grid.separator in ("comma", "space") else None
    return stated or column.mark or usual or by_convention


def _distinct(given: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, own in enumerate(given, 1):
        name = stem = f"x{number}" if _NO_NAME.fullmatch(own) else own
        copy = 1
        while name in names or (name != own and name in given):
            copy += 1
            name = f"{stem} ({copy})"
        names[name] = None
    return list(names)
