"""The table that is shifted: changing in place, or all its stages side by side. Sizes are design pixels."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from shatterlab.engine.families.points import name
from shatterlab.engine.lab import Floats
from shatterlab.engine.labs.shattering.shifting import NOT_BLOCKED, Shifting, set_name
from shatterlab.gui.charts.gestures import on_click
from shatterlab.gui.plotting import TITLE_WITH_ANSWER, Canvas, Part, Picture, Spot, legend
from shatterlab.gui.plotting.motion import eased
from shatterlab.gui.widgets.theme import Role

from .gestures import StageGestures
from .marks import draw_signs

ROWS = Part("rows", "The rows")
COLUMN = Part("column", "The column that is shifted", "selection")
MOVED = Part("moved", "The rows that move", "error", "rim", "moved", gives_away=True)
BLOCKED = Part("blocked", "Why the other rows stay", "muted", "arrow", "the row it would repeat", gives_away=True)
FOLLOWED = Part("followed", "The set that is followed", "hypothesis", gives_away=True)
PLUS_SETS = Part("plus_sets", "Each last row's + points", "hypothesis", gives_away=True)
SHIFTED = Part("shifted", "The tables after each shift", gives_away=True)
SHIFTING = Picture(
    "shifting", "The table of labelings", (ROWS, COLUMN, MOVED, BLOCKED, FOLLOWED, PLUS_SETS, TITLE_WITH_ANSWER)
)
TABLES = Picture("tables", "The tables side by side", (ROWS, SHIFTED, COLUMN, MOVED, FOLLOWED))

_LEAST_CELL, _MOST_CELL = 21, 60
_LEAST_SMALL_CELL = 15  # side by side, where rows have no words
_BLOCKED_NOTES = "would repeat row", "→ row", "→"  # the longest that fits
_FOOT = 22
_TURN = 0.35, 0.8  # the shares of a step between which a + turns into −


class _Grid(NamedTuple):
    """Some rows of a table, under a row of the points' letters."""

    left: float
    top: float  # of the letters
    pitch: float  # of the columns
    line: float  # of the rows
    n: int
    places: range  # of its rows in the whole table

    @property
    def right(self) -> float:
        return self.left + self.n * self.pitch

    @property
    def bottom(self) -> float:
        return self.top + (len(self.places) + 1) * self.line

    @property
    def xs(self) -> Floats:
        return self.left + (np.arange(self.n) + 0.5) * self.pitch

    def y(self, place: int) -> float:
        return self.top + (place - self.places.start + 1.5) * self.line


def _text_size(line: float) -> int:
    return round(max(15, min(24, 0.56 * line)))


def has_turned(t: float) -> bool:
    """Whether the table shows the rows after the present step's shift."""
    return eased(t, *_TURN) >= 0.5


# In place


def paint(canvas: Canvas, result: Shifting, t: float, gestures: StageGestures) -> None:
    """A long table goes on in further blocks to the right, and then on further pages."""
    step, n, count = math.ceil(t), result.n, result.labelings.count
    if not n or not count:
        return
    height = canvas.height - _FOOT
    line = max(_LEAST_CELL, min(_MOST_CELL, height / (count + 1), canvas.width / (n + 5.5)))
    size = _text_size(line)
    per_block = max(1, int(height / line + 1e-6) - 1)
    whole = count <= per_block
    before = Canvas.text_width(str(count), size=size) + 10 + (1.3 * line if whole else 0)
    last_notes = Canvas.text_width("W" * result.tables[0].dimension, "strong", size) + 12
    spare = canvas.width - before - last_notes - 16 - n * line
    fitting = (note for note in _BLOCKED_NOTES if whole and Canvas.text_width(f"{note} {count}", size=size) <= spare)
    note = next(fitting, _BLOCKED_NOTES[-1])
    after = last_notes + Canvas.text_width(f"{note} {count}", size=size) + 16
    pitch = max(12, min(line * (1.2 if whole else 1), (canvas.width - before - after) / n))
    width = before + n * pitch + after
    blocks = max(1, min(math.ceil(count / per_block), int(canvas.width / width)))
    per_page = blocks * per_block
    first = min(count - 1, gestures.wanted_row or 0) // per_page * per_page
    page = range(first, min(count, first + per_page))
    top = (height - line * (min(count, per_block) + 1)) / 2
    if count > per_page:
        _offer_pages(canvas, page, per_page, count, gestures)
    elif step:
        legend.draw(canvas, [MOVED, BLOCKED], height + 2)
    turned = 0 if canvas.conceals(MOVED) else eased(t, *_TURN)
    for block, start in enumerate(page[::per_block]):
        left = (canvas.width - blocks * width) / 2 + block * width + before
        grid = _Grid(left, top, pitch, line, n, range(start, min(page.stop, start + per_block)))
        _draw_table(canvas, grid, result, step, turned, ROWS)
        with canvas.part(ROWS):
            for place in grid.places:
                canvas.text(left - 8, grid.y(place), str(place + 1), "muted", anchor=(1, 0.5), size=size)
        notes = grid.right + 12
        if step == n and canvas.shows(PLUS_SETS):
            with canvas.part(PLUS_SETS):
                for place in grid.places if turned == 1 else ():
                    text = set_name(int(result.tables[n].rows[place]))
                    canvas.text(notes, grid.y(place), text, PLUS_SETS.role, "strong", (0, 0.5), size=size)
            notes += last_notes
        with canvas.part(BLOCKED):
            _draw_blocked(canvas, grid, result, step, note, notes, left - before + 1.3 * line if whole else None)
        if step == 0 and result.labelings.family.domain == "columns":
            _offer_cells(canvas, grid, page, gestures)


def _draw_blocked(
    canvas: Canvas, grid: _Grid, result: Shifting, step: int, note: str, notes: float, arrows: float | None
) -> None:
    """The row that a blocked row would become is named at `notes`, and pointed at from `arrows` if it is in sight."""
    for place in grid.places:
        if (blocker := int(result.tables[step].blockers[place])) == NOT_BLOCKED:
            continue
        y = grid.y(place)
        canvas.text(notes, y, f"{note} {blocker + 1}", BLOCKED.role, anchor=(0, 0.5), size=_text_size(grid.line))
        if arrows is not None:
            angles = np.linspace(0, math.pi, 30)
            bulge = grid.line * (0.15 + 0.7 * abs(blocker - place) / len(grid.places))
            xs, ys = arrows - 12 - bulge * np.sin(angles), y + (grid.y(blocker) - y) * (1 - np.cos(angles)) / 2
            canvas.line([arrows - 2, *xs], [y, *ys], BLOCKED.role, 1.8)
            canvas.arrow((arrows - 12, ys[-1]), (arrows - 1, ys[-1]), BLOCKED.role, 1.8)


def _offer_pages(canvas: Canvas, page: range, per_page: int, count: int, gestures: StageGestures) -> None:
    def turn(pages: float) -> None:
        gestures.turn_to(min(count - 1, page.start + per_page * int(np.sign(pages))))

    text = f"Rows {page.start + 1:,} to {page.stop:,} of {count:,}. “→ 5”: it would repeat row 5."
    area = canvas.text(canvas.width / 2, canvas.height, text, "muted", anchor=(0.5, 1), width=canvas.width)
    canvas.hotspot(Spot("rows", scroll=turn, tab=False))
    following = on_click(gestures.turn_to, page.stop % count)
    tip = "Click or scroll for more rows"
    canvas.hotspot(Spot("page", tip, click=following, nudge=lambda across, up: turn(across - up), scroll=turn), area)


def _offer_cells(canvas: Canvas, grid: _Grid, page: range, gestures: StageGestures) -> None:
    for place in grid.places:
        for column, x in enumerate(grid.xs.tolist()):
            y = grid.y(place)
            area = canvas.rectangle(x - grid.pitch / 2, y - grid.line / 2, x + grid.pitch / 2, y + grid.line / 2)
            canvas.hotspot(gestures.cell_spot(place, column, page), area)


def _draw_table(canvas: Canvas, grid: _Grid, result: Shifting, step: int, turned: float, part: Part) -> None:
    """`turned` is how far this step's + signs have turned into −."""
    table, xs, places = result.tables[step], grid.xs, grid.places
    shown = table if turned >= 0.5 else result.tables[max(0, step - 1)]
    cell = min(grid.line, grid.pitch)
    if step:
        with canvas.part(COLUMN):
            x = xs[step - 1]
            canvas.box(x - grid.pitch / 2, grid.top, x + grid.pitch / 2, grid.bottom, COLUMN.role, radius=cell / 5)
    if followed := result.followed:
        with canvas.part(FOLLOWED):
            columns = xs[result.labelings.points.split(followed)[0]]
            half = grid.pitch / 2 - 1
            for x in columns.tolist():
                canvas.box(x - half, grid.top, x + half, grid.bottom, edge=FOLLOWED.role, radius=cell / 5)
            for place in filter(places.__contains__, shown.rows_with_each_pattern(followed).tolist()):
                y, reach = grid.y(place), grid.line / 2 - 1
                canvas.boxes(columns - half, y - reach, columns + half, y + reach, FOLLOWED.role, 0.25)
    ys = grid.y(places.start) + grid.line * np.arange(len(places))
    sizes = np.full((len(places), grid.n), 0.66 * cell)
    moved = table.moved[(table.moved >= places.start) & (table.moved < places.stop)] - places.start
    if len(moved):
        if not canvas.conceals(MOVED):
            sizes[moved, step - 1] *= 0.15 + 0.85 * abs(2 * turned - 1)
        with canvas.part(MOVED):
            canvas.dots(xs[step - 1], ys[moved], MOVED.role, 0.93 * cell, edge=MOVED.role, width=cell / 14, alpha=0.3)
    with canvas.part(part):
        for column, x in enumerate(xs.tolist()):
            role: Role = "ink" if column == step - 1 else "muted"
            canvas.text(x, grid.top + grid.line / 2, name(column), role, "strong", size=_text_size(cell))
        plus = shown.rows[places.start : places.stop, None] >> np.arange(grid.n) & 1
        draw_signs(canvas, np.tile(xs, len(ys)), np.repeat(ys, grid.n), plus.ravel() == 1, sizes.ravel())


# Side by side


def paint_side_by_side(canvas: Canvas, result: Shifting) -> None:
    """Where not all fits, it shows the first rows, and then only the first tables and the last."""
    n, count = result.n, result.labelings.count
    if not n or not count or result.steps < n:
        return
    across_one = max(n, 3) + 1.5  # cells, with the gap for an arrow

    def cell_size(across: int, down: int, rows: int) -> float:
        return min(canvas.width / (across * across_one - 1), (canvas.height - _FOOT) / (down * (rows + 2.6)))

    def best_layout(tables: int, rows: int) -> tuple[float, int]:
        return max((cell_size(across, math.ceil(tables / across), rows), across) for across in range(1, tables + 1))

    tables = _most(n + 1, 2, lambda tables: best_layout(tables, min(count, 6))[0] >= _LEAST_SMALL_CELL)
    rows = _most(min(count, 80), 1, lambda rows: best_layout(tables, rows)[0] >= _LEAST_SMALL_CELL)
    cell, across = best_layout(tables, rows)
    cell, steps = min(cell, _MOST_CELL), [*range(tables - 1), n]
    margin_x = (canvas.width - cell * (across * across_one - 1)) / 2
    margin_y = (canvas.height - _FOOT - cell * math.ceil(tables / across) * (rows + 2.6)) / 2
    for index, step in enumerate(steps):
        down, along = divmod(index, across)
        start, top = margin_x + along * across_one * cell, margin_y + down * (rows + 2.6) * cell
        middle = start + (across_one - 1) * cell / 2
        grid = _Grid(middle - n * cell / 2, top + 1.3 * cell, cell, cell, n, range(rows))
        part, size = SHIFTED if step else ROWS, _text_size(1.1 * cell)
        with canvas.part(part):
            heading = f"shift {name(step - 1)}" if step else result.heading(0)
            if Canvas.text_width(heading, "strong", size) > (across_one - 1) * cell and not step:
                heading = "start"
            canvas.text(middle, top + 0.6 * cell, heading, "ink", "strong", size=size)
            level = (grid.top + cell + grid.bottom) / 2
            if along and step == index:
                canvas.arrow((start - 0.9 * cell, level), (start - 0.1 * cell, level), "muted", max(1.4, cell / 18))
            _draw_table(canvas, grid, result, step, 1, part)
    left_out = [f"the first {rows} of {count:,} rows"] if rows < count else []
    if tables <= n:
        left_out.append(f"{tables - 1} of the {n} shifts")
    if left_out:
        text = f"This shows {', and '.join(left_out)}."
        canvas.text(canvas.width / 2, canvas.height, text, "muted", anchor=(0.5, 1), width=canvas.width)
    else:
        legend.draw(canvas, [MOVED], canvas.height - _FOOT + 2)


def _most(wanted: int, least: int, fits: Callable[[int], bool]) -> int:
    return next(filter(fits, range(wanted, least, -1)), least)
