"""Exploring: the player walks through the labelings, starting from the chosen one."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from shatterlab.engine.lab import Caption, Ints

from . import wording
from .census import Census, position, read_labeling
from .result import ShatteringResult
from .scene import ShatteringScene


@dataclass(frozen=True, eq=False)
class Exploration(ShatteringResult):
    mask: int
    listed: Ints  # the labelings on the wall
    walk: Ints  # those, and the chosen one even if the wall leaves it out

    @property
    def chosen(self) -> tuple[Census, int]:
        return self.census, self.mask

    @property
    def steps(self) -> int:
        return len(self.walk) - 1

    @property
    def opening_step(self) -> int:
        return position(self.walk, self.mask)

    def mask_at(self, step: int) -> int:
        return int(self.walk[step])

    def caption(self, step: int) -> Caption:
        return wording.exploring(self.census, self.dimension, self.searching, self.mask_at(step))

    def quotable(self, step: int) -> dict[str, Any]:
        return {**super().quotable(step), "labeling_now": wording.signs(self.census, self.mask_at(step))}


def explore(scene: ShatteringScene, census: Census) -> Exploration:
    mask = census.telling if scene.labeling is None else read_labeling(scene.labeling)
    listed = walk = census.impossible if scene.only_impossible else census.masks
    if scene.only_impossible and mask not in listed:
        walk = np.insert(listed, np.count_nonzero(listed > mask), mask)
    return Exploration(scene, 1, census.prepared(listed, mask), mask, listed, walk)
