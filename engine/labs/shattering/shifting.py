"""Sauer's lemma by shifting: column by column, each + becomes − unless the row that would result is there already."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from shatterlab.engine.families.points import name, names
from shatterlab.engine.families.realisability import Realisability, patterns
from shatterlab.engine.families.table import SignTable
from shatterlab.engine.lab import Caption, Ints, Numbers
from shatterlab.engine.text import words

from .labeling_table import LabelingTable, read_labeling
from .result import ShatteringResult
from .scene import ShatteringScene

NOT_BLOCKED = -1
_MOST_TERMS = 5  # of a sum that is written out


@dataclass(frozen=True, eq=False)
class ShiftedTable:
    """The table after one shift, or before the first. Rows and sets of points are masks, and rows keep their places."""

    rows: Ints
    moved: Ints  # the places of the rows that this shift changed
    blockers: Ints  # for each row that kept its +, the place of the row that it would have become
    shattered: Ints  # every set that the rows shatter

    @property
    def blocked(self) -> int:
        return int(np.count_nonzero(self.blockers != NOT_BLOCKED))

    @property
    def dimension(self) -> int:
        return int(np.bitwise_count(self.shattered).max(initial=0))

    def rows_with_each_pattern(self, subset: int) -> Ints:
        """The place of the first row that gives each labeling to a set of points."""
        return np.unique(self.rows & subset, return_index=True)[1]


@dataclass(frozen=True, eq=False)
class Shifting(ShatteringResult):
    """The player's step t shifts the t-th column."""

    tables: tuple[ShiftedTable, ...]  # n + 1 of them, once the run is over

    @property
    def steps(self) -> int:
        return len(self.tables) - 1

    @property
    def n(self) -> int:
        return len(self.labelings.points)

    @property
    def opening_step(self) -> int:
        return 0

    def pace(self, step: int) -> float:
        return 0.5

    @property
    def followed(self) -> int:
        """The set that the user follows."""
        return sum(1 << i for i in range(self.n) if name(i) in self.scene.follow)

    @property
    def bound_terms(self) -> list[int]:
        """Those of Sauer's bound, for the VC dimension of the first table."""
        return [math.comb(self.n, size) for size in range(self.tables[0].dimension + 1)]

    def written(self, step: int) -> list[str]:
        return [self.labelings.written(row) for row in self.tables[step].rows.tolist()]

    def caption(self, step: int) -> Caption:
        n, d, terms = self.n, self.tables[0].dimension, self.bound_terms
        formula = [
            rf"\text{{rows}} = {words.tex(self.labelings.count, 9)}",
            rf"\le \sum_{{i \le {d}}} \binom{{{n}}}{{i}}",
        ]
        if 1 < len(terms) <= _MOST_TERMS:
            formula.append("= " + " + ".join(words.tex(term, 9) for term in terms))
        return Caption(
            "Sauer's lemma: how many labelings can there be?",
            f"{self._finding(step)} {self._caveat()}".strip(),
            (*formula, f"= {words.tex(sum(terms), 9)}"),
            f"Column {name(step - 1)}: {step} of {n}" if step else "Before shifting",
        )

    def _finding(self, step: int) -> str:
        rows, d = words.count(self.labelings.count, "row"), self.tables[0].dimension
        if not self.n:
            return "There are no points yet, so there is no column to shift."
        if step == 0:
            largest = words.count(d, "point")
            return f"The table has {rows}, and its largest shattered set has {largest}. Play to shift it."
        if step < self.n:
            return f"The table still has {rows}, all different, and no new set is shattered."
        return (
            f"Now the + points of each row are shattered, so no row has more than {d}. "
            f"That leaves room for at most {words.count(sum(self.bound_terms), 'row')}."
        )

    def _caveat(self) -> str:
        if self.labelings.realisability.progress < 1:
            return "More labelings are still being checked."
        if undecided := self.labelings.undecided:
            return f"It leaves out {words.count(undecided, 'undecided labeling')}, so the class may have more."
        return ""

    def heading(self, step: int) -> str:
        if step == 0:
            return words.count(self.labelings.count, "labeling")
        table = self.tables[step]
        return f"Shift {name(step - 1)}: {words.count(len(table.moved), 'row')} moved, {table.blocked:,} blocked"

    def following(self, step: int) -> str:
        """What the table at this step does with the set that is followed."""
        members = self.labelings.points.split(self.followed)[0]
        found, every = patterns(self.tables[step].rows, self.followed), 1 << len(members)
        return f"{names(members)}: {found:,} of {every:,} labelings, {'' if found == every else 'not '}shattered"

    def report(self) -> dict[str, Any]:
        return {
            **super().report(),
            "shifted": self.written(self.steps),
            "shifts": [len(table.moved) for table in self.tables[1:]],
            "shattered_counts": [len(table.shattered) for table in self.tables],
            "table_dimension": self.tables[0].dimension,
            "table_bound": sum(self.bound_terms),
        }

    def quotable(self, step: int) -> dict[str, Any]:
        table, n, d = self.tables[step], self.n, self.tables[0].dimension
        pluses = np.bitwise_count(table.rows)
        return super().quotable(step) | {
            "column_now": name(step - 1) if step else None,
            "rows_now": len(np.unique(table.rows)),
            "moved_now": len(table.moved),
            "blocked_now": table.blocked,
            "shattered_at_start": len(self.tables[0].shattered),
            "shattered_now": len(table.shattered),
            "dimension_now": table.dimension,
            "most_pluses_now": int(pluses.max(initial=0)),
            "rows_by_pluses_now": " + ".join(f"{count:,}" for count in np.bincount(pluses).tolist()),
            "table_bound_terms": " + ".join(f"{term:,}" for term in self.bound_terms),
            "table_power_bound": (math.e * n / d) ** d if d else None,
            "followed_labelings_now": patterns(table.rows, self.followed) if self.followed else None,
        }

    def summary(self) -> list[str]:
        lines = [f"{self.heading(step)}." for step in range(self.steps + 1)]
        rows = self.written(self.steps)
        more = f" and {len(rows) - 16:,} more" if len(rows) > 16 else ""
        return [self.caption(self.steps).answer, *lines, f"At the end: {' '.join(rows[:16])}{more}"]

    def numbers(self) -> Numbers:
        header = ["row", "positive at the start", *(f"positive after {name(i)}" for i in range(self.steps))]
        tables = [table.rows.tolist() for table in self.tables]
        # By their + points: a spreadsheet would take "+-+" for a formula.
        rows = ([place, *map(set_name, row)] for place, row in enumerate(zip(*tables, strict=True), 1))
        return Numbers(header, rows)


def set_name(subset: int) -> str:
    """Such as ACD."""
    return "".join(name(i) for i in range(subset.bit_length()) if subset >> i & 1) or "∅"


def shift(scene: ShatteringScene, labelings: LabelingTable) -> Iterator[Shifting]:
    """One table more each time, since the shattered sets of a very long table take a while to find."""
    rows = labelings.realisable
    if isinstance(labelings.family, SignTable):
        rows = np.array([read_labeling(row) for row in dict.fromkeys(scene.table)], np.int64)
    labelings, tables = labelings.with_verdicts([labelings.featured]), []
    for table in _tables(rows, len(labelings.points)):
        tables.append(table)
        yield Shifting(scene, 1, labelings, labelings.featured, tuple(tables))


def _tables(rows: Ints, n: int) -> Iterator[ShiftedTable]:
    shattered = Realisability.of(n, rows).shattered_sets()
    yield ShiftedTable(rows, np.zeros(0, np.int64), np.full(len(rows), NOT_BLOCKED), shattered)
    for column in range(n):
        places = np.full(1 << n, NOT_BLOCKED)
        places[rows] = np.arange(len(rows))
        lowered = rows & ~(1 << column)
        blockers = np.where(lowered != rows, places[lowered], NOT_BLOCKED)
        shifted = np.where(blockers == NOT_BLOCKED, lowered, rows)
        moved, rows = np.flatnonzero(shifted != rows), shifted
        # A table shatters at least as many sets as it has rows, so once it is down to that, no more are lost.
        if len(moved) and len(shattered) > len(rows):
            shattered = Realisability.of(n, rows).shattered_sets()
        yield ShiftedTable(rows, moved, blockers, shattered)
