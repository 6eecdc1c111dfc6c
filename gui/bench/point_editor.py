"""Tools that add, drag, flip, spray and erase points on a stage, by mouse and by keyboard."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from shatterlab.engine.data import editing
from shatterlab.engine.data.dataset import DataScene, Dataset, load
from shatterlab.engine.data.presets import ViewRange
from shatterlab.engine.scene import Changes, Refusal
from shatterlab.engine.text import words
from shatterlab.gui.charts.point_stage import SELECTION, marker_size, surround, visible
from shatterlab.gui.plotting import Canvas, Spot

from .document import Document

TOOLS = {
    "move": "Select and drag",
    "plus": "Add or spray ●",
    "minus": "Add or spray ■",
    "flip": "Flip",
    "erase": "Erase",
}
_HINTS = {
    "move": "Drag · double-click flips or adds · right-click erases",
    "plus": "Click to add a ● · drag to spray",
    "minus": "Click to add a ■ · drag to spray",
    "flip": "Click a point to flip its label",
    "erase": "Click or drag over points to erase them",
}
# In design pixels.
REACH = 14  # how near a click must be to a point
BRUSH = 26  # the radius of the spray and of the eraser
SPRAY_SPACING = 9  # how far a drag goes before it sprays again
NUDGE = 8  # how far an arrow key moves a point
OUTLINE_GAP = 16  # how much larger the selected point's outline is than its marker

PEN_STEPS = 40  # presses of an arrow key that take the pen across the picture


class PointEditor:
    """Call `attach` at the end of painting the stage, before any handle that should lie on top of the points.

    The keyboard has up to three spots. "points" selects one point after another with the arrow keys, "selected"
    moves that point, and "pen" is where the adding tools put a point.
    """

    def __init__(self, document: Document, edit: Callable[..., object], changed: Callable[[], object]) -> None:
        """`edit` takes the scene's changed fields; `changed` is called when the tool or the selection changes."""
        self.document, self.edit, self._changed = document, edit, changed
        self.tool = "move"
        self.selected: int | None = None  # a row of the dataset
        self._pen = (0.5, 0.5)  # as shares of the picture
        self._dragged_row: int | None = None
        self._dragged_to: tuple[float, float] | None = None  # the picture may not know it yet
        self._last = (0.0, 0.0)
        self._offset = (0.0, 0.0)
        self._editing = False
        self._loaded: tuple[DataScene, Dataset] | None = None
        document.changed.connect(self._forget_selection)

    @property
    def state(self) -> tuple[object, ...]:
        """Give this to `plot.display`, so that the stage is painted again when it changes."""
        return self.tool, self.selected, self._pen, self._dragged_to

    def row(self, data: Dataset) -> int | None:
        """The selected row, if `data` has it."""
        return self.selected if self.selected is not None and self.selected < data.rows else None

    def hint(self, data: Dataset) -> str:
        if not data.editable:
            return "Click a point to select it · too many to edit"
        return _HINTS[self.tool] if data.rows or self.tool != "move" else "Double-click to add a point, or pick a tool"

    def choose_tool(self, tool: str) -> None:
        self.tool = tool
        self._changed()

    def select(self, row: int | None) -> None:
        self.selected = row
        self._changed()

    def attach(
        self,
        canvas: Canvas,
        data: Dataset,
        tip: Callable[[int], str] | None = None,
        size: Callable[[int], float] | None = None,
    ) -> None:
        """Make the points touchable, and outline the selected one.

        `tip` adds a line to a point's tooltip, and `size` is its marker's, where that is not the usual one.
        """
        all_points = Spot("points", nudge=partial(self._select_neighbour, canvas, data))
        selected_point = Spot("selected")
        stage = Spot("stage", partial(self._tip, canvas, data, tip), partial(self._click, canvas, data), tab=False)
        if data.editable:
            nudge, erase = partial(self._nudge_selected, canvas), partial(self._on_selected, editing.erase)
            all_points = replace(all_points, click=lambda x, y: self._on_selected(editing.flip), remove=erase)
            selected_point = replace(all_points, key="selected", nudge=nudge)
            stage = replace(
                stage, double_click=partial(self._double_click, canvas) if self.tool == "move" else None,
                press=partial(self._press, canvas), drag=partial(self._drag, canvas), nudge=nudge, remove=erase,
                remove_at=partial(self._erase, canvas, REACH), release=self._release,
            )  # fmt: skip
        if data.rows:
            canvas.hotspot(all_points)
        if (row := self.row(data)) is not None:
            self._outline(canvas, data, row, size(row) if size else marker_size(canvas, data.rows), selected_point)
        if self.tool in ("plus", "minus") and data.editable:
            x0, x1, y0, y1 = visible(canvas)
            add, spray = partial(self._add, canvas, self._label), partial(self._spray, canvas)
            pen = Spot("pen", nudge=self._move_pen, click=add, double_click=spray)
            canvas.handle(x0 + self._pen[0] * (x1 - x0), y0 + self._pen[1] * (y1 - y0), pen, 10)
        canvas.hotspot(stage)  # last, so that it lies on top and takes every click

    def _outline(self, canvas: Canvas, data: Dataset, row: int, size: float, selected_point: Spot) -> None:
        shown, positive = (float(data.across[row]), float(data.up[row])), data.y[row] > 0
        x, y = self._dragged_to or shown
        with canvas.part(SELECTION):
            if (x, y) != shown:
                canvas.examples(x, y, positive, size)
            surround(canvas, x, y, positive, size + OUTLINE_GAP, "ink", filled=False)
        reach = (size + OUTLINE_GAP) / 2 + 4
        if positive:
            canvas.handle(x, y, selected_point, reach)
        else:  # a handle's focus ring is round
            centre, corner = canvas.pixel(x, y), QPointF(reach, reach)
            canvas.hotspot(selected_point, QRectF(centre - corner, centre + corner))

    @property
    def _label(self) -> int:
        return -1 if self.tool == "minus" else 1

    def _apply(self, change: Callable[..., Changes], *args: object) -> None:
        self._editing = True
        try:
            if changes := change(self.document.scene, *args):
                self.edit(**changes)
        except Refusal as refusal:
            self.document.refused.emit(str(refusal))
        finally:
            self._editing = False

    def _forget_selection(self, replaced: DataScene) -> None:
        if not self._editing and replaced.differences(self.document.scene) & {"data", "holdout"}:
            self.selected = self._dragged_row = self._dragged_to = self._loaded = None

    def _newest_data(self) -> Dataset:
        """The picture may be a result behind, and an edit must name the rows of the newest scene."""
        scene = self.document.scene
        self._loaded = scene, load(scene, self._loaded)
        return self._loaded[1]

    def _tip(self, canvas: Canvas, data: Dataset, more: Callable[[int], str] | None, x: float, y: float) -> str:
        if (row := _point_at(canvas, data, x, y)) is None:
            return ""
        label = data.classes[int(data.y[row] > 0)] + (", flipped by noise" if data.flipped[row] else "")
        place = ", ".join(f"{data.features[n]} = {words.decimal(data.x[row, n], 6)}" for n in data.drawn)
        tip = f"Point {data.row_number(row):,}: {label}\n{place}"
        return f"{tip}\n{more(row)}" if more else tip

    def _click(self, canvas: Canvas, shown: Dataset, x: float, y: float) -> None:
        if self.tool == "move" or not shown.editable:
            self.select(_point_at(canvas, shown, x, y))
        elif self.tool == "erase":
            self._erase(canvas, REACH, x, y)
        elif self.tool != "flip":
            self._add(canvas, self._label, x, y)
        elif (row := _point_at(canvas, self._newest_data(), x, y)) is not None:
            self._apply(editing.flip, row)

    def _double_click(self, canvas: Canvas, x: float, y: float) -> None:
        if (row := _point_at(canvas, self._newest_data(), x, y)) is None:
            self._add(canvas, 1, x, y)
        else:
            self._apply(editing.flip, row)

    def _press(self, canvas: Canvas, x: float, y: float) -> None:
        self._last, self._dragged_row = (x, y), None
        if self.tool in ("move", "flip"):
            data = self._newest_data()
            if (row := _point_at(canvas, data, x, y)) is not None:
                self._dragged_row, self._offset = row, (float(data.across[row]) - x, float(data.up[row]) - y)
            self.select(row)
        elif self.tool == "erase":
            self._erase(canvas, BRUSH, x, y)
        else:
            self._spray(canvas, x, y)

    def _drag(self, canvas: Canvas, x: float, y: float) -> None:
        travelled = (canvas.pixel(x, y) - canvas.pixel(*self._last)).manhattanLength()
        if self._dragged_row is not None:
            x, y = x + self._offset[0], y + self._offset[1]
            self._dragged_to = self._placed(canvas, x, y)[:2] if self._newest_data().width > 1 else None
            self._move(canvas, self._dragged_row, x, y)
            self._changed()
        elif self.tool == "erase":
            self._erase(canvas, BRUSH, x, y, self._last)
            self._last = x, y
        elif self.tool in ("plus", "minus") and travelled >= SPRAY_SPACING:
            self._last = x, y
            self._spray(canvas, x, y)

    def _release(self, x: float, y: float) -> None:
        self._dragged_to = None
        self._changed()

    def _placed(self, canvas: Canvas, x: float, y: float, margin: float = 0) -> tuple[float, float, ViewRange]:
        """A place within the picture, and a view that holds it and looks the same as the present one."""
        seen, view = visible(canvas), self._newest_data().view
        x, y = (
            float(editing.round_to_range(x, seen.x0, seen.x1)[0]),
            float(editing.round_to_range(y, seen.y0, seen.y1)[0]),
        )
        dx, dy = _radii(canvas, margin)
        inside = view.x0 <= x - dx and x + dx <= view.x1 and view.y0 <= y - dy and y + dy <= view.y1
        return x, y, view if inside else seen

    def _add(self, canvas: Canvas, label: int, x: float, y: float) -> None:
        x, y, view = self._placed(canvas, x, y)
        self._apply(editing.add, x, y, label, view)

    def _spray(self, canvas: Canvas, x: float, y: float) -> None:
        if canvas.rect.contains(canvas.pixel(x, y)):
            x, y, view = self._placed(canvas, x, y, BRUSH)
            self._apply(editing.spray, x, y, _radii(canvas, BRUSH), self._label, view)

    def _move(self, canvas: Canvas, row: int, x: float, y: float) -> None:
        self._apply(editing.move, row, *self._placed(canvas, x, y))

    def _erase(
        self, canvas: Canvas, reach: float, x: float, y: float, start: tuple[float, float] | None = None
    ) -> None:
        """The nearest point within reach, or with the brush all those on the way from `start`."""
        data = self._newest_data()
        if reach == REACH:
            rows = [] if (row := _point_at(canvas, data, x, y)) is None else [row]
        else:
            stops = np.linspace(start or (x, y), (x, y), 12).tolist()
            near = [editing.distances(data, across, up, _radii(canvas, reach)) <= 1 for across, up in stops]
            rows = np.flatnonzero(np.any(near, axis=0)).tolist()
        if rows:
            self.selected = None
            self._apply(editing.erase, rows)

    def _on_selected(self, change: Callable[..., Changes]) -> None:
        if (row := self.row(self._newest_data())) is not None:
            self.selected = None if change is editing.erase else row
            self._apply(change, row)

    def _nudge_selected(self, canvas: Canvas, right: int, up: int) -> None:
        data, (dx, dy) = self._newest_data(), _radii(canvas, NUDGE)
        if (row := self.row(data)) is not None:
            self._move(canvas, row, float(data.across[row]) + right * dx, float(data.up[row]) + up * dy)

    def _select_neighbour(self, canvas: Canvas, data: Dataset, right: int, up: int) -> None:
        """Left and right go through every point in order; up and down go to the nearest point that way."""
        across, down = canvas.pixels(data.across, data.up)
        if (row := self.row(data)) is None:
            self.select(int(np.hypot(across - canvas.rect.center().x(), down - canvas.rect.center().y()).argmin()))
        elif right:
            order = np.lexsort((down, across))
            self.select(int(order[(int(np.flatnonzero(order == row)[0]) + right) % data.rows]))
        elif (ahead := (down[row] - down) * up).max() > 0:
            self.select(int(np.where(ahead > 0, ahead + 2 * np.abs(across - across[row]), np.inf).argmin()))

    def _move_pen(self, right: int, up: int) -> None:
        self._pen = min(max(self._pen[0] + right / PEN_STEPS, 0), 1), min(max(self._pen[1] + up / PEN_STEPS, 0), 1)
        self._changed()


def _radii(canvas: Canvas, pixels: float) -> tuple[float, float]:
    x0, x1, y0, y1 = visible(canvas)
    return (x1 - x0) / canvas.width * pixels, (y1 - y0) / canvas.height * pixels


def _point_at(canvas: Canvas, data: Dataset, x: float, y: float) -> int | None:
    distances = editing.distances(data, x, y, _radii(canvas, REACH))
    return int(distances.argmin()) if data.rows and distances.min() <= 1 else None
