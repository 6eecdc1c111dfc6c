"""The Occam lab's panel."""

import math
from dataclasses import replace

import numpy as np

from shatterlab.engine.labs.occam import edits, wording
from shatterlab.engine.labs.occam.result import OccamResult
from shatterlab.engine.labs.occam.scene import CHARTS, LARGEST_GRID, OccamScene
from shatterlab.engine.labs.occam.survival import Survival
from shatterlab.gui.bench.panel import Controls
from shatterlab.gui.bench.trial_panel import TrialPanel
from shatterlab.gui.controls.kinds import Choice, Number, for_field
from shatterlab.gui.plotting.arrangement import Split, column, row, share
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.spot import Spot

from . import bands, charts, grid, stage

THREE_CHARTS = 1100  # design pixels of width from which they fit side by side
COMPANIONS = {"survivors": "failures", "slack": "failures", "histogram": "failures", "failures": "histogram"}


class OccamPanel(TrialPanel[OccamScene, OccamResult]):
    def build(self) -> None:
        self.stage = self.card("stage", "The whole class")
        for name, title in CHARTS.items():
            self.card(name, title, gives_away=name != "grid")
        self.grid = self.cards["grid"]
        self._inspected: tuple[Survival, int] | None = None

    def arrangement(self, result: OccamResult) -> Split:
        (width, height), scene = self.room, result.scene
        # The grid is on show whenever there is room, and then its slack stands in for it as the chart.
        name = "slack" if scene.chart == "grid" else scene.chart
        chart, companion = self.cards[name], self.cards[COMPANIONS[name]]
        if height >= 500 and width >= 760:
            above = row(share(1.7, self.stage), self.grid) if scene.on_grid else self.stage
            # Where there is room the histogram is always at hand, since a click on it replays a trial.
            extra = [self.cards["histogram"]] * (width >= THREE_CHARTS and name in ("survivors", "slack"))
            return column(share(1.3, above), row(chart, *extra, companion))
        if height >= 500:
            return column(self.stage, self.cards[scene.chart])
        if scene.on_grid and width >= 1050:
            return row(share(1.3, self.stage), self.grid, share(1.05, chart))
        return row(share(1.3, self.stage), self.cards[scene.chart])

    def controls(self, scene: OccamScene) -> Controls:
        size = for_field(scene, "grid" if scene.on_grid else "size", self.edit)
        if scene.on_grid and isinstance(size, Number):
            largest = LARGEST_GRID[scene.family]
            help = f"A finer grid holds more hypotheses.\nAny value from 2 to {largest} can be typed."
            size = replace(size, help=help, slider=(2, largest), log=largest > 100)
        chart = for_field(scene, "chart", self.edit)
        if not scene.on_grid and isinstance(chart, Choice):
            chart = replace(chart, options={name: title for name, title in CHARTS.items() if name != "grid"})
        return ["family", size, "m", "epsilon", chart, self.unlucky_button()]

    def more_controls(self, scene: OccamScene) -> Controls:
        return ["learner", *["bad_error"] * (not scene.on_grid), "delta", "trials", "trial"]

    def deselect(self) -> None:
        self._inspected = None
        self.changed.emit()

    def draw(self, result: OccamResult, t: float) -> None:
        step, survival = math.ceil(t), result.survival
        inspected = self._inspected[1] if self._inspected and self._inspected[0] is survival else None
        note = wording.outcome(survival, step) if inspected is None else wording.describe(survival, inspected, step)
        self.stage.say(f"Trial {result.scene.trial:,}: {wording.narration(survival, step)}", note)
        self.stage.plot.display(None, self._paint, survival, result.scene.epsilon, t, inspected)
        grid.show_grid(self.grid, result, t, inspected, self._move_corner)
        charts.show_survivors(self.cards["survivors"], result, step, self.playhead.seek)
        charts.show_slack(self.cards["slack"], result)
        self.show_evidence(result.evidence)

    def _paint(self, canvas: Canvas, survival: Survival, epsilon: float, t: float, inspected: int | None) -> None:
        layout = bands.lay_out(survival, epsilon, canvas.width, canvas.height)
        stage.paint_class(canvas, layout, survival, t, inspected)
        living = survival.survivors(math.ceil(t))

        def inspect(hypothesis: int | None) -> None:
            self._inspected = None if hypothesis is None or hypothesis == inspected else (survival, hypothesis)
            self.changed.emit()

        def click(x: float, y: float) -> None:
            band = next((band for band in layout if x <= band.right + bands.RIM), layout[-1])
            members = living[(living >= band.first) & (living < band.end)]
            xs, ys = band.places(members - band.first)
            # A survivor's marker can be far larger than its cell.
            near = np.hypot(xs - x, ys - y)
            inspect(int(members[near.argmin()]) if near.min(initial=np.inf) < 9 else band.nearest(x, y))

        def walk(across: int, up: int) -> None:
            way, here = across or -up, survival.size if inspected is None else inspected
            onward = living[living > here] if way > 0 else living[living < here][::-1]
            inspect(int(onward[0] if len(onward) else living[0 if way > 0 else -1]))

        tip = "Each mark is one hypothesis. Click one to look at it."
        canvas.region(Spot("class", tip, click=click, nudge=walk, remove=lambda: inspect(None)))

    def _move_corner(self, corner: int, x: float, y: float) -> None:
        self.edit(**edits.moved_corner(self.scene, corner, x, y))


PANEL = OccamPanel
