"""One trial of the coins: the tosses of those that are watched, over all of them piled by their share of heads."""

import math
from functools import lru_cache

import numpy as np

from shatterlab.engine.lab import Floats, Ints
from shatterlab.engine.labs.coins import wording
from shatterlab.engine.labs.coins.result import TossResult
from shatterlab.engine.labs.coins.tossing import Tosses
from shatterlab.engine.text import words
from shatterlab.gui.plotting import Axes, Axis, Canvas, Card, Part, Picture, Shape
from shatterlab.gui.plotting.motion import eased
from shatterlab.gui.widgets.theme import Role

from .gestures import CoinsGestures
from .piles import PileLayout, fit_piles

MOST_DRAWN = 3000

BAND = Part("band", "Within ε of the chance of heads", "accent")
CHANCE = Part("chance", "The chance of heads")
COINS = Part("coins", "All the coins", "neutral")
GAP = Part("gap", "The gap of a coin that is alone", "error")
OUTSIDE = Part("outside", "How many coins lie outside the band", "error")
# In the order of a result's watched coins.
WATCHED = (
    Part("fixed", "The fixed coin", label="Fixed coin"),
    Part("random", "The random coin", label="Random coin"),
    Part("luckiest", "The luckiest coin", "hypothesis", label="Luckiest coin", gives_away=True),
)
STAGE = Picture("stage", "One trial", (BAND, *WATCHED, CHANCE, COINS, GAP, OUTSIDE))

_SHAPES: dict[str, Shape] = {"fixed": "diamond", "random": "square", "luckiest": "circle"}
_OVERHANG = 0.09  # of the axis, for the piles at its ends
# In design pixels.
_NAME_WIDTH = 142  # of a watched coin
_BAND_HEADING = 26  # the height of the words over the band
_ROW_HEIGHTS = 23, 60  # the least and the most, for a watched coin's tosses
_PILE_HEADROOM = 20  # for the name of a coin on top of a pile
_AXIS_TEXT_SIZES = 15, 22  # the least and the most
_LEAST_FACE, _LEAST_LETTERED_FACE = 11, 19


def show(card: Card, result: TossResult, t: float, gestures: CoinsGestures) -> None:
    scene = result.scene
    card.set_texts(*wording.coins_heading(scene, math.ceil(t), min(scene.coins, MOST_DRAWN)))
    x = Axis(-_OVERHANG, 1 + _OVERHANG, hidden=True)
    card.plot.display(Axes(x, Axis(0, 1, hidden=True)), _paint, result, t, gestures)


def _paint(canvas: Canvas, result: TossResult, t: float, gestures: CoinsGestures) -> None:
    alone = result.scene.coins == 1
    watched = WATCHED[:1] if alone else WATCHED
    coins = zip(watched, result.tosses.watched(math.ceil(t)), strict=False)
    shown = {part: coin for part, coin in coins if canvas.shows(part)}
    pitch = float(np.clip(canvas.height / (3.5 + 2.5 * len(shown)), *_ROW_HEIGHTS))
    top = pitch * len(shown) + 8
    size = int(np.clip(min(canvas.height / 15, canvas.width / 28), *_AXIS_TEXT_SIZES))
    height = max(1, canvas.height - top - 2.8 * size)
    left = Canvas.text_width(_toss_name(result.scene.m), size=size) if alone else 0
    field = canvas.tile(left, top, canvas.width - left, height, canvas.x, Axis(0, height))
    _paint_share_axis(field, size)
    with canvas.part(BAND):
        _paint_band(field, result, gestures)
    for row, (part, coin) in enumerate(shown.items()):
        with canvas.part(part):
            lane = canvas.tile(0, row * pitch, canvas.width, pitch, Axis(0, canvas.width), Axis(-1, 1))
            _paint_tosses(lane, result, part, coin, t)
    if alone:
        _paint_path(field, result, t, size)
    else:
        _paint_piles(field, result, shown, t)


def _paint_share_axis(field: Canvas, size: int) -> None:
    """Fewer and larger ticks than a plot's own, since the whole picture is read against them."""
    field.keep_labels_above(0)
    field.segments(0, 0, 1, 0, "muted", 1.5)
    for share in (0, 0.25, 0.5, 0.75, 1):
        field.segments(share, 0, share, -5, "muted", 1.5)
        field.text(share, -5, words.percent(share), anchor=(0.5, 0), size=size)
    field.text(0.5, -5 - 1.25 * size, "share of heads", anchor=(0.5, 0), size=size)


def _toss_name(toss: int) -> str:
    return f"toss {toss:,}"


def _paint_toss_axis(field: Canvas, heights: Floats, size: int) -> None:
    """`heights` are those of the trail after each number of tosses, from none."""
    last, free_below = len(heights) - 1, math.inf
    for toss in (1, last // 2, last) if field.height > 8 * size else (1, last):
        if toss and heights[toss] < free_below:
            field.segments(0, heights[toss], 1, heights[toss], "grid", 1, background=True)
            field.text(0, heights[toss], _toss_name(toss), anchor=(1, 0.5), offset=(-14, 0), size=size)
            free_below = heights[toss] - 1.4 * size


def _paint_path(field: Canvas, result: TossResult, t: float, size: int) -> None:
    """A coin that is alone falls a little with each toss, and leaves a trail."""
    scene, step, top = result.scene, math.ceil(t), field.y.high - _BAND_HEADING
    x = np.r_[scene.heads, result.tosses.shares(0, step)]
    heights = np.linspace(top, 14, scene.m + 1)
    _paint_toss_axis(field, heights, size)
    y = heights[: step + 1]
    if step:
        x[-1], y[-1] = (path[-2] + eased(t) * (path[-1] - path[-2]) for path in (x, y))
    with field.part(CHANCE):
        field.line((scene.heads, scene.heads), (0, top), width=1.6, label="chance of heads", at=0.5)
    with field.part(COINS):
        field.line(x[1:], y[1:], COINS.role, 2.4)
        field.dots(x[1:-1], y[1:-1], "neutral", min(10, 1.5 * top / scene.m), edge=None)
        if step:
            field.dots(x[-1], y[-1], "ink", 20, "diamond")
            field.label(x[-1], y[-1], f"share {words.percent(result.tosses.shares(0, step)[-1])}", gap=14, size=size)
    with field.part(GAP):
        if step and t == step and abs(field.pixel(x[-1], 0).x() - field.pixel(scene.heads, 0).x()) > 14:
            field.boxes(scene.heads, y[-1] - 3, x[-1] - math.copysign(0.012, x[-1] - scene.heads), y[-1] + 3, GAP.role)
            field.label((scene.heads + x[-1]) / 2, y[-1], "gap", GAP.role, size=size)


def _paint_piles(field: Canvas, result: TossResult, watched: dict[Part, int], t: float) -> None:
    scene, step = result.scene, math.ceil(t)
    drawn, unit = _drawn(result, step), field.width / (1 + 2 * _OVERHANG)
    piles = _pile_layout(result.tosses, scene.m, unit, max(10, field.height - _BAND_HEADING - _PILE_HEADROOM))
    x, y = _places(result, piles, drawn, t)
    outside = result.outside_band(result.tosses.heads(step)[drawn], step) & field.shows(BAND)
    size = piles.size * 0.94
    with field.part(COINS):
        field.dots(x[~outside], y[~outside], "neutral", size, edge=None)
        field.dots(x[outside], y[outside], "error", max(5, size), edge="error")
        if not step:
            field.label(scene.heads, y.max() + size, "not yet tossed", "muted", "small")
    with field.part(OUTSIDE):
        if outside.any() and t == scene.m and scene.coins <= MOST_DRAWN:
            farthest = np.abs(x - scene.heads).argmax()
            field.label(x[farthest], y[farthest], f"{outside.sum():,} outside", OUTSIDE.role)
    if not field.shows(COINS):
        return
    for part, coin in watched.items():
        place = np.flatnonzero(drawn == coin)[0]
        with field.part(part):
            field.dots(x[place], y[place], part.role, max(13, size), _SHAPES[part.name], width=1.6)
            if step:
                field.label(x[place], y[place] + 4, part.name, part.role, gap=max(8, size / 2))


def _drawn(result: TossResult, step: int) -> Ints:
    """From the bottom of a pile to its top, where the coins lie that are watched to the end."""
    on_top = np.unique(result.tosses.watched(result.scene.m))
    others = np.union1d(np.arange(min(result.scene.coins, MOST_DRAWN)), result.tosses.watched(step))
    return np.concatenate([np.setdiff1d(others, on_top), on_top])


@lru_cache(maxsize=4)
def _pile_layout(tosses: Tosses, m: int, unit: float, height: float) -> PileLayout:
    return fit_piles(tosses.heads(m)[:MOST_DRAWN], m, unit, height, 2 * _OVERHANG * unit)


def _places(result: TossResult, piles: PileLayout, drawn: Ints, t: float) -> tuple[Floats, Floats]:
    step, done = math.ceil(t), eased(t)
    before, after = (
        np.array(piles.places(result.tosses.heads(tosses)[drawn], tosses, result.scene.heads))
        for tosses in (max(0, step - 1), step)
    )
    x, y = before + done * (after - before)
    return x / piles.unit, y + 2


def _paint_band(field: Canvas, result: TossResult, gestures: CoinsGestures) -> None:
    centre, epsilon, top = result.scene.heads, result.scene.epsilon, field.y.high - _BAND_HEADING
    field.box(centre - epsilon, 0, centre + epsilon, top, "selection", 0.75)
    field.segments(centre, 0, centre, top, "neutral", 1.2, "dotted")
    text = f"within ε = {words.decimal(epsilon)} of the chance of heads"
    half = Canvas.text_width(text) / 2 / field.width * (field.x.high - field.x.low)
    place = max(field.x.low + half, min(field.x.high - half, centre))
    field.text(place, top, text, BAND.role, anchor=(0.5, 1), offset=(0, -7), width=field.width)
    for side in (-1, 1):
        edge = centre + side * epsilon
        field.segments(edge, 0, edge, top, BAND.role, 1.4, background=True)
        edge = max(field.x.low, min(field.x.high, edge))
        field.dots(edge, top, BAND.role, 12)
        field.handle(edge, top, gestures.band_edge(centre, side, epsilon))


def _paint_tosses(lane: Canvas, result: TossResult, part: Part, coin: int, t: float) -> None:
    """A row of faces, or where they would be too small, a row of stripes."""
    m, step, role = result.scene.m, math.ceil(t), part.role
    faces = result.tosses.faces(coin, step)
    lane.dots(8, 0, role, 12, _SHAPES[part.name])
    lane.text(21, 0, part.label, role, "strong", (0, 0.5))
    room = max(1.0, lane.width - _NAME_WIDTH - Canvas.text_width(wording.heads(max(2, m)), "strong") - 14)
    pitch = min(lane.height, room / m)
    x = _NAME_WIDTH + pitch * (np.arange(m) + 0.5)
    lane.text(_NAME_WIDTH + pitch * m + 10, 0, wording.heads(int(faces.sum())), role, "strong", (0, 0.5))
    if pitch < _LEAST_FACE:
        lane.box(_NAME_WIDTH, -0.7, _NAME_WIDTH + pitch * m, 0.7, edge="grid", width=1)
        lane.box(_NAME_WIDTH, -0.7, _NAME_WIDTH + pitch * step, 0.7, "density")
        lane.boxes(x[:step][faces] - pitch / 2, -0.7, x[:step][faces] + pitch / 2, 0.7, "muted", gap=pitch / 6)
        return
    sizes, tossed = np.full(step, pitch * 0.9), x[:step]
    sizes[-1:] *= max(0.05, eased(t, 0, 0.5))
    lane.dots(x[step:], 0, "density", pitch * 0.9, edge=None, alpha=0.6)
    lane.dots(tossed[faces], 0, "muted", sizes[faces], edge="muted")
    lane.dots(tossed[~faces], 0, "density", sizes[~faces], edge="neutral")
    for place, heads, size in zip(tossed.tolist(), faces.tolist(), sizes.tolist(), strict=True):
        if size >= _LEAST_LETTERED_FACE:
            ink: Role = "card" if heads else "muted"
            lane.text(place, 0, "H" if heads else "T", ink, "strong", size=max(15, int(size * 0.5)))
