"""Where things lie on the stage: a column for each variable, and lanes down the page. All in design pixels."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from shatterlab.engine.lab import Floats
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.widgets.theme import Role

LEFT_MARGIN, RIGHT_MARGIN = 80, 98
NAMED = 36  # the least width of a column that holds a name such as ¬x₁₀


class Lane(NamedTuple):
    top: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


@dataclass(frozen=True)
class Board:
    n: int
    left: float
    pitch: float
    row_height: float
    numbers: Lane  # empty where the target's cells can name the variables themselves
    target: Lane
    chances: Lane  # empty in a low card
    examples: Lane
    literals: tuple[Lane, ...]  # x, and ¬x unless the learner is monotone
    harms: Lane

    @property
    def right(self) -> float:
        return self.left + self.n * self.pitch

    @property
    def named(self) -> bool:
        return self.pitch >= NAMED

    @property
    def gap(self) -> float:
        return min(5.0, self.pitch * 0.14) if self.pitch < NAMED else min(6.0, self.pitch - NAMED + 2)

    @property
    def name_size(self) -> int:
        return 15 if self.pitch < 46 or self.target.height < 25 else 17 if self.pitch < 60 else 19

    def name(self, canvas: Canvas, lane: Lane, text: str, role: Role = "ink") -> None:
        """Write beside a lane what it holds."""
        canvas.text(self.left - 8, lane.middle, text, role, "small" if role == "muted" else "strong", (1, 0.5))

    def centres(self, columns: ArrayLike) -> Floats:
        centres: Floats = self.left + (np.asarray(columns, dtype=float) + 0.5) * self.pitch
        return centres

    def centre(self, column: int) -> float:
        return self.left + (column + 0.5) * self.pitch

    def cell(self, column: int, lane: Lane) -> tuple[float, float, float, float]:
        half = (self.pitch - self.gap) / 2
        return self.centre(column) - half, lane.top, self.centre(column) + half, lane.bottom

    def cells(self, columns: ArrayLike, lane: Lane) -> tuple[Floats, float, Floats, float]:
        half = (self.pitch - self.gap) / 2
        return self.centres(columns) - half, lane.top, self.centres(columns) + half, lane.bottom

    def column_at(self, x: float) -> int:
        return max(0, min(self.n - 1, int((x - self.left) // self.pitch)))


def naming_width(n: int) -> float:
    """The least width in which every literal has its name on it."""
    return LEFT_MARGIN + n * NAMED + RIGHT_MARGIN


def lay_out(width: float, height: float, n: int, monotone: bool) -> Board:
    pitch = max(0.5, min(110.0, (width - LEFT_MARGIN - RIGHT_MARGIN) / n))
    row = max(20.0, min(30.0, height / (16 if pitch >= 50 else 20)))
    numbers = Lane(0, 0 if pitch >= NAMED else 20)
    target = Lane(numbers.bottom, numbers.bottom + row + 2)
    chances = Lane(target.bottom + 4, target.bottom + 4 + row * (height >= 280))
    harms = Lane(height - max(46.0, min(130.0, (height - 140) * 0.36)), height)
    kinds = 1 if monotone else 2
    first = harms.top - 2 - kinds * (row + 4)
    literals = tuple(Lane(first + kind * (row + 4), first + kind * (row + 4) + row + 1) for kind in range(kinds))
    gap = 12 if height >= 340 else 7
    examples = Lane(chances.bottom + gap - 2, max(first - gap, chances.bottom + gap + row))
    rows = max(1, examples.height // row)
    return Board(
        n=n,
        left=LEFT_MARGIN + max(0.0, width - LEFT_MARGIN - RIGHT_MARGIN - n * pitch) / 2,
        pitch=pitch,
        row_height=min(1.25 * row, examples.height / rows),
        numbers=numbers,
        target=target,
        chances=chances,
        examples=examples,
        literals=literals,
        harms=harms,
    )
