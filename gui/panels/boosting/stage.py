"""The points with their weights, the round's rule and the vote's regions."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shatterlab.engine.data.dataset import Dataset
from shatterlab.engine.data.presets import ViewRange
from shatterlab.engine.lab import Bools, Floats, Ints
from shatterlab.engine.labs.boosting import wording
from shatterlab.engine.labs.boosting.history import BoostingHistory
from shatterlab.engine.labs.boosting.notation import shortened
from shatterlab.engine.labs.boosting.regions import VotePicture, rule_picture, vote_picture
from shatterlab.engine.labs.boosting.result import BoostingResult
from shatterlab.engine.labs.boosting.timeline import MARK, PHASES, PICK, REWEIGHT, VOTE, round_and_phase, step_of
from shatterlab.engine.learners.weak_rules import Rule
from shatterlab.gui.bench.point_editor import OUTLINE_GAP, PointEditor
from shatterlab.gui.charts import point_stage
from shatterlab.gui.charts.point_picture import with_legend
from shatterlab.gui.charts.point_stage import BOUNDARY, CROWDED, FLIPPED, MISTAKES, POINTS, REGIONS, SELECTION
from shatterlab.gui.plotting import TITLE_WITH_ANSWER, Axis, Canvas, Card, Part, Picture, legend
from shatterlab.gui.plotting.motion import eased
from shatterlab.gui.plotting.tint import tint
from shatterlab.gui.widgets.theme import Role, Style, look

from . import chips, gauge
from .gestures import DraftStumpEditor
from .regions import RULE, draw_outline, draw_regions, draw_vote_boundary

LEAST_SIZE, LARGEST_SIZE = 4.5, 130  # of a marker, in design pixels
SMALLEST_LABELLED, LARGE_LABELS = 240, 420  # sides of the picture from which weights are written, and written large
FEW = 12  # points that each have a label
GROWTH = ((CROWDED, 1.1), (5000, 1.25), (math.inf, 0.9))  # of the usual marker, by the number of points
MANY_ROUNDS = 100  # rounds, after which a bold boundary would hide the points
HEAVIEST = 100  # always among the points that are drawn

SIZES = Part("weights", "Each point's area as its weight", "neutral", "sizes", "area ≈ weight")
TARGET = Part("target", "The target's boundary", "muted", "dashed", "target")
VOTE_MISTAKES = MISTAKES._replace(gives_away=True)  # they show its training error
PLACES = Part("places", "The marked places")
POINT_NUMBERS = Part("numbers", "Each point's number")
POINT_WEIGHTS = Part("values", "Each point's weight, written out")
STAGE = Picture(
    "stage", "The points and their weights",
    (POINTS, SIZES, MISTAKES, VOTE_MISTAKES, RULE, REGIONS, BOUNDARY, TARGET, FLIPPED, PLACES, POINT_NUMBERS,
     POINT_WEIGHTS, SELECTION, *gauge.PARTS),
)  # fmt: skip


class StageState(NamedTuple):
    """The stage at one position. Shares run from 0 to 1."""

    between: tuple[int, int]  # the rounds whose weights it lies between
    moved: float  # how far the weights have gone from the first of those to the second
    rule: Rule | None
    rule_shown: float  # how far the rule's two sides have replaced the vote's regions
    marked: float  # how far the rule's mistakes are ringed; with no rule, the vote's are
    on_mistakes: float  # the weight that the bar shows


class DrawOptions(NamedTuple):
    too_fast: bool  # the player is too fast for a round's phases
    following: bool  # a point's history is on show
    numbered: bool  # the table of weights is
    interactive: bool  # as against an export
    bare: bool


def absent_parts(result: BoostingResult) -> Iterator[Part]:
    """Those that this result has nothing to draw for."""
    data = result.history.data
    if not data.planar:
        yield from (REGIONS, BOUNDARY)
    if not (data.distribution and data.distribution.outline):
        yield TARGET
    if not data.flipped.any():
        yield FLIPPED
    if data.rows > FEW:
        yield from (POINT_NUMBERS, POINT_WEIGHTS)
    if not result.scene.places:
        yield PLACES
    if not result.scene.draft:
        yield gauge.BEST


def stage_state(result: BoostingResult, t: float, too_fast: bool) -> StageState:
    (number, phase), share = round_and_phase(t), eased(t)
    if share == 1 and (attempt := result.attempt(int(t))):
        return StageState((number, number), 0, attempt.rule, 1, 1, attempt.error)
    if number == 0:
        return StageState((0, 0), 0, None, 0, 0, 0)
    done, before = result.history.rounds[number - 1], (number - 1, number - 1)
    half = 0 if done.perfect else 0.5
    if too_fast:
        # Four phases in a few frames would only flash, so the weights glide from vote to vote.
        share = (t - step_of(number - 1)) / len(PHASES)
        return StageState((number - 1, number), share, done.rule, 0, 0, done.error + (half - done.error) * share)
    if phase == PICK:
        return StageState(before, 0, done.rule, share, 0, 0)
    if phase == MARK:
        return StageState(before, 0, done.rule, 1, share, done.error * share)
    if phase == REWEIGHT:
        return StageState((number - 1, number), share, done.rule, 1, 1, done.error + (half - done.error) * share)
    return StageState((number, number), 0, done.rule if share < 1 else None, 1 - share, abs(1 - 2 * share), half)


class WeightStage:
    """Fills the stage's card, and keeps what the frames of one round share."""

    def __init__(self, card: Card, editor: PointEditor, own: DraftStumpEditor, seek: Callable[[int], object]) -> None:
        self._card, self._editor, self._own, self._seek = card, editor, own, seek
        self._history: BoostingHistory | None = None

    def show(self, result: BoostingResult, t: float, options: DrawOptions) -> None:
        history, data = result.history, result.history.data
        if history is not self._history:
            # What a round needs is worked out once, and not in each of its frames.
            self._history = history
            self._weights = lru_cache(3)(history.weights)
            self._wrong = lru_cache(2)(history.wrong)
            self._vote_mistakes = lru_cache(2)(history.vote_mistakes)
            self._rows = lru_cache(2)(self._drawn_rows)
            self._map = lru_cache(2)(self._vote_pixels)
        trying = result.attempt(math.ceil(t))
        hint = "Drag the green line, then commit it" if trying else self._editor.hint(data)
        title = wording.stage_title(history, t, trying.rule if trying else None)
        after_vote = round_and_phase(t)[1] == VOTE and t > 0 and not trying
        if after_vote and data.flipped.any() and not (options.bare or self._card.conceals(TITLE_WITH_ANSWER)):
            title = wording.flipped_title(data, self._weights(round_and_phase(t)[0]))
        self._card.set_texts(title, point_stage.data_note(data, keyed=True), "" if options.bare else hint)
        self._card.plot.display(point_stage.blank_axes(data), self._paint, result, t, options, self._editor.state)

    def _paint(
        self, plot: Canvas, result: BoostingResult, t: float, options: DrawOptions, editor_state: object
    ) -> None:
        data, now, number = result.history.data, stage_state(result, t, options.too_fast), round_and_phase(t)[0]
        attempt = result.attempt(int(t)) if t == int(t) else None
        if not plot.shows(RULE):  # or the vote would give way to a rule that is not there
            now = now._replace(rule_shown=0, marked=float(number > 0))
        whole = plot.in_pixels()
        canvas = _frame(whole, result, options.bare)
        self._paint_rule_and_vote(canvas, result, t, now, options.too_fast, bool(attempt))
        sizes = self._sizes(canvas, now)
        if data.rows and now.rule and now.rule_shown > 0.5:
            self._paint_points(canvas, now, sizes, self._wrong(now.rule), MISTAKES)
        elif data.rows:
            self._paint_points(canvas, now, sizes, self._vote_mistakes(now.between[0]), VOTE_MISTAKES)
        if result.scene.places and len(data.features) == 2:
            _mark_places(canvas, data, result.scene.places)
        after = now.between[round(now.moved)]
        if options.following and result.followed:
            _paint_followed(canvas, data, result.followed.row, sizes)
        elif data.rows <= FEW:
            _label_points(canvas, result, after, sizes, options.numbered)
        self._editor.attach(canvas, data, partial(wording.weight_tip, self._weights(after)), sizes.item)
        if attempt:
            gauge.paint_attempt(canvas, attempt)
        else:
            error = result.history.rounds[number - 1].error if number else 0
            gauge.paint_round(canvas, now.on_mistakes, error, measured=bool(now.on_mistakes or now.marked))
        if attempt and options.interactive:
            self._own.attach(canvas, data, attempt)
            if not options.bare:
                chips.draw_chips(whole, self._own.buttons(data, attempt))
        elif result.history.played and not (attempt or options.bare):
            steps = [step_of(max(number, 1), each) for each in range(len(PHASES))]
            phases = [
                chips.Chip(name, name, "Go to this part of the round", partial(self._seek, step), step == math.ceil(t))
                for name, step in zip(PHASES, steps, strict=True)
            ]
            chips.draw_chips(whole, phases, separator="›")

    def _paint_rule_and_vote(
        self, canvas: Canvas, result: BoostingResult, t: float, now: StageState, too_fast: bool, trying: bool
    ) -> None:
        data, unit = result.history.data, canvas.in_shares()
        picture = rule_picture(now.rule, data, point_stage.visible(canvas)) if now.rule else None
        if now.rule_shown < 1:
            self._paint_vote(canvas, now.between[0], 1 - now.rule_shown)
        with canvas.part(RULE):
            if picture and now.rule_shown:
                with canvas.clipped(opacity=now.rule_shown):
                    draw_regions(unit, picture, 0.17, 19, cornered=True)
        if trying:
            self._paint_vote(canvas, now.between[0], 0.45, shaded=False)
        if data.distribution and data.distribution.outline:
            with canvas.part(TARGET):
                canvas.segment_rows(data.distribution.outline, TARGET.role, 2, "dashed")
        if picture:
            growing = round_and_phase(t)[1] == PICK and not too_fast
            with canvas.part(RULE):
                draw_outline(
                    unit, picture, 4.5, now.rule_shown if growing else 1, 1 if growing or too_fast else now.rule_shown
                )

    def _paint_vote(self, canvas: Canvas, after: int, opacity: float, shaded: bool = True) -> None:
        history = self._history
        if not (history and history.vote_map and history.curves.alpha[:after].any()):
            return
        view, width = point_stage.visible(canvas), 2 if after <= MANY_ROUNDS else 1
        pixels, picture = self._map(after, view, round(canvas.width), round(canvas.height), look.theme)
        if shaded:
            with canvas.part(REGIONS), canvas.clipped(opacity):
                canvas.image(pixels, view.x0, view.y0, view.x1, view.y1)
        draw_vote_boundary(canvas, history.data, picture, width, opacity)

    def _vote_pixels(
        self, after: int, view: ViewRange, columns: int, rows: int, theme: str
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

    def _sizes(self, canvas: Canvas, now: StageState) -> Floats:
        """Of every point's marker."""
        assert self._history
        data = self._history.data
        usual = point_stage.marker_size(canvas, data.rows) * next(size for most, size in GROWTH if data.rows <= most)
        if data.rows <= 30:
            usual = float(np.clip(math.sqrt(canvas.width * canvas.height) / 13, 12, 40))
        sizes, rows = np.full(data.rows, usual), self._rows(now.between[1])
        if canvas.shows(SIZES):
            before, after = (self._weights(done)[rows] for done in now.between)
            grown = usual * np.sqrt((before + (after - before) * now.moved) * data.rows)
            sizes[rows] = grown.clip(min(LEAST_SIZE, usual * 0.75), LARGEST_SIZE)
        return sizes

    def _paint_points(self, canvas: Canvas, now: StageState, sizes: Floats, wrong: Bools, rims: Part) -> None:
        assert self._history
        data, rows = self._history.data, self._rows(now.between[1])
        plain: Role | None = "card" if len(rows) <= CROWDED else None
        if not (now.marked and canvas.shows(rims)):
            point_stage.draw_points(canvas, data, sizes, rows, plain)
            return
        right, missed = rows[~wrong[rows]], rows[wrong[rows]]
        faded = len(rows) > CROWDED and now.rule is not None and now.marked > 0.5
        point_stage.draw_points(canvas, data, sizes, right, plain, alpha=0.6 if faded else 1)
        if len(rows) <= CROWDED:
            rim = now.marked * (4 + point_stage.marker_size(canvas, data.rows) * 0.4)
            point_stage.mark_mistakes(canvas, data, missed, sizes, rim, rims)
        point_stage.draw_points(canvas, data, sizes, missed, "ink" if now.marked > 0.5 else plain, 1.4)


def _frame(whole: Canvas, result: BoostingResult, bare: bool) -> Canvas:
    """Draws the axes and the legend, and gives the picture's own canvas: of the data's view, and no more."""
    data, top = result.history.data, 0 if bare else chips.TOP_MARGIN
    below_chips = whole.tile(0, top, whole.width, whole.height - top, Axis(0, 1), Axis(0, 1)).in_pixels()
    aside = gauge.WIDTH if whole.shows(gauge.GAUGE) or whole.shows(RULE) else 0
    entries = legend.shown(whole, _legend_entries(result))
    return with_legend(below_chips, replace(data, features=shortened(data.features)), entries, aside=aside)


def _legend_entries(result: BoostingResult) -> list[Part]:
    """The same all through a round, so that the picture keeps its size."""
    data, absent = result.history.data, set(absent_parts(result))
    positive, negative = "label +", "label −"
    if data.has_named_classes:
        negative, positive = (f"{sign} {name}" for sign, name in zip("−+", shortened(data.classes), strict=True))
    mistakes = MISTAKES if data.rows <= CROWDED else MISTAKES._replace(role="ink")
    rule = RULE._replace(label="your stump") if result.scene.draft else RULE
    entries = [*legend.labels(POINTS, positive, negative), SIZES, mistakes, rule]
    optional = {BOUNDARY: "vote", TARGET: "target", FLIPPED: "flipped"}
    return entries + [part._replace(label=label) for part, label in optional.items() if part not in absent]


def _mark_places(canvas: Canvas, data: Dataset, places: tuple[tuple[float, float], ...]) -> None:
    with canvas.part(PLACES):
        for name, place in zip(ascii_uppercase, places, strict=False):
            x, y = (place[feature] for feature in data.drawn)
            if data.view.x0 <= x <= data.view.x1 and data.view.y0 <= y <= data.view.y1:
                canvas.dots(x, y, "card", 26, "diamond", "ink", 2)
                canvas.text(x, y, name, "ink", "strong")


def _paint_followed(canvas: Canvas, data: Dataset, row: int, sizes: Floats) -> None:
    x, y, size = float(data.across[row]), float(data.up[row]), sizes.item(row) + OUTLINE_GAP
    with canvas.part(SELECTION):
        point_stage.surround(canvas, x, y, data.y[row] > 0, size, "ink", filled=False)
        canvas.label(x, y, f"point {data.row_number(row):,}", gap=size / 2 + 2)


def _label_points(canvas: Canvas, result: BoostingResult, after: int, sizes: Floats, numbered: bool) -> None:
    """With their numbers, to find them in the table of weights, or else with their weights."""
    data = result.history.data
    if not numbered and min(canvas.width, canvas.height) < SMALLEST_LABELLED:
        return
    rows = range(data.rows)
    style: Style = "answer" if canvas.height > LARGE_LABELS else "small"
    texts = [f"{data.row_number(row):,}" for row in rows] if numbered else result.weight_texts(after, rows)
    with canvas.part(POINT_NUMBERS if numbered else POINT_WEIGHTS):
        for row, text in enumerate(texts):
            gap = sizes.item(row) * (0.62 if data.y[row] > 0 else 0.76) + 6  # a square's corner reaches further
            canvas.label(data.across.item(row), data.up.item(row), text, "ink", style, gap)
