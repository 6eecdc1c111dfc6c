"""What a touch on the lab's pictures does."""

from shatterlab.engine.labs.bias_variance import edits
from shatterlab.engine.labs.bias_variance.curves import Powers
from shatterlab.engine.labs.bias_variance.fan import FanOfFits
from shatterlab.engine.labs.bias_variance.scene import BiasVarianceScene
from shatterlab.gui.bench.experiment_panel import Gestures
from shatterlab.gui.charts.gestures import on_click, scrubber
from shatterlab.gui.plotting import Spot

MOST_TAB_STOPS = 12


class BiasVarianceGestures(Gestures[BiasVarianceScene]):
    def point(self, fan: FanOfFits, row: int, number: int) -> Spot:
        def move(x: float, y: float) -> None:
            self.playhead.pause()
            self.edit(**edits.move_point(self.scene, fan, row, number, x, y))

        def nudge(across: int, up: int) -> None:
            x, y = float(fan.x[row, number]), float(fan.y[row, number])
            if self.scene.points and self.scene.trial == row + 1 and number < self.scene.m:  # as when a key repeats
                x, y = self.scene.points[number]
            move(x + edits.NUDGE * across, y + edits.NUDGE * up)

        tip = "A point of the sample. Drag it, and the fit follows."
        return Spot(("point", number), tip, drag=move, nudge=nudge, tab=number < MOST_TAB_STOPS)

    def model(self, powers: Powers, tip: str) -> Spot:
        return Spot(("model", powers), tip, click=on_click(self.edit, **edits.choose_model(powers)))

    def sample_size(self, most_m: int) -> Spot:
        return scrubber("m", "m", self.scene.m, 1, most_m, lambda m: self.edit(m=m))

    def threshold(self, most_m: int) -> Spot:
        """The handle on the line p = m."""
        moving = self.sample_size(most_m)
        return Spot("threshold", "The number of points. Drag it.", drag=moving.drag, nudge=moving.nudge)

    def features_fitted(self, now: int, most: int) -> Spot:
        def choose(p: int) -> None:
            self.edit(p=p)
            self.playhead.seek(None)

        return scrubber("p", "p", now, 0, most, choose)
