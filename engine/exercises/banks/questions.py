"""A problem in a form that a course platform can mark: numbers to type, or options to choose."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from random import Random
from typing import NamedTuple

from shatterlab.engine.exercises import sheets
from shatterlab.engine.exercises.answers import (
    ChoiceAnswer,
    LabelingAnswer,
    NumberAnswer,
    NumberListAnswer,
    PointsAnswer,
    StumpAnswer,
    SubsetAnswer,
)
from shatterlab.engine.exercises.figure import ExerciseFigure, GridStump, signs
from shatterlab.engine.exercises.problem import Kind, Task
from shatterlab.engine.text import words
from shatterlab.engine.text.formula_text import with_formulas

_STUMPS_OFFERED = 6


class WrongValue(NamedTuple):
    value: float
    within: float
    feedback: str


class Blank(NamedTuple):
    """A number to type. Of its wrong values, the first that matches is named."""

    name: str
    right: float
    within: float
    wrong_values: Sequence[WrongValue]


class Option(NamedTuple):
    text: str
    right: bool
    feedback: str = ""


@dataclass(frozen=True)
class Question:
    """It has either blanks or options."""

    task: Task
    instruction: str
    blanks: Sequence[Blank] = ()
    options: Sequence[Option] = ()
    tick_all: bool = False  # every right option must be ticked; otherwise any one of them is chosen
    picture: bytes = b""  # a PNG of the figure

    @property
    def identifier(self) -> str:
        return f"{self.task.kind.name}-{self.task.seed}"

    @property
    def name(self) -> str:
        return f"{self.task.kind.name}, seed {self.task.seed}"


class Group(NamedTuple):
    """The variants of one kind, of which each student gets one."""

    kind: Kind
    marks: float
    questions: Sequence[Question]


def of_kind(kind: Kind, seed: int) -> Iterator[Question]:
    """The kind's variants, but for the few placements that have no fair options."""
    return filter(None, map(of_task, sheets.variants(kind, seed)))


def of_task(task: Task) -> Question | None:
    answer, figure = task.problem.answer, task.problem.figure or ExerciseFigure()
    rng = Random(f"options {task.kind.name} {task.seed}")
    match answer:
        case NumberAnswer():
            return Question(task, f"{answer.form} {how_to_type(answer.within)}", [_blank(answer)])
        case NumberListAnswer():
            return Question(task, f"{answer.form} {how_to_type(answer.within)}", _blanks(answer))
        case ChoiceAnswer():
            return Question(task, answer.form, options=[_option(text, fault) for text, fault in answer.options])
        case SubsetAnswer():
            return _subset(task, answer)
        case LabelingAnswer():
            return _labeling(task, answer, figure)
        case StumpAnswer():
            instruction = "Choose the side that it calls +. Just one of the best is offered."
            return Question(task, instruction, options=_stumps(answer, figure, rng))
        case PointsAnswer() if options := _placements(answer, figure, rng):
            what = "two opposite corners" if answer.box else "points" if len(answer.right) > 1 else "place"
            return Question(task, f"Choose the {what}. Just one of these options is right.", options=options)
    return None


def how_to_type(within: float) -> str:
    """Moodle reads 0,21 as 21, and takes no fraction."""
    if within:
        return "Type a decimal point, as in 0.25, and no comma, fraction or % sign."
    return "Type no comma or decimal point."


def _option(text: str, fault: str | None) -> Option:
    return Option(text, fault is None, with_formulas(fault or ""))


def _blank(answer: NumberAnswer) -> Blank:
    """The wrong values come in the order in which Practice looks for them."""
    right, within = float(answer.right), answer.within
    if within:
        wrong_values = [WrongValue(100 * right, 100 * within, "That is 100 times too large. Give no percentage.")]
    else:
        wrong_values = [WrongValue(right, 0.999999, "It must be a whole number. Which way does it round?")]
    for value, why in answer.common_errors.items():
        if abs(float(value) - right) > within:
            wrong_values.append(WrongValue(float(value), within, with_formulas(why)))
    return Blank("", right, within, wrong_values)


def _blanks(answer: NumberListAnswer) -> list[Blank]:
    blanks = []
    for place, (name, right) in enumerate(zip(answer.names, map(float, answer.right), strict=True)):
        wrong_values = [
            WrongValue(float(values[place]), answer.within, with_formulas(why))
            for values, why in answer.common_errors.items()
            if abs(values[place] - right) > answer.within
        ]
        blanks.append(Blank(name, right, answer.within, wrong_values))
    return blanks


def _subset(task: Task, answer: SubsetAnswer) -> Question:
    assert not task.kind.several_answers, "tick boxes can have only one right set"
    options = [_option(name, answer.check(answer.right | {name})) for name in answer.names]
    return Question(task, "Tick each that belongs in the answer, and no other.", options=options, tick_all=True)


def _labeling(task: Task, answer: LabelingAnswer, figure: ExerciseFigure) -> Question:
    names = [mark.name for mark in figure.marks]
    if task.kind.several_answers:
        every = product((1, -1), repeat=len(names))
        options = [_option(" ".join(signs(labels)).replace("-", "−"), answer.check(labels)) for labels in every]
        return Question(task, f"The signs are those of {words.listed(names)}, in that order.", options=options)
    options = [
        _option(name, answer.check([*answer.right[:place], 1, *answer.right[place + 1 :]]))
        for place, name in enumerate(names)
    ]
    return Question(task, "Tick each point that is +, and no other.", options=options, tick_all=True)


def _stumps(answer: StumpAnswer, figure: ExerciseFigure, rng: Random) -> list[Option]:
    """The key, and wrong stumps that also cut between the points. No cut comes twice, which would point to it."""
    options = [Option(answer.key, True)]
    columns = [mark.x for mark in figure.marks], [mark.y for mark in figure.marks]
    cuts = [(axis, place + 0.5) for axis, places in enumerate(columns) for place in sorted(places)[1:-2]]
    for axis, threshold in rng.sample(cuts, len(cuts)):
        stump = GridStump(axis, threshold, rng.choice((1, -1)))
        if stump[:2] != answer.right[:2] and (fault := answer.check(stump)):
            options.append(_option(str(stump), fault))
    return rng.sample(options[:_STUMPS_OFFERED], min(len(options), _STUMPS_OFFERED))


def _placements(answer: PointsAnswer, figure: ExerciseFigure, rng: Random) -> list[Option]:
    """The key, and the key with either or both of two coordinates moved to a near value that is wrong.

    Each value then stands in two of the four options, so comparing the options does not give the key away.
    """
    assert figure.x and figure.y
    spans, key = (figure.x, figure.y), [value for place in answer.right for value in place]

    def option(changes: dict[int, int]) -> Option:
        values = [changes.get(index, value) for index, value in enumerate(key)]
        places = list(zip(values[::2], values[1::2], strict=True))
        return _option(answer.write(places), answer.check(places))

    def wrong_value(index: int) -> int | None:
        """It lines up with another point just if the right value does."""
        axis, right = index % 2, key[index]
        taken = {(mark.x, mark.y)[axis] for mark in figure.marks}
        taken |= {key[other] for other in range(axis, len(key), 2) if other != index}
        low, high = spans[axis]
        alike = [value for value in range(low, high + 1) if value != right and (value in taken) == (right in taken)]
        alike.sort(key=lambda value: abs(value - right) + rng.random())
        return next((value for value in alike if not option({index: value}).right), None)

    changes: dict[int, int] = {}
    for index in rng.sample(range(len(key)), len(key)):
        if len(changes) < 2 and (value := wrong_value(index)) is not None:
            changes[index] = value
    if len(changes) < 2 or (both := option(changes)).right:
        return []
    options = [Option(answer.key, True), both, *(option({index: value}) for index, value in changes.items())]
    return rng.sample(options, len(options))
