"""The Overfitting lab's panel."""

import math
from functools import partial

from PySide6.QtWidgets import QWidget

from shatterlab.engine.labs.overfitting.memoriser import MemoriserResult
from shatterlab.engine.labs.overfitting.run import OverfittingResult
from shatterlab.engine.labs.overfitting.scene import MOST_TARGET_INTERVALS, OverfittingScene
from shatterlab.engine.labs.overfitting.srm import SrmResult
from shatterlab.engine.text import words
from shatterlab.gui.bench.panel import Controls, Panel
from shatterlab.gui.charts.table_notes import with_notes
from shatterlab.gui.controls.kinds import Button, Choice, Control, Remark, Switch
from shatterlab.gui.plotting.arrangement import Split, column, row, share
from shatterlab.gui.plotting.card import Card

from . import cube_charts, cube_stage, line_charts, line_stage

# For each switch: its label, and the amount that turning it on gives.
TROUBLES = {
    "noise": ("Noisy labels", 0.1),
    "feature_noise": ("Noisy features", 0.05),
    "skew": ("Unrepresentative sample", 0.9),
}


class OverfittingPanel(Panel[OverfittingScene, OverfittingResult]):
    def build(self) -> None:
        self.stage = self.card("stage", "One sample")
        self.errors = self.card("errors", "Training and true error", gives_away=True)
        self.trials = self.card("trials", "Many trials", gives_away=True)
        self.notes = self.card("notes", "Notes on the table", body=QWidget())

    @property
    def _has_room_for_both_charts(self) -> bool:
        width, height = self.room
        return width >= 780 and height >= 560

    def arrangement(self, result: OverfittingResult) -> Card | Split:
        if isinstance(result, SrmResult) and (table := result.fitted.table):
            return with_notes(self._pictures(result), self.notes, table.name, table.notes, self.room[0])
        return self._pictures(result)

    def _pictures(self, result: OverfittingResult) -> Split:
        repeated = result.records is not None
        if repeated and self._has_room_for_both_charts:
            weight = 1.45 if isinstance(result, MemoriserResult) else 1
            return column(share(weight, self.stage), row(self.errors, self.trials))
        chart = self.trials if repeated and result.scene.chart == "trials" else self.errors
        if self.aspect > 1.5 and self.room[1] < 560:
            is_chart_slim = isinstance(result, MemoriserResult) and chart is self.errors
            return row(share(1.5 if is_chart_slim else 1.2, self.stage), chart)
        return column(self.stage, chart)

    def controls(self, scene: OverfittingScene) -> Controls:
        chart = [] if self._has_room_for_both_charts or scene.table else ["chart"]
        if scene.experiment == "memoriser":
            return ["experiment", "n", "m", "distinct", "concept", *chart]
        opener = Button(
            "table", "Open a table…", "Fit intervals to one column of your own data.", self.table_asked.emit
        )
        if not scene.table:
            return ["experiment", "m", *(self._switch(scene, name) for name in TROUBLES), "max_k", *chart, opener]
        closer = Button(
            "untable", "Back to simulated data", "Put the table away, and sample the target again.",
            partial(self.edit, data=None, test=None, holdout=0),
        )  # fmt: skip
        said = [*scene.table.notes, *(f"Test data: {note}" for note in getattr(scene.test, "notes", ()))]
        notes = [Remark(f"note-{number}", note, note) for number, note in enumerate(said)]
        return ["experiment", "max_k", "eta", "validation", opener, closer, *notes]

    def more_controls(self, scene: OverfittingScene) -> Controls:
        if scene.experiment == "memoriser":
            return ["trials", "trial"]
        if scene.table:
            return [] if scene.test else ["holdout"]
        return [*TROUBLES, self._target_control(scene), "eta", "validation", "trials", "trial"]

    def keeps_position(self, old: OverfittingScene, new: OverfittingScene) -> bool:
        return old.experiment == new.experiment and (new.experiment == "srm" or old.m == new.m)

    def draw(self, result: OverfittingResult, t: float) -> None:
        if isinstance(result, MemoriserResult):
            cube_stage.show(self.stage, result, t, self.concealed)
            cube_charts.show_curves(self.errors, result, math.ceil(t), self.edit)
            cube_charts.show_trials(self.trials, result, self.edit)
        elif isinstance(result, SrmResult):
            line_stage.show(self.stage, result, t, self.concealed, self.edit)
            line_charts.show_errors(self.errors, result, t, self.playhead.seek)
            line_charts.show_choices(self.trials, result, self._replay)

    def _replay(self, trial: int, k: int) -> None:
        if self.edit(trial=trial):
            self.playhead.seek(k)

    def _switch(self, scene: OverfittingScene, name: str) -> Control:
        label, amount = TROUBLES[name]
        help = f"{type(scene).model_fields[name].description} The amount is under More controls."
        return Switch(f"{name}_on", label, help, getattr(scene, name) > 0, lambda on: self.edit(**{name: amount * on}))

    def _target_control(self, scene: OverfittingScene) -> Control:
        def spread(count: int) -> None:
            self.edit(target=tuple(end / (2 * count + 1) for end in range(1, 2 * count + 1)))

        options = {count: words.count(count, "interval") for count in range(MOST_TARGET_INTERVALS + 1)}
        help = "How many intervals the target has. Drag their ends on the stage."
        return Choice("target", "Target", help, len(scene.target) // 2, options, spread)


PANEL = OverfittingPanel
