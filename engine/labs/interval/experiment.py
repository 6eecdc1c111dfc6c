"""One learner on one problem: drawing its samples, fitting them, and measuring the fit exactly."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shatterlab.engine.data.distributions import Density, Distribution, as_decimal
from shatterlab.engine.lab import Bools, Floats
from shatterlab.engine.learners import tightest_fit
from shatterlab.engine.trials import MAX_SAMPLES, column

from .concepts import Concept

MOST_FOR_RECTANGLE_ERM = 200
_BATCH = 2_000_000  # the work between two chances to yield, in random numbers
_ROWS_AT_ONCE = 32  # rows at a time
_IN_CACHE = 163_840  # random numbers that are used up before the next are drawn

RandomNumbers = tuple[list[Floats], Bools | None]
PointSource = Callable[[int, int], list[Floats]]  # the points of many trials, from one sample up to another


@dataclass(frozen=True, eq=False)
class LabelledSamples:
    points: list[Floats]
    positive: Bools  # the labels that the learner sees
    flipped: Bools | None


@dataclass(frozen=True)
class IntervalExperiment:
    """The target, the distributions and the broken assumptions, which all trials share."""

    concept: Concept
    ends: tuple[float, ...]
    training: Distribution
    testing: Distribution
    noise: float
    dependence: float
    hole_share: float
    block: int = 1024

    @property
    def needs_erm(self) -> bool:
        """Whether there may be no consistent hypothesis, so that the tightest fit gives way to ERM."""
        return self.noise > 0 or self.hole_share > 0

    @property
    def most_m(self) -> int:
        return MOST_FOR_RECTANGLE_ERM if self.needs_erm and self.concept.dimensions == 2 else MAX_SAMPLES

    def box(self, ends: Sequence[float]) -> Floats:
        """A scene's target or guess as a box."""
        return np.reshape([0.0, *ends] if self.concept.from_zero else ends, (-1, 2))

    @cached_property
    def target(self) -> Floats:
        return self.box(self.ends)

    @cached_property
    def hole(self) -> Floats | None:
        """The middle of the target, where it is negative after all."""
        if not self.hole_share:
            return None
        centre = self.target.mean(axis=1, keepdims=True)
        return as_decimal(centre + (self.target - centre) * self.hole_share ** (1 / self.concept.dimensions))

    @cached_property
    def mass(self) -> float:
        """The chance that a test point is positive, which is also the error of the empty hypothesis."""
        return float(as_decimal(self._unrounded_mass))

    @cached_property
    def _unrounded_mass(self) -> Floats:
        return self._positive_mass(self.target)

    def draw(self, rng: np.random.Generator, m: int, place: int | None = None) -> RandomNumbers:
        """The uniform numbers of each coordinate, and which labels are flipped: of a block, or of the trial at `place`.

        Each has a stream of its own, so that changing the concept or adding noise keeps the points.
        """

        def fill(source: np.random.Generator, read: Callable[[Floats], NDArray[Any]]) -> NDArray[Any]:
            if place is not None:
                return read(column(source, m, self.block, place)[:, None])
            # ERM works on a few long trials at a time, so each of them should lie in one piece.
            whole = np.empty((m, self.block), read(np.empty(0)).dtype, "F" if self.needs_erm else "C")
            for first in range(0, m, step := _ROWS_AT_ONCE):
                whole[first : first + step] = read(source.random((min(step, m - first), self.block)))
            return whole

        streams = self._streams(rng)
        uniform = [fill(source, np.asarray) for source in streams[: self.concept.dimensions]]
        return uniform, fill(streams[2], lambda u: u < self.noise) if self.noise else None

    def _streams(self, rng: np.random.Generator) -> list[np.random.Generator]:
        """For x₁, x₂ and the noise, as far as they are needed."""
        return [rng, *rng.spawn(2 if self.noise else self.concept.dimensions - 1)]

    def samples(self, drawn: RandomNumbers, trials: slice = slice(None)) -> LabelledSamples:
        points = self._points(drawn, trials)
        positive = tightest_fit.inside(self.target, points)
        if self.hole is not None:
            positive &= ~tightest_fit.inside(self.hole, points)
        if drawn[1] is None:
            return LabelledSamples(points, positive, None)
        flipped = drawn[1][:, trials]
        return LabelledSamples(points, positive ^ flipped, flipped)

    def error(self, boxes: Floats) -> Floats:
        """The test distribution's mass where each box and the target's true labels disagree."""
        return as_decimal(self._unrounded_mass + self.testing.mass(boxes) - 2 * self._positive_mass(boxes))

    def cost(self, m: int) -> float:
        line = self.training.line
        shaping = 0 if isinstance(line, Density) and line.flat else 4 if line else 12
        walking, fitting = 3 if self.dependence else 0, 20 if self.needs_erm else 0
        each = self.concept.dimensions * (1 + shaping + walking) + fitting
        return m * each + (m**3 / 15 + 2 * m**2 if self.most_m < MAX_SAMPLES else 0)

    def errors(self, rng: np.random.Generator, sizes: Sequence[int], count: int) -> Iterator[Floats]:
        return map(self.error, self.fits(rng, sizes, count))

    def fits(self, rng: np.random.Generator, sizes: Sequence[int], count: int) -> Iterator[Floats]:
        """The learned boxes of a block's first trials, a few trials at a time."""
        if not (self.needs_erm or self.dependence) and self.cost(sizes[-1]) <= MAX_SAMPLES:
            yield self._tightest(self._fresh_points(rng, count), sizes, count, _IN_CACHE // self.block)
            return
        drawn = self.draw(rng, sizes[-1])
        work = sum(map(self.cost, sizes)) if self.needs_erm else self.cost(sizes[-1])
        width = math.ceil(_BATCH / max(1, work))
        for first in range(0, count, width):
            yield self._fits(drawn, slice(first, min(first + width, count)), sizes)

    def _points(self, drawn: RandomNumbers, trials: slice) -> list[Floats]:
        uniform = [u[:, trials] for u in drawn[0]]
        return self.training.place([self._random_walk(u) for u in uniform] if self.dependence else uniform)

    def _fits(self, drawn: RandomNumbers, trials: slice, sizes: Sequence[int]) -> Floats:
        """The learned boxes, of shape (dimensions, 2, sizes, trials). This uses up the trials' numbers."""
        if not self.needs_erm:
            points = self._points(drawn, trials)
            count = points[0].shape[1]
            return self._tightest(lambda first, end: [x[first:end] for x in points], sizes, count, MAX_SAMPLES)
        samples, from_zero = self.samples(drawn, trials), self.concept.from_zero
        fits = [
            tightest_fit.fewest_mistakes([x[:m] for x in samples.points], samples.positive[:m], from_zero)
            for m in sizes
        ]
        return np.stack(fits, axis=2)

    def _fresh_points(self, rng: np.random.Generator, count: int) -> PointSource:
        """The points that `draw` would give, made as they are asked for, in turn, and in one buffer."""
        streams = self._streams(rng)
        buffers = np.empty((len(streams), _IN_CACHE // self.block, self.block))

        def rows(first: int, end: int) -> list[Floats]:
            uniform = (source.random(out=space[: end - first]) for source, space in zip(streams, buffers, strict=True))
            return self.training.place([u[:, :count] for u in uniform])

        return rows

    def _tightest(self, rows: PointSource, sizes: Sequence[int], count: int, step: int) -> Floats:
        fit, boxes = tightest_fit.StreamingTightestFit(self.target, self.concept.from_zero, count), []
        for start, size in pairwise((0, *sizes)):
            for first in range(start, size, step):
                fit.add(rows(first, min(first + step, size)))
            boxes.append(fit.box())
        return np.stack(boxes, axis=2)

    def _positive_mass(self, boxes: Floats) -> Floats:
        mass = self.testing.mass(_overlap(boxes, self.target))
        return mass if self.hole is None else mass - self.testing.mass(_overlap(boxes, self.hole))

    def _random_walk(self, u: Floats) -> Floats:
        """A random walk that bounces off 0 and 1. Each number is still uniform, but lies near the last."""
        steps = (2 * u - 1) * (1 - self.dependence)
        steps[:1] = u[:1]
        walk = np.abs(steps.cumsum(axis=0))
        return np.asarray(np.minimum(np.abs(walk - 2 * np.rint(walk / 2)), np.nextafter(1, 0)))


def _overlap(boxes: Floats, other: Floats) -> Floats:
    shared = boxes.copy()
    for side, (low, high) in zip(shared, other.tolist(), strict=True):
        side[0], side[1] = np.maximum(side[0], low), np.minimum(side[1], high)
    return shared
