"""The window's export commands."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from shatterlab.engine import labs, storage
from shatterlab.engine.exercises.sheets import Assignment
from shatterlab.engine.lab import Result
from shatterlab.engine.lessons.lesson import Lesson
from shatterlab.engine.scene import Refusal
from shatterlab.gui.bench.saver import Saver
from shatterlab.gui.bench.workbench import Workbench
from shatterlab.gui.practice.record_store import RecordStore
from shatterlab.gui.widgets import dialogs
from shatterlab.gui.widgets.notice import Notice
from shatterlab.gui.widgets.theme import look

from . import assignments, handout, job, request, slides, worksheets
from .dialog import ExportDialog, StepRange
from .job import Export, InWorker
from .progress import ExportProgress
from .snapshot import Framing, Snapshot, partner_of
from .worksheet_dialog import WorksheetDialog


class Exporter:
    def __init__(self, window: QWidget, notice: Notice, saver: Saver) -> None:
        self._window, self._notice, self._saver = window, notice, saver

    def ask(self, bench: Workbench) -> None:
        bench.playhead.pause()
        if bench.finish_typing() and bench.result:
            ExportDialog(self._window, bench, partial(self._save_picture, bench), partial(self.copy, bench))

    def copy(self, bench: Workbench, framing: Framing | None = None) -> None:
        """Without a framing, copy what is on show: the whole lab, the enlarged chart, or a slide's picture."""
        panel = bench.panel
        chart = None if panel.bare else panel.enlarged_chart
        shown = Framing(
            (1920, 1080), look.theme, chart, panel.concealed, bare=panel.bare, pictures=tuple(panel.staged),
            partner=partner_of(bench.view),
        )  # fmt: skip
        if bench.result:
            with Snapshot(bench.result, framing or shown) as shot:
                shot.seek(bench.playhead.position)
                QGuiApplication.clipboard().setImage(shot.image())
            self._notice.inform("The picture is on the clipboard.")

    def numbers(self, bench: Workbench) -> None:
        if bench.finish_typing():
            self._save(f"{bench.lab}.csv", _of_whole_result(bench, request.numbers))

    def handout(self, lesson: Lesson, answers: bool) -> None:
        self._save("answers.pdf" if answers else "handout.pdf", partial(handout.handout, lesson, answers))

    def slides(self, lesson: Lesson, strokes: Mapping[int, Sequence[slides.Stroke]] | None = None) -> None:
        self._save("slides.pdf", partial(slides.slides, lesson, Framing(theme=look.theme), strokes))

    def worksheets(self) -> None:
        def choose_file(assignment: Assignment, name: str) -> None:
            self._choose_file(name, partial(self._write_assignment, assignment))

        WorksheetDialog(self._window, choose_file)

    def answers(self, record_store: RecordStore) -> None:
        def named(name: str) -> None:
            record_store.rename(name)
            self._save("my-answers.pdf", partial(worksheets.answers, record_store.record))

        record_store.update()
        dialogs.ask_for_text(self._window, "Your name, for the top of the page", record_store.record.name, named)

    def _save_picture(self, bench: Workbench, suffix: str, framing: Framing, steps: StepRange) -> None:
        position = bench.bookmark

        def make(result: Result[Any]) -> Export:
            if (partner := framing.partner) and partner.result.progress < 1:
                finished = yield InWorker(partial(labs.run, partner.result.scene, partner.result))
                partner = partner._replace(result=finished)
            return (yield from request.export(result, suffix, replace(framing, partner=partner), position, steps))

        self._save(f"{bench.lab}{suffix}", _of_whole_result(bench, make))

    def _write_assignment(self, assignment: Assignment, path: Path) -> None:
        """The file chooser has asked about replacing the sheets, but knows nothing of their key."""
        notes: list[str] = []
        start = partial(self._start, partial(assignments.export, assignment, path, notes.append), path, notes)
        key = worksheets.key_of(path)
        if path.suffix.lower() == ".pdf" and key.exists():
            storage.refuse_if_input(key, self._saver.tables())
            question = f"{key.name} already exists. Replace it with the key to the new sheets?"
            dialogs.confirm(self._window, question, "&Replace", start)
        else:
            start()

    def _save(self, name: str, export: Callable[[], Export]) -> None:
        self._choose_file(name, partial(self._start, export))

    def _choose_file(self, name: str, then: Callable[[Path], object]) -> None:
        def chosen(path: Path) -> None:
            try:
                storage.refuse_if_input(path, self._saver.tables())
                then(path)
            except Refusal as refusal:
                self._notice.warn(f"Not exported: {refusal}")

        dialogs.choose_to_save(self._window, "Export", self._saver.folder() / name, chosen)

    def _start(self, export: Callable[[], Export], path: Path, notes: Sequence[str] = ()) -> None:
        """The export may add to `notes` while it runs."""
        progress = ExportProgress(self._window, path.name, export(), partial(job.write, path))
        progress.failed.connect(self._notice.warn)
        progress.accepted.connect(lambda: self._notice.inform(". ".join([f"Exported {path.name}", *notes])))


def _of_whole_result(bench: Workbench, make: Callable[[Result[Any]], Export]) -> Callable[[], Export]:
    """A result that is still streaming in is finished first."""
    scene = bench.document.scene

    def export() -> Export:
        result = bench.result
        if result is None or result.scene is not scene or result.progress < 1:
            result = yield InWorker(partial(labs.run, scene, result))
        return (yield from make(result))

    return export
