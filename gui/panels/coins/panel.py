"""The Coins lab's panel. Its experiments part in `_EXHIBITS`, and nowhere else."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from shatterlab.engine.labs.coins import wording
from shatterlab.engine.labs.coins.result import CoinsResult
from shatterlab.engine.labs.coins.scene import CHARTS, CoinsScene
from shatterlab.gui.bench.panel import Controls, Panel
from shatterlab.gui.bench.trial_panel import delta_controls
from shatterlab.gui.controls.kinds import Button, Choice, Control, Number, for_field
from shatterlab.gui.plotting.arrangement import Split, column, row, share
from shatterlab.gui.plotting.card import Card

from . import charts, duel_stage, histograms, stage, threshold_stage
from .gestures import CoinsGestures

_CHARTS: dict[str, Callable[[Card, Any, CoinsGestures], None]] = {
    "trials": histograms.show,
    "tails": charts.show_tails,
    "needs": charts.show_needs,
    "rates": charts.show_rates,
}
_SIDE_BY_SIDE, _ROOMY = 700, 900  # widths in design pixels


class CoinsPanel(Panel[CoinsScene, CoinsResult]):
    def build(self) -> None:
        self.stage = self.card("stage", "One trial")
        for name, title in CHARTS.items():
            self.card(name, title, gives_away=True)
        self.gestures = CoinsGestures(self.document)

    def arrangement(self, result: CoinsResult) -> Split:
        scene, (width, height) = result.scene, self.room
        enlarged = self.enlarged.name if self.enlarged else ""
        chart = self.cards[enlarged if enlarged in scene.charts else scene.shown_chart]
        if width < _SIDE_BY_SIDE or (height >= 700 and not self.wide):
            return column(share(1.15, self.stage), chart)
        return row(share(1.35 if width >= _ROOMY else 1.1, self.stage), chart)

    def in_any_room(self) -> dict[str, Card]:
        """Every chart of the experiment can be enlarged, exported or put on a slide."""
        return {name: self.cards[name] for name in ("stage", *self.result.scene.charts)} if self.result else {}

    def controls(self, scene: CoinsScene) -> Controls:
        front = [self._field(scene, name) for name in _EXHIBITS[scene.experiment].front]
        help = wording.UNLUCKY[scene.experiment]
        # While the answer is hidden, a grey button would tell that no trial was unlucky.
        enabled = self.result is not None and (self.concealed or self.result.any_unlucky)
        return ["experiment", *front, Button("unlucky", "Replay an unlucky trial", help, self._replay, enabled=enabled)]

    def more_controls(self, scene: CoinsScene) -> Controls:
        delta = delta_controls(scene.delta, self.edit) if "needs" in scene.charts else ()
        return [*_EXHIBITS[scene.experiment].folded, *delta, "trials", "trial"]

    def _field(self, scene: CoinsScene, name: str) -> Control:
        control = for_field(scene, name, self.edit)
        if isinstance(control, Choice) and name == "chart":
            return replace(control, value=scene.shown_chart, options={each: CHARTS[each] for each in scene.charts})
        if isinstance(control, Number) and name in ("mass", "lean"):
            return replace(control, value=round(getattr(scene.duels, name), 4))
        return control

    def _replay(self) -> None:
        if self.result and self.gestures.replay(self.result.unlucky):
            self.playhead.play(0)

    def keeps_position(self, old: CoinsScene, new: CoinsScene) -> bool:
        return not old.changes(new) & {"experiment", "m"}

    def draw(self, result: CoinsResult, t: float) -> None:
        _EXHIBITS[result.scene.experiment].stage(self.stage, result, t, self.concealed, self.gestures)
        for name in result.scene.charts:
            _CHARTS[name](self.cards[name], result, self.gestures)


@dataclass(frozen=True)
class _Exhibit:
    stage: Callable[[Card, Any, float, bool, CoinsGestures], None]
    front: tuple[str, ...]
    folded: tuple[str, ...] = ()


_EXHIBITS = {
    "coins": _Exhibit(stage.show, ("coins", "m", "epsilon", "chart"), ("heads",)),
    "thresholds": _Exhibit(threshold_stage.show, ("m", "epsilon", "noise", "chart"), ("target", "threshold")),
    "rates": _Exhibit(duel_stage.show, ("m", "hardest", "mass", "lean")),
}

PANEL = CoinsPanel
