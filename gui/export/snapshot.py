"""A lab laid out off the screen, at any size and in any theme."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QGridLayout

from shatterlab.engine.lab import Result
from shatterlab.engine.lessons.beats import FIRST_PICTURE, StagedPicture, Staging
from shatterlab.engine.scene import Refusal, quote
from shatterlab.gui import panels
from shatterlab.gui.bench.document import Document
from shatterlab.gui.bench.offscreen import Offscreen
from shatterlab.gui.bench.playhead import Playhead
from shatterlab.gui.bench.prose import Passage, Prose
from shatterlab.gui.bench.view import LabView
from shatterlab.gui.widgets.layout import vbox
from shatterlab.gui.widgets.theme import look

LEAST_SIDE, MOST_SIDE, MOST_PIXELS, MOST_ASPECT = 16, 16_384, 100_000_000, 10
# The least room, in design pixels, that a whole lab and one chart are laid out in.
_LAB, _COMPACT, _CHART = (960, 760), (960, 620), (640, 440)
_TITLE, _TITLE_SIZE = 40, 22


class Partner(NamedTuple):
    """A second scene, which stands beside the one that is exported."""

    result: Result[Any]
    titles: tuple[Passage, Passage]  # over the exported scene, and over this one
    on_left: bool
    position: float | None  # None if it follows the other's player


def partner_of(view: LabView) -> Partner | None:
    """A pinned scene stands on the left and keeps still. A slide's second scene plays along."""
    other = view.partner
    if not (other and other.result and view.result) or other.result.scene == view.result.scene:
        return None
    pinned = other.mapToGlobal(QPoint()).x() < view.mapToGlobal(QPoint()).x()
    return Partner(other.result, (view.title, other.title), pinned, other.playhead.position if pinned else None)


@dataclass(frozen=True)
class Framing:
    size: tuple[int, int] = (1600, 900)
    theme: str = "light"
    chart: str | None = None  # a card's name, or None for the whole lab
    concealed: bool = False
    compact: bool = False  # less room and so larger text, for a small picture
    bare: bool = False  # only the figure: no title, hints, tabs or frame
    pictures: tuple[StagedPicture, ...] = ()  # for a bare figure with no `chart`: what a slide shows
    partner: Partner | None = None

    def __post_init__(self) -> None:
        short, long = sorted(self.size)
        if short < LEAST_SIDE or long > MOST_SIDE or short * long > MOST_PIXELS or long > MOST_ASPECT * short:
            raise Refusal(
                f"size: each side should be from {LEAST_SIDE} to {MOST_SIDE:,} pixels and at most {MOST_ASPECT} "
                f"times the other, with at most {MOST_PIXELS // 10**6} million pixels in all"
            )


class Snapshot(Offscreen):
    def __init__(self, result: Result[Any], framing: Framing) -> None:
        alone, self._partner = bool(framing.chart or framing.bare), framing.partner
        width, height = _CHART if alone else _COMPACT if framing.compact else _LAB
        least = (2 * width, height + _TITLE) if self._partner else (width, height)
        super().__init__(framing.size, least, framing.theme, "card" if alone else "window")
        results = [result, self._partner.result] if self._partner else [result]
        with look.borrowed(self.theme):
            panel = panels.find(result.scene.lab)
            self.views = [
                LabView(panel, Document(each.scene, self.page), Playhead(self.page), interactive=False)
                for each in results
            ]
            self.view = self.views[0]
            whole = self._paired(self._partner) if self._partner else self.view
            self.page.setLayout(vbox(whole, margin=(8, 8) if framing.bare else (0, 0) if alone else (20, 16)))
            for view in self.views:
                view.panel.concealed = framing.concealed
                if alone:
                    view.show_panel_alone()
            self.open()
            for view, each in zip(self.views, results, strict=True):
                view.show_result(each)
                self._frame(view, framing)

    def _paired(self, partner: Partner) -> QGridLayout:
        grid = QGridLayout()
        grid.setHorizontalSpacing(look.px(24))
        grid.setRowStretch(1, 1)
        for number, (view, other) in enumerate(zip(self.views, self.views[::-1], strict=True)):
            column, title = number ^ partner.on_left, Prose(_TITLE_SIZE)
            title.set_typeset(partner.titles[number])
            grid.addLayout(vbox(title, margin=(12, 4)), 0, column)
            grid.addWidget(view, 1, column)
            grid.setColumnStretch(column, 1)
            view.share_axes(other)
        return grid

    def _frame(self, view: LabView, framing: Framing) -> None:
        cards = view.panel.available()
        if view is self.view and framing.chart and framing.chart not in cards:
            self.close()
            raise Refusal(f"chart: should be one of {', '.join(cards)} in this scene, not {quote(framing.chart)}")
        chart = framing.chart if framing.chart in cards else None  # a partner may lack it
        if framing.bare:
            named = () if framing.chart else framing.pictures
            view.stage(Staging(named or (StagedPicture(chart or FIRST_PICTURE),)))
        elif chart:
            view.panel.enlarge(cards[chart])

    def seek(self, position: float | None) -> None:
        with look.borrowed(self.theme):
            self.view.playhead.seek(position)
            if partner := self._partner:
                self.views[1].playhead.seek(position if partner.position is None else partner.position)
            self.settle()
