"""The lecture hall: full screen, scale, and what lies over the picture."""

from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from shatterlab.gui.lessons.presenter_view import PresenterView
from shatterlab.gui.widgets import dialogs
from shatterlab.gui.widgets.theme import look

from .drawings import Drawings, StoredDrawings
from .overlays import BlankScreen, Spotlight
from .pen import Pen
from .preferences import ZOOMS, Preferences
from .workspace import Workspace


def fitting_scale(size: QSize, large: bool) -> float:
    """At 1920×1080, `large` gives 1.6, which makes the smallest text 24 pixels."""
    width, height = size.width(), size.height()
    least = max(0.4, min(0.8, width / 1000, height / 700))  # under 0.8 only where the system enlarges everything
    if large:
        return max(least, min(width / 1200 if width / height > 1.5 else width / 1000, height / 675))
    return max(least, round(20 * min(width / 1600, height / 900)) / 20)


class Presenter(QObject):
    """Presentation mode, with its pen, spotlight, blank screen and presenter's view."""

    changed = Signal()
    warned = Signal(str)

    def __init__(self, window: QWidget, workspace: Workspace, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._workspace, self._preferences = window, workspace, preferences
        self.presenting = False
        self.controls_wanted = True
        self.drawings = Drawings(workspace.open_lesson)
        self.pen, self.spotlight, self.blank = Pen(window, workspace.stack), Spotlight(window), BlankScreen(window)
        self.blank.hide()
        self.spotlight.hide()
        self.view: PresenterView | None = None
        self._geometry_before = window.saveGeometry()

    def saved_geometry(self) -> dict[str, object]:
        """The window's place while it is not presenting."""
        geometry = self._geometry_before if self.presenting else self._window.saveGeometry()
        size = None if self.presenting else self._window.size().toTuple()
        return {"geometry": bytes(geometry.toBase64().data()).decode(), "size": size}

    def toggle(self) -> None:
        window, home = self._window, self._window.screen()
        self.presenting = not self.presenting
        self.controls_wanted = not self.presenting
        if self.presenting:
            self._geometry_before = window.saveGeometry()
            for screen in QGuiApplication.screens():
                if screen.name() == self._preferences.now.screen and screen is not home:
                    window.setScreen(screen)
                    window.setGeometry(screen.geometry())
            window.showFullScreen()
            if window.screen() is not home and self._workspace.open_lesson.teaching and not self.view_is_open:
                self.toggle_view()
        else:
            self.blank.hide()
            self.spotlight.hide()
            if self.view_is_open:
                self.toggle_view()
            window.showNormal()
            window.restoreGeometry(self._geometry_before)
        self.changed.emit()
        (self._workspace.bench or self._workspace.slideshow).setFocus()

    @property
    def view_is_open(self) -> bool:
        return bool(self.view and self.view.isVisible())

    def toggle_view(self) -> None:
        """The presenter's view goes to a screen that the room does not see, if there is one."""
        window, workspace = self._window, self._workspace
        if self.view is None:
            self.view = PresenterView(window, workspace.open_lesson, workspace.slideshow)
            self.view.addActions(window.actions())  # so that the clicker works whichever window has the keys
        if self.view_is_open:
            self.view.hide()
            return
        screen = next((each for each in QGuiApplication.screens() if each is not window.screen()), window.screen())
        if self.presenting and screen is window.screen():
            self.warned.emit(
                "The presenter's view needs a second screen. To rehearse with it on one, leave full screen."
            )
            return
        room = screen.availableGeometry()
        self.view.setScreen(screen)
        self.view.setGeometry(room.adjusted(*(room.size() / 16).toTuple(), *(room.size() / -16).toTuple()))
        self.view.show()

    def restore_drawings(self, stored: StoredDrawings | None) -> None:
        self.drawings.restore(stored)
        self.pen.refresh()

    def clear_lesson_drawings(self) -> None:
        def clear() -> None:
            self.drawings.clear_lesson()
            self.pen.refresh()
            self.pen.drawn.emit()

        dialogs.confirm(self._window, "Clear what the pen has drawn on every step of this lesson?", "C&lear", clear)

    def toggle_controls(self) -> None:
        self.controls_wanted = not self.controls_wanted
        self.changed.emit()

    def click(self, forward: bool) -> None:
        if self.blank.isVisible():
            self.blank.hide()
        else:
            self._workspace.click(forward)

    def escape(self) -> None:
        """Undo the innermost thing."""
        if self.blank.isVisible():
            self.blank.hide()
        elif self.pen.tool:
            self.pen.take(None)
        elif self.spotlight.isVisible():
            self.spotlight.hide()
        elif not self._workspace.escape() and self.presenting:
            self.toggle()

    def zoom(self, direction: int) -> None:
        here = min(range(len(ZOOMS)), key=lambda index: abs(ZOOMS[index] - self._preferences.now.zoom))
        self._preferences.change(zoom=ZOOMS[max(0, min(len(ZOOMS) - 1, here + direction))] if direction else 1.0)

    def fit(self) -> None:
        window, workspace, chosen = self._window, self._workspace, self._preferences.now
        open_lesson = workspace.open_lesson
        large = self.presenting or open_lesson.teaching or workspace.practising
        look.motion = chosen.motion
        look.change(chosen.theme, fitting_scale(window.size(), large) * chosen.zoom)
        if self.view_is_open and open_lesson.lesson is None:
            self.toggle_view()
        if workspace.on_slide:
            self.pen.turn_to(self.drawings.over(open_lesson.step_id), workspace.slideshow.slide)
        else:
            self.pen.turn_to(self.drawings.over(workspace.bench.lab if workspace.bench else None), workspace.stack)
        for overlay in (self.spotlight, self.blank):
            overlay.setGeometry(window.rect())
