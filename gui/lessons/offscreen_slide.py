"""A slide at one press, off the screen: for exports, the overview and the presenter's view."""

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from shatterlab.gui import panels
from shatterlab.gui.bench.document import Document
from shatterlab.gui.bench.offscreen import Offscreen
from shatterlab.gui.bench.playhead import Playhead
from shatterlab.gui.bench.view import LabView
from shatterlab.gui.practice.exercise import ExerciseView
from shatterlab.gui.widgets import stylesheet
from shatterlab.gui.widgets.theme import look

from .computed_slide import ComputedSlide, widescreen
from .slide import LEAST_ROOM, Slide

_PAPER_SCALE = 0.62  # of a picture without its words, against the screen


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
    with OffscreenSlide(computed, widescreen(width), look.theme) as slide:
        return slide.image()
