"""sin(wx) on the stage: the whole wave on a logarithmic scale, and a close-up at each point."""

import numpy as np

from shatterlab.engine.families.points import name
from shatterlab.engine.families.shapes import Wave
from shatterlab.engine.families.sine import halvings
from shatterlab.engine.lab import Floats
from shatterlab.engine.labs.shattering.boards import PowersBoard
from shatterlab.engine.labs.shattering.figures import close_up, wave_curve
from shatterlab.engine.text import words
from shatterlab.gui.plotting import Axis, Canvas

from .marks import REGION_ALPHA, step_size
from .stage_view import StagedLabeling

_SCALE = 22  # design pixels, for the values of x
_SHORTEST_PERIOD = 5
_MOST_CLOSE_UP = 120, 110  # across and down
_WIDTH_FOR_FRACTIONS, _WIDTH_FOR_POWERS = 66, 32  # between two points, to write 1/8 or 2⁻³ under each


def draw(canvas: Canvas, board: PowersBoard, staged: StagedLabeling, strength: float) -> Canvas:
    """Returns the part on which the points lie."""
    wave, mask = staged.hypothesis, staged.mask
    pitch = board.spacing * step_size(canvas)
    close_height = max(10, min(_MOST_CLOSE_UP[1], (canvas.height - _SCALE) * 0.42))
    top = canvas.tile(0, 0, canvas.width, canvas.height - close_height - _SCALE - 3, canvas.x, Axis(-1.1, 1.1))
    if isinstance(wave, Wave):
        with top.part(staged.hypothesis_part), top.clipped(strength):
            xs, ys = wave_curve(wave, board, _SHORTEST_PERIOD / step_size(canvas))
            _draw_wave(top, xs, ys, 1.6)
            if xs[-1] < board.reach + 1:
                top.box(xs[-1], -1, board.reach + 1, 1, "hypothesis", 0.3)
                if (board.reach + 1 - xs[-1]) * step_size(canvas) > 150 and top.height > 90:
                    top.text(board.reach + 1, 1, "too fine to draw", "ink", anchor=(1, 0), offset=(-6, 2))
    top.hline(0, "neutral", 1.6)
    width = min(pitch - 5, _MOST_CLOSE_UP[0])
    head = 1.1 + 2.4 * 20 / max(10, close_height - 20)  # with room for a letter
    for point, index in {point: index for index, point in enumerate(board.points)}.items():
        x, i = board.place(point)[0], halvings(point)
        text = f"1/{2**i}" if pitch > _WIDTH_FOR_FRACTIONS else f"2{words.superscript(-i)}"
        if pitch > _WIDTH_FOR_POWERS or i % 2:
            top.text(x, -1.1, text, "muted", anchor=(0.5, 0), offset=(0, 1))
        left = canvas.pixel(x, 0).x() - canvas.rect.left() - width / 2
        lens = canvas.tile(left, canvas.height - close_height - 1, width, close_height, Axis(-1, 1), Axis(-1.3, head))
        lens.box(-1, -1.3, 1, head, edge="border", width=1.2, radius=5)
        lens.hline(0, "neutral", 1.2)
        if isinstance(wave, Wave) and mask is not None:
            with lens.part(staged.hypothesis_part), lens.clipped(strength):
                xs, ys = close_up(wave, point)
                _draw_wave(lens, xs, ys, 2.2)
                lens.examples(0, ys[len(ys) // 2], mask >> index & 1, 11)
        lens.text(0, head, name(index), "muted", "strong", (0.5, 0))
    return top


def _draw_wave(canvas: Canvas, xs: Floats, ys: Floats, width: float) -> None:
    canvas.polygon([xs[0], *xs, xs[-1]], [0, *np.maximum(ys, 0), 0], "positive", 1.5 * REGION_ALPHA)
    canvas.line(xs, ys, "hypothesis", width)
