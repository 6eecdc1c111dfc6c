"""Boards, points, hypotheses and certificates, as the stage and the wall draw them. Places are grid steps."""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QMarginsF, QPointF, QRectF
from PySide6.QtGui import QPainterPath

from shatterlab.engine.families.family import Certificate, CertificateLine
from shatterlab.engine.families.geometry import Point
from shatterlab.engine.families.points import name
from shatterlab.engine.families.shapes import Hypothesis
from shatterlab.engine.lab import Bools, Floats
from shatterlab.engine.labs.shattering import boards
from shatterlab.engine.labs.shattering.boards import Place, PointBoard
from shatterlab.engine.labs.shattering.figures import FAR, cube_edges, figure
from shatterlab.engine.text import words
from shatterlab.gui.plotting import Canvas, Spot
from shatterlab.gui.widgets.theme import Role

from .parts import LABELS, POINTS

REGION_ALPHA = 0.15  # of the colour of + over the places that a hypothesis calls +
_MOST_LARGE_MARKERS = 8
_OUTWARDS = sorted(product(range(-16, 17), range(-4, 5)), key=lambda way: math.hypot(*way))


def step_size(canvas: Canvas) -> float:
    """Design pixels to a grid step."""
    return canvas.width / (canvas.x.high - canvas.x.low)


def marker_size(canvas: Canvas, board: PointBoard, large: bool = False) -> float:
    least, most = (38, 50) if large and len(board.points) <= _MOST_LARGE_MARKERS else (25, 42)
    return max(least, min(most, step_size(canvas) * (1 if board.flat else 1.05)))


def draw_grid(canvas: Canvas, board: PointBoard) -> None:
    reach = board.reach
    lines = np.arange(-reach, reach + 1)
    if isinstance(board, boards.PlaneBoard):
        canvas.segments(lines, -reach, lines, reach, "grid", 1.1)
        canvas.segments(-reach, lines, reach, lines, "grid", 1.1)
        x, y = board.place((0, 0))
        if max(abs(x), abs(y)) <= reach:
            canvas.segments((x, -reach), (-reach, y), (x, reach), (reach, y), "border", 1.5)
    elif isinstance(board, boards.LineBoard):
        canvas.segments(lines, -0.16, lines, 0.16, "neutral", 1.2)


def draw_board(canvas: Canvas, board: PointBoard) -> None:
    """The line, circle or cube that holds the points."""
    if isinstance(board, boards.LineBoard):
        canvas.hline(0, "neutral", 1.8)
    elif isinstance(board, boards.CircleBoard):
        canvas.disc(0, 0, boards.RADIUS, edge="neutral", width=1.8)
    elif isinstance(board, boards.CubeBoard) and board.movable:
        canvas.segment_rows(cube_edges(board, list(board.sites())), "neutral", 1.4)


def draw_scale(canvas: Canvas, board: PointBoard, markers: Sequence[Place], size: float, with_grid: bool) -> None:
    """The user's units, and the names of the cube's corners. One that a marker would cover is left out."""
    centres = [canvas.pixel(*place) for place in markers]

    def write(x: float, y: float, text: str, anchor: Place, offset: Place, backed: bool = False) -> None:
        width = canvas.text_width(text)
        corner = canvas.pixel(x, y) + QPointF(offset[0] - anchor[0] * width, offset[1] - anchor[1] * 18)
        area = QRectF(corner.x(), corner.y(), width, 18).marginsAdded(QMarginsF(1, 1, 1, 1) * (0.4 * size))
        inside = corner.x() > 0 and corner.y() + 18 <= canvas.rect.bottom() + 5
        if inside and not any(map(area.contains, centres)):
            canvas.text(x, y, text, "muted", anchor=anchor, offset=offset, backed=backed)

    if isinstance(board, boards.CubeBoard):
        for site in board.sites() if board.movable else dict.fromkeys(board.points):
            x, y = board.place(site)
            canvas.dots(x, y, "card", 10, edge="neutral", width=1.6)
            below = size * (0.86 if site in board.points else 0.25)  # clear of a ring around the marker
            write(x, y, "".join(map(str, site)), (0.5, 0), (0, below), backed=True)
    elif with_grid and isinstance(board, boards.PlaneBoard | boards.LineBoard):
        for axis in range(1 if board.flat else 2):
            for steps, text in _ticks(board, axis, step_size(canvas)):
                if board.flat:
                    write(steps, -1.1, text, (0.5, 0), (0, 0))
                elif axis == 0:
                    write(steps, -board.reach, text, (0.5, 0), (0, 2))
                else:
                    write(-board.reach, steps, text, (1, 0.5), (-5, 0))


def _ticks(board: PointBoard, axis: int, step_size: float) -> list[tuple[int, str]]:
    """Round values of the grid, or only its centre where they are too long to write."""
    grid = board.grid
    first = round(grid.centre[axis] / grid.step)
    places = [steps for steps in range(1 - board.reach, board.reach) if (first + steps) % 5 == 0]
    texts = [words.decimal(float(grid.at(steps, steps)[axis]), 11) for steps in places]
    if len(set(texts)) == len(texts) and max(map(Canvas.text_width, texts)) < 2 * step_size:
        return list(zip(places, texts, strict=True))
    return [(0, words.decimal(float(grid.centre[axis]), 11))]


def draw_hypothesis(
    canvas: Canvas, hypothesis: Hypothesis, board: PointBoard, size: float, forced: bool = False
) -> None:
    """With `forced`, it is what every hypothesis would have to hold. `size` is that of the markers."""
    shape, occupied = figure(hypothesis, board), set(map(board.place, board.points))
    edge: Role = "positive" if forced else "hypothesis"
    for area in filter(None, shape.areas):
        xs, ys = zip(*area, strict=True)
        canvas.polygon(xs, ys, "positive", REGION_ALPHA, edge, 2.2 if forced else 3.2, "dashed" if forced else "solid")
    canvas.segment_rows(shape.edges, edge, 7 if len(shape.edges) < 5 else 4, alpha=0.75)
    if shape.loops:
        canvas.shape(outline(canvas, shape.loops), "positive", REGION_ALPHA, edge, 3.2)
    if shape.corners:  # with no edge, since a ring means something else
        xs, ys = zip(*shape.corners, strict=True)
        sizes = [size * (1.45 if corner in occupied else 0.6) for corner in shape.corners]
        canvas.dots(xs, ys, edge, sizes, edge=None, alpha=0.35)


def outline(canvas: Canvas, loops: Sequence[Sequence[Place]]) -> QPainterPath:
    path = QPainterPath()
    for loop in loops:
        path.addPath(pg.arrayToQPath(*canvas.pixels(*np.transpose([*loop, loop[0]]))))
    return path


def draw_certificate(canvas: Canvas, found: Certificate, board: PointBoard, size: float) -> None:
    if found.forced:
        draw_hypothesis(canvas, found.forced, board, size, forced=True)
    for area in figure(found.guide, board).areas if found.guide else ():
        xs, ys = zip(*area, strict=True)
        canvas.polygon(xs, ys, edge="hypothesis", dash="dashed")
    for link in found.links:
        _draw_link(canvas, link, board, size)
    for point in found.clashes:
        draw_clash(canvas, point, board, size)


def draw_clash(canvas: Canvas, point: Point, board: PointBoard, size: float) -> None:
    x, y = board.place(point)
    on_a_point = point in board.points
    canvas.dots(x, y, "error", size * (1.5 if on_a_point else 0.75), edge="ink", width=2, alpha=0.85)


def _draw_link(canvas: Canvas, link: CertificateLine, board: PointBoard, size: float) -> None:
    start, end = board.place(link.start), board.place(link.end)
    xs, ys = zip(start, end, strict=True)
    if link.kind == "guide":
        canvas.line(xs, ys, "muted", 2, "dotted")
    elif link.kind == "arrow":
        canvas.arrow(start, end, "error", 3.2, short=size * 0.55)
        if link.label and math.dist(start, end) * step_size(canvas) > 110:
            canvas.label(sum(xs) / 2, sum(ys) / 2, link.label, "error", gap=6)
    else:
        canvas.line(xs, ys, link.kind, 4.5, label=link.label, at=0.25)


def spread(canvas: Canvas, places: Sequence[Place], size: float, board: PointBoard) -> list[Place]:
    """Where the markers go: on their points, or beside them where an earlier marker is in the way."""
    inside = canvas.rect.adjusted(size / 4, size / 4, -size / 4, -size / 4)
    ways = [(0, 0), (0, -1) if board.flat else (0.72, -0.72)]
    ways += [way for way in _OUTWARDS if way[1] <= 0 or not board.flat]
    taken: list[tuple[float, float]] = []
    for place in places:
        centre = canvas.pixel(*place)
        x, y = centre.x(), centre.y()
        options = ((x + dx * size * 0.95, y + dy * size * 0.95) for dx, dy in ways)
        free = (
            (u, v)
            for u, v in options
            if inside.contains(u, v) and all(max(abs(u - s), abs(v - t)) > 0.66 * size for s, t in taken)
        )
        taken.append(next(free, (x, y)))
    return [canvas.data(QPointF(x, y)) for x, y in taken]


def draw_markers(canvas: Canvas, places: Sequence[Place], mask: int | None, size: float, scales: list[float]) -> None:
    """Lettered points: circles for +, squares for −, and diamonds while they have no labels."""
    (xs, ys), sizes = np.reshape(places, (-1, 2)).T, size * np.array(scales)
    mask = mask if canvas.shows(LABELS) else None
    with canvas.part(POINTS if mask is None else LABELS):
        if mask is not None:
            canvas.examples(xs, ys, mask >> np.arange(len(xs)) & 1, sizes, width=2)
        else:
            canvas.dots(xs, ys, POINTS.role, sizes, "diamond", width=2)
        for index, place in enumerate(places):
            if scales[index] > 0.6:
                canvas.text(*place, name(index), "card", "strong", size=max(15, round(size * 0.54)))


def draw_signs(canvas: Canvas, xs: Floats, ys: Floats, plus: Bools, sizes: Floats) -> None:
    """The cells of a table, on a canvas that is measured in pixels."""
    canvas.examples(xs, ys, plus, sizes)
    arms, width = sizes / 4, float(sizes.max()) / 9
    canvas.segments(xs - arms, ys, xs + arms, ys, "card", width)
    canvas.segments(xs[plus], (ys - arms)[plus], xs[plus], (ys + arms)[plus], "card", width)


def draw_origin(canvas: Canvas, board: PointBoard) -> None:
    x, y = board.place((0, 0))
    if board.flat:
        canvas.line((x, x), (-1, 1), "ink", 2)
    else:
        canvas.segments((x, -FAR), (-FAR, y), (x, FAR), (FAR, y), "neutral", 1.3)
        canvas.dots(x, y, "ink", 9)


def draw_button(canvas: Canvas, area: QRectF, text: str, spot: Spot, filled: bool = False) -> None:
    """On a canvas that is measured in pixels."""
    corners = area.left(), area.top(), area.right(), area.bottom()
    canvas.box(*corners, "accent" if filled else "card", edge="accent", width=1.6, radius=7)
    middle = area.center()
    canvas.text(middle.x(), middle.y(), text, "card" if filled else "accent", "strong", width=area.width())
    canvas.hotspot(spot, canvas.rectangle(*corners).adjusted(-4, -4, 4, 4))
