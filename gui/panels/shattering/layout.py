"""Where the cards of each activity go. Sizes are design pixels."""

from shatterlab.engine.families.dimension import DimensionSearch
from shatterlab.engine.families.typed import Typed
from shatterlab.engine.labs.shattering import wording
from shatterlab.engine.labs.shattering.game import VcGame
from shatterlab.engine.labs.shattering.proof import DimensionProof, SearchedProof
from shatterlab.engine.labs.shattering.random_labels import RandomLabels
from shatterlab.engine.labs.shattering.result import ShatteringResult
from shatterlab.engine.labs.shattering.shifting import Shifting
from shatterlab.gui.bench.panel import TALL
from shatterlab.gui.plotting import Card
from shatterlab.gui.plotting.arrangement import GAP, Split, column, fixed, flex, row

from . import argument, turns

_LEAST_HEIGHT = 200  # of the wall, and of a stage that has the full width
_HEIGHT_WITH_RULE = 270  # such a stage also lists a rule's conditions
_WIDTH_FOR_TWO_CHARTS = 900


def arrange(cards: dict[str, Card], result: ShatteringResult, width: float, height: float, tall: bool) -> Split:
    stage, wall, family, half = cards["stage"], cards["wall"], result.labelings.family, (width - GAP) / 2
    # Points in a row want a low stage of full width; the wave needs height too.
    stacked = family.domain == "line" or (family.domain == "powers" and tall)
    least: float = _LEAST_HEIGHT
    if isinstance(family, Typed):
        least = min(_HEIGHT_WITH_RULE, max(_LEAST_HEIGHT, 0.55 * height))
    low_stage = fixed(max(least, 0.34 * height) if family.domain == "line" else 0.5 * height, stage)

    def with_stage(charts: Card | Split) -> Split:
        return column(low_stage, charts) if stacked else row(flex(55, stage), flex(45, charts))

    if isinstance(result, Shifting):
        if result.scene.side_by_side:
            return row(cards["tables"])
        beside: Card | Split = cards["sets"]
        if tall and family.domain != "columns":
            beside = column(flex(3, stage), flex(2, beside))
        return row(flex(3, cards["shifting"]), flex(2, beside))
    if isinstance(result, RandomLabels):
        return with_stage(cards["scores"])
    if isinstance(result, SearchedProof) and result.dudley:
        with_sets = column(flex(3, stage), flex(2, cards["ladder"]))
        return row(flex(45, with_sets if height >= TALL else stage), flex(55, cards["dudley"]))
    if isinstance(result, SearchedProof):
        if not tall:
            return with_stage(cards["ladder"])
        if stacked:
            return with_stage(row(flex(3, cards["ladder"]), flex(2, cards["argument"])))
        _, text = wording.upper_bound(result.search or DimensionSearch())
        return row(stage, column(cards["ladder"], fixed(argument.height(text, half), cards["argument"])))
    if isinstance(result, DimensionProof):
        if stacked and tall:
            return column(wall, fixed(argument.height(result.argument, width), cards["argument"]), low_stage)
        if stacked:
            return column(row(flex(3, wall), flex(2, cards["argument"])), low_stage)
        return row(column(wall, fixed(argument.height(result.argument, half), cards["argument"])), stage)
    if isinstance(result, VcGame):
        if stacked:
            return with_stage(row(cards["turns"], wall))
        needed = turns.height(result, 0.9 * half)
        if height - needed < _LEAST_HEIGHT:
            return with_stage(cards["turns"])
        return with_stage(column(fixed(needed, cards["turns"]), wall))
    first, second = wall, cards["ladder" if result.class_search else "growth"]
    if result.scene.chart == "growth":
        first, second = cards["growth"], wall
    if stacked and (tall or width >= _WIDTH_FOR_TWO_CHARTS):
        return with_stage(row(flex(3, first), flex(2, second)))
    return with_stage(column(flex(3, first), flex(2, second)) if tall else first)
