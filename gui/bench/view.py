"""A lab as it is seen: question, answer, panel and formula. The window and the exports both use it."""

from typing import Any

from PySide6.QtCore import QElapsedTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from shatterlab.engine.lab import Caption, Result
from shatterlab.gui.widgets.layout import vbox
from shatterlab.gui.widgets.text import Text
from shatterlab.gui.widgets.theme import look

from .document import Document
from .formula import Formula
from .panel import Panel
from .playhead import Playhead

HIDDEN = "The answer is hidden. What is your guess?"
READING_TIME = 250  # milliseconds for which words stay, however fast the player runs


class LabView(QWidget):
    drawn = Signal(object)  # with the Caption

    def __init__(self, panel: type[Panel[Any, Any]], document: Document, playhead: Playhead, live: bool) -> None:
        """A view that is not live is painted once, for an export, and shows nothing about touching it."""
        super().__init__()
        self.playhead = playhead
        self.question, self.answer = Text("question", most_lines=2), Text("answer")
        self.panel = panel(document, playhead)
        self.panel.live = live
        self.formula = Formula(at_once=not live)
        self._alone = False
        self._worded = QElapsedTimer()
        self._worded.start()
        self._caption: tuple[int, Caption] | None = None
        for card in self.panel.cards.values():
            card.enlarge.setVisible(live)
        self.show_hints(live)
        heading = vbox(self.question, self.answer, gap=3)
        self.setLayout(vbox(heading, self.panel, self.formula, gap=10, grow=self.panel))
        playhead.moved.connect(self._draw)
        self.panel.changed.connect(self.refresh)

    @property
    def result(self) -> Result[Any] | None:
        result: Result[Any] | None = self.panel.result
        return result

    def show_result(self, result: Result[Any]) -> None:
        self.panel.result, self._caption = result, None
        self.playhead.follow(result)
        self.refresh()

    def show_hints(self, shown: bool) -> None:
        for card in self.panel.cards.values():
            card.hint.setVisible(shown)

    def show_panel_alone(self) -> None:
        self._alone = True
        for part in (self.question, self.answer, self.formula):
            part.hide()

    def conceal(self, concealed: bool) -> None:
        self.panel.concealed = concealed
        self.panel.changed.emit()

    def refresh(self) -> None:
        self.panel.arrange()
        self._draw()

    def refit(self) -> None:
        """Give back the room that longer texts have taken."""
        self.formula.refit()
        for text in self.findChildren(Text):
            text.refit()

    def _draw(self) -> None:
        if (result := self.result) is None:
            return
        step, concealed = self.playhead.step, self.panel.concealed
        if self._caption is None or self._caption[0] != step:
            self._caption = step, result.caption(step)
        caption = self._caption[1]
        if concealed or not self.playhead.playing or self._worded.hasExpired(READING_TIME):
            self._worded.start()
            self.question.set_text(caption.question)
            self.answer.set_text(HIDDEN if concealed else caption.answer, "muted" if concealed else "ink")
            self.formula.set_parts(() if concealed or self._alone else caption.formula)
        self.panel.draw(result, self.playhead.position)
        next(iter(self.panel.cards.values())).body.setAccessibleDescription(self.answer.text())
        self.drawn.emit(caption)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), look.color("window"))
