"""The wall of labelings. Only the page that holds the chosen one is drawn."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainterPath, QPen, QPolygonF

from shatterlab.engine.families.typed import Typed
from shatterlab.engine.lab import Floats, Ints
from shatterlab.engine.labs.shattering import boards, wording
from shatterlab.engine.labs.shattering.boards import Place, PointBoard
from shatterlab.engine.labs.shattering.figures import HypothesisFigure, cube_edges
from shatterlab.engine.labs.shattering.labeling_table import LabelingTable, Verdicts, position
from shatterlab.gui.plotting import NOTE_WITH_ANSWER, TITLE_WITH_ANSWER, Canvas, Part, Picture, Spot
from shatterlab.gui.plotting.motion import ease
from shatterlab.gui.widgets.theme import Role, look

from .marks import REGION_ALPHA

LABELINGS = Part("labelings", "The labelled points")
CHOSEN = Part("chosen", "The labeling on the stage")
WITNESSES = Part("witnesses", "A hypothesis for each labeling", "hypothesis", gives_away=True)
IMPOSSIBLE = Part("impossible", "The impossible labelings", "error", gives_away=True)
COUNT = Part("count", "How many are realisable", gives_away=True)
_PARTS = LABELINGS, CHOSEN, WITNESSES, IMPOSSIBLE, COUNT
# In a proof the wall is of a shattered set of d points, so all of it tells the dimension.
_OF_EXAMPLE = {part: part._replace(gives_away="unless named") for part in _PARTS}
WALL = Picture("wall", "Every labeling", (*_PARTS, NOTE_WITH_ANSWER))
EXAMPLE_WALL = WALL._replace(parts=(*_OF_EXAMPLE.values(), TITLE_WITH_ANSWER), covered=True)

_GAP = 5  # design pixels
_SCROLLBAR = 18
_COUNT_HEIGHT = 36
_FOOT = 22  # for the line that says which page this is

_Witness = tuple[HypothesisFigure | None, QRectF, float, float]  # with its tile, and the centre of its board


class WallView(NamedTuple):
    labelings: LabelingTable
    listed: Ints
    mask: int | None  # the chosen labeling
    before: int | None = None
    share: float = 1  # of the way from `before`
    verdicts: bool = True  # false in the game, until the player has made the call
    witnesses: float = math.inf  # how many tiles have theirs yet
    choose: Callable[[int], object] | None = None  # a labeling, by a click or a key
    browse: Callable[[int], object] | None = None  # the same, on the way through the pages
    with_count: bool = False  # head it with how many are realisable, as on a slide
    is_example: bool = False  # of the shattered set in a proof

    def part(self, part: Part) -> Part:
        return _OF_EXAMPLE[part] if self.is_example else part


@dataclass(frozen=True)
class WallPage:
    columns: int
    rows: int
    pitch: tuple[float, float]

    @property
    def size(self) -> int:
        return self.columns * self.rows

    def tile(self, slot: int) -> QRectF:
        row, column = divmod(slot, self.columns)
        corner = QPointF(column * self.pitch[0], row * self.pitch[1])
        return QRectF(corner, corner + QPointF(*self.pitch) - QPointF(_GAP, _GAP))

    def slot_at(self, x: float, y: float) -> int:
        column, row = int(x // self.pitch[0]), int(y // self.pitch[1])
        return min(self.rows - 1, row) * self.columns + min(self.columns - 1, column)


def _text_room(board: PointBoard) -> int:
    """The room in a tile for a hypothesis that is written, not drawn."""
    if isinstance(board, boards.PowersBoard):
        return 100
    return 18 if isinstance(board, boards.TableBoard) else 0


def page_for(count: int, width: float, height: float, board: PointBoard) -> WallPage:
    """All the tiles as large as they can be, or else the largest page of 2ᵏ tiles that can still be read."""
    n = len(board.points)
    least = (max(84, 11 * n + _text_room(board)), 24) if board.flat else (max(46, 36 + 2 * n),) * 2

    def page(columns: int, rows: int, width: float, height: float) -> WallPage:
        across, down = (width + _GAP) / columns, (height + _GAP) / rows
        pitch = (across, min(down, 110)) if board.flat else (min(across, 1.5 * down), min(down, 1.4 * across))
        return WallPage(columns, rows, pitch)

    def roominess(page: WallPage) -> float:
        return min(page.pitch[0] / least[0], page.pitch[1] / least[1])

    def best(widths: Iterable[int]) -> WallPage:
        pages = (page(each, math.ceil(count / each), width, height) for each in widths if each <= count)
        return max(pages, key=roominess)

    powers = [1 << i for i in range(7)]
    whole = best(powers)
    if count <= 64:  # rows of 2ᵏ show the pattern of the labels, but not at any price
        whole = max(whole, best(range(1, 17)), key=lambda page: roominess(page) * (1.3 if page is whole else 1))
    if roominess(whole) >= 1 or count == 1:
        return whole
    pages = [page(columns, rows, width - _SCROLLBAR, height - _FOOT) for columns in powers for rows in powers]
    legible = [each for each in pages if roominess(each) >= 1 and each.size <= 256]
    return max(legible or pages[:1], key=lambda each: (each.size, roominess(each)))


def paint(canvas: Canvas, view: WallView, fetch: Callable[[LabelingTable, list[int]], Verdicts]) -> None:
    """A tile whose verdict `fetch` does not have yet shows only its points."""
    labelings, listed = view.labelings, view.listed
    if canvas.conceals(view.part(LABELINGS)):
        canvas.text(canvas.width / 2, canvas.height / 2, "?", "neutral", "question", size=56)
        return
    if view.with_count:
        below = canvas.height - _COUNT_HEIGHT
        canvas = canvas.tile(0, _COUNT_HEIGHT, canvas.width, below, canvas.x, canvas.y).in_pixels()
    if not len(listed):
        text = "No labeling is known to be impossible."
        if labelings.shattered:
            text = "No labeling is impossible: this set is shattered."
        canvas.text(canvas.width / 2, canvas.height / 2, text, "muted", "body", width=canvas.width, lines=3)
        return
    page = page_for(len(listed), canvas.width, canvas.height, labelings.board)
    paged, at = page.size < len(listed), position(listed, listed[-1] if view.mask is None else view.mask)
    first = at // page.size * page.size
    masks: list[int] = listed[first : first + page.size].tolist()
    tells = view.verdicts and (canvas.shows(view.part(WITNESSES)) or canvas.shows(view.part(IMPOSSIBLE)))
    known = fetch(labelings, masks) if tells else {}
    width, height = page.columns * page.pitch[0] - _GAP, page.rows * page.pitch[1] - _GAP
    scrollbar, foot = (_SCROLLBAR, _FOOT) if paged else (0, 0)
    left, top = (canvas.width - scrollbar - width) / 2, (canvas.height - foot - height) / 2
    area = canvas.tile(left, top, width, height, canvas.x, canvas.y).in_pixels()
    if view.with_count and view.verdicts:
        with canvas.part(view.part(COUNT)):
            role: Role = "hypothesis" if labelings.shattered else "error"
            text = wording.realisable_count(labelings)
            right = min(canvas.width, max(left + width, canvas.text_width(text, "question")))
            canvas.text(right, top - _COUNT_HEIGHT - 2, text, role, "question", (1, 0), width=canvas.width)
    tiles = [page.tile(slot) for slot in range(len(masks))]
    _draw_tiles(area, view, known, masks, tiles, first)
    if view.mask in masks:
        frame = tiles[masks.index(view.mask)]
        if view.before in masks:
            way_back = tiles[masks.index(view.before)].topLeft() - frame.topLeft()
            frame = frame.translated(way_back * (1 - ease(view.share)))
        with canvas.part(view.part(CHOSEN)):
            area.box(frame.left(), frame.top(), frame.right(), frame.bottom(), edge="ink", width=3)
    if paged:
        text = f"{first + 1:,} to {first + len(masks):,} of {len(listed):,}"
        canvas.text(canvas.width / 2, canvas.height + 2, text, "muted", anchor=(0.5, 1))
    spot = _spot(view, known, page, masks, at)
    area.hotspot(spot, area.rect.adjusted(-2, -2, 2, 2))
    if spot.nudge:
        cursor = tiles[at - first].translated(area.rect.topLeft()).adjusted(-5, -5, 5, 5)
        area.hotspot(Spot("tile", nudge=spot.nudge), cursor)
    if paged:
        _draw_scrollbar(canvas.tile(canvas.width - 12, top, 12, height, canvas.x, canvas.y).in_pixels(), view, page, at)


def _draw_tiles(
    canvas: Canvas, view: WallView, known: Verdicts, masks: list[int], tiles: list[QRectF], first: int
) -> None:
    """Each kind of mark is drawn for all tiles at once, since a call costs more than a tile's worth of ink."""
    labelings, board, size = view.labelings, view.labelings.board, tiles[0].size()
    x0, y0, x1, y1 = np.array([tile.getCoords() for tile in tiles]).T
    middle_x, middle_y = (x0 + x1) / 2, (y0 + y1) / 2
    cross = max(4, min(8, size.height() / 9, size.width() / 30)) if board.flat else max(3.2, min(8, size.height() / 16))
    if board.flat:
        margin = _text_room(board) + 2 * cross + 6  # also with no cross, so that the points stay where they are
        zoom, middle_x = ((size.width() - margin) / 22, -size.height() * 0.36), middle_x + margin / 2
        dot = max(6, min(22, size.height() * 0.42, zoom[0] * 22 / (len(labelings.places) + 1)))
    else:
        scale = min(size.width(), size.height()) / 13.6
        steps_across_dot = 1.8 if len(labelings.places) < 5 else 1.55 if len(labelings.places) < 7 else 1.35
        zoom, dot = (scale, -scale), max(5, min(22, scale * steps_across_dot))
    unsettled = labelings.realisability.unsettled[masks] & view.verdicts
    ruled_out = ~labelings.realisability.possible[masks] & ~unsettled & view.verdicts
    mark_x, mark_y = x0 + cross + 5, middle_y if board.flat else y0 + cross + 5
    with canvas.part(view.part(IMPOSSIBLE)):
        canvas.boxes(x0[ruled_out], y0[ruled_out], x1[ruled_out], y1[ruled_out], "error", 0.24)
        across, down = mark_x[ruled_out], mark_y[ruled_out]
        for slope in (cross, -cross):
            canvas.segments(across - cross, down - slope, across + cross, down + slope, "ink", 1.9)
        canvas.boxes(x0[unsettled], y0[unsettled], x1[unsettled], y1[unsettled], "density")
        for slot in np.flatnonzero(unsettled & (labelings.realisability.progress == 1)).tolist():
            canvas.text(mark_x[slot], mark_y[slot] + 1, "?", "ink", "strong")
    _draw_boards(canvas, board, middle_x, middle_y, zoom, axes=isinstance(labelings.family, Typed))
    if labelings.family.needs_origin:
        x, y = board.place((0, 0))
        across, down = middle_x + x * zoom[0], middle_y + y * zoom[1]
        canvas.segments(across, down - dot / 2, across, down + dot / 2, "ink", 1.3)
        canvas.segments(across - dot / 2, down, across + dot / 2, down, "ink", 1.3)
    if view.verdicts:
        shapes = [known[mask].tile if mask in known else None for mask in masks]
        placed = zip(shapes, tiles, middle_x.tolist(), middle_y.tolist(), strict=True)
        with canvas.part(view.part(WITNESSES)):
            _draw_witnesses(canvas, placed, zoom, dot, view.witnesses - first)
    sides = [(x0, y0, x1, y0), (x0, y1, x1, y1), (x0, y0, x0, y1), (x1, y0, x1, y1)]
    canvas.segment_rows(np.transpose(sides, (0, 2, 1)), "neutral", 1.1, alpha=0.55)
    if labelings.places:
        xs, ys = np.array(labelings.places).T
        plus, half = (np.array(masks)[:, None] >> np.arange(len(xs)) & 1).ravel() == 1, dot * 0.44
        across, down = (middle_x[:, None] + xs * zoom[0]).ravel(), (middle_y[:, None] + ys * zoom[1]).ravel()
        with canvas.part(view.part(LABELINGS)):
            canvas.boxes(across[~plus] - half, down[~plus] - half, across[~plus] + half, down[~plus] + half, "negative")
            canvas.dots(across[plus], down[plus], "positive", dot, edge=None)


def _draw_boards(
    canvas: Canvas, board: PointBoard, xs: Floats, ys: Floats, zoom: tuple[float, float], axes: bool
) -> None:
    edges: list[tuple[Place, Place]] = []
    if board.flat:
        edges = [((-10.5, 0), (10.5, 0))]
    elif isinstance(board, boards.CubeBoard):
        edges = cube_edges(board, list(board.sites())) if board.movable else []
    elif isinstance(board, boards.CircleBoard):
        canvas.dots(xs, ys, "border", 2 * boards.RADIUS * zoom[0], edge="border", width=1.2, alpha=0)
    elif axes:
        (x, y), reach = board.place((0, 0)), board.reach
        if max(abs(x), abs(y)) <= reach:
            edges = [((x, -reach), (x, reach)), ((-reach, y), (reach, y))]
    ends = np.reshape(edges, (-1, 4)) * (*zoom, *zoom)
    canvas.segment_rows(np.column_stack([xs, ys, xs, ys])[:, None] + ends, "neutral" if board.flat else "border", 1)


def _draw_witnesses(canvas: Canvas, placed: Iterable[_Witness], zoom: Place, dot: float, count: float) -> None:
    """The tiles beyond the first `count` stay bare."""
    painter, origin, (across, up) = canvas.painter, canvas.rect.topLeft(), zoom
    pen, fill = QPen(look.ink("hypothesis"), max(1.4, min(2.6, dot / 5))), look.color("positive", REGION_ALPHA)
    for slot, (shape, tile, middle_x, middle_y) in enumerate(placed):
        x, y = middle_x + origin.x(), middle_y + origin.y()
        if slot >= count or shape is None or shape == HypothesisFigure():
            continue
        painter.save()
        painter.setClipRect(tile.translated(origin), Qt.ClipOperation.IntersectClip)
        painter.setOpacity(painter.opacity() * min(1, count - slot))
        painter.setPen(pen)
        painter.setBrush(fill)
        for area in shape.areas:
            painter.drawPolygon(QPolygonF([QPointF(x + u * across, y + v * up) for u, v in area]))
        if shape.loops:
            path = QPainterPath()
            for loop in shape.loops:
                path.addPolygon(QPolygonF([QPointF(x + u * across, y + v * up) for u, v in (*loop, loop[0])]))
            painter.drawPath(path)
        for (u, v), (s, t) in shape.edges:
            painter.drawLine(QPointF(x + u * across, y + v * up), QPointF(x + s * across, y + t * up))
        for u, v in shape.corners if len(shape.edges) < 2 else ():  # a face or more shows well enough by its edges
            painter.drawEllipse(QPointF(x + u * across, y + v * up), dot * 0.8, dot * 0.8)
        if shape.text:
            level = tile.top() + 11 if shape.areas else tile.center().y()
            canvas.text(tile.left() + 4, level, shape.text, "hypothesis", anchor=(0, 0.5))
        painter.restore()


def _spot(view: WallView, known: Verdicts, page: WallPage, masks: list[int], at: int) -> Spot:
    labelings, listed = view.labelings, view.listed

    def under(x: float, y: float) -> int | None:
        slot = page.slot_at(max(0, x), max(0, y))
        return masks[slot] if slot < len(masks) else None

    def tip(x: float, y: float) -> str:
        if (mask := under(x, y)) is None:
            return ""
        signs = wording.signs(labelings, mask)
        return f"{signs}\n{wording.sentence(known[mask])}" if mask in known else signs

    def click(x: float, y: float) -> None:
        if view.choose and (mask := under(x, y)) is not None:
            view.choose(mask)

    def nudge(dx: int, dy: int) -> None:
        on_the_wall = view.mask == listed[at]  # if it is not, the first key only goes to the nearest tile
        _go(view.choose, listed, at + dx - dy * page.columns if on_the_wall else at)

    def scroll(notches: float) -> None:
        if page.size < len(listed):
            _go(view.browse, listed, at + round(page.size * notches))

    if view.choose is None:
        return Spot("wall", tip, tab=False)
    return Spot("wall", tip, click=click, nudge=nudge, scroll=scroll, tab=False)


def _go(action: Callable[[int], object] | None, listed: Ints, index: int) -> None:
    if action:
        action(int(listed[max(0, min(len(listed) - 1, index))]))


def _draw_scrollbar(canvas: Canvas, view: WallView, page: WallPage, at: int) -> None:
    pages = math.ceil(len(view.listed) / page.size)
    thumb = max(24, canvas.height / pages)
    top = (canvas.height - thumb) * (at // page.size) / (pages - 1)
    canvas.box(2, 0, 10, canvas.height, "density", radius=4)
    canvas.box(2, top, 10, top + thumb, "neutral", radius=4)

    def go(x: float, y: float) -> None:
        _go(view.browse, view.listed, int(y * pages / canvas.height) * page.size)

    if view.browse:
        tip = "Drag, or turn the wheel, for more"
        canvas.hotspot(Spot("pages", tip, go, drag=go, tab=False), canvas.rect.adjusted(-4, 0, 4, 0))
