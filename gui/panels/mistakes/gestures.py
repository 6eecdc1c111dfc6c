"""What the pictures can ask for: to edit points, make the adversary's move, replay a trial or move the player."""

from typing import Any

from shatterlab.engine.labs.mistakes import edits
from shatterlab.engine.labs.mistakes.experts import ExpertsRun
from shatterlab.engine.labs.mistakes.history import MistakeHistory
from shatterlab.engine.labs.mistakes.result import MistakesResult
from shatterlab.engine.labs.mistakes.scene import MistakesScene
from shatterlab.engine.labs.mistakes.threshold_game import ThresholdGame
from shatterlab.engine.scene import Changes
from shatterlab.gui.bench.experiment_panel import Gestures
from shatterlab.gui.bench.panel import Panel
from shatterlab.gui.bench.point_editor import PointEditor
from shatterlab.gui.plotting import Spot


class MistakesGestures(Gestures[MistakesScene]):
    def __init__(self, panel: Panel[MistakesScene, MistakesResult[Any]]) -> None:
        super().__init__(panel)
        self.editor = PointEditor(panel.document, panel.edit, panel.changed.emit)
        self._cursor = 1  # the point that the keyboard would show

    @property
    def state(self) -> tuple[object, ...]:
        """Give this to `plot.display`, so that the stage is painted again when it changes."""
        return *self.editor.state, self._cursor, self.panel.interactive

    def cursor(self, game: ThresholdGame, step: int, label: int) -> int | None:
        """The nearest point to the keyboard's that can still have this label."""
        points = game.consistent_points(step, label)
        return min(max(self._cursor, points[0]), points[-1]) if points else None

    def move_cursor(self, point: int, across: int, up: int) -> None:
        self._cursor = point + across
        self.panel.changed.emit()

    def show_point(self, game: ThresholdGame, step: int, label: int, x: float, y: float) -> None:
        self._cursor = min(max(round(x), 1), game.size)
        if self._cursor in game.consistent_points(step, label):
            self._move(edits.show_point(game, step, self._cursor, label))
        else:
            self.panel.document.refused.emit("No threshold that is left gives that point that label.")

    def give_label(self, run: ExpertsRun, step: int, label: int) -> None:
        self._move(edits.give_label(run, step, label))

    def start_over(self) -> None:
        self._move({"adversary": "you", "moves": (), "outcomes": ()})

    def _move(self, changes: Changes) -> None:
        before = self.scene
        if self.edit(**changes) and self.scene is before:  # the last move, made again
            self.playhead.seek(None)

    def examples(self, history: MistakeHistory) -> Spot:
        """Moves the player along an axis of the examples seen."""

        def go(seen: float, y: float) -> None:
            self.playhead.seek(history.step_at(seen))

        def nudge(across: int, up: int) -> None:
            self.playhead.seek(self.playhead.step + across)

        return Spot("examples", "Click or drag to choose an example", go, drag=go, nudge=nudge)
