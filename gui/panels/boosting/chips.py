"""A row of small buttons, drawn above a picture."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from shatterlab.gui.charts.gestures import on_click
from shatterlab.gui.plotting import Axis, Canvas, Spot
from shatterlab.gui.widgets.theme import Role

ROOM = 32  # design pixels to keep free above the picture
TOP_MARGIN = ROOM - 4  # for a plot, which has a small margin of its own
HEIGHT = 25


class Chip(NamedTuple):
    key: str
    text: str
    tip: str
    press: Callable[[], object]
    on: bool = False


def draw_chips(canvas: Canvas, chips: Sequence[Chip], separator: str = "") -> None:
    """Along the top of the whole plot. Where they do not fit, arrows stand for all but the chosen one."""
    if not chips:
        return
    room, gap = canvas.painter.clipBoundingRect().width() - 4, 18 if separator else 4
    widths = [canvas.text_width(chip.text, "strong") for chip in chips]
    spare = room - sum(widths) - gap * (len(chips) - 1)
    if spare < 6 * len(chips) and len(chips) > 3:
        at = next((place for place, chip in enumerate(chips) if chip.on), 0)
        before, after = chips[at - 1]._replace(text=" ‹ "), chips[(at + 1) % len(chips)]._replace(text=" › ")
        draw_chips(canvas, (before, chips[at], after))
        return
    pad = max(2.0, min(7.0 if separator else 10.0, spare / (2 * len(chips))))
    whole = sum(widths) + (2 * pad + gap) * len(chips) - gap
    strip = canvas.tile(2 - canvas.rect.left(), 2 - canvas.rect.top(), whole, HEIGHT, Axis(0, whole), Axis(HEIGHT, 0))
    left = 0.0
    for chip, text_width in zip(chips, widths, strict=True):
        right = left + text_width + 2 * pad
        if left and separator:
            strip.text(left - gap / 2, HEIGHT / 2, separator, "muted")
        if chip.on or not separator:
            strip.box(left, 0, right, HEIGHT, "accent" if chip.on else "selection", radius=7)
        role: Role = "card" if chip.on else "muted" if separator else "accent"
        strip.text((left + right) / 2, HEIGHT / 2, chip.text, role, "strong" if chip.on else "small")
        strip.hotspot(Spot(chip.key, chip.tip, click=on_click(chip.press)), strip.rectangle(left, 0, right, HEIGHT))
        left = right + gap
