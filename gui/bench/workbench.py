"""One open lab: its document, the runner that computes it, its view, player and controls."""

import random
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from shatterlab.engine import labs
from shatterlab.engine.lab import Caption, Result
from shatterlab.engine.lessons.beats import Staging
from shatterlab.engine.scene import Scene
from shatterlab.gui.controls.column import ControlColumn
from shatterlab.gui.controls.kinds import Button, Control, Number, for_field
from shatterlab.gui.widgets.layout import vbox
from shatterlab.gui.widgets.theme import look

from .document import Document
from .panel import Controls, Panel
from .player import Player
from .playhead import Playhead
from .runner import Runner
from .view import LabView

MARGIN = 20, 12
LONG_WORK = 250  # milliseconds before progress is shown

Run = Callable[[Scene, Result[Any] | None], Iterable[Result[Any]]]


class Cue(NamedTuple):
    """How to show a scene: where the player stands, whether it runs and how far, and what is enlarged."""

    position: int | None = None
    play: bool = False
    until: int | None = None
    enlarge: str | None = None


class Workbench(QWidget):
    """The window gives `controls` a place of their own."""

    stopped = Signal()  # the player has come to rest
    warned = Signal(str)

    def __init__(self, scene: Scene, panel: type[Panel[Any, Any]], run: Run = labs.run) -> None:
        super().__init__()
        self.lab, self._run = scene.lab, run
        self.document, self.playhead, self.runner = Document(scene, self), Playhead(self), Runner(self)
        self.view = LabView(panel, self.document, self.playhead, interactive=True)
        self.panel = self.view.panel
        self.player, self.controls = Player(self.playhead), ControlColumn()
        self._box = vbox(self.view, self.player, gap=10, margin=MARGIN, grow=self.view)
        self.setLayout(self._box)
        self.progress = QProgressBar(self, textVisible=False, minimum=-50, maximum=1000)  # an empty bar is invisible
        self.progress.hide()
        self.progress.setAccessibleName("Progress")
        self._slow = QTimer(self, singleShot=True, interval=LONG_WORK)
        self._cue: Cue | None = None  # waits for the newest scene's first result
        self._interrupted = False
        self._follows_scene = False  # the next results say where the player stands
        self.view.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocusProxy(self.view)

        self.document.changed.connect(self._scene_changed)
        self.document.refused.connect(self.warned)
        self.runner.produced.connect(self._show_result)
        self.runner.failed.connect(self.warned)
        self.runner.finished.connect(self._end_progress)
        self._slow.timeout.connect(self.progress.show)
        self.view.drawn.connect(self._show_position)
        self.panel.changed.connect(self._list_controls)
        self.controls.used.connect(self._list_controls)
        self.controls.dragging.connect(self.document.set_dragging)
        self.controls.refused.connect(self.warned)
        self._compute()

    @property
    def result(self) -> Result[Any] | None:
        return self.view.result

    @property
    def current(self) -> bool:
        """Whether the picture is of the newest scene."""
        return self.result is not None and self.result.scene is self.document.scene

    @property
    def bookmark(self) -> int | None:
        return self._cue.position if self._cue else self.playhead.bookmark

    @property
    def animating(self) -> bool:
        """Whether the player is on its way somewhere, or will be once the picture is there."""
        return self._cue.play if self._cue else self.playhead.moving

    def stage(self, staging: Staging | None) -> None:
        """Show only what a slide names. None is the whole lab."""
        self._box.set_margin((0, 0) if staging else MARGIN)
        self.player.setVisible(staging is None or staging.shows("player"))
        self.view.stage(staging)

    def set_waiting(self, waiting: bool) -> None:
        """While its scene is still being read, the lab cannot be touched."""
        self.setEnabled(not waiting)
        self.controls.setEnabled(not waiting)
        self.view.head("Reopening your work…" if waiting else "")

    def finish_typing(self) -> bool:
        """Take a value that is still being typed. False if it is refused."""
        refusals: list[str] = []
        hearing = self.warned.connect(lambda text: refusals.append(text))
        self.controls.finish_typing()
        self.panel.finish_typing()
        QObject.disconnect(hearing)
        return not refusals

    def go_to(
        self, position: int | None, play: bool = False, until: int | None = None, enlarge: str | None = None
    ) -> None:
        """Cue the newest scene, as soon as it has a result."""
        self.playhead.pause()
        self._cue = Cue(position, play, until, enlarge)
        if self.current:
            self._take_cue()

    def _take_cue(self) -> None:
        cue, self._cue = self._cue, None
        if cue:
            self.playhead.seek(cue.position)
            if not self.panel.bare:
                self.panel.enlarge(self.panel.available().get(cue.enlarge) if cue.enlarge else None)
            self.view.refit()
            if cue.play:
                self.playhead.play(self.playhead.wanted, cue.until)

    def set_aside(self) -> None:
        """A lab out of sight neither plays nor computes, which would slow the one on show."""
        self.playhead.pause()
        self._interrupted |= self.runner.busy
        self.runner.cancel()

    def resume(self) -> None:
        if self._interrupted:
            self._compute()

    def reset(self) -> None:
        self.document.replace(labs.opening_scene(self.lab))
        self.go_to(None)

    def reseed(self) -> None:
        self.panel.edit(seed=random.choice([n for n in range(1, 1000) if n != self.document.scene.seed]))

    def _scene_changed(self, replaced: Scene) -> None:
        # A picture's own spots expect to run ahead of it. Any other change may leave them without a meaning.
        if not any(plot.acting for plot in self.panel.plots):
            for plot in self.panel.plots:
                plot.outdate()
        self._follows_scene |= not self.panel.keeps_position(replaced, self.document.scene)
        self._compute()

    def _compute(self) -> None:
        self._interrupted = False
        self.runner.start(partial(self._run, self.document.scene, self.result), self.panel.hesitation())
        self._end_progress()
        self.progress.setValue(0)
        self._slow.start()
        self._list_controls()

    def _show_result(self, result: Result[Any]) -> None:
        first = self.result is None or self.result.scene is not result.scene
        newest = result.scene is self.document.scene
        if self._follows_scene:
            self.playhead.release()
            self._follows_scene = not newest
        self.view.show_result(result)
        if newest:
            self._take_cue()
            for plot in self.panel.plots:
                plot.renew()
        self.progress.setValue(round(1000 * result.progress))
        if newest and (first or result.progress == 1):
            self._list_controls()

    def _end_progress(self) -> None:
        self._slow.stop()
        self.progress.hide()

    def _show_position(self, caption: Caption) -> None:
        self.player.show_position(caption.position)
        if not self.playhead.moving:
            self.stopped.emit()

    def _list_controls(self) -> None:
        scene, edit = self.document.scene, self.panel.edit

        def made(items: Controls) -> list[Control]:
            return [for_field(scene, item, edit) if isinstance(item, str) else item for item in items]

        foot = self._seed_controls() if self.panel.seeded else []
        self.controls.offer(made(self.panel.controls(scene)), made(self.panel.more_controls(scene)), foot)

    def _seed_controls(self) -> list[Control]:
        help = Scene.model_fields["seed"].description or ""
        return [
            Number("seed", "Seed", help, self.document.scene.seed, lambda seed: self.panel.edit(seed=seed)),
            Button("reseed", "New seed", "Draw everything that is random afresh (N).", self.reseed),
        ]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.progress.setGeometry(0, 0, self.width(), look.px(5))
