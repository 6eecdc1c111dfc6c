"""The Occam lab's panel."""

import math
from functools import partial

from shatterlab.engine.labs.occam import edits, wording
from shatterlab.engine.labs.occam.result import OccamResult
from shatterlab.engine.labs.occam.scene import CHARTS, LARGEST_GRID, OccamScene
from shatterlab.engine.labs.occam.survival import Survival
from shatterlab.gui.bench.panel import Controls
from shatterlab.gui.bench.trial_panel import TrialPanel, delta_controls
from shatterlab.gui.charts.failure_chart import FAILURES
from shatterlab.gui.charts.histogram import HISTOGRAM
from shatterlab.gui.controls.kinds import for_field
from shatterlab.gui.plotting import Canvas, Picture
from shatterlab.gui.plotting.arrangement import Split, column, flex, row

from . import bands, charts, grid, stage
from .charts import SLACK, SURVIVORS
from .close_up import CLOSE_UP, paint_close_up
from .gestures import offer_class
from .grid import GRID
from .stage import STAGE

CHART_WIDTH = 366  # design pixels that each chart of a row needs
ROW_OF_THREE = 1050  # the width at which the close-up, the stage and a chart fit side by side
COMPANIONS = {
    "grid": "slack",
    "survivors": "failures",
    "slack": "failures",
    "histogram": "failures",
    "failures": "histogram",
}


class OccamPanel(TrialPanel[OccamScene, OccamResult]):
    PICTURES = STAGE, CLOSE_UP, GRID, SURVIVORS, SLACK, HISTOGRAM, FAILURES

    def build(self) -> None:
        self.stage, self.close_up = self.cards[STAGE.name], self.cards[CLOSE_UP.name]
        self._inspected: tuple[Survival, int] | None = None

    def pictures(self, result: OccamResult) -> list[Picture]:
        return [picture for picture in self.PICTURES if picture is not GRID or result.scene.on_grid]

    def arrangement(self, result: OccamResult) -> Split:
        width, scene = self.room[0], result.scene
        usual = "grid" if scene.on_grid else "histogram"
        wanted = [scene.chart, COMPANIONS[scene.chart], usual, "failures", "survivors"]
        places = max(1, min(3, int(width // CHART_WIDTH)))
        evidence = [self.cards[name] for name in dict.fromkeys(wanted)][:places]
        if not self.tall and width >= ROW_OF_THREE:
            return row(self.close_up, flex(1.5, self.stage), evidence[0])
        above = row(self.close_up, flex(1.9 if width >= ROW_OF_THREE else 1.4, self.stage))
        return column(flex(1.45, above), row(*evidence))

    def controls(self, scene: OccamScene) -> Controls:
        if not scene.on_grid:
            charts = {name: title for name, title in CHARTS.items() if name != "grid"}
            chart = for_field(scene, "chart", self.edit, options=charts)
            return ["family", "size", "m", "epsilon", chart, self.unlucky_button()]
        largest = LARGEST_GRID[scene.family]
        help = f"A finer grid holds more hypotheses.\nAny value from 2 to {largest} can be typed."
        side = for_field(scene, "grid", self.edit, help=help, slider=(2, largest), log=largest > 100)
        return ["family", side, "m", "epsilon", "chart", self.unlucky_button()]

    def more_controls(self, scene: OccamScene) -> Controls:
        learner = ["learner"] if scene.on_grid else ["learner", "bad_error"]
        return [*learner, *delta_controls(scene.delta, self.edit), "trials", "trial"]

    def deselect(self) -> None:
        self._inspect(None, None)

    def draw(self, result: OccamResult, t: float) -> None:
        step, survival = math.ceil(t), result.survival
        inspected = self._inspected[1] if self._inspected and self._inspected[0] is survival else None
        examined = survival.close_up_of(step) if inspected is None else inspected
        title = f"Trial {result.scene.trial:,}: {wording.narration(survival, step)}"
        self.stage.set_texts(title, wording.outcome(survival, step))
        ringed = examined if inspected is not None or not self.bare else None
        self.stage.plot.display(None, self._paint, survival, result.scene.epsilon, t, ringed, inspected)
        self.close_up.set_texts(*wording.close_up(survival, examined, step))
        self.close_up.plot.display(None, paint_close_up, survival, examined, t, self._move_corner)
        grid.show_grid(self.cards[GRID.name], survival, t, self._move_corner)
        charts.show_survivors(self.cards[SURVIVORS.name], result, step, self.playhead.seek)
        charts.show_slack(self.cards[SLACK.name], result)
        self.show_evidence(result.evidence)

    def _paint(
        self, canvas: Canvas, survival: Survival, epsilon: float, t: float, ringed: int | None, inspected: int | None
    ) -> None:
        layout = bands.lay_out(survival, epsilon, canvas.width, canvas.height)
        stage.paint_class(canvas, layout, survival, t, ringed)
        offer_class(canvas, layout, survival, math.ceil(t), inspected, partial(self._inspect, survival))

    def _inspect(self, survival: Survival | None, hypothesis: int | None) -> None:
        self._inspected = None if survival is None or hypothesis is None else (survival, hypothesis)
        self.changed.emit()

    def _move_corner(self, corner: int, x: float, y: float) -> None:
        self.edit(**edits.moved_corner(self.scene, corner, x, y))


PANEL = OccamPanel
