"""A lab laid out off the screen, at any size and in any theme."""

from dataclasses import dataclass
from typing import Any

from shatterlab.engine.lab import Result
from shatterlab.engine.lessons.beats import FIRST_PICTURE, Picture, Staging
from shatterlab.engine.scene import Refusal, quote
from shatterlab.gui import panels
from shatterlab.gui.bench.document import Document
from shatterlab.gui.bench.offscreen import Offscreen
from shatterlab.gui.bench.playhead import Playhead
from shatterlab.gui.bench.view import LabView
from shatterlab.gui.widgets.layout import vbox
from shatterlab.gui.widgets.theme import look

LEAST_SIDE, MOST_SIDE, MOST_PIXELS, MOST_ASPECT = 16, 16_384, 100_000_000, 10
# The least room, in design pixels, that a whole lab and one chart are laid out in.
_LAB, _COMPACT, _CHART = (960, 760), (960, 620), (640, 440)


@dataclass(frozen=True)
class Framing:
    size: tuple[int, int] = (1600, 900)
    theme: str = "light"
    chart: str | None = None  # a card's name, or None for the whole lab
    concealed: bool = False
    compact: bool = False  # less room and so larger text, for a small picture
    bare: bool = False  # only the figure: no title, hints, tabs or frame
    pictures: tuple[Picture, ...] = ()  # for a bare figure with no `chart`: what a slide shows

    def __post_init__(self) -> None:
        short, long = sorted(self.size)
        if short < LEAST_SIDE or long > MOST_SIDE or short * long > MOST_PIXELS or long > MOST_ASPECT * short:
            raise Refusal(
                f"size: each side should be from {LEAST_SIDE} to {MOST_SIDE:,} pixels and at most {MOST_ASPECT} "
                f"times the other, with at most {MOST_PIXELS // 10**6} million pixels in all"
            )


class Snapshot(Offscreen):
    def __init__(self, result: Result[Any], framing: Framing) -> None:
        alone = bool(framing.chart or framing.bare)
        least = _CHART if alone else _COMPACT if framing.compact else _LAB
        super().__init__(framing.size, least, framing.theme, "card" if alone else "window")
        with look.borrowed(self.theme):
            panel = panels.find(result.scene.lab)
            self.view = LabView(panel, Document(result.scene, self.page), Playhead(self.page), live=False)
            self.view.panel.concealed = framing.concealed
            self.page.setLayout(vbox(self.view, margin=(8, 8) if framing.bare else (0, 0) if alone else (20, 16)))
            if alone:
                self.view.show_panel_alone()
            self.open()
            self.view.show_result(result)
            cards = self.view.panel.available()
            if framing.chart and framing.chart not in cards:
                self.__exit__()
                raise Refusal(f"chart: should be one of {', '.join(cards)} in this scene, not {quote(framing.chart)}")
            if framing.bare:
                named = () if framing.chart else framing.pictures
                self.view.stage(Staging(named or (Picture(framing.chart or FIRST_PICTURE),)))
            elif framing.chart:
                self.view.panel.enlarge(cards[framing.chart])

    def seek(self, position: float | None) -> None:
        with look.borrowed(self.theme):
            self.view.playhead.seek(position)
            self.settle()
