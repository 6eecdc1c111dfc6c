"""The kernel's values among the training points."""

import numpy as np

from shatterlab.engine.lab import Floats, Ints

from .kernel_functions import Kernel

_FEW_POINTS, _MANY_FEATURES = 150, 50  # then the whole matrix at once is quicker than some rows one by one


class KernelMatrix:
    """A row is computed when it is first needed, so most rows never take time or memory."""

    def __init__(self, kernel: Kernel, points: Floats) -> None:
        count, width = points.shape
        self._kernel, self._left, self._right = kernel, kernel.left_factor(points), kernel.right_factor(points)
        self._stored, self._used = np.empty((count, count)), 0  # in the order in which they were needed
        self._places = np.full(count, -1)  # of each point's row in `_stored`
        if count <= _FEW_POINTS or width >= _MANY_FEATURES:
            self._find(np.arange(count))
        farthest = int(np.square(points).sum(axis=1).argmax())
        self.size = max(float(np.abs(self.row(farthest)).max()), 1e-100)  # about the largest value

    def __len__(self) -> int:
        return len(self._places)

    def row(self, point: int) -> Floats:
        if (place := self._places.item(point)) < 0:
            self._places[point] = place = self._used
            self._used += 1
            self._kernel.values(self._left[point], self._right, out=self._stored[place])
        row: Floats = self._stored[place]
        return row

    def block(self, points: Ints) -> Floats:
        """A copy of the values among some points."""
        return self._stored[self._find(points)[:, None], points]

    def combine(self, points: Ints, weights: Floats) -> Floats:
        """A weighted sum of some points' rows."""
        places = self._find(points)
        if 3 * len(points) < self._used:  # few enough to copy
            return weights @ self._stored[places]
        return np.bincount(places, weights, self._used) @ self._stored[: self._used]

    def _find(self, points: Ints) -> Ints:
        """The places of these points' rows, once they are all there."""
        places = self._places[points]
        if len(missing := points[places < 0]):
            first, self._used = self._used, self._used + len(missing)
            places[places < 0] = self._places[missing] = np.arange(first, self._used)
            self._kernel.values(self._left[missing], self._right, out=self._stored[first : self._used])
        return places
