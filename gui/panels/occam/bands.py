"""Where each hypothesis stands: in order of true error, in bands whose errors double from one to the next."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from shatterlab.engine.lab import Floats, Ints
from shatterlab.engine.labs.occam.survival import Survival

HEAD, FOOT = 42, 22  # design pixels for the words above and below a band
RIM = 9  # inside a band, so that large markers stay in it
LANE = 18  # under the hypotheses, for the names of those that are ringed
GAP, DIVIDE = 8, 20  # between bad bands, and around the line at ε
NARROWEST = 108


@dataclass(frozen=True)
class Band:
    """The hypotheses from `first` up to `end`, filling a lattice column by column."""

    first: int
    end: int
    bad: bool
    left: float
    right: float
    top: float
    bottom: float

    @property
    def count(self) -> int:
        return self.end - self.first

    @property
    def floor(self) -> float:
        return self.bottom + LANE + RIM

    @property
    def rows(self) -> int:
        shape = (self.bottom - self.top) / (self.right - self.left)
        return max(1, min(self.count, round(math.sqrt(self.count * shape))))

    @property
    def columns(self) -> int:
        return math.ceil(self.count / self.rows)

    @property
    def cell(self) -> tuple[float, float]:
        return (self.right - self.left) / self.columns, (self.bottom - self.top) / self.rows

    def places(self, members: Ints) -> tuple[Floats, Floats]:
        """`members` count from this band's first."""
        (column, row), (wide, high) = np.divmod(members, self.rows), self.cell
        return self.left + (column + 0.5) * wide, self.top + (row + 0.5) * high

    def nearest(self, x: float, y: float) -> int:
        wide, high = self.cell
        column, row = int((x - self.left) // wide), max(0, min(self.rows - 1, int((y - self.top) // high)))
        return self.first + max(0, min(self.count - 1, column * self.rows + row))


@lru_cache(maxsize=2)
def lay_out(survival: Survival, epsilon: float, width: float, height: float) -> tuple[Band, ...]:
    if survival.grid:
        doublings = np.searchsorted(survival.errors, epsilon * 2.0 ** np.arange(15), "right").tolist()
        starts = sorted({0, *doublings} - {survival.size})[: max(2, min(4, int(width // (NARROWEST + 24))))]
    else:
        starts = [0, 1][: survival.size]
    spans = list(zip(starts, [*starts[1:], survival.size], strict=True))
    gaps = [0, *(DIVIDE if first == survival.good else GAP for first, _ in spans[1:])]
    # Far fewer hypotheses lie near ε than far from it, and those are the ones to watch: so widths grow slowly.
    weights = np.array([(end - first - 1) ** 0.3 + 0.01 for first, end in spans])
    least = min(NARROWEST, (width - sum(gaps)) / len(spans))
    widths = least + (width - sum(gaps) - least * len(spans)) * weights / weights.sum()
    bands, right = [], 0.0
    for (first, end), gap, wide in zip(spans, gaps, widths.tolist(), strict=True):
        left, right = right + gap, right + gap + max(wide, 3 * RIM)
        top, bottom = HEAD + RIM, max(HEAD + RIM + 10, height - FOOT - LANE - RIM)
        bands.append(Band(first, end, first >= survival.good, left + RIM, right - RIM, top, bottom))
    return tuple(bands)
