"""The Interval lab's panel: one trial on the stage, and the evidence of them all beside it."""

import random

from shatterlab.engine.data.distributions import Density
from shatterlab.engine.labs.interval import wording
from shatterlab.engine.labs.interval.run import IntervalResult
from shatterlab.engine.labs.interval.scene import IntervalScene
from shatterlab.engine.labs.interval.staged import Trial
from shatterlab.gui.bench.panel import Controls
from shatterlab.gui.bench.trial_panel import TrialPanel
from shatterlab.gui.controls.kinds import Button, Switch
from shatterlab.gui.plotting.arrangement import Split, column, row, share
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card

from . import controls, line_stage, plane_stage
from .gestures import Gestures
from .moment import Moment

TALL = 500  # design pixels of height from which two rows of cards fit


class IntervalPanel(TrialPanel[IntervalScene, IntervalResult]):
    def build(self) -> None:
        self.stage = self.card("stage", "One trial")
        self.histogram = self.card("histogram", "True error", gives_away=True)
        self.failures = self.card("failures", "Chance of failing", gives_away=True)
        self._gestures = Gestures(lambda: self.scene, self.edit, self.stage.plot.redraw)

    def arrangement(self, result: IntervalResult) -> Card | Split:
        scene, tall = result.scene, self.room[1] >= TALL
        if scene.hide_target or scene.charts == "none":
            return self.stage
        chosen = {"errors": [self.histogram], "failures": [self.failures]}
        charts = chosen.get(scene.charts, [self.histogram, self.failures][: 1 + tall])
        if scene.concept == "rectangle" or not tall:
            return row(share(4, self.stage), share(3, column(*charts)))
        return column(self.stage, row(*charts))

    def controls(self, scene: IntervalScene) -> Controls:
        return [
            "concept",
            controls.distribution(scene, "distribution", self.edit),
            controls.size(scene, "m", self.edit),
            "epsilon",
            "delta",
            *controls.assumptions(scene, self.edit),
            Button("next_trial", "New sample", "Play the next trial on the stage.", self._replay_next),
            self.unlucky_button(),
            Button("game", "Reveal the target", "See how good your guess was.", lambda: self._hide(False))
            if scene.hide_target
            else Button("game", "Guess a hidden target", "Hide a new target, and guess it.", self._hide_new),
        ]  # fmt: skip

    def more_controls(self, scene: IntervalScene) -> Controls:
        hiding = "Show only the samples, as the learner sees them, and a guess to drag."
        return [
            controls.size(scene, "trials", self.edit),
            "trial",
            "charts",
            "show_strips",
            "show_vc_bound",
            Switch("hide_target", "Hide the target", hiding, scene.hide_target, self._hide),
            Switch("guess", "Show a guess", "A hypothesis of your own, to drag.", scene.guess is not None, self._guess),
        ]

    def keeps_position(self, old: IntervalScene, new: IntervalScene) -> bool:
        return old.m == new.m

    def draw(self, result: IntervalResult, t: float) -> None:
        scene, trial = result.scene, result.trial
        self._gestures.invitation = " (drag)" * self.live
        self._title(Moment(scene, trial, result.guess_error, t, self.concealed))
        axes = None if scene.concept == "rectangle" else line_stage.AXES
        self.stage.plot.display(axes, self._paint, scene, trial, result.guess_error, t, self.concealed)
        self.show_evidence(result.evidence)

    def _title(self, moment: Moment) -> None:
        scene, world = moment.scene, moment.trial.world
        title = f"Trial {scene.trial:,}" + " (not counted)" * (scene.trial > scene.trials)
        if scene.hide_target:
            caveat = " (some are wrong)" if scene.noise else ""
            title += f": circles are inside the target, and squares are outside{caveat}"
        elif moment.tells:
            title += f": {wording.verdict(scene, moment.trial, moment.step)}"
        hints = ["Drag a diamond to move " + ("your guess" if scene.hide_target else "the target")]
        if isinstance(world.training.line, Density):
            hints.append("draw on the density to reshape it")
        hint = " · ".join(hints) if self.room[1] >= TALL + 80 else ""
        self.stage.say(title, "" if scene.hide_target else wording.lapse(world), hint)

    def _paint(
        self, canvas: Canvas, scene: IntervalScene, trial: Trial, guess_error: float | None, t: float, concealed: bool
    ) -> None:
        plot = self.stage.plot
        paint = plane_stage.paint if scene.concept == "rectangle" else line_stage.paint
        selected = plot.selected if plot.hasFocus() else None
        paint(canvas, Moment(scene, trial, guess_error, t, concealed), self._gestures, selected)

    def _replay_next(self) -> None:
        self.replay(self.scene.trial % self.scene.trials + 1)

    def _first_guess(self) -> tuple[float, ...]:
        return self.scene.experiment().concept.first_guess

    def _guess(self, shown: bool) -> None:
        self.edit(guess=self._first_guess() if shown else None)

    def _hide(self, hidden: bool) -> None:
        self.edit(hide_target=hidden, guess=self.scene.guess or (self._first_guess() if hidden else None))

    def _hide_new(self) -> None:
        ends = len(self.scene.target)
        ranges = [(25, 90)] if ends == 1 else [(5, 35), (65, 95)] * (ends // 2)
        target = tuple(random.randint(low, high) / 100 for low, high in ranges)
        trial = self.scene.trial % self.scene.trials + 1
        self.edit(target=target, hide_target=True, guess=self._first_guess(), trial=trial)
        self.playhead.play(0)


PANEL = IntervalPanel
