"""A position in a computed result, and its movement through time."""

import math
import time
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from shatterlab.engine.lab import Result
from shatterlab.gui.widgets.theme import look

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 16.0)
LONGEST_STEP = 0.7  # seconds


class Playhead(QObject):
    """A position between two whole steps is the animation towards the later one."""

    moved = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.speed = 1.0
        self._result: Result[Any] | None = None
        # None follows the result's opening step. It may lie beyond a result that is still growing.
        self._wanted: float | None = None
        self._goal: float | None = None
        self.playing = False  # as against standing, or animating a single step
        self._ticked = 0.0
        self._timer = QTimer(self, interval=16, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def steps(self) -> int:
        return self._result.steps if self._result else 0

    @property
    def position(self) -> float:
        if self._result is None:
            return 0
        position = min(self._result.opening_step if self._wanted is None else self._wanted, self.steps)
        return position if look.motion else math.ceil(position)

    @property
    def step(self) -> int:
        return math.ceil(self.position)

    @property
    def moving(self) -> bool:
        return self._goal is not None

    @property
    def bookmark(self) -> int | None:
        """What to give `seek` to come back here."""
        return None if self._wanted is None else math.ceil(self.wanted)

    @property
    def wanted(self) -> float:
        """The position, or one beyond it that a growing result has not reached yet."""
        growing = self._result is None or self._result.progress < 1
        return self._wanted if growing and self._wanted is not None and self._wanted < math.inf else self.position

    def release(self) -> None:
        """Stop, and let the next result say where to stand."""
        self._wanted, self._goal, self.playing = None, None, False
        self._timer.stop()

    def follow(self, result: Result[Any]) -> None:
        """Take a newer result. A player that stood at the end stays at the end."""
        old = self._result
        if old and old.progress == 1 and not self.moving and self._wanted == old.steps > 0:
            self._wanted = math.inf
        self._result = result

    def seek(self, position: float | None) -> None:
        """Go to a position at once, or with None to the result's opening step."""
        self._wanted = None if position is None else max(0, position)
        self._head_for(None)

    def play(self, start: float | None = None, until: int | None = None) -> None:
        if start is None:
            start = 0 if self.position >= self.steps else self.position
        self._wanted = start
        self._head_for(math.inf if until is None else max(start, until), playing=True)

    def pause(self) -> None:
        if self.moving:
            self.seek(self.step)

    def toggle(self) -> None:
        if self.playing:
            self.pause()
        else:
            self.play()

    def forward(self) -> None:
        """Animate the next step, first finishing one that is under way."""
        self._wanted = self.step
        goal = min(self.step + 1, self.steps)
        if look.motion and goal > self._wanted:
            self._wanted += 1e-6
            self._head_for(goal)
        else:
            self.seek(goal)

    def back(self) -> None:
        self.seek(self.step - 1)

    def _head_for(self, goal: float | None, playing: bool = False) -> None:
        self._goal, self.playing, self._ticked = goal, playing, time.perf_counter()
        if goal is None:
            self._timer.stop()
        else:
            self._timer.start()
        self.moved.emit()

    def _tick(self) -> None:
        now = time.perf_counter()
        elapsed, self._ticked = min(now - self._ticked, 0.1), now
        if self._result is None or self._goal is None or self._wanted is None:
            return
        pace = self._result.pace(min(self.steps, math.floor(self._wanted) + 1))
        if not self.playing:
            pace = max(pace, 1 / LONGEST_STEP)
        self._wanted = min(self._wanted + elapsed * pace * self.speed, self._goal, self.steps)
        if self._wanted == self._goal or (self._wanted == self.steps and self._result.progress == 1):
            self._head_for(None)
        else:
            self.moved.emit()
