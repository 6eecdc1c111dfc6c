"""Two learners on the same sample of the cube {0,1}ⁿ: the memoriser, and ERM over the rules that read two bits.

A cell is a number whose highest bit is x₁. Every cell is equally likely.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from shatterlab.engine.lab import Bools, Floats, Ints
from shatterlab.engine.trials import trial_streams

CONCEPTS = {"and": "x₁ and x₂", "majority": "Most bits are 1", "parity": "Parity: an odd number of 1s"}
MEMORISER, RESTRICTED = 0, 1

# Which sign each of a pair's two bits has in the four quarters of the cube; a 1 bit is +.
_FIRST, _SECOND = np.array([-1, -1, 1, 1]), np.array([-1, 1, -1, 1])


@dataclass(frozen=True, eq=False)
class CubeOutcomes:
    """Some trials. Arrays have a row for each trial, and `errors`, `pair` and `answers` a column for each size."""

    cells: Ints  # the samples, in order
    fresh: Bools  # whether each sample showed a cell for the first time
    guesses: NDArray[np.uint64]  # the memoriser's coin for every cell, 64 to a word
    errors: Floats  # true errors, with MEMORISER and RESTRICTED on the last axis
    train_errors: Floats  # of the restricted learner; the memoriser's is 0
    pair: Ints  # the two bits that the restricted learner reads, counted from 1
    answers: Bools  # its label for their values 00, 01, 10 and 11


@dataclass(frozen=True)
class CubeProblem:
    """A trial draws a sample of the cube, and runs both learners on it."""

    n: int
    concept: str
    distinct: bool
    sizes: tuple[int, ...]  # errors are measured after each of these rising numbers of samples

    @property
    def cost(self) -> float:
        """Microseconds for one trial, roughly. It sets the limit on trials, so raising it shuts out saved scenes."""
        choosing_rules = self.n**2 / 20 * len(self.sizes)
        return float(40 + choosing_rules + 2**self.n / 4000 + self.sizes[-1] * self.n / 60 + self._draws / 20)

    @property
    def block_size(self) -> int:
        return math.ceil(5000 / self.cost)

    @property
    def _draws(self) -> int:
        """How many draws usually give the whole sample."""
        cells, m = 2**self.n, self.sizes[-1]
        return int(1.2 * cells * math.log((cells + 1) / (max(0, cells - m) + 0.5))) + 16 if self.distinct else m

    def measure(self, seed: int, block: int, count: int) -> Floats:
        return self.learn(trial_streams(self, seed, block, count)).errors

    def learn(self, streams: Sequence[np.random.Generator]) -> CubeOutcomes:
        target, pairs = _target(self.n, self.concept), _pairs(self.n)
        guesses = np.array([rng.bit_generator.random_raw(len(target.words)) for rng in streams])
        uniforms = np.array([rng.random(len(pairs) + 4) for rng in streams])  # ties must not favour the target
        cells = np.array([self._sample(rng) for rng in streams])
        fresh = _first_visits(cells)

        wrong = (guesses ^ target.words) & np.uint64(2 ** min(64, 2**self.n) - 1)
        corrected = np.zeros((len(streams), self.sizes[-1] + 1), np.int64)
        np.cumsum(fresh & bits_at(wrong, cells), axis=1, out=corrected[:, 1:])
        still_wrong = np.bitwise_count(wrong).sum(axis=1, keepdims=True, dtype=np.int64) - corrected[:, self.sizes]

        moments = self._moments(cells, target.labels[cells])
        strength = sum(np.abs(quarter) for quarter in _quarters(moments, pairs))
        best = np.argmax(strength + uniforms[:, None, 4:] / 2, axis=2)
        votes = np.stack([np.take_along_axis(q, best[..., None], 2)[..., 0] for q in _quarters(moments, pairs)], 2)
        answers = np.where(votes == 0, uniforms[:, None, :4] < 0.5, votes > 0)
        agreement = (np.where(answers, 1, -1) * target.quarters[best]).sum(axis=2)
        return CubeOutcomes(
            cells, fresh, guesses, np.stack([still_wrong, (2**self.n - agreement) / 2], axis=2) / 2**self.n,
            (self.sizes - np.abs(votes).sum(axis=2)) / 2 / np.maximum(self.sizes, 1), pairs[best], answers,
        )  # fmt: skip

    def _sample(self, rng: np.random.Generator) -> Ints:
        """Without repeats it is the same run of draws, less those that repeat."""
        cells = rng.integers(2**self.n, size=self._draws)
        while self.distinct and len(cells := cells[_first_visits(cells[None])[0]]) < self.sizes[-1]:
            cells = np.concatenate([cells, rng.integers(2**self.n, size=self._draws)])
        return cells[: self.sizes[-1]]

    def _moments(self, cells: Ints, positive: Bools) -> Floats:
        """Σ y·sᵢ·sⱼ over the first samples, for each size, where s₀ = 1 and the others are the bits as ±1."""
        bytes_first = (cells << (31 - self.n) | 1 << 31).astype(">u4")[..., None].view(np.uint8)
        signs = np.unpackbits(bytes_first, axis=2, count=self.n + 1).astype(np.float32) * 2 - 1
        signed = (signs * np.where(positive, np.float32(1), np.float32(-1))[..., None]).transpose(0, 2, 1)
        spans = zip((0, *self.sizes), self.sizes, strict=False)
        # Single precision is exact for counts below 2²⁴.
        sums = np.stack([signed[:, :, start:end] @ signs[:, start:end] for start, end in spans], axis=1)
        return sums.cumsum(axis=1, dtype=np.float64)


def memoriser_mean(n: int, m: int, distinct: bool) -> float:
    """The memoriser's expected true error: half the share of the cells that it has not seen."""
    return float(max(0, 1 - m / 2**n) if distinct else (1 - 2.0**-n) ** m) / 2


def memoriser_law(n: int, m: int, distinct: bool) -> Floats | None:
    """The chance of each number of wrong cells, from 0 to 2ⁿ, or None where that would take too long."""
    cells = 2**n
    if cells > 4096 or m > 5000:
        return None
    # The wrong cells start as fair coins, and each sample that lands on one corrects it.
    counts = np.arange(cells + 1)
    coins = cells - m if distinct else cells
    log_ways = np.concatenate([[0], np.log(np.arange(coins, 0, -1) / counts[1 : coins + 1]).cumsum()])
    law = np.zeros(cells + 1)
    law[: coins + 1] = np.exp(log_ways - coins * math.log(2))
    shares = counts / cells
    for step in range(0 if distinct else m):
        if step % 16 == 0:
            law[law < 1e-100] = 0  # arithmetic near underflow is many times slower
        moved = law * shares
        law -= moved
        law[:-1] += moved[1:]
    return law


def class_size(n: int) -> int:
    """The constants, the rules of one bit, and the ten rules of each pair that need both its bits."""
    return 2 + 2 * n + 10 * math.comb(n, 2)


def least_restricted_error(n: int, concept: str) -> float:
    """The true error of the best rule of two bits."""
    return float(1 - np.abs(_target(n, concept).quarters).sum(axis=1).max() / 2**n) / 2


def labels(n: int, concept: str) -> Bools:
    return _target(n, concept).labels


def places(bits: int) -> tuple[Ints, Ints]:
    """The column and row in which each cell is drawn. Odd bits choose the column."""
    digits = np.arange(2**bits)[:, None] >> np.arange(bits)[::-1] & 1
    columns, rows = (digits[:, odd::2] @ 2 ** np.arange((bits + 1 - odd) // 2)[::-1] for odd in (0, 1))
    return columns, rows


def bits_at(words: NDArray[np.uint64], cells: Ints) -> Bools:
    """For each row of packed words, the bits of that row's cells."""
    return np.asarray(np.take_along_axis(words, cells >> 6, 1) >> (cells & 63).astype(np.uint64) & np.uint64(1), bool)


@dataclass(frozen=True, eq=False)
class _Target:
    labels: Bools
    words: NDArray[np.uint64]
    quarters: Floats  # for each pair of bits: positive less negative cells, in each quarter


@lru_cache(maxsize=4)
def _target(n: int, concept: str) -> _Target:
    cells = np.arange(2**n, dtype=np.int32)
    if concept == "and":
        positive = cells >= 2**n - 2 ** max(0, n - 2)
    else:
        positive = np.bitwise_count(cells) > n / 2 if concept == "majority" else np.bitwise_count(cells) % 2 == 1
    words = np.packbits(np.pad(positive, (0, -len(cells) % 64)), bitorder="little").view("<u8")
    # Sum out one bit at a time, keeping only the products of at most two signs.
    sums: dict[tuple[int, ...], Ints] = {(): np.where(positive, np.int32(1), np.int32(-1))}
    for bit in range(1, n + 1):
        halves = {chosen: values.reshape(2, -1) for chosen, values in sums.items()}
        sums = {chosen: ones + zeros for chosen, (zeros, ones) in halves.items()}
        sums |= {(*chosen, bit): ones - zeros for chosen, (zeros, ones) in halves.items() if len(chosen) < 2}
    moments = np.full((n + 1, n + 1), float(sums.pop(())[0]))
    for chosen, total in sums.items():
        moments[(0, *chosen)[-2:]] = total[0]
    return _Target(positive, words, np.stack(_quarters(moments, _pairs(n)), axis=1))


@lru_cache(maxsize=20)
def _pairs(n: int) -> Ints:
    return np.array(list(combinations(range(1, n + 1), 2)) or [(1, 1)])


def _quarters(moments: Floats, pairs: Ints) -> list[Floats]:
    """Positive less negative points in each quarter that a pair of bits cuts out, with pairs on the last axis."""
    i, j = pairs.T
    everything, first, second, both = moments[..., 0, :1], moments[..., 0, i], moments[..., 0, j], moments[..., i, j]
    return [(everything + a * first + b * second + a * b * both) / 4 for a, b in zip(_FIRST, _SECOND, strict=True)]


def _first_visits(cells: Ints) -> Bools:
    """Whether each cell is new in its row."""
    ordered = np.sort(cells << 32 | np.arange(cells.shape[1]), axis=1)
    fresh = np.empty(cells.shape, bool)
    np.put_along_axis(fresh, ordered & 0xFFFFFFFF, np.diff(ordered >> 32, axis=1, prepend=-1) > 0, axis=1)
    return fresh
