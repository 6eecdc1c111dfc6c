"""The one place where the lab's experiments part."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from shatterlab.engine.lab import Lab

from . import advice, duel, race, stopping, targets, walk
from .result import CounselResult, DuelResult, MistakesResult, RaceResult, StoppingResult, TargetsResult, WalkResult
from .scene import MistakesScene


class Course(NamedTuple):
    play: Callable[..., Iterator[tuple[float, Any]]]
    result: type[MistakesResult[Any]]
    staging: frozenset[str] = frozenset()  # fields that change the stage, and leave the repeated trials alone


COURSES = {
    "perceptron": Course(walk.walks, WalkResult),
    "random-targets": Course(targets.repeat, TargetsResult, frozenset({"trial"})),
    "halving": Course(duel.duels, DuelResult),
    "lowest": Course(duel.duels, DuelResult),
    "weighted-majority": Course(advice.counsels, CounselResult),
    "randomised-majority": Course(advice.counsels, CounselResult),
    "winnow": Course(race.races, RaceResult, frozenset({"bits", "inputs"})),
    "halving-pac": Course(stopping.stoppings, StoppingResult, frozenset({"trial"})),
}


def run(scene: MistakesScene, earlier: MistakesResult[Any] | None) -> Iterator[MistakesResult[Any]]:
    course, reused = COURSES[scene.learner], []
    if earlier and earlier.progress == 1:
        if not (changes := scene.changes(earlier.scene)):
            yield replace(earlier, scene=scene)
            return
        reused = [earlier.play] if changes <= course.staging else []
    for progress, play in course.play(scene, *reused):
        yield course.result(scene, progress, play)


LAB = Lab(MistakesScene, run)
