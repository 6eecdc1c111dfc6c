"""The Coins lab's panel."""

from shatterlab.engine.labs.coins import wording
from shatterlab.engine.labs.coins.result import CoinsResult
from shatterlab.engine.labs.coins.scene import CoinsScene
from shatterlab.gui.bench.experiment_panel import CHART, ExperimentPanel, ExperimentView, FrontAndFolded
from shatterlab.gui.bench.panel import Controls
from shatterlab.gui.bench.trial_panel import delta_controls, replay_unlucky_button
from shatterlab.gui.controls.kinds import for_field
from shatterlab.gui.plotting.arrangement import Split, column, flex, row

from . import charts, coin_stage, histograms, rates_stage, threshold_stage
from .gestures import CoinsGestures

# In design pixels.
_WIDTH_FOR_ROW, _ROOMY_WIDTH = 700, 900
_HEIGHT_FOR_COLUMN = 700


def _coin_controls(scene: CoinsScene, gestures: CoinsGestures) -> FrontAndFolded:
    delta = delta_controls(scene.delta, gestures.edit)
    return ["coins", "m", "epsilon", CHART], ["heads", *delta, "trials", "trial"]


def _threshold_controls(scene: CoinsScene, gestures: CoinsGestures) -> FrontAndFolded:
    delta = delta_controls(scene.delta, gestures.edit)
    return ["m", "epsilon", "noise", CHART], ["target", "threshold", *delta, "trials", "trial"]


def _rate_controls(scene: CoinsScene, gestures: CoinsGestures) -> FrontAndFolded:
    # The hardest problems have a q and a g of their own.
    mass = for_field(scene, "mass", gestures.edit, value=round(scene.problems.mass, 4))
    lean = for_field(scene, "lean", gestures.edit, value=round(scene.problems.lean, 4))
    return ["m", "hardest", mass, lean], ["trials", "trial"]


_EXPERIMENTS = {
    "coins": ExperimentView(
        {
            coin_stage.STAGE: coin_stage.show,
            histograms.TRIALS: histograms.show,
            charts.COIN_TAILS: charts.show_tails,
            charts.COIN_NEEDS: charts.show_needs,
        },
        _coin_controls,
        restarting=("m",),
    ),
    "thresholds": ExperimentView(
        {
            threshold_stage.STAGE: threshold_stage.show,
            charts.THRESHOLD_TAILS: charts.show_tails,
            charts.THRESHOLD_NEEDS: charts.show_needs,
        },
        _threshold_controls,
        restarting=("m",),
    ),
    "rates": ExperimentView(
        {rates_stage.STAGE: rates_stage.show, charts.RATES: charts.show_rates}, _rate_controls, restarting=("m",)
    ),
}


class CoinsPanel(ExperimentPanel[CoinsScene, CoinsResult]):
    EXPERIMENTS = _EXPERIMENTS
    GESTURES = CoinsGestures

    def arrangement(self, result: CoinsResult) -> Split:
        width, height = self.room
        stage, (chart,) = self.cards["stage"], self.chart_cards(result.scene)
        if width < _WIDTH_FOR_ROW or (height >= _HEIGHT_FOR_COLUMN and not self.wide):
            return column(flex(1.15, stage), chart)
        return row(flex(1.35 if width >= _ROOMY_WIDTH else 1.1, stage), chart)

    def controls(self, scene: CoinsScene) -> Controls:
        help, any_unlucky = wording.UNLUCKY[scene.experiment], self.result.any_unlucky if self.result else None
        return [*super().controls(scene), replay_unlucky_button(help, self._replay, any_unlucky, self.concealed)]

    def _replay(self) -> None:
        if self.result and self.gestures.replay(self.result.unlucky):
            self.playhead.play(0)


PANEL = CoinsPanel
