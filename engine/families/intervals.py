"""Unions of at most k intervals."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import pairwise

from .dimension import Dimension, exactly
from .family import Certificate, Layout, Listed, Playable, Proved, on_line
from .points import Points, name, names
from .runs import edge, runs, with_changes
from .shapes import Hypothesis, Spans


class Intervals(Listed, Proved, Playable):
    name = "intervals"
    title = "Intervals"
    domain = "line"
    k_help = "Intervals k"
    how_to_fit = "Drag the ends"

    @property
    def plural(self) -> str:
        return "intervals" if self.k == 1 else f"unions of {self.k} intervals"

    @property
    def dimension(self) -> Dimension:
        return exactly(2 * self.k)

    @property
    def argument(self) -> str:
        if self.k == 1:
            return "Label any 3 points +, −, + from the left. An interval that holds the outer two holds the third."
        return (
            f"Label any {2 * self.k + 1} points +, −, + and so on from the left. No interval can hold two of the "
            f"{self.k + 1} positive points, since a − lies between them."
        )

    def growth(self, n: int) -> int:
        return self.dimension.sauer(n)

    def shattered_set(self, n: int) -> Layout:
        gap = max(1, min(6, 20 // max(1, n)))
        return on_line(*(gap * i - gap * (n - 1) // 2 for i in range(n)))

    def labelings(self, points: Points) -> Iterable[int]:
        return with_changes(points.tails(0)[:-1], 2 * self.k)

    def witness(self, points: Points, mask: int) -> Hypothesis:
        held = [run for positive, run in runs(points, mask) if positive]
        return Spans(tuple((edge(points, run[0], -1), edge(points, run[-1], 1)) for run in held) or (_vacant(points),))

    def obstacles(self, points: Points, plus: list[int], minus: list[int]) -> Iterator[Certificate]:
        found = runs(points, sum(1 << p for p in plus))
        chain = [run[0] for _, run in found[not found[0][0] :]][: 2 * self.k + 1]
        held, between = tuple(chain[::2]), tuple(chain[1::2])
        forced = None
        if self.k == 1:
            claim = f"{name(chain[1])} is − and lies between {names(held)}, which are +"
            reason = f"An interval that holds {names(held)} holds everything between them."
            forced = Spans(((points.exact[held[0]][0], points.exact[held[1]][0]),))
        else:
            claim = f"{', '.join(map(name, chain))} are +, −, + and so on, in that order"
            reason = f"{names(held)} each need an interval of their own: that is {self.k + 1}, and there are {self.k}."
        yield Certificate("alternation", held, between, claim, reason, points.pick(between), forced)

    def first_handles(self, points: Points) -> Layout:
        count = 2 * min(self.k, 8)  # sixteen points have no more runs of + than eight
        gap = 2 if count <= 10 else 1
        return tuple(points.grid.at(gap * (i - count // 2) + Fraction(1, 2)) for i in range(count))

    def from_handles(self, handles: Layout) -> Hypothesis:
        return Spans(tuple((min(a, b)[0], max(a, b)[0]) for a, b in zip(handles[::2], handles[1::2], strict=True)))


def _vacant(points: Points) -> tuple[Fraction, Fraction]:
    """An interval in the widest gap on the stage, so that the labeling with no + has a hypothesis to show too."""
    stops = sorted(x for (x,) in (*points.exact, points.grid.at(-10), points.grid.at(10)))
    left, right = max(pairwise(stops), key=lambda gap: gap[1] - gap[0])
    middle, half = Fraction(left + right, 2), min(Fraction(points.grid.step), Fraction(right - left, 4))
    return middle - half, middle + half
