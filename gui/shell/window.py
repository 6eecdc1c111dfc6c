"""The one window: which labs are open, and which parts are on show."""

from collections.abc import Callable
from functools import partial, reduce

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from shatterlab.engine import labs
from shatterlab.engine.scene import Scene
from shatterlab.gui import panels
from shatterlab.gui.bench.workbench import Workbench
from shatterlab.gui.export.exporter import Exporter
from shatterlab.gui.lessons.course import Course
from shatterlab.gui.lessons.editor import LessonEditor
from shatterlab.gui.lessons.pane import LessonPane
from shatterlab.gui.tables.importer import TableImporter
from shatterlab.gui.widgets.layout import hbox, side_sheet, vbox
from shatterlab.gui.widgets.theme import look

from . import browsers
from .files import Files
from .menus import Menus
from .navigation import Navigation
from .preferences import Preferences
from .presenter import Presenter
from .recovery import Contents, Place, Recovery, Whereabouts

FIRST_SIZE, TITLE_BAR = QSize(1600, 900), QSize(0, 40)
CONTROLS_WIDTH = 268
LESSON_WIDTH = 340
NARROW = 1150  # design pixels, under which the list of labs folds away


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.benches: dict[str, Workbench] = {}
        self._lesson_benches: dict[str, Workbench] = {}
        self._early_warnings: list[str] = []
        self._may_close = False
        self.preferences, self.recovery = Preferences(self), Recovery(self._contents, self)
        self.recovery.damaged.connect(self.warn)
        self._earlier = self.recovery.whereabouts()
        self.own_lab = self._earlier.lab
        self.presenter = Presenter(self)
        self.setMinimumSize(800, 560)
        if not self.restoreGeometry(QByteArray.fromBase64(self._earlier.geometry.encode())):
            room = self.screen().availableSize()
            self.resize(room.boundedTo(FIRST_SIZE))
            if (room - TITLE_BAR).boundedTo(FIRST_SIZE) != FIRST_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self.presenter.fit()

        self.course, self.files, self.exporter = Course(self), Files(self), Exporter(self)
        self.tables = TableImporter(self)
        self.navigation = Navigation(
            lessons=partial(browsers.show_lessons, self),
            examples=partial(browsers.show_examples, self),
            present=self.presenter.toggle,
            dismiss=partial(self.preferences.change, welcomed=True),
        )
        self.lesson_pane, self.editor = LessonPane(self.course), LessonEditor(self)
        self._stack, self._controls = QStackedWidget(), QStackedWidget()
        self._side = side_sheet(vbox(self.lesson_pane, self._controls, gap=0, grow=self.lesson_pane))
        centre = QWidget()
        centre.setLayout(hbox(self.navigation, self.editor, self._stack, self._side, gap=0, grow=self._stack))
        self.setCentralWidget(centre)
        self.setAcceptDrops(True)
        self.menus = Menus(self)

        self.navigation.chosen.connect(self.visit)
        self.tables.chosen.connect(self.show_scene)
        self.tables.failed.connect(self.warn)
        self.preferences.changed.connect(self.rearrange)
        self.course.changed.connect(self.rearrange)
        self.show_lab(self.own_lab)
        self._reopen_lesson()
        for text in self._early_warnings:
            self.warn(text)

    @property
    def bench(self) -> Workbench:
        bench = self._stack.currentWidget()
        assert isinstance(bench, Workbench)
        return bench

    def visit(self, lab: str) -> None:
        """Go to the user's own lab, leaving a lesson that is being taught."""
        if self.course.teaching:
            self.course.close(partial(self.show_lab, lab))
        else:
            self.show_lab(lab)

    def show_lab(self, lab: str, scene: Scene | None = None) -> Workbench:
        """Bring a lab to the front. If it has to be made, it starts with `scene`."""
        teaching = self.course.teaching
        benches = self._lesson_benches if teaching else self.benches
        if lab not in benches:
            benches[lab] = (
                Workbench(scene or labs.opening_scene(lab), panels.find(lab)) if teaching else self._reopen_lab(lab)
            )
            self._adopt(benches[lab])
        if not teaching:
            self.own_lab = lab
        if self._stack.currentWidget() is not benches[lab]:
            self.bench.set_aside()
        benches[lab].resume()
        self._stack.setCurrentWidget(benches[lab])
        self._controls.setCurrentWidget(benches[lab].controls)
        self.rearrange()
        self.bench.setFocus()
        return self.bench

    def show_scene(self, scene: Scene) -> None:
        """Put a scene in its lab, as one step that can be undone."""
        self.show_lab(scene.lab).document.replace(scene)
        self.bench.go_to(None)

    def warn(self, text: str) -> None:
        if self.benches:
            self.bench.notice.warn(text)
        else:
            self._early_warnings.append(text)

    def inform(self, text: str) -> None:
        self.bench.notice.inform(text)

    def save(self, rename: bool = False) -> None:
        if self.course.editing:
            self.course.save(rename=rename)
        else:
            self.files.save(self.bench.document, rename=rename)

    def add_step(self) -> None:
        if self.course.lesson is None:
            self.course.new()
        self.editor.add_step()

    def click(self, forward: bool) -> None:
        """One press of a clicker."""
        if self.presenter.blank.isVisible():
            self.presenter.blank.hide()
        elif self.course.teaching:
            (self.course.forward if forward else self.course.back)()
        else:
            (self.bench.playhead.forward if forward else self.bench.playhead.back)()

    def toggle_answer(self) -> None:
        if self.course.asking:
            self.course.reveal()
        else:
            self.bench.view.conceal(not self.bench.panel.concealed)

    def rearrange(self) -> None:
        self.presenter.fit()
        presenting, course, controls = self.presenter.presenting, self.course, self.presenter.controls_wanted
        self.menuBar().setVisible(not presenting)
        self.navigation.setVisible(not presenting and course.lesson is None and self.width() / look.scale >= NARROW)
        self.navigation.show_state(self.own_lab, welcome=not self.preferences.now.welcomed)
        self.editor.setVisible(course.editing and not presenting)
        self.lesson_pane.setVisible(course.teaching)
        self._controls.setVisible(controls)
        self._side.setVisible(controls or course.teaching)
        self._side.setFixedWidth(look.px(LESSON_WIDTH if course.teaching else CONTROLS_WIDTH))
        self.bench.view.show_hints(not presenting)
        self.editor.refresh()
        self._share_side()
        self.refresh()

    def refresh(self) -> None:
        """Bring the title, menus, lesson text and recovery files up to date."""
        document, course = self.bench.document, self.course
        if course.lesson:
            name, modified = course.lesson.lesson, course.modified
        else:
            name, modified = document.path.name if document.path else labs.TITLES[self.bench.lab], document.modified
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}{' •' * modified} – Shatterlab")
        self.menus.refresh()
        self.lesson_pane.refresh(document.scene)
        self.recovery.note_change()

    def _share_side(self) -> None:
        """A lesson's text comes first; its controls get what they need, up to a part of the height."""
        wanted = self.bench.controls.wanted_height
        if self.course.teaching:
            self._controls.setFixedHeight(min(wanted, round(0.45 * self.height())))
        else:
            self._controls.setMinimumHeight(0)
            self._controls.setMaximumHeight(self.height())

    def _adopt(self, bench: Workbench) -> None:
        self._stack.addWidget(bench)
        self._controls.addWidget(bench.controls)
        bench.panel.jump.connect(self.files.offer)
        bench.panel.table_asked.connect(self.files.choose_table)
        bench.document.history.indexChanged.connect(self.refresh)
        bench.document.stored.connect(self.refresh)
        bench.runner.finished.connect(self.course.note_result)
        bench.controls.rearranged.connect(self._share_side)
        bench.stopped.connect(self.lesson_pane.follow_player)
        bench.stopped.connect(self.recovery.note_change)

    def _reopen_lab(self, lab: str) -> Workbench:
        scene, place = self.recovery.scene(lab), self._earlier.places.get(lab, Place())
        bench = Workbench(scene or labs.opening_scene(lab), panels.find(lab))
        if scene:
            bench.document.mark_stored(None if place.modified else scene, place.path)
            bench.go_to(place.position)
        return bench

    def _reopen_lesson(self) -> None:
        if (place := self._earlier.lesson) and (lesson := self.recovery.lesson()):
            self.course.begin(lesson, place.path, place.position or 0, self._earlier.editing, place.modified)

    def _contents(self) -> Contents:
        course, places = self.course, dict(self._earlier.places)
        contents: Contents = {lab: bench.document.scene for lab, bench in self.benches.items()}
        for lab, bench in self.benches.items():
            places[lab] = Place(path=bench.document.path, modified=bench.document.modified, position=bench.bookmark)
        lesson = None
        if course.lesson:
            contents["lesson"] = course.lesson
            lesson = Place(path=course.path, modified=course.modified, position=course.index)
        geometry = self.presenter.geometry_before if self.presenter.presenting else self.saveGeometry()
        contents["whereabouts"] = Whereabouts(
            lab=self.own_lab, places=places, lesson=lesson, editing=course.editing,
            geometry=bytes(geometry.toBase64().data()).decode(),
        )  # fmt: skip
        return contents

    def keyPressEvent(self, event: QKeyEvent) -> None:
        plain = event.modifiers() in (Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.KeypadModifier)
        if event.key() == Qt.Key.Key_Escape and self.bench.controls.isAncestorOf(self.focusWidget()):
            self.bench.setFocus()
        elif plain and (action := self.menus.spare_keys.get(event.key())):
            action.trigger()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.rearrange()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.files.receive(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        """Unsaved work comes back at the next start. Only where it cannot is there a question."""
        unsaved = [partial(self.files.secure, b.document) for b in self.benches.values() if b.document.modified]
        questions: list[Callable[[Callable[[], object]], None]] = [
            *unsaved,
            *[self.course.secure] * self.course.modified,
        ]
        if self._may_close or self.recovery.write_now() or not questions:
            self.recovery.release()
            return
        event.ignore()
        then: Callable[[], object] = self._close_anyway
        reduce(lambda then, ask: partial(ask, then), questions, then)()

    def _close_anyway(self) -> None:
        self._may_close = True
        self.close()
