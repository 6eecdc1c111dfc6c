"""The Conjunctions lab's panel."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer

from shatterlab.engine.data.dataset import Dataset
from shatterlab.engine.labs.conjunctions import edits, notation, wording
from shatterlab.engine.labs.conjunctions.result import BitTableResult, ConjunctionsResult, RandomBitsResult
from shatterlab.engine.labs.conjunctions.scene import ConjunctionsScene
from shatterlab.engine.scene import Changes, Refusal
from shatterlab.gui.bench.panel import Controls
from shatterlab.gui.bench.trial_panel import TrialPanel, delta_controls
from shatterlab.gui.charts.failure_chart import FAILURES, failure_picture
from shatterlab.gui.charts.histogram import HISTOGRAM
from shatterlab.gui.controls.kinds import Button, Number, Remark, TextBox, described
from shatterlab.gui.plotting import Canvas, Card, Picture
from shatterlab.gui.plotting.arrangement import Split, column, fixed, flex, row
from shatterlab.gui.widgets.theme import look

from . import charts, rows, stage
from .charts import ERROR_CHART, MISTAKES_CHART, NEEDED_CHART
from .gestures import ConjunctionGestures
from .layout import width_for_names
from .parts import STAGE, TABLE_STAGE, TARGET

# In design pixels.
CARD_MARGINS = 34
CHART_WIDTH, LEAST_CHART_WIDTH = 380, 370  # for a chart of many trials
SMALL_CHART_WIDTH = 230  # for a chart of this trial
FAILURES_WIDTH = 480  # in a low strip under the stage, where that chart must name three curves and three sample sizes
NOTE_OF_TWO, NOTE_OF_THREE = 540, 800  # the stage's width for h and its error in one line, and for f as well
NOTE_MARGINS = 90
HINTED_HEIGHT = 470

COMPANIONS = {
    "error": "histogram",
    "mistakes": "error",
    "histogram": "failures",
    "failures": "histogram",
    "needed": "histogram",
}


class ConjunctionsPanel(TrialPanel[ConjunctionsScene, ConjunctionsResult]):
    PICTURES = STAGE, ERROR_CHART, MISTAKES_CHART, HISTOGRAM, FAILURES, NEEDED_CHART

    def build(self) -> None:
        self.stage = self.cards[STAGE.name]
        self._gestures = ConjunctionGestures(self._apply, self.changed.emit)
        self._arriving: tuple[ConjunctionsScene, int] | None = None  # has a new example, after this step

    def pictures(self, result: ConjunctionsResult) -> list[Picture]:
        if isinstance(result, RandomBitsResult):
            return [STAGE, ERROR_CHART, MISTAKES_CHART, HISTOGRAM, failure_picture(result.evidence), NEEDED_CHART]
        return [TABLE_STAGE, MISTAKES_CHART]

    def dataset(self, result: ConjunctionsResult) -> Dataset | None:
        return result.history.data if isinstance(result, BitTableResult) else None

    def arrangement(self, result: ConjunctionsResult) -> Card | Split:
        width, scene = self.room[0], result.scene
        if isinstance(result, BitTableResult):
            cards = flex(2.4, self.stage), self.cards[MISTAKES_CHART.name]
            if width - width_for_names(scene.variables) - CARD_MARGINS >= CHART_WIDTH:
                return row(*cards)
            return column(*cards) if self.tall else self.stage
        chart, companion = self.cards[scene.chart], self.cards[COMPANIONS[scene.chart]]
        wanted = max(0.6 * width, width_for_names(scene.n) + CARD_MARGINS)
        if self.tall and width - wanted < LEAST_CHART_WIDTH:
            needed = FAILURES_WIDTH if FAILURES.name in (chart.name, companion.name) else CHART_WIDTH
            return column(flex(1.6, self.stage), row(chart, companion) if width >= 2 * needed else chart)
        # In a narrow room the stage gives up its names to a chart of many trials, which is then the point.
        chart_width = max(SMALL_CHART_WIDTH, 0.28 * width) if scene.chart in ("error", "mistakes") else CHART_WIDTH
        stage_width = max(min(wanted, width - chart_width), width / 2)
        return row(fixed(stage_width, self.stage), column(chart, companion) if self.tall else chart)

    def controls(self, scene: ConjunctionsScene) -> Controls:
        if scene.data is not None:
            back = partial(self.edit, data=None, test=None, holdout=0)
            drop = Button("untable", "Back to random bits", "Drop the table, and learn a known target.", back)
            holdout = ["holdout"] if scene.test is None else []
            return ["monotone", *holdout, "only_mistakes", self._table_button(), drop]
        help = "One 0 or 1 for each variable. It arrives next, and the target labels it."
        such_as = "such as " + "1001101110"[: scene.n] + ("…" if scene.n > 10 else "")
        example = TextBox("example", "Type an example", help, "", self._type_example, such_as)
        force = Button("force", "Force a mistake", "Add the mistake from which the learner learns least.", self._force)
        return ["n", "monotone", "m", "epsilon", "chart", example, force, self.unlucky_button(), self._table_button()]

    def more_controls(self, scene: ConjunctionsScene) -> Controls:
        if scene.data is not None:
            return []
        shown = "" if self.concealed else notation.conjunction(scene.target)
        target = TextBox(*described(scene, "target"), shown, self._type_target, "hidden")
        mixed = len(set(scene.chances)) > 1
        mean = round(sum(scene.chances) / scene.n, 2) if mixed else scene.chances[0]
        q = Number(*described(scene, "q"), mean, lambda q: self.edit(q=q), (0, 1), 0.01)
        remark = Remark("mixed", "That is the mean. Changing it gives every bit the same chance.", "")
        clear = Button("clear", "Remove your examples", "Leave only the random sample.",
                       lambda: self.edit(examples=()), enabled=bool(scene.examples))  # fmt: skip
        chance = [q, remark] if mixed else [q]
        return [target, *chance, *delta_controls(scene.delta, self.edit), "trials", "trial", "only_mistakes", clear]

    def _table_button(self) -> Button:
        return Button("table", "Open a table…", "Learn from your own rows of bits.", self.table_asked.emit)

    def keeps_position(self, old: ConjunctionsScene, new: ConjunctionsScene) -> bool:
        return old.data is new.data

    def replay(self, trial: int) -> None:
        if self.edit(trial=trial, examples=()):  # the user's examples would change how the trial ends
            self.playhead.seek(None)

    def draw(self, result: ConjunctionsResult, t: float) -> None:
        if self._arriving and self._arriving[0] is result.scene:
            t, self._arriving = self._arriving[1], None
            QTimer.singleShot(0, self, partial(self._play_one, t))
        charts.show_mistakes(self.cards[MISTAKES_CHART.name], result, math.ceil(t), self.playhead.seek)
        if isinstance(result, BitTableResult):
            self._draw_table(result, t)
        elif isinstance(result, RandomBitsResult):
            self._draw_trials(result, t)

    def _draw_table(self, result: BitTableResult, t: float) -> None:
        step = math.ceil(t)
        self.stage.set_texts(
            wording.table_narration(result.scene, result.history, step), self._with_h(result, step, "", "")
        )
        self.stage.plot.display(None, stage.paint_table, result, t)

    def _draw_trials(self, result: RandomBitsResult, t: float) -> None:
        step, scene, room = math.ceil(t), result.scene, self.stage.width() / look.scale
        before = after = hint = ""
        if not self.stage.conceals(TARGET):
            # Narrow columns cannot name the target's literals, so the note does.
            if room < width_for_names(scene.n) + CARD_MARGINS - 1:
                before = f"f = {notation.conjunction(scene.target, 3)}   ·   "
            if self.cards[ERROR_CHART.name].isHidden() and room >= (NOTE_OF_THREE if before else NOTE_OF_TWO):
                after = f"   ·   {wording.error_under_sum(result.history, step)}"
            if self.stage.height() >= look.px(HINTED_HEIGHT) and not self.bare:
                hint = "Click a variable to change the target · drag its q up or down"
        self.stage.set_texts(
            wording.narration(scene, result.history, step), self._with_h(result, step, before, after), hint
        )
        self.stage.plot.display(None, self._paint, result, t, self._gestures.column)
        charts.show_error(self.cards[ERROR_CHART.name], result, step, self.playhead.seek)
        charts.show_needed(self.cards[NEEDED_CHART.name], result, self.edit)
        self.show_evidence(result.evidence)

    def _with_h(self, result: ConjunctionsResult, step: int, before: str, after: str) -> str:
        """The hypothesis between two texts, with as many of its literals as fit."""
        room = self.stage.width() / look.scale - NOTE_MARGINS - Canvas.text_width(before + after)
        names = (wording.literal_name(result.history, -n) for n in range(1, result.scene.variables + 1))
        fitting = room // Canvas.text_width(f" ∧ {max(names, key=len)}")
        return f"{before}h = {wording.hypothesis(result.history, step, max(2, int(fitting)))}{after}"

    def _paint(self, canvas: Canvas, result: RandomBitsResult, t: float, column: int) -> None:
        """`column` is passed only so that a move of the keyboard's cursor repaints."""
        now = rows.step_progress(result.history, t)
        self._gestures.attach(canvas, stage.paint_trial(canvas, result, now), result, now)

    def _apply(self, change: Callable[..., Changes], *arguments: object) -> None:
        # The picture may be of an older scene, whose columns are not the newest one's.
        if self.result and self.result.scene.n == self.scene.n:
            self.edit(**change(self.scene, *arguments))

    def _type_target(self, text: str) -> None:
        self.edit(target=notation.read_conjunction(text))

    def _type_example(self, text: str) -> None:
        if isinstance(self.result, RandomBitsResult) and text.strip():
            step = self.playhead.step
            if self.edit(**edits.typed_example(self.scene, self.result.history, step, text)):
                self.playhead.seek(step + 1)
                self._arriving = self.scene, step

    def _force(self) -> None:
        # A second press must build on the example that the first one added.
        if isinstance(self.result, RandomBitsResult) and self.result.scene is self.scene:
            if (bits := edits.least_informative_mistake(self.result.history, self.playhead.step)) is None:
                raise Refusal("h agrees with the target on every example, so no mistake is left to force")
            self._type_example(bits)

    def _play_one(self, step: int) -> None:
        self.playhead.seek(step)
        self.playhead.forward()


PANEL = ConjunctionsPanel
