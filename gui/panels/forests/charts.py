"""The Forests lab's charts: errors and agreement against the number of trees, and the bootstrap."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from shatterlab.engine.lab import Floats
from shatterlab.engine.labs.forests.result import ForestsResult
from shatterlab.engine.labs.forests.wording import share
from shatterlab.engine.learners import forest
from shatterlab.gui.charts.curve_ends import End, name_ends
from shatterlab.gui.charts.gestures import scrubber
from shatterlab.gui.plotting.axes import Axes, Axis
from shatterlab.gui.plotting.canvas import Canvas, Dash
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.widgets.theme import Role, look

from .frame import Frame

Seek = Callable[[int], object]  # to the vote of this many trees

MOST_TIMES = 5  # the last bar of the bootstrap's chart also holds all larger counts


class Curve(NamedTuple):
    label: str
    learner: str
    field: str
    role: Role
    width: float = 2.4
    dash: Dash = "solid"


def show_errors(card: Card, result: ForestsResult, frame: Frame, seek: Seek) -> None:
    tested = result.data.has_test
    curves = [Curve("average tree", "main", "tree_error", "neutral", 3)]
    if not frame.concealed:
        curves.append(Curve("training", "main", "train_error", "hypothesis", 2.2))
        curves += [Curve("out of bag", "main", "oob_error", "error", 2.2, "dotted")] * result.scene.bootstrap
        curves += [Curve("the vote", "main", "test_error", "error", 3.4)] * tested
    score = result.score(frame.voters)
    note = f"On {result.data.tested_on}." if tested else "No test data: trees are scored out of bag."
    if score and not frame.concealed:
        if 0 < score.oob_rows < result.data.rows:
            note = f"Only {score.oob_rows:,} of {result.data.rows:,} points have an out-of-bag vote."
        elif score.agreement is not None:
            note += f" Two trees agree on {share(score.agreement)}."
    card.say("Error as trees are added", note)
    _show_curves(card, result, frame.voters, tuple(curves), False, seek)


def show_rivals(card: Card, result: ForestsResult, frame: Frame, seek: Seek) -> None:
    field = "test_error" if result.data.has_test else "train_error"
    curves = (
        Curve("one tree", "tree", field, "neutral", 3),
        Curve("AdaBoost", "adaboost", field, "error"),
        Curve("bagging", "bagging", field, "ink", 1.8),
        Curve("forest", "forest", field, "hypothesis", 3.4),
    )
    if result.data.has_test:
        card.say("Test error", f"On {result.data.tested_on}.")
    else:
        card.say("Training error", "There is no test data. Hold some rows out to rank the four.")
    _show_curves(card, result, frame.voters, curves[:1] if frame.concealed else curves, False, seek)


def show_agreement(card: Card, result: ForestsResult, frame: Frame, seek: Seek) -> None:
    curves: tuple[Curve, ...] = (Curve("two trees", "main", "agreement", "hypothesis", 3),)
    if result.comparing:
        curves = (
            Curve("bagging", "bagging", "agreement", "ink"),
            Curve("forest", "forest", "agreement", "hypothesis", 3.4),
        )
    point = "a test point" if result.data.has_test else "a point that neither drew"
    card.say("How much the trees agree", f"The chance that two agree on {point}.")
    _show_curves(card, result, frame.voters, () if frame.concealed else curves, True, seek)


def _show_curves(
    card: Card, result: ForestsResult, voters: int, curves: tuple[Curve, ...], from_top: bool, seek: Seek
) -> None:
    known = np.concatenate([[], *(result.curve(curve.field, curve.learner) for curve in curves)])
    known = known[np.isfinite(known)]
    reach = float((1 - known if from_top else known).max(initial=0.02))
    reach = min(1, math.ceil(reach * 1.05 * 25) / 25) if curves and len(known) else 0.5
    trees = result.scene.trees
    across = Axis(1, max(2, trees), "trees", log=trees > 30, whole=True)
    up = Axis(1 - reach, 1, percent=True) if from_top else Axis(0, reach, percent=True)
    # In a tall, narrow card each value goes under its label, which leaves more room for the curves.
    joint = "\n" if card.width() < 430 * look.scale and card.height() > 340 * look.scale else " "
    texts = [line for curve in curves for line in f"{curve.label}{joint}88.8%".split("\n")]
    right = 12 + max((Canvas.text_width(text, "strong") for text in texts), default=0)
    card.plot.display(Axes(across, up, right=right), _paint_curves, result, voters, curves, joint, seek)


def _paint_curves(
    canvas: Canvas, result: ForestsResult, voters: int, curves: Sequence[Curve], joint: str, seek: Seek
) -> None:
    canvas.region(scrubber("trees", "the number of trees", voters, min(1, result.grown), result.grown, seek))
    if not curves:
        _paint_hidden(canvas)
    if not voters:
        return
    canvas.vline(voters, "neutral", 1)
    ends: list[End] = []
    for curve in curves:
        values: Floats = result.curve(curve.field, curve.learner)[:voters]
        if len(values) and np.isfinite(values[-1]):
            values = np.pad(values, (0, voters - len(values)), mode="edge")  # a learner that has ended stays as it is
            canvas.line(np.arange(1, voters + 1), values, curve.role, curve.width, curve.dash)
            canvas.dots(voters, values[-1], curve.role, 9)
            ends.append(End(values[-1], f"{curve.label}{joint}{share(values[-1])}", curve.role))
    name_ends(canvas, ends, voters)


def _paint_hidden(canvas: Canvas) -> None:
    canvas.in_pixels().text(canvas.width / 2, canvas.height / 2, "?", "neutral", "question", size=56)


def show_bag(card: Card, result: ForestsResult, frame: Frame) -> None:
    rows, tree = result.data.rows, max(1, frame.tree)
    drawn = frame.drawn if rows else 0
    note = "Bars: counted. Lines: exact expectation." if result.scene.bootstrap else ""
    card.say(f"How often tree {tree:,} drew each point", note)
    ticks = tuple((float(n), f"{n}+" if n == MOST_TIMES else str(n)) for n in range(MOST_TIMES + 1))
    top = 0.5 if rows > 50 and result.scene.bootstrap else 1.0
    axes = Axes(Axis(-0.6, MOST_TIMES + 0.6, "times drawn", ticks=ticks), Axis(0, top, percent=True), top=16)
    card.plot.display(axes, _paint_bag, result, tree, drawn, frame.concealed)


def _paint_bag(canvas: Canvas, result: ForestsResult, tree: int, drawn: float, concealed: bool) -> None:
    rows, times = result.data.rows, np.arange(MOST_TIMES + 1)
    if concealed:
        _paint_hidden(canvas)
    if concealed or not rows:
        return
    counts = np.bincount(np.minimum(result.counts(tree, drawn), MOST_TIMES), minlength=len(times))
    shares = counts / rows  # while the draws go on, the first bar runs out of the top
    canvas.boxes(times[1:] - 0.36, 0, times[1:] + 0.36, shares[1:], "neutral", 0.6)
    canvas.box(-0.36, 0, 0.36, float(shares[0]), "error", 0.25, "error", 2)
    exact = np.array([forest.chance_of_draws(rows, n) for n in range(MOST_TIMES)])
    exact = np.append(exact, max(0, 1 - exact.sum())) * result.scene.bootstrap
    if result.scene.bootstrap:
        canvas.segments(times - 0.44, exact, times + 0.44, exact, "ink", 2.4)
    if canvas.width / len(times) > canvas.text_width(f"{rows:,}", "strong"):
        for n in np.flatnonzero(counts).tolist():
            top = min(max(shares[n], exact[n]), canvas.y.high)
            canvas.text(n, top, f"{counts[n]:,}", "ink" if n else "error", "strong", (0.5, 1), (0, -2))
    if drawn == 1:
        text = f"Never drawn:\n{share(counts[0] / rows)} out of bag"
        canvas.text(canvas.x.high, canvas.y.high, text, "error", "strong", (1, 0))


def show_share(card: Card, result: ForestsResult, frame: Frame) -> None:
    card.say("The share that is out of bag", "The dot is the trees' mean, with its 95% interval.")
    across = Axis(1, max(1000, 2 * result.data.rows), "points m", log=True)
    card.plot.display(Axes(across, Axis(0, 0.6, percent=True)), _paint_share, result, frame.voters, frame.concealed)


def _paint_share(canvas: Canvas, result: ForestsResult, voters: int, concealed: bool) -> None:
    if concealed:
        _paint_hidden(canvas)
        return
    sizes = np.unique(np.rint(np.geomspace(1, canvas.x.high, 120))).astype(int).tolist()
    canvas.hline(1 / math.e, "neutral", 1.6, "dotted", "limit 1/e = 36.8%")
    canvas.line(sizes, [forest.out_of_bag_chance(m) for m in sizes], label="exact (1 − 1/m)ᵐ", at=0.2)
    if score := result.score(voters):
        m, mean = result.data.rows, score.oob_share
        radius = 1.96 * forest.out_of_bag_spread(m) / math.sqrt(voters) * result.scene.bootstrap
        canvas.line((m, m), (mean - radius, mean + radius), "error", 2.4)
        canvas.dots(m, mean, "error", 11, edge="error")
        canvas.label(m, mean, f"simulated {share(mean)}", "error", gap=14)
