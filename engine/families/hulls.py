"""The two ways in which convex hulls meet, which several classes share as certificates."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, product

from . import geometry
from .family import Certificate, CertificateLine
from .points import Points, figure, name, names
from .shapes import Hull

Pair = tuple[int, int]


def enclosed(points: Points, outer: list[int], inner: list[int], positive: bool, noun: str) -> Iterator[Certificate]:
    """Points of `inner` on a segment or in a triangle of `outer`, whose label is `positive`."""
    verb = "holds" if positive else "leaves out"
    for size in (2, 3):
        for corners in combinations(outer, size):
            whole = [points.whole[i] for i in corners]
            for x in (x for x in inner if geometry.in_hull(whole, points.whole[x])):
                hull = tuple(geometry.hull(points.pick(corners)))
                rim = [CertificateLine(a, b, "positive" if positive else "negative") for a, b in geometry.sides(hull)]
                yield Certificate(
                    "enclosed", corners if positive else (x,), (x,) if positive else corners,
                    f"{name(x)} lies {'on' if size == 2 else 'in'} {figure(corners)}",
                    f"A {noun} that {verb} {names(corners)} {verb} everything between them.",
                    points.pick([x]), Hull(hull) if positive and size == 3 else None, tuple(rim),
                )  # fmt: skip


def crossings(points: Points, plus: list[int], minus: list[int]) -> list[tuple[Pair, Pair, Fraction, Fraction]]:
    """Each + segment that crosses a − segment, and how far along each they cross. The most central come first."""
    whole = points.whole
    found = [
        ((a, b), (c, d), *shares)
        for (a, b), (c, d) in product(combinations(plus, 2), combinations(minus, 2))
        if (shares := geometry.crossing(whole[a], whole[b], whole[c], whole[d]))
    ]
    return sorted(found, key=lambda each: max(abs(float(share) - 0.5) for share in each[2:]))


def chords(points: Points, held: Pair, left_out: Pair) -> tuple[CertificateLine, ...]:
    (a, b), (c, d) = points.pick(held), points.pick(left_out)
    return CertificateLine(a, b, "positive"), CertificateLine(c, d, "negative")
