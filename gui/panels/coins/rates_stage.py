"""Two problems on one sample. Under each are its two hypotheses, where each is wrong, and which ERM takes."""

import math

import numpy as np

from shatterlab.engine.lab import Floats
from shatterlab.engine.labs.coins import wording
from shatterlab.engine.labs.coins.result import RateResult
from shatterlab.engine.labs.coins.two_hypotheses import SETTINGS, TwoHypotheses
from shatterlab.engine.text import words
from shatterlab.gui.plotting import Axis, Canvas, Card, Part, Picture
from shatterlab.gui.widgets.theme import Role

from .gestures import CoinsGestures
from .scatter import paint_sample

PROBLEMS = {name: Part(name, f"The {name} problem") for name in SETTINGS}
CHOICES = {name: part._replace(role="hypothesis", gives_away=True) for name, part in PROBLEMS.items()}  # ERM's
STAGE = Picture("stage", "One trial", (*PROBLEMS.values(), *CHOICES.values()))

_FIELDS = {"realisable": "mass", "agnostic": "lean"}
_CROWDED = 150  # samples, from which the ticks of mistakes are thin
# In design pixels.
_LEFT, _RIGHT = 88, 102  # for a hypothesis's name, and for its count of mistakes
_HEADING = 40  # for a problem's title, and the width of its strip
_TALLEST = 300  # of a problem
_WIDEST_GAP = 26.0  # between the problems
_ROW_HEIGHTS = 20, 44  # the least and the most, for a hypothesis


def show(card: Card, result: RateResult, t: float, gestures: CoinsGestures) -> None:
    card.set_texts(*wording.rates_heading(result.scene, math.ceil(t)))
    card.plot.display(None, _paint, result, t, gestures)


def _paint(canvas: Canvas, result: RateResult, t: float, gestures: CoinsGestures) -> None:
    shown = [name for name in SETTINGS if canvas.shows(PROBLEMS[name])]
    apart = min(_WIDEST_GAP, canvas.height / 30)
    height = min(_TALLEST, (canvas.height + apart) / max(1, len(shown)) - apart)
    spare = canvas.height + apart - len(shown) * (height + apart)
    problems = dict(zip(SETTINGS, result.scene.problems.both, strict=True))
    for place, name in enumerate(shown):
        top = spare / 2 + (height + apart) * place
        page = canvas.tile(0, top, canvas.width, height, Axis(0, 1), Axis(0, 1)).in_pixels()
        with canvas.part(PROBLEMS[name]):
            _paint_problem(page, name, problems[name], result, t, gestures)


def _paint_problem(
    page: Canvas, name: str, problem: TwoHypotheses, result: RateResult, t: float, gestures: CoinsGestures
) -> None:
    x, width = result.x[: math.ceil(t)], page.width - _LEFT - _RIGHT
    title, *hypotheses = wording.PROBLEMS[name]
    page.text(0, 0, title, "ink", "strong", (0, 0), width=page.width)
    pitch = float(np.clip(page.height / 6, *_ROW_HEIGHTS))
    foot = page.height - 2 * pitch - 4
    lane = page.tile(_LEFT, _HEADING, width, foot - _HEADING, Axis(0, 1), Axis(0, 1))
    lane.box(0, 0, problem.target, 1, "positive", 0.13)
    lane.box(problem.target, 0, 1, 1, "negative", 0.09)
    lane.box(0.5, 0, problem.target, 1, edge="neutral", width=1, hatch="neutral")
    page.text(_LEFT - 10, (_HEADING + foot) / 2, "sample", "muted", anchor=(1, 0.5))
    paint_sample(lane, x, x < problem.target, t)
    lane.segments(problem.target, 0, problem.target, 1, width=2)
    lane.dots(problem.target, 1, "ink", 14, "diamond")
    lane.handle(problem.target, 1, gestures.cut(_FIELDS[name], problem.target))
    cut = wording.cut_name(name, problem.target - 0.5)
    if Canvas.text_width(f"{wording.STRIP} {cut}", "strong") + 10 < (1 - problem.target) * width + _RIGHT:
        cut = f"{wording.STRIP} {cut}"
    lane.text(problem.target, 1, cut, "ink", "strong", (0, 1), (10, 0))
    lane.text(0.5, 1, "½", "muted", anchor=(1, 1), offset=(-7, 0))
    erm = CHOICES[name]
    chosen = int(problem.choice(x)) if len(x) and page.shows(erm) else None
    for number, hypothesis in enumerate(hypotheses):
        row = page.tile(_LEFT, foot + 4 + number * pitch, width, pitch, Axis(0, 1), Axis(-1, 1))
        _paint_hypothesis(row, hypothesis, problem, number, x, chosen == number)
        if chosen == number:
            with page.part(erm):
                _mark_choice(row, erm.role, problem.cuts[number], problem.target)


def _paint_hypothesis(row: Canvas, name: str, problem: TwoHypotheses, number: int, x: Floats, chosen: bool) -> None:
    role: Role = "hypothesis" if chosen else "muted"
    row.box(0, -0.8, 1, 0.8, "density", 0.7)
    row.box(problem.cuts[number], -0.8, problem.target, 0.8, "error", 0.8)
    wrong = x[problem.errs(number, x)]
    width, alpha = (2, 1.0) if len(x) < _CROWDED else (1, 0.4)
    row.segments(wrong, -0.5, wrong, 0.5, "ink", width, alpha=alpha)
    row.text(0, 0, name, role, "strong", (1, 0.5), (-10, 0))
    mistakes = words.count(len(wrong), "mistake") if len(wrong) < 100 else f"{len(wrong):,} wrong"
    row.text(1, 0, mistakes, role, "strong" if chosen else "small", (0, 0.5), (8, 0))


def _mark_choice(row: Canvas, role: Role, cut: float, target: float) -> None:
    """The words stand in the wider of the stretches where the hypothesis is right, shortened to fit it."""
    row.box(0, -0.8, 1, 0.8, edge=role, width=3)
    left, right = min(cut, target), 1 - max(cut, target)
    end, inset = (0, 8) if left >= right else (1, -8)
    for text in ("ERM's choice", "ERM"):
        if Canvas.text_width(text, "strong") + 12 <= max(left, right) * row.width:
            row.text(end, 0, text, role, "strong", (end, 0.5), (inset, 0))
            return
