"""Gestures that several labs offer."""

from collections.abc import Callable
from typing import ParamSpec

import numpy as np

from shatterlab.engine.lab import Floats, Ints
from shatterlab.gui.plotting import Spot
from shatterlab.gui.plotting.spot import At

P = ParamSpec("P")

REPLAY_HINT = "Click a bar to replay one of its trials"


def on_click(action: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> At:
    """A click that does the same wherever in its spot it falls."""
    return lambda x, y: action(*args, **kwargs)


def slider(
    key: object, tip: str, now: float, step: float, move: Callable[[float], object], clicks: bool = False
) -> Spot:
    """Moves a value along the x axis: by a drag, by `step` with the arrow keys, and with `clicks` by a click."""

    def go(x: float, y: float = 0) -> None:
        move(x)

    return Spot(key, tip, click=go if clicks else None, drag=go, nudge=lambda across, up: go(now + across * step))


def scrubber(key: str, what: str, now: float, low: int, high: int, choose: Callable[[int], object]) -> Spot:
    """A slider of whole numbers along a chart. `what` names them in the tip."""
    tip = f"Click or drag to choose {what}"
    return slider(key, tip, now, 1, lambda x: choose(max(low, min(high, round(x)))), clicks=True)


def bar_chooser(
    key: object, counts: Ints, edges: Floats, now: int, tip: Callable[[int], str], choose: Callable[[int], object]
) -> Spot:
    """Chooses a histogram's nearest bar that is not empty, by click or arrow keys."""
    filled = np.flatnonzero(counts)

    def nearest(x: float) -> int:
        return int(filled[np.maximum(edges[filled] - x, x - edges[filled + 1]).argmin()])

    def nudge(across: int, up: int) -> None:
        beyond = filled[(filled - now) * across > 0] if across else [now]
        if len(beyond):
            choose(int(beyond[0 if across > 0 else -1]))

    return Spot(key, lambda x, y: tip(nearest(x)), click=lambda x, y: choose(nearest(x)), nudge=nudge)
