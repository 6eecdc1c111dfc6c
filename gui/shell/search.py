"""The one search, and going to what it finds. The examples and the glossary are the same list, kept to one kind."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from PySide6.QtWidgets import QWidget

from shatterlab.engine import labs
from shatterlab.engine.exercises import catalog
from shatterlab.engine.search import sources
from shatterlab.engine.search.entry import SearchEntry
from shatterlab.engine.search.index import Index
from shatterlab.engine.text import glossary
from shatterlab.gui.bench import explain
from shatterlab.gui.bench.prose import Passage
from shatterlab.gui.widgets.notice import Notice

from .browsers import Browser, BrowserEntry
from .files import Files
from .menus import Menus
from .search_index import IndexLoader
from .thumbnail import Thumbnail
from .workspace import Workspace


class SearchDialog(Browser):
    """Lists `first` until something is typed, and then what `find` gives."""

    def __init__(
        self, window: QWidget, title: str, first: Sequence[SearchEntry], find: Callable[[str], Sequence[SearchEntry]],
        row: int = 0, verb: str = "", go: Callable[[SearchEntry], object] | None = None, waiting: bool = False,
    ) -> None:  # fmt: skip
        self.found, self._first, self._find, self._thumbnail = first, first, find, Thumbnail()
        self.waiting, self._go_asked = waiting, False
        choose = (lambda row: go(self.found[row])) if go else None
        super().__init__(window, title, _rows(first), row, verb, choose, self._thumbnail if go else None)

    def stop_waiting(self) -> None:
        """The whole index is there. An Enter that came before it is obeyed now."""
        self.waiting = False
        if not self.isVisible():
            return
        if self.search.text():
            self._filter(self.search.text())
        else:
            self._explain(self.titles.currentRow())
        if self._go_asked:
            self._go()

    def _filter(self, typed: str) -> None:
        self._go_asked &= not self.waiting
        self.found = self._find(typed) if typed.strip() else self._first
        self.set_entries(_rows(self.found))

    def _explain(self, row: int) -> None:
        super()._explain(row)
        if row < 0 and self.waiting:
            self.prose.set_passages(Passage.of("Searching…", "muted"))
        entry = self.found[row] if row >= 0 and not self.waiting else None
        if entry and entry.kind == "example":
            self._thumbnail.show_scene(entry.path)
        elif entry and (entry.changes or entry.kind in ("lab", "chart")):
            self._thumbnail.show_scene(entry.scene, entry.name or None)
        else:
            self._thumbnail.show_scene(None)

    def _go(self) -> None:
        self._go_asked = self.waiting and bool(self.search.text())
        if not self._go_asked:
            super()._go()


def _rows(entries: Sequence[SearchEntry]) -> list[BrowserEntry]:
    return [BrowserEntry(each.title, each.about, each.place) for each in entries]


@dataclass(frozen=True)
class Search:
    window: QWidget
    menus: Menus
    workspace: Workspace
    files: Files
    notice: Notice

    @cached_property
    def loader(self) -> IndexLoader:
        loader = IndexLoader(self.menus.places, self.window)
        loader.runner.failed.connect(self.notice.warn)
        return loader

    def show(self) -> None:
        loader = self.loader
        dialog = SearchDialog(
            self.window,
            "Search",
            sources.of_labs(),
            lambda typed: loader.index.find(typed),
            verb="Go",
            go=self.go,
            waiting=not loader.complete,
        )
        dialog.search.setPlaceholderText("A topic, class, bound, chart, term or command")
        loader.loaded.connect(dialog.stop_waiting)

    def show_examples(self) -> None:
        examples = list(sources.of_examples())
        here = next(row for row, each in enumerate(examples) if each.lab == self.workspace.lab_stack.bench.lab)
        SearchDialog(self.window, "Examples", examples, Index(examples).find, here, "Open", self.go)

    def show_glossary(self, at: SearchEntry | None = None) -> None:
        terms = sources.of_terms(glossary.terms())
        row = [(each.title, each.lab) for each in terms].index((at.title, at.lab)) if at else 0
        SearchDialog(self.window, "Glossary", terms, Index(terms).find, row)

    def show_terms(self, words: str, around: QWidget) -> None:
        terms = sources.of_terms(explain.terms_in(words, around) or glossary.terms())
        SearchDialog(self.window, "The terms on show", terms, Index(terms).find)

    def go(self, entry: SearchEntry) -> None:
        if entry.kind == "command":
            self._give(entry.name)
        elif entry.kind == "term":
            self.show_glossary(entry)
        elif entry.kind == "exercise":
            self._practise(entry.name)
        elif entry.path:
            self.files.open(entry.path, bundled=True, step=entry.step)
        elif entry.kind == "lab" and entry.lab:
            self.workspace.show_lab(entry.lab)
        else:
            self._set_up(entry)

    def _give(self, command: str) -> None:
        if (action := self.menus.actions[command]).isEnabled():
            action.trigger()
        else:
            self.notice.inform(f"“{command}” needs something that is not on show now, such as a lesson or a lab.")

    def _practise(self, name: str) -> None:
        if self.workspace.open_lesson.editing:
            self.workspace.open_lesson.close(partial(self._practise, name))
            return
        self.workspace.practise()
        assert self.workspace.practice
        self.workspace.practice.choose(catalog.find(name))

    def _set_up(self, entry: SearchEntry) -> None:
        """On the user's own points where it can be. Otherwise it is other work, and unsaved work is asked about."""
        assert entry.lab
        bench = self.workspace.show_lab(entry.lab)
        bench.finish_typing()
        document, enlarge = bench.document, partial(bench.go_to, None, enlarge=entry.name or None)
        untouched = document.scene == labs.opening_scene(entry.lab) and not document.origin
        scene = entry.scene() if untouched else entry.applied_to(document.scene)
        if scene is None or not bench.isEnabled():  # a lab is disabled while recovered work is on its way
            self.workspace.offer(entry.scene(), then=enlarge)
            return
        if document.modified or document.origin:
            document.replace(scene)
        else:
            document.load(scene)  # only looking at things leaves nothing to save
        enlarge()
