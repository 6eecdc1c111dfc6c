"""Where each hypothesis stands: in order of true error, in bands whose errors double from one to the next."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from shatterlab.engine.lab import Floats
from shatterlab.engine.labs.occam.survival import Survival

HEADING = 20  # design pixels for each of the two lines of words above a band
HEAD, FOOT = 2 * HEADING + 2, 22  # for all the words above and below it
PADDING = 7  # inside a band, so that large markers stay in it
NAMES_HEIGHT = 18  # under the hypotheses, for the names of those that are ringed
GAP, EPSILON_GAP = 8, 20  # between bad bands, and around the line at ε
NARROWEST = 104
LEAST_CELL = 11  # a band too full for this gives one mark to several hypotheses
SMALL_CLASS = 160  # a class this small has only a good band and a bad one
_GROUP_SIZES = [lead * 10**power for power in range(6) for lead in (1, 2, 5)]


@dataclass(frozen=True)
class ErrorBand:
    """The hypotheses from `first` up to `end`, whose errors are alike, as marks that fill a box column by column."""

    first: int
    end: int
    bad: bool
    left: float
    right: float
    top: float
    bottom: float
    aspect: float  # the width over the height that suits a hypothesis's picture

    @property
    def count(self) -> int:
        return self.end - self.first

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.bottom - self.top)

    @cached_property
    def per_mark(self) -> int:
        """How many hypotheses a mark stands for."""
        least = LEAST_CELL if self.count * LEAST_CELL**2 <= self.area else 1.5 * LEAST_CELL
        fitting = (per_mark for per_mark in _GROUP_SIZES if self.count / per_mark * least**2 <= self.area)
        return next(fitting, self.count)

    @property
    def marks(self) -> int:
        return math.ceil(self.count / self.per_mark)

    @property
    def floor(self) -> float:
        return self.bottom + NAMES_HEIGHT + PADDING

    @cached_property
    def rows(self) -> int:
        """The number that leaves the largest pictures."""
        rows = np.arange(1, min(self.marks, 200) + 1)
        wide = (self.right - self.left) / np.ceil(self.marks / rows)
        aspect = self.aspect if self.marks <= SMALL_CLASS else 1
        return int(rows[np.minimum(wide / aspect, (self.bottom - self.top) / rows).argmax()])

    @property
    def cell(self) -> tuple[float, float]:
        return (self.right - self.left) / math.ceil(self.marks / self.rows), (self.bottom - self.top) / self.rows

    def places(self, marks: ArrayLike) -> tuple[Floats, Floats]:
        (column, row), (wide, high) = np.divmod(np.atleast_1d(marks), self.rows), self.cell
        return self.left + (column + 0.5) * wide, self.top + (row + 0.5) * high

    def mark_of(self, hypothesis: int) -> int:
        return (hypothesis - self.first) // self.per_mark

    def nearest(self, x: float, y: float) -> range:
        """The hypotheses of the mark at a place."""
        wide, high = self.cell
        column, row = int((x - self.left) // wide), max(0, min(self.rows - 1, int((y - self.top) // high)))
        first = self.first + self.per_mark * max(0, min(self.marks - 1, column * self.rows + row))
        return range(first, min(self.end, first + self.per_mark))


@lru_cache(maxsize=4)
def lay_out(survival: Survival, epsilon: float, width: float, height: float) -> tuple[ErrorBand, ...]:
    grid = survival.grid
    if grid:
        doublings = np.searchsorted(survival.errors, epsilon * 2.0 ** np.arange(15), "right").tolist()
        most = 2 if survival.size <= SMALL_CLASS else max(2, min(4, int(width // 210)))
        starts = sorted({0, *doublings} - {survival.size})[:most]
    else:
        starts = [0, 1][: survival.size]
    spans = list(zip(starts, [*starts[1:], survival.size], strict=True))
    gaps = [0, *(EPSILON_GAP if first == survival.good else GAP for first, _ in spans[1:])]
    # Far fewer hypotheses lie near ε than far from it, and those are the ones to watch: so widths grow slowly.
    growth = 1 if survival.size <= SMALL_CLASS else 0.15
    weights = np.array([(end - first - 1) ** growth + 0.01 for first, end in spans])
    least = min(NARROWEST, (width - sum(gaps)) / len(spans))
    widths = least + (width - sum(gaps) - least * len(spans)) * weights / weights.sum()
    aspect = 1.3 if grid is None else 2.8 if grid.rows == 1 else 1
    top, bottom = HEAD + PADDING, max(HEAD + PADDING + 10, height - FOOT - NAMES_HEIGHT - PADDING)
    bands, right = [], 0.0
    for (first, end), gap, wide in zip(spans, gaps, widths.tolist(), strict=True):
        left, right = right + gap, right + gap + max(wide, 3 * PADDING)
        bad = first >= survival.good
        bands.append(ErrorBand(first, end, bad, left + PADDING, right - PADDING, top, bottom, aspect))
    return tuple(bands)
