"""Convex sets in the plane."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import combinations

import numpy as np

from . import geometry
from .dimension import INFINITE
from .family import Certificate, Layout, Listed, Playable, Proved
from .hulls import enclosed
from .points import MARGIN, Points
from .shapes import Hull, Hypothesis


class ConvexSets(Listed, Proved, Playable):
    name = "convex-sets"
    title = "Convex sets"
    how_to_fit = "Drag the pegs of the rubber band"
    dimension = INFINITE
    argument = (
        "For any n, put n points on a circle. The hull of the + points meets the circle only at those points, so it "
        "holds no − point, whatever the labeling."
    )

    def shattered_set(self, n: int) -> Layout:
        return on_circle(n)

    def labelings(self, points: Points) -> Iterable[int]:
        """Label one point after another, and drop a labeling as soon as + corners enclose a − point."""
        rules: list[list[tuple[int, int]]] = [[] for _ in points.whole]
        for held, within in _hulls(points):
            for last in range(held.bit_length() - 1, len(points)) if within != held else ():
                if within >> last & 1 and (known := within & (2 << last) - 1) != held:
                    rules[last].append((held, known))
        masks = np.zeros(1, np.int64)
        for last, due in enumerate(rules):
            masks = np.concatenate([masks, masks | 1 << last])
            for held, known in due:
                masks = masks[(masks & held != held) | (masks & known == known)]
        return masks

    def witness(self, points: Points, mask: int) -> Hypothesis:
        plus, minus = points.sides(mask)
        radius = points.grid.step * MARGIN
        if not plus:
            return Hull((points.vacancy(),), points.grid.step)
        corners = geometry.hull(plus)
        if minus:
            half_gap = geometry.nearest_approach(corners, minus)[0] / (4 * points.unit**2)
            radius = min(radius, geometry.rounded_root(half_gap, 2))
        exact: dict[geometry.Point, geometry.Point] = dict(zip(points.whole, points.exact, strict=True))
        return Hull(tuple(exact[corner] for corner in corners), radius)

    def obstacles(self, points: Points, plus: list[int], minus: list[int]) -> Iterator[Certificate]:
        return enclosed(points, plus, minus, True, "convex set")

    def first_handles(self, points: Points) -> Layout:
        pegs = on_circle(max(3, (len(points) + 1) // 2))
        return tuple(points.grid.at(*(Fraction(x, 2) for x in peg)) for peg in pegs)

    def from_handles(self, handles: Layout) -> Hypothesis:
        return Hull(tuple(geometry.hull(handles)))


def _hulls(points: Points) -> Iterator[tuple[int, int]]:
    """The corners of each point, segment and triangle, and the points that it holds, as masks."""
    whole, n = points.whole, len(points)
    left = {}  # the points left of the line through two others, or on it
    for a, place in enumerate(whole):
        yield 1 << a, points.where(place.__eq__)
    for a, b in combinations(range(n), 2):
        turns = [geometry.turn(whole[a], whole[b], x) for x in whole]
        left[a, b] = sum(1 << i for i in range(n) if turns[i] >= 0)
        left[b, a] = sum(1 << i for i in range(n) if turns[i] <= 0)
        in_line = (i for i in range(n) if turns[i] == 0)
        yield 1 << a | 1 << b, sum(1 << i for i in in_line if geometry.power(whole[a], whole[b], whole[i]) <= 0)
    for a, b, c in combinations(range(n), 3):
        if (anticlockwise := left[a, b] >> c & 1) != left[b, a] >> c & 1:
            within = left[a, b] & left[b, c] & left[c, a] if anticlockwise else left[b, a] & left[c, b] & left[a, c]
            yield 1 << a | 1 << b | 1 << c, within


def on_circle(n: int) -> Layout:
    """Up to 16 points, well spread and exactly on one circle. Up to 12 are on the grid."""
    if n <= 12:
        quarter: Layout = ((5, 0), (4, 3), (3, 4))
    else:
        quarter = tuple((Fraction(x, 2), Fraction(y, 2)) for x, y in ((11, 3), (9, 7), (7, 9), (3, 11)))
    ring = [*quarter, *((-y, x) for x, y in quarter)]
    ring += [(-x, -y) for x, y in ring]
    return tuple(ring[(2 * i * len(ring) + n) // (2 * n)] for i in range(n))
