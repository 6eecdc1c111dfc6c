"""“Be the weak learner”: the user's draft stump, its handles on the stage, and its controls."""

from collections.abc import Callable
from functools import partial
from typing import Any

from shatterlab.engine.data import editing
from shatterlab.engine.data.dataset import Dataset
from shatterlab.engine.labs.boosting import edits
from shatterlab.engine.labs.boosting.attempt import StumpAttempt
from shatterlab.engine.labs.boosting.result import BoostingResult
from shatterlab.engine.labs.boosting.scene import BoostingScene, OwnStump
from shatterlab.engine.labs.boosting.timeline import VOTE, round_and_phase, step_of
from shatterlab.engine.text import words
from shatterlab.gui.bench.panel import Panel
from shatterlab.gui.controls.kinds import Button, Choice, Control, Number
from shatterlab.gui.plotting import Canvas, Spot

from . import chips
from .regions import RULE

GRIP = 9  # design pixels on either side of the line
KNOB_INSET = 16  # design pixels from the picture's edge
_COMMIT = "Play this stump in this round. Boosting goes on from there, and your later stumps are dropped."
_SWAP = "Give each side of the stump the other label."


class DraftStumpEditor:
    def __init__(self, panel: Panel[BoostingScene, BoostingResult]) -> None:
        self._panel, self._playhead = panel, panel.playhead
        self._committed: int | None = None  # the round to play as soon as it has been computed

    def controls(self, scene: BoostingScene, data: Dataset | None) -> list[Control]:
        draft, ready = scene.draft, bool(data and data.rows and data.width == scene.width)
        help = "Drag a stump of your own, compare it with the best one, and let boosting go on from it."
        found: list[Control] = [Button("own", "Be the weak learner", help, self._toggle, bool(draft), enabled=ready)]
        if draft and data and ready:
            found += [
                Choice("draft.feature", "Your stump cuts", "The feature that your stump looks at.", draft.feature - 1,
                       dict(enumerate(data.features)), partial(self._choose_feature, data)),
                Number("draft.threshold", "At", "The threshold, in the feature's own units.", draft.threshold,
                       lambda value: self._change(OwnStump.edit, threshold=value), step=0.001),
                Button("swap", "Swap its sides", _SWAP, self._swap),
                Button("commit", "Commit this stump", _COMMIT, self._commit),
            ]  # fmt: skip
        if scene.choices or draft:
            label = f"Forget your {words.count(len(scene.choices), 'stump') if scene.choices else 'stumps'}"
            help = "Let the weak learner choose in every round again."
            found.append(Button("forget", label, help, self._forget, enabled=bool(scene.choices)))
        return found

    def attach(self, canvas: Canvas, data: Dataset, attempt: StumpAttempt) -> None:
        feature, at = attempt.rule.feature, attempt.rule.threshold
        if feature in data.drawn:
            axis = data.drawn.index(feature)
            x, y = canvas.x, canvas.y
            at = min(max(at, (x, y)[axis].low), (x, y)[axis].high)
            line = canvas.rectangle(x.low, at, x.high, at) if axis else canvas.rectangle(at, y.low, at, y.high)
            drag, release = partial(self._drag, canvas, axis), partial(self._release, data)
            canvas.hotspot(Spot("line", drag=drag, release=release, tab=False), line.adjusted(-GRIP, -GRIP, GRIP, GRIP))
            knob = (x.high - (x.high - x.low) * KNOB_INSET / canvas.width, at)
            knob = knob if axis else (at, y.high - (y.high - y.low) * KNOB_INSET / canvas.height)
            with canvas.part(RULE):
                canvas.dots(*knob, RULE.role, 22, "diamond", width=2)
            canvas.handle(*knob, Spot(
                "stump", "Drag it. The arrow keys move or turn it; a double click or Enter swaps its sides.",
                double_click=lambda x, y: self._swap(), drag=drag, release=release,
                nudge=partial(self._nudge, data, axis),
            ))  # fmt: skip

    def buttons(self, data: Dataset, attempt: StumpAttempt) -> list[chips.Chip]:
        buttons = [
            chips.Chip("turn", "Turn", "Cut the other drawn feature.", partial(self._turn, data)),
            chips.Chip("swap", "Swap sides", _SWAP, self._swap),
            chips.Chip("commit", f"Commit as rule {attempt.round:,}", _COMMIT, self._commit, on=True),
        ]
        return buttons if data.width > 1 else buttons[1:]

    def play_committed(self, result: BoostingResult) -> None:
        """Play a committed round once its result is there."""
        number = self._committed
        if number and result.scene is self._panel.scene and (result.history.played >= number or result.progress == 1):
            self._committed = None
            self._playhead.play(step_of(number - 1) + 1e-6, until=step_of(number))

    def _seek_next_own_round(self) -> int:
        """The round that a stump would be played in. The player goes to just before it."""
        result, (number, phase) = self._panel.result, round_and_phase(self._playhead.step)
        if phase == VOTE:
            number += 1
        if result and number > result.history.played and result.history.stopped != "no-edge":
            number = max(result.history.best_errors, default=0) % max(result.history.played, 1) + 1
        if self._playhead.bookmark != step_of(number - 1) or self._playhead.moving:
            self._playhead.seek(step_of(number - 1))
        return number

    def _toggle(self) -> None:
        if self._panel.scene.draft:
            self._playhead.seek(self._playhead.step)
            self._panel.edit(draft=None)
        elif result := self._panel.result:
            self._seek_next_own_round()
            self._panel.edit(draft=edits.median_stump(result.history.data, result.history.data.drawn[0]))

    def _commit(self) -> None:
        self._committed = number = self._seek_next_own_round()
        self._panel.edit(choices=edits.committed(self._panel.scene, number))
        self._panel.changed.emit()

    def _forget(self) -> None:
        self._panel.edit(choices=())
        if self._panel.scene.draft:
            self._playhead.seek(0)

    def _change(self, change: Callable[..., OwnStump], **details: Any) -> None:
        if draft := self._panel.scene.draft:
            self._seek_next_own_round()
            self._panel.edit(draft=change(draft, **details))

    def _swap(self) -> None:
        self._change(lambda draft: draft.edit(above=-draft.above))

    def _turn(self, data: Dataset) -> None:
        self._change(partial(edits.on_other_feature, data))

    def _choose_feature(self, data: Dataset, feature: int) -> None:
        self._seek_next_own_round()
        view = {} if feature in data.drawn else editing.draw_feature(data, 0, feature)
        self._panel.edit(draft=edits.median_stump(data, feature), **view)

    def _drag(self, canvas: Canvas, axis: int, x: float, y: float) -> None:
        along = (canvas.x, canvas.y)[axis]
        self._change(OwnStump.edit, threshold=editing.round_to_range((x, y)[axis], along.low, along.high).item())

    def _release(self, data: Dataset, x: float, y: float) -> None:
        self._change(partial(edits.snapped, data))

    def _nudge(self, data: Dataset, axis: int, right: int, up: int) -> None:
        if gaps := (right, up)[axis]:
            self._change(partial(edits.snapped, data), gaps=gaps)
        elif data.width > 1:
            self._turn(data)
