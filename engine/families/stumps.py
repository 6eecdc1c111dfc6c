"""Decision stumps: one cut across one axis, with either side +."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from shatterlab.engine.text import words

from . import geometry
from .dimension import exactly
from .family import TRIANGLE, Certificate, CertificateLine, Layout, Listed, Playable, Proved
from .geometry import Exact, Point
from .half_planes import HalfPlanes, beside_all
from .points import Points, name
from .shapes import HalfPlane, Hypothesis

_WAYS: dict[Point, str] = {(1, 0): "right of", (-1, 0): "left of", (0, 1): "above", (0, -1): "below"}


class Stumps(Listed, Proved, Playable):
    name = "stumps"
    title = "Stumps"
    how_to_fit = "Drag the cut and aim its arrow at +"
    arrow = True
    handle_starts = HalfPlanes.handle_starts
    dimension = exactly(3)
    largest_shattered = TRIANGLE
    argument = (
        "Any 4 points leave at most 3 gaps along each of 2 axes, and either side of a cut can be +. With all + and "
        "all −, that makes at most 3·2·2 + 2 = 14 labelings, and shattering takes 16."
    )

    def growth(self, n: int) -> int:
        return min(1 << n, 4 * n - 2) if n else 1

    def labelings(self, points: Points) -> Iterator[int]:
        for tail in points.tails(0) + points.tails(1):
            yield from (tail, points.everything ^ tail)

    def witness(self, points: Points, mask: int) -> Hypothesis:
        plus, minus = points.sides(mask)
        if not plus or not minus:
            return beside_all(points, holding=bool(plus))
        gap, low, way = _widest_gap(plus, minus)
        return HalfPlane(way, Fraction(2 * low + gap, 2 * points.unit))

    def obstacles(self, points: Points, plus: list[int], minus: list[int]) -> Iterator[Certificate]:
        for i in plus + minus:
            fewer = [p for p in plus if p != i], [q for q in minus if q != i]
            if all(fewer) and _widest_gap(*([points.whole[j] for j in side] for side in fewer))[0] <= 0:
                plus, minus = fewer
        pairs, links = {}, []
        for way, relation in _WAYS.items():
            reach = [geometry.dot(way, point) for point in points.whole]
            p, q = pairs[relation] = min(plus, key=reach.__getitem__), max(minus, key=reach.__getitem__)
            held, left_out = points.pick((p, q))
            corner = (left_out[0], held[1]) if way[0] else (held[0], left_out[1])
            links += [
                CertificateLine(left_out, corner, "guide"),
                CertificateLine(corner, held, "arrow", f"not {relation} {name(q)}"),
            ]
        positives, negatives = (tuple(sorted(set(side))) for side in zip(*pairs.values(), strict=True))
        yield Certificate(
            "four-pairs", positives, negatives,
            words.listed([f"{name(p)} is not {relation} {name(q)}" for relation, (p, q) in pairs.items()]),
            "A stump needs every + right of every −, or left of, above or below.", links=tuple(links),
        )  # fmt: skip

    def from_handles(self, handles: Layout) -> Hypothesis:
        foot, tip = handles
        way = max(_WAYS, key=lambda way: geometry.dot(way, geometry.minus(tip, foot)))
        return HalfPlane(way, geometry.dot(way, foot))


def _widest_gap(plus: Sequence[Point], minus: Sequence[Point]) -> tuple[Exact, Exact, Point]:
    """By how much every + lies beyond every − in the best direction, where the − points end, and that direction."""
    ends = {way: max(geometry.dot(way, q) for q in minus) for way in _WAYS}
    return max((min(geometry.dot(way, p) for p in plus) - end, end, way) for way, end in ends.items())
