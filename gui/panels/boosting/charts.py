"""The proof as charts: errors under their bounds, each rule's error, the margins, and one point's history."""

import math
from collections.abc import Iterator

import numpy as np

from shatterlab.engine.lab import Floats
from shatterlab.engine.labs.boosting import proof, wording
from shatterlab.engine.labs.boosting.history import PointHistory
from shatterlab.engine.labs.boosting.result import BoostingResult
from shatterlab.engine.labs.boosting.scene import CHARTS
from shatterlab.engine.text import words
from shatterlab.engine.text.formula_text import with_formulas
from shatterlab.gui.charts.curve_ends import End, name_ends
from shatterlab.gui.plotting import TITLE_WITH_ANSWER, Axes, Axis, Canvas, Card, Dash, Part, Picture

from . import chips
from .regions import role_of
from .rounds_chart import FAINT, FEW_ROUNDS, LATER, ChartInput, say_empty

MOST_MARKED = 120  # rounds that can each have a mark of their own

# In design pixels.
VOTES = 46  # for the rules' votes on a point
ENDS, NOISY_ENDS, POINT_ENDS = 84, 94, 50  # for the names at the ends of curves
LOW_CHART = 260  # the height below which curves are thinner

TRAINING = Part("training", "The training error", "hypothesis", label="training", gives_away="unless named")
TEST = Part("test", "The test error", "error", label="test error", gives_away="unless named")
TRUE = Part("true", "The true error", label="true error", gives_away="unless named")
NOISY = Part("noisy", "The error on noisy labels", "error", label="noisy-label\nerror", gives_away="unless named")
PRODUCT = Part("product", "The product of the normalisers Z", "bound", gives_away="unless named")
EXPONENTIAL = Part("bound", "The exponential bound", "bound", gives_away="unless named")
ONE_MISTAKE = Part("one", "The error of a single mistake", "muted")
NOISE_FLOOR = Part("floor", "The noise floor", "muted")
ERRORS = Picture(
    "errors", CHARTS["errors"], (TRAINING, TEST, TRUE, NOISY, PRODUCT, EXPONENTIAL, ONE_MISTAKE, NOISE_FLOOR, LATER),
    covered=True,
)  # fmt: skip

CHANCE = Part("chance", "The error of a coin toss")
PROMISE = Part("promise", "The most that a rule can get wrong", "bound")
EDGE_BARS = Part("edges", "Each rule's edge γ", "hypothesis", gives_away="unless named")
RULE_ERRORS = Part("errors", "Each rule's weighted error ε", "error", gives_away="unless named")
BEST = Part("best", "The best rule's error in your rounds", "hypothesis", gives_away="unless named")
EDGES = Picture(
    "edges", CHARTS["edges"], (RULE_ERRORS, EDGE_BARS, CHANCE, PROMISE, BEST, LATER, TITLE_WITH_ANSWER), covered=True
)

WRONG_SIDE = Part("wrong", "Where the vote is wrong", "error")
MARGIN_CURVE = Part("margins", "The share of points below each margin", "hypothesis", gives_away="unless named")
MARGIN_BOUND = Part("bound", "The bound on the margins", "bound", gives_away="unless named")
LEAST_MARGIN = Part("least", "The least margin", "hypothesis", gives_away="unless named")
MARGINS = Picture("margins", CHARTS["margins"], (MARGIN_CURVE, LEAST_MARGIN, MARGIN_BOUND, WRONG_SIDE), covered=True)

ZERO_ONE_LOSS = Part("step", "The 0–1 loss", "error")
EXPONENTIAL_LOSS = Part("cost", "The exponential loss", "bound")
SCORES = Part("points", "The points, at their scores", gives_away="unless named")
MEAN_LOSS = Part("mean", "The mean loss", "bound", gives_away="unless named")
LOSS = Picture("loss", CHARTS["loss"], (WRONG_SIDE, ZERO_ONE_LOSS, EXPONENTIAL_LOSS, SCORES, MEAN_LOSS), covered=True)

POINT_WEIGHT = Part("weight", "The point's weight", gives_away="unless named")
WRONG_ROUNDS = Part("erred", "The rounds whose rule is wrong on it", "error", gives_away="unless named")
RULE_VOTES = Part("votes", "Each rule's vote on it", gives_away="unless named")
POINT = Picture(
    "point", CHARTS["point"], (POINT_WEIGHT, WRONG_ROUNDS, RULE_VOTES, LATER, TITLE_WITH_ANSWER), covered=True
)

BOUNDS = PRODUCT, EXPONENTIAL, PROMISE  # the parts that an axis makes room for


def absent_parts(result: BoostingResult) -> Iterator[Part]:
    """Those that this result has nothing to draw for."""
    measured = [part for part, _, _ in _measured(result, result.history.played)]
    yield from (part for part in (TEST, TRUE, NOISY) if part not in measured)
    if result.scene.scale != "log":
        yield ONE_MISTAKE
    if not result.noise_floor:
        yield NOISE_FLOOR
    if not result.promised_error:
        yield PROMISE
    if not result.history.best_errors:
        yield BEST


def show_errors(card: Card, chart: ChartInput) -> None:
    result, history = chart.result, chart.result.history
    card.set_texts(wording.errors_title(history.data))
    decades = math.ceil(math.log10(1.5 * max(history.data.rows, len(history.data.test_y), 10)))
    ticks = tuple((10.0**-power, words.percent(10.0**-power)) for power in range(decades))
    highest = max(0.1, history.curves.train_error.max(initial=0), *history.test_errors)
    highest = max([highest, *(error.noisy for error in result.exact_errors.values())])
    # With noise the bounds stay far above, and would squash the rise of the true error.
    if chart.bounded and not result.noise_floor:
        highest = np.exp(history.curves.log_bound[:1]).max(initial=highest)
    y = Axis(-0.02 * highest, math.ceil(10 * highest + 0.3) / 10 if highest < 0.9 else 1.02, percent=True)
    if result.scene.scale == "log":
        y = Axis(10.0**-decades, 1.2, log=True, ticks=(*ticks, (10.0**-decades, "0")))
    axes = Axes(chart.rounds_axis(), y, top=chart.top, right=NOISY_ENDS if result.noise_floor else ENDS)
    card.plot.display(axes, _paint_errors, chart)


def _measured(result: BoostingResult, last_drawn: int) -> Iterator[tuple[Part, Floats, Floats]]:
    """Each curve of errors, with its rounds and values."""
    history, rounds = result.history, np.arange(1.0, last_drawn + 1)
    exact = {done: error for done, error in result.exact_errors.items() if done <= last_drawn}
    at, errors = np.array(list(exact), float), np.array(list(exact.values()), float).reshape(-1, 2)
    if exact and result.noise_floor:  # which the test error would only estimate
        yield NOISY, at, errors[:, 1]
    elif history.test_errors:
        yield TEST, rounds, np.array(history.test_errors[:last_drawn])
    if exact and np.isfinite(errors).all():
        yield TRUE, at, errors[:, 0]
    yield TRAINING, rounds, history.curves.train_error[:last_drawn]


def _paint_errors(canvas: Canvas, chart: ChartInput) -> None:
    result, history, last_drawn = chart.result, chart.result.history, chart.last_drawn(canvas)
    chips.draw_chips(canvas, chart.tabs)
    if history.played:
        chart.scrub(canvas)
    if not last_drawn:
        say_empty(canvas, chart)
        return
    ends = []
    if canvas.y.log and history.data.rows > 1:
        ends.append(End(1 / history.data.rows, "1 point", "muted", ONE_MISTAKE))
    elif result.noise_floor:
        ends.append(End(result.noise_floor, "noise floor", "muted", NOISE_FLOOR))
    _draw_levels(canvas, ends)
    for part, at, errors in _measured(result, last_drawn):
        with canvas.part(part):
            chart.curve(canvas, at, errors, part.role, width=2.2 if canvas.height < LOW_CHART else 2.8)
        ends.append(End(errors[-1], part.label, part.role, part))
    name_ends(canvas, ends, None if last_drawn == history.played else last_drawn)
    rounds = np.arange(1.0, last_drawn + 1)
    looser, tighter = np.exp(history.curves.log_bound[:last_drawn]), np.exp(history.curves.log_product[:last_drawn])
    bounds: list[tuple[Part, Floats, Dash, str]] = [
        (EXPONENTIAL, looser, "dashed", with_formulas(r"$\exp(-2\sum_t \gamma_t^2)$", "exp(−2Σγ²)")),
        (PRODUCT, tighter, "dotted", with_formulas(r"$\prod Z_t$", "ΠZ")),
    ]
    for part, values, dash, _ in bounds:
        with canvas.part(part):
            chart.curve(canvas, rounds, values, part.role, dash)
    if not canvas.y.log and looser[0] > canvas.y.high:
        with canvas.part(PRODUCT):
            canvas.in_pixels().text(canvas.width, -9, "↑ bounds", "bound", "strong", (1, 0), backed=True)
        return
    for part, values, _, name in bounds:
        with canvas.part(part):
            _name_bound(canvas, rounds, values, name, above=part is EXPONENTIAL)


def _name_bound(canvas: Canvas, rounds: Floats, values: Floats, name: str, above: bool) -> None:
    """The two often run together, so the upper one is always named above and the lower one below."""
    across, down = canvas.pixels(rounds, values)
    across, down, wide = across - canvas.rect.left(), down - canvas.rect.top(), canvas.text_width(name, "strong")
    x = min(0.3 * canvas.width, float(np.interp(0.4 * canvas.height, down, across)))
    x = max(x, min(float(np.interp(14, down, across)), canvas.width - wide - 8))
    if not above:
        x = max(x, wide + 6)
    y = float(np.clip(np.interp(x, across, down), 12, canvas.height - 44))
    if above:
        canvas.in_pixels().text(x + 4, y - 2, name, "bound", "strong", (0, 1), backed=True)
    else:
        canvas.in_pixels().text(x - 3, y - 1, name, "bound", "strong", (1, 0), backed=True)


def _draw_levels(canvas: Canvas, levels: list[End]) -> None:
    for value, _, role, part in levels:
        assert part
        with canvas.part(part):
            canvas.hline(value, "neutral" if role == "muted" else role, 1.6, "dashed" if role == "bound" else "solid")


def show_edges(card: Card, chart: ChartInput) -> None:
    card.set_texts(wording.edges_title(chart.result.history, chart.done))
    upper = (promised, "3/7") if (promised := chart.result.promised_error) and chart.bounded else (0.4, "0.4")
    ticks = (0, "0"), (0.1, "0.1"), (0.2, "0.2"), (0.3, "0.3"), upper, (0.5, "½")
    y = Axis(0, 0.52, "rule's error ε", ticks=ticks)
    card.plot.display(Axes(chart.rounds_axis(), y, top=chart.top, right=ENDS), _paint_edges, chart)


def _paint_edges(canvas: Canvas, chart: ChartInput) -> None:
    history, done, last_drawn = chart.result.history, chart.done, chart.last_drawn(canvas)
    chips.draw_chips(canvas, chart.tabs)
    ends = [End(0.5, "coin toss", "ink", CHANCE)]
    if promised := chart.result.promised_error:
        ends.append(End(promised, "at most", "bound", PROMISE))
    _draw_levels(canvas, ends)
    name_ends(canvas, ends)
    if history.played:
        chart.scrub(canvas)
    if not last_drawn:
        say_empty(canvas, chart)
        return
    rounds, errors = np.arange(1.0, last_drawn + 1), history.curves.error[:last_drawn]
    with canvas.part(EDGE_BARS):
        if history.played <= MOST_MARKED:
            width = max(1.4, min(5.0, canvas.width / history.played / 3))
            canvas.segments(rounds, errors, rounds, 0.5, EDGE_BARS.role, width, alpha=FAINT)
            canvas.segments(rounds[:done], errors[:done], rounds[:done], 0.5, EDGE_BARS.role, width, alpha=0.55)
        if done and history.played <= FEW_ROUNDS:
            canvas.label(done, (errors[done - 1] + 0.5) / 2, "edge γ", EDGE_BARS.role)
    size = float(np.clip(0.9 * canvas.width / history.played, 3.5, 13))
    with canvas.part(RULE_ERRORS):
        canvas.dots(rounds[done:], errors[done:], RULE_ERRORS.role, size, edge=None, alpha=FAINT)
        canvas.dots(
            rounds[:done], errors[:done], RULE_ERRORS.role, size, edge="ink" if size > 6 else RULE_ERRORS.role, width=1
        )
    if best_errors := [own_round for own_round in history.best_errors.items() if own_round[0] <= last_drawn]:
        own, best = np.array(best_errors).T
        with canvas.part(BEST):
            canvas.dots(own, best, "hypothesis", 10, "diamond")
            canvas.label(own[-1], best[-1], "best", "hypothesis")
            canvas.label(own[-1], errors[int(own[-1]) - 1], "yours", "error")


def show_margins(card: Card, chart: ChartInput) -> None:
    card.set_texts(wording.margins_title(chart.done))
    x, y = Axis(-1, 1, "margin: how firmly the vote is right"), Axis(-0.02, 1.02, "points below", percent=True)
    card.plot.display(Axes(x, y, top=chart.top), _paint_margins, chart)


def _paint_margins(canvas: Canvas, chart: ChartInput) -> None:
    history, done = chart.result.history, chart.done
    chips.draw_chips(canvas, chart.tabs)
    _shade_wrong_side(canvas)
    if not done:
        return
    margins, shares = history.margin_curve(done)
    levels = np.linspace(0, 1, 120)
    bound = history.margin_bound(done, levels)
    with canvas.part(MARGIN_BOUND):
        if (bound < 1).sum() > 1:
            canvas.line(
                levels, np.where(bound < 1, bound, np.nan), MARGIN_BOUND.role, 2.4, "dashed", label="bound", at=0.6
            )
    with canvas.part(MARGIN_CURVE):
        canvas.line(
            np.append(-1, np.append(margins.repeat(2), 1)), np.append(0, shares).repeat(2), MARGIN_CURVE.role, 2.6
        )
    with canvas.part(LEAST_MARGIN):
        canvas.dots(margins[0], 0, LEAST_MARGIN.role, 9)
        canvas.label(margins[0], 0, f"least: {words.decimal(margins[0], 2)}", LEAST_MARGIN.role)


def _shade_wrong_side(canvas: Canvas, low: bool = False) -> None:
    with canvas.part(WRONG_SIDE):
        canvas.box(canvas.x.low, canvas.y.low, 0, canvas.y.high, WRONG_SIDE.role, 0.18)
        canvas.in_pixels().text(
            5, canvas.height - 3 if low else 3, "voted wrong", WRONG_SIDE.role, "strong", (0, 1 if low else 0)
        )


def show_loss(card: Card, chart: ChartInput) -> None:
    card.set_texts(wording.loss_title(chart.done))
    low, high = proof.score_range(chart.result.history)
    x = Axis(low, high, with_formulas("score $yF(x)$: the label times the weighted vote"))
    y = Axis(0, 3.4, "loss", whole=True)
    card.plot.display(Axes(x, y, top=chart.top), _paint_loss, chart)


def _paint_loss(canvas: Canvas, chart: ChartInput) -> None:
    history, low, high = chart.result.history, canvas.x.low, canvas.x.high
    chips.draw_chips(canvas, chart.tabs)
    _shade_wrong_side(canvas, low=True)
    with canvas.part(ZERO_ONE_LOSS):
        canvas.line((low, 0, 0, high), (1, 1, 0, 0), ZERO_ONE_LOSS.role, 3.5)
        canvas.label(low / 2, 1, "0–1 loss", ZERO_ONE_LOSS.role)
    scores = np.linspace(low, high, 90)
    with canvas.part(EXPONENTIAL_LOSS):
        name = with_formulas(r"loss $\exp(-yF)$")
        canvas.line(scores, proof.exponential_loss(scores), EXPONENTIAL_LOSS.role, 2.6, label=name, at=0.75)
    if not history.data.rows:
        return
    losses = proof.losses_after(history, chart.done)
    with canvas.part(SCORES):
        places, counts = proof.score_counts(losses.scores, low, high)
        size = 11 * np.sqrt(counts / counts.max(initial=1)) * (2.2 if len(places) <= 8 else 1.2)
        canvas.dots(places, proof.exponential_loss(places), "ink", size.clip(4, None))
        if len(places) <= 4:
            for place, loss, count in zip(places, proof.exponential_loss(places), counts.tolist(), strict=True):
                canvas.label(place, loss, words.count(count, "point"), style="small", gap=14)
        if beyond := history.data.rows - int(counts.sum()):
            canvas.in_pixels().text(canvas.width, 3, f"{beyond:,} off the chart", "muted", anchor=(1, 0))
    with canvas.part(MEAN_LOSS):
        mean = float(losses.losses.mean())
        canvas.hline(mean, MEAN_LOSS.role, 2.2, "dotted", f"mean loss {words.decimal(mean)}", 1)


def show_point(card: Card, chart: ChartInput) -> None:
    history, followed = chart.result.history, chart.result.followed
    if followed is None:
        card.set_texts("One point's weight, and each rule's vote")
        card.plot.display(None, chips.draw_chips, chart.tabs)
        return
    chosen = chart.result.scene.point == followed.row + 1 or not chart.tabs
    card.set_texts(
        wording.point_title(history, followed, chart.done), hint="" if chosen else "It ends heaviest. Click any other."
    )
    low, high = max(followed.weights.min(), 1e-30), followed.weights.max()
    y = Axis(low / 1.6, high * 1.6, "weight", log=True)
    card.plot.display(
        Axes(chart.rounds_axis(0), y, top=chart.top + VOTES, right=POINT_ENDS), _paint_point, chart, followed
    )


def _paint_point(canvas: Canvas, chart: ChartInput, followed: PointHistory) -> None:
    history, done, last_drawn = chart.result.history, chart.done, chart.last_drawn(canvas)
    chips.draw_chips(canvas, chart.tabs)
    chart.scrub(canvas)
    rounds, label = np.arange(last_drawn + 1.0), history.data.y[followed.row]
    with canvas.part(POINT_WEIGHT):
        canvas.hline(followed.weights[0], "neutral", 1.2)
        name_ends(canvas, [End(followed.weights[0], "start", "muted")])
        chart.curve(canvas, rounds, followed.weights[: last_drawn + 1], role_of(label))
        canvas.label(done, followed.weights[done], words.decimal(followed.weights[done]), role_of(label))
    wrong_rounds = np.flatnonzero(followed.positive[:done] != (label > 0)) + 1
    with canvas.part(WRONG_ROUNDS):
        if history.played <= MOST_MARKED and len(wrong_rounds):
            canvas.dots(wrong_rounds, followed.weights[wrong_rounds], WRONG_ROUNDS.role, 9, "diamond", "ink")
            canvas.label(wrong_rounds[0], followed.weights[wrong_rounds[0]], "rule wrong", WRONG_ROUNDS.role)
    heights = np.minimum(history.curves.alpha, 9)
    reach = float(heights.max(initial=0.01))
    votes = canvas.tile(0, -VOTES, canvas.width, VOTES - 8, canvas.x, Axis(-reach, reach))
    half = max(0.25 if history.played < 12 else 0.4, 0.5 * history.played / canvas.width)
    with canvas.part(RULE_VOTES):
        for sign in (1, -1):
            with_sign = followed.positive[:last_drawn] == (sign > 0)
            for some, alpha in ((with_sign & (rounds[1:] > done), FAINT), (with_sign & (rounds[1:] <= done), 1)):
                at = rounds[1:][some]
                votes.boxes(at - half, 0, at + half, sign * heights[:last_drawn][some], role_of(sign), alpha)
        votes.segments(canvas.x.low, 0, canvas.x.high, 0, "neutral", 1)
        votes.text(canvas.x.high, 0, "votes", "muted", "strong", (0, 0.5), (5, 0))
