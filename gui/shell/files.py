"""Opening what is chosen, dropped or pasted."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QMimeData, QObject
from PySide6.QtWidgets import QWidget

from shatterlab.engine import labs, opening
from shatterlab.engine.lessons.lesson import Lesson
from shatterlab.engine.scene import Refusal, Scene
from shatterlab.engine.storage import Origin
from shatterlab.gui.bench.file_watcher import FileWatcher, Stamps, stamps
from shatterlab.gui.bench.runner import Runner
from shatterlab.gui.bench.saver import Then
from shatterlab.gui.lessons.pasted import holds_picture, local_paths
from shatterlab.gui.lessons.reloader import Reloader
from shatterlab.gui.tables.draft import Provenance
from shatterlab.gui.tables.importer import TableImporter
from shatterlab.gui.widgets import dialogs
from shatterlab.gui.widgets.drafts import Drafts
from shatterlab.gui.widgets.notice import Notice

from .preferences import Preferences
from .workspace import Workspace


class _Opened(NamedTuple):
    content: Scene | Lesson
    origin: Origin | None
    key: str  # under which a lesson's progress and drawings are kept
    step: int
    ignored: str


class Files(QObject):
    """The File menu's ways to open a scene, a lesson or a table."""

    def __init__(
        self, window: QWidget, workspace: Workspace, preferences: Preferences, notice: Notice, drafts: Drafts,
        tables_read: list[Path],
    ) -> None:  # fmt: skip
        """Each table, picture or PDF that is read is added to `tables_read`."""
        super().__init__(window)
        self._window, self._workspace, self._preferences, self._notice = window, workspace, preferences, notice
        self._tables_read = tables_read
        self.tables = TableImporter(window, drafts)
        self.tables.chosen.connect(self._take_table)
        self.tables.failed.connect(notice.warn)
        self._reader = Runner(self)
        self._reader.produced.connect(self._take)
        self._reader.failed.connect(self._refuse)
        self._markdown_stamps: Stamps = {}  # of the Markdown that is being opened, and of the files that it names
        self._refusal = ""
        self._refused_files = FileWatcher(self)
        self._refused_files.changed.connect(self._try_again)
        self.reloader = Reloader(workspace.open_lesson, self._note_inputs)
        self.reloader.trouble.connect(partial(notice.set_standing, "lesson's file"))
        self.reloader.warned.connect(notice.warn)

    def _note_inputs(self, paths: list[Path]) -> None:
        self._tables_read.extend(set(paths).difference(self._tables_read))

    def choose(self) -> None:
        dialogs.choose_to_open(self._window, "Open", self._preferences.folder(), self.open)

    def choose_table(self) -> None:
        dialogs.choose_to_open(self._window, "Open a table", self._preferences.folder(), self.open)

    def type_table(self) -> None:
        self.tables.open(None, self._scene())

    def open(self, source: Path | str, assignments: Sequence[str] = (), bundled: bool = False, step: int = 0) -> None:
        """Open a scene, a lesson at a step, or a table. A bundled file is never saved over."""
        path = Path(source)
        self._refused_files.stop()
        if source in labs.TITLES and not assignments:
            self._workspace.show_lab(str(source))
            return
        try:
            table = opening.is_table(path)
        except Refusal as refusal:
            self._notice.warn(str(refusal))
            return
        if table and not assignments:
            self._preferences.remember(path)
            self._tables_read.append(path.absolute())
            self.tables.open(path, self._scene())
            return
        own = path.is_file() and not (bundled or table or assignments)
        key = path.stem if bundled else str(path.absolute())
        tables, watched = self._tables_read, Stamps()
        self._markdown_stamps = watched

        def naming(paths: list[Path]) -> None:
            tables.extend(paths)
            if watched:
                watched.update(stamps(paths))

        def read() -> _Opened:
            if own and opening.is_markdown(path):
                watched.update(stamps([path]))
            origin = Origin.of(path) if own else None  # first, so that a change while it is read is noticed too
            ignored: list[str] = []
            content = opening.scene_or_lesson(source, assignments, note_inputs=naming, warn=ignored.append)
            return _Opened(content, origin, key, step, "".join(ignored))

        self._reader.call(read)

    def open_at_start(self, source: str, assignments: Sequence[str] = ()) -> None:
        """While the file is read, the window is blank, and does not show a lab that nobody asked for."""
        self.open(source, assignments)
        if self._reader.busy:
            cover = QWidget(self._window, autoFillBackground=True)
            cover.resize(self._window.screen().virtualSize().expandedTo(self._window.size()))
            cover.show()
            self._notice.raise_()
            for signal in (self._reader.produced, self._reader.failed):
                signal.connect(cover.deleteLater)

    def _refuse(self, cause: str) -> None:
        self._refusal = cause
        self._notice.warn(cause)
        if self._markdown_stamps:
            self._refused_files.watch(self._markdown_stamps)

    def _try_again(self) -> None:
        """Markdown with a mistake opens once that is mended, unless the user has since turned to something else."""
        if self._notice.latest == self._refusal:
            self.open(next(iter(self._markdown_stamps)))

    def receive(self, content: QMimeData | None) -> None:
        """Take what is dropped or pasted: a file, cells from a spreadsheet, or a picture for the lesson's step."""
        if content and holds_picture(content):
            self._workspace.insert_picture(content)
        elif content and (paths := local_paths(content)):
            self.open(paths[0])
        elif content and content.hasText():
            self.tables.paste(content.text(), self._scene())
        else:
            self._notice.warn("There is nothing to paste. Copy some cells in a spreadsheet first.")

    def _scene(self) -> Scene:
        scene: Scene = (self._workspace.bench or self._workspace.lab_stack.bench).document.scene
        return scene

    def _take_table(self, scene: Scene, provenance: Provenance, taken: Then) -> None:
        """Correcting the scene's own table is an edit. Any other table is other work, with no file yet."""
        before = self._scene()
        if provenance == "typed" and before.lab == scene.lab and hasattr(getattr(before, "data", None), "points"):
            self._workspace.show_scene(scene, taken)
        elif self._workspace.put_on_slide(scene):
            taken()
        else:
            self._workspace.offer(scene, stored=provenance == "file", then=taken)

    def _take(self, opened: _Opened) -> None:
        content, origin, key, step, ignored = opened
        workspace = self._workspace
        if origin:
            self._preferences.remember(origin.path)
        if isinstance(content, Scene):
            workspace.offer(content, origin)
            return

        def begin() -> None:
            self._notice.clear()
            workspace.open_lesson.begin(content, origin, key, step)
            workspace.slideshow.play()
            if ignored:
                self._notice.warn(ignored)

        workspace.open_lesson.close(begin)
