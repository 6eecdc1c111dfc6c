"""The one player: play, pause, step, scrub and speed."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from shatterlab.gui.widgets.icons import SignButton
from shatterlab.gui.widgets.inputs import Menu, Slider
from shatterlab.gui.widgets.layout import hbox, paint_card
from shatterlab.gui.widgets.text import Text
from shatterlab.gui.widgets.theme import look

from .playhead import SPEEDS, Playhead


class Player(QWidget):
    def __init__(self, playhead: Playhead) -> None:
        super().__init__()
        self._playhead = playhead
        self.back = SignButton("back", "Step back (←)", playhead.back)
        self.play = SignButton("play", "Play (Space)", playhead.toggle, (58, 34), primary=True)
        self.forward = SignButton("forward", "Step forward (→)", playhead.forward)
        self.scrubber = Slider("Position")
        self.scrubber.valueChanged.connect(playhead.seek)
        self.position = Text("body", most_lines=1)
        self.position.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.speed = Menu("Speed")
        self.speed.addItems([f"{speed:g}×" for speed in SPEEDS])
        self.speed.setCurrentIndex(SPEEDS.index(playhead.speed))
        self.speed.currentIndexChanged.connect(self._set_speed)
        parts = self.back, self.play, self.forward, self.scrubber, self.position, self.speed
        layout = hbox(*parts, gap=10, margin=(10, 5), grow=self.scrubber)
        layout.setAlignment(self.position, Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(layout)
        self._rescale()
        look.changed.connect(self._rescale)

    def show_position(self, text: str) -> None:
        playhead = self._playhead
        self.position.set_text(text)
        self.scrubber.show_value(playhead.step, playhead.steps)
        self.play.set_sign(*(("pause", "Pause (Space)") if playhead.playing else ("play", "Play (Space)")))

    def _set_speed(self, index: int) -> None:
        self._playhead.speed = SPEEDS[index]

    def _rescale(self) -> None:
        self.position.setFixedWidth(look.px(290))
        self.speed.setFixedWidth(look.px(88))

    def paintEvent(self, event: QPaintEvent) -> None:
        paint_card(self)
