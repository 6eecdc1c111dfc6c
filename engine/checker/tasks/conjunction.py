"""A conjunction of literals that is consistent with a sample."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from shatterlab.engine.checker.task import DELTA, EPSILON, SEED, TRIALS, Case, Cause, CheckTask, Flaw, Malformed, Trials
from shatterlab.engine.lab import Bools, Ints, stream
from shatterlab.engine.text import words
from shatterlab.engine.theory import bounds

STARTER = '''def conjunction(bits, y):
    """Return a conjunction that is true exactly where y[i] is 1. Any such conjunction will do.

    Write it as a dict from a variable's index, counted from 0, to the value that it must
    have: {0: 1, 2: 0} is "bits[i, 0] is 1 and bits[i, 2] is 0". So {} is always true.
    Return None for "always false".

    bits  integers, shape (m, n), each 0 or 1, with 1 <= m <= 40 and 1 <= n <= 8. Rows may repeat.
    y     integers, shape (m,), each 1 or -1. All may be the same.

    Some conjunction, perhaps "always false", fits the labels.
    """
'''


class DictConjunction(NamedTuple):
    literals: dict[int, int] | None  # None is always false

    def accepts(self, bits: Ints) -> Bools:
        if self.literals is None:
            return np.zeros(len(bits), bool)
        accepted: Bools = (bits[:, list(self.literals)] == list(self.literals.values())).all(axis=1)
        return accepted


TRIAL_VARIABLES, TRIAL_TARGET = 5, DictConjunction({0: 1, 2: 0})
TRIAL_HYPOTHESES = bounds.conjunctions(TRIAL_VARIABLES, monotone=False)
TRIAL_M = bounds.m_finite(EPSILON, DELTA, TRIAL_HYPOTHESES)
TRIAL_CUBE = np.array(list(product((0, 1), repeat=TRIAL_VARIABLES)))


@dataclass(frozen=True, eq=False)
class ConjunctionCase(Case[DictConjunction]):
    X_NAME = "bits"

    def read(self, returned: object) -> DictConjunction:
        if returned is None:
            return DictConjunction(None)
        if not isinstance(returned, dict):
            raise Malformed('it should return a dict such as {0: 1, 2: 0}, or None for "always false"')
        if not all(index in range(self.x.shape[1]) for index in returned):
            raise Malformed(f"each key should be a variable's index, from 0 to {self.x.shape[1] - 1}")
        if not all(value in (0, 1) for value in returned.values()):
            raise Malformed("each value should be 0 or 1")
        return DictConjunction({int(index): int(value) for index, value in returned.items()})

    def judge(self, answer: DictConjunction) -> Flaw | None:
        wrong = answer.accepts(self.x) != (self.y > 0)
        if not wrong.any():
            return None
        row = int(wrong.argmax())
        yours = "“Always false” (None)" if answer.literals is None else f"Your conjunction {answer.literals}"
        verb, label = ("rejects", "+1") if self.y[row] > 0 else ("accepts", "−1")
        return Flaw(
            f"{yours} {verb} bits[{row}] = {self.x[row].tolist()}, whose label is {label}. "
            f"It is wrong on {wrong.sum()} of {words.count(len(self.y), 'row')}.",
            row + 1,
        )

    def scene(self, answer: DictConjunction | None) -> dict[str, Any]:
        notes = [f"Your conjunction: {answer.literals}."] if answer else []
        return {"lab": "conjunctions", "data": self.as_data(*notes)}


def _labelled(bits: Ints, target: DictConjunction) -> ConjunctionCase:
    return ConjunctionCase(bits, np.where(target.accepts(bits), 1, -1))


def cases() -> Iterator[ConjunctionCase]:
    rng = stream(SEED, "conjunction")
    for bit, label in product((1, 0), (1, -1)):
        yield ConjunctionCase(np.array([[bit]]), np.array([label]))
    for m in (2, 3, 4, 6, 10, 20, 40):
        for n in (1, 2, 3, 5, 8):
            yield _labelled(rng.integers(0, 2, (m, n)), DictConjunction(None))
            for size in sorted({0, 1, min(2, n), min(3, n), n}):
                bits, variables = rng.integers(0, 2, (m, n)), rng.choice(n, size, replace=False).tolist()
                values = rng.integers(0, 2, size).tolist()
                # A long target is rarely true by chance.
                bits[np.ix_(rng.random(m) < 0.3, variables)] = values
                yield _labelled(bits, DictConjunction(dict(zip(variables, values, strict=True))))


def trial_cases() -> Iterator[ConjunctionCase]:
    rng = stream(SEED, "conjunction trials")
    return (_labelled(rng.integers(0, 2, (TRIAL_M, TRIAL_VARIABLES)), TRIAL_TARGET) for _ in range(TRIALS))


def true_error(_: ConjunctionCase, answer: DictConjunction) -> float:
    return float((answer.accepts(TRIAL_CUBE) != TRIAL_TARGET.accepts(TRIAL_CUBE)).mean())


def _copies_one_positive(case: ConjunctionCase, answer: DictConjunction) -> bool:
    return any(answer.literals == dict(enumerate(row)) for row in case.x[case.y > 0].tolist())


def _learns_from_all_rows(case: ConjunctionCase, answer: DictConjunction) -> bool:
    return answer.literals == {index: column[0] for index, column in enumerate(case.x.T) if len(set(column)) == 1}


CAUSES = [
    Cause(
        "a sample with no positive label is not handled. Return None, since {} is always true",
        lambda case, _: (case.y < 0).all(),
    ),
    Cause(
        "None is returned where it should be a dict. If no literal is left, that is {}",
        lambda _, answer: answer.literals is None,
    ),
    Cause("literals are struck out by negative rows too. Only positive rows count", _learns_from_all_rows),
    Cause(
        "negated literals are left out. A variable may also have to be 0",
        lambda _, answer: answer.literals is not None and 0 not in answer.literals.values(),
    ),
    Cause("one positive row is copied, and the others strike out no literal", _copies_one_positive),
]
TASK = CheckTask(
    "conjunction", "Fit a conjunction of literals to rows of bits", STARTER, cases, CAUSES,
    Trials(trial_cases, true_error, TRIAL_M, bounds.occam_failure(TRIAL_M, EPSILON, TRIAL_HYPOTHESES),
           "Occam's bound |H|(1 − ε)^m"),
)  # fmt: skip
