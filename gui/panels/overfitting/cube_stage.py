"""The cube, three times: the target, the memoriser's answers, and those of the best-fitting two-bit rule."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from shatterlab.engine.lab import Bools
from shatterlab.engine.labs.overfitting import wording
from shatterlab.engine.labs.overfitting.cube import CONCEPTS, MEMORISER, RESTRICTED, class_size
from shatterlab.engine.labs.overfitting.result import MemoriserResult
from shatterlab.engine.text import words
from shatterlab.gui.plotting import Axis, Canvas, Card, Part, Picture, Spot
from shatterlab.gui.plotting.motion import eased
from shatterlab.gui.widgets.theme import Style

from . import cells
from .cells import LEGEND, LINE, SEEN, WRONG, fill_cells
from .gestures import OverfittingGestures

TARGET = Part("target", "The target's cube", label="Target")
MEMORISED = Part("memoriser", "The memoriser's cube", "hypothesis", label="Memoriser")
RULE = Part("restricted", "The two-bit rule's cube", "hypothesis", label="Two-bit rule")
DESCRIPTION = Part("habit", "What each cube holds, in words", "muted")
TRAINING_ERROR = Part("training", "The training error")
TRUE_ERROR = Part("true", "The true error", "error", gives_away=True)
UNKNOWN_TRUE_ERROR = TRUE_ERROR._replace(gives_away=False)
STAGE = Picture(
    "stage",
    "One sample",
    (TARGET, MEMORISED, RULE, SEEN, WRONG, DESCRIPTION, TRAINING_ERROR, TRUE_ERROR, UNKNOWN_TRUE_ERROR, LEGEND),
)

# In design pixels.
_GAP = 18  # between cubes
_FIGURES = 150  # the width of a learner's errors, where they stand beside its cube
_FIGURE_HEIGHT = 58  # of each of those
_WIDE = 350  # a cube under which both errors fit on one line, in large type
_LEAST_SLOT = 190  # with less for each of three cubes, the target's is left out


class _CubeLayout(NamedTuple):
    lefts: dict[Part, float]  # of the cubes that are shown
    top: float
    side: float
    slot: float  # the room for words above and below a cube; 0 if they go beside it

    def beside(self, cube: Part) -> tuple[float, float]:
        """The middle of the left edge of the words beside a cube."""
        return self.lefts[cube] + self.side + 12, max(self.top + self.side / 2, _FIGURE_HEIGHT + LINE + 2)


def show(card: Card, result: MemoriserResult, t: float, gestures: OverfittingGestures) -> None:
    card.set_texts(*wording.cube_heading(result.scene, result.trial, math.ceil(t)))
    card.plot.display(None, _paint, result, t)


def _lay_out(width: float, height: float, wanted: list[Part], figures: float) -> _CubeLayout:
    """Whichever way gives the largest cubes. The target shows through the others, so its own is the first to go."""

    def stacked(cubes: list[Part]) -> _CubeLayout:
        slot = width / len(cubes)
        side = max(8, min(height - 4 * LINE - 8, slot - _GAP))
        lefts = {cube: slot * (place + 0.5) - side / 2 for place, cube in enumerate(cubes)}
        return _CubeLayout(lefts, (height - side) / 2, side, slot)

    def beside(cubes: list[Part]) -> _CubeLayout:
        extras = [0 if cube == TARGET else figures for cube in cubes]
        side = min(height - LINE - 4, (width - sum(extras)) / len(cubes) - _GAP)
        gap = (width - len(cubes) * side - sum(extras)) / (len(cubes) + 1)
        lefts = {cube: gap + place * (side + gap) + sum(extras[:place]) for place, cube in enumerate(cubes)}
        return _CubeLayout(lefts, (height - side + LINE + 2) / 2, side, 0)

    choices = [wanted[-2:], wanted] if width >= 3 * _LEAST_SLOT else [wanted[-2:]]
    layouts = [arrange(cubes) for cubes in choices for arrange in (stacked, beside)]
    return max(layouts, key=lambda layout: layout.side * (1.1 if len(layout.lefts) == 3 else 1))


def _paint(canvas: Canvas, result: MemoriserResult, t: float) -> None:
    cubes = [cube for cube in (TARGET, MEMORISED, RULE) if canvas.shows(cube)]
    if not cubes:
        return
    scored = canvas.shows(WRONG)
    entries = [cells.TARGET_POSITIVE, cells.TARGET_NEGATIVE] if scored or TARGET in cubes else []
    if cubes != [TARGET]:
        entries.append(WRONG if scored else cells.UNSEEN)
    has_figures = any(map(canvas.shows, (DESCRIPTION, TRAINING_ERROR, UNKNOWN_TRUE_ERROR)))
    layout = _lay_out(canvas.width, cells.paint_legend(canvas, entries), cubes, _FIGURES if has_figures else 0)
    for cube in layout.lefts:
        _paint_cube(canvas, layout, cube, result, t)


def _paint_cube(canvas: Canvas, layout: _CubeLayout, cube: Part, result: MemoriserResult, t: float) -> None:
    trial, step, scored = result.trial, math.ceil(t), canvas.shows(WRONG)
    left, top, side = layout.lefts[cube], layout.top, layout.side
    columns, rows = Axis(0, int(trial.drawn.columns.max()) + 1), Axis(0, int(trial.drawn.rows.max()) + 1)
    tile = canvas.tile(left + cells.OFF_PIXEL_EDGE, top + cells.OFF_PIXEL_EDGE, side, side, columns, rows)
    with canvas.part(cube):
        above = top - 3 - LINE if layout.slot else top - 3
        canvas.text(left + side / 2, above, cube.label, cube.role, "strong", (0.5, 1))
        _paint_ground(tile, result, step, greyed=cube != TARGET and not scored)
    with canvas.part(DESCRIPTION):
        text = _description(cube, result, step, scored)
        if layout.slot:
            canvas.text(left + side / 2, top - 3, text, DESCRIPTION.role, anchor=(0.5, 1), width=layout.slot - 4)
        elif cube != TARGET:
            x, y = layout.beside(cube)
            canvas.text(x, y - _FIGURE_HEIGHT, text, DESCRIPTION.role, anchor=(0, 1), width=_FIGURES + 8)
    answers = None
    if cube != TARGET:
        if scored:
            labels_at = trial.memorised if cube == MEMORISED else trial.rule_labels
            answers = labels_at(step)
            with canvas.part(WRONG):
                _paint_wrong(tile, result, t, labels_at(max(0, step - 1)), answers)
        _paint_errors(canvas, layout, cube, result, step)
    _paint_grid(tile)
    with canvas.part(SEEN):
        _paint_samples(tile, result, t)
    tile.hotspot(Spot(cube.label, partial(_describe, result, step, answers), tab=False))


def _description(cube: Part, result: MemoriserResult, step: int, scored: bool) -> str:
    if cube == TARGET:
        return CONCEPTS[result.scene.concept]
    if cube == MEMORISED:
        return "guesses the rest"
    return wording.rule(result.trial, step) if scored else f"one of {class_size(result.scene.n):,} rules"


def _paint_errors(canvas: Canvas, layout: _CubeLayout, cube: Part, result: MemoriserResult, step: int) -> None:
    outcome, left, bottom = result.trial.outcome, layout.lefts[cube], layout.top + layout.side
    training = 0.0 if cube == MEMORISED else outcome.train_errors[0, step]
    true = outcome.errors[0, step, MEMORISER if cube == MEMORISED else RESTRICTED]
    figures = [
        (TRAINING_ERROR, words.percent(training)),
        (UNKNOWN_TRUE_ERROR, "?") if canvas.conceals(TRUE_ERROR) else (TRUE_ERROR, words.percent(true)),
    ]
    both_show = all(canvas.shows(part) for part, _ in figures)
    for line, (part, value) in enumerate(figures):
        name = f"{part.name} error"
        style: Style = "small" if part == TRAINING_ERROR else "strong"
        with canvas.part(part):
            if not layout.slot:
                x, y = layout.beside(cube)
                y += _FIGURE_HEIGHT * line - 26
                canvas.text(x, y, name, part.role, anchor=(0, 1))
                canvas.text(x, y, value, part.role, "question", (0, 0))
            elif layout.side >= _WIDE:
                align = line if both_show else 0.5
                x = left + layout.side * align
                canvas.text(x, bottom + 6, f"{name} {value}", part.role, style, (align, 0), size=21)
            else:
                x, y = left + layout.side / 2, bottom + 3 + line * LINE
                canvas.text(x, y, f"{name} {value}", part.role, style, (0.5, 0))


def _paint_ground(canvas: Canvas, result: MemoriserResult, step: int, greyed: bool) -> None:
    drawn = result.trial.drawn
    if greyed:
        fill_cells(canvas, drawn.columns, drawn.rows, drawn.seen_after > result.trial.sizes[step], cells.UNSEEN)
    else:
        fill_cells(canvas, drawn.columns, drawn.rows, drawn.target, cells.TARGET_POSITIVE)
        fill_cells(canvas, drawn.columns, drawn.rows, ~drawn.target, cells.TARGET_NEGATIVE)


def _paint_wrong(canvas: Canvas, result: MemoriserResult, t: float, before: Bools, now: Bools) -> None:
    drawn, done = result.trial.drawn, eased(t)
    wrong, was_wrong = now != drawn.target, before != drawn.target
    for which, opacity in ((wrong & was_wrong, 1), (was_wrong & ~wrong, 1 - done), (wrong & ~was_wrong, done)):
        if opacity:
            fill_cells(canvas, drawn.columns, drawn.rows, which, WRONG, opacity)


def _paint_grid(canvas: Canvas) -> None:
    if canvas.width / canvas.x.high >= cells.LARGE_CELL:
        across, up = np.arange(1, canvas.x.high), np.arange(1, canvas.y.high)
        canvas.segments(across, 0, across, canvas.y.high, "card", 1.2)
        canvas.segments(0, up, canvas.x.high, up, "card", 1.2)
    canvas.box(0, 0, canvas.x.high, canvas.y.high, edge="neutral", width=1.2)


def _paint_samples(canvas: Canvas, result: MemoriserResult, t: float) -> None:
    trial, step, done, cell = result.trial, math.ceil(t), eased(t), canvas.width / canvas.x.high
    drawn, seen = trial.drawn, trial.drawn.seen_after <= trial.sizes[step]
    size = min(30, max(0.9 * cell if cell < cells.LARGE_CELL else 0.6 * cell, 4.5 if seen.mean() < 0.1 else 0))
    new = seen & (drawn.seen_after > trial.sizes[max(0, step - 1)])
    sizes = np.where(new, size + (1 - done) * 22, size)
    canvas.examples(drawn.columns[seen] + 0.5, drawn.rows[seen] + 0.5, drawn.target[seen], sizes[seen], width=0.8)
    if step and done < 1:
        # A repeat changes nothing, so only this ring shows where it fell.
        landed = drawn.cells == trial.outcome.cells[0, trial.sizes[step] - 1]
        x, y = drawn.columns[landed] + 0.5, drawn.rows[landed] + 0.5
        canvas.dots(x, y, "ink", size + 30 * (1 - done), edge="ink", width=2, alpha=0)


def _describe(result: MemoriserResult, step: int, answers: Bools | None, x: float, y: float) -> str:
    drawn = result.trial.drawn
    place = int((np.abs(drawn.columns + 0.5 - x) + np.abs(drawn.rows + 0.5 - y)).argmin())
    return wording.cell_tip(result.trial, step, place, answers)
