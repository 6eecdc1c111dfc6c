"""What can be touched: the hypotheses on the stage, and the corners of the target."""

from collections.abc import Callable

from shatterlab.engine.labs.occam.survival import Survival
from shatterlab.gui.plotting import Canvas, Spot

from .bands import PADDING, ErrorBand

MoveCorner = Callable[[int, float, float], object]
Inspect = Callable[[int | None], object]


def offer_corner(canvas: Canvas, corner: int, x: float, y: float, move: MoveCorner) -> None:
    canvas.dots(x, y, "ink", 14, "diamond")
    spot = Spot(("corner", corner), "Drag to change the target", drag=lambda x, y: move(corner, x, y),
                nudge=lambda across, up: move(corner, x + across, y + up))  # fmt: skip
    canvas.handle(x, y, spot)


def offer_class(
    canvas: Canvas, bands: tuple[ErrorBand, ...], survival: Survival, step: int, inspected: int | None, inspect: Inspect
) -> None:
    def click(x: float, y: float) -> None:
        per_mark = next((band for band in bands if x <= band.right + PADDING), bands[-1]).nearest(x, y)
        longest_lived = per_mark[int(survival.deaths.steps[per_mark.start : per_mark.stop].argmax())]
        inspect(None if longest_lived == inspected else longest_lived)

    def walk(across: int, up: int) -> None:
        living, way, here = survival.survivors(step), across or -up, survival.size if inspected is None else inspected
        onward = living[living > here] if way > 0 else living[living < here][::-1]
        inspect(int(onward[0] if len(onward) else living[0 if way > 0 else -1]))

    tip = "Click a hypothesis to see it in the close-up"
    canvas.hotspot(Spot("class", tip, click=click, nudge=walk, remove=lambda: inspect(None)))
