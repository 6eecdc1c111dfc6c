"""What is known of a VC dimension."""

from dataclasses import dataclass, replace

from shatterlab.engine.theory import bounds

from .geometry import Point


@dataclass(frozen=True)
class Dimension:
    """Finite, infinite or not known. Both ends are proved; `at_most` is None where no bound is."""

    at_least: int = 0
    at_most: int | None = None
    infinite: bool = False

    @property
    def exact(self) -> int | None:
        """The dimension, where it is known to be this number."""
        return self.at_most if self.at_most == self.at_least else None

    @property
    def known(self) -> bool:
        return self.infinite or self.exact is not None

    def reaches(self, n: int) -> bool:
        """Whether some set of n points is known to be shattered."""
        return self.infinite or n <= self.at_least

    def sauer(self, n: int) -> int:
        """The bound of Sauer's lemma on the labelings of n points."""
        return bounds.sauer(n, n if self.at_most is None else self.at_most)


def exactly(d: int) -> Dimension:
    return Dimension(d, d)


INFINITE = Dimension(infinite=True)


@dataclass(frozen=True)
class DimensionSearch:
    """A search for a dimension: shattered sets of 1, 2, … points, and the best bound that is proved."""

    sets: tuple[tuple[Point, ...], ...] = ()
    at_most: int | None = None
    method: str = ""  # of the bound's proof; it can follow "proved by"
    argument: str = ""
    finished: bool = False

    @property
    def dimension(self) -> Dimension:
        return Dimension(len(self.sets), self.at_most)

    def including(self, shattered: tuple[Point, ...]) -> "DimensionSearch":
        """With a set that the search may have missed."""
        more = (shattered[:n] for n in range(len(self.sets) + 1, len(shattered) + 1))
        return replace(self, sets=(*self.sets, *more))
