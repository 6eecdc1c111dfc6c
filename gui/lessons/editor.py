"""Writing a lesson: add the scene on show as a step, write its Markdown, and choose what its slide shows."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QMenu, QScrollArea, QTabBar, QTabWidget, QWidget

from shatterlab.engine import labs
from shatterlab.engine.exercises.problem import Kind
from shatterlab.engine.lessons.lesson import MAX_TITLE, Lesson, Step
from shatterlab.engine.lessons.sentences import quotable, unknown_names
from shatterlab.engine.text import prose
from shatterlab.gui.bench.workbench import Workbench
from shatterlab.gui.widgets import dialogs
from shatterlab.gui.widgets.icons import SignButton
from shatterlab.gui.widgets.inputs import Menu
from shatterlab.gui.widgets.layout import STRETCH, button, hbox, label, side_sheet, vbox
from shatterlab.gui.widgets.theme import look

from . import formula_check
from .chooser import PartChooser
from .edits import LessonEdits
from .fields import TextField
from .open_lesson import OpenLesson
from .slideshow import Slideshow
from .step_text import StepText

LEAST_WIDTH, MOST_WIDTH = 350, 500  # design pixels; between them it takes a third of the window
_LESSON_FIELDS = {
    "about": ("Describe the lesson…", "What the lesson is about, in a sentence"),
    "footer": ("Write the footer…", "The words at the foot of each slide"),
    "macros": ("Define macros…", r"Definitions for this lesson's formulas, such as \newcommand{\cH}{\mathcal{H}}"),
}


class LessonEditor(QScrollArea):
    """Beside it stands either the user's own lab, to set a scene up in, or the step's slide."""

    lab_chosen = Signal(str)
    step_asked = Signal(object)  # put this step's scene in the user's own lab
    exercise_asked = Signal()
    warned = Signal(str)

    def __init__(
        self,
        open_lesson: OpenLesson,
        slideshow: Slideshow,
        bench: Callable[[], Workbench | None],
        as_step: Callable[[Workbench], dict[str, object]],
    ) -> None:
        """`bench` gives the lab on show, and `as_step` the fields of a step that shows the same."""
        super().__init__(widgetResizable=True)
        self._open_lesson, self._slideshow, self._bench, self._as_step = open_lesson, slideshow, bench, as_step
        self.edits = edits = LessonEdits(open_lesson, self.warned.emit)
        retitle = partial(edits.typed, lambda text: edits.edit_lesson(lesson=text))
        self.name, self.text = TextField("The lesson's title", retitle, MAX_TITLE), StepText(open_lesson, edits)
        self.view, self.lab, self.steps = QTabBar(), Menu("Lab"), QListWidget()
        self.view.setAccessibleName("On show")
        for title in ("Set up a scene", "See the slide"):
            self.view.addTab(title)
        self.lab.addItems(list(labs.TITLES.values()))
        self.steps.setAccessibleName("Steps")
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.add = button("Add this scene", self.add_step, "As the next step, with the player where it is", "primary")
        self.add_words = button("Add words", self._add_words, "A step of words alone, as the next step")
        self.up = SignButton("up", "Move this step up", partial(edits.move, -1))
        self.down = SignButton("down", "Move this step down", partial(edits.move, 1))
        self.remove = SignButton("close", "Remove this step", edits.remove)
        self.more = button("More…", self._offer_more, "Exercises, this step's scenes, and the whole lesson", "foot")
        self.advice, self.parts = label(kind="muted", wrap=True), PartChooser(open_lesson, slideshow, edits)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Part of the step")
        self.tabs.addTab(side_sheet(vbox(self.text, margin=(0, 5))), "Text")
        self.tabs.addTab(side_sheet(vbox(self.advice, self.parts, gap=5, margin=(0, 5))), "Picture")
        self.problems = label(kind="problem", wrap=True)
        self.insert = button("Insert…", self._offer_insertions, "A press, a block, a picture or a value", "foot")
        self.try_it, self.save = button("Try it", self._try), button("Save", open_lesson.save)
        layout = vbox(
            hbox(self.name, SignButton("close", "Close the lesson", open_lesson.close), grow=self.name), self.view,
            hbox(self.lab, self.add, grow=self.lab), self.steps,
            hbox(self.up, self.down, self.remove, STRETCH, self.more, self.add_words, gap=2), self.tabs, self.problems,
            hbox(self.insert, self.try_it, self.save), gap=5, margin=(12, 8), grow=self.tabs,
        )  # fmt: skip
        self.setWidget(side_sheet(layout))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.lab.activated.connect(lambda index: self.lab_chosen.emit(list(labs.TITLES)[index]))
        self.steps.currentRowChanged.connect(self._go_to_step)
        self.steps.itemClicked.connect(self._preview)
        self.view.currentChanged.connect(open_lesson.changed)
        self.tabs.tabBarClicked.connect(self._preview)
        for field in (self.name, self.text):
            field.refused.connect(self.warned)
        for signal in (self.tabs.currentChanged, slideshow.shown, open_lesson.override_changed):
            signal.connect(self._show_problems)
        open_lesson.restored.connect(self._preview)

    @property
    def previewing(self) -> bool:
        return self.view.currentIndex() == 1 and self._open_lesson.step is not None

    def set_previewing(self, previewing: bool) -> None:
        self.view.setCurrentIndex(int(previewing))

    def refresh(self, lab: str) -> None:
        """`lab` is the user's own lab."""
        open_lesson, lesson, step = self._open_lesson, self._open_lesson.lesson, self._open_lesson.step
        if lesson is None:
            self.set_previewing(False)
            return
        self.setFixedWidth(max(look.px(LEAST_WIDTH), min(look.px(MOST_WIDTH), self.window().width() // 3)))
        self.name.setFixedHeight(look.px(36))
        self.steps.setFixedHeight(look.px(150))
        self.lab.setCurrentText(labs.TITLES[lab])
        self.name.show_text(lesson.lesson)
        _fill(self.steps, [f"{n}. {_title(each, lesson)}" for n, each in enumerate(lesson.steps, 1)], open_lesson.index)
        self.text.refresh()
        self.advice.setText(
            f"From press {self.edits.line + 1} of the text on. Click a part of the picture to light it."
            if self.edits.line >= 0
            else "Tick what the slide shows, or click a part of the picture."
        )
        for part in (self.up, self.down, self.remove, self.tabs, self.insert, self.try_it):
            part.setEnabled(step is not None)
        self.view.setTabEnabled(1, step is not None)
        self.tabs.setTabEnabled(1, bool(step and step.scene))
        self._show_problems()

    def add_step(self) -> None:
        """On a slide that has no scene, this leads to the user's own lab, to set one up in."""
        if (bench := self._bench()) is None:
            self.set_previewing(False)
        elif bench.finish_typing():
            self.edits.add(**self._as_step(bench))
            self._start_typing()

    def _add_words(self) -> None:
        self.edits.add()
        self._start_typing()

    def add_exercise(self, kind: Kind) -> None:
        self.edits.add(title=kind.title, exercise={"kind": kind.name})
        self._start_typing()

    def _start_typing(self) -> None:
        self._preview()
        self.tabs.setCurrentIndex(0)
        self.text.start_headline()

    def _preview(self) -> None:
        self.set_previewing(self._open_lesson.step is not None)

    def _try(self) -> None:
        self._open_lesson.press = 0
        self._open_lesson.set_editing(False)
        self._slideshow.play()

    def _go_to_step(self, row: int) -> None:
        if row >= 0:
            self._open_lesson.go(row)

    def _show_problems(self) -> None:
        """Warn of what cannot be saved, of wrong formulas and values, and of text that does not fit the slide."""
        self.parts.picking = self.tabs.currentIndex() == 1
        if not self.isVisible():
            return
        step, slideshow, problems = self._open_lesson.step, self._slideshow, []
        if problem := self._open_lesson.problem(self._open_lesson.index):
            problems.append(problem)
        elif step and self._open_lesson.lesson:
            problems += formula_check.problems(self._open_lesson.lesson, [self._open_lesson.index])[:3]
            missing = [name for name in step.file_names if name not in self._open_lesson.lesson.files]
            problems += [f"The lesson holds no picture named {name}. Drop it on the text." for name in missing[:3]]
        if step and self.previewing:
            if all(result and result.progress == 1 for _, result, _ in slideshow.sources):
                known = quotable(slideshow.sources)
                wrong = dict.fromkeys(name for text in step.texts for name in prose.unknown_names(text, known))
                wrong |= dict.fromkeys(unknown_names(step, known))
                problems += [f"{name} is no value of this scene." for name in list(wrong)[:3]]
            problems += slideshow.misnamed()
            if not slideshow.slide.fits_a_projector:
                problems.append("The text does not fit the slide. Shorten it, or share it among steps.")
        self.problems.setText("\n".join(problems))
        self.problems.setVisible(bool(problems))
        self.parts.refresh()

    def edit_lesson_field(self, name: str) -> None:
        question, text = _LESSON_FIELDS[name][1], getattr(self._open_lesson.lesson, name)
        dialogs.ask_for_text(self, question, text, lambda new: self.edits.edit_lesson(**{name: new}), name == "macros")

    def _put_beside(self, scene: object) -> None:
        self.edits.edit(beside=scene)
        self._preview()

    def _offer_more(self) -> None:
        step, bench, edit = self._open_lesson.step, self._bench(), self.edits.edit
        entries: dict[str, Callable[[], object]] = {"Add an exercise…": self.exercise_asked.emit}
        if step and step.scene:
            entries["Open this step's scene in its lab"] = partial(self.step_asked.emit, step)
        if step and bench:
            same_lab = step.scene and step.scene.lab == bench.lab
            fields = {"scene": bench.document.scene, "position": bench.playhead.bookmark}
            if not same_lab:
                fields |= {"exercise": None, "pages": None, "beside": None, "show": None, "hide": (), "controls": None}
            entries["Give this step the scene on show"] = partial(edit, **fields)
            if same_lab:
                entries["Put the scene on show beside it"] = partial(self._put_beside, bench.document.scene)
            if same_lab and self.edits.line >= 0:
                record = partial(self.edits.record_line, bench.document.scene, bench.playhead.step)
                entries["Let this press lead to the scene and player on show"] = record
        if step and step.beside:
            entries["Take away the second scene"] = partial(edit, beside=None)
        menu = QMenu(self)
        for title, act in entries.items():
            menu.addAction(title, act)
        menu.addSeparator()
        for name, (title, _) in _LESSON_FIELDS.items():
            menu.addAction(title, partial(self.edit_lesson_field, name))
        _pop_up(menu, self.more)

    def _offer_insertions(self) -> None:
        self._preview()
        self.tabs.setCurrentIndex(0)
        _pop_up(self.text.insert_menu(quotable(self._slideshow.sources)), self.insert)


def _title(step: Step, lesson: Lesson) -> str:
    if step.title:
        return step.title
    if step.pages:
        first = step.pages.numbers[0]
        heading = lesson.files[step.pages.file].page_texts[first - 1].partition("\n")[0]
        return f"{heading} (page {first})"
    return labs.TITLES[step.scene.lab] if step.scene else step.text or "Words"


def _pop_up(menu: QMenu, beside: QWidget) -> None:
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.popup(beside.mapToGlobal(beside.rect().topRight()))


def _fill(widget: QListWidget, titles: list[str], row: int) -> None:
    titles = [" ".join(title[:120].split()) for title in titles]
    widget.blockSignals(True)
    if len(titles) != widget.count():
        widget.clear()
        widget.addItems(titles)
    for number, title in enumerate(titles):
        widget.item(number).setText(title)
    widget.setCurrentRow(row)
    widget.blockSignals(False)
