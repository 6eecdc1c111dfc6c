"""Which pictures, parts and controls a step names that its scene does not have, in sentences for its author."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from shatterlab.engine.lab import Result
from shatterlab.engine.lessons.beats import ALGORITHM, FIRST_PICTURE, FURNITURE, HEADINGS
from shatterlab.engine.lessons.lesson import Lesson, Step
from shatterlab.engine.scene import Scene, quote
from shatterlab.gui import panels
from shatterlab.gui.bench.document import Document
from shatterlab.gui.bench.panel import Panel
from shatterlab.gui.bench.playhead import Playhead


def problems(lesson: Lesson, settled: Callable[[Scene], Result[Any]]) -> Iterator[str]:
    """At every press of every step. This computes the scenes."""
    made: dict[Scene, Panel[Any, Any]] = {}
    for number, step in enumerate(lesson.steps, 1):
        found = []
        for changes in range(len(step.presses) + 1) if step.scene else ():
            scenes = step.scenes(changes)
            for scene in set(scenes).difference(made):
                made[scene] = panels.find(scene.lab)(Document(scene), Playhead())
                made[scene].result = settled(scene)
            found += problems_at(step, changes, [made[scene] for scene in scenes])
        yield from (f"Step {number}: {problem}" for problem in dict.fromkeys(found))


def problems_at(step: Step, changes: int, shown: Sequence[Panel[Any, Any]]) -> list[str]:
    """After so many of the step's presses. What was named before the last `set` was meant for another scene."""
    named, controls = [*(step.show or ()), *step.hide, step.enlarge or FIRST_PICTURE], step.controls or ()
    for press in step.presses[:changes]:
        if press.set:
            named, controls = [], ()
        named += [*press.show, *press.hide, *press.light]
    parts, offered, found = _parts_by_picture(shown), _control_names(shown[0]), []
    for picture, _, part in (name.partition(".") for name in dict.fromkeys(named)):
        if picture in (FIRST_PICTURE, ALGORITHM, *FURNITURE):
            continue
        if picture not in parts:
            found.append(_unknown(picture, "picture of this scene", list(parts)))
        elif part and part not in parts[picture]:
            found.append(_unknown(part, f"part of {picture}", parts[picture]))
    found += [_unknown(name, "control of this scene", offered) for name in controls if name not in offered]
    return list(dict.fromkeys(found))


def _parts_by_picture(shown: Sequence[Panel[Any, Any]]) -> dict[str, list[str]]:
    parts: dict[str, list[str]] = {}
    for panel in shown:
        for picture in panel.pictures_and_notes(panel.result):
            parts.setdefault(picture.name, []).extend([*(part.name for part in picture.parts), *HEADINGS])
    return parts


def _control_names(panel: Panel[Any, Any]) -> list[str]:
    controls = [*panel.controls(panel.scene), *panel.more_controls(panel.scene)]
    if panel.seeded:
        controls += ["seed", "reseed"]
    return [control if isinstance(control, str) else control.name for control in controls]


def _unknown(name: str, kind: str, names: Sequence[str]) -> str:
    return f"{quote(name)} is no {kind}, which has {', '.join(dict.fromkeys(names))}."
