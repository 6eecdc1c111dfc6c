"""Bagging (Breiman, 1996) and random forests (Breiman, 2001): trees on bootstrap samples, and their vote.

Each tree has one vote, and a tie is negative. Tree n is the same however many others are grown.
"""

import math
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from shatterlab.engine.lab import Bools, Floats, Ints, stream

from .decision_tree import DecisionTree, Grower, Ranked
from .offers import SEEDS


class Recipe(NamedTuple):
    seed: int
    offered: int  # features at each node; all of them makes it bagging
    max_depth: int | None = None
    bootstrap: bool = True

    def draw(self, tree: int, rows: int) -> tuple[Ints, int]:
        """The rows of a tree's sample in the order drawn, and the seed of its splits. Trees count from 0."""
        rng = stream(self.seed, "tree", tree)
        seed = int(rng.integers(*SEEDS))
        return rng.integers(rows, size=rows) if self.bootstrap and rows else np.arange(rows), seed


class Votes(NamedTuple):
    """The running count on the training rows, and then on the test rows."""

    trees: int
    plus: Ints
    judges: Ints  # for each training row, the trees that did not draw it
    judges_plus: Ints
    judges_wrong: int  # mistakes of single trees on rows that they did not draw
    test_wrong: int  # mistakes of single trees on test rows


class Score(NamedTuple):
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


class Step(NamedTuple):
    tree: DecisionTree
    says: Bools  # on the training rows, and then on the test rows
    wrong: Bools  # the vote's mistakes: out of bag on the training rows, and then on the test rows
    score: Score
    votes: Votes


def grow(ranked: Ranked, positive: Bools, rows: int, recipe: Recipe, votes: Votes | None = None) -> Iterator[Step]:
    """Add trees for ever, going on from `votes`. The first `rows` rows train, and the others test."""
    grower = Grower(ranked, positive[:rows], recipe.offered, recipe.max_depth)
    if votes is None:
        votes = Votes(0, np.zeros(len(positive), np.int64), np.zeros(rows, np.int64), np.zeros(rows, np.int64), 0, 0)
    tests = len(positive) - rows
    for trees in count(votes.trees + 1):
        drawn, seed = recipe.draw(trees - 1, rows)
        counts = np.bincount(drawn, minlength=rows)
        tree, says = grower.grow(counts, seed)
        out, mistaken = counts == 0, says != positive
        out_wrong, test_wrong = _many(out & mistaken[:rows]), _many(mistaken[rows:])
        votes = Votes(
            trees, votes.plus + says, votes.judges + out, votes.judges_plus + (out & says[:rows]),
            votes.judges_wrong + out_wrong, votes.test_wrong + test_wrong,
        )  # fmt: skip
        wrong = (votes.plus > trees // 2) != positive
        train_error = _many(wrong[:rows]) / rows
        wrong[:rows] = ((2 * votes.judges_plus > votes.judges) != positive[:rows]) & (votes.judges > 0)
        judged, verdicts = _many(votes.judges > 0), int(votes.judges.sum())
        if tests:
            own, single = _share(test_wrong, tests), _share(votes.test_wrong, tests * trees)
            split = _share(2 * int(votes.plus[rows:] @ (trees - votes.plus[rows:])), tests * trees * (trees - 1))
        else:
            own, single = _share(out_wrong, _many(out)), _share(votes.judges_wrong, verdicts)
            pairs = int(votes.judges @ (votes.judges - 1))
            split = _share(2 * int(votes.judges_plus @ (votes.judges - votes.judges_plus)), pairs)
        score = Score(
            train_error, _share(_many(wrong[rows:]), tests), _share(_many(wrong[:rows]), judged), judged, single,
            None if split is None else 1 - split, verdicts / (rows * trees), own, _many(out),
        )  # fmt: skip
        yield Step(tree, says, wrong, score, votes)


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


def _many(which: Bools) -> int:
    return int(np.count_nonzero(which))


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
