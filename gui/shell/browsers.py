"""Lists to choose from: the lessons, and the exercises for a lesson."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QListWidgetItem, QWidget

from shatterlab.engine import VERSION, bundled
from shatterlab.engine.exercises import catalog
from shatterlab.engine.exercises.problem import Kind
from shatterlab.engine.search.entry import SearchEntry
from shatterlab.engine.search.index import Index
from shatterlab.engine.text import blocks
from shatterlab.gui.bench.prose import Passage, Prose
from shatterlab.gui.bench.runner import Runner
from shatterlab.gui.lessons.open_lesson import OpenLesson
from shatterlab.gui.widgets import dialogs
from shatterlab.gui.widgets.layout import STRETCH, button, hbox, label, vbox
from shatterlab.gui.widgets.text import Text

from .files import Files
from .place_delegate import PLACE, PlaceDelegate
from .preferences import LessonProgress, home


class BrowserEntry(NamedTuple):
    name: str
    text: str
    place: str = ""  # stands quietly under the name


class Browser(QDialog):
    """Titles on the left, filtered as one types, and the chosen one's text on the right."""

    def __init__(
        self, window: QWidget, title: str, entries: Sequence[BrowserEntry], first: int = 0,
        verb: str = "", choose: Callable[[int], object] | None = None, picture: QWidget | None = None,
    ) -> None:  # fmt: skip
        super().__init__(window)
        self._choose = choose
        self.search, self.titles, self.prose = QLineEdit(placeholderText="Search"), QListWidget(), Prose()
        self.search.setAccessibleName("Search")
        self.titles.setAccessibleName(title)
        self.titles.setWordWrap(True)
        self.titles.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.titles.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.titles.setItemDelegate(PlaceDelegate(self.titles))
        self.titles.currentRowChanged.connect(self._explain)
        self.set_entries(entries, first)
        self.search.textChanged.connect(self._filter)
        self.buttons = hbox(STRETCH, button("Close", self.reject))
        if choose:
            go = button(verb, self._go)
            go.setDefault(True)
            self.buttons.addWidget(go)
            self.titles.itemDoubleClicked.connect(self._go)
        columns = hbox(vbox(self.search, self.titles), vbox(self.prose, picture or STRETCH), gap=18)
        columns.setStretch(0, 1)
        columns.setStretch(1, 1)
        dialogs.sheet(window, title, vbox(columns, self.buttons, gap=14, margin=(18, 16)), (1100, 600), self)
        self.titles.scrollTo(self.titles.currentIndex(), QListWidget.ScrollHint.PositionAtTop)
        self.search.setFocus()

    def set_entries(self, entries: Sequence[BrowserEntry], row: int = 0) -> None:
        self._entries = entries
        with QSignalBlocker(self.titles):
            self.titles.clear()
            for entry in entries:
                QListWidgetItem(entry.name, self.titles).setData(PLACE, entry.place)
            self.titles.setCurrentRow(row)
        self._explain(self.titles.currentRow())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The search keeps the focus, and the arrow keys go through what it finds."""
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.titles.keyPressEvent(event)
            event.accept()
        else:
            super().keyPressEvent(event)

    def _explain(self, row: int) -> None:
        name, text, _ = self._entries[row] if row >= 0 else BrowserEntry("", "Nothing matches that search.")
        self.prose.set_passages(Passage.of(name, strong=True), Passage(blocks.parse(text)))

    def _filter(self, typed: str) -> None:
        listed = [SearchEntry("lesson", each.name, about=each.text, within=each.place) for each in self._entries]
        found = [listed.index(each) for each in (Index(listed).find(typed) if typed.strip() else listed)]
        for row in range(self.titles.count()):
            self.titles.setRowHidden(row, row not in found)
        self.titles.setCurrentRow(found[0] if found else -1)

    def _go(self) -> None:
        if self._choose and (row := self.titles.currentRow()) >= 0:
            self.accept()
            self._choose(row)


def show_lessons(window: QWidget, files: Files, open_lesson: OpenLesson, progress: dict[str, LessonProgress]) -> None:
    """The bundled lessons in the course's order, and then the user's own."""
    listed = bundled.lessons()
    keys, own = [each.path.stem for each in listed], len(listed)
    for key, kept in progress.items():
        if Path(key).is_absolute() and Path(key).is_file():
            listed.append(bundled.Listing(Path(key), f"Yours: {kept.title}", Path(key).name))
            keys.append(key)
    waiting = None  # the row of a lesson that is open behind a lab
    if open_lesson.lesson and open_lesson.away:
        if open_lesson.key not in keys:
            listed.append(bundled.Listing(Path(), f"Yours: {open_lesson.lesson.lesson[:200]}", ""))
            keys.append(open_lesson.key)
        waiting = keys.index(open_lesson.key)
    states = [progress.get(key, LessonProgress()) for key in keys]
    steps = [0 if state.finished else state.step for state in states]
    stopped = next((row for row, step in enumerate(steps) if step), None)
    following = next((row for row, state in enumerate(states[:own]) if not state.finished and not state.step), None)
    marks = [_progress_mark(state, row == following) for row, state in enumerate(states)]
    if waiting is not None:
        marks[waiting], stopped = f"Open at step {open_lesson.index + 1}", waiting
    names = [f"{row + 1}. {each.title}" if row < own else each.title for row, each in enumerate(listed)]
    entries = []
    for each, name, mark in zip(listed, names, marks, strict=True):
        needed = sorted(keys.index(key) for key in each.needs)
        after = f"After {', '.join(str(row + 1) for row in needed)}" if needed else ""
        first = [f"Lesson {names[row]}{' ✓' if states[row].finished else ''}" for row in needed]
        text = "\n\n".join([each.about, "**Take first**", *first]) if needed else each.about
        entries.append(BrowserEntry(f"{name}\n{' · '.join(filter(None, (after, mark)))}".strip(), text))

    def start(row: int) -> None:
        if row == waiting:
            open_lesson.set_away(False)
        else:
            files.open(listed[row].path, bundled=row < own, step=steps[row])

    browser = Browser(window, "Lessons", entries, (following or 0) if stopped is None else stopped, "Start", start)
    for text, action in (("Make your own", open_lesson.new), ("Open a file…", files.choose)):
        extra = button(text, browser.accept)
        extra.clicked.connect(lambda _=False, action=action: action())
        browser.buttons.insertWidget(0, extra)


def _progress_mark(progress: LessonProgress, is_next: bool) -> str:
    if progress.finished:
        return "✓ Finished"
    if progress.step:
        return f"Stopped at step {progress.step + 1}"
    return "Suggested next" if is_next else ""


def show_exercises(window: QWidget, add: Callable[[Kind], object]) -> None:
    """Each kind of exercise, with the question that it would ask."""
    kinds, question = list(catalog.kinds().values()), Text("body", most_lines=14)
    entries = [BrowserEntry(f"{kind.topic}: {kind.title}", "") for kind in kinds]
    preview = QWidget()
    preview.setLayout(vbox(question, STRETCH))
    browser = Browser(window, "Add an exercise", entries, 0, "Add", lambda row: add(kinds[row]), preview)
    runner = Runner(browser)
    runner.produced.connect(question.set_text)

    def ask(row: int) -> None:
        runner.call(lambda: kinds[row].make(seed=1).asked if row >= 0 else "")

    browser.titles.currentRowChanged.connect(ask)
    ask(0)


def show_about(window: QWidget) -> None:
    about = label(
        f"Watch learning theory happen.\n\nYour recovered work, preferences and error log are in\n{home()}", wrap=True
    )
    about.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    page = vbox(label(f"Shatterlab {VERSION}", "brand"), about, STRETCH, margin=(18, 12))
    dialog = dialogs.sheet(window, "About Shatterlab", page, (560, 240))
    page.addLayout(hbox(STRETCH, button("Close", dialog.reject)))
