"""The rules one by one: as a row of small pictures, and as a table."""

import math
from collections.abc import Callable, Sequence

from shatterlab.engine.labs.boosting.notation import rule_text
from shatterlab.engine.labs.boosting.regions import rule_picture
from shatterlab.engine.labs.boosting.result import BoostingResult
from shatterlab.engine.learners.rules import features_of
from shatterlab.engine.text import words
from shatterlab.gui.charts.gestures import anywhere
from shatterlab.gui.plotting.axes import Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.plotting.spot import Spot
from shatterlab.gui.widgets.theme import Role, Style

from . import chips
from .charts import ChartInput
from .regions import draw_outline, draw_regions

LINE = 19  # design pixels
TILE_GAP = 10
NUMBER = 60  # the width of a column of the table


def show_rules(card: Card, result: BoostingResult, current: int, weighed: int, seek: Callable[[int], object]) -> None:
    """`current` rules have been picked, and `weighed` of them have their α."""
    card.say("H = sign of Σ α × rule" if card.width() > card.height() else "Rules and α")
    card.plot.display(None, _paint_rules, result, current, weighed, seek)


def _paint_rules(
    canvas: Canvas, result: BoostingResult, current: int, weighed: int, seek: Callable[[int], object]
) -> None:
    history, data = result.history, result.history.data
    if not current:
        canvas.text(canvas.width / 2, canvas.height / 2, "No rule yet", "muted")
        return
    high = 44 if canvas.height > canvas.width else min(canvas.height - LINE - 2, 150)
    wide = min(max(56, 1.25 * high) if data.planar else 126, canvas.width)
    columns = max(1, int((canvas.width + TILE_GAP) // (wide + TILE_GAP)))
    fit = columns * max(1, int((canvas.height + TILE_GAP) // (high + LINE + TILE_GAP)))
    first = 1 if current <= fit else current - fit + 2
    if first > 1:
        canvas.text(wide / 2, high / 2, f"{first - 1:,}\nearlier", "muted")
    for place, number in enumerate(range(first, current + 1), first > 1):
        done, (line, column) = history.rounds[number - 1], divmod(place, columns)
        left, top = column * (wide + TILE_GAP), 1 + line * (high + LINE + TILE_GAP)
        tile = canvas.tile(left, top, wide, high, Axis(0, 1), Axis(0, 1))
        if picture := rule_picture(done.rule, data, data.view):
            draw_regions(tile, picture, 0.34, 9)
            draw_outline(tile, picture, 1.6)
        else:
            names = [data.features[feature] for feature in sorted(features_of(done.rule))]
            name = names[0] if len(names) == 1 else words.count(len(names), "feature")
            tile.box(0, 0, 1, 1, "density")
            tile.text(0.5, 0.5, name, width=wide - 6, lines=1 + (high > 32))
        newest = number == current
        tile.box(0, 0, 1, 1, edge="hypothesis" if newest else "neutral", width=3 if newest else 1)
        alpha = "α = ?" if number > weighed else _say(done.alpha)
        role: Role = "accent" if number in history.rivals else "ink"
        alpha += "*" * (number in history.rivals)
        tile.text(0.5, 0, alpha, role, "strong" if newest else "small", (0.5, 0), (0, 2))
        canvas.region(Spot(number, _describe(result, number), click=anywhere(seek, number), tab=False), tile.rect)


def _say(alpha: float) -> str:
    return (
        "∞" if math.isinf(alpha) else f"{alpha:.{2 if alpha >= 0.095 or not alpha else 3 if alpha >= 0.0095 else 4}f}"
    )


def _describe(result: BoostingResult, number: int) -> str:
    history, done = result.history, result.history.rounds[number - 1]
    whose = " (* your own)" if number in history.rivals else ""
    numbers = ", ".join(
        f"{name} = {words.decimal(value, 6)}" for name, value in (("ε", done.error), ("α", done.alpha), ("Z", done.z))
    )
    return f"Rule {number:,}{whose}: {_text(result, number)}\n{numbers}"


def show_table(card: Card, showing: ChartInput) -> None:
    card.say("Rounds, in the data's units")
    card.plot.display(None, _paint_table, showing)


def _paint_table(canvas: Canvas, showing: ChartInput) -> None:
    """The page that holds the present round. The wheel and the arrow keys move through the rounds."""
    result, history, done = showing.result, showing.result.history, showing.done
    top = chips.ROOM if showing.tabs else 0
    if showing.tabs:
        chips.draw_chips(canvas, showing.tabs, 0, canvas.width)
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
    first = max(1, min(done - fit // 2, history.played - fit + 1))

    def write(y: float, cells: Sequence[str], role: Role, style: Style) -> None:
        for place, cell in enumerate(cells[: len(heads)]):
            canvas.text(canvas.width - 4 - column * (len(heads) - 1 - place), y, cell, role, style, (1, 0))

    def move(by: float) -> None:
        showing.seek(max(1, min(history.played, done + (round(by) or (1 if by > 0 else -1)))))

    write(top, heads, "muted", "strong")
    canvas.text(start - 10, top, "t", "muted", "strong", (1, 0))
    canvas.text(start, top, "rule", "muted", "strong", (0, 0))
    canvas.segments(0, top + LINE + 2, canvas.width, top + LINE + 2, "neutral", 1)
    rows = canvas.rectangle(0, top + LINE, canvas.width, canvas.height)
    canvas.region(Spot("rows", scroll=move, nudge=lambda right, up: move(right * fit - up)), rows)
    for place, number in enumerate(range(first, min(first + fit, history.played + 1))):
        each, y = history.rounds[number - 1], top + LINE + 4 + place * high
        if place and high > 2 * LINE:
            canvas.segments(0, y, canvas.width, y, "grid", 1)
        if number == done:
            canvas.box(0, y, canvas.width, y + high, "selection", radius=4)
        cells = [_cell(value, 6 if roomy else 4) for value in (each.error, each.alpha, each.z)]
        cells += [words.percent(share) for share in (each.train_error, *history.test_errors[number - 1 : number])]
        canvas.text(start - 10, y + 2, f"{number:,}" + "*" * (number in history.rivals), "muted", "strong", (1, 0))
        rule = canvas.text(start, y + 2, _text(result, number), anchor=(0, 0), width=room, lines=lines)
        write(y + 2 + stacked * rule.height(), cells, "ink", "small")
        spot = Spot(number, _describe(result, number), click=anywhere(showing.seek, number), tab=False)
        canvas.region(spot, canvas.rectangle(0, y, canvas.width, y + high))


def _text(result: BoostingResult, number: int) -> str:
    return rule_text(result.history.rounds[number - 1].rule, result.history.data.features)


def _cell(value: float, decimals: int) -> str:
    return "∞" if math.isinf(value) else f"{value:.{decimals - (value >= 10) - (value >= 100)}f}"
