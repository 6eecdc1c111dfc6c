"""The stage around the examples: the target above them, and below them the literals and the harm that each can do."""

import math

import numpy as np
from numpy.typing import ArrayLike

from shatterlab.engine.lab import Floats, Ints
from shatterlab.engine.labs.conjunctions import notation
from shatterlab.engine.labs.conjunctions.strikes import TrialStrikes
from shatterlab.engine.text import words
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.widgets.theme import Role

from .board import Board, Lane
from .rows import Arrival


def paint_target(canvas: Canvas, board: Board, strikes: TrialStrikes, concealed: bool) -> None:
    target, lane = strikes.target & (not concealed), board.target
    wanted = np.flatnonzero(target.any(axis=0))
    canvas.boxes(*board.cells(wanted, Lane(lane.middle, board.literals[0].top)), "neutral", 0.14)
    board.name(canvas, lane, "target f")
    mass = "rarely true" if 0 < strikes.mass < 0.001 else f"{words.percent(strikes.mass, 2)} true"
    mass = "mostly true" if 0.999 < strikes.mass < 1 else mass
    canvas.text(board.right + 10, lane.middle, "hidden" if concealed else mass, "muted", anchor=(0, 0.5))
    if not board.named:
        every = next((stride for stride in (1, 2, 5, 10, 20) if stride * board.pitch >= 24), 50)
        for number in range(every, board.n + 1, every):
            canvas.text(board.centre(number - 1), board.numbers.middle, str(number), "muted")
        board.name(canvas, board.numbers, "variable", "muted")
        canvas.boxes(*board.cells(np.arange(board.n), lane), "density")
        halves = Lane(lane.top, lane.middle), Lane(lane.middle, lane.bottom)
        for literals, half in zip(target, halves if len(board.literals) == 2 else (lane,), strict=False):
            canvas.boxes(*board.cells(np.flatnonzero(literals), half), "ink")
        return
    for column in range(board.n):
        plain, negated = target[:, column]
        name = "both" if plain and negated else notation.literal(-column - 1 if negated else column + 1)
        if plain or negated:
            _paint_chip(canvas, board, column, lane, name, "ink")
        else:
            canvas.box(*board.cell(column, lane), edge="neutral", width=1.2, dash="dashed", radius=6)
            canvas.text(board.centre(column), lane.middle, name, "muted", size=board.name_size)


def paint_chances(canvas: Canvas, board: Board, chances: tuple[float, ...]) -> None:
    if not (lane := board.chances).height:
        return
    left, _, right, _ = cells = board.cells(np.arange(board.n), lane)
    level = lane.bottom - lane.height * np.array(chances)
    canvas.boxes(*cells, "accent", 0.06)
    canvas.boxes(left, level, right, lane.bottom, "accent", 0.2)
    board.name(canvas, lane, "q", "accent")
    canvas.text(board.right + 10, lane.middle, "chance of 1", "muted", anchor=(0, 0.5))
    if not board.named:
        canvas.boxes(left, level - 1, right, level + 1, "accent")
        return
    for column, q in enumerate(chances):
        canvas.text(board.centre(column), lane.middle, _fitting([f"{q:g}", f"≈{round(q, 1):g}"], board.pitch))


def paint_literals(canvas: Canvas, board: Board, strikes: TrialStrikes, now: Arrival) -> None:
    cut, start, half = max(0.0, 1.5 * now.struck - 0.5), board.examples.bottom, min(2.0, board.pitch / 5)
    for struck, lane in zip(strikes.struck, board.literals, strict=False):
        beams = board.centres(np.flatnonzero((struck == now.step) & (struck > 0)))
        if len(beams):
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
    canvas.text(board.right + 10, both.middle, f"{left} left", "hypothesis", "strong", (0, 0.5))


def paint_harms(canvas: Canvas, board: Board, strikes: TrialStrikes, now: Arrival) -> None:
    lane = board.harms
    labelled = board.named and lane.height >= 56
    low, high = strikes.threshold / 8, max(strikes.threshold * 5, strikes.mass)
    base, tall = lane.bottom - 1, lane.height - (20 if labelled else 4)

    def heights(harms: ArrayLike) -> Floats:
        shares: Floats = np.log(np.maximum(harms, low) / low) / math.log(high / low)
        return np.maximum(tall * shares, 2)

    level = base - float(heights(strikes.threshold))
    presence = np.where(strikes.struck == now.step, 1 - now.struck, strikes.struck > now.step) * (strikes.struck > 0)
    # Until the first positive example both literals of a variable are held, and share its column.
    paired = (presence[0] > 0) & (presence[1] > 0)
    for negated in range(len(board.literals)):
        left, _, right, _ = board.cells(np.arange(board.n), lane)
        half = paired * ((right - left) / 2 + board.gap / 8)
        left, right = left + half * negated, right - half * (1 - negated)
        tops = base - heights(strikes.harm[negated]) * presence[negated] * (strikes.harm[negated] > 0)
        roles: dict[Role, bool] = {"error": True, "neutral": False}
        for role, bad in roles.items():
            chosen = (tops < base) & (strikes.bad[negated] == bad)
            if chosen.any():
                canvas.boxes(left[chosen], tops[chosen], right[chosen], base, role)
        for column in np.flatnonzero(presence[negated] == 1).tolist() if labelled else ():
            texts = [words.decimal(strikes.harm[negated, column], digits) for digits in (3, 2)]
            text = _fitting(texts, board.pitch / (1 + paired[column]))
            role = "error" if strikes.bad[negated, column] else "muted"
            foot = level - 1 if level - 1 < tops[column] < level + 18 else tops[column]  # not on the threshold's line
            canvas.text((left[column] + right[column]) / 2, foot, text, role, anchor=(0.5, 1))
    canvas.segments(board.left, base, board.right, base, "neutral", 1.2)
    canvas.segments(board.left, level, board.right + 6, level, "bound", 2, "dashed")
    rule = f"bad > ε/{'2' * (len(board.literals) - 1)}n\n= {words.decimal(strikes.threshold, 2)}"
    canvas.text(board.right + 10, min(level, base - 19), rule, "bound", "strong", (0, 0.5))
    canvas.text(board.left - 8, base, "p(z)", "ink", "strong", (1, 1), (0, -19))
    canvas.text(board.left - 8, base, "log scale", "muted", anchor=(1, 1))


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
