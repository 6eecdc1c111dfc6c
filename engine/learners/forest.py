"""Bagging (Breiman, 1996) and random forests (Breiman, 2001): trees on bootstrap samples, and their vote.

Each tree has one vote, and a tie is negative. Tree n is the same however many others are grown.
"""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shatterlab.engine.lab import Bools, Floats, Ints, Pacer, stream
from shatterlab.engine.work import Work

from . import compiled_loops, cores, tree_loops
from .decision_tree import DecisionTree
from .presorting import tree_buffers

PackedBits = NDArray[np.uint8]  # booleans, packed eight to a byte

BATCH_VALUES = 300_000  # rows × features of the trees that are grown in one call
SHARED_VALUES = 2_000_000  # rows × features × trees, from which other cores are worth waking


class ForestSettings(NamedTuple):
    """All that decides a forest's trees, beside the data."""

    seed: int
    offered: int  # features at each node; all of them makes it bagging
    max_depth: int | None = None
    bootstrap: bool = True

    def draw(self, trees: range, rows: int) -> tuple[Ints, Ints]:
        """The rows of each tree's sample in the order drawn, and the seeds of their offers. Trees count from 0."""
        rng = stream(self.seed, "trees")
        rng.bit_generator.advance(trees.start * (rows + 1))  # type: ignore[attr-defined]
        uniform = rng.random((len(trees), rows + 1))
        drawn = (
            (uniform[:, 1:] * rows).astype(np.int64) if self.bootstrap else np.tile(np.arange(rows), (len(trees), 1))
        )
        return drawn, 1 + (uniform[:, 0] * (tree_loops.RNG_MODULUS - 1)).astype(np.int64)


class MapGrid(NamedTuple):
    """The places of a map's cells, along the feature `across` and along the other one."""

    across: int = 0
    xs: Floats = np.zeros(0)
    ys: Floats = np.zeros(0)


class VoteCounts(NamedTuple):
    """The running count, to go on from."""

    trees: int
    rows: NDArray[np.int32]  # see tree_loops.count_votes
    oob_predictions: int = 0  # of single trees on rows that they did not draw
    oob_predictions_wrong: int = 0
    test_wrong: int = 0  # mistakes of single trees on test rows


class EnsembleErrors(NamedTuple):
    """The vote of the trees so far. What cannot be measured is None."""

    train_error: float
    test_error: float | None
    oob_error: float | None = None  # over the rows that at least one tree did not draw
    oob_rows: int = 0
    tree_error: float | None = None  # the mean of the single trees', on the test rows or else out of bag
    agreement: float | None = None  # the chance that two different trees give such a row the same label
    oob_share: float = 0  # the mean over the trees
    own_error: float | None = None  # of the newest tree alone, measured as `tree_error` is
    own_out_of_bag: int = 0


class Member(NamedTuple):
    """One tree, or one rule of another kind, and the vote up to it."""

    score: EnsembleErrors
    wrong: PackedBits  # the vote's mistakes: out of bag on the training rows, and then on the test rows
    boxes: NDArray[np.int16]  # the cells of the map in which it says +1, as x0, x1, y0, y1
    weight: float = 1
    tree: DecisionTree | None = None
    predictions: PackedBits | None = None  # where it says +1 among the training rows


def grow(
    table: tree_loops.Presorted,
    positive: Bools,
    settings: ForestSettings,
    trees: int,
    places: MapGrid,
    votes: VoteCounts | None = None,
) -> Iterator[tuple[list[Member], VoteCounts]]:
    """Go on from `votes` until there are this many trees. Yields, every few milliseconds, any that are new."""
    votes = votes or VoteCounts(0, np.zeros((3, len(positive)), np.int32))
    cost = table.order.size + len(positive) // 4
    size = 1 + BATCH_VALUES // cost if compiled_loops.is_ready() else 1
    batches = (range(first, min(first + size, trees)) for first in range(votes.trees, trees, size))
    waiting, grown = iter(list(batches)), {}

    def worker() -> Work[None]:
        for numbers in waiting:  # which each worker takes from as it becomes free
            grown[numbers.start] = yield from _grow_batch(table, positive, settings, numbers, places)
            yield

    shared = compiled_loops.is_ready() and cost * (trees - votes.trees) > SHARED_VALUES
    workers = [worker() for _ in range(cores.count() if shared else 1)]
    while votes.trees < trees:
        if len(workers) > 1:
            cores.share(_work_a_while, workers)
        else:
            next(workers[0])
        members: list[Member] = []
        while votes.trees in grown:
            more, votes = _count(votes, positive, *grown.pop(votes.trees))
            members += more
        yield members, votes


def _work_a_while(worker: Work[None]) -> None:
    pacer = Pacer(0.04)
    for _ in worker:
        if pacer.due():
            return


def _grow_batch(
    table: tree_loops.Presorted, positive: Bools, settings: ForestSettings, numbers: range, places: MapGrid
) -> Work[tuple[list[DecisionTree], tree_loops.TreeBatch]]:
    (width, rows), count = table.order.shape, len(numbers)
    buffers = tree_buffers(table, count, settings.max_depth, settings.offered, last_by_error=False)
    batch = tree_loops.TreeBatch(
        *settings.draw(numbers, rows), places.across, places.xs, places.ys, np.empty(len(positive), np.uint32),
        np.empty(len(buffers.pending), tree_loops.ROUTE), np.zeros((count, rows), np.int64),
        np.empty((count, len(positive)), bool), np.empty((count * rows, 4), np.int16), np.empty((count, 3), np.int64),
    )  # fmt: skip
    yield from compiled_loops.call_until_done(
        tree_loops.grow_trees, table.order.size + len(positive) // 4, table, buffers, positive, batch
    )
    ends = [(0, 0, 0), *batch.ends.tolist()]
    # As bytes, since numpy copies records field by field.
    nodes = buffers.nodes[: ends[-1][0]].view(np.uint8).copy().view(tree_loops.NODE)
    offers = buffers.offers[: ends[-1][1]].copy()
    trees = [
        DecisionTree(nodes[start[0] : end[0]], offers[start[1] : end[1]] if settings.offered < width else None)
        for start, end in pairwise(ends)
    ]
    return trees, batch._replace(boxes=batch.boxes[: ends[-1][2]].copy())


def _count(
    votes: VoteCounts, positive: Bools, trees: list[DecisionTree], batch: tree_loops.TreeBatch
) -> tuple[list[Member], VoteCounts]:
    before, counted, oob_predictions, oob_predictions_wrong, all_wrong = votes
    rows, counted = batch.counts.shape[1], counted.copy()
    tests, wrong = len(positive) - rows, np.empty_like(batch.predictions)
    tallies = np.empty(len(trees), tree_loops.TALLY)
    compiled_loops.call(
        tree_loops.count_votes, 0, before, positive, batch.counts, batch.predictions, counted, wrong, tallies
    )
    bits = np.packbits(wrong, axis=1), np.packbits(batch.predictions[:, :rows], axis=1)
    each = zip(trees, tallies.tolist(), pairwise([0, *batch.ends[:, 2].tolist()]), *bits, strict=True)
    members = []
    for number, (tree, tally, (start, end), mistakes, predictions) in enumerate(each, before + 1):
        train_wrong, test_wrong, oob_rows, oob_wrong, pairs, split_pairs, out, out_wrong, own_wrong = tally
        oob_predictions, oob_predictions_wrong = oob_predictions + out, oob_predictions_wrong + out_wrong
        all_wrong = all_wrong + own_wrong
        if tests:
            own, single = _share(own_wrong, tests), _share(all_wrong, tests * number)
        else:
            own, single = _share(out_wrong, out), _share(oob_predictions_wrong, oob_predictions)
        score = EnsembleErrors(
            train_wrong / rows, _share(test_wrong, tests), _share(oob_wrong, oob_rows), oob_rows, single,
            _share(pairs - split_pairs, pairs), oob_predictions / (rows * number), own, out,
        )  # fmt: skip
        members.append(Member(score, mistakes, batch.boxes[start:end], 1, tree, predictions))
    return members, VoteCounts(before + len(trees), counted, oob_predictions, oob_predictions_wrong, all_wrong)


def out_of_bag_chance(rows: int) -> float:
    """(1 − 1/m)^m: the chance that m draws with replacement all miss a given row."""
    return chance_of_draws(rows, 0)


def chance_of_draws(rows: int, times: int) -> float:
    """The chance that a bootstrap sample has a given row exactly this often."""
    if rows <= 1 or times > rows:
        return float(times == rows)
    return math.comb(rows, times) * math.exp((rows - times) * math.log1p(-1 / rows) - times * math.log(rows))


def chances_of_draws(rows: int, most: int) -> Floats:
    """For 0, 1, 2… times, and last for `most` times or more."""
    chances = [chance_of_draws(rows, times) for times in range(most)]
    return np.array([*chances, max(0, 1 - sum(chances))])


def out_of_bag_spread(rows: int) -> float:
    """The standard deviation of one tree's out-of-bag share."""
    mean = out_of_bag_chance(rows)
    return math.sqrt(max(0, mean / rows + (1 - 1 / rows) * (1 - 2 / rows) ** rows - mean * mean))


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
