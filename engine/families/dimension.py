"""What is known of a VC dimension."""

from dataclasses import dataclass
from math import comb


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

    def rules_out(self, n: int) -> bool:
        """Whether it is proved that no set of n points is shattered."""
        return self.at_most is not None and n > self.at_most

    def sauer(self, n: int) -> int:
        """The bound of Sauer's lemma on the labelings of n points."""
        return sum(comb(n, i) for i in range(n + 1) if not self.rules_out(i))


def exactly(d: int) -> Dimension:
    return Dimension(d, d)


INFINITE = Dimension(infinite=True)
