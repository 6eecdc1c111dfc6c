"""Each experiment's controls: those in front, and those that fold away."""

from collections.abc import Callable
from typing import NamedTuple

from shatterlab.engine.labs.overfitting import edits
from shatterlab.engine.labs.overfitting.scene import MOST_TARGET_INTERVALS, OverfittingScene
from shatterlab.engine.text import words
from shatterlab.gui.bench.panel import Controls
from shatterlab.gui.controls.kinds import Button, Choice, Control, Number, Remark, Switch

_TROUBLES = {"noise": "Noisy labels", "feature_noise": "Noisy features", "skew": "Unrepresentative sample"}


class Desk(NamedTuple):
    """What controls are made from."""

    scene: OverfittingScene
    edit: Callable[[edits.Changes], object]
    ask_for_table: Callable[[], object]
    chart: Controls  # the choice of a chart, if not all of them fit


def memoriser(desk: Desk) -> tuple[Controls, Controls]:
    return ["n", "m", "distinct", "concept", *desk.chart], ["trials", "trial"]


def lunch(desk: Desk) -> tuple[Controls, Controls]:
    field, cells = OverfittingScene.model_fields["m"], desk.scene.lunch.cells
    slider = 0, cells if desk.scene.distinct else 2 * cells
    m = Number("m", str(field.title), str(field.description), desk.scene.m, lambda m: desk.edit({"m": m}), slider)
    return ["learner", "bits", m, "distinct", *desk.chart], ["trials", "trial"]


def srm(desk: Desk) -> tuple[Controls, Controls]:
    scene = desk.scene
    opener = Button("table", "Open a table…", "Fit intervals to one column of your own data.", desk.ask_for_table)
    if not scene.table:
        front: Controls = ["m", *(_switch(desk, name) for name in _TROUBLES), "max_k", *desk.chart, opener]
        return front, [*_TROUBLES, _target(desk), "eta", "validation", "trials", "trial"]
    closer = Button(
        "untable", "Back to simulated data", "Put the table away, and sample the target again.",
        lambda: desk.edit(edits.close_table()),
    )  # fmt: skip
    said = [*scene.table.notes, *(f"Test data: {note}" for note in getattr(scene.test, "notes", ()))]
    notes = [Remark(f"note-{number}", note, note) for number, note in enumerate(said)]
    return ["max_k", "eta", "validation", *desk.chart, opener, closer, *notes], [] if scene.test else ["holdout"]


def _switch(desk: Desk, name: str) -> Control:
    help = f"{OverfittingScene.model_fields[name].description} The amount is under More controls."
    is_on = getattr(desk.scene, name) > 0
    return Switch(f"{name}_on", _TROUBLES[name], help, is_on, lambda on: desk.edit(edits.switch_trouble(name, on)))


def _target(desk: Desk) -> Control:
    options = {count: words.count(count, "interval") for count in range(MOST_TARGET_INTERVALS + 1)}
    help = "How many intervals the target has. Drag their ends on the stage."
    now = len(desk.scene.target) // 2
    return Choice("target", "Target", help, now, options, lambda count: desk.edit(edits.spread_target(count)))
