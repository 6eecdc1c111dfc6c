"""The stage: the target above the examples, and below them the literals and the harm that each can do."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from shatterlab.engine.lab import Bools, Floats, Ints
from shatterlab.engine.labs.conjunctions import notation, wording
from shatterlab.engine.labs.conjunctions.history import EliminationHistory, TrialHistory
from shatterlab.engine.labs.conjunctions.result import BitTableResult, ConjunctionsResult, RandomBitsResult
from shatterlab.engine.labs.conjunctions.table import TableHistory
from shatterlab.engine.text import words
from shatterlab.engine.text.formula_text import with_formulas
from shatterlab.gui.plotting import Canvas, Spot
from shatterlab.gui.widgets.theme import SMALLEST_TEXT, Role

from .layout import BitLayout, Lane, lay_out
from .parts import BAD, CHANCES, EXAMPLES, HARMS, LITERALS, STAGE, TARGET, THRESHOLD, VARIABLES
from .rows import StepProgress, paint_examples, step_progress


def paint_trial(canvas: Canvas, result: RandomBitsResult, now: StepProgress) -> BitLayout:
    scene, history = result.scene, result.history
    # A hidden answer keeps its room, so that nothing moves when it is revealed.
    lanes = [part for part in STAGE.parts if canvas.shows(part) or canvas.conceals(part)]
    layout = lay_out(canvas.width, canvas.height, scene.n, scene.monotone, lanes)
    with canvas.part(VARIABLES):
        _paint_variables(canvas, layout, history, history.target if canvas.shows(TARGET) else None)
    with canvas.part(TARGET):
        _paint_target(canvas, layout, history)
    with canvas.part(CHANCES):
        _paint_chances(canvas, layout, scene.chances)
    _paint_learner(canvas, layout, result, now)
    _paint_harms(canvas, layout, history, now)
    if canvas.conceals(TARGET):
        layout.remark(canvas, layout.target.middle, "target hidden")
    if canvas.conceals(HARMS):
        canvas.text(canvas.width / 2, layout.harms.middle, "The literals' harms would give the target away", "muted")
    return layout


def paint_table(canvas: Canvas, result: BitTableResult, t: float) -> None:
    scene, history, now = result.scene, result.history, step_progress(result.history, t)
    lanes = [VARIABLES, *filter(canvas.shows, (EXAMPLES, LITERALS))]
    layout = lay_out(canvas.width, canvas.height, scene.variables, scene.monotone, lanes, False, history.steps)
    has_long_names = layout.named and not _names_fit(layout, history)
    if has_long_names:
        layout = lay_out(canvas.width, canvas.height, scene.variables, scene.monotone, lanes, True, history.steps)
    with canvas.part(VARIABLES):
        if has_long_names:
            _paint_columns(canvas, layout, history.data.features)
        else:
            _paint_variables(canvas, layout, history, None)
    _paint_learner(canvas, layout, result, now)
    status = Spot("literals", lambda x, y: wording.describe_column(scene, history, layout.column_at(x) + 1, now.step))
    canvas.hotspot(replace(status, tab=False), canvas.rectangle(layout.left, 0, layout.right, canvas.height))


def _paint_learner(canvas: Canvas, layout: BitLayout, result: ConjunctionsResult, now: StepProgress) -> None:
    paint_examples(canvas, layout, result.scene, result.history, now)
    with canvas.part(LITERALS):
        _paint_literals(canvas, layout, result.history, now)


def _names_fit(layout: BitLayout, history: EliminationHistory) -> bool:
    """Whether each literal's cell can hold its name. A table's may be too long."""
    if not isinstance(history, TableHistory):
        return True
    widest = max(Canvas.text_width(wording.literal_name(history, -n), "strong") for n in range(1, layout.n + 1))
    return widest * layout.name_size / SMALLEST_TEXT <= layout.pitch


def _paint_variables(canvas: Canvas, layout: BitLayout, history: EliminationHistory, target: Bools | None) -> None:
    """The head of each column. Where the target is on show, its literals take their variables' places."""
    lane = layout.target
    if target is None:
        layout.name(canvas, lane, "variable", "muted")
    if not layout.named:
        every = next((stride for stride in (1, 2, 5, 10, 20) if stride * layout.pitch >= 24), 50)
        for number in range(every, layout.n + 1, every):
            canvas.text(layout.centre(number - 1), layout.numbers.middle, str(number), "muted")
        canvas.boxes(*layout.cells(np.arange(layout.n), lane), "density")
        return
    for column in range(layout.n):
        if target is None or not target[:, column].any():
            canvas.box(*layout.cell(column, lane), edge="neutral", width=1.2, dash="dashed", radius=6)
            name = wording.literal_name(history, column + 1)
            canvas.text(layout.centre(column), lane.middle, name, "muted", size=layout.name_size)


def _paint_columns(canvas: Canvas, layout: BitLayout, names: Sequence[str]) -> None:
    for column, name in enumerate(names if layout.named else ()):
        # A one-hot feature is named "column = value", and its value has a line of its own.
        lines = name.split(" = ", 1)
        for rise, line in enumerate(reversed(lines)):
            x, y = layout.centre(column), layout.target.bottom - 2 - 19 * rise
            canvas.text(x, y, line, anchor=(0.5, 1), width=layout.pitch - 3, lines=3 - len(lines))


def _paint_target(canvas: Canvas, layout: BitLayout, history: TrialHistory) -> None:
    target, lane = history.target, layout.target
    wanted = np.flatnonzero(target.any(axis=0))
    canvas.boxes(*layout.cells(wanted, Lane(lane.middle, layout.literals[0].top)), "neutral", 0.14)
    layout.name(canvas, lane, "target f")
    layout.remark(canvas, lane.middle, wording.how_often_true(history.mass))
    if not layout.named:
        layout.name(canvas, layout.numbers, "variable", "muted")
        halves = Lane(lane.top, lane.middle), Lane(lane.middle, lane.bottom)
        for literals, half in zip(target, halves if len(layout.literals) == 2 else (lane,), strict=False):
            canvas.boxes(*layout.cells(np.flatnonzero(literals), half), "ink")
        return
    for column in wanted.tolist():
        plain, negated = target[:, column]
        name = "both" if plain and negated else notation.literal(-column - 1 if negated else column + 1)
        _paint_chip(canvas, layout, column, lane, name, "ink")


def _paint_chances(canvas: Canvas, layout: BitLayout, chances: tuple[float, ...]) -> None:
    if not (lane := layout.chances).height:
        return
    left, _, right, _ = cells = layout.cells(np.arange(layout.n), lane)
    level = lane.bottom - lane.height * np.array(chances)
    canvas.boxes(*cells, "accent", 0.06)
    canvas.boxes(left, level, right, lane.bottom, "accent", 0.2)
    layout.name(canvas, lane, "q", "accent")
    layout.remark(canvas, lane.middle, "chance of 1")
    if not layout.named:
        canvas.boxes(left, level - 1, right, level + 1, "accent")
        return
    size = min(18, layout.name_size) if layout.pitch >= 90 else None
    for column, q in enumerate(chances):
        ways = [f"{q:g}", *(f"≈{round(q, digits):g}" for digits in (3, 2, 1))]
        canvas.text(layout.centre(column), lane.middle, _fitting(ways, layout.pitch * 15 / (size or 15)), size=size)


def _paint_literals(canvas: Canvas, layout: BitLayout, history: EliminationHistory, now: StepProgress) -> None:
    cut, start, half = max(0.0, 1.5 * now.struck - 0.5), layout.examples.bottom, min(2.0, layout.pitch / 5)
    for struck, lane in zip(history.struck, layout.literals, strict=False):
        beams = layout.centres(np.flatnonzero((struck == now.step) & (struck > 0)))
        if len(beams) and canvas.shows(EXAMPLES):
            reach = start + (lane.top - start) * min(1.0, 3 * now.struck)
            canvas.boxes(beams - half, start, beams + half, reach, "error")
    for negated, lane in enumerate(layout.literals):
        struck = history.struck[negated]
        held = (struck > now.step) | ((struck == now.step) & (cut == 0))
        fresh = (struck == now.step) & ~held
        if not layout.named:
            layout.name(canvas, lane, "h has ¬x" if negated else "h has x", "hypothesis")
            canvas.boxes(*layout.cells(np.flatnonzero(~held), lane), "density", 0.6)
            canvas.boxes(*layout.cells(np.flatnonzero(held), lane), "hypothesis")
            shrunk = Lane(lane.top + lane.height * 0.36 * cut, lane.bottom - lane.height * 0.36 * cut)
            canvas.boxes(*layout.cells(np.flatnonzero(fresh), shrunk), "error")
            continue
        if _names_fit(layout, history):
            names = [wording.literal_name(history, -number if negated else number) for number in range(1, layout.n + 1)]
        else:  # they stand over their columns
            names = ["is 0" if negated else "is 1"] * layout.n
        for column in np.flatnonzero(held).tolist():
            _paint_chip(canvas, layout, column, lane, names[column], "hypothesis")
        _paint_struck(canvas, layout, lane, names, np.flatnonzero(~held & ~fresh), None)
        _paint_struck(canvas, layout, lane, names, np.flatnonzero(fresh), cut)
    both = Lane(layout.literals[0].top, layout.literals[-1].bottom)
    if layout.named:
        layout.name(canvas, both, "learned h", "hypothesis")
    count = words.count(int(history.held(now.step if cut else now.step - 1).sum()), "literal")
    layout.remark(canvas, both.middle, f"{count} left" if layout.spacious else count, LITERALS.role)


def _paint_harms(canvas: Canvas, layout: BitLayout, history: TrialHistory, now: StepProgress) -> None:
    lane = layout.harms
    labelled = layout.named and lane.height >= 56
    low, high = history.threshold / 8, max(history.threshold * 5, history.mass)
    size = min(18, layout.name_size) if layout.pitch >= 110 and len(layout.literals) == 1 else None
    base, tall = lane.bottom - 1, lane.height - (24 if labelled else 4)

    def heights(harms: ArrayLike) -> Floats:
        shares: Floats = np.log(np.maximum(harms, low) / low) / math.log(high / low)
        return np.maximum(tall * shares, 2)

    level = base - float(heights(history.threshold))
    # How much of each bar stands: it sinks as its literal is struck out.
    presence = np.where(history.struck == now.step, 1 - now.struck, history.struck > now.step)
    presence[history.struck == 0] = 0
    # Until the first positive example both literals of a variable are held, and share its column.
    paired = (presence[0] > 0) & (presence[1] > 0)

    def paint_bars(chosen: Bools, role: Role) -> None:
        for negated in range(len(layout.literals)):
            left, _, right, _ = layout.cells(np.arange(layout.n), lane)
            half = np.where(paired, (right - left) / 2 + layout.gap / 8, 0)
            left, right = (left + half, right) if negated else (left, right - half)
            tops = base - np.where(history.harm[negated] > 0, heights(history.harm[negated]) * presence[negated], 0)
            if (seen := (tops < base) & chosen[negated]).any():
                canvas.boxes(left[seen], tops[seen], right[seen], base, role)
            for column in np.flatnonzero((presence[negated] == 1) & chosen[negated]).tolist() if labelled else ():
                texts = [words.decimal(history.harm[negated, column], digits) for digits in (3, 2)]
                room = right[column] - left[column] + (layout.gap / 4 if paired[column] else layout.gap)
                text = _fitting(texts, room)
                crossed = canvas.shows(THRESHOLD) and level - 1 < tops[column] < level + 21
                foot = level - 1 if crossed else tops[column]
                canvas.text((left[column] + right[column]) / 2, foot, text, role, anchor=(0.5, 1), size=size)

    # Until a slide has said what bad means, all the bars look alike.
    bad = history.bad & canvas.shows(BAD)
    with canvas.part(HARMS):
        paint_bars(~bad, HARMS.role)
        canvas.segments(layout.left, base, layout.right, base, "neutral", 1.2)
        canvas.text(layout.left - 8, base, "harm p(z)", "ink", "strong", (1, 1), (0, -19))
        canvas.text(layout.left - 8, base, "log scale", "muted", anchor=(1, 1))
    with canvas.part(BAD):
        paint_bars(bad, BAD.role)
    with canvas.part(THRESHOLD):
        canvas.segments(layout.left, level, layout.right + 6, level, THRESHOLD.role, 2, "dashed")
        rule = words.decimal(history.threshold, 2)
        if layout.spacious:
            share = r"$\varepsilon/n$ = " if len(layout.literals) == 1 else r"$\varepsilon/(2n)$ = "
            rule = with_formulas(share) + words.decimal(history.threshold)
        layout.remark(canvas, min(level, base - 22), "bad above\n" + rule, THRESHOLD.role)


def _fitting(numbers: list[str], room: float) -> str:
    """The first way to write a number that fits a column, without its leading zero if need be."""
    ways = (way for number in numbers for way in (number, number.replace("0.", ".")))
    return next((way for way in ways if Canvas.text_width(way) <= room - 1), "")


def _paint_chip(canvas: Canvas, layout: BitLayout, column: int, lane: Lane, name: str, role: Role) -> None:
    canvas.box(*layout.cell(column, lane), role, radius=6)
    canvas.text(layout.centre(column), lane.middle, name, "card", "strong", size=layout.name_size)


def _paint_struck(
    canvas: Canvas, layout: BitLayout, lane: Lane, names: list[str], columns: Ints, cut: float | None
) -> None:
    """`cut` is how far the strokes have come, for literals that this step strikes out."""
    if not len(columns):
        return
    fresh, widths = cut is not None, []
    for column in columns.tolist():
        canvas.box(*layout.cell(column, lane), "card", edge="error" if fresh else "grid", width=1.4, radius=6)
        if fresh:
            canvas.box(*layout.cell(column, lane), "error", 0.4, radius=6)
        role: Role = "ink" if fresh else "muted"
        written = canvas.text(layout.centre(column), lane.middle, names[column], role, size=layout.name_size)
        widths.append(written.width())
    centres, half = layout.centres(columns), np.array(widths) / 2 + 2
    end, rise = 1 if cut is None else 2 * cut - 1, lane.height * 0.24
    strokes = centres - half, lane.middle + rise, centres + half * end, lane.middle - rise * end
    canvas.segments(*strokes, "ink" if fresh else "neutral", 1.6)
