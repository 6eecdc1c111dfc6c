"""Tries a function on a task's cases, shrinks the first that it fails, and names the likely cause."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from shatterlab.engine import scenefile
from shatterlab.engine.scene import Scene, quote
from shatterlab.engine.text import words

from .task import DELTA, EPSILON, Case, CheckTask, Flaw, Malformed, Trials

Call = Callable[[dict[str, Any]], object]  # from the arguments to what the function returned; may raise a Fault


class Fault(Exception):
    """The function did not return in good order. The message says what it did instead."""


class FatalFault(Fault):
    """After this the function cannot be called again."""


@dataclass(frozen=True, eq=False)
class CheckOutcome:
    passed: bool
    message: str
    scene: Scene | None = None  # of the case that failed
    step: int | None = None  # at which to open that scene
    case: str | None = None  # the call that failed, as Python
    trials: dict[str, float] | None = None


class _Outcome(NamedTuple):
    case: Case[Any]
    flaw: Flaw | None
    answer: Any = None


class _Examiner:
    """Calls the function, and remembers its wrong answers."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self.can_call = True
        self.wrong: list[_Outcome] = []

    def examine(self, case: Case[Any]) -> _Outcome:
        try:
            returned = self._call(case.arguments)
            answer = case.read(returned)
        except Fault as fault:
            self.can_call = not isinstance(fault, FatalFault)
            return _Outcome(case, Flaw(str(fault)))
        except Malformed as wanted:
            as_python = repr(returned) if returned is None or isinstance(returned, bool) else quote(returned)
            return _Outcome(case, Flaw(f"Your function returned {as_python}, but {wanted}."))
        outcome = _Outcome(case, case.judge(answer), answer)
        if outcome.flaw:
            self.wrong.append(outcome)
        return outcome

    def examine_all(self, cases: Iterable[Case[Any]]) -> Iterator[_Outcome]:
        for case in cases:
            if not self.can_call:
                return
            yield self.examine(case)

    def shrink(self, failure: _Outcome) -> _Outcome:
        """Take away from the case for as long as it still fails."""
        while True:
            allowed = (case for case in failure.case.smaller() if case.keeps_promise())
            smaller = next((outcome for outcome in self.examine_all(allowed) if outcome.flaw), None)
            if smaller is None:
                return failure
            failure = smaller


def check(task: CheckTask, call: Call) -> CheckOutcome:
    examiner, cases = _Examiner(call), iter(task.cases())
    passed = 0
    for outcome in examiner.examine_all(cases):
        if outcome.flaw:
            return _failed(task, examiner, outcome, cases)
        passed += 1
    message = f"Your function is right on all {passed:,} cases."
    if task.trials is None:
        return CheckOutcome(True, message)
    errors = []
    for outcome in examiner.examine_all(task.trials.cases()):
        if outcome.flaw:
            return _failed(task, examiner, outcome, ())
        errors.append(task.trials.true_error(outcome.case, outcome.answer))
    return _with_trials(message, task.trials, errors)


def failed_to_load(task: CheckTask, fault: Fault) -> CheckOutcome:
    """There is no function to call, so even the first case fails."""
    return CheckOutcome(False, str(fault), scenefile.parse(next(iter(task.cases())).scene(None)))


def _failed(task: CheckTask, examiner: _Examiner, first: _Outcome, remaining: Iterable[Case[Any]]) -> CheckOutcome:
    case, flaw, answer = examiner.shrink(first)
    assert flaw
    # On a tiny case many mistakes give the same answer, so the cause is judged from all the cases.
    for _ in examiner.examine_all(remaining):
        pass
    message, wrong = flaw.sentence, examiner.wrong
    likely = (each for each in task.causes if all(each.explains(one.case, one.answer) for one in wrong))
    if wrong and (cause := next(likely, None)):
        message += f" Likely cause: {cause.text}."
    arguments = ", ".join(map(_argument_text, case.arguments.values()))
    scene = scenefile.parse(case.scene(answer))
    return CheckOutcome(False, message, scene, flaw.step, f"{task.name}({arguments})")


def _with_trials(message: str, trials: Trials, errors: list[float]) -> CheckOutcome:
    failures = sum(error > EPSILON for error in errors)
    rate, mean = failures / len(errors), sum(errors) / len(errors)
    message += (
        f" In {len(errors):,} trials of m = {trials.m} random samples, its true error averaged {words.decimal(mean)}, "
        f"and was above ε = {EPSILON} in {failures:,} ({words.percent(rate)}). δ allows {words.percent(DELTA)}, "
        f"and for any consistent learner {trials.bound_name} is {words.percent(trials.bound)}."
    )
    figures = {
        "trials": len(errors), "m": trials.m, "epsilon": EPSILON, "delta": DELTA, "failures": failures,
        "failure_rate": rate, "failure_bound": trials.bound, "mean_error": mean,
    }  # fmt: skip
    return CheckOutcome(True, message, trials=figures)


def _argument_text(value: object) -> str:
    return f"np.array({value.tolist()})" if isinstance(value, np.ndarray) else repr(value)
