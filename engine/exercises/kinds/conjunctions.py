"""Exercises on elimination."""

from fractions import Fraction
from random import Random
from typing import Any

from shatterlab.engine.exercises.answers import NumberAnswer, SubsetAnswer
from shatterlab.engine.exercises.figure import ExerciseFigure
from shatterlab.engine.exercises.problem import Problem, kind
from shatterlab.engine.labs.conjunctions.notation import conjunction, literal
from shatterlab.engine.text.words import listed
from shatterlab.engine.theory import bounds


def _scene(n: int, target: list[int], rows: list[str]) -> dict[str, Any]:
    """The lab's scene with these examples alone."""
    examples = [{"bits": row, "after": 0} for row in rows]
    return {"lab": "conjunctions", "n": n, "target": target, "m": 0, "examples": examples}


@kind("Strike out the literals")
def strike_literals(rng: Random) -> Problem | None:
    n, variables = 4, sorted(rng.sample(range(1, 5), rng.choice([1, 2])))
    target = [variable * rng.choice([1, -1]) for variable in variables]
    rows = [f"{bits:04b}" for bits in rng.sample(range(16), 4)]

    def false_in(row: str) -> set[str]:
        return {literal(-place if bit == "1" else place) for place, bit in enumerate(row, 1)}

    plus = [row for row in rows if not false_in(row) & set(map(literal, target))]
    if not 2 <= len(plus) <= 3:
        return None
    literals = [sign * variable for variable in range(1, n + 1) for sign in (1, -1)]
    names, struck = list(map(literal, literals)), frozenset[str]().union(*map(false_in, plus))
    kept = [each for each in literals if literal(each) not in struck]

    def check(given: frozenset[str]) -> str | None:
        if given == struck:
            return None
        if given == set(names) - struck:
            return "Those are the literals that stay. Strike out the ones that a positive example makes false."
        if given > struck and given - struck <= set().union(*map(false_in, rows)):
            return "A negative example strikes out nothing: it does not say which literal made it negative."
        if extra := sorted(given - struck):
            return f"{extra[0]} is true in every positive example, so it stays."
        return "A positive example makes one of the remaining literals false."

    header = [*map(literal, range(1, n + 1)), "label"]
    strikes = {row: [name for name in names if name in false_in(row)] for row in plus}
    working = [f"{row} is positive, and strikes out {listed(strikes[row])}." for row in plus]
    return Problem(
        "Elimination starts with all eight literals, and sees these examples. Which literals does it strike out?",
        {"examples": rows, "labels": [1 if row in plus else -1 for row in rows]},
        SubsetAnswer(names, struck, check, strike=True),
        "Look only at the positive examples. Each must satisfy the hypothesis.",
        [*working, f"Negative examples change nothing. What is left is {conjunction(kept)}."],
        _scene(n, target, rows),
        ExerciseFigure(table=[header, *([*row, "+" if row in plus else "−"] for row in rows)]),
        standard=len(plus) == 2,  # as many examples to work through
    )


@kind("The true error of a conjunction")
def conjunction_error(rng: Random) -> Problem:
    n, k, extra = 6, rng.randint(1, 3), rng.randint(1, 3)
    literals = [variable * rng.choice([1, -1]) for variable in rng.sample(range(1, n + 1), k + extra)]
    target, learned = sorted(literals[:k], key=abs), sorted(literals, key=abs)
    rows = [
        "".join("1" if v in literals or (-v not in literals and rest) else "0" for v in range(1, n + 1))
        for rest in (0, 1)
    ]
    scene = _scene(n, target, rows)
    mass = Fraction(1, 2**k)
    error, harms = mass - mass / 2**extra, extra * mass / 2
    common_errors = {
        error / mass: "That is its error among the positive examples. Multiply by the chance of a positive one.",
        harms: "That adds each spare literal's harm, which is only a bound: they can be false together.",
    }
    return Problem(
        f"Six bits are fair and independent. The target is {conjunction(target)}, and the hypothesis is "
        f"{conjunction(learned)}. What is its true error?",
        {"target": target, "hypothesis": learned},
        NumberAnswer(error, 0.001, common_errors),
        "It errs only where the target says + and the hypothesis says −.",
        [
            f"The target says + with chance {mass}.",
            f"The hypothesis says + with chance {mass / 2**extra}, and only where the target does.",
            f"So they differ with chance {mass} − {mass / 2**extra} = {error}.",
        ],
        scene,
        standard=k > 1 and extra > 1,  # with a single literal, a wrong method is right too
    )


@kind("Count the conjunctions")
def count_conjunctions(rng: Random) -> Problem:
    n = rng.randint(3, 9)
    size = bounds.conjunctions(n, monotone=False)
    common_errors = {
        size - 1: "That leaves out “always false”, which x₁ ∧ ¬x₁ makes.",
        4**n: "That counts sets of literals. All that hold a variable and its negation are one function.",
        2**n: "That counts the monotone ones. A variable can also be negated.",
    }
    return Problem(
        f"A conjunction may use any of {n} variables and their negations. How many different functions do they make, "
        "with “always true” and “always false”?",
        {"n": n},
        NumberAnswer(size, common_errors=common_errors),
        "What can a conjunction do with one variable?",
        [
            f"Each variable is there, negated or absent: $3^{{{n}}} = {size - 1:,}$ functions.",
            f"“Always false” makes {size:,}.",
        ],
        {"lab": "bounds", "hypotheses": size},
    )
