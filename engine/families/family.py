"""What a hypothesis class must provide, and the form of a proof that it cannot make a labeling."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from math import comb
from typing import ClassVar, Literal, NamedTuple

from .geometry import Exact, Point
from .points import Points, names
from .shapes import Hypothesis

Domain = Literal["line", "plane", "cube", "circle", "powers"]
Layout = tuple[Point, ...]


class Link(NamedTuple):
    """A line in a certificate's picture."""

    start: Point
    end: Point
    kind: Literal["positive", "negative", "guide", "arrow"]
    label: str = ""


@dataclass(frozen=True)
class Certificate:
    """A few of the points, whose labels already defeat every hypothesis, with the reason in words and shapes."""

    kind: str
    positives: tuple[int, ...]
    negatives: tuple[int, ...]
    claim: str  # names the points; it can follow "Impossible: "
    reason: str
    clashes: tuple[Point, ...] = ()  # where the contradiction shows
    forced: Hypothesis | None = None  # what a hypothesis that holds the positives must hold too
    links: tuple[Link, ...] = ()
    guide: Hypothesis | None = None  # an outline that helps the eye


@dataclass(frozen=True)
class Family(ABC):
    """A hypothesis class. `k` and `bits` matter only to the classes that say so."""

    k: int = 1
    bits: int = 3

    name: ClassVar[str]
    title: ClassVar[str]
    domain: ClassVar[Domain] = "plane"
    k_help: ClassVar[str] = ""  # what k counts, in a class that has one
    usual_k: ClassVar[int] = 1
    needs_origin: ClassVar[bool] = False
    how_to_fit: ClassVar[str]  # what the player of the game does with the handles
    switch: ClassVar[tuple[int, ...]] = ()  # where handles are not places, the values that each goes through
    arrow: ClassVar[bool] = False  # the last handle is the tip of an arrow, from the first or from the origin

    @property
    def plural(self) -> str:
        """The class within a sentence."""
        return self.title.lower()

    @property
    @abstractmethod
    def dimension(self) -> int | None:
        """The VC dimension, or None where it is infinite."""

    @property
    def size(self) -> int | None:
        """|H|, for a finite class."""
        return None

    @property
    @abstractmethod
    def argument(self) -> str:
        """Why no set of d + 1 points is shattered, or why there is no such d."""

    def growth(self, n: int) -> int | None:
        """The most labelings of any n points, where that is known."""
        return 2**n if self.dimension is None or n <= self.dimension else None

    def sauer(self, n: int) -> int:
        """The bound of Sauer's lemma."""
        return sum(comb(n, i) for i in range(1 + (n if self.dimension is None else min(n, self.dimension))))

    @abstractmethod
    def shattered_set(self, n: int) -> Layout:
        """n points on the usual grid that are shattered, for n up to the dimension."""

    @abstractmethod
    def labelings(self, points: Points) -> Iterable[int]:
        """The masks that the class can make, in any order and with any repeats."""

    @abstractmethod
    def witness(self, points: Points, mask: int) -> Hypothesis:
        """A hypothesis that makes a realisable labeling, clear of the points where there is room."""

    def certificate(self, points: Points, mask: int) -> Certificate:
        """Why an impossible labeling is impossible."""
        plus, minus = points.split(mask)
        for p, q in product(plus, minus):
            if points.whole[p] == points.whole[q]:
                claim = f"{names((p, q))} are the same point, with opposite labels"
                return Certificate("same", (p,), (q,), claim, "A hypothesis gives a point one label.", points.pick([p]))
        return next(iter(self.obstacles(points, plus, minus)))

    @abstractmethod
    def obstacles(self, points: Points, plus: list[int], minus: list[int]) -> Iterable[Certificate]:
        """Certificates, the plainest first, given that no + point lies on a − point."""

    @abstractmethod
    def first_handles(self, points: Points) -> Layout:
        """Where the handles of the player's hypothesis start in the game."""

    @abstractmethod
    def from_handles(self, handles: Layout) -> Hypothesis: ...


def on_line(*values: Exact) -> Layout:
    return tuple((value,) for value in values)


TRIANGLE: Layout = ((-4, -3), (4, -2), (-1, 4))
DIAMOND: Layout = ((-4, 0), (0, -4), (4, 0), (0, 4))
