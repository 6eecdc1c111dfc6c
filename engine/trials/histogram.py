"""A histogram of true errors that grows as trials stream in, and always has an edge at ε."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self

import numpy as np

from shatterlab.engine.lab import Floats, Ints
from shatterlab.engine.text.words import as_written

MOST_BARS = 48
THIN_TAIL = 0.002


@dataclass(frozen=True, eq=False)
class Histogram:
    """Bar i holds the errors in (edges[i], edges[i + 1]]; the first also holds 0."""

    epsilon: float
    edges: Floats
    counts: Ints
    grain: Fraction | None = None  # every error is a multiple of this
    largest: float = 0.0  # the edges depend on this alone, so not on how the trials were batched
    open_ended: bool = False  # the last bar also holds all that is beyond it

    @classmethod
    def empty(cls, epsilon: float, grain: Fraction | None = None) -> Self:
        return cls(epsilon, np.zeros(1), np.zeros(0, np.int64), grain)

    @property
    def failing(self) -> int:
        """The first bar above ε."""
        return int(np.searchsorted(self.edges, self.epsilon))

    @property
    def failures(self) -> int:
        return int(self.counts[self.failing :].sum())

    def bar_of(self, error: float) -> int:
        return int(np.clip(np.searchsorted(self.edges, error) - 1, 0, len(self.counts) - 1))

    def span(self, bar: int) -> tuple[float, float]:
        """The errors of a bar, as (low, high]."""
        endless = self.open_ended and bar == len(self.counts) - 1
        return float(self.edges[bar]) if bar else -math.inf, math.inf if endless else float(self.edges[bar + 1])

    def folded(self) -> "Histogram":
        """For a chart: a long, thin tail is gathered in one last bar, so that the rest has room."""
        beyond = self.counts[::-1].cumsum()[::-1]
        thick = int((beyond > THIN_TAIL * beyond[0]).sum())
        kept = self.failing + 5 * max(1, math.ceil((thick - self.failing) / 5))
        if len(self.counts) - kept < 8 or self.counts[kept:].sum() == 0:
            return self
        counts = np.append(self.counts[:kept], beyond[kept])
        return replace(self, edges=self.edges[: kept + 2], counts=counts, open_ended=True)

    def extended(self, errors: Floats) -> "Histogram":
        """The histogram of `errors`, of which this one has counted the first."""
        fresh = errors[self.counts.sum() :]
        edges, counts = self.edges, self.counts
        largest = max(self.largest, float(fresh.max(initial=0)))
        if not len(counts) or largest > self.largest:
            wanted = _edges(self.epsilon, largest, self.grain)
            if not np.array_equal(wanted, edges):
                edges, fresh, counts = wanted, errors, np.zeros(len(wanted) - 1, np.int64)
        at_most = np.searchsorted(np.sort(fresh), edges[1:], "right")
        return Histogram(self.epsilon, edges, counts + np.diff(at_most, prepend=0), self.grain, largest)


def _edges(epsilon: float, largest: float, grain: Fraction | None) -> Floats:
    # Fractions make an edge such as 0.3 the same double as an error of exactly 3/10.
    origin = as_written(epsilon)
    top = max(as_written(largest), min(Fraction(1), origin * 3 / 2))
    widths = (origin * lead * 10**power / 100 for power in range(9) for lead in (1, 2, 5))
    width = next(width for width in widths if top <= MOST_BARS * width)
    if grain and grain <= 2 * width:
        # Otherwise neighbouring bars would hold different numbers of possible values, and look ragged.
        width = grain * math.ceil(width / grain)
    # Rounded up to five bars, so that the range seldom changes while trials stream in.
    bars = range(-math.ceil(origin / width), 5 * math.ceil((top - origin) / width / 5) + 1)
    return np.array(sorted({float(min(1, max(0, origin + bar * width))) for bar in bars}))
