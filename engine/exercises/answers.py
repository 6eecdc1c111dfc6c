"""The forms that an answer takes. Each is given as text, also when it is done in the picture."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from string import ascii_lowercase
from typing import Any, NamedTuple

from shatterlab.engine.scene import Refusal, quote
from shatterlab.engine.text import words
from shatterlab.engine.text.arithmetic import read_number, reading
from shatterlab.engine.text.formula_text import with_formulas

from .figure import GridStump, Mark, Place, signs, written

LONGEST = 400  # characters
_MINUS_SIGNS = str.maketrans("−–", "--")
_WRONG = "That is not it."


class Marking(NamedTuple):
    right: bool
    feedback: str


class Answer(ABC):
    """The form in which a problem is answered, with what is right."""

    @property
    @abstractmethod
    def form(self) -> str:
        """How to give it, in a sentence that also serves on paper."""

    @property
    @abstractmethod
    def key(self) -> str:
        """A right answer, as it could be typed."""

    @abstractmethod
    def fault(self, text: str) -> str | None:
        """Why an answer is wrong, or None if it is right. Text that is no answer at all is refused."""

    @property
    def printed_key(self) -> str:
        """With minus signs, since a PDF reader drops a hyphen at the end of a line."""
        return self.key.replace("-", "−")

    @property
    def value(self) -> object:
        """The key, for JSON."""
        return self.key

    @property
    def hides_a_common_error(self) -> bool:
        """Whether a common error comes so near that the rounding allowed could hide it."""
        return False

    def reading(self, text: str) -> str:
        """The value of typed arithmetic, to be shown back. Nothing where the text speaks for itself."""
        return ""

    def judge(self, text: str) -> Marking:
        if len(text) > LONGEST:
            raise Refusal(f"an answer has at most {LONGEST} characters")
        fault = self.fault(text)
        feedback = with_formulas(fault or "Right.")  # a fault never quotes what was typed
        if value := self.reading(text):
            feedback += f" (Read as {value}.)"
        return Marking(fault is None, feedback)


def plain(text: str) -> str:
    """One spelling for x₁, a minus sign and capitals. Not for numbers: it would make 42 of 4²."""
    return unicodedata.normalize("NFKC", text).translate(_MINUS_SIGNS).casefold().strip()


@dataclass(frozen=True)
class NumberAnswer(Answer):
    """With no `within`, a whole number. `common_errors` explains each wrong value that is often given."""

    right: float | Fraction
    within: float = 0
    common_errors: Mapping[Any, str] = field(default_factory=dict)  # by float or Fraction

    @property
    def form(self) -> str:
        return f"Give it to within {words.decimal(self.within)}." if self.within else "Give a whole number."

    @property
    def key(self) -> str:
        return str(self.right) if isinstance(self.right, int | Fraction) else f"{self.right:.4g}"

    @property
    def value(self) -> object:
        return self.right if isinstance(self.right, int) else float(self.right)

    @property
    def hides_a_common_error(self) -> bool:
        return any(1e-9 < abs(float(wrong_value - self.right)) <= 2 * self.within for wrong_value in self.common_errors)

    def read(self, text: str) -> Fraction:
        return read_number(text, thousands=not self.within or abs(float(self.right)) >= 100)

    def reading(self, text: str) -> str:
        return reading(text, self.read(text))

    def accepts(self, given: Fraction) -> bool:
        return self._near(given, self.right)

    def fault(self, text: str) -> str | None:
        if self.accepts(given := self.read(text)):
            return None
        if self.within and "%" not in text and self.accepts(given / 100):
            return "That is the percentage. Add the sign %, or give it as a share."
        if not self.within and given.denominator > 1 and abs(given - Fraction(self.right)) < 1:
            return "It must be a whole number. Which way does it round?"
        return next((why for value, why in self.common_errors.items() if self._near(given, value)), _WRONG)

    def _near(self, given: Fraction, value: float | Fraction) -> bool:
        return abs(given - Fraction(value)) <= self.within * (1 + 1e-9)


@dataclass(frozen=True)
class NumberListAnswer(Answer):
    right: Sequence[Fraction]
    names: Sequence[str]
    within: float = 0.005
    common_errors: Mapping[Any, str] = field(default_factory=dict)  # by a tuple of the numbers

    @property
    def form(self) -> str:
        tolerance = f", each to within {words.decimal(self.within)}" if self.within else ""
        return f"Give {words.listed(self.names)}{tolerance}."

    @property
    def key(self) -> str:
        return "; ".join(map(str, self.right))

    @property
    def value(self) -> object:
        return [float(value) for value in self.right]

    @property
    def hides_a_common_error(self) -> bool:
        gaps = (
            max(abs(mine - right) for mine, right in zip(wrong_value, self.right, strict=True))
            for wrong_value in self.common_errors
        )
        return any(1e-9 < gap <= 2 * self.within for gap in gaps)

    def read(self, text: str) -> list[Fraction]:
        typed = re.sub(r"[^\s,;=(\[]+\s*=\s*", "", text.strip())  # w = (1, 2), or A = 1, B = 2
        typed = re.sub(r"\s*([/*^])\s*|\s+(%)", r"\1\2", typed)
        if bracketed := re.fullmatch(r"[(\[]((?:[^()]|\([^()]*\))*)[)\]]", typed):
            typed = bracketed[1]
        ways = typed.split(";"), *(re.split(apart, typed.strip(" ;,")) for apart in (";", r",\s+", r",?\s+", ","))
        if (cells := next((cells for cells in ways if len(cells) == len(self.right)), None)) is None:
            raise Refusal(f"give {len(self.right)} numbers, with a space or a semicolon between them")
        if empty := [name for name, cell in zip(self.names, cells, strict=True) if not cell.strip()]:
            raise Refusal(f"give {words.listed(empty)} too")
        return list(map(read_number, cells))

    def reading(self, text: str) -> str:
        if not re.search(r"[^-−\d\s.;]", text):
            return ""
        return "; ".join(words.decimal(float(value), 4) for value in self.read(text))

    def fault(self, text: str) -> str | None:
        given = self.read(text)

        def off(values: Sequence[float | Fraction]) -> list[str]:
            pairs = zip(self.names, given, values, strict=True)
            return [name for name, mine, value in pairs if abs(mine - Fraction(value)) > self.within * (1 + 1e-9)]

        if not (wrong := off(self.right)):
            return None
        known_causes = (why for values, why in self.common_errors.items() if not off(values))
        return next(known_causes, f"Look again at {words.listed(wrong)}.")


@dataclass(frozen=True)
class ChoiceAnswer(Answer):
    options: Sequence[tuple[str, str | None]]  # each with why it is wrong, or None
    form = "Choose one."

    @property
    def key(self) -> str:
        return next(letter for letter, (_, why) in zip(ascii_lowercase, self.options, strict=False) if why is None)

    @property
    def lettered(self) -> list[str]:
        return [f"({letter}) {option}" for letter, (option, _) in zip(ascii_lowercase, self.options, strict=False)]

    def fault(self, text: str) -> str | None:
        for letter, (option, why) in zip(ascii_lowercase, self.options, strict=False):
            if plain(text).strip("().") in (letter, plain(option).strip("().")):
                return why
        raise Refusal(f"{quote(text)} is none of the choices; type a letter from a to {letter}")


@dataclass(frozen=True)
class PointsAnswer(Answer):
    """Points that are dragged to whole places of the grid. As a `box`, two opposite corners."""

    right: Sequence[Place]
    start: Sequence[Place]
    check: Callable[[Sequence[Place]], str | None]
    box: bool = False

    @property
    def form(self) -> str:
        return (
            "Give two opposite corners." if self.box else f"Place {words.count(len(self.right), 'point')} on the grid."
        )

    @property
    def key(self) -> str:
        return self.write(self.right)

    @staticmethod
    def write(places: Sequence[Place]) -> str:
        return " ".join(map(written, places))

    def read(self, text: str) -> list[Place]:
        """(8, 2) and (1, 5), perhaps with names: B = (3, 3)."""
        unnamed = re.sub(r"(?i)\band\b|&|\b[a-z]\s*[=:]?\s*(?=[(\[])", " ", text)
        numbers = [read_number(cell) for cell in re.findall(r"[^\s,;()\[\]{}]+", unnamed.removesuffix("."))]
        if len(numbers) != 2 * len(self.right) or any(each.denominator > 1 or abs(each) > 9999 for each in numbers):
            raise Refusal(f"give {words.count(len(self.right), 'point')} with whole coordinates, each such as (1, -2)")
        return list(zip(map(int, numbers[::2]), map(int, numbers[1::2]), strict=True))

    def fault(self, text: str) -> str | None:
        return self.check(self.read(text))


@dataclass(frozen=True)
class LabelingAnswer(Answer):
    """A sign for each of the figure's marks, which a click turns."""

    right: Sequence[int]
    check: Callable[[Sequence[int]], str | None]
    form = "Mark each point + or −."

    @property
    def key(self) -> str:
        return signs(self.right)

    def read(self, text: str) -> list[int]:
        """+-+, or +1 -1 +1."""
        typed = re.sub(r"([-+]?)(?<!\d)1(?!\d)", lambda label: label[1] or "+", plain(text))
        typed = re.sub(r"[\s,;()\[\]]", "", typed)
        if not re.fullmatch(rf"[-+?]{{{len(self.right)}}}", typed):
            raise Refusal(f"give + or - for each of the {len(self.right)} points, in the order of their letters")
        return [{"+": 1, "-": -1, "?": 0}[sign] for sign in typed]

    def fault(self, text: str) -> str | None:
        if not all(labels := self.read(text)):
            raise Refusal("every point needs a label")
        return self.check(labels)


@dataclass(frozen=True)
class SubsetAnswer(Answer):
    """Some of a list of names. A name that is no mark of the figure gets a button of its own."""

    names: Sequence[str]
    right: frozenset[str]
    check: Callable[[frozenset[str]], str | None]
    strike: bool = False  # they are struck out, not ringed
    marks: Sequence[Mark] = ()  # points of the plane, which may be given by their coordinates too

    @property
    def form(self) -> str:
        return "Strike them out." if self.strike else "Ring them."

    @property
    def key(self) -> str:
        return self.write(self.right)

    def write(self, picked: frozenset[str]) -> str:
        return " ".join(name for name in self.names if name in picked) or "none"

    def read(self, text: str) -> frozenset[str]:
        known = {plain(name): name for name in self.names}
        if self.marks:
            text = re.sub(r"(?:\b([A-Za-z])\s*=\s*)?\(([^(),]+),([^(),]+)\)", self._name_of_point, text)
        typed = re.sub(r"(not\s*|[-!~]|¬\s+)", "¬", plain(text))
        tokens = [token for token in re.split(r"[\s,;{}]+", typed) if token not in ("", "none", "and")]
        tokens = [part for token in tokens for part in ([token] if token in known or not token.isalpha() else token)]
        if not text.strip() or any(token not in known for token in tokens):
            raise Refusal(f"name some of {', '.join(self.names)}, or type none")
        return frozenset(known[token] for token in tokens)

    def _name_of_point(self, match: re.Match[str]) -> str:
        """For (8, 2), or B = (8, 2)."""
        place = float(read_number(match[2])), float(read_number(match[3]))
        for mark in self.marks:
            if (mark.x, mark.y) == place and (match[1] or mark.name).upper() == mark.name:
                return f" {mark.name} "
        raise Refusal(f"{match[0]} is not one of the points")

    def fault(self, text: str) -> str | None:
        return self.check(self.read(text))


@dataclass(frozen=True)
class StumpAnswer(Answer):
    """A stump that is dragged across the picture."""

    right: GridStump
    start: GridStump
    check: Callable[[GridStump], str | None]
    form = "Give the side that it calls +, in the form x₁ > … or x₂ < …."

    @property
    def key(self) -> str:
        return str(self.right)

    @property
    def value(self) -> object:
        return self.right.written("xy")  # as programs have read it since 0.2.0

    def read(self, text: str) -> GridStump:
        if not (match := re.fullmatch(r"(x_?[12₁₂]|[xy])\s*([<>≤≥]=?)([^<>≤≥=]+)", text.strip().lower())):
            raise Refusal(f"{quote(text)} is not a stump; type the side that it calls +, such as x1 > 2.5")
        threshold, above = read_number(match[3]), 1 if match[2][0] in ">≥" else -1
        if threshold.denominator == 1:  # the points are at whole places, so the cut is on one side of them
            threshold += Fraction(-above if match[2] not in "<>" else above, 2)
        return GridStump(1 if match[1][-1] in "y2₂" else 0, float(threshold), above)

    def fault(self, text: str) -> str | None:
        return self.check(self.read(text))
