"""What every format is read into: rows of text, within the limits."""

from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeVar

from shatterlab.engine.data import MAX_COLUMNS, MAX_ROWS, MAX_VALUES
from shatterlab.engine.lab import Pacer
from shatterlab.engine.scene import Refusal

T = TypeVar("T")
Work = Generator[float, None, T]  # yields the share done, so that it can be followed and dropped

MARGIN_ROWS = 50  # of titles above a table, or of totals and notes below it


class Question(Refusal):
    """The table leaves something open. `advice` says how a scene's `setting` settles it."""

    def __init__(self, cause: str, setting: str, advice: str) -> None:
        super().__init__(cause)
        self.setting, self.advice = setting, advice


class Row(NamedTuple):
    number: int  # as an editor or a spreadsheet shows it
    cells: Sequence[str]


@dataclass
class Grid:
    rows: list[Row]
    format: Literal["text", "xlsx", "ARFF", "LIBSVM"]
    names: Sequence[str] | None = None  # if the format declares its columns
    separator: str = ""
    encoding: str = ""
    sheet: str = ""
    sheets: tuple[str, ...] = ()
    notes: list[str] = field(default_factory=list)


def collect(rows: Iterable[Row], expected: int) -> Work[list[Row]]:
    """The rows that are not empty. Reading stops as soon as a limit is passed."""
    kept: list[Row] = []
    pacer, cells = Pacer(), 0
    for row in rows:
        if any(row.cells):
            kept.append(row)
            cells += len(row.cells)
            if len(row.cells) > MAX_COLUMNS + 1:
                check_size(columns=extent(row.cells))
            if len(kept) > MAX_ROWS + 2 * MARGIN_ROWS or cells > 1.1 * MAX_VALUES:
                check_size(rows=len(kept), cells=cells)
        if pacer.due():
            yield min(1.0, row.number / max(1, expected))
    return kept


def check_size(rows: int = 0, columns: int = 0, cells: int = 0) -> None:
    for size, limit, noun in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (cells, MAX_VALUES, "cells"),
    ):
        if size > limit:
            raise Refusal(f"has more than the limit of {limit:,} {noun}")


def extent(cells: Sequence[str]) -> int:
    """The length of a row without its empty end."""
    length = len(cells)
    while length and not cells[length - 1]:
        length -= 1
    return length


def within(work: Work[T], start: float, end: float) -> Work[T]:
    """Work that is one part of a larger one."""
    while True:
        try:
            share = next(work)
        except StopIteration as stop:
            value: T = stop.value
            return value
        yield start + share * (end - start)


def finish(work: Work[T]) -> T:
    while True:
        try:
            next(work)
        except StopIteration as stop:
            value: T = stop.value
            return value
