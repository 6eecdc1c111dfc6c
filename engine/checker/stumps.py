"""Every decision stump on some points, and the best of them under given weights."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from shatterlab.engine.lab import Bools, Floats
from shatterlab.engine.learners.weak_rules import Stump
from shatterlab.engine.text import words

from .task import Answer, Case, Cause, Malformed, is_number, label_text

Weights = Sequence[int] | Sequence[float]  # in proportion; whole numbers give exact errors

TOLERANCE = 1e-6  # of a weighted error: a program's own rounding may break a near tie either way
STUMP_PROMISE = """    A stump says `above` (1 or -1) where X[i, feature] > threshold, and -above elsewhere.
    Features count from 0. Any threshold is allowed, even one below all the values, which
    makes a stump that says the same everywhere. Sometimes that one is the best."""

# Gaps of very different sizes, which evenly spaced thresholds miss.
_UNEVEN_VALUES = (-90, -2.5, -0.02, -0.01, 0, 0.01, 0.02, 0.03, 0.5, 0.75, 1, 7, 7.01, 7.02, 40, 100)


class CaseWithStumps(Case[Answer]):
    """A case that knows one stump for each way in which a stump can label its points."""

    @cached_property
    def stumps(self) -> list[Stump]:
        cuts = [
            (feature, round((low + high) / 2, 6))
            for feature, column in enumerate(self.x.T.tolist())
            for low, high in pairwise(sorted(set(column)))
        ]
        cuts.append((0, float(self.x[:, 0].min()) - 1))
        return [Stump(feature, threshold, above) for feature, threshold in cuts for above in (1, -1)]

    @cached_property
    def _wrong(self) -> Bools:
        return np.array([self.wrong(stump) for stump in self.stumps])

    def wrong(self, stump: Stump) -> Bools:
        wrong: Bools = stump.positive(self.x.T) != (self.y > 0)
        return wrong

    def error(self, stump: Stump, weights: Weights) -> Fraction:
        return Fraction(np.array(weights, object)[self.wrong(stump)].sum()) / Fraction(sum(weights))

    def best(self, weights: Weights, among: Callable[[Stump], bool] = lambda _: True) -> Stump | None:
        lost = (self._wrong * np.array(weights, object)).sum(axis=1)
        places = [place for place, stump in enumerate(self.stumps) if among(stump)]
        return self.stumps[min(places, key=lost.__getitem__)] if places else None

    def is_best(self, stump: Stump, weights: Weights, among: Callable[[Stump], bool] = lambda _: True) -> bool:
        best = self.best(weights, among)
        return best is None or self.error(stump, weights) <= self.error(best, weights) + TOLERANCE

    def is_constant(self, stump: Stump) -> bool:
        return len(set(stump.positive(self.x.T))) == 1

    def read_stump(self, parts: Sequence[object]) -> Stump:
        (feature, threshold, above), features = parts, self.x.shape[1]
        if not is_number(feature) or feature not in range(features):
            raise Malformed(f"`feature` should be a column of X, from 0 to {features - 1}")
        if not is_number(threshold):
            raise Malformed("`threshold` should be a number")
        if not is_number(above) or above not in (1, -1):
            raise Malformed("`above` should be 1 or -1")
        return Stump(int(feature), float(threshold), int(above))

    def shortfall(self, stump: Stump, weights: Weights) -> str | None:
        """How a stump is worse than the best, to follow "your"."""
        best = self.best(weights)
        assert best
        error, least = self.error(stump, weights), self.error(best, weights)
        if error <= least + TOLERANCE:
            return None
        yours, its = words.told_apart(float(error), float(least))
        return (
            f"stump has weighted error {yours}, but {self._text(best)} has {its}. "
            f"Yours is {stump[:3]}, and that one is {best[:3]}."
        )

    def scene_fields(self, stump: Stump) -> dict[str, Any]:
        """A scene counts features from 1, and takes no infinite threshold."""
        column = self.x[:, stump.feature]
        threshold = float(np.clip(stump.threshold, column.min() - 1, column.max() + 1))
        return {"feature": stump.feature + 1, "threshold": threshold, "above": stump.sign}

    def _text(self, stump: Stump) -> str:
        if self.is_constant(stump):
            return f"saying {label_text(stump.sign)} everywhere"
        relation = ">" if stump.sign > 0 else "≤"
        return f"x{words.subscript(stump.feature + 1)} {relation} {words.decimal(stump.threshold, 6)}"


def random_points(rng: np.random.Generator, m: int, features: int) -> Iterator[Floats]:
    """With different values, with many equal ones, and with uneven gaps."""
    yield np.column_stack([rng.permutation(m) + 1.0 for _ in range(features)])
    yield rng.integers(1, 2 + max(1, m // 3), (m, features)).astype(float)
    yield np.column_stack([rng.choice(_UNEVEN_VALUES, m, replace=m > len(_UNEVEN_VALUES)) for _ in range(features)])


def search_mistakes(at_fault: Callable[[Any, Any], tuple[Stump, Weights] | None]) -> list[Cause]:
    """Those of a search for the best stump. `at_fault` finds the stump in a wrong answer that is not the best."""

    def cause(text: str, explains: Callable[[CaseWithStumps[Any], Stump, Weights], bool]) -> Cause:
        return Cause(
            text, lambda case, answer: (found := at_fault(case, answer)) is not None and explains(case, *found)
        )

    def one_side(above: int) -> Cause:
        def explains(case: CaseWithStumps[Any], stump: Stump, weights: Weights) -> bool:
            return stump.sign == above and case.is_best(
                stump, weights, lambda other: other.sign == above and not case.is_constant(other)
            )

        return cause(f"only one side is tried, with `above` = {above}. Try each threshold with 1 and with -1", explains)

    return [
        cause(
            "the sides are swapped. `above` is the label of the values over the threshold",
            lambda case, stump, weights: case.is_best(stump.flipped(), weights),
        ),
        cause(
            "a value equal to the threshold is counted as above it. Only greater values are",
            lambda case, stump, weights: case.is_best(stump._replace(threshold=stump.threshold - 1e-9), weights),
        ),
        cause(
            "the thresholds miss a cut: the one below all the values, which says the same everywhere",
            lambda case, stump, weights: case.is_best(stump, weights, lambda other: not case.is_constant(other)),
        ),
        one_side(1),
        one_side(-1),
        cause(
            "the search counts mistakes, and ignores the weights",
            lambda case, stump, weights: case.is_best(stump, [1] * len(weights)),
        ),
        cause(
            "only the first feature is tried",
            lambda case, stump, _: stump.feature == 0 and case.x.shape[1] > 1,
        ),
        cause(
            "the search cuts between equal values, which no threshold can part",
            lambda case, stump, _: case.x[:, stump.feature].tolist().count(stump.threshold) > 1,
        ),
        cause(
            "the thresholds miss a cut, or the errors are added up wrongly. Try one in every gap between values",
            lambda *_: True,
        ),
    ]
