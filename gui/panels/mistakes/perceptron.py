"""The perceptron's stage: the points, its line, and w turning at each mistake."""

import math
from functools import lru_cache

import numpy as np

from shatterlab.engine.lab import Floats
from shatterlab.engine.labs.mistakes import perceptron_wording as wording
from shatterlab.engine.labs.mistakes import plane
from shatterlab.engine.labs.mistakes.perceptron_trace import PerceptronTrace
from shatterlab.engine.labs.mistakes.result import OrdersResult, PerceptronResult, TargetsResult
from shatterlab.engine.text.words import decimal
from shatterlab.gui.charts import point_stage
from shatterlab.gui.charts.point_picture import label_entries, with_legend
from shatterlab.gui.plotting import TITLE_WITH_ANSWER, Canvas, Card, Part
from shatterlab.gui.plotting.motion import eased
from shatterlab.gui.widgets.theme import Role, Style

from .gestures import MistakesGestures
from .stage import stage_picture

LINE = Part("line", "The perceptron's line and its two sides", "hypothesis")
WEIGHTS = Part("w", "The arrow w", "hypothesis")
UPDATE = Part("update", "The last w, and what was added to it", "neutral")
MISTAKE = Part("mistake", "The rim on the mistake", "error", "rim", "last mistake")
MARGIN = Part("margin", "The margin γ and the direction u", "bound")
RADIUS = Part("radius", "The radius R", "bound")
CLASH = Part("clash", "The points that cannot be separated", gives_away=True)
TARGET = Part("target", "The target, and where the line differs from it", "error", "fill", "true error", 0.45)
NUMBERS = Part("numbers", "Each point's number", "muted")
_COMMON = point_stage.POINTS, point_stage.GRID, LINE, WEIGHTS, MISTAKE, TITLE_WITH_ANSWER
STAGE = stage_picture(*_COMMON, UPDATE, MARGIN, RADIUS, CLASH, NUMBERS, point_stage.FLIPPED, point_stage.SELECTION)
TARGET_STAGE = stage_picture(*_COMMON, TARGET)

MOST_NUMBERED = 16  # points
HEIGHT_FOR_LARGE_LABELS = 320  # design pixels

_arrow_divisor = lru_cache(2)(plane.arrow_divisor)


def show_perceptron(card: Card, result: PerceptronResult | OrdersResult, t: float, gestures: MistakesGestures) -> None:
    trace = result.trace
    title = wording.perceptron_title(trace, math.ceil(t))
    if isinstance(result, OrdersResult):
        title = f"Trial {result.scene.trial:,}. {title}"
    note = f"{wording.perceptron_note(trace)} {point_stage.data_note(trace.data, keyed=True)}".strip()
    card.set_texts(title, note, gestures.editor.hint(trace.data))
    card.plot.display(point_stage.blank_axes(trace.data), _paint, trace, None, t, gestures, gestures.state)


def show_targets(card: Card, result: TargetsResult, t: float, gestures: MistakesGestures) -> None:
    trace, target = result.trace, result.run.target
    title = wording.targets_title(result.run, result.scene.trial, math.ceil(t))
    card.set_texts(title, "Each update is on a wrong point, chosen at random.")
    card.plot.display(point_stage.blank_axes(trace.data), _paint, trace, target, t, gestures, gestures.state)


def _legend(trace: PerceptronTrace, has_target: bool) -> list[Part]:
    entries = [*label_entries(trace.data), MISTAKE if trace.data.planar else MISTAKE._replace(label="wrong now")]
    if has_target:
        entries.append(TARGET)
    return entries


def _paint(
    whole: Canvas, trace: PerceptronTrace, target: Floats | None, t: float, gestures: MistakesGestures, state: object
) -> None:
    data, step, share = trace.data, math.ceil(t), eased(t, 0.35)
    canvas = with_legend(whole.in_pixels(), data, _legend(trace, target is not None))
    size = min(point_stage.marker_size(canvas, data.rows), max(12, canvas.height / 20))
    style: Style = "title" if canvas.height > HEIGHT_FOR_LARGE_LABELS else "strong"
    if data.planar:
        line = plane.predicting_line(trace, plane.weights_during_update(trace, step, share))
        _paint_line(canvas, line, target, trace)
    if plane.about_origin(trace):
        _paint_radius_and_margin(canvas, trace, style)
    if trace.ending == "inseparable":
        _paint_clash(canvas, trace, size)
    rows = point_stage.drawn_rows(data)
    wrong = np.array([trace.row(step)] if step else [], np.int64) if data.planar else trace.wrong(step)
    crowded = len(wrong) > point_stage.CROWDED
    if crowded:
        point_stage.mark_mistakes(canvas, data, np.intersect1d(wrong, rows), size, 3, MISTAKE)
    point_stage.draw_points(canvas, data, size, rows)
    if not crowded:
        point_stage.mark_mistakes(canvas, data, wrong, size, 6 + 0.4 * size if data.planar else 5, MISTAKE)
    has_weights = step > 0 or trace.start.any()
    if data.width == 2 and has_weights and (arrows := plane.arrows(trace, step, share, _arrow_divisor(trace))):
        _paint_arrows(canvas, trace, arrows, step, style)
    if target is None:
        if data.rows <= MOST_NUMBERED:
            with canvas.part(NUMBERS):
                for row in range(data.rows):
                    place = data.across.item(row), data.up.item(row)
                    gap = 0.65 * size + (9 if row in wrong and canvas.shows(MISTAKE) else 3)
                    canvas.label(*place, f"{data.row_number(row):,}", NUMBERS.role, "small", gap)
        gestures.editor.attach(canvas, data, size=lambda row: size)


def _paint_line(canvas: Canvas, line: Floats, target: Floats | None, trace: PerceptronTrace) -> None:
    view = trace.data.view
    with canvas.part(LINE):
        _fill(canvas, plane.region(view, line), "positive", 0.11)
        _fill(canvas, plane.region(view, -line), "negative", 0.11)
    if target is not None:
        with canvas.part(TARGET):
            for direction in (1, -1):
                _fill(canvas, plane.region(view, direction * line, -direction * target), TARGET.role, TARGET.alpha)
            ends = plane.boundary(view, target)
            canvas.line(ends[:, 0], ends[:, 1], "ink", 2, label="target", at=0.15)
    with canvas.part(LINE):
        ends = plane.boundary(view, line)
        canvas.line(ends[:, 0], ends[:, 1], LINE.role, 3.2)


def _fill(canvas: Canvas, corners: Floats, role: Role, alpha: float) -> None:
    if len(corners):
        canvas.polygon(corners[:, 0], corners[:, 1], role, alpha)


def _paint_radius_and_margin(canvas: Canvas, trace: PerceptronTrace, style: Style) -> None:
    radius, margin = trace.separation.radius, trace.separation.margin
    if not radius:
        return
    with canvas.part(RADIUS):
        canvas.disc(0, 0, radius, edge=RADIUS.role, width=2.6 if canvas.lights(RADIUS) else 1.8, dash="dotted")
        rim = plane.emptiest_on_circle(trace)
        canvas.dots(0, 0, RADIUS.role, 8)
        if rim is not None:
            if canvas.lights(RADIUS):
                canvas.arrow((0, 0), rim, RADIUS.role, 2)
            canvas.label(rim[0], rim[1], f"radius R = {decimal(radius)}", RADIUS.role, style, 4)
    if margin:
        corners, tip = plane.margin_band(trace)
        with canvas.part(MARGIN):
            _fill(canvas, corners, MARGIN.role, 0.13)
            if canvas.lights(MARGIN) or not canvas.shows(LINE):
                ends = plane.boundary(trace.data.view, np.append(tip, 0))
                canvas.line(ends[:, 0], ends[:, 1], MARGIN.role, 1.6, "dashed")
            foot = plane.margin_arrow_foot(trace)
            canvas.arrow(foot, foot + tip, MARGIN.role, 2)
            text = f"margin γ = {decimal(margin)}"
            if canvas.lights(MARGIN):
                text += ", along u"
            canvas.label(*plane.margin_label_place(trace), text, MARGIN.role, style, 6)


def _paint_clash(canvas: Canvas, trace: PerceptronTrace, size: float) -> None:
    data, rows = trace.data, trace.separation.clash
    assert rows is not None
    with canvas.part(CLASH):
        if trace.offset and data.width == 2:
            groups: tuple[tuple[Role, int], ...] = ("positive", 1), ("negative", -1)
            for role, label in groups:
                if len(some := rows[data.y[rows] == label]) > 1:
                    canvas.polygon(data.across[some], data.up[some], role, 0.2, role, 2.4)
        point_stage.surround(canvas, data.across[rows], data.up[rows], data.y[rows] > 0, size + 18, "ink", False)


def _paint_arrows(canvas: Canvas, trace: PerceptronTrace, arrows: plane.UpdateArrows, step: int, style: Style) -> None:
    foot, before, now, after, divisor = arrows
    if divisor and step:
        row = trace.row(step)
        role: Role = "positive" if trace.data.y[row] > 0 else "negative"
        with canvas.part(UPDATE):
            canvas.arrow(foot, before, UPDATE.role, 2.4)
            canvas.arrow(before, after, role, 2.4, "dashed")
            middle = (before + after) / 2
            canvas.label(middle[0], middle[1], wording.update_label(trace, step), role, "strong", 5)
    with canvas.part(WEIGHTS):
        canvas.arrow(foot, now, WEIGHTS.role, 4.5)
        gap = 16 if step == 1 else 6  # the first w ends on its point, inside the rim
        canvas.label(now[0], now[1], wording.arrow_label(divisor), WEIGHTS.role, style, gap)
