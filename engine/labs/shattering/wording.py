"""The lab's sentences and formulas. One set can show that the dimension is large, but never that it is small."""

import math
from collections.abc import Sequence

from shatterlab.engine.families.dimension import Dimension
from shatterlab.engine.families.family import Layout
from shatterlab.engine.families.points import names
from shatterlab.engine.lab import Caption
from shatterlab.engine.text import words

from .census import Census, Verdict

# One labeling


def headline(verdict: Verdict) -> str:
    return f"Impossible: {verdict.certificate.claim}" if verdict.certificate else "Realisable"


def detail(verdict: Verdict) -> str:
    return verdict.certificate.reason if verdict.certificate else f"One hypothesis that does it: {verdict.witness}."


def sentence(verdict: Verdict) -> str:
    return f"{headline(verdict)}. {detail(verdict)}"


# All the labelings


def exploring(census: Census, dimension: Dimension, mask: int) -> Caption:
    points = "this point" if len(census.points) == 1 else "these points"
    return Caption(
        f"Can {census.family.plural} produce every labeling of {points}?",
        _is_it_shattered(census, dimension),
        _counted(census, dimension),
        f"Labeling {census.number(mask):,} of {census.total:,}",
    )


def _is_it_shattered(census: Census, dimension: Dimension) -> str:
    d, n = dimension.exact, len(census.points)
    if n == 0:
        return "There are no points yet. The empty set has one labeling, and every class shatters it."
    if census.shattered:
        found = f"Yes: all {census.total:,} labelings. This set is shattered, so the VC dimension is at least {n}."
        if dimension.infinite:
            return f"{found} In fact it is infinite."
        return f"{found} No set of {n + 1} is, so it is exactly {d}." if n == d else found
    found = f"No: {census.count:,} of the {census.total:,} labelings. This set is not shattered"
    if dimension.reaches(n):
        return f"{found}, but another set of {n} is: the VC dimension is still {_size(dimension)}."
    return f"{found}, and provably no set of {dimension.at_least + 1} is: the VC dimension is {d}."


def _size(dimension: Dimension) -> str:
    return "infinite" if dimension.infinite else f"{'at least ' * (not dimension.known)}{dimension.at_least}"


def _counted(census: Census, dimension: Dimension) -> tuple[str, ...]:
    d, size, n = dimension.at_most, census.family.size, len(census.points)
    count, whole = rf"\mathrm{{labelings}} = {words.tex(census.count, 9)}", rf"2^{{{n}}} = {words.tex(census.total, 9)}"
    if d is None or n <= d:
        parts = [count, f"= 2^{{{n}}}" if census.shattered else f"< {whole}"]
    else:
        terms = rf"\sum_{{i \le {d}}} \binom{{{n}}}{{i}}"
        if d <= 3 and not size:
            terms = " + ".join(rf"\binom{{{n}}}{{{i}}}" for i in range(d + 1))
        parts = [count, rf"\le {terms} = {words.tex(dimension.sauer(n), 9)}", f"< {whole}"]
    if size:
        bits = rf"\log_2 \, {words.tex(size, 9)} = {words.tex(math.log2(size))}"
        parts.append(rf"\qquad d = {d} \le \log_2 |H| = {bits}")
    return tuple(parts)


def findings(census: Census, labelled: Census, mask: int) -> list[str]:
    lines = []
    if census.points:
        lines.append(f"The labeling {labelled.written(mask)}. {sentence(labelled.verdicts[mask])}")
        lines.append(f"Largest shattered subset: {names(census.largest_shattered) or 'the empty set'}.")
    if size := census.family.size:
        lines.append(f"|H| = {size:,}, so d ≤ log₂|H| = {words.decimal(math.log2(size))}.")
    if missing := [census.written(mask) for mask in census.impossible[:16].tolist()]:
        more = len(census.impossible) - len(missing)
        lines.append(f"Impossible: {' '.join(missing)}{f' and {more:,} more' * bool(more)}")
    return lines


def subset(ringed: Sequence[int]) -> str:
    members = names(ringed) if len(ringed) < 5 else f"{len(ringed)} points"
    return f"Largest shattered subset: {members}" if ringed else "Only the empty set is shattered"


def growth(census: Census, dimension: Dimension, n: int) -> str:
    whose = "this set" if n == len(census.points) else f"your first {n} points"
    own = f"{whose} {census.counts[n]:,}, " if n < len(census.counts) else ""
    best = "no formula for the best set, " if (most := census.family.growth(n)) is None else f"best set {most:,}, "
    sauer = f"Sauer {dimension.sauer(n):,}, " if dimension.at_most is not None else ""
    return f"n = {n}: {own}{best}{sauer}2ⁿ = {2**n:,}"


# The proof of the dimension


def proving(example: Census, step: int) -> Caption:
    family = example.family
    if (d := family.dimension.exact) is None:
        answer = "It is infinite: for every n, some set of n points is shattered."
        formula: tuple[str, ...] = (
            r"(\forall n \;\; \exists S,\, |S| = n : \mathrm{shattered})",
            r"\Rightarrow\; d = \infty",
        )
    else:
        answer = f"It is {d}. One shattered set shows d ≥ {d}; only an argument about every set shows d ≤ {d}."
        formula = _both_halves(d, d)
    steps = example.total
    place = f"Part 1: labeling {step + 1:,} of {steps:,}" if step < steps else "Part 2: the argument"
    return Caption(f"What is the VC dimension of {family.plural}, and why?", answer, formula, place)


def _both_halves(low: int, high: int) -> tuple[str, str]:
    """Without its brackets, the second would say that any one set that fails bounds d."""
    return (
        rf"(\exists S,\, |S| = {low} : \mathrm{{shattered}}) \;\Rightarrow\; d \ge {low}",
        rf"\qquad (\forall S,\, |S| = {high + 1} : \mathrm{{not\;shattered}}) \;\Rightarrow\; d \le {high}",
    )


def halves(example: Census) -> tuple[str, str]:
    d, n = example.family.dimension.exact, len(example.points)
    second = f"No set of {d + 1} points is shattered" if d else "The same works for any number of points"
    return f"1. Some set of {words.count(n, 'point')} is shattered", f"2. {second}"


def on_the_example(example: Census, mask: int) -> str:
    return f"On the shattered set: labeling {example.number(mask):,} of {example.total:,}"


def coordinates(points: Layout) -> str:
    return "; ".join(", ".join(f"{float(x):.15g}" for x in point) for point in points)


# The game

JUDGING = "The program judges, and shows the answer."


def playing(census: Census, dimension: Dimension, turn: str, ruling: str, step: int) -> Caption:
    n = len(census.points)
    if turn == "place":
        answer, place = "Place your points. The program will then pick the hardest labeling.", "Place the points"
    elif turn == "fit":
        answer, place = "The program has labelled your points. Fit them, or call it impossible.", "Fit the labels"
    else:
        answer, place = f"{ruling} {_moral(census, dimension)}", ("Your attempt", "The answer")[step]
    return Caption(
        f"The VC game: can you place {words.count(n, 'point')} that {census.family.plural} shatter?",
        answer,
        (
            rf"d \ge {n} \;\Leftrightarrow\;",
            rf"\exists\, {n} \;\mathrm{{{'point' if n == 1 else 'points'}}} ",
            r"\quad \forall\, \mathrm{labelings} \quad \exists\, h \in H \;\mathrm{that\;fits}",
        ),
        place,
    )


def turns(points: int, how_to_fit: str, ruling: str = JUDGING) -> list[str]:
    placing = f"You place {words.count(points, 'point')}, and the program labels."
    return [placing, f"{how_to_fit}, or call it impossible.", ruling]


def ruling(turn: str, right: bool, possible: bool) -> str:
    if right:
        return "Right: your hypothesis fits." if possible else "Right: it is impossible."
    if turn == "impossible":
        return "Wrong: it can be done."
    return f"Wrong: yours does not fit, {'but another does' if possible else 'and none can'}."


def standing(mistakes: Sequence[int]) -> str:
    wrong = names(mistakes) if len(mistakes) < 6 else words.count(len(mistakes), "point")
    return f"Your hypothesis mislabels {wrong}" if mistakes else "Your hypothesis labels every point rightly"


def _moral(census: Census, dimension: Dimension) -> str:
    n = len(census.points)
    if census.shattered:
        return f"Every labeling of your set can be fitted, so the VC dimension is at least {n}."
    if dimension.reaches(n):
        return f"This set is not shattered, but another set of {n} is. Can you find one?"
    return f"This set is not shattered, and provably no set of {n} is: the VC dimension is {dimension.exact}."
