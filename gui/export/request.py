"""Which export a file name asks for."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from shatterlab.engine import labs
from shatterlab.engine.lab import Result
from shatterlab.engine.lessons import sentences
from shatterlab.engine.lessons.lesson import Lesson
from shatterlab.engine.scene import Refusal, Scene
from shatterlab.engine.text import spreadsheet
from shatterlab.gui.lessons import formula_check, name_check
from shatterlab.gui.lessons.computed_slide import ResumableRun, RunOf

from . import pictures
from .handout import handout
from .job import Export, InWorker
from .slides import slides
from .snapshot import Framing, Snapshot

SUFFIXES = (".png", ".pdf", ".svg", ".gif", ".csv")


def asked(
    content: Scene | Lesson, path: Path, framing: Framing, position: float | None, steps: tuple[int, int | None] | None,
    as_slides: bool, warn: Callable[[str], object],
) -> Export:  # fmt: skip
    """The export that the command line asks for. What can be refused is refused before the long part of the work."""
    suffix = _check_name(path)
    if isinstance(content, Lesson):
        if suffix != ".pdf":
            raise Refusal(
                f"{path.name}: a lesson is rendered as a handout or as slides, so the name should end in .pdf"
            )
        run_of = cache(ResumableRun)  # the export goes on from where the checks stopped
        for problem in _problems(content, run_of):
            warn(problem)
        if as_slides:
            return (yield from slides(content, framing, run_of=run_of))
        return (yield from handout(content, not framing.concealed, run_of))
    if as_slides:
        raise Refusal("--slides is for a lesson, and this is a scene")
    _check_steps(suffix, steps)
    results = labs.run(content)
    result = next(results)
    if framing.chart:
        Snapshot(result, framing).close()  # which refuses a chart that the scene lacks
    for result in results:
        yield result.progress
    return (yield from export(result, suffix, framing, position, steps))


def _problems(lesson: Lesson, run_of: RunOf) -> Iterator[str]:
    def settled(scene: Scene) -> Result[Any]:
        return next(result for result in run_of(scene).results() if result.settled)

    yield from formula_check.problems(lesson)
    yield from sentences.misnamed_values(lesson, settled)
    yield from name_check.problems(lesson, settled)


def asked_of_result(
    result: Result[Any], path: Path, framing: Framing, position: float | None, steps: tuple[int, int | None] | None
) -> Export:
    """The same, of a scene that has been run."""
    suffix = _check_name(path)
    _check_steps(suffix, steps)
    return export(result, suffix, framing, position, steps)


def _check_steps(suffix: str, steps: tuple[int, int | None] | None) -> None:
    if steps and suffix not in (".gif", ".pdf"):
        raise Refusal("steps: only a GIF or a PDF can hold more than one step")


def _check_name(path: Path) -> str:
    if (suffix := path.suffix.lower()) not in SUFFIXES:
        raise Refusal(f"{path.name}: the name should end in one of {', '.join(SUFFIXES)}")
    if not path.absolute().parent.is_dir():
        raise Refusal(f"{path} cannot be written: its folder does not exist")
    return suffix


def export(
    result: Result[Any], suffix: str, framing: Framing, position: float | None = None,
    steps: tuple[int, int | None] | None = None,
) -> Export:  # fmt: skip
    """`steps` are the first and last of a GIF, or of a PDF with a page for each; None as the last is the end."""
    if position is not None and not 0 <= position <= result.steps:
        raise Refusal(f"step: should be from 0 to {result.steps:,} in this scene, not {position:g}")
    first, last = steps or (0, None if position is None else int(position))
    last = result.steps if last is None else last
    if not 0 <= first <= last <= result.steps:
        raise Refusal(f"steps: should rise from 0 to at most {result.steps:,} in this scene, not {first} to {last}")
    if suffix == ".csv":
        return numbers(result)
    if suffix == ".gif":
        from .gif import gif  # Pillow stays off the start

        return gif(result, framing, range(first, last + 1))
    if suffix == ".pdf":
        return pictures.pdf(result, framing, range(first, last + 1) if steps else [position])
    return (pictures.png if suffix == ".png" else pictures.svg)(result, framing, position)


def numbers(result: Result[Any]) -> Export:
    content: bytes = yield InWorker(lambda: spreadsheet.to_csv(result.numbers()))
    return content
