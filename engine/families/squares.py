"""Axis-aligned squares."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, count, product

from . import geometry
from .dimension import exactly
from .family import Certificate, CertificateLine, Layout, Listed, Playable, Proved
from .points import Points, names, written
from .rectangles import Rectangles, bounding_box, boxed_in, vacant_square
from .shapes import Box, Hypothesis


class Squares(Listed, Proved, Playable):
    name = "squares"
    title = "Squares"
    how_to_fit = "Drag two corners"
    handle_starts = Rectangles.handle_starts
    dimension = exactly(3)
    largest_shattered = (-4, -2), (3, -3), (0, 3)
    argument = (
        "If one of 4 points lies in the box of the others, label it alone −. If not, they are the left, right, top and "
        "bottom ones. Label + the opposite pair that is farther apart: its square cannot pass between the other two."
    )

    def labelings(self, points: Points) -> Iterator[int]:
        """A square is a strip across and a strip up that can be given the same width."""
        yield 0
        up = _strips(points, 1)
        for mask, least, limit in _strips(points, 0):
            yield from {mask & other for other, low, high in up if low < limit and least < high}

    def witness(self, points: Points, mask: int) -> Hypothesis:
        plus, minus = points.sides(mask)
        if not plus:
            return vacant_square(points)
        box = bounding_box(plus)
        order = 1 if box.high[0] - box.low[0] >= box.high[1] - box.low[1] else -1  # the longer side goes first
        (left, bottom), (right, top) = box.low[::order], box.high[::order]
        room = 2 * points.margin
        # Magnifying the points shrinks the margin, and keeps everything whole.
        for zoom in (lead << doubling for doubling in count() for lead in (2, 3)):
            side = (right - left) * zoom + 2 * room
            least, most = top * zoom + room - side, bottom * zoom - room  # where the bottom edge can be
            for x, y in (q[::order] for q in minus):
                if max(left - x, x - right) * zoom < 2 * room:
                    if y > top:
                        most = min(most, y * zoom - room - side)
                    else:
                        least = max(least, y * zoom + room)
            if least <= most:
                break
        foot = max(least, min(most, Fraction((top + bottom) * zoom - side, 2)))
        low = Fraction(left * zoom - room, zoom * points.unit), Fraction(foot, zoom * points.unit)
        return Box(low[::order], tuple(end + Fraction(side, zoom * points.unit) for end in low[::order]))

    def obstacles(self, points: Points, plus: list[int], minus: list[int]) -> Iterator[Certificate]:
        yield from boxed_in(points, plus, minus, "square")
        for order, (long, short) in ((1, ("wide", "tall")), (-1, ("tall", "wide"))):
            at = [point[::order] for point in points.whole]
            held = min(plus, key=at.__getitem__), max(plus, key=at.__getitem__)
            (left, y0), (right, y1) = at[held[0]], at[held[1]]
            within = [q for q in minus if left <= at[q][0] <= right]
            for under, over in product(within, within):
                if at[under][1] < min(y0, y1) and max(y0, y1) < at[over][1] <= at[under][1] + right - left:
                    a, b, c, d = (point[::order] for point in points.pick((*held, under, over)))
                    width, gap = written(b[0] - a[0]), written(d[1] - c[1])
                    level, post = Fraction(a[1] + b[1], 2), Fraction(c[0] + d[0], 2)
                    links = (
                        CertificateLine((a[0], level), (b[0], level), "positive", width),
                        CertificateLine((post, c[1]), (post, d[1]), "negative", gap),
                        *(CertificateLine(p, (p[0], level), "guide") for p in (a, b)),
                        *(CertificateLine((a[0], q[1]), (b[0], q[1]), "guide") for q in (c, d)),
                    )
                    yield Certificate(
                        "squeezed", held, (under, over),
                        f"a square around {names(held)} cannot fit between {names((under, over))}",
                        f"It is at least {width} {long}, and so as {short}, but {names((under, over))} are "
                        f"only {gap} apart that way.",
                        points.pick((under, over)),
                        links=tuple(link._replace(start=link.start[::order], end=link.end[::order]) for link in links),
                    )  # fmt: skip

    def from_handles(self, handles: Layout) -> Hypothesis:
        """The square grows from the first corner until it reaches the second."""
        (x, y), (u, v) = handles
        side = geometry.size((u - x, v - y))
        return bounding_box([(x, y), (x + side if u >= x else x - side, y + side if v >= y else y - side)])


def _strips(points: Points, axis: int) -> list[tuple[int, int, float]]:
    """Each mask that a strip can hold, the least width that does so, and the width that is too much."""
    values, tails = [value for value, _ in points.layers(axis)], points.tails(axis)
    strips = []
    for i, j in combinations(range(len(tails)), 2):
        too_wide = values[j] - values[i - 1] if 0 < i < j < len(values) else math.inf
        strips.append((tails[i] ^ tails[j], values[j - 1] - values[i], too_wide))
    return strips
