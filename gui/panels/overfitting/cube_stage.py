"""The cube, three times: the target, the memoriser's answers, and those of ERM on a small class."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from shatterlab.engine.lab import Bools
from shatterlab.engine.labs.overfitting import wording
from shatterlab.engine.labs.overfitting.cube import CONCEPTS, MEMORISER, RESTRICTED, class_size
from shatterlab.engine.labs.overfitting.cube_trial import MOST_DRAWN_BITS
from shatterlab.engine.labs.overfitting.result import MemoriserResult
from shatterlab.engine.text import words
from shatterlab.gui.plotting.axes import Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.plotting.motion import eased
from shatterlab.gui.plotting.spot import Spot
from shatterlab.gui.widgets.theme import Role

_LINE = 20
_GAP = 18
_FIGURES = 150  # the width of a learner's errors, where they stand beside its cube
_LEAST_SLOT = 190  # with less for each of three cubes, the target's is left out


class _Layout(NamedTuple):
    lefts: list[float]  # of the cubes; the target's comes first, if it is shown
    top: float
    side: float
    slot: float  # the room for words above and below a cube; 0 if they go beside it


def show(card: Card, result: MemoriserResult, t: float, concealed: bool) -> None:
    scene, step = result.scene, math.ceil(t)
    seen, repeats = result.trial.seen(step), result.trial.sizes[step] - result.trial.seen(step)
    title = f"Trial {scene.trial:,}: {seen:,} of {2**scene.n:,} cells seen"
    if repeats:
        title += f", with {words.count(repeats, 'repeat')}"
    note = f"Cells are {scene.n}-bit strings. Marked: seen. " + ("Grey: unseen." if concealed else "Amber: wrong.")
    if scene.n > MOST_DRAWN_BITS:
        note += f" Only the cells whose bits after x{words.subscript(MOST_DRAWN_BITS)} are 0 are drawn."
    card.say(title, note)
    card.plot.display(None, _paint, result, t, concealed)


def _lay_out(canvas: Canvas) -> _Layout:
    """Whichever way gives the largest cubes. The target shows through the others, so its own is the first to go."""

    def stacked(count: int) -> _Layout:
        slot = canvas.width / count
        side = max(8, min(canvas.height - 4 * _LINE - 8, slot - _GAP))
        lefts = [slot * (place + 0.5) - side / 2 for place in range(count)]
        return _Layout(lefts, (canvas.height - side) / 2, side, slot)

    def beside(count: int) -> _Layout:
        side = min(canvas.height - _LINE - 4, (canvas.width - 2 * _FIGURES) / count - _GAP)
        gap = (canvas.width - count * side - 2 * _FIGURES) / count
        lefts = [gap / 2 + place * (side + gap) + _FIGURES * (place == count - 1) for place in range(count)]
        return _Layout(lefts, (canvas.height - side + _LINE + 2) / 2, side, 0)

    layouts = [stacked(2), beside(2), *([stacked(3), beside(3)] if canvas.width >= 3 * _LEAST_SLOT else [])]
    return max(layouts, key=lambda layout: layout.side * (1.1 if len(layout.lefts) == 3 else 1))


def _paint(canvas: Canvas, result: MemoriserResult, t: float, concealed: bool) -> None:
    face, scene, step = result.trial.face, result.scene, math.ceil(t)
    errors, trained = result.trial.outcome.errors[0, step], result.trial.outcome.train_errors[0, step]
    columns, rows = int(face.columns.max()) + 1, int(face.rows.max()) + 1
    lefts, top, side, slot = _lay_out(canvas)

    def cube(left: float, name: str, detail: str, role: Role, before: Bools, now: Bools) -> None:
        canvas.text(left + side / 2, top - 3 - _LINE * bool(slot), name, role, "strong", (0.5, 1))
        if slot:
            canvas.text(left + side / 2, top - 3, detail, "muted", anchor=(0.5, 1), width=slot - 4)
        # An edge exactly between two pixels would be rounded one way for one cell and the other way for the next.
        tile = canvas.tile(left + 0.013, top + 0.013, side, side, Axis(0, columns), Axis(0, rows))
        hidden = concealed and now is not face.target
        _paint_cube(tile, result, t, before, now, hidden)
        tile.region(Spot(name, partial(_describe, result, step, face.target if hidden else now), tab=False))

    if len(lefts) == 3:
        cube(lefts[0], "Target", CONCEPTS[scene.concept], "ink", face.target, face.target)
    rule = f"one of {class_size(scene.n):,} rules" if concealed else wording.rule(result.trial, step)
    learners = [
        ("Memoriser", "guesses the rest", 0.0, errors[MEMORISER], result.trial.memorised),
        ("ERM on a small class", rule, trained, errors[RESTRICTED], result.trial.rule_labels),
    ]
    for left, (name, detail, train, true, answers) in zip(lefts[-2:], learners, strict=True):
        cube(left, name, detail, "hypothesis", answers(max(0, step - 1)), answers(step))
        figures: list[tuple[str, str, Role]] = [
            ("training error", words.percent(train), "ink"),
            ("true error", "?" if concealed else words.percent(true), "error"),
        ]
        if slot:
            for line, (label, value, role) in enumerate(figures):
                below = top + side + 3 + line * _LINE
                canvas.text(left + side / 2, below, f"{label} {value}", role, "strong" if line else "small", (0.5, 0))
            continue
        x, y = left + side + 12, max(top + side / 2, 80)
        canvas.text(x, y - 58, detail, "muted", anchor=(0, 1), width=_FIGURES - 10)
        for below, (label, value, role) in zip((-26, 32), figures, strict=True):
            canvas.text(x, y + below, label, role, anchor=(0, 1))
            canvas.text(x, y + below, value, role, "question", (0, 0))


def _paint_cube(canvas: Canvas, result: MemoriserResult, t: float, before: Bools, now: Bools, concealed: bool) -> None:
    face, step = result.trial.face, math.ceil(t)
    done, cell = eased(t), canvas.width / canvas.x.high
    seen = face.seen_after <= result.trial.sizes[step]

    def fill(cells: Bools, role: Role, alpha: float) -> None:
        x, y = face.columns[cells], face.rows[cells]
        canvas.boxes(x, y, x + 1, y + 1, role, alpha)

    # Smoothed edges would show as seams between neighbouring cells.
    with canvas.clipped():
        canvas.painter.setRenderHint(canvas.painter.RenderHint.Antialiasing, False)
        if concealed:
            fill(~seen, "density", 1)
        else:
            wrong, was_wrong = now != face.target, before != face.target
            fill(face.target, "positive", 0.2)
            fill(~face.target, "negative", 0.1)
            fill(wrong & was_wrong, "error", 1)
            if done < 1:
                fill(was_wrong & ~wrong, "error", 1 - done)
            fill(wrong & ~was_wrong, "error", done)
    if cell >= 14:
        across, up = np.arange(1, canvas.x.high), np.arange(1, canvas.y.high)
        canvas.segments(across, 0, across, canvas.y.high, "card", 1.2)
        canvas.segments(0, up, canvas.x.high, up, "card", 1.2)
    canvas.box(0, 0, canvas.x.high, canvas.y.high, edge="neutral", width=1.2)
    size = min(26, max(0.9 * cell if cell < 14 else 0.6 * cell, 4.5 if seen.mean() < 0.1 else 0))
    new = seen & (face.seen_after > result.trial.sizes[max(0, step - 1)])
    sizes = np.where(new, size + (1 - done) * 22, size)
    canvas.examples(face.columns[seen] + 0.5, face.rows[seen] + 0.5, face.target[seen], sizes[seen], width=0.8)
    if step and done < 1:
        # A repeat changes nothing, so only this ring shows where it fell.
        landed = face.cells == result.trial.outcome.cells[0, result.trial.sizes[step] - 1]
        x, y = face.columns[landed] + 0.5, face.rows[landed] + 0.5
        canvas.dots(x, y, "ink", size + 30 * (1 - done), edge="ink", width=2, alpha=0)


def _describe(result: MemoriserResult, step: int, answers: Bools, x: float, y: float) -> str:
    face = result.trial.face
    place = int((np.abs(face.columns + 0.5 - x) + np.abs(face.rows + 0.5 - y)).argmin())
    seen = "seen" if face.seen_after[place] <= result.trial.sizes[step] else "not seen"
    label, answer = ("+" if labels[place] else "−" for labels in (face.target, answers))
    text = f"x = {face.cells[place]:0{result.scene.n}b}: {seen}, true label {label}"
    return text if answers is face.target else f"{text}, answered {answer}"
