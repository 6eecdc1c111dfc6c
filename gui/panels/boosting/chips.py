"""A row of small buttons, drawn above a picture."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from shatterlab.gui.charts.gestures import anywhere
from shatterlab.gui.plotting.axes import Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.spot import Spot
from shatterlab.gui.widgets.theme import Role

ROOM = 32  # design pixels to keep free above the picture
_HEIGHT = 25


class Chip(NamedTuple):
    key: str
    text: str
    tip: str
    press: Callable[[], object]
    on: bool = False


def draw_chips(canvas: Canvas, chips: Sequence[Chip], joint: str = "") -> None:
    """Along the top of the whole plot. Where they do not fit, arrows stand for all but the chosen one."""
    if not chips:
        return
    room, gap = canvas.painter.clipBoundingRect().width() - 4, 18 if joint else 4
    widths = [canvas.text_width(chip.text, "strong") for chip in chips]
    spare = room - sum(widths) - gap * (len(chips) - 1)
    if spare < 6 * len(chips) and len(chips) > 3:
        at = next((place for place, chip in enumerate(chips) if chip.on), 0)
        before, after = chips[at - 1]._replace(text=" ‹ "), chips[(at + 1) % len(chips)]._replace(text=" › ")
        draw_chips(canvas, (before, chips[at], after))
        return
    pad = max(2.0, min(7.0 if joint else 10.0, spare / (2 * len(chips))))
    whole = sum(widths) + (2 * pad + gap) * len(chips) - gap
    strip = canvas.tile(2 - canvas.rect.left(), 2 - canvas.rect.top(), whole, _HEIGHT, Axis(0, whole), Axis(_HEIGHT, 0))
    left = 0.0
    for chip, text_width in zip(chips, widths, strict=True):
        right = left + text_width + 2 * pad
        if left and joint:
            strip.text(left - gap / 2, _HEIGHT / 2, joint, "muted")
        if chip.on or not joint:
            strip.box(left, 0, right, _HEIGHT, "accent" if chip.on else "selection", radius=7)
        role: Role = "card" if chip.on else "muted" if joint else "accent"
        strip.text((left + right) / 2, _HEIGHT / 2, chip.text, role, "strong" if chip.on else "small")
        strip.region(Spot(chip.key, chip.tip, click=anywhere(chip.press)), strip.rectangle(left, 0, right, _HEIGHT))
        left = right + gap
