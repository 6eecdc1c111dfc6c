"""Bounds as curves: the ε or the δ that each promises, against m."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF

from shatterlab.engine.lab import Floats
from shatterlab.engine.labs.bounds import wording
from shatterlab.engine.labs.bounds.relations import EXACT, NOISE_FREE
from shatterlab.engine.labs.bounds.solutions import Solutions
from shatterlab.engine.text import words
from shatterlab.gui.controls.kinds import Edit
from shatterlab.gui.plotting import NOTE_WITH_ANSWER, Axes, Axis, Canvas, Dash, Part, Picture, Plot, Spot
from shatterlab.gui.widgets.theme import Role, Style

from .gestures import given_handle

# In design pixels.
_BAND = 22  # the height of the strip above 1, where a bound says nothing
_REACH = 40  # a click this near to a curve chooses it
_NAME_HEIGHT = 22
_FOOT = 36  # of the chart, which is kept for the value of m

VACUOUS = Part("vacuous", "Where a bound is vacuous", "density")
GIVEN_M = Part("m", "The samples in hand", "accent")
GIVEN_LEVEL = Part("level", "The ε or δ allowed", "accent")
CURVES = Picture("stage", "The bounds as curves")


class YQuantity(NamedTuple):
    field: str  # of the scene: "epsilon" or "delta"
    value: float
    lowest: float  # on the axis


def y_quantity(solved: Solutions) -> YQuantity:
    scene = solved.scene
    name, level, below = ("delta", scene.delta, 100) if scene.solve_for == "delta" else ("epsilon", scene.epsilon, 4)
    return YQuantity(name, level, 10.0 ** math.floor(math.log10(level / below)))


def role_of(solved: Solutions, key: str) -> Role:
    return "ink" if key in EXACT else "bound" if solved.relations[key].applies else "muted"


def note_parts(solved: Solutions) -> list[Part]:
    """The note states a bound, and which bound is best is part of the answer."""
    return [NOTE_WITH_ANSWER] if solved.scene.bound == "best" else []


def _curve_part(solved: Solutions, key: str) -> Part:
    return Part(key, wording.name(solved, key), role_of(solved, key), gives_away=True)


def _curve_parts(solved: Solutions) -> list[Part]:
    """The chosen bound comes first, so that its name gets the best place."""
    others = solved.usual if solved.scene.curves == "all" else EXACT
    keys = [key for key in solved.listed if key in (*others, solved.focus)]
    return [_curve_part(solved, key) for key in sorted(keys, key=lambda key: key != solved.focus)]


def picture(solved: Solutions) -> Picture:
    return CURVES._replace(parts=(VACUOUS, GIVEN_M, GIVEN_LEVEL, *_curve_parts(solved), *note_parts(solved)))


def show(plot: Plot, solved: Solutions, m: float, edit: Edit) -> None:
    name, _, floor = y_quantity(solved)
    y = Axis(floor, 1, wording.QUANTITIES[name], log=True, percent=name == "delta")
    axes = Axes(Axis(1, float(solved.stops[-1]), wording.QUANTITIES["m"], log=True), y, top=_BAND - 8)
    plot.display(axes, _paint, solved, m, edit)


def _paint(canvas: Canvas, solved: Solutions, m: float, edit: Edit) -> None:
    name, level, floor = y_quantity(solved)
    band = canvas.tile(0, -_BAND, canvas.width, _BAND, canvas.x, Axis(0, 1))
    with canvas.part(VACUOUS):
        band.box(1, 0, canvas.x.high, 1, VACUOUS.role)
        band.text(canvas.x.high, 0.5, "vacuous: no promise", "muted", anchor=(1, 0.5), offset=(-6, 0))
    decades = 10.0 ** np.arange(1, round(math.log10(canvas.x.high)) + 1)
    canvas.segments(decades, floor, decades, 1, "grid", 1)
    curves = list(filter(canvas.shows, _curve_parts(solved)))
    traces = {curve.name: _trace(canvas, solved, curve.name) for curve in curves}
    canvas.hotspot(Spot("curves", click=partial(_choose_nearest, canvas, traces, edit), tab=False))
    with canvas.part(GIVEN_M):
        canvas.vline(m, GIVEN_M.role)
        canvas.label(m, floor, wording.given(solved, "m", m), GIVEN_M.role, gap=12)
        canvas.dots(m, floor, GIVEN_M.role, 16, "diamond")
        canvas.handle(m, floor, given_handle("m", m, (1, canvas.x.high), False, edit))
    with canvas.part(GIVEN_LEVEL):
        canvas.hline(level, GIVEN_LEVEL.role)
        canvas.label(canvas.x.low, level, wording.given(solved, name, m), GIVEN_LEVEL.role, gap=12)
        clear = canvas.data(canvas.pixel(1, level) + QPointF(9, 0))[0]  # of the axis's numbers
        canvas.dots(clear, level, GIVEN_LEVEL.role, 16, "diamond")
        canvas.handle(clear, level, given_handle(name, level, (floor, 1), True, edit))
    for curve in curves:
        key = curve.name
        with canvas.part(curve):
            dash: Dash = "solid" if key in EXACT else "dashed" if key in NOISE_FREE else "dotted"
            canvas.line(solved.sizes, _heights(solved, key), curve.role, 3.6 if key == solved.focus else 2, dash)
            _paint_solution(canvas, band, solved, key, m)
    _paint_names(canvas, solved, traces)


def _heights(solved: Solutions, key: str) -> Floats:
    heights = solved.curves[key]
    below_all = min(y_quantity(solved).lowest, heights[heights > 0].min(initial=1)) / 2
    return np.where(heights == 0, below_all, heights.clip(0, 1e300))


def _trace(canvas: Canvas, solved: Solutions, key: str) -> Floats:
    """Evenly spaced pixels along the part of a curve that is inside the chart, as rows."""
    across, down = canvas.pixels(solved.sizes, _heights(solved, key))
    known, area = np.isfinite(down), canvas.rect
    if not known.any():
        return np.empty((0, 2))
    across, down = across[known], down[known]
    # A steep curve has few points inside the chart, so follow it by height as well as by m.
    rows, columns = np.arange(area.top(), area.bottom(), 5), np.arange(across[0], area.right(), 5)
    xs = np.concatenate([np.interp(rows, down, across, np.nan, np.nan), columns])
    ys = np.concatenate([rows, np.interp(columns, across, down)])
    inside = np.isfinite(xs) & (ys >= area.top()) & (ys <= area.bottom())
    return np.column_stack([xs[inside], ys[inside]])


def _paint_solution(canvas: Canvas, band: Canvas, solved: Solutions, key: str, m: float) -> None:
    """A dot where the curve meets what is given."""
    role, need, level = role_of(solved, key), solved.needs[key], y_quantity(solved).value
    if solved.scene.solve_for == "m":
        if need:
            canvas.dots(need, level, role, 13)
            figure = words.decimal(need)
            clear = canvas.pixel(need, level).x() + canvas.text_width(figure, "strong") < canvas.rect.right()
            if key == solved.focus and key not in EXACT and clear:
                canvas.text(need, level, figure, role, "strong", (0, 1), (6, -4), backed=True)
            elif key in (*EXACT, solved.focus) and need <= canvas.x.high:
                canvas.label(need, level, figure, role, gap=7)
    elif (height := solved.height(key, m)) >= 1 and key not in EXACT:
        band.dots(m, 0.5, "card", 10, edge=role, width=2)
    else:
        canvas.dots(m, height, role, 13)
        if key == solved.focus and height >= canvas.y.low:
            canvas.label(m, height, (words.percent if canvas.y.percent else words.decimal)(height), role)


def _paint_names(canvas: Canvas, solved: Solutions, traces: dict[str, Floats]) -> None:
    """Each name lies on its own curve, where no other passes. Beside it, it could be a neighbour's."""
    area, level = canvas.rect, canvas.pixel(1, y_quantity(solved).value).y()
    corners = np.array([[area.left(), area.top()], [area.right(), area.bottom()]])
    taken: list[tuple[Floats, Floats]] = []
    for key, trace in traces.items():
        if not len(trace):
            continue
        style: Style = "strong" if key in (*EXACT, solved.focus) else "small"
        name = wording.name(solved, key)
        half = np.array([canvas.text_width(name, style) / 2 + 6, _NAME_HEIGHT / 2])
        places = trace[:: len(trace) // 45 + 1].clip(corners[0] + half, corners[1] - half)
        others = np.concatenate([np.empty((0, 2)), *(points for other, points in traces.items() if other != key)])
        xs, ys = others[::2].astype(np.float32).T
        across, down = places.astype(np.float32).T[:, :, None]
        clearance = np.maximum(np.abs(across - xs) - float(half[0]), np.abs(down - ys) - float(half[1]))
        from_level = np.abs(places[:, 1] - level)
        from_m = np.abs(places[:, 0] - canvas.pixel(solved.scene.m, 1).x())
        cost = 2 * (clearance < 0).sum(axis=1) + 0.2 * (clearance < 14).sum(axis=1)
        cost += np.abs(places[:, 1] - area.center().y()) / 1000
        cost[from_level < 40] += 0.5
        cost[from_m < half[0] + 6] += 1.5
        cost[(from_level < 19) | (places[:, 1] > area.bottom() - _FOOT)] = np.inf
        for centre, reach in taken:
            cost[(np.abs(places - centre) < half + reach + 4).all(axis=1)] = np.inf
        if cost.min() < np.inf:
            taken.append((place := places[cost.argmin()], half))
            flat, centre = canvas.in_pixels(), place - corners[0]
            (left, top), (right, bottom) = centre - half, centre + half
            role = role_of(solved, key)
            with canvas.part(_curve_part(solved, key)):
                flat.box(left, top, right, bottom, "card", edge=role, width=1.4, radius=_NAME_HEIGHT / 2)
                flat.text(centre[0], centre[1], name, role, style)


def _choose_nearest(canvas: Canvas, traces: dict[str, Floats], edit: Edit, x: float, y: float) -> None:
    point = np.ravel(canvas.pixels(x, y))
    distances = {key: np.hypot(*(trace - point).T).min(initial=_REACH) for key, trace in traces.items()}
    nearest = min(distances, key=distances.__getitem__, default=None)
    if nearest and distances[nearest] < _REACH:
        edit(bound=nearest)
