"""The card that holds the argument for the dimension."""

from shatterlab.gui.plotting import TITLE_WITH_ANSWER, Canvas, Card, Part, Picture
from shatterlab.gui.widgets.text import wrap
from shatterlab.gui.widgets.theme import font_metrics

TEXT = Part("text", "Its text", gives_away=True)
ARGUMENT = Picture("argument", "The argument", (TEXT, TITLE_WITH_ANSWER), covered=True)

CARD_MARGINS = 36, 50  # across and down, with the title


def height(text: str, card_width: float) -> float:
    metrics = font_metrics("body")
    return max(44, metrics.height() * len(wrap(text, metrics, card_width - CARD_MARGINS[0]))) + CARD_MARGINS[1]


def show(card: Card, heading: str, text: str) -> None:
    card.set_texts(heading)
    card.plot.display(None, _paint, text)


def _paint(canvas: Canvas, text: str) -> None:
    def fits(size: int) -> bool:
        metrics = font_metrics("body", size)
        return metrics.height() * len(wrap(text, metrics, canvas.width)) <= canvas.height - 30

    size = next(filter(fits, (26, 22, 19)), None)
    with canvas.part(TEXT):
        canvas.text(-1, 0, text, style="body", anchor=(0, 0), width=canvas.width, lines=14, size=size)
