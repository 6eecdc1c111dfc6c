"""The labs that a live slide shows. A lesson has its own, so the user's scenes stay as they are."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, QSignalBlocker, Signal

from shatterlab.engine.lessons import beats
from shatterlab.engine.lessons.sentences import SceneState
from shatterlab.engine.scene import Scene
from shatterlab.gui import panels
from shatterlab.gui.bench.workbench import Run, Workbench

from .slide import Slide


class SlideBenches(QObject):
    """One workbench for each lab and side of the slide serves every step. Loading scenes emits nothing but `made`."""

    made = Signal(object)
    edited = Signal(object)  # with the workbench whose scene the user has changed
    drawn = Signal()
    failed = Signal()

    def __init__(self, slide: Slide, run: Run) -> None:
        super().__init__(slide)
        self._slide, self._run = slide, run
        self.shown: list[Workbench] = []
        self._all: dict[tuple[str, int], Workbench] = {}
        self._stale: set[Workbench] = set()  # they still hold the picture of another step
        self._reloaded: set[Workbench] = set()  # they may still hold the result of another press

    @property
    def scenes(self) -> tuple[Scene, ...]:
        return tuple(bench.document.scene for bench in self.shown)

    @property
    def player_steps(self) -> int:
        result = self.shown[0].result if self.shown and self.shown[0] not in self._stale else None
        return result.steps if result and result.progress == 1 else beats.END

    @property
    def computing(self) -> bool:
        return any(bench.runner.busy and not _has_settled_result(bench) for bench in self.shown)

    @property
    def settled(self) -> bool:
        return all(map(_has_settled_result, self.shown))

    @property
    def animating(self) -> bool:
        return any(bench.animating for bench in self.shown)

    def states(self) -> list[SceneState]:
        """A result that is left from another step or press does not count."""
        return [
            SceneState(bench.document.scene)
            if bench.result is None or bench in self._stale | self._reloaded or not bench.result.settled
            else SceneState(bench.result.scene, bench.result, bench.playhead.step)
            for bench in self.shown
        ]

    def build(self, scenes: Iterable[Scene]) -> list[Workbench]:
        """The workbenches for these scenes. One that is new stays hidden until it is loaded."""
        return [self._bench(scene, side) for side, scene in enumerate(scenes)]

    def load(self, scenes: tuple[Scene, ...], new_step: bool) -> bool:
        """Show these scenes, with no undo. Returns whether any differs from the one that its workbench held."""
        benches, loaded = self.build(scenes), False
        with QSignalBlocker(self):
            for bench in set(self.shown).difference(benches):
                self._slide.show_step(None, (), ())
                bench.set_aside()
                bench.hide()
                bench.controls.hide()
            self.shown = benches
            for bench, other, scene in zip(benches, benches[::-1], scenes, strict=True):
                if differs := bench.document.scene != scene:
                    bench.document.load(scene)
                    self._reloaded.add(bench)
                if differs or new_step:
                    bench.document.history.clear()
                    bench.panel.deselect()
                if new_step and not bench.current:
                    self._stale.add(bench)
                loaded |= differs
                bench.view.share_axes(other.view if other is not bench else None)
                bench.view.setVisible(bench not in self._stale)
                bench.resume()
                bench.show()
        return loaded

    def replace(self, scenes: tuple[Scene, ...], concealed: bool) -> None:
        """Give the labs on show other scenes, as an edit that can be undone."""
        with QSignalBlocker(self):
            for bench, scene in zip(self.shown, scenes, strict=True):
                if bench.document.scene != scene:
                    bench.document.replace(scene)
                    self._reloaded.add(bench)
                bench.panel.deselect()
                bench.view.conceal(concealed)

    def _bench(self, scene: Scene, side: int) -> Workbench:
        if (scene.lab, side) not in self._all:
            bench = self._all[scene.lab, side] = Workbench(scene, panels.find(scene.lab), self._run)
            for part in (bench, bench.controls):
                part.setParent(self._slide)
                part.hide()
            bench.view.show_hints(False)
            bench.document.changed.connect(lambda: self.edited.emit(bench))
            bench.view.drawn.connect(self._show_fresh_pictures)
            bench.runner.failed.connect(self.failed)
            bench.controls.rearranged.connect(self._slide.arrange)
            self.made.emit(bench)
        return self._all[scene.lab, side]

    def _show_fresh_pictures(self) -> None:
        for bench in [bench for bench in self._stale if bench.current]:
            self._stale.discard(bench)
            bench.view.show()
        self._reloaded = {bench for bench in self._reloaded if not bench.current}
        self.drawn.emit()


def _has_settled_result(bench: Workbench) -> bool:
    return bench.current and bench.result is not None and bench.result.settled
