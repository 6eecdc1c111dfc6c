"""The Overfitting lab's panel. Its experiments part in `_EXHIBITS`, and nowhere else."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtWidgets import QWidget

from shatterlab.engine.labs.overfitting.result import MemoriserResult, OverfittingResult, SrmResult
from shatterlab.engine.labs.overfitting.scene import OverfittingScene
from shatterlab.gui.bench.panel import Controls, Panel
from shatterlab.gui.charts.table_notes import with_notes
from shatterlab.gui.plotting.arrangement import Split, column, row, share
from shatterlab.gui.plotting.card import Card

from . import controls, cube_charts, cube_stage, line_charts, line_stage
from .gestures import OverfittingGestures

_CHART_WIDTH = 390  # the least for each of several charts in a row


class OverfittingPanel(Panel[OverfittingScene, OverfittingResult]):
    def build(self) -> None:
        self.stage = self.card("stage", "One sample")
        self.errors = self.card("errors", "Training and true error", gives_away=True)
        self.trials = self.card("trials", "Many trials", gives_away=True)
        self.notes = self.card("notes", "Notes on the table", body=QWidget())
        self.gestures = OverfittingGestures(self.document, self.playhead)

    @property
    def _has_room_for_both_charts(self) -> bool:
        return self.tall and self.room[0] >= 2 * _CHART_WIDTH

    def arrangement(self, result: OverfittingResult) -> Card | Split:
        if isinstance(result, SrmResult) and (table := result.fitted.table):
            return with_notes(self._pictures(result), self.notes, table.name, table.notes, self.room[0])
        return self._pictures(result)

    def _pictures(self, result: OverfittingResult) -> Split:
        repeated, exhibit = result.records is not None, _EXHIBITS[result.scene.experiment]
        if repeated and self._has_room_for_both_charts:
            return column(share(exhibit.height, self.stage), row(self.errors, self.trials))
        chart = self.trials if repeated and result.scene.chart == "trials" else self.errors
        if self.wide and not self.tall:
            return row(share(exhibit.width if chart is self.errors else 1.2, self.stage), chart)
        return column(self.stage, chart)

    def controls(self, scene: OverfittingScene) -> Controls:
        return ["experiment", *self._controls(scene)[0]]

    def more_controls(self, scene: OverfittingScene) -> Controls:
        return self._controls(scene)[1]

    def _controls(self, scene: OverfittingScene) -> tuple[Controls, Controls]:
        chart = [] if self._has_room_for_both_charts or scene.table else ["chart"]
        desk = controls.Desk(scene, self.document.edit, self.table_asked.emit, chart)
        return _EXHIBITS[scene.experiment].controls(desk)

    def keeps_position(self, old: OverfittingScene, new: OverfittingScene) -> bool:
        return not old.changes(new) & {"experiment", *_EXHIBITS[new.experiment].rewinding}

    def draw(self, result: OverfittingResult, t: float) -> None:
        _EXHIBITS[result.scene.experiment].draw(self, result, t)


def _draw_memoriser(panel: OverfittingPanel, result: MemoriserResult, t: float) -> None:
    cube_stage.show(panel.stage, result, t, panel.concealed)
    cube_charts.show_curves(panel.errors, result, math.ceil(t), panel.gestures)
    cube_charts.show_trials(panel.trials, result, panel.gestures)


def _draw_srm(panel: OverfittingPanel, result: SrmResult, t: float) -> None:
    line_stage.show(panel.stage, result, t, panel.concealed, panel.gestures)
    line_charts.show_errors(panel.errors, result, t, panel.playhead.seek)
    line_charts.show_choices(panel.trials, result, panel.gestures)


@dataclass(frozen=True)
class _Exhibit:
    draw: Callable[[OverfittingPanel, Any, float], None]
    controls: Callable[[controls.Desk], tuple[Controls, Controls]]
    height: float  # of the stage over the charts, where theirs is 1
    width: float  # of the stage beside the chart of errors
    rewinding: tuple[str, ...] = ()  # the fields that change what the player's steps mean


_EXHIBITS = {
    "memoriser": _Exhibit(_draw_memoriser, controls.memoriser, 1.45, 1.5, ("m",)),
    "srm": _Exhibit(_draw_srm, controls.srm, 1, 1.2),
}

PANEL = OverfittingPanel
