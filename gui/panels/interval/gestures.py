"""What can be done on the stage: moving the target or a guess, and painting the density."""

from typing import Any

import numpy as np

from shatterlab.engine.data.distributions import Density
from shatterlab.engine.labs.interval import edits
from shatterlab.engine.labs.interval.scene import IntervalScene
from shatterlab.engine.scene import Changes
from shatterlab.gui.bench.experiment_panel import Gestures
from shatterlab.gui.bench.panel import Panel
from shatterlab.gui.plotting import Canvas, Plot, Spot


class IntervalGestures(Gestures[IntervalScene]):
    """Makes the stage's spots, and remembers a drag between frames."""

    def __init__(self, panel: Panel[IntervalScene, Any], stage: Plot) -> None:
        super().__init__(panel)
        self._stage = stage
        self._last = 0.0, 0.0  # where the pointer was, in a stroke or a move
        self._grabbed: tuple[float, ...] = ()
        self.drag_hint = ""  # follows a handle's name where the picture can be touched
        self.brush = 0.5  # where the keyboard paints

    def ends(self, field: str, name: str, across: int, up: int | None = None) -> Spot:
        """A handle for one end of the target or the guess, or for the two that meet in a corner."""

        def move(x: float, y: float) -> None:
            self._apply(edits.set_ends(self.scene, field, {across: x} if up is None else {across: x, up: y}))

        def nudge(right: int, upwards: int) -> None:
            ends = getattr(self.scene, field) or ()
            if max(across, up or 0) < len(ends):
                move(ends[across] + right / 100, ends[up or 0] + upwards / 100)

        remove = (lambda: self.edit(guess=None)) if field == "guess" else None
        tip = "Drag to change your guess; Delete removes it" if remove else "Drag to change the target"
        return Spot((field, name), tip, drag=move, nudge=nudge, remove=remove)

    @staticmethod
    def along(handle: Spot) -> Spot:
        """The line that hangs from a handle, which drags as the handle does."""
        return Spot((handle.key, "line"), handle.tip, drag=handle.drag, tab=False)

    def point_at_guess(self) -> Spot:
        """While the target is hidden, a guess with one end goes wherever the pointer does."""
        move = self.ends("guess", "a", 0).drag
        return Spot(("guess", "anywhere"), "Click where you think the target ends", click=move, drag=move, tab=False)

    def whole(self, field: str) -> Spot:
        """Moves the target or the guess without changing its size."""

        def grab(x: float, y: float) -> None:
            self._last, self._grabbed = (x, y), getattr(self.scene, field) or ()

        def move(x: float, y: float) -> None:
            self._apply(edits.shift(field, self._grabbed, self._last, (x, y)))

        return Spot((field, "whole"), f"Drag to move the {field}", press=grab, drag=move, tab=False)

    def offer_brush(self, canvas: Canvas, density: Density) -> None:
        """Let the mouse paint anywhere on `canvas`, whose units are the density's, and the keys at one place."""

        def start(x: float, y: float) -> None:
            self._last = x, y

        def stroke(x: float, y: float) -> None:
            self._apply(edits.paint(self.scene, self._last, (x, y)))
            self._last = x, y

        def nudge(right: int, upwards: int) -> None:
            self.brush = round(min(1, max(0, self.brush + right / 20)), 2)
            if upwards:
                self._apply(edits.lift(self.scene, self.brush, upwards / 5))
            self._stage.redraw()

        canvas.hotspot(Spot("paint", "Draw here to paint your own density", press=start, drag=stroke, tab=False))
        height = float(density.height(np.array(self.brush)))
        canvas.handle(self.brush, height, Spot("brush", nudge=nudge), radius=12)
        if self._stage.hasFocus() and self._stage.selected == "brush":
            canvas.label(self.brush, height, "brush: Up and Down paint", "accent", gap=16)

    def _apply(self, changes: Changes) -> None:
        if changes:
            self.edit(**changes)
