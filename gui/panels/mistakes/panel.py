"""The Mistakes lab's panel: each learner's pictures and controls."""

from collections.abc import Mapping
from typing import Any, ClassVar

from shatterlab.engine.data.dataset import Dataset
from shatterlab.engine.labs.mistakes.result import MistakesResult, OrdersResult, PerceptronResult
from shatterlab.engine.labs.mistakes.scene import MistakesScene
from shatterlab.gui.bench.experiment_panel import ExperimentPanel, ExperimentView
from shatterlab.gui.plotting import Picture
from shatterlab.gui.plotting.arrangement import Split, column, flex, row

from . import charts, controls, experts, perceptron, stopping, thresholds, updates, winnow
from .gestures import MistakesGestures

SQUARE_STAGES = ("perceptron", "random-orders", "random-targets")  # these gain nothing from the whole width

_THRESHOLDS = ExperimentView(
    {thresholds.STAGE: thresholds.show_thresholds, charts.when_picture(): charts.show_when},
    controls.of_thresholds,
    restarting=("adversary", "moves", "size"),
)


def _experts_view(when: Picture) -> ExperimentView:
    return ExperimentView(
        {experts.STAGE: experts.show_experts, when: charts.show_when},
        controls.of_experts,
        restarting=("adversary", "outcomes"),
    )


class MistakesPanel(ExperimentPanel[MistakesScene, MistakesResult[Any]]):
    gestures: MistakesGestures

    GESTURES = MistakesGestures
    CHOSEN_BY = "learner"
    EXPERIMENTS: ClassVar[Mapping[str, ExperimentView]] = {
        "perceptron": ExperimentView(
            {
                perceptron.STAGE: perceptron.show_perceptron,
                charts.LENGTH_CHART: charts.show_length,
                charts.when_picture(): charts.show_when,
                updates.TABLE: updates.show_updates,
            },
            controls.of_perceptron,
        ),
        "random-orders": ExperimentView(
            {perceptron.STAGE: perceptron.show_perceptron, charts.ORDERS_CHART: charts.show_orders},
            controls.of_orders,
            restarting=("trial",),
        ),
        "random-targets": ExperimentView(
            {
                perceptron.TARGET_STAGE: perceptron.show_targets,
                charts.COUNTS_CHART: charts.show_counts,
                charts.LENGTH_CHART: charts.show_length,
            },
            controls.of_targets,
            restarting=("trial", "m"),
        ),
        "halving": _THRESHOLDS,
        "lowest": _THRESHOLDS,
        "weighted-majority": _experts_view(charts.when_picture(charts.BEST)),
        "randomised-majority": _experts_view(charts.when_picture(charts.BEST, charts.EXPECTED)),
        "winnow": ExperimentView(
            {
                winnow.STAGE: winnow.show_winnow,
                charts.BITS_CHART: charts.show_bits,
                charts.when_picture(charts.RIVAL): charts.show_when,
            },
            controls.of_winnow,
        ),
        "halving-pac": ExperimentView(
            {
                stopping.STAGE: stopping.show_stopping,
                charts.ERRORS_CHART: charts.show_errors,
                charts.when_picture(): charts.show_when,
            },
            controls.of_stopping,
            restarting=("trial", "domain"),
        ),
    }

    def dataset(self, result: MistakesResult[Any]) -> Dataset | None:
        return result.trace.data if isinstance(result, PerceptronResult | OrdersResult) else None

    def arrangement(self, result: MistakesResult[Any]) -> Split:
        names = self._charts_on_show(result.scene)
        split = row if self.wide or result.scene.learner in SQUARE_STAGES else column
        return split(flex(60, self.cards["stage"]), flex(40, column(*(self.cards[name] for name in names))))

    def _charts_on_show(self, scene: MistakesScene) -> list[str]:
        names = [scene.chart, "when"] if scene.learner == "perceptron" else [chart.name for chart in self.charts(scene)]
        if self.room[1] >= controls.HEIGHT_FOR_TWO_CHARTS:
            return names
        return ["when"] if scene.when and "when" in names else names[:1]

    def keeps_position(self, old: MistakesScene, new: MistakesScene) -> bool:
        """Touching the points leaves the player where it is; other data opens at its end."""
        other_data = "data" in new.changes(old) and new.view is None
        return super().keeps_position(old, new) and not other_data

    def deselect(self) -> None:
        self.gestures.editor.selected = None


PANEL = MistakesPanel
