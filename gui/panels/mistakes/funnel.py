"""The stage of the thresholds: those left after each round, and below them the adversary's next move."""

import math
from functools import partial

import numpy as np

from shatterlab.engine.labs.mistakes import wording
from shatterlab.engine.labs.mistakes.duel import Duel
from shatterlab.engine.labs.mistakes.result import DuelResult
from shatterlab.gui.charts.point_stage import surround
from shatterlab.gui.plotting.axes import Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.plotting.motion import eased
from shatterlab.gui.plotting.spot import Spot
from shatterlab.gui.widgets.theme import Role, Style

from .gestures import Hands

LEFT, ROW, TICKS, TALLEST = 88, 30, 22, 170  # design pixels
ALIVE = "alive", "The thresholds that are left"
SHOWN = "shown", "The examples, with a rim on each mistake"
HELD = "held", "What the learner says"
MOVES = "moves", "The adversary's next moves"


def show_duel(card: Card, result: DuelResult, t: float, hands: Hands) -> None:
    note = "Each bar is a threshold, and the green one is the learner's. An amber rim is a mistake."
    hint = "Be the adversary: click a ● or ■ to show that point with that label"
    card.say(wording.duel_title(result.play, math.ceil(t)), note, hint)
    card.plot.display(None, _paint, result.play, t, hands, hands.state)


def _paint(whole: Canvas, duel: Duel, t: float, hands: Hands, state: object) -> None:
    step, along, width = math.ceil(t), Axis(0.2, duel.size + 0.8), whole.width - LEFT - 8
    playable = hands.panel.live and whole.shows(MOVES[0])
    rows = step + eased(t, 0, 0.3)  # the newest stays beside the points, and the others move up
    room = max(1, whole.height - TICKS - ROW * (1 + 2 * playable) - 22)
    height = min(room, TALLEST * rows)
    top = 8 + room - height
    canvas = hands.plot.picture = whole.tile(LEFT, top, width, height, along, Axis(rows - 0.5, -0.5))
    _paint_rounds(canvas, duel, step, eased(t, 0.3), height / rows)
    below = whole.tile(LEFT, top + height + 6, width, TICKS + 3 * ROW + 8, along, Axis(TICKS + 3 * ROW + 8, 0))
    for place, text in Axis(1, duel.size + 0.1, whole=True).marks((0.9, duel.size + 0.1), lambda texts: width / 34):
        below.text(place, TICKS / 2 + 2, text, "muted", size=_text_size(below))
    _name(below, TICKS / 2 + 2, "point", "muted")
    with below.part(*HELD):
        _paint_says(below, duel.held(step) - 0.5, TICKS + 4 + ROW / 2)
    with below.part(*MOVES):
        for row, label in enumerate((1, -1) if playable else ()):
            _paint_offers(below, duel, step, label, TICKS + 6 + (row + 1.5) * ROW, hands)


def _name(canvas: Canvas, y: float, text: str, role: Role) -> None:
    style: Style = "strong" if role == "ink" else "small"
    canvas.text(canvas.x.low, y, text, role, style, (1, 0.5), (-12, 0), size=_text_size(canvas))


def _text_size(canvas: Canvas) -> int | None:
    return 18 if canvas.width > 750 and canvas.x.high < 200 else None


def _paint_rounds(canvas: Canvas, duel: Duel, step: int, share: float, high: float) -> None:
    apart = canvas.width / (duel.size + 0.6)
    rounds, (low, top) = np.arange(step + 1), np.array(duel.alive[: step + 1], float).T - 0.5
    if step:
        low[-1], top[-1] = (ends[-2] + share * (ends[-1] - ends[-2]) for ends in (low, top))
    thick, cuts = min(5, max(1.2, apart / 5)), np.arange(duel.size + 1) + 0.5
    with canvas.part(*ALIVE):
        canvas.boxes(low - 0.25, rounds - 0.38, top + 0.25, rounds + 0.38, "density")
        if high > 8:
            rows, cut = np.nonzero((cuts >= low[:, None]) & (cuts <= top[:, None]))
            canvas.segments(cuts[cut], rows - 0.3, cuts[cut], rows + 0.3, "neutral", thick)
        for row in range(step - (share == 0), -1, -math.ceil(((_text_size(canvas) or 15) + 5) / high)):
            _name(canvas, row, f"{duel.alive[row].size:,} left", "ink" if row == step else "muted")
    with canvas.part(*HELD):
        held = np.array([duel.held(row) - 0.5 for row in range(step + (share == 1))])
        canvas.segments(held, rounds[: len(held)] - 0.38, held, rounds[: len(held)] + 0.38, "hypothesis", thick + 2)
    with canvas.part(*SHOWN):
        if step:
            (points, labels), wrong = np.array(duel.moves[:step]).T, duel.wrong[:step]
            size = float(np.clip(min(0.48 * high, max(0.5 * apart, 11)), 4, 26))
            surround(canvas, points[wrong], rounds[1:][wrong], labels[wrong] > 0, 1.55 * size, "error", filled=True)
            canvas.examples(points, rounds[1:], labels > 0, size)


def _paint_says(canvas: Canvas, cut: float, y: float) -> None:
    sides: tuple[tuple[Role, float, str], ...] = ("negative", canvas.x.low, "−"), ("positive", canvas.x.high, "+")
    for role, end, sign in sides:
        canvas.box(cut, y - 11, end, y + 11, role, 0.2)
        if canvas.rectangle(cut, 0, end, 0).width() > 16:
            canvas.text((cut + end) / 2, y, sign, role, "title")
    canvas.segments(cut, y - 13, cut, y + 13, "hypothesis", 5)
    _name(canvas, y, "it says", "hypothesis")


def _paint_offers(canvas: Canvas, duel: Duel, step: int, label: int, y: float, hands: Hands) -> None:
    _name(canvas, y, f"show {wording.sign(label)}", "muted")
    size = float(np.clip(0.62 * canvas.width / (duel.size + 0.6), 3, 19))
    canvas.examples(np.array(duel.open_points(step, label)), y, label > 0, size, None)
    show, tip = partial(hands.show_point, duel, step, label), f"Show this point, with the label {wording.sign(label)}"
    if aim := hands.aim(duel, step, label):
        canvas.handle(aim, y, Spot(("aim", label), click=show, nudge=partial(hands.move_aim, aim)), 13)
    row = canvas.rectangle(canvas.x.low, y - ROW / 2, canvas.x.high, y + ROW / 2)
    canvas.region(Spot(("row", label), tip, show, tab=False), row)
