"""What the charts share: the rounds along one axis, bold up to the present one and faint beyond."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from shatterlab.engine.lab import Floats
from shatterlab.engine.labs.boosting.result import BoostingResult
from shatterlab.gui.charts.gestures import scrubber
from shatterlab.gui.plotting import Axis, Canvas, Dash, Part
from shatterlab.gui.widgets.theme import Role

from . import chips

FEW_ROUNDS = 12  # each gets a dot
ONE_STROKE = 240  # points; a longer line is drawn in pieces, whose overlaps would darken a faint one
FAINT = 0.3  # what is still to come

LATER = Part("later", "The rounds still to come")


class ChartInput(NamedTuple):
    """What every chart is given. It is a tuple, so that a plot sees when nothing has changed."""

    result: BoostingResult
    done: int  # rounds
    seek: Callable[[int], object]  # to the end of a round
    tabs: tuple[chips.Chip, ...]
    bounded: bool  # false on a slide that leaves the chart's bounds out, so that its axis need not serve them

    @property
    def top(self) -> float:
        return chips.TOP_MARGIN if self.tabs else 0

    @property
    def last(self) -> int:
        history = self.result.history
        return max(1, history.played if history.stopped else self.result.scene.rounds)

    def last_drawn(self, canvas: Canvas) -> int:
        """The last round to draw. Those to come would give away the best stump while the user looks for it."""
        return self.result.history.played if canvas.shows(LATER) and not self.result.scene.draft else self.done

    def rounds_axis(self, first: int = 1) -> Axis:
        if self.result.scene.scale == "log-rounds" and first:
            return Axis(0.9, 1.1 * self.last, "round", log=True, whole=True)
        margin = max(0.02 * self.last, 0.25)
        return Axis(first - margin, self.last + margin, "round", whole=True)

    def scrub(self, canvas: Canvas) -> None:
        """Mark the present round, and let a click or a drag choose another."""
        if 0 < self.done < min(self.last, self.last_drawn(canvas)):
            canvas.segments(self.done, canvas.y.low, self.done, canvas.y.high, "neutral", 1.6)
        canvas.hotspot(scrubber("round", "a round", self.done, 1, self.last, self.seek))

    def curve(
        self, canvas: Canvas, rounds: Floats, values: Floats, role: Role, dash: Dash = "solid", width: float = 2.4
    ) -> None:
        """On a log scale, 0 lies along the bottom."""
        values, cut = np.maximum(values, canvas.y.low), int(rounds.searchsorted(self.done, side="right"))
        if dash != "solid" and len(rounds) > 400:
            # Dashes cannot be made out on a line of many pieces, and these curves are smooth.
            some = np.unique(np.append(np.geomspace(1, len(rounds), 150).astype(int), max(cut, 1)) - 1)
            self.curve(canvas, rounds[some], values[some], role, dash, width)
            return
        later = np.arange(max(cut - 1, 0), len(rounds))
        if len(later) > ONE_STROKE:
            spaced = np.geomspace if canvas.x.log else np.linspace
            later = np.unique(spaced(later[0] + 1, len(rounds), ONE_STROKE).round().astype(int)) - 1
        canvas.line(rounds[later], values[later], role, width, dash, FAINT)
        canvas.line(rounds[:cut], values[:cut], role, width, dash)
        shown = slice(0 if self.last <= FEW_ROUNDS else max(cut - 1, 0), cut)
        canvas.dots(rounds[shown], values[shown], role, 8)


def say_empty(canvas: Canvas, chart: ChartInput) -> None:
    text = "No round yet" if chart.result.history.played else "No round was played"
    canvas.in_pixels().text(canvas.width / 2, canvas.height / 2, text, "muted")
