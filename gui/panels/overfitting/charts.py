"""The chart that every experiment has: a histogram for each learner, whose bars replay their trials."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from shatterlab.engine.lab import Floats, Ints
from shatterlab.engine.labs.overfitting import wording
from shatterlab.gui.plotting.axes import Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.spot import Spot
from shatterlab.gui.widgets.theme import Role

_HEADING = 21
_NAME = 84  # the room that the exact law's name takes


@dataclass(frozen=True, eq=False)
class Tally:
    part: str
    name: str
    remarks: tuple[str, ...]  # ever shorter; the first that fits is shown
    counts: Ints  # bar i is centred on i × the bars' width
    staged: int  # the bar of the trial on the stage
    role: Role
    law: Floats | None = None  # each bar's exact chance


def paint_tallies(
    canvas: Canvas, tallies: Sequence[Tally], width: float, meaning: Callable[[int], str],
    replay: Callable[[int, int], object], right: int | None = None,
) -> None:  # fmt: skip
    """`replay` gets a tally's number and a bar. The bar `right` stands out in every tally."""
    shown = [tally for tally in tallies if canvas.shows(tally.part)]
    height, page = canvas.height / max(1, len(shown)), canvas.in_pixels()
    size, heading = (20, _HEADING + 10) if canvas.width > 800 and height > 95 else (None, _HEADING)
    for number, tally in enumerate(tallies):
        shares = tally.counts / tally.counts.sum()
        tallest = max(shares.max(), 0 if tally.law is None else tally.law.max())
        top = height * shown.index(tally) if tally in shown else 0
        lane = canvas.tile(0, top + heading, canvas.width, height - heading - 3, canvas.x, Axis(0, tallest * 1.04))
        with canvas.part(tally.part, f"The trials of: {tally.name}"):
            indent = page.text(0, top + 2, tally.name, tally.role, "strong", (0, 0), size=size).width() + 8
            remark = next(
                (text for text in tally.remarks if indent + page.text_width(text, size=size) < page.width),
                tally.remarks[-1],
            )
            said = page.text(indent, top + 2, remark, anchor=(0, 0), width=canvas.width - indent, size=size)
            _paint_bars(lane, tally, shares, width, right)
            lane.region(_spot(tally, number, width, meaning, replay))
        if tally not in shown:
            continue
        if tally.law is not None:
            with canvas.part("exact", "The exact law"):
                _paint_law(lane, tally.law, width)
        with canvas.part("staged", "The trial on the stage"):
            lane.dots(tally.staged * width, 0, "card", 8, "diamond", edge="ink", width=1.8)
            if tally is shown[0]:
                _name_diamond(page, indent + said.width(), lane, shares.argmax() * width)


def _name_diamond(page: Canvas, taken: float, lane: Canvas, peak: float) -> None:
    """At the end of the first heading, or failing that under it, on the side away from the tallest bar."""
    wide = Canvas.text_width("this trial") + 20
    if taken + wide + 12 < page.width:
        x, y = page.width - wide, _HEADING / 2
    elif lane.height >= 18 and lane.width > 360:
        x, y = page.width - wide if peak < (lane.x.low + lane.x.high) / 2 else 0, _HEADING + 9
    else:
        return
    page.dots(x + 8, y, "card", 8, "diamond", edge="ink", width=1.8)
    page.text(x + 18, y, "this trial", "muted", anchor=(0, 0.5))


def _paint_bars(lane: Canvas, tally: Tally, shares: Floats, width: float, right: int | None) -> None:
    centres, half = np.arange(len(shares)) * width, width / 2
    if right is not None:
        lane.box(right * width - half, 0, right * width + half, lane.y.high, "selection")
    # A bar that holds any trial must be visible, to be clicked.
    heights = np.where(shares > 0, np.maximum(shares, 2.5 * lane.y.high / lane.height), 0)
    lane.boxes(centres - half, 0, centres + half, heights, tally.role, 0.85, gap=1.5)
    lane.segments(lane.x.low, 0, lane.x.high, 0, "neutral", 1)


def _paint_law(lane: Canvas, law: Floats, width: float) -> None:
    likely, half = np.flatnonzero(law > 1e-3), width / 2
    lane.segments(likely * width - half, law[likely], likely * width + half, law[likely], width=2)
    first, last = likely[0] * width - half, likely[-1] * width + half
    if lane.pixel(first, 0).x() - lane.rect.left() > _NAME:
        lane.text(first, lane.y.high * 0.6, "— exact", "ink", "strong", (1, 0.5), (-4, 0))
    elif lane.rect.right() - lane.pixel(last, 0).x() > _NAME:
        lane.text(last, lane.y.high * 0.6, "— exact", "ink", "strong", (0, 0.5), (4, 0))
    else:
        lane.label(law.argmax() * width + half, law.max(), "exact")


def _spot(
    tally: Tally, number: int, width: float, meaning: Callable[[int], str], replay: Callable[[int, int], object]
) -> Spot:
    filled = np.flatnonzero(tally.counts)

    def nearest(x: float) -> int:
        return int(filled[np.abs(filled - x / width).argmin()])

    def describe(x: float, y: float) -> str:
        return wording.bar_tip(int(tally.counts[nearest(x)]), meaning(nearest(x)))

    def nudge(across: int, up: int) -> None:
        beyond = filled[(filled - tally.staged) * across > 0] if across else [tally.staged]
        if len(beyond):
            replay(number, int(beyond[0 if across > 0 else -1]))

    return Spot(tally.name, describe, click=lambda x, y: replay(number, nearest(x)), nudge=nudge)
