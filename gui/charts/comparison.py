"""A few amounts as named bars on one scale: exact in ink, bounds outlined in purple, simulated in amber."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.spot import Spot
from shatterlab.gui.widgets.theme import Role

from .gestures import anywhere

NAME = 21  # design pixels for the words above a bar
_PARTS: dict[Role, str] = {"ink": "exact", "error": "simulated"}


class Amount(NamedTuple):
    name: str
    figure: str
    length: float  # from 0 to 1
    role: Role
    remark: str = ""  # after the bar, if there is room
    choose: Callable[[], object] | None = None
    part: str = ""  # its name on a slide; without one it is "exact", "bound" or "simulated", by its role


def paint_amounts(
    canvas: Canvas, amounts: Sequence[Amount], mark: tuple[float, str] | None = None, tip: str = ""
) -> None:
    """On a canvas in pixels. `mark` is a length and its name, shown across every bar."""
    room = canvas.height - (20 if mark else 0)
    pitch = min(96.0, room / len(amounts))
    thick, start = max(4.0, min(0.36 * pitch + 2, pitch - NAME - 5)), (room - pitch * len(amounts)) / 2
    bottom = start
    for row, amount in enumerate(amounts):
        top = start + row * pitch + (pitch - thick + NAME) / 2
        bottom = top + thick
        with canvas.part(amount.part or _PARTS.get(amount.role, amount.role), amount.name):
            _paint_amount(canvas, amount, top, bottom)
            if amount.choose:
                area = canvas.rectangle(0, top - NAME, canvas.width, bottom + 2)
                canvas.region(Spot(amount.name, tip, click=anywhere(amount.choose)), area)
        if mark:
            with canvas.part("now", "The present value"):
                canvas.segments(mark[0] * canvas.width, top, mark[0] * canvas.width, bottom + 3, "hypothesis", 3)
    if mark:
        half = canvas.text_width(mark[1], "strong") / 2
        across = max(half, min(canvas.width - half, mark[0] * canvas.width))
        with canvas.part("now", "The present value"):
            canvas.text(across, bottom + 4, mark[1], "hypothesis", "strong", (0.5, 0))


def _paint_amount(canvas: Canvas, amount: Amount, top: float, bottom: float) -> None:
    end = max(2.0, amount.length * canvas.width)
    figure = canvas.text(canvas.width, top - NAME, amount.figure, amount.role, "strong", (1, 0))
    canvas.text(0, top - NAME, amount.name, anchor=(0, 0), width=canvas.width - figure.width() - 8)
    canvas.box(0, top, canvas.width, bottom, "density", 0.6, radius=3)
    if amount.role == "bound":
        canvas.box(0, top, end, bottom, "bound", 0.22, "bound", 1.6, "dashed", radius=3)
    else:
        canvas.box(0, top, end, bottom, amount.role, edge=amount.role, width=1, radius=3)
    if amount.remark and bottom - top >= 17 and end + 12 + canvas.text_width(amount.remark) <= canvas.width:
        canvas.text(end + 8, (top + bottom) / 2, amount.remark, "muted", anchor=(0, 0.5))
