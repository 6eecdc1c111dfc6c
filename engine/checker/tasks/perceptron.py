"""The perceptron, judged update by update under whichever rule for a score of 0 fits the answer best."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from shatterlab.engine.checker.task import (
    SEED,
    Case,
    Cause,
    CheckTask,
    Flaw,
    Malformed,
    is_number,
    label_text,
    point_text,
)
from shatterlab.engine.lab import stream
from shatterlab.engine.text import words

Vector = tuple[float, ...]

MOST_PASSES = 50
# For each rule, the labels for which a score of 0 is a mistake.
TIES = {"mistake": (1, -1), "positive": (-1,), "negative": (1,)}

STARTER = f'''def perceptron(X, y):
    """Return the list of weight vectors, one after each update.

    Start from w = 0, with no offset. Take the rows in order, and on a mistake add y[i] * X[i]
    to w and go on to the next row. Repeat until a whole pass has no mistake. A score w . x of
    0 may count as a mistake, as a prediction of 1, or as a prediction of -1.

    X  floats, shape (m, d), with 1 <= m <= 30 and 2 <= d <= 4. Each is a whole number from
       -9 to 9, so the arithmetic is exact. Rows may repeat, and none is all zeros.
    y  integers, shape (m,), each 1 or -1. All may be the same.

    Some w separates the labels strictly, and the run ends within {MOST_PASSES} passes.
    """
'''


class Update(NamedTuple):
    pass_number: int  # from 1
    row: int
    score: float  # before it
    w: Vector


@dataclass(frozen=True, eq=False)
class PerceptronCase(Case[Sequence[Vector]]):
    def run(self, tied_mistakes: Sequence[int], restart: bool = False) -> list[Update]:
        """On whole numbers floats are exact. It gives up after MOST_PASSES."""
        w: Vector = (0.0,) * self.x.shape[1]
        examples, updates = list(zip(self.x.tolist(), self.y.tolist(), strict=True)), list[Update]()
        for pass_number in range(1, MOST_PASSES + 1):
            for row, (point, label) in enumerate(examples):
                score = sum(weight * value for weight, value in zip(w, point, strict=True))
                if label * score < 0 or (score == 0 and label in tied_mistakes):
                    w = tuple(weight + label * value for weight, value in zip(w, point, strict=True))
                    updates.append(Update(pass_number, row, score, w))
                    if restart:
                        break
            if not updates or updates[-1].pass_number < pass_number:
                break
        return updates

    @cached_property
    def runs(self) -> dict[str, list[Update]]:
        return {tie: self.run(labels) for tie, labels in TIES.items()}

    def keeps_promise(self) -> bool:
        return all(update.pass_number < MOST_PASSES for run in self.runs.values() for update in run)

    def read(self, returned: object) -> Sequence[Vector]:
        width = self.x.shape[1]
        if not isinstance(returned, list | tuple) or not all(isinstance(w, list | tuple) for w in returned):
            raise Malformed("it should return a list of weight vectors, one after each update")
        if not all(len(w) == width and all(map(is_number, w)) for w in returned):
            raise Malformed(f"each weight vector should be {width} numbers: one for each feature, and no offset")
        vectors = [tuple(w) for w in returned]
        # The first update never gives 0, so a leading 0 can only be the start.
        return vectors[1:] if vectors and not any(vectors[0]) else vectors

    def nearest_tie(self, answer: Sequence[Vector]) -> str:
        """The rule that the answer follows, or else follows the longest."""
        followed = (tie for tie, run in self.runs.items() if _follows(answer, run))
        return next(followed, None) or max(TIES, key=lambda tie: _agreeing(answer, self.runs[tie]))

    def judge(self, answer: Sequence[Vector]) -> Flaw | None:
        tie = self.nearest_tie(answer)
        run = self.runs[tie]
        if _follows(answer, run):
            return None
        done = _agreeing(answer, run)
        before = point_text(run[done - 1].w if done else [0] * self.x.shape[1])
        if done == len(run):
            return Flaw(
                f"After {words.count(done, 'update')}, w = {before} makes no mistake in a whole pass. "
                f"But your list goes on, with {point_text(answer[done])}.",
                done,
            )
        update = run[done]
        mistake = (
            f"in pass {update.pass_number}, w = {before} scores {words.decimal(update.score, 6)} on X[{update.row}] = "
            f"{point_text(self.x[update.row])}, whose label is {label_text(self.y[update.row])}"
        )
        if update.score == 0:
            mistake += f" (with a score of 0 counted as {'a mistake' if tie == 'mistake' else tie})"
        if done == len(answer):
            return Flaw(f"Your list ends after {words.count(done, 'update')}. But {mistake}.", done + 1)
        return Flaw(
            f"Update {done + 1} should give {point_text(update.w)}, but yours gives {point_text(answer[done])}: "
            f"{mistake}.",
            done + 1,
        )

    def scene(self, answer: Sequence[Vector] | None) -> dict[str, Any]:
        reach = float(np.abs(self.x).max()) + 1
        fields = {"lab": "mistakes", "data": self.as_data(), "offset": False, "view": (-reach, reach, -reach, reach)}
        if answer is None:
            return fields
        yours = f"Your weight vectors: {', '.join(map(point_text, answer[:MOST_PASSES])) or 'none'}."
        return fields | {"data": self.as_data(yours), "tie": self.nearest_tie(answer)}


def _agreeing(answer: Sequence[Vector], run: Sequence[Update]) -> int:
    """How many updates are right before the first that is not."""
    for done, (w, update) in enumerate(zip(answer, run, strict=False)):
        if any(abs(yours - right) > 1e-6 for yours, right in zip(w, update.w, strict=True)):
            return done
    return min(len(answer), len(run))


def _follows(answer: Sequence[Vector], run: Sequence[Update]) -> bool:
    return len(answer) == len(run) == _agreeing(answer, run)


def cases() -> Iterator[PerceptronCase]:
    rng = stream(SEED, "perceptron")
    for label in (1, -1):
        yield PerceptronCase(np.array([[2.0, 1.0]]), np.array([label]))
    for m in (2, 3, 4, 6, 10, 20, 30):
        if m == 3:  # a narrow margin, which takes up to 43 passes
            yield PerceptronCase(np.array([[4.0, 3.0], [3.0, 2.0]]), np.array([1, -1]))
        # Small coordinates give many scores of 0, repeated rows and collinear points.
        for features, reach in ((2, 1), (2, 2), (2, 2), (2, 4), (2, 9), (3, 2), (4, 5)):
            for _ in range(3 if m <= 6 else 1):
                target = rng.choice([-3, -2, -1, 1, 2, 3], features)
                x = rng.integers(-reach, reach + 1, (10 * m, features))
                x = x[x @ target != 0][:m]
                case = PerceptronCase(x.astype(float), np.sign(x @ target))
                if case.keeps_promise():
                    yield case


def _under_some_tie(explains: Callable[[Sequence[Vector], list[Update]], bool]) -> Callable[[Any, Any], bool]:
    return lambda case, answer: any(explains(answer, run) for run in case.runs.values())


def _is_one_pass(answer: Sequence[Vector], run: list[Update]) -> bool:
    return _follows(answer, [update for update in run if update.pass_number == 1])


def _is_one_array(answer: Sequence[Vector], run: list[Update]) -> bool:
    """A list that began with the start has one vector more."""
    return bool(run) and len(answer) - len(run) in (0, 1) and set(answer) == {run[-1].w}


def _has_repeats(answer: Sequence[Vector], run: list[Update]) -> bool:
    earlier = [(0,) * len(answer[0]), *answer] if answer else []
    return _follows([w for w, before in zip(answer, earlier, strict=False) if w != before], run)


def _restarts(case: PerceptronCase, answer: Sequence[Vector]) -> bool:
    runs = (case.run(labels, restart=True) for labels in TIES.values())
    return any(_follows(answer[:MOST_PASSES], run) for run in runs)


CAUSES = [
    Cause("a score of 0 is never taken for a mistake, so w never leaves 0", lambda _, answer: not answer),
    Cause("it stops after one pass. Repeat until a whole pass has no mistake", _under_some_tie(_is_one_pass)),
    Cause(
        "it stops early. Repeat until a whole pass has no mistake",
        _under_some_tie(lambda answer, run: _agreeing(answer, run) == len(answer)),
    ),
    Cause("the list holds one array many times, which `+=` changes. Append w.copy()", _under_some_tie(_is_one_array)),
    Cause("w is also listed after rows that are no mistake", _under_some_tie(_has_repeats)),
    Cause("a pass stops early, at its first mistake. Go on to the next row", _restarts),
]
TASK = CheckTask("perceptron", "Run the perceptron until a pass has no mistake", STARTER, cases, CAUSES)
