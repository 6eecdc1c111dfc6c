"""Where a rule is typed: how it is being read, any fault in it, and the classes to start from or combine with."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from shatterlab.engine.labs.shattering import wording
from shatterlab.engine.rules import gallery
from shatterlab.engine.rules.rule import read
from shatterlab.engine.rules.tokens import RuleSyntaxError
from shatterlab.engine.scene import Refusal
from shatterlab.gui.plotting import Picture
from shatterlab.gui.widgets.inputs import Field
from shatterlab.gui.widgets.layout import button, hbox, label, tooltip, vbox
from shatterlab.gui.widgets.text import Text
from shatterlab.gui.widgets.theme import look

HEIGHT = 84  # design pixels, with its card
_WIDTH_FOR_LONG_LABEL = 700
_HELP = (
    "x and y are the point, and any other letter is a real parameter. Use + − * /, whole powers, comparisons, "
    "and, or, not, abs, min and max. Enter applies it."
)
_COMBINATIONS: dict[gallery.Combination, str] = {
    "either": "Either this class or",
    "intersection": "Intersections with",
    "union": "Unions with",
}


class RuleBar(QWidget):
    refused = Signal(str)
    apply: Callable[[str], object]  # the panel sets it. It takes a rule, or raises a Refusal

    def __init__(self) -> None:
        super().__init__()
        self._rule = ""
        self.entry, self.reading = _RuleEntry(), Text("small", "muted", most_lines=1)
        self.entry.setAccessibleName("Rule")
        self.entry.setToolTip(tooltip(_HELP))
        self.entry.textEdited.connect(self._read)
        self.entry.editingFinished.connect(self._enter)
        self.entry.returnPressed.connect(self._select_fault)
        self.starts, self.combinations = QMenu(self), QMenu(self)
        for title, rule in gallery.GALLERY.items():
            self.starts.addAction(title, partial(self._take, partial(str, rule)))
        for how, heading in _COMBINATIONS.items():
            others = self.combinations.addMenu(heading)
            for title, rule in (("The same class again", ""), *gallery.GALLERY.items()):
                others.addAction(title, partial(self._take, partial(self._combined, how, rule)))
        self.combinations.addAction("The complement", partial(self._take, lambda: gallery.complement(self._rule)))
        self._label = label("A point is + when", "muted")
        self.buttons = _menu_button("Combine…", self.combinations), _menu_button("Start from…", self.starts)
        row = hbox(self._label, self.entry, *self.buttons, grow=self.entry)
        self.setLayout(vbox(row, self.reading, gap=3))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._label.setText("A point is + when" if self.width() > look.px(_WIDTH_FOR_LONG_LABEL) else "+ when")

    def show_rule(self, rule: str) -> None:
        """What is being typed stays until the scene's rule changes."""
        if rule == self._rule:
            return
        is_recovered = not self._rule and self.entry.isModified()  # a draft can arrive before the first picture
        self._rule = rule
        if not is_recovered:
            self._set_text(rule)

    def _set_text(self, rule: str) -> None:
        self.entry.setText(rule)
        self.entry.setCursorPosition(len(rule) if self.entry.hasFocus() else 0)
        self._read()

    def _read(self) -> None:
        self.entry.fault = None
        try:
            self._say(wording.reading(read(self.entry.text())), faulty=False)
        except RuleSyntaxError as fault:
            self.entry.fault = fault.start, fault.end
            self._say(fault.cause, faulty=True)
        except Refusal as refusal:
            self._say(str(refusal), faulty=True)
        self.entry.update()

    def _say(self, text: str, faulty: bool) -> None:
        self.reading.set_text(f"Not read: {text}" if faulty else text, "error" if faulty else "muted")
        self.reading.setToolTip(tooltip(text))

    def finish_typing(self) -> None:
        if self.entry.text() != self._rule:
            self._take(self.entry.text)

    def _enter(self) -> None:
        """A fault that can be read in full under the field is not announced again."""
        if self.reading.role != "error" or self.reading.lines != [self.reading.text()]:
            self.finish_typing()

    def _select_fault(self) -> None:
        if fault := self.entry.fault:
            self.entry.setSelection(fault[0], fault[1] - fault[0])

    def _combined(self, how: gallery.Combination, other: str) -> str:
        return gallery.combined(self._rule, how, other or self._rule)

    def _take(self, make: Callable[[], str]) -> None:
        try:
            self.apply(rule := make())
        except Refusal as refusal:
            self.refused.emit(str(refusal))
        else:
            self._rule = rule
            self._set_text(rule)


RULE = Picture("rule", "", widget=RuleBar)


class _RuleEntry(Field):
    fault: tuple[int, int] | None = None  # the characters to underline

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.fault:
            advance, text = QFontMetricsF(self.font()).horizontalAdvance, self.text()
            origin = self.cursorRect().center().x() + 1 - advance(text[: self.cursorPosition()])
            left, right = (origin + advance(text[:index]) for index in self.fault)
            mark = QRectF(left, self.height() - look.px(7), max(look.px(9), right - left), look.px(3))
            with QPainter(self) as painter:
                painter.fillRect(mark, look.ink("negative"))


def _menu_button(title: str, menu: QMenu) -> QPushButton:
    opener: QPushButton = button(title, lambda: menu.popup(opener.mapToGlobal(opener.rect().bottomLeft())))
    return opener
