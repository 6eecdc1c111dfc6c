"""The weak rules that boosting adds up.

`positive(columns)` takes one array for each feature, or one point, and tells where the rule says +1.
"""

import math
from typing import NamedTuple, TypeAlias, final

import numpy as np

from shatterlab.engine.lab import Bools, Floats

_ON_THE_LINE = 1e-12  # a sum this near a slanted line's threshold equals it but for rounding


@final
class ConstantRule(NamedTuple):
    sign: int

    def positive(self, columns: Floats) -> Bools:
        return np.full(columns.shape[1:], self.sign > 0)


@final
class Stump(NamedTuple):
    """`sign` where the feature exceeds the threshold, and the other label elsewhere."""

    feature: int
    threshold: float
    sign: int
    slack: float = 0.0  # how far the threshold can move without meeting a training point

    def positive(self, columns: Floats) -> Bools:
        values: Floats = columns[self.feature]
        return values > self.threshold if self.sign > 0 else values <= self.threshold

    def flipped(self) -> "Stump":
        return self._replace(sign=-self.sign)


class ScaledFeature(NamedTuple):
    """A feature, moved and scaled so that its training values span −1 to 1, times a factor."""

    feature: int
    centre: float
    reach: float
    factor: float

    def of(self, values: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return np.clip((values - self.centre) / self.reach, -1e150, 1e150) * self.factor


class SlantedLine(NamedTuple):
    """`sign` where the sum of two terms exceeds the threshold. The second term's factor is positive."""

    first: ScaledFeature
    second: ScaledFeature
    threshold: float
    sign: int
    slack: float

    def positive(self, columns: Floats) -> Bools:
        sums = self.first.of(columns[self.first.feature]) + self.second.of(columns[self.second.feature])
        edge = self.threshold + _ON_THE_LINE
        return sums > edge if self.sign > 0 else sums <= edge

    def equation(self) -> tuple[float, float]:
        """Slope and intercept, of the second feature against the first, in the data's own units."""
        first, second = self.first, self.second
        slope = -first.factor / second.factor * (second.reach / first.reach)
        return slope, second.centre + self.threshold / second.factor * second.reach - slope * first.centre


@final
class TreeRule(NamedTuple):
    """`above` decides where the feature exceeds the threshold, and `below` elsewhere."""

    feature: int
    threshold: float
    slack: float
    below: "AxisAligned"
    above: "AxisAligned"

    def positive(self, columns: Floats) -> Bools:
        past: Bools = columns[self.feature] > self.threshold
        return (past & self.above.positive(columns)) | (~past & self.below.positive(columns))


AxisAligned: TypeAlias = ConstantRule | Stump | TreeRule  # rules whose cuts are parallel to the axes
Rule: TypeAlias = AxisAligned | SlantedLine
PlaneBox: TypeAlias = tuple[float, float, float, float]  # x0 < x ≤ x1 and y0 < y ≤ y1, as (x0, x1, y0, y1)

PLANE: PlaneBox = (-math.inf, math.inf, -math.inf, math.inf)


def features_of(rule: Rule) -> set[int]:
    if isinstance(rule, TreeRule):
        return {rule.feature} | features_of(rule.below) | features_of(rule.above)
    if isinstance(rule, SlantedLine):
        return {rule.first.feature, rule.second.feature}
    return {rule.feature} if isinstance(rule, Stump) else set()


def is_positive_at(rule: Rule, point: list[float]) -> bool:
    """`positive` for one point, without numpy's overhead."""
    while type(rule) is TreeRule:
        rule = rule.above if point[rule.feature] > rule.threshold else rule.below
    if type(rule) is Stump:
        return (point[rule.feature] > rule.threshold) == (rule.sign > 0)
    return rule.sign > 0 if type(rule) is ConstantRule else bool(rule.positive(np.array(point)))


def boxes_with_label(rule: AxisAligned, label: int, across: int = 0, within: PlaneBox = PLANE) -> list[PlaneBox]:
    """The boxes in which a rule on two features gives a label. `across` is the first feature."""
    if type(rule) is ConstantRule:
        return [within] if rule.sign == label else []
    (x0, x1, y0, y1), at = within, rule.threshold
    if rule.feature == across:
        low, high = (x0, at, y0, y1), (at, x1, y0, y1)
    else:
        low, high = (x0, x1, y0, at), (x0, x1, at, y1)
    if type(rule) is Stump:
        return [high if rule.sign == label else low]
    return boxes_with_label(rule.below, label, across, low) + boxes_with_label(rule.above, label, across, high)


def scaled_features(columns: Floats) -> list[ScaledFeature]:
    """A term with factor 1 for each feature that varies."""
    lows, highs = columns.min(axis=1) / 2, columns.max(axis=1) / 2
    each = enumerate(zip((lows + highs).tolist(), (highs - lows).tolist(), strict=True))
    return [ScaledFeature(feature, centre, reach, 1.0) for feature, (centre, reach) in each if reach > 0]
