"""What a touch on the lab's pictures does."""

from collections.abc import Callable

from shatterlab.engine.labs.overfitting import edits, wording
from shatterlab.engine.labs.overfitting.scene import OverfittingScene
from shatterlab.gui.bench.experiment_panel import Gestures
from shatterlab.gui.charts.gestures import on_click, slider
from shatterlab.gui.plotting import Spot


class OverfittingGestures(Gestures[OverfittingScene]):
    def sample_size(self) -> Spot:
        def choose(x: float, y: float = 0) -> None:
            self.edit(**edits.choose_m(self.scene, x))

        def nudge(across: int, up: int) -> None:
            m = self.scene.m
            choose(m + across * max(1, m // 10))

        return Spot("m", "Click or drag to choose m", click=choose, drag=choose, nudge=nudge)

    def targets(
        self, at: Callable[[float, float], int], beside: Callable[[int, int], int], tip: Callable[[int], str]
    ) -> Spot:
        """The tiles. `at` finds the target at a place, and `beside` the selected one's neighbour in a direction."""

        def select(x: float, y: float) -> None:
            self.edit(focus=at(x, y))

        def nudge(across: int, up: int) -> None:
            self.edit(focus=beside(across, up))

        return Spot("targets", lambda x, y: tip(at(x, y)), click=select, drag=select, nudge=nudge)

    def learner(self, name: str) -> Spot:
        return Spot(name, wording.learner_tip(name), click=on_click(self.edit, learner=name))

    def target_end(self, number: int, end: float) -> Spot:
        return slider(
            ("end", number), "An end of the target. Drag to move it.", end, 2 * edits.END_STEP,
            lambda x: self.edit(**edits.move_end(self.scene, number, x)),
        )  # fmt: skip
