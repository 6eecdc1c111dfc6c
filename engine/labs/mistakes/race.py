"""Winnow and the perceptron on the same examples of an OR of k bits, as irrelevant bits are added."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from shatterlab.engine.lab import Bools, Floats, Ints, stream
from shatterlab.engine.learners import winnow
from shatterlab.engine.learners.winnow import Bits
from shatterlab.engine.theory import mistakes as theory

from .scene import MOST_BITS, MistakesScene


@dataclass(frozen=True, eq=False)
class Race:
    """Winnow comes first in each pair, and the perceptron second."""

    relevant: int
    bits: Bits  # (examples, n)
    positive: Bools
    wrong: Bools  # (2, examples)
    sizes: tuple[int, ...]
    sweep: Ints  # the mistakes, (runs so far, sizes, 2)

    @property
    def n(self) -> int:
        return int(self.bits.shape[1])

    @cached_property
    def seen(self) -> Ints:
        """The examples at each step of the player, which stops wherever either errs."""
        return np.unique([0, *(np.flatnonzero(self.wrong.any(axis=0)) + 1), len(self.bits)])

    def mistakes(self, step: int) -> list[int]:
        return [int(count) for count in self.wrong[:, : self.seen[step]].sum(axis=1)]

    def weights(self, step: int) -> tuple[Floats, Floats]:
        seen = self.seen[step]
        return winnow.weights(self.bits[:seen], self.positive[:seen], self.wrong[:, :seen])

    def heights(self, step: int) -> Floats:
        """How often each of Winnow's weights has doubled, and the perceptron's weights."""
        factors, sums = self.weights(step)
        return np.array([np.log2(factors), sums])

    def bounds(self, n: int) -> tuple[int, int]:
        return theory.winnow(self.relevant, n), theory.perceptron_on_bits(self.relevant, n)

    @property
    def means(self) -> Floats:
        means: Floats = self.sweep.mean(axis=0)
        return means

    @property
    def whiskers(self) -> Floats:
        """Half of each mean's 95% interval, by Student's t."""
        from scipy.special import stdtrit

        if (runs := len(self.sweep)) < 2:
            return np.zeros_like(self.means)
        whiskers: Floats = stdtrit(runs - 1, 0.975) * self.sweep.std(axis=0, ddof=1) / np.sqrt(runs)
        return whiskers


def draw(scene: MistakesScene, run: int) -> Bits:
    """Independent bits, with the mean that makes half of the labels +. A learner reads the first n of each row."""
    raw = stream(scene.seed, "bits", run).bit_generator.random_raw((scene.examples, MOST_BITS // 4))
    return (raw.view(np.uint16) < round(2**16 * (1 - 2 ** (-1 / scene.relevant)))).view(np.uint8)


def _labels(bits: Bits, relevant: int) -> Bools:
    return np.asarray(bits[:, :relevant].any(axis=1))


def races(scene: MistakesScene, earlier: Race | None = None) -> Iterator[tuple[float, Race]]:
    """`earlier` has all the runs, and another number of bits on the stage."""
    bits = np.array([list(map(int, text)) for text in scene.inputs], np.uint8) if scene.inputs else draw(scene, 0)
    positive = _labels(bits, scene.relevant)
    sizes = tuple(2**power for power in range(2, MOST_BITS.bit_length()) if 2**power >= scene.relevant)
    sweep, wrong = np.empty((scene.runs, len(sizes), 2), np.int64), winnow.race(bits, positive, scene.bits)
    race = Race(scene.relevant, bits[:, : scene.bits].copy(), positive, wrong, sizes, sweep[:0])
    if earlier:
        yield 1, replace(race, sweep=earlier.sweep)
        return
    for run in range(scene.runs):
        yield run / scene.runs, replace(race, sweep=sweep[:run])
        bits = draw(scene, run)
        positive = _labels(bits, scene.relevant)
        sweep[run] = [winnow.race(bits, positive, n).sum(axis=1) for n in sizes]
    yield 1, replace(race, sweep=sweep)
