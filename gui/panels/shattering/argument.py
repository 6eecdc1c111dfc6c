"""The card that holds the argument for the dimension."""

from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.widgets.text import wrap
from shatterlab.gui.widgets.theme import font_metrics

CARD_MARGINS = 36, 50  # across and down, with the title


def height(text: str, card_width: float) -> float:
    metrics = font_metrics("body")
    return max(44, metrics.height() * len(wrap(text, metrics, card_width - CARD_MARGINS[0]))) + CARD_MARGINS[1]


def paint(canvas: Canvas, text: str) -> None:
    def fits(size: int) -> bool:
        metrics = font_metrics("body", size)
        return metrics.height() * len(wrap(text, metrics, canvas.width)) <= canvas.height - 30

    size = next(filter(fits, (26, 22, 19)), None)
    canvas.text(-1, 0, text, style="body", anchor=(0, 0), width=canvas.width, lines=14, size=size)
