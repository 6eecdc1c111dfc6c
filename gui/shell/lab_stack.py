"""The user's own labs: one on show with its controls, and perhaps a pinned scene beside it."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from shatterlab.engine import labs, scenefile
from shatterlab.engine.scene import Scene
from shatterlab.engine.text import prose
from shatterlab.gui import panels
from shatterlab.gui.bench import runner
from shatterlab.gui.bench.workbench import Workbench
from shatterlab.gui.controls.column import WIDTH
from shatterlab.gui.widgets import drafts
from shatterlab.gui.widgets.layout import hbox, side_sheet, vbox
from shatterlab.gui.widgets.theme import look

from .recovery import Contents, DocumentState, Recovery


class LabStack(QWidget):
    """A workbench for each lab that has been opened, of which one is on show."""

    bench_made = Signal(object)
    changed = Signal()

    def __init__(self, recovery: Recovery, places: dict[str, DocumentState]) -> None:
        super().__init__()
        self._recovery, self._places = recovery, dict(places)
        self.benches: dict[str, Workbench] = {}
        self.pinned: Workbench | None = None
        self._reopening: set[str] = set()
        self._stack, self._controls = QStackedWidget(), QStackedWidget()
        self.side = side_sheet(vbox(self._controls))
        self._row = hbox(self._stack, self.side, gap=0, grow=self._stack)
        self.setLayout(self._row)
        self._rescale()
        look.changed.connect(self._rescale)

    @property
    def bench(self) -> Workbench:
        bench = self._stack.currentWidget()
        assert isinstance(bench, Workbench)
        return bench

    def show_lab(self, lab: str) -> Workbench:
        if lab not in self.benches:
            self._reopen(lab)
        bench = self.benches[lab]
        if self.bench is not bench:
            self.unpin()
            self.bench.set_aside()
            runner.release_free_memory()
        bench.resume()
        self._stack.setCurrentWidget(bench)
        self._controls.setCurrentWidget(bench.controls)
        self.changed.emit()
        bench.setFocus()
        return bench

    def contents(self) -> tuple[Contents, dict[str, DocumentState]]:
        """What the recovery copy should hold."""
        opened = {lab: bench for lab, bench in self.benches.items() if lab not in self._reopening}
        for lab, bench in opened.items():
            self._places[lab] = DocumentState.of(bench.document.origin, bench.document.modified, bench.bookmark)
        return {lab: bench.document.scene for lab, bench in opened.items()}, dict(self._places)

    def toggle_pin(self) -> None:
        """Keep the present scene in sight, beside whatever is made of it. Both show one chart, on the same axes."""
        bench = self.bench
        if self.pinned:
            self.unpin()
        elif bench.result:
            self.pinned = pinned = Workbench(bench.document.scene, panels.find(bench.lab))
            pinned.controls.setParent(pinned)
            pinned.controls.hide()
            pinned.view.share_axes(bench.view)
            bench.view.share_axes(pinned.view)
            pinned.view.show_hints(False)
            pinned.go_to(bench.bookmark)
            pinned.runner.finished.connect(self._compare)
            self._row.insertWidget(0, pinned, 1)
            self._compare()
        self.changed.emit()

    def unpin(self) -> None:
        if pinned := self.pinned:
            self.pinned = None
            pinned.set_aside()
            pinned.view.share_axes(None)
            pinned.hide()
            pinned.deleteLater()
            self.bench.view.share_axes(None)
            self.bench.view.head("")
            self.bench.panel.enlarge(None)
            self.changed.emit()

    def _compare(self) -> None:
        if (pinned := self.pinned) is None:
            return
        bench = self.bench
        if bench.panel.enlarged is None and (charts := bench.panel.available()):
            bench.panel.enlarge(next(iter(charts.values())))
        if (chart := bench.panel.enlarged_chart) != pinned.panel.enlarged_chart:
            pinned.panel.enlarge(pinned.panel.available().get(chart or ""))
        if pinned.panel.concealed != bench.panel.concealed:
            pinned.view.conceal(bench.panel.concealed)
        then, now = pinned.document.scene, bench.document.scene
        names = [name for name in type(now).model_fields if name in now.differences(then)]
        pinned.view.head(f"Pinned: {_values(then, names)}" if names else "Pinned")
        bench.view.head(f"Now: {_values(now, names)}" if names else "Now change something")

    def _reopen(self, lab: str) -> None:
        """A large recovered scene arrives later. Until then its lab is on show, and cannot be touched."""
        self._reopening.add(lab)
        self._recovery.read(lab, lambda fields: scenefile.parse({**fields, "lab": lab}), partial(self._take, lab))
        if lab in self._reopening:
            self._adopt(labs.opening_scene(lab)).set_waiting(True)

    def _take(self, lab: str, scene: Scene | None) -> None:
        place = self._places.get(lab, DocumentState())
        self._reopening.discard(lab)
        bench = self.benches.get(lab) or self._adopt(scene or labs.opening_scene(lab))
        bench.set_waiting(False)
        if scene:
            if bench.document.scene is not scene:
                touched = bench.document.history.count()
                bench.document.load(scene)
                if not touched:
                    bench.document.history.clear()
            bench.document.mark_stored(None if place.modified else scene, place.origin)
            bench.go_to(place.position)

    def _adopt(self, scene: Scene) -> Workbench:
        bench = self.benches[scene.lab] = Workbench(scene, panels.find(scene.lab))
        for part in (bench, bench.controls):
            drafts.set_scope(part, scene.lab)
        self._stack.addWidget(bench)
        self._controls.addWidget(bench.controls)
        bench.panel.changed.connect(self._compare)
        bench.runner.finished.connect(self._compare)
        self.bench_made.emit(bench)
        return bench

    def _rescale(self) -> None:
        self.side.setFixedWidth(look.px(WIDTH))


def _values(scene: Scene, names: list[str]) -> str:
    """The first few of these fields, as their controls name them."""

    def written(name: str) -> str:
        value, hints, title = getattr(scene, name), scene.hints(name), type(scene).model_fields[name].title or name
        if "options" in hints:
            return str(hints["options"][value])
        if not isinstance(value, int | float):
            return f"its own {title.lower()}"
        quoted = "{{value:percent}}" if hints.get("percent") else "{{value}}"
        return f"{title} = {prose.plain(quoted, {'value': value})}"

    text = ", ".join(map(written, names[:2]))
    return f"{text}, …" if len(names) > 2 else text
