"""Rosenblatt's perceptron: start at w₀, and add ηyx at each mistake.

Books differ on what a score of 0 predicts. By default it is always a mistake, w₀ = 0 and η = 1.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple, Self

import numpy as np

from shatterlab.engine.lab import Bools, Floats, Ints
from shatterlab.engine.text.words import as_written

from . import compiled_loops, online_loops
from .compiled_loops import BUDGET, PLAIN_BUDGET
from .decimals import ROUNDING, decimal_scale, has_positive_score

MOST_UPDATES = 100_000  # of one trial in `train_on_random_mistakes`
_MOST_UNITS = 1e12  # in a decimal, counted in the table's last place, so that the sums in w stay exact


class Conventions(NamedTuple):
    """The conventions in which books differ."""

    tie: int = 0  # the label that a score of 0 predicts; with 0 it is wrong for both
    start: tuple[float, ...] = ()  # w₀; zeros if empty
    rate: float = 1  # η


class PerceptronRun(NamedTuple):
    """Passes over the points in order, as far as they have come."""

    times: Ints  # the visits that were mistakes, from 0
    visits: int
    converged: bool


def signed_points(x: Floats, y: Ints, offset: bool) -> Floats:
    """yx for each point, which with an offset first gets a 1 appended."""
    return np.ascontiguousarray((np.column_stack([x, np.ones(len(x))]) if offset else x) * y[:, None])


@dataclass(frozen=True, eq=False)
class Training:
    """The points and the first weights, counted in a unit that makes them all whole if there is one.

    The perceptron makes the same mistakes at any scale, and on whole numbers it makes those of hand arithmetic.
    """

    rule: Conventions
    updates: Floats  # ηyx of each point, in units
    start: Floats  # in units
    unit: Fraction
    whole: bool
    right_at_zero: Bools  # the points on which a score of 0 is no mistake

    @classmethod
    def of(cls, signed: Floats, y: Ints, rule: Conventions) -> Self:
        rate, right_at_zero = as_written(rule.rate), y == rule.tie
        start = [as_written(weight) / rate for weight in rule.start or (0,) * signed.shape[1]]
        if scale := decimal_scale(signed, _MOST_UNITS):
            points = np.rint(signed * scale)
            finer = math.lcm(*((weight * int(scale)).denominator for weight in start))
            whole_start = [int(weight * int(scale) * finer) for weight in start]
            if max(finer * int(np.abs(points).max(initial=1)), *map(abs, whole_start)) <= _MOST_UNITS:
                unit = rate / (int(scale) * finer)
                return cls(rule, points * finer, np.array(whole_start, float), unit, True, right_at_zero)
        return cls(rule, signed, np.array(start, float), rate, False, right_at_zero)

    def in_order(self, rows: Ints) -> Self:
        return replace(self, updates=self.updates[rows], right_at_zero=self.right_at_zero[rows])

    def weight_path(self, rows: Ints) -> Floats:
        """w at the start, and after the update on each of these rows."""
        return _times(self._path_in_units(rows), self.unit)

    def signed_scores(self, rows: Ints) -> Floats:
        """y(w·x) just before the update on each of these rows."""
        scores = np.einsum("ij,ij->i", self._path_in_units(rows)[:-1], self.updates[rows])
        return _times(np.minimum(scores, 0), self.unit**2 / as_written(self.rule.rate))  # above 0 only by rounding

    def is_right(self, signed: Floats, y: Ints, w: Floats) -> Bools:
        """Whether one of the weight vectors of this training predicts each label, of any points."""
        if self.whole:  # a rate such as ⅓ leaves w no decimal, but it is still whole in units
            w = np.rint(w / float(self.unit))
        right = has_positive_score(signed, w)
        if self.rule.tie:
            right |= (y == self.rule.tie) & ~has_positive_score(signed, -w)
        return right

    def _path_in_units(self, rows: Ints) -> Floats:
        path = np.vstack([self.start, self.updates[rows]])
        return np.cumsum(path, axis=0, out=path)


def _times(values: Floats, factor: Fraction) -> Floats:
    """Dividing last makes 3 tenths exactly the float 0.3. Adding 0 leaves no −0."""
    return values * float(factor.numerator) / float(factor.denominator) + 0.0


def cycle(training: Training, most_visits: int, most_mistakes: int) -> Iterator[PerceptronRun]:
    """Take the points in order, again and again, until a pass has no mistake. Yields the run so far."""
    points, right_at_zero = training.updates, training.right_at_zero.view(np.uint8)
    rows, width = points.shape
    doubt = _rounding_of_scores(training, most_mistakes) if training.whole else 0.0
    w, times = training.start.copy(), np.empty(most_mistakes, np.int64)
    visit = mistakes = clean = 0
    budget = PLAIN_BUDGET
    while clean < rows and visit < most_visits and mistakes < most_mistakes:
        end = min(most_visits, visit + max(1, budget // width))
        visit, new, clean = compiled_loops.call(
            online_loops.cycle, budget, points, right_at_zero, w, times[mistakes:], visit, end, clean, doubt
        )
        mistakes, budget = mistakes + new, BUDGET
        if clean < rows:
            yield PerceptronRun(times[:mistakes], visit, False)
    if clean == rows:
        passes = int(times[mistakes - 1]) // rows + 2 if mistakes else 1
        yield PerceptronRun(times[:mistakes], passes * rows, True)


def _rounding_of_scores(training: Training, most_mistakes: int) -> float:
    """The most that a score can be off by. After M mistakes ‖w‖ ≤ ‖w₀‖ + R√M, and no partial sum exceeds R‖w‖."""
    points = training.updates
    radius = math.sqrt(np.einsum("ij,ij->i", points, points).max(initial=0))
    largest = radius * (math.hypot(*training.start) + radius * math.sqrt(most_mistakes))
    return 0.0 if largest < 2**53 else points.shape[1] * ROUNDING * largest


def train_on_random_mistakes(signed: Floats, seeds: Ints) -> tuple[Floats, Ints, Ints]:
    """Update on a random wrong point until there is none, in trials of shape (3, points) that each have a seed.

    Gives each trial's weights and number of updates, and the points of the last trial's updates.
    """
    trials, _, points = signed.shape
    weights, counts = np.empty((trials, 3)), np.empty(trials, np.int64)
    wrong, chosen = np.empty(points, np.int64), np.empty(MOST_UPDATES, np.int64)
    compiled_loops.call(online_loops.train_on_random_mistakes, BUDGET, signed, seeds, weights, counts, wrong, chosen)
    return weights, counts, chosen[: counts[-1]]
