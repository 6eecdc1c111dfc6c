"""AdaBoost with stumps, judged round by round under the weights that its own earlier rounds imply."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple, Self

import numpy as np

from shatterlab.engine.checker.stumps import STUMP_PROMISE, CaseWithStumps, Weights, random_points, search_mistakes
from shatterlab.engine.checker.task import SEED, Cause, CheckTask, Flaw, Malformed, is_number
from shatterlab.engine.lab import stream
from shatterlab.engine.labs.boosting.timeline import step_of
from shatterlab.engine.learners.weak_rules import Stump
from shatterlab.engine.text import words

ALPHA_TOLERANCE = 1e-4

STARTER = f'''def adaboost(X, y, rounds):
    """Return a list with one (feature, threshold, above, alpha) for each of the rounds.

    Start with equal weights. In each round take a stump h of least weighted error e (any
    best one will do), and give it alpha = 1/2 ln((1 - e) / e), right to four decimals. Then
    multiply each weight by exp(-alpha * y * h(x)), and scale the weights to add up to 1.
    Play every round, even once the vote makes no mistake.

{STUMP_PROMISE}

    X       floats, shape (m, d), with 3 <= m <= 30 and 1 <= d <= 3. Each is a multiple of
            0.01 from -100 to 100. Values may repeat.
    y       integers, shape (m,), each 1 or -1.
    rounds  an integer from 1 to 8.

    In every round the least error is above 0 and below 1/2, however you break ties.
    """
'''


class ReturnedRound(NamedTuple):
    stump: Stump
    alpha: float


class WrongRound(NamedTuple):
    number: int  # from 1
    weights: list[int]  # before it, in proportion
    shortfall: str | None  # None if the stump is a best one, and its α is wrong


@dataclass(frozen=True, eq=False)
class AdaBoostCase(CaseWithStumps[Sequence[ReturnedRound]]):
    rounds: int

    @property
    def arguments(self) -> dict[str, Any]:
        return super().arguments | {"rounds": self.rounds}

    def keeps_promise(self) -> bool:
        """No stump is perfect. And the label is a function of some feature, so that a vote of stumps is perfect, and
        under any weights one of them beats ½.
        """
        if any(not self.wrong(stump).any() for stump in self.stumps):
            return False
        return any(len(set(column)) == len(set(zip(column, self.y, strict=True))) for column in self.x.T)

    def smaller(self) -> Iterator[Self]:
        yield from (replace(self, rounds=rounds) for rounds in range(1, self.rounds))
        yield from super().smaller()

    def read(self, returned: object) -> Sequence[ReturnedRound]:
        if not isinstance(returned, list | tuple) or not all(
            isinstance(each, list | tuple) and len(each) == 4 for each in returned
        ):
            raise Malformed("it should return a list of (feature, threshold, above, alpha)")
        if not all(is_number(each[3]) for each in returned):
            raise Malformed("`alpha` should be a number")
        return [ReturnedRound(self.read_stump(each[:3]), each[3]) for each in returned]

    def voting(self, played: ReturnedRound, weights: Weights) -> ReturnedRound:
        """A stump that is worse than chance, with a negative α, casts the vote of its opposite."""
        if played.alpha < 0 and self.error(played.stump, weights) > 0.5:
            return ReturnedRound(played.stump.flipped(), -played.alpha)
        return played

    def first_wrong(self, answer: Sequence[ReturnedRound]) -> WrongRound | None:
        weights = [1] * len(self.y)
        for number, played in enumerate(answer[: self.rounds], 1):
            stump, alpha = self.voting(played, weights)
            error, shortfall = self.error(stump, weights), self.shortfall(stump, weights)
            if shortfall or not _is_close(alpha, _alpha(error)):
                return WrongRound(number, weights, shortfall)
            # The update divides the mistakes' weights by 2ε and the others by 2(1 − ε), so whole numbers stay exact.
            factors = {True: error.denominator - error.numerator, False: error.numerator}
            weights = [weight * factors[wrong] for weight, wrong in zip(weights, self.wrong(stump), strict=True)]
        return None

    def judge(self, answer: Sequence[ReturnedRound]) -> Flaw | None:
        wrong = self.first_wrong(answer)
        if wrong is None:
            if len(answer) == self.rounds:
                return None
            return Flaw(f"Your function returned {words.count(len(answer), 'round')}, but `rounds` is {self.rounds}.")
        if wrong.shortfall:
            return Flaw(f"In round {wrong.number} your {wrong.shortfall}", step_of(wrong.number - 1))
        stump, alpha = self.voting(answer[wrong.number - 1], wrong.weights)
        error = self.error(stump, wrong.weights)
        yours, right = words.told_apart(alpha, _alpha(error))
        return Flaw(
            f"In round {wrong.number} your stump is a best one, with weighted error ε = {words.decimal(float(error))}. "
            f"But your α is {yours}, and ½ ln((1 − ε)/ε) is {right}.",
            step_of(wrong.number),
        )

    def scene(self, answer: Sequence[ReturnedRound] | None) -> dict[str, Any]:
        fields: dict[str, Any] = {"lab": "boosting", "data": self.as_data(), "rounds": self.rounds, "chart": "weights"}
        if answer:
            wrong = self.first_wrong(answer)
            played = answer[: wrong.number if wrong else self.rounds]
            stumps = [self.scene_fields(each.stump) for each in played]
            fields["choices"] = [{"round": number, **stump} for number, stump in enumerate(stumps, 1)]
            if wrong and wrong.shortfall:
                fields["draft"] = stumps[-1]
        return fields


def cases() -> Iterator[AdaBoostCase]:
    rng = stream(SEED, "adaboost")
    for labels in ([1, -1, 1], [-1, 1, -1]):
        for rounds in (1, 2, 3):
            yield AdaBoostCase(np.array([[1.0], [2.0], [3.0]]), np.array(labels), rounds)
    for m in (4, 5, 6, 8, 12, 20, 30):
        for features in (1, 2, 2, 3) if m <= 12 else (3,):
            different, equal, uneven = random_points(rng, m, features)
            equal[:, -1] = different[:, -1]
            for x in (different, equal, uneven):
                case = AdaBoostCase(x, rng.choice([-1, 1], m), min(m, 8))
                if case.keeps_promise():
                    yield case


def _alpha(error: Fraction) -> float:
    return math.log((1 - error) / error) / 2


def _is_close(alpha: float, right: float) -> bool:
    return abs(alpha - right) <= ALPHA_TOLERANCE


def _alpha_times(factor: float) -> Callable[[AdaBoostCase, Sequence[ReturnedRound]], bool]:
    def explains(case: AdaBoostCase, answer: Sequence[ReturnedRound]) -> bool:
        if (wrong := case.first_wrong(answer)) is None or wrong.number > 1:
            return False
        stump, alpha = answer[0]
        return _is_close(alpha, factor * _alpha(case.error(stump, [1] * len(case.y))))

    return explains


def _updated_with(power: float, normalised: bool = True) -> Callable[[AdaBoostCase, Sequence[ReturnedRound]], bool]:
    """Whether the rounds up to the first wrong one are those of weights multiplied by exp(−power·α·y·h(x))."""

    def explains(case: AdaBoostCase, answer: Sequence[ReturnedRound]) -> bool:
        if (wrong := case.first_wrong(answer)) is None or wrong.number == 1:
            return False
        weights = np.full(len(case.y), 1 / len(case.y))
        for played in answer[: wrong.number]:
            stump, alpha = case.voting(played, weights.tolist())
            error = case.error(stump, weights.tolist()) * Fraction(1 if normalised else weights.sum())
            if not case.is_best(stump, weights.tolist()) or not _is_close(alpha, _alpha(error)):
                return False
            weights *= np.exp(np.where(case.wrong(stump), power * alpha, -power * alpha))
        return True

    return explains


def _stump_at_fault(case: AdaBoostCase, answer: Sequence[ReturnedRound]) -> tuple[Stump, Weights] | None:
    wrong = case.first_wrong(answer)
    return (answer[wrong.number - 1].stump, wrong.weights) if wrong and wrong.shortfall else None


def _is_right_at_first(case: AdaBoostCase, answer: Sequence[ReturnedRound]) -> bool:
    return bool(answer) and case.first_wrong(answer[:1]) is None


def _stops_early(case: AdaBoostCase, answer: Sequence[ReturnedRound]) -> bool:
    return len(answer) < case.rounds and case.first_wrong(answer) is None


CAUSES = [
    Cause("it stops early. Play every round, even once the vote makes no mistake", _stops_early),
    Cause("the weights are not updated between rounds", _updated_with(0)),
    Cause("the weights are updated the wrong way. The mistakes should grow heavier", _updated_with(-1)),
    Cause("the weights are not scaled to add up to 1 after the update", _updated_with(1, normalised=False)),
    Cause("only some weights are updated. Multiply the mistakes by e^α, and the others by e^−α", _updated_with(0.5)),
    Cause("the weights are updated with 2α in place of α", _updated_with(2)),
    Cause("α lacks its ½", _alpha_times(2)),
    Cause("α has the wrong sign, as if its fraction were upside down", _alpha_times(-1)),
    Cause("α uses the logarithm to base 2, and not the natural one", _alpha_times(1 / math.log(2))),
    Cause("α uses the logarithm to base 10, and not the natural one", _alpha_times(1 / math.log(10))),
    *search_mistakes(_stump_at_fault),
    Cause("the update of the weights, since the first round is always right", _is_right_at_first),
]
TASK = CheckTask("adaboost", "Boost decision stumps, round by round", STARTER, cases, CAUSES)
