"""The chart that every experiment has: a histogram for each learner, whose bars replay their trials."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from shatterlab.engine.lab import Floats, Ints
from shatterlab.engine.labs.overfitting import wording
from shatterlab.gui.charts.gestures import bar_chooser
from shatterlab.gui.plotting import Axis, Canvas, Part, Spot, legend
from shatterlab.gui.widgets.theme import Role

EXACT_LAW = Part("exact", "The exact law", gives_away="unless named")
STAGED = Part("staged", "The trial on the stage", "ink", "open diamond", "this trial", gives_away="unless named")

# In design pixels.
_HEADING, _LARGE_HEADING = 21, 31
_LARGE_WIDTH, _LARGE_HEIGHT = 800, 95  # from which a histogram has the large heading
_LAW_NAME = 84  # the room that the exact law's name takes
_WIDTH_FOR_LEGEND = 360  # among the bars


def trials_part(name: str, label: str, role: Role) -> Part:
    return Part(name, f"The trials of: {label}", role, label=label, gives_away="unless named")


@dataclass(frozen=True, eq=False)
class LearnerBars:
    """One learner's trials."""

    part: Part  # its label heads the bars
    remarks: tuple[str, ...]  # ever shorter; the first that fits is shown
    counts: Ints  # bar i is centred on i × the bars' width
    staged: int  # the bar of the trial on the stage
    law: Floats | None = None  # each bar's exact chance


def paint_histograms(
    canvas: Canvas, histograms: Sequence[LearnerBars], width: float, meaning: Callable[[int], str],
    replay: Callable[[int, int], object], right: int | None = None,
) -> None:  # fmt: skip
    """`replay` gets a histogram's number and a bar. The bar `right` stands out in every histogram."""
    shown = [histogram for histogram in histograms if canvas.shows(histogram.part)]
    height, page = canvas.height / max(1, len(shown)), canvas.in_pixels()
    is_large = canvas.width > _LARGE_WIDTH and height > _LARGE_HEIGHT
    size, heading = (20, _LARGE_HEADING) if is_large else (None, _HEADING)
    for place, histogram in enumerate(shown):
        part, top, shares = histogram.part, height * place, histogram.counts / histogram.counts.sum()
        tallest = max(shares.max(), 0 if histogram.law is None else histogram.law.max())
        lane = canvas.tile(0, top + heading, canvas.width, height - heading - 3, canvas.x, Axis(0, tallest * 1.04))
        with canvas.part(part):
            indent = page.text(0, top + 2, part.label, part.role, "strong", (0, 0), size=size).width() + 8
            fitting = (text for text in histogram.remarks if indent + page.text_width(text, size=size) < page.width)
            remark = next(fitting, histogram.remarks[-1])
            said = page.text(indent, top + 2, remark, anchor=(0, 0), width=canvas.width - indent, size=size)
            _paint_bars(lane, histogram, shares, width, right)
            lane.hotspot(_spot(histogram, width, meaning, partial(replay, histograms.index(histogram))))
        if histogram.law is not None:
            with canvas.part(EXACT_LAW):
                _paint_law(lane, histogram.law, width)
        with canvas.part(STAGED):
            lane.dots(histogram.staged * width, 0, "card", 8, "diamond", edge=STAGED.role, width=1.8)
        if place == 0:
            _paint_legend(page, indent + said.width(), lane, shares.argmax() * width)


def _paint_legend(page: Canvas, taken: float, lane: Canvas, peak: float) -> None:
    """At the end of the first heading, or failing that under it, on the side away from the tallest bar."""
    right = page.width - legend.width([STAGED])
    if taken + 12 < right:
        legend.draw(page, [STAGED], top=0, left=right, room=0)
    elif lane.height >= 18 and lane.width > _WIDTH_FOR_LEGEND:
        peak_is_left = peak < (lane.x.low + lane.x.high) / 2
        legend.draw(page, [STAGED], top=_HEADING - 2, left=right if peak_is_left else 0, room=0)


def _paint_bars(lane: Canvas, histogram: LearnerBars, shares: Floats, width: float, right: int | None) -> None:
    centres, half = np.arange(len(shares)) * width, width / 2
    if right is not None:
        lane.box(right * width - half, 0, right * width + half, lane.y.high, "selection")
    # A bar that holds any trial must be visible, to be clicked.
    heights = np.where(shares > 0, np.maximum(shares, 2.5 * lane.y.high / lane.height), 0)
    lane.boxes(centres - half, 0, centres + half, heights, histogram.part.role, 0.85, gap=1.5)
    lane.segments(lane.x.low, 0, lane.x.high, 0, "neutral", 1)


def _paint_law(lane: Canvas, law: Floats, width: float) -> None:
    likely, half = np.flatnonzero(law > 1e-3), width / 2
    lane.segments(likely * width - half, law[likely], likely * width + half, law[likely], width=2)
    first, last = likely[0] * width - half, likely[-1] * width + half
    if lane.pixel(first, 0).x() - lane.rect.left() > _LAW_NAME:
        lane.text(first, lane.y.high * 0.6, "— exact", "ink", "strong", (1, 0.5), (-4, 0))
    elif lane.rect.right() - lane.pixel(last, 0).x() > _LAW_NAME:
        lane.text(last, lane.y.high * 0.6, "— exact", "ink", "strong", (0, 0.5), (4, 0))
    else:
        lane.label(law.argmax() * width + half, law.max(), "exact")


def _spot(histogram: LearnerBars, width: float, meaning: Callable[[int], str], replay: Callable[[int], object]) -> Spot:
    def tip(bar: int) -> str:
        return wording.bar_tip(int(histogram.counts[bar]), meaning(bar))

    edges = (np.arange(len(histogram.counts) + 1) - 0.5) * width
    return bar_chooser(histogram.part.label, histogram.counts, edges, histogram.staged, tip, replay)
