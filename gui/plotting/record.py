"""What one frame drew: for placing labels, for the mouse, and for tests."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from shatterlab.engine.lab import Floats

from .parts import Part
from .placement import Stroke, on_strokes
from .spot import Spot


class Shown(NamedTuple):
    text: str
    area: QRectF


class Touchable(NamedTuple):
    spot: Spot
    area: QRectF
    data: Callable[[QPointF], tuple[float, float]]  # from pixels to the coordinates of its canvas
    is_handle: bool


@dataclass
class FrameRecord:
    area: QRectF  # where labels may go
    texts: list[Shown] = field(default_factory=list)
    touchables: list[Touchable] = field(default_factory=list)
    marks: list[Floats] = field(default_factory=list)  # points that labels keep clear of
    strokes: list[Stroke] = field(default_factory=list)  # and lines
    labels: list[Callable[[Floats], None]] = field(
        default_factory=list
    )  # each places itself, given points on all of those
    parts: set[Part] = field(default_factory=set)

    def place_labels(self) -> None:
        if self.labels:
            points = np.concatenate([*self.marks, on_strokes(self.strokes)])
            for place in self.labels:
                place(points)
            self.labels.clear()
