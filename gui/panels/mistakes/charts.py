"""The evidence beside the stage."""

import math
from functools import partial
from typing import Any

import numpy as np

from shatterlab.engine.lab import Floats
from shatterlab.engine.labs.mistakes import wording
from shatterlab.engine.labs.mistakes.race import Race
from shatterlab.engine.labs.mistakes.result import (
    MistakesResult,
    RaceResult,
    StoppingResult,
    TargetsResult,
    WalkResult,
)
from shatterlab.engine.labs.mistakes.tally import Spread
from shatterlab.engine.labs.mistakes.walk import Walk
from shatterlab.engine.text import words
from shatterlab.gui.charts.curve_ends import End, name_ends
from shatterlab.gui.charts.gestures import scrubber
from shatterlab.gui.plotting.axes import Axes, Axis
from shatterlab.gui.plotting.canvas import Canvas, Dash
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.plotting.spot import Spot
from shatterlab.gui.widgets.theme import Role

from .gestures import Hands

NEAR = 12  # times the mistakes, within which the chart reaches out to the bound
MOST_DOTS = 60
REPLAY = "Click a bar to replay one of its trials"
CURVES: dict[str, tuple[Role, Dash, str]] = {
    "learner": ("hypothesis", "solid", "The learner's mistakes"),
    "rival": ("ink", "solid", "The perceptron's mistakes"),
    "best": ("neutral", "solid", "The best expert's mistakes"),
    "expected": ("ink", "solid", "The expected mistakes"),
    "bound": ("bound", "dashed", "The bound"),
}


def show_squeeze(card: Card, result: WalkResult, step: int, hands: Hands) -> None:
    _show_squeeze(card, result.play, step, hands)


def show_trial_squeeze(card: Card, result: TargetsResult, step: int, hands: Hands) -> None:
    _show_squeeze(card, result.play.walk, step, hands)


def _show_squeeze(card: Card, walk: Walk, step: int, hands: Hands) -> None:
    bound, made = walk.bound, max(walk.mistakes, 1)
    near = bound is not None and bound <= NEAR * made
    reach = 1.12 * (bound if near and bound else made)
    card.say(wording.squeeze_title(walk), "" if near else wording.far_crossing(walk))
    top = 1.08 * max(float(side) for side in walk.squeeze(np.array(reach))) or 1
    top = top if near else min(top, 4 * float(walk.lengths.max()) or top)
    axes = Axes(Axis(0, reach, "mistakes M", whole=True), Axis(0, top, "length of w"))
    card.plot.display(axes, _paint_squeeze, walk, step, hands)


def _paint_squeeze(canvas: Canvas, walk: Walk, step: int, hands: Hands) -> None:
    bound, smooth = walk.bound, np.linspace(0, 1, 80) ** 2
    with canvas.part("room", "Where the length of w can be"):
        xs = smooth * min(bound or math.inf, canvas.x.high)
        floor, ceiling = walk.squeeze(xs)
        canvas.polygon(np.append(xs, xs[::-1]), np.append(ceiling, floor[::-1]), "bound", 0.1)
    floor, ceiling = walk.squeeze(xs := smooth * canvas.x.high)
    with canvas.part("ceiling", "The curve R√M"):
        canvas.line(xs, ceiling, "bound", 2.4, "dashed", label="at most R√M", at=0.35)
    with canvas.part("floor", "The line γM"):
        if bound:
            canvas.line(xs, floor, "bound", 2.4, "dashed", label="at least γM", at=0.55)
    with canvas.part("crossing", "Where they cross: the bound"):
        if bound and bound <= canvas.x.high:
            height = float(walk.squeeze(np.array(bound))[0])
            canvas.line((bound, bound), (0, height), "bound", 1.4, "dotted")
            canvas.dots(bound, height, "bound", 13)
            canvas.label(bound, 0, f"bound {words.decimal(bound)}", "bound", "title")
    with canvas.part("length", "The length of w"):
        _paint_run(canvas, walk.lengths[: step + 1], "hypothesis")
        canvas.label(step, walk.lengths.item(step), "‖w‖", "hypothesis", "title")
    with canvas.part("progress", "How far w has come along u"):
        if walk.progress is not None and canvas.lights("progress"):
            _paint_run(canvas, walk.progress[: step + 1], "ink")
            canvas.label(step, walk.progress.item(step), "w·u", "ink", "title")
    canvas.region(scrubber("mistakes", "a mistake", step, 0, walk.mistakes, hands.seek))


def _paint_run(canvas: Canvas, values: Floats, role: Role) -> None:
    steps, few = np.arange(len(values)), canvas.x.high <= MOST_DOTS
    canvas.line(steps, values, role, 3 if few else 1.8)
    canvas.dots(steps[0 if few else -1 :], values[0 if few else -1 :], role, 11)


def show_when(card: Card, result: MistakesResult[Any], step: int, hands: Hands) -> None:
    tally = result.tally
    made = max(1, *(curve.counts[-1] for curve in tally.curves if curve.kind != "bound"))
    shown = tuple(curve.kind for curve in tally.curves if curve.counts[-1] <= NEAR * made)
    curves = [curve for curve in tally.curves if curve.kind in shown]
    card.say("When the mistakes come")
    names = (line for curve in curves for line in wording.curve_name(result.scene.learner, curve.kind).split("\n"))
    axes = Axes(
        Axis(0, max(tally.end, 1), "examples seen", whole=True),
        Axis(0, 1.06 * max(made, *(curve.counts[-1] for curve in curves)), "mistakes so far", whole=True),
        right=max(Canvas.text_width(name, "strong") for name in names) + 10,
    )
    card.plot.display(axes, _paint_when, result, shown, step, hands)


def _paint_when(canvas: Canvas, result: MistakesResult[Any], shown: tuple[str, ...], step: int, hands: Hands) -> None:
    tally, ends = result.tally, []
    now = tally.end if step == result.steps else int(tally.seen[step])
    for curve in (curve for curve in reversed(tally.curves) if curve.kind in shown):
        role, dash, title = CURVES[curve.kind]
        flat = curve.kind == "bound" and len(curve.seen) == 1
        xs, ys = curve.stairs(max(tally.end, 1) if flat else now)
        with canvas.part(curve.kind, title):
            canvas.line(xs, ys, role, 3 if curve.kind == "learner" else 2.2, dash)
            if not flat:
                canvas.dots(now, ys[-1], role, 10)
        ends.append(End(ys[-1], wording.curve_name(result.scene.learner, curve.kind), role, (curve.kind, title)))
    name_ends(canvas, ends)
    go = partial(hands.seek_example, tally)
    canvas.region(Spot("examples", "Click or drag to choose an example", go, drag=go, nudge=hands.nudge_player))


def show_counts(card: Card, result: TargetsResult, step: int, hands: Hands) -> None:
    spread = result.play.spread
    card.say(f"Mistakes over {words.count(len(spread.bars), 'random target')}", hint=REPLAY)
    axes = Axes(Axis(1, spread.edges[-1], "mistakes, on a log scale", log=True), _shares_axis(spread))
    card.plot.display(axes, _paint_counts, result, hands)


def _shares_axis(spread: Spread) -> Axis:
    return Axis(0, min(1.25 * float(spread.shares.max()), 1.09), "share of the trials", percent=True)


def _paint_counts(canvas: Canvas, result: TargetsResult, hands: Hands) -> None:
    play = result.play
    _paint_spread(canvas, play.spread, result.scene.trial, len(play.spread.edges), hands)
    with canvas.part("median", "The median"):
        canvas.vline(play.median, "ink", 2, label=f"median {words.decimal(play.median, 7)}")
    with canvas.part("mean", "The mean"):
        canvas.vline(play.mean, "ink", 2, "dotted", f"mean {words.decimal(play.mean)}", at=0.9)


def show_errors(card: Card, result: StoppingResult, step: int, hands: Hands) -> None:
    spread = result.play.spread
    card.say(f"The last true error, over {words.count(len(spread.bars), 'trial')}", hint=REPLAY)
    axes = Axes(
        Axis(spread.edges[0], max(spread.edges[-1], 1.1 * result.play.epsilon), "true error"), _shares_axis(spread)
    )
    card.plot.display(axes, _paint_errors, result, hands)


def _paint_errors(canvas: Canvas, result: StoppingResult, hands: Hands) -> None:
    play, edges = result.play, result.play.spread.edges
    with canvas.part("failed", "The trials that failed"):
        canvas.box(play.epsilon, 0, canvas.x.high, canvas.y.high, "error", 0.1)
        canvas.label((play.epsilon + canvas.x.high) / 2, canvas.y.high / 2, f"{play.failures:,} failed", "error", gap=0)
    _paint_spread(canvas, play.spread, result.scene.trial, int((~play.failing).sum()), hands)
    with canvas.part("exact", "The exact law"):
        law = play.law[: len(edges) - 1]
        canvas.segments(edges[:-1], law, edges[1:], law, "ink", 2.4)
        canvas.label(edges[law.argmax() + 1], law.max(), "exact")
    with canvas.part("epsilon", "The error allowed"):
        canvas.vline(play.epsilon, label=f"ε = {words.decimal(play.epsilon)}")


def _paint_spread(canvas: Canvas, spread: Spread, trial: int, plain: int, hands: Hands) -> None:
    """The bars after the first `plain` ones are failures."""
    left, right = spread.edges[:-1], spread.edges[1:]
    shares = np.where(spread.shares > 0, np.maximum(spread.shares, 2 * canvas.y.high / canvas.height), 0)
    with canvas.part("bars", "The trials"):
        canvas.boxes(left[:plain], 0, right[:plain], shares[:plain], "neutral", 0.6, gap=2)
        canvas.boxes(left[plain:], 0, right[plain:], shares[plain:], "error", gap=2)
    with canvas.part("trial", "The trial on the stage"):
        for bar in spread.bars[trial - 1 : trial].tolist():
            canvas.box(left[bar], 0, right[bar], shares[bar], edge="hypothesis", width=2.4)
            canvas.label((left[bar] + right[bar]) / 2, shares[bar], f"trial {trial:,}", "hypothesis")
    canvas.region(Spot(
        "bars", REPLAY, click=lambda x, y: hands.replay(spread.trial_in(spread.bar_at(x), trial)),
        nudge=lambda across, up: hands.replay(spread.trial_beside(trial, across)),
    ))  # fmt: skip


def show_bits(card: Card, result: RaceResult, step: int, hands: Hands) -> None:
    race = result.play
    note = f"Dots are means of {words.count(len(race.sweep), 'run')}. Both scales are logarithmic."
    card.say("As irrelevant bits are added", note, "Click or drag to choose the number of bits")
    least = min(race.sizes[0], race.n)
    ticks = tuple((float(n), f"{n:,}") for n in (1, 4, 16, 64, 256, 1024))
    across = Axis(least / 1.25, 1.25 * race.sizes[-1], "bits n", log=True, ticks=ticks)
    card.plot.display(
        Axes(across, Axis(1, 1.5 * race.bounds(race.sizes[-1])[1], "mistakes", log=True)), _paint_bits, race, hands
    )


def _paint_bits(canvas: Canvas, race: Race, hands: Hands) -> None:
    sizes, racers = np.array(race.sizes), (("winnow", "Winnow", "learner"), ("perceptron", "perceptron", "rival"))
    canvas.vline(race.n, "neutral", 1.6, label=f"n = {race.n:,}", at=0)
    for which, (part, name, kind) in enumerate(racers):
        with canvas.part(f"{part}-bound", f"The bound of {name}"):
            bounds = [race.bounds(n)[which] for n in race.sizes]
            canvas.line(sizes, bounds, "bound", 2, "dashed", label=wording.BIT_BOUNDS[which], at=(0.95, 0.6)[which])
        with canvas.part(part, f"The mistakes of {name}"):
            if len(race.sweep):
                means, whiskers, role = race.means[:, which], race.whiskers[:, which], CURVES[kind][0]
                canvas.line(sizes, means, role, 1.6, label=name, at=0.9)
                canvas.segments(sizes, np.maximum(means - whiskers, 1), sizes, means + whiskers, role, 1.6)
                canvas.dots(sizes, means, role, 10, ("circle", "diamond")[which])

    def choose(x: float, y: float = 0) -> None:
        hands.choose_bits(max(race.relevant, min(race.sizes[-1], round(x))))

    tip = "Click or drag to choose the number of bits"
    canvas.region(Spot("bits", tip, choose, drag=choose, nudge=lambda across, up: choose(race.n * 2.0**across)))
