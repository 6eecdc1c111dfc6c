"""What a hypothesis class must provide, and the form of a proof that it cannot realise a labeling."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import ClassVar, Literal, NamedTuple

from .dimension import Dimension, DimensionSearch
from .geometry import Exact, Point
from .points import Points, names
from .realisability import Realisability
from .shapes import Hypothesis

Domain = Literal["line", "plane", "cube", "circle", "powers", "columns"]
Layout = tuple[Point, ...]


class CertificateLine(NamedTuple):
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
    links: tuple[CertificateLine, ...] = ()
    guide: Hypothesis | None = None  # an outline that helps the eye
    conditions: tuple[tuple[int, str], ...] = ()  # what a rule asks of its parameters, at each of the points


@dataclass(frozen=True)
class Family(ABC):
    """A hypothesis class. `k` and `bits` matter only to the classes that say so.

    Its dimension, size and growth formula are optional, and so are its proof (`Proved`) and its game (`Playable`).
    """

    k: int = 1
    bits: int = 3

    name: ClassVar[str]
    title: ClassVar[str]
    k_help: ClassVar[str] = ""  # what k counts, in a class that has one
    usual_k: ClassVar[int] = 1
    needs_origin: ClassVar[bool] = False

    @property
    @abstractmethod
    def domain(self) -> Domain: ...

    @property
    def plural(self) -> str:
        """The class within a sentence."""
        return self.title.lower()

    @property
    def dimension(self) -> Dimension:
        """What is known of it without a search."""
        return Dimension()

    @property
    def size(self) -> int | None:
        """|H|, for a finite class."""
        return None

    def growth(self, n: int) -> int | None:
        """The most labelings of any n points, where that is known."""
        return 2**n if self.dimension.reaches(n) else None

    @abstractmethod
    def decide_labelings(self, points: Points) -> Iterator[Realisability]:
        """Which labelings it can realise. Each result replaces the one before, and comes soon after it."""

    @abstractmethod
    def witnesses(self, points: Points, realisability: Realisability, masks: Sequence[int]) -> Iterable[Hypothesis]:
        """A hypothesis for each of some realisable labelings, clear of the points where there is room."""

    @abstractmethod
    def certificate(self, points: Points, realisability: Realisability, mask: int) -> Certificate:
        """Why an impossible labeling is impossible."""


class Listed(Family):
    """A class that lists its labelings at once, and has reasons of its own for the rest."""

    domain: Domain = "plane"

    def decide_labelings(self, points: Points) -> Iterator[Realisability]:
        yield Realisability.of(len(points), self.labelings(points))

    def witnesses(self, points: Points, realisability: Realisability, masks: Sequence[int]) -> Iterable[Hypothesis]:
        return [self.witness(points, mask) for mask in masks]

    def certificate(self, points: Points, realisability: Realisability, mask: int) -> Certificate:
        plus, minus = points.split(mask)
        for p, q in product(plus, minus):
            if points.whole[p] == points.whole[q]:
                claim = f"{names((p, q))} are the same point, with opposite labels"
                return Certificate("same", (p,), (q,), claim, "A hypothesis gives a point one label.", points.pick([p]))
        return next(iter(self.obstacles(points, plus, minus)))

    @abstractmethod
    def labelings(self, points: Points) -> Iterable[int]:
        """The masks that the class can realise, in any order and with any repeats."""

    @abstractmethod
    def witness(self, points: Points, mask: int) -> Hypothesis: ...

    @abstractmethod
    def obstacles(self, points: Points, plus: list[int], minus: list[int]) -> Iterable[Certificate]:
        """Certificates, the plainest first, given that no + point lies on a − point."""


class Proved(Family):
    """A class that comes with both halves of the proof of its dimension."""

    largest_shattered: ClassVar[Layout]  # where it is always the same points

    def shattered_set(self, n: int) -> Layout:
        """n points on the usual grid that are shattered, for n up to the dimension."""
        return self.largest_shattered[:n]

    @property
    @abstractmethod
    def argument(self) -> str:
        """Why no set of d + 1 points is shattered, or why there is no such d."""


class Searched(Family):
    """A class whose dimension has to be found."""

    @abstractmethod
    def dimension_searches(self) -> Iterator[DimensionSearch]:
        """Each replaces the one before, and comes soon after it. The last is finished."""


class Playable(Family):
    """A class whose hypotheses the player of the VC game can shape."""

    how_to_fit: ClassVar[str]  # what the player does with the handles
    switch: ClassVar[tuple[int, ...]] = ()  # where handles are not places, the values that each goes through
    arrow: ClassVar[bool] = False  # the last handle is the tip of an arrow, from the first or from the origin
    handle_starts: ClassVar[Layout]  # where they are always the same: in half steps from the centre of the grid

    def first_handles(self, points: Points) -> Layout:
        """Where the handles start."""
        return tuple(points.grid.at(*(Fraction(halves, 2) for halves in start)) for start in self.handle_starts)

    @abstractmethod
    def from_handles(self, handles: Layout) -> Hypothesis: ...


def conflict(
    points: Points, realisability: Realisability, mask: int, nothing: str, condition: Callable[[int], str] | None = None
) -> Certificate:
    """The fewest points whose labels `nothing`, such as "no row", gives them."""
    least = points.split(realisability.least_conflict(mask))[0]
    plus, minus = (tuple(i for i in side if i in least) for side in points.split(mask))
    if not plus:
        claim = f"leaves out {names(minus)}"
    elif minus:
        claim = f"holds {names(plus)} without {names(minus, 'or')}"
    else:
        claim = f"holds {names(plus)}"
    if condition is None and len(least) < len(points):
        reason = "The other points play no part."
    elif condition is None:
        reason = "Without any one of these points, some row would fit."
    else:
        reason = f"These {len(least)} conditions cannot all hold." if len(least) > 1 else "This condition cannot hold."
    conditions = tuple((i, condition(i)) for i in least) if condition else ()
    return Certificate("conflict", plus, minus, f"{nothing} {claim}", reason, points.pick(least), conditions=conditions)


def on_line(*values: Exact) -> Layout:
    return tuple((value,) for value in values)


TRIANGLE: Layout = ((-4, -3), (4, -2), (-1, 4))
DIAMOND: Layout = ((-4, 0), (0, -4), (4, 0), (0, 4))
