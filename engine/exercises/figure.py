"""What an exercise pictures, as data. Everything in it can also be said in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import NamedTuple

from shatterlab.engine.text import words

Place = tuple[int, int]

FEATURES = ("x₁", "x₂")  # of a plane, since y is the label


class Mark(NamedTuple):
    """A named point."""

    name: str
    x: float
    y: float = 0
    label: int = 0  # 1, −1, or 0 for none
    note: str = ""  # such as its weight
    size: float = 1  # its area, against the usual


class GridStump(NamedTuple):
    axis: int  # 0 for x₁, 1 for x₂
    threshold: float
    above: int  # the label on the larger side

    def says(self, x: float, y: float = 0) -> int:
        return self.above if (x, y)[self.axis] > self.threshold else -self.above

    def written(self, axes: Sequence[str]) -> str:
        return f"{axes[self.axis]} {'>' if self.above > 0 else '<'} {words.decimal(self.threshold)}"

    def __str__(self) -> str:
        return self.written(FEATURES)


@dataclass(frozen=True)
class ExerciseFigure:
    x: tuple[int, int] | None = None  # the grid; with no `y`, a line
    y: tuple[int, int] | None = None
    marks: Sequence[Mark] = ()
    cut: GridStump | None = None
    weights: tuple[float, float] | None = None  # of a classifier that says + where w·x > 0
    table: Sequence[Sequence[str]] = ()  # its first row is the header
    axes: tuple[str, str] = FEATURES  # a line's is always x

    def described(self) -> str:
        def mark(mark: Mark) -> str:
            place = written((mark.x, mark.y)) if self.y else f"x = {words.decimal(mark.x)}"
            label, note = ("", " is +", " is −")[mark.label], f" ({mark.note})" if mark.note else ""
            return f"{mark.name} at {place}{label}{note}"

        widths = [max(map(len, column)) for column in zip(*self.table, strict=True)]
        rows = ["  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True)) for row in self.table]
        return "\n".join(filter(None, ["; ".join(map(mark, self.marks)), *rows]))


def marks(places: Sequence[Sequence[float]], labels: Sequence[int] = ()) -> list[Mark]:
    """Named A, B, C and so on."""
    return [
        Mark(ascii_uppercase[n], place[0], place[1] if place[1:] else 0, labels[n] if labels else 0)
        for n, place in enumerate(places)
    ]


def written(place: Sequence[float]) -> str:
    return f"({', '.join(map(words.decimal, place))})"


def signs(labels: Sequence[int]) -> str:
    return "".join("?+-"[label] for label in labels)
