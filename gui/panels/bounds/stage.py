"""Every bound on one chart: the ε or the δ that it promises, against m."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF

from shatterlab.engine.lab import Floats
from shatterlab.engine.labs.bounds.promises import NAMES
from shatterlab.engine.labs.bounds.result import BoundsResult
from shatterlab.engine.labs.bounds.scene import MOST_SAMPLES
from shatterlab.engine.text import words
from shatterlab.gui.plotting.axes import Axes, Axis
from shatterlab.gui.plotting.canvas import Canvas, Dash
from shatterlab.gui.plotting.markers import Shape
from shatterlab.gui.plotting.plot import Plot
from shatterlab.gui.plotting.spot import Spot
from shatterlab.gui.widgets.theme import Role, Style

Edit = Callable[..., object]

SWATCH = 32
_BAND = 22  # the height of the strip above 1, where a bound says nothing
# The bounds that allow noise are dotted. The shape says what a bound counts: hypotheses, dimension, or regions.
_DASHES: dict[str, Dash] = {"exact": "solid", "hoeffding": "dotted", "srm": "dotted"}
_SHAPES: dict[str, Shape] = {"strips": "square", "literals": "square", "vc": "diamond", "srm": "diamond"}
_MARK_GAP = 64  # between the marks along a curve
_REACH = 40  # a click this near to a curve chooses it
_LEAST = {"epsilon": 1e-6, "delta": 1e-30}


def upright(result: BoundsResult) -> tuple[str, float, float]:
    """The field that goes up the chart, its value, and the chart's lowest."""
    scene = result.scene
    name, level, below = ("delta", scene.delta, 100) if scene.solve_for == "delta" else ("epsilon", scene.epsilon, 4)
    return name, level, 10.0 ** math.floor(math.log10(level / below))


def show(plot: Plot, result: BoundsResult, m: float, concealed: bool, edit: Edit) -> None:
    name, _, floor = upright(result)
    y = Axis(floor, 1, "chance of failure δ" if name == "delta" else "error ε", log=True, percent=name == "delta")
    axes = Axes(Axis(1, float(result.stops[-1]), "samples m", log=True), y, top=_BAND - 8)
    plot.display(axes, _paint, result, m, concealed, edit)


def _paint(canvas: Canvas, result: BoundsResult, m: float, concealed: bool, edit: Edit) -> None:
    name, level, floor = upright(result)
    band = canvas.tile(0, -_BAND, canvas.width, _BAND, canvas.x, Axis(0, 1))
    band.box(1, 0, canvas.x.high, 1, "density")
    band.text(canvas.x.high, 0.5, "vacuous", "muted", anchor=(1, 0.5), offset=(-6, 0))
    decades = 10.0 ** np.arange(1, round(math.log10(canvas.x.high)) + 1)
    canvas.segments(decades, floor, decades, 1, "grid", 1)
    canvas.vline(m, "accent")
    canvas.hline(level, "accent")
    shown = f"δ = {words.percent(level, 6)}" if name == "delta" else f"ε = {words.decimal(level, 6)}"
    canvas.label(canvas.x.low, level, shown, "accent", gap=12)
    canvas.label(m, floor, f"m = {words.decimal(round(m))}", "accent", gap=12)
    if not concealed:
        by_rank = sorted(result.curves, key=lambda key: (key != result.focus, bool(result.promises[key].only_for)))
        traces = {key: _trace(canvas, result, key) for key in by_rank}
        for key, trace in traces.items():
            _paint_curve(canvas, result, key, trace)
        _paint_names(canvas, result, traces)
        for key, promise in result.promises.items():
            if key == result.focus or not promise.only_for:
                _paint_solution(canvas, band, result, key, m)
        canvas.region(Spot("curves", click=partial(_choose_nearest, canvas, traces, edit), tab=False))

    def move_m(x: float, y: float = 0) -> None:
        edit(m=round(_rounded(max(1, min(x, canvas.x.high, MOST_SAMPLES)))))

    def move_level(x: float, y: float) -> None:
        edit(**{name: _rounded(max(floor, _LEAST[name], min(y, 1)))})

    def nudge_m(across: int, up: int) -> None:
        if across:
            move_m(max(m * 1.12, m + 1) if across > 0 else min(m / 1.12, m - 1))

    def nudge_level(across: int, up: int) -> None:
        if up:
            move_level(1, level * 1.12**up)

    grip = canvas.data(canvas.pixel(1, level) + QPointF(9, 0))[0]  # clear of the axis's numbers
    canvas.dots((m, grip), (floor, level), "accent", 16, "diamond")
    canvas.handle(m, floor, Spot("m", "Drag to change m", drag=move_m, nudge=nudge_m))
    canvas.handle(grip, level, Spot("level", "Drag up or down", drag=move_level, nudge=nudge_level))


def role_of(result: BoundsResult, key: str) -> Role:
    return "ink" if key == "exact" else "muted" if result.promises[key].only_for else "bound"


def paint_swatch(canvas: Canvas, result: BoundsResult, key: str, left: float, y: float) -> None:
    """A piece of the bound's curve, SWATCH pixels long."""
    canvas.segments(left, y, left + SWATCH, y, role_of(result, key), 2.2, _DASHES.get(key, "dashed"))
    _paint_marks(canvas, result, key, left + SWATCH / 2, y)


def _paint_marks(canvas: Canvas, result: BoundsResult, key: str, xs: ArrayLike, ys: ArrayLike) -> None:
    """Dashed curves carry filled marks, and dotted ones hollow marks."""
    role, shape = role_of(result, key), _SHAPES.get(key, "circle")
    if role == "bound" and key in _DASHES:
        canvas.dots(xs, ys, "card", 8, shape, edge=role, width=1.8)
    elif role == "bound":
        canvas.dots(xs, ys, role, 9.5, shape)


def _heights(result: BoundsResult, key: str) -> Floats:
    heights = result.curves[key]
    return np.where(
        heights == 0, min(upright(result)[2], heights[heights > 0].min(initial=1)) / 2, heights.clip(0, 1e300)
    )


def _trace(canvas: Canvas, result: BoundsResult, key: str) -> Floats:
    """Evenly spaced pixels along the part of a curve that is inside the chart, as rows."""
    across, down = canvas.pixels(result.sizes, _heights(result, key))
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


def _paint_curve(canvas: Canvas, result: BoundsResult, key: str, trace: Floats) -> None:
    usual = 1.2 if result.promises[key].only_for else 2.4 if key in _DASHES else 2
    width = 3.6 if key == result.focus else usual
    canvas.line(result.sizes, _heights(result, key), role_of(result, key), width, _DASHES.get(key, "dashed"))
    if len(trace):
        # The marks keep off the line of what is given, where a mark means a solution.
        level, area = canvas.pixel(1, upright(result)[1]).y(), canvas.rect
        shift = _MARK_GAP * (0.35 if key in _DASHES else 0.65)
        rows = np.arange(area.top() + (level + shift - area.top()) % _MARK_GAP, area.bottom() - 8, _MARK_GAP)
        across, down = trace[trace[:, 1].argsort()].T
        columns = np.interp(rows, down, across, np.nan, np.nan)
        _paint_marks(canvas.in_pixels(), result, key, columns - area.left(), rows - area.top())


def _paint_solution(canvas: Canvas, band: Canvas, result: BoundsResult, key: str, m: float) -> None:
    """A large mark where the curve meets what is given."""
    role, shape, need = role_of(result, key), _SHAPES.get(key, "circle"), result.needs[key]
    is_hollow = _DASHES.get(key) == "dotted"
    fill: Role = "card" if is_hollow else role
    size = 11 if is_hollow else 13
    if result.scene.solve_for == "m":
        if need:
            canvas.dots(need, upright(result)[1], fill, size, shape, edge=role, width=2)
            if key in ("exact", result.focus):
                canvas.label(need, upright(result)[1], words.decimal(need), role, gap=7)
    elif (height := result.height(key, m)) >= 1 and key != "exact":
        band.dots(m, 0.5, "card", 10, edge=role, width=2)
    else:
        canvas.dots(m, height, fill, size, shape, edge=role, width=2)


def _paint_names(canvas: Canvas, result: BoundsResult, traces: dict[str, Floats]) -> None:
    """Each name is a bead on its own curve, where no other passes. Beside it, it could be a neighbour's."""
    area, level = canvas.rect, canvas.pixel(1, upright(result)[1]).y()
    corners = np.array([[area.left(), area.top()], [area.right(), area.bottom()]])
    taken: list[tuple[Floats, Floats]] = []
    for key, trace in traces.items():
        if not len(trace):
            continue
        style: Style = "strong" if key in ("exact", result.focus) else "small"
        other_class = result.promises[key].only_for
        name = f"For {other_class}" if other_class else NAMES[key]
        half = np.array([canvas.text_width(name, style) / 2 + 6, 11])
        places = trace[:: len(trace) // 45 + 1].clip(corners[0] + half, corners[1] - half)
        others = np.concatenate([np.empty((0, 2)), *(points for other, points in traces.items() if other != key)])
        xs, ys = others[::2].astype(np.float32).T
        across, down = places.astype(np.float32).T[:, :, None]
        clearance = np.maximum(np.abs(across - xs) - float(half[0]), np.abs(down - ys) - float(half[1]))
        cost = 2 * (clearance < 0).sum(axis=1) + 0.2 * (clearance < 14).sum(axis=1)
        cost += 1000 * (np.abs(places[:, 1] - level) < 19) + 0.5 * (np.abs(places[:, 1] - level) < 40)
        cost += np.abs(places[:, 1] - area.center().y()) / 1000
        cost += 1000 * (places[:, 1] > area.bottom() - 36)  # the foot of the chart is for the value of m
        cost += 1.5 * (np.abs(places[:, 0] - canvas.pixel(result.scene.m, 1).x()) < half[0] + 6)
        if other_class and key != result.focus:
            cost += 1000 * (clearance < 0).any(axis=1)  # in a crowd the list names it
        for centre, reach in taken:
            cost += 1000 * (np.abs(places - centre) < half + reach + 4).all(axis=1)
        if cost.min() < 1000:
            taken.append((place := places[cost.argmin()], half))
            flat, centre = canvas.in_pixels(), place - corners[0]
            (left, top), (right, bottom) = centre - half, centre + half
            role = role_of(result, key)
            flat.box(left, top, right, bottom, "card", edge=role, width=1.4, radius=11)
            flat.text(centre[0], centre[1], name, role, style)


def _choose_nearest(canvas: Canvas, traces: dict[str, Floats], edit: Edit, x: float, y: float) -> None:
    point = canvas.pixel(x, y)
    distances = {
        key: np.hypot(*(trace - (point.x(), point.y())).T).min(initial=_REACH) for key, trace in traces.items()
    }
    nearest = min(distances, key=distances.__getitem__)
    if distances[nearest] < _REACH:
        edit(bound=nearest)


def _rounded(value: float) -> float:
    return float(f"{value:.2g}")
