"""What a plot shows of the plane, and where its ticks go."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from shatterlab.engine.lab import Floats
from shatterlab.engine.text import words


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    title: str = ""
    log: bool = False
    whole: bool = False  # ticks only at whole numbers
    percent: bool = False
    hidden: bool = False
    ticks: tuple[tuple[float, str], ...] | None = None  # instead of the automatic ones

    def scaled(self, values: ArrayLike) -> Floats:
        """Values as they lie along the axis."""
        array = np.asarray(values, dtype=float)
        return np.log10(np.maximum(array, 1e-320)) if self.log else array

    def unscaled(self, value: float) -> float:
        return 10 ** min(value, 308) if self.log else value

    @property
    def span(self) -> tuple[float, float]:
        low, high = self.scaled((self.low, self.high)).tolist() if self.log else (float(self.low), float(self.high))
        return (low, high) if high != low else (low - max(0.5, abs(low) / 2), high + max(0.5, abs(low) / 2))

    def joined(self, other: "Axis") -> "Axis":
        """This axis, widened to hold another that measures the same thing."""
        if (self.title, self.low < self.high) != (other.title, other.low < other.high):
            return self
        low, *_, high = sorted((self.low, self.high, other.low, other.high), reverse=bool(self.low > self.high))
        if self.log != other.log:
            return replace(self, low=low, high=high, log=False, ticks=None)
        wider = other if (other.low, other.high) == (low, high) != (self.low, self.high) else self
        return replace(self, low=low, high=high, ticks=wider.ticks)

    def marks(self, span: Sequence[float], room: Callable[[list[str]], float]) -> list[tuple[float, str]]:
        """Ticks between two scaled values. `room` says how many labels like the given ones would fit."""
        low, high = min(span), max(span)
        if self.ticks is not None:
            given = ((float(self.scaled(value)), text) for value, text in self.ticks)
            return [(place, text) for place, text in given if low <= place <= high]
        if self.log and high - low < 2.5:
            values = (lead * 10.0**power for power in range(math.floor(low), math.ceil(high) + 1)
                      for lead in (1, 2, 5))  # fmt: skip
            marks = [(math.log10(v), self._write(v, 3)) for v in values if low <= math.log10(v) <= high]
            if (high - low) / math.log10(2) <= room([text for _, text in marks] or [""]):
                return marks
        marks = []
        first = math.floor(math.log10(high - low)) - 2
        for step in (lead * 10.0**power for power in range(first, min(first + 4, 308)) for lead in (1, 2, 5)):
            if (step < 1 and (self.log or self.whole)) or (high - low) / step > 12:
                continue
            places = [n * step for n in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
            digits = min(17, max(3, 2 + math.ceil(math.log10(max(abs(low), abs(high)) / step))))
            marks = [(p, self._power(round(p)) if self.log else self._write(p, digits)) for p in places]
            if (high - low) / step <= room([text for _, text in marks] or [""]):
                break
        return marks

    def _write(self, value: float, digits: int) -> str:
        return words.percent(value, digits) if self.percent else words.decimal(value, digits)

    def _power(self, power: int) -> str:
        return self._write(10.0**power, 3) if -4 <= power <= 5 else f"10{words.superscript(power)}"


@dataclass(frozen=True)
class Axes:
    x: Axis
    y: Axis
    equal: bool = False  # one unit is as long across as up; the range that has room to spare is widened
    right: float = 0  # design pixels kept free on the right, for labels at the ends of curves
    top: float = 0

    def joined(self, other: "Axes") -> "Axes":
        return replace(self, x=self.x.joined(other.x), y=self.y.joined(other.y), right=max(self.right, other.right))
