"""The proof as charts: errors under their bounds, each rule's error, the margins, and one point's history."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from shatterlab.engine.lab import Floats
from shatterlab.engine.labs.boosting.history import Track
from shatterlab.engine.labs.boosting.notation import sign_text
from shatterlab.engine.labs.boosting.result import BoostingResult
from shatterlab.engine.text import words
from shatterlab.gui.charts.curve_ends import End, name_ends
from shatterlab.gui.charts.gestures import scrubber
from shatterlab.gui.plotting.axes import Axes, Axis
from shatterlab.gui.plotting.canvas import Canvas, Dash
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.widgets.theme import Role

from . import chips
from .regions import role_of

FEW_ROUNDS = 12  # each gets a dot
VOTES = 46  # design pixels for the rules' votes on a point
ENDS = 72  # design pixels for the names at the ends of curves
FAINT = 0.3  # what is still to come


class ChartInput(NamedTuple):
    """What every chart is given. It is a tuple, so that a plot sees when nothing has changed."""

    result: BoostingResult
    done: int  # rounds
    seek: Callable[[int], object]  # to the end of a round
    tabs: tuple[chips.Chip, ...]

    @property
    def top(self) -> float:
        return chips.ROOM - 4 if self.tabs else 0

    @property
    def last(self) -> int:
        history = self.result.history
        return max(1, history.played if history.stopped else self.result.scene.rounds)

    def rounds_axis(self, first: int = 1) -> Axis:
        if self.result.scene.scale == "log-rounds" and first:
            return Axis(0.9, 1.1 * self.last, "round", log=True, whole=True)
        margin = max(0.02 * self.last, 0.25)
        return Axis(first - margin, self.last + margin, "round", whole=True)

    def draw_tabs(self, canvas: Canvas, above: float = 0) -> None:
        if self.tabs:
            chips.draw_chips(
                canvas,
                self.tabs,
                -chips.ROOM - 4 - above,
                canvas.painter.clipBoundingRect().right() - canvas.rect.right() + canvas.width - 3,
            )

    def scrub(self, canvas: Canvas) -> None:
        """Mark the present round, and let a click or a drag choose another."""
        if self.done and self.done < self.last:
            canvas.segments(self.done, canvas.y.low, self.done, canvas.y.high, "neutral", 1.6)
        canvas.region(scrubber("round", "a round", self.done, 1, self.last, self.seek))

    def curve(
        self, canvas: Canvas, rounds: Floats, values: Floats, role: Role, dash: Dash = "solid", width: float = 2.4
    ) -> None:
        """Bold up to the present round and faint beyond. On a log scale, 0 lies along the bottom."""
        values, cut = np.maximum(values, canvas.y.low), int(rounds.searchsorted(self.done, side="right"))
        later = slice(max(cut - 1, 0), None)
        if dash != "solid" and len(rounds) > 400:
            # Dashes cannot be made out on a line of many pieces, and these curves are smooth.
            some = np.unique(np.append(np.geomspace(1, len(rounds), 150).astype(int), max(cut, 1)) - 1)
            self.curve(canvas, rounds[some], values[some], role, dash, width)
            return
        canvas.line(rounds[later], values[later], role, width, dash, FAINT)
        canvas.line(rounds[:cut], values[:cut], role, width, dash)
        shown = slice(0 if len(rounds) <= FEW_ROUNDS else max(cut - 1, 0), cut)
        canvas.dots(rounds[shown], values[shown], role, 8)


def show_errors(card: Card, showing: ChartInput) -> None:
    history, log = showing.result.history, showing.result.scene.scale == "log"
    card.say("Training error ≤ ΠZ ≤ exp(−2Σγ²)")
    decades = math.ceil(math.log10(1.5 * max(history.data.rows, len(history.data.test_y), 10)))
    ticks = tuple((10.0**-power, words.percent(10.0**-power)) for power in range(decades))
    highest = np.exp(history.curves.log_bound[:1]).max(initial=max(history.test_errors, default=0.2))
    y = Axis(-0.02, math.ceil(5 * highest) / 5 + 0.02, percent=True)
    if log:
        y = Axis(10.0**-decades, 1.2, log=True, ticks=(*ticks, (10.0**-decades, "0")))
    axes = Axes(showing.rounds_axis(), y, top=showing.top, right=ENDS)
    card.plot.display(axes, _paint_errors, showing)


def _paint_errors(canvas: Canvas, showing: ChartInput) -> None:
    result, history, curves = showing.result, showing.result.history, showing.result.history.curves
    showing.draw_tabs(canvas)
    if not history.played:
        _say_empty(canvas)
        return
    showing.scrub(canvas)
    rounds = np.arange(1.0, history.played + 1)
    ends: list[End] = []
    if canvas.y.log and history.data.rows > 1:
        canvas.hline(1 / history.data.rows, "neutral", 1.2)
        ends.append(End(1 / history.data.rows, "1 point", "muted"))
    elif history.data.noise:
        canvas.hline(history.data.noise, "neutral", 1.2)
        ends.append(End(history.data.noise, "noise", "muted"))
    measured: list[tuple[Floats, Floats, str, Role]] = [(rounds, curves.train_error, "training", "hypothesis")]
    if history.test_errors:
        measured.insert(0, (rounds, np.array(history.test_errors), "test", "error"))
    if result.true_errors:
        at, errors = np.array(list(result.true_errors.items())).T
        measured.insert(-1, (at, errors, "true", "ink"))
    for at, errors, name, role in measured:
        showing.curve(canvas, at, errors, role, width=2.2)
        ends.append(End(errors[-1], name, role))
    name_ends(canvas, ends)
    looser, tighter = np.exp(curves.log_bound), np.exp(curves.log_product)
    showing.curve(canvas, rounds, looser, "bound", "dashed")
    showing.curve(canvas, rounds, tighter, "bound", "dotted")
    _name_bounds(canvas, rounds, looser, tighter)


def _name_bounds(canvas: Canvas, rounds: Floats, looser: Floats, tighter: Floats) -> None:
    """The two often run together, so the upper one is always named above and the lower one below."""
    across, upper = canvas.pixels(rounds, looser)
    lower, pixels, name = canvas.pixels(rounds, tighter)[1], canvas.in_pixels(), "exp(−2Σγ²)"
    across, upper, lower = across - canvas.rect.left(), upper - canvas.rect.top(), lower - canvas.rect.top()
    x = min(0.3 * canvas.width, float(np.interp(0.45 * canvas.height, upper, across, right=canvas.width)))
    x = max(x, min(float(np.interp(20, upper, across)), canvas.width - canvas.text_width(name, "strong") - 8))
    y = float(np.clip(np.interp(x, across, upper), 12, canvas.height - 24))
    above = pixels.text(x + 4, y - 1, name, "bound", "strong", (0, 1), backed=True)
    x = max(x, 30)
    y = float(np.clip(np.interp(x, across, lower), above.bottom() - canvas.rect.top(), canvas.height - 22))
    pixels.text(x - 3, y + 2, "ΠZ", "bound", "strong", (1, 0), backed=True)


def show_edges(card: Card, showing: ChartInput) -> None:
    rounds, done = showing.result.history.rounds, showing.done
    error = rounds[done - 1].error if done else None
    now = f": now {words.decimal(0.5 - error, 2)}" if error is not None else ""
    card.say(f"Each rule's edge γ = ½ − ε{now}")
    upper = (promised, "3/7") if (promised := showing.result.promised_error) else (0.4, "0.4")
    y = Axis(0, 0.52, "error ε", ticks=((0, "0"), (0.1, "0.1"), (0.2, "0.2"), (0.3, "0.3"), upper, (0.5, "½")))
    card.plot.display(Axes(showing.rounds_axis(), y, top=showing.top, right=ENDS), _paint_edges, showing)


def _paint_edges(canvas: Canvas, showing: ChartInput) -> None:
    history, done = showing.result.history, showing.done
    showing.draw_tabs(canvas)
    canvas.hline(0.5)
    ends: list[End] = [End(0.5, "chance", "ink")]
    if promised := showing.result.promised_error:
        canvas.hline(promised, "bound", 2, "dashed")
        ends.append(End(promised, "bound", "bound"))
    name_ends(canvas, ends)
    if not history.played:
        _say_empty(canvas)
        return
    showing.scrub(canvas)
    rounds, errors = np.arange(1.0, history.played + 1), history.curves.error
    if history.played <= 120:
        width = max(1.4, min(3.0, canvas.width / history.played / 3))
        canvas.segments(rounds, errors, rounds, 0.5, "hypothesis", width, alpha=FAINT)
        canvas.segments(rounds[:done], errors[:done], rounds[:done], 0.5, "hypothesis", width, alpha=0.55)
    size = float(np.clip(0.9 * canvas.width / history.played, 3.5, 12))
    edge: Role = "ink" if size > 6 else "error"
    canvas.dots(rounds[done:], errors[done:], "error", size, edge=None, alpha=FAINT)
    canvas.dots(rounds[:done], errors[:done], "error", size, edge=edge, width=1)
    if history.rivals:
        own, best = np.array(list(history.rivals.items())).T
        canvas.dots(own, best, "hypothesis", 10, "diamond")
        canvas.label(own[-1], best[-1], "best", "hypothesis")
        canvas.label(own[-1], errors[int(own[-1]) - 1], "yours", "error")


def show_margins(card: Card, showing: ChartInput) -> None:
    card.say(f"Margins after round {showing.done:,}" if showing.done else "Margins")
    x, y = Axis(-1, 1, "margin: y Σαh / Σα"), Axis(-0.02, 1.02, "points below", percent=True)
    card.plot.display(Axes(x, y, top=showing.top), _paint_margins, showing)


def _paint_margins(canvas: Canvas, showing: ChartInput) -> None:
    history, done = showing.result.history, showing.done
    showing.draw_tabs(canvas)
    canvas.box(-1, canvas.y.low, 0, canvas.y.high, "error", 0.18)
    canvas.text(-0.97, 1, "voted wrong", "error", "strong", (0, 0))
    if not done:
        return
    margins, shares = history.margin_curve(done)
    levels = np.linspace(0, 1, 120)
    bound = history.margin_bound(done, levels)
    if (bound < 1).sum() > 1:
        canvas.line(levels, np.where(bound < 1, bound, np.nan), "bound", 2.4, "dashed", label="bound", at=0.6)
    canvas.line(np.append(-1, np.append(margins.repeat(2), 1)), np.append(0, shares).repeat(2), "hypothesis", 2.6)
    canvas.dots(margins[0], 0, "hypothesis", 9)
    canvas.label(margins[0], 0, f"least: {words.decimal(margins[0], 2)}", "hypothesis")


def show_point(card: Card, showing: ChartInput) -> None:
    data, track = showing.result.history.data, showing.result.track
    if track is None:
        card.say("One point's weight, and each rule's vote")
        card.plot.display(Axes(Axis(0, 1, hidden=True), Axis(0, 1, hidden=True), top=showing.top + 8), _tabs, showing)
        return
    hint = "" if showing.result.scene.point == track.row + 1 else "It ends heaviest. Click any other."
    name = f"Point {data.row_number(track.row):,} {'●' if data.y[track.row] > 0 else '■'}"
    card.say(f"{name}: {_sum_of_votes(showing, track)}", hint=hint)
    low, high = max(track.weights.min(), 1e-30), track.weights.max()
    y = Axis(low / 1.6, high * 1.6, "weight", log=True)
    card.plot.display(Axes(showing.rounds_axis(0), y, top=showing.top + VOTES, right=50), _paint_point, showing, track)


def _sum_of_votes(showing: ChartInput, track: Track) -> str:
    done, history = showing.done, showing.result.history
    if not done:
        return "no vote yet"
    total = track.votes[done - 1]
    terms = zip(track.says[:done], history.curves.alpha[:done], strict=True)
    worked = (
        " ".join(f"{sign_text(says)}{words.decimal(alpha, 2)}" for says, alpha in terms) if 1 < done < 4 else "vote"
    )
    verdict = "wrong" if history.outvoted(done)[track.row] else "right"
    return f"{worked} = {sign_text(total)}{words.decimal(abs(total), 2)}, {verdict}"


def _paint_point(canvas: Canvas, showing: ChartInput, track: Track) -> None:
    history, done = showing.result.history, showing.done
    showing.draw_tabs(canvas, VOTES)
    showing.scrub(canvas)
    rounds, positive = np.arange(history.played + 1.0), history.data.y[track.row] > 0
    canvas.hline(track.weights[0], "neutral", 1.2)
    name_ends(canvas, [End(track.weights[0], "start", "muted")])
    showing.curve(canvas, rounds, track.weights, role_of(history.data.y[track.row]))
    canvas.label(done, track.weights[done], words.decimal(track.weights[done]), role_of(history.data.y[track.row]))
    erred = np.flatnonzero(track.says[:done] != positive) + 1
    if history.played <= 120 and len(erred):
        canvas.dots(erred, track.weights[erred], "error", 9, "diamond", "ink")
        canvas.label(erred[0], track.weights[erred[0]], "rule wrong", "error")
    heights = np.minimum(history.curves.alpha, 9)
    reach = float(heights.max(initial=0.01))
    votes = canvas.tile(0, -VOTES, canvas.width, VOTES - 8, canvas.x, Axis(-reach, reach))
    for sign in (1, -1):
        mine = track.says == (sign > 0)
        half = max(0.25 if history.played < 12 else 0.4, 0.5 * history.played / canvas.width)
        for part, alpha in ((mine & (rounds[1:] > done), FAINT), (mine & (rounds[1:] <= done), 1)):
            at = rounds[1:][part]
            votes.boxes(at - half, 0, at + half, sign * heights[part], role_of(sign), alpha)
    votes.segments(canvas.x.low, 0, canvas.x.high, 0, "neutral", 1)
    votes.text(canvas.x.high, 0, "votes", "muted", "strong", (0, 0.5), (5, 0))


def _tabs(canvas: Canvas, showing: ChartInput) -> None:
    showing.draw_tabs(canvas)


def _say_empty(canvas: Canvas) -> None:
    canvas.in_pixels().text(canvas.width / 2, canvas.height / 2, "No round was played", "muted")
