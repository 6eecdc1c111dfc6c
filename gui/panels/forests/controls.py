"""The controls that are more than a field of the scene."""

from collections.abc import Callable

from shatterlab.engine.labs.forests.scene import ForestsScene
from shatterlab.gui.controls.kinds import Choice, Control, Number

DEPTHS = (1, 2, 3, 4, 6, 8, 12)


def features_control(scene: ForestsScene, edit: Callable[..., object]) -> Control:
    """The one control that goes from a random forest to bagging."""
    width, help = scene.width or 1, ForestsScene.model_fields["max_features"].description or ""
    offered = scene.offered(width)

    def change(number: int) -> None:
        edit(max_features="all" if number == width else number)

    if width > 4:
        label = "Features: bagging" if offered == width else "Features offered"
        return Number("max_features", label, help, offered, change, (1, width))
    options = {n: f"{n} of {width}: random forest" for n in range(1, width)} | {width: f"All {width}: bagging"}
    return Choice("max_features", "Features offered", help, offered, options, change)


def depth_control(scene: ForestsScene, edit: Callable[..., object]) -> Control:
    depths = sorted({*DEPTHS, scene.max_depth or DEPTHS[0]})
    return Choice(
        "max_depth", "Depth", ForestsScene.model_fields["max_depth"].description or "",
        scene.max_depth or 0, {0: "No limit"} | {n: f"At most {n}" for n in depths},
        lambda depth: edit(max_depth=depth or None),
    )  # fmt: skip
