"""The user's own stump: where the scene's `draft` can go, and the `choices` once it is played."""

import numpy as np

from shatterlab.engine.data.dataset import Dataset
from shatterlab.engine.learners.tree_loops import cut_between
from shatterlab.engine.learners.weak_rules import Stump

from .notation import tidy_threshold
from .scene import BoostingScene, ChosenStump, OwnStump


def median_stump(data: Dataset, feature: int, above: int = 1) -> OwnStump:
    """A cut through the middle of the points. `feature` counts from 0."""
    values = np.sort(data.x[:, feature])
    middle = float(values[(len(values) - 1) // 2]) if len(values) else 0.0
    return snapped(data, OwnStump(feature=feature + 1, threshold=middle, above=above))


def snapped(data: Dataset, draft: OwnStump, gaps: int = 0) -> OwnStump:
    """Half-way between the two values that it separates, or that many gaps further on."""
    values = np.unique(data.x[:, draft.feature - 1])
    below = int(values.searchsorted(draft.threshold, side="right")) + gaps
    if len(values) < 2 or not (gaps or 0 < below < len(values)):
        return draft
    below = min(max(below, 1), len(values) - 1)
    threshold, slack = cut_between(values.item(below - 1), values.item(below))
    return draft.edit(threshold=tidy_threshold(Stump(0, threshold, 1, slack))[0])


def on_other_feature(data: Dataset, draft: OwnStump) -> OwnStump:
    """A cut of the other drawn feature."""
    return median_stump(data, data.drawn[-1] if draft.feature - 1 == data.drawn[0] else data.drawn[0], draft.above)


def committed(scene: BoostingScene, round: int) -> tuple[ChosenStump, ...]:
    """The choices with the draft played in a round. Later ones go, since they were made for other weights."""
    assert scene.draft
    earlier = [chosen for chosen in scene.choices if chosen.round < round]
    return (*earlier, ChosenStump(**dict(scene.draft), round=round))
