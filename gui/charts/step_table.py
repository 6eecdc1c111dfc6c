"""What tables with a row for each step of the player share: the page on show, and moving through it."""

from collections.abc import Callable

from shatterlab.gui.charts.gestures import on_click
from shatterlab.gui.plotting import Canvas, Spot

LINE = 19  # design pixels
TALLEST_ROW = 76


def page(present: int, first: int, last: int, fit: int) -> range:
    """At most `fit` of the steps from `first` to `last`, with the present one near their middle."""
    start = max(first, min(present - fit // 2, last - fit + 1))
    return range(start, min(start + fit, last + 1))


def row_height(room: float, rows: int, tallest: float = TALLEST_ROW) -> tuple[float, int]:
    """Few rows spread out under a header of the same height. Gives that height, and how many of them fit."""
    height = min(max(room / (rows + 1), LINE + 4), tallest)
    return height, max(1, int(room / height + 1e-6) - 1)


def mover(seek: Callable[[int], object], present: int, first: int, last: int) -> Callable[[float], object]:
    """Moves the player by a number of rows, and by one for the least turn of the wheel."""
    return lambda by: seek(max(first, min(last, present + (round(by) or (1 if by > 0 else -1)))))


def scroll_rows(canvas: Canvas, top: float, move: Callable[[float], object], fit: int) -> None:
    """The wheel, ↑ and ↓ move by rows, and ← and → by pages."""
    spot = Spot("rows", scroll=move, nudge=lambda right, up: move(right * fit - up))
    canvas.hotspot(spot, canvas.rectangle(0, top, canvas.width, canvas.height))


def click_row(
    canvas: Canvas, step: int, top: float, height: float, seek: Callable[[int], object], tip: str = ""
) -> None:
    canvas.hotspot(
        Spot(step, tip, click=on_click(seek, step), tab=False), canvas.rectangle(0, top, canvas.width, top + height)
    )
