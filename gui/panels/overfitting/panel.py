"""The Overfitting lab's panel. Its experiments part in `_EXHIBITS`, and nowhere else."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtWidgets import QWidget

from shatterlab.engine.labs.overfitting.result import LunchResult, MemoriserResult, OverfittingResult, SrmResult
from shatterlab.engine.labs.overfitting.scene import OverfittingScene
from shatterlab.gui.bench.panel import Controls, Panel
from shatterlab.gui.charts.table_notes import with_notes
from shatterlab.gui.controls.kinds import Choice
from shatterlab.gui.plotting.arrangement import Split, column, row, share
from shatterlab.gui.plotting.card import Card

from . import controls, cube_charts, cube_stage, line_charts, line_stage, lunch_charts, lunch_stage
from .gestures import OverfittingGestures

_WIDTHS = 780, 1440  # the least for a row of two charts, and of three


class OverfittingPanel(Panel[OverfittingScene, OverfittingResult]):
    def build(self) -> None:
        self.stage = self.card("stage", "One sample")
        self.errors = self.card("errors", "Errors", gives_away=True)
        self.bound = self.card("bound", "The choice of k", gives_away=True)
        self.trials = self.card("trials", "Many trials", gives_away=True)
        self.notes = self.card("notes", "Notes on the table", body=QWidget())
        self.gestures = OverfittingGestures(self.document, self.playhead)

    def _charts(self, scene: OverfittingScene) -> tuple[list[str], list[str]]:
        """The charts that always show, and those that take turns in the place that is left."""
        names = [name for name in _EXHIBITS[scene.experiment].charts if name != "trials" or not scene.table]
        places = min(len(names), 1 + sum(self.tall and self.room[0] >= width for width in _WIDTHS))
        return names[: places - 1], names[places - 1 :]

    def _turn(self, scene: OverfittingScene) -> str:
        turns = self._charts(scene)[1]
        return scene.chart if scene.chart in turns else turns[0]

    def arrangement(self, result: OverfittingResult) -> Card | Split:
        if isinstance(result, SrmResult) and (table := result.fitted.table):
            return with_notes(self._pictures(result), self.notes, table.name, table.notes, self.room[0])
        return self._pictures(result)

    def _pictures(self, result: OverfittingResult) -> Split:
        scene, exhibit = result.scene, _EXHIBITS[result.scene.experiment]
        charts = [self.cards[name] for name in (*self._charts(scene)[0], self._turn(scene))]
        if len(charts) > 1:
            return column(share(exhibit.height, self.stage), row(*charts))
        if self.wide and not self.tall:
            return row(share(exhibit.width if charts[0] is self.errors else 1.2, self.stage), *charts)
        return column(self.stage, *charts)

    def controls(self, scene: OverfittingScene) -> Controls:
        return ["experiment", *self._controls(scene)[0]]

    def more_controls(self, scene: OverfittingScene) -> Controls:
        return self._controls(scene)[1]

    def _controls(self, scene: OverfittingScene) -> tuple[Controls, Controls]:
        turns, titles = self._charts(scene)[1], _EXHIBITS[scene.experiment].charts
        options, help = {name: titles[name] for name in turns}, str(type(scene).model_fields["chart"].description)
        chart = Choice("chart", "Chart", help, self._turn(scene), options, lambda name: self.edit(chart=name))
        desk = controls.Desk(scene, self.document.edit, self.table_asked.emit, [chart] if len(turns) > 1 else [])
        return _EXHIBITS[scene.experiment].controls(desk)

    def keeps_position(self, old: OverfittingScene, new: OverfittingScene) -> bool:
        return not old.changes(new) & {"experiment", *_EXHIBITS[new.experiment].rewinding}

    def draw(self, result: OverfittingResult, t: float) -> None:
        _EXHIBITS[result.scene.experiment].draw(self, result, t)


def _draw_memoriser(panel: OverfittingPanel, result: MemoriserResult, t: float) -> None:
    cube_stage.show(panel.stage, result, t, panel.concealed)
    cube_charts.show_curves(panel.errors, result, math.ceil(t), panel.gestures)
    cube_charts.show_trials(panel.trials, result, panel.gestures)


def _draw_lunch(panel: OverfittingPanel, result: LunchResult, t: float) -> None:
    lunch_stage.show(panel.stage, result, t, panel.concealed, panel.gestures)
    lunch_charts.show_league(panel.errors, result, panel.gestures)
    lunch_charts.show_trials(panel.trials, result, panel.gestures)


def _draw_srm(panel: OverfittingPanel, result: SrmResult, t: float) -> None:
    line_stage.show(panel.stage, result, t, panel.concealed, panel.gestures)
    line_charts.show_errors(panel.errors, result, t, panel.playhead.seek)
    line_charts.show_bound(panel.bound, result, t, panel.playhead.seek)
    line_charts.show_choices(panel.trials, result, panel.gestures)


@dataclass(frozen=True)
class _Exhibit:
    draw: Callable[[OverfittingPanel, Any, float], None]
    controls: Callable[[controls.Desk], tuple[Controls, Controls]]
    charts: dict[str, str]  # by name, with what the choice of a chart calls them
    height: float  # of the stage over the charts, where theirs is 1
    width: float  # of the stage beside the chart of errors
    rewinding: tuple[str, ...] = ()  # the fields that change what the player's steps mean


_EXHIBITS = {
    "memoriser": _Exhibit(
        _draw_memoriser, controls.memoriser, {"errors": "As samples grow", "trials": "Many trials"}, 1.45, 1.5, ("m",)
    ),
    "no-free-lunch": _Exhibit(
        _draw_lunch, controls.lunch, {"errors": "Who wins where", "trials": "Many trials"}, 1.5, 1.5, ("bits",)
    ),
    "srm": _Exhibit(
        _draw_srm,
        controls.srm,
        {"errors": "Errors of each fit", "bound": "SRM's bound", "trials": "Many trials"},
        1,
        1.2,
    ),
}

PANEL = OverfittingPanel
