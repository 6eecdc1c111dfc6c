"""The stage: the target above the examples, and below them the literals and the harm that each can do."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from shatterlab.engine.lab import Bools, Floats, Ints
from shatterlab.engine.labs.conjunctions import notation, wording
from shatterlab.engine.labs.conjunctions.result import BitTableResult, ConjunctionsResult, RandomBitsResult
from shatterlab.engine.labs.conjunctions.strikes import Strikes, TrialStrikes
from shatterlab.engine.text import words
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.spot import Spot
from shatterlab.gui.widgets.theme import Role

from .board import Board, Lane, lay_out
from .rows import Arrival, arrival, paint_examples


def paint_trial(canvas: Canvas, result: RandomBitsResult, now: Arrival, concealed: bool) -> Board:
    scene, strikes = result.scene, result.strikes
    lanes = list(filter(canvas.shows, ("variables", "target", "chances", "examples", "literals", "harms")))
    board = lay_out(canvas.width, canvas.height, scene.n, scene.monotone, lanes)
    with canvas.part("variables", "The variables"):
        _paint_variables(canvas, board, strikes.target if canvas.shows("target") and not concealed else None)
    with canvas.part("target", "The target"):
        if concealed:
            board.remark(canvas, board.target.middle, "target hidden")
        else:
            _paint_target(canvas, board, strikes)
    with canvas.part("chances", "Each bit's chance q"):
        _paint_chances(canvas, board, scene.chances)
    _paint_learner(canvas, board, result, now)
    if not concealed:
        _paint_harms(canvas, board, strikes, now)
    elif board.harms.height:
        canvas.text(canvas.width / 2, board.harms.middle, "The literals' harms would give the target away", "muted")
    return board


def paint_table(canvas: Canvas, result: BitTableResult, t: float) -> None:
    scene, strikes, now = result.scene, result.strikes, arrival(result.strikes, t)
    names = strikes.data.features
    own_names = any(name != f"x{number}" for number, name in enumerate(names, 1))
    lanes = ["variables", *filter(canvas.shows, ("examples", "literals")), *["columns"] * own_names]
    board = lay_out(canvas.width, canvas.height, scene.variables, scene.monotone, lanes, strikes.steps)
    with canvas.part("variables", "The variables"):
        _paint_variables(canvas, board, None)
        _paint_columns(canvas, board, names if own_names else ())
    _paint_learner(canvas, board, result, now)
    fates = Spot("literals", lambda x, y: wording.describe_column(scene, strikes, board.column_at(x) + 1, now.step))
    canvas.region(replace(fates, tab=False), canvas.rectangle(board.left, 0, board.right, canvas.height))


def _paint_learner(canvas: Canvas, board: Board, result: ConjunctionsResult, now: Arrival) -> None:
    paint_examples(canvas, board, result.scene, result.strikes, now)
    with canvas.part("literals", "The learner's literals"):
        _paint_literals(canvas, board, result.strikes, now)


def _paint_variables(canvas: Canvas, board: Board, target: Bools | None) -> None:
    """The head of each column. Where the target is on show, its literals take their variables' places."""
    lane = board.target
    if target is None:
        board.name(canvas, lane, "variable", "muted")
    if not board.named:
        every = next((stride for stride in (1, 2, 5, 10, 20) if stride * board.pitch >= 24), 50)
        for number in range(every, board.n + 1, every):
            canvas.text(board.centre(number - 1), board.numbers.middle, str(number), "muted")
        canvas.boxes(*board.cells(np.arange(board.n), lane), "density")
        return
    for column in range(board.n):
        if target is None or not target[:, column].any():
            canvas.box(*board.cell(column, lane), edge="neutral", width=1.2, dash="dashed", radius=6)
            canvas.text(board.centre(column), lane.middle, notation.literal(column + 1), "muted", size=board.name_size)


def _paint_columns(canvas: Canvas, board: Board, names: Sequence[str]) -> None:
    for column, name in enumerate(names if board.named else ()):
        # A one-hot feature is named "column = value", and its value has a line of its own.
        lines = name.split(" = ", 1)
        for rise, line in enumerate(reversed(lines)):
            x, y = board.centre(column), board.numbers.bottom - 2 - 19 * rise
            canvas.text(x, y, line, anchor=(0.5, 1), width=board.pitch - 3, lines=3 - len(lines))


def _paint_target(canvas: Canvas, board: Board, strikes: TrialStrikes) -> None:
    target, lane = strikes.target, board.target
    wanted = np.flatnonzero(target.any(axis=0))
    canvas.boxes(*board.cells(wanted, Lane(lane.middle, board.literals[0].top)), "neutral", 0.14)
    board.name(canvas, lane, "target f")
    board.remark(canvas, lane.middle, wording.how_often_true(strikes.mass))
    if not board.named:
        board.name(canvas, board.numbers, "variable", "muted")
        halves = Lane(lane.top, lane.middle), Lane(lane.middle, lane.bottom)
        for literals, half in zip(target, halves if len(board.literals) == 2 else (lane,), strict=False):
            canvas.boxes(*board.cells(np.flatnonzero(literals), half), "ink")
        return
    for column in wanted.tolist():
        plain, negated = target[:, column]
        name = "both" if plain and negated else notation.literal(-column - 1 if negated else column + 1)
        _paint_chip(canvas, board, column, lane, name, "ink")


def _paint_chances(canvas: Canvas, board: Board, chances: tuple[float, ...]) -> None:
    if not (lane := board.chances).height:
        return
    left, _, right, _ = cells = board.cells(np.arange(board.n), lane)
    level = lane.bottom - lane.height * np.array(chances)
    canvas.boxes(*cells, "accent", 0.06)
    canvas.boxes(left, level, right, lane.bottom, "accent", 0.2)
    board.name(canvas, lane, "q", "accent")
    board.remark(canvas, lane.middle, "chance of 1")
    if not board.named:
        canvas.boxes(left, level - 1, right, level + 1, "accent")
        return
    size = min(18, board.name_size) if board.pitch >= 90 else None
    for column, q in enumerate(chances):
        ways = [f"{q:g}", *(f"≈{round(q, digits):g}" for digits in (3, 2, 1))]
        canvas.text(board.centre(column), lane.middle, _fitting(ways, board.pitch * 15 / (size or 15)), size=size)


def _paint_literals(canvas: Canvas, board: Board, strikes: Strikes, now: Arrival) -> None:
    cut, start, half = max(0.0, 1.5 * now.struck - 0.5), board.examples.bottom, min(2.0, board.pitch / 5)
    for struck, lane in zip(strikes.struck, board.literals, strict=False):
        beams = board.centres(np.flatnonzero((struck == now.step) & (struck > 0)))
        if len(beams) and canvas.shows("examples"):
            reach = start + (lane.top - start) * min(1.0, 3 * now.struck)
            canvas.boxes(beams - half, start, beams + half, reach, "error")
    for negated, lane in enumerate(board.literals):
        struck = strikes.struck[negated]
        held = (struck > now.step) | ((struck == now.step) & (cut == 0))
        fresh = (struck == now.step) & ~held
        if not board.named:
            board.name(canvas, lane, f"h has {'¬' * negated}x", "hypothesis")
            canvas.boxes(*board.cells(np.flatnonzero(~held), lane), "density", 0.6)
            canvas.boxes(*board.cells(np.flatnonzero(held), lane), "hypothesis")
            shrunk = Lane(lane.top + lane.height * 0.36 * cut, lane.bottom - lane.height * 0.36 * cut)
            canvas.boxes(*board.cells(np.flatnonzero(fresh), shrunk), "error")
            continue
        names = [notation.literal(-number if negated else number) for number in range(1, board.n + 1)]
        for column in np.flatnonzero(held).tolist():
            _paint_chip(canvas, board, column, lane, names[column], "hypothesis")
        _paint_struck(canvas, board, lane, names, np.flatnonzero(~held & ~fresh), None)
        _paint_struck(canvas, board, lane, names, np.flatnonzero(fresh), cut)
    both = Lane(board.literals[0].top, board.literals[-1].bottom)
    if board.named:
        board.name(canvas, both, "learned h", "hypothesis")
    left = int(strikes.held(now.step if cut else now.step - 1).sum())
    board.remark(canvas, both.middle, words.count(left, "literal") + " left" * board.spacious, "hypothesis")


def _paint_harms(canvas: Canvas, board: Board, strikes: TrialStrikes, now: Arrival) -> None:
    lane = board.harms
    labelled = board.named and lane.height >= 56
    low, high = strikes.threshold / 8, max(strikes.threshold * 5, strikes.mass)
    size = min(18, board.name_size) if board.pitch >= 110 and len(board.literals) == 1 else None
    base, tall = lane.bottom - 1, lane.height - (24 if labelled else 4)

    def heights(harms: ArrayLike) -> Floats:
        shares: Floats = np.log(np.maximum(harms, low) / low) / math.log(high / low)
        return np.maximum(tall * shares, 2)

    level = base - float(heights(strikes.threshold))
    presence = np.where(strikes.struck == now.step, 1 - now.struck, strikes.struck > now.step) * (strikes.struck > 0)
    # Until the first positive example both literals of a variable are held, and share its column.
    paired = (presence[0] > 0) & (presence[1] > 0)

    def paint_bars(chosen: Bools, role: Role) -> None:
        for negated in range(len(board.literals)):
            left, _, right, _ = board.cells(np.arange(board.n), lane)
            half = paired * ((right - left) / 2 + board.gap / 8)
            left, right = left + half * negated, right - half * (1 - negated)
            tops = base - heights(strikes.harm[negated]) * presence[negated] * (strikes.harm[negated] > 0)
            if (seen := (tops < base) & chosen[negated]).any():
                canvas.boxes(left[seen], tops[seen], right[seen], base, role)
            for column in np.flatnonzero((presence[negated] == 1) & chosen[negated]).tolist() if labelled else ():
                texts = [words.decimal(strikes.harm[negated, column], digits) for digits in (3, 2)]
                text = _fitting(texts, right[column] - left[column] + board.gap / (1 + 3 * paired[column]))
                crossed = canvas.shows("threshold") and level - 1 < tops[column] < level + 21
                foot = level - 1 if crossed else tops[column]
                canvas.text((left[column] + right[column]) / 2, foot, text, role, anchor=(0.5, 1), size=size)

    # Until a slide has said what bad means, all the bars look alike.
    bad = strikes.bad & canvas.shows("bad")
    with canvas.part("harms", "Each literal's harm p(z)"):
        paint_bars(~bad, "neutral")
        canvas.segments(board.left, base, board.right, base, "neutral", 1.2)
        canvas.text(board.left - 8, base, "harm p(z)", "ink", "strong", (1, 1), (0, -19))
        canvas.text(board.left - 8, base, "log scale", "muted", anchor=(1, 1))
    with canvas.part("bad", "The bad literals"):
        paint_bars(bad, "error")
    with canvas.part("threshold", "The harm above which a literal is bad"):
        canvas.segments(board.left, level, board.right + 6, level, "bound", 2, "dashed")
        rule = f"ε/{'2' * (len(board.literals) - 1)}n = " * board.spacious + words.decimal(
            strikes.threshold, 2 + board.spacious
        )
        board.remark(canvas, min(level, base - 22), f"bad above\n{rule}", "bound")


def _fitting(numbers: list[str], room: float) -> str:
    """The first way to write a number that fits a column, without its leading zero if need be."""
    ways = (way for number in numbers for way in (number, number.replace("0.", ".")))
    return next((way for way in ways if Canvas.text_width(way) <= room - 1), "")


def _paint_chip(canvas: Canvas, board: Board, column: int, lane: Lane, name: str, role: Role) -> None:
    canvas.box(*board.cell(column, lane), role, radius=6)
    canvas.text(board.centre(column), lane.middle, name, "card", "strong", size=board.name_size)


def _paint_struck(canvas: Canvas, board: Board, lane: Lane, names: list[str], columns: Ints, cut: float | None) -> None:
    """`cut` is how far the strokes have come, for literals that this step strikes out."""
    if not len(columns):
        return
    fresh, widths = cut is not None, []
    for column in columns.tolist():
        canvas.box(*board.cell(column, lane), "card", edge="error" if fresh else "grid", width=1.4, radius=6)
        if fresh:
            canvas.box(*board.cell(column, lane), "error", 0.4, radius=6)
        role: Role = "ink" if fresh else "muted"
        widths.append(canvas.text(board.centre(column), lane.middle, names[column], role, size=board.name_size).width())
    centres, half = board.centres(columns), np.array(widths) / 2 + 2
    end, rise = 1 if cut is None else 2 * cut - 1, lane.height * 0.24
    strokes = centres - half, lane.middle + rise, centres + half * end, lane.middle - rise * end
    canvas.segments(*strokes, "ink" if fresh else "neutral", 1.6)
