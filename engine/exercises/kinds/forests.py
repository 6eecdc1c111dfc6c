"""Exercises on bagging and forests."""

import math
from random import Random

from shatterlab.engine.exercises.answers import NumberAnswer, SubsetAnswer
from shatterlab.engine.exercises.figure import ExerciseFigure
from shatterlab.engine.exercises.problem import Problem, kind
from shatterlab.engine.learners import forest
from shatterlab.engine.text.words import decimal, listed, subscript


@kind("Who may vote out of bag?")
def out_of_bag_vote(rng: Random) -> Problem | None:
    names, row = [f"T{subscript(n)}" for n in range(1, 6)], rng.choice("ABCDE")
    bags = {name: sorted(rng.choices("ABCDE", k=5)) for name in names}
    voters = frozenset(name for name, bag in bags.items() if row not in bag)
    if not 2 <= len(voters) <= 3:
        return None

    def check(given: frozenset[str]) -> str | None:
        if given == set(names) - voters:
            return f"Those are the trees that were grown on {row}. Their vote would measure training error."
        if seen := sorted(given - voters):
            return f"{seen[0]} has seen {row}."
        return None if given == voters else f"Another tree has not seen {row} either."

    return Problem(
        f"Five trees were grown on these bootstrap samples of the points A to E. Which of them vote on {row} in "
        "the out-of-bag error?",
        {"bags": ["".join(bag) for bag in bags.values()], "row": row},
        SubsetAnswer(names, voters, check),
        "The out-of-bag error tests each point on trees to which it is new.",
        [f"{row} is missing from the samples of {listed(sorted(voters))}.", "Only those trees vote on it."],
        {"lab": "forests", "data": {"preset": "ten-points"}, "trees": 5, "chart": "bag"},
        ExerciseFigure(table=[["tree", *names], ["sample", *map("".join, bags.values())]]),
        unlike="The lab has ten points, and draws bootstrap samples of its own.",
    )


@kind("Left out of the bag")
def out_of_bag_share(rng: Random) -> Problem:
    m = rng.randint(4, 40)
    chance = forest.out_of_bag_chance(m)
    common_errors = {
        1 - chance: "That is the chance that it is in the sample.",
        1 / math.e: "That is 1/e, the limit for many points. The exact chance is a little smaller.",
        1 - 1 / m: "That is the chance that one draw misses it.",
    }
    return Problem(
        f"A bootstrap sample is drawn from {m} points. What is the exact chance that a given point is not in it?",
        {"m": m},
        NumberAnswer(chance, 0.001, common_errors),
        f"There are {m} independent draws, with replacement.",
        [
            f"One draw misses it with chance {m - 1}/{m}.",
            f"All {m} miss it with chance $({m - 1}/{m})^{{{m}}} = {decimal(chance, 4)}$.",
        ],
        {"lab": "forests", "data": {"preset": "moons", "size": m}, "chart": "share"},
    )
