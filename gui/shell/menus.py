"""Every command of the window, with its keys. The menus and the list of keys both come from here."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu

from shatterlab.engine.labs import LABS
from shatterlab.gui.widgets.theme import THEMES

from . import browsers, keys

if TYPE_CHECKING:
    from .window import Window


class Menus:
    def __init__(self, window: "Window") -> None:
        self._window = window
        self.actions: dict[str, QAction] = {}
        # Keys that a focused control may want are not shortcuts: the window gets them if nothing else does.
        self.spare_keys: dict[int, QAction] = {}
        self._keys: dict[str, list[tuple[str, str]]] = {}
        self._states: list[Callable[[], object]] = []
        self._file()
        self._edit()
        self._lab()
        self._view()
        self._lesson()
        menu = self._menu("&Help")
        self._add(menu, "&Keys", self._show_keys, "?", "F1")
        self._add(menu, "&Glossary", partial(browsers.show_glossary, window), "Ctrl+G")

    def refresh(self) -> None:
        for state in self._states:
            state()

    def _file(self) -> None:
        window, menu = self._window, self._menu("&File")
        self._add(menu, "&Open…", window.files.choose, "Ctrl+O")
        self._add(menu, "Open a &table…", window.files.choose_table, "Ctrl+T")
        self._add(menu, "Open an e&xample…", partial(browsers.show_examples, window), "Ctrl+Shift+O")
        self._listing(menu, "Open &recent", self._list_recent)
        menu.addSeparator()
        self._add(menu, "&Save", window.save, "Ctrl+S")
        self._add(menu, "Save &as…", partial(window.save, rename=True), "Ctrl+Shift+S")
        menu.addSeparator()
        self._add(menu, "&Export a picture or animation…", window.exporter.ask, "Ctrl+E")
        self._add(menu, "Export the &numbers…", window.exporter.numbers, "Ctrl+Shift+E")
        menu.addSeparator()
        self._add(menu, "&Quit", window.close, "Ctrl+Q")

    def _edit(self) -> None:
        window, menu = self._window, self._menu("&Edit")
        undo = self._add(menu, "&Undo", lambda: window.bench.document.history.undo(), "Ctrl+Z")
        redo = self._add(menu, "&Redo", lambda: window.bench.document.history.redo(), "Ctrl+Shift+Z", "Ctrl+Y")
        self._states.append(lambda: undo.setEnabled(window.bench.document.history.canUndo()))
        self._states.append(lambda: redo.setEnabled(window.bench.document.history.canRedo()))
        menu.addSeparator()
        self._add(menu, "&Copy the picture", window.exporter.copy, "Ctrl+C")
        self._add(
            menu, "&Paste a table", lambda: window.files.receive(QGuiApplication.clipboard().mimeData()), "Ctrl+V"
        )
        menu.addSeparator()
        reseed = self._add(menu, "&New seed", lambda: window.bench.reseed(), "N")
        self._states.append(lambda: reseed.setEnabled(window.bench.panel.seeded))
        self._add(menu, "Reset this &lab", lambda: window.bench.reset(), "Ctrl+R")

    def _lab(self) -> None:
        window, menu = self._window, self._menu("&Lab")
        for number, lab in enumerate(LABS, 1):
            self._add(menu, lab.title, partial(window.visit, lab.name), f"Ctrl+{number}")
        self._keys["Lab"] = [(f"Ctrl+1 to Ctrl+{len(LABS)}", "Go to a lab")]
        menu.addSeparator()
        self._add(menu, "&Play or pause", lambda: window.bench.playhead.toggle(), spare="Space")
        self._add(menu, "Step &forward", lambda: window.bench.playhead.forward(), spare="Right")
        self._add(menu, "Step &back", lambda: window.bench.playhead.back(), spare="Left")
        self._add(menu, "To the &start", lambda: window.bench.playhead.seek(0), spare="Home")
        self._add(menu, "To the &end", lambda: window.bench.playhead.seek(window.bench.playhead.steps), spare="End")
        self._add(menu, "&Next, in a lab or a lesson", partial(window.click, True), "PgDown")
        self._add(menu, "Pre&vious", partial(window.click, False), "PgUp")

    def _view(self) -> None:
        window, menu = self._window, self._menu("&View")
        presenter, preferences = window.presenter, window.preferences
        self._add(menu, "&Present", presenter.toggle, "F5", "Shift+F5", on=lambda: presenter.presenting)
        self._listing(menu, "Present &on", self._list_screens)
        self._add(menu, "Show the &controls", presenter.toggle_controls, "C", on=lambda: presenter.controls_wanted)
        self._add(menu, "&Hide the answer", window.toggle_answer, "H", on=lambda: window.bench.panel.concealed)
        self._add(menu, "&Enlarge the next chart", lambda: window.bench.panel.enlarge_next(), "E")
        self._add(menu, "&Spotlight", presenter.spotlight.toggle, "S")
        self._add(menu, "&Blank the screen", presenter.blank.toggle, "B", ".")
        self._add(menu, "&Leave the spotlight, chart or presenting", presenter.escape, spare="Esc")
        menu.addSeparator()
        self._add(menu, "Lar&ger", partial(presenter.zoom, 1), "Ctrl++", "Ctrl+=")
        self._add(menu, "Sm&aller", partial(presenter.zoom, -1), "Ctrl+-")
        self._add(menu, "&Usual size", partial(presenter.zoom, 0), "Ctrl+0")
        menu.addSeparator()
        for number, theme in enumerate(THEMES, 1):
            title, chosen = f"{theme.capitalize()} theme", partial(self._theme_is, theme)
            self._add(menu, title, partial(preferences.change, theme=theme), f"Alt+{number}", on=chosen)
        self._add(
            menu, "&Motion", lambda: preferences.change(motion=not preferences.now.motion), "Ctrl+Shift+M",
            on=lambda: preferences.now.motion,
        )  # fmt: skip

    def _lesson(self) -> None:
        window, menu, course = self._window, self._menu("Le&sson"), self._window.course
        self._add(menu, "&Lessons…", partial(browsers.show_lessons, window), "Ctrl+L")
        self._add(menu, "&New lesson", course.new, "Ctrl+Shift+N")
        self._add(menu, "&Add this scene as a step", window.add_step, "Ctrl+Return")
        need_one = (
            self._add(
                menu,
                "&Edit this lesson",
                lambda: course.set_editing(not course.editing),
                "F2",
                on=lambda: course.editing,
            ),
            self._add(menu, "Save the lesson a&s…", partial(course.save, rename=True)),
            self._add(menu, "Export a &handout…", partial(window.exporter.handout, answers=False)),
            self._add(menu, "Export a handout &with answers…", partial(window.exporter.handout, answers=True)),
            self._add(menu, "&Close the lesson", course.close, "Ctrl+W"),
        )
        self._states += [partial(self._enable_with_lesson, action) for action in need_one]

    def _enable_with_lesson(self, action: QAction) -> None:
        action.setEnabled(self._window.course.lesson is not None)

    def _theme_is(self, theme: str) -> bool:
        return self._window.preferences.now.theme == theme

    def _menu(self, title: str) -> QMenu:
        menu = QMenu(title, self._window)
        self._window.menuBar().addMenu(menu)
        return menu

    def _add(
        self, menu: QMenu, title: str, run: Callable[[], object], *shortcuts: str, spare: str = "",
        on: Callable[[], bool] | None = None,
    ) -> QAction:  # fmt: skip
        name = title.replace("&", "").removesuffix("…")
        action = self.actions[name] = QAction(f"{title}\t{spare}" if spare else title, self._window)
        action.setShortcuts([QKeySequence(key) for key in shortcuts])
        action.triggered.connect(lambda: run())
        menu.addAction(action)
        self._window.addAction(action)  # so that the keys work while the menu bar is folded away
        if spare:
            self.spare_keys[QKeySequence(spare)[0].key()] = action  # type: ignore[index]
        if on:
            action.setCheckable(True)
            action.triggered.connect(self._window.refresh)
            self._states.append(lambda: action.setChecked(on()))
        if shortcuts or spare:
            native = QKeySequence.SequenceFormat.NativeText
            shown = (QKeySequence(key).toString(native) for key in shortcuts or (spare,))
            self._keys.setdefault(menu.title().replace("&", ""), []).append((" or ".join(shown), name))
        return action

    def _listing(self, menu: QMenu, title: str, fill: Callable[[QMenu], None]) -> None:
        listing = QMenu(title, menu)
        menu.addMenu(listing)

        def refill() -> None:
            listing.clear()
            fill(listing)

        listing.aboutToShow.connect(refill)

    def _list_recent(self, menu: QMenu) -> None:
        for name in self._window.preferences.now.recent:
            menu.addAction(name.replace("&", "&&"), partial(self._window.files.open, Path(name)))
        if menu.isEmpty():
            menu.addAction("No files yet").setEnabled(False)

    def _list_screens(self, menu: QMenu) -> None:
        preferences = self._window.preferences
        screens = {s.name(): f"{s.name()} ({s.size().width()}×{s.size().height()})" for s in QGuiApplication.screens()}
        for name, title in {**screens, "": "The window's screen"}.items():
            action = menu.addAction(title, partial(preferences.change, screen=name))
            action.setCheckable(True)
            action.setChecked(name == (preferences.now.screen if preferences.now.screen in screens else ""))

    def _show_keys(self) -> None:
        groups = [(name, self._keys[name]) for name in ("Lab", "View")]
        others = [group for group in self._keys.items() if group not in groups]
        keys.show(self._window, [*groups, keys.IN_A_PICTURE, *others])
