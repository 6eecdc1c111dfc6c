"""The table of rounds, and the table of weights that a homework asks for."""

import math
from collections.abc import Callable, Sequence

from shatterlab.engine.labs.boosting import wording
from shatterlab.engine.labs.boosting.notation import rule_text
from shatterlab.engine.labs.boosting.result import BoostingResult
from shatterlab.engine.labs.boosting.scene import CHARTS
from shatterlab.engine.text import words
from shatterlab.gui.charts.gestures import on_click
from shatterlab.gui.charts.step_table import LINE, click_row, mover, page, row_height, scroll_rows
from shatterlab.gui.plotting import Canvas, Card, Part, Picture, Spot
from shatterlab.gui.widgets.theme import Role, Style

from . import chips
from .regions import role_of
from .rounds_chart import LATER, ChartInput, say_empty

FEW_POINTS = 30  # whose weights are measured, to fit as many columns as can be

# In design pixels.
COLUMN, ROOMY_COLUMN = 60, 86  # the width of a column of numbers
ROOMY = 700  # the width from which the table of rounds has the vote's errors too
PAGER_BUTTON = 28

RULE_TEXTS = Part("rules", "The rules", gives_away="unless named")
NUMBERS = Part("numbers", "Their numbers", gives_away="unless named")
TABLE = Picture("table", CHARTS["table"], (RULE_TEXTS, NUMBERS, LATER), covered=True)

POINT_WEIGHTS = Part("weights", "The weights", gives_away="unless named")
MISTAKES = Part("mistakes", "The weights on each rule's mistakes", "error", gives_away="unless named")
ERRORS = Part("errors", "Each rule's weighted error ε", "error", gives_away="unless named")
ALPHAS = Part("says", "Each rule's weight α", "hypothesis", gives_away="unless named")
WEIGHTS = Picture("weights", CHARTS["weights"], (POINT_WEIGHTS, MISTAKES, ERRORS, ALPHAS, LATER), covered=True)


def show_table(card: Card, chart: ChartInput) -> None:
    card.set_texts("Each rule, its error ε and its weight α")
    card.plot.display(None, _paint_table, chart)


def _paint_table(canvas: Canvas, chart: ChartInput) -> None:
    """The page that holds the present round. The wheel and the arrow keys move through the rounds."""
    result, history, done = chart.result, chart.result.history, chart.done
    top = chips.ROOM if chart.tabs else 0
    chips.draw_chips(canvas, chart.tabs)
    if not (last_drawn := chart.last_drawn(canvas)):
        say_empty(canvas, chart)
        return
    roomy, heads = canvas.width > ROOMY, ["ε", "α", "Z"]
    if roomy:
        heads += ["training", "test"] if history.data.has_test else ["training"]
    column = ROOMY_COLUMN if roomy else COLUMN
    start = max(18, canvas.text_width(f"{history.played:,}*")) + 10
    # Judged by the first rules, so that rows keep their height as the rounds go by.
    longest = max(
        (canvas.text_width(_text(result, number)) for number in range(1, min(history.played, 40) + 1)), default=0
    )
    room = canvas.width - start - column * len(heads) - 4
    stacked = longest > room  # the rule then has the whole width, with its numbers below
    room = canvas.width - start - 4 if stacked else room
    lines = max(
        1, min(math.ceil(1.1 * longest / room) if longest > room else 1, int((canvas.height - top) // LINE) - 2)
    )
    high = (lines + 1 if stacked else lines) * LINE + 5
    fit = max(1, int((canvas.height - top - LINE - 4) // high))

    def write(y: float, cells: Sequence[str], role: Role, style: Style) -> None:
        for place, cell in enumerate(cells[: len(heads)]):
            canvas.text(canvas.width - 4 - column * (len(heads) - 1 - place), y, cell, role, style, (1, 0))

    write(top, heads, "muted", "strong")
    canvas.text(start - 10, top, "t", "muted", "strong", (1, 0))
    canvas.text(start, top, "rule", "muted", "strong", (0, 0))
    canvas.segments(0, top + LINE + 2, canvas.width, top + LINE + 2, "neutral", 1)
    scroll_rows(canvas, top + LINE, mover(chart.seek, done, 1, history.played), fit)
    if canvas.conceals(RULE_TEXTS) and canvas.conceals(NUMBERS):
        return
    for place, number in enumerate(page(done, 1, last_drawn, fit)):
        each, y = history.rounds[number - 1], top + LINE + 4 + place * high
        if place and high > 2 * LINE:
            canvas.segments(0, y, canvas.width, y, "grid", 1)
        if number == done:
            canvas.box(0, y, canvas.width, y + high, "selection", radius=4)
        cells = [_cell(value, 6 if roomy else 4) for value in (each.error, each.alpha, each.z)]
        cells += [words.percent(share) for share in (each.train_error, *history.test_errors[number - 1 : number])]
        name = f"{number:,}*" if number in history.best_errors else f"{number:,}"
        canvas.text(start - 10, y + 2, name, "muted", "strong", (1, 0))
        with canvas.part(RULE_TEXTS):
            rule = canvas.text(start, y + 2, _text(result, number), anchor=(0, 0), width=room, lines=lines)
        with canvas.part(NUMBERS):
            write(y + 2 + (rule.height() if stacked else 0), cells, "ink", "small")
        tip = wording.rule_tip(history, number) if canvas.shows(RULE_TEXTS) and canvas.shows(NUMBERS) else ""
        click_row(canvas, number, y, high, chart.seek, tip)


def _text(result: BoostingResult, number: int) -> str:
    return rule_text(result.history.rounds[number - 1].rule, result.history.data.features)


def _cell(value: float, decimals: int) -> str:
    """Large values have fewer decimals, so that all are equally wide."""
    if math.isinf(value):
        return "∞"
    whole_digits = len(str(int(abs(value))))
    return f"{value:.{decimals + 1 - whole_digits}f}"


def show_weights(card: Card, chart: ChartInput, marked: int, follow: Callable[[int], object]) -> None:
    """The mistakes of `marked` rules are known. `follow` takes a row of the data."""
    card.set_texts("Each point's weight in each round; amber where that round's rule is wrong")
    card.plot.display(None, _paint_weights, chart, marked, follow)


def _paint_weights(canvas: Canvas, chart: ChartInput, marked: int, follow: Callable[[int], object]) -> None:
    """A row for each round and a column for each point: the page with the present round and the followed point."""
    result, history, data = chart.result, chart.result.history, chart.result.history.data
    chips.draw_chips(canvas, chart.tabs)
    if not data.rows:
        say_empty(canvas, chart)
        return
    last_drawn, top = chart.last_drawn(canvas), chips.ROOM if chart.tabs else 0
    marked = max(marked, last_drawn)
    high, fit = row_height(canvas.height - top, history.played + 1)
    rounds = page(chart.done, 0, last_drawn, fit)
    start = canvas.text_width(f"round {history.played + 1:,}", "strong") + 12
    end = canvas.width - 2 * max(COLUMN + 16, canvas.width / 14)
    followed = min((result.scene.point or 1) - 1, data.rows - 1)
    rows = _points_that_fit(result, rounds, followed, end - start)
    wide, side = (end - start) / len(rows), (canvas.width - end) / 2
    size = int(min(max(min(0.45 * high, 0.26 * wide), 15), 22)) if history.played < len(result.fractions) else None
    move = mover(chart.seek, chart.done, 1, history.played)

    def nudge(right: int, up: int) -> None:
        if right:
            follow(min(max(followed + right, 0), data.rows - 1))
        else:
            move(-up)

    canvas.hotspot(Spot("rows", scroll=move, nudge=nudge), canvas.rectangle(0, top, canvas.width, canvas.height))
    canvas.text(0, top + high / 2, "point", "muted", "strong", (0, 0.5))
    canvas.segments(0, top + high, canvas.width, top + high, "neutral", 1)
    for place, row in enumerate(rows):
        left, name = start + place * wide, f"{'●' if data.y[row] > 0 else '■'} {data.row_number(row):,}"
        if row + 1 == result.scene.point:
            canvas.box(left, top, left + wide, top + high * (len(rounds) + 1), "selection", radius=4)
        canvas.text(left + wide / 2, top + high / 2, name, role_of(data.y[row]), "strong", size=size)
        spot = Spot(("point", row), "Find this point in the picture", click=on_click(follow, row), tab=False)
        canvas.hotspot(spot, canvas.rectangle(left, top, left + wide, top + high))
    if len(rows) < data.rows and chart.tabs:
        _draw_pager(canvas, rows, data.rows, follow)
    for place, after in enumerate(rounds):
        y = top + (place + 1.5) * high
        name = "the end" if after == history.played and history.stopped else f"round {after + 1:,}"
        canvas.text(0, y, name, "ink" if after == chart.done else "muted", "strong", (0, 0.5))
        if after < marked:
            done, wrong = history.rounds[after], history.wrong(history.rounds[after].rule)
            with canvas.part(MISTAKES):
                for left in (start + place * wide for place, row in enumerate(rows) if wrong[row]):
                    canvas.box(
                        left + 2, y - high / 2 + 2, left + wide - 2, y + high / 2 - 1, MISTAKES.role, 0.35, radius=5
                    )
            with canvas.part(ERRORS):
                if place == 0:
                    canvas.text(end + side / 2, top + high / 2, "error ε", ERRORS.role, "strong")
                canvas.text(
                    end + side / 2, y, result.error_text(after + 1), ERRORS.role, "strong", size=size, width=side
                )
            with canvas.part(ALPHAS):
                if place == 0:
                    canvas.text(end + 1.5 * side, top + high / 2, "weight α", ALPHAS.role, "strong")
                canvas.text(end + 1.5 * side, y, _cell(done.alpha, 3), ALPHAS.role, "strong", size=size)
        with canvas.part(POINT_WEIGHTS):
            for column, text in enumerate(result.weight_texts(after, rows)):
                canvas.text(start + (column + 0.5) * wide, y, text, size=size)


def _points_that_fit(result: BoostingResult, rounds: range, followed: int, room: float) -> range:
    count = result.history.data.rows
    widest = Canvas.text_width(f"● {result.history.data.row_number(count - 1):,}", "strong")
    if count <= FEW_POINTS:
        widest = max(
            widest, *(Canvas.text_width(text) for at in rounds for text in result.weight_texts(at, range(count)))
        )
    else:
        widest = max(widest, Canvas.text_width("8.8×10⁻⁸⁸⁸"))
    fit = max(1, int(room // (widest + 8)))
    first = followed // fit * fit
    return range(max(0, min(first, count - fit)), min(first + fit, count))


def _draw_pager(canvas: Canvas, rows: range, count: int, follow: Callable[[int], object]) -> None:
    for right, text, row in ((canvas.width - PAGER_BUTTON - 4, "‹", rows.start - 1), (canvas.width, "›", rows.stop)):
        if 0 <= row < count:
            canvas.box(right - PAGER_BUTTON, 0, right, chips.HEIGHT, "selection", radius=7)
            canvas.text(right - PAGER_BUTTON / 2, chips.HEIGHT // 2, text, "accent", "strong")
            spot = Spot(text, "Show other points", click=on_click(follow, row))
            canvas.hotspot(spot, canvas.rectangle(right - PAGER_BUTTON, 0, right, chips.HEIGHT))
