"""Every target of a small cube as a tile, piled up by how many unseen cells the learner gets wrong on it."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from shatterlab.engine.lab import Bools, Floats, Ints
from shatterlab.engine.labs.overfitting import cube, wording
from shatterlab.engine.labs.overfitting.lunch import AllTargets
from shatterlab.engine.labs.overfitting.result import LunchResult
from shatterlab.gui.plotting import Axis, Canvas, Card, Dash, Part, Picture
from shatterlab.gui.widgets.theme import Style

from . import cells
from .cells import LEGEND, LINE, OFF_PIXEL_EDGE, SEEN, WRONG, fill_cells
from .gestures import OverfittingGestures

TARGETS = Part("targets", "Every target")
PAIR = Part("pair", "The selected target and its twin, close up")
RINGS = Part("rings", "The rings on a target and its twin")
PILES = Part("piles", "The piles, by unseen cells wrong", gives_away=True)
MEAN = Part("mean", "The average so far", "error", gives_away=True)
STAGE = Picture("stage", "One sample", (TARGETS, PAIR, SEEN, WRONG, RINGS, PILES, MEAN, LEGEND))

_ENTRIES = (
    LEGEND._replace(mark="open positive", label="unseen +"),
    LEGEND._replace(mark="open negative", label="unseen −"),
    WRONG,
)
_SPACE, _PILE_SPACE = 0.6, 1.6  # between tiles, and more between piles; in cells
_PAIR_SHARE = 0.16  # of the width, for the selected target and its twin
# In design pixels.
_LEAST_PAIR_WIDTH, _LEAST_PAIR_HEIGHT = 118.0, 150
_PAIR_GAP = 14  # between them and all the targets
_MARGIN = 4  # around the tiles, for their rings


class _Tiling(NamedTuple):
    """Where the tiles stand, measured in cells from the top left."""

    x: Floats  # by target
    y: Floats
    width: float
    height: float
    piles: list[tuple[float, float]]  # the left and right of each


def show(card: Card, result: LunchResult, t: float, gestures: OverfittingGestures) -> None:
    card.set_texts(*wording.targets_heading(result.scene, result.all_targets))
    card.plot.display(None, _paint, result, t, gestures)


def _tile_size(bits: int) -> tuple[int, int]:
    columns, rows = cube.places(bits)
    return int(columns.max()) + 1, int(rows.max()) + 1


@lru_cache(maxsize=4)
def _tiling(all_targets: AllTargets, bits: int, piled: bool, width: float, height: float) -> _Tiling:
    """Each pile is filled column by column, with as many rows as suit the room."""
    (across, down), count = _tile_size(bits), len(all_targets.order)
    sizes, order = (all_targets.piles, all_targets.order) if piled else (np.array([count]), np.arange(count))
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


def _paint(canvas: Canvas, result: LunchResult, t: float, gestures: OverfittingGestures) -> None:
    height, left = cells.paint_legend(canvas, _ENTRIES), 0.0
    has_targets = canvas.shows(TARGETS)
    if canvas.shows(PAIR) and (height >= _LEAST_PAIR_HEIGHT or not has_targets):
        width = max(_LEAST_PAIR_WIDTH, _PAIR_SHARE * canvas.width) if has_targets else canvas.width
        _paint_pair(canvas.tile(0, 0, width, height, canvas.x, canvas.y).in_pixels(), result)
        left = width + _PAIR_GAP
    if has_targets:
        area = canvas.tile(left, 0, canvas.width - left, height, canvas.x, canvas.y).in_pixels()
        _paint_all_targets(area, result, math.ceil(t), gestures)


def _paint_all_targets(page: Canvas, result: LunchResult, tried: int, gestures: OverfittingGestures) -> None:
    all_targets, bits = result.all_targets, result.scene.bits
    piled = page.shows(PILES) and all_targets.unseen > 0
    above = _MARGIN + LINE + 6 if page.shows(MEAN) or page.conceals(MEAN) else _MARGIN
    below = _MARGIN + 2 * LINE if piled else _MARGIN
    width, height = max(8, page.width - 2 * _MARGIN), max(8, page.height - above - below)
    tiling = _tiling(all_targets, bits, piled, width, height)
    cell = min(width / tiling.width, height / tiling.height)
    left, top = (page.width - cell * tiling.width) / 2, above + (height - cell * tiling.height) / 2
    sides = Axis(0, tiling.width), Axis(tiling.height, 0)
    tiles = page.tile(left + OFF_PIXEL_EDGE, top + OFF_PIXEL_EDGE, cell * tiling.width, cell * tiling.height, *sides)
    is_tried = np.zeros(len(all_targets.order), bool)
    is_tried[all_targets.order[:tried]] = True
    _paint_tiles(tiles, result, np.arange(len(is_tried)), tiling.x, tiling.y, is_tried, TARGETS)
    with page.part(MEAN):
        mean = wording.targets_mean(all_targets, tried)
        page.text(page.width / 2, top - 6, mean, MEAN.role, "title", (0.5, 1), width=page.width)
    if piled:
        with page.part(PILES):
            _name_piles(page, tiling, all_targets.unseen, left, top + tiles.height + 5, cell)
    across, down = _tile_size(bits)
    with page.part(RINGS):
        for target, dash in _selected_and_twin(result):
            corner = tiles.pixel(tiling.x[target], tiling.y[target]) - page.rect.topLeft()
            _paint_ring(page, corner.x(), corner.y(), cell * across, cell * down, dash)

    def at(x: float, y: float) -> int:
        return int((np.abs(tiling.x + across / 2 - x) / across + np.abs(tiling.y + down / 2 - y) / down).argmin())

    def beside(right: int, up: int) -> int:
        x, y = tiling.x[result.focus] + across / 2, tiling.y[result.focus] + down / 2
        return at(x + right * (across + _SPACE + _PILE_SPACE / 2), y - up * (down + _SPACE))

    scored = page.shows(WRONG)
    tiles.hotspot(gestures.targets(at, beside, lambda target: wording.tile_tip(all_targets, target, scored)))


def _name_piles(page: Canvas, tiling: _Tiling, unseen: int, left: float, foot: float, cell: float) -> None:
    narrowest = cell * (tiling.piles[0][1] + _SPACE + _PILE_SPACE)
    for misses, (start, end) in enumerate(tiling.piles):
        page.segments(left + cell * start, foot, left + cell * end, foot, "neutral", 1.5)
        text = f"{misses} of {unseen}"
        if Canvas.text_width(text, "strong") + 4 >= narrowest:
            text = str(misses)
        page.text(left + cell * (start + end) / 2, foot + 1, text, "ink", "strong", (0.5, 0))
    page.text(page.width / 2, foot + LINE - 1, "unseen cells wrong", "muted", anchor=(0.5, 0))


def _selected_and_twin(result: LunchResult) -> list[tuple[int, Dash]]:
    twins: list[tuple[int, Dash]] = [(result.focus, "solid"), (result.all_targets.twin(result.focus), "dashed")]
    return twins if result.all_targets.unseen else twins[:1]


def _paint_ring(page: Canvas, left: float, top: float, width: float, height: float, dash: Dash) -> None:
    page.box(left - 2.5, top - 2.5, left + width + 2.5, top + height + 2.5, edge="ink", width=2.4, dash=dash, radius=3)


def _paint_pair(page: Canvas, result: LunchResult) -> None:
    all_targets, (across, down), pair = result.all_targets, _tile_size(result.scene.bits), _selected_and_twin(result)
    in_row = page.width > 1.5 * page.height
    width, height = (page.width / 2, page.height) if in_row else (page.width, page.height / 2)
    margin_across, margin_down = (48, 30) if in_row else (12, 12)
    cell = max(2, min((width - margin_across) / across, (height - 2 * LINE - margin_down) / down))
    style: Style = "answer" if in_row else "strong"
    for place, ((target, dash), name) in enumerate(zip(pair, ("One target", "Its twin"), strict=False)):
        x, y = (width * (place + 0.5), height / 2) if in_row else (width / 2, height * (place + 0.5))
        left, top = x - cell * across / 2, y - cell * down / 2
        tile = page.tile(left, top, cell * across, cell * down, Axis(0, across), Axis(down, 0))
        _paint_tiles(tile, result, np.array([target]), np.zeros(1), np.zeros(1), np.array([True]), PAIR)
        with page.part(PAIR):
            _paint_ring(page, left, top, tile.width, tile.height, dash)
            page.text(x, top - 4, name, "ink", style, (0.5, 1))
        with page.part(WRONG):
            if all_targets.unseen:
                score = f"{all_targets.misses[target]} of {all_targets.unseen} wrong"
                page.text(x, top + tile.height + 4, score, WRONG.role, style, (0.5, 0))


def _paint_tiles(
    canvas: Canvas, result: LunchResult, targets: Ints, lefts: Floats, tops: Floats, scored: Bools, part: Part
) -> None:
    """The canvas is measured in cells."""
    all_targets = result.all_targets
    columns, rows = cube.places(result.scene.bits)
    cell = canvas.width / canvas.x.high
    x, y, labels = lefts[:, None] + columns, tops[:, None] + rows.max() - rows, all_targets.labels[targets]
    seen, size = np.broadcast_to(all_targets.seen, labels.shape), min(56, 0.55 * cell)
    with canvas.part(part):
        fill_cells(canvas, x, y, labels, cells.TARGET_POSITIVE)
        fill_cells(canvas, x, y, ~labels, cells.TARGET_NEGATIVE)
    with canvas.part(WRONG):
        fill_cells(canvas, x, y, all_targets.wrong[targets] & scored[:, None], WRONG)
    if cell >= cells.LARGE_CELL:
        canvas.segments(x.ravel(), y.ravel(), x.ravel() + 1, y.ravel(), "card", 1.2)
        canvas.segments(x.ravel(), y.ravel(), x.ravel(), y.ravel() + 1, "card", 1.2)
        with canvas.part(part):
            _paint_unseen_labels(canvas, x[~seen] + 0.5, y[~seen] + 0.5, labels[~seen], 0.8 * size)
    with canvas.part(SEEN):
        canvas.examples(
            x[seen] + 0.5, y[seen] + 0.5, labels[seen], size, None, alpha=1 if cell >= cells.LARGE_CELL else 0.6
        )


def _paint_unseen_labels(canvas: Canvas, x: Floats, y: Floats, positive: Bools, size: float) -> None:
    width = max(1.6, size / 14)
    canvas.dots(x[positive], y[positive], "positive", size, "circle", "positive", width, alpha=0)
    canvas.dots(x[~positive], y[~positive], "negative", size, "square", "negative", width, alpha=0)
