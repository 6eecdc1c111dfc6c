"""What every task gives the checker: its cases, how to judge an answer, and the usual mistakes."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeGuard, TypeVar

import numpy as np
from numpy.typing import NDArray

from shatterlab.engine.lab import Ints
from shatterlab.engine.text import words

Answer = TypeVar("Answer")

SEED = 1
# Of the trials that follow a pass. They are generous, so that m is small and a slow learner is soon done.
EPSILON, DELTA, TRIALS = 0.2, 0.1, 300


class Malformed(Exception):
    """What was returned is no answer to the task. The message says what it should be."""


class Flaw(NamedTuple):
    """The first place at which an answer is wrong."""

    sentence: str
    step: int | None = None  # of the player, in the case's scene


@dataclass(frozen=True, eq=False)
class Case(ABC, Generic[Answer]):
    """One input for the student's function."""

    X_NAME: ClassVar[str] = "X"  # of the function's first argument

    x: NDArray[Any]
    y: Ints

    @property
    def arguments(self) -> dict[str, Any]:
        return {self.X_NAME: self.x, "y": self.y}

    def keeps_promise(self) -> bool:
        return True

    def smaller(self) -> Iterator[Self]:
        """Cases that are one step smaller. Some may break the task's promise."""
        if len(self.y) > 1:
            yield from map(self.without, range(len(self.y)))

    def without(self, row: int) -> Self:
        return replace(self, x=np.delete(self.x, row, axis=0), y=np.delete(self.y, row))

    @abstractmethod
    def read(self, returned: object) -> Answer:
        """The answer in what the function returned, which has been made of lists, dicts and Python's numbers."""

    @abstractmethod
    def judge(self, answer: Answer) -> Flaw | None: ...

    @abstractmethod
    def scene(self, answer: Answer | None) -> dict[str, Any]:
        """The fields of a scene that shows this case, with the answer if there is one."""

    def as_data(self, *notes: str) -> dict[str, Any]:
        features = [f"x{words.subscript(column + 1)}" for column in range(self.x.shape[1])]
        return {"points": self.x, "labels": self.y, "features": features, "name": "The failing case", "notes": notes}


class Cause(NamedTuple):
    """A usual mistake. It is named if it explains every wrong answer."""

    text: str
    explains: Callable[[Any, Any], bool]  # given a case and the wrong answer to it


class Trials(NamedTuple):
    """Random samples for a learner that has passed, of the size that a bound asks for."""

    cases: Callable[[], Iterable[Case[Any]]]
    true_error: Callable[[Any, Any], float]  # given a case and the answer to it
    m: int
    bound: float  # on the chance of a true error above ε, for any consistent learner
    bound_name: str


@dataclass(frozen=True)
class CheckTask:
    name: str
    about: str
    starter: str  # a file to fill in, which states the whole promise
    cases: Callable[[], Iterable[Case[Any]]]  # the smallest first
    causes: Sequence[Cause]
    trials: Trials | None = None


def is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool) and not math.isnan(value)


def label_text(label: int) -> str:
    return "+1" if label > 0 else "−1"


def point_text(values: Iterable[float], digits: int = 6) -> str:
    return f"({', '.join(words.decimal(value, digits) for value in values)})"
