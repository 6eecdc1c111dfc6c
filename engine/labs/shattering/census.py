"""Every labeling of one set of points by one class: which are realisable, and the proof for each."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from shatterlab.engine.families.family import Certificate, Family
from shatterlab.engine.families.points import Points
from shatterlab.engine.families.shapes import Hypothesis
from shatterlab.engine.lab import Bools, Ints

from .boards import BOARDS
from .figures import Figure, figure

PAGE = 64  # tiles that come with a result, unless it is known which ones the wall shows


@dataclass(frozen=True)
class Verdict:
    mask: int
    witness: Hypothesis | None = None
    certificate: Certificate | None = None

    @property
    def headline(self) -> str:
        return f"Impossible: {self.certificate.claim}" if self.certificate else "Realisable"

    @property
    def detail(self) -> str:
        return self.certificate.reason if self.certificate else f"One hypothesis that does it: {self.witness}."

    @property
    def sentence(self) -> str:
        return f"{self.headline}. {self.detail}"


class Census:
    """Labelings are listed from all + to all −. Proofs are found on demand and remembered, which changes no value."""

    def __init__(self, family: Family, points: Points) -> None:
        self.family, self.points = family, points
        self.board = BOARDS[family.domain](points.grid, family.bits, points.exact)
        self.places = [self.board.place(point) for point in points.exact]
        self.total = 1 << len(points)
        self.possible: Bools = np.zeros(self.total, bool)
        found = family.labelings(points)
        self.possible[found if isinstance(found, np.ndarray) else list(found)] = True
        self.masks: Ints = np.arange(self.total)[::-1]
        self.realisable, self.impossible = self.masks[self.possible[::-1]], self.masks[~self.possible[::-1]]
        self.count = len(self.realisable)
        self.shattered = self.count == self.total
        self.largest_shattered = self._largest_shattered()
        self.counts = tuple(self._patterns((1 << n) - 1) for n in range(len(points) + 1))  # of the first n points
        self.in_view: Sequence[int] = ()  # the wall notes its page here, so that the next run can make just those tiles
        self._verdicts: dict[int, Verdict] = {}
        self._tiles: dict[int, Figure] = {}

    @classmethod
    def of(cls, family: Family, points: Points, *known: "Census | None") -> "Census":
        same = (census for census in known if census and (census.family, census.points) == (family, points))
        return next(same, None) or cls(family, points)

    def verdict(self, mask: int) -> Verdict:
        if mask not in self._verdicts:
            if self.possible[mask]:
                self._verdicts[mask] = Verdict(mask, witness=self.family.witness(self.points, mask))
            else:
                self._verdicts[mask] = Verdict(mask, certificate=self.family.certificate(self.points, mask))
        return self._verdicts[mask]

    def tile(self, mask: int) -> Figure | None:
        """The small picture of a labeling's witness: blank if there is none, and None until it has been made."""
        return self._tiles.get(mask) if self.possible[mask] else Figure()

    def make_tiles(self, masks: Iterable[int]) -> None:
        for mask in masks:
            if self.tile(mask) is None and (witness := self.verdict(mask).witness):
                self._tiles[mask] = figure(witness, self.board, tile=True)

    def prepare(self, listed: Ints, mask: int) -> None:
        """Make ready a labeling's proof, and the tiles around it."""
        self.verdict(mask)
        start = position(listed, mask) // PAGE * PAGE
        self.make_tiles(self.in_view if mask in self.in_view else listed[start : start + PAGE].tolist())

    def written(self, mask: int) -> str:
        return "".join("+" if mask >> i & 1 else "-" for i in range(len(self.points)))

    def number(self, mask: int) -> int:
        """A labeling's place on the whole wall, from 1."""
        return self.total - mask

    @cached_property
    def telling(self) -> int:
        """The impossible labeling with the fewest −, or where all are realisable, + − + − and so on."""
        if self.shattered:
            return 0x5555 & self.points.everything
        fewest = self.impossible[np.bitwise_count(self.impossible) == np.bitwise_count(self.impossible).max()]
        if len(self.points) <= (self.family.dimension or 0) + 1:
            return int(fewest[-1])  # the same one all through a drag, for the proof of the dimension

        def spread(mask: int) -> float:
            return sum(
                math.dist(self.places[i], self.places[j]) for i, j in combinations(self.points.split(mask)[1], 2)
            )

        return int(max(fewest[:-100:-1].tolist(), key=spread))  # far apart, they make the clearest picture

    def _patterns(self, subset: int) -> int:
        return int(np.count_nonzero(np.bincount(self.realisable & subset)))

    def _largest_shattered(self) -> tuple[int, ...]:
        """Only subsets in which each point can be the one − are tried, which leaves few that then fail."""
        n, subsets = len(self.points), np.arange(self.total, dtype=np.uint16)
        implied = np.where(self.possible, subsets, np.uint16(self.total - 1))  # what is + whenever a subset is
        for i in range(n):
            halves = implied.reshape(-1, 2, 1 << i)
            halves[:, 0] &= halves[:, 1]
        hopeful = np.ones(self.total, bool)
        for i in range(n):
            hopeful.reshape(-1, 2, 1 << i)[:, 1] &= implied.reshape(-1, 2, 1 << i)[:, 0] >> i & 1 == 0
        candidates = np.flatnonzero(hopeful)
        sizes = np.bitwise_count(candidates)
        for size in range(min(self.family.dimension or n, self.count.bit_length() - 1), 0, -1):
            for subset in candidates[sizes == size].tolist():
                if self._patterns(subset) == 1 << size:
                    return tuple(self.points.split(subset)[0])
        return ()


def position(listed: Ints, mask: int) -> int:
    """Where a labeling stands, or would stand, in a list that runs from all + to all −."""
    return max(0, min(len(listed) - 1, int(np.count_nonzero(listed > mask))))


def read_labeling(labeling: str) -> int:
    return sum(1 << i for i, sign in enumerate(labeling) if sign == "+")
