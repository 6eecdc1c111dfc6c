"""Half-planes through the origin: θ·x ≥ 0, where θ may be 0."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, product

from . import geometry
from .dimension import exactly
from .family import Certificate, CertificateLine, Layout, Listed, Playable, Proved
from .geometry import Point, cross, dot
from .points import Points, figure, name, names
from .shapes import HalfPlane, Hull, Hypothesis

_ORIGIN: Point = (0, 0)


class OriginHalfPlanes(Listed, Proved, Playable):
    name = "origin-half-planes"
    title = "Half-planes through 0"
    needs_origin = True
    how_to_fit = "Drag the tip of θ"
    arrow = True
    handle_starts = ((1, 5),)
    dimension = exactly(2)
    largest_shattered = (4, 1), (-1, 4)
    argument = (
        "Any 3 vectors in the plane are dependent: a positive sum of some equals a positive sum of others, or 0. "
        "Label the first ones − and the rest +: θ times that sum would be both < 0 and ≥ 0."
    )

    def growth(self, n: int) -> int:
        return min(1 << n, 2 * n + 1)

    def labelings(self, points: Points) -> Iterator[int]:
        """The boundary can be turned until it meets a point. Those on it are then all +, or split by a tilt."""
        yield points.everything
        for p in filter(any, set(points.whole)):
            for side, tilt in product((1, -1), (1, 0, -1)):
                leanings = [(side * cross(p, x), tilt * dot(p, x)) for x in points.whole]
                yield sum(1 << i for i, leaning in enumerate(leanings) if leaning >= (0, 0))

    def witness(self, points: Points, mask: int) -> Hypothesis:
        plus, minus = points.sides(mask)
        wanted: list[Point] = [*filter(any, plus), *((-x, -y) for x, y in minus)]  # θ must lean towards each
        limits = {
            geometry.lowest_terms(edge)
            for x, y in wanted
            for edge in ((-y, x), (y, -x))
            if all(dot(edge, other) >= 0 for other in wanted)
        }
        if len(limits) == 2 and cross(*limits):
            return HalfPlane(_middle(*sorted(limits)), 0)
        if wanted and all(cross(wanted[0], other) == 0 < dot(wanted[0], other) for other in wanted):
            return HalfPlane(geometry.lowest_terms(wanted[0]), 0)
        # There is no room: the boundary must pass through points, or θ must be 0.
        return HalfPlane(min(limits, default=_ORIGIN), 0)

    def obstacles(self, points: Points, plus: list[int], minus: list[int]) -> Iterator[Certificate]:
        whole = points.whole
        for size in (1, 2, 3):
            for left_out in combinations(minus, size):
                if geometry.in_hull([whole[q] for q in left_out], _ORIGIN):
                    yield _around_origin(points, left_out)
        for p, q in product(plus, minus):
            if cross(whole[p], whole[q]) == 0 and dot(whole[p], whole[q]) > 0:
                yield Certificate(
                    "same-ray", (p,), (q,), f"{names((p, q))} lie on one ray from the origin",
                    "θ·x has the same sign all along a ray.", points.pick([q]),
                    links=(CertificateLine(_ORIGIN, _far(points, p), "positive"),),
                )  # fmt: skip
        for held, q in product(combinations(plus, 2), minus):
            if _in_wedge(whole[held[0]], whole[held[1]], whole[q]):
                a, b = (_far(points, p) for p in held)
                rim = a, b, _stretched(points, _middle(a, b))
                yield Certificate(
                    "wedge", held, (q,), f"{name(q)} lies between the rays through {names(held)}",
                    f"{name(q)} is a positive sum of {names(held)}, so θ·{name(q)} ≥ 0 as well.", points.pick([q]),
                    Hull(tuple(geometry.hull([_ORIGIN, *rim]))),
                    (CertificateLine(_ORIGIN, a, "positive"), CertificateLine(_ORIGIN, b, "positive")),
                )  # fmt: skip
        for left_out, p in product(combinations(minus, 2), plus):
            if _in_wedge(whole[left_out[0]], whole[left_out[1]], whole[p]):
                c, d, x = points.pick((*left_out, p))
                yield Certificate(
                    "ray-crossing", (p,), left_out, f"the ray through {name(p)} crosses {figure(left_out)}",
                    "θ·x would be ≥ 0 all along the ray, and < 0 all along the segment.",
                    (geometry.along(c, d, Fraction(cross(x, c), cross(x, c) - cross(x, d))),),
                    links=(CertificateLine(_ORIGIN, _far(points, p), "positive"), CertificateLine(c, d, "negative")),
                )  # fmt: skip

    def from_handles(self, handles: Layout) -> Hypothesis:
        return HalfPlane(geometry.lowest_terms(handles[0]), 0)


def _around_origin(points: Points, left_out: tuple[int, ...]) -> Certificate:
    if len(left_out) == 1:
        claim, reason = f"{names(left_out)} is − and lies at the origin", "θ·0 = 0, so the origin is always +."
    else:
        claim = f"the origin lies {'on' if len(left_out) == 2 else 'in'} {figure(left_out)}"
        reason = f"If {names(left_out)} are −, so is everything between them. But θ·0 = 0, so the origin is +."
    links = tuple(CertificateLine(a, b, "negative") for a, b in geometry.sides(points.pick(left_out)))
    return Certificate("origin", (), left_out, claim, reason, (_ORIGIN,), links=links)


def _in_wedge(a: Point, b: Point, x: Point) -> bool:
    return cross(a, x) * cross(a, b) > 0 and cross(x, b) * cross(a, b) > 0


def _middle(a: Point, b: Point) -> Point:
    """A direction in small whole numbers, near the middle of the wedge between two others."""
    a, b = geometry.lowest_terms(a), geometry.lowest_terms(b)
    digits = 17 + 2 * len(str(geometry.size(a + b)))
    long_a, long_b = (geometry.rounded_root(dot(v, v), digits) for v in (a, b))
    inner_a, inner_b, (x, y) = (
        geometry.lowest_terms(tuple(s * long_b * i + t * long_a * j for i, j in zip(a, b, strict=True)))
        for s, t in ((3, 2), (2, 3), (1, 1))
    )
    longest, size = geometry.size((x, y)), 1
    while not _in_wedge(inner_a, inner_b, short := tuple((2 * v * size + longest) // (2 * longest) for v in (x, y))):
        size += 1 + size // 4
    return geometry.lowest_terms(short)


def _far(points: Points, index: int) -> Point:
    return _stretched(points, points.exact[index])


def _stretched(points: Points, direction: Point) -> Point:
    """A point in that direction, well beyond the stage."""
    scale = Fraction(100 * points.grid.step, geometry.size(direction))
    return direction[0] * scale, direction[1] * scale
