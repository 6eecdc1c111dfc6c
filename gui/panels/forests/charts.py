"""The Forests lab's charts: errors and agreement against the number of trees, and the bootstrap."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from shatterlab.engine.lab import Floats
from shatterlab.engine.labs.forests.grove import Grove
from shatterlab.engine.labs.forests.wording import share, tested_on
from shatterlab.engine.learners import forest
from shatterlab.engine.text import words
from shatterlab.gui.charts.curve_ends import End, name_ends
from shatterlab.gui.charts.gestures import scrubber
from shatterlab.gui.plotting.axes import Axes, Axis
from shatterlab.gui.plotting.canvas import Canvas, Dash
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.widgets.theme import Role, Style, look

from .on_show import TreeOnShow

Seek = Callable[[int], object]  # to the vote of this many trees

MOST_TIMES = 5  # the last bar of the bootstrap's chart also holds all larger counts


class ScoreCurve(NamedTuple):
    part: str
    label: str
    learner: str
    field: str
    role: Role
    width: float = 2.4
    dash: Dash = "solid"


def show_errors(card: Card, grove: Grove, now: TreeOnShow, seek: Seek) -> None:
    tested = grove.data.has_test
    curves = [ScoreCurve("tree", "average tree", "main", "tree_error", "neutral", 3)]
    if not now.concealed:
        curves.append(ScoreCurve("training", "vote, training", "main", "train_error", "hypothesis", 2.2))
        if grove.scene.bootstrap:
            curves.append(ScoreCurve("out-of-bag", "vote, out of bag", "main", "oob_error", "error", 2.2, "dotted"))
        curves += [ScoreCurve("vote", "vote, test", "main", "test_error", "error", 3.4)] * tested
    score = grove.score(now.voters)
    note = f"Tested on {tested_on(grove)}." if tested else "No test data: trees are scored out of bag."
    if score and not now.concealed and 0 < score.oob_rows < grove.data.rows:
        note = f"Only {score.oob_rows:,} of {grove.data.rows:,} points have an out-of-bag vote."
    card.say("Error as trees are added", note)
    _show_curves(card, grove, now.voters, tuple(curves), "error", seek)


def show_rivals(card: Card, grove: Grove, now: TreeOnShow, seek: Seek) -> None:
    field = "test_error" if grove.data.has_test else "train_error"
    curves = (
        ScoreCurve("tree", "one tree", "tree", field, "neutral", 3),
        ScoreCurve("adaboost", "AdaBoost", "adaboost", field, "error"),
        ScoreCurve("bagging", "bagging", "bagging", field, "ink", 1.8),
        ScoreCurve("forest", "forest", "forest", field, "hypothesis", 3.4),
    )
    if grove.data.has_test:
        card.say("Test error", f"On {tested_on(grove)}.")
    else:
        card.say("Training error", "There is no test data. Hold some rows out to rank the four.")
    _show_curves(card, grove, now.voters, curves[:1] if now.concealed else curves, "error", seek)


def show_agreement(card: Card, grove: Grove, now: TreeOnShow, seek: Seek) -> None:
    curves: tuple[ScoreCurve, ...] = (ScoreCurve("agreement", "two trees", "main", "agreement", "hypothesis", 3),)
    if grove.comparing:
        curves = (
            ScoreCurve("bagging", "bagging", "bagging", "agreement", "ink"),
            ScoreCurve("forest", "forest", "forest", "agreement", "hypothesis", 3.4),
        )
    point = "a test point" if grove.data.has_test else "a point that neither drew"
    card.say("How much the trees agree", f"The chance that two agree on {point}.")
    _show_curves(card, grove, now.voters, () if now.concealed else curves, "agreement", seek)


def _show_curves(
    card: Card, grove: Grove, voters: int, curves: tuple[ScoreCurve, ...], measure: str, seek: Seek
) -> None:
    from_top = measure == "agreement"
    known = np.concatenate([[], *(grove.curve(curve.field, curve.learner) for curve in curves)])
    known = known[np.isfinite(known)]
    reach = float((1 - known if from_top else known).max(initial=0.02))
    reach = min(1, math.ceil(reach * 1.05 * 25) / 25) if curves and len(known) else 0.5
    trees = grove.scene.trees
    across = Axis(1, max(2, trees), "trees in the vote", log=trees > 30, whole=True)
    up = Axis(1 - reach, 1, measure, percent=True) if from_top else Axis(0, reach, measure, percent=True)
    # In a tall, narrow card each value goes under its label, which leaves more room for the curves.
    joint = "\n" if card.width() < 430 * look.scale and card.height() > 340 * look.scale else " "
    texts = [line for curve in curves for line in f"{curve.label}{joint}88.8%".split("\n")]
    right = 12 + max((Canvas.text_width(text, "strong") for text in texts), default=0)
    card.plot.display(Axes(across, up, right=right), _paint_curves, grove, voters, curves, joint, seek)


def _paint_curves(
    canvas: Canvas, grove: Grove, voters: int, curves: Sequence[ScoreCurve], joint: str, seek: Seek
) -> None:
    canvas.region(scrubber("trees", "the number of trees", voters, min(1, grove.grown), grove.grown, seek))
    if not curves:
        _paint_hidden(canvas)
    if not voters:
        return
    if voters < grove.scene.trees:
        canvas.vline(voters, "neutral", 1)
    if grove.data.noise and grove.data.has_test and curves and curves[0].field != "agreement":
        with canvas.part("noise", "The noise floor"):
            canvas.hline(grove.data.noise, "muted", 1.4, "dashed", "noise floor", at=0.15)
    ends: list[End] = []
    bold = 1.3 if canvas.width > 700 else 1
    for curve in curves:
        values: Floats = grove.curve(curve.field, curve.learner)[:voters]
        if len(values) and np.isfinite(values[-1]):
            values = np.pad(values, (0, voters - len(values)), mode="edge")  # a learner that has ended stays as it is
            with canvas.part(*(part := (curve.part, f"The curve “{curve.label}”"))):
                canvas.line(np.arange(1, voters + 1), values, curve.role, curve.width * bold, curve.dash)
                canvas.dots(voters, values[-1], curve.role, 9 * bold)
            ends.append(End(values[-1], f"{curve.label}{joint}{share(values[-1])}", curve.role, part))
    name_ends(canvas, ends, voters)


def _paint_hidden(canvas: Canvas) -> None:
    canvas.in_pixels().text(canvas.width / 2, canvas.height / 2, "?", "neutral", "question", size=56)


def show_bag(card: Card, grove: Grove, now: TreeOnShow) -> None:
    rows, tree = grove.data.rows, max(1, now.tree)
    drawn = now.drawn if rows else 0
    card.say(
        f"How often tree {tree:,} drew each point",
        f"{words.count(rows, 'draw')}, with replacement." * grove.scene.bootstrap,
    )
    ticks = tuple((float(n), f"{n}+" if n == MOST_TIMES else str(n)) for n in range(MOST_TIMES + 1))
    top = 0.5 if rows > 50 and grove.scene.bootstrap else 1.0
    axes = Axes(
        Axis(-0.6, MOST_TIMES + 0.6, "times that a point was drawn", ticks=ticks),
        Axis(0, top, "share of the points", percent=True),
        top=16,
    )
    card.plot.display(axes, _paint_bag, grove, tree, drawn, now.concealed)


def _paint_bag(canvas: Canvas, grove: Grove, tree: int, drawn: float, concealed: bool) -> None:
    rows, times = grove.data.rows, np.arange(MOST_TIMES + 1)
    if concealed:
        _paint_hidden(canvas)
    if concealed or not rows:
        return
    counts = grove.draws_seen(tree, drawn, MOST_TIMES)
    shares = counts / rows  # while the draws go on, the first bar runs out of the top
    exact = forest.chances_of_draws(rows, MOST_TIMES) * (grove.scene.bootstrap and canvas.shows("exact"))
    roomy, style = canvas.width / len(times) > canvas.text_width(f"{rows:,}", "strong"), _style(canvas)
    for n in times.tolist():
        with canvas.part(*(("drawn", "The points that were drawn") if n else ("never", "The points never drawn"))):
            canvas.box(n - 0.36, 0, n + 0.36, shares[n], "neutral" if n else "error", 0.6)
            if roomy and counts[n]:
                top = min(max(shares[n], exact[n]), canvas.y.high)
                text = words.count(int(counts[n]), "point") if canvas.width > 700 else f"{counts[n]:,}"
                canvas.text(n, top, text, "ink" if n else "error", style, (0.5, 1), (0, -2))
            if not n and drawn == 1:
                text = f"Never drawn:\n{share(counts[0] / rows)} out of bag"
                canvas.text(canvas.x.high, canvas.y.high, text, "error", style, (1, 0))
    if grove.scene.bootstrap:
        with canvas.part("exact", "The exact expectation"):
            canvas.segments(times - 0.44, exact, times + 0.44, exact, "ink", 2.4)
            pixels = canvas.in_pixels()
            area = pixels.text(canvas.width, 52, "expected", anchor=(1, 0))
            pixels.segments(canvas.width - area.width() - 28, 62, canvas.width - area.width() - 8, 62, "ink", 2.4)


def _style(canvas: Canvas) -> Style:
    return "title" if canvas.width > 700 else "strong"


def show_share(card: Card, grove: Grove, now: TreeOnShow) -> None:
    card.say("The share that is out of bag", "The dot is the trees' mean, with its 95% interval.")
    across = Axis(1, max(1000, 2 * grove.data.rows), "number of points m", log=True)
    card.plot.display(
        Axes(across, Axis(0, 0.6, "share out of bag", percent=True)), _paint_share, grove, now.voters, now.concealed
    )


def _paint_share(canvas: Canvas, grove: Grove, voters: int, concealed: bool) -> None:
    if concealed:
        _paint_hidden(canvas)
        return
    sizes = np.unique(np.rint(np.geomspace(1, canvas.x.high, 120))).astype(int).tolist()
    with canvas.part("limit", "The limit 1/e"):
        canvas.hline(1 / math.e, "neutral", 1.6, "dotted", "limit 1/e = 36.8%")
    with canvas.part("exact", "The exact chance of being out of bag"):
        canvas.line(sizes, [forest.out_of_bag_chance(m) for m in sizes], label="exact (1 − 1/m)ᵐ", at=0.2)
    if score := grove.score(voters):
        m, mean = grove.data.rows, score.oob_share
        with canvas.part("simulated", "The trees' mean share"):
            canvas.line((m, m), grove.share_interval(voters), "error", 2.4)
            canvas.dots(m, mean, "error", 11, edge="error")
            canvas.label(m, mean, f"simulated {share(mean)}", "error", gap=14)
