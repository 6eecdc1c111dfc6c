"""What the Boosting lab knows about a scene, and how it reports it."""

import math
import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from shatterlab.engine.data.presets import PresetData
from shatterlab.engine.lab import Caption, Numbers, Result

from . import timeline, wording
from .attempt import Attempt, attempt_at
from .history import History, Track
from .notation import rule_report, rule_text
from .scene import BoostingScene

COLUMNS = (
    "round", "rule", "error", "alpha", "z", "product_z", "exp_bound", "train_error", "test_error", "true_error",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class BoostingResult(Result[BoostingScene]):
    history: History
    true_errors: dict[int, float]  # by round, where the exact value has been worked out
    track: Track | None  # of the followed point
    unavoidable: int = 0  # mistakes that equal points with opposite labels force

    @property
    def steps(self) -> int:
        return timeline.step_of(self.history.played)

    @property
    def opening_step(self) -> int:
        """The end, or with a stump in hand the user's next turn."""
        return (
            min(self.steps, timeline.step_of(max(self.history.rivals, default=0))) if self.scene.draft else self.steps
        )

    @property
    def promised_error(self) -> float | None:
        """What no round's error can exceed. The square is four stumps less three times a constant, over weight 7."""
        scene = self.scene
        square = isinstance(scene.data, PresetData) and scene.data.preset == "square" and not scene.noise
        return 3 / 7 if square and scene.weak_learner in ("stump", "line") and not self.history.rivals else None

    def pace(self, step: int) -> float:
        return timeline.OWN_PACE if self.scene.draft else timeline.pace(step, timeline.step_of(self.scene.rounds))

    def attempt(self, step: int) -> Attempt | None:
        return attempt_at(self.scene, self.history, step)

    def caption(self, step: int) -> Caption:
        return wording.caption(self, step)

    def report(self) -> dict[str, Any]:
        history, data, curves = self.history, self.history.data, self.history.curves
        rounds = [self._round(number) for number in range(1, history.played + 1)]
        last = rounds[-1] if rounds else {}
        rises = np.flatnonzero(np.diff(curves.train_error) > 0) + 2
        weights = history.weights(history.played)
        return {
            **data.report(),
            "stopped": history.stopped,
            "reason": wording.reason(self),
            "played": history.played,
            **{name: last.get(name) for name in ("train_error", "test_error", "true_error", "product_z", "exp_bound")},
            **_least("test_error", dict(enumerate(history.test_errors, 1))),
            **_least("true_error", self.true_errors),
            "least_error": float(curves.error.min()) if rounds else None,
            "largest_error": float(curves.error.max()) if rounds else None,
            "last_error_reweighted": float(weights.dot(history.wrong(history.rounds[-1].rule))) if rounds else None,
            "first_zero": next((each["round"] for each in rounds if each["train_error"] == 0), None),
            "rises": len(rises),
            "first_rise": int(rises[0]) if len(rises) else None,
            "least_margin": float(history.margins(history.played).min()) if rounds else None,
            "unavoidable_mistakes": self.unavoidable,
            "flipped_weight": float(weights.dot(data.flipped)),
            "point": self._point(),
            "rounds": rounds,
        }

    def summary(self) -> list[str]:
        return wording.summary(self)

    def numbers(self) -> Numbers:
        rounds = map(self._round, range(1, self.history.played + 1))
        # Not a leading "+", which a spreadsheet would take for the start of a formula.
        worded = ({**each, "rule": re.sub(r"^\+", "positive", each["rule"]["text"])} for each in rounds)
        return Numbers(COLUMNS, [[each[name] for name in COLUMNS] for each in worded])

    def _round(self, number: int) -> dict[str, Any]:
        history, features = self.history, self.history.data.features
        done, log_product = history.rounds[number - 1], history.curves.log_product.item(number - 1)
        return {
            "round": number,
            "error": done.error,
            "alpha": done.alpha,
            "z": done.z,
            "mistakes": done.mistakes,
            "product_z": math.exp(log_product),
            "log_product_z": log_product,
            "exp_bound": math.exp(history.curves.log_bound[number - 1]),
            "train_error": done.train_error,
            "test_error": history.test_errors[number - 1] if history.test_errors else None,
            "true_error": self.true_errors.get(number),
            "own": number in history.rivals,
            "best_error": history.rivals.get(number, done.error),
            "rule": {**rule_report(done.rule, features), "text": rule_text(done.rule, features)},
        }

    def _point(self) -> dict[str, Any] | None:
        if (track := self.track) is None:
            return None
        data = self.history.data
        return {
            "row": data.row_number(track.row),
            "label": int(data.y[track.row]),
            "weight": float(track.weights[-1]),
            "vote": float(track.votes[-1]) if len(track.votes) else 0.0,
            "wrong_rules": int((track.says != (data.y[track.row] > 0)).sum()),
        }


def _least(name: str, by_round: dict[int, float]) -> dict[str, Any]:
    best = min(by_round, key=by_round.__getitem__, default=None)
    return {f"least_{name}": best and by_round[best], f"least_{name}_round": best}
