"""Each experiment's controls: those in front, and those that fold away."""

from functools import partial

from shatterlab.engine.labs.mistakes import edits
from shatterlab.engine.labs.mistakes.scene import OPENING, MistakesScene
from shatterlab.gui.bench.data_controls import DataControls, data_controls, with_opening_points
from shatterlab.gui.bench.experiment_panel import FrontAndFolded
from shatterlab.gui.bench.panel import Controls
from shatterlab.gui.controls.kinds import Button, Control, TextBox, described, for_field

from .gestures import MistakesGestures

SEPARABLE = "separable"
HEIGHT_FOR_TWO_CHARTS = 900  # design pixels


def of_perceptron(scene: MistakesScene, gestures: MistakesGestures) -> FrontAndFolded:
    panel = gestures.panel
    shown = panel.dataset(panel.result) if panel.result else None
    source, front, table, more = _data_controls(scene, gestures)
    help = "Meet the same points in another order. The mistakes change, and the bound does not."
    shuffle = Button(
        "shuffle", "Shuffle the order", help, lambda: panel.edit(**edits.shuffled(scene)),
        enabled=bool(shown and shown.editable and shown.rows > 1),
    )  # fmt: skip
    chart: str | Control = "chart"
    if scene.when and panel.room[1] < HEIGHT_FOR_TWO_CHARTS:  # that chart has taken the only place
        chart = for_field(scene, "chart", panel.edit, value=None, placeholder="When mistakes come")
    folded: Controls = [_start(scene, gestures), "rate", "when", *more]
    return [source, *front, "offset", "tie", chart, shuffle, table], folded


def of_orders(scene: MistakesScene, gestures: MistakesGestures) -> FrontAndFolded:
    source, front, table, more = _data_controls(scene, gestures)
    folded: Controls = [_start(scene, gestures), "rate", "trial", *more]
    return [source, *front, "offset", "tie", "trials", table], folded


def _data_controls(scene: MistakesScene, gestures: MistakesGestures) -> DataControls:
    """The usual ones, with the opening points among the built-in data, and the noise folded away."""
    panel = gestures.panel
    controls = data_controls(panel, gestures.editor)
    restore = partial(panel.edit, **edits.opening_points(scene))
    with_opening = with_opening_points(controls.source, scene, SEPARABLE, OPENING, restore, "Your own points")
    front = [control for control in controls.front if control.name != "noise"]
    more = [control for control in (*controls.front, *controls.more) if control not in front]
    return DataControls(with_opening, front, controls.table, more)


def _start(scene: MistakesScene, gestures: MistakesGestures) -> TextBox:
    typed = ", ".join(repr(weight).removesuffix(".0") for weight in scene.start)
    zeros = "0, with the offset last" if scene.offset else "0"
    return TextBox(*described(scene, "start"), typed, lambda text: gestures.edit(**edits.start_at(text)), zeros)


def of_targets(scene: MistakesScene, gestures: MistakesGestures) -> FrontAndFolded:
    return ["m", "trials", "trial"], ()


def _start_over(gestures: MistakesGestures) -> Button:
    help = "Start a new game, in which you choose the examples."
    return Button("start", "Be the adversary", help, gestures.start_over)


def of_thresholds(scene: MistakesScene, gestures: MistakesGestures) -> FrontAndFolded:
    return ["size", "adversary", _start_over(gestures)], ()


def of_experts(scene: MistakesScene, gestures: MistakesGestures) -> FrontAndFolded:
    length = {"program": ["rounds"], "chance": ["rounds", "noise"]}.get(scene.adversary, [])
    front: list[str | Control] = ["adversary", "experts", "beta", *length, _start_over(gestures)]
    if length and scene.learner == "randomised-majority":
        help = "Hedge's choice, β = exp(−√(8 ln n / T)), keeps the expected mistakes within √(T ln n / 2) of the best."
        front.append(Button("tune", "Tune β to the rounds", help, lambda: gestures.edit(**edits.tune(scene))))
    return front, ()


def of_winnow(scene: MistakesScene, gestures: MistakesGestures) -> FrontAndFolded:
    return ["bits", "relevant", "examples", "when"], ["runs"]


def of_stopping(scene: MistakesScene, gestures: MistakesGestures) -> FrontAndFolded:
    return ["domain", "epsilon", "delta", "trials", "trial"], ["when"]
