"""The growth of the labelings with n, and the scores of the best fits to random labels."""

from collections.abc import Callable

import numpy as np

from shatterlab.engine.families.dimension import Dimension
from shatterlab.engine.labs.shattering import wording
from shatterlab.engine.labs.shattering.boards import MOST_POINTS
from shatterlab.engine.labs.shattering.labeling_table import LabelingTable
from shatterlab.engine.labs.shattering.random_labels import RandomLabels
from shatterlab.engine.text import words
from shatterlab.gui.charts.curve_ends import End, name_ends
from shatterlab.gui.plotting import NOTE_WITH_ANSWER, Axes, Axis, Canvas, Card, Dash, Part, Picture, Spot

ALL = Part("all", "All 2ⁿ labelings", "neutral", label="all 2ⁿ")
CLASS_SIZE = Part("size", "The size of the class", "muted", label="|H|", gives_away="unless named")
BEST_SET = Part("best", "The growth function", label="growth\nfunction", gives_away="unless named")
SAUER = Part("sauer", "Sauer's bound", "bound", label="Sauer", gives_away="unless named")
THIS_SET = Part("set", "This set", "hypothesis", gives_away="unless named")
COUNTS = Part("counts", "The counts of its first points", "hypothesis", gives_away="unless named")
GROWTH = Picture(
    "growth", "Growth function", (ALL, CLASS_SIZE, BEST_SET, SAUER, THIS_SET, COUNTS, NOTE_WITH_ANSWER), covered=True
)

DRAWS = Part("draws", "The scores drawn", "hypothesis", gives_away="unless named")
CHANCES = Part("law", "The exact chance of each score", gives_away="unless named")
COMPLEXITY = Part("exact", "The Rademacher complexity", gives_away="unless named")
MASSART = Part("massart", "Massart's bound", "bound", gives_away="unless named")
MEAN = Part("mean", "The mean of the draws", "hypothesis", gives_away="unless named")
SCORES = Picture("scores", "The best fit's score", (DRAWS, CHANCES, COMPLEXITY, MASSART, MEAN), covered=True)

_SHARES = tuple((share / 100, f"{share}%") for share in range(0, 101, 20))
_NAMES_WIDTH = 78  # design pixels, at the ends of the curves
_HEIGHT_FOR_THICK_LINES = 250


def show_growth(card: Card, labelings: LabelingTable, dimension: Dimension, on_slide: bool) -> None:
    text_size = 21 if on_slide else 15
    n = len(labelings.points)
    last = min(MOST_POINTS, max(10, n + 2))
    card.set_texts(GROWTH.title, wording.growth(labelings, dimension, n))
    axes = Axes(
        Axis(0.7, last + 0.15, "points n", whole=True),
        Axis(1, 1.5 * 2**last, "labelings", log=True),
        right=_NAMES_WIDTH * text_size / 15,
    )
    card.plot.display(axes, _paint_growth, labelings, dimension, last, text_size)


def _paint_growth(canvas: Canvas, labelings: LabelingTable, dimension: Dimension, last: int, text_size: int) -> None:
    family, counts = labelings.family, labelings.counts
    n, sizes, bold = len(counts) - 1, range(1, last + 1), 1.5 if canvas.height > _HEIGHT_FOR_THICK_LINES else 1
    curves: list[tuple[Part, Callable[[int], int | None], Dash]] = [(ALL, lambda n: 1 << n, "solid")]
    if family.size and family.size < 2**last:
        curves.append((CLASS_SIZE, lambda n: family.size, "dotted"))
    if family.growth(last):
        curves.append((BEST_SET, family.growth, "solid"))
    if dimension.at_most is not None:
        curves.append((SAUER, dimension.sauer, "dashed"))
    for part, height, dash in curves:
        with canvas.part(part):
            canvas.line(sizes, [height(size) or 0 for size in sizes], part.role, 2.4 * bold, dash)
    ends = [End(height(last) or 1, part.label, part.role, part) for part, height, _ in curves]
    name_ends(canvas, ends, size=text_size)
    or_more = "+" if labelings.undecided else ""
    if n:
        with canvas.part(THIS_SET):
            canvas.dots(range(1, n), counts[1:n], THIS_SET.role, 7 * bold)
            canvas.dots(n, counts[n], THIS_SET.role, 15 * bold, "diamond", "ink")
            text = f"this set: {counts[n]:,}{or_more}"
            canvas.label(n, counts[n], text, THIS_SET.role, gap=12 * bold, size=text_size)
    if canvas.width / last > Canvas.text_width(f"{counts[n]:,}", size=text_size):
        with canvas.part(COUNTS):
            for size in range(1, n):
                canvas.label(size, counts[size], f"{counts[size]:,}{or_more}", COUNTS.role, size=text_size)

    def tip(x: float, y: float) -> str:
        return wording.growth(labelings, dimension, max(1, min(last, round(x))))

    if all(map(canvas.shows, (THIS_SET, BEST_SET, SAUER))):  # the tip gives the values of all three
        canvas.hotspot(Spot("growth", tip, tab=False))


def show_scores(card: Card, result: RandomLabels, step: int, fallen: float) -> None:
    """The newest score has fallen this share of the way to its bar."""
    card.set_texts(
        f"The best fit's score in {words.count(step, 'draw')}", "1 fits every label, and 0 only half of them."
    )
    chances = np.zeros(len(result.levels)) if result.exact_chances is None else result.exact_chances
    final_shares, gap = result.shares(result.steps), 2 / max(1, len(result.labelings.points))
    low = min(0, result.levels[final_shares + chances > 0].min(initial=0) - gap / 2)
    high = max(1 + min(0.2, gap / 2), (result.labelings.massart or 0) + 0.06)
    landed = step if fallen == 1 else max(0, step - 1)
    tallest = max(result.shares(landed).max(), final_shares.max(), chances.max(), 0.1)
    axes = Axes(Axis(low, high, "score"), Axis(0, 1.45 * tallest, "share of the draws", ticks=_SHARES))
    card.plot.display(axes, _paint_scores, result, step, landed, fallen)


def _paint_scores(canvas: Canvas, result: RandomLabels, step: int, landed: int, fallen: float) -> None:
    labelings, levels = result.labelings, result.levels
    half, shares, top = min(0.16, 0.8 / max(1, len(labelings.points))), result.shares(landed), canvas.y.high
    with canvas.part(DRAWS):
        canvas.boxes(levels - half, 0, levels + half, shares, DRAWS.role, 0.45)
        if landed < step:
            bar_top = shares[len(result.mistakes(step))]
            canvas.dots(result.scores[step - 1], top + (bar_top - top) * fallen**2, DRAWS.role, 18)
    if (chances := result.exact_chances) is not None:
        with canvas.part(CHANCES):
            xs, ys = levels[chances > 0], chances[chances > 0]
            canvas.segments(xs - half, ys, xs + half, ys, CHANCES.role, 2.4)
            canvas.label(xs[ys.argmax()] - half, ys.max(), "exact chance", CHANCES.role, "small", gap=4)
    if (exact := labelings.rademacher) is not None:
        with canvas.part(COMPLEXITY):
            canvas.vline(float(exact), COMPLEXITY.role, 2.6, label=f"exact mean {words.decimal(float(exact))}")
    if (bound := labelings.massart) is not None:
        with canvas.part(MASSART):
            canvas.vline(bound, MASSART.role, 2.6, "dashed", f"Massart {words.decimal(bound)}", at=0.7)
    if (mean := result.mean(landed)) is not None:
        with canvas.part(MEAN):
            y, half_interval = 0.82 * top, result.half_interval(landed)
            canvas.line((mean - half_interval, mean + half_interval), (y, y), MEAN.role, 2.4)
            canvas.dots(mean, y, MEAN.role, 14)
            canvas.label(mean, y, f"mean so far {words.decimal(mean)}", MEAN.role, gap=14)
