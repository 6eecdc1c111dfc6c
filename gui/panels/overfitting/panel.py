"""The Overfitting lab's panel."""

from collections.abc import Sequence

from shatterlab.engine.data.dataset import Dataset
from shatterlab.engine.labs.overfitting.result import OverfittingResult, SrmResult
from shatterlab.engine.labs.overfitting.scene import OverfittingScene
from shatterlab.gui.bench.experiment_panel import ExperimentPanel, ExperimentView
from shatterlab.gui.plotting import Picture
from shatterlab.gui.plotting.arrangement import Split, column, flex, row

from . import controls, cube_charts, cube_stage, interval_charts, interval_stage, lunch_charts, lunch_stage
from .gestures import OverfittingGestures

_WIDTH_FOR_TWO, _WIDTH_FOR_THREE = 780, 1440  # design pixels for a row of charts
# The stage's room, where the charts' is 1.
_STAGE_HEIGHTS = {"memoriser": 1.45, "no-free-lunch": 1.5, "srm": 1}
_STAGE_WIDTH, _CELL_STAGE_WIDTH = 1.2, 1.5

_EXPERIMENTS = {
    "memoriser": ExperimentView(
        {
            cube_stage.STAGE: cube_stage.show,
            cube_charts.CURVES: cube_charts.show_curves,
            cube_charts.TRIALS: cube_charts.show_trials,
        },
        controls.memoriser,
        restarting=("m",),
    ),
    "no-free-lunch": ExperimentView(
        {
            lunch_stage.STAGE: lunch_stage.show,
            lunch_charts.TABLE: lunch_charts.show_table,
            lunch_charts.TRIALS: lunch_charts.show_trials,
        },
        controls.lunch,
        restarting=("bits",),
    ),
    "srm": ExperimentView(
        {
            interval_stage.STAGE: interval_stage.show,
            interval_charts.ERRORS: interval_charts.show_errors,
            interval_charts.SRM_BOUND: interval_charts.show_bound,
            interval_charts.TRIALS: interval_charts.show_choices,
        },
        controls.srm,
    ),
}


class OverfittingPanel(ExperimentPanel[OverfittingScene, OverfittingResult]):
    EXPERIMENTS = _EXPERIMENTS
    GESTURES = OverfittingGestures

    @property
    def chart_places(self) -> int:
        width, _ = self.room
        if not self.tall or width < _WIDTH_FOR_TWO:
            return 1
        return 2 if width < _WIDTH_FOR_THREE else 3

    def charts(self, scene: OverfittingScene) -> list[Picture]:
        charts = super().charts(scene)
        if scene.table:  # it is one sample, and cannot be drawn again
            charts.remove(interval_charts.TRIALS)
        return charts

    def pictures(self, result: OverfittingResult) -> Sequence[Picture]:
        # A table's target is unknown, and so is all that is measured against it.
        unknown = (*interval_stage.OF_THE_TARGET, *interval_charts.OF_THE_TARGET) if result.scene.table else ()
        return [picture.without(unknown) for picture in super().pictures(result)]

    def dataset(self, result: OverfittingResult) -> Dataset | None:
        return result.fitted.table if isinstance(result, SrmResult) else None

    def arrangement(self, result: OverfittingResult) -> Split:
        scene = result.scene
        stage, charts = self.cards["stage"], self.chart_cards(scene)
        if len(charts) > 1:
            return column(flex(_STAGE_HEIGHTS[scene.experiment], stage), row(*charts))
        if self.wide and not self.tall:
            needs_room = scene.experiment != "srm" and charts[0].name == "errors"
            return row(flex(_CELL_STAGE_WIDTH if needs_room else _STAGE_WIDTH, stage), *charts)
        return column(stage, *charts)


PANEL = OverfittingPanel
