"""The Conjunctions lab's panel."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer

from shatterlab.engine.labs.conjunctions import edits, notation, wording
from shatterlab.engine.labs.conjunctions.result import ConjunctionsResult
from shatterlab.engine.labs.conjunctions.scene import ConjunctionsScene
from shatterlab.engine.scene import Refusal
from shatterlab.gui.bench.panel import Controls
from shatterlab.gui.bench.trial_panel import TrialPanel
from shatterlab.gui.controls.kinds import Button, Entry, Number, Remark
from shatterlab.gui.plotting.arrangement import Split, column, fixed, row, share
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.widgets.theme import look

from . import charts, rows, stage
from .board import lay_out, naming_width
from .gestures import Gestures

CARD_MARGINS = 34
COMPANIONS = {
    "error": "histogram",
    "mistakes": "error",
    "histogram": "failures",
    "failures": "histogram",
    "needed": "failures",
}


class ConjunctionsPanel(TrialPanel[ConjunctionsScene, ConjunctionsResult]):
    def build(self) -> None:
        self.stage = self.card("stage", "One trial")
        for name, title in ConjunctionsScene.hints("chart")["options"].items():
            self.card(name, title, gives_away=True)
        self._gestures = Gestures(self._apply, self.changed.emit)
        self._arriving: tuple[ConjunctionsScene, int] | None = None  # has a new example, after this step

    def arrangement(self, result: ConjunctionsResult) -> Split:
        width, scene = self.room[0], result.scene
        chart, companion = self.cards[scene.chart], self.cards[COMPANIONS[scene.chart]]
        wanted = max(0.6 * width, naming_width(scene.n) + CARD_MARGINS)
        if self.tall and width - wanted < 370:
            return column(share(1.8, self.stage), row(chart, companion) if width >= 760 else chart)
        # In a narrow room the stage gives up its names to a chart of many trials, which is then the point.
        stage_width = min(wanted, width - (max(230, 0.28 * width) if scene.chart in ("error", "mistakes") else 380))
        return row(fixed(max(stage_width, width / 2), self.stage), column(chart, companion) if self.tall else chart)

    def controls(self, scene: ConjunctionsScene) -> Controls:
        help = "One 0 or 1 for each variable. It arrives next, and the target labels it."
        such_as = "such as " + "1001101110"[: scene.n] + "…" * (scene.n > 10)
        example = Entry("example", "Type an example", help, "", self._type_example, such_as)
        force = Button("force", "Force a mistake", "Add the mistake from which the learner learns least.", self._force)
        return ["n", "monotone", "m", "epsilon", "chart", example, force, self.unlucky_button()]

    def more_controls(self, scene: ConjunctionsScene) -> Controls:
        def declared(name: str) -> tuple[str, str, str]:
            field = ConjunctionsScene.model_fields[name]
            return name, field.title or name, field.description or ""

        shown = "" if self.concealed else notation.conjunction(scene.target)
        target = Entry(*declared("target"), shown, self._type_target, "hidden")
        mixed = len(set(scene.chances)) > 1
        mean = round(sum(scene.chances) / scene.n, 2) if mixed else scene.chances[0]
        q = Number(*declared("q"), mean, lambda q: self.edit(q=q), (0, 1), 0.01)
        remark = Remark("mixed", "That is the mean. Changing it gives every bit the same chance.", "")
        clear = Button("clear", "Remove your examples", "Leave only the random sample.",
                       lambda: self.edit(examples=()), enabled=bool(scene.examples))  # fmt: skip
        return [target, q, *[remark] * mixed, "delta", "trials", "trial", "only_mistakes", clear]

    def replay(self, trial: int) -> None:
        if self.edit(trial=trial, examples=()):  # the user's examples would change how the trial ends
            self.playhead.seek(None)

    def draw(self, result: ConjunctionsResult, t: float) -> None:
        if self._arriving and self._arriving[0] is result.scene:
            t, self._arriving = self._arriving[1], None
            QTimer.singleShot(0, self, partial(self._play_one, t))
        step = math.ceil(t)
        self._say(result, step)
        self.stage.plot.display(None, self._paint, result, t, self.concealed, self._gestures.column)
        charts.show_error(self.cards["error"], result, step, self.playhead.seek)
        charts.show_mistakes(self.cards["mistakes"], result, step, self.playhead.seek)
        charts.show_needed(self.cards["needed"], result, self.choose_m)
        self.show_evidence(result.evidence)

    def _say(self, result: ConjunctionsResult, step: int) -> None:
        hint = "Click a variable to change the target · drag its q up or down"
        roomy = self.stage.height() >= look.px(470) and not self.concealed
        self.stage.say(
            f"Trial {result.scene.trial:,}: {wording.narration(result.scene, result.strikes, step)}",
            self._note(result, step),
            hint * roomy,
        )

    def _note(self, result: ConjunctionsResult, step: int) -> str:
        """The hypothesis, with as many of its literals as fit."""
        scene, strikes, room = result.scene, result.strikes, self.stage.width() / look.scale
        # Narrow columns cannot name the target's literals, so the note does.
        named = self.concealed or room >= naming_width(scene.n) + CARD_MARGINS - 1
        start = "" if named else f"f = {notation.conjunction(scene.target, 3)}   ·   "
        end = ""
        if not self.concealed and self.cards["error"].isHidden() and room >= (540 if named else 800):
            end = f"   ·   {wording.error_under_sum(strikes, step)}"
        if strikes.held(step).all(axis=0).any():
            return f"{start}h = false: it holds both x and ¬x{end}"
        fitting = (room - 90 - Canvas.text_width(start + end)) // Canvas.text_width(f" ∧ {notation.literal(-scene.n)}")
        return f"{start}h = {notation.conjunction(strikes.hypothesis(step), max(2, int(fitting)))}{end}"

    def _paint(self, canvas: Canvas, result: ConjunctionsResult, t: float, concealed: bool, column: int) -> None:
        scene, strikes, now = result.scene, result.strikes, rows.arrival(result.strikes, t)
        board = lay_out(canvas.width, canvas.height, scene.n, scene.monotone)
        stage.paint_target(canvas, board, strikes, concealed)
        stage.paint_chances(canvas, board, scene.chances)
        rows.paint_examples(canvas, board, scene, strikes, now)
        stage.paint_literals(canvas, board, strikes, now)
        if concealed:
            canvas.text(canvas.width / 2, board.harms.middle, "p(z) would give the target away", "muted")
        else:
            stage.paint_harms(canvas, board, strikes, now)
        self._gestures.attach(canvas, board, result, now, concealed)

    def _apply(self, change: Callable[..., edits.Changes], *arguments: object) -> None:
        # The picture may be of an older scene, whose columns are not the newest one's.
        if self.result and self.result.scene.n == self.scene.n:
            self.edit(**change(self.scene, *arguments))

    def _type_target(self, text: str) -> None:
        self.edit(target=notation.read_conjunction(text))

    def _type_example(self, text: str) -> None:
        if self.result and text.strip():
            step = self.playhead.step
            if self.edit(**edits.typed_example(self.scene, self.result.strikes, step, text)):
                self.playhead.seek(step + 1)
                self._arriving = self.scene, step

    def _force(self) -> None:
        # A second press must build on the example that the first one added.
        if self.result and self.result.scene is self.scene:
            if (bits := edits.stingiest_example(self.result.strikes, self.playhead.step)) is None:
                raise Refusal("h agrees with the target on every example, so no mistake is left to force")
            self._type_example(bits)

    def _play_one(self, step: int) -> None:
        self.playhead.seek(step)
        self.playhead.forward()


PANEL = ConjunctionsPanel
