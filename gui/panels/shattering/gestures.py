"""From gestures on the stage to edits of the scene."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

from shatterlab.engine.families.family import Searched
from shatterlab.engine.families.geometry import Exact, Point
from shatterlab.engine.families.points import name
from shatterlab.engine.labs.shattering import edits
from shatterlab.engine.labs.shattering.boards import MOST_POINTS
from shatterlab.engine.labs.shattering.coordinates import exact_points
from shatterlab.engine.labs.shattering.scene import ShatteringScene
from shatterlab.engine.scene import Refusal
from shatterlab.gui.bench.experiment_panel import Gestures
from shatterlab.gui.bench.panel import Panel
from shatterlab.gui.plotting import Plot, Spot

FINE = Fraction(1, 10)  # of a grid step
COARSE = Fraction(1, 2)


class StageGestures(Gestures[ShatteringScene]):
    """A gesture may come from an older picture, so each starts from the newest scene, if it still applies."""

    def __init__(self, panel: Panel[ShatteringScene, Any], labeling: Callable[[], str | None], stage: Plot) -> None:
        super().__init__(panel)
        self._labeling, self._stage = labeling, stage
        self.fine_keys = False
        self.wanted_row: int | None = None  # of a long table
        self._cell = 0, 0

    def point_spot(self, index: int, scene: ShatteringScene, movable: bool) -> Spot:
        flippable = scene.mode == "explore" or (scene.mode == "why" and isinstance(scene.hypotheses, Searched))
        return Spot(
            ("point", index),
            f"{name(index)} = ({', '.join(map(str, scene.points[index]))})",
            click=(lambda x, y: self.flip(index)) if flippable else None,
            drag=partial(self._drag, index) if movable else None,
            nudge=partial(self._nudge, index) if movable else None,
            remove=partial(self.remove, index),
        )

    def flip(self, index: int) -> None:
        if (labeling := self._labeling()) and index < len(labeling):
            self.edit(**edits.flipped(labeling, index))

    def add(self, x: float, y: float) -> None:
        scene = self.scene
        if len(scene.points) == MOST_POINTS:
            self.panel.document.refused.emit(f"The limit is {MOST_POINTS} points. Remove one first.")
            return
        board = scene.board
        if not board.movable or (point := board.snap(x, y)) in board.points:
            point = board.free_site(board.points)
        if self.edit(**edits.added(scene, point, self._labeling())):
            self._stage.select(("point", len(scene.points)))

    def remove(self, index: int) -> None:
        if index < (count := len(self.scene.points)):
            self.edit(**edits.removed(self.scene, index, self._labeling()))
            self._stage.select(("point", min(index, count - 2)) if count > 1 else "board")

    def arrange(self, key: str) -> None:
        self.edit(**edits.arranged(self.scene, key))

    def _drag(self, index: int, x: float, y: float) -> None:
        self._move(index, lambda _: self.scene.board.snap(x, y))

    def _nudge(self, index: int, dx: int, dy: int) -> None:
        self._move(index, lambda point: self.scene.board.nudged(point, dx, dy))

    def _move(self, index: int, to: Callable[[Point], Point]) -> None:
        points = exact_points(self.scene.points)
        if index < len(points) and (point := to(points[index])) != points[index]:
            self.edit(**edits.moved(self.scene, index, point, self._labeling()))

    # A table

    def cell_spot(self, row: int, column: int, page: range) -> Spot:
        """Tab stops at one cell, and the arrow keys go on to the others."""

        def flip(x: float, y: float) -> None:
            self._cell, self.wanted_row = (row, column), row
            if row < len(edits.rows_on_show(self.scene)) and column < len(self.scene.points):
                try:
                    self.edit(**edits.cell_flipped(self.scene, row, column), labeling=self._labeling())
                except Refusal as refusal:
                    self.panel.document.refused.emit(str(refusal))

        def walk(dx: int, dy: int) -> None:
            self._cell = (row - dy) % len(edits.rows_on_show(self.scene)), (column + dx) % len(self.scene.points)
            self.wanted_row = self._cell[0]
            self._stage.select(("cell", *self._cell))

        on_page = self._cell[0] in page and self._cell[1] < len(self.scene.points)
        stop = self._cell if on_page else (page.start, 0)
        return Spot(("cell", row, column), click=flip, nudge=walk, tab=stop == (row, column))

    def turn_to(self, row: int) -> None:
        self.wanted_row = max(0, row)
        self._stage.redraw()

    # The player's hypothesis in the game

    def handle_spot(self, index: int) -> Spot:
        def drag(x: float, y: float) -> None:
            self._move_handle(index, lambda _: self.scene.board.snap(x, y, FINE))

        def nudge(dx: int, dy: int) -> None:
            fineness: Exact = FINE if self.fine_keys else COARSE
            self._move_handle(index, lambda point: self.scene.board.nudged(point, dx, dy, fineness))

        return Spot(("handle", index), "Drag it, or Tab to it and use the arrow keys", drag=drag, nudge=nudge)

    def switch_spot(self, index: int, values: tuple[int, ...]) -> Spot:
        """A handle that is no place, but one of a few values."""

        def following(value: Point) -> Point:
            return (values[(values.index(int(value[0])) + 1) % len(values)] if value[0] in values else values[0],)

        return Spot(("handle", index), click=lambda x, y: self._move_handle(index, following))

    def _move_handle(self, index: int, to: Callable[[Point], Point]) -> None:
        scene = self.scene
        if scene.mode == "game" and scene.turn == "fit" and index < len(handles := edits.handles(scene)):
            self.edit(**edits.handle_moved(scene, index, to(handles[index])))
