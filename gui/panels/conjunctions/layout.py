"""Where things lie on the stage: a column for each variable, and lanes down the page. All in design pixels."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from shatterlab.engine.lab import Floats
from shatterlab.gui.plotting import Canvas, Part
from shatterlab.gui.widgets.theme import SMALLEST_TEXT, Role

from .parts import CHANCES, EXAMPLES, HARMS, LITERALS, TARGET, VARIABLES

LEFT_MARGIN, RIGHT_MARGIN = 84, 102
WIDE_MARGIN = 204  # on the right, where the columns can spare it
NAMED = 36  # the least width of a column that holds a name such as ¬x₁₀
_WIDE_COLUMN = 50  # from which rows grow with the columns
_SPACIOUS_COLUMN, _WIDEST_COLUMN = 58, 130.0
_LINE, _LANE_GAP = 20.0, 4
_LEAST_HARMS, _MOST_HARMS = 46.0, 130.0  # the height of their bar chart
_HEIGHT_FOR_ALL, _AIRY_HEIGHT = 280, 340  # that the stage needs for every lane, and for wide gaps between them


class Lane(NamedTuple):
    """A horizontal strip across all the columns."""

    top: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


@dataclass(frozen=True)
class BitLayout:
    n: int
    left: float
    pitch: float  # from one column to the next
    row_height: float
    spacious: bool  # there is room for longer words on the right
    numbers: Lane  # the variables' numbers where their cells are too narrow for a name, or a table's column names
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
        return max(SMALLEST_TEXT, min(26, int(self.pitch / 3), int(self.literals[0].height * 0.66)))

    def name(self, canvas: Canvas, lane: Lane, text: str, role: Role = "ink") -> None:
        """Write beside a lane what it holds."""
        canvas.text(self.left - 8, lane.middle, text, role, "small" if role == "muted" else "strong", (1, 0.5))

    def remark(self, canvas: Canvas, y: float, text: str, role: Role = "muted", indent: float = 10) -> None:
        """Write in the right margin."""
        size = min(18, self.name_size) if self.spacious else None
        canvas.text(self.right + indent, y, text, role, "small" if role == "muted" else "strong", (0, 0.5), size=size)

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


def width_for_names(n: int) -> float:
    """The least width in which every literal has its name on it."""
    return LEFT_MARGIN + n * NAMED + RIGHT_MARGIN


def lay_out(
    width: float, height: float, n: int, monotone: bool, parts: Collection[Part], column_names: bool = False,
    most_rows: float = math.inf,
) -> BitLayout:  # fmt: skip
    """Only the `parts` get a lane with any height."""
    spacious = width - LEFT_MARGIN - WIDE_MARGIN >= _SPACIOUS_COLUMN * n
    room = width - LEFT_MARGIN - (WIDE_MARGIN if spacious else RIGHT_MARGIN)
    pitch = max(0.5, min(_WIDEST_COLUMN, room / n))
    full = EXAMPLES in parts and HARMS in parts
    if pitch >= _WIDE_COLUMN:
        row = max(_LINE, min(42.0, pitch * 0.6, height / (14 if full else 10 if EXAMPLES in parts else 9)))
    else:
        row = max(_LINE, min(30.0, height / 20))
    kinds, gap = 1 if monotone else 2, 12 if height >= _AIRY_HEIGHT else 7

    # From the top down.
    numbers = Lane(0, _LINE if pitch < NAMED else 2 * _LINE + 2 if column_names else 0)
    target_height = row + 2 if VARIABLES in parts or TARGET in parts else 0
    target = Lane(numbers.bottom, numbers.bottom + target_height)
    chances_height = row if CHANCES in parts and (height >= _HEIGHT_FOR_ALL or not full) else 0
    chances = Lane(target.bottom + _LANE_GAP, target.bottom + _LANE_GAP + chances_height)

    # From the bottom up. The examples take what is left.
    literal_pitch = row + _LANE_GAP
    learned = 2 + kinds * literal_pitch if LITERALS in parts else 0
    harms_height = min(_MOST_HARMS, (height - 140) * 0.36) if full else height - chances.bottom - gap - learned
    harms = Lane(height - max(_LEAST_HARMS, harms_height) if HARMS in parts else height, height)
    first = min(harms.top - learned, chances.bottom + 2 * gap + most_rows * 1.25 * row - 2.5)
    literal_tops = (first + kind * literal_pitch for kind in range(kinds))
    literals = tuple(Lane(top, top + row + 1) for top in literal_tops)
    examples = Lane(chances.bottom + gap - 2, max(first - gap, chances.bottom + gap + row))
    rows = max(1, min(most_rows, examples.height // row))
    return BitLayout(
        n=n,
        left=LEFT_MARGIN + max(0.0, room - n * pitch) / 2,
        pitch=pitch,
        row_height=min(1.25 * row, examples.height / rows),
        spacious=spacious,
        numbers=numbers,
        target=target,
        chances=chances,
        examples=examples,
        literals=literals,
        harms=harms,
    )
