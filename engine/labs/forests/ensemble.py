"""What the lab keeps of a growing ensemble, so that the picture after any number of members is a look-up."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shatterlab.engine.data.dataset import Dataset
from shatterlab.engine.lab import Bools, Floats
from shatterlab.engine.learners import adaboost, forest, tree_plane
from shatterlab.engine.learners.decision_tree import DecisionTree, Ranked

COLUMNS, ROWS = 360, 270  # of a vote map
CHECKPOINT = 16  # members between two kept sums of the map

Bits = NDArray[np.uint8]


class Member(NamedTuple):
    """One tree, or one round of AdaBoost, and the ensemble up to it."""

    score: forest.Score
    wrong: Bits  # see forest.Step
    map: Bits | None  # where it says +1; None with more than two features
    weight: float = 1
    tree: DecisionTree | None = None
    says: Bits | None = None  # on the training rows


@dataclass(frozen=True, eq=False)
class Ensemble:
    members: tuple[Member, ...] = ()
    sums: tuple[NDArray[Any], ...] = ()  # the weight for +1 in each cell, after each CHECKPOINT members
    votes: forest.Votes | None = None  # to go on from
    ended: bool = False  # AdaBoost has stopped by itself

    def single_map(self, member: int) -> Bools:
        bits = self.members[member].map
        assert bits is not None
        return np.unpackbits(bits).view(bool).reshape(-1, COLUMNS)

    def vote_map(self, members: int) -> NDArray[np.float32]:
        """The vote of the first members, from −1 to 1 and indexed [up, across]. A tie is exactly 0."""
        total = sum(member.weight for member in self.members[:members])
        plus = self._weight_for_plus(members)
        margin = 2 * plus - (members if plus.dtype == np.int16 else total)
        if plus.dtype != np.int16:
            margin[np.abs(margin) <= adaboost.TIED_VOTE] = 0
        share: NDArray[np.float32] = margin.astype(np.float32) / np.float32(total)
        return share

    def wrong(self, members: int, data: Dataset) -> tuple[Bools, Bools]:
        """The vote's mistakes on the training rows (out of bag, for a forest), and on the test rows."""
        wrong = np.unpackbits(self.members[members - 1].wrong, count=data.rows + len(data.test_y)).view(bool)
        return wrong[: data.rows], wrong[data.rows :]

    @cached_property
    def scores(self) -> Floats:
        """A row for each member."""
        return np.array([member.score for member in self.members], dtype=float).reshape(-1, len(forest.Score._fields))

    def plus(self, member: Member, votes: forest.Votes | None = None) -> "Ensemble":
        grown = Ensemble((*self.members, member), self.sums, votes)
        if member.map is not None and len(grown.members) % CHECKPOINT == 0:
            return Ensemble(grown.members, (*self.sums, grown._weight_for_plus(len(grown.members))), votes)
        return grown

    def _weight_for_plus(self, members: int) -> NDArray[Any]:
        kept, counted = min(members // CHECKPOINT, len(self.sums)), self.members[0].tree is not None
        plus = (
            self.sums[kept - 1].copy() if kept else np.zeros(self.single_map(0).shape, np.int16 if counted else float)
        )
        for member in range(kept * CHECKPOINT, members):
            plus += self.single_map(member) if counted else self.single_map(member) * self.members[member].weight
        return plus


def grow_forest(data: Dataset, ranked: Ranked, recipe: forest.Recipe, ensemble: Ensemble) -> Iterator[Ensemble]:
    """The ensemble with one more tree each time, for ever."""
    xs, ys = (places.tolist() for places in _grid(data))
    positive = np.concatenate([data.y, data.test_y]) > 0
    for step in forest.grow(ranked, positive, data.rows, recipe, ensemble.votes):
        picture = np.packbits(tree_plane.paint(step.tree, data.drawn[0], xs, ys)) if data.planar else None
        member = Member(step.score, np.packbits(step.wrong), picture, 1, step.tree, np.packbits(step.says[: data.rows]))
        ensemble = ensemble.plus(member, step.votes)
        yield ensemble


def grow_adaboost(data: Dataset, rounds: int, weak_learner: str) -> Iterator[Ensemble]:
    """AdaBoost on the same points, with one more round each time."""
    xs, ys = _grid(data)
    grid = np.stack(np.meshgrid(xs, ys))[list(data.drawn)] if data.planar else None  # a swap undoes itself
    columns, votes, ensemble = np.ascontiguousarray(data.test_x.T), np.zeros(len(data.test_y)), Ensemble()
    for done in adaboost.boost(data.x, data.y, rounds, weak_learner):
        votes = done.added_to(votes, columns)
        wrong = adaboost.says_positive(votes) != (data.test_y > 0)
        score = forest.Score(done.train_error, float(wrong.mean()) if len(wrong) else None)
        picture = None if grid is None else np.packbits(done.rule.positive(grid))
        # A rule without a mistake decides alone.
        weight = 1 + 2 * sum(member.weight for member in ensemble.members) if done.perfect else done.alpha
        ensemble = ensemble.plus(
            Member(score, np.packbits(np.append(np.zeros(data.rows, bool), wrong)), picture, weight)
        )
        yield ensemble
    yield Ensemble(ensemble.members, ensemble.sums, ended=len(ensemble.members) < rounds)


def _grid(data: Dataset) -> tuple[Floats, Floats]:
    return data.grid(COLUMNS, ROWS if data.width > 1 else 1)
