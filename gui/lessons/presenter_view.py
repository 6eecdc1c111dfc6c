"""The presenter's view, for a second screen: the notes, what the next press shows, and a clock."""

from functools import partial

from PySide6.QtCore import QElapsedTimer, Qt, QTime, QTimer
from PySide6.QtWidgets import QScrollArea, QWidget

from shatterlab.gui.bench.prose import Passage, Prose
from shatterlab.gui.bench.runner import Runner
from shatterlab.gui.widgets.layout import STRETCH, button, hbox, label, side_sheet, vbox
from shatterlab.gui.widgets.picture import FittedImage

from .computed_slide import ComputedSlide, SlideRequest, compute_slide
from .offscreen_slide import slide_image
from .open_lesson import OpenLesson
from .slideshow import Slideshow

_PREVIEW_WIDTH = 1100
_PREVIEW_DELAY = 0.3  # seconds; the room's picture comes first


class PresenterView(QWidget):
    def __init__(self, window: QWidget, open_lesson: OpenLesson, slideshow: Slideshow) -> None:
        super().__init__(window, Qt.WindowType.Window)
        self._open_lesson, self._slideshow = open_lesson, slideshow
        self._previewed: list[SlideRequest] | None = None  # the next press, or nothing at the end
        self.setWindowTitle("Presenter's view – Shatterlab")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.place, self.clock, self.next_heading = label(kind="brand"), label(kind="brand"), label(kind="group")
        self.now, self.next, self.notes = FittedImage("On the screen"), FittedImage("Next"), Prose(22)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setAccessibleName("Notes")
        scroller.setWidget(side_sheet(vbox(self.notes, STRETCH, margin=(14, 10))))
        self._elapsed = QElapsedTimer()
        restart = button("Restart the clock", self._restart, kind="flat")
        left = vbox(label("On the screen", "group"), self.now, grow=self.now)
        right = vbox(self.next_heading, self.next, grow=self.next)
        page = vbox(
            hbox(self.place, STRETCH, restart, self.clock), hbox(left, right, gap=18), scroller, margin=(18, 10)
        )
        page.setStretch(1, 3)
        page.setStretch(2, 2)
        self.setLayout(page)
        self._runner = Runner(self)
        self._runner.produced.connect(self._show_next)
        self._timer = QTimer(self, interval=1000)
        self._timer.timeout.connect(self._tick)
        self._soon = QTimer(self, singleShot=True, interval=round(1000 * _PREVIEW_DELAY))
        self._soon.timeout.connect(self._show_screen)
        slideshow.shown.connect(self._follow)

    def showEvent(self, event: object) -> None:
        self._timer.start()
        self._restart()
        self._follow()

    def hideEvent(self, event: object) -> None:
        self._timer.stop()
        self._runner.cancel()
        self._previewed = None

    def _restart(self) -> None:
        self._elapsed.start()
        self._tick()

    def _tick(self) -> None:
        minutes, seconds = divmod(self._elapsed.elapsed() // 1000, 60)
        self.clock.setText(f"{minutes}:{seconds:02} gone · {QTime.currentTime().toString('HH:mm')}")
        self._show_screen()

    def _show_screen(self) -> None:
        """The slide, or the lab that the lesson has been left for."""
        self.now.set_image((self._slideshow.parentWidget() or self._slideshow).grab().toImage())

    def _follow(self) -> None:
        open_lesson, slideshow = self._open_lesson, self._slideshow
        if not self.isVisible() or open_lesson.lesson is None or open_lesson.step is None:
            return
        if not self._soon.isActive():
            self._soon.start()
        self.place.setText(f"Step {open_lesson.index + 1} of {len(open_lesson.lesson.steps)}")
        if slideshow.words:
            self.notes.set_typeset(slideshow.words.notes if open_lesson.step.notes else Passage(()))
        if (coming := slideshow.coming()[:1]) != self._previewed:
            self._previewed = coming
            self.next.set_image(None)
            self._runner.cancel()
            if coming:
                self.next_heading.setText("The next press" if coming[0].press else "The next step")
                compute = partial(compute_slide, coming[0], slideshow.lookahead.run_of, self._preview_width)
                self._runner.start(compute, _PREVIEW_DELAY)
            else:
                self.next_heading.setText("The end")

    @property
    def _preview_width(self) -> int:
        return round(_PREVIEW_WIDTH * self.devicePixelRatio())

    def _show_next(self, computed: ComputedSlide | None) -> None:
        if computed:
            self.next.set_image(slide_image(computed, self._preview_width))
            self._tick()
