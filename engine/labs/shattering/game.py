"""The VC game: the player places points, the program labels them, and the player fits a hypothesis or gives up."""

import math
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from shatterlab.engine.families.family import Layout, Playable
from shatterlab.engine.families.points import name
from shatterlab.engine.families.shapes import Hypothesis
from shatterlab.engine.lab import Caption, stream

from . import edits, wording
from .labeling_table import LabelingTable
from .result import ShatteringResult
from .scene import MOST_ROUNDS, ShatteringScene

_SHORTLIST = 8


@dataclass(frozen=True, eq=False)
class VcGame(ShatteringResult):
    """Once the call is made, the player's two positions are the attempt and the answer."""

    family: Playable
    handles: Layout
    attempt: Hypothesis
    mistakes: tuple[int, ...]

    @property
    def judged(self) -> bool:
        return self.scene.turn in ("fits", "impossible")

    @property
    def right(self) -> bool | None:
        """Whether the player's call was right. None if that is undecided."""
        if self.scene.turn == "fits" or not self.mistakes:
            return (not self.mistakes) == (self.scene.turn == "fits")
        return None if self.possible is None else not self.possible

    @property
    def possible(self) -> bool | None:
        realisability = self.labelings.realisability
        if not self.mistakes or realisability.possible[self.mask]:
            return True
        return None if realisability.unsettled[self.mask] else False

    @property
    def score(self) -> tuple[int, int]:
        """The right calls and the wrong ones, with this round's."""
        (right, wrong), call = self.scene.score, self.right if self.judged else None
        return min(MOST_ROUNDS, right + (call is True)), min(MOST_ROUNDS, wrong + (call is False))

    @property
    def steps(self) -> int:
        return int(self.judged)

    @property
    def ruling(self) -> str:
        return wording.ruling(self.scene.turn, self.right, self.possible)

    def caption(self, step: int) -> Caption:
        return wording.playing(self.labelings, self.dimension, self.scene.turn, self.ruling, step)

    def report(self) -> dict[str, Any]:
        judged = {"right": self.right, "ruling": self.ruling} if self.judged else {"right": None, "ruling": None}
        return {**super().report(), **judged, "score": self.score, "mistakes": [name(i) for i in self.mistakes]}


def play(scene: ShatteringScene, family: Playable, labelings: LabelingTable) -> VcGame:
    points, mask = labelings.points, hardest(family, labelings, scene.seed)
    handles = edits.handles(scene)
    attempt = family.from_handles(handles)
    mistakes = tuple(i for i, point in enumerate(points.exact) if attempt.contains(point) != bool(mask >> i & 1))
    return VcGame(scene, 1, labelings.with_verdicts([mask]), mask, family, handles, attempt, mistakes)


def hardest(family: Playable, labelings: LabelingTable, seed: int) -> int:
    """An impossible labeling if there is one, and of those one whose proof needs many points.

    Otherwise, and to make the shortlist, hard means that near neighbours differ. The seed breaks ties.
    """
    refuted = len(labelings.impossible) > 0
    masks = labelings.impossible if refuted else labelings.masks
    if not refuted:  # a labeling is as mixed as its opposite, and the one with fewer + needs fewer handles
        masks = masks[np.bitwise_count(masks) <= (len(labelings.points) + 1) // 2]
    if labelings.points:  # the hypothesis that the player is given should not fit already
        given = family.from_handles(family.first_handles(labelings.points))
        masks = masks[masks != sum(given.contains(point) << i for i, point in enumerate(labelings.points.exact))]
    masks = stream(seed, "game").permutation(masks).astype(np.uint16)
    mixture = np.zeros(len(masks), np.int32)
    for (i, a), (j, b) in combinations(enumerate(labelings.places), 2):
        mixture += ((masks >> i ^ masks >> j) & 1) * np.int32(10_000 / (1 + math.dist(a, b) ** 2))
    shortlist: list[int] = masks[np.argsort(-mixture, kind="stable")[:_SHORTLIST]].tolist()

    def proof_size(mask: int) -> int:
        found = family.certificate(labelings.points, labelings.realisability, mask) if refuted else None
        return len(found.positives + found.negatives) if found else 0

    return max(shortlist, key=proof_size)
