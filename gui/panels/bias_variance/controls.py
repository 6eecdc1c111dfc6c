"""Each experiment's controls: those in front, and those that fold away."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from shatterlab.engine.labs.bias_variance.scene import BiasVarianceScene
from shatterlab.gui.bench.panel import Controls
from shatterlab.gui.controls.kinds import Button, Choice, Control, Number, for_field

from .gestures import BiasVarianceGestures


def fan(scene: BiasVarianceScene, gestures: BiasVarianceGestures) -> tuple[Controls, Controls]:
    help = "Put away the points that you moved, and show the random sample again."
    forget = Button("forget", "Back to the random sample", help, lambda: gestures.edit(points=None))
    front: Controls = ["model", *["degree"] * (scene.model == "polynomial"), "m", "noise", "ridge"]
    return [*front, *[forget] * bool(scene.points)], ["target", "trials"]


def descent(scene: BiasVarianceScene, gestures: BiasVarianceGestures) -> tuple[Controls, Controls]:
    def number(name: str, high: float, step: float = 1, low: float = 0) -> Number:
        control = for_field(scene, name, gestures.edit)
        assert isinstance(control, Number)
        return replace(control, slider=(low, high), step=step, log=False)

    ridge = replace(number("ridge", 20, 0.1), enabled=not scene.best_ridge)
    front: Controls = [number("p", scene.features), number("m", 60, low=1), ridge, "best_ridge"]
    return front, ["signal", "noise", "features", "trials"]


def chart_on_show(scene: BiasVarianceScene, names: Sequence[str]) -> str:
    return scene.chart if scene.chart in names else names[0]


def chart_choice(scene: BiasVarianceScene, names: Sequence[str], edit: Callable[..., object]) -> Control:
    control = for_field(scene, "chart", edit)
    assert isinstance(control, Choice)
    return replace(control, value=chart_on_show(scene, names), options={name: control.options[name] for name in names})
