"""The Forests lab's charts: errors and agreement against the number of trees, and the bootstrap."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from shatterlab.engine.lab import Floats
from shatterlab.engine.labs.forests.forest_run import ForestRun
from shatterlab.engine.labs.forests.wording import percent, tested_on
from shatterlab.engine.learners import forest
from shatterlab.engine.text import words
from shatterlab.engine.text.formula_text import with_formulas
from shatterlab.gui.charts.curve_ends import End, name_ends
from shatterlab.gui.charts.gestures import scrubber
from shatterlab.gui.plotting import Axes, Axis, Canvas, Card, Dash, Part, Picture, legend
from shatterlab.gui.widgets.theme import Style, look

from .on_show import TreeOnShow

Seek = Callable[[int], object]  # to the vote of this many trees

MOST_TIMES = 5  # the last bar of the bootstrap's chart also holds all larger counts

# In design pixels.
WIDE_CHART = 700  # has bolder lines and larger words
NARROW_CARD, TALL_CARD = 430, 340
BAG_LEGEND_TOP = 51  # under the two lines on the points never drawn

AVERAGE_TREE = Part("tree", "The average tree's error", "neutral", label="average tree")
TRAINING = Part("training", "The vote's training error", "hypothesis", label="vote, training", gives_away=True)
OUT_OF_BAG = Part("out-of-bag", "The vote's out-of-bag error", "error", label="vote, out of bag", gives_away=True)
TEST = Part("vote", "The vote's test error", "error", label="vote, test", gives_away=True)
ONE_TREE = Part("tree", "The one tree's error", "neutral", label="one tree")
ADABOOST = Part("adaboost", "AdaBoost's curve", "error", label="AdaBoost", gives_away=True)
BAGGING = Part("bagging", "Bagging's curve", label="bagging", gives_away=True)
FOREST = Part("forest", "The forest's curve", "hypothesis", label="forest", gives_away=True)
TREE_FIGURE = Part("tree", "The figure at the end of a single tree's curve", gives_away="unless named")
TWO_TREES = Part("agreement", "The chance that two trees agree", "hypothesis", label="two trees", gives_away=True)
NOISE_FLOOR = Part("noise", "The noise floor", "muted")

NEVER_DRAWN = Part("never", "The points never drawn", "error", gives_away=True)
DRAWN = Part("drawn", "The points that were drawn", "neutral", gives_away=True)
EXPECTED = Part("exact", "The exact expectation", "ink", "line", "expected", gives_away=True)
BAG_PARTS = NEVER_DRAWN, DRAWN, EXPECTED

LIMIT = Part("limit", "The limit 1/e", "neutral", gives_away=True)
EXACT_SHARE = Part("exact", "The exact chance of being out of bag", gives_away=True)
SIMULATED = Part("simulated", "The trees' mean share", "error", gives_away=True)
SHARE_PARTS = LIMIT, EXACT_SHARE, SIMULATED

CHART = Picture("chart", "Errors and samples")  # its parts depend on the scene's `chart`
AGREEMENT = Picture("agreement", "How much the trees agree", (BAGGING, FOREST), covered=True)


class ScoreCurve(NamedTuple):
    """One field of a learner's scores, against the number of trees."""

    part: Part
    learner: str
    field: str
    width: float = 2.4
    dash: Dash = "solid"


def error_parts(run: ForestRun) -> list[Part]:
    parts = [*(curve.part for curve in _error_curves(run)), TREE_FIGURE]
    return [*parts, NOISE_FLOOR] if run.data.noise and run.data.has_test else parts


def agreement_parts(run: ForestRun) -> list[Part]:
    return [curve.part for curve in _agreement_curves(run)]


def _error_curves(run: ForestRun) -> list[ScoreCurve]:
    if run.comparing:
        field = "test_error" if run.data.has_test else "train_error"
        return [
            ScoreCurve(ONE_TREE, "tree", field, 3),
            ScoreCurve(ADABOOST, "adaboost", field),
            ScoreCurve(BAGGING, "bagging", field, 1.8),
            ScoreCurve(FOREST, "forest", field, 3.4),
        ]
    curves = [ScoreCurve(AVERAGE_TREE, "main", "tree_error", 3), ScoreCurve(TRAINING, "main", "train_error", 2.2)]
    if run.scene.bootstrap:
        curves.append(ScoreCurve(OUT_OF_BAG, "main", "oob_error", 2.2, "dotted"))
    if run.data.has_test:
        curves.append(ScoreCurve(TEST, "main", "test_error", 3.4))
    return curves


def _agreement_curves(run: ForestRun) -> list[ScoreCurve]:
    if run.comparing:
        return [ScoreCurve(BAGGING, "bagging", "agreement"), ScoreCurve(FOREST, "forest", "agreement", 3.4)]
    return [ScoreCurve(TWO_TREES, "main", "agreement", 3)]


def show_errors(card: Card, run: ForestRun, now: TreeOnShow, seek: Seek) -> None:
    tested, score = run.data.has_test, run.score(now.voters)
    if run.comparing and tested:
        card.set_texts("Test error", f"On {tested_on(run)}.")
    elif run.comparing:
        card.set_texts("Training error", "There is no test data. Hold some rows out to rank the four.")
    else:
        note = f"Tested on {tested_on(run)}." if tested else "No test data: trees are scored out of bag."
        if score and 0 < score.oob_rows < run.data.rows and not card.conceals(OUT_OF_BAG):
            note = f"Only {score.oob_rows:,} of {run.data.rows:,} points have an out-of-bag vote."
        card.set_texts("Error as trees are added", note)
    _show_curves(card, run, now.voters, _error_curves(run), "error", seek)


def show_agreement(card: Card, run: ForestRun, now: TreeOnShow, seek: Seek) -> None:
    point = "a test point" if run.data.has_test else "a point that neither drew"
    card.set_texts(AGREEMENT.title, f"The chance that two agree on {point}.")
    _show_curves(card, run, now.voters, _agreement_curves(run), "agreement", seek)


def _show_curves(card: Card, run: ForestRun, voters: int, curves: list[ScoreCurve], measure: str, seek: Seek) -> None:
    from_top = measure == "agreement"
    scaled = [curve for curve in curves if not card.conceals(curve.part)]  # or the axis would tell the answer
    known = np.concatenate([[], *(run.curve(curve.field, curve.learner) for curve in scaled)])
    known = known[np.isfinite(known)]
    reach = float((1 - known if from_top else known).max(initial=0.02))
    reach = min(1, math.ceil(reach * 1.05 * 25) / 25) if len(known) else 0.5
    trees = run.scene.trees
    across = Axis(1, max(2, trees), "trees in the vote", log=trees > 30, whole=True)
    up = Axis(1 - reach, 1, measure, percent=True) if from_top else Axis(0, reach, measure, percent=True)
    # In a tall, narrow card each value goes under its label, which leaves more room for the curves.
    separator = "\n" if card.width() < NARROW_CARD * look.scale and card.height() > TALL_CARD * look.scale else " "
    texts = [line for curve in scaled for line in f"{curve.part.label}{separator}88.8%".split("\n")]
    right = 12 + max((Canvas.text_width(text, "strong") for text in texts), default=0)
    card.plot.display(Axes(across, up, right=right), _paint_curves, run, voters, tuple(curves), separator, seek)


def _paint_curves(
    canvas: Canvas, run: ForestRun, voters: int, curves: Sequence[ScoreCurve], separator: str, seek: Seek
) -> None:
    canvas.hotspot(scrubber("trees", "the number of trees", voters, min(1, run.grown), run.grown, seek))
    _ask_if_hidden(canvas, [curve.part for curve in curves])
    if not voters:
        return
    if voters < run.scene.trees:
        canvas.vline(voters, "neutral", 1)
    if run.data.noise and run.data.has_test and curves[0].field != "agreement":
        with canvas.part(NOISE_FLOOR):
            canvas.hline(run.data.noise, NOISE_FLOOR.role, 1.4, "dashed", "noise floor", at=0.15)
    ends: list[End] = []
    bold = 1.3 if canvas.width > WIDE_CHART else 1
    for curve in curves:
        values: Floats = run.curve(curve.field, curve.learner)[:voters]
        if len(values) and np.isfinite(values[-1]):
            values = np.pad(values, (0, voters - len(values)), mode="edge")  # a learner that has ended stays as it is
            part = curve.part
            with canvas.part(part):
                canvas.line(np.arange(1, voters + 1), values, part.role, curve.width * bold, curve.dash)
                canvas.dots(voters, values[-1], part.role, 9 * bold)
            name = f"{part.label}{separator}{percent(values[-1])}"
            if part.name == TREE_FIGURE.name and canvas.conceals(TREE_FIGURE):
                name = part.label
            ends.append(End(values[-1], name, part.role, part))
    name_ends(canvas, ends, voters)


def _ask_if_hidden(canvas: Canvas, parts: Sequence[Part]) -> None:
    """A question mark, where the hidden answer is all that a chart has."""
    if any(map(canvas.conceals, parts)) and not any(map(canvas.shows, parts)):
        canvas.in_pixels().text(canvas.width / 2, canvas.height / 2, "?", "neutral", "question", size=56)


def show_bag(card: Card, run: ForestRun, now: TreeOnShow) -> None:
    rows, tree = run.data.rows, max(1, now.tree)
    drawn = now.sample_drawn if rows else 0
    note = f"{words.count(rows, 'draw')}, with replacement." if run.scene.bootstrap else ""
    card.set_texts(f"How often tree {tree:,} drew each point", note)
    ticks = tuple((float(n), f"{n}+" if n == MOST_TIMES else str(n)) for n in range(MOST_TIMES + 1))
    top = 0.5 if rows > 50 and run.scene.bootstrap else 1.0
    axes = Axes(
        Axis(-0.6, MOST_TIMES + 0.6, "times that a point was drawn", ticks=ticks),
        Axis(0, top, "share of the points", percent=True),
        top=16,
    )
    card.plot.display(axes, _paint_bag, run, tree, drawn)


def _paint_bag(canvas: Canvas, run: ForestRun, tree: int, drawn: float) -> None:
    rows, times = run.data.rows, np.arange(MOST_TIMES + 1)
    _ask_if_hidden(canvas, BAG_PARTS)
    if not rows:
        return
    counts = run.draw_histogram(tree, drawn, MOST_TIMES)
    shares = counts / rows  # while the draws go on, the first bar runs out of the top
    expected = run.scene.bootstrap and canvas.shows(EXPECTED)
    exact = forest.chances_of_draws(rows, MOST_TIMES) if expected else np.zeros(len(times))
    roomy, style = canvas.width / len(times) > canvas.text_width(f"{rows:,}", "strong"), _style(canvas)
    for n in times.tolist():
        part = DRAWN if n else NEVER_DRAWN
        with canvas.part(part):
            canvas.box(n - 0.36, 0, n + 0.36, shares[n], part.role, 0.6)
            if roomy and counts[n]:
                top = min(max(shares[n], exact[n]), canvas.y.high)
                text = words.count(int(counts[n]), "point") if canvas.width > WIDE_CHART else f"{counts[n]:,}"
                canvas.text(n, top, text, "ink" if n else "error", style, (0.5, 1), (0, -2))
            if not n and drawn == 1:
                text = f"Never drawn:\n{percent(counts[0] / rows)} out of bag"
                canvas.text(canvas.x.high, canvas.y.high, text, "error", style, (1, 0))
    if expected:
        with canvas.part(EXPECTED):
            canvas.segments(times - 0.44, exact, times + 0.44, exact, EXPECTED.role, 2.4)
        legend.draw(canvas, [EXPECTED], BAG_LEGEND_TOP, align=1)


def _style(canvas: Canvas) -> Style:
    return "title" if canvas.width > WIDE_CHART else "strong"


def show_share(card: Card, run: ForestRun, now: TreeOnShow) -> None:
    card.set_texts("The share that is out of bag", "The dot is the trees' mean, with its 95% interval.")
    across = Axis(1, max(1000, 2 * run.data.rows), "number of points m", log=True)
    card.plot.display(Axes(across, Axis(0, 0.6, "share out of bag", percent=True)), _paint_share, run, now.voters)


def _paint_share(canvas: Canvas, run: ForestRun, voters: int) -> None:
    _ask_if_hidden(canvas, SHARE_PARTS)
    sizes = np.unique(np.rint(np.geomspace(1, canvas.x.high, 120))).astype(int).tolist()
    with canvas.part(LIMIT):
        canvas.hline(1 / math.e, LIMIT.role, 1.6, "dotted", "limit 1/e = 36.8%")
    with canvas.part(EXACT_SHARE):
        label = with_formulas("exact $(1 - 1/m)^m$")
        canvas.line(sizes, [forest.out_of_bag_chance(m) for m in sizes], label=label, at=0.2)
    if score := run.score(voters):
        m, mean = run.data.rows, score.oob_share
        with canvas.part(SIMULATED):
            canvas.line((m, m), run.share_interval(voters), SIMULATED.role, 2.4)
            canvas.dots(m, mean, SIMULATED.role, 11, edge=SIMULATED.role)
            canvas.label(m, mean, f"simulated {percent(mean)}", SIMULATED.role, gap=14)
