"""The stage of a finite class: its table, under the labeling that is asked of it."""

from dataclasses import replace

import numpy as np

from shatterlab.engine.families.points import name
from shatterlab.engine.families.shapes import TableRow
from shatterlab.engine.text import words
from shatterlab.gui.plotting import Canvas, Part, Spot

from . import marks
from .gestures import StageGestures
from .parts import CERTIFICATE, SUBSET, WITNESS
from .stage_view import StageView

ROWS = Part("rows", "The hypotheses")

_NAMES = 64  # design pixels, for the rows' names
_FOOT = 20
_LEAST_ROW, _MOST_ROW = 22, 50
_MOST_COLUMN = 84


def paint(canvas: Canvas, view: StageView, gestures: StageGestures) -> None:
    """A long table shows the page that was turned to, or else the row that fits the labeling."""
    wanted_row = gestures.wanted_row
    rows, staged, n = view.scene.table, view.shown, len(view.scene.points)
    witness = staged.verdict and staged.verdict.witness
    fitting = witness.number - 1 if isinstance(witness, TableRow) and not canvas.conceals(WITNESS) else None
    pitch = min(_MOST_COLUMN, (canvas.width - _NAMES - 8) / n)
    size = max(15, min(38, 0.72 * pitch, canvas.height / 9))
    head = 1.6 * size + 6
    line = max(_LEAST_ROW, min(_MOST_ROW, (canvas.height - head - 4) / len(rows)))
    paged = line * len(rows) > canvas.height - head
    fit = max(1, int((canvas.height - head - _FOOT) / line)) if paged else len(rows)
    first = min(len(rows) - 1, (fitting or 0) if wanted_row is None else wanted_row) // fit * fit
    page = rows[first : first + fit]
    left = (canvas.width - _NAMES - n * pitch) / 2 + _NAMES
    start, end = left - _NAMES + 6, left + n * pitch  # of a row, with its name
    top = head + (0 if paged else (canvas.height - head - line * fit) / 2)
    xs, bottom, level = left + pitch * (np.arange(n) + 0.5), top + line * len(page), top - head / 2

    def tint(columns: tuple[int, ...], conflict: bool) -> None:
        for x in xs[list(columns)].tolist():
            box = x - pitch / 2 + 2, top - head + 2, x + pitch / 2 - 2, bottom + 1
            canvas.box(*box, "error" if conflict else None, 0.25, None if conflict else "ink", radius=8)

    with canvas.part(CERTIFICATE):
        found = staged.verdict and staged.verdict.certificate
        tint(found.positives + found.negatives if found else staged.mistakes, conflict=True)
    if view.subset:
        with canvas.part(SUBSET):
            tint(view.subset, conflict=False)
    with canvas.part(WITNESS):
        if fitting is not None and 0 <= fitting - first < fit:
            y = top + line * (fitting - first)
            canvas.box(start, y + 1, end, y + line - 1, "hypothesis", 0.12, "hypothesis", radius=7)
    marks.draw_markers(canvas, [(x, level) for x in xs.tolist()], staged.mask, size, [1] * n)
    with canvas.part(ROWS):
        canvas.segments(start, top - 1, end, top - 1, "neutral", 1.4)
        ys = top + line * (np.arange(len(page)) + 0.5)
        plus = np.array([[sign == "+" for sign in row] for row in page]).ravel()
        across, down, cell = np.tile(xs, len(page)), np.repeat(ys, n), 0.7 * min(line, pitch)
        marks.draw_signs(canvas, across, down, plus, np.full(len(plus), cell))
        name_size = round(max(16, line * 0.44))
        for row, y in enumerate(ys.tolist(), first + 1):
            canvas.text(left - 8, y, f"h{words.subscript(row)}", "ink", "body", (1, 0.5), size=name_size)
    if paged:
        text = f"Rows {first + 1:,} to {first + len(page):,} of {len(rows):,}"
        canvas.text(canvas.width / 2, canvas.height, text, "muted", anchor=(0.5, 1))
    canvas.hotspot(
        Spot("rows", scroll=lambda notches: gestures.turn_to(first + fit * int(np.sign(notches))), tab=False)
    )
    if not view.editable:
        return
    for index, x in enumerate(xs.tolist()):
        spot = gestures.point_spot(index, view.scene, movable=False)
        tip = f"Point {name(index)}: click to flip its label"
        canvas.handle(x, level, replace(spot, tip=tip, remove=None), size * 0.68)
    for cell_index, (x, y) in enumerate(zip(across.tolist(), down.tolist(), strict=True)):
        row, column = divmod(cell_index, n)
        area = canvas.rectangle(x - pitch / 2, y - line / 2, x + pitch / 2, y + line / 2)
        canvas.hotspot(gestures.cell_spot(first + row, column, range(first, first + len(page))), area)
