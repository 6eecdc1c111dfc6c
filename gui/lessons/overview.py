"""Every step of the lesson at a glance, to jump to."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QWidget

from shatterlab.engine.lessons.lesson import Lesson, Step
from shatterlab.engine.text import blocks, prose
from shatterlab.gui.bench.runner import Runner
from shatterlab.gui.widgets import dialogs
from shatterlab.gui.widgets.layout import vbox
from shatterlab.gui.widgets.theme import look

from .computed_slide import ComputedSlide, SlideRequest, compute_slide
from .offscreen_slide import slide_image
from .open_lesson import OpenLesson
from .slide import Place

_WIDTH = 198  # five to a row
_KEPT = 40  # the most thumbnails, so that a long deck takes no more memory than a short one


class Overview(QDialog):
    """Each step is pictured as it begins, so that no answer is given away."""

    def __init__(self, window: QWidget, open_lesson: OpenLesson, lesson: Lesson) -> None:
        super().__init__(window)
        self._open_lesson, self._lesson = open_lesson, lesson
        self._started: set[int] = set()  # the steps whose thumbnails are made or under way
        size = QSize(look.px(_WIDTH), look.px(_WIDTH * 9 / 16))
        self.steps = QListWidget()
        self.steps.setViewMode(QListWidget.ViewMode.IconMode)
        self.steps.setIconSize(size)
        self.steps.setAccessibleName("Steps")
        self.steps.setMovement(QListWidget.Movement.Static)
        self.steps.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.steps.setWordWrap(True)
        blank = QPixmap(size)
        blank.fill(look.color("window"))
        self._blank = QIcon(blank)
        for number, step in enumerate(lesson.steps, 1):
            item = QListWidgetItem(self._blank, f"{number}. {_name(step)}", self.steps)
            item.setSizeHint(size + QSize(look.px(14), look.px(64)))
        self.steps.setCurrentRow(open_lesson.index)
        self.steps.itemClicked.connect(self._jump)
        self.steps.itemActivated.connect(self._jump)
        self._runner = Runner(self)
        self._runner.produced.connect(self._show_thumbnail)
        self._runner.finished.connect(self._start_next_thumbnail)
        self.steps.verticalScrollBar().valueChanged.connect(self._start_next_thumbnail)
        dialogs.sheet(window, "Overview", vbox(self.steps, margin=(10, 10)), (1120, 640), self)
        self.steps.scrollToItem(self.steps.currentItem(), QListWidget.ScrollHint.PositionAtCenter)
        self._start_next_thumbnail()

    def _start_next_thumbnail(self) -> None:
        """Those in sight come first, then those nearest to them. Those far away are let go."""
        if self._runner.busy or not self.isVisible():
            return
        sight = self.steps.viewport().rect()

        def distance(index: int) -> int:
            area = self.steps.visualItemRect(self.steps.item(index))
            return max(0, sight.top() - area.bottom(), area.top() - sight.bottom())

        nearest = sorted(range(len(self._lesson.steps)), key=distance)
        wanted = [index for rank, index in enumerate(nearest) if rank < _KEPT or not distance(index)]
        for index in self._started.difference(wanted):
            self.steps.item(index).setIcon(self._blank)
        self._started.intersection_update(wanted)
        if missing := [index for index in wanted if index not in self._started]:
            self._started.add(missing[0])
            request = SlideRequest(Place(self._lesson, missing[0]), 0)
            self._runner.start(partial(compute_slide, request, width=2 * look.px(_WIDTH)))

    def _show_thumbnail(self, computed: ComputedSlide | None) -> None:
        if computed:
            pixmap = QPixmap.fromImage(slide_image(computed, 2 * look.px(_WIDTH)))
            icon = QIcon()
            for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):
                icon.addPixmap(pixmap, mode)
            self.steps.item(computed.place.step_index).setIcon(icon)

    def _jump(self) -> None:
        if self.isVisible():
            self.accept()
            self._open_lesson.go(self.steps.currentRow())


def _name(step: Step) -> str:
    spans = prose.fill_spans(blocks.parse_inline(step.title), {}, waiting=True)
    name = "".join(span.text for span in spans if span.kind != "formula" or "\\" not in span.text)
    return f"Page {step.pages.numbers[0]}" if step.pages and not name else name
