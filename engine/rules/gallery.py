"""Textbook classes as rules to start from, and ways to make one class of two."""

from itertools import count
from typing import Literal

from .ambiguity import disambiguated
from .parser import parse
from .rule import read
from .tokens import tokens

Combination = Literal["either", "intersection", "union"]


GALLERY = {
    "Thresholds": "x >= a",
    "Rays either way": "s(x - a) > 0",
    "Intervals": "a <= x <= b",
    "Intervals or their outsides": "s(x - a)(x - b) >= 0",
    "Two intervals": "a <= x <= b or c <= x <= d",
    "Signs of cubics": "ax^3 + bx^2 + cx + d >= 0",
    "Circles about the origin": "x^2 + y^2 <= r",
    "Rings": "a <= x^2 + y^2 <= b",
    "Quadrants": "x >= a and y >= b",
    "Half-planes": "ax + by >= c",
    "Parabolas": "y >= ax^2 + bx + c",
    "Discs": "(x - a)^2 + (y - b)^2 <= r^2",
    "Squares": "|x - a| <= r and |y - b| <= r",
    "Axis-aligned rectangles": "a <= x <= b and c <= y <= d",
    "Conics": "ax^2 + bxy + cy^2 + dx + ey + f >= 0",
    "Wedges": "a1x + b1y >= c1 and a2x + b2y >= c2",
    "Triangles": "a1x + b1y >= c1 and a2x + b2y >= c2 and a3x + b3y >= c3",
}


def complement(rule: str) -> str:
    return f"not ({rule})"


def combined(first: str, how: Combination, second: str) -> str:
    """The second rule gets parameters of its own. In "either", one more chooses the class."""
    taken = {*read(first).parameters, *read(second).parameters}

    def fresh(letter: str) -> str:
        name = next(name for name in (f"{letter}{i}" if i > 1 else letter for i in count(1)) if name not in taken)
        taken.add(name)
        return name

    renamed = {name: fresh(name[0]) for name in read(second).parameters if name in read(first).parameters}
    for token in reversed(list(tokens(second))):
        if token.kind == "letter" and token.text in renamed:
            second = second[: token.start] + renamed[token.text] + second[token.end :]
    if how == "union":
        return disambiguated(f"{first} or {second}")
    first, second = (f"({rule})" if parse(rule).kind == "or" else rule for rule in (first, second))
    if how == "intersection":
        return disambiguated(f"{first} and {second}")
    switch = fresh("t")
    return disambiguated(f"({switch} >= 0 and {first}) or ({switch} < 0 and {second})")
