"""The charts of one trial, and the sample sizes side by side."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from shatterlab.engine.lab import Floats
from shatterlab.engine.labs.conjunctions import edits, wording
from shatterlab.engine.labs.conjunctions.result import BitTableResult, ConjunctionsResult, RandomBitsResult
from shatterlab.engine.labs.conjunctions.scene import CHARTS
from shatterlab.engine.text import words
from shatterlab.gui.charts.comparison import PRESENT, Amount, paint_amounts
from shatterlab.gui.charts.gestures import scrubber
from shatterlab.gui.controls.kinds import Edit
from shatterlab.gui.plotting import TITLE_WITH_ANSWER, Axes, Axis, Canvas, Card, Part, Picture
from shatterlab.gui.widgets.theme import Role, look

Choose = Callable[[int], object]

LABEL_ROOM, LABELLED_WIDTH = 150, 480  # design pixels for the curves' names, and that a card needs to spare them
MOST_DOTS = 300

EPSILON = Part("epsilon", "The error allowed ε", "muted")
TOTAL_HARM = Part("sum", "The total harm", "bound", gives_away="unless named")
TRUE_ERROR = Part("error", "The true error", gives_away="unless named")
ERROR_CHART = Picture("error", CHARTS["error"], (EPSILON, TOTAL_HARM, TRUE_ERROR), covered=True)

# The lines show only what has happened so far, so a slide can ask what comes next.
MISTAKE_BOUND = Part("bound", "The mistake bound", "bound", gives_away="unless named")
COUNT = Part("count", "The mistakes so far")
LATEST = COUNT._replace(role="error", gives_away="unless named")
MISTAKES_CHART = Picture(
    "mistakes", CHARTS["mistakes"], (MISTAKE_BOUND, COUNT, LATEST, TITLE_WITH_ANSWER), covered=True
)

EXACT = Part("exact", "Exactly, for this target on these bits", gives_away="unless named")
HARD = Part("hard", "Exactly, for a hard problem", gives_away="unless named")
OCCAM = Part("occam", "Enough for all: Occam's bound", "bound", gives_away="unless named")
BAD_LITERALS = Part("bound", "Enough for all: bad literals", "bound", gives_away="unless named")
NEEDED_CHART = Picture("needed", CHARTS["needed"], (EXACT, HARD, OCCAM, BAD_LITERALS, PRESENT), covered=True)


def show_error(card: Card, result: RandomBitsResult, step: int, seek: Choose) -> None:
    history, epsilon = result.history, result.scene.epsilon
    card.set_texts("True error stays under the total harm")
    least = max(1e-12, min(epsilon, history.errors[history.errors > 0].min(initial=1)))
    y = Axis(least / 4, 2 * max(epsilon, history.sums[0]), log=True)
    margin = LABEL_ROOM if card.width() >= look.px(LABELLED_WIDTH) else 0
    card.plot.display(Axes(_examples_axis(result), y, right=margin), _paint_error, result, step, seek, margin)


def show_mistakes(card: Card, result: ConjunctionsResult, step: int, seek: Choose) -> None:
    """The bound holds only while a conjunction labels the examples."""
    bound = None if isinstance(result, BitTableResult) and not result.fits else result.scene.mistake_bound
    made = f"{words.count(result.history.mistakes_by(step), 'mistake')} so far"
    card.set_texts(made + (f", of at most {bound}" if bound else ""), "" if bound else wording.NO_MISTAKE_BOUND)
    y = Axis(0, 1.2 * (bound or len(result.history.mistakes)), "mistakes", whole=True)
    card.plot.display(Axes(_examples_axis(result), y), _paint_mistakes, result, step, seek, bound)


def show_needed(card: Card, result: RandomBitsResult, edit: Edit) -> None:
    card.set_texts(f"Samples needed for δ = {words.percent(result.scene.delta)}")
    card.plot.display(None, _paint_needed, result, edit)


def _examples_axis(result: ConjunctionsResult) -> Axis:
    return Axis(0, max(1, result.steps), "examples", whole=True)


def _stairs(result: ConjunctionsResult, levels: Floats, step: int) -> tuple[Floats, Floats]:
    """A level for the start and for each mistake, as a line up to `step`."""
    made = result.history.mistakes_by(step)
    return np.concatenate([[0.0], result.history.mistakes[:made].repeat(2), [step]]), levels[: made + 1].repeat(2)


def _paint_error(canvas: Canvas, result: RandomBitsResult, step: int, seek: Choose, margin: float) -> None:
    history, floor = result.history, canvas.y.low
    with canvas.part(EPSILON):
        canvas.box(0, result.scene.epsilon, canvas.x.high, canvas.y.high, "error", 0.08)
        canvas.hline(result.scene.epsilon, "muted", 1.2, label=f"ε = {words.decimal(result.scene.epsilon)}")
    error, total = history.error(step), history.harm_sum(step)
    names = f"total harm {words.decimal(total)}", f"true error {words.decimal(error)}"
    upper, lower = canvas.pixel(step, max(total, floor)), canvas.pixel(step, max(error, floor))
    # Nothing is drawn beyond the present step, so the names can stand there, in the order of their curves.
    beyond = upper.x() + 10 + max(canvas.text_width(name, "strong") for name in names) <= canvas.rect.right() + margin
    apart = max(0.0, 20 - (lower.y() - upper.y())) / 2
    lift = max(0.0, lower.y() + apart + 10 - canvas.rect.bottom())

    def name(level: float, text: str, role: Role, down: float) -> None:
        if beyond:
            canvas.text(step, max(level, floor), text, role, "strong", (0, 0.5), (10, down - lift), backed=True)
        else:
            canvas.label(step, max(level, floor), text, role)

    with canvas.part(TOTAL_HARM):
        canvas.line(*_stairs(result, np.maximum(history.sums, floor), step), "bound", 2.6, "dashed")
        canvas.dots(step, max(total, floor), "bound", 14, "diamond")
        name(total, names[0], "bound", -apart)
    with canvas.part(TRUE_ERROR):
        canvas.line(*_stairs(result, np.maximum(history.errors, floor), step), width=2)
        canvas.dots(step, max(error, floor), "ink", 9)
        name(error, names[1], "ink", apart)
    _offer_scrubbing(canvas, result, step, seek)


def _paint_mistakes(canvas: Canvas, result: ConjunctionsResult, step: int, seek: Choose, bound: int | None) -> None:
    history, made = result.history, result.history.mistakes_by(step)
    with canvas.part(MISTAKE_BOUND):
        if bound:
            name = f"mistake bound {wording.mistake_limit(result.scene)} = {bound}"
            canvas.hline(bound, "bound", 2.4, "dashed", name)
    with canvas.part(COUNT):
        canvas.line(*_stairs(result, np.arange(made + 1, dtype=float), step), width=2.4)
        if made <= MOST_DOTS:
            canvas.dots(history.mistakes[:made], np.arange(1, made + 1), "error", 12 if made < 25 else 6, edge="ink")
    with canvas.part(LATEST):
        if made:
            latest = int(history.mistakes[made - 1])
            canvas.label(latest, made, f"latest: {wording.row_name(history, latest)}", LATEST.role)
    _offer_scrubbing(canvas, result, step, seek)


def _offer_scrubbing(canvas: Canvas, result: ConjunctionsResult, step: int, seek: Choose) -> None:
    def to_next_mistake(across: int, up: int) -> None:
        stops = [0, *result.history.mistakes.tolist(), result.steps]
        onward = [stop for stop in (stops if across > 0 else stops[::-1]) if (stop - step) * across > 0]
        seek(onward[0] if onward else step)

    canvas.hotspot(replace(scrubber("step", "an example", step, 0, result.steps, seek), nudge=to_next_mistake))


def _paint_needed(canvas: Canvas, result: RandomBitsResult, edit: Edit) -> None:
    evidence, scene, hard = result.evidence, result.scene, result.hard
    longest = max(1, scene.m, scene.m_occam, evidence.m_bound or 0)

    def amount(part: Part, needed: int | None) -> Amount:
        if needed is None:
            return Amount(part._replace(role="muted"), part.title, "not known", 0)
        choose = partial(edit, m=needed) if needed <= evidence.most_m else None
        return Amount(part, part.title, f"{needed:,}", needed / longest, choose=choose)

    to_hard_problem = partial(edit, **edits.to_hard_problem(hard))
    amounts = [
        amount(EXACT, evidence.m_exact),
        amount(HARD, hard.m)._replace(remark=wording.hard_problem(hard), choose=to_hard_problem),
        amount(OCCAM, scene.m_occam),
        amount(BAD_LITERALS, evidence.m_bound),
    ]
    paint_amounts(canvas, amounts, (scene.m / longest, f"now m = {scene.m:,}"), "Click to try it")
