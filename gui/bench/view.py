"""A lab as it is seen: question, answer, panel and formula. The window and the exports both use it."""

from typing import Any

from PySide6.QtCore import QElapsedTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from shatterlab.engine.lab import Caption, Result
from shatterlab.engine.lessons.beats import Staging
from shatterlab.gui.plotting import Plot
from shatterlab.gui.widgets.layout import vbox
from shatterlab.gui.widgets.text import Text
from shatterlab.gui.widgets.theme import look

from . import explain
from .document import Document
from .formula import Formula
from .panel import Panel
from .playhead import Playhead
from .prose import Passage

HIDDEN = "The answer is hidden. What is your guess?"
READING_TIME = 250  # milliseconds for which words stay, however fast the player runs


class LabView(QWidget):
    drawn = Signal(object)  # with the Caption

    def __init__(self, panel: type[Panel[Any, Any]], document: Document, playhead: Playhead, interactive: bool) -> None:
        """A view that is not interactive is painted once, for an export, and shows nothing about touching it."""
        super().__init__()
        self.playhead = playhead
        self.question, self.answer = Text("question", most_lines=2), Text("answer")
        self.panel = panel(document, playhead)
        self.panel.interactive = interactive
        self.formula = Formula(at_once=not interactive)
        self.partner: LabView | None = None  # the scene that stands beside this one
        self.title = Passage(())  # what tells it from its partner, typeset
        self._staging: Staging | None = None
        self._heading = ""
        self._worded = QElapsedTimer()
        self._worded.start()
        self._caption: tuple[int, Caption] | None = None
        self._hints = interactive
        self._show_buttons_and_hints()
        self.setProperty("lab", document.scene.lab)
        heading = vbox(self.question, self.answer, gap=3)
        self.setLayout(vbox(heading, self.panel, self.formula, gap=10, grow=self.panel))
        if interactive:
            self._explain_on_hover()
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
        self._hints = shown
        self._show_buttons_and_hints()

    def show_panel_alone(self) -> None:
        for part in (self.question, self.answer, self.formula):
            part.hide()

    def stage(self, staging: Staging | None) -> None:
        """Show only what a slide names. None is the whole lab."""
        if staging == self._staging:
            return
        self._staging = staging
        self.panel.show_only(staging.pictures if staging else None)
        self.question.setVisible(staging is None)
        self.answer.setVisible(staging is None or staging.shows("answer"))
        self.formula.setVisible(staging is None or staging.shows("formula"))
        self._show_buttons_and_hints()
        self.update()
        self.panel.changed.emit()

    def head(self, heading: str) -> None:
        """Put these words in place of the lab's question, unless there are none."""
        self._heading, self.title = heading, Passage.of(heading, strong=True)
        self._draw()

    def share_axes(self, other: "LabView | None") -> None:
        self.partner = other
        for name, card in self.panel.cards.items():
            if isinstance(card.body, Plot):
                card.body.share_axes(other.panel.cards[name].plot if other else None)

    def words(self) -> str:
        """All that is written in the view."""
        texts = [text.text() for text in self.findChildren(Text) if text.isVisible()]
        drawn = [text for plot in self.panel.plots if plot.isVisible() for text in plot.texts]
        return "\n".join([*texts, *drawn, *self.formula.parts])

    def _explain_on_hover(self) -> None:
        explain.on_hover(self.formula, lambda point: " ".join(self.formula.parts), focus=True)
        for text in self.findChildren(Text):
            explain.on_text(text, focus=text is self.answer)
        for plot in self.panel.plots:
            explain.on_hover(plot, plot.text_at)

    def _show_buttons_and_hints(self) -> None:
        for card in self.panel.cards.values():
            card.enlarge.setVisible(self.panel.shows_hints and isinstance(card.body, Plot))
            card.hint.setVisible(self._hints and not self.panel.bare)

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
            self.question.set_text(self._heading or caption.question)
            self.answer.set_text(HIDDEN if concealed else caption.answer, "muted" if concealed else "ink")
            self.formula.set_parts(() if concealed or not self.formula.isVisibleTo(self) else caption.formula)
        self.panel.draw(result, self.playhead.position)
        next(iter(self.panel.cards.values())).body.setAccessibleDescription(self.answer.text())
        self.drawn.emit(caption)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), look.color("card" if self.panel.bare else "window"))
