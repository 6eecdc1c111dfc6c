"""A slide at one press, off the screen: for exports, the overview and the presenter's view."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from shatterlab.engine import labs
from shatterlab.engine.exercises import catalog
from shatterlab.engine.exercises.problem import Task
from shatterlab.engine.lab import Result
from shatterlab.engine.lessons import beats
from shatterlab.engine.lessons.beats import Beat
from shatterlab.engine.lessons.overrides import SceneOverride
from shatterlab.engine.lessons.sentences import SceneState
from shatterlab.gui import panels
from shatterlab.gui.bench.document import Document
from shatterlab.gui.bench.offscreen import Offscreen
from shatterlab.gui.bench.playhead import Playhead
from shatterlab.gui.bench.view import LabView
from shatterlab.gui.practice.exercise import ExerciseView
from shatterlab.gui.widgets import stylesheet
from shatterlab.gui.widgets.theme import look

from .pages import DrawnPage, PageRequest
from .slide import LEAST_ROOM, Place, Slide
from .words import SlideText, slide_text

_PAPER_SCALE = 0.62  # of a picture without its words, against the screen


class ComputedSlide(NamedTuple):
    """All that is slow to compute for a slide at one press."""

    place: Place
    beat: Beat
    last_press: int
    results: Sequence[Result[Any]]
    words: SlideText  # typeset
    task: Task | None
    page: DrawnPage | None


def compute_slide(
    place: Place,
    press: int,
    earlier: Sequence[Result[Any]] = (),
    width: int | None = None,
    override: SceneOverride | None = None,
) -> Iterator[ComputedSlide | None]:
    """Compute what a press shows. This touches no widget, and yields None until it is done.

    A PDF's page is drawn for a slide of so many pixels' `width`. Without one it is left white.
    """
    step, results = place.step, []
    changes = beats.beat(step, press).changes
    for scene in override.scenes_at(step, changes) if override else step.scenes(changes):
        result = next((each for each in earlier if each.scene == scene), None)
        for result in () if result else labs.run(scene):  # noqa: B007, B020
            yield None
        assert result
        results.append(result)
    steps = results[0].steps if results else 0
    beat = beats.beat(step, press, steps)
    sources = [SceneState(result.scene, result, beat.position) for result in results]
    words = slide_text(step, sources, lesson=place.lesson, beat=beat).typeset()
    task = catalog.find(step.exercise.kind).task(step.exercise.seed) if step.exercise else None
    page = None
    if step.pages and beat.page:
        page = PageRequest(place.lesson.files[step.pages.file], beat.page, _wide(width) if width else None).draw()
    yield ComputedSlide(place, beat, beats.last_press(step, steps), results, words, task, page)


class OffscreenSlide(Offscreen):
    def __init__(self, computed: ComputedSlide, size: tuple[int, int], theme: str, with_words: bool = True) -> None:
        place, beat, _, results, words, task, page = computed
        step = place.step
        whole = beat.staging.shows("lab")
        on_paper = size[0] / _PAPER_SCALE, size[1] / _PAPER_SCALE
        super().__init__(size, LEAST_ROOM if with_words else on_paper, theme, "card")
        with look.borrowed(theme):
            self.slide, self.views = Slide(page), list[LabView]()
            self.slide.setParent(self.page)
            self.slide.resize(self.page.size())
            self.slide.place = place if with_words else None
            for result in results:
                view = LabView(
                    panels.find(result.scene.lab), Document(result.scene, self.page), Playhead(self.page), False
                )
                view.setParent(self.slide)
                view.panel.concealed = beat.asking
                view.stage(None if whole else beat.staging)
                self.views.append(view)
            pictures: list[QWidget] = [*self.views]
            if task:
                pictures = [exercise := ExerciseView(interactive=False)]
                exercise.setParent(self.slide)
                stylesheet.restyle(exercise)  # or its fields would have the window's theme
                exercise.take(task)
            self.open()
            for view, other, result in zip(self.views, self.views[::-1], results, strict=True):
                view.share_axes(other if other is not view else None)
                view.show_result(result)
                if whole and step.enlarge:
                    view.panel.enlarge(view.panel.available().get(step.enlarge))
            self.slide.show_step((step, beat, words) if with_words else None, pictures, self.views)
            for view in self.views:
                view.playhead.seek(beat.position)
            self.settle()


def slide_image(computed: ComputedSlide, width: int) -> QImage:
    with OffscreenSlide(computed, _wide(width), look.theme) as slide:
        return slide.image()


def _wide(width: int) -> tuple[int, int]:
    return width, width * 9 // 16
