"""What the lab's pictures share: the colours of the risk's parts, simulated risks, and keys."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from shatterlab.engine.labs.bias_variance import wording
from shatterlab.engine.labs.bias_variance.study import Study
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.widgets.theme import Role, look

KEY_LINE = 20
_MARGINS = 110  # the most that a card and its axes take of its width


class KeyEntry(NamedTuple):
    part: str
    text: str
    role: Role
    mark: Literal["fill", "line", "dot", "ring"]
    alpha: float = 1

    @property
    def indent(self) -> float:
        return 16 if self.mark in ("dot", "ring") else 22


TITLES = {
    "bias": "Bias", "variance": "Variance", "noise": "Noise", "fits": "The fits", "simulated": "Simulated risks",
    "miss": "The gap to the target", "exact": "The exact risk", "truth": "The true weights",
}  # fmt: skip

# In the order of RiskParts.
BIAS = KeyEntry("bias", "bias²", "error", "fill", 0.75)
VARIANCE = KeyEntry("variance", "variance", "hypothesis", "fill", 0.4)
NOISE = KeyEntry("noise", "noise", "neutral", "fill", 0.5)
RISK_PARTS = BIAS, VARIANCE, NOISE


def weight(canvas: Canvas) -> float:
    """Lines and markers grow with the room."""
    return min(1.5, max(1, min(canvas.height / 280, canvas.width / 420)))


def simulated_key(studies: Sequence[Study], role: Role = "ink", part: str = "simulated") -> list[KeyEntry]:
    unsteady = any(study.heavy_tailed and not study.infinite for study in studies)
    return [KeyEntry(part, "simulated", role, "dot"), *[KeyEntry(part, "unsteady", role, "ring")] * unsteady]


def paint_risks(canvas: Canvas, places: Sequence[float], studies: Sequence[Study], role: Role, size: float) -> None:
    """A dot with its interval, or a ring where there is none to trust. An infinite risk has no place for either."""
    finite = [(x, study) for x, study in zip(places, studies, strict=True) if not study.infinite]
    if whiskers := [(x, study.interval[0], x, study.interval[1]) for x, study in finite if study.interval]:
        x0, y0, x1, y1 = np.transpose(whiskers)
        canvas.segments(x0, y0, x1, y1, role, 1.5)
    for heavy in (False, True):
        if dots := [(x, study.simulated.risk) for x, study in finite if study.heavy_tailed == heavy]:
            xs, ys = np.transpose(dots)
            canvas.dots(xs, ys, "card" if heavy else role, size, edge=role if heavy else "card", width=1 + 0.6 * heavy)


def paint_ring(canvas: Canvas, place: float, study: Study) -> None:
    """The present risk, with its value. One beyond the chart is ringed at the top."""
    size = 19 * weight(canvas)
    risk = min(study.parts.risk, canvas.y.high * (1 - size / 2 / canvas.height))
    canvas.dots(place, risk, "accent", size, edge="accent", width=3, alpha=0)
    canvas.label(place, risk, wording.risk_label(study), "accent", gap=0.75 * size)


def paint_key(canvas: Canvas, entries: Sequence[KeyEntry]) -> None:
    """Rows over the axes. A mark is explained only while its part shows."""
    page, rows = canvas.in_pixels(), _rows([entry for entry in entries if canvas.shows(entry.part)], canvas.width)
    for number, row in enumerate(rows):
        y = -6 - KEY_LINE * (len(rows) - number - 0.5)
        for entry, x in row:
            with canvas.part(entry.part, TITLES[entry.part]):
                _paint_entry(page.tile(x, y - 8, 18, 16, page.x, page.y).in_pixels(), entry)


def _paint_entry(cell: Canvas, entry: KeyEntry) -> None:
    if entry.mark == "fill":
        cell.box(0, 1, 17, 15, entry.role, entry.alpha)
    elif entry.mark == "dot":
        cell.dots(6, 8, entry.role, 11)
    elif entry.mark == "ring":
        cell.dots(6, 8, "card", 9, edge=entry.role, width=1.6)
    else:
        cell.segments(1, 8, 17, 8, entry.role, 2.2, alpha=entry.alpha)
    cell.text(entry.indent, 8, entry.text, "muted", anchor=(0, 0.5))


def key_room(card: Card, entries: Sequence[KeyEntry]) -> float:
    """The height to keep free over a card's axes."""
    width = card.width() / look.scale - _MARGINS
    return KEY_LINE * len(_rows(entries, width))


def _rows(entries: Sequence[KeyEntry], room: float) -> list[list[tuple[KeyEntry, float]]]:
    """Each entry with its distance from the left."""
    rows: list[list[tuple[KeyEntry, float]]] = [[]]
    x = 0.0
    for entry in entries:
        width = entry.indent + Canvas.text_width(entry.text)
        if x and x + width > room:
            rows, x = [*rows, []], 0
        rows[-1].append((entry, x))
        x += width + 12
    return rows
