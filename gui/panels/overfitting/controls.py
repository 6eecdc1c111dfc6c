"""Each experiment's controls: those in front, and those that fold away."""

from functools import partial

from shatterlab.engine.labs.overfitting import edits
from shatterlab.engine.labs.overfitting.scene import MOST_TARGET_INTERVALS, OverfittingScene
from shatterlab.engine.text import words
from shatterlab.gui.bench.experiment_panel import CHART, FrontAndFolded
from shatterlab.gui.bench.panel import Controls
from shatterlab.gui.controls.kinds import Button, Choice, Control, Number, Switch, described

from .gestures import OverfittingGestures

_CORRUPTIONS = {"noise": "Noisy labels", "feature_noise": "Noisy features", "skew": "Unrepresentative sample"}


def memoriser(scene: OverfittingScene, gestures: OverfittingGestures) -> FrontAndFolded:
    return ["n", "m", "distinct", "concept", CHART], ["trials", "trial"]


def lunch(scene: OverfittingScene, gestures: OverfittingGestures) -> FrontAndFolded:
    slider = 0, scene.lunch.cells if scene.distinct else 2 * scene.lunch.cells
    m = Number(*described(scene, "m"), scene.m, lambda m: gestures.edit(m=m), slider)
    return ["learner", "bits", m, "distinct", CHART], ["trials", "trial"]


def srm(scene: OverfittingScene, gestures: OverfittingGestures) -> FrontAndFolded:
    ask = gestures.panel.table_asked.emit
    opener = Button("table", "Open a table…", "Fit intervals to one column of your own data.", ask)
    if not scene.table:
        front: Controls = ["m", *(_switch(scene, gestures, name) for name in _CORRUPTIONS), "max_k", CHART, opener]
        return front, [*_CORRUPTIONS, _target(scene, gestures), "eta", "validation", "trials", "trial"]
    close = partial(gestures.edit, data=None, test=None, holdout=0)
    closer = Button("untable", "Back to simulated data", "Put the table away, and sample the target again.", close)
    return ["max_k", "eta", "validation", CHART, opener, closer], [] if scene.test else ["holdout"]


def _switch(scene: OverfittingScene, gestures: OverfittingGestures, name: str) -> Control:
    help = f"{OverfittingScene.model_fields[name].description} The amount is under More controls."
    return Switch(
        f"{name}_on", _CORRUPTIONS[name], help, getattr(scene, name) > 0,
        lambda on: gestures.edit(**edits.switch_corruption(name, on)),
    )  # fmt: skip


def _target(scene: OverfittingScene, gestures: OverfittingGestures) -> Control:
    options = {count: words.count(count, "interval") for count in range(MOST_TARGET_INTERVALS + 1)}
    help = "How many intervals the target has. Drag their ends on the stage."
    now = len(scene.target) // 2
    return Choice("target", "Target", help, now, options, lambda count: gestures.edit(**edits.spread_target(count)))
