"""Discrete AdaBoost (Freund and Schapire, 1997), for labels ±1.

>>> x, y = np.array([[0.0], [1.0], [2.0]]), np.array([-1, 1, -1])
>>> [round(done.error, 4) for done in boost(x, y, rounds=3) if done]
[0.3333, 0.25, 0.1667]
"""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from shatterlab.engine.lab import Bools, Floats
from shatterlab.engine.work import Work, finish, yield_progress

from . import compiled_loops, tree_loops
from .presorting import tree_buffers
from .tree_loops import ROUND, TIE, TIED_VOTE, TreeBuffers
from .weak_learners import WEAK_LEARNERS, WeakLearner
from .weak_rules import Rule, Stump

Stop = Literal["rounds", "perfect", "no-edge"]

MOST_AT_ONCE = 256  # rounds


class Round(NamedTuple):
    """One round of boosting: its weak rule, and what adding it to the vote gave."""

    rule: Rule
    error: float  # the rule's weighted error ε, at most ½
    alpha: float  # infinite for a rule without a mistake, which then decides alone
    log_z: float
    mistakes: int  # how many points the rule gets wrong
    train_error: float  # of the vote, with this rule in it

    @property
    def perfect(self) -> bool:
        return self.alpha == math.inf

    @property
    def z(self) -> float:
        return math.exp(self.log_z)

    def added_to(self, votes: Floats, columns: Floats) -> Floats:
        """The votes Σ α h on some points after this round. `columns` has one row for each feature."""
        predictions = self.rule.positive(columns)
        if self.perfect:
            return predictions * 2.0 - 1
        # 2α − α is exactly α, and this is several times faster than np.where.
        change = predictions.astype(float)
        change *= 2 * self.alpha
        change -= self.alpha
        change += votes
        return change


def says_positive(votes: Floats) -> Bools:
    """The vote's label. A tie is negative."""
    return votes > TIED_VOTE


def weights_of(margins: Floats) -> Floats:
    """The distribution e^(−yF) / Σ e^(−yF), which no number of rounds can overflow."""
    weights: Floats = np.exp(margins.min() - margins)
    return weights / float(weights.sum())


class Booster:
    """A run under way. Its whole state is `votes`, so it can go on from any round."""

    def __init__(self, columns: Floats, positive: Bools, learner: WeakLearner, votes: Floats | None = None) -> None:
        self._columns, self._positive, self._learner = columns, np.array(positive, bool), learner
        self._opposites = 1 - positive * 2.0
        self._losses = np.zeros(len(positive)) if votes is None else votes * self._opposites  # −yF
        self._weights, self._predictions = np.empty(len(positive)), np.empty(len(positive), bool)
        self._buffers: TreeBuffers | None = None

    @property
    def votes(self) -> Floats:
        return self._losses * self._opposites

    def play(self, most: int) -> Work[list[Round]]:
        """From one round to `most`, as many as take a moment. A round whose α is 0 or ∞ is the last."""
        work = self._columns.size * self._learner.depth
        count = min(most, MOST_AT_ONCE, 1 + compiled_loops.BUDGET // work if compiled_loops.is_ready() else 1)
        return self._play(count, self._losses)

    def try_round(self) -> Work[Round]:
        """The weak learner's round under the present weights, without playing it."""
        return (yield from self._play(1, self._losses.copy()))[0]

    def add(self, stump: Stump) -> Round:
        """Play a round with this stump, or with its opposite if it is worse than chance."""
        error = weights_of(-self._losses)[stump.positive(self._columns) != self._positive].sum()
        return finish(self._play(1, self._losses, stump.flipped() if error > 0.5 + TIE else stump))[0]

    def _play(self, count: int, losses: Floats, given: Rule | None = None) -> Work[list[Round]]:
        table, rounds = (yield from self._learner.table()), np.empty(count, ROUND)
        trees = self._buffers = self._buffers or tree_buffers(
            table, MOST_AT_ONCE, self._learner.depth, len(table.order), last_by_error=True
        )
        trees.progress.view(np.int64).fill(0)
        if given:
            self._predictions[:] = given.positive(self._columns)
        arguments = table, trees, self._positive, losses, self._weights, self._predictions, bool(given), rounds
        yield from compiled_loops.call_until_done(tree_loops.boost, table.order.size, *arguments)
        played, _, nodes, *_ = trees.progress.item()
        rules = [given] if given else self._learner.rules(trees.nodes[:nodes])
        columns = (rounds[name][:played].tolist() for name in Round._fields[1:])
        return list(map(Round._make, zip(rules, *columns, strict=True)))


def boost(x: ArrayLike, y: ArrayLike, rounds: int, weak_learner: str = "stump") -> Iterator[Round | None]:
    """AdaBoost on x (rows × features) and y. It ends early after a perfect rule, or when no rule beats ½.

    While a round takes long, it yields None every few milliseconds.
    """
    columns = np.ascontiguousarray(np.asarray(x, dtype=float).T)
    if not columns.size:
        return
    booster = Booster(columns, np.asarray(y) > 0, WEAK_LEARNERS[weak_learner](columns))
    while rounds > 0:
        played = yield from yield_progress(booster.play(rounds), lambda _: None)
        yield from (done for done in played if done.alpha > 0)
        rounds = rounds - len(played) if 0 < played[-1].alpha < math.inf else 0
