"""The charts of one trial, and the sample sizes side by side."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from shatterlab.engine.lab import Floats
from shatterlab.engine.labs.conjunctions import wording
from shatterlab.engine.labs.conjunctions.result import ConjunctionsResult
from shatterlab.engine.text import words
from shatterlab.gui.charts.comparison import Amount, paint_amounts
from shatterlab.gui.charts.gestures import scrubber
from shatterlab.gui.plotting.axes import Axes, Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.widgets.theme import look

Choose = Callable[[int], object]

LABEL_ROOM = 126


def show_error(card: Card, result: ConjunctionsResult, step: int, seek: Choose) -> None:
    strikes, epsilon = result.strikes, result.scene.epsilon
    card.say("True error stays under Σp(z)")
    least = max(1e-12, min(epsilon, strikes.errors[strikes.errors > 0].min(initial=1)))
    y = Axis(least / 4, 2 * max(epsilon, strikes.sums[0]), log=True)
    margin = LABEL_ROOM if card.width() >= look.px(360) else 0
    card.plot.display(Axes(_examples_axis(result), y, right=margin), _paint_error, result, step, seek, margin)


def show_mistakes(card: Card, result: ConjunctionsResult, step: int, seek: Choose) -> None:
    card.say(
        f"{words.count(result.strikes.mistakes_by(step), 'mistake')} so far, of at most {result.scene.mistake_bound}"
    )
    y = Axis(0, 1.2 * result.scene.mistake_bound, whole=True)
    card.plot.display(Axes(_examples_axis(result), y), _paint_mistakes, result, step, seek)


def show_needed(card: Card, result: ConjunctionsResult, choose_m: Choose) -> None:
    card.say(f"Samples needed for δ = {words.percent(result.scene.delta)}")
    card.plot.display(None, _paint_needed, result, choose_m)


def _examples_axis(result: ConjunctionsResult) -> Axis:
    return Axis(0, max(1, result.steps), "examples", whole=True)


def _stairs(result: ConjunctionsResult, levels: Floats, step: int) -> tuple[Floats, Floats]:
    """A level for the start and for each mistake, as a line up to `step`."""
    made = result.strikes.mistakes_by(step)
    return np.concatenate([[0.0], result.strikes.mistakes[:made].repeat(2), [step]]), levels[: made + 1].repeat(2)


def _paint_error(canvas: Canvas, result: ConjunctionsResult, step: int, seek: Choose, margin: float) -> None:
    strikes, floor = result.strikes, canvas.y.low
    canvas.box(0, result.scene.epsilon, canvas.x.high, canvas.y.high, "error", 0.08)
    canvas.hline(result.scene.epsilon, "muted", 1.2, label=f"ε = {words.decimal(result.scene.epsilon)}")
    canvas.line(*_stairs(result, np.maximum(strikes.errors, floor), step), width=2.6)
    canvas.line(*_stairs(result, np.maximum(strikes.sums, floor), step), "bound", 2.6, "dashed")
    error, total = strikes.error(step), strikes.harm_sum(step)
    canvas.dots(step, max(total, floor), "bound", 14, "diamond")
    canvas.dots(step, max(error, floor), "ink", 9)
    names = f"Σp(z) = {words.decimal(total)}", f"error = {words.decimal(error)}"
    upper, lower = canvas.pixel(step, max(total, floor)), canvas.pixel(step, max(error, floor))
    if upper.x() + 10 + max(canvas.text_width(name, "strong") for name in names) <= canvas.rect.right() + margin:
        # Nothing is drawn beyond the present step, so the names can stand there, in the order of their curves.
        apart = max(0.0, 20 - (lower.y() - upper.y())) / 2
        lift = max(0.0, lower.y() + apart + 10 - canvas.rect.bottom())
        canvas.text(step, max(total, floor), names[0], "bound", "strong", (0, 0.5), (10, -apart - lift), backed=True)
        canvas.text(step, max(error, floor), names[1], "ink", "strong", (0, 0.5), (10, apart - lift), backed=True)
    else:
        canvas.label(step, max(total, floor), names[0], "bound")
        canvas.label(step, max(error, floor), names[1])
    _scrubbing(canvas, result, step, seek)


def _paint_mistakes(canvas: Canvas, result: ConjunctionsResult, step: int, seek: Choose) -> None:
    strikes, made = result.strikes, result.strikes.mistakes_by(step)
    name = "n" if result.scene.monotone else "n + 1"
    canvas.hline(
        result.scene.mistake_bound, "bound", 2.4, "dashed", f"mistake bound {name} = {result.scene.mistake_bound}"
    )
    canvas.line(*_stairs(result, np.arange(made + 1, dtype=float), step), width=2.4)
    canvas.dots(strikes.mistakes[:made], np.arange(1, made + 1), "error", 11 if made < 25 else 6, edge="ink")
    if made:
        canvas.label(strikes.mistakes[made - 1], made, f"latest: example {strikes.mistakes[made - 1]:,}", "error")
    _scrubbing(canvas, result, step, seek)


def _scrubbing(canvas: Canvas, result: ConjunctionsResult, step: int, seek: Choose) -> None:
    def to_next_mistake(across: int, up: int) -> None:
        stops = [0, *result.strikes.mistakes.tolist(), result.steps]
        onward = [stop for stop in (stops if across > 0 else stops[::-1]) if (stop - step) * across > 0]
        seek(onward[0] if onward else step)

    canvas.region(replace(scrubber("step", "an example", step, 0, result.steps, seek), nudge=to_next_mistake))


def _paint_needed(canvas: Canvas, result: ConjunctionsResult, choose_m: Choose) -> None:
    evidence, scene = result.evidence, result.scene
    longest = max(1, scene.m, scene.m_occam, evidence.m_bound or 0)

    def amount(name: str, needed: int | None, exact: bool = False) -> Amount:
        if needed is None:
            return Amount(name, "not known", 0, "muted")
        choose = partial(choose_m, needed) if needed <= evidence.most_m else None
        return Amount(name, f"{needed:,}", needed / longest, "ink" if exact else "bound", choose=choose)

    amounts = [
        amount("Exactly, for this target", evidence.m_exact, exact=True),
        amount(f"Occam, |H| = {wording.class_size(scene)}", scene.m_occam),
        amount("Bad literals", evidence.m_bound),
    ]
    paint_amounts(canvas, amounts, (scene.m / longest, f"now m = {scene.m:,}"), "Click to try this m")
