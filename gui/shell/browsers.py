"""Lists to look things up in: lessons, examples and the glossary."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QWidget

from shatterlab.engine import bundled, labs
from shatterlab.engine.text import glossary, prose
from shatterlab.gui.bench.prose import Passage, Prose
from shatterlab.gui.widgets import dialogs
from shatterlab.gui.widgets.layout import STRETCH, button, hbox, vbox

from .thumbnail import Thumbnail

if TYPE_CHECKING:
    from .window import Window


class Browser(QDialog):
    """Titles on the left, filtered as one types, and the chosen one's text on the right."""

    def __init__(
        self, window: QWidget, title: str, entries: Sequence[tuple[str, str]], first: int = 0,
        verb: str = "", choose: Callable[[int], object] | None = None, picture: QWidget | None = None,
    ) -> None:  # fmt: skip
        super().__init__(window)
        self._entries, self._choose = entries, choose
        self.search, self.titles, self.prose = QLineEdit(placeholderText="Search"), QListWidget(), Prose()
        self.search.setAccessibleName("Search")
        self.titles.setAccessibleName(title)
        self.titles.setWordWrap(True)
        self.titles.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.titles.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.titles.addItems([name for name, _ in entries])
        self.titles.currentRowChanged.connect(self._explain)
        self.titles.setCurrentRow(first)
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
        (self.titles if choose else self.search).setFocus()

    def _explain(self, row: int) -> None:
        name, text = self._entries[row] if row >= 0 else ("", "")
        self.prose.set_passages(Passage((prose.Piece("strong", name),)), Passage(tuple(prose.pieces(text, {}))))

    def _filter(self, typed: str) -> None:
        wanted = typed.casefold().strip()
        found = [row for row, entry in enumerate(self._entries) if wanted in " ".join(entry).casefold()]
        for row in range(self.titles.count()):
            self.titles.setRowHidden(row, row not in found)
        self.titles.setCurrentRow(
            min(found, key=lambda row: wanted not in self._entries[row][0].casefold(), default=-1)
        )

    def _go(self) -> None:
        if self._choose and (row := self.titles.currentRow()) >= 0:
            self.accept()
            self._choose(row)


def show_lessons(window: "Window") -> None:
    listed = bundled.lessons()
    here = next((row for row, each in enumerate(listed) if each.path.stem == window.bench.lab), 0)
    entries = [(f"{labs.TITLES[each.path.stem]}: {each.title}", each.about) for each in listed]
    browser = Browser(
        window, "Lessons", entries, here, "Start", lambda row: window.files.open(listed[row].path, bundled=True)
    )
    for text, action in (("Make your own", window.course.new), ("Open a file…", window.files.choose)):
        extra = button(text, browser.accept)
        extra.clicked.connect(lambda _=False, action=action: action())
        browser.buttons.insertWidget(0, extra)


def show_examples(window: "Window") -> None:
    listed = [(lab, each) for lab in labs.LABS for each in bundled.examples(lab.name)]
    here = next((row for row, (lab, _) in enumerate(listed) if lab.name == window.bench.lab), 0)
    entries = [
        (f"{lab.title}: {each.title}", f"It refutes a common belief: “{each.about}”" if each.about else "")
        for lab, each in listed
    ]
    paths, thumbnail = [each.path for _, each in listed], Thumbnail()
    browser = Browser(
        window, "Examples", entries, here, "Open", lambda row: window.files.open(paths[row], bundled=True), thumbnail
    )
    browser.titles.currentRowChanged.connect(lambda row: thumbnail.show_scene(paths[row] if row >= 0 else None))
    thumbnail.show_scene(paths[here])


def show_glossary(window: "Window") -> None:
    Browser(window, "Glossary", [(term.heading, term.text) for term in glossary.terms()])
