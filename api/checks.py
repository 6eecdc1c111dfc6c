"""`shatterlab.check`: the only place where a user's code is run."""

import base64
import html
import json
import os
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from shatterlab.engine import labs, scenefile
from shatterlab.engine.checker import checking, tasks
from shatterlab.engine.checker.checking import CheckOutcome, Fault
from shatterlab.engine.lab import last
from shatterlab.engine.scene import Refusal, quote

from . import calling, pictures
from .calling import Reply
from .submission import StudentFile

TIME_LIMIT = 5.0
MOST_TIME_LIMIT = 3600


@dataclass(frozen=True, eq=False, repr=False)
class CheckResult(CheckOutcome):
    """What `check` found. It is true if the function passed.

    `passed` and `message` say how it went. After a failure, `case` is the failing call as Python, and `scene` shows
    that case at the player's `step`. After a learner has passed, `trials` holds the figures of its random trials.
    """

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        lines = [f"{'Passed' if self.passed else 'Failed'}. {self.message}"]
        if self.case:
            lines.append(f"The case: {self.case}")
        return "\n".join(lines)

    def report(self) -> dict[str, Any]:
        """What `shatterlab check --json` prints."""
        found = {name: value for name, value in vars(self).items() if value is not None}
        if self.scene:
            found["scene"] = json.loads(scenefile.dumps(self.scene))
        return found

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, Any]:
        if self.scene is None:
            return {"text/plain": repr(self)}
        bundle = pictures.mimebundle(last(labs.run(self.scene)), repr(self), self.step)
        # A notebook shows only the richest form, and the picture does not hold the message.
        text, picture = html.escape(repr(self)), bundle["image/png"]
        bundle["text/html"] = (
            f'<pre style="white-space: pre-wrap">{text}</pre>'
            f'<img alt="The case that failed" src="data:image/png;base64,{base64.b64encode(picture).decode()}">'
        )
        return bundle


def check(
    task: str, function: Callable[..., object] | str | os.PathLike[str], *, time_limit: float | None = None
) -> CheckResult:
    """Try a function on a task's cases, and shrink the first on which it goes wrong.

    `task` is interval, conjunction, separable, stump, adaboost or perceptron. `shatterlab check TASK --starter` states
    what each one promises and asks.

    A function is called in this process, with no time limit. Given the path of a file that defines a function with the
    task's name, it runs in a process of its own, and a call may take `time_limit` seconds, by default 5.
    Neither is a sandbox: the code can do whatever you can.

    >>> def interval(x, y):
    ...     return (x[y > 0].min(), x[y > 0].max()) if (y > 0).any() else None
    >>> check("interval", interval).passed
    True
    """
    found, printed = tasks.find(task), ""

    def answer(ask: Callable[[Any], Reply], request: object) -> object:
        nonlocal printed
        reply = ask(request)
        printed = printed or reply.printed.strip().partition("\n")[0]
        if reply.fault:
            raise Fault(reply.fault)
        return reply.returned

    if callable(function):
        if time_limit is not None:
            raise Refusal("time_limit: only a file can be stopped, so give its path in place of the function")
        verdict = checking.check(found, partial(answer, partial(calling.call, function)))
    elif isinstance(function, str | os.PathLike):
        seconds = TIME_LIMIT if time_limit is None else time_limit
        if not 0 < seconds <= MOST_TIME_LIMIT:
            raise Refusal(f"time limit: should be above 0 and at most {MOST_TIME_LIMIT:,} seconds, not {seconds:g}")
        with closing(StudentFile(Path(function), seconds)) as submission:
            try:
                answer(submission.load, found.name)
            except Fault as fault:
                verdict = checking.failed_to_load(found, fault)
            else:
                verdict = checking.check(found, partial(answer, submission.call))
    else:
        raise Refusal(f"function: should be a function or a file's path, not {quote(function)}")
    if printed:
        note = f"Your code printed {quote(printed)}; only what it returns is judged."
        verdict = replace(verdict, message=f"{verdict.message} {note}")
    return CheckResult(**vars(verdict))
