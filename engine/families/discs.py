"""Closed discs."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations, groupby

import numpy as np

from shatterlab.engine.lab import Floats
from shatterlab.engine.text import words

from . import geometry
from .dimension import exactly
from .family import TRIANGLE, Certificate, Layout, Listed, Playable, Proved
from .geometry import Point, power, squared_distance, turn
from .hulls import chords, crossings, enclosed
from .points import MARGIN, Points, name, names
from .shapes import Disc, Empty, Hypothesis

_SMALLNESS = 0.01  # the clearance that a witness gives up to be one grid step smaller


class Discs(Listed, Proved, Playable):
    name = "discs"
    title = "Discs"
    how_to_fit = "Drag three points of the rim"
    handle_starts = (-3, -1), (3, -1), (1, 3)
    dimension = exactly(3)
    largest_shattered = TRIANGLE
    argument = (
        "If one of 4 points lies in the hull of the others, label it alone −. If not, two diagonals cross: label + "
        "the ends of the one whose two parts have the larger product. A disc that holds both holds a − point too."
    )

    def growth(self, n: int) -> int:
        return self.dimension.sauer(n)

    def labelings(self, points: Points) -> Iterator[int]:
        """A disc can shrink until two of its points are on its rim. So sweep the discs through each pair."""
        yield 0
        places = {place: points.where(place.__eq__) for place in set(points.whole)}
        yield from places.values()
        # Two different fractions with denominators below √scale differ by more than 1/scale, so the sort is exact.
        scale = (8 * max((abs(x) for place in places for x in place), default=0) ** 2 + 1) ** 2
        for a, b in combinations(places, 2):
            mask, events = 0, []
            for x, bits in places.items():
                if side := turn(a, b, x):
                    events.append((power(a, b, x) * scale // side, side > 0, bits))
                if side < 0 or (side == 0 and power(a, b, x) <= 0):
                    mask |= bits
            yield mask
            for _, together in groupby(sorted(events), key=lambda event: event[0]):
                on_rim = list(together)
                mask |= sum(bits for _, entering, bits in on_rim if entering)
                yield mask
                mask &= ~sum(bits for _, entering, bits in on_rim if not entering)
                yield mask

    def witness(self, points: Points, mask: int) -> Hypothesis:
        """Floats propose a roomy centre; only exact arithmetic accepts one."""
        plus, minus = points.split(mask)
        if not plus:
            return Disc(points.vacancy(), points.grid.step**2)
        places, distances = _survey(points)
        centre, room = _roomiest(_centres(), distances, plus, minus)
        if room < 0.1:
            certain = _touching_centre(points, plus, minus)
            if room <= 0:
                centre = np.array(points.grid.steps_to(certain), float)
            for reach in (2, 0.5, 0.1, 0.02):
                near = centre + reach / 4 * _lattice(4)
                centre, room = _roomiest(near, _distances(near, places), plus, minus)
        proposed = points.grid.at(*(Fraction(round(200 * x), 200) for x in centre.tolist()))
        disc = _about(points, proposed, mask) or _about(points, _touching_centre(points, plus, minus), mask)
        assert disc, "a labeling that discs can realise has a disc through two of its points"
        return disc

    def obstacles(self, points: Points, plus: list[int], minus: list[int]) -> Iterator[Certificate]:
        yield from enclosed(points, plus, minus, True, "disc")
        for held, left_out, s, t in crossings(points, plus, minus):
            a, b, c, d = points.pick(held + left_out)
            inside, outside = s * (1 - s) * squared_distance(a, b), t * (1 - t) * squared_distance(c, d)
            if inside >= outside:
                first, second = map(name, left_out)
                where = "on" if inside == outside else "inside"
                yield Certificate(
                    "chords", held, left_out, f"{second} is {where} the circle through {names((*held, left_out[0]))}",
                    f"A disc that holds {names(held)} but not {first} must hold {second}. The two parts of the "
                    f"+ segment multiply to {words.decimal(float(inside))}, and of the − segment to "
                    f"{words.decimal(float(outside))}.",
                    (d,), links=chords(points, held, left_out), guide=self.from_handles((a, b, c)),
                )  # fmt: skip

    def from_handles(self, handles: Layout) -> Hypothesis:
        a, b, c = handles
        if not turn(a, b, c):
            return Empty()
        centre = geometry.circle_centre(a, b, Fraction(power(a, b, c), turn(a, b, c)))
        return Disc(centre, squared_distance(centre, a))


def _about(points: Points, centre: Point, mask: int) -> Disc | None:
    """The disc with this centre that realises the labeling, if there is one."""
    x, y = (value * points.unit for value in centre)
    scale = x.denominator * y.denominator
    middle = int(x * scale), int(y * scale)
    plus, minus = ([squared_distance(middle, (u * scale, v * scale)) for u, v in side] for side in points.sides(mask))
    unit = (scale * points.unit) ** 2
    inner, outer = Fraction(max(plus), unit), Fraction(min(minus), unit) if minus else None
    if outer is not None and outer <= inner:
        return None
    low = float(inner) ** 0.5
    high = low + 2 * float(points.grid.step * MARGIN)
    high = high if outer is None else min(high, float(outer) ** 0.5)
    for digits in (1, 2, 3, 16):
        radius = Fraction(f"{(low + high) / 2:.{digits}e}")
        central = abs(radius - (low + high) / 2) <= (high - low) / 8
        if central and inner <= radius**2 and (outer is None or radius**2 < outer):
            return Disc(centre, radius**2)
    return Disc(centre, 2 * inner if outer is None else (inner + outer) / 2)


def _touching_centre(points: Points, plus: list[int], minus: list[int]) -> Point:
    """The centre of a disc that realises the labeling with two + points on its rim, or of the only + point."""
    held, left_out = [points.whole[p] for p in plus], [points.whole[q] for q in minus]
    for a, b in combinations(geometry.hull(held), 2):
        floors: list[Fraction] = []
        ceilings: list[Fraction] = []
        for sign, x in [(1, p) for p in held] + [(-1, q) for q in left_out]:
            if side := turn(a, b, x):
                (floors if side * sign > 0 else ceilings).append(Fraction(power(a, b, x), side))
        low = max(floors, default=min(ceilings, default=1) - 2)
        high = min(ceilings, default=low + 2)
        bulge = Fraction(low + high, 2)
        if low <= high and all(power(a, b, q) > bulge * turn(a, b, q) for q in left_out):
            return tuple(Fraction(x, points.unit) for x in geometry.circle_centre(a, b, bulge))
    return points.exact[plus[0]]


def _roomiest(centres: Floats, distances: Floats, plus: list[int], minus: list[int]) -> tuple[Floats, float]:
    """The best of some centres, and the clearance that it gives, in grid steps."""
    radius = distances[plus].max(axis=0)
    room = np.minimum((distances[minus].min(axis=0, initial=np.inf) - radius) / 2, float(MARGIN))
    best = np.argmax(np.where(room > 0, room / (1 + _SMALLNESS * radius) ** 4, room))
    return centres[best], float(room[best])


@lru_cache(maxsize=4)
def _survey(points: Points) -> tuple[Floats, Floats]:
    places = np.array([points.grid.steps_to(point) for point in points.exact], float)
    return places, _distances(_centres(), places)


def _distances(centres: Floats, places: Floats) -> Floats:
    distances: Floats = np.hypot(centres[:, 0] - places[:, :1], centres[:, 1] - places[:, 1:])
    return distances


@cache
def _centres() -> Floats:
    """Centres to try, in grid steps: close together on the stage, and farther apart beyond it."""
    return np.concatenate([_lattice(14) / 2, _lattice(10) * 2, _lattice(8) * 10])


@cache
def _lattice(reach: int) -> Floats:
    return np.indices((2 * reach + 1, 2 * reach + 1), dtype=np.float64).reshape(2, -1).T - reach
