"""Trials in blocks of about a millisecond, with running totals. Any trial can be drawn again from its block."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from shatterlab.engine.lab import Floats, Ints, Pacer

BLOCK_COST = 1e6


class Repeatable(Protocol):
    """Equal ones give equal rows."""

    @property
    def cost(self) -> float:
        """Of one trial, in nanoseconds, roughly."""

    def measure(self, seed: int, block: int, count: int) -> Floats:
        """A row for each of a block's first trials. Draw trial by trial, so that `count` changes none."""


@dataclass(frozen=True, eq=False)
class Ledger:
    source: Repeatable
    seed: int
    rows: Floats  # one for each trial so far
    totals: Ints

    @property
    def done(self) -> int:
        return len(self.rows)


def block_size(source: Repeatable) -> int:
    return max(1, int(BLOCK_COST // source.cost))


def locate(source: Repeatable, trial: int) -> tuple[int, int]:
    """The block of a trial, counted from 1, and how many of the block's trials to draw for it to be the last."""
    block, place = divmod(trial - 1, block_size(source))
    return block, place + 1


def repeat(
    source: Repeatable, seed: int, trials: int, add_up: Callable[[Floats], Ints], earlier: Ledger | None
) -> Iterator[Ledger]:
    """Finished blocks are reused. `add_up` counts something in some rows, and the ledger has its total."""
    size = block_size(source)

    def measured(done: int) -> Floats:
        return source.measure(seed, done // size, min(size, trials - done))

    kept = earlier.rows if earlier and (earlier.source, earlier.seed) == (source, seed) else np.empty(0)
    kept = kept[: trials if len(kept) >= trials else len(kept) - len(kept) % size]
    first = kept if len(kept) else measured(0)
    done, totals = len(first), add_up(first)
    yield Ledger(source, seed, first, totals)
    rows, pacer = np.empty((trials, first.shape[1])), Pacer()
    rows[:done] = first
    while done < trials:
        found = measured(done)
        rows[done : done + len(found)] = found
        done, totals = done + len(found), totals + add_up(found)
        if done == trials or pacer.due():
            yield Ledger(source, seed, rows[:done], totals)
