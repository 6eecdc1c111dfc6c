"""Intervals [0, a], which are empty when a < 0."""

from collections.abc import Iterable, Iterator

from .dimension import exactly
from .family import Certificate, CertificateLine, Layout, Listed, Playable, Proved, on_line
from .points import Points, name
from .runs import edge
from .shapes import Empty, Hypothesis, Spans


class ZeroToA(Listed, Proved, Playable):
    name = "zero-to-a"
    title = "Intervals [0, a]"
    domain = "line"
    needs_origin = True
    how_to_fit = "Drag the end a"
    handle_starts = ((19,),)
    dimension = exactly(1)
    largest_shattered = on_line(4)
    argument = (
        "A point below 0 can never be +. Of any two others, label the nearer to 0 − and the farther +: "
        "what reaches the farther passes the nearer."
    )

    def growth(self, n: int) -> int:
        return n + 1

    def labelings(self, points: Points) -> Iterable[int]:
        reachable = points.where(lambda x: x[0] >= 0)
        return [reachable & ~tail for tail in points.tails(0)]

    def witness(self, points: Points, mask: int) -> Hypothesis:
        plus, _ = points.split(mask)
        return Spans(((0, edge(points, max(plus, key=lambda i: points.whole[i]), 1)),)) if plus else Empty()

    def obstacles(self, points: Points, plus: list[int], minus: list[int]) -> Iterator[Certificate]:
        for p in plus:
            if points.whole[p][0] < 0:
                yield Certificate(
                    "below-zero", (p,), (), f"{name(p)} is + and lies below 0", "Every interval [0, a] starts at 0.",
                    points.pick([p]), links=(CertificateLine((0,), points.exact[p], "arrow"),),
                )  # fmt: skip
        p = max(plus, key=lambda i: points.whole[i])
        for q in minus:
            if 0 <= points.whole[q][0] < points.whole[p][0]:
                yield Certificate(
                    "order", (p,), (q,), f"{name(q)} is − and lies between 0 and {name(p)}, which is +",
                    f"An interval from 0 that reaches {name(p)} holds {name(q)} too.",
                    points.pick([q]), Spans(((0, points.exact[p][0]),)),
                )  # fmt: skip

    def from_handles(self, handles: Layout) -> Hypothesis:
        return Spans(((0, handles[0][0]),)) if handles[0][0] >= 0 else Empty()
