"""The examples on the stage, as rows of bits that scroll upwards."""

import math
from typing import NamedTuple

import numpy as np

from shatterlab.engine.lab import Bools, Floats
from shatterlab.engine.labs.conjunctions import wording
from shatterlab.engine.labs.conjunctions.scene import ConjunctionsScene
from shatterlab.engine.labs.conjunctions.strikes import Strikes
from shatterlab.engine.labs.conjunctions.table import TableStrikes
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.motion import eased
from shatterlab.gui.widgets.theme import Role

from .board import Board, Lane

DIGITS = 13  # the least width of a column that holds a 0 or a 1


class Arrival(NamedTuple):
    """How far each part of a step's animation has come, from 0 to 1."""

    step: int
    scrolled: float
    written: float
    struck: float


def arrival(strikes: Strikes, t: float) -> Arrival:
    step = math.ceil(t)
    if strikes.is_mistake(step):
        return Arrival(step, eased(t, end=0.2), eased(t, 0.2, 0.45), eased(t, 0.5))
    return Arrival(step, eased(t, end=0.5), eased(t, 0.5), 1)


def in_view(board: Board, scene: ConjunctionsScene, strikes: Strikes, now: Arrival) -> list[tuple[int, Lane]]:
    """The steps whose examples can be seen, newest first, each with its lane."""
    fitting, scrolled = round(board.examples.height / board.row_height - 0.4), now.scrolled
    earlier = list(range(now.step - 1, max(0, now.step - 1 - fitting), -1))
    if scene.only_mistakes:
        earlier = strikes.mistakes[: strikes.mistakes_by(now.step - 1)][::-1][:fitting].tolist()
        scrolled = scrolled if strikes.is_mistake(now.step - 1) else 1
    ages = [(now.step, 0.0)] * (now.step > 0) + [(step, age + scrolled) for age, step in enumerate(earlier)]
    ages = [(step, age) for step, age in ages if age <= fitting - 0.5]
    # The row that proves that nothing fits stays in view, in the place of the oldest.
    proof = strikes.clashing(now.step)[:1].tolist() if isinstance(strikes, TableStrikes) else []
    if proof and len(ages) > 1 and proof[0] < ages[-1][0]:
        ages = [*ages[:-1], (proof[0], ages[-1][1])]
    bottoms = ((step, board.examples.bottom - age * board.row_height) for step, age in ages)
    return [(step, Lane(bottom - board.row_height + 3, bottom)) for step, bottom in bottoms]


def paint_examples(canvas: Canvas, board: Board, scene: ConjunctionsScene, strikes: Strikes, now: Arrival) -> None:
    with canvas.part("examples", "The examples"):
        whole = _paint_rows(canvas, board, scene, strikes, now)
    for step, lane in whole:
        _paint_label(canvas, board, strikes, step, lane, now)


def _paint_rows(
    canvas: Canvas, board: Board, scene: ConjunctionsScene, strikes: Strikes, now: Arrival
) -> list[tuple[int, Lane]]:
    """Returns the rows that are written whole."""
    if not now.step:
        invitation = "Examples will arrive here" if strikes.steps else "No examples: raise m, or type one"
        canvas.text((board.left + board.right) / 2, board.examples.middle, invitation, "muted", "body")
        return []
    rows = in_view(board, scene, strikes, now)
    if (leaving := (board.examples.top - rows[-1][1].top) / board.row_height) > 0.1 and len(rows) > 1:
        with canvas.clipped(opacity=max(0.0, 1 - 2 * leaving)):
            _paint_cells(canvas, board, strikes, [rows.pop()], now)
    written, striking = _paint_cells(canvas, board, strikes, rows, now)
    for (step, lane), shown, strong in zip(rows, written.sum(axis=1).tolist(), striking.tolist(), strict=True):
        if shown:
            _paint_words(canvas, board, strikes, step, lane, strong[:shown], newest=step == now.step)
    return [row for row, shown in zip(rows, written, strict=True) if shown.all()]


def _paint_cells(
    canvas: Canvas, board: Board, strikes: Strikes, rows: list[tuple[int, Lane]], now: Arrival
) -> tuple[Bools, Bools]:
    """Returns which of the rows' bits are written by now, and which have struck out a literal."""
    steps, (tops, bottoms) = np.array([step for step, _ in rows]), np.array([lane for _, lane in rows]).T
    bits, positive, older = strikes.bits[steps - 1], strikes.positive[steps - 1, None], (steps < now.step)[:, None]
    written = older | (np.arange(board.n) < board.n * now.written)
    striking = written & (older | (now.struck > 0)) & (strikes.struck[:, None] == steps[:, None]).any(axis=0)
    striking &= canvas.shows("literals")
    digits = board.pitch >= DIGITS

    def fill(cells: Bools, role: Role, alpha: float, tops: Floats = tops) -> None:
        row, column = np.nonzero(cells)
        if len(row):
            left, _, right, _ = board.cells(column, board.examples)
            canvas.boxes(left, tops[row], right, bottoms[row], role, alpha)

    plain = written & ~striking if digits else written
    fill(plain & positive & bits, "positive", 0.3 if digits else 0.9)
    fill(plain & positive & ~bits, "positive", 0.12)
    fill(plain & ~positive & bits, "neutral", 0.22 if digits else 0.55)
    fill(plain & ~positive & ~bits, "neutral", 0.08)
    # Where there is no room for digits the bit stays in view, and the mark goes under it.
    fill(striking, "error", 0.45 if digits else 1, tops if digits else bottoms - 6)
    return written, striking


def _paint_words(
    canvas: Canvas, board: Board, strikes: Strikes, step: int, lane: Lane, striking: list[bool], newest: bool
) -> None:
    """`striking` has an item for each bit that is written by now."""
    positive, typed = bool(strikes.positive[step - 1]), strikes.typed[step - 1] >= 0
    for column, strong in enumerate(striking if board.pitch >= DIGITS else ()):
        digit, size = "1" if strikes.bits[step - 1, column] else "0", max(15, board.name_size - 3)
        role: Role = "ink" if positive else "muted"
        canvas.text(board.centre(column), lane.middle, digit, role, "strong" if strong else "small", size=size)
    if typed and canvas.shows("yours"):
        board.name(canvas, lane, "yours", "accent")
    else:
        name = wording.row_name(strikes, step)
        named = newest and canvas.text_width(name, "strong") <= board.left - 8
        board.name(canvas, lane, name if named else f"{strikes.row_number(step):,}", "ink" if newest else "muted")


def _paint_label(canvas: Canvas, board: Board, strikes: Strikes, step: int, lane: Lane, now: Arrival) -> None:
    positive = bool(strikes.positive[step - 1])
    label = "positive" if positive else "negative"
    clash = isinstance(strikes, TableStrikes) and strikes.clashes[step - 1] <= now.step
    verdict = "accepted" if clash else "mistake" if strikes.is_mistake(step) else ""
    with canvas.part("examples", "The examples"):
        canvas.examples(board.right + 16, lane.middle, positive, min(17.0, max(13.0, lane.height / 2)))
        if not (verdict and canvas.shows("mistakes")):
            board.remark(canvas, lane.middle, label, indent=30)
    with canvas.part("yours", "Which examples were typed"):
        if strikes.typed[step - 1] >= 0:
            canvas.box(
                board.left - 1, lane.top - 1, board.right + 1, lane.bottom + 1, edge="accent", width=1.6, radius=3
            )
    with canvas.part("mistakes", "Which examples were mistakes"):
        if verdict:
            board.remark(canvas, lane.middle, f"{label}: " * board.spacious + verdict, "error", 30)
        if clash:
            canvas.box(board.left - 1, lane.top - 1, board.right + 1, lane.bottom + 1, edge="error", width=2, radius=3)
