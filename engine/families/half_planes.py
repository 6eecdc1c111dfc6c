"""Half-planes: w·x ≥ b."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from . import geometry
from .dimension import exactly
from .family import TRIANGLE, Certificate, Layout, Listed, Playable, Proved
from .hulls import chords, crossings, enclosed
from .points import Points, figure
from .shapes import Empty, HalfPlane, Hypothesis


class HalfPlanes(Listed, Proved, Playable):
    name = "half-planes"
    title = "Half-planes"
    how_to_fit = "Drag the line and aim its arrow at +"
    arrow = True
    handle_starts = (1, 1), (1, 5)
    dimension = exactly(3)
    largest_shattered = TRIANGLE
    argument = (
        "Of any 4 points, one lies in the hull of the others, or they form two segments that cross (Radon's theorem). "
        "Label one part + and the other −: no line separates two hulls that meet."
    )

    def growth(self, n: int) -> int:
        return n * n - n + 2 if n else 1

    def labelings(self, points: Points) -> Iterator[int]:
        """Any separating line can be turned until it meets two points. A slight tilt then splits those on it."""
        everything = points.everything
        yield from (0, everything)
        marked = [(1 << i, x, y) for i, (x, y) in enumerate(points.whole)]
        for (ax, ay), (bx, by) in combinations(set(points.whole), 2):
            across, up = bx - ax, by - ay
            level = across * ay - up * ax
            left = on = before = 0
            for bit, x, y in marked:
                height = across * y - up * x
                if height > level:
                    left |= bit
                elif height == level:
                    on |= bit
                    if across * (x - ax) + up * (y - ay) <= 0:
                        before |= bit
            for mask in (left | before, left | on ^ before):
                yield mask
                yield everything ^ mask

    def witness(self, points: Points, mask: int) -> Hypothesis:
        """The line of widest margin."""
        plus, minus = (geometry.hull(side) for side in points.sides(mask))
        if not plus or not minus:
            return beside_all(points, holding=bool(plus))
        to_plus, normal = geometry.nearest_approach(minus, plus)
        to_minus, (x, y) = geometry.nearest_approach(plus, minus)
        normal = geometry.lowest_terms(normal if to_plus <= to_minus else (-x, -y))
        low, high = max(geometry.dot(normal, q) for q in minus), min(geometry.dot(normal, p) for p in plus)
        return HalfPlane(normal, Fraction(low + high, 2 * points.unit))

    def obstacles(self, points: Points, plus: list[int], minus: list[int]) -> Iterator[Certificate]:
        yield from enclosed(points, plus, minus, True, "half-plane")
        yield from enclosed(points, minus, plus, False, "half-plane")
        for held, left_out, share, _ in crossings(points, plus, minus):
            a, b = points.pick(held)
            yield Certificate(
                "crossing", held, left_out, f"{figure(held)} crosses {figure(left_out)}",
                "The crossing would have to lie on both sides of the line.",
                (geometry.along(a, b, share),), links=chords(points, held, left_out),
            )  # fmt: skip

    def from_handles(self, handles: Layout) -> Hypothesis:
        foot, tip = handles
        normal = geometry.lowest_terms(geometry.minus(tip, foot))
        return HalfPlane(normal, geometry.dot(normal, foot)) if any(normal) else Empty()


def beside_all(points: Points, holding: bool) -> HalfPlane:
    """A horizontal line under all the points, with them on its + side or on its − side."""
    level = Fraction(min((y for _, y in points.whole), default=0) - points.margin, points.unit)
    return HalfPlane((0, 1), level) if holding else HalfPlane((0, -1), -level)
