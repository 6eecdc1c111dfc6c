"""Gestures that several labs offer."""

from collections.abc import Callable
from typing import ParamSpec

from shatterlab.gui.plotting.spot import At, Spot

P = ParamSpec("P")


def anywhere(action: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> At:
    """A click that does the same wherever in its spot it falls."""
    return lambda x, y: action(*args, **kwargs)


def scrubber(key: str, what: str, now: float, low: int, high: int, choose: Callable[[int], object]) -> Spot:
    """Chooses a whole number along a chart's x axis, by click, drag or arrow keys. `what` names it in the tip."""

    def go(x: float, y: float = 0) -> None:
        choose(max(low, min(high, round(x))))

    return Spot(key, f"Click or drag to choose {what}", click=go, drag=go, nudge=lambda across, up: go(now + across))
