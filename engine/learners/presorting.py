"""What the loops work on: a table sorted once by every feature, and the memory in which trees grow."""

import numpy as np

from shatterlab.engine.lab import Floats
from shatterlab.engine.work import Work

from .tree_loops import DISTINCT, NODE, PENDING_NODE, PROGRESS, UNITS, Presorted, TreeBuffers

_BLOCK = 100_000  # values sorted between two pauses
_SPARSE = 8  # with more features than this for each one offered, a node sorts only those that it is offered


def presort(values: Floats, rows: int, gaps: Floats | None = None, places: bool = False) -> Work[Presorted]:
    """`values` has a row for each feature, whose first `rows` values train. Values within `gaps` count as equal."""
    values, width = np.require(values, float, ("C", "W")), len(values)
    table = Presorted(
        values, np.empty((width, rows), np.uint32), np.empty((width, rows if places else 0), np.uint32),
        np.zeros(width) if gaps is None else gaps.copy(),
    )  # fmt: skip
    height = max(1, _BLOCK // rows)
    for start in range(0, width, height):
        if start:
            yield
        some = slice(start, start + height)
        table.order[some] = order = values[some, :rows].argsort()
        rising = np.sort(values[some, :rows])
        table.gaps[some][(rising[:, 1:] > rising[:, :-1] + table.gaps[some, None]).all(axis=1)] = DISTINCT
        if places:
            np.put_along_axis(table.places[some], order, np.arange(rows), axis=1)
    return table


def sorts_at_nodes(width: int, offered: int) -> bool:
    """Whether trees with this offer need the table's `places`."""
    return width > _SPARSE * offered


def tree_buffers(table: Presorted, trees: int, max_depth: int | None, offered: int, last_by_error: bool) -> TreeBuffers:
    """Room for this many trees. Most of it is never touched, and so costs nothing."""
    width, rows = table.order.shape
    depth = max_depth or rows
    splits = min(rows, 2 ** min(depth, 32))
    lists = np.empty((1 if sorts_at_nodes(width, offered) else width, rows), np.uint32)
    return TreeBuffers(
        depth, offered, UNITS // rows, last_by_error, np.zeros(1, PROGRESS), np.empty(rows, np.int64),
        table.order if last_by_error and depth == 1 else lists,  # a stump moves no row
        np.empty((3, max(table.values.shape[1], 257)), np.uint32), np.empty(rows, np.int64),
        np.empty(width, np.int64), np.empty(width, np.int64), np.empty(depth + 2, PENDING_NODE),
        np.empty(trees * 2 * splits, NODE), np.empty(trees * splits * width if offered < width else 0, np.int16),
    )  # fmt: skip
