"""The Interval lab's panel: one trial on the stage, and the evidence of them all beside it."""

from shatterlab.engine.labs.interval import edits
from shatterlab.engine.labs.interval.result import IntervalResult
from shatterlab.engine.labs.interval.scene import IntervalScene
from shatterlab.gui.bench.panel import Controls
from shatterlab.gui.bench.trial_panel import TrialPanel, delta_controls
from shatterlab.gui.charts.failure_chart import FAILURES, failure_picture
from shatterlab.gui.charts.histogram import HISTOGRAM
from shatterlab.gui.controls.kinds import Button, Switch
from shatterlab.gui.plotting import Card, Picture
from shatterlab.gui.plotting.arrangement import Split, column, flex, row

from . import controls, ghost_chart, stage
from .frame import TrialFrame
from .gestures import IntervalGestures
from .ghost_chart import GHOST_CHANCE
from .parts import DOUBLE_SAMPLE, LINE, PLANE


class IntervalPanel(TrialPanel[IntervalScene, IntervalResult]):
    PICTURES = LINE, HISTOGRAM, FAILURES, GHOST_CHANCE

    def build(self) -> None:
        self.stage, self.ghost_chance = self.cards[LINE.name], self.cards[GHOST_CHANCE.name]
        self._gestures = IntervalGestures(self, self.stage.plot)

    def pictures(self, result: IntervalResult) -> list[Picture]:
        one_trial = PLANE if result.scene.concept == "rectangle" else LINE
        if result.scene.hide_target:  # the histogram marks this trial's error, which tells where the target ends
            return [one_trial]
        if result.ghost:
            return [DOUBLE_SAMPLE, GHOST_CHANCE, HISTOGRAM, failure_picture(result.evidence)]
        return [one_trial, HISTOGRAM, failure_picture(result.evidence)]

    def arrangement(self, result: IntervalResult) -> Card | Split:
        scene, tall = result.scene, self.tall
        if scene.hide_target or scene.charts == "none":
            return self.stage
        if result.ghost and scene.charts == "auto":
            if not self.wide or (tall and scene.concept != "rectangle"):
                return column(flex(5, self.stage), flex(2, self.ghost_chance))
            return row(flex(5, self.stage), flex(2, self.ghost_chance))
        histogram, failures = self.cards[HISTOGRAM.name], self.cards[FAILURES.name]
        chosen = {"errors": [histogram], "failures": [failures]}
        charts = chosen.get(scene.charts, [histogram, failures] if tall else [histogram])
        if scene.concept == "rectangle" or not tall:
            return row(flex(4, self.stage), flex(3, column(*charts)))
        return column(self.stage, row(*charts))

    def controls(self, scene: IntervalScene) -> Controls:
        if scene.hide_target:
            last = Button("game", "Reveal the target", "See how good your guess was.", lambda: self._hide(False))
        elif scene.ghost:
            last = Button("swap", "Swap pairs at random", "Toss a coin for each pair, once.", self._swap)
        else:
            last = Button("game", "Guess a hidden target", "Hide a new target, and guess it.", self._hide_new)
        return [
            "concept",
            controls.distribution(scene, "distribution", self.edit),
            controls.size(scene, "m", self.edit),
            "epsilon",
            *delta_controls(scene.delta, self.edit),
            *controls.assumptions(scene, self.edit),
            Button("next_trial", "New sample", "Play the next trial on the stage.", self._replay_next),
            self.unlucky_button(),
            last,
        ]

    def more_controls(self, scene: IntervalScene) -> Controls:
        hiding = "Show only the samples, as the learner sees them, and a guess to drag."
        return [
            controls.size(scene, "trials", self.edit),
            "trial",
            "charts",
            "ghost",
            "show_strips",
            "show_vc_bound",
            Switch("hide_target", "Hide the target", hiding, scene.hide_target, self._hide),
            Switch("guess", "Show a guess", "A hypothesis of your own, to drag.", scene.guess is not None, self._guess),
        ]

    def keeps_position(self, old: IntervalScene, new: IntervalScene) -> bool:
        if old.ghost or new.ghost:  # a swap is no sample, and a new trial starts as it was drawn
            return (old.ghost, old.hide_target, old.trial, old.m) == (new.ghost, new.hide_target, new.trial, new.m)
        return old.m == new.m

    def draw(self, result: IntervalResult, t: float) -> None:
        self._gestures.drag_hint = " (drag)" if self.shows_hints else ""
        frame = TrialFrame(result.scene, result.trial, result.guess_error, t)
        if ghost := result.shown_ghost:
            stage.show_ghost(self.stage, frame, ghost.double, self._gestures)
            ghost_chart.show(self.ghost_chance, ghost)
        else:
            stage.show(self.stage, frame, self._gestures, hinted=self.tall and not self.bare)
        self.show_evidence(result.evidence)

    def _swap(self) -> None:
        start = self.playhead.step % self.playhead.steps
        self.playhead.play(start, start + 1)

    def _replay_next(self) -> None:
        self.replay(edits.next_trial(self.scene))

    def _guess(self, shown: bool) -> None:
        self.edit(**edits.show_guess(self.scene, shown))

    def _hide(self, hidden: bool) -> None:
        self.edit(**edits.hide_target(self.scene, hidden))

    def _hide_new(self) -> None:
        self.edit(**edits.hide_new_target(self.scene))
        self.playhead.play(0)


PANEL = IntervalPanel
