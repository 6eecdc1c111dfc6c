"""The points with their weights, the round's rule, the vote's regions, and the bar that goes to ½."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shatterlab.engine.data.presets import View
from shatterlab.engine.lab import Bools, Floats, Ints
from shatterlab.engine.labs.boosting import wording
from shatterlab.engine.labs.boosting.history import History
from shatterlab.engine.labs.boosting.notation import brief
from shatterlab.engine.labs.boosting.regions import VotePicture, rule_picture, vote_picture
from shatterlab.engine.labs.boosting.result import BoostingResult
from shatterlab.engine.labs.boosting.timeline import MARK, PHASES, PICK, REWEIGHT, VOTE, moment, step_of
from shatterlab.engine.learners.rules import Rule
from shatterlab.engine.text import words
from shatterlab.gui.bench.point_editor import PointEditor
from shatterlab.gui.charts import point_stage
from shatterlab.gui.plotting.axes import Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.plotting.markers import Shape
from shatterlab.gui.plotting.motion import eased
from shatterlab.gui.plotting.tint import tint
from shatterlab.gui.widgets.theme import Role, look

from . import chips
from .gestures import StumpInHand
from .regions import draw_outline, draw_regions, in_shares

GAUGE = 84  # design pixels beside the points
LEAST_SIZE, LARGEST_SIZE = 4.5, 130
WIDE = 680  # design pixels of a card that has room for the key beside the phases
KEY = "Area is weight, within size limits."
CROWD = 600  # with more points than this, a halo for each mistake would hide the rest
GROWTH = ((30, 1.5), (CROWD, 1.1), (5000, 1.25), (math.inf, 0.9))  # of the usual marker, by the number of points
HEAVIEST = 100  # always among the points that are drawn


class Pose(NamedTuple):
    """The stage at one position. Shares run from 0 to 1."""

    votes: tuple[int, int]  # the rounds whose weights it lies between
    moved: float
    rule: Rule | None
    ruled: float  # how far the rule's two sides have replaced the vote's regions
    marked: float  # how far the rule's mistakes are ringed; with no rule, the vote's are
    on_mistakes: float  # the weight that the bar shows


class Manner(NamedTuple):
    hurried: bool  # the player is too fast for a round's phases
    concealed: bool
    following: bool  # a point's history is on show
    live: bool  # as against an export


def pose(result: BoostingResult, t: float, hurried: bool) -> Pose:
    (number, phase), share = moment(t), eased(t)
    if share == 1 and (attempt := result.attempt(int(t))):
        return Pose((number, number), 0, attempt.rule, 1, 1, attempt.error)
    if number == 0:
        return Pose((0, 0), 0, None, 0, 0, 0)
    done, before = result.history.rounds[number - 1], (number - 1, number - 1)
    half = 0 if done.perfect else 0.5
    if hurried:
        # Four phases in a few frames would only flash, so the weights glide from vote to vote.
        share = (t - step_of(number - 1)) / len(PHASES)
        return Pose((number - 1, number), share, done.rule, 0, 0, done.error + (half - done.error) * share)
    if phase == PICK:
        return Pose(before, 0, done.rule, share, 0, 0)
    if phase == MARK:
        return Pose(before, 0, done.rule, 1, share, done.error * share)
    if phase == REWEIGHT:
        return Pose((number - 1, number), share, done.rule, 1, 1, done.error + (half - done.error) * share)
    return Pose((number, number), 0, done.rule if share < 1 else None, 1 - share, abs(1 - 2 * share), half)


class WeightStage:
    def __init__(self, card: Card, editor: PointEditor, own: StumpInHand, seek: Callable[[int], object]) -> None:
        self._card, self._editor, self._own, self._seek = card, editor, own, seek
        self._history: History | None = None

    def show(self, result: BoostingResult, t: float, manner: Manner) -> None:
        history, data = result.history, result.history.data
        if history is not self._history:
            # What a round needs is worked out once, and not in each of its frames.
            self._history = history
            self._weights = lru_cache(3)(history.weights)
            self._wrong = lru_cache(2)(history.wrong)
            self._outvoted = lru_cache(2)(history.outvoted)
            self._rows = lru_cache(2)(self._drawn_rows)
            self._map = lru_cache(2)(self._vote_pixels)
        trying = result.attempt(math.ceil(t))
        beside_phases = self._card.width() / look.scale > WIDE
        note = f"{'' if beside_phases else KEY} {point_stage.data_note(data)}".strip()
        hint = "Drag the green line, then commit it" if trying else self._editor.hint(data)
        title = wording.stage_title(history, t, trying.rule if trying else None)
        if moment(t)[1] == VOTE and t > 0 and not (trying or manner.concealed) and data.flipped.any():
            held = float(self._weights(moment(t)[0]).dot(data.flipped))
            title = f"Flipped points hold {held:.0%} of the weight"
        self._card.say(title, note, hint)
        axes = replace(
            point_stage.stage_axes(replace(data, features=brief(data.features))), top=chips.ROOM - 6, right=GAUGE
        )
        self._card.plot.display(axes, self._paint, result, t, manner, beside_phases, self._editor.state)

    def _paint(
        self, canvas: Canvas, result: BoostingResult, t: float, manner: Manner, keyed: bool, state: object
    ) -> None:
        hurried, concealed, following, live = manner
        data, now, (number, phase) = result.history.data, pose(result, t, hurried), moment(t)
        unit, attempt = in_shares(canvas), result.attempt(int(t)) if t == int(t) else None
        picture = rule_picture(now.rule, data, point_stage.visible(canvas)) if now.rule else None
        if now.ruled < 1:
            with canvas.clipped(1 - now.ruled):
                self._paint_vote(canvas, now.votes[0])
        if picture and now.ruled:
            with canvas.clipped(now.ruled):
                draw_regions(unit, picture, 0.17, 19, cornered=True)
        if attempt:
            with canvas.clipped(0.45):
                self._paint_vote(canvas, number, shaded=False)
        if picture:
            growing = phase == PICK and not hurried
            draw_outline(unit, picture, 4.5, now.ruled if growing else 1, 1 if growing or hurried else now.ruled)
        if data.rows:
            by_rule = now.rule is not None and now.ruled > 0.5
            # The vote's ringed mistakes would give its training error away.
            wrong = self._wrong(now.rule) if now.rule and by_rule else self._outvoted(now.votes[0])
            self._paint_points(canvas, now._replace(marked=0) if concealed and not by_rule else now, wrong)
        if keyed:
            unit.text(1, 1, KEY, "muted", anchor=(1, 0.5), offset=(GAUGE - 4, 12.5 - chips.ROOM))
        if following and result.track:
            row = result.track.row
            x, y = float(data.across[row]), float(data.up[row])
            point_stage.surround(canvas, x, y, data.y[row] > 0, 30, "ink", filled=False)
            canvas.label(x, y, f"point {data.row_number(row):,}", gap=17)
        weights = self._weights(now.votes[round(now.moved)])
        self._editor.attach(canvas, data, partial(_weight_tip, weights))
        _paint_gauge(canvas, result, now, number, attempt.best if attempt else None, concealed)
        if attempt and live:
            self._own.attach(canvas, data, attempt)
        elif result.history.played and not attempt:
            steps = [step_of(max(number, 1), each) for each in range(len(PHASES))]
            phases = [
                chips.Chip(name, name, "Go to this part of the round", partial(self._seek, step), step == math.ceil(t))
                for name, step in zip(PHASES, steps, strict=True)
            ]
            chips.draw_chips(
                canvas, phases, -chips.ROOM, canvas.width + GAUGE - 4 - keyed * (canvas.text_width(KEY) + 34), joint="›"
            )

    def _paint_vote(self, canvas: Canvas, after: int, shaded: bool = True) -> None:
        history = self._history
        if not (history and history.vote_map and history.curves.alpha[:after].any()):
            return
        view = point_stage.visible(canvas)
        pixels, picture = self._map(after, view, round(canvas.width), round(canvas.height), look.theme)
        if shaded:
            canvas.image(pixels, view.x0, view.y0, view.x1, view.y1)
        if picture.boundary is None:
            point_stage.draw_boundary(canvas, replace(history.data, view=view), picture.positive, extend=False)
        elif len(picture.boundary):
            x0, y0, x1, y1 = picture.boundary.T
            in_shares(canvas).segments(x0, y0, x1, y1, width=2)

    def _vote_pixels(
        self, after: int, view: View, columns: int, rows: int, theme: str
    ) -> tuple[NDArray[np.uint8], VotePicture]:
        assert self._history and self._history.vote_map
        picture = vote_picture(self._history.vote_map.first(after), self._history.data, view, columns, rows)
        return tint(picture.shades[::-1], 0.34), picture

    def _drawn_rows(self, after: int) -> Ints:
        assert self._history
        rows = point_stage.drawn_rows(self._history.data)
        if len(rows) == self._history.data.rows:
            return rows
        heavy = np.setdiff1d(np.argpartition(self._weights(after), -HEAVIEST)[-HEAVIEST:], rows)
        lightest_first = rows[self._weights(after)[rows].argsort(kind="stable")]
        return np.concatenate([lightest_first[len(heavy) :], heavy])

    def _paint_points(self, canvas: Canvas, now: Pose, wrong: Bools) -> None:
        assert self._history
        data, rows = self._history.data, self._rows(now.votes[1])
        before, after = (self._weights(done)[rows] for done in now.votes)
        usual = point_stage.marker_size(canvas, data.rows) * next(size for most, size in GROWTH if data.rows <= most)
        sizes = np.zeros(data.rows)
        sizes[rows] = usual * np.sqrt((before + (after - before) * now.moved) * data.rows)
        sizes[rows] = sizes[rows].clip(min(LEAST_SIZE, usual * 0.75), LARGEST_SIZE)
        plain: Role | None = "card" if len(rows) <= CROWD else None
        if not now.marked:
            point_stage.draw_points(canvas, data, sizes, rows, plain)
            return
        right, ringed = rows[~wrong[rows]], rows[wrong[rows]]
        if len(rows) <= CROWD:
            halos, shapes = sizes[ringed] + now.marked * (3 + usual / 4), dict[int, Shape]({1: "circle", -1: "square"})
            for label, shape in shapes.items():
                mine = data.y[ringed] == label
                canvas.dots(data.across[ringed][mine], data.up[ringed][mine], "error", halos[mine], shape, None)
            point_stage.draw_points(canvas, data, sizes, right)
            point_stage.draw_points(canvas, data, sizes, ringed, "ink" if now.marked > 0.5 else "card", 1.6)
        else:
            faded = now.rule is not None and now.marked > 0.5
            point_stage.draw_points(canvas, data, sizes, right, plain, alpha=0.6 if faded else 1)
            point_stage.draw_points(canvas, data, sizes, ringed, "ink" if now.marked > 0.5 else plain, 1.4)


def _weight_tip(weights: Floats, row: int) -> str:
    return f"weight {words.decimal(weights[row])}: {words.decimal(weights[row] * len(weights))} times its first"


def _paint_gauge(
    canvas: Canvas, result: BoostingResult, now: Pose, number: int, best: float | None, concealed: bool
) -> None:
    """All the weight as one bar, with the part on the rule's mistakes at the bottom."""
    pixels, middle = canvas.in_pixels(), canvas.width + GAUGE / 2 + 4
    pixels.text(middle, -5, "weight on\nthe rule's\nmistakes", "muted", anchor=(0.5, 0))
    bar = canvas.tile(canvas.width + 16, 76, 28, canvas.height - 76, Axis(0, 1), Axis(0, 1))
    bar.box(0, 0, 1, 1, "density", edge="neutral", width=1)
    if concealed and best is None:
        pixels.text(middle, 51, "?", "error", "title", (0.5, 0))
        return
    if now.on_mistakes:
        bar.box(0, 0, 1, now.on_mistakes, "error", edge="error", width=1)
    bar.segments(0, 0.5, 1, 0.5, width=2.4)
    half = bar.text(1, 0.5, "½", style="title", anchor=(0, 0.5), offset=(5, 0))
    mark = best if best is not None else result.history.rounds[number - 1].error if now.on_mistakes else None
    if mark is not None and not concealed and (best is not None or now.on_mistakes >= mark):
        bar.segments(0, mark, 1, mark, "hypothesis" if best is not None else "ink", 2.4, "dotted")
        below = max(bar.pixel(1, mark).y(), half.bottom() + 8) - bar.pixel(1, mark).y()
        role: Role = "ink" if best is None else "hypothesis"
        name = "ε" if best is None else "best"
        bar.text(1, mark, name, role, "strong", (0, 0.5), (5, below if mark > 0.05 else -10))
    if (number or best is not None) and (now.on_mistakes or now.marked):
        pixels.text(middle, 51, f"{now.on_mistakes:.1%}", "error", "title", (0.5, 0))
