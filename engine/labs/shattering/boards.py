"""Where the points of each domain lie on the stage, and where they can be moved. Places are in grid steps."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import ClassVar

from shatterlab.engine.families.family import Domain, Layout
from shatterlab.engine.families.geometry import Exact, Point, size
from shatterlab.engine.families.points import Lattice
from shatterlab.engine.families.sine import halvings

MOST_POINTS = 16
MOST_DRAWN_BITS = 4
RADIUS = 5.2  # of the circle that holds the points of the polygons

Place = tuple[float, float]


@dataclass(frozen=True)
class PointBoard(ABC):
    """How the points of one domain are laid out on the stage."""

    grid: Lattice
    bits: int
    points: Layout

    reach: ClassVar[int] = 6  # points stay within this many steps of the centre
    flat: ClassVar[bool] = False  # the points lie in a row

    @property
    def movable(self) -> bool:
        return True

    @abstractmethod
    def place(self, point: Point) -> Place: ...

    @abstractmethod
    def sites(self) -> Sequence[Point]:
        """The points that can be put on the board by hand."""

    def snap(self, x: float, y: float, fineness: Exact = 1) -> Point:
        """The nearest site, or on a grid the nearest multiple of `fineness`."""
        return min(self.sites(), key=lambda site: math.dist(self.place(site), (x, y)))

    def nudged(self, point: Point, dx: int, dy: int, fineness: Exact = 1) -> Point:
        x, y = self.place(point)
        return self.snap(x + dx * float(fineness), y + dy * float(fineness), fineness)

    def free_site(self, taken: Sequence[Point]) -> Point:
        """A site with room around it."""
        places = [self.place(point) for point in taken]

        def room(site: Point) -> float:
            place = self.place(site)
            return min([6, *(math.dist(place, other) for other in places)]) * (1 - math.hypot(*place) / 20)

        return max(self.sites(), key=room)


class PlaneBoard(PointBoard):
    def place(self, point: Point) -> Place:
        x, y = self.grid.steps_to(point)
        return float(x), float(y)

    def sites(self) -> Sequence[Point]:
        return [self.grid.at(x, y) for x, y in product(range(-5, 6), repeat=2)]

    def snap(self, x: float, y: float, fineness: Exact = 1) -> Point:
        return self.grid.at(*(_snapped(value, fineness, self.reach) for value in (x, y)))


class LineBoard(PointBoard):
    reach = 10
    flat = True

    def place(self, point: Point) -> Place:
        return float(self.grid.steps_to(point)[0]), 0

    def sites(self) -> Sequence[Point]:
        return [self.grid.at(x) for x in range(9, -10, -1)]

    def snap(self, x: float, y: float, fineness: Exact = 1) -> Point:
        # A boundary can be put beyond the last point.
        reach = self.reach + Fraction(1, 2) if fineness < 1 else self.reach
        return self.grid.at(_snapped(x, fineness, reach))


class CircleBoard(PointBoard):
    """A step is ten degrees."""

    def place(self, point: Point) -> Place:
        angle = math.radians(point[0])
        return RADIUS * math.cos(angle), RADIUS * math.sin(angle)

    def sites(self) -> Sequence[Point]:
        return [(angle,) for angle in range(0, 360, 10)]

    def snap(self, x: float, y: float, fineness: Exact = 1) -> Point:
        return (round(math.degrees(math.atan2(y, x)) / (10 * fineness)) * 10 * fineness % 360,)

    def nudged(self, point: Point, dx: int, dy: int, fineness: Exact = 1) -> Point:
        return ((point[0] + (dy - dx) * 10 * fineness) % 360,)


class CubeBoard(PointBoard):
    """Up to four bits are drawn as a cube. Beyond that, the points are set out in rows."""

    _EDGES: ClassVar[dict[int, tuple[Place, ...]]] = {
        1: ((8, 0),),
        2: ((8, 0), (0, 8)),
        3: ((7.6, 0), (0, 7.2), (3.6, 3.1)),
        4: ((3.5, 0), (0, 6.2), (1.75, 3.1), (6.8, -1.2)),
    }

    @property
    def movable(self) -> bool:
        return self.bits <= MOST_DRAWN_BITS

    def place(self, point: Point) -> Place:
        if not self.movable:
            distinct = list(dict.fromkeys([*self.points, point]))
            row, column = divmod(distinct.index(point), 3)
            below = (len(distinct) - 1) // 3
            return 4.5 * (column - 1), 0.4 + (below / 2 - row) * min(4, 11 / max(1, below))
        x, y = (
            sum((float(bit) - 0.5) * edge[axis] for bit, edge in zip(point, self._EDGES[self.bits], strict=True))
            for axis in (0, 1)
        )
        return x, y

    def sites(self) -> Sequence[Point]:
        return list(product((1, 0), repeat=self.bits))

    def nudged(self, point: Point, dx: int, dy: int, fineness: Exact = 1) -> Point:
        """The nearest corner that way."""
        x, y = self.place(point)
        offsets = {site: (self.place(site)[0] - x, self.place(site)[1] - y) for site in self.sites()}
        costs = {
            site: math.hypot(u, v) ** 2 / (u * dx + v * dy) for site, (u, v) in offsets.items() if u * dx + v * dy > 0.1
        }
        return min(costs, key=costs.__getitem__, default=point)

    def free_site(self, taken: Sequence[Point]) -> Point:
        return min(self.sites(), key=taken.count)


class PowersBoard(PointBoard):
    """1/2, 1/4 and so on, evenly spaced: the scale is logarithmic."""

    reach = 10
    flat = True
    movable = False

    @property
    def depth(self) -> int:
        return max(map(halvings, self.points), default=1)

    @property
    def spacing(self) -> float:
        return 2 * (self.reach + 0.5) / self.depth

    def place(self, point: Point) -> Place:
        return ((self.depth + 1) / 2 - halvings(point)) * self.spacing, 0

    def sites(self) -> Sequence[Point]:
        return [(Fraction(1, 2 << i),) for i in range(MOST_POINTS)]

    def free_site(self, taken: Sequence[Point]) -> Point:
        return min(self.sites(), key=taken.count)


class TableBoard(PointBoard):
    """The columns of a table, side by side."""

    reach = 10
    flat = True
    movable = False

    def place(self, point: Point) -> Place:
        count = max(1, len(self.points))
        return (float(point[0]) - (count + 1) / 2) * min(6, 20 / count), 0

    def sites(self) -> Sequence[Point]:
        return self.points


BOARDS: dict[Domain, type[PointBoard]] = {
    "plane": PlaneBoard,
    "line": LineBoard,
    "circle": CircleBoard,
    "cube": CubeBoard,
    "powers": PowersBoard,
    "columns": TableBoard,
}


def _snapped(value: float, fineness: Exact, reach: Exact) -> Exact:
    return max(-reach, min(reach, round(value / fineness) * fineness))


def fits_on_grid(grid: Lattice, points: Layout, reach: Exact) -> bool:
    return all(size(grid.steps_to(point)) <= reach for point in points)


def fitted_grid(points: Layout, reach: int, about_origin: bool) -> Lattice:
    """The usual grid if it suits the points, or else a round one that they fill."""
    if about_origin:
        points += tuple((-x, -y) for x, y in points)
    spans = [(min(values), max(values)) for values in zip(*points, strict=True)]
    extent = max((high - low for low, high in spans), default=0)
    whole = all(x.denominator == 1 for point in points for x in point)
    if whole and fits_on_grid(Lattice(), points, reach) and not 0 < extent < 6:
        return Lattice()
    first = max(-48, math.floor(math.log10((extent or size(points[0])) / reach / 2)))
    steps = (lead * Fraction(10) ** power for power in range(first, first + 3) for lead in (1, 2, 5))
    centres = {step: (*(round((low + high) / (2 * step)) * step for low, high in spans), 0)[:2] for step in steps}
    grids = (Lattice(centre, step) for step, centre in centres.items())
    return next(grid for grid in grids if fits_on_grid(grid, points, reach - 1))
