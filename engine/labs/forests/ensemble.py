"""What the lab keeps of a growing ensemble, so that the picture after any number of members is quickly found."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from shatterlab.engine.data.dataset import Dataset
from shatterlab.engine.lab import Bools, Floats
from shatterlab.engine.learners import adaboost, forest, weak_rules
from shatterlab.engine.learners.forest import MapGrid, Member
from shatterlab.engine.learners.tree_loops import TIED_VOTE, Presorted

COLUMNS, ROWS = 360, 270  # of a vote map
CHECKPOINT = 20_000  # boxes between two kept sums of the map; a member counts as MEMBER_BOXES more
MEMBER_BOXES = 50
FEW_BOXES = 500  # that are quicker to fill one by one


@dataclass(frozen=True, eq=False)
class Ensemble:
    height: int  # of its maps
    members: tuple[Member, ...] = ()
    sums: tuple[tuple[int, NDArray[Any]], ...] = ()  # after some numbers of members, the weight for +1 in each cell
    unsummed: int = 0  # boxes since the last of those
    votes: forest.VoteCounts | None = None  # to go on from
    ended: bool = False  # AdaBoost has stopped by itself

    @classmethod
    def empty(cls, data: Dataset) -> "Ensemble":
        return cls(ROWS if data.width > 1 else 1)

    def single_map(self, member: int) -> Bools:
        """Where one member says +1, indexed [up, across]."""
        boxes = self.members[member].boxes
        if len(boxes) > FEW_BOXES:
            return self._summed_boxes(self.members[member : member + 1]) > 0
        positive = np.zeros((self.height, COLUMNS), bool)
        for x0, x1, y0, y1 in boxes.tolist():
            positive[y0:y1, x0:x1] = True
        return positive

    def vote_map(self, members: int) -> NDArray[np.float32]:
        """The vote of the first members, from −1 to 1 and indexed [up, across]. A tie is exactly 0."""
        total = sum(member.weight for member in self.members[:members])
        margin = 2 * self._weight_for_plus(members) - total
        if not self.members[0].tree:
            margin[np.abs(margin) <= TIED_VOTE] = 0
        share: NDArray[np.float32] = margin.astype(np.float32) / np.float32(total)
        return share

    def wrong(self, members: int, data: Dataset) -> tuple[Bools, Bools]:
        """The vote's mistakes on the training rows (out of bag, for a forest), and on the test rows."""
        wrong = np.unpackbits(self.members[members - 1].wrong, count=data.rows + len(data.test_y)).view(bool)
        return wrong[: data.rows], wrong[data.rows :]

    @cached_property
    def scores(self) -> Floats:
        """A row for each member."""
        return np.array([member.score for member in self.members], dtype=float).reshape(
            -1, len(forest.EnsembleErrors._fields)
        )

    def extended(self, members: Sequence[Member], votes: forest.VoteCounts | None = None) -> "Ensemble":
        if not members:
            return self
        boxes = self.unsummed + sum(len(member.boxes) + MEMBER_BOXES for member in members if len(member.boxes))
        grown = Ensemble(self.height, (*self.members, *members), self.sums, boxes, votes)
        if boxes < CHECKPOINT:
            return grown
        size = len(grown.members)
        return replace(grown, sums=(*self.sums, (size, grown._weight_for_plus(size))), unsummed=0)

    def _weight_for_plus(self, members: int) -> NDArray[Any]:
        kept, plus = next(((size, plus) for size, plus in reversed(self.sums) if size <= members), (0, None))
        if plus is None:
            return self._summed_boxes(self.members[:members])
        total: NDArray[Any] = plus + self._summed_boxes(self.members[kept:members]) if kept < members else plus
        return total

    def _summed_boxes(self, members: Sequence[Member]) -> NDArray[Any]:
        """The sum of their weights over their boxes: each box marks its corners, and running sums fill it in."""
        x0, x1, y0, y1 = np.concatenate([member.boxes for member in members]).T.astype(np.intp)
        steps = np.zeros((self.height + 1, COLUMNS + 1), np.int16 if members[0].tree else float)
        weights = np.repeat([member.weight for member in members], [len(member.boxes) for member in members])
        for ys, xs, sign in ((y0, x0, 1), (y0, x1, -1), (y1, x0, -1), (y1, x1, 1)):
            np.add.at(steps.ravel(), ys * (COLUMNS + 1) + xs, (sign * weights).astype(steps.dtype))
        filled: NDArray[Any] = steps.cumsum(1, steps.dtype, steps).cumsum(0, steps.dtype, steps)[:-1, :-1]
        return filled


def grow_forest(
    data: Dataset, table: Presorted, settings: forest.ForestSettings, trees: int, ensemble: Ensemble
) -> Iterator[Ensemble]:
    """The ensemble every few milliseconds, until it has this many trees."""
    positive = np.concatenate([data.y, data.test_y]) > 0
    for members, votes in forest.grow(table, positive, settings, trees, _map_grid(data), ensemble.votes):
        yield (ensemble := ensemble.extended(members, votes))


def grow_adaboost(data: Dataset, rounds: int, weak_learner: str) -> Iterator[Ensemble]:
    """AdaBoost on the same points, likewise."""
    (across, xs, ys), ensemble = _map_grid(data), Ensemble.empty(data)
    columns, votes = np.ascontiguousarray(data.test_x.T), np.zeros(len(data.test_y))
    for done in adaboost.boost(data.x, data.y, rounds, weak_learner):
        if done is None:
            yield ensemble
            continue
        votes = done.added_to(votes, columns)
        wrong = adaboost.says_positive(votes) != (data.test_y > 0)
        score = forest.EnsembleErrors(done.train_error, float(wrong.mean()) if len(wrong) else None)
        rule = cast(weak_rules.AxisAligned, done.rule)
        edges = np.reshape(weak_rules.boxes_with_label(rule, 1, across) if data.planar else [], (-1, 4))
        boxes = np.hstack([xs.searchsorted(edges[:, :2], "right"), ys.searchsorted(edges[:, 2:], "right")])
        # A rule without a mistake decides alone.
        weight = 1 + 2 * sum(member.weight for member in ensemble.members) if done.perfect else done.alpha
        bits = np.packbits(np.append(np.zeros(data.rows, bool), wrong))
        yield (ensemble := ensemble.extended([Member(score, bits, boxes.astype(np.int16), weight)]))
    yield replace(ensemble, ended=len(ensemble.members) < rounds)


def _map_grid(data: Dataset) -> MapGrid:
    return MapGrid(data.drawn[0], *data.grid(COLUMNS, ROWS if data.width > 1 else 1)) if data.planar else MapGrid()
