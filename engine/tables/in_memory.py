"""A pandas frame, an array or a pair (X, y) as a table."""

from typing import Any

import numpy as np
import pandas

from shatterlab.engine.scene import Refusal

from .cells import normalise_text
from .column import TableColumn, TextCells
from .delimited import ColumnRole, RawTable
from .options import TableInMemory
from .refusals import check_size
from .table import ParsedTable, of_columns

_KINDS = "should be a pair (X, y), a pandas frame, a table's path or a preset's name"


def load(data: TableInMemory, training: ParsedTable | None = None) -> ParsedTable:
    value = data.table
    if data.is_pair:
        frame, labels = _frame(value[0], "X"), _frame(value[1], "y")
        if labels.shape[1] != 1:
            raise Refusal(f"y should have one label for each row, but has {labels.shape[1]:,} columns")
        if len(frame) != len(labels):
            raise Refusal(f"X has {len(frame):,} rows, but y has {len(labels):,} labels")
    elif hasattr(value, "__array__"):
        frame = _frame(value, "the table")
    else:
        raise Refusal(f"{_KINDS}, not this {type(value).__name__}")
    if not len(frame):
        raise Refusal("has no rows of data")
    columns = [_column(title, values) for title, values in frame.items()]
    is_named = any(column.named for column in columns)
    if data.is_pair:
        title = labels.columns[0] if isinstance(labels.columns[0], str) else "y"
        if training and training.columns[-1].role == "label":
            title = training.columns[-1].name
        columns.append(_column(title, labels.iloc[:, 0], "label"))
    lines = RawTable([], list(range(1, len(frame) + 1)), "arrays")
    return of_columns(data.file, columns, lines, is_named)


def _frame(values: Any, name: str) -> Any:
    if hasattr(values, "toarray"):  # SciPy's sparse matrices
        check_size(cells=values.shape[0] * values.shape[1])
        values = values.toarray()
    if not isinstance(values, pandas.DataFrame | pandas.Series | pandas.Categorical | np.ndarray):
        values = np.asarray(values, object)
        if values.ndim == 1 and any(isinstance(row, list | tuple | np.ndarray) for row in values):
            raise Refusal(f"the rows of {name} should all have the same length")
    if values.ndim not in (1, 2):
        raise Refusal(f"{name} should have one row for each example, but its shape is {values.shape}")
    check_size(rows=len(values), columns=values.shape[1] if values.ndim == 2 else 1, cells=values.size)
    return pandas.DataFrame(values).infer_objects()


def _column(title: object, values: Any, role: ColumnRole | None = None) -> TableColumn:
    name = "" if isinstance(title, int) else normalise_text(str(title))  # pandas numbers the columns that have no name
    if role is None and isinstance(values.dtype, pandas.CategoricalDtype):
        role = "category"
    if values.dtype.kind == "c":
        raise Refusal("holds complex numbers, and only real ones can be used")
    column = TableColumn.of_series(name, values, role)
    # Python has its own values for a missing label, so a word such as "NA" is a class.
    if role == "label" and isinstance(column.contents, TextCells):
        return column.keeping_as_values(column.contents.distinct)
    return column
