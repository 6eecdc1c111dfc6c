"""Where a reader answers a prediction, before the lesson does."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from shatterlab.engine.lessons.lesson import Prediction
from shatterlab.gui.widgets.inputs import Field
from shatterlab.gui.widgets.layout import STRETCH, button, hbox, label
from shatterlab.gui.widgets.theme import look


class GuessBar(QWidget):
    entered = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.field = Field()
        self.field.setAccessibleName("Your guess")
        self.field.setMaxLength(60)
        self.field.returnPressed.connect(self.entered)
        self.choices = [button(f"({letter})", partial(self._choose, letter), kind="onward") for letter in "abcdef"]
        self.setLayout(hbox(label("Your guess", "muted"), self.field, *self.choices, STRETCH, gap=6))

    def ask(self, prediction: Prediction) -> None:
        self.field.setVisible(not prediction.choices)
        self.field.setMaximumWidth(look.px(200))
        self.field.setPlaceholderText("a number" if prediction.expects else "")
        for number, choice in enumerate(self.choices):
            choice.setVisible(number < len(prediction.choices))

    def _choose(self, letter: str) -> None:
        self.field.setText(letter)
        self.entered.emit()
