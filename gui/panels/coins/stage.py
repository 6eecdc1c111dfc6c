"""One trial of the coins: the tosses of those that are watched, over all of them piled by their share of heads."""

import math
from contextlib import AbstractContextManager
from functools import lru_cache

import numpy as np

from shatterlab.engine.lab import Floats, Ints
from shatterlab.engine.labs.coins import wording
from shatterlab.engine.labs.coins.result import TossResult
from shatterlab.engine.labs.coins.tossing import LUCKIEST, WATCHED, Tosses
from shatterlab.engine.text import words
from shatterlab.gui.plotting.axes import Axes, Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.plotting.markers import Shape
from shatterlab.gui.plotting.motion import eased
from shatterlab.gui.widgets.theme import Role

from .gestures import CoinsGestures
from .piles import Piling, piling

MOST_DRAWN = 3000
MARKS: dict[str, tuple[Role, Shape]] = {
    "fixed": ("ink", "diamond"),
    "random": ("ink", "square"),
    "luckiest": ("hypothesis", "circle"),
}
_OVERHANG = 0.09  # of the axis, for the piles at its ends
_NAMES, _BAND = 142, 26  # design pixels for a watched coin's name, and for the words over the band


def show(card: Card, result: TossResult, t: float, concealed: bool, gestures: CoinsGestures) -> None:
    scene = result.scene
    card.say(*wording.coins_heading(scene, math.ceil(t), min(scene.coins, MOST_DRAWN)))
    x = Axis(-_OVERHANG, 1 + _OVERHANG, "share of heads", percent=True)
    card.plot.display(Axes(x, Axis(0, 1, hidden=True)), _paint, result, t, concealed, gestures)


def _paint(canvas: Canvas, result: TossResult, t: float, concealed: bool, gestures: CoinsGestures) -> None:
    alone = result.scene.coins == 1
    names = WATCHED[: 1 if alone else LUCKIEST if concealed else None]
    watched = dict(zip(names, result.tosses.watched(math.ceil(t)), strict=False))
    rows = [name for name in names if canvas.shows(name)]
    pitch = float(np.clip(canvas.height / (3.5 + 2.5 * len(rows)), 23, 60))
    top = pitch * len(rows) + 8
    field = canvas.tile(0, top, canvas.width, canvas.height - top, canvas.x, Axis(0, max(1, canvas.height - top)))
    with canvas.part("band", "Within ε of the chance of heads"):
        _paint_band(field, result, gestures)
    for name, coin in watched.items():
        with _part_of(canvas, name):
            row = rows.index(name) if name in rows else 0
            lane = canvas.tile(0, row * pitch, canvas.width, pitch, Axis(0, canvas.width), Axis(-1, 1))
            _paint_tosses(lane, result, name, coin, t)
    if alone:
        _paint_path(field, result, t)
    else:
        _paint_piles(field, result, watched, t)


def _part_of(canvas: Canvas, name: str) -> AbstractContextManager[None]:
    return canvas.part(name, f"The {wording.WATCHED[name].lower()}")


def _paint_path(field: Canvas, result: TossResult, t: float) -> None:
    """A coin that is alone falls a little with each toss, and leaves a trail."""
    scene, step, top = result.scene, math.ceil(t), field.y.high - _BAND
    x = np.r_[scene.heads, result.tosses.shares(0, step)]
    y = np.linspace(top, 14, scene.m + 1)[: step + 1]
    if step:
        x[-1], y[-1] = (path[-2] + eased(t) * (path[-1] - path[-2]) for path in (x, y))
    with field.part("chance", "The chance of heads"):
        field.line((scene.heads, scene.heads), (0, top), width=1.6, label="chance of heads", at=0.5)
    with field.part("coins", "All the coins"):
        field.line(x[1:], y[1:], "neutral", 2.4)
        field.dots(x[1:-1], y[1:-1], "neutral", min(10, 1.5 * top / scene.m), edge=None)
        if step > 1 and field.height > 200:
            field.label(x[1], y[1], "after one toss", "muted", "small")
        if step:
            field.dots(x[-1], y[-1], "ink", 20, "diamond")
            field.label(x[-1], y[-1], f"share {words.percent(result.tosses.shares(0, step)[-1])}", gap=14)
    with field.part("gap", "The gap of a coin that is alone"):
        if step and t == step and abs(field.pixel(x[-1], 0).x() - field.pixel(scene.heads, 0).x()) > 14:
            field.boxes(scene.heads, y[-1] - 3, x[-1] - math.copysign(0.012, x[-1] - scene.heads), y[-1] + 3, "error")
            field.label((scene.heads + x[-1]) / 2, y[-1], "gap", "error")


def _paint_piles(field: Canvas, result: TossResult, watched: dict[str, int], t: float) -> None:
    scene, step = result.scene, math.ceil(t)
    drawn, unit = _drawn(result, list(watched.values())), field.width / (1 + 2 * _OVERHANG)
    piles = _piling(result.tosses, scene.m, unit, max(10, field.height - _BAND - 20))
    x, y = _places(result, piles, drawn, t)
    strays, size = result.strays(result.tosses.heads(step)[drawn], step) & field.shows("band"), piles.size * 0.94
    with field.part("coins", "All the coins"):
        field.dots(x[~strays], y[~strays], "neutral", size, edge=None)
        field.dots(x[strays], y[strays], "error", max(5, size), edge="error")
        if not step:
            field.label(scene.heads, y.max() + size, "not yet tossed", "muted", "small")
    with field.part("outside", "How many coins lie outside the band"):
        if strays.any() and t == scene.m and scene.coins <= MOST_DRAWN:
            farthest = np.abs(x - scene.heads).argmax()
            field.label(x[farthest], y[farthest], f"{strays.sum():,} outside", "error")
    for name, coin in watched.items() if field.shows("coins") else ():
        place, (role, shape) = np.flatnonzero(drawn == coin)[0], MARKS[name]
        with _part_of(field, name):
            field.dots(x[place], y[place], role, max(13, size), shape, width=1.6)
            if step:
                field.label(x[place], y[place] + 4, name, role, gap=max(8, size / 2))


def _drawn(result: TossResult, watched: list[int]) -> Ints:
    """From the bottom of a pile to its top, where the coins lie that are watched to the end."""
    on_top = np.unique(result.tosses.watched(result.scene.m))
    others = np.union1d(np.arange(min(result.scene.coins, MOST_DRAWN)), watched)
    return np.concatenate([np.setdiff1d(others, on_top), on_top])


@lru_cache(maxsize=4)
def _piling(tosses: Tosses, m: int, unit: float, height: float) -> Piling:
    return piling(tosses.heads(m)[:MOST_DRAWN], m, unit, height, 2 * _OVERHANG * unit)


def _places(result: TossResult, piles: Piling, drawn: Ints, t: float) -> tuple[Floats, Floats]:
    step, done = math.ceil(t), eased(t)
    before, after = (
        np.array(piles.places(result.tosses.heads(tosses)[drawn], tosses, result.scene.heads))
        for tosses in (max(0, step - 1), step)
    )
    x, y = before + done * (after - before)
    return x / piles.unit, y + 2


def _paint_band(field: Canvas, result: TossResult, gestures: CoinsGestures) -> None:
    centre, epsilon, top = result.scene.heads, result.scene.epsilon, field.y.high - _BAND
    field.box(centre - epsilon, 0, centre + epsilon, top, "selection", 0.75)
    field.segments(centre, 0, centre, top, "neutral", 1.2, "dotted")
    text = f"within ε = {words.decimal(epsilon)} of the chance of heads"
    half = Canvas.text_width(text) / 2 / field.width * (field.x.high - field.x.low)
    place = max(field.x.low + half, min(field.x.high - half, centre))
    field.text(place, top, text, "accent", anchor=(0.5, 1), offset=(0, -7), width=field.width)
    for side in (-1, 1):
        edge = centre + side * epsilon
        field.segments(edge, 0, edge, top, "accent", 1.4)
        edge = max(field.x.low, min(field.x.high, edge))
        field.dots(edge, top, "accent", 12)
        field.handle(edge, top, gestures.band_edge(centre, side, epsilon))


def _paint_tosses(lane: Canvas, result: TossResult, name: str, coin: int, t: float) -> None:
    """A row of faces, or where they would be too small, a row of stripes."""
    m, step, (role, shape) = result.scene.m, math.ceil(t), MARKS[name]
    faces = result.tosses.faces(coin, step)
    lane.dots(8, 0, role, 12, shape)
    lane.text(21, 0, wording.WATCHED[name], role, "strong", (0, 0.5))
    room = max(1.0, lane.width - _NAMES - Canvas.text_width(wording.heads(max(2, m)), "strong") - 14)
    pitch = min(lane.height, room / m)
    x = _NAMES + pitch * (np.arange(m) + 0.5)
    lane.text(_NAMES + pitch * m + 10, 0, wording.heads(int(faces.sum())), role, "strong", (0, 0.5))
    if pitch < 11:
        lane.box(_NAMES, -0.7, _NAMES + pitch * m, 0.7, edge="grid", width=1)
        lane.box(_NAMES, -0.7, _NAMES + pitch * step, 0.7, "density")
        lane.boxes(x[:step][faces] - pitch / 2, -0.7, x[:step][faces] + pitch / 2, 0.7, "muted", gap=pitch / 6)
        return
    sizes, tossed = np.full(step, pitch * 0.9), x[:step]
    sizes[-1:] *= max(0.05, eased(t, 0, 0.5))
    lane.dots(x[step:], 0, "density", pitch * 0.9, edge=None, alpha=0.6)
    lane.dots(tossed[faces], 0, "muted", sizes[faces], edge="muted")
    lane.dots(tossed[~faces], 0, "density", sizes[~faces], edge="neutral")
    for place, heads, size in zip(tossed.tolist(), faces.tolist(), sizes.tolist(), strict=True):
        if size >= 19:
            ink: Role = "card" if heads else "muted"
            lane.text(place, 0, "H" if heads else "T", ink, "strong", size=max(15, int(size * 0.5)))
