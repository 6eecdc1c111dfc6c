"""An interval that is consistent with a sample. The samples are the Interval lab's, so that it can show them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Self

from shatterlab.engine import trials
from shatterlab.engine.checker.task import (
    DELTA,
    EPSILON,
    TRIALS,
    Case,
    Cause,
    CheckTask,
    Flaw,
    Malformed,
    Trials,
    is_number,
    label_text,
)
from shatterlab.engine.lab import Bools
from shatterlab.engine.labs.interval.scene import IntervalScene
from shatterlab.engine.text import words

Interval = tuple[float, float]

EMPTY: Interval = (math.inf, -math.inf)
TARGETS = ((0.25, 0.75), (0.0, 1.0), (0.4, 0.5), (0.0, 0.4), (0.6, 1.0), (0.1, 0.9))

# A consistent interval may be too short or too long at either end. If a sample falls in each of the four strips of
# mass ε/2 that border the target's ends, it is off by less than ε/2 at each.
TRIAL_M = math.ceil(2 / EPSILON * math.log(4 / DELTA))
TRIAL_BOUND = 4 * math.exp(-TRIAL_M * EPSILON / 2)

STARTER = '''def interval(x, y):
    """Return (a, b), such that a <= x[i] <= b exactly where y[i] is 1. Any such interval will do.

    Return None for the empty interval, which says -1 everywhere.

    x  floats from 0 to 1, shape (m,), with 1 <= m <= 50. They are in no order, may repeat,
       and may lie very close together.
    y  integers, shape (m,), each 1 or -1. All may be the same.

    Some interval, perhaps the empty one, fits the labels.
    """
'''


@dataclass(frozen=True, eq=False)
class IntervalCase(Case[Interval]):
    X_NAME = "x"

    source: IntervalScene  # its trial on the stage draws these samples first

    def smaller(self) -> Iterator[Self]:
        """A scene can draw fewer samples, but cannot leave one out."""
        for m in range(1, len(self.y)):
            yield replace(self, x=self.x[:m], y=self.y[:m])

    def read(self, returned: object) -> Interval:
        if returned is None:
            return EMPTY
        if not isinstance(returned, list | tuple) or len(returned) != 2 or not all(map(is_number, returned)):
            raise Malformed("it should return two numbers (a, b), or None for the empty interval")
        return returned[0], returned[1]

    def wrong(self, answer: Interval) -> Bools:
        wrong: Bools = ((answer[0] <= self.x) & (self.x <= answer[1])) != (self.y > 0)
        return wrong

    def judge(self, answer: Interval) -> Flaw | None:
        wrong = self.wrong(answer)
        if not wrong.any():
            return None
        row = int(wrong.argmax())
        yours = "The empty interval (None)" if answer == EMPTY else f"Your interval [{answer[0]}, {answer[1]}]"
        verb = "leaves out" if self.y[row] > 0 else "holds"
        return Flaw(
            f"{yours} {verb} x[{row}] = {self.x[row]}, whose label is {label_text(self.y[row])}. "
            f"It is wrong on {wrong.sum()} of {words.count(len(self.y), 'sample')}.",
            row + 1,
        )

    def scene(self, answer: Interval | None) -> dict[str, Any]:
        fields = dict(self.source) | {"m": len(self.y), "show_strips": False, "charts": "none"}
        if answer:
            fields["guess"] = _within_unit(answer)
        return fields

    def true_error(self, answer: Interval) -> float:
        """Under the uniform distribution."""
        (a, b), (low, high) = _within_unit(answer), self.source.target
        return (b - a) + (high - low) - 2 * max(0, min(b, high) - max(a, low))


def _within_unit(interval: Interval) -> Interval:
    """The part that lies in [0, 1]. The point 0, which has no mass, stands for an empty one."""
    a, b = max(interval[0], 0), min(interval[1], 1)
    return (a, b) if a <= b else (0, 0)


def _drawn(m: int, target: Interval, distribution: str, trial: int) -> IntervalCase:
    fields = {"m": m, "target": target, "distribution": distribution, "trial": trial, "trials": 1000}
    scene = IntervalScene.parse(fields)
    experiment = scene.experiment()
    rng, place = trials.replay(scene, experiment)
    samples = experiment.samples(experiment.draw(rng, m, place))
    return IntervalCase(samples.points[0][:, 0], 2 * samples.positive[:, 0].astype(int) - 1, scene)


def cases() -> Iterator[IntervalCase]:
    """The eight atoms give short numbers, and many equal ones."""
    settings = product((1, 2, 3, 4, 6, 10, 20, 50), ("atoms", "atoms", "uniform"), TARGETS)
    for trial, (m, distribution, target) in enumerate(settings, 1):
        yield _drawn(m, target, distribution, trial)


def trial_cases() -> Iterator[IntervalCase]:
    return (_drawn(TRIAL_M, TARGETS[0], "uniform", trial) for trial in range(1, TRIALS + 1))


def _spans_first_to_last(case: IntervalCase, answer: Interval) -> bool:
    positives = case.x[case.y > 0]
    return len(positives) > 0 and answer == (positives[0], positives[-1])


def _ends_on_negatives(case: IntervalCase, answer: Interval) -> bool:
    wrong = case.wrong(answer)
    return bool((case.y[wrong] < 0).all()) and set(case.x[wrong]) <= set(answer)


CAUSES = [
    Cause("a sample with no positive label is not handled. Return None", lambda case, _: (case.y < 0).all()),
    Cause("it always returns None, perhaps for want of a `return`", lambda _, answer: answer == EMPTY),
    Cause("the labels are ignored", lambda case, answer: answer == (case.x.min(), case.x.max())),
    Cause("x is taken to be sorted, which it is not", _spans_first_to_last),
    Cause("a and b are swapped", lambda case, answer: not case.wrong((answer[1], answer[0])).any()),
    Cause("the interval is taken to be open, but it holds both of its ends", _ends_on_negatives),
    Cause("the interval always starts at 0, but the target need not", lambda _, answer: answer[0] == 0),
]
TASK = CheckTask(
    "interval", "Fit an interval to labelled points on a line", STARTER, cases, CAUSES,
    Trials(trial_cases, IntervalCase.true_error, TRIAL_M, TRIAL_BOUND, "the bound 4e^(−mε/2)"),
)  # fmt: skip
