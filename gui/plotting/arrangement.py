"""How a panel divides its room among its cards."""

from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtCore import QRect

from shatterlab.gui.widgets.theme import look

from .card import Card

GAP = 10


@dataclass(frozen=True)
class Slot:
    content: "Card | Split"
    weight: float = 1
    size: float = 0  # design pixels, on top of what its weight gives it


@dataclass(frozen=True)
class Split:
    across: bool
    slots: tuple[Slot, ...]


def row(*parts: Card | Split | Slot) -> Split:
    return Split(True, tuple(part if isinstance(part, Slot) else Slot(part) for part in parts))


def column(*parts: Card | Split | Slot) -> Split:
    return Split(False, row(*parts).slots)


def flex(weight: float, content: Card | Split) -> Slot:
    return Slot(content, weight)


def fixed(size: float, content: Card | Split) -> Slot:
    return Slot(content, 0, size)


def places(content: Card | Split, area: QRect) -> Iterator[tuple[Card, QRect]]:
    if isinstance(content, Card):
        yield content, area
        return
    gap, slots = look.px(GAP), content.slots
    length = area.width() if content.across else area.height()
    spare = max(0, length - gap * (len(slots) - 1) - sum(look.px(slot.size) for slot in slots))
    total_weight, start = sum(slot.weight for slot in slots) or 1, 0.0
    for slot in slots:
        end = start + look.px(slot.size) + spare * slot.weight / total_weight
        near, size = round(start), round(end) - round(start)
        if content.across:
            yield from places(slot.content, QRect(area.left() + near, area.top(), size, area.height()))
        else:
            yield from places(slot.content, QRect(area.left(), area.top() + near, area.width(), size))
        start = end + gap
