"""Computing the slides that come next while the one on show is at rest, so that a press does not wait for them."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from shatterlab.engine import labs
from shatterlab.engine.lab import Result
from shatterlab.engine.scene import Scene
from shatterlab.gui import panels
from shatterlab.gui.bench.runner import Runner

from .computed_slide import ComputedSlide, ResumableRun, RunOf, SlideRequest, compute_slide

REST = 200  # milliseconds for which the slide on show must have been still


class Lookahead(QObject):
    """Holds the runs of the last, the present and the coming scenes only, so memory does not grow with a lesson."""

    computed = Signal(object)  # with the ComputedSlide

    def __init__(
        self, parent: QObject, coming: Callable[[], list[SlideRequest]], must_wait: Callable[[], bool]
    ) -> None:
        super().__init__(parent)
        self._coming, self._must_wait = coming, must_wait
        self._last: tuple[ResumableRun, ...] = ()
        self._present: tuple[ResumableRun, ...] = ()
        self._ahead: tuple[ResumableRun, ...] = ()
        self._waiting: list[SlideRequest] = []
        self._timer = QTimer(self, singleShot=True, interval=REST)
        self._timer.timeout.connect(self._begin)
        self._runner = Runner(self)
        self._runner.produced.connect(self._pass_on)
        self._runner.finished.connect(self._compute_next)  # a slide that fails says why when it is shown

    def turn_to(self, scenes: tuple[Scene, ...]) -> tuple[Scene, ...]:
        """Returns the equal scenes that `run` has results for, since a workbench knows its own results by identity."""
        if (runs := tuple(map(self.run_of, scenes))) != self._present:
            self._last, self._present = self._present, runs
        self.postpone()
        return tuple(run.scene for run in runs)

    def postpone(self) -> None:
        """Leave the processor to the slide on show. What has been computed so far is kept."""
        self._runner.cancel()
        self._timer.start()

    def stop(self) -> None:
        self._runner.cancel()
        self._timer.stop()
        self._last = self._present = self._ahead = ()

    def run_of(self, scene: Scene) -> ResumableRun:
        held = (*self._present, *self._ahead, *self._last)
        return next((run for run in held if run.scene == scene), None) or ResumableRun(scene)

    def run(self, scene: Scene, earlier: Result[Any] | None) -> Iterable[Result[Any]]:
        """As `labs.run`, but from where the work done ahead has got to."""
        run = self.run_of(scene)
        return run.results(earlier) if run.scene is scene else labs.run(scene, earlier)

    def _begin(self) -> None:
        if self._must_wait():
            self._timer.start()
            return
        self._waiting = self._coming()
        self._ahead = tuple(map(self.run_of, {scene for request in self._waiting for scene in request.scenes}))
        self._compute_next()

    def _compute_next(self) -> None:
        if self._waiting:
            self._runner.start(partial(_compute, self._waiting.pop(0), self.run_of))

    def _pass_on(self, computed: ComputedSlide | None) -> None:
        if computed:
            self.computed.emit(computed)


def _compute(request: SlideRequest, run_of: RunOf) -> Iterator[ComputedSlide | None]:
    if scene := request.place.step.scene:
        panels.find(scene.lab)  # which imports it
    return compute_slide(request, run_of)
