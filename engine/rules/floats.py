"""A rule in floating point, for many points and parameters at once. Floats propose and draw; they never decide."""

import math
from collections.abc import Callable, Mapping
from functools import lru_cache, reduce
from itertools import pairwise
from typing import Any

import numpy as np

from shatterlab.engine.lab import Floats

from .rule import Rule
from .tree import Node, value

_NEIGHBOURS = np.array([(0, 1, -1, 0, 0), (0, 0, 0, 1, -1)], float)
_SLIGHT = 1e-300


def side(rule: Rule, values: Floats, x: Any, y: Any) -> Floats:
    """Positive where the rule holds. The first axis of `values` is the parameters, and the rest broadcast."""
    with np.errstate(all="ignore"):
        found = _combined(rule.tree, _known(rule, values, x, y), lambda gap: gap, 0)
    return np.broadcast_to(found, np.broadcast_shapes(np.shape(x), np.shape(y), values.shape[1:]))


def depth(rule: Rule, values: Floats, x: Any, y: Any, step: float, thickness: float = 0) -> Floats:
    """The same, as a rough distance from the boundary in steps. An equation holds within `thickness` of its curve."""
    shape = np.broadcast_shapes(np.shape(x), np.shape(y), values.shape[1:])
    across, up = (step * _NEIGHBOURS).reshape(2, 5, *[1] * len(shape))

    def distance(gap: Any) -> Any:
        if np.ndim(gap) <= len(shape):  # it is about the parameters alone
            return np.sign(gap) * 1e9
        change = np.abs(gap[1:] - gap[0])
        rise, climb = np.maximum(change[0], change[1]), np.maximum(change[2], change[3])
        return gap[0] / (np.sqrt(rise * rise + climb * climb) + _SLIGHT)

    with np.errstate(all="ignore"):
        found = _combined(rule.tree, _known(rule, values, x + across, y + up), distance, thickness)
    return np.broadcast_to(found, shape)


@lru_cache(maxsize=32)
def scales(rule: Rule, reach: float) -> tuple[float, ...]:
    """A power of 2 for each parameter, at which the terms of each inequality are alike in size for |x| = reach."""
    count, rows, sizes = len(rule.parameters), [], []
    for index, terms in enumerate(rule.inequalities):
        for powers, c in terms.items():
            rows.append([*powers[2:], *(-(index == other) for other in range(len(rule.inequalities)))])
            sizes.append(-math.log2(abs(c)) - sum(powers[:2]) * math.log2(reach))
    if not rows or not count:
        return (1.0,) * count
    near_one = 0.01 * np.eye(count, len(rows[0]))
    solved = np.linalg.lstsq(np.vstack([rows, near_one]), np.concatenate([sizes, np.zeros(count)]))[0]
    return tuple(2.0 ** max(-100, min(50, round(power + 0.0137))) for power in solved[:count].tolist())  # never a tie


def _known(rule: Rule, values: Floats, x: Any, y: Any) -> dict[str, Any]:
    return {**dict(zip(rule.parameters, values, strict=True)), "x": x, "y": y}


def _combined(node: Node, known: Mapping[str, Any], measure: Callable[[Any], Any], thickness: float) -> Any:
    if node.kind != "compare":
        parts = [_combined(part, known, measure, thickness) for part in node.parts]
        return -parts[0] if node.kind == "not" else reduce(np.minimum if node.kind == "and" else np.maximum, parts)
    links = []
    sides = pairwise(value(part, known, np.float64, np.minimum, np.maximum) for part in node.parts)
    for relation, (left, right) in zip(node.text, sides, strict=True):
        gap = measure(right - left if relation in "<≤" else left - right)
        if relation in "=≠":
            gap = thickness - np.abs(gap) if relation == "=" else np.abs(gap) - thickness
        links.append(gap + (_SLIGHT if relation in "≤≥=" else -_SLIGHT))
    return reduce(np.minimum, links)
