"""Weak learners. Each sorts the data once, and then finds a rule for any weights in a few passes.

`search` takes each point's weight times its label, in whole units, of which all the weights have UNITS. Errors within
TIE of each other are equal: the earlier feature then wins, then the lower threshold, and a constant rule comes last.

A search is a generator that pauses between blocks of features, so that a round on a large table can be given up.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from functools import partial
from itertools import islice
from typing import NamedTuple, TypeVar

import numpy as np

from shatterlab.engine.lab import Bools, Floats, Ints

from .rules import Constant, Line, Rule, Stump, Term, Tree, Upright, spans, stump_between

TIE = 1e-12
UNITS = 2.0**61  # weights are summed as integers: exactly, and faster than as floats

_TIE_UNITS = round(TIE * UNITS)
_BLOCK = 40_000  # values that stay in the processor's cache together
_LINE_VALUES = 600_000  # directions times rows, beyond which slanted lines try fewer directions
_COLLINEAR = 1e-9  # projections this close differ only by rounding


T = TypeVar("T")
Search = Generator[None, None, T]


class _Block(NamedTuple):
    """Some features. Row k lists points in the order of feature `first + k`."""

    first: int
    order: Ints
    gaps: Bools | None  # whether the next value is larger; None if it always is


class _Cut(NamedTuple):
    feature: int
    below: int  # the two points that it passes between
    above: int
    sign: int


def _sorted_blocks(columns: Floats, first: int = 0, least_gap: float = 0) -> Search[list[_Block]]:
    height, blocks = max(1, _BLOCK // max(1, columns.shape[1])), []
    for start in range(0, len(columns), height):
        part = columns[start : start + height]
        blocks.append(_block(first + start, part, part.argsort(axis=1), least_gap))
        yield
    return blocks


def _block(first: int, columns: Floats, order: Ints, least_gap: float = 0) -> _Block:
    values = np.take_along_axis(columns, order, axis=1)
    gaps = np.zeros(order.shape, bool)
    gaps[:, :-1] = values[:, 1:] > values[:, :-1] + least_gap
    return _Block(first, order, None if gaps[:, :-1].all() else gaps)


def _least_error(blocks: list[_Block], units: Ints) -> Search[tuple[_Cut | None, int]]:
    """The best cut, or None if a constant rule beats them all, and the sum of the points' units."""
    # A cut's error is half the weight, less its edge: how far the signed weight below it lies from half their sum.
    found, total, needed = None, 0, 0
    for first, order, gaps in blocks:
        if first:
            yield
        sums = units.take(order, mode="wrap")  # the quickest mode; no index is out of range
        np.add.accumulate(sums, 1, None, sums)
        total = sums.item(-1)
        centre = total // 2
        needed = needed or max(1, abs(centre) - _TIE_UNITS)
        if gaps is None:
            sums[:, -1] = centre
        else:
            sums -= centre
            sums *= gaps
            centre = 0
        sums = sums.ravel()
        high, low = int(sums.argmax()), int(sums.argmin())
        above, below = sums.item(high) - centre, centre - sums.item(low)
        if (edge := max(above, below)) >= needed:
            tied, place, sign = max(needed, edge - _TIE_UNITS), len(sums), -1
            if above >= tied:
                place = int((sums[: high + 1] >= centre + tied).argmax())
            if below >= tied and (other := int((sums[: low + 1] <= centre - tied).argmax())) < place:
                place, sign = other, 1
            found = _Cut(first + place // order.shape[1], order.item(place), order.item(place + 1), sign)
            needed = edge + _TIE_UNITS + 1
        del sums  # so that the next block gets the same memory, which is quicker than fresh pages
    return found, total


def _stump(columns: Floats, cut: _Cut) -> Stump:
    feature, below, above, sign = cut
    return stump_between(feature, columns.item(feature, below), columns.item(feature, above), sign)


def _majority(total: float) -> Constant:
    return Constant(1 if total > 0 else -1)


class WeakLearner(ABC):
    def __init__(self, columns: Floats) -> None:
        self._columns = columns
        self._blocks: list[_Block] | None = None

    def search(self, units: Ints) -> Search[Rule]:
        if self._blocks is None:
            self._blocks = yield from self._sort()
        return (yield from self._search(self._blocks, units))

    def fit(self, signed: Floats) -> Rule:
        """For weights that sum to 1, times the labels."""
        return finished(self.search((signed * UNITS).astype(np.int64)))

    def _sort(self) -> Search[list[_Block]]:
        return _sorted_blocks(self._columns)

    @abstractmethod
    def _search(self, blocks: list[_Block], units: Ints) -> Search[Rule]: ...


def finished(search: Search[T]) -> T:
    """What a search finds, without its pauses."""
    try:
        while True:
            next(search)
    except StopIteration as end:
        found: T = end.value
        return found


class Stumps(WeakLearner):
    """The stump of least weighted error, among every cut between distinct values and the two constant rules."""

    def _search(self, blocks: list[_Block], units: Ints) -> Search[Rule]:
        cut, total = yield from _least_error(blocks, units)
        return self._rule(cut) if cut else _majority(total)

    def _rule(self, cut: _Cut) -> Rule:
        return _stump(self._columns, cut)


class Lines(Stumps):
    """The rule of least weighted error among stumps and lines in a fixed fan of directions through two features.

    Each direction is searched as one more feature.
    """

    def __init__(self, columns: Floats) -> None:
        super().__init__(columns)
        self._slants = _slants(columns)

    def _sort(self) -> Search[list[_Block]]:
        columns, height = self._columns, max(1, _BLOCK // self._columns.shape[1])
        blocks = yield from super()._sort()
        for start in range(0, len(self._slants), height):
            sums = np.array([_projected(slant, columns) for slant in self._slants[start : start + height]])
            blocks += yield from _sorted_blocks(sums, len(columns) + start, _COLLINEAR)
        return blocks

    def _rule(self, cut: _Cut) -> Rule:
        if cut.feature < len(self._columns):
            return super()._rule(cut)
        slant = self._slants[cut.feature - len(self._columns)]
        low, high = _projected(slant, self._columns[:, [cut.below, cut.above]]).tolist()
        return Line(*slant, (low + high) / 2, cut.sign, (high - low) / 2)


def _projected(slant: tuple[Term, Term], columns: Floats) -> Floats:
    first, second = slant
    return first.of(columns[first.feature]) + second.of(columns[second.feature])


def _slants(columns: Floats) -> list[tuple[Term, Term]]:
    """Every 5° for each pair of features. A larger table gets every 15°, then 45°, then only pairs near each other."""
    varied = spans(columns)
    count, allowed = len(varied), max(10, min(4000, _LINE_VALUES // columns.shape[1]))
    step = next((step for step in (5, 15) if math.comb(count, 2) * (180 // step - 2) <= allowed), 45)
    angles = [math.radians(degrees) for degrees in range(step, 180, step) if degrees != 90]
    slants = (
        (varied[one]._replace(factor=math.cos(angle)), varied[one + apart]._replace(factor=math.sin(angle)))
        for apart in range(1, count)
        for one in range(count - apart)
        for angle in angles
    )
    return list(islice(slants, max(allowed, 2 * (count - 1))))


class Trees(WeakLearner):
    """Greedy trees. The last cut of a branch has least weighted error; those above it have least Gini impurity.

    Error alone would often see no gain in a first cut whose worth only shows a level down.
    """

    def __init__(self, columns: Floats, depth: int) -> None:
        super().__init__(columns)
        self._depth = depth

    def _search(self, blocks: list[_Block], units: Ints) -> Search[Rule]:
        return self._grow(blocks, units / UNITS, units, self._depth)

    def _grow(self, blocks: list[_Block], signed: Floats, units: Ints, depth: int) -> Search[Upright]:
        here = units[blocks[0].order[0]]
        total = int(here.sum())
        if here.min() >= 0 or here.max() <= 0:
            return _majority(total)
        if depth == 1:
            cut, _ = yield from _least_error(blocks, units)
            return _stump(self._columns, cut) if cut else _majority(total)
        if (cut := (yield from _purest(blocks, signed))) is None:
            return _majority(total)
        stump = _stump(self._columns, cut)
        past = stump.positive(self._columns)
        below = yield from self._grow((yield from self._side(blocks, ~past)), signed, units, depth - 1)
        above = yield from self._grow((yield from self._side(blocks, past)), signed, units, depth - 1)
        if below == above:
            return below
        if isinstance(below, Constant) and isinstance(above, Constant):
            return stump._replace(sign=above.sign)
        return Tree(stump, below, above)

    def _side(self, blocks: list[_Block], kept: Bools) -> Search[list[_Block]]:
        """The blocks of some of the points, still in order."""
        side = []
        for first, order, gaps in blocks:
            mine = order.ravel().compress(kept.take(order).ravel()).reshape(len(order), -1)
            columns = self._columns[first : first + len(order)]
            side.append(_Block(first, mine, None) if gaps is None else _block(first, columns, mine))
            yield
        return side


def _purest(blocks: list[_Block], signed: Floats) -> Search[_Cut | None]:
    """The cut of least Gini impurity, even if it gains nothing, or None if the points cannot be cut."""
    found, needed = None, 0.0
    for first, order, gaps in blocks:
        if first:
            yield
        mine = signed.take(order, mode="wrap")
        lean, weight = mine.cumsum(axis=1), np.abs(mine).cumsum(axis=1)
        # The small term keeps a side that weighs next to nothing from turning rounding into purity.
        purity = lean**2 / (weight + 1e-15) + (lean[:, -1:] - lean) ** 2 / (weight[:, -1:] - weight + 1e-15)
        purity[:, -1] = -1
        if gaps is not None:
            purity[~gaps] = -1
        if (best := purity.max()) >= needed:
            place = int((purity >= max(needed, best - TIE)).argmax())
            found = _Cut(first + place // order.shape[1], order.item(place), order.item(place + 1), 1)
            needed = best + TIE
    return found


WEAK_LEARNERS: dict[str, Callable[[Floats], WeakLearner]] = {
    "stump": Stumps,
    "line": Lines,
    "tree-2": partial(Trees, depth=2),
    "tree-3": partial(Trees, depth=3),
}
