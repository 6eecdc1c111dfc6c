"""A table that is being typed or corrected, as the recovery copy holds it."""

from typing import Literal

from shatterlab.engine.scene import Model
from shatterlab.engine.tables.options import TableSource

# Where a table's cells come from. Only a file's, left as they are, can be had again.
Provenance = Literal["file", "pasted", "typed", "corrected"]


class TableDraft(Model):
    provenance: Provenance
    cells: list[list[str]]
    current: tuple[int, int]  # the row and the column of the cursor
    data: TableSource
    test: TableSource | None
    test_is_file: bool  # in JSON, a path is text too
    holdout: float
