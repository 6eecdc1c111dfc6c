"""The rules one by one: as a row of small pictures, which on a slide may end in their vote."""

import math
from collections.abc import Callable

import numpy as np

from shatterlab.engine.data.dataset import Dataset
from shatterlab.engine.lab import Bools
from shatterlab.engine.labs.boosting import wording
from shatterlab.engine.labs.boosting.regions import rule_picture, vote_picture
from shatterlab.engine.labs.boosting.result import BoostingResult
from shatterlab.engine.learners.weak_rules import Rule, features_of
from shatterlab.engine.text import words
from shatterlab.gui.charts import point_stage
from shatterlab.gui.charts.gestures import on_click
from shatterlab.gui.charts.point_stage import FLIPPED, MISTAKES, POINTS
from shatterlab.gui.plotting import Axis, Canvas, Card, Part, Picture, Spot
from shatterlab.gui.plotting.tint import tint
from shatterlab.gui.widgets.theme import Role

from .regions import draw_outline, draw_regions, draw_vote_boundary

# In design pixels.
LINE, TILE_GAP = 19, 10
SMALLEST_TILE, LARGEST_TILE = 48, 300  # heights
NARROWEST_TILE, NARROWEST_NAMED_TILE = 56, 126  # the second holds a feature's name
ROOMY_TILE = 90  # has room for "α =" and a bold outline
ARROW, CAPTION = 44, 38  # before the vote's picture, and under each picture of a sum

# In a sum, the rules are what the room is given, and their vote is the answer.
SUMMED_RULES = Part("rules", "The rules")
SUMMED_ALPHAS = Part("says", "Each rule's weight α")
VOTE_CAPTION = Part("vote", "Their vote")
VOTE = VOTE_CAPTION._replace(gives_away=True)
VOTE_MISTAKES = MISTAKES._replace(gives_away=True)
SUM_PARTS = SUMMED_RULES, SUMMED_ALPHAS, VOTE_CAPTION, VOTE, POINTS, FLIPPED, MISTAKES, VOTE_MISTAKES
RULE_TILES = SUMMED_RULES._replace(gives_away="unless named")
ALPHAS = SUMMED_ALPHAS._replace(gives_away="unless named")
RULES = Picture("rules", "The rules", (RULE_TILES, ALPHAS, *SUM_PARTS), covered=True)


def show_rules(card: Card, result: BoostingResult, current: int, weighed: int, seek: Callable[[int], object]) -> None:
    """`current` rules have been picked, and `weighed` of them have their α."""
    wide = card.width() > 2 * card.height()
    card.set_texts("The rules, each with its weight α in the vote" if wide else "Rules and α")
    card.plot.display(None, _paint_rules, result, current, weighed, seek)


def _paint_rules(
    canvas: Canvas, result: BoostingResult, current: int, weighed: int, seek: Callable[[int], object]
) -> None:
    history, data = result.history, result.history.data
    if not current:
        canvas.text(canvas.width / 2, canvas.height / 2, "No rule yet", "muted")
        return
    for high in range(min(int(canvas.height) - LINE - 2, LARGEST_TILE), 0, -4):  # the largest at which a few rules fit
        wide = min(max(high, NARROWEST_TILE if data.planar else NARROWEST_NAMED_TILE), canvas.width)
        columns = max(1, int((canvas.width + TILE_GAP) // (wide + TILE_GAP)))
        fit = columns * max(1, int((canvas.height + TILE_GAP) // (high + LINE + TILE_GAP)))
        if fit >= min(history.played, 12) or high <= SMALLEST_TILE:
            break
    else:
        return
    first = 1 if current <= fit else current - fit + 2
    if first > 1:
        canvas.text(wide / 2, high / 2, f"{first - 1:,}\nearlier", "muted")
    for place, number in enumerate(range(first, current + 1), 1 if first > 1 else 0):
        done, (line, column) = history.rounds[number - 1], divmod(place, columns)
        left, top = column * (wide + TILE_GAP), 1 + line * (high + LINE + TILE_GAP)
        tile = canvas.tile(left, top, wide, high, Axis(0, 1), Axis(0, 1))
        newest = number == current
        with canvas.part(RULE_TILES):
            _paint_rule(tile, done.rule, data)
            tile.box(0, 0, 1, 1, edge="hypothesis" if newest else "neutral", width=3 if newest else 1)
            spot = Spot(number, wording.rule_tip(history, number), click=on_click(seek, number), tab=False)
            canvas.hotspot(spot, tile.rect)
        text = f"α = {_alpha_text(done.alpha)}" if wide > ROOMY_TILE else _alpha_text(done.alpha)
        if number > weighed:
            text = "α = ?"
        role: Role = "ink"
        if number in history.best_errors:
            text, role = text + "*", "accent"
        with canvas.part(ALPHAS):
            tile.text(0.5, 0, text, role, "strong" if newest else "small", (0.5, 0), (0, 2))


def fits_as_sum(result: BoostingResult) -> bool:
    """Whether the run is so small that every rule can be drawn with the points, beside the vote."""
    history = result.history
    return history.data.planar and history.data.rows <= 30 and 1 < history.played <= 4


def show_sum(card: Card, result: BoostingResult, current: int, voted: int) -> None:
    """`current` rules have been picked. Their vote is drawn once all of them have `voted`."""
    card.set_texts("The rules, and their vote")
    card.plot.display(None, _paint_sum, result, current, voted)


def _paint_sum(canvas: Canvas, result: BoostingResult, current: int, voted: int) -> None:
    history, data, view = result.history, result.history.data, result.history.data.view
    gaps = TILE_GAP * (history.played - 1) + ARROW
    side = max(20, min((canvas.width - 2 - gaps) / (history.played + 1), canvas.height - CAPTION - 2))
    left, top = (canvas.width - gaps - side * (history.played + 1)) / 2, (canvas.height - side - CAPTION) / 2

    def tile(start: float) -> Canvas:
        return canvas.tile(left + start, top, side, side, Axis(view.x0, view.x1), Axis(view.y0, view.y1))

    def caption(unit: Canvas, text: str) -> None:
        unit.text(0.5, 0, text, "ink", "strong", (0.5, 0), (0, 6), size=max(15, min(22, int(side / 8))))

    for place, done in enumerate(history.rounds[:current]):
        each = tile(place * (side + TILE_GAP))
        unit = each.in_shares()
        with canvas.part(SUMMED_RULES):
            if picture := rule_picture(done.rule, data, view):
                draw_regions(unit, picture, 0.17, side / 18, cornered=True)
                draw_outline(unit, picture, 3.5)
        _paint_points(each, data, history.wrong(done.rule), MISTAKES)
        with canvas.part(SUMMED_ALPHAS):
            caption(unit, f"α = {_alpha_text(done.alpha)}")
    last = tile(gaps + history.played * side)
    unit, known = last.in_shares(), voted == current > 0
    with canvas.part(VOTE_CAPTION):
        unit.text(0, 0.5, "→", "muted", offset=(-ARROW / 2, 0), size=28)
        caption(unit, "their vote" if known and canvas.shows(VOTE) else "their vote: ?")
    if known and history.vote_map:
        vote = vote_picture(history.vote_map.first(voted), data, view, round(side), round(side))
        with canvas.part(VOTE):
            last.image(tint(np.where(vote.positive, 1.0, -1.0)[::-1], 0.17), view.x0, view.y0, view.x1, view.y1)
        draw_vote_boundary(last, data, vote, 2.5, part=VOTE)
    _paint_points(last, data, history.vote_mistakes(voted) if known else np.zeros(data.rows, bool), VOTE_MISTAKES)


def _paint_points(tile: Canvas, data: Dataset, wrong: Bools, rims: Part) -> None:
    tile.in_shares().box(0, 0, 1, 1, edge="neutral", width=1)
    size, missed = tile.width / 15, np.flatnonzero(wrong)
    point_stage.draw_points(tile, data, size)
    if tile.shows(rims):
        point_stage.mark_mistakes(tile, data, missed, size, size / 2 + 2, rims)
        point_stage.draw_points(tile, data, size, missed, "ink")


def _paint_rule(tile: Canvas, rule: Rule, data: Dataset) -> None:
    if picture := rule_picture(rule, data, data.view):
        draw_regions(tile, picture, 0.34, max(9, tile.height / 9))
        draw_outline(tile, picture, 1.6 if tile.height < ROOMY_TILE else 3)
    else:
        names = [data.features[feature] for feature in sorted(features_of(rule))]
        name = names[0] if len(names) == 1 else words.count(len(names), "feature")
        tile.box(0, 0, 1, 1, "density")
        tile.text(0.5, 0.5, name, width=tile.width - 6, lines=2 if tile.height > 32 else 1)


def _alpha_text(alpha: float) -> str:
    if math.isinf(alpha):
        return "∞"
    if alpha >= 0.095 or alpha == 0:
        return f"{alpha:.2f}"
    return f"{alpha:.3f}" if alpha >= 0.0095 else f"{alpha:.4f}"
