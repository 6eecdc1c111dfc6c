"""`shatterlab.show`: the window, in a process of its own."""

from shatterlab.engine.scene import Refusal

from .checks import CheckResult
from .processes import Child, ChildEnded
from .results import Result, Source, scene_of

_windows: list[Child] = []


def show(subject: Result | CheckResult | Source, /, *, step: int | None = None) -> None:
    """Open the window on a result, on the case that failed a check, or on anything that `run` takes.

    It returns once the window is there. The window stays until it is closed, even after this program has ended.

    >>> show(run("boosting", rounds=10), step=12)  # doctest: +SKIP
    """
    message = None
    if isinstance(subject, CheckResult):
        if subject.scene is None:
            raise Refusal("the check passed, so there is no failing case to show")
        scene, message = subject.scene, subject.message
        step = subject.step if step is None else step
    else:
        scene = scene_of(subject, {})
    child = Child("window")
    try:
        child.ask((scene, None if step is None else int(step), message))
    except ChildEnded as ended:
        raise Refusal(str(ended)) from None
    child.disconnect()
    _windows[:] = [*(window for window in _windows if window.process.poll() is None), child]  # reaps the closed ones
