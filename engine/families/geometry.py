"""Plane geometry in integers and fractions. Nothing here rounds, except where its name says so."""

import math
from collections.abc import Iterable, Iterator, Sequence
from decimal import Context, Decimal
from fractions import Fraction

Exact = int | Fraction
Point = tuple[Exact, ...]


def minus(a: Point, b: Point) -> Point:
    return a[0] - b[0], a[1] - b[1]


def size(values: Iterable[Exact]) -> Exact:
    """The largest absolute value."""
    return max((value if value >= 0 else -value for value in values), default=0)


def dot(a: Point, b: Point) -> Exact:
    return a[0] * b[0] + a[1] * b[1]


def cross(a: Point, b: Point) -> Exact:
    return a[0] * b[1] - a[1] * b[0]


def turn(a: Point, b: Point, x: Point) -> Exact:
    """Positive when x is left of the line from a to b, and 0 when it is on it."""
    return (b[0] - a[0]) * (x[1] - a[1]) - (b[1] - a[1]) * (x[0] - a[0])


def power(a: Point, b: Point, x: Point) -> Exact:
    """(x − a)·(x − b): at most 0 in the disc that has the diameter ab."""
    return (x[0] - a[0]) * (x[0] - b[0]) + (x[1] - a[1]) * (x[1] - b[1])


def squared_distance(a: Point, b: Point) -> Exact:
    return power(a, a, b)


def along(a: Point, b: Point, share: Exact) -> Point:
    return a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])


def in_hull(corners: Sequence[Point], x: Point) -> bool:
    """Whether x is in a closed point, segment or triangle. A flat triangle holds nothing."""
    if len(corners) < 3:
        return turn(corners[0], corners[-1], x) == 0 and power(corners[0], corners[-1], x) <= 0
    a, b, c = corners
    whole = turn(a, b, c)
    return whole != 0 and turn(a, b, x) * whole >= 0 and turn(b, c, x) * whole >= 0 and turn(c, a, x) * whole >= 0


def crossing(a: Point, b: Point, c: Point, d: Point) -> tuple[Fraction, Fraction] | None:
    """How far along ab and along cd the two segments cross, if they do so away from their ends."""
    at_c, at_d = turn(a, b, c), turn(a, b, d)
    if at_c * at_d >= 0:
        return None
    at_a, at_b = turn(c, d, a), turn(c, d, b)
    return (Fraction(at_a, at_a - at_b), Fraction(at_c, at_c - at_d)) if at_a * at_b < 0 else None


def hull(points: Iterable[Point]) -> list[Point]:
    """The corners of the convex hull, anticlockwise."""
    ordered = sorted(set(points))
    if len(ordered) < 3:
        return ordered
    corners: list[Point] = []
    for sweep in (ordered, ordered[::-1]):
        chain: list[Point] = []
        for point in sweep:
            while len(chain) > 1 and turn(chain[-2], chain[-1], point) <= 0:
                chain.pop()
            chain.append(point)
        corners += chain[:-1]
    return corners


def sides(corners: Sequence[Point]) -> Iterator[tuple[Point, Point]]:
    return zip(corners, [*corners[1:], *corners[:1]], strict=True)


def nearest_approach(corners: Sequence[Point], others: Iterable[Point]) -> tuple[Fraction, Point]:
    """The least squared distance from a polygon's boundary to any of `others`, and the direction in which it lies."""
    top: Exact = 1
    bottom: Exact = 0
    way: Point = (0, 0)
    edges = [(a, b, b[0] - a[0], b[1] - a[1]) for a, b in sides(corners)]
    for x in others:
        for a, b, across, up in edges:
            dx, dy = x[0] - a[0], x[1] - a[1]
            reach, length = dx * across + dy * up, across * across + up * up
            if 0 < reach < length:
                height = across * dy - up * dx
                if height * height * bottom < top * length:
                    top, bottom, way = height * height, length, (-up * height, across * height)
            else:
                if reach > 0:
                    dx, dy = x[0] - b[0], x[1] - b[1]
                if (dx * dx + dy * dy) * bottom < top:
                    top, bottom, way = dx * dx + dy * dy, 1, (dx, dy)
    return Fraction(top, bottom), way


def lowest_terms(direction: Point) -> Point:
    """The same direction in the smallest whole numbers."""
    scale = math.lcm(*(part.denominator for part in direction))
    whole = [int(part * scale) for part in direction]
    return tuple(part // (math.gcd(*whole) or 1) for part in whole)


def circle_centre(a: Point, b: Point, bulge: Exact) -> Point:
    """The centre of the circle power(a, b, x) = bulge·turn(a, b, x), which passes through a and b."""
    return Fraction(a[0] + b[0] - bulge * (b[1] - a[1]), 2), Fraction(a[1] + b[1] + bulge * (b[0] - a[0]), 2)


def rounded_root(square: Exact, digits: int = 17) -> Fraction:
    context = Context(prec=digits)
    return Fraction(context.sqrt(context.divide(Decimal(square.numerator), Decimal(square.denominator))))
