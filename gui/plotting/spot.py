"""A part of a picture that can be touched, by mouse or by keyboard."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

At = Callable[[float, float], object]  # called with data coordinates


@dataclass(frozen=True)
class Spot:
    """Tab reaches it; then Enter clicks, Shift+Enter double-clicks, Delete removes and the arrow keys nudge."""

    key: Hashable  # the same from frame to frame
    tip: str | Callable[[float, float], str] = ""
    click: At | None = None
    double_click: At | None = None
    drag: At | None = None
    press: At | None = None  # as a drag begins, with the place where the button went down
    release: At | None = None  # as a drag ends
    nudge: Callable[[int, int], object] | None = None  # −1, 0 or 1 to the right, and the same upwards
    remove: Callable[[], object] | None = None  # also on a right click, unless there is `remove_at`
    remove_at: At | None = None  # a right click in a crowd
    scroll: Callable[[float], object] | None = None  # notches of the wheel, positive downwards
    tab: bool = True  # turn off for crowds, and give the keyboard one spot that walks through them
