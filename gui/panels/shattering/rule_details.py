"""Beside a typed rule's points: the conditions that conflict, or the parameters that fit."""

import math
import re

from shatterlab.engine.families.points import name
from shatterlab.engine.families.shapes import Instance
from shatterlab.gui.plotting import Canvas, Part, Spot
from shatterlab.gui.widgets.text import wrap
from shatterlab.gui.widgets.theme import Role, font_metrics

from .stage_view import StagedLabeling

CONDITIONS = Part("conditions", "The conditions that conflict", gives_away=True)
PARAMETERS = Part("parameters", "The parameters", "hypothesis", gives_away=True)
ATTEMPTED_PARAMETERS = PARAMETERS._replace(gives_away=False)  # the player's own, in the game
PARTS = CONDITIONS, PARAMETERS, ATTEMPTED_PARAMETERS

_Item = tuple[str, Role, str]  # a point's letter in its colour, and the text

_SIZES = (22, 19, 17, 15)
_INDENT = 14  # design pixels
_LEAST_WIDTH = 175  # beside the board
_LEAST_COLUMN, _MOST_COLUMN = 105, 620


def room(width: float, height: float, flat: bool) -> tuple[float, float]:
    """To the right of the board, or else above it."""
    if flat or height > width:
        return 0, max(44, 0.25 * height) if flat else max(62, height - width - 20)
    return max(_LEAST_WIDTH, min(width / 2, width - height)), 0


def draw(canvas: Canvas, staged: StagedLabeling) -> None:
    """On a canvas that is measured in pixels."""
    if staged.verdict and (found := staged.verdict.certificate):
        with canvas.part(CONDITIONS):
            roles: dict[bool, Role] = {True: "positive", False: "negative"}
            entries = [(name(i), roles[i in found.positives], text) for i, text in found.conditions]
            _list(canvas, entries, CONDITIONS.role)
    elif isinstance(staged.hypothesis, Instance):
        with canvas.part(ATTEMPTED_PARAMETERS if staged.game else PARAMETERS):
            _list(canvas, [("", "ink", text) for text in staged.hypothesis.settings], PARAMETERS.role)


def _unbreakable(text: str, size: int, width: float) -> str:
    """With spaces that do not break, so that a line ends at the loosest kind of joint that lets it fit."""
    for joint in (" (and|or) ", " ([<≤>≥=≠]) ", r" ([+−]) "):
        if Canvas.text_width(text, "body", size) > width:
            pieces = re.sub(joint, r"\0\1 ", text).split("\0")
            if len(pieces) > 1:
                return " ".join(_unbreakable(piece, size, width) for piece in pieces)
    fits = Canvas.text_width(text, "body", size) <= width
    return text.replace(" ", "\N{NO-BREAK SPACE}") if fits else text


def _list(canvas: Canvas, entries: list[_Item], role: Role) -> None:
    """As large as fits. What fits at no size is cut short, and is whole in the tooltip."""
    if not entries:
        return

    letter_ems = 1.5 if entries[0][0] else 0

    def layout(size: int, columns: int) -> tuple[int, int, float, int]:
        """With the width of a text, and the lines that the longest needs."""
        width = min(canvas.width / columns, _MOST_COLUMN) - letter_ems * size - _INDENT
        broken = [wrap(_unbreakable(text, size, width), font_metrics("body", size), width) for _, _, text in entries]
        cut = any(line.endswith("…") for lines in broken for line in lines)
        return size, columns, width, 99 if cut else max(map(len, broken))

    def height(size: int, columns: int, width: float, lines: int) -> float:
        return math.ceil(len(entries) / columns) * (lines + 0.2) * font_metrics("body", size).height()

    sizes = (30, 26, *_SIZES) if canvas.width > 320 and canvas.height > 200 else _SIZES
    spreads = range(1, 1 + max(1, min(len(entries), int(canvas.width // _LEAST_COLUMN))))
    layouts = [layout(size, columns) for size in sizes for columns in spreads]
    fitting = [each for each in layouts if height(*each) <= canvas.height]
    tightest = min(layouts[-len(spreads) :], key=lambda each: height(*each))
    size, columns, width, lines = min(fitting, key=lambda each: each[3], default=tightest)
    line, rows = font_metrics("body", size).height(), math.ceil(len(entries) / columns)
    lines = max(1, min(lines, int(canvas.height / rows / line)))
    pitch = max(line * lines, min(line * (lines + 0.7), canvas.height / rows))
    rows = max(1, min(rows, int(canvas.height / pitch + 0.01)))
    top = (canvas.height - rows * pitch + pitch - lines * line) / 2
    for index, (letter, colour, text) in enumerate(entries[: rows * columns]):
        x, y = _INDENT + index // rows * canvas.width / columns, top + index % rows * pitch
        more = " …" if index == rows * columns - 1 < len(entries) - 1 else ""
        canvas.text(x, y, letter, colour, "strong", (0, 0), size=size)
        written = _unbreakable(text, size, width) + more
        canvas.text(x + letter_ems * size, y, written, role, "body", (0, 0), width=width, lines=lines, size=size)
    tip = "\n".join(f"{letter}  {text}".strip() for letter, _, text in entries)
    canvas.hotspot(Spot("rule_details", tip, tab=False))
