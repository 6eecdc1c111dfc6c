"""The points, their margin, and the support vectors with their multipliers."""

import math
from functools import partial

import numpy as np

from shatterlab.engine.data.dataset import Dataset
from shatterlab.engine.lab import Ints
from shatterlab.engine.labs.margins import geometry, wording
from shatterlab.engine.labs.margins.experiments import Refit
from shatterlab.engine.labs.margins.machine import Machine
from shatterlab.engine.labs.margins.result import MarginsResult
from shatterlab.engine.learners.hull_overlap import HullOverlap
from shatterlab.engine.text import words
from shatterlab.gui.bench.point_editor import PointEditor
from shatterlab.gui.charts import point_stage
from shatterlab.gui.charts.point_picture import label_entries, with_legend
from shatterlab.gui.plotting import TITLE_WITH_ANSWER, Canvas, Card, Part, Picture
from shatterlab.gui.plotting.motion import eased

from . import boundaries
from .boundaries import BAND, BEFORE, BOUNDARY, MARGIN, OTHERS, SIDES, SLACK, TURNED, DrawnMachine

SUPPORT = Part(
    "support", "The rims on the support vectors", "hypothesis", "rim", "support vector", gives_away="unless named"
)
MULTIPLIERS = Part("forces", "The multipliers α", "ink", "arrow", "multiplier α", gives_away="unless named")
MISTAKES = point_stage.MISTAKES._replace(gives_away="unless named")
LEFT_OUT = Part("left-out", "The point that is left out")
VERDICT = LEFT_OUT._replace(gives_away="unless named")
CLASH = Part("clash", "The points that cannot be separated", gives_away="unless named")
STAGE = Picture(
    "stage",
    "The points",
    (point_stage.POINTS, point_stage.FLIPPED, point_stage.SELECTION, SUPPORT, MISTAKES, LEFT_OUT, VERDICT,
     point_stage.GRID, TITLE_WITH_ANSWER),
)  # fmt: skip

MOST_ARROWS, MOST_VALUES = 60, 6  # support vectors that each show an arrow, and that each show their α
FEW_POINTS = 30  # more are drawn smaller
SIDE_FOR_VALUES = 200  # design pixels


def picture(result: MarginsResult) -> Picture:
    """The stage, with the parts that this kind of scene has."""
    parts = list(STAGE.parts)
    if result.findings.data.planar:
        parts += [BAND, BOUNDARY, SIDES, BEFORE, MULTIPLIERS]
        if result.scene.kernel == "linear":
            parts += [MARGIN, SLACK]
    if result.scene.c is None:
        parts.append(CLASH)
    if result.comparison:
        parts += [OTHERS, TURNED]
    return STAGE._replace(parts=tuple(parts))


def show(card: Card, result: MarginsResult, t: float, editor: PointEditor, hinted: bool) -> None:
    data = result.findings.data
    note = point_stage.data_note(data, keyed=True)
    if result.scene.standardise:
        note = f"{note} The features are standardised.".strip()
    title = wording.stage_title(result.scene, result.findings, math.ceil(t))
    card.set_texts(title, note, editor.hint(data) if hinted else "")
    card.plot.display(point_stage.blank_axes(data), _paint, result, t, editor, editor.state)


def _paint(whole: Canvas, result: MarginsResult, t: float, editor: PointEditor, editor_state: object) -> None:
    findings, data, step = result.findings, result.findings.data, math.ceil(t)
    canvas = with_legend(whole.in_pixels(), data, _legend(whole, result))
    size = point_stage.marker_size(canvas, data.rows) * (1 if data.rows <= FEW_POINTS else 0.8)
    before, after = findings.machine_at(max(step - 1, 0)), findings.machine_at(step)
    if before and after:
        machine = before.towards(after, eased(t, 0, 0.6))
        support = machine.support
        rim = 1.45 * size + (5 if len(support) <= MOST_ARROWS else 2)
        if data.planar:
            _paint_boundaries(canvas, result, machine, step)
            if 0 < len(support) <= MOST_ARROWS and (step or not result.comparison):
                _paint_multipliers(canvas, data, machine, rim / 2, valued=not step and len(support) <= MOST_VALUES)
        _paint_support(canvas, data, support, size, rim)
        wrong = np.flatnonzero(findings.wrong_at(step))
        point_stage.mark_mistakes(canvas, data, wrong, size, 0.35 * size + 2, MISTAKES)
    if result.comparison and not step:
        _paint_comparison(canvas, result, result.comparison)
    point_stage.draw_points(canvas, data, size)
    if findings.training.clash:
        _paint_clash(canvas, data, findings.training.clash, size, geometry.comparable(result.scene))
    if step:
        _paint_left_out(canvas, data, findings.refits[step - 1], size)
    tip = partial(wording.point_tip, findings, step) if canvas.shows(MULTIPLIERS) else None
    editor.attach(canvas, data, tip, lambda row: 1.3 * size)


def _shows_slack(canvas: Canvas, result: MarginsResult) -> bool:
    """Only on a slide that leaves out the multipliers' arrows, beside which it would be too much."""
    scene = result.scene
    straight = result.findings.data.planar and scene.kernel == "linear"
    return straight and scene.c is not None and not (canvas.shows(MULTIPLIERS) or canvas.conceals(MULTIPLIERS))


def _legend(canvas: Canvas, result: MarginsResult) -> list[Part]:
    """It depends on the scene and not on the answer, so that the picture holds still under a drag."""
    entries = label_entries(result.findings.data)
    if result.findings.data.planar:
        entries += [BAND, SUPPORT, SLACK if _shows_slack(canvas, result) else MULTIPLIERS]
    else:
        entries.append(SUPPORT)
    if result.scene.c is not None:
        entries.append(MISTAKES)
    return entries


def _paint_boundaries(canvas: Canvas, result: MarginsResult, machine: Machine, step: int) -> None:
    data, of_all_points = result.findings.data, result.findings.machine
    drawn = DrawnMachine(canvas, data, machine)
    drawn.paint()
    if of_all_points and machine is not of_all_points:
        DrawnMachine(canvas, data, of_all_points).paint_as_before()
    if drawn.linear and not step:
        if _shows_slack(canvas, result):
            boundaries.paint_slack(canvas, data, drawn.linear, result.findings.slacks)
        if machine.margin and _true_to_scale(result):
            boundaries.paint_margin(canvas, data, drawn.linear, f"γ = {words.decimal(machine.margin)}")


def _paint_comparison(canvas: Canvas, result: MarginsResult, comparison: geometry.OtherLines) -> None:
    boundaries.paint_comparison(canvas, comparison)
    if comparison.turned and comparison.margin and _true_to_scale(result):
        text = f"margin {words.decimal(comparison.margin)}"
        boundaries.paint_margin(canvas, result.findings.data, comparison.turned, text, TURNED, side=-1)


def _true_to_scale(result: MarginsResult) -> bool:
    return result.findings.data.equal_axes and not result.scene.standardise


def _paint_multipliers(canvas: Canvas, data: Dataset, machine: Machine, start: float, valued: bool) -> None:
    """An arrow's length is proportional to its α. It begins `start` pixels from its point."""
    rows, pixels = machine.support, canvas.in_pixels()
    alphas, few = machine.alphas[rows], len(rows) <= 2 * MOST_VALUES
    side = math.sqrt(canvas.width * canvas.height)
    longest = side / 5.5 if len(rows) <= MOST_VALUES else side / (10 if few else 20)
    directions = geometry.arrow_directions(machine, data, rows, canvas.width, canvas.height) * (1, -1)
    across, down = canvas.pixels(data.across[rows], data.up[rows])
    places = np.column_stack([across - canvas.rect.left(), down - canvas.rect.top()])
    with canvas.part(MULTIPLIERS):
        for place, direction, alpha in zip(places, directions, alphas.tolist(), strict=True):
            tail = place + start * direction
            pixels.arrow(tail, tail + direction * longest * alpha / alphas.max(), MULTIPLIERS.role, 3.5 if few else 1.6)
            if valued and min(canvas.width, canvas.height) >= SIDE_FOR_VALUES:
                pixels.label(place[0], place[1], f"α = {words.decimal(alpha)}", gap=start + 6)


def _paint_support(canvas: Canvas, data: Dataset, rows: Ints, size: float, rim: float) -> None:
    """A solid rim, since a thin outline marks the selected point."""
    x, y, positive = data.across[rows], data.up[rows], data.y[rows] > 0
    with canvas.part(SUPPORT):
        point_stage.surround(canvas, x, y, positive, rim, SUPPORT.role, filled=True)
        point_stage.surround(canvas, x, y, positive, 1.15 * size + 1, "card", filled=True)
        canvas.examples(x, y, positive, size)


def _paint_left_out(canvas: Canvas, data: Dataset, refit: Refit, size: float) -> None:
    x, y, positive = data.across.item(refit.row), data.up.item(refit.row), data.y[refit.row] > 0
    text = "left out"
    if canvas.shows(VERDICT):
        text += ": wrong" if refit.wrong else ": right"
    with canvas.part(LEFT_OUT):
        canvas.dots(x, y, "card", 0.62 * size, "circle" if positive else "square", edge=None)
        canvas.dots(x, y, "ink", 2 * size + 14, "diamond", "ink", 2, 0)
        canvas.label(x, y, text, style="title", gap=1.25 * size + 10)


def _paint_clash(canvas: Canvas, data: Dataset, clash: HullOverlap, size: float, joined: bool) -> None:
    """For a line, the segment or triangle of each label's points, and the place that lies in both."""
    rows = clash.rows
    point_stage.mark_mistakes(canvas, data, rows, size, 0.6 * size + 6, CLASH)
    if joined:
        plus = data.y[rows] > 0
        with canvas.part(CLASH):
            canvas.polygon(data.across[rows[plus]], data.up[rows[plus]], "positive", 0.15, "positive", 3)
            canvas.polygon(data.across[rows[~plus]], data.up[rows[~plus]], "negative", 0.15, "negative", 3)
            x, y = geometry.meeting_place(data, clash)
            canvas.dots(x, y, "ink", 18, "diamond")
            canvas.label(x, y, "clash", gap=12)
