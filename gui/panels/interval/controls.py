"""The Interval lab's controls that are more than one field of the scene."""

from collections.abc import Callable
from dataclasses import replace

from shatterlab.engine.data.distributions import PLANE_ONLY
from shatterlab.engine.labs.interval import theory
from shatterlab.engine.labs.interval.scene import IntervalScene
from shatterlab.gui.controls.kinds import Choice, Control, Number, for_field

Edit = Callable[..., object]
INTACT = {"noise": 0.0, "test_distribution": "same", "dependence": 0.0, "hole": 0.0}


def distribution(scene: IntervalScene, field: str, edit: Edit) -> Control:
    """A choice among the distributions that suit the concept."""
    control = for_field(scene, field, edit)
    assert isinstance(control, Choice)
    unfit = PLANE_ONLY if scene.concept != "rectangle" else ()
    return replace(control, options={name: title for name, title in control.options.items() if name not in unfit})


def size(scene: IntervalScene, field: str, edit: Edit) -> Control:
    """m or the number of trials, with a slider that stops at this experiment's limit."""
    control = for_field(scene, field, edit)
    assert isinstance(control, Number) and control.slider
    limit = scene.experiment().most_m if field == "m" else scene.most_trials
    return replace(control, slider=(control.slider[0], min(control.slider[1], limit)))


def assumptions(scene: IntervalScene, edit: Edit) -> list[Control]:
    """The choice of an assumption to break, and under it how badly each broken one is broken."""
    broken = [field for field, intact in INTACT.items() if getattr(scene, field) != intact]
    breaches = {
        "noise": 0.1,
        "test_distribution": "rising" if scene.distribution != "rising" else "uniform",
        "dependence": 0.85,
        "hole": 0.41 if scene.concept == "rectangle" else 0.3,  # the opening targets' best fits then miss by over 0.1
    }

    def choose(field: str) -> None:
        edit(**{**INTACT, **({field: breaches[field]} if field in breaches else {})})

    which = Choice(
        "assumption", "Break an assumption", "The guarantee rests on four assumptions. See what happens without one.",
        "several" if len(broken) > 1 else broken[0] if broken else "none",
        {"none": "None: all four hold", **{each.field: each.breach for each in theory.ASSUMPTIONS}},
        choose, "Several are broken",
    )  # fmt: skip
    amounts = [(distribution if field == "test_distribution" else for_field)(scene, field, edit) for field in broken]
    return [which, *amounts]
