"""The rules one by one: as a row of small pictures."""

import math
from collections.abc import Callable

from shatterlab.engine.data.dataset import Dataset
from shatterlab.engine.labs.boosting import wording
from shatterlab.engine.labs.boosting.regions import rule_picture
from shatterlab.engine.labs.boosting.result import BoostingResult
from shatterlab.engine.learners.rules import Rule, features_of
from shatterlab.engine.text import words
from shatterlab.gui.charts.gestures import anywhere
from shatterlab.gui.plotting.axes import Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.plotting.spot import Spot
from shatterlab.gui.widgets.theme import Role

from .regions import draw_outline, draw_regions

LINE = 19  # design pixels
TILE_GAP = 10


def show_rules(card: Card, result: BoostingResult, current: int, weighed: int, seek: Callable[[int], object]) -> None:
    """`current` rules have been picked, and `weighed` of them have their α."""
    card.say("The rules, each with its say α in the vote" if card.width() > 2 * card.height() else "Rules and says")
    card.plot.display(None, _paint_rules, result, current, weighed, seek)


def _paint_rules(
    canvas: Canvas, result: BoostingResult, current: int, weighed: int, seek: Callable[[int], object]
) -> None:
    history, data = result.history, result.history.data
    if not current:
        canvas.text(canvas.width / 2, canvas.height / 2, "No rule yet", "muted")
        return
    for high in range(min(int(canvas.height) - LINE - 2, 300), 0, -4):  # the largest at which a few rules fit
        wide = min(max(56, high) if data.planar else max(126, high), canvas.width)
        columns = max(1, int((canvas.width + TILE_GAP) // (wide + TILE_GAP)))
        fit = columns * max(1, int((canvas.height + TILE_GAP) // (high + LINE + TILE_GAP)))
        if fit >= min(history.played, 12) or high <= 48:
            break
    else:
        return
    first = 1 if current <= fit else current - fit + 2
    if first > 1:
        canvas.text(wide / 2, high / 2, f"{first - 1:,}\nearlier", "muted")
    for place, number in enumerate(range(first, current + 1), first > 1):
        done, (line, column) = history.rounds[number - 1], divmod(place, columns)
        left, top = column * (wide + TILE_GAP), 1 + line * (high + LINE + TILE_GAP)
        tile = canvas.tile(left, top, wide, high, Axis(0, 1), Axis(0, 1))
        newest = number == current
        with canvas.part("rules", "The rules"):
            _paint_rule(tile, done.rule, data)
            tile.box(0, 0, 1, 1, edge="hypothesis" if newest else "neutral", width=3 if newest else 1)
        say = "α = ?" if number > weighed else "α = " * (wide > 90) + _say(done.alpha)
        role: Role = "accent" if number in history.rivals else "ink"
        with canvas.part("says", "Each rule's say α"):
            say += "*" * (number in history.rivals)
            tile.text(0.5, 0, say, role, "strong" if newest else "small", (0.5, 0), (0, 2))
        canvas.region(
            Spot(number, wording.rule_tip(history, number), click=anywhere(seek, number), tab=False), tile.rect
        )


def _paint_rule(tile: Canvas, rule: Rule, data: Dataset) -> None:
    if picture := rule_picture(rule, data, data.view):
        draw_regions(tile, picture, 0.34, max(9, tile.height / 9))
        draw_outline(tile, picture, 1.6 if tile.height < 90 else 3)
    else:
        names = [data.features[feature] for feature in sorted(features_of(rule))]
        name = names[0] if len(names) == 1 else words.count(len(names), "feature")
        tile.box(0, 0, 1, 1, "density")
        tile.text(0.5, 0.5, name, width=tile.width - 6, lines=1 + (tile.height > 32))


def _say(alpha: float) -> str:
    return (
        "∞" if math.isinf(alpha) else f"{alpha:.{2 if alpha >= 0.095 or not alpha else 3 if alpha >= 0.0095 else 4}f}"
    )
