"""A table's named columns, before anything is chosen from them."""

import re
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from shatterlab.engine.scene import Refusal, quote
from shatterlab.engine.work import Work, within

from . import formats, identifiers, layout, parsing
from .cells import DecimalMark, normalise_text
from .column import TableColumn, TextCells
from .delimited import RawTable
from .options import FileData, name_of
from .refusals import SettingNeeded, check_size

_NO_NAME = re.compile(r"(Unnamed: \d+)?")


@dataclass(frozen=True, eq=False)
class ParsedTable:
    """A file's rows of data as named columns."""

    name: str
    columns: tuple[TableColumn, ...]
    lines: RawTable  # of the rows of data
    margin: int  # empty columns before the first
    header: int  # the number of the row of names, or 0
    mark: DecimalMark | None  # the decimal mark, if the table shows one
    question: SettingNeeded | None  # about the header, or which arrays to read

    @property
    def rows(self) -> int:
        return len(self.lines.numbers)

    @property
    def named(self) -> bool:
        return bool(self.header) or self.lines.format == "ARFF"

    def cells(self, place: int) -> list[str]:
        if self.lines.format == "arrays":
            return [column.cell(place) for column in self.columns]
        return [*self.lines.row(place).cells[self.margin :], *[""] * len(self.columns)][: len(self.columns)]

    def is_identifier(self, index: int) -> bool:
        column = self.columns[index]
        return identifiers.is_identifier(column, is_unnamed_first=self.named and index == 0 and not column.named)

    def counts_rows(self, index: int) -> bool:
        return self.lines.format != "LIBSVM" and identifiers.rises_by_one(self.columns[index])


def load(
    source: Path | str, options: FileData, training: ParsedTable | None = None, as_test: bool = False
) -> Work[ParsedTable]:
    """Read a file, or pasted text. The `training` table settles what a test table leaves open."""
    usual_mark, known = (training.mark, [column.name for column in training.columns]) if training else (None, [])
    lines = yield from within(formats.read(source, options, as_test), 0, 0.3)
    if lines.format == "arrays":
        return of_columns(name_of(source), (yield from within(_vector_columns(lines), 0.3, 1)), lines, is_named=False)
    found = layout.find(lines, options.header, known)
    check_size(rows=len(lines.texts), cells=len(lines.texts) * found.min_length)
    shown = parsing.shown_marks(found.sample)
    has_usual_mark = lines.format == "text" and lines.separator in ("comma", "space")
    by_convention: DecimalMark | None = "." if has_usual_mark else None
    guess = options.decimal or _one_of(shown, usual_mark or by_convention)
    sure = range(found.length) if guess else lines.decimal_point_columns
    contents = yield from within(parsing.columns(lines, found, guess or ".", sure), 0.3, 0.8)
    marks: list[DecimalMark | None] = []
    for cells in contents:
        marks.append(cells.mark if isinstance(cells, TextCells) else None)
        yield 0.8 + 0.2 * len(marks) / len(contents)
    mark = options.decimal or _one_of(shown | set(filter(None, marks)), usual_mark)
    given, columns = list(map(normalise_text, found.names or [""] * found.length)), []
    for index, (name, cells) in enumerate(zip(given, contents, strict=True)):
        given_mark: DecimalMark | None = "." if index in lines.decimal_point_columns else options.decimal
        own = given_mark or marks[index] or mark
        column = TableColumn(
            name, not _NO_NAME.fullmatch(name), cells, partial(lines.cell, index), own, by_convention,
            bool(given_mark), lines.roles.get(index),
        )  # fmt: skip
        columns.append(_checked_against_list(column, lines.listed[index], lines) if index in lines.listed else column)
    filled = [index for index, column in enumerate(columns) if column.name or not column.empty]
    if len(filled) < 2:
        raise Refusal(layout.TOO_NARROW)
    columns = columns[filled[0] : filled[-1] + 1]
    check_size(columns=len(columns) - 1 if lines.format == "LIBSVM" else len(columns))  # whose label is apart
    return ParsedTable(
        name_of(source), _with_unique_names(columns), lines, filled[0], found.header, mark, found.question
    )


def of_columns(name: str, columns: list[TableColumn], lines: RawTable, is_named: bool) -> ParsedTable:
    """A table that was never text, and so has no layout to find."""
    if len(columns) < 2:
        raise Refusal(layout.TOO_NARROW)
    return ParsedTable(name, _with_unique_names(columns), lines, 0, int(is_named), ".", lines.question)


def _vector_columns(lines: RawTable) -> Work[list[TableColumn]]:
    import pandas

    columns = []
    for index, (name, vector) in enumerate(lines.vectors):
        columns.append(TableColumn.of_series(normalise_text(name), pandas.Series(vector), lines.roles.get(index)))
        yield index / len(lines.vectors)
    lines.vectors.clear()
    return columns


def _one_of(marks: set[DecimalMark], otherwise: DecimalMark | None) -> DecimalMark | None:
    return next(iter(marks)) if len(marks) == 1 else None if marks else otherwise


def _checked_against_list(column: TableColumn, values: list[str], lines: RawTable) -> TableColumn:
    column = column.keeping_as_values(values)
    if (classes := column.classes) is not None:
        listed = set(map(classes.key_of, values))
        if len(rows := np.flatnonzero(np.array([*(key not in listed for key in classes.keys), False])[classes.codes])):
            cause = f"holds a value that its @attribute line does not list: {quote(column.cell(rows[0]))}"
            raise Refusal(f"row {lines.numbers[rows[0]]:,}, column {quote(column.name)} {cause}")
    return column


def _with_unique_names(columns: list[TableColumn]) -> tuple[TableColumn, ...]:
    given, apart = {column.name for column in columns}, dict[str, TableColumn]()
    for number, column in enumerate(columns, 1):
        name = stem = column.name if column.named else f"x{number}"
        copy = 1
        while name in apart or (name != column.name and name in given):
            name = f"{stem} ({(copy := copy + 1)})"
        apart[name] = column if name == column.name else replace(column, name=name)
    return tuple(apart.values())
