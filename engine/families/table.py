"""A finite class given as a table: a row of + and − for each hypothesis, and a column for each point."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from shatterlab.engine.text import words

from .dimension import DimensionSearch
from .family import Certificate, Layout, Searched, conflict, on_line
from .points import Points
from .realisability import Realisability
from .shapes import Hypothesis, TableRow

MOST_ROWS = 1024


@dataclass(frozen=True)
class SignTable(Searched):
    """A point is the number of its column, from 1."""

    rows: tuple[str, ...] = ("+++-", "++-+", "+-++", "-+--", "--+-", "---+")

    name = "table"
    title = "A table of + and −"
    plural = "the table's rows"
    domain = "columns"

    @property
    def size(self) -> int:
        return len(set(self.rows))

    @property
    def columns(self) -> Layout:
        return on_line(*range(1, len(self.rows[0]) + 1))

    def dimension_searches(self) -> Iterator[DimensionSearch]:
        every = Points(self.columns)
        largest = every.pick(every.split(next(self.decide_labelings(every)).largest_shattered())[0])
        d = len(largest)
        if self.size < 2 << d:
            method = "counting"
            argument = (
                f"Shattering {words.count(d + 1, 'point')} takes {2 << d:,} different rows, and the table has "
                f"{self.size:,}. That is why d ≤ log₂|H|."
            )
        else:
            method = "trying every set"
            argument = f"Every set of {d + 1} columns was tried, and each lacks one of its {2 << d:,} labelings."
        yield DimensionSearch(tuple(largest[:n] for n in range(1, d + 1)), d, method, argument, finished=True)

    def decide_labelings(self, points: Points) -> Iterator[Realisability]:
        yield Realisability.of(len(points), self._masks(points))

    def witnesses(self, points: Points, realisability: Realisability, masks: Sequence[int]) -> list[Hypothesis]:
        made = self._masks(points)
        return [TableRow(row + 1, self.rows[row]) for row in map(made.index, masks)]

    def certificate(self, points: Points, realisability: Realisability, mask: int) -> Certificate:
        return conflict(points, realisability, mask, "no row")

    def _masks(self, points: Points) -> list[int]:
        return [sum((row[int(x) - 1] == "+") << i for i, (x,) in enumerate(points.exact)) for row in self.rows]
