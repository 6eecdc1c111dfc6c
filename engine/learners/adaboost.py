"""Discrete AdaBoost (Freund and Schapire, 1997), for labels ±1.

>>> x, y = np.array([[0.0], [1.0], [2.0]]), np.array([-1, 1, -1])
>>> [round(done.error, 4) for done in boost(x, y, rounds=3)]
[0.3333, 0.25, 0.1667]
"""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from shatterlab.engine.lab import Bools, Floats

from .rules import Rule
from .weak import TIE, UNITS, WEAK_LEARNERS, Search, WeakLearner, finished

Stop = Literal["rounds", "perfect", "no-edge"]

TIED_VOTE = 1e-9  # a sum of α this close to 0 is a tie, whatever order it was added in
_LN2 = math.log(2)
_SAFE_EXPONENT = 50  # within it, exp needs no shift to stay far from overflow and underflow
_REMEMBERED = 100_000  # values; boosting returns to the same few rules, so their mistakes are kept


class Round(NamedTuple):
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
        says = self.rule.positive(columns)
        if self.perfect:
            return says * 2.0 - 1
        # 2α − α is exactly α, and this is several times faster than np.where.
        change = says.astype(float)
        change *= 2 * self.alpha
        change -= self.alpha
        change += votes
        return change


def says_positive(votes: Floats) -> Bools:
    """The vote's label. A tie is negative."""
    return votes > TIED_VOTE


def weights_of(margins: Floats) -> Floats:
    """The distribution e^(−yF) / Σ e^(−yF), which no number of rounds can overflow."""
    return _normalised_exp(-margins, np.empty(len(margins)))


def _normalised_exp(losses: Floats, out: Floats) -> Floats:
    if not -_SAFE_EXPONENT < (worst := losses.item(losses.argmax())) < _SAFE_EXPONENT:
        losses = np.subtract(losses, worst, out)
    np.exp(losses, out)
    out *= 1 / float(np.add.reduce(out))
    return out


class Booster:
    """A run under way. Its whole state is `votes`, so it can go on from any round."""

    def __init__(self, columns: Floats, positive: Bools, learner: WeakLearner, votes: Floats | None = None) -> None:
        self._columns, self._positive, self._learner = columns, positive, learner
        self._opposites = 1 - positive * 2.0
        self._losses = np.zeros(len(positive)) if votes is None else votes * self._opposites  # −yF
        self._outvoting = np.where(positive, -TIED_VOTE, np.nextafter(TIED_VOTE, 1))  # the least loss of a wrong vote
        self._weights = _normalised_exp(self._losses, np.empty(len(positive)))
        self._unit_labels = self._opposites * -UNITS
        self._remembered: dict[Rule, tuple[Floats, int]] = {}
        # On a large table, fresh memory in each round costs more than its sums.
        self._spare, self._units = np.empty(len(positive)), np.empty(len(positive), np.int64)

    @property
    def votes(self) -> Floats:
        return self._losses * self._opposites

    def search(self) -> Search[Rule]:
        """For the weak learner's rule under the present weights."""
        return self._learner.search(np.multiply(self._weights, self._unit_labels, out=self._units, casting="unsafe"))

    def error(self, rule: Rule) -> float:
        return self._weight_of(self._mistakes(rule)[0])

    def add(self, rule: Rule) -> Round:
        """Play a round with this rule, or with its opposite if it is worse than chance."""
        wrong, mistakes = self._mistakes(rule)
        if not mistakes:
            self._losses.fill(-1)
            return Round(rule, 0.0, math.inf, -math.inf, 0, 0.0)
        error = self._weight_of(wrong)
        if error > 0.5 + TIE:
            return self.add(rule.flipped())
        if error >= 0.5 - TIE:
            error, alpha, log_z = 0.5, 0.0, 0.0
        else:
            log_wrong = math.log(error) if error > 1e-250 else self._log_weight(wrong > 0)
            log_right = math.log1p(-error)
            alpha, log_z = (log_right - log_wrong) / 2, _LN2 + (log_right + log_wrong) / 2
        change = np.multiply(wrong, 2 * alpha, self._spare)
        change -= alpha
        self._losses += change
        _normalised_exp(self._losses, self._weights)
        outvoted = int(np.count_nonzero(self._losses >= self._outvoting))
        return Round(rule, error, alpha, log_z, mistakes, outvoted / len(wrong))

    def _mistakes(self, rule: Rule) -> tuple[Floats, int]:
        """1 for each point that the rule gets wrong, and how many those are."""
        if known := self._remembered.get(rule):
            return known
        wrong = rule.positive(self._columns) != self._positive
        count = int(np.count_nonzero(wrong))
        if len(wrong) * (len(self._remembered) + 1) <= _REMEMBERED:
            return self._remembered.setdefault(rule, (wrong.astype(float), count))
        self._spare[:] = wrong
        return self._spare, count

    def _weight_of(self, chosen: Floats) -> float:
        # BLAS shares a longer `dot` out among threads, which can cost more than the rest of the round.
        return float(self._weights.dot(chosen) if len(chosen) <= 10_000 else np.einsum("i,i", self._weights, chosen))

    def _log_weight(self, chosen: Bools) -> float:
        """For points whose weights have underflowed."""
        return float(np.logaddexp.reduce(self._losses[chosen]) - np.logaddexp.reduce(self._losses))


def boost(x: ArrayLike, y: ArrayLike, rounds: int, weak_learner: str = "stump") -> Iterator[Round]:
    """AdaBoost on x (rows × features) and y. It ends early after a perfect rule, or when no rule beats ½."""
    columns = np.ascontiguousarray(np.asarray(x, dtype=float).T)
    if not columns.size:
        return
    booster = Booster(columns, np.asarray(y) > 0, WEAK_LEARNERS[weak_learner](columns))
    for _ in range(rounds):
        done = booster.add(finished(booster.search()))
        if done.alpha > 0:
            yield done
        if not 0 < done.alpha < math.inf:
            return
