"""Opening and saving, without losing anything."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QObject

from shatterlab.engine import labs, opening, scenefile, storage
from shatterlab.engine.lessons.lesson import Lesson
from shatterlab.engine.scene import Refusal, Scene
from shatterlab.gui.bench.document import Document
from shatterlab.gui.bench.runner import Runner
from shatterlab.gui.widgets import dialogs

if TYPE_CHECKING:
    from .window import Window

Then = Callable[[], object]


class Files(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self._reader = Runner(self)
        self._reader.produced.connect(self._take)
        self._reader.failed.connect(window.warn)

    @property
    def folder(self) -> Path:
        recent = self._window.preferences.now.recent
        return Path(recent[0]).parent if recent else Path.cwd()

    def choose(self) -> None:
        dialogs.choose_to_open(self._window, "Open", self.folder, self.open)

    def choose_table(self) -> None:
        dialogs.choose_to_open(self._window, "Open a table", self.folder, self.open)

    def open(self, source: Path | str, assignments: Sequence[str] = (), bundled: bool = False) -> None:
        """Open a scene, a lesson or a table. A bundled file is never saved over."""
        window, path = self._window, Path(source)
        if source in labs.TITLES and not assignments:
            window.course.close(partial(window.show_lab, str(source)))
            return
        try:
            table = opening.is_table(path)
        except Refusal as refusal:
            window.warn(str(refusal))
            return
        if table and not assignments:
            window.preferences.remember(path)
            window.tables.open(path, window.bench.document.scene)
        else:
            own = path.is_file() and not (bundled or table or assignments)
            self._reader.call(lambda: (opening.scene_or_lesson(source, assignments), path.absolute() if own else None))

    def receive(self, content: QMimeData | None) -> None:
        """Take what is dropped or pasted: a file, or cells from a spreadsheet."""
        if content and (paths := [url.toLocalFile() for url in content.urls() if url.isLocalFile()]):
            self.open(Path(paths[0]))
        elif content and content.hasText():
            self._window.tables.paste(content.text(), self._window.bench.document.scene)
        else:
            self._window.warn("There is nothing to paste. Copy some cells in a spreadsheet first.")

    def offer(self, scene: Scene, path: Path | None = None) -> None:
        """Show a scene in its lab, once any unsaved work there is dealt with."""
        bench = self._window.show_lab(scene.lab)

        def load() -> None:
            bench.document.load(scene, path)
            bench.go_to(None)

        if self._window.course.teaching:
            load()
        else:
            self.secure(bench.document, load)

    def secure(self, document: Document, then: Then) -> None:
        if document.modified:
            what = f"The {labs.TITLES[document.scene.lab]} scene"
            dialogs.ask_to_save(self._window, what, partial(self.save, document), then)
        else:
            then()

    def save(self, document: Document, then: Then = lambda: None, rename: bool = False) -> None:
        scene = document.scene

        def saved(path: Path) -> None:
            document.mark_stored(scene, path)
            then()

        suggestion = self.folder / f"{scene.lab}.json"
        self.store(partial(scenefile.dumps, scene), document.path, suggestion, saved, rename)

    def store(
        self,
        text: Callable[[], str],
        path: Path | None,
        suggestion: Path,
        saved: Callable[[Path], object],
        rename: bool,
    ) -> None:
        """Write to `path`, or to one that the user chooses."""

        def write(path: Path) -> None:
            try:
                storage.write(path, scenefile.encode(text()))
            except Refusal as refusal:
                self._window.warn(f"Not saved: {refusal}")
                return
            self._window.preferences.remember(path)
            self._window.inform(f"Saved {path.name}")
            saved(path)

        if path and not rename:
            write(path)
        else:
            dialogs.choose_to_save(self._window, "Save", path or suggestion, write)

    def _take(self, found: tuple[Scene | Lesson, Path | None]) -> None:
        content, path = found
        course = self._window.course
        if path:
            self._window.preferences.remember(path)
        if isinstance(content, Lesson):
            course.close(partial(course.begin, content, path))
        elif course.teaching:
            course.close(partial(self.offer, content, path))
        else:
            self.offer(content, path)
