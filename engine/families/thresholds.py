"""Thresholds on a line: x ≥ a."""

from collections.abc import Iterable, Iterator

from .dimension import exactly
from .family import Certificate, Layout, Listed, Playable, Proved, on_line
from .points import Points, name
from .runs import edge, runs
from .shapes import Hypothesis, Spans


class Thresholds(Listed, Proved, Playable):
    name = "thresholds"
    title = "Thresholds"
    domain = "line"
    how_to_fit = "Drag the threshold"
    handle_starts = ((19,),)
    dimension = exactly(1)
    largest_shattered = on_line(0)
    argument = "Of any 2 points, label the left one + and the right one −. If x ≥ a holds the left, it holds both."

    def growth(self, n: int) -> int:
        return n + 1

    def labelings(self, points: Points) -> Iterable[int]:
        return points.tails(0)

    def witness(self, points: Points, mask: int) -> Hypothesis:
        if not points:
            return Spans(((points.grid.centre[0], None),))
        positive, run = runs(points, mask)[-1]
        return Spans(((edge(points, run[0], -1) if positive else edge(points, run[-1], 1), None),))

    def obstacles(self, points: Points, plus: list[int], minus: list[int]) -> Iterator[Certificate]:
        p, q = min(plus, key=lambda i: points.whole[i]), max(minus, key=lambda i: points.whole[i])
        yield Certificate(
            "order", (p,), (q,), f"{name(p)} is + and lies left of {name(q)}, which is −",
            f"A threshold that holds {name(p)} holds everything to its right.",
            points.pick([q]), Spans(((points.exact[p][0], None),)),
        )  # fmt: skip

    def from_handles(self, handles: Layout) -> Hypothesis:
        return Spans(((handles[0][0], None),))
