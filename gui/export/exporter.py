"""The window's export commands."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QGuiApplication

from shatterlab.engine import labs, storage
from shatterlab.engine.lab import Result
from shatterlab.gui.widgets import dialogs
from shatterlab.gui.widgets.theme import look

from . import handout, request
from .dialog import ExportDialog, Steps
from .job import Export, InWorker
from .progress import ExportProgress
from .snapshot import Framing, Snapshot

if TYPE_CHECKING:
    from shatterlab.gui.shell.window import Window


class Exporter:
    def __init__(self, window: "Window") -> None:
        self._window = window

    def ask(self) -> None:
        bench = self._window.bench
        bench.playhead.pause()
        if bench.result:
            ExportDialog(self._window, bench, self._picture, self.copy)

    def copy(self, framing: Framing | None = None) -> None:
        """Without a framing, copy what is on show: the whole lab, or the enlarged chart."""
        bench = self._window.bench
        chart = bench.panel.enlarged.name if bench.panel.enlarged else None
        if bench.result:
            with Snapshot(
                bench.result, framing or Framing((1920, 1080), look.theme, chart, bench.panel.concealed)
            ) as shot:
                shot.seek(bench.playhead.position)
                QGuiApplication.clipboard().setImage(shot.image())
            self._window.inform("The picture is on the clipboard.")

    def numbers(self) -> None:
        self._save(f"{self._window.bench.lab}.csv", self._of_whole_result(request.numbers))

    def handout(self, answers: bool) -> None:
        if lesson := self._window.course.lesson:
            self._save("answers.pdf" if answers else "handout.pdf", partial(handout.handout, lesson, answers))

    def _picture(self, suffix: str, framing: Framing, steps: Steps) -> None:
        bench = self._window.bench
        make = partial(request.export, suffix=suffix, framing=framing, position=bench.bookmark, steps=steps)
        self._save(f"{bench.lab}{suffix}", self._of_whole_result(make))

    def _of_whole_result(self, make: Callable[[Result[Any]], Export]) -> Callable[[], Export]:
        """A result that is still streaming in is finished first."""
        bench = self._window.bench
        scene = bench.document.scene

        def export() -> Export:
            result = bench.result
            if result is None or result.scene is not scene or result.progress < 1:
                result = yield InWorker(partial(labs.run, scene, result))
            return (yield from make(result))

        return export

    def _save(self, name: str, export: Callable[[], Export]) -> None:
        window = self._window

        def start(path: Path) -> None:
            progress = ExportProgress(window, path.name, export(), partial(storage.write, path))
            progress.failed.connect(window.warn)
            progress.accepted.connect(partial(window.inform, f"Exported {path.name}"))

        dialogs.choose_to_save(window, "Export", window.files.folder / name, start)
