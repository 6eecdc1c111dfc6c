"""The widget for each kind of control."""

import bisect
import math
import re
from collections.abc import Callable
from decimal import Decimal
from functools import cache
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from shatterlab.engine.scene import Refusal, quote
from shatterlab.engine.text.arithmetic import read_number
from shatterlab.gui.widgets.inputs import Field, Menu, Slider, TickBox
from shatterlab.gui.widgets.layout import button, hbox, label, tooltip, vbox

from .kinds import Button, Choice, Control, Number, Remark, Switch, TextBox


class ControlRow(QWidget):
    """The widgets of one control. It stays in place, and is given the control anew whenever the scene changes."""

    dragging = Signal(bool)
    refused = Signal(str)
    used = Signal()  # the row then needs to be told its true value again

    def __init__(self, control: Control) -> None:
        super().__init__()
        self.control: Any = control
        self.setObjectName(control.name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def set_control(self, control: Control) -> None:
        self.control = control
        self.setEnabled(control.enabled)
        self.setToolTip(tooltip(control.help))
        self.setAccessibleDescription(control.help)
        self.show_value()

    def show_value(self) -> None:
        raise NotImplementedError

    def finish_typing(self) -> None:
        """Take what has been typed and not yet entered."""

    def attempt(self, action: Callable[[], object]) -> None:
        """Run an action that may be refused."""
        try:
            action()
        except Refusal as refusal:
            self.refused.emit(str(refusal))
        self.used.emit()


class ButtonRow(ControlRow):
    def __init__(self, control: Button) -> None:
        super().__init__(control)
        self.button = button(control.label, lambda: self.attempt(self.control.press))
        self.setLayout(vbox(self.button))

    def show_value(self) -> None:
        self.button.setText(self.control.label.replace("&", "&&"))
        self.button.setAccessibleName(self.control.label)
        self.button.setCheckable(self.control.down is not None)
        self.button.setChecked(bool(self.control.down))


class SwitchRow(ControlRow):
    def __init__(self, control: Switch) -> None:
        super().__init__(control)
        self.box = TickBox(control.label)
        self.box.clicked.connect(lambda: self.attempt(lambda: self.control.change(self.box.isChecked())))
        self.setLayout(vbox(self.box))

    def show_value(self) -> None:
        self.box.setText(self.control.label)
        self.box.setChecked(self.control.value)


class RemarkRow(ControlRow):
    def __init__(self, control: Remark) -> None:
        super().__init__(control)
        self.label = label(kind="muted", wrap=True)
        self.setLayout(vbox(self.label))

    def show_value(self) -> None:
        self.label.setText(self.control.label)


class ChoiceRow(ControlRow):
    def __init__(self, control: Choice) -> None:
        super().__init__(control)
        self.label, self.menu = label(kind="muted"), Menu(control.label)
        self._titles: list[str] = []
        self.menu.activated.connect(self._choose)
        self.setLayout(vbox(self.label, self.menu, gap=4))

    def _choose(self, index: int) -> None:
        self.attempt(lambda: self.control.change(list(self.control.options)[index]))

    def show_value(self) -> None:
        keys, titles = list(self.control.options), list(self.control.options.values())
        self.label.setText(self.control.label)
        self.menu.setPlaceholderText(self.control.placeholder)
        if titles != self._titles:
            self._titles = titles
            self.menu.clear()
            self.menu.addItems(titles)
        self.menu.setCurrentIndex(keys.index(self.control.value) if self.control.value in keys else -1)


class _TypedRow(ControlRow):
    """A row with a field, whose text is taken on Enter or when the focus leaves."""

    def __init__(self, control: Control) -> None:
        super().__init__(control)
        self.label, self.entry = label(kind="muted"), Field()
        self.entry.setAccessibleName(control.label)
        self.entry.editingFinished.connect(self.finish_typing)
        self.entry.returnPressed.connect(self.entry.selectAll, Qt.ConnectionType.QueuedConnection)

    def finish_typing(self) -> None:
        if self.entry.isModified():
            self.entry.setModified(False)
            self.attempt(lambda: self.control.change(self.read(self.entry.text())))

    def read(self, text: str) -> object:
        return text

    def show_text(self, text: str) -> None:
        self.label.setText(self.control.label)
        if not self.entry.isModified() and self.entry.text() != text:
            self.entry.setText(text)
            self.entry.setCursorPosition(0)


class TextBoxRow(_TypedRow):
    def __init__(self, control: TextBox) -> None:
        super().__init__(control)
        self.setLayout(vbox(self.label, self.entry, gap=4))

    def show_value(self) -> None:
        self.entry.setPlaceholderText(self.control.placeholder)
        self.show_text(self.control.value)


class NumberRow(_TypedRow):
    def __init__(self, control: Number) -> None:
        super().__init__(control)
        self.entry.setProperty("kind", "value")
        self.entry.fit_to_text()
        self.entry.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.label.setWordWrap(True)  # the box beside it grows with its value
        self.slider = Slider(control.label)
        self.slider.valueChanged.connect(self._slide)
        self.slider.dragging.connect(self.dragging)
        self.setLayout(vbox(hbox(self.label, self.entry, gap=2, grow=self.label), self.slider, gap=2))

    def _stops(self) -> tuple[float, ...]:
        control = self.control
        return stops(*control.slider, control.step, control.log) if control.slider else (control.value,)

    def _slide(self, index: int) -> None:
        self.attempt(lambda: self.control.change(self._stops()[index]))

    def read(self, text: str) -> float:
        return read_value(text, self.control)

    def show_value(self) -> None:
        value, places = self.control.value, self._stops()
        written = Decimal(repr(value)) * (100 if self.control.percent else 1)
        plain = f"{written.normalize():,f}" if abs(written) >= Decimal("1e-6") or not written else f"{value:g}"
        self.show_text(f"{plain}%" if self.control.percent and "e" not in plain else plain)
        self.slider.setVisible(self.control.slider is not None)
        self.slider.show_value(min(bisect.bisect_left(places, value), len(places) - 1), len(places) - 1)


ROWS: dict[type[Control], Callable[[Any], ControlRow]] = {
    Button: ButtonRow,
    Switch: SwitchRow,
    Remark: RemarkRow,
    Choice: ChoiceRow,
    TextBox: TextBoxRow,
    Number: NumberRow,
}


@cache
def stops(low: float, high: float, step: float, log: bool) -> tuple[float, ...]:
    """The values that a slider can take: round numbers, and whole ones where the step is whole."""
    if log:
        mantissas = [*range(10, 40), *range(40, 100, 5)] if high <= 1000 * low else [10, 15, 20, 30, 40, 50, 60, 80]
        powers = range(math.floor(math.log10(low or step)) - 1, math.ceil(math.log10(high)))
        values = [Decimal(mantissa).scaleb(power) for power in powers for mantissa in mantissas]
        values = [value for value in values if step < 1 or value % int(step) == 0]
    else:
        size = Decimal(repr(step))
        values = [n * size for n in range(math.floor(low / step), math.ceil(high / step) + 1)]
    kind = int if step >= 1 else float
    return tuple(sorted({kind(low), kind(high), *(kind(value) for value in values if low < value < high)}))


def read_value(text: str, control: Number) -> float:
    """What a number box takes from its text. In a box of percentages, 5 is 5%."""
    if control.step >= 1 and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text.strip()):
        raise Refusal(f"{control.label}: {quote(text)} could be read in two ways; type it without the point")
    try:
        value = read_number(text, thousands=True)
    except Refusal as refusal:
        raise Refusal(f"{control.label}: {refusal}") from None
    if control.percent and not re.search("%|cent", text):
        if 0 < value < 1:
            share = float(value)
            raise Refusal(f"{control.label}: type {share * 100:.10g}% or {share:.10g}%, whichever you mean")
        value /= 100
    return int(value) if control.step >= 1 and value.denominator == 1 else float(value)
