"""The turns of the game, and the moves that each allows."""

from contextlib import nullcontext
from functools import partial

from PySide6.QtCore import QRectF

from shatterlab.engine.labs.shattering import edits, wording
from shatterlab.engine.labs.shattering.game import VcGame
from shatterlab.gui.charts.gestures import on_click
from shatterlab.gui.controls.kinds import Button, Edit
from shatterlab.gui.plotting import Canvas, Card, Part, Picture, Spot
from shatterlab.gui.widgets.text import wrap
from shatterlab.gui.widgets.theme import Role, Style, font_metrics

from .argument import CARD_MARGINS
from .marks import draw_button

RULING = Part("ruling", "The ruling on your call", gives_away=True)
TURNS = Picture("turns", "The VC game", (RULING,))

_BUTTON = 38  # design pixels
_INDENT = 34
_LEAST_ROW = 30


def moves(turn: str, points: int, edit: Edit) -> list[Button]:
    """What the player of the game can do now."""
    if turn == "place":
        help = "The program picks the hardest labeling of your points."
        return [Button("go", "Challenge me", help, partial(edit, turn="fit"), enabled=points > 0)]
    if turn == "fit":
        return [
            Button("go", "It fits", "Say that your hypothesis realises this labeling.", partial(edit, turn="fits")),
            Button("give_up", "Impossible", "Say that no hypothesis can.", partial(edit, turn="impossible")),
        ]
    return [Button("go", "Play again", "Move, add or remove points, and try again.", partial(edit, **edits.NEW_ROUND))]


def height(game: VcGame, card_width: float) -> float:
    """The same in every turn, so that the buttons stay where they are."""
    metrics, width = font_metrics("strong"), card_width - CARD_MARGINS[0] - _INDENT
    turns = wording.turns(len(game.labelings.points), game.family.how_to_fit)
    lines = (len(wrap(line, metrics, width, 3)) for line in turns)
    return sum(max(_LEAST_ROW, metrics.height() * count + 8) for count in lines) + _BUTTON + 12 + CARD_MARGINS[1]


def show(card: Card, game: VcGame, edit: Edit | None) -> None:
    card.set_texts(wording.score(*(game.scene.score if card.conceals(RULING) else game.score)))
    card.plot.display(None, _paint, game, edit)


def _paint(canvas: Canvas, game: VcGame, edit: Edit | None) -> None:
    turn, n = game.scene.turn, len(game.labelings.points)
    now, ruled = {"place": 0, "fit": 1}.get(turn, 2), game.judged and canvas.shows(RULING)
    lines = wording.turns(n, game.family.how_to_fit, game.ruling if ruled else wording.JUDGING)
    top = 2.0
    for index, line in enumerate(lines):
        active = index == now
        canvas.dots(13, top + 11, "accent" if active else "density", 24, edge=None)
        canvas.text(13, top + 11, str(index + 1), "card" if active else "muted", "strong")
        role: Role = "ink" if active else "muted"
        with canvas.part(RULING) if ruled and active else nullcontext():
            style: Style = "strong" if active else "small"
            area = canvas.text(_INDENT, top + 2, line, role, style, (0, 0), width=canvas.width - _INDENT, lines=3)
        top += max(_LEAST_ROW, area.height() + 8)
    buttons = [button for button in moves(turn, n, edit) if button.enabled] if edit else []
    top = max(top, min(canvas.height, 150) - _BUTTON - 8)
    for index, button in enumerate(buttons):
        pitch = (canvas.width + 4) / len(buttons)
        area = QRectF(3 + index * pitch, min(top + 4, canvas.height - _BUTTON - 4), pitch - 10, _BUTTON)
        spot = Spot(button.name, button.help, click=on_click(button.press))
        draw_button(canvas, area, button.label, spot, filled=len(buttons) == 1)
