"""Dragging what is given, and choosing a bound."""

from shatterlab.engine.labs.bounds import edits
from shatterlab.gui.controls.kinds import Edit
from shatterlab.gui.plotting import Spot


def given_handle(field: str, now: float, span: tuple[float, float], vertical: bool, edit: Edit) -> Spot:
    """The handle of m, ε or δ. It moves across, or else up and down, within `span`."""

    def move(x: float, y: float) -> None:
        edit(**edits.move(field, max(span[0], min(y if vertical else x, span[1]))))

    def nudge(across: int, up: int) -> None:
        if direction := up if vertical else across:
            edit(**edits.nudge(field, now, direction))

    return Spot("m" if field == "m" else "level", "Drag to change it", drag=move, nudge=nudge)
