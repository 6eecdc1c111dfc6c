"""Every interval on a row of cells, or every rectangle on a square of them. Samples fall on all cells alike.

A shape is (left, right, bottom, top), counted in cells from 0 and without its right and top ends.
Cell number = row × columns + column.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from shatterlab.engine.lab import Bools, Floats, Ints
from shatterlab.engine.trials import column

from .deaths import Eliminations, pick

CellRange = tuple[int, int, int, int]
Words = NDArray[np.uint64]  # sets of hypotheses, 64 to a word


def class_size(columns: int, rows: int) -> int:
    """One more than the shapes, for the empty set."""
    return math.comb(columns + 1, 2) * math.comb(rows + 1, 2) + 1


@dataclass(frozen=True)
class GridClass:
    columns: int
    rows: int
    target: CellRange
    learner: str

    @property
    def size(self) -> int:
        return class_size(self.columns, self.rows)

    @property
    def cells(self) -> int:
        return self.columns * self.rows

    @property
    def block(self) -> int:
        return int(np.clip(4_000_000 // self.size, 32, 1024))

    @property
    def shapes(self) -> Ints:
        """Shape (4, hypotheses), in order of true error."""
        return self._table.shapes

    @cached_property
    def labels(self) -> Bools:
        """The target, cell by cell."""
        return _inside(self.columns, self.rows, self.target)

    def cost(self, m: int) -> float:
        words = self.size / 64
        return 50 + words * (2 + min(m, 20) / 2) + min(m, 12 * self.cells) * (5 + 4000 / self.block + words / 100)

    def true_errors(self) -> Floats:
        return self._table.wrong_cells / self.cells

    def errors(self, rng: np.random.Generator, sizes: Sequence[int], count: int) -> Floats:
        tie_break, right_on = rng.random(self.block)[:count], self._table.right_on
        living = np.tile(_packed(np.ones(self.size, bool)), (count, 1))
        errors, seen = np.empty((len(sizes), count)), 0
        for row, size in enumerate(sizes):
            while seen < size:
                if seen % 4 == 0:
                    # The worst die first, so the words at the end are soon empty in every trial.
                    living = living[:, : np.flatnonzero(living.any(axis=0))[-1] + 1]
                    if living.shape[1] == 1 and (living == 1).all():
                        break
                living &= right_on[self._cells_at(rng.random(self.block)[:count]), : living.shape[1]]
                seen += 1
            errors[row] = self._table.wrong_cells[self._chosen(living, tie_break)] / self.cells
        return errors

    def replay(self, rng: np.random.Generator, place: int, m: int) -> Eliminations:
        tie_break = float(rng.random(self.block)[place])
        cells = self._cells_at(column(rng, m, self.block, place))
        steps, living = np.full(self.size, m + 1), _packed(np.ones(self.size, bool))
        for first in np.sort(np.unique(cells, return_index=True)[1]).tolist():
            dying = living & ~self._table.right_on[cells[first]]
            if dying.any():
                steps[_unpacked(dying)[: self.size]] = first + 1
                living ^= dying
        return Eliminations(steps, cells, tie_break)

    def wrong_blocks(self, hypotheses: Ints) -> Ints:
        """Where each is wrong, as shapes that do not overlap, some of them empty. Shape (4, 9, hypotheses)."""
        own, target = self.shapes[:, hypotheses], np.array(self.target)[:, None].repeat(len(hypotheses), axis=1)
        # The edges of both cut the grid into three by three blocks, on each of which both are constant.
        across, up = (np.sort(np.vstack([own[axis : axis + 2], target[axis : axis + 2]]), axis=0) for axis in (0, 2))
        column, row = np.divmod(np.arange(9), 3)
        left, right, bottom, top = across[column], across[column + 1], up[row], up[row + 1]
        first, second = (
            (x0 <= left) & (left < x1) & (y0 <= bottom) & (bottom < y1) for x0, x1, y0, y1 in (own, target)
        )
        return np.stack([left, np.where(first != second, right, left), bottom, top])

    def wrong_counts(self, hypotheses: Ints) -> Ints:
        """How many of these hypotheses are wrong on each cell, shape (rows, columns)."""
        left, right, bottom, top = self.shapes[:, hypotheses]
        wide, corners = self.columns + 1, (self.columns + 1) * (self.rows + 1)
        opening = np.bincount(np.concatenate([bottom * wide + left, top * wide + right]), minlength=corners)
        closing = np.bincount(np.concatenate([bottom * wide + right, top * wide + left]), minlength=corners)
        covering = (opening - closing).reshape(-1, wide).cumsum(axis=0).cumsum(axis=1)[:-1, :-1]
        return np.where(self.labels.reshape(covering.shape), len(hypotheses) - covering, covering)

    @property
    def _table(self) -> "_ShapeTable":
        return _shape_table(self.columns, self.rows, self.target)

    def _cells_at(self, uniform: Floats) -> Ints:
        return (uniform * self.cells).astype(np.int64)

    def _chosen(self, living: Words, tie_break: Floats) -> Ints:
        so_far = np.bitwise_count(living).cumsum(axis=1, dtype=np.int64)
        place, trials = pick(self.learner, so_far[:, -1], tie_break), np.arange(len(living))
        word = (so_far > place[:, None]).argmax(axis=1)
        bits = _unpacked(living[trials, word]).reshape(-1, 64).cumsum(axis=1)
        chosen: Ints = 64 * word + (bits > (place - so_far[trials, word] + bits[:, -1])[:, None]).argmax(axis=1)
        return chosen


@dataclass(frozen=True, eq=False)
class _ShapeTable:
    shapes: Ints
    wrong_cells: Ints
    right_on: Words  # for each cell, the hypotheses that label it as the target does


@lru_cache(maxsize=2)
def _shape_table(columns: int, rows: int, target: CellRange) -> _ShapeTable:
    across, up = np.array(np.triu_indices(columns + 1, 1)), np.array(np.triu_indices(rows + 1, 1))
    shapes = np.vstack([across.repeat(up.shape[1], axis=1), np.tile(up, across.shape[1])])
    shapes = np.column_stack([np.zeros(4, np.int64), shapes])
    starts, ends, goal = shapes[::2], shapes[1::2], np.array(target)[:, None]
    shared = (np.minimum(ends, goal[1::2]) - np.maximum(starts, goal[::2])).clip(0).prod(axis=0)
    wrong = (ends - starts).prod(axis=0) + (goal[1::2] - goal[::2]).prod() - 2 * shared
    order = np.argsort(wrong.astype(np.int16), kind="stable")
    left, right, bottom, top = shapes = shapes[:, order]
    covering = (_spanning(bottom, top, rows)[:, None] & _spanning(left, right, columns)).reshape(rows * columns, -1)
    covering[~_inside(columns, rows, target)] ^= ~np.uint64(0)
    return _ShapeTable(shapes, wrong[order], covering)


def _inside(columns: int, rows: int, box: CellRange) -> Bools:
    cells = np.zeros((rows, columns), bool)
    cells[box[2] : box[3], box[0] : box[1]] = True
    return cells.ravel()


def _spanning(starts: Ints, ends: Ints, length: int) -> Words:
    """For each place along one axis, the hypotheses that span it."""
    word, bit = np.divmod(np.arange(len(starts)), 64)
    toggles = np.zeros((length + 1, word[-1] + 1), np.uint64)
    for places in (starts, ends):
        np.bitwise_xor.at(toggles, (places, word), np.uint64(1) << bit.astype(np.uint64))
    return np.bitwise_xor.accumulate(toggles)[:-1]


def _packed(members: Bools) -> Words:
    return np.packbits(np.pad(members, (0, -len(members) % 64)), bitorder="little").view("<u8")


def _unpacked(words: Words) -> Bools:
    return np.unpackbits(words.view(np.uint8), bitorder="little").view(bool)
