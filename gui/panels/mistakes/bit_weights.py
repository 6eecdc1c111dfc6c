"""Winnow's stage: its weight on each bit, above the perceptron's."""

import math

import numpy as np

from shatterlab.engine.lab import Floats
from shatterlab.engine.labs.mistakes import wording
from shatterlab.engine.labs.mistakes.race import Race
from shatterlab.engine.labs.mistakes.result import RaceResult
from shatterlab.engine.text import words
from shatterlab.gui.plotting.axes import Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.plotting.motion import eased
from shatterlab.gui.widgets.theme import Role

from .gestures import Hands

LEFT, HEAD, FOOT = 52, 26, 48  # design pixels
RELEVANT_SHARE = 0.2  # of the width, at least
WINNOW = "winnow", "Winnow's weights"
PERCEPTRON = "perceptron", "The perceptron's weights"
EXAMPLE = "example", "The 1s of the last example"


def show_race(card: Card, result: RaceResult, t: float, hands: Hands) -> None:
    race = result.play
    note = "Winnow's scale is logarithmic." + " Relevant bits are wider." * (race.relevant < RELEVANT_SHARE * race.n)
    card.say(wording.race_title(race, math.ceil(t)), note)
    card.plot.display(None, _paint, race, t, hands, hands.state)


def _paint(whole: Canvas, race: Race, t: float, hands: Hands, state: object) -> None:
    step, k, n, share = math.ceil(t), race.relevant, race.n, eased(t)
    split = max(k / n, RELEVANT_SHARE)
    edges = np.append(np.linspace(0, split, k + 1), np.linspace(split, 1, n - k + 1)[1:])
    weights = race.heights(step)
    if share < 1:
        weights += (1 - share) * (race.heights(step - 1) - weights)
    both = whole.shows(PERCEPTRON[0]) and whole.shows(WINNOW[0])
    width, high = whole.width - LEFT - 6, (whole.height - FOOT) / (1 + both)
    counts = [None, None] if hands.panel.concealed else race.mistakes(step)
    with whole.part(*WINNOW):
        up = Axis(min(-2, float(weights[0].min())), math.log2(n) + 1)
        canvas = hands.plot.picture = whole.tile(LEFT, HEAD, width, high - HEAD - 10, Axis(0, 1), up)
        ticks = {0: "1", math.log2(n): f"{n:,}"}
        _paint_bars(canvas, edges, weights[0], k, wording.racer("Winnow", counts[0]), "hypothesis", ticks)
        canvas.segments(0, math.log2(n), 1, math.log2(n), "ink", 1.2, "dotted")
        canvas.text(1, math.log2(n), "a sum of n says +", "muted", anchor=(1, 1), offset=(0, -2))
    with whole.part(*PERCEPTRON):
        reach = 2 ** max(2, math.ceil(math.log2(max(1, float(np.abs(weights[1]).max())))))
        up = Axis(min(-reach / 4, float(weights[1].min())), reach)
        canvas = whole.tile(LEFT, high * both + HEAD, width, high - HEAD - 10, Axis(0, 1), up)
        ticks = {0: "0", reach: f"{reach:,}"}
        _paint_bars(canvas, edges, weights[1], k, wording.racer("Perceptron", counts[1]), "ink", ticks)
    foot = whole.tile(LEFT, whole.height - FOOT, width, FOOT, Axis(0, 1), Axis(FOOT, 0))
    with whole.part(*EXAMPLE):
        foot.text(0, 10, "1s", "muted", anchor=(1, 0.5), offset=(-8, 0))
        foot.box(0, 2, 1, 18, "density")
        if step:
            last = race.seen[step] - 1
            ones = np.flatnonzero(race.bits[last])
            foot.boxes(edges[ones], 2, edges[ones + 1], 18, "positive" if race.positive[last] else "negative", gap=3)
    foot.text(0, 24, f"{k:,} relevant", "ink", "strong", (0, 0))
    if n > k:
        foot.text(1, 24, words.count(n - k, "irrelevant bit"), "muted", "strong", (1, 0))


def _paint_bars(
    canvas: Canvas, edges: Floats, weights: Floats, k: int, name: str, role: Role, ticks: dict[float, str]
) -> None:
    canvas.text(0, canvas.y.high, name, role, "title", (0, 1), (0, -3))
    canvas.boxes(edges[:k], 0, edges[1 : k + 1], weights[:k], role, gap=3)
    canvas.boxes(edges[k:-1], 0, edges[k + 1 :], weights[k:], "neutral", gap=1 if len(weights) < 200 else 0)
    canvas.segments(0, 0, 1, 0, "neutral", 1.2)
    apart = canvas.rectangle(0, 0, 1, max(ticks)).height()
    for tick in ticks if apart > 18 else [max(ticks)]:
        canvas.text(0, tick, ticks[tick], "muted", anchor=(1, 0.5), offset=(-8, 0))
