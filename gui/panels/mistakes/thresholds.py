"""The stage of the thresholds: those left after each round, and below them the adversary's next move."""

import math
from functools import partial

import numpy as np

from shatterlab.engine.labs.mistakes import wording
from shatterlab.engine.labs.mistakes.result import ThresholdResult
from shatterlab.engine.labs.mistakes.threshold_game import ThresholdGame
from shatterlab.gui.charts.point_stage import surround
from shatterlab.gui.plotting import Axis, Canvas, Card, Part, Spot
from shatterlab.gui.plotting.motion import eased
from shatterlab.gui.widgets.theme import Role, Style

from .gestures import MistakesGestures
from .stage import stage_picture

# In design pixels.
LEFT, RIGHT, TOP, BOTTOM = 88, 8, 8, 8  # margins; the rows' names stand in the first
GAP = 6  # between the rounds and the points' numbers
ROW, TICKS = 30, 22  # the heights of a row below the rounds, and of the points' numbers
TICK_SPACING = 34
TALLEST_ROUND, LOWEST_WITH_BARS = 170, 8
WIDTH_FOR_LARGE_TEXT, LARGE_TEXT, SMALL_TEXT = 750, 18, 15

VERSION_SPACE = Part("alive", "The thresholds that are left", "neutral")
EXAMPLES = Part("shown", "The examples, with a rim on each mistake")
HYPOTHESIS = Part("held", "What the learner says", "hypothesis")
MOVES = Part("moves", "The adversary's next moves")
STAGE = stage_picture(VERSION_SPACE, EXAMPLES, HYPOTHESIS, MOVES)


def show_thresholds(card: Card, result: ThresholdResult, t: float, gestures: MistakesGestures) -> None:
    note = "Each bar is a threshold, and the green one is the learner's. An amber rim is a mistake."
    hint = "Be the adversary: click a ● or ■ to show that point with that label"
    card.set_texts(wording.thresholds_title(result.run, math.ceil(t)), note, hint)
    card.plot.display(None, _paint, result.run, t, gestures, gestures.state)


def _paint(whole: Canvas, game: ThresholdGame, t: float, gestures: MistakesGestures, state: object) -> None:
    step, along, width = math.ceil(t), Axis(0.2, game.size + 0.8), whole.width - LEFT - RIGHT
    playable = gestures.panel.interactive and whole.shows(MOVES)
    rows = step + eased(t, 0, 0.3)  # the newest stays beside the points, and the others move up
    height_below = TICKS + (3 if playable else 1) * ROW + BOTTOM
    room = max(1, whole.height - TOP - GAP - height_below)
    height = min(room, TALLEST_ROUND * rows)
    canvas = whole.tile(LEFT, TOP + room - height, width, height, along, Axis(rows - 0.5, -0.5)).as_main()
    _paint_rounds(canvas, game, step, eased(t, 0.3), height / rows)
    below = whole.tile(LEFT, TOP + room + GAP, width, height_below, along, Axis(height_below, 0))
    points = Axis(1, game.size + 0.1, whole=True)
    for place, text in points.marks((0.9, game.size + 0.1), lambda texts: width / TICK_SPACING):
        below.text(place, TICKS / 2 + 2, text, "muted", size=_text_size(below))
    _name_row(below, TICKS / 2 + 2, "point", "muted")
    with below.part(HYPOTHESIS):
        _paint_prediction(below, game.hypothesis(step) - 0.5, TICKS + 4 + ROW / 2)
    with below.part(MOVES):
        for row, label in enumerate((1, -1) if playable else ()):
            _paint_moves(below, game, step, label, TICKS + GAP + (row + 1.5) * ROW, gestures)


def _name_row(canvas: Canvas, y: float, text: str, role: Role) -> None:
    style: Style = "strong" if role == "ink" else "small"
    canvas.text(canvas.x.low, y, text, role, style, (1, 0.5), (-12, 0), size=_text_size(canvas))


def _text_size(canvas: Canvas) -> int | None:
    return LARGE_TEXT if canvas.width > WIDTH_FOR_LARGE_TEXT and canvas.x.high < 200 else None


def _paint_rounds(canvas: Canvas, game: ThresholdGame, step: int, share: float, row_height: float) -> None:
    spacing = canvas.width / (game.size + 0.6)
    rounds, (low, top) = np.arange(step + 1), np.array(game.alive[: step + 1], float).T - 0.5
    if step:
        low[-1], top[-1] = (ends[-2] + share * (ends[-1] - ends[-2]) for ends in (low, top))
    thick, cuts = min(5, max(1.2, spacing / 5)), np.arange(game.size + 1) + 0.5
    with canvas.part(VERSION_SPACE):
        canvas.boxes(low - 0.25, rounds - 0.38, top + 0.25, rounds + 0.38, "density")
        if row_height > LOWEST_WITH_BARS:
            rows, cut = np.nonzero((cuts >= low[:, None]) & (cuts <= top[:, None]))
            canvas.segments(cuts[cut], rows - 0.3, cuts[cut], rows + 0.3, VERSION_SPACE.role, thick)
        newest_named = step - 1 if share == 0 else step
        for row in range(newest_named, -1, -math.ceil(((_text_size(canvas) or SMALL_TEXT) + 5) / row_height)):
            _name_row(canvas, row, f"{game.alive[row].size:,} left", "ink" if row == step else "muted")
    with canvas.part(HYPOTHESIS):
        settled = rounds if share == 1 else rounds[:-1]
        places = np.array([game.hypothesis(row) - 0.5 for row in settled])
        canvas.segments(places, settled - 0.38, places, settled + 0.38, HYPOTHESIS.role, thick + 2)
    with canvas.part(EXAMPLES):
        if step:
            (points, labels), wrong = np.array(game.moves[:step]).T, game.wrong[:step]
            size = float(np.clip(min(0.48 * row_height, max(0.5 * spacing, 11)), 4, 26))
            surround(canvas, points[wrong], rounds[1:][wrong], labels[wrong] > 0, 1.55 * size, "error", filled=True)
            canvas.examples(points, rounds[1:], labels > 0, size)


def _paint_prediction(canvas: Canvas, cut: float, y: float) -> None:
    sides: tuple[tuple[Role, float, str], ...] = ("negative", canvas.x.low, "−"), ("positive", canvas.x.high, "+")
    for role, end, sign in sides:
        canvas.box(cut, y - 11, end, y + 11, role, 0.2)
        if canvas.rectangle(cut, 0, end, 0).width() > 16:
            canvas.text((cut + end) / 2, y, sign, role, "title")
    canvas.segments(cut, y - 13, cut, y + 13, "hypothesis", 5)
    _name_row(canvas, y, "it says", "hypothesis")


def _paint_moves(
    canvas: Canvas, game: ThresholdGame, step: int, label: int, y: float, gestures: MistakesGestures
) -> None:
    _name_row(canvas, y, f"show {wording.sign(label)}", "muted")
    size = float(np.clip(0.62 * canvas.width / (game.size + 0.6), 3, 19))
    canvas.examples(np.array(game.consistent_points(step, label)), y, label > 0, size, None)
    show = partial(gestures.show_point, game, step, label)
    tip = f"Show this point, with the label {wording.sign(label)}"
    if cursor := gestures.cursor(game, step, label):
        canvas.handle(cursor, y, Spot(("cursor", label), click=show, nudge=partial(gestures.move_cursor, cursor)), 13)
    row = canvas.rectangle(canvas.x.low, y - ROW / 2, canvas.x.high, y + ROW / 2)
    canvas.hotspot(Spot(("row", label), tip, show, tab=False), row)
