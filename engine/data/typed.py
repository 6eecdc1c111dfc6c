"""Small tables as cells that can be typed or corrected."""

from dataclasses import replace
from itertools import compress, count

from shatterlab.engine.tables.cells import format_number
from shatterlab.engine.tables.delimited import join_cells
from shatterlab.engine.tables.options import FileData, TableSource
from shatterlab.engine.tables.preview import Preview

from .source import UNNAMED_CLASSES, PointsData

MOST_ROWS, MOST_COLUMNS = 500, 40
LABEL = "label"  # the name of the last column, until it is typed over
Cells = list[list[str]]  # the names, and then the rows

_BLANK = TableSource("", FileData.parse({"file": "-", "header": 1, "separator": "comma"}), "Typed table")


def with_cells(source: TableSource, cells: Cells) -> TableSource:
    names = [name or f"x{number}" for number, name in enumerate(cells[0], 1)]
    return replace(source, content="\n".join(map(join_cells, [names, *cells[1:]])))


def with_label(source: TableSource, cells: Cells, name: str) -> TableSource:
    """The label is the column of this name, or the last once that name has been typed over."""
    column = cells[0].index(name) if name in cells[0] else len(cells[0]) - 1
    values, positive = {row[column] for row in cells[1:]}, source.options.positive
    still_there = source.options.label == column + 1 and values.issuperset(positive or ())
    return replace(source, options=source.options.edit(label=column + 1, positive=positive if still_there else None))


def row_numbers(preview: Preview, rows: int) -> list[int | None]:
    """The number that the lab will give each row under the names, or None if it is left out."""
    places = preview.table.lines.numbers
    used = set(compress(places, preview.examples.kept) if preview.examples else range(1, rows + 1))
    still_to_type, numbers = max(used, default=0) + 1, count(1)
    return [next(numbers) if row in used or row >= still_to_type else None for row in range(1, rows + 1)]


def of_points(data: object, most_features: int) -> tuple[TableSource, Cells]:
    """A scene's own points if they are few, and otherwise only names to type under."""
    options = _BLANK.options.edit(features="all" if most_features > 1 else None)
    if not (isinstance(data, PointsData) and 0 < len(data.points) <= MOST_ROWS and data.width < MOST_COLUMNS):
        return replace(_BLANK, options=options), [[*["x1", "x2"][:most_features], LABEL]]
    classes = ("-1", "1") if data.classes == UNNAMED_CLASSES else data.classes
    rows = zip(data.points.tolist(), data.labels.tolist(), strict=True)
    cells = [[*(data.features or (f"x{n + 1}" for n in range(data.width))), data.label or LABEL]]
    cells += ([*map(format_number, point), classes[label > 0]] for point, label in rows)
    options = options.edit(label=data.width + 1, positive=[classes[1]])
    title = data.name if data.notes else ""  # only a real table's name outlasts a change of its cells
    return with_cells(TableSource("", options, title or _BLANK.title), cells), cells


def can_correct(preview: Preview) -> bool:
    table = preview.table
    is_settled = not table.question and getattr(preview.problem, "setting", "") != "decimal"
    return is_settled and table.rows <= MOST_ROWS and len(table.columns) <= MOST_COLUMNS


def of_preview(preview: Preview) -> tuple[TableSource, Cells]:
    """The table on show, with what was chosen of it."""
    table, given = preview.table, preview.request.data.options
    cells = [[column.name for column in table.columns], *map(table.cells, range(table.rows))]
    options = _BLANK.options.edit(
        label=None if preview.label is None else preview.label + 1, positive=given.positive, decimal=given.decimal,
        features=[index + 1 for index in preview.features] or None,
        categories=[number for number, column in enumerate(table.columns, 1) if column.role == "category"],
    )  # fmt: skip
    return with_cells(TableSource("", options, f"{table.name}, corrected"), cells), cells
