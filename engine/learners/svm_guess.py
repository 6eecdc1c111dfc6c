"""A first guess at the SVM's multipliers, which has nearly all the right ones at 0 or C. `svm` explains the names.

Two kinds of step take turns. Platt's sequential minimal optimisation (SMO) improves a pair of points at a time, and is
quick to bring in support vectors. A damped Newton step on all the free points sends many to 0 or C at once.
"""

import math

import numpy as np

from shatterlab.engine.lab import Floats
from shatterlab.engine.work import Work

from .kernel_matrix import KernelMatrix

# These three are against a kernel of size 1.
_EASY_C = 3.0  # SMO is slow from a standing start at a larger C, so C is raised in stages
_LARGEST_C = 1e9  # stands for the hard margin
_LEAST_CURVATURE = 1e-12

_GROWTH = 10.0  # of C, from one stage to the next
_CLOSE_ENOUGH = 1e-6  # the gradient's spread among the points that can move
_FIRST_DAMPING = 0.3
_MOST_ROUNDS = 40
_MOST_STEPS = 4  # of SMO in a round, for each point
_STEPS_BETWEEN_PAUSES = 200


def first_guess(matrix: KernelMatrix, y: Floats, c: float) -> Work[Floats]:
    """Signed α that are feasible."""
    guess, stages = _Guess(matrix, y), 0
    if c * matrix.size < _LARGEST_C:
        stages = math.ceil(math.log(c * matrix.size / _EASY_C, _GROWTH))
    for stage in range(stages, 0, -1):
        yield from guess.improve(c / _GROWTH**stage, rounds=1)
        if not guess.scale_up(c / _GROWTH ** (stage - 1)):
            break
    yield from guess.improve(min(c, _LARGEST_C / matrix.size), _MOST_ROUNDS)
    return guess.signed_alphas


class _Guess:
    def __init__(self, matrix: KernelMatrix, y: Floats) -> None:
        self._matrix, self._y = matrix, y
        self.signed_alphas, self._gradient = np.zeros(len(y)), y.copy()
        self._low = self._high = np.zeros(len(y))

    def improve(self, c: float, rounds: int) -> Work[None]:
        """It ends early once hardly any α is still to go to or from 0 or C."""
        self._low, self._high = np.minimum(c * self._y, 0), np.maximum(c * self._y, 0)
        damping = _FIRST_DAMPING
        for _ in range(rounds):
            yield from self._smo()
            clamped = yield from self._damped_step(damping)
            if clamped == 0 and self._wrongly_held() <= 2:
                return
            damping *= 4 if clamped is None else 0.5

    def scale_up(self, c: float) -> bool:
        """For the next C, unless w is too long already. False if no α has reached this C, so that none is needed."""
        alphas, sums = np.abs(self.signed_alphas), self._y - self._gradient
        capped = alphas >= self._high - self._low
        if capped.any() and alphas.sum() > self.signed_alphas @ sums / 2:
            self.signed_alphas = np.where(capped, c * self._y, _GROWTH * self.signed_alphas)
            self._gradient = self._y - _GROWTH * sums
        return bool(capped.any())

    def _wrongly_held(self) -> int:
        """How many α at 0 or C would gain by leaving it, at the offset that the free points suggest."""
        can_rise, can_fall = self.signed_alphas < self._high, self.signed_alphas > self._low
        if not len(on_boundary := self._gradient[can_rise & can_fall]):
            return 0
        above = self._gradient - on_boundary.sum() / len(on_boundary)
        return int(np.count_nonzero(~can_fall & (above > _CLOSE_ENOUGH) | ~can_rise & (above < -_CLOSE_ENOUGH)))

    def _smo(self) -> Work[None]:
        """Steps on the pair that is furthest from optimal, while they often take an α to or from 0 or C."""
        matrix, signed_alphas, low, high = self._matrix, self.signed_alphas, self._low, self._high
        # The gradient twice over: among the points whose signed α can rise, and among those whose can fall.
        rising = np.where(signed_alphas < high, self._gradient, -np.inf)
        falling = np.where(signed_alphas > low, self._gradient, np.inf)
        least_curvature, idle_steps = _LEAST_CURVATURE * matrix.size, 0
        for step in range(1, 1 + _MOST_STEPS * len(low)):
            up, down = int(rising.argmax()), int(falling.argmin())
            highest, lowest = rising.item(up), falling.item(down)
            if highest - lowest < _CLOSE_ENOUGH:
                break
            if idle_steps % 4 == 3 and idle_steps > _patience(int(np.count_nonzero(rising == falling)), len(low)):
                break
            difference = matrix.row(up) - matrix.row(down)
            best = (highest - lowest) / max(difference.item(up) - difference.item(down), least_curvature)
            room_up, room_down = high.item(up) - signed_alphas.item(up), signed_alphas.item(down) - low.item(down)
            length = min(best, room_up, room_down)
            if length == best and falling.item(up) == highest and rising.item(down) == lowest:
                idle_steps += 1  # both points were free, and stay so
            else:
                idle_steps = 0
                falling[up], rising[down] = highest, lowest
            signed_alphas[up] += length
            signed_alphas[down] -= length
            if length == room_up:
                signed_alphas[up], rising[up] = high[up], -np.inf
            if length == room_down:
                signed_alphas[down], falling[down] = low[down], np.inf
            difference *= length
            rising -= difference
            falling -= difference
            if step % _STEPS_BETWEEN_PAUSES == 0:
                yield
        self._gradient = np.where(np.isfinite(rising), rising, falling)

    def _damped_step(self, damping: float) -> Work[int | None]:
        """How many α it takes to 0 or C. None if it would be no gain, and so is not taken."""
        free = ((self._low < self.signed_alphas) & (self.signed_alphas < self._high)).nonzero()[0]
        before, gradient = self.signed_alphas[free], self._gradient[free]
        if len(free) < 3 or (spread := gradient.max() - gradient.min()) < _CLOSE_ENOUGH:
            return 0
        # The last equation keeps the sum of the signed α, and the last unknown is b.
        system = self._matrix.block(np.concatenate((free, free[:1])))
        system.flat[:: len(free) + 2] += damping * spread / np.abs(before).max() + _LEAST_CURVATURE * self._matrix.size
        system[-1], system[:, -1], system[-1, -1] = 1, 1, 0
        after, moving, wanted = before.copy(), np.arange(len(free)), np.concatenate((gradient, [0]))
        low, high = self._low[free], self._high[free]
        while True:  # hold each α that would pass a limit at that limit, and solve again for the others
            target = before[moving] + np.linalg.solve(system, wanted)[:-1]
            after[moving] = clamped = target.clip(low[moving], high[moving])
            inside = (clamped == target).nonzero()[0]
            if len(inside) == len(moving):
                break
            if not len(inside):
                return None
            wanted -= system[:, :-1] @ ((clamped - before[moving]) * (clamped != target))
            kept = np.concatenate((inside, [-1]))
            system, wanted, moving = system[kept[:, None], kept], wanted[kept], moving[inside]
            yield
        fall = self._matrix.combine(free, after - before)
        if (after - before) @ (gradient - fall[free] / 2) < 0:
            return None
        self.signed_alphas[free] = after
        self._gradient -= fall
        return len(free) - len(moving)


def _patience(free: int, rows: int) -> float:
    """The steps of SMO in a row, none to or from 0 or C, after which a damped step gains more for its time."""
    return (40 + free * rows / 2000 + free**2 / 200 + free**3 / 100_000) / (16 + rows / 150)
