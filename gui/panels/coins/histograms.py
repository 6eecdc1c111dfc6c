"""How each watched coin ends over many trials, under its exact law and one curve of Hoeffding's."""

import numpy as np

from shatterlab.engine.labs.coins import wording
from shatterlab.engine.labs.coins.result import TossResult
from shatterlab.engine.labs.coins.tossing import LUCKIEST
from shatterlab.gui.charts.gestures import REPLAY_HINT
from shatterlab.gui.plotting import Axes, Axis, Canvas, Card, Part, Picture, legend

from . import coin_stage
from .gestures import CoinsGestures

WATCHED = tuple(
    coin._replace(title=f"The trials of the {coin.label.lower()}", gives_away="unless named")
    for coin in coin_stage.WATCHED
)
EXACT = Part("exact", "The exact laws", "ink", "line", "exact", gives_away="unless named")
HOEFFDING = Part(
    "hoeffding", "Hoeffding's bound", "bound", "dashed", "Hoeffding's bound on a bar", gives_away="unless named"
)
MEAN = Part("mean", "The luckiest coin's mean share of heads", gives_away="unless named")
TRIALS = Picture("trials", "Many trials", (*WATCHED, EXACT, HOEFFDING, MEAN), covered=True)

_HEADING = 24  # design pixels over each histogram


def show(card: Card, result: TossResult, t: float, gestures: CoinsGestures) -> None:
    card.set_texts(wording.trials_title(result.scene, result.trials.done), hint=REPLAY_HINT)
    shares, half = result.hoeffding_curve[0], 0.6 / result.scene.m
    x = Axis(float(shares[0]) - half, float(shares[-1]) + half, "share of heads", percent=True)
    card.plot.display(Axes(x, Axis(0, 1, hidden=True)), _paint, result, gestures)


def _paint(canvas: Canvas, result: TossResult, gestures: CoinsGestures) -> None:
    watched = WATCHED if result.scene.coins > 1 else WATCHED[:1]
    columns = [column for column, coin in enumerate(watched) if canvas.shows(coin)]
    entries = legend.shown(canvas, [EXACT, HOEFFDING])
    if legend.width(entries) > canvas.width:
        entries = legend.shown(canvas, [EXACT, HOEFFDING._replace(label="Hoeffding")])
    legend.draw(canvas, entries, top=0, align=0)
    top = legend.height(entries, canvas.width)
    height = (canvas.height - top) / max(1, len(columns))
    tallest = max((result.laws[column].max() for column in columns), default=1)
    scale = Axis(0, tallest * (1.12 if len(columns) > 1 else 1.5))
    for place, column in enumerate(columns):
        lane = canvas.tile(0, top + height * place + _HEADING, canvas.width, height - _HEADING, canvas.x, scale)
        with canvas.part(watched[column]):
            _paint_bars(lane, result, column, gestures)
        _paint_theory(lane, result, column)
        if column == LUCKIEST:
            _paint_mean(lane, result)


def _paint_bars(lane: Canvas, result: TossResult, column: int, gestures: CoinsGestures) -> None:
    scene, coin, counts = result.scene, WATCHED[column], result.trials.totals[column]
    heads, half = np.flatnonzero(counts), 0.5 / scene.m
    # A bar that holds any trial must be visible, to be clicked.
    heights = np.maximum(counts[heads] / result.trials.done, 2 * lane.y.high / lane.height)
    outside, shares = result.outside_band(heads, scene.m), heads / scene.m
    lane.box(scene.heads - scene.epsilon, 0, scene.heads + scene.epsilon, lane.y.high, "selection", 0.75)
    lane.boxes(shares[~outside] - half, 0, shares[~outside] + half, heights[~outside], "neutral", gap=2)
    lane.boxes(shares[outside] - half, 0, shares[outside] + half, heights[outside], "error", gap=2)
    lane.segments(lane.x.low, 0, lane.x.high, 0, "neutral", 1)
    page, rate = lane.in_pixels(), float(result.simulated(coin.name).values[0])
    title = page.text(0, -1, coin.label, coin.role, "strong", (0, 1))
    remarks = wording.outside_remarks(rate)
    remark = next((text for text in remarks if title.width() + 10 + page.text_width(text, "strong") < page.width), "")
    page.text(page.width, -1, remark, "error", "strong", (1, 1))
    staged = result.tosses.heads(scene.m)[result.tosses.watched(scene.m)[column]]
    lane.hotspot(gestures.bars(result, column, int(staged)))


def _paint_mean(lane: Canvas, result: TossResult) -> None:
    """Under Hoeffding's curve, or on the right where the bars reach the middle."""
    page, report = lane.in_pixels(), result.report()
    is_far_left = report["least_share_exact"] < lane.x.low + (lane.x.high - lane.x.low) / 4
    across, down = (0.5, 0.5) if is_far_left else (1, 0)
    with page.part(MEAN):
        place = across * page.width, down * page.height
        page.text(*place, wording.least_share(report), MEAN.role, "strong", (across, down), backed=True)


def _paint_theory(lane: Canvas, result: TossResult, column: int) -> None:
    law, m = result.laws[column], result.scene.m
    with lane.part(EXACT):
        heads = np.flatnonzero(law > law.max() / 100)
        lane.segments((heads - 0.5) / m, law[heads], (heads + 0.5) / m, law[heads], width=2.2)
    with lane.part(HOEFFDING):
        lane.line(*result.hoeffding_curve, HOEFFDING.role, 2.4, "dashed")
