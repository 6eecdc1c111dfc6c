"""Exploring: the player walks through the labelings, starting from the chosen one."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from shatterlab.engine.lab import Caption, Ints

from . import wording
from .labeling_table import LabelingTable, position, read_labeling
from .result import ShatteringResult
from .scene import ShatteringScene


@dataclass(frozen=True, eq=False)
class Exploration(ShatteringResult):
    listed: Ints  # the labelings on the wall
    walk: Ints  # those, and the chosen one even if the wall leaves it out

    @property
    def steps(self) -> int:
        return len(self.walk) - 1

    @property
    def opening_step(self) -> int:
        return position(self.walk, self.mask)

    def mask_at(self, step: int) -> int:
        return int(self.walk[step])

    def caption(self, step: int) -> Caption:
        return wording.exploring(self.labelings, self.dimension, self.searching, self.mask_at(step))

    def quotable(self, step: int) -> dict[str, Any]:
        return {**super().quotable(step), "labeling_now": wording.signs(self.labelings, self.mask_at(step))}


def explore(scene: ShatteringScene, labelings: LabelingTable) -> Exploration:
    mask = labelings.featured if scene.labeling is None else read_labeling(scene.labeling)
    listed = walk = labelings.impossible if scene.only_impossible else labelings.masks
    if scene.only_impossible and mask not in listed:
        walk = np.insert(listed, np.count_nonzero(listed > mask), mask)
    return Exploration(scene, 1, labelings.with_wall_page(listed, mask), mask, listed, walk)
