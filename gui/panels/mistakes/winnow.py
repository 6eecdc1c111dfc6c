"""Winnow's stage: its weight on each bit, above the perceptron's."""

import math

import numpy as np

from shatterlab.engine.lab import Floats
from shatterlab.engine.labs.mistakes import wording
from shatterlab.engine.labs.mistakes.result import WinnowResult
from shatterlab.engine.labs.mistakes.winnow_run import WinnowRun
from shatterlab.engine.text import words
from shatterlab.gui.plotting import Axis, Canvas, Card, Part
from shatterlab.gui.plotting.motion import eased
from shatterlab.gui.widgets.theme import Role

from .gestures import MistakesGestures
from .stage import stage_picture

# In design pixels.
LEFT, RIGHT, HEAD, FOOT = 52, 6, 26, 48  # margins: for the ticks, a learner's name, and the last example
GAP = 10  # under each learner's bars
LINE = 18  # of text, and of the last example's row
RELEVANT_SHARE = 0.2  # of the width, at least

WINNOW = Part("winnow", "Winnow's weights", "hypothesis", label="Winnow")
PERCEPTRON = Part("perceptron", "The perceptron's weights", label="Perceptron")
WINNOW_MISTAKES, PERCEPTRON_MISTAKES = WINNOW._replace(gives_away=True), PERCEPTRON._replace(gives_away=True)
EXAMPLE = Part("example", "The 1s of the last example")
STAGE = stage_picture(WINNOW, WINNOW_MISTAKES, PERCEPTRON, PERCEPTRON_MISTAKES, EXAMPLE)


def show_winnow(card: Card, result: WinnowResult, t: float, gestures: MistakesGestures) -> None:
    run = result.run
    note = "Winnow's scale is logarithmic."
    if run.relevant < RELEVANT_SHARE * run.n:
        note += " Relevant bits are wider."
    card.set_texts(wording.winnow_title(run, math.ceil(t)), note)
    card.plot.display(None, _paint, run, t)


def _paint(whole: Canvas, run: WinnowRun, t: float) -> None:
    step, k, n, share = math.ceil(t), run.relevant, run.n, eased(t)
    split = max(k / n, RELEVANT_SHARE)
    edges = np.append(np.linspace(0, split, k + 1), np.linspace(split, 1, n - k + 1)[1:])
    weights = run.heights(step)
    if share < 1:
        weights += (1 - share) * (run.heights(step - 1) - weights)
    both = whole.shows(PERCEPTRON) and whole.shows(WINNOW)
    width, panel_height = whole.width - LEFT - RIGHT, (whole.height - FOOT) / (2 if both else 1)
    height, mistakes = panel_height - HEAD - GAP, run.mistakes(step)
    with whole.part(WINNOW):
        up = Axis(min(-2, float(weights[0].min())), math.log2(n) + 1)
        canvas = whole.tile(LEFT, HEAD, width, height, Axis(0, 1), up).as_main()
        _paint_name(canvas, WINNOW_MISTAKES, mistakes[0])
        _paint_bars(canvas, edges, weights[0], k, WINNOW.role, {0: "1", math.log2(n): f"{n:,}"})
        canvas.segments(0, math.log2(n), 1, math.log2(n), "ink", 1.2, "dotted")
        canvas.text(1, math.log2(n), "a sum of n says +", "muted", anchor=(1, 1), offset=(0, -2))
    with whole.part(PERCEPTRON):
        reach = 2 ** max(2, math.ceil(math.log2(max(1, float(np.abs(weights[1]).max())))))
        up = Axis(min(-reach / 4, float(weights[1].min())), reach)
        canvas = whole.tile(LEFT, HEAD + panel_height if both else HEAD, width, height, Axis(0, 1), up)
        _paint_name(canvas, PERCEPTRON_MISTAKES, mistakes[1])
        _paint_bars(canvas, edges, weights[1], k, PERCEPTRON.role, {0: "0", reach: f"{reach:,}"})
    foot = whole.tile(LEFT, whole.height - FOOT, width, FOOT, Axis(0, 1), Axis(FOOT, 0))
    with whole.part(EXAMPLE):
        foot.text(0, 10, "1s", "muted", anchor=(1, 0.5), offset=(-8, 0))
        foot.box(0, 2, 1, LINE, "density")
        if step:
            last = run.seen[step] - 1
            ones = np.flatnonzero(run.bits[last])
            foot.boxes(edges[ones], 2, edges[ones + 1], LINE, "positive" if run.positive[last] else "negative", gap=3)
    foot.text(0, FOOT / 2, f"{k:,} relevant", "ink", "strong", (0, 0))
    if n > k:
        foot.text(1, FOOT / 2, words.count(n - k, "irrelevant bit"), "muted", "strong", (1, 0))


def _paint_name(canvas: Canvas, part: Part, mistakes: int) -> None:
    text = f"{part.label}: {words.count(mistakes, 'mistake')}" if canvas.shows(part) else part.label
    canvas.text(0, canvas.y.high, text, part.role, "title", (0, 1), (0, -3))


def _paint_bars(canvas: Canvas, edges: Floats, weights: Floats, k: int, role: Role, ticks: dict[float, str]) -> None:
    canvas.boxes(edges[:k], 0, edges[1 : k + 1], weights[:k], role, gap=3)
    canvas.boxes(edges[k:-1], 0, edges[k + 1 :], weights[k:], "neutral", gap=1 if len(weights) < 200 else 0)
    canvas.segments(0, 0, 1, 0, "neutral", 1.2)
    apart = canvas.rectangle(0, 0, 1, max(ticks)).height()
    for tick in ticks if apart > LINE else [max(ticks)]:
        canvas.text(0, tick, ticks[tick], "muted", anchor=(1, 0.5), offset=(-8, 0))
