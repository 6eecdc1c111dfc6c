"""Every toss of every coin, and the coins that are watched."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shatterlab.engine.lab import Bools, Floats, Ints, stream
from shatterlab.engine.theory import deviations
from shatterlab.engine.trials import locate

from .cost import CostedSource

Packed = NDArray[np.uint8]  # (…, eights, coins): eight tosses to a byte, the first in its lowest bit

WATCHED = ("fixed", "random", "luckiest")
FIXED, RANDOM, LUCKIEST, FURTHEST = range(4)  # the columns of a trial's row, each a number of heads


@dataclass(frozen=True)
class CoinTossing(CostedSource):
    """A trial tosses every coin m times."""

    coins: int
    m: int
    chance: float  # of heads

    @property
    def cost(self) -> float:
        return 100 + self.coins * (2 + (self.m / 4 if self.chance == 0.5 else 5 * self.m)) + 2 * self.m

    def toss(self, seed: int, block: int, count: int) -> Packed:
        rng, shape = stream(seed, "toss", block), (count, -(-self.m // 8), self.coins)
        if self.chance != 0.5:
            heads = rng.random((count, self.m, self.coins), np.float32) < self.chance
            return np.packbits(heads, axis=1, bitorder="little")
        size = shape[0] * shape[1] * shape[2]  # a random bit is a fair toss
        return rng.bit_generator.random_raw(-(-size // 8)).view(np.uint8)[:size].reshape(shape)

    def pick(self, seed: int, block: int, count: int) -> Ints:
        """The random coin of each trial, drawn independently of the tosses."""
        return (stream(seed, "picks", block).random(count) * self.coins).astype(np.int64)

    def measure(self, seed: int, block: int, count: int) -> Ints:
        heads = count_heads(self.toss(seed, block, count), self.m)
        picked = heads[np.arange(count), self.pick(seed, block, count)]
        least, most = heads.min(axis=1), heads.max(axis=1)
        low, high = deviations.gaps((least, most), self.m, self.chance)
        return np.column_stack([heads[:, 0], picked, least, np.where(low >= high, least, most)]).astype(np.int64)

    def add_up(self, rows: Ints) -> Ints:
        """(column, heads): how many trials ended so."""
        return np.array([np.bincount(heads, minlength=self.m + 1) for heads in rows.T])

    def replay(self, seed: int, trial: int) -> "Tosses":
        place = locate(self, trial)
        return Tosses(self.toss(seed, *place)[-1], int(self.pick(seed, *place)[-1]))


@dataclass(frozen=True, eq=False)
class Tosses:
    """The trial on the stage."""

    packed: Packed
    picked: int

    def heads(self, tosses: int) -> Ints:
        """Of each coin."""
        return count_heads(self.packed, tosses).astype(np.int64)

    def watched(self, tosses: int) -> tuple[int, int, int]:
        """The fixed coin, the random one, and the first of those with the fewest heads so far."""
        return 0, self.picked, int(self.heads(tosses).argmin())

    def shares(self, coin: int, tosses: int) -> Floats:
        """Its share of heads after each toss."""
        return np.asarray(self.faces(coin, tosses).cumsum() / np.arange(1, tosses + 1))

    def faces(self, coin: int, tosses: int) -> Bools:
        """True for heads."""
        return np.unpackbits(self.packed[:, coin], count=tosses, bitorder="little").astype(bool)


def count_heads(packed: Packed, tosses: int) -> NDArray[np.uint16]:
    whole, rest = divmod(tosses, 8)
    heads: NDArray[np.uint16] = np.bitwise_count(packed[..., :whole, :]).sum(axis=-2, dtype=np.uint16)
    if rest:
        heads += np.bitwise_count(packed[..., whole, :] & (2**rest - 1))
    return heads
