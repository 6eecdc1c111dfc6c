"""The table of rounds, and the table of weights that a homework asks for."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from shatterlab.engine.labs.boosting import wording
from shatterlab.engine.labs.boosting.notation import rule_text
from shatterlab.engine.labs.boosting.result import BoostingResult
from shatterlab.engine.text import words
from shatterlab.gui.charts.gestures import anywhere
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.plotting.spot import Spot
from shatterlab.gui.widgets.theme import Role, Style

from . import chips
from .regions import role_of
from .rounds_chart import ChartInput, say_empty

LINE = 19  # design pixels
FEW_POINTS = 30  # whose weights are measured, to fit as many columns as can be
NUMBER = 60  # the width of a column of the table of rounds


def show_table(card: Card, showing: ChartInput) -> None:
    card.say("Each rule, its error ε and its say α")
    card.plot.display(None, _paint_table, showing)


def _paint_table(canvas: Canvas, showing: ChartInput) -> None:
    """The page that holds the present round. The wheel and the arrow keys move through the rounds."""
    result, history, done = showing.result, showing.result.history, showing.done
    top = chips.ROOM if showing.tabs else 0
    chips.draw_chips(canvas, showing.tabs)
    if not (horizon := showing.horizon(canvas)):
        say_empty(canvas, showing)
        return
    roomy = canvas.width > 700
    heads = ("ε", "α", "Z", "training", "test")[: 3 + roomy * (1 + history.data.has_test)]
    column, start = NUMBER + 26 * roomy, max(18, canvas.text_width(f"{history.played:,}*")) + 10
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
    high = (lines + stacked) * LINE + 5
    fit = max(1, int((canvas.height - top - LINE - 4) // high))
    first = max(1, min(done - fit // 2, horizon - fit + 1))

    def write(y: float, cells: Sequence[str], role: Role, style: Style) -> None:
        for place, cell in enumerate(cells[: len(heads)]):
            canvas.text(canvas.width - 4 - column * (len(heads) - 1 - place), y, cell, role, style, (1, 0))

    move = partial(_move, showing)
    write(top, heads, "muted", "strong")
    canvas.text(start - 10, top, "t", "muted", "strong", (1, 0))
    canvas.text(start, top, "rule", "muted", "strong", (0, 0))
    canvas.segments(0, top + LINE + 2, canvas.width, top + LINE + 2, "neutral", 1)
    rows = canvas.rectangle(0, top + LINE, canvas.width, canvas.height)
    canvas.region(Spot("rows", scroll=move, nudge=lambda right, up: move(right * fit - up)), rows)
    for place, number in enumerate(range(first, min(first + fit, horizon + 1))):
        each, y = history.rounds[number - 1], top + LINE + 4 + place * high
        if place and high > 2 * LINE:
            canvas.segments(0, y, canvas.width, y, "grid", 1)
        if number == done:
            canvas.box(0, y, canvas.width, y + high, "selection", radius=4)
        cells = [_cell(value, 6 if roomy else 4) for value in (each.error, each.alpha, each.z)]
        cells += [words.percent(share) for share in (each.train_error, *history.test_errors[number - 1 : number])]
        canvas.text(start - 10, y + 2, f"{number:,}" + "*" * (number in history.rivals), "muted", "strong", (1, 0))
        with canvas.part("rules", "The rules"):
            rule = canvas.text(start, y + 2, _text(result, number), anchor=(0, 0), width=room, lines=lines)
        with canvas.part("numbers", "Their numbers"):
            write(y + 2 + stacked * rule.height(), cells, "ink", "small")
        spot = Spot(number, wording.rule_tip(history, number), click=anywhere(showing.seek, number), tab=False)
        canvas.region(spot, canvas.rectangle(0, y, canvas.width, y + high))


def _text(result: BoostingResult, number: int) -> str:
    return rule_text(result.history.rounds[number - 1].rule, result.history.data.features)


def _cell(value: float, decimals: int) -> str:
    return "∞" if math.isinf(value) else f"{value:.{decimals - (value >= 10) - (value >= 100)}f}"


def _move(showing: ChartInput, by: float) -> None:
    showing.seek(max(1, min(showing.result.history.played, showing.done + (round(by) or (1 if by > 0 else -1)))))


def show_weights(card: Card, showing: ChartInput, marked: int, follow: Callable[[int], object]) -> None:
    """The mistakes of `marked` rules are known. `follow` takes a row of the data."""
    card.say("Each point's weight in each round; amber where that round's rule is wrong")
    card.plot.display(None, _paint_weights, showing, marked, follow)


def _paint_weights(canvas: Canvas, showing: ChartInput, marked: int, follow: Callable[[int], object]) -> None:
    """A row for each round and a column for each point: the page with the present round and the followed point."""
    result, history, data = showing.result, showing.result.history, showing.result.history.data
    chips.draw_chips(canvas, showing.tabs)
    if not data.rows:
        say_empty(canvas, showing)
        return
    horizon, top = showing.horizon(canvas), chips.ROOM if showing.tabs else 0
    marked = max(marked, horizon)
    high = min(max((canvas.height - top) / (history.played + 2), LINE + 4), 76)
    fit = max(1, int((canvas.height - top) / high + 1e-6) - 1)
    first = max(0, min(showing.done - fit // 2, horizon + 1 - fit))
    rounds = range(first, min(first + fit, horizon + 1))
    start = canvas.text_width(f"round {history.played + 1:,}", "strong") + 12
    end = canvas.width - 2 * max(NUMBER + 16, canvas.width / 14)
    followed = min((result.scene.point or 1) - 1, data.rows - 1)
    rows = _points_that_fit(result, rounds, followed, end - start)
    wide, side = (end - start) / len(rows), (canvas.width - end) / 2
    size = int(min(max(min(0.45 * high, 0.26 * wide), 15), 22)) if history.played < len(result.fractions) else None
    move = partial(_move, showing)

    def nudge(right: int, up: int) -> None:
        follow(min(max(followed + right, 0), data.rows - 1)) if right else move(-up)

    canvas.region(Spot("rows", scroll=move, nudge=nudge), canvas.rectangle(0, top, canvas.width, canvas.height))
    canvas.text(0, top + high / 2, "point", "muted", "strong", (0, 0.5))
    canvas.segments(0, top + high, canvas.width, top + high, "neutral", 1)
    for place, row in enumerate(rows):
        left, name = start + place * wide, f"{'●' if data.y[row] > 0 else '■'} {data.row_number(row):,}"
        if row + 1 == result.scene.point:
            canvas.box(left, top, left + wide, top + high * (len(rounds) + 1), "selection", radius=4)
        canvas.text(left + wide / 2, top + high / 2, name, role_of(data.y[row]), "strong", size=size)
        spot = Spot(("point", row), "Find this point in the picture", click=anywhere(follow, row), tab=False)
        canvas.region(spot, canvas.rectangle(left, top, left + wide, top + high))
    if len(rows) < data.rows and showing.tabs:
        _draw_pager(canvas, rows, data.rows, follow)
    for place, after in enumerate(rounds):
        y = top + (place + 1.5) * high
        name = "the end" if after == history.played and history.stopped else f"round {after + 1:,}"
        canvas.text(0, y, name, "ink" if after == showing.done else "muted", "strong", (0, 0.5))
        if after < marked:
            done, wrong = history.rounds[after], history.wrong(history.rounds[after].rule)
            with canvas.part("mistakes", "The weights on each rule's mistakes"):
                for left in (start + place * wide for place, row in enumerate(rows) if wrong[row]):
                    canvas.box(left + 2, y - high / 2 + 2, left + wide - 2, y + high / 2 - 1, "error", 0.35, radius=5)
            with canvas.part("errors", "Each rule's weighted error ε"):
                canvas.text(end + side / 2, top + high / 2, "error ε" * (not place), "error", "strong")
                canvas.text(end + side / 2, y, result.error_text(after + 1), "error", "strong", size=size, width=side)
            with canvas.part("says", "Each rule's say α"):
                canvas.text(end + 1.5 * side, top + high / 2, "say α" * (not place), "hypothesis", "strong")
                canvas.text(end + 1.5 * side, y, _cell(done.alpha, 3), "hypothesis", "strong", size=size)
        with canvas.part("weights", "The weights"):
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
    for right, text, row in ((canvas.width - 32, "‹", rows.start - 1), (canvas.width, "›", rows.stop)):
        if 0 <= row < count:
            canvas.box(right - 28, 0, right, 25, "selection", radius=7)
            canvas.text(right - 14, 12, text, "accent", "strong")
            spot = Spot(text, "Show other points", click=anywhere(follow, row))
            canvas.region(spot, canvas.rectangle(right - 28, 0, right, 25))
