"""Exercises on shattering and the VC dimension."""

import math
from collections.abc import Sequence
from operator import itemgetter
from random import Random

import numpy as np

from shatterlab.engine.exercises.answers import LabelingAnswer, NumberAnswer, PointsAnswer, SubsetAnswer
from shatterlab.engine.exercises.figure import ExerciseFigure, Place, marks, written
from shatterlab.engine.exercises.problem import Problem, kind, shuffled, solved, spread_out
from shatterlab.engine.families.dimension import exactly
from shatterlab.engine.labs.shattering.labeling_table import LabelingTable
from shatterlab.engine.labs.shattering.scene import ShatteringScene
from shatterlab.engine.text.words import listed, subscript
from shatterlab.engine.theory import bounds

_PLANAR = {
    "half-planes": "half-planes",
    "rectangles": "axis-aligned rectangles",
    "discs": "discs",
}
_GRID = -4, 4


def _labeling_table(family: str, places: Sequence[Place]) -> LabelingTable:
    scene = ShatteringScene.parse({"family": family, "points": places})
    return LabelingTable.of(scene.hypotheses, scene.sample)


def _labels(labelings: LabelingTable, mask: int) -> list[int]:
    return [1 if sign == "+" else -1 for sign in labelings.written(mask)]


def _why_not(labelings: LabelingTable, mask: int) -> str:
    certificate = labelings.verdicts_on([mask])[mask].certificate
    assert certificate
    return f"{labelings.written(mask).replace('-', '−')} is impossible: {certificate.claim}."


def _clear_cut(places: Sequence[Place]) -> bool:
    """No three points are nearly in line, nor four nearly on a circle, so that the eye can tell."""
    for skipped in range(len(places)):
        (ax, ay), (bx, by), (cx, cy), *_ = (*places[:skipped], *places[skipped + 1 :])
        if abs((bx - ax) * (cy - ay) - (by - ay) * (cx - ax)) < 6:
            return False
    return bool(abs(np.linalg.det([[x * x + y * y, x, y, 1] for x, y in places])) > 250)


def _is_shattered(family: str, places: Sequence[Place]) -> bool:
    """Quicker than a table of labelings, for points in different rows and columns: three, or four for rectangles."""
    if family == "rectangles":
        outermost = {end(places, key=itemgetter(axis)) for end in (min, max) for axis in (0, 1)}
        return len(outermost) == len(places)
    (ax, ay), (bx, by), (cx, cy) = places
    return (bx - ax) * (cy - ay) != (by - ay) * (cx - ax)


@kind("Count the labelings")
def count_labelings(rng: Random) -> Problem | None:
    family, places = rng.choice([*_PLANAR, "rectangles"]), spread_out(rng, 4, *_GRID)
    if not _clear_cut(places):
        return None
    labelings = _labeling_table(family, places)
    impossible = labelings.impossible.tolist()
    common_errors = {
        len(impossible): "That is how many are impossible.",
        16: "That would shatter them. Look for a point that the others trap.",
    }
    return Problem(
        f"How many of the 16 labelings of these points can {_PLANAR[family]} realise? The points inside are +, "
        "and there may be none.",
        {"family": family, "points": [list(place) for place in places]},
        NumberAnswer(labelings.count, common_errors=common_errors),
        "It is quicker to count the impossible ones. Which points cannot be held without holding another?",
        [
            *([_why_not(labelings, mask) for mask in impossible] or ["Every subset can be held alone."]),
            f"That leaves 16 − {len(impossible)} = {labelings.count}.",
        ],
        {"lab": "shattering", "family": family, "points": places},
        ExerciseFigure(_GRID, _GRID, marks(places)),
        standard=family == "rectangles" and bool(impossible),  # one class, and something to find
    )


@kind("Place a shattered set", several_answers=True)
def place_shattered(rng: Random) -> Problem | None:
    family, n = rng.choice([("rectangles", 4), ("rectangles", 4), ("rectangles", 3), ("discs", 3), ("half-planes", 3)])
    fixed, *rest = places = rng.sample(spread_out(rng, n, *_GRID), n)
    if not _is_shattered(family, places):
        return None
    start = [(fixed[0] + (-step if fixed[0] > 0 else step), fixed[1]) for step in range(1, n)]

    def check(given: Sequence[Place]) -> str | None:
        labelings = _labeling_table(family, [fixed, *given])
        return None if labelings.shattered else _why_not(labelings, labelings.featured)

    idea = "Each point must be the only one furthest out in some direction: left, right, up or down."
    if family != "rectangles":
        idea = "Three points will do, as long as they are not in line."
    return Problem(
        f"Add points to A so that {_PLANAR[family]} shatter the set of {n}.",
        {"family": family, "n": n, "fixed": fixed},
        PointsAnswer(rest, start, check),
        "Every subset must be held by a hypothesis that holds none of the other points.",
        [idea, f"One way is to add {listed(list(map(written, rest)))}. All {2**n} labelings are then realised."],
        {"lab": "shattering", "family": family, "points": places},
        ExerciseFigure(_GRID, _GRID, marks([fixed])),
        unlike="The lab shows one set that works. Drag its points to try yours.",
        standard=n == 4,  # almost any three points will do
    )


@kind("Defeat the class", several_answers=True)
def impossible_labeling(rng: Random) -> Problem | None:
    family, places = rng.choice(list(_PLANAR)), spread_out(rng, 4, *_GRID)
    if not _clear_cut(places) or (labelings := _labeling_table(family, places)).shattered:
        return None

    def check(labels: Sequence[int]) -> str | None:
        mask = sum(1 << place for place, label in enumerate(labels) if label > 0)
        if mask in labelings.impossible:
            return None
        return f"One of the {_PLANAR[family]} does hold just the points that you marked +."

    return Problem(
        f"Give a labeling of these points that {_PLANAR[family]} cannot realise. The points inside are +.",
        {"family": family, "points": [list(place) for place in places]},
        LabelingAnswer(_labels(labelings, labelings.featured), check),
        "Look for a point that the others trap, or for two pairs that cross.",
        [_why_not(labelings, mask) for mask in dict.fromkeys([labelings.featured, *labelings.impossible.tolist()])],
        {"lab": "shattering", "family": family, "points": places},
        ExerciseFigure(_GRID, _GRID, marks(places)),
        standard=family == "half-planes",  # one class, with two right answers
    )


@kind("Some set, or every set?")
def vc_claim(rng: Random) -> Problem:
    d, upper = rng.randint(2, 9), rng.random() < 0.5
    some, every = f"Some set of {d} points is shattered.", f"Every set of {d} points is shattered."
    one_fails, all_fail = f"Some set of {d + 1} points is not shattered.", f"No set of {d + 1} points is shattered."
    other_half = f"That shows that it is at {'least' if upper else 'most'} {d}."
    return Problem(
        f"Which of these says exactly that a class has a VC dimension of at {'most' if upper else 'least'} {d}?",
        {"d": d, "claim": "at most" if upper else "at least"},
        shuffled(
            rng,
            (some, other_half if upper else None),
            (all_fail, None if upper else other_half),
            (every, other_half if upper else "That says “every set”, and is too much. One shattered set is enough."),
            (one_fails, "That says “some set”. One set that fails shows nothing: another might be shattered."),
        ),
        "The dimension is the size of the largest set that is shattered.",
        [
            f"At least {d}: one shattered set of {d} points is enough.",
            f"At most {d}: every set of {d + 1} points must fail.",
        ],
        {"lab": "shattering", "family": "rectangles", "mode": "why"},
        unlike="The lab shows both halves of the argument for rectangles.",
    )


@kind("Sauer's bound")
def sauer_bound(rng: Random) -> Problem:
    d = rng.randint(2, 4)
    n = rng.randint(d + 2, 12)
    terms, most = [math.comb(n, size) for size in range(d + 1)], exactly(d).sauer(n)
    family = ["intervals", "half-planes", "rectangles"][d - 2]
    places = [place[: 1 + (d > 2)] for place in spread_out(rng, n, -6, 6)]
    common_errors = {
        most - 1: "That leaves out the term for no points, which is 1.",
        terms[-1]: "That is only the last term of the sum.",
        2**n: "That is every labeling, which would shatter them.",
    }
    return Problem(
        f"A class has VC dimension {d}. By Sauer's lemma, at most how many labelings can it give to {n} points?",
        {"d": d, "n": n},
        NumberAnswer(most, common_errors=common_errors),
        f"Count the subsets of at most {d} of the points.",
        [f"The bound is the sum of C({n}, i) for i from 0 to {d}.", f"{' + '.join(map(str, terms))} = {most}."],
        {"lab": "shattering", "family": family, "points": places, "chart": "growth"},
        standard=d == 3,  # as many terms
    )


@kind("Shift a column")
def shift_column(rng: Random) -> Problem | None:
    rows = [f"{bits:04b}".replace("1", "+").replace("0", "-") for bits in rng.sample(range(16), 7)]
    names = [f"h{subscript(number)}" for number in range(1, len(rows) + 1)]
    name_of = dict(zip(rows, names, strict=True))
    shifted = {name_of[row]: "-" + row[1:] for row in rows if row[0] == "+"}
    blockers = {name: name_of[row] for name, row in shifted.items() if row in name_of}
    if len(shifted) != 4 or not blockers:
        return None
    scene = {"lab": "shattering", "table": rows, "mode": "shifting"}
    after = solved(scene).written(1)
    moved = frozenset(name_of[row] for row in rows if row not in after)

    def check(given: frozenset[str]) -> str | None:
        if not (extra := sorted(given - moved)):
            return None if given == moved else "Another row can lose its + at A without becoming a row of the table."
        if extra[0] in blockers:
            return f"{extra[0]} would become {blockers[extra[0]]}, which is there already, so it stays."
        return f"{extra[0]} has − at A already. A shift only turns + into −."

    def outcome(name: str) -> str:
        if name in blockers:
            return f"{name} would become {blockers[name]}, so it stays."
        return f"{name} becomes {shifted[name].replace('-', '−')}, which is new."

    return Problem(
        "In the proof of Sauer's lemma, shifting a column turns each + in it into −, unless the row that would result "
        "is in the table already. Which rows change when column A is shifted?",
        {"rows": rows},
        SubsetAnswer(names, moved, check),
        "For each row with + at A, look for a row that differs from it only there.",
        [*map(outcome, shifted), "The other rows have − at A, and stay. All seven rows are still different."],
        scene,
        ExerciseFigure(table=[["row", *"ABCD"], *([name_of[row], *row.replace("-", "−")] for row in rows)]),
        position=1,
    )


@kind("A finite class's dimension")
def finite_dimension(rng: Random) -> Problem | None:
    size = rng.choice([rng.randint(20, 999), 100 * rng.randint(10, 999)])
    if size == 2 ** (d := bounds.most_vc_dimension(size)):
        return None
    common_errors = {
        d + 1: f"That is rounded up, but {d + 1} points have {2 ** (d + 1):,} labelings.",
        int(math.log(size)): r"That uses ln. Each point doubles the labelings, so it takes $\log_2$.",
    }
    return Problem(
        f"A class has $|H| = {size:,}$ hypotheses. How large can its VC dimension be at most?",
        {"hypotheses": size},
        NumberAnswer(d, common_errors=common_errors),
        "Each labeling needs a hypothesis of its own.",
        [
            "Shattering d points takes at least 2ᵈ hypotheses.",
            f"$2^{{{d}}} = {2**d:,} ≤ {size:,} < {2 ** (d + 1):,}$, so $d ≤ {d}$.",
        ],
        {"lab": "bounds", "hypotheses": size},
        standard=size >= 1000,  # the smaller powers of 2 are known by heart
    )
