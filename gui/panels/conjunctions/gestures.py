"""What can be touched on the stage. A lane is one spot for the mouse, with a cell that the keyboard moves along it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from shatterlab.engine.labs.conjunctions import edits, wording
from shatterlab.engine.labs.conjunctions.result import RandomBitsResult
from shatterlab.gui.plotting import Canvas, Spot

from . import rows
from .layout import BitLayout, Lane
from .parts import EXAMPLES, TARGET

CHANCE_DRAG = 140  # design pixels from a chance of 0 to a chance of 1
CHANCE_STEP = 0.05


class ConjunctionGestures:
    """`apply(change, *arguments)` makes the edit `change(newest scene, *arguments)`."""

    def __init__(self, apply: Callable[..., object], redraw: Callable[[], object]) -> None:
        self.column = 0  # where the keyboard stands
        self._apply, self._redraw = apply, redraw
        self._zero = 0.0  # the height at which the chance that is being dragged would be 0

    def attach(self, canvas: Canvas, layout: BitLayout, result: RandomBitsResult, now: rows.StepProgress) -> None:
        self.column, chances = min(self.column, layout.n - 1), result.scene.chances

        def offer(lane: Lane, spot: Spot) -> None:
            whole = canvas.rectangle(layout.left, lane.top, layout.right, lane.bottom)
            canvas.hotspot(replace(spot, key=(spot.key, "lane"), tab=False), whole)
            canvas.hotspot(spot, canvas.rectangle(*layout.cell(self.column, lane)).adjusted(-2, -2, 2, 2))

        def variable_at(x: float) -> int:
            self.column = layout.column_at(x)
            return self.column + 1

        def move_cursor(across: int, up: int) -> None:
            self.column = max(0, min(layout.n - 1, self.column + across))
            self._redraw()

        def move_cursor_or_chance(across: int, up: int) -> None:
            if up:
                self._apply(edits.one_chance, self.column + 1, chances[self.column] + CHANCE_STEP * up)
            move_cursor(across, up)

        def grab_chance(x: float, y: float) -> None:
            self._zero = y + CHANCE_DRAG * chances[variable_at(x) - 1]

        def drag_chance(x: float, y: float) -> None:
            self._apply(edits.one_chance, self.column + 1, (self._zero - y) / CHANCE_DRAG)

        def tell_chance(x: float, y: float) -> str:
            return f"Bit {layout.column_at(x) + 1} is 1 with chance {chances[layout.column_at(x)]:g}. Drag up or down."

        def change_target(x: float, y: float) -> None:
            self._apply(edits.next_literal, variable_at(x))

        def flip(index: int, x: float, y: float) -> None:
            self._apply(edits.flipped_bit, index, variable_at(x))

        def tell_fate(x: float, y: float) -> str:
            return wording.describe(result.scene, result.history, layout.column_at(x) + 1, now.step)

        if canvas.shows(TARGET):
            learned = canvas.rectangle(layout.left, layout.literals[0].top, layout.right, layout.harms.bottom)
            canvas.hotspot(Spot("literals", tell_fate, tab=False), learned)
            tip = "Click to add this variable to the target, to negate it, and to take it out"
            offer(layout.target, Spot("target", tip, click=change_target, nudge=move_cursor))
        if layout.chances.height:
            chance = Spot("chance", tell_chance, press=grab_chance, drag=drag_chance, nudge=move_cursor_or_chance)
            offer(layout.chances, chance)
        examples = rows.in_view(layout, result.scene, result.history, now) if canvas.shows(EXAMPLES) else []
        for step, lane in reversed(examples):
            if (index := int(result.history.typed[step - 1])) >= 0:
                tip = "Click a bit to flip it. A right click or Delete removes the example."
                remove = partial(self._apply, edits.without_example, index)
                offer(lane, Spot(("example", index), tip, click=partial(flip, index), remove=remove, nudge=move_cursor))
