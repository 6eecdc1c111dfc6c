"""The growth chart: this set's count against the most that any set reaches, Sauer's bound and 2ⁿ."""

from collections.abc import Callable

from shatterlab.engine.families.dimension import Dimension
from shatterlab.engine.labs.shattering import wording
from shatterlab.engine.labs.shattering.boards import MOST_POINTS
from shatterlab.engine.labs.shattering.census import Census
from shatterlab.gui.charts.curve_ends import End, name_ends
from shatterlab.gui.plotting.axes import Axes, Axis
from shatterlab.gui.plotting.canvas import Canvas, Dash
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.plotting.spot import Spot
from shatterlab.gui.widgets.theme import Role


def show_growth(card: Card, census: Census, dimension: Dimension) -> None:
    n = len(census.points)
    last = min(MOST_POINTS, max(10, n + 2))
    card.say("Growth function", wording.growth(census, dimension, n))
    axes = Axes(Axis(0.7, last + 0.15, "points n", whole=True), Axis(1, 1.5 * 2**last, log=True), right=78)
    card.plot.display(axes, _paint_growth, census, dimension, last)


def _paint_growth(canvas: Canvas, census: Census, dimension: Dimension, last: int) -> None:
    family, counts = census.family, census.counts
    n, sizes = len(counts) - 1, range(1, last + 1)
    curves: list[tuple[str, Callable[[int], int | None], Role, Dash]] = [("2ⁿ", lambda n: 1 << n, "neutral", "solid")]
    if family.size and family.size < 2**last:
        curves.append(("|H|", lambda n: family.size, "muted", "dotted"))
    if family.growth(last):
        curves.append(("best set", family.growth, "ink", "solid"))
    if dimension.at_most is not None:
        curves.append(("Sauer", dimension.sauer, "bound", "dashed"))
    for _, count, role, dash in curves:
        canvas.line(sizes, [count(size) or 0 for size in sizes], role, 2.4, dash)
    name_ends(canvas, [End(count(last) or 1, name, role) for name, count, role, _ in curves])
    if n:
        canvas.dots(range(1, n), counts[1:n], "hypothesis", 7)
        canvas.dots(n, counts[n], "hypothesis", 15, "diamond", "ink")
        canvas.label(n, counts[n], "this set", "hypothesis", gap=12)

    def tip(x: float, y: float) -> str:
        return wording.growth(census, dimension, max(1, min(last, round(x))))

    canvas.region(Spot("growth", tip, tab=False))
