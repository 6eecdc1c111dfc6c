"""The stage of the experts: their advice in the latest rounds, their weights, and the next label to give."""

import math

import numpy as np

from shatterlab.engine.labs.mistakes import wording
from shatterlab.engine.labs.mistakes.experts import ExpertsRun
from shatterlab.engine.labs.mistakes.result import ExpertsResult
from shatterlab.engine.text import words
from shatterlab.gui.charts.gestures import on_click
from shatterlab.gui.plotting import Axis, Canvas, Card, Part, Spot
from shatterlab.gui.plotting.motion import eased

from .gestures import MistakesGestures
from .stage import stage_picture

# In design pixels.
LEFT, HEAD, RIGHT = 84, 24, 46  # margins: for the rows' names, the rounds' numbers and the largest weight's figure
ROW, GAP = 38, 8  # the height of the learner's row and the labels', and the space above them
TALLEST_ROW, NAMED_ROW = 104, 18  # of an expert; in lower rows, not each one is named
NARROWEST_COLUMN, USUAL_COLUMN = 26, 40
NEXT_COLUMN, NEXT_GAP = 40, 10  # the next round's advice, between the grid and the weights
NARROWEST_WEIGHTS = 120
BUTTON, BUTTON_GAP = 52, 6

ADVICE = Part("advice", "The experts' advice, in amber where it was wrong")
WEIGHTS = Part("weights", "The experts' weights")
LEARNER = Part("learner", "What the learner said", "hypothesis")
LABELS = Part("labels", "The labels")
MOVES = Part("moves", "The adversary's next label")
STAGE = stage_picture(ADVICE, WEIGHTS, LEARNER, LABELS, MOVES)


def show_experts(card: Card, result: ExpertsResult, t: float, gestures: MistakesGestures) -> None:
    note = "● is +, ■ is −, and amber is a mistake."
    if result.run.randomised:
        note += " A frame marks the expert drawn."
    card.set_texts(wording.experts_title(result.run, math.ceil(t)), note, "Be the adversary: click the next label")
    card.plot.display(None, _paint, result.run, t, gestures, gestures.state)


def _paint(whole: Canvas, run: ExpertsRun, t: float, gestures: MistakesGestures, state: object) -> None:
    step, experts = math.ceil(t), run.advice.shape[1]
    room_up = whole.height - HEAD - GAP - 2 * ROW
    room_across = whole.width - LEFT - NEXT_GAP - NEXT_COLUMN - max(NARROWEST_WEIGHTS, 0.22 * whole.width)
    cell_height = max(1, min(room_up / experts, TALLEST_ROW))
    cell_width = min(max(cell_height, NARROWEST_COLUMN), max(USUAL_COLUMN, whole.width / 20))
    columns = max(1, int(room_across // cell_width))
    first = max(0, step - columns)
    rounds, along = np.arange(first, step), Axis(first - 0.5, first + columns - 0.5)
    top = HEAD + max(0, room_up - cell_height * experts) / 2
    grid = whole.tile(LEFT, top, columns * cell_width, cell_height * experts, along, Axis(experts - 0.5, -0.5))
    grid.as_main()
    foot = whole.tile(LEFT, top + grid.height + GAP, grid.width, 2 * ROW, along, Axis(1.5, -0.5))
    size, labels = 0.5 * min(cell_height, cell_width), run.labels[first:step]
    for number in range(step, first, -math.ceil((whole.text_width(str(step)) + 8) / cell_width)):
        grid.text(number - 1, -0.5, str(number), "muted", anchor=(0.5, 1), offset=(0, -3))
    grid.text(along.low, -0.5, "round", "muted", anchor=(1, 1), offset=(-10, -3))
    with whole.part(ADVICE):
        for expert in range(0, experts, math.ceil(NAMED_ROW / cell_height)):
            grid.text(along.low, expert, wording.expert_name(expert), "muted", anchor=(1, 0.5), offset=(-10, 0))
        grid.box(along.low, -0.5, along.high, experts - 0.5, edge="border", width=1)
        advice, (xs, ys) = run.advice[first:step], np.meshgrid(rounds, np.arange(experts), indexing="ij")
        wrong = advice != labels[:, None]
        grid.boxes(xs[wrong] - 0.47, ys[wrong] - 0.47, xs[wrong] + 0.47, ys[wrong] + 0.47, "error", 0.45)
        grid.examples(xs.ravel(), ys.ravel(), advice.ravel() > 0, size)
    with whole.part(LEARNER):
        foot.text(along.low, 0, "learner", LEARNER.role, "strong", (1, 0.5), (-10, 0))
        said = run.said[first:step]
        foot.boxes(rounds[said != labels] - 0.47, -0.47, rounds[said != labels] + 0.47, 0.47, "error")
        foot.examples(rounds, 0, said > 0, 0.5 * min(cell_width, ROW))
        if run.followed is not None:
            for x, y in zip(rounds, run.followed[first:step], strict=True):
                grid.box(x - 0.44, y - 0.44, x + 0.44, y + 0.44, edge=LEARNER.role, width=2.4)
    with whole.part(LABELS):
        foot.text(along.low, 1, "label", "ink", "strong", (1, 0.5), (-10, 0))
        foot.examples(rounds, 1, labels > 0, 0.5 * min(cell_width, ROW))
    left = LEFT + grid.width + NEXT_GAP + NEXT_COLUMN
    with whole.part(WEIGHTS):
        _paint_weights(whole.tile(left, top, whole.width - left - RIGHT, grid.height, Axis(0, 1), grid.y), run, t, size)
    with whole.part(MOVES):
        if gestures.panel.interactive:
            _paint_buttons(whole, run, step, left - NEXT_COLUMN, top + grid.height + GAP + ROW, gestures)


def _paint_weights(canvas: Canvas, run: ExpertsRun, t: float, size: float) -> None:
    step, experts = math.ceil(t), np.arange(run.advice.shape[1])
    before, after, plus = run.shares[max(step - 1, 0)], run.shares[step], run.advice[step] > 0
    shares = before + eased(t, 0.3) * (after - before)
    lengths, pixels = shares / run.shares.max(), canvas.in_pixels()
    pixels.text(2 - NEXT_COLUMN, -3, "next", "muted", anchor=(0, 1))
    pixels.text(6, -3, "weight", "muted", anchor=(0, 1))
    canvas.tile(-NEXT_COLUMN, 0, NEXT_COLUMN, canvas.height, Axis(-1, 1), canvas.y).examples(0, experts, plus, size)
    canvas.boxes(0, experts[plus] - 0.3, lengths[plus], experts[plus] + 0.3, "positive")
    canvas.boxes(0, experts[~plus] - 0.3, lengths[~plus], experts[~plus] + 0.3, "negative")
    for expert in experts.tolist() if canvas.height / len(experts) >= NAMED_ROW else ():
        text = words.percent(round(shares[expert], 2)) if 0.01 <= shares[expert] <= 0.99 else ""
        canvas.text(lengths[expert], expert, text, "muted", anchor=(0, 0.5), offset=(5, 0))


def _paint_buttons(
    whole: Canvas, run: ExpertsRun, step: int, left: float, top: float, gestures: MistakesGestures
) -> None:
    whole.text(left, top - 3, "next label", "muted", anchor=(0, 1))
    for label, x in ((1, left), (-1, left + BUTTON + BUTTON_GAP)):
        whole.box(x, top + 1, x + BUTTON, top + ROW - 2, "selection", edge="accent", width=1.2, radius=8)
        whole.examples(x + BUTTON / 2, top + ROW / 2, label > 0, 19)
        give = on_click(gestures.give_label, run, step, label)
        spot = Spot(("label", label), f"The next label is {wording.sign(label)}", give)
        whole.hotspot(spot, whole.rectangle(x, top, x + BUTTON, top + ROW))
