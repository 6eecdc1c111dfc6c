"""The handles and switches with which the player of the game shapes a hypothesis."""

import math

from PySide6.QtCore import QRectF

from shatterlab.engine.labs.shattering.boards import CircleBoard
from shatterlab.engine.labs.shattering.game import VcGame
from shatterlab.engine.text import words
from shatterlab.gui.plotting import Axis, Canvas

from . import marks
from .gestures import StageGestures

_ROW = 38  # design pixels
_LEAST_SWITCH, _MOST_SWITCH = 70, 92  # widths


def draw_handles(canvas: Canvas, game: VcGame, gestures: StageGestures) -> None:
    board, family = game.labelings.board, game.family
    places = [board.place(handle) for handle in game.handles]
    if family.arrow:
        canvas.arrow(places[0] if len(places) > 1 else board.place((0, 0)), places[-1], "hypothesis", 3.2, short=10)
    for index, (x, y) in enumerate(places):
        if board.flat or isinstance(board, CircleBoard):  # beside the points, so that both can be seen
            foot, (x, y) = (x, y), (x, 1.3) if board.flat else (1.2 * x, 1.2 * y)
            canvas.segments(*foot, x, y, "hypothesis", 3.2)
        canvas.dots(x, y, "card", 19, edge="hypothesis", width=3.8)
        canvas.handle(x, y, gestures.handle_spot(index), 17)


def draw_switches(canvas: Canvas, game: VcGame, gestures: StageGestures) -> Canvas:
    """A switch for each literal, or for each term of w, along the top. Returns the room that is left."""
    family, flat, count = game.family, canvas.in_pixels(), len(game.handles)
    across = max(1, min(count, int(canvas.width // _LEAST_SWITCH)))
    rows, pitch = math.ceil(count / across), min(_MOST_SWITCH, canvas.width / across)
    for index, (value,) in enumerate(game.handles):
        text = f"{'¬' if value < 0 else ''}x{words.subscript(index + 1)}"
        if family.domain == "powers":
            text = f"+ 2{words.superscript(index + 1)}π"
        row, column = divmod(index, across)
        area = QRectF((canvas.width - pitch * across) / 2 + pitch * column + 4, _ROW * row + 3, pitch - 8, _ROW - 8)
        marks.draw_button(flat, area, text, gestures.switch_spot(index, family.switch), filled=bool(value))
    height = max(10, canvas.height - _ROW * rows - 4)
    x, y = canvas.x, canvas.y
    if family.domain == "cube":  # it shrinks without changing shape
        zoom = max(1, 13.8 / (y.high - y.low) * canvas.height / height)
        x = Axis(x.low * zoom, x.high * zoom)
        half = y.high * zoom * height / canvas.height
        y = Axis(-half, half)
    return canvas.tile(0, canvas.height - height, canvas.width, height, x, y)
