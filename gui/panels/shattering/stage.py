"""The stage: one labeling, large, with its witness or its certificate."""

import math
from typing import Literal, NamedTuple

import numpy as np

from shatterlab.engine.families.points import names
from shatterlab.engine.families.shapes import Hypothesis, Wave
from shatterlab.engine.labs.shattering import edits
from shatterlab.engine.labs.shattering.arrangements import arrangements
from shatterlab.engine.labs.shattering.boards import Board, Place, Powers
from shatterlab.engine.labs.shattering.census import Census
from shatterlab.engine.labs.shattering.game import Game
from shatterlab.engine.labs.shattering.scene import ShatteringScene
from shatterlab.gui.charts.gestures import anywhere
from shatterlab.gui.plotting.axes import Axes, Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.motion import ease
from shatterlab.gui.plotting.spot import Spot

from . import drawing, fitting, waves
from .editor import Editor

SHORTCUTS = 54  # design pixels, for the arrangements
_CAPTION = 19  # above the picture, for the key and the largest shattered subset
_KEY = 76  # its width
_BAND = 32  # half the height of a hypothesis on a line


class Moment(NamedTuple):
    """What the stage shows at one step of the player."""

    mask: int | None  # None while the points have no labels
    census: Census | None = None  # of exactly these points; None draws no verdict
    game: Game | None = None  # draws the player's own hypothesis


class View(NamedTuple):
    scene: ShatteringScene
    board: Board
    now: Moment
    before: Moment | None = None
    share: float = 1  # of the way from `before` to `now`
    ringed: tuple[int, ...] | None = None
    editable: bool = True
    growable: bool = True
    shortcuts: Literal["", "top", "right"] = ""  # where there is room for them


def axes(view: View) -> Axes:
    top = _headroom(view)
    if view.board.flat:
        return Axes(Axis(-11, 11, hidden=True), Axis(-3, 3, hidden=True), top=top)
    side = Axis(-6.9, 6.9, hidden=True)
    return Axes(side, side, equal=True, right=SHORTCUTS * (view.shortcuts == "right"), top=top)


def _headroom(view: View) -> float:
    return _CAPTION + SHORTCUTS * (view.shortcuts == "top")


def paint(whole: Canvas, view: View, editor: Editor) -> None:
    """In a change of labeling, the old verdict is gone before a label turns, and the new one comes after."""
    board, canvas = view.board, whole
    moment = view.before if view.before and view.share < 0.5 else view.now
    strength = ease(abs(2 * view.share - 1)) if view.before else 1
    switches = view.scene.hypotheses.switch
    if switches and moment.game and not moment.game.judged:
        canvas = fitting.draw_switches(whole, moment.game, editor)
    if isinstance(board, Powers):
        canvas = waves.draw(canvas, board, _hypothesis(moment), moment.mask, strength)
    elif board.flat:
        half = canvas.height / 2 / min(_BAND, canvas.height / 4.2)
        canvas = canvas.tile(0, 0, canvas.width, canvas.height, canvas.x, Axis(-half, half))
    size = drawing.marker_size(canvas, board)
    if view.editable and view.growable:
        canvas.region(editor.board_spot())
    drawing.draw_board(canvas, board)
    if view.scene.hypotheses.needs_origin:
        drawing.draw_origin(canvas, board)
    with whole.clipped(strength):
        _draw_verdict(canvas, board, moment, size)
    _draw_points(canvas, view, moment, strength, size, editor)
    if moment.game and not switches and not moment.game.judged:
        fitting.draw_handles(canvas, moment.game, editor)
    _draw_caption(whole.in_pixels(), view, moment)
    if view.shortcuts:
        _draw_shortcuts(whole, view.scene, view.shortcuts == "top", editor)


def _draw_caption(canvas: Canvas, view: View, moment: Moment) -> None:
    top, left = -_headroom(view) - 2, canvas.width + SHORTCUTS * (view.shortcuts == "right") - _KEY
    if view.ringed is not None and moment.census:
        members = names(view.ringed) if len(view.ringed) < 5 else f"{len(view.ringed)} points"
        text = f"Largest shattered subset: {members}" if view.ringed else "Only the empty set is shattered"
        canvas.text(-1, top, text, "ink", "strong", (0, 0), width=left)
    if moment.mask is not None:
        key = canvas.tile(left, top + 2, _KEY, _CAPTION, canvas.x, canvas.y).in_pixels()
        key.examples((12, 52), (8, 8), np.array([1, 0]), 14)
        key.text(22, 8, "+", "ink", "strong", (0, 0.5))
        key.text(62, 8, "−", "ink", "strong", (0, 0.5))


def _hypothesis(moment: Moment) -> Hypothesis | None:
    if moment.game:
        return moment.game.attempt
    return moment.census.verdict(moment.mask).witness if moment.census and moment.mask is not None else None


def _draw_verdict(canvas: Canvas, board: Board, moment: Moment, size: float) -> None:
    if (hypothesis := _hypothesis(moment)) and not isinstance(hypothesis, Wave):
        drawing.draw_hypothesis(canvas, hypothesis, board, size)
    elif moment.census and moment.mask is not None and (found := moment.census.verdict(moment.mask).certificate):
        drawing.draw_certificate(canvas, found, board, size)


def _draw_points(canvas: Canvas, view: View, moment: Moment, strength: float, size: float, editor: Editor) -> None:
    true_places = [view.board.place(point) for point in view.board.points]
    places = drawing.spread(canvas, true_places, size, view.board)
    drawing.draw_scale(canvas, view.board, places)
    displaced = [(a, b) for a, b in zip(true_places, places, strict=True) if math.dist(a, b) > 1e-6]
    drawing.draw_edges(canvas, displaced, "ink", 2)
    xs, ys = np.reshape(places, (-1, 2)).T
    if ringed := list(view.ringed or ()):
        canvas.dots(xs[ringed], ys[ringed], "ink", size * 1.6, edge="ink", width=2.6, alpha=0.07)
    if wrong := list(moment.game.mistakes if moment.game else ()):
        canvas.dots(xs[wrong], ys[wrong], "error", size * 1.5, edge="error", width=2, alpha=0.6)
    turning = [view.before and _label(view.before, i) != _label(view.now, i) for i in range(len(places))]
    drawing.draw_markers(canvas, places, moment.mask, size, [0.3 + 0.7 * strength if each else 1 for each in turning])
    for index, place in enumerate(places if view.editable else ()):
        canvas.handle(*place, editor.point_spot(index, view.scene, view.board.movable), size * 0.68)
    for true_place, _ in displaced:
        if all(_apart(canvas, true_place, place) > size / 4 for place in places):
            canvas.dots(*true_place, "ink", 7)


def _apart(canvas: Canvas, a: Place, b: Place) -> float:
    return (canvas.pixel(*a) - canvas.pixel(*b)).manhattanLength()


def _label(moment: Moment, index: int) -> bool | None:
    return None if moment.mask is None else bool(moment.mask >> index & 1)


def _draw_shortcuts(canvas: Canvas, scene: ShatteringScene, on_top: bool, editor: Editor) -> None:
    """A small picture of each telling arrangement, to click."""
    offered = {key: each for key, each in arrangements(scene.hypotheses, scene.seed).items() if each.shortcut}
    length = canvas.width if on_top else canvas.height
    pitch, current, span = min(50, length / len(offered)), edits.arrangement_of(scene), Axis(-8, 8)
    for index, (key, each) in enumerate(offered.items()):
        along = (length - pitch * len(offered)) / 2 + index * pitch + 3
        left, top = (along, -pitch) if on_top else (canvas.width + SHORTCUTS - pitch + 3, along)
        tile = canvas.tile(left, top, pitch - 6, pitch - 6, span, span)
        if key == current:
            tile.box(-8, -8, 8, 8, "selection", edge="accent", radius=6)
        else:
            tile.box(-8, -8, 8, 8, edge="neutral", width=1.2, radius=6)
        xs, ys = np.array(each.make(12), float).T
        tile.dots(xs, ys, "accent", 4 if len(xs) > 4 else 6.5, edge=None)
        tile.region(Spot(("arrangement", key), each.title, click=anywhere(editor.arrange, key)))
