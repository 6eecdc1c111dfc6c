"""The table of updates that a homework asks for."""

import math
from functools import partial
from itertools import accumulate

from shatterlab.engine.labs.mistakes import perceptron_wording as wording
from shatterlab.engine.labs.mistakes.perceptron_trace import PerceptronTrace
from shatterlab.engine.labs.mistakes.result import PerceptronResult
from shatterlab.engine.labs.mistakes.scene import CHARTS
from shatterlab.gui.charts.step_table import click_row, mover, page, row_height, scroll_rows
from shatterlab.gui.plotting import Canvas, Card, Part, Picture
from shatterlab.gui.widgets.theme import Role

from .gestures import MistakesGestures

POINTS = Part("points", "The point of each mistake", gives_away="unless named")
SCORES = Part("scores", "Its score before the update", "error", gives_away="unless named")
WEIGHTS = Part("weights", "The weights after the update", "hypothesis", gives_away="unless named")
TABLE = Picture("updates", CHARTS["updates"], (POINTS, SCORES, WEIGHTS), covered=True)
LEADING = POINTS, POINTS, POINTS, SCORES  # the parts of the columns before the weights
POINT_COLUMN = 2

MOST_WEIGHTS = 24  # more fit on no screen
# In design pixels.
GAP = 10
WIDEST_HEAD = 90
TALLEST_ROW = 52
LARGE_TEXT = 21


def show_updates(card: Card, result: PerceptronResult, t: float, gestures: MistakesGestures) -> None:
    card.set_texts("Each mistake: the score before it, and w after it")
    card.plot.display(None, _paint, result.trace, math.ceil(t), gestures)


def _paint(canvas: Canvas, trace: PerceptronTrace, step: int, gestures: MistakesGestures) -> None:
    """The page that holds the present update. Those still to come are left blank."""
    height, fit = row_height(canvas.height, trace.mistakes + 1, TALLEST_ROW)
    steps = page(step, 0, step, fit)
    # Measured on the rows to come as well, so that the columns hold still while the page fills.
    whole_page = page(steps[0] + fit // 2, 0, trace.mistakes, fit)
    cells = {at: wording.update_cells(trace, at, MOST_WEIGHTS) for at in whole_page}
    all_heads, text_width = wording.update_heads(trace), partial(canvas.text_width, style="strong")
    columns = zip(all_heads, *cells.values(), strict=False)
    widths = [GAP + max(min(text_width(head), WIDEST_HEAD), *map(text_width, texts)) for head, *texts in columns]
    widths = widths[: max(1, sum(right <= canvas.width for right in accumulate(widths)))]
    heads = all_heads[: len(widths)]
    if len(heads) < len(all_heads):
        heads[-1] = f"{len(all_heads) - len(heads) + 1:,} more"
        cells = {at: [*texts[: len(heads) - 1], "…"] for at, texts in cells.items()}
    stretch = (canvas.width - GAP / 2) / sum(widths)
    rights = [stretch * right for right in accumulate(widths)]
    size = int(max(15, min(LARGE_TEXT, 0.5 * height, 14 * stretch)))
    parts = [*LEADING, *[WEIGHTS] * len(heads)]

    scroll_rows(canvas, height, mover(gestures.playhead.seek, step, 0, trace.mistakes), fit)
    for head, right, width, part in zip(heads, rights, widths, parts, strict=False):
        role: Role = "muted" if part is POINTS else part.role
        canvas.text(right, height / 2, head, role, "strong", (1, 0.5), width=stretch * width - GAP / 2, size=size)
    canvas.segments(0, height, canvas.width, height, "neutral", 1)
    for place, at in enumerate(steps, 1):
        top = place * height
        with canvas.part(POINTS):
            if at == step:
                canvas.box(0, top + 1, canvas.width, top + height, "selection", radius=4)
        for column, (text, right, part) in enumerate(zip(cells[at], rights, parts, strict=False)):
            with canvas.part(part):
                if text:
                    canvas.text(right, top + height / 2, text, _role(trace, at, column), anchor=(1, 0.5), size=size)
        click_row(canvas, at, top, height, gestures.playhead.seek)


def _role(trace: PerceptronTrace, step: int, column: int) -> Role:
    if column == POINT_COLUMN:
        return "positive" if trace.data.y[trace.row(step)] > 0 else "negative"
    return "muted" if column < POINT_COLUMN else "ink"
