"""The stage: one labeling, large, with its witness or its certificate."""

import math
from dataclasses import replace

import numpy as np

from shatterlab.engine.families.points import MARGIN
from shatterlab.engine.families.shapes import Wave
from shatterlab.engine.families.typed import Typed
from shatterlab.engine.labs.shattering import edits, wording
from shatterlab.engine.labs.shattering.arrangements import arrangements
from shatterlab.engine.labs.shattering.boards import Place, PlaneBoard, PowersBoard
from shatterlab.engine.labs.shattering.radon import RadonPartition
from shatterlab.engine.labs.shattering.scene import ShatteringScene
from shatterlab.gui.charts.gestures import on_click
from shatterlab.gui.plotting import Axes, Axis, Canvas, Picture, Spot, legend
from shatterlab.gui.plotting.motion import ease
from shatterlab.gui.widgets.theme import Style

from . import handles, marks, parts, rule_details, waves
from .gestures import StageGestures
from .sign_table import ROWS
from .stage_view import StagedLabeling, StageView

STAGE = Picture("stage", "One labeling", (parts.GRID, parts.POINTS, parts.LABELS, parts.WITNESS, parts.CERTIFICATE))

_SHORTCUTS = 54  # design pixels, for the arrangements' buttons
_CAPTION = legend.ROW  # above the picture, for the legend and the largest shattered subset
_BAND = 32  # half the height of a hypothesis on a line


def picture(scene: ShatteringScene) -> Picture:
    """The stage, with the parts that this class and this activity can draw."""
    family, drawn = scene.hypotheses, list(STAGE.parts)
    if scene.mode in ("explore", "why"):
        drawn.append(parts.SUBSET)
    if scene.mode == "why" and scene.show_weights:
        drawn += [parts.WEIGHTS, parts.COMMON_POINT]
    if scene.mode == "game":
        drawn.append(parts.ATTEMPT)
    if scene.mode in ("game", "rademacher"):
        drawn.append(parts.MISTAKES)
    if isinstance(family, Typed) and scene.mode not in ("rademacher", "shifting"):
        drawn += rule_details.PARTS
    if family.domain == "columns":
        drawn.append(ROWS)
    return STAGE._replace(parts=tuple(drawn))


def axes(view: StageView) -> Axes:
    top = _top_margin(view)
    if view.board.flat:
        return Axes(Axis(-11, 11, hidden=True), Axis(-3, 3, hidden=True), top=top)
    side = Axis(-6.9, 6.9, hidden=True)
    across, up = view.frame or (side, side)
    return Axes(across, up, equal=True, right=_right_margin(view), top=top)


def frame_around(view: StageView, including: tuple[Axis, Axis] | None) -> tuple[Axis, Axis] | None:
    """Without a grid, the points get all the room."""
    board = view.board
    if not isinstance(board, PlaneBoard) or not board.points:
        return None
    points = [*board.points, (0, 0)] if view.scene.hypotheses.needs_origin else board.points
    places = np.array([board.place(point) for point in points])
    margin = max(1.1 * float(MARGIN), 0.14 * np.ptp(places, axis=0).max())  # a witness's boundary stays in view
    lows, highs = places.min(axis=0) - margin, places.max(axis=0) + margin
    if including:
        lows = np.minimum(lows, [axis.low for axis in including])
        highs = np.maximum(highs, [axis.high for axis in including])
    across, up = (Axis(float(low), float(high), hidden=True) for low, high in zip(lows, highs, strict=True))
    return across, up


def _top_margin(view: StageView) -> float:
    return _CAPTION + (_SHORTCUTS if view.shortcuts == "top" else 0) + view.details_room[1]


def _right_margin(view: StageView) -> float:
    return (_SHORTCUTS if view.shortcuts == "right" else 0) + view.details_room[0]


def paint(whole: Canvas, view: StageView, gestures: StageGestures) -> None:
    """In a change of labeling, the old verdict is gone before a label turns, and the new one comes after."""
    board, canvas, staged = view.board, whole, view.shown
    strength = ease(abs(2 * view.share - 1)) if view.before else 1
    fitting = staged.game if staged.game and not staged.game.judged else None
    if fitting and fitting.family.switch:
        canvas = handles.draw_switches(whole, fitting, gestures)
    if isinstance(board, PowersBoard):
        canvas = waves.draw(canvas, board, staged, strength)
    elif board.flat:
        half = canvas.height / 2 / min(max(_BAND, canvas.height / 7), canvas.height / 4.2)
        canvas = canvas.tile(0, 0, canvas.width, canvas.height, canvas.x, Axis(-half, half))
    size = marks.marker_size(canvas, board, view.large)
    if view.editable and view.can_add_points:
        canvas.hotspot(Spot("board", double_click=gestures.add))
    if view.with_grid:
        with canvas.part(parts.GRID):
            marks.draw_grid(canvas, board)
    marks.draw_board(canvas, board)
    if view.scene.hypotheses.needs_origin:
        marks.draw_origin(canvas, board)
    with whole.clipped(strength):
        _draw_verdict(canvas, view, size)
    _draw_points(canvas, view, strength, size, gestures)
    if fitting and not fitting.family.switch and not isinstance(fitting.family, Typed):
        handles.draw_handles(canvas, fitting, gestures)
    _draw_caption(whole.in_pixels(), view)
    if view.shortcuts:
        _draw_shortcuts(whole, view.scene, view.shortcuts == "top", gestures)
    if any(view.details_room):
        right, top = view.details_room
        x, y, width, height = (whole.width, 0, right, whole.height) if right else (0, -top, whole.width, top)
        rule_details.draw(whole.tile(x, y, width, height, whole.x, whole.y).in_pixels(), staged)


def _draw_caption(canvas: Canvas, view: StageView) -> None:
    staged, top = view.shown, -_top_margin(view) - 2
    entries = [parts.MISTAKES] if staged.mistakes else []
    if staged.mask is not None:
        entries += legend.labels(parts.LABELS, "+", "−")
    room = canvas.width + _right_margin(view) - 4
    legend.draw(canvas, entries, top, room=room, align=1)
    if view.subset is not None and staged.verdict:
        with canvas.part(parts.SUBSET):
            width = room - legend.width(entries)
            canvas.text(-1, top, wording.subset(view.subset), parts.SUBSET.role, "strong", (0, 0), width=width)


def _draw_verdict(canvas: Canvas, view: StageView, size: float) -> None:
    staged = view.shown
    if staged.hypothesis and not isinstance(staged.hypothesis, Wave):
        with canvas.part(staged.hypothesis_part):
            marks.draw_hypothesis(canvas, staged.hypothesis, view.board, size)
    if staged.verdict and staged.verdict.certificate:
        certificate = replace(staged.verdict.certificate, clashes=()) if view.radon else staged.verdict.certificate
        with canvas.part(parts.CERTIFICATE):
            marks.draw_certificate(canvas, certificate, view.board, size)
        if view.radon:
            _draw_radon(canvas, view.radon, view, size)


def _draw_radon(canvas: Canvas, partition: RadonPartition, view: StageView, size: float) -> None:
    style: Style = "question" if view.large else "title"
    with canvas.part(parts.COMMON_POINT):
        marks.draw_clash(canvas, partition.common_point, view.board, size)
    with canvas.part(parts.WEIGHTS):
        for index, weight in partition.weights.items():
            x, y = view.board.place(view.board.points[index])
            text = f"+{weight}" if weight > 0 else f"−{-weight}"
            canvas.label(x, y, text, "positive" if weight > 0 else "negative", style, gap=0.7 * size)


def _draw_points(canvas: Canvas, view: StageView, strength: float, size: float, gestures: StageGestures) -> None:
    staged, true_places = view.shown, [view.board.place(point) for point in view.board.points]
    places = marks.spread(canvas, true_places, size, view.board)
    marks.draw_scale(canvas, view.board, places, size, view.with_grid)
    displaced = [(a, b) for a, b in zip(true_places, places, strict=True) if math.dist(a, b) > 1e-6]
    canvas.segment_rows(displaced, "ink", 2)
    xs, ys = np.reshape(places, (-1, 2)).T
    if subset := list(view.subset or ()):
        with canvas.part(parts.SUBSET):
            canvas.dots(
                xs[subset], ys[subset], parts.SUBSET.role, size * 1.6, edge=parts.SUBSET.role, width=3.2, alpha=0.07
            )
    if wrong := list(staged.mistakes):
        with canvas.part(parts.MISTAKES):
            canvas.dots(
                xs[wrong], ys[wrong], parts.MISTAKES.role, size * 1.5, edge=parts.MISTAKES.role, width=2, alpha=0.6
            )
    turning = [view.before and _label(view.before, i) != _label(view.now, i) for i in range(len(places))]
    marks.draw_markers(canvas, places, staged.mask, size, [0.3 + 0.7 * strength if each else 1 for each in turning])
    for index, place in enumerate(places if view.editable else ()):
        canvas.handle(*place, gestures.point_spot(index, view.scene, view.board.movable), size * 0.68)
    for true_place, _ in displaced:
        if all(_apart(canvas, true_place, place) > size / 4 for place in places):
            canvas.dots(*true_place, "ink", 7)


def _apart(canvas: Canvas, a: Place, b: Place) -> float:
    return (canvas.pixel(*a) - canvas.pixel(*b)).manhattanLength()


def _label(staged: StagedLabeling, index: int) -> bool | None:
    return None if staged.mask is None else bool(staged.mask >> index & 1)


def _draw_shortcuts(canvas: Canvas, scene: ShatteringScene, on_top: bool, gestures: StageGestures) -> None:
    """A small picture of each arrangement, to click."""
    offered = {key: each for key, each in arrangements(scene.hypotheses, scene.seed).items() if each.shortcut}
    length = canvas.width if on_top else canvas.height
    pitch, current, span = min(50, length / len(offered)), edits.arrangement_of(scene), Axis(-8, 8)
    for index, (key, each) in enumerate(offered.items()):
        along = (length - pitch * len(offered)) / 2 + index * pitch + 3
        left, top = (along, -pitch) if on_top else (canvas.width + _SHORTCUTS - pitch + 3, along)
        tile = canvas.tile(left, top, pitch - 6, pitch - 6, span, span)
        if key == current:
            tile.box(-8, -8, 8, 8, "selection", edge="accent", radius=6)
        else:
            tile.box(-8, -8, 8, 8, edge="neutral", width=1.2, radius=6)
        xs, ys = np.array(each.make(12), float).T
        tile.dots(xs, ys, "accent", 4 if len(xs) > 4 else 6.5, edge=None)
        tile.hotspot(Spot(("arrangement", key), each.title, click=on_click(gestures.arrange, key)))
