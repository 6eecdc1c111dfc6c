"""Two problems on one sample. Under each are its two hypotheses, where each is wrong, and which ERM takes."""

import math

import numpy as np

from shatterlab.engine.lab import Floats
from shatterlab.engine.labs.coins import wording
from shatterlab.engine.labs.coins.duels import SETTINGS, Duel
from shatterlab.engine.labs.coins.result import RateResult
from shatterlab.engine.text import words
from shatterlab.gui.plotting.axes import Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.widgets.theme import Role

from .gestures import CoinsGestures
from .scatter import paint_sample

_FIELDS = {"realisable": "mass", "agnostic": "lean"}
_LEFT, _RIGHT, _HEADING, _TALLEST = 88, 102, 24, 300  # design pixels


def show(card: Card, result: RateResult, t: float, concealed: bool, gestures: CoinsGestures) -> None:
    card.say(*wording.rates_heading(result.scene, math.ceil(t)))
    card.plot.display(None, _paint, result, t, concealed, gestures)


def _paint(canvas: Canvas, result: RateResult, t: float, concealed: bool, gestures: CoinsGestures) -> None:
    shown = [name for name in SETTINGS if canvas.shows(name)]
    apart = min(26.0, canvas.height / 30)
    height = min(_TALLEST, (canvas.height + apart) / max(1, len(shown)) - apart)
    spare = canvas.height + apart - len(shown) * (height + apart)
    for name, duel in zip(SETTINGS, result.scene.duels.pair, strict=True):
        top = spare / 2 + (height + apart) * (shown.index(name) if name in shown else 0)
        page = canvas.tile(0, top, canvas.width, height, Axis(0, 1), Axis(0, 1)).in_pixels()
        with canvas.part(name, f"The {name} problem"):
            _paint_problem(page, name, duel, result, t, concealed, gestures)


def _paint_problem(
    page: Canvas, name: str, duel: Duel, result: RateResult, t: float, concealed: bool, gestures: CoinsGestures
) -> None:
    x, width = result.x[: math.ceil(t)], page.width - _LEFT - _RIGHT
    title, *hypotheses = wording.DUELS[name]
    page.text(0, 0, title, "ink", "strong", (0, 0), width=page.width)
    pitch = float(np.clip(page.height / 6, 20, 44))
    foot = page.height - 2 * pitch - 4
    top = _HEADING + 16
    lane = page.tile(_LEFT, top, width, foot - top, Axis(0, 1), Axis(0, 1))
    lane.box(0, 0, duel.target, 1, "positive", 0.13)
    lane.box(duel.target, 0, 1, 1, "negative", 0.09)
    lane.box(0.5, 0, duel.target, 1, edge="neutral", width=1, hatch="neutral")
    page.text(_LEFT - 10, (top + foot) / 2, "sample", "muted", anchor=(1, 0.5))
    paint_sample(lane, x, x < duel.target, t)
    lane.segments(duel.target, 0, duel.target, 1, width=2)
    lane.dots(duel.target, 1, "ink", 14, "diamond")
    lane.handle(duel.target, 1, gestures.cut(_FIELDS[name], duel.target))
    cut = wording.cut_name(name, duel.target - 0.5)
    if Canvas.text_width(f"{wording.STRIP} {cut}", "strong") + 10 < (1 - duel.target) * width + _RIGHT:
        cut = f"{wording.STRIP} {cut}"
    lane.text(duel.target, 1, cut, "ink", "strong", (0, 1), (10, 0))
    lane.text(0.5, 1, "½", "muted", anchor=(1, 1), offset=(-7, 0))
    chosen = None if concealed or not len(x) else int(duel.choice(x))
    for number, hypothesis in enumerate(hypotheses):
        row = page.tile(_LEFT, foot + 4 + number * pitch, width, pitch, Axis(0, 1), Axis(-1, 1))
        _paint_hypothesis(row, hypothesis, duel, number, x, chosen == number)


def _paint_hypothesis(row: Canvas, name: str, duel: Duel, number: int, x: Floats, chosen: bool) -> None:
    role: Role = "hypothesis" if chosen else "muted"
    row.box(0, -0.8, 1, 0.8, "density", 0.7)
    row.box(duel.cuts[number], -0.8, duel.target, 0.8, "error", 0.8)
    wrong = x[duel.errs(number, x)]
    row.segments(wrong, -0.5, wrong, 0.5, "ink", 2 if len(x) < 150 else 1, alpha=1 if len(x) < 150 else 0.4)
    row.text(0, 0, name, role, "strong", (1, 0.5), (-10, 0))
    row.text(1, 0, words.count(len(wrong), "mistake") if len(wrong) < 100 else f"{len(wrong):,} wrong", role,
             "strong" if chosen else "small", (0, 0.5), (8, 0))  # fmt: skip
    if chosen:
        row.box(0, -0.8, 1, 0.8, edge="hypothesis", width=3)
        left = duel.cuts[number] > 0
        row.text(1 - left, 0, "ERM's choice", role, "strong", (1 - left, 0.5), (8 if left else -8, 0), backed=True)
