"""The open lesson's step as a live slide, paced by the clicker."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from shatterlab.engine.exercises import catalog
from shatterlab.engine.lessons import beats
from shatterlab.engine.lessons.beats import Beat
from shatterlab.engine.lessons.lesson import Exercise, Lesson, Step
from shatterlab.engine.lessons.sentences import SceneState
from shatterlab.gui.bench import explain
from shatterlab.gui.bench.runner import Runner
from shatterlab.gui.bench.workbench import Workbench
from shatterlab.gui.practice.exercise import ExerciseView
from shatterlab.gui.widgets import dialogs, formulas
from shatterlab.gui.widgets.layout import button, native
from shatterlab.gui.widgets.theme import look

from . import name_check
from .benches import SlideBenches
from .composition import FOOTER_HEIGHT
from .computed_slide import ComputedSlide, SlideRequest
from .footer import Footer
from .guess import GuessBar
from .lookahead import Lookahead
from .open_lesson import OpenLesson
from .sandbox import Sandbox
from .slide import LEAST_ROOM, Place, Slide
from .words import NO_TEXT, SlideText, slide_text

MAX_REPAINT_DELAY = 350  # milliseconds for which the last slide stays while the next is made, so that it comes whole
RESULT_GRACE = 0.05  # seconds for which the words wait for a result, rather than be laid out twice


class _ShownStep(NamedTuple):
    step_id: int | None
    step: Step
    beat: Beat


class Slideshow(QWidget):
    """Turns presses into positions in the lesson, and keeps the slide's words in step with its labs."""

    bench_made = Signal(object)
    shown = Signal()  # the words or the pictures have changed
    informed = Signal(str)

    def __init__(self, open_lesson: OpenLesson) -> None:
        super().__init__()
        self._open_lesson = open_lesson
        self.words: SlideText | None = None
        self.sources: list[SceneState] = []
        self.whole_lab = False
        self._on_show: _ShownStep | None = None
        self._sandbox: Sandbox | None = None
        self._worded_beat: Beat | None = None  # the one that `words` were judged for
        self._worded_running = False
        self._playing = self._press_waiting = False
        self.slide = Slide()
        self.slide.setParent(self)
        self.lookahead = Lookahead(self, self.coming, self._is_busy)
        self.lookahead.computed.connect(self._prepare_widgets)
        self._labs = SlideBenches(self.slide, self.lookahead.run)
        self._labs.made.connect(self.bench_made)
        self._labs.edited.connect(self._record_scene_changes)
        self._labs.drawn.connect(self._follow_pictures)
        self._labs.failed.connect(self._make_waiting_press)
        self.footer = Footer(
            open_lesson.close, self.restore, self.toggle_lab, self.keep_change, self.back, self._next_or_finish
        )
        self.slide.add_buttons(self.footer)
        self.slide.guess = self.guess = GuessBar()
        self.exercise = ExerciseView()
        self.exercise.lab.hide()  # it would leave the lesson
        self.slide.restore = button("Restore", self.restore, f"The step's own scene ({native('Ctrl+R')})", "large")
        for part in (self.guess, self.exercise, self.slide.restore):
            part.setParent(self.slide)
            part.hide()
        self.guess.entered.connect(self.forward)
        self._shown_exercise: tuple[int | None, Exercise] | None = None
        self._runner = Runner(self)
        self._repaint_timer = QTimer(self, singleShot=True, interval=MAX_REPAINT_DELAY)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._runner.produced.connect(self._show_text)
        self._repaint_timer.timeout.connect(partial(self.slide.setUpdatesEnabled, True))
        self.slide.dot_chosen.connect(open_lesson.go)
        explain.on_hover(self.slide, self.slide.words_at)
        look.changed.connect(self._fit)

    @property
    def benches(self) -> list[Workbench]:
        return self._labs.shown

    @property
    def beat(self) -> Beat | None:
        return self._on_show.beat if self._on_show else None

    @property
    def last_press(self) -> int:
        step = self._open_lesson.step
        return beats.last_press(step, self._labs.player_steps) if step else 0

    @property
    def at_end(self) -> bool:
        open_lesson = self._open_lesson
        return open_lesson.lesson is None or (
            open_lesson.index + 1 >= len(open_lesson.lesson.steps) and open_lesson.press >= self.last_press
        )

    @property
    def _running(self) -> bool:
        """Whether a press has set the player going, and it has yet to arrive."""
        if not (self._playing and self.beat and self.benches):
            return False
        player = self.benches[0].playhead
        return self._labs.animating or player.step < min(self.beat.position or 0, player.steps)

    def coming(self) -> list[SlideRequest]:
        """The step's next press and the start of the next step, as far as there are any."""
        lesson, index, press = self._open_lesson.lesson, self._open_lesson.index, self._open_lesson.press
        if lesson is None:
            return []
        places = [(index, press + 1)] if press < self.last_press else []
        if index + 1 < len(lesson.steps):
            places.append((index + 1, 0))
        return [SlideRequest(Place(lesson, at), press, self._open_lesson.overrides.get(at)) for at, press in places]

    def _is_busy(self) -> bool:
        return self._labs.computing or self._labs.animating or bool(QGuiApplication.mouseButtons())

    def _prepare_widgets(self, computed: ComputedSlide) -> None:
        """The part of preparing a slide that only the GUI thread can do."""
        self._labs.build(result.scene for result in computed.results)
        for passage in computed.words.passages:
            for formula in passage.formulas():
                formulas.drawing(*formula)

    def _follow_pictures(self) -> None:
        if self._labs.animating:
            self.lookahead.postpone()
        self._update_text()

    def _make_waiting_press(self) -> None:
        if self._press_waiting and not self._labs.computing:
            self.forward()

    def text(self) -> str:
        """The words on show."""
        return "\n".join(filter(None, (block.passage.text for block in self.slide.composition.blocks)))

    def misnamed(self) -> list[str]:
        """The names in the step that its own scenes lack, once those are computed and on show."""
        if self._on_show is None or not self.benches or not self._labs.settled:
            return []
        _, step, beat = self._on_show
        if self._labs.scenes != step.scenes(beat.changes):
            return []
        return name_check.problems_at(step, beat.changes, [bench.panel for bench in self.benches])[:3]

    def forward(self) -> None:
        """A press in the middle of an animation brings it to its end, and no further.

        One that comes before the step's numbers waits for them. A second does not.
        """
        open_lesson, waited, self._press_waiting = self._open_lesson, self._press_waiting, False
        if self._sandbox:
            self._leave_sandbox(self.forward)
        elif self.beat and self._running:
            self._move_players(self.beat.position)
        elif open_lesson.press < self.last_press and self._labs.computing and not waited:
            self._press_waiting = True
        elif open_lesson.press < self.last_press:
            self._go(open_lesson.index, open_lesson.press + 1)
        elif not self.at_end:
            self._go(open_lesson.index + 1, 0)

    def back(self) -> None:
        open_lesson = self._open_lesson
        if self._sandbox:
            self._leave_sandbox(self.back)
        elif self._press_waiting:
            self._press_waiting = False
        elif (press := min(open_lesson.press, self.last_press)) > 0:
            open_lesson.go(open_lesson.index, press - 1)
        elif open_lesson.lesson and open_lesson.index > 0:
            open_lesson.go(open_lesson.index - 1, beats.last_press(open_lesson.lesson.steps[open_lesson.index - 1]))

    def _offer_guess(self) -> None:
        prediction = self._on_show.step.prediction if self._on_show and self._on_show.beat.asking else None
        if self.guess.field.hasFocus() and not prediction:
            self.setFocus()
        self.guess.setVisible(bool(prediction) and not self.whole_lab)
        if prediction:
            self.guess.ask(prediction)

    def restore(self) -> None:
        """Bring back the step's own scene and player. Undo brings back the user's scene."""
        self._open_lesson.set_override(None)
        self._reload(self.beat.position if self.beat else None)

    def toggle_lab(self) -> None:
        """Open the whole lab on the slide's scene, or come back to the slide as it was."""
        open_lesson = self._open_lesson
        if self._sandbox:
            self._leave_sandbox()
            return
        self.whole_lab = bool(self.benches) and not self.whole_lab
        if self.whole_lab and open_lesson.teaching and self.beat and open_lesson.step_id is not None:
            position = self.beat.position if self._running else self.benches[0].bookmark
            self._sandbox = Sandbox(
                open_lesson.step_id, open_lesson.overrides.get(open_lesson.index), self._labs.scenes, position
            )
        self.follow()

    def keep_change(self) -> None:
        """Come back from the whole lab with its scene."""
        if self._sandbox and all(bench.finish_typing() for bench in self.benches):
            self._close_sandbox(keep=True)

    def _leave_sandbox(self, then: Callable[[], object] = lambda: None) -> None:
        def close(keep: bool) -> None:
            self._close_sandbox(keep)
            then()

        for bench in self.benches:
            bench.finish_typing()
        if self._sandbox and self._sandbox.would_lose_data(self._labs.scenes):
            answers = ("&Keep them", partial(close, True)), ("&Drop them", partial(close, False))
            dialogs.ask(self.window(), "Keep your own points on this slide?", *answers)
        else:
            close(keep=False)

    def _close_sandbox(self, keep: bool) -> None:
        if (sandbox := self._sandbox) is None:
            return
        self._sandbox, self.whole_lab = None, False
        drops_points = not keep and sandbox.has_other_points(self._labs.scenes)
        if not keep:
            self._open_lesson.put_back(sandbox.step_id, sandbox.override)
        self._reload(sandbox.position)
        if drops_points:
            self.informed.emit(f"The slide is as it was. {native('Ctrl+Z')} brings back your points.")

    def _abandon_sandbox(self) -> None:
        """Its step is no longer on show, so there is no asking: the user's own points stay with the step."""
        sandbox, self._sandbox = self._sandbox, None
        if sandbox and not sandbox.would_lose_data(self._labs.scenes):
            self._open_lesson.put_back(sandbox.step_id, sandbox.override)

    def _reload(self, position: int | None) -> None:
        """Show the scenes that the open lesson now has, as an edit that can be undone."""
        if self.beat is None:
            return
        self._labs.replace(self._open_lesson.scenes(self.beat.changes), self.beat.asking)
        self.follow()
        self._move_players(position)
        if self._open_lesson.teaching:
            self.setFocus()

    def set_aside(self) -> None:
        self._abandon_sandbox()
        self._on_show, self.whole_lab = None, False
        self._labs.load((), new_step=True)
        self.lookahead.stop()
        self._runner.cancel()

    def follow(self) -> None:
        """Show the open lesson's present step and press."""
        open_lesson, earlier = self._open_lesson, self._on_show
        if open_lesson.lesson is None or (step := open_lesson.step) is None:
            return
        self.guess.turn_to(open_lesson.step_id)
        self.exercise.setVisible(step.exercise is not None)
        if step.exercise and (open_lesson.step_id, step.exercise) != self._shown_exercise:
            self._shown_exercise = open_lesson.step_id, step.exercise
            self.exercise.pose(catalog.find(step.exercise.kind), step.exercise.seed)
        self._press_waiting = False
        explain.dismiss(self)
        arrived = earlier is None or earlier.step_id != open_lesson.step_id or earlier.step.scene is not step.scene
        beat = beats.beat(step, open_lesson.press, beats.END if arrived else self._labs.player_steps)
        if open_lesson.editing:
            self._sandbox = None  # in the editor, what is changed is an edit
        elif arrived:
            self._abandon_sandbox()
        if earlier and earlier.beat.asking and not beat.asking and not arrived:
            self.guess.note_answered(open_lesson.scenes(beat.changes))
        self._on_show = _ShownStep(open_lesson.step_id, step, beat)
        self.slide.place = Place(open_lesson.lesson, open_lesson.index)
        if arrived:
            self.whole_lab, self.words = False, None
            self.slide.setUpdatesEnabled(False)
            self._repaint_timer.start()
        loaded = self._labs.load(self.lookahead.turn_to(open_lesson.scenes(beat.changes)), arrived)
        whole = self.whole_lab or beat.staging.shows("lab")
        for bench in self.benches:
            bench.stage(None if whole else beat.staging)
            bench.controls.feature(
                None if self.whole_lab else step.controls if whole else step.controls or (), not whole
            )
            if arrived or not earlier or earlier.beat.asking != beat.asking:
                bench.view.conceal(beat.asking)
        if earlier and earlier.beat != beat:
            self._playing = False
        if arrived or loaded or (earlier and earlier.beat.position != beat.position):
            self._move_players(beat.position)
        self.sources = []
        self._runner.cancel()  # any words that were asked for on the way here
        self._update_text()
        self._arrange_slide()
        if arrived and open_lesson.teaching:
            self.setFocus()

    def _go(self, index: int, press: int) -> None:
        """Going forward, the player runs to its place."""
        open_lesson, before = self._open_lesson, self.beat.position if self.beat and press else None
        open_lesson.go(index, press)
        step, beat = open_lesson.step, self.beat
        if step and beat and beat.plays and look.motion:
            start = (before if press else step.start) or 0
            if start < (beat.position or 0):
                self._move_players(start, beat.position)

    def play(self) -> None:
        """Start the present press again, with its animation."""
        self._go(self._open_lesson.index, self._open_lesson.press)

    def _next_or_finish(self) -> None:
        (self._open_lesson.close if self.at_end and not self._running else self.forward)()

    def _move_players(self, position: int | None, until: int | None = None) -> None:
        self._playing = until is not None
        for bench in self.benches:
            bench.go_to(position, self._playing, until, self._on_show.step.enlarge if self._on_show else None)
        self._update_text()

    def _record_scene_changes(self, changed: Workbench) -> None:
        if self._on_show is None or changed not in self.benches:
            return
        self.lookahead.postpone()
        step_id, _, beat = self._on_show
        if step_id == self._open_lesson.step_id:  # or else these scenes are still those of the step that was left
            with self._open_lesson.undone_together(changed.document.gesture):
                self._open_lesson.set_override(self._labs.scenes, beat.changes)
            self._refresh_footer()

    def _update_text(self) -> None:
        """The words follow the picture: its result, and its player."""
        if self._on_show is None:
            return
        sources, running = self._labs.states(), self._running
        is_same = [source[1:] for source in sources] == [source[1:] for source in self.sources]
        if not self.sources or not is_same or running != self._worded_running:
            self.sources, self._worded_running = sources, running
            guess = self.guess.about(self._labs.scenes)
            delay = 0 if all(source.result for source in sources) else RESULT_GRACE
            lesson = self._open_lesson.lesson
            self._runner.start(partial(_typeset_step, self._on_show, sources, guess, lesson, running), delay)

    def _show_text(self, found: tuple[_ShownStep, SlideText, bool]) -> None:
        shown, words, has_results = found
        if self._on_show and self._on_show.step is shown.step:
            self.words, self._worded_beat = words, shown.beat
            self._playing = self._running
            self.setAccessibleName(words.title.text)
            self._arrange_slide()
            if has_results:
                self.slide.setUpdatesEnabled(True)
                self._make_waiting_press()

    def _arrange_slide(self) -> None:
        if self._on_show is None:
            return
        (_, step, beat), words = self._on_show, self.words or NO_TEXT
        if self.benches and self.words and self._worded_beat:  # a new line is not shown before it has been judged
            beat = self._worded_beat
        controls = self.benches[0].controls if self.benches else None
        pictures = [self.exercise] if step.exercise else self.benches
        views = [bench.view for bench in self.benches]
        for view, caption in zip(views, (*words.captions, NO_TEXT.title, NO_TEXT.title), strict=False):
            view.title = caption
        self.slide.setProperty("lab", step.scene.lab if step.scene else "")
        self.slide.show_step(None if self.whole_lab else (step, beat, words), pictures, views, controls)
        self._offer_guess()
        self.setAccessibleDescription(self.text())
        self._refresh_footer()
        self.shown.emit()

    def _refresh_footer(self) -> None:
        open_lesson, asking = self._open_lesson, bool(self.beat and self.beat.asking)
        self.footer.refresh(
            "Reveal" if asking else "Finish" if self.at_end and not self._running else "Next",
            restore=open_lesson.index in open_lesson.overrides and self.slide.composition.restore.isEmpty(),
            keep=self._sandbox is not None and self._sandbox.scenes != self._labs.scenes,
            has_lab=bool(self.benches),
            in_lab=self.whole_lab,
        )

    def _fit(self) -> None:
        height = self.height()
        if self._open_lesson.editing:  # the slide then has a projector's shape
            height = min(height, max(look.px(LEAST_ROOM[1]), self.width() * 9 // 16))
        self.slide.setGeometry(0, (self.height() - height) // 2, self.width(), height)
        self.footer.setGeometry(0, height - look.px(FOOTER_HEIGHT), self.width(), look.px(FOOTER_HEIGHT))
        self.slide.arrange()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Once a number has been entered, letters are commands again. Esc still only leaves the controls."""
        field = self.focusWidget()
        is_entered = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(field, QLineEdit)
        if is_entered and any(bench.controls.isAncestorOf(field) and bench.finish_typing() for bench in self.benches):
            (field.parentWidget() or self).setFocus()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()


def _typeset_step(
    shown: _ShownStep, sources: list[SceneState], guess: str, lesson: Lesson | None, running: bool
) -> list[tuple[_ShownStep, SlideText, bool]]:
    words = slide_text(shown.step, sources, guess, lesson, shown.beat, running).typeset()
    return [(shown, words, all(source.result for source in sources))]
