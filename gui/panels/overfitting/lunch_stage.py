"""Every target of a small cube as a tile, piled up by how many unseen cells the learner gets wrong on it."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from shatterlab.engine.lab import Bools, Floats, Ints
from shatterlab.engine.labs.overfitting import cube, wording
from shatterlab.engine.labs.overfitting.lunch import Wall
from shatterlab.engine.labs.overfitting.result import LunchResult
from shatterlab.gui.plotting.axes import Axis
from shatterlab.gui.plotting.canvas import Canvas, Dash
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.widgets.theme import Style

from .gestures import OverfittingGestures
from .stage import LINE, cell_key, fill_cells, paint_key, paint_open

_SPACE, _PILE_SPACE = 0.6, 1.6  # between tiles, and more between piles; in cells
_PAIR_SHARE = 0.16  # of the width, for the ringed target and its twin


class _Tiling(NamedTuple):
    """Where the tiles stand, measured in cells from the top left."""

    x: Floats  # by target
    y: Floats
    width: float
    height: float
    piles: list[tuple[float, float]]  # the left and right of each


def show(card: Card, result: LunchResult, t: float, concealed: bool, gestures: OverfittingGestures) -> None:
    card.say(*wording.wall_heading(result.scene, result.wall))
    card.plot.display(None, _paint, result, t, concealed, gestures)


def _tile_size(bits: int) -> tuple[int, int]:
    columns, rows = cube.places(bits)
    return int(columns.max()) + 1, int(rows.max()) + 1


@lru_cache(maxsize=4)
def _tiling(wall: Wall, bits: int, piled: bool, width: float, height: float) -> _Tiling:
    """Each pile is filled column by column, with as many rows as suit the room."""
    (across, down), count = _tile_size(bits), len(wall.order)
    sizes, order = (wall.piles, wall.order) if piled else (np.array([count]), np.arange(count))
    pile = np.repeat(np.arange(len(sizes)), sizes)
    rank = np.arange(count) - (sizes.cumsum() - sizes)[pile]

    def with_rows(rows: int) -> _Tiling:
        widths = -(-sizes // rows) * (across + _SPACE) - _SPACE
        lefts = (widths + _SPACE + _PILE_SPACE).cumsum() - widths - _SPACE - _PILE_SPACE
        x, y = np.empty(count), np.empty(count)
        x[order], y[order] = lefts[pile] + rank // rows * (across + _SPACE), (rows - 1 - rank % rows) * (down + _SPACE)
        spans = list(zip(lefts.tolist(), (lefts + widths).tolist(), strict=True))
        return _Tiling(x, y, spans[-1][1], rows * (down + _SPACE) - _SPACE, spans)

    def merit(rows: int) -> float:
        """Ragged piles hide their symmetry, so they must give much larger cells."""
        tiling = with_rows(rows)
        return min(width / tiling.width, height / tiling.height) * (0.75 if (sizes % rows).any() else 1)

    return with_rows(max((1, 2, 4, 6, 8, 10, 12, 16, 20, 24, 32), key=merit))


def _paint(canvas: Canvas, result: LunchResult, t: float, concealed: bool, gestures: OverfittingGestures) -> None:
    scored = not concealed and canvas.shows("wrong")
    height = canvas.height - paint_key(canvas, cell_key(canvas, [("open+", "unseen +"), ("open−", "unseen −")], scored))
    has_wall = canvas.shows("targets")
    pair_width = max(118.0, _PAIR_SHARE * canvas.width) if has_wall else canvas.width
    if not canvas.shows("pair") or (has_wall and height < 150):
        pair_width = 0
    with canvas.part("pair", "The ringed target and its twin, close up"):
        pass
    if pair_width:
        _paint_pair(canvas.tile(0, 0, pair_width, height, canvas.x, canvas.y).in_pixels(), result, scored)
    left = pair_width + 14 * bool(pair_width)
    with canvas.part("targets", "Every target"):
        pass
    if has_wall:
        area = canvas.tile(left, 0, canvas.width - left, height, canvas.x, canvas.y).in_pixels()
        _paint_wall(area, result, math.ceil(t), concealed, gestures)


def _paint_wall(page: Canvas, result: LunchResult, tried: int, concealed: bool, gestures: OverfittingGestures) -> None:
    wall, bits = result.wall, result.scene.bits
    piled = not concealed and page.shows("piles") and wall.unseen > 0
    above, below = (LINE + 6) * page.shows("mean") + 4, 2 * LINE * piled + 4
    width, height = max(8, page.width - 8), max(8, page.height - above - below)
    tiling = _tiling(wall, bits, piled, width, height)
    cell = min(width / tiling.width, height / tiling.height)
    left, top = (page.width - cell * tiling.width) / 2, above + (height - cell * tiling.height) / 2
    sides = Axis(0, tiling.width), Axis(tiling.height, 0)
    tiles = page.tile(left + 0.013, top + 0.013, cell * tiling.width, cell * tiling.height, *sides)
    is_tried = np.zeros(len(wall.order), bool)
    is_tried[wall.order[: 0 if concealed else tried]] = True
    _paint_tiles(tiles, result, np.arange(len(is_tried)), tiling.x, tiling.y, is_tried, "targets", "Every target")
    with page.part("mean", "The average so far"):
        if not concealed:
            page.text(
                page.width / 2, top - 6, wording.wall_mean(wall, tried), "error", "title", (0.5, 1), width=page.width
            )
    with page.part("piles", "The piles, by unseen cells wrong"):
        if piled:
            foot = top + tiles.height + 5
            for misses, (start, end) in enumerate(tiling.piles):
                page.segments(left + cell * start, foot, left + cell * end, foot, "neutral", 1.5)
                text = f"{misses} of {wall.unseen}"
                fits = cell * (tiling.piles[0][1] + _SPACE + _PILE_SPACE) > Canvas.text_width(text, "strong") + 4
                page.text(
                    left + cell * (start + end) / 2, foot + 1, text if fits else str(misses), "ink", "strong", (0.5, 0)
                )
            page.text(page.width / 2, foot + LINE - 1, "unseen cells wrong", "muted", anchor=(0.5, 0))
    across, down = _tile_size(bits)
    with page.part("rings", "The rings on a target and its twin"):
        for target, dash in _ringed(result):
            corner = tiles.pixel(tiling.x[target], tiling.y[target]) - page.rect.topLeft()
            _paint_ring(page, corner.x(), corner.y(), cell * across, cell * down, dash)

    def at(x: float, y: float) -> int:
        return int((np.abs(tiling.x + across / 2 - x) / across + np.abs(tiling.y + down / 2 - y) / down).argmin())

    def beside(right: int, up: int) -> int:
        x, y = tiling.x[result.focus] + across / 2, tiling.y[result.focus] + down / 2
        return at(x + right * (across + _SPACE + _PILE_SPACE / 2), y - up * (down + _SPACE))

    scored = not concealed and page.shows("wrong")
    tiles.region(gestures.targets(at, beside, lambda target: wording.tile_tip(wall, target, scored)))


def _ringed(result: LunchResult) -> list[tuple[int, Dash]]:
    twins: list[tuple[int, Dash]] = [(result.focus, "solid"), (result.wall.twin(result.focus), "dashed")]
    return twins if result.wall.unseen else twins[:1]


def _paint_ring(page: Canvas, left: float, top: float, width: float, height: float, dash: Dash) -> None:
    page.box(left - 2.5, top - 2.5, left + width + 2.5, top + height + 2.5, edge="ink", width=2.4, dash=dash, radius=3)


def _paint_pair(page: Canvas, result: LunchResult, scored: bool) -> None:
    wall, (across, down), ringed = result.wall, _tile_size(result.scene.bits), _ringed(result)
    in_row = page.width > 1.5 * page.height
    width, height = (page.width / 2, page.height) if in_row else (page.width, page.height / 2)
    cell = max(2, min((width - (48 if in_row else 12)) / across, (height - 2 * LINE - 18 * in_row - 12) / down))
    style: Style = "answer" if in_row else "strong"
    title = "The ringed target and its twin, close up"
    for place, ((target, dash), name) in enumerate(zip(ringed, ("One target", "Its twin"), strict=False)):
        x, y = (width * (place + 0.5), height / 2) if in_row else (width / 2, height * (place + 0.5))
        left, top = x - cell * across / 2, y - cell * down / 2
        tile = page.tile(left, top, cell * across, cell * down, Axis(0, across), Axis(down, 0))
        _paint_tiles(tile, result, np.array([target]), np.zeros(1), np.zeros(1), np.array([scored]), "pair", title)
        with page.part("pair", title):
            _paint_ring(page, left, top, tile.width, tile.height, dash)
            page.text(x, top - 4, name, "ink", style, (0.5, 1))
        with page.part("wrong", "The wrong cells"):
            if scored and wall.unseen:
                score = f"{wall.misses[target]} of {wall.unseen} wrong"
                page.text(x, top + tile.height + 4, score, "error", style, (0.5, 0))


def _paint_tiles(
    canvas: Canvas,
    result: LunchResult,
    targets: Ints,
    lefts: Floats,
    tops: Floats,
    scored: Bools,
    part: str,
    title: str,
) -> None:
    """The canvas is measured in cells."""
    wall, (columns, rows), cell = result.wall, cube.places(result.scene.bits), canvas.width / canvas.x.high
    x, y, labels = lefts[:, None] + columns, tops[:, None] + rows.max() - rows, wall.labels[targets]
    seen, size = np.broadcast_to(wall.seen, labels.shape), min(56, 0.55 * cell)
    with canvas.part(part, title):
        fill_cells(canvas, x, y, labels, "pale-positive")
        fill_cells(canvas, x, y, ~labels, "pale-negative")
    with canvas.part("wrong", "The wrong cells"):
        fill_cells(canvas, x, y, wall.wrong[targets] & scored[:, None], "wrong")
    if cell >= 14:
        canvas.segments(x.ravel(), y.ravel(), x.ravel() + 1, y.ravel(), "card", 1.2)
        canvas.segments(x.ravel(), y.ravel(), x.ravel(), y.ravel() + 1, "card", 1.2)
        with canvas.part(part, title):
            paint_open(canvas, x[~seen] + 0.5, y[~seen] + 0.5, labels[~seen], 0.8 * size)
    with canvas.part("samples", "The seen cells"):
        canvas.examples(x[seen] + 0.5, y[seen] + 0.5, labels[seen], size, None, alpha=1 if cell >= 14 else 0.6)
