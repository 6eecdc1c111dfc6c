"""Axis-aligned rectangles."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations

import numpy as np

from .dimension import exactly
from .family import DIAMOND, Certificate, Layout, Listed, Playable, Proved
from .geometry import Point
from .points import Points, name, names
from .shapes import Box, Hypothesis


class Rectangles(Listed, Proved, Playable):
    name = "rectangles"
    title = "Axis-aligned rectangles"
    how_to_fit = "Drag two corners"
    handle_starts = (-3, -3), (3, 3)
    dimension = exactly(4)
    largest_shattered = DIAMOND
    argument = (
        "Of any 5 points, take a leftmost, a rightmost, a highest and a lowest. At least one point is left over, and "
        "lies in their box. Label it −, and the others +."
    )

    def labelings(self, points: Points) -> Iterable[int]:
        across, up = ([0, *(a ^ b for a, b in combinations(points.tails(axis), 2))] for axis in (0, 1))
        return np.bitwise_and.outer(across, up).ravel()

    def witness(self, points: Points, mask: int) -> Hypothesis:
        plus, minus = points.sides(mask)
        if not plus:
            return vacant_square(points)
        box = bounding_box(plus)
        (left, bottom), (right, top) = box.low, box.high
        room = [2 * points.margin] * 4
        for x, y in minus:
            gaps = [int(gap) for gap in (left - x, bottom - y, x - right, y - top)]
            side = gaps.index(max(gaps))  # the side that keeps this point out
            room[side] = min(room[side], gaps[side])
        ends = 2 * left - room[0], 2 * bottom - room[1], 2 * right + room[2], 2 * top + room[3]
        exact = tuple(Fraction(end, 2 * points.unit) for end in ends)
        return Box(exact[:2], exact[2:])

    def obstacles(self, points: Points, plus: list[int], minus: list[int]) -> Iterator[Certificate]:
        return boxed_in(points, plus, minus, "rectangle")

    def from_handles(self, handles: Layout) -> Hypothesis:
        return bounding_box(handles)


def bounding_box(points: Sequence[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box((min(xs), min(ys)), (max(xs), max(ys)))


def boxed_in(points: Points, plus: list[int], minus: list[int], noun: str) -> Iterator[Certificate]:
    """The − points in the box of the outermost + points, as in the argument for the dimension."""
    if not plus:
        return
    along = ([(point[axis], p) for p, point in enumerate(points.whole) if p in plus] for axis in (0, 1))
    held = tuple(sorted({end(values)[1] for values in along for end in (min, max)}))
    box = bounding_box(points.pick(held))
    for q in (q for q in minus if box.contains(points.exact[q])):
        yield Certificate(
            "boxed", held, (q,), f"{name(q)} lies in the box around {names(held)}",
            f"A {noun} that holds {names(held)} holds their whole box.", points.pick([q]), box,
        )  # fmt: skip


def vacant_square(points: Points) -> Box:
    (x, y), half = points.vacancy(), points.grid.step
    return Box((x - half, y - half), (x + half, y + half))
