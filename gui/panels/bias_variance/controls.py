"""Each experiment's controls: those in front, and those that fold away."""

from shatterlab.engine.labs.bias_variance.scene import BiasVarianceScene
from shatterlab.gui.bench.experiment_panel import CHART, FrontAndFolded
from shatterlab.gui.controls.kinds import Button, Control, for_field

from .gestures import BiasVarianceGestures


def fan(scene: BiasVarianceScene, gestures: BiasVarianceGestures) -> FrontAndFolded:
    help = "Put away the points that you moved, and show the random sample again."
    forget = Button("forget", "Back to the random sample", help, lambda: gestures.edit(points=None))
    front: list[str | Control] = ["model", "degree"] if scene.model == "polynomial" else ["model"]
    front += ["m", "noise", "ridge"]
    if scene.points:
        front.append(forget)
    return [*front, CHART], ["target", "trials"]


def descent(scene: BiasVarianceScene, gestures: BiasVarianceGestures) -> FrontAndFolded:
    p = for_field(scene, "p", gestures.edit, slider=(0, scene.features))
    m = for_field(scene, "m", gestures.edit, slider=(1, 60), log=False)
    ridge = for_field(scene, "ridge", gestures.edit, slider=(0, 20), step=0.1, enabled=not scene.best_ridge)
    return [p, m, ridge, "best_ridge", CHART], ["signal", "noise", "features", "trials"]
