"""A strip under a lab's cards that says where its table is from, and what was left out of it."""

from PySide6.QtWidgets import QWidget

from shatterlab.engine.data.dataset import Dataset
from shatterlab.gui.plotting import Card, Picture
from shatterlab.gui.plotting.arrangement import Split, column, fixed
from shatterlab.gui.widgets.layout import tooltip
from shatterlab.gui.widgets.text import LINE_HEIGHT, wrap
from shatterlab.gui.widgets.theme import SMALLEST_TEXT, font_metrics

NOTES = Picture("notes", "Notes on the table", widget=QWidget)
MOST_LINES = 4
_MARGINS = 30, 20  # of a card, across and up


def with_notes(cards: Card | Split, strip: Card, data: Dataset, width: float) -> Split:
    """An arrangement with the strip below it. The strip is the card of NOTES."""
    text = f"{data.name}: {' '.join(data.notes)}"
    lines = wrap(text, font_metrics("small"), width - _MARGINS[0], MOST_LINES)
    strip.set_texts("", text)
    strip.setToolTip(tooltip(text))
    return column(cards, fixed(_MARGINS[1] + len(lines) * SMALLEST_TEXT * LINE_HEIGHT, strip))
