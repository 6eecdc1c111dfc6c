"""The Interval lab's controls that are more than one field of the scene."""

from shatterlab.engine.data.distributions import PLANE_ONLY
from shatterlab.engine.labs.interval import edits, theory
from shatterlab.engine.labs.interval.scene import IntervalScene
from shatterlab.gui.controls.kinds import Choice, Control, Edit, for_field


def distribution(scene: IntervalScene, field: str, edit: Edit) -> Control:
    """A choice among the distributions that suit the concept."""
    unfit = PLANE_ONLY if scene.concept != "rectangle" else ()
    options = {name: title for name, title in scene.hints(field)["options"].items() if name not in unfit}
    return for_field(scene, field, edit, options=options)


def size(scene: IntervalScene, field: str, edit: Edit) -> Control:
    """m or the number of trials, with a slider that stops at this experiment's limit."""
    low, high = scene.hints(field)["slider"]
    limit = scene.experiment().most_m if field == "m" else scene.most_trials
    return for_field(scene, field, edit, slider=(low, min(high, limit)))


def assumptions(scene: IntervalScene, edit: Edit) -> list[Control]:
    """The choice of an assumption to break, and under it how badly each broken one is broken."""
    broken = [field for field, intact in edits.INTACT.items() if getattr(scene, field) != intact]
    which = Choice(
        "assumption", "Break an assumption", "The guarantee rests on four assumptions. See what happens without one.",
        "several" if len(broken) > 1 else broken[0] if broken else "none",
        {"none": "None: all four hold", **{each.field: each.breach for each in theory.ASSUMPTIONS}},
        lambda field: edit(**edits.break_only(scene, field)), "Several are broken",
    )  # fmt: skip
    amounts = [(distribution if field == "test_distribution" else for_field)(scene, field, edit) for field in broken]
    return [which, *amounts]
