"""The lab's sentences and formulas. One set can show that the dimension is large, but never that it is small."""

import math
from collections.abc import Sequence

from shatterlab.engine.families.dimension import Dimension, DimensionSearch
from shatterlab.engine.families.family import Layout
from shatterlab.engine.families.points import name, names
from shatterlab.engine.families.shapes import Instance
from shatterlab.engine.families.typed import Typed
from shatterlab.engine.lab import Caption
from shatterlab.engine.rules import writing
from shatterlab.engine.rules.rule import Rule
from shatterlab.engine.text import words

from .labeling_table import LabelingTable, Verdict

# One labeling


CHECKING = "Checking…"


def headline(verdict: Verdict) -> str:
    if verdict.certificate:
        return f"Impossible: {verdict.certificate.claim}"
    return "Realisable" if verdict.witness else "Undecided"


def detail(verdict: Verdict) -> str:
    if verdict.certificate:
        return verdict.certificate.reason
    if verdict.witness:
        return f"One hypothesis that does it: {verdict.witness}."
    return "Within its budget, the solver found neither parameters that fit nor a proof that there are none."


def note(verdict: Verdict) -> str:
    """The detail, for a stage that lists a rule's parameters itself."""
    listed = isinstance(verdict.witness, Instance) and verdict.witness.checked and verdict.witness.values
    return "These parameters fit, as checked in exact fractions." if listed else detail(verdict)


def sentence(verdict: Verdict) -> str:
    conditions = verdict.certificate.conditions if verdict.certificate else ()
    listed = "; ".join(f"{name(i)}: {text}" for i, text in conditions)
    return f"{headline(verdict)}. {detail(verdict)} {listed}".strip()


def signs(labelings: LabelingTable, mask: int) -> str:
    return " ".join(labelings.written(mask)).replace("-", "−")


# A typed rule


def reading(rule: Rule) -> str:
    letters = words.listed([writing.letter(each) for each in rule.parameters])
    text = f"Read as  {writing.plain(rule.tree)}"
    return f"{text},  for any real {letters}" if letters else text


def _typeset(rule: Rule) -> tuple[str, ...]:
    return rf"h({'x, y' if rule.planar else 'x'}) = {{+}} \iff", *writing.tex_parts(rule.tree)


# All the labelings


def exploring(labelings: LabelingTable, dimension: Dimension, searching: bool, mask: int) -> Caption:
    family, points = labelings.family, "this point" if len(labelings.points) == 1 else "these points"
    return Caption(
        f"Can {family.plural} realise every labeling of {points}?",
        _is_it_shattered(labelings, dimension, searching),
        _typeset(family.rule) if isinstance(family, Typed) else _count_formula(labelings, dimension),
        f"Labeling {labelings.number(mask):,} of {labelings.total:,}",
    )


def _is_it_shattered(labelings: LabelingTable, dimension: Dimension, searching: bool) -> str:
    d, n = dimension.exact, len(labelings.points)
    counted = f"{labelings.count:,} of {labelings.total:,} labelings"
    if n == 0:
        return "There are no points yet. The empty set has one labeling, and every class shatters it."
    if labelings.realisability.progress < 1:
        return f"Still checking: {counted} have been realised so far."
    if labelings.shattered:
        found = f"Yes: all {labelings.total:,} labelings can be realised. This set is shattered"
        found += f", so the VC dimension is at least {n}."
        if dimension.infinite:
            return f"{found} In fact it is infinite."
        return f"{found} No set of {n + 1} is, so it is exactly {d}." if n == d else found
    overall = f"The VC dimension is {_so_far(dimension, searching)}."
    if labelings.undecided:
        verdict = "No" if len(labelings.impossible) else "Not settled"
        return f"{verdict}: {counted} can be realised, and {labelings.undecided:,} more are undecided. {overall}"
    found = f"No: {counted} can be realised. This set is not shattered"
    if not dimension.known:
        return f"{found}. {overall}"
    if dimension.reaches(n):
        return f"{found}, but another set of {n} is: the VC dimension is still {_so_far(dimension, searching)}."
    return f"{found}, and provably no set of {dimension.at_least + 1} is: the VC dimension is {d}."


def _so_far(dimension: Dimension, searching: bool) -> str:
    d = dimension.at_least
    if dimension.known:
        return "infinite" if dimension.infinite else str(d)
    return f"at least {d}; {d + 1} is {'being tried' if searching else 'not settled'}"


def wall_key(labelings: LabelingTable) -> str:
    unsettled = " ?: undecided." if labelings.undecided and labelings.realisability.progress == 1 else ""
    return f"Green: a hypothesis that fits. ×: none does.{unsettled}"


def realisable_count(labelings: LabelingTable) -> str:
    counted = f"{labelings.count:,} of {labelings.total:,}"
    return f"{counted}, {labelings.undecided:,} undecided" if labelings.undecided else f"{counted} realisable"


def _count_formula(labelings: LabelingTable, dimension: Dimension) -> tuple[str, ...]:
    d, size, n = dimension.at_most, labelings.family.size, len(labelings.points)
    count = rf"\text{{labelings}} = {words.tex(labelings.count, 9)}"
    whole = rf"2^{{{n}}} = {words.tex(labelings.total, 9)}"
    if d is None or n <= d:
        parts = [count, f"= 2^{{{n}}}" if labelings.shattered else f"< {whole}"]
    else:
        terms = rf"\sum_{{i \le {d}}} \binom{{{n}}}{{i}}"
        if d <= 3 and not size:
            terms = " + ".join(rf"\binom{{{n}}}{{{i}}}" for i in range(d + 1))
        parts = [count, rf"\le {terms} = {words.tex(dimension.sauer(n), 9)}", f"< {whole}"]
    if size:
        bits = rf"\log_2 {words.tex(size, 9)} = {words.tex(math.log2(size))}"
        parts.append(rf"\qquad d = {d} \le \log_2 |H| = {bits}")
    return tuple(parts)


def findings(labelings: LabelingTable, labelled: LabelingTable, mask: int) -> list[str]:
    lines = []
    if labelings.points:
        lines.append(f"The labeling {labelled.written(mask)}. {sentence(labelled.verdicts[mask])}")
        lines.append(f"Largest shattered subset: {names(labelings.largest_shattered) or 'the empty set'}.")
    if size := labelings.family.size:
        lines.append(f"|H| = {size:,}, so d ≤ log₂|H| = {words.decimal(math.log2(size))}.")
    if missing := [labelings.written(mask) for mask in labelings.impossible[:16].tolist()]:
        more = len(labelings.impossible) - len(missing)
        lines.append(f"Impossible: {' '.join(missing)}" + (f" and {more:,} more" if more else ""))
    return lines


def subset(ringed: Sequence[int]) -> str:
    members = names(ringed) if len(ringed) < 5 else f"{len(ringed)} points"
    return f"Largest shattered subset: {members}" if ringed else "Only the empty set is shattered"


def growth(labelings: LabelingTable, dimension: Dimension, n: int) -> str:
    counts = []
    if n < len(labelings.counts):
        whose = "this set" if n == len(labelings.points) else f"your first {n}"
        counts.append(f"{whose} {'at least ' if labelings.undecided else ''}{labelings.counts[n]:,}")
    most = labelings.family.growth(n)
    if n < len(labelings.counts) and labelings.counts[n] == dimension.sauer(n):
        most = labelings.counts[n]  # no set can do better
    if most is not None:
        counts.append(f"growth function {most:,}")
    if dimension.at_most is not None:
        counts.append(f"Sauer's bound {dimension.sauer(n):,}")
    heading = f"{words.count(2**n, 'labeling')} of {words.count(n, 'point')}"
    unbroken = ", ".join(each.replace(" ", "\N{NO-BREAK SPACE}") for each in counts)
    return f"{heading}: {unbroken}" if counts else heading


# The proof of the dimension


def proving(example: LabelingTable, step: int) -> Caption:
    family = example.family
    if (d := family.dimension.exact) is None:
        answer = "The VC dimension is infinite: for every n, some set of n points is shattered."
        formula: tuple[str, ...] = (r"(\forall n \; \exists S,\, |S| = n : \text{shattered})", r"\implies d = \infty")
    else:
        answer = (
            f"The VC dimension is {d}. One shattered set shows d ≥ {d}; only an argument about every set shows d ≤ {d}."
        )
        formula = _both_halves(d, d)
    steps = example.total
    place = f"Part 1: labeling {step + 1:,} of {steps:,}" if step < steps else "Part 2: the argument"
    return Caption(f"What is the VC dimension of {family.plural}, and why?", answer, formula, place)


def _both_halves(low: int, high: int) -> tuple[str, str]:
    """Without its brackets, the second would say that any one set that fails bounds d."""
    return (
        rf"(\exists S,\, |S| = {low} : \text{{shattered}}) \implies d \ge {low}",
        rf"\qquad (\forall S,\, |S| = {high + 1} : \text{{not shattered}}) \implies d \le {high}",
    )


def proof_headings(example: LabelingTable) -> tuple[str, str]:
    d, n = example.family.dimension.exact, len(example.points)
    second = f"No set of {d + 1} points is shattered" if d else "The same works for any number of points"
    return f"1. Some set of {words.count(n, 'point')} is shattered", f"2. {second}"


def on_the_example(example: LabelingTable, mask: int) -> str:
    return f"On the shattered set: labeling {example.number(mask):,} of {example.total:,}"


def coordinates(points: Layout) -> str:
    return "; ".join(", ".join(f"{float(x):.15g}" for x in point) for point in points)


# The search for the dimension


def searching_dimension(labelings: LabelingTable, search: DimensionSearch, step: int) -> Caption:
    dimension, low = search.dimension, len(search.sets)
    answer = f"The VC dimension is {_so_far(dimension, not search.finished)}."
    if dimension.known:
        answer += f" Some set of {words.count(low, 'point')} is shattered, and no set of {low + 1} is"
        answer += f": proved by {search.method}."
    elif search.finished and search.at_most is not None:
        answer += f" It is at most {search.at_most:,}, by {search.method}."
    formula: tuple[str, ...] = _both_halves(low, low if search.at_most is None else search.at_most)
    if size := labelings.family.size:
        formula = (rf"d = {low} \le \log_2 |H| = \log_2 {words.tex(size, 9)} = {words.tex(math.log2(size))}",)
    place = f"Sets of {words.count(step, 'point')}" if step else "Before the search"
    return Caption(f"What is the VC dimension of {labelings.family.plural}?", answer, formula, place)


def one_point_more(search: DimensionSearch) -> tuple[str, str]:
    """What is known of one point more than the largest shattered set, and how."""
    if search.dimension.known:
        return "never shattered", f"proved by {search.method}"
    return ("not settled", "none was found") if search.finished else ("searching…", "")


def upper_bound(search: DimensionSearch) -> tuple[str, str]:
    """The heading and the text of the argument."""
    beyond = len(search.sets) + 1
    if search.dimension.known or search.at_most is None:
        return f"No set of {words.count(beyond, 'point')} is shattered", search.argument
    missed = f"No shattered set of {beyond} has been found, and that proves nothing."
    return f"At most {search.at_most:,} is all that is proved", f"{missed} {search.argument}"


def search_findings(search: DimensionSearch) -> list[str]:
    sets = [f"{words.count(len(each), 'point')}, shattered: {coordinates(each)}" for each in search.sets]
    return [*sets, ". ".join(upper_bound(search))]


# Random labels


def fitting_noise(labelings: LabelingTable, step: int, steps: int) -> Caption:
    n, exact, bound = len(labelings.points), labelings.rademacher, labelings.massart
    mean = r"\hat{R} = \mathbb{E}_\sigma \max_{h \in H} \frac{1}{n} \sum_i \sigma_i h(x_i)"
    formula: tuple[str, ...] = (mean,)
    if bound is None:
        answer = "There are no points to label yet."
    else:
        massart = f"Massart's bound is {words.decimal(bound)}{', which says nothing' if bound >= 1 else ''}."
        if exact is None:
            undecided = words.count(labelings.undecided, "labeling")
            answer = f"With {undecided} undecided, the exact mean score is not known."
        else:
            score = words.decimal(float(exact))
            answer = f"The best fit's mean score is {score}: the Rademacher complexity on these points."
            formula += (f"= {words.tex(float(exact))}",)
        answer += f" {massart}"
        most = words.tex(labelings.count + labelings.undecided, 9)
        formula += (rf"\le \sqrt{{\frac{{2 \ln {most}}}{{{n}}}}} = {words.tex(bound)}",)
    question = f"How well can {labelings.family.plural} fit labels that are coin tosses?"
    return Caption(question, answer, formula, f"Draw {step} of {steps}")


def best_fit(mistakes: int, score: float, n: int) -> tuple[str, str]:
    right = n - mistakes
    return (
        f"The best fit gets {right} of {words.count(n, 'random label')} right",
        f"Its score is ({right} right − {mistakes} wrong) / {n} = {words.decimal(score)}.",
    )


# The game

JUDGING = "The program judges, and shows the answer."


def playing(labelings: LabelingTable, dimension: Dimension, turn: str, ruling: str, step: int) -> Caption:
    n = len(labelings.points)
    if turn == "place":
        answer, place = "Place your points. The program will then pick the hardest labeling.", "Place the points"
    elif turn == "fit":
        answer, place = "The program has labelled your points. Fit them, or call it impossible.", "Fit the labels"
    else:
        answer, place = f"{ruling} {_conclusion(labelings, dimension)}", ("Your attempt", "The answer")[step]
    return Caption(
        f"The VC game: can you place {words.count(n, 'point')} that {labelings.family.plural} shatter?",
        answer,
        (
            rf"d \ge {n} \iff",
            rf"\exists \text{{ {words.count(n, 'point')}}}",
            r"\quad \forall \text{ labelings} \quad \exists\, h \in H \text{ that fits}",
        ),
        place,
    )


def turns(points: int, how_to_fit: str, ruling: str = JUDGING) -> list[str]:
    placing = f"You place {words.count(points, 'point')}, and the program labels."
    return [placing, f"{how_to_fit}, or call it impossible.", ruling]


def score(right: int, wrong: int) -> str:
    return f"The VC game: {right:,} of {words.count(right + wrong, 'call')} right" if right + wrong else "The VC game"


def ruling(turn: str, right: bool | None, possible: bool | None) -> str:
    if possible is None:
        undecided = "the solver could not decide this labeling."
        return f"No ruling: {undecided}" if right is None else f"Wrong: yours does not fit, and {undecided}"
    if right:
        return "Right: your hypothesis fits." if possible else "Right: it is impossible."
    if turn == "impossible":
        return "Wrong: it can be done."
    return f"Wrong: yours does not fit, {'but another does' if possible else 'and none can'}."


def mislabelled(mistakes: Sequence[int]) -> str:
    wrong = names(mistakes) if len(mistakes) < 6 else words.count(len(mistakes), "point")
    return f"Your hypothesis mislabels {wrong}" if mistakes else "Your hypothesis labels every point correctly"


def _conclusion(labelings: LabelingTable, dimension: Dimension) -> str:
    n = len(labelings.points)
    if labelings.shattered:
        return f"Every labeling of your set can be realised, so the VC dimension is at least {n}."
    if not len(labelings.impossible):
        return "Whether this set is shattered is not settled."
    if dimension.reaches(n):
        return f"This set is not shattered, but another set of {n} is. Can you find one?"
    if not dimension.known:
        return f"This set is not shattered. The VC dimension is at least {dimension.at_least}."
    return f"This set is not shattered, and provably no set of {n} is: the VC dimension is {dimension.exact}."
