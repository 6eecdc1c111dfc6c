"""Where a reader answers a prediction, before the lesson does."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from shatterlab.engine.lessons.lesson import Prediction
from shatterlab.engine.lessons.sentences import is_changed
from shatterlab.engine.scene import Scene
from shatterlab.gui.widgets.inputs import Field
from shatterlab.gui.widgets.layout import STRETCH, button, hbox, label
from shatterlab.gui.widgets.theme import look


class GuessBar(QWidget):
    entered = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._step_id: int | None = None
        self._guesses: dict[int | None, str] = {}  # by step id
        self._answered_on: dict[int | None, tuple[Scene, ...]] = {}  # likewise, the scenes when the answer came out
        self.field = Field()
        self.field.setAccessibleName("Your guess")
        self.field.setMaxLength(60)
        self.field.returnPressed.connect(self.entered)
        self.choices = [button(f"({letter})", partial(self._choose, letter), kind="onward") for letter in "abcdef"]
        self.setLayout(hbox(label("Your guess", "muted"), self.field, *self.choices, STRETCH, gap=6))

    def turn_to(self, step_id: int | None) -> None:
        """Each step keeps its own guess."""
        self._guesses[self._step_id] = self.field.text().strip()
        self._step_id = step_id
        self.field.setText(self._guesses.get(step_id, ""))

    def note_answered(self, scenes: tuple[Scene, ...]) -> None:
        self._answered_on[self._step_id] = scenes

    def about(self, scenes: tuple[Scene, ...]) -> str:
        """The guess, unless it was about other scenes."""
        answered_on = self._answered_on.get(self._step_id, ())
        return "" if any(map(is_changed, scenes, answered_on)) else self.field.text()

    def ask(self, prediction: Prediction) -> None:
        self.field.setVisible(not prediction.choices)
        self.field.setMaximumWidth(look.px(200))
        self.field.setPlaceholderText("a number" if prediction.expects else "")
        for number, choice in enumerate(self.choices):
            choice.setVisible(number < len(prediction.choices))

    def _choose(self, letter: str) -> None:
        self.field.setText(letter)
        self.entered.emit()
