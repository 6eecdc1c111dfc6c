"""The growth chart: this set's count against the most that any set reaches, Sauer's bound and 2ⁿ."""

from collections.abc import Callable

from shatterlab.engine.families.family import Family
from shatterlab.engine.labs.shattering.boards import MOST_POINTS
from shatterlab.engine.labs.shattering.census import Census
from shatterlab.gui.charts.curve_ends import End, name_ends
from shatterlab.gui.plotting.axes import Axes, Axis
from shatterlab.gui.plotting.canvas import Canvas, Dash
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.plotting.spot import Spot
from shatterlab.gui.widgets.theme import Role


def show(card: Card, census: Census) -> None:
    n = len(census.points)
    last = min(MOST_POINTS, max(10, n + 2))
    card.say("Growth function", _values(census.family, n, f"this set {census.count:,}, "))
    axes = Axes(Axis(0.7, last + 0.15, "points n", whole=True), Axis(1, 1.5 * 2**last, log=True), right=78)
    card.plot.display(axes, _paint, census.family, census.counts, last)


def _values(family: Family, n: int, own: str) -> str:
    best = "no formula for the best set, " if (most := family.growth(n)) is None else f"best set {most:,}, "
    sauer = f"Sauer {family.sauer(n):,}, " if family.dimension else ""
    return f"n = {n}: {own}{best}{sauer}2ⁿ = {2**n:,}"


def _paint(canvas: Canvas, family: Family, counts: tuple[int, ...], last: int) -> None:
    n, sizes = len(counts) - 1, range(1, last + 1)
    curves: list[tuple[str, Callable[[int], int | None], Role, Dash]] = [("2ⁿ", lambda n: 1 << n, "neutral", "solid")]
    if family.size and family.size < 2**last:
        curves.append(("|H|", lambda n: family.size, "muted", "dotted"))
    if family.growth(last):
        curves.append(("best set", family.growth, "ink", "solid"))
    if family.dimension:
        curves.append(("Sauer", family.sauer, "bound", "dashed"))
    for _, count, role, dash in curves:
        canvas.line(sizes, [count(size) or 0 for size in sizes], role, 2.4, dash)
    name_ends(canvas, [End(count(last) or 1, name, role) for name, count, role, _ in curves])
    if n:
        canvas.dots(range(1, n), counts[1:n], "hypothesis", 7)
        canvas.dots(n, counts[n], "hypothesis", 15, "diamond", "ink")
        canvas.label(n, counts[n], "this set", "hypothesis", gap=12)
    canvas.region(Spot("growth", lambda x, y: _tip(family, counts, max(1, min(last, round(x)))), tab=False))


def _tip(family: Family, counts: tuple[int, ...], n: int) -> str:
    return _values(family, n, f"your first {n} points {counts[n]:,}, " if n < len(counts) else "")
