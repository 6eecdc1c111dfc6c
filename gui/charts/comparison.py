"""A few amounts as named bars on one scale: exact in ink, bounds outlined in purple, simulated in amber."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from shatterlab.gui.plotting import Canvas, Part, Spot

from .gestures import on_click

_LINE = 1.4  # the height of the words above a bar, in their size
PRESENT = Part("now", "The present value", "hypothesis")


class Amount(NamedTuple):
    part: Part
    name: str
    figure: str
    length: float  # from 0 to 1
    remark: str = ""  # after the bar, if there is room
    choose: Callable[[], object] | None = None


def paint_amounts(
    canvas: Canvas, amounts: Sequence[Amount], mark: tuple[float, str] | None = None, tip: str = ""
) -> None:
    """On a canvas in pixels. `mark` is a length and its name, shown across every bar."""
    room = canvas.height - (20 if mark else 0)
    pitch = min(120.0, room / len(amounts))
    size = round(max(15, min(pitch / 4, canvas.width / 40, 26)))
    name = _LINE * size
    thick, start = max(4.0, min(0.36 * pitch + 2, pitch - name - 5)), (room - pitch * len(amounts)) / 2
    bottom = start
    for row, amount in enumerate(amounts):
        top = start + row * pitch + (pitch - thick + name) / 2
        bottom = top + thick
        with canvas.part(amount.part):
            _paint_amount(canvas, amount, top, bottom, size)
            if amount.choose:
                area = canvas.rectangle(0, top - name, canvas.width, bottom + 2)
                canvas.hotspot(Spot(amount.name, tip, click=on_click(amount.choose)), area)
        if mark:
            with canvas.part(PRESENT):
                canvas.segments(mark[0] * canvas.width, top, mark[0] * canvas.width, bottom + 3, PRESENT.role, 3)
    if mark:
        half = canvas.text_width(mark[1], "strong") / 2
        across = max(half, min(canvas.width - half, mark[0] * canvas.width))
        with canvas.part(PRESENT):
            canvas.text(across, bottom + 4, mark[1], PRESENT.role, "strong", (0.5, 0))


def _paint_amount(canvas: Canvas, amount: Amount, top: float, bottom: float, size: int) -> None:
    end, line, small = max(2.0, amount.length * canvas.width), top - _LINE * size, max(15, round(0.8 * size))
    figure = canvas.text(canvas.width, line, amount.figure, amount.part.role, "strong", (1, 0), size=size)
    canvas.text(0, line, amount.name, anchor=(0, 0), width=canvas.width - figure.width() - 8, size=size)
    canvas.box(0, top, canvas.width, bottom, "density", 0.6, radius=3)
    if amount.part.role == "bound":
        canvas.box(0, top, end, bottom, "bound", 0.22, "bound", 1.6, "dashed", radius=3)
    else:
        canvas.box(0, top, end, bottom, amount.part.role, edge=amount.part.role, width=1, radius=3)
    wide = canvas.text_width(amount.remark, size=small)
    if amount.remark and bottom - top >= 17 and end + 12 + wide <= canvas.width:
        canvas.text(end + 8, (top + bottom) / 2, amount.remark, "muted", anchor=(0, 0.5), size=small)
