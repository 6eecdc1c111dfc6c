"""The rounds played so far, and the weights after any one of them.

Only the rules are kept for every round. The votes on the points are kept at a few checkpoints and replayed from
there, so memory does not grow as rows × rounds.
"""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from shatterlab.engine.data.dataset import Dataset
from shatterlab.engine.lab import Bools, Floats
from shatterlab.engine.learners.adaboost import Round, Stop, says_positive, weights_of
from shatterlab.engine.learners.weak_learners import WeakLearner
from shatterlab.engine.learners.weak_rules import Rule, is_positive_at

from .votemap import VoteMap

REMEMBERED = 3  # rounds; an animation needs the one before and the one after


class RoundValues(NamedTuple):
    """One value for each round."""

    error: Floats
    alpha: Floats
    train_error: Floats
    log_product: Floats  # ln ΠZ, which does not underflow
    log_bound: Floats  # −2Σγ²


class PointHistory(NamedTuple):
    """One point through the rounds."""

    row: int
    positive: Bools  # whether each rule labels it +
    votes: Floats  # the sum of α h after each round
    weights: Floats  # at the start, and after each round


@dataclass(frozen=True, eq=False)
class BoostingHistory:
    """The rounds of one run, from which its votes and weights after any round are worked out."""

    data: Dataset
    columns: Floats
    learner: WeakLearner | None  # kept for its sorting, which a later run on the same points can use
    rounds: tuple[Round, ...]
    test_errors: tuple[float, ...]  # empty without test data
    best_errors: dict[int, float]  # the weak learner's error in each round that the user played
    checkpoints: dict[int, Floats]
    test_votes: Floats  # after the last round
    vote_map: VoteMap | None  # None where two features do not tell the whole story
    stopped: Stop | None  # None while rounds are still to come
    _recent: dict[int, Floats] = field(default_factory=dict)

    @property
    def played(self) -> int:
        return len(self.rounds)

    @cached_property
    def curves(self) -> RoundValues:
        _, *columns = zip(*self.rounds, strict=True) if self.rounds else [()] * len(Round._fields)
        error, alpha, log_z, _, train_error = (np.fromiter(column, float) for column in columns)
        return RoundValues(error, alpha, train_error, log_z.cumsum(), -2 * ((0.5 - error) ** 2).cumsum())

    def votes(self, after: int) -> Floats:
        """Σ α h on each training point, bit for bit as the learner had it."""
        known = self.checkpoints | self._recent
        start = max(done for done in known if done <= after)
        votes = known[start]
        for done in range(start, after):
            if done == after - 1:
                self._remember(done, votes)
            votes = self.rounds[done].added_to(votes, self.columns)
        self._remember(after, votes)
        return votes

    def weights(self, after: int) -> Floats:
        """A perfect rule leaves them as they were."""
        if after and self.rounds[after - 1].perfect:
            after -= 1
        return weights_of(self.votes(after) * self.data.y) if self.data.rows else np.zeros(0)

    def total_alpha(self, after: int) -> float:
        """Σ α, by which a vote is divided to lie from −1 to 1."""
        total = float(self.curves.alpha[:after].sum())
        return total if 0 < total < math.inf else 1.0

    def margins(self, after: int) -> Floats:
        return (self.votes(after) * self.data.y / self.total_alpha(after)).clip(-1, 1)

    def margin_curve(self, after: int) -> tuple[Floats, Floats]:
        """Margins in rising order, at most a few hundred, each with the share of points at or below it."""
        ranks = np.unique(np.linspace(0, self.data.rows - 1, 600).round().astype(int))
        return np.sort(self.margins(after))[ranks], (ranks + 1) / self.data.rows

    def margin_bound(self, after: int, levels: Floats) -> Floats:
        """The share of points with a margin of θ or less is at most ΠZ · e^(θ Σα). Past 1 it says nothing."""
        return np.exp(np.minimum(self.curves.log_product.item(after - 1) + levels * self.total_alpha(after), 0))

    def wrong(self, rule: Rule) -> Bools:
        return np.not_equal(rule.positive(self.columns), self.data.y > 0)

    def vote_mistakes(self, after: int) -> Bools:
        """The points that the vote gets wrong."""
        return np.not_equal(says_positive(self.votes(after)), self.data.y > 0)

    def point_history(self, row: int) -> PointHistory:
        point, curves = self.data.x[row].tolist(), self.curves
        positive = np.array([is_positive_at(done.rule, point) for done in self.rounds], dtype=bool)
        votes = np.where(positive, curves.alpha, -curves.alpha).cumsum()
        # D(i) = e^(−yF) / (m ΠZ), so no other point is needed. A perfect rule leaves the weights as they were.
        logs, finite = np.zeros(self.played + 1), self.played - bool(self.rounds and self.rounds[-1].perfect)
        logs[1 : finite + 1] = -self.data.y[row] * votes[:finite] - curves.log_product[:finite]
        logs[-1] = logs[finite]
        return PointHistory(row, positive, votes, np.exp(logs) / self.data.rows)

    def _remember(self, after: int, votes: Floats) -> None:
        self._recent.pop(after, None)
        self._recent[after] = votes
        for old in list(self._recent)[:-REMEMBERED]:
            self._recent.pop(old, None)
