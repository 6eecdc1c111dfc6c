import pytest

from shatterlab.engine import lab, labs, opening
from shatterlab.engine.resources import RESOURCES
from shatterlab.engine.text import prose, values


def known(scene):
    return prose.values(scene, lab.last(labs.run(scene)))


@pytest.mark.parametrize("name", labs.TITLES)
def test_every_number_of_a_labs_lesson_has_a_title_of_its_own(name):
    steps = opening.scene_or_lesson(RESOURCES / "lessons" / f"{name}.lesson").steps
    scenes = {getattr(step.scene, "experiment", ""): step.scene for step in steps if step.scene}
    for scene in (labs.opening_scene(name), *scenes.values()):
        quotable = known(scene.edit(trials=min(20, scene.trials)) if hasattr(scene, "trials") else scene)
        offered = list(values.offered(quotable))
        results = [value for value in offered if value.groups != (values.SETTINGS,)]
        assert [value.name for value in results if value.title == value.name] == []
        assert len({(value.title, value.groups) for value in results}) == len(results)
        assert prose.unknown_names("".join(f"{{{{{value.name}}}}}" for value in offered), quotable) == []


def test_a_setting_that_a_result_hides_and_the_second_scene_are_offered_too():
    boosting = known(labs.opening_scene("boosting"))
    offered = {value.name: value for value in values.offered(boosting | {"beside": boosting})}
    assert offered["scene.rounds"].groups == (values.SETTINGS,)
    assert offered["beside.rounds.-1.z"][1:] == ("Normaliser Z", ("The second scene", "The last round"))
