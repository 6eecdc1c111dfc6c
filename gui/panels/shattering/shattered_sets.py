"""The sets that a table shatters while it is shifted, in a row for each size. Sizes are design pixels."""

import numpy as np

from shatterlab.engine.labs.shattering.shifting import Shifting, set_name
from shatterlab.engine.text import words
from shatterlab.gui.charts.gestures import on_click
from shatterlab.gui.controls.kinds import Edit
from shatterlab.gui.plotting import NOTE_WITH_ANSWER, TITLE_WITH_ANSWER, Canvas, Card, Part, Picture, Spot

KEPT = Part("kept", "The sets that are shattered", "hypothesis", gives_away="unless named")
LOST = Part("lost", "The sets that no longer are", "muted", gives_away=True)
SETS = Picture("sets", "The shattered sets", (KEPT, LOST, TITLE_WITH_ANSWER, NOTE_WITH_ANSWER), covered=True)

_MOST_LINE, _LEAST_LINE = 72, 20


def show(card: Card, result: Shifting, step: int, edit: Edit) -> None:
    at_first, now = len(result.tables[0].shattered), len(result.tables[step].shattered)
    title = words.count(now, "shattered set") + (f", of {at_first:,} at first" if now < at_first else "")
    card.set_texts(title, result.following(step) if result.followed else "Click a set to follow it in the table.")
    card.plot.display(None, _paint, result, step, edit)


def _paint(canvas: Canvas, result: Shifting, step: int, edit: Edit) -> None:
    """A size with too many sets to name gets their number. Where not all sizes fit, the largest are shown."""
    at_first, now = result.tables[0].shattered, result.tables[step].shattered
    sizes = range(result.tables[0].dimension + 1)[-max(1, int(canvas.height / _LEAST_LINE)) :]
    line = min(_MOST_LINE, canvas.height / len(sizes))
    groups = {size: at_first[np.bitwise_count(at_first) == size].tolist() for size in sizes}

    def pitch(size: int, text_size: int) -> float:
        return (0.74 * max(1, size) + 0.75) * text_size

    def fits(size: int, text_size: int) -> bool:
        return len(groups[size]) * pitch(size, text_size) <= canvas.width

    named = [size for size in sizes if fits(size, 15)]
    text_sizes = range(max(15, min(32, round(0.5 * line))), 14, -1)
    text_size = next(each for each in text_sizes if all(fits(size, each) for size in named))
    half = min(0.45 * line, 0.9 * text_size)
    for row, size in enumerate(sizes):
        y, width = (canvas.height - line * len(sizes)) / 2 + (row + 0.5) * line, pitch(size, text_size)
        if size not in named:
            with canvas.part(KEPT):
                kept = int(np.count_nonzero(np.bitwise_count(now) == size))
                text = f"{words.count(kept, 'set')} of {words.count(size, 'point')}"
                canvas.text(canvas.width / 2, y, text, KEPT.role, "strong", size=text_size)
            continue
        for index, subset in enumerate(sorted(groups[size], key=set_name)):
            x, letters = canvas.width / 2 + (index - (len(groups[size]) - 1) / 2) * width, set_name(subset)
            corners = x - width / 2 + 2, y - half, x + width / 2 - 2, y + half
            is_kept, is_followed = subset in now, bool(subset) and subset == result.followed
            part = KEPT if is_kept else LOST
            with canvas.part(part):
                edge = KEPT.role if is_followed else None
                canvas.box(*corners, KEPT.role if is_kept else None, 0.15, edge, 2.6, radius=7)
                canvas.text(x, y, letters, part.role, "strong" if is_kept else "small", size=text_size)
                if not is_kept:
                    canvas.segments(corners[0] + 3, y, corners[2] - 3, y, LOST.role, 1.6)
                if subset:
                    click = on_click(edit, follow="" if is_followed else letters)
                    canvas.hotspot(Spot(("set", letters), click=click), canvas.rectangle(*corners))
