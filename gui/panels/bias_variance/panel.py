"""The Bias and variance lab's panel."""

from shatterlab.engine.labs.bias_variance.result import BiasVarianceResult
from shatterlab.engine.labs.bias_variance.scene import BiasVarianceScene
from shatterlab.gui.bench.experiment_panel import ExperimentPanel, ExperimentView
from shatterlab.gui.plotting.arrangement import Split, column, flex, row

from . import charts, controls, descent_stage, fan_stage, learning
from .gestures import BiasVarianceGestures

_HEIGHT_FOR_TWO = 900  # design pixels, for both charts

_EXPERIMENTS = {
    "fan": ExperimentView(
        {
            fan_stage.STAGE: fan_stage.show,
            charts.MODEL_RISKS: charts.show_model_risks,
            learning.OF_MODELS: learning.show_models,
        },
        controls.fan,
    ),
    "double-descent": ExperimentView(
        {
            descent_stage.STAGE: descent_stage.show,
            charts.WEIGHTS: charts.show_weights,
            learning.OF_FEATURES: learning.show_features,
        },
        controls.descent,
        restarting=("p", "features"),
    ),
}


class BiasVariancePanel(ExperimentPanel[BiasVarianceScene, BiasVarianceResult]):
    EXPERIMENTS = _EXPERIMENTS
    GESTURES = BiasVarianceGestures

    @property
    def chart_places(self) -> int:
        return 2 if self.room[1] >= _HEIGHT_FOR_TWO else 1

    def arrangement(self, result: BiasVarianceResult) -> Split:
        stage, cards = self.cards["stage"], self.chart_cards(result.scene)
        if self.wide or not self.tall:
            return row(flex(1.3, stage), column(*cards))
        return column(flex(1.2, stage), row(*cards))


PANEL = BiasVariancePanel
