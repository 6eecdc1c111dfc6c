"""The VC game: the player places points, the program labels them, and the player fits a hypothesis or gives up."""

import math
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from shatterlab.engine.families.family import Layout
from shatterlab.engine.families.points import name, names
from shatterlab.engine.families.shapes import Hypothesis
from shatterlab.engine.lab import Caption, stream
from shatterlab.engine.text import words

from . import edits
from .census import Census
from .result import ShatteringResult
from .scene import ShatteringScene

_SHORTLIST = 8


@dataclass(frozen=True, eq=False)
class Game(ShatteringResult):
    """Once the call is made, the player's two positions are the attempt and the answer."""

    mask: int
    handles: Layout
    attempt: Hypothesis
    mistakes: tuple[int, ...]

    @property
    def chosen(self) -> tuple[Census, int]:
        return self.census, self.mask

    @property
    def judged(self) -> bool:
        return self.scene.turn in ("fits", "impossible")

    @property
    def right(self) -> bool:
        """Whether the player's call was."""
        return not self.mistakes if self.scene.turn == "fits" else not self.census.possible[self.mask]

    @property
    def steps(self) -> int:
        return int(self.judged)

    @property
    def ruling(self) -> str:
        possible = self.census.possible[self.mask]
        if self.right:
            return "Right: your hypothesis fits." if possible else "Right: it is impossible."
        if self.scene.turn == "impossible":
            return "Wrong: it can be done."
        return f"Wrong: yours does not fit, {'but another does' if possible else 'and none can'}."

    @property
    def standing(self) -> str:
        wrong = names(self.mistakes) if len(self.mistakes) < 6 else words.count(len(self.mistakes), "point")
        return f"Your hypothesis mislabels {wrong}" if self.mistakes else "Your hypothesis labels every point rightly"

    @property
    def moral(self) -> str:
        d, n = self.census.family.dimension, len(self.census.points)
        if self.census.shattered:
            return f"Every labeling of your set can be fitted, so the VC dimension is at least {n}."
        if d is None or n <= d:
            return f"This set is not shattered, but another set of {n} is. Can you find one?"
        return f"This set is not shattered, and provably no set of {n} is: the VC dimension is {d}."

    def caption(self, step: int) -> Caption:
        n, turn = len(self.census.points), self.scene.turn
        if turn == "place":
            answer, place = "Place your points. The program will then pick the hardest labeling.", "Place the points"
        elif turn == "fit":
            answer, place = "The program has labelled your points. Fit them, or call it impossible.", "Fit the labels"
        else:
            answer, place = f"{self.ruling} {self.moral}", ("Your attempt", "The answer")[step]
        return Caption(
            f"The VC game: can you place {words.count(n, 'point')} that {self.census.family.plural} shatter?",
            answer,
            (
                rf"d \ge {n} \;\Leftrightarrow\;",
                rf"\exists\, {n} \;\mathrm{{{'point' if n == 1 else 'points'}}} ",
                r"\quad \forall\, \mathrm{labelings} \quad \exists\, h \in H \;\mathrm{that\;fits}",
            ),
            place,
        )

    def report(self) -> dict[str, Any]:
        judged = {"right": self.right, "ruling": self.ruling} if self.judged else {"right": None, "ruling": None}
        return {**super().report(), **judged, "mistakes": [name(i) for i in self.mistakes]}


def play(scene: ShatteringScene, census: Census) -> Game:
    family, points, mask = census.family, census.points, hardest(census, scene.seed)
    handles = edits.handles(scene)
    attempt = family.from_handles(handles)
    mistakes = tuple(i for i, point in enumerate(points.exact) if attempt.contains(point) != bool(mask >> i & 1))
    game = Game(scene, 1, census, mask, handles, attempt, mistakes)
    if game.judged:
        census.prepare(census.masks, mask)
    return game


def hardest(census: Census, seed: int) -> int:
    """An impossible labeling if there is one, and of those one whose proof needs many points.

    Otherwise, and to make the shortlist, hard means that near neighbours differ. The seed breaks ties.
    """
    masks = census.realisable if census.shattered else census.impossible
    if census.shattered:  # a labeling is as mixed as its opposite, and the one with fewer + needs fewer handles
        masks = masks[np.bitwise_count(masks) <= (len(census.points) + 1) // 2]
    if census.points:  # the hypothesis that the player is given should not fit already
        given = census.family.from_handles(census.family.first_handles(census.points))
        masks = masks[masks != sum(given.contains(point) << i for i, point in enumerate(census.points.exact))]
    masks = stream(seed, "game").permutation(masks).astype(np.uint16)
    mixture = np.zeros(len(masks), np.int32)
    for (i, a), (j, b) in combinations(enumerate(census.places), 2):
        mixture += ((masks >> i ^ masks >> j) & 1) * np.int32(10_000 / (1 + math.dist(a, b) ** 2))
    shortlist: list[int] = masks[np.argsort(-mixture, kind="stable")[:_SHORTLIST]].tolist()

    def proof_size(mask: int) -> int:
        found = None if census.shattered else census.verdict(mask).certificate
        return len(found.positives + found.negatives) if found else 0

    return max(shortlist, key=proof_size)
