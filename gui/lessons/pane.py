"""The lesson's text, beside the lab."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from shatterlab.engine.scene import Scene
from shatterlab.gui.bench.prose import Prose
from shatterlab.gui.widgets.icons import SignButton
from shatterlab.gui.widgets.layout import STRETCH, button, hbox, side_sheet, vbox
from shatterlab.gui.widgets.text import Text

from .course import Course
from .passages import passages


class LessonPane(QWidget):
    def __init__(self, course: Course) -> None:
        super().__init__()
        self._course = course
        self.heading, self.prose = Text("small", "muted", most_lines=2), Prose()
        self.back = button("Back", course.back, "Page Up")
        self.next = button("Next", self._go_on, "Page Down", "primary")
        self.restore = button(
            "Restore", lambda: course.show_step(course.index), "Bring back the scene that the text speaks of"
        )
        close = SignButton("close", "Close the lesson", course.close, (26, 26))
        self._page = side_sheet(vbox(self.prose, STRETCH, margin=(16, 0)))
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setWidget(self._page)
        self.scroller.setAccessibleName("Lesson text")
        self.scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.verticalScrollBar().rangeChanged.connect(self._scroll)
        head = hbox(self.heading, close, margin=(16, 0), grow=self.heading)
        foot = hbox(self.back, self.restore, self.next, margin=(16, 0), grow=self.next)
        self.setLayout(vbox(head, self.scroller, foot, margin=(0, 10), grow=self.scroller))

    def refresh(self, on_show: Scene) -> None:
        course = self._course
        if not (course.teaching and course.lesson and course.step):
            return
        self.heading.set_text(f"{course.index + 1} of {len(course.lesson.steps)} · {course.lesson.lesson}")
        self.prose.set_passages(*passages(course.step, course.values, course.revealed))
        self.restore.setVisible(on_show != course.step.scene)
        self.follow_player()

    def follow_player(self) -> None:
        course = self._course
        self.next.setText(
            "Reveal" if course.asking else "Step" if course.stepping else "Finish" if course.at_end else "Next"
        )

    def _go_on(self) -> None:
        if self._course.at_end:
            self._course.close()
        else:
            self._course.forward()

    def _scroll(self, least: int, most: int) -> None:
        """A clicker cannot scroll, so an answer is brought into view."""
        self.scroller.verticalScrollBar().setValue(most if self._course.revealed else least)
