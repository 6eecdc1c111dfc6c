"""Exact hypotheses as plain shapes on a board, ready to draw. Only here are they rounded to floats."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import combinations

import numpy as np

from shatterlab.engine.families import geometry, shapes
from shatterlab.engine.families.geometry import Point
from shatterlab.engine.lab import Floats
from shatterlab.engine.polygons import clip_polygon

from . import outlines
from .boards import RADIUS, Place, PointBoard, PowersBoard

FAR = 40.0  # grid steps: beyond the edge of the widest stage
_BEYOND_A_TILE = 12.0  # an outline costs as much to draw where it is clipped away as where it is seen


@dataclass(frozen=True)
class HypothesisFigure:
    areas: list[list[Place]] = field(default_factory=list)  # polygons
    corners: list[Place] = field(default_factory=list)  # of the cube
    edges: list[tuple[Place, Place]] = field(default_factory=list)  # between those corners
    text: str = ""  # where a small picture could not show it
    loops: list[list[Place]] = field(default_factory=list)  # of one region, which may have holes


def figure(shape: shapes.Hypothesis, board: PointBoard, tile: bool = False) -> HypothesisFigure:
    """For the stage, or more cheaply for a tile of the wall."""
    smoothness = 28 if tile else 96  # corners in a whole circle
    far = _BEYOND_A_TILE if tile else FAR
    around = _box((-far, -far), (far, far))
    match shape:
        case shapes.Spans(ends):
            spans = [(board.place((a,))[0], FAR if b is None else board.place((b,))[0]) for a, b in ends]
            return HypothesisFigure([_box((low, -1), (high, 1)) for low, high in spans])
        case shapes.HalfPlane(normal, offset):
            if not any(normal):
                return HypothesisFigure([around], text="θ = 0")
            size = geometry.size(normal)
            reach = Fraction(offset - geometry.dot(normal, board.grid.centre), size * board.grid.step)
            return HypothesisFigure([_cut(around, (float(normal[0] / size), float(normal[1] / size)), float(reach))])
        case shapes.Disc(centre, radius_squared):
            in_steps = Fraction(radius_squared, board.grid.step**2)
            return HypothesisFigure([_disc(board.grid.steps_to(centre), in_steps, smoothness)])
        case shapes.Box(low, high):
            return HypothesisFigure([_box(board.place(low), board.place(high))])
        case shapes.Hull(corners, radius):
            places, in_steps = [board.place(corner) for corner in corners], Fraction(radius, board.grid.step)
            return HypothesisFigure([_rounded(corners, places, float(in_steps), smoothness) if radius else places])
        case shapes.Conjunction():
            held = [site for site in (board.sites() if board.movable else board.points) if shape.contains(site)]
            return HypothesisFigure(corners=[board.place(site) for site in held], edges=cube_edges(board, held))
        case shapes.Polygon(cuts):
            area = around
            for start, end in cuts:
                if half := math.radians((end - start) % 360) / 2:
                    middle = math.radians(start) + half
                    area = _cut(area, (-math.cos(middle), -math.sin(middle)), -RADIUS * math.cos(half))
            return HypothesisFigure([area])
        case shapes.Wave(half_turns):
            return HypothesisFigure(text=f"w = {half_turns:,}π" if half_turns > 1 else "w = π")
        case shapes.Instance():
            return _traced(shape, board, tile)
        case shapes.TableRow():
            return HypothesisFigure(text=str(shape))
    return HypothesisFigure()


@lru_cache(maxsize=8)  # the stage asks in every frame
def _traced(instance: shapes.Instance, board: PointBoard, tile: bool) -> HypothesisFigure:
    far = _BEYOND_A_TILE if tile else FAR
    if board.flat:
        spans = outlines.spans(instance, board, 1.2 * far)
        return HypothesisFigure([_box((low, -1), (high, 1)) for low, high in spans])
    return HypothesisFigure(loops=outlines.loops(instance, board, far, 0.3 if tile else 0.07))


def cube_edges(board: PointBoard, corners: list[Point]) -> list[tuple[Place, Place]]:
    pairs = combinations(corners if board.movable else [], 2)
    return [(board.place(a), board.place(b)) for a, b in pairs if sum(x != y for x, y in zip(a, b, strict=True)) == 1]


def wave_curve(wave: shapes.Wave, board: PowersBoard, shortest: float) -> tuple[Floats, Floats]:
    """The wave from the board's left edge, for as long as a period is `shortest` steps or longer."""
    middle = -(board.depth + 1) / 2
    limit = (math.log2(2 * board.spacing / (shortest * math.log(2) * wave.half_turns)) - middle) * board.spacing
    xs = np.linspace(-board.reach - 1, max(-board.reach - 1, min(limit, board.reach + 1)), 1200)
    return xs, np.sin(math.pi * wave.half_turns * 2 ** (xs / board.spacing + middle))


def close_up(wave: shapes.Wave, point: Point) -> tuple[Floats, Floats]:
    """The wave for half a period either side of a point, on a scale from −1 to 1."""
    xs = np.linspace(-1, 1, 41)
    return xs, np.sin(math.pi * (float(wave.half_turns * point[0] % 2) + xs))


def _box(low: Place, high: Place) -> list[Place]:
    return [low, (high[0], low[1]), high, (low[0], high[1])]


def _cut(area: list[Place], normal: Place, offset: float) -> list[Place]:
    """The part of a convex polygon where normal·x ≥ offset."""
    corners = np.reshape(area, (-1, 2))
    heights = corners @ normal - offset
    return [(x, y) for x, y in clip_polygon(corners, heights, heights >= 0)[0].tolist()]


def _disc(centre: Point, radius_squared: Fraction, smoothness: int) -> list[Place]:
    x, y = map(float, centre)
    radius = float(geometry.rounded_root(radius_squared))
    if radius <= FAR:
        corners = round(smoothness * max(1, radius / 4) ** 0.5)
        return _arc((x, y), radius, 0, math.tau, corners)[:-1]
    # Only the near side of a huge disc is seen. It is measured from the stage, where floats are fine enough.
    distance, angle = math.hypot(x, y), math.atan2(y, x)
    gap = float((geometry.dot(centre, centre) - radius_squared) / Fraction(distance + radius))
    along = np.linspace(-FAR, FAR, smoothness).tolist()
    rim = [(s, s * s / radius / (1 + math.sqrt(1 - (s / radius) ** 2))) for s in along]
    outline = [(s, max(-2 * FAR, min(FAR, gap + sag))) for s, sag in rim] + [(FAR, 2 * FAR), (-FAR, 2 * FAR)]
    cos, sin = math.cos(angle), math.sin(angle)
    return [(depth * cos - s * sin, depth * sin + s * cos) for s, depth in outline]


def _rounded(corners: tuple[Point, ...], places: list[Place], radius: float, smoothness: int) -> list[Place]:
    if len(places) == 1:
        return _arc(places[0], radius, 0, math.tau, smoothness // 2)
    outward = [math.atan2(a[0] - b[0], b[1] - a[1]) for a, b in geometry.sides(corners)]
    outline = []
    for i, place in enumerate(places):
        sweep = (outward[i] - outward[i - 1] + 1e-9) % math.tau
        outline += _arc(place, radius, outward[i - 1], sweep, math.ceil(sweep / math.tau * smoothness / 2) or 1)
    return outline


def _arc(centre: Place, radius: float, start: float, sweep: float, pieces: int) -> list[Place]:
    angles = (start + sweep * i / pieces for i in range(pieces + 1))
    return [(centre[0] + radius * math.cos(angle), centre[1] + radius * math.sin(angle)) for angle in angles]
