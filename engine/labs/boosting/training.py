"""Plays a scene's rounds, going on from an earlier run where that had the same points and rules."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from shatterlab.engine.data.dataset import Dataset
from shatterlab.engine.lab import Floats
from shatterlab.engine.learners.adaboost import Booster, Round, Stop, says_positive
from shatterlab.engine.learners.weak_learners import WEAK_LEARNERS
from shatterlab.engine.learners.weak_rules import Stump

from .history import BoostingHistory
from .scene import BoostingScene, OwnStump
from .votemap import empty_map

CHECKPOINTS = 64
CLOSEST_CHECKPOINTS = 32  # rounds
FEW_ROWS = 500  # on which a round is replayed so quickly that checkpoints may lie further apart


def own_stump(stump: OwnStump, columns: Floats) -> Stump:
    with np.errstate(over="ignore"):
        slack = np.abs(columns[stump.feature - 1] - stump.threshold).min(initial=np.inf)
    return Stump(stump.feature - 1, stump.threshold, stump.above, float(slack))


def fresh(scene: BoostingScene, data: Dataset) -> BoostingHistory:
    columns = np.ascontiguousarray(data.x.T)
    return BoostingHistory(
        data, columns, WEAK_LEARNERS[scene.weak_learner](columns) if data.rows else None, (), (), {},
        {0: np.zeros(data.rows)}, np.zeros(len(data.test_y)),
        empty_map(columns, scene.weak_learner == "line") if data.planar else None, None if data.rows else "no-edge",
    )  # fmt: skip


def reused(scene: BoostingScene, data: Dataset, old: BoostingScene, history: BoostingHistory) -> BoostingHistory | None:
    """As much of an earlier history as this scene would play again."""
    names = ("x", "y", "test_x", "test_y")
    same_points = data is history.data or all(np.array_equal(getattr(data, n), getattr(history.data, n)) for n in names)
    if not same_points or scene.weak_learner != old.weak_learner or not data.rows:
        return None
    if data is not history.data:
        history = replace(history, data=data)
    if (scene.rounds, scene.choices) == (old.rounds, old.choices):
        return history
    changed = [chosen.round - 1 for chosen in set(scene.choices) ^ set(old.choices)]
    kept = min(history.played, scene.rounds, *changed)
    return replace(
        history, rounds=history.rounds[:kept], test_errors=history.test_errors[:kept], stopped=None, _recent={},
        best_errors={done: error for done, error in history.best_errors.items() if done <= kept},
        checkpoints={done: votes for done, votes in history.checkpoints.items() if done <= kept},
        vote_map=history.vote_map and history.vote_map.first(kept),
        test_votes=history.test_votes if kept == history.played else np.zeros(0),
    )  # fmt: skip


class Trainer:
    """`play` yields after every small piece of work; `history` is then all that is known."""

    def __init__(self, scene: BoostingScene, start: BoostingHistory) -> None:
        self._scene, self._history = scene, start
        self._rounds, self._test_errors = list(start.rounds), list(start.test_errors)
        self._best_errors, self._test_votes, self._stopped = dict(start.best_errors), start.test_votes, start.stopped
        closest = CLOSEST_CHECKPOINTS * (4 if start.data.rows <= FEW_ROWS else 1)
        self._spacing = max(closest, math.ceil(scene.rounds / CHECKPOINTS))
        # One in each stretch of rounds, however close together a shorter run had them.
        firsts = {done // self._spacing: done for done in sorted(start.checkpoints, reverse=True)}
        self._checkpoints = {done: start.checkpoints[done] for done in firsts.values()}
        self._newest: dict[int, Floats] = {}

    def history(self) -> BoostingHistory:
        last = self._history
        if (len(self._rounds), self._stopped) != (last.played, last.stopped):
            self._history = replace(
                last, rounds=tuple(self._rounds), test_errors=tuple(self._test_errors),
                best_errors=dict(self._best_errors), checkpoints=self._checkpoints | self._newest, _recent={},
                test_votes=self._test_votes, stopped=self._stopped,
                vote_map=last.vote_map and last.vote_map.extended(self._rounds[last.played :]),
            )  # fmt: skip
        return self._history

    def play(self) -> Iterator[None]:
        start, rounds = self._history, self._rounds
        if start.stopped or start.learner is None:
            return
        data, chosen = start.data, {stump.round: stump for stump in self._scene.choices}
        test_columns, test_positive = np.ascontiguousarray(data.test_x.T), data.test_y > 0
        if len(self._test_votes) != len(test_positive):
            votes = np.zeros(len(test_positive))
            for done in rounds:
                votes = done.added_to(votes, test_columns)
                yield
            self._test_votes = votes
        booster = Booster(start.columns, data.y > 0, start.learner, start.votes(start.played))
        self._stopped = self._reason(rounds[-1]) if rounds else None
        while not self._stopped:
            number, no_edge = len(rounds) + 1, False
            if number in chosen:
                self._best_errors[number] = (yield from booster.try_round()).error
                played = [booster.add(own_stump(chosen.pop(number), start.columns))]
            else:
                checkpoint = math.ceil(number / self._spacing) * self._spacing
                last = min(self._scene.rounds, checkpoint, *(own - 1 for own in chosen if own > number))
                played = yield from booster.play(last - len(rounds))
                if no_edge := played[-1].alpha == 0:
                    played.pop()
            for done in played if len(test_positive) else ():
                yield
                rounds.append(done)
                self._test_votes = done.added_to(self._test_votes, test_columns)
                mistakes = np.count_nonzero(says_positive(self._test_votes) != test_positive)
                self._test_errors.append(int(mistakes) / len(test_positive))
            rounds[number - 1 :] = played
            self._newest = {len(rounds): booster.votes}
            if len(rounds) % self._spacing == 0:
                self._checkpoints |= self._newest
            self._stopped = "no-edge" if no_edge else self._reason(played[-1])
            yield

    def _reason(self, last: Round) -> Stop | None:
        return "perfect" if last.perfect else "rounds" if len(self._rounds) == self._scene.rounds else None


def unavoidable_mistakes(data: Dataset) -> int:
    """How many points any classifier must get wrong, because another at the same place has the other label."""
    rows, groups = np.arange(data.rows), np.zeros(data.rows, np.int64)
    for column in data.x.T:
        values, ranks = np.unique(column[rows], return_inverse=True)
        if len(values) == len(rows):
            return 0
        groups = np.unique(groups * len(values) + ranks, return_inverse=True)[1]
        positives = np.bincount(groups, data.y[rows] > 0)
        fewer = np.minimum(positives, np.bincount(groups) - positives)
        rows, groups = rows[fewer[groups] > 0], groups[fewer[groups] > 0]
    return int(fewer.sum())
