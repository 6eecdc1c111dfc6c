"""How good the user's stump is, before it is played."""

from typing import NamedTuple

from shatterlab.engine.lab import Bools
from shatterlab.engine.learners.tree_loops import TIE
from shatterlab.engine.learners.weak_rules import Stump

from .history import BoostingHistory
from .scene import BoostingScene
from .timeline import VOTE, round_and_phase
from .training import own_stump


class StumpAttempt(NamedTuple):
    """The draft stump, against the weights of the next round."""

    round: int
    rule: Stump
    wrong: Bools
    error: float
    best: float  # the error of the weak learner's own rule


def attempt_at(scene: BoostingScene, history: BoostingHistory, step: int) -> StumpAttempt | None:
    """None unless there is a draft stump, and the player stands before a round."""
    done, phase = round_and_phase(step)
    if scene.draft is None or phase != VOTE or not history.data.rows:
        return None
    if done == history.played and history.stopped != "no-edge":
        return None
    best = history.best_errors.get(done + 1, history.rounds[done].error) if done < history.played else 0.5
    rule = own_stump(scene.draft, history.columns)
    wrong = history.wrong(rule)
    error = min(1.0, float(history.weights(done).dot(wrong)))
    return StumpAttempt(done + 1, rule, wrong, 0.5 if abs(error - 0.5) <= TIE else error, best)
