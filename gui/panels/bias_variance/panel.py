"""The Bias and variance lab's panel. Its experiments part in `_EXHIBITS`, and nowhere else."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from shatterlab.engine.labs.bias_variance.result import BiasVarianceResult, DescentResult, FanResult
from shatterlab.engine.labs.bias_variance.scene import BiasVarianceScene
from shatterlab.gui.bench.panel import Controls, Panel
from shatterlab.gui.plotting.arrangement import Split, column, row, share

from . import charts, controls, descent, learning, stage
from .gestures import BiasVarianceGestures

_ROOM_FOR_BOTH = 900  # design pixels of height


class BiasVariancePanel(Panel[BiasVarianceScene, BiasVarianceResult]):
    def build(self) -> None:
        self.stage = self.card("stage", "The fits")
        self.parts = self.card("parts", "Risk of each model", gives_away=True)
        self.weights = self.card("weights", "Fitted weights", gives_away=True)
        self.learning = self.card("learning", "Learning curve", gives_away=True)
        self.gestures = BiasVarianceGestures(self.document, self.playhead)

    def arrangement(self, result: BiasVarianceResult) -> Split:
        names = _EXHIBITS[result.scene.experiment].charts
        shown = names if self.room[1] >= _ROOM_FOR_BOTH else [controls.chart_on_show(result.scene, names)]
        cards = [self.cards[name] for name in shown]
        if self.wide or not self.tall:
            return row(share(1.3, self.stage), column(*cards))
        return column(share(1.2, self.stage), row(*cards))

    def controls(self, scene: BiasVarianceScene) -> Controls:
        exhibit = _EXHIBITS[scene.experiment]
        chart = [controls.chart_choice(scene, exhibit.charts, self.edit)] * (self.room[1] < _ROOM_FOR_BOTH)
        return ["experiment", *exhibit.controls(scene, self.gestures)[0], *chart]

    def more_controls(self, scene: BiasVarianceScene) -> Controls:
        return _EXHIBITS[scene.experiment].controls(scene, self.gestures)[1]

    def keeps_position(self, old: BiasVarianceScene, new: BiasVarianceScene) -> bool:
        return not old.changes(new) & {"experiment", "p", "features"}

    def draw(self, result: BiasVarianceResult, t: float) -> None:
        _EXHIBITS[result.scene.experiment].draw(self, result, t)


def _draw_fan(panel: BiasVariancePanel, result: FanResult, t: float) -> None:
    stage.show(panel.stage, result, t, panel.concealed, panel.gestures)
    charts.show_parts(panel.parts, result, panel.gestures)
    learning.show_models(panel.learning, result, panel.gestures)


def _draw_descent(panel: BiasVariancePanel, result: DescentResult, t: float) -> None:
    descent.show(panel.stage, result, t, panel.concealed, panel.gestures)
    charts.show_weights(panel.weights, result, t)
    learning.show_features(panel.learning, result, panel.gestures)


@dataclass(frozen=True)
class _Exhibit:
    draw: Callable[[BiasVariancePanel, Any, float], None]
    controls: Callable[[BiasVarianceScene, BiasVarianceGestures], tuple[Controls, Controls]]
    charts: tuple[str, ...]


_EXHIBITS = {
    "fan": _Exhibit(_draw_fan, controls.fan, ("parts", "learning")),
    "double-descent": _Exhibit(_draw_descent, controls.descent, ("weights", "learning")),
}

PANEL = BiasVariancePanel
