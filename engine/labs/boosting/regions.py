"""Rules and votes as shapes in a view of the two drawn features. Places are shares of the view, from 0 to 1."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from shatterlab.engine.data.dataset import Dataset
from shatterlab.engine.data.presets import ViewRange
from shatterlab.engine.lab import Bools, Floats
from shatterlab.engine.learners.adaboost import says_positive
from shatterlab.engine.learners.weak_rules import Rule, SlantedLine, boxes_with_label, features_of
from shatterlab.engine.polygons import clip_polygon

from .votemap import VoteMap

FAINTEST = 0.3  # the shade of the narrowest majority, so that its side can still be told


class RuleRegion(NamedTuple):
    """A polygon in which a rule gives one label."""

    xs: tuple[float, ...]
    ys: tuple[float, ...]
    sign: int

    def middle(self, dx: float, dy: float) -> tuple[float, float] | None:
        """The middle, if a box that reaches this far from it lies inside."""
        x, y = sum(self.xs) / len(self.xs), sum(self.ys) / len(self.ys)
        return (x, y) if self._holds(x, y, dx, dy) else None

    def clear_place(self, dx: float, dy: float) -> tuple[float, float] | None:
        """A place for such a box in the corner that is furthest out, since points gather in the middle."""
        corners = sorted(zip(self.xs, self.ys, strict=True), key=lambda at: -abs(at[0] - 0.5) - abs(at[1] - 0.499))
        places = ((x + i * dx, y + j * dy) for x, y in corners for i in (1, -1) for j in (1, -1))
        return next((place for place in places if self._holds(*place, 0.99 * dx, 0.99 * dy)), None)

    def _holds(self, x: float, y: float, dx: float, dy: float) -> bool:
        """The corners run anticlockwise, and the region is convex."""
        corners = list(zip(self.xs, self.ys, strict=True))
        return all(
            (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0) >= abs(x1 - x0) * dy + abs(y1 - y0) * dx
            for (x0, y0), (x1, y1) in zip(corners, corners[1:] + corners[:1], strict=True)
        )


class RulePicture(NamedTuple):
    regions: list[RuleRegion]
    outline: Floats  # segments (x0, y0, x1, y1) between the two labels


class VotePicture(NamedTuple):
    shades: Floats  # from −1 to 1, indexed [up, across]
    positive: Bools
    boundary: Floats | None  # as an outline; None where the edges of `positive` serve


def rule_picture(rule: Rule, data: Dataset, view: ViewRange) -> RulePicture | None:
    """None if the rule uses a feature that is not drawn: no picture of it would then be true."""
    if not features_of(rule) <= set(data.drawn):
        return None
    if isinstance(rule, SlantedLine):
        return _slanted(rule, data, view)
    boxes = [
        (_share(x0, *view[:2]), _share(x1, *view[:2]), _share(y0, *view[2:]), _share(y1, *view[2:]), sign)
        for sign in (-1, 1)
        for x0, x1, y0, y1 in boxes_with_label(rule, sign, data.drawn[0])
    ]
    boxes = [box for box in boxes if box[0] < box[1] and box[2] < box[3]]
    outline = []
    for one, other in combinations(boxes, 2):
        x0, x1, y0, y1 = max(one[0], other[0]), min(one[1], other[1]), max(one[2], other[2]), min(one[3], other[3])
        if one[4] != other[4] and x0 <= x1 and y0 <= y1 and (x0, y0) != (x1, y1):
            outline.append((x0, y0, x1, y1))
    regions = [RuleRegion((x0, x1, x1, x0), (y0, y0, y1, y1), sign) for x0, x1, y0, y1, sign in boxes]
    return RulePicture(regions, np.array(outline).reshape(-1, 4))


def vote_picture(vote_map: VoteMap, data: Dataset, view: ViewRange, columns: int, rows: int) -> VotePicture:
    xs, ys = (
        low + (np.arange(count) + 0.5) / count * (high - low)
        for low, high, count in ((*view[:2], columns), (*view[2:], rows))
    )
    if data.drawn[0] == 0:
        votes, boundary = vote_map.votes(xs, ys), vote_map.boundary(view[:2], view[2:])
    else:
        votes, boundary = vote_map.votes(ys, xs).T, vote_map.boundary(view[2:], view[:2])
        boundary = None if boundary is None else boundary[:, [1, 0, 3, 2]]
    positive = says_positive(votes)
    shades = votes * ((1 - FAINTEST) / max(votes.max(), -votes.min(), 1e-6))
    shades += np.where(positive, FAINTEST, -FAINTEST)
    return VotePicture(shades, positive, boundary)


def _share(value: float, low: float, high: float) -> float:
    return (min(max(value, low), high) - low) / (high - low)


def _slanted(line: SlantedLine, data: Dataset, view: ViewRange) -> RulePicture:
    across, up = line[:2] if line.first.feature == data.drawn[0] else (line.second, line.first)
    corners = np.array([(0.0, 0.0), (1, 0), (1, 1), (0, 1)])
    xs, ys = np.where(corners, (view.x1, view.y1), (view.x0, view.y0)).T
    heights = across.of(xs) + up.of(ys) - line.threshold
    above, crossings = clip_polygon(corners, heights, heights > 0)
    below, _ = clip_polygon(corners, heights, heights <= 0)
    sides = (above, line.sign), (below, -line.sign)
    regions = [RuleRegion(tuple(side[:, 0]), tuple(side[:, 1]), sign) for side, sign in sides if len(side)]
    return RulePicture(regions, crossings.reshape(-1, 4))
