"""The Margins lab's panel."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from shatterlab.engine.data.dataset import Dataset
from shatterlab.engine.labs.margins import edits, wording
from shatterlab.engine.labs.margins.geometry import comparable
from shatterlab.engine.labs.margins.result import MarginsResult
from shatterlab.engine.labs.margins.scene import MOST_POINTS, TWO_GROUPS, MarginsScene
from shatterlab.gui.bench.data_controls import DataControls, data_controls, with_opening_points
from shatterlab.gui.bench.panel import Controls, Panel
from shatterlab.gui.bench.point_editor import PointEditor
from shatterlab.gui.controls.kinds import Control, Number, Remark, Switch
from shatterlab.gui.plotting import Picture
from shatterlab.gui.plotting.arrangement import Split, column, flex, row

from . import charts, stage

_KERNEL_FIELDS = {"linear": [], "polynomial": ["degree"], "gaussian": ["g"]}


class MarginsPanel(Panel[MarginsScene, MarginsResult]):
    PICTURES = (stage.STAGE, *charts.PICTURES.values())

    def build(self) -> None:
        self.editor = PointEditor(self.document, self.edit, self.changed.emit)
        self._last_c = 1.0

    def pictures(self, result: MarginsResult) -> Sequence[Picture]:
        return stage.picture(result), charts.PICTURES[result.scene.chart]

    def dataset(self, result: MarginsResult) -> Dataset:
        return result.findings.data

    def arrangement(self, result: MarginsResult) -> Split:
        split = column if self.tall and self.aspect < 1 else row
        main = 42 if result.scene.lifts else 62
        return split(flex(main, self.cards["stage"]), flex(100 - main, self.cards[result.scene.chart]))

    def controls(self, scene: MarginsScene) -> Controls:
        data = self._data_controls()
        help = "Let points go past their margin boundary, at a cost. Without it, no point may be inside the margin."
        soft = Switch("soft", "Soft margin", help, scene.c is not None, self._soften)
        penalty = [] if scene.c is None else ["c"]
        compared: list[str | Control] = []
        if comparable(scene):
            help = "Show other lines that separate the points, and one that you can turn."
            compared = [Switch("compare", "Other lines", help, scene.turn is not None, self._compare)]
            if scene.turn is not None:
                compared.append("turn")
        kernel = ["kernel", *_KERNEL_FIELDS[scene.kernel]]
        front = data.front[: _data_controls_in_front(scene)]
        return [data.source, *front, *kernel, soft, *penalty, *compared, "chart", data.table]

    def more_controls(self, scene: MarginsScene) -> Controls:
        data = self._data_controls()
        more: list[str | Control] = [*data.front[_data_controls_in_front(scene) :], *data.more, "standardise"]
        if scene.chart == "samples":
            more.append("trials")
        if self.result and (check := wording.check(self.result.findings)):
            more.append(Remark("check", check, "No solution can cost less than this one by more than the duality gap."))
        return more

    def keeps_position(self, old: MarginsScene, new: MarginsScene) -> bool:
        """Any change reorders the points that are left out, so the player returns to all the points."""
        if old.lifts or new.lifts:
            return old.lifts and new.lifts
        return not new.differences(old) - {"chart", "trials"}

    def deselect(self) -> None:
        self.editor.select(None)

    def draw(self, result: MarginsResult, t: float) -> None:
        left_out = 0 if result.scene.lifts else t
        stage.show(self.cards["stage"], result, left_out, self.editor, hinted=self.shows_hints)
        card = self.cards[result.scene.chart]
        if card.name == "leave-one-out":
            charts.show_leave_one_out(card, result, math.ceil(t), self.playhead.seek)
        elif card.name == "lift":
            charts.show_lift(card, result, t)
        elif card.name == "samples":
            charts.show_samples(card, result)
        else:
            charts.show_sweep(card, result, self._choose_value)

    def _data_controls(self) -> DataControls:
        """The shared ones, with this lab's own points on offer, and a size that stays within its limit."""
        shared = data_controls(self, self.editor)
        restore = partial(self.edit, **self.scene.FRESH, data=TWO_GROUPS, standardise=False)
        source = with_opening_points(shared.source, self.scene, "two-groups", TWO_GROUPS, restore, "Two groups, edited")
        help = f"How many training points are drawn, up to {MOST_POINTS:,}."
        front = [
            replace(each, slider=(10, MOST_POINTS), help=help)
            if isinstance(each, Number) and each.name == "data.size"
            else each
            for each in shared.front
        ]
        return shared._replace(source=source, front=front)

    def _soften(self, soft: bool) -> None:
        self._last_c = self.scene.c or self._last_c
        self.edit(c=self._last_c if soft else None)

    def _compare(self, on: bool) -> None:
        self.edit(turn=edits.FIRST_TURN if on else None)

    def _choose_value(self, value: float) -> None:
        self.edit(**edits.choose_value(self.scene.chart, value))


def _data_controls_in_front(scene: MarginsScene) -> int:
    """How many of the data's controls: both drawn features of a wide table, and otherwise one."""
    return 2 if (scene.width or 0) > 2 else 1


PANEL = MarginsPanel
