"""A distribution on the line, drawn so that mass is area, or for atoms the height of a stem."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from shatterlab.engine.data.distributions import Atoms, Density, Marginal
from shatterlab.engine.lab import Floats
from shatterlab.gui.plotting import Canvas, Dash
from shatterlab.gui.widgets.theme import Role


class DistributionCurve:
    def __init__(self, line: Marginal, beside: Marginal) -> None:
        """`line` at the scale of `beside`, so that the two can be compared."""
        self.line = line
        if isinstance(line, Atoms):
            self.xs = np.array(line.places)
            self.ys = np.array(line.weights) / sum(line.weights)
            like = beside if isinstance(beside, Atoms) else line
            self.ys *= 0.85 * sum(like.weights) / max(like.weights)
        else:
            self.xs = np.array(line.knots)
            self.ys = np.array(line.heights) * (beside.area / line.area if isinstance(beside, Density) else 1)

    @property
    def peak(self) -> float:
        return float(self.ys.max())

    def peak_within(self, low: float, high: float) -> float:
        return float(self._within(low, high)[1].max(initial=0))

    def fill(
        self, canvas: Canvas, low: float, high: float, role: Role | None, alpha: float = 1, hatch: Role | None = None,
        edge: Role | None = None,
    ) -> None:  # fmt: skip
        """The mass from `low` to `high`."""
        xs, ys = self._within(low, high)
        if isinstance(self.line, Density):
            canvas.polygon([low, *xs, high], [0, *ys, 0], role, alpha, edge, hatch=hatch)
        else:
            half = self._half_width(canvas)
            for x, y in zip(xs.tolist(), ys.tolist(), strict=True):
                canvas.box(x - half, 0, x + half, y, role, alpha, edge, hatch=hatch)

    def outline(self, canvas: Canvas, role: Role, dash: Dash = "solid") -> None:
        xs: ArrayLike = self.xs
        ys: ArrayLike = self.ys
        if isinstance(self.line, Atoms):
            xs = (self.xs[:, None] + np.array([-1, -1, 1, 1, np.nan]) * self._half_width(canvas)).ravel()
            ys = (self.ys[:, None] * np.array([0, 1, 1, 0, np.nan])).ravel()
        canvas.line(xs, ys, role, 2, dash)

    def name(self, canvas: Canvas, text: str, clear_of: Sequence[float]) -> None:
        """Label the curve where it stands well above the ground, as far as can be from some places."""
        xs = self.xs if isinstance(self.line, Atoms) else np.linspace(0.04, 0.96, 47)
        ys = np.interp(xs, self.xs, self.ys)
        distance = np.abs(xs[:, None] - np.array(clear_of)).min(axis=1, initial=1)
        place = int(np.argmax(distance * (ys >= 0.4 * ys.max())))
        canvas.label(float(xs[place]), float(ys[place]), text, "muted", "small", gap=5)

    def _half_width(self, canvas: Canvas) -> float:
        return min(11 / canvas.width, 0.3 / len(self.xs))

    def _within(self, low: float, high: float) -> tuple[Floats, Floats]:
        held = (self.xs >= low - 1e-9) & (self.xs <= high + 1e-9)
        if isinstance(self.line, Atoms):
            return self.xs[held], self.ys[held]
        first, last = np.interp((low, high), self.xs, self.ys)
        return np.array([low, *self.xs[held], high]), np.array([first, *self.ys[held], last])
