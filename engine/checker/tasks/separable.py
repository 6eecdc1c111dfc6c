"""Whether a half-plane realises a labeling, decided in whole numbers."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from typing import Any

import numpy as np

from shatterlab.engine.checker.task import SEED, Case, Cause, CheckTask, Flaw, Malformed, label_text, point_text
from shatterlab.engine.families import geometry
from shatterlab.engine.families.geometry import Point
from shatterlab.engine.families.half_planes import HalfPlanes
from shatterlab.engine.families.points import Points
from shatterlab.engine.lab import stream

STARTER = '''def separable(X, y):
    """Return True if some half-plane holds exactly the points whose label is 1, and else False.

    That is: are there w and b with w . X[i] + b > 0 where y[i] is 1, and < 0 where it is -1?
    The line need not pass through the origin, and no point may lie on it.

    X  floats, shape (m, 2), with 1 <= m <= 12. Each is a whole number from -5 to 5. Points
       may be collinear, and may coincide, even with different labels.
    y  integers, shape (m,), each 1 or -1. All may be the same, and then the answer is True.
    """
'''

# Every labeling of these is tried: one point, two, coincident, collinear, a triangle, a square, a point in a
# triangle, a point on its side, and a narrow gap far from the origin.
SMALL_SETS = (
    [(1, 2)],
    [(1, 1), (3, 3)],
    [(2, 1), (2, 1)],
    [(1, 1), (2, 2), (3, 3)],
    [(2, -1), (2, 0), (2, 3)],
    [(0, 0), (3, 0), (0, 3)],
    [(0, 0), (2, 0), (0, 2), (2, 2)],
    [(-3, -2), (3, -2), (0, 3), (0, 0)],
    [(-2, 0), (2, 0), (0, 3), (0, 0)],
    [(1, 2), (5, 5), (4, 4), (2, 3)],
)


@dataclass(frozen=True, eq=False)
class SeparableCase(Case[bool]):
    @cached_property
    def points(self) -> tuple[Point, ...]:
        return tuple(map(tuple, self.x.astype(int).tolist()))

    def side(self, label: int) -> list[Point]:
        return [point for point, own in zip(self.points, self.y, strict=True) if own == label]

    @cached_property
    def obstacle(self) -> str | None:
        """Where the two labels' convex hulls meet. In the plane, at most four points show it."""
        for label in (1, -1):
            for point in self.side(label):
                if corners := _enclosing(self.side(-label), point):
                    place = ("is also", "lies on the segment", "lies in the triangle")[len(corners) - 1]
                    return (
                        f"{_figure([point])}, labelled {label_text(label)}, {place} {_figure(corners)}, "
                        f"labelled {label_text(-label)}"
                    )
        for plus, minus in product(combinations(self.side(1), 2), combinations(self.side(-1), 2)):
            if geometry.crossing(*plus, *minus):
                return f"the segment {_figure(plus)}, labelled +1, crosses {_figure(minus)}, labelled −1"
        return None

    def read(self, returned: object) -> bool:
        if not isinstance(returned, int) or returned not in (0, 1):
            raise Malformed("it should return True or False")
        return bool(returned)

    def judge(self, answer: bool) -> Flaw | None:
        if answer == (self.obstacle is None):
            return None
        if answer:
            return Flaw(f"Your function says True, but {self.obstacle}. No line can part them.")
        positives = sum(1 << row for row, label in enumerate(self.y) if label > 0)
        witness = str(HalfPlanes().witness(Points(self.points), positives)).replace("x", "x₁").replace("y", "x₂")
        return Flaw(f"Your function says False, but the half-plane {witness} holds exactly the points labelled +1.")

    def scene(self, answer: bool | None) -> dict[str, Any]:
        labeling = "".join("+" if label > 0 else "-" for label in self.y)
        return {"lab": "shattering", "family": "half-planes", "points": self.points, "labeling": labeling}


def _enclosing(points: list[Point], inner: Point) -> tuple[Point, ...] | None:
    """The fewest of the points whose hull holds `inner`."""
    subsets = (subset for size in (1, 2, 3) for subset in combinations(points, size))
    return next((subset for subset in subsets if geometry.in_hull(subset, inner)), None)


def _figure(corners: list[Point] | tuple[Point, ...]) -> str:
    return "–".join(point_text(map(float, corner)) for corner in corners)


def cases() -> Iterator[SeparableCase]:
    for points in SMALL_SETS:
        for labels in product((1, -1), repeat=len(points)):
            yield SeparableCase(np.array(points, float), np.array(labels))
    rng = stream(SEED, "separable")
    for m in (5, 6, 8, 12):
        for _ in range(5):
            x = rng.integers(-5, 6, (m, 2)).astype(float)
            heights = x @ rng.choice([-3, -2, -1, 1, 2, 3], 2)
            y = np.where(heights >= np.median(heights), 1, -1)
            yield SeparableCase(x, y)
            yield SeparableCase(x, np.where(np.arange(m) == rng.integers(m), -y, y))


def _needs_offset(case: SeparableCase, answer: bool) -> bool:
    signed = [tuple(point) for point in (case.x * case.y[:, None]).astype(int).tolist()]
    return not answer and _enclosing(signed, (0, 0)) is not None


def _has_collinear_points(case: SeparableCase, _: bool) -> bool:
    has_repeats = len(set(case.points)) < len(case.points)
    return has_repeats or any(geometry.turn(*triple) == 0 for triple in combinations(case.points, 3))


CAUSES = [
    Cause("a sample with only one label is not handled", lambda case, _: len(set(case.y)) == 1),
    Cause("only lines through the origin are tried. The line also has an offset", _needs_offset),
    Cause("points that are collinear or coincide are not handled. None may lie on the line", _has_collinear_points),
    Cause("the search gives up too soon, or tries too few lines", lambda _, answer: not answer),
]
TASK = CheckTask("separable", "Decide whether a half-plane realises a labeling", STARTER, cases, CAUSES)
