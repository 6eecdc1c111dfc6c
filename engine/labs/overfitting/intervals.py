"""Noisy samples of a union of intervals, their fits' exact errors, and three ways of choosing k."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from shatterlab.engine.lab import Bools, Floats, Ints
from shatterlab.engine.learners import interval_erm
from shatterlab.engine.theory import bounds
from shatterlab.engine.trials import trial_streams

METHODS = ("SRM", "hold-out", "ERM")
SRM, HOLDOUT, ERM = range(3)
RIGHT_K, MAX_K = 3, 4
# The columns of a trial's row. Each kind of error goes by METHODS, and then has RIGHT_K and MAX_K.
CHOSEN, TRUE, NOISY, SRM_BOUND, BOUND_BROKEN = slice(0, 3), slice(3, 8), slice(8, 13), 13, 14


@dataclass(frozen=True, eq=False)
class FitsByK:
    """Some samples, each fitted with every k. Arrays have a row for each sample, and errors then go by k."""

    fits: interval_erm.IntervalFits
    train: Floats
    score: Floats  # training error plus SRM's penalty; NaN where m < 2k
    held_out: Floats  # the error, on the points kept back, of a fit to the others
    chosen: Ints  # by each of METHODS; ties go to the smallest k


@dataclass(frozen=True)
class ModelSelection:
    """Choosing k by each of METHODS."""

    max_k: int
    eta: float
    validation: float

    def held_out_count(self, m: int) -> int:
        return max(1, min(round(self.validation * m), m - 1))

    def penalties(self, m: int) -> Floats:
        return _penalties(m, self.max_k, self.eta)

    def choose(self, x: Floats, positive: Bools, low: float = 0, high: float = 1) -> FitsByK:
        """The hold-out method keeps back the last points of each row, and its k is then fitted to all of them."""
        m = x.shape[1]
        fits, cut = interval_erm.fit(x, positive, self.max_k, low, high), m - self.held_out_count(m)
        partial = interval_erm.fit(x[:, :cut], positive[:, :cut], self.max_k, low, high)
        rows = zip(partial.edges, x[:, cut:], positive[:, cut:], strict=True)
        held_out = partial.for_every_k(np.array([interval_erm.mistakes_on(*row) for row in rows]) / (m - cut))
        train = fits.mistakes / m
        score = train + self.penalties(m)
        chosen = np.column_stack([np.nanargmin(score, axis=1), held_out.argmin(axis=1), train.argmin(axis=1)])
        return FitsByK(fits, train, score, held_out, chosen)


@dataclass(frozen=True)
class IntervalProblem:
    """x is uniform on [0, 1] and labelled by the target. Then the label may flip, and x is measured with an error."""

    target: tuple[float, ...]
    noise: float
    feature_noise: float
    skew: float
    m: int
    selection: ModelSelection

    @property
    def right_k(self) -> int:
        return len(self.target) // 2

    @property
    def cost(self) -> float:
        """Microseconds for one trial, roughly. It sets the limit on trials, so raising it shuts out saved scenes."""
        k = self.selection.max_k
        blurring = len(self.target) / 3 if self.feature_noise else 0
        return 60 + self.m * (0.15 + k / 40) + k * k / 10 * (1 + blurring)

    @property
    def block_size(self) -> int:
        """A pass over a short sample costs little more for several trials than for one."""
        return max(math.ceil(6000 / self.cost), min(16, 8000 // self.m, math.ceil(30_000 / self.cost)))

    def sample(self, streams: Sequence[np.random.Generator]) -> tuple[Floats, Bools]:
        """Each point takes the same four random numbers, so a change of m or of one noise disturbs nothing else."""
        x, flip, jitter, move = np.array([rng.random((self.m, 4)) for rng in streams]).transpose(2, 0, 1)
        x = np.where((x > 0.5) & (move < self.skew), x - 0.5, x)
        positive = (np.searchsorted(self.target, x) % 2 == 1) != (flip < self.noise)
        # Reflected at 0 and 1, the measured x is uniform too.
        measured = np.abs(x + self.feature_noise * (2 * jitter - 1))
        return np.minimum(measured, 2 - measured), positive

    def errors(self, fits: interval_erm.IntervalFits) -> tuple[Floats, Floats]:
        """Exactly, by sample and k: the true error, which is length(h Δ f), and the error on noisy labels."""
        true = self._disagreement(fits.edges, 0)
        blurred = self._disagreement(fits.edges, self.feature_noise) if self.feature_noise else true
        return fits.for_every_k(true), fits.for_every_k(self.noise + (1 - 2 * self.noise) * blurred)

    def measure(self, seed: int, block: int, count: int) -> Floats:
        streams = trial_streams(self, seed, block, count)
        compared, max_k = self.selection.choose(*self.sample(streams)), self.selection.max_k
        true, noisy = self.errors(compared.fits)
        ks = np.column_stack([compared.chosen, np.tile([min(self.right_k, max_k), max_k], (count, 1))])
        errors = (np.take_along_axis(each, ks, 1) for each in (true, noisy))
        broken = (noisy > compared.score).any(axis=1)
        return np.column_stack([compared.chosen, *errors, np.nanmin(compared.score, axis=1), broken])

    def _disagreement(self, edges: Floats, width: float) -> Floats:
        """The chance that a fit differs from the target, when it sees x with an error of up to `width`."""
        below = self._positives_below(np.append(edges, 1), width)
        gain = edges - 2 * below[:-1].reshape(edges.shape)
        # Added in order, so that the empty intervals that other samples of the batch bring change no digit.
        total = below[-1] + (gain[..., 1::2] - gain[..., ::2]).cumsum(axis=-1)[..., -1]
        return np.asarray(np.clip(total.round(14), 0, 1))

    def _positives_below(self, x: Floats, width: float) -> Floats:
        """The chance that a point of the target is measured below x."""
        corners = np.array([0, *self.target, 1])
        positive_lengths = np.diff(corners) * (np.arange(len(self.target) + 1) % 2)
        below = np.interp(x, corners, np.concatenate([[0], positive_lengths.cumsum()]))
        if width:
            # Noise rounds off each corner of that line, and of its mirror images in 0 and in 1.
            for number, end in enumerate(self.target):
                for corner, turn in ((end, 1), (-end, -1), (2 - end, -1)):
                    if -width < corner < 1 + width:
                        below += (-1) ** number * turn * np.maximum(width - np.abs(x - corner), 0) ** 2 / (4 * width)
        return np.asarray(below)


@lru_cache(maxsize=8)
def _penalties(m: int, max_k: int, eta: float) -> Floats:
    """δ is shared among the classes, so that all their bounds hold at once."""
    return np.array([bounds.srm_penalty(m, 2 * k, eta / (max_k + 1)) for k in range(max_k + 1)], dtype=float)
