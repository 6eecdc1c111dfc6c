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
from shatterlab.gui.plotting.axes import Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.plotting.motion import eased
from shatterlab.gui.plotting.spot import Spot
from shatterlab.gui.widgets.theme import Role

from .stage import LINE, Key, cell_key, fill_cells, paint_key

_GAP = 18
_FIGURES = 150  # the width of a learner's errors, where they stand beside its cube
_WIDE = 350  # a cube under which both errors fit on one line, in large type
_LEAST_SLOT = 190  # with less for each of three cubes, the target's is left out
_CUBES = {"target": "Target", "memoriser": "Memoriser", "restricted": "Two-bit rule"}


class _Layout(NamedTuple):
    lefts: dict[str, float]  # of the cubes that are shown
    top: float
    side: float
    slot: float  # the room for words above and below a cube; 0 if they go beside it


def show(card: Card, result: MemoriserResult, t: float, concealed: bool) -> None:
    card.say(*wording.cube_heading(result.scene, result.trial, math.ceil(t)))
    card.plot.display(None, _paint, result, t, concealed)


def _lay_out(width: float, height: float, wanted: list[str], figures: float) -> _Layout:
    """Whichever way gives the largest cubes. The target shows through the others, so its own is the first to go."""

    def stacked(names: list[str]) -> _Layout:
        slot = width / len(names)
        side = max(8, min(height - 4 * LINE - 8, slot - _GAP))
        lefts = {name: slot * (place + 0.5) - side / 2 for place, name in enumerate(names)}
        return _Layout(lefts, (height - side) / 2, side, slot)

    def beside(names: list[str]) -> _Layout:
        extras = [figures * (name != "target") for name in names]
        side = min(height - LINE - 4, (width - sum(extras)) / len(names) - _GAP)
        gap = (width - len(names) * side - sum(extras)) / (len(names) + 1)
        lefts = {name: gap + place * (side + gap) + sum(extras[:place]) for place, name in enumerate(names)}
        return _Layout(lefts, (height - side + LINE + 2) / 2, side, 0)

    choices = [wanted[-2:], *([wanted] if width >= 3 * _LEAST_SLOT else [])]
    layouts = [arrange(names) for names in choices for arrange in (stacked, beside)]
    return max(layouts, key=lambda layout: layout.side * (1.1 if len(layout.lefts) == 3 else 1))


def _paint(canvas: Canvas, result: MemoriserResult, t: float, concealed: bool) -> None:
    trial, scene, step = result.trial, result.scene, math.ceil(t)
    face, scored = trial.face, not concealed and canvas.shows("wrong")
    for name, title in _CUBES.items():
        with canvas.part(name, f"The {title.lower()}'s cube"):
            pass  # named even when there is no room for it
    wanted = [name for name in _CUBES if canvas.shows(name)]
    if not wanted:
        return
    ground: Key = [("pale-positive", "target +"), ("pale-negative", "target −")] if scored or "target" in wanted else []
    greyed: Key = [("unseen", "unseen, so guessed")] if not scored and wanted != ["target"] else []
    height = canvas.height - paint_key(canvas, cell_key(canvas, [*ground, *greyed], scored and wanted != ["target"]))
    figures = _FIGURES * any(map(canvas.shows, ("habit", "training", "true")))
    layout = lefts, top, side, slot = _lay_out(canvas.width, height, wanted, figures)
    rule = wording.rule(trial, step) if scored else f"one of {class_size(scene.n):,} rules"
    details = {"target": CONCEPTS[scene.concept], "memoriser": "guesses the rest", "restricted": rule}
    errors = trial.outcome.errors[0, step]
    learners = {
        "memoriser": (trial.memorised, 0.0, errors[MEMORISER]),
        "restricted": (trial.rule_labels, trial.outcome.train_errors[0, step], errors[RESTRICTED]),
    }
    columns, rows = Axis(0, int(face.columns.max()) + 1), Axis(0, int(face.rows.max()) + 1)
    for name, left in lefts.items():
        # An edge exactly between two pixels would be rounded one way for one cell and the other way for the next.
        tile = canvas.tile(left + 0.013, top + 0.013, side, side, columns, rows)
        is_learner, answers = name in learners, None
        with canvas.part(name, f"The {_CUBES[name].lower()}'s cube"):
            role: Role = "hypothesis" if is_learner else "ink"
            canvas.text(left + side / 2, top - 3 - LINE * bool(slot), _CUBES[name], role, "strong", (0.5, 1))
            _paint_ground(tile, result, step, is_learner and not scored)
        with canvas.part("habit", "What each cube holds, in words"):
            if slot:
                canvas.text(left + side / 2, top - 3, details[name], "muted", anchor=(0.5, 1), width=slot - 4)
            elif is_learner:
                y = max(top + side / 2, 80) - 58
                canvas.text(left + side + 12, y, details[name], "muted", anchor=(0, 1), width=_FIGURES + 8)
        if is_learner:
            labels_at, train, true = learners[name]
            with canvas.part("wrong", "The wrong cells"):
                if scored:
                    answers = labels_at(step)
                    _paint_wrong(tile, result, t, labels_at(max(0, step - 1)), answers)
            _paint_figures(canvas, layout, left, words.percent(train), "?" if concealed else words.percent(true))
        _paint_grid(tile)
        with canvas.part("samples", "The seen cells"):
            _paint_samples(tile, result, t)
        tile.region(Spot(_CUBES[name], partial(_describe, result, step, answers), tab=False))


def _paint_figures(canvas: Canvas, layout: _Layout, left: float, train: str, true: str) -> None:
    _, top, side, slot = layout
    figures: list[tuple[str, str, Role]] = [("training", train, "ink"), ("true", true, "error")]
    for line, (kind, value, role) in enumerate(figures):
        with canvas.part(kind, f"The {kind} error"):
            if slot and side >= _WIDE:
                place = line if canvas.shows(figures[1 - line][0]) else 0.5
                x, y = left + side * place, top + side + 6
                canvas.text(x, y, f"{kind} error {value}", role, "strong" if line else "small", (place, 0), size=21)
            elif slot:
                x, y = left + side / 2, top + side + 3 + line * LINE
                canvas.text(x, y, f"{kind} error {value}", role, "strong" if line else "small", (0.5, 0))
            else:
                x, y = left + side + 12, max(top + side / 2, 80) - 26 + 58 * line
                canvas.text(x, y, f"{kind} error", role, anchor=(0, 1))
                canvas.text(x, y, value, role, "question", (0, 0))


def _paint_ground(canvas: Canvas, result: MemoriserResult, step: int, greyed: bool) -> None:
    face = result.trial.face
    if greyed:
        fill_cells(canvas, face.columns, face.rows, face.seen_after > result.trial.sizes[step], "unseen")
    else:
        fill_cells(canvas, face.columns, face.rows, face.target, "pale-positive")
        fill_cells(canvas, face.columns, face.rows, ~face.target, "pale-negative")


def _paint_wrong(canvas: Canvas, result: MemoriserResult, t: float, before: Bools, now: Bools) -> None:
    face, done = result.trial.face, eased(t)
    wrong, was_wrong = now != face.target, before != face.target
    for cells, opacity in ((wrong & was_wrong, 1), (was_wrong & ~wrong, 1 - done), (wrong & ~was_wrong, done)):
        if opacity:
            fill_cells(canvas, face.columns, face.rows, cells, "wrong", opacity)


def _paint_grid(canvas: Canvas) -> None:
    if canvas.width / canvas.x.high >= 14:
        across, up = np.arange(1, canvas.x.high), np.arange(1, canvas.y.high)
        canvas.segments(across, 0, across, canvas.y.high, "card", 1.2)
        canvas.segments(0, up, canvas.x.high, up, "card", 1.2)
    canvas.box(0, 0, canvas.x.high, canvas.y.high, edge="neutral", width=1.2)


def _paint_samples(canvas: Canvas, result: MemoriserResult, t: float) -> None:
    trial, step, done, cell = result.trial, math.ceil(t), eased(t), canvas.width / canvas.x.high
    face, seen = trial.face, trial.face.seen_after <= trial.sizes[step]
    size = min(30, max(0.9 * cell if cell < 14 else 0.6 * cell, 4.5 if seen.mean() < 0.1 else 0))
    new = seen & (face.seen_after > trial.sizes[max(0, step - 1)])
    sizes = np.where(new, size + (1 - done) * 22, size)
    canvas.examples(face.columns[seen] + 0.5, face.rows[seen] + 0.5, face.target[seen], sizes[seen], width=0.8)
    if step and done < 1:
        # A repeat changes nothing, so only this ring shows where it fell.
        landed = face.cells == trial.outcome.cells[0, trial.sizes[step] - 1]
        x, y = face.columns[landed] + 0.5, face.rows[landed] + 0.5
        canvas.dots(x, y, "ink", size + 30 * (1 - done), edge="ink", width=2, alpha=0)


def _describe(result: MemoriserResult, step: int, answers: Bools | None, x: float, y: float) -> str:
    face = result.trial.face
    place = int((np.abs(face.columns + 0.5 - x) + np.abs(face.rows + 0.5 - y)).argmin())
    return wording.cell_tip(result.trial, step, place, answers)
