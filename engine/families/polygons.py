"""Intersections of k half-planes, with the points held on a circle. A point is its angle in degrees."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from math import comb

import numpy as np

from shatterlab.engine.text import words

from .dimension import Dimension, exactly
from .family import Certificate, CertificateLine, Layout, Listed, Playable, Proved, on_line
from .geometry import Exact
from .points import Points, names
from .runs import runs, with_changes
from .shapes import Empty, Hypothesis, Polygon


class Polygons(Listed, Proved, Playable):
    name = "polygons"
    title = "Triangles and polygons"
    domain = "circle"
    k_help = "Sides k"
    usual_k = 3
    how_to_fit = "Drag the ends of the sides"

    @property
    def plural(self) -> str:
        return "triangles" if self.k == 3 else f"polygons of {words.count(self.k, 'side')}"

    @property
    def dimension(self) -> Dimension:
        return exactly(2 * self.k + 1)

    @property
    def argument(self) -> str:
        return (
            f"If one of {2 * self.k + 2} points lies in the hull of the others, label it alone −. If not, they form a "
            "ring: label them + and − in turn. A side cuts off only neighbours, so each of the "
            f"{self.k + 1} negative points needs a side of its own."
        )

    def growth(self, n: int) -> int:
        return 2 * sum(comb(n, 2 * j) for j in range(self.k + 1)) if n else 1

    def shattered_set(self, n: int) -> Layout:
        return on_line(*((90 + 360 * i // n) % 360 for i in range(n)))

    def labelings(self, points: Points) -> Iterable[int]:
        masks = with_changes(points.tails(0)[1:-1], 2 * self.k)
        return np.concatenate([masks, masks ^ points.everything])

    def witness(self, points: Points, mask: int) -> Hypothesis:
        if points and not mask:
            return Empty()
        arcs, cuts = _arcs(points, mask), []
        for i, (positive, arc) in enumerate(arcs):
            if not positive:
                before, after = arcs[i - 1][1][-1], arcs[(i + 1) % len(arcs)][1][0]
                cuts.append((_between(points, before, arc[0], 1), _between(points, arc[-1], after, 2)))
        return Polygon(tuple(cuts))

    def obstacles(self, points: Points, plus: list[int], minus: list[int]) -> Iterator[Certificate]:
        chain = [arc[0] for _, arc in _arcs(points, sum(1 << p for p in plus))][: 2 * self.k + 2]
        held, cut = tuple(i for i in chain if i in plus), tuple(i for i in chain if i in minus)
        corners = points.pick(held)
        yield Certificate(
            "alternation", held, cut, f"the labels of {names(chain)} alternate round the circle",
            f"{names(cut)} each need a side of their own: that is {self.k + 1} sides, not {self.k}.",
            points.pick(cut),
            links=tuple(CertificateLine(corners[i - 1], corners[i], "positive") for i in range(len(held))),
        )  # fmt: skip

    def first_handles(self, points: Points) -> Layout:
        sides = min(self.k, 8)  # sixteen points have no more runs of − than eight
        starts, length = (5 + 10 * (36 * side // sides) for side in range(sides)), 60 if sides < 5 else 20
        return on_line(*(angle for start in starts for angle in (start, start + length)))

    def from_handles(self, handles: Layout) -> Hypothesis:
        return Polygon(tuple((a[0] % 360, b[0] % 360) for a, b in zip(handles[::2], handles[1::2], strict=True)))


def _arcs(points: Points, mask: int) -> list[tuple[bool, list[int]]]:
    """The runs, with the last joined to the first where they meet at 0°."""
    found = runs(points, mask)
    if len(found) > 1 and found[0][0] == found[-1][0]:
        found[0] = found[0][0], found.pop()[1] + found[0][1]
    return found


def _between(points: Points, first: int, second: int, thirds: int) -> Exact:
    """A side that ends nearer the + neighbour passes about as far from both neighbours."""
    start, end = points.exact[first][0], points.exact[second][0]
    return (start + (end - start) % 360 * Fraction(thirds, 3)) % 360
