"""The evidence beside the stage."""

import math
from functools import partial
from typing import Any

import numpy as np

from shatterlab.engine.lab import Floats
from shatterlab.engine.labs.mistakes import perceptron_wording, wording
from shatterlab.engine.labs.mistakes.history import TrialHistogram
from shatterlab.engine.labs.mistakes.perceptron_trace import PerceptronTrace
from shatterlab.engine.labs.mistakes.result import (
    MistakesResult,
    OrdersResult,
    StoppingResult,
    TargetsResult,
    TraceResult,
    WinnowResult,
)
from shatterlab.engine.labs.mistakes.winnow_run import WinnowRun
from shatterlab.engine.text import words
from shatterlab.engine.text.formula_text import with_formulas
from shatterlab.gui.charts.curve_ends import End, name_ends
from shatterlab.gui.charts.gestures import REPLAY_HINT, bar_chooser, scrubber
from shatterlab.gui.charts.histogram import BARS, EPSILON, EXACT, FAILED, TRIAL
from shatterlab.gui.plotting import NOTE_WITH_ANSWER, TITLE_WITH_ANSWER, Axes, Axis, Canvas, Card, Part, Picture, Spot
from shatterlab.gui.widgets.theme import Role

from .gestures import MistakesGestures

NEAR = 12  # times the mistakes, within which the chart reaches out to the bound
NEAR_HISTOGRAM = 3  # the same for a histogram, whose bars must stay wide enough to see
MOST_DOTS = 60
CHOOSE_BITS = "Click or drag to choose the number of bits"

_answer = partial(Part, gives_away="unless named")

ROOM = _answer("room", "Where the length of w can be", "bound")
CEILING = _answer("ceiling", "The curve R√M", "bound")
FLOOR = _answer("floor", "The line γM", "bound")
CROSSING = _answer("crossing", "Where they cross: the bound", "bound")
LENGTH = _answer("length", "The length of w", "hypothesis", label=with_formulas(r"$\|w\|$"))
PROGRESS = _answer("progress", "How far w has come along u", label=with_formulas(r"$w \cdot u$"))
LENGTH_CHART = Picture(
    "squeeze",
    "The length of w",
    (ROOM, CEILING, FLOOR, CROSSING, LENGTH, PROGRESS, TITLE_WITH_ANSWER, NOTE_WITH_ANSWER),
    covered=True,
)

LEARNER = _answer("learner", "The learner's mistakes", "hypothesis")
RIVAL = _answer("rival", "The perceptron's mistakes")
BEST = _answer("best", "The best expert's mistakes", "neutral")
EXPECTED = _answer("expected", "The expected mistakes")
BOUND = _answer("bound", "The bound", "bound")
CURVES = {part.name: part for part in (LEARNER, RIVAL, BEST, EXPECTED, BOUND)}

MEDIAN, MEAN = _answer("median", "The median"), _answer("mean", "The mean")
COUNTS_CHART = Picture("trials", "Many trials", (BARS, TRIAL, MEDIAN, MEAN), covered=True)
ORDERS_CHART = COUNTS_CHART._replace(parts=(*COUNTS_CHART.parts, BOUND))
ERRORS_CHART = COUNTS_CHART._replace(parts=(BARS, TRIAL, FAILED, EXACT, EPSILON))

WINNOW = _answer("winnow", "Winnow's mistakes", "hypothesis", label="Winnow")
PERCEPTRON = _answer("perceptron", "The perceptron's mistakes", label="perceptron")
WINNOW_BOUND = _answer("winnow-bound", "Winnow's bound", "bound", label="Winnow's bound")
PERCEPTRON_BOUND = _answer("perceptron-bound", "The perceptron's bound", "bound", label="perceptron's bound")
BITS_CHART = Picture(
    "bits", "As irrelevant bits are added", (WINNOW, PERCEPTRON, WINNOW_BOUND, PERCEPTRON_BOUND), covered=True
)


def when_picture(*others: Part) -> Picture:
    """With the curves that an experiment has besides its learner's and the bound."""
    return Picture("when", "When the mistakes come", (LEARNER, *others, BOUND), covered=True)


def show_length(card: Card, result: TraceResult[Any], t: float, gestures: MistakesGestures) -> None:
    trace = result.trace
    bound, made = trace.bound, max(trace.mistakes, 1)
    near = bound is not None and bound <= NEAR * made
    reach = 1.12 * (max(bound, made) if near and bound else made)
    card.set_texts(perceptron_wording.length_title(trace), "" if near else perceptron_wording.far_crossing(trace))
    top = 1.08 * max(float(side) for side in trace.length_bounds(np.array(reach))) or 1
    top = top if near else min(top, 4 * float(trace.lengths.max()) or top)
    bottom = min(0, 1.08 * trace.start_along)  # a start that points away from u
    axes = Axes(Axis(0, reach, "mistakes M", whole=True), Axis(bottom, top, "length of w"))
    card.plot.display(axes, _paint_length, trace, math.ceil(t), gestures)


def _paint_length(canvas: Canvas, trace: PerceptronTrace, step: int, gestures: MistakesGestures) -> None:
    bound, smooth = trace.bound, np.linspace(0, 1, 80) ** 2
    floor_label, ceiling_label = perceptron_wording.length_labels(trace)
    with canvas.part(ROOM):
        xs = smooth * min(math.inf if bound is None else bound, canvas.x.high)
        floor, ceiling = trace.length_bounds(xs)
        canvas.polygon(np.append(xs, xs[::-1]), np.append(ceiling, floor[::-1]), ROOM.role, 0.1)
    xs = smooth * canvas.x.high
    floor, ceiling = trace.length_bounds(xs)
    with canvas.part(CEILING):
        canvas.line(xs, ceiling, CEILING.role, 2.4, "dashed", label=ceiling_label, at=0.35)
    with canvas.part(FLOOR):
        if bound is not None:
            canvas.line(xs, floor, FLOOR.role, 2.4, "dashed", label=floor_label, at=0.55)
    with canvas.part(CROSSING):
        if bound is not None and bound <= canvas.x.high:
            height = float(trace.length_bounds(np.array(bound))[0])
            canvas.line((bound, bound), (canvas.y.low, height), CROSSING.role, 1.4, "dotted")
            canvas.dots(bound, height, CROSSING.role, 13)
            canvas.label(bound, canvas.y.low, f"bound {words.decimal(bound)}", CROSSING.role, "title")
    with canvas.part(LENGTH):
        _paint_by_mistake(canvas, trace.lengths[: step + 1], LENGTH.role)
        canvas.label(step, trace.lengths.item(step), LENGTH.label, LENGTH.role, "title")
    with canvas.part(PROGRESS):
        if trace.progress is not None and canvas.lights(PROGRESS):
            _paint_by_mistake(canvas, trace.progress[: step + 1], PROGRESS.role)
            canvas.label(step, trace.progress.item(step), PROGRESS.label, PROGRESS.role, "title")
    canvas.hotspot(scrubber("mistakes", "a mistake", step, 0, trace.mistakes, gestures.playhead.seek))


def _paint_by_mistake(canvas: Canvas, values: Floats, role: Role) -> None:
    steps, few = np.arange(len(values)), canvas.x.high <= MOST_DOTS
    canvas.line(steps, values, role, 3 if few else 1.8)
    canvas.dots(steps[0 if few else -1 :], values[0 if few else -1 :], role, 11)


def show_when(card: Card, result: MistakesResult[Any], t: float, gestures: MistakesGestures) -> None:
    history = result.history
    made = max(1, *(curve.counts[-1] for curve in history.curves if curve.kind != "bound"))
    shown = tuple(curve.kind for curve in history.curves if curve.counts[-1] <= NEAR * made)
    curves = [curve for curve in history.curves if curve.kind in shown]
    card.set_texts(card.heading)
    names = (line for curve in curves for line in wording.curve_name(result.scene.learner, curve.kind).split("\n"))
    axes = Axes(
        Axis(0, max(history.end, 1), "examples seen", whole=True),
        Axis(0, 1.06 * max(made, *(curve.counts[-1] for curve in curves)), "mistakes so far", whole=True),
        right=max(Canvas.text_width(name, "strong") for name in names) + 10,
    )
    card.plot.display(axes, _paint_when, result, shown, math.ceil(t), gestures)


def _paint_when(
    canvas: Canvas, result: MistakesResult[Any], shown: tuple[str, ...], step: int, gestures: MistakesGestures
) -> None:
    history, ends = result.history, []
    now = history.end if step == result.steps else int(history.seen[step])
    for curve in (curve for curve in reversed(history.curves) if curve.kind in shown):
        part = CURVES[curve.kind]
        flat = part is BOUND and len(curve.seen) == 1
        xs, ys = curve.stairs(max(history.end, 1) if flat else now)
        with canvas.part(part):
            canvas.line(xs, ys, part.role, 3 if part is LEARNER else 2.2, "dashed" if part is BOUND else "solid")
            if not flat:
                canvas.dots(now, ys[-1], part.role, 10)
        ends.append(End(ys[-1], wording.curve_name(result.scene.learner, curve.kind), part.role, part))
    name_ends(canvas, ends)
    canvas.hotspot(gestures.examples(history))


def show_counts(card: Card, result: TargetsResult, t: float, gestures: MistakesGestures) -> None:
    histogram = result.run.histogram
    card.set_texts(f"Mistakes over {words.count(len(histogram.bars), 'random target')}", hint=REPLAY_HINT)
    axes = Axes(Axis(1, histogram.edges[-1], "mistakes, on a log scale", log=True), _shares_axis(histogram))
    card.plot.display(axes, _paint_counts, result, gestures)


def _shares_axis(histogram: TrialHistogram) -> Axis:
    return Axis(0, min(1.25 * float(histogram.shares.max()), 1.09), "share of the trials", percent=True)


def _paint_counts(canvas: Canvas, result: TargetsResult | OrdersResult, gestures: MistakesGestures) -> None:
    run = result.run
    _paint_histogram(canvas, run.histogram, result.scene.trial, len(run.histogram.edges), gestures)
    with canvas.part(MEDIAN):
        canvas.vline(run.median, "ink", 2, label=f"median {words.decimal(run.median, 7)}")
    with canvas.part(MEAN):
        canvas.vline(run.mean, "ink", 2, "dotted", f"mean {words.decimal(run.mean)}", at=0.9)


def show_orders(card: Card, result: OrdersResult, t: float, gestures: MistakesGestures) -> None:
    run = result.run
    if not len(run.counts):
        card.set_texts("Mistakes over random orders")
        card.plot.display(None, _paint_message, perceptron_wording.no_orders(run))
        return
    edges, bound = run.histogram.edges, run.trace.bound
    card.set_texts(f"Mistakes over {words.count(len(run.counts), 'random order')}", hint=REPLAY_HINT)
    reach = max(edges[-1], bound) if bound is not None and bound <= NEAR_HISTOGRAM * edges[-1] else edges[-1]
    axes = Axes(Axis(min(0, edges[0]), 1.06 * reach, "mistakes", whole=True), _shares_axis(run.histogram))
    card.plot.display(axes, _paint_orders, result, gestures)


def _paint_message(canvas: Canvas, text: str) -> None:
    canvas.text(canvas.width / 2, canvas.height / 2, text, "muted")


def _paint_orders(canvas: Canvas, result: OrdersResult, gestures: MistakesGestures) -> None:
    _paint_counts(canvas, result, gestures)
    with canvas.part(BOUND):
        if (bound := result.trace.bound) is not None and bound <= canvas.x.high:
            canvas.vline(bound, BOUND.role, 2.2, "dashed", f"bound {words.decimal(bound)}")


def show_errors(card: Card, result: StoppingResult, t: float, gestures: MistakesGestures) -> None:
    histogram = result.run.histogram
    card.set_texts(f"The last true error, over {words.count(len(histogram.bars), 'trial')}", hint=REPLAY_HINT)
    x = Axis(histogram.edges[0], max(histogram.edges[-1], 1.1 * result.run.epsilon), "true error")
    card.plot.display(Axes(x, _shares_axis(histogram)), _paint_errors, result, gestures)


def _paint_errors(canvas: Canvas, result: StoppingResult, gestures: MistakesGestures) -> None:
    run, edges = result.run, result.run.histogram.edges
    with canvas.part(FAILED):
        canvas.box(run.epsilon, 0, canvas.x.high, canvas.y.high, FAILED.role, 0.1)
        middle = (run.epsilon + canvas.x.high) / 2
        canvas.label(middle, canvas.y.high / 2, f"{run.failures:,} failed", FAILED.role, gap=0)
    _paint_histogram(canvas, run.histogram, result.scene.trial, int((~run.failing).sum()), gestures)
    with canvas.part(EXACT):
        law = run.law[: len(edges) - 1]
        canvas.segments(edges[:-1], law, edges[1:], law, "ink", 2.4)
        canvas.label(edges[law.argmax() + 1], law.max(), "exact")
    with canvas.part(EPSILON):
        canvas.vline(run.epsilon, label=f"ε = {words.decimal(run.epsilon)}")


def _paint_histogram(
    canvas: Canvas, histogram: TrialHistogram, trial: int, plain: int, gestures: MistakesGestures
) -> None:
    """The bars after the first `plain` ones are failures."""
    left, right = histogram.edges[:-1], histogram.edges[1:]
    shares = np.where(histogram.shares > 0, np.maximum(histogram.shares, 2 * canvas.y.high / canvas.height), 0)
    with canvas.part(BARS):
        canvas.boxes(left[:plain], 0, right[:plain], shares[:plain], BARS.role, 0.6, gap=2)
        canvas.boxes(left[plain:], 0, right[plain:], shares[plain:], FAILED.role, gap=2)
    with canvas.part(TRIAL):
        for bar in histogram.bars[trial - 1 : trial].tolist():
            canvas.box(left[bar], 0, right[bar], shares[bar], edge=TRIAL.role, width=2.4)
            canvas.label((left[bar] + right[bar]) / 2, shares[bar], f"trial {trial:,}", TRIAL.role)
    staged = int(histogram.bars[:trial][-1])
    canvas.hotspot(bar_chooser(
        "bars", histogram.counts, histogram.edges, staged, lambda bar: REPLAY_HINT,
        lambda bar: gestures.replay(histogram.bars == bar),
    ))  # fmt: skip


def show_bits(card: Card, result: WinnowResult, t: float, gestures: MistakesGestures) -> None:
    run = result.run
    note = f"Dots are means of {words.count(len(run.sweep), 'run')}. Both scales are logarithmic."
    card.set_texts(card.heading, note, CHOOSE_BITS)
    least = min(run.sizes[0], run.n)
    ticks = tuple((float(n), f"{n:,}") for n in (1, 4, 16, 64, 256, 1024))
    across = Axis(least / 1.25, 1.25 * run.sizes[-1], "bits n", log=True, ticks=ticks)
    up = Axis(1, 1.5 * run.bounds(run.sizes[-1])[1], "mistakes", log=True)
    card.plot.display(Axes(across, up), _paint_bits, run, gestures)


def _paint_bits(canvas: Canvas, run: WinnowRun, gestures: MistakesGestures) -> None:
    sizes = np.array(run.sizes)
    canvas.vline(run.n, "neutral", 1.6, label=f"n = {run.n:,}", at=0)
    for learner, (curve, bound) in enumerate(((WINNOW, WINNOW_BOUND), (PERCEPTRON, PERCEPTRON_BOUND))):
        with canvas.part(bound):
            bounds = [run.bounds(n)[learner] for n in run.sizes]
            canvas.line(sizes, bounds, bound.role, 2, "dashed", label=bound.label, at=0.95 if curve is WINNOW else 0.6)
        if len(run.sweep):
            means, reach = run.means[:, learner], run.half_intervals[:, learner]
            with canvas.part(curve):
                canvas.line(sizes, means, curve.role, 1.6, label=curve.label, at=0.9)
                canvas.segments(sizes, np.maximum(means - reach, 1), sizes, means + reach, curve.role, 1.6)
                canvas.dots(sizes, means, curve.role, 10, "circle" if curve is WINNOW else "diamond")

    def choose(x: float, y: float = 0) -> None:
        gestures.edit(bits=max(run.relevant, min(run.sizes[-1], round(x))))

    canvas.hotspot(Spot("bits", CHOOSE_BITS, choose, drag=choose, nudge=lambda across, up: choose(run.n * 2.0**across)))
