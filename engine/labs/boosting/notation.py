"""Rules in the user's own units, and numbers too small for a float."""

import math
from collections.abc import Sequence
from typing import Any

from shatterlab.engine.learners.weak_rules import ConstantRule, Rule, SlantedLine, Stump, TreeRule
from shatterlab.engine.text import words


def shortened(features: Sequence[str]) -> tuple[str, ...]:
    return tuple(map(words.shortened, features))


def sign_text(sign: float) -> str:
    return "+" if sign > 0 else "−"


def tidy_threshold(cut: Stump | TreeRule) -> tuple[float, int]:
    """The threshold and its figures: in full if it is short, or else rounded so as to separate the same points."""
    short = math.isclose(float(f"{cut.threshold:.7g}"), cut.threshold, rel_tol=1e-14)
    for digits in range(7 if short else 4, 18):
        if abs((rounded := float(f"{cut.threshold:.{digits}g}")) - cut.threshold) <= cut.slack / 2:
            break
    return rounded, digits


def threshold_text(cut: Stump | TreeRule) -> str:
    return words.decimal(*tidy_threshold(cut))


def rule_text(rule: Rule, features: Sequence[str]) -> str:
    if isinstance(rule, ConstantRule):
        return f"always {sign_text(rule.sign)}"
    if isinstance(rule, TreeRule):
        above, below = (
            sign_text(side.sign) if isinstance(side, ConstantRule) else f"({rule_text(side, features)})"
            for side in (rule.above, rule.below)
        )
        return f"if {features[rule.feature]} > {threshold_text(rule)}: {above}, else {below}"
    side = ">" if rule.sign > 0 else "≤"
    if isinstance(rule, Stump):
        return f"+ if {features[rule.feature]} {side} {threshold_text(rule)}"
    first, second = features[rule.first.feature], features[rule.second.feature]
    slope, intercept = rule.equation()
    if not (math.isfinite(intercept) and slope):
        return f"a line in {first} and {second}, whose slope or height is beyond the range of numbers"
    digits = _line_digits(rule, slope, intercept)
    height = f" {sign_text(intercept)} {words.decimal(abs(intercept), digits)}" if intercept else ""
    return f"+ if {second} {side} {words.decimal(slope, digits)}·{first}{height}"


def rule_report(rule: Rule, features: Sequence[str]) -> dict[str, Any]:
    """`above` is the label where the feature exceeds the threshold, or the line. A constant rule has no feature."""
    if isinstance(rule, ConstantRule):
        return {"kind": "constant", "feature": None, "threshold": None, "above": rule.sign, "below": rule.sign}
    if isinstance(rule, SlantedLine):
        slope, intercept = (value if math.isfinite(value) else None for value in rule.equation())
        names = {"feature": features[rule.second.feature], "against": features[rule.first.feature]}
        line = {"slope": slope, "intercept": intercept}
        return {"kind": "line", **names, **line, "above": rule.sign, "below": -rule.sign}
    place = {"feature": features[rule.feature], "column": rule.feature + 1, "threshold": rule.threshold}
    if isinstance(rule, Stump):
        return {"kind": "stump", **place, "above": rule.sign, "below": -rule.sign}
    above, below = (
        side.sign if isinstance(side, ConstantRule) else rule_report(side, features)
        for side in (rule.above, rule.below)
    )
    return {"kind": "tree", **place, "above": above, "below": below}


def from_log(log: float, tex: bool = False) -> str:
    """e to the power `log`, however small."""
    if log > -700 or log == -math.inf:
        return (words.tex if tex else words.decimal)(math.exp(log))
    power = math.floor(log / math.log(10) + 0.002)
    return words.scientific(f"{math.exp(log - power * math.log(10)):.1f}", power, tex)


def error_digits(error: float) -> int:
    """Enough figures not to round a weighted error up to ½."""
    return 3 if error == 0.5 else min(14, max(3, 1 - math.floor(math.log10(abs(0.5 - error)))))


def _line_digits(line: SlantedLine, slope: float, intercept: float) -> int:
    """Enough that rounding moves the line by less than its distance from the nearest training point."""
    size = abs(slope) * (abs(line.first.centre) + line.first.reach) + abs(intercept)
    room = line.slack / line.second.factor * line.second.reach
    return next((digits for digits in range(3, 17) if size * 10.0 ** (1 - digits) < room), 17)
