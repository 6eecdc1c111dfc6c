"""The slow part of a slide, which a worker can do: its scenes' results, its typeset words and its PDF page."""

import threading
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from shatterlab.engine import labs
from shatterlab.engine.exercises import catalog
from shatterlab.engine.exercises.problem import Task
from shatterlab.engine.lab import Result
from shatterlab.engine.lessons import beats
from shatterlab.engine.lessons.beats import Beat
from shatterlab.engine.lessons.overrides import SceneOverride
from shatterlab.engine.lessons.sentences import SceneState
from shatterlab.engine.scene import Scene

from .pages import DrawnPage, PageRequest
from .slide import Place
from .words import SlideText, slide_text


class ResumableRun:
    """A scene's run, which several readers can share, and which one can leave and another take up."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._latest: Result[Any] | None = None
        self._remaining: Iterator[Result[Any]] | None = None
        self._lock = threading.Lock()

    def results(self, earlier: Result[Any] | None = None) -> Iterator[Result[Any]]:
        """From the latest so far to the last. `earlier` is of use only if the run has not begun."""
        result = self._latest or self._advance(earlier)
        yield result
        while result.progress < 1:
            result = self._advance(earlier)
            yield result

    def _advance(self, earlier: Result[Any] | None) -> Result[Any]:
        with self._lock:
            if self._latest is None or self._latest.progress < 1:
                # An error ends a generator. Whoever comes next then starts afresh, and meets the error too.
                remaining, self._remaining = self._remaining or labs.run(self.scene, earlier), None
                self._latest = next(remaining)
                if self._latest.progress < 1:
                    self._remaining = remaining
            return self._latest


RunOf = Callable[[Scene], ResumableRun]


def recent_runs() -> RunOf:
    """For going through a lesson, where neighbouring presses mostly share their scenes."""
    return lru_cache(maxsize=4)(ResumableRun)


class SlideRequest(NamedTuple):
    """A step at one press, with any changes that the user has made to its scenes."""

    place: Place
    press: int
    override: SceneOverride | None = None

    @property
    def scenes(self) -> tuple[Scene, ...]:
        step = self.place.step
        changes = beats.beat(step, self.press).changes
        return self.override.scenes_at(step, changes) if self.override else step.scenes(changes)


class ComputedSlide(NamedTuple):
    place: Place
    beat: Beat
    last_press: int
    results: Sequence[Result[Any]]
    words: SlideText  # typeset
    task: Task | None
    page: DrawnPage | None


def compute_slide(
    request: SlideRequest, run_of: RunOf = ResumableRun, width: int | None = None
) -> Iterator[ComputedSlide | None]:
    """This touches no widget, and yields None until it is done.

    A PDF's page is drawn for a slide of so many pixels' `width`. Without one it is left white.
    """
    place, press, step, results = request.place, request.press, request.place.step, []
    for scene in request.scenes:
        for result in run_of(scene).results():  # noqa: B007
            yield None
        results.append(result)
    steps = results[0].steps if results else 0
    beat = beats.beat(step, press, steps)
    sources = [SceneState(result.scene, result, beat.position) for result in results]
    words = slide_text(step, sources, lesson=place.lesson, beat=beat).typeset()
    task = catalog.find(step.exercise.kind).task(step.exercise.seed) if step.exercise else None
    page = None
    if step.pages and beat.page:
        page = PageRequest(place.lesson.files[step.pages.file], beat.page, widescreen(width) if width else None).draw()
    yield ComputedSlide(place, beat, beats.last_press(step, steps), results, words, task, page)


def widescreen(width: int) -> tuple[int, int]:
    return width, width * 9 // 16
