"""The VC dimension of a rule: a shattered set for each n in turn, until it is proved that there is none."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import count, islice

from shatterlab.engine.lab import stream
from shatterlab.engine.rules import any_set
from shatterlab.engine.rules.labelings import LabelingSearch, coefficients
from shatterlab.engine.rules.polynomials import rank
from shatterlab.engine.rules.rule import Rule
from shatterlab.engine.rules.upper_bound import UpperBound, upper_bound
from shatterlab.engine.text import words
from shatterlab.engine.work import Work, yield_progress

from . import geometry
from .convex_sets import on_circle
from .dimension import DimensionSearch
from .family import TRIANGLE, Layout, on_line
from .intervals import Intervals
from .polygons import Polygons

BY_DUDLEY = "Dudley's theorem"
MOST_SEARCHED = 10  # points, unless Dudley's theorem tells which sets are shattered
_BUDGET = 6_000_000  # of the solver's steps, for the sets that are tried at one n
_BUDGET_WITH_EQUATIONS = 300_000  # nonlinear equations bring algebraic numbers, with which each step is far slower
_FIRST_TRIES, _MORE_TRIES = 10, 50  # sets, before the solver is asked about all of them and after
_ZOOMS = (1, 1, Fraction(1, 5), 1, Fraction(1, 2), 1, 4)  # a rule may have a size of its own, as unit discs do


def search_dimension(rule: Rule) -> Iterator[DimensionSearch]:
    """The search so far, after each short step. The last is finished."""
    bound = upper_bound(rule)
    so_far = DimensionSearch((), bound.at_most, *_theorem(bound))
    yield so_far
    for n in range(1, 1 + (bound.at_most if bound.reached else min(bound.at_most, MOST_SEARCHED))):
        search = _shattered_set(rule, bound, n, so_far.sets[-1] if so_far.sets else ())
        found = yield from yield_progress(search, lambda _: so_far)  # noqa: B023
        if found == ():
            so_far = replace(so_far, at_most=n - 1, method="the solver", argument=_by_solver(n))
        if not found:
            break
        so_far = replace(so_far, sets=(*so_far.sets, found))
    yield replace(so_far, finished=True)


def _shattered_set(rule: Rule, bound: UpperBound, n: int, smaller: Layout) -> Work[Layout | None]:
    """Empty where it is proved that there is none, and None where that is not settled."""
    budget = _BUDGET_WITH_EQUATIONS if rule.tree.has_equation and not rule.linear else _BUDGET
    spent = 0

    def first_shattered(sets: Iterator[Layout]) -> Work[Layout | None]:
        nonlocal spent
        for points in sets:
            yield
            if bound.reached and bound.inequality is not None:  # then n independent functions can take any signs
                products = [(0,) * len(rule.parameters), *rule.products]
                if rank([coefficients(rule, products, point)[bound.inequality][1:] for point in points]) == n:
                    return points
            elif spent < budget:
                search = LabelingSearch(rule, points, budget - spent)
                yield from search.until_refuted()
                spent += search.spent
                if search.possible.all():
                    return points
        return None

    candidates = _candidates(rule.planar, n, smaller)
    if found := (yield from first_shattered(islice(candidates, _FIRST_TRIES))):
        return found
    reply = yield from any_set.ask(rule, n)
    if reply.answer == "unsat":
        return ()
    found = yield from first_shattered(islice(candidates, _MORE_TRIES))
    spent = 0
    places = (0, 1, 2, 4, 12, 30) if reply.points and geometry.size(sum(reply.points, ())) < 10**17 else ()
    rounded = (tuple(tuple(round(Fraction(x), each) for x in point) for point in reply.points) for each in places)
    return found or (yield from first_shattered(rounded))


def _candidates(planar: bool, n: int, smaller: Layout) -> Iterator[Layout]:
    """The tidiest first. The same rule always gets the same ones."""
    if planar:
        yield TRIANGLE[:n] if n <= 3 else on_circle(n)
        yield (*on_circle(n - 1), (0, 0))
    else:
        yield Intervals().shattered_set(n)
        yield on_line(*(1 + i * max(1, 9 // n) for i in range(n)))
    random, reach = stream(0, "shattered sets", n), 5 if planar else 9
    for attempt in count():
        zoom, points = _ZOOMS[attempt % len(_ZOOMS)], dict.fromkeys(smaller if attempt % 3 == 2 else ())
        while len(points) < n:
            points[tuple(zoom * x for x in random.integers(-reach, reach + 1, 1 + planar).tolist())] = None
        yield tuple(sorted(points))


def _theorem(bound: UpperBound) -> tuple[str, str]:
    d = bound.at_most
    if bound.sides:
        argument = Polygons(bound.sides).argument
        return "convexity", f"The rule is an intersection of {bound.sides} half-planes. {argument}"
    if bound.inequality is None:
        return "counting", (
            "Dudley's theorem bounds the dimension of each inequality in the rule, and Sauer's bound its labelings. "
            f"Together they realise fewer than 2{words.superscript(d + 1)} labelings of any "
            f"{words.count(d + 1, 'point')}."
        )
    return BY_DUDLEY, (
        "Multiplied out, the rule is one inequality g + θ₁f₁ + θ₂f₂ + … against 0, in which only the θs depend on the "
        f"parameters. The functions f span {words.count(d, 'dimension')}, so on any {words.count(d + 1, 'point')} "
        "their values are dependent, and that forbids one labeling (Dudley's theorem)."
    )


def _by_solver(n: int) -> str:
    return (
        f"The solver was asked for {words.count(n, 'point')} anywhere, with parameters for each of the {2**n:,} "
        "labelings. It proved, in exact arithmetic, that those conditions contradict each other."
    )
