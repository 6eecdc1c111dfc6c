"""The stage for rectangles: the unit square, shaded by density."""

from functools import lru_cache
from itertools import product

import numpy as np
from PySide6.QtGui import QPainterPath

from shatterlab.engine.data.distributions import Atoms, Density, Distribution, Marginal
from shatterlab.engine.lab import Floats
from shatterlab.engine.labs.interval import wording
from shatterlab.engine.text import words
from shatterlab.gui.plotting import Axis, Canvas, Dash, legend
from shatterlab.gui.plotting.motion import ease
from shatterlab.gui.plotting.tint import tint
from shatterlab.gui.widgets.theme import Role

from . import parts
from .distribution_curve import DistributionCurve
from .frame import TrialFrame
from .gestures import IntervalGestures

# In design pixels.
LEFT, FOOT = 30, 24  # for the ticks
_TOP, _RIGHT, _LEGEND_GAP = 10, 12, 12
_MARGINAL = 52  # at most, for the density of one coordinate above the square

CELLS = 200  # a side, in the shading


def paint(whole: Canvas, frame: TrialFrame, gestures: IntervalGestures) -> None:
    scene, experiment, line = frame.scene, frame.trial.experiment, frame.trial.experiment.training.line
    with_axes = whole.shows(parts.GRID)
    head = min(_MARGINAL, whole.height / 8) if line and with_axes else _TOP
    foot = FOOT if with_axes else _TOP
    side = max(20, min(whole.height - head - foot, whole.width - LEFT - _RIGHT))
    left, top = LEFT + max(0, whole.width - LEFT - side - _RIGHT) / 2, head + (whole.height - head - foot - side) / 2
    canvas = whole.tile(left, top, side, side, Axis(0, 1), Axis(0, 1))

    with canvas.part(parts.DISTRIBUTION):
        if line and with_axes:
            marginal = whole.tile(left, top - head + 2, side, head - 8, Axis(0, 1), Axis(0, 1))
            _paint_marginal(marginal, frame, line, gestures)
        _paint_density(canvas, experiment.testing)
    canvas.box(0, 0, 1, 1, edge="neutral", width=1.2)
    with canvas.part(parts.GRID):
        for place in (0, 0.5, 1):
            canvas.text(place, 0, words.decimal(place), "muted", anchor=(0.5, 0), offset=(0, 4))
            if place:
                canvas.text(0, place, words.decimal(place), "muted", anchor=(1, 0.5), offset=(-6, 0))
    if not scene.hide_target:
        _paint_fit(canvas, frame)
        with canvas.part(parts.TARGET):
            _paint_outline(canvas, gestures, "target", experiment.target, "ink", "solid")
    if scene.guess is not None:
        with canvas.part(parts.GUESS):
            _paint_outline(canvas, gestures, "guess", experiment.box(scene.guess), "hypothesis", "dashed")
    with canvas.part(parts.SAMPLES):
        _paint_samples(canvas, frame)
    if left + side + _LEGEND_GAP + legend.column_width(parts.LEGEND) <= whole.width:
        legend.draw(whole, parts.LEGEND, top + side, left + side + _LEGEND_GAP, room=0, upwards=True)
    _paint_names(canvas, frame)


def _paint_marginal(marginal: Canvas, frame: TrialFrame, line: Marginal, gestures: IntervalGestures) -> None:
    """The distribution of each coordinate, above the square."""
    experiment = frame.trial.experiment
    DistributionCurve(line, line).fill(marginal, 0, 1, "density")
    DistributionCurve(line, line).outline(marginal, "neutral")
    if isinstance(line, Density) and not frame.scene.hide_target:
        gestures.offer_brush(marginal, line)
    if marginal.height > 28 and isinstance(line, Density) and line.flat:
        name = "density of x₁, and of x₂"
        if experiment.testing != experiment.training:
            name = f"training {name}"
        marginal.text(0.5, 0, name, "muted", anchor=(0.5, 1), width=marginal.width)


def corners(box: Floats) -> tuple[float, float, float, float]:
    (x0, x1), (y0, y1) = box.tolist()
    return x0, y0, x1, y1


def odd_overlap(canvas: Canvas, boxes: list[Floats]) -> QPainterPath:
    """A path that fills where an odd number of the boxes overlap."""
    path = QPainterPath()
    for box in boxes:
        path.addRect(canvas.rectangle(*corners(box)))
    return path


def _paint_density(canvas: Canvas, distribution: Distribution) -> None:
    if isinstance(line := distribution.line, Atoms):
        xs, ys, sizes = _lattice(canvas, line)
        canvas.dots(xs, ys, "neutral", sizes, edge=None, alpha=0.3)
    elif line and line.flat:
        canvas.box(0, 0, 1, 1, "density")
    else:
        canvas.image(tint(_shades(distribution), 0.45, "neutral"), 0, 0, 1, 1)


def _lattice(canvas: Canvas, line: Atoms) -> tuple[Floats, Floats, Floats]:
    """The atoms as discs whose area is their mass."""
    xs, ys = np.meshgrid(line.places, line.places)
    sizes = np.sqrt(np.outer(line.weights, line.weights)) / max(line.weights) * canvas.width / len(line.places)
    return xs.ravel(), ys.ravel(), sizes.ravel() * (0.55 if len(line.places) < 10 else 0.95)


@lru_cache(maxsize=2)
def _shades(distribution: Distribution) -> Floats:
    edges = np.linspace(0, 1, CELLS + 1)
    cells = edges[:-1], edges[1:]
    masses = np.sum([np.outer(up.mass(*cells), across.mass(*cells)) for across, up in distribution.parts], axis=0)
    return np.asarray(np.sqrt(masses / masses.max())[::-1])


def _paint_fit(canvas: Canvas, frame: TrialFrame) -> None:
    experiment, learned = frame.trial.experiment, frame.learned
    with canvas.part(parts.LEARNED):
        if learned is not None:
            canvas.box(*corners(learned), parts.LEARNED.role, 0.14)
    with canvas.part(parts.ERROR):
        if isinstance(line := experiment.testing.line, Atoms):
            xs, ys, sizes = _lattice(canvas, line)
            wrong = frame.wrong_at([xs, ys])
            canvas.dots(xs[wrong], ys[wrong], "error", sizes[wrong], edge=None, alpha=0.85)
        else:
            canvas.shape(odd_overlap(canvas, frame.error_boxes()), "error", 0.55)
    with canvas.part(parts.STRIP):
        for strip, hit in zip(frame.strips, frame.trial.strips_hit(frame.step), strict=False):
            canvas.box(*corners(strip), edge="error", width=1.4, hatch=None if hit else "error")
    with canvas.part(parts.TARGET):
        if experiment.hole is not None:
            canvas.box(*corners(experiment.hole), edge=parts.TARGET.role, width=2.4)
    with canvas.part(parts.LEARNED):
        if learned is not None:
            canvas.box(*corners(learned), edge=parts.LEARNED.role, width=3)


def _paint_outline(canvas: Canvas, gestures: IntervalGestures, field: str, box: Floats, role: Role, dash: Dash) -> None:
    canvas.box(*corners(box), edge=role, width=2.4, dash=dash)
    canvas.hotspot(gestures.whole(field), canvas.rectangle(*corners(box)))
    for (up, level), (across, side) in product(enumerate(("bottom", "top")), enumerate(("left", "right"))):
        x, y = float(box[0, across]), float(box[1, up])
        canvas.dots(x, y, role, 16, "diamond")
        canvas.handle(x, y, gestures.ends(field, f"{level} {side}", across, 2 + up))


def _paint_samples(canvas: Canvas, frame: TrialFrame) -> None:
    xs, ys = frame.trial.points[:, : frame.in_sight]
    if frame.scene.dependence:
        canvas.line(xs[-60:], ys[-60:], "muted", 1.2, alpha=0.7)
    size = min(13, frame.marker_size * 1.2) * min(1.2, 0.4 + canvas.width / 600)
    sizes = np.full(frame.in_sight, size, float)
    # A sample comes down on the square from above, so it shrinks into place.
    sizes[frame.arrived :] *= 1 + 2 * (1 - ease(frame.flight))
    frame.paint_samples(canvas, xs, ys, sizes)


def _paint_names(canvas: Canvas, frame: TrialFrame) -> None:
    scene, trial, experiment = frame.scene, frame.trial, frame.trial.experiment
    (left, right), (bottom, top) = experiment.target.tolist()
    with canvas.part(parts.TARGET):
        if not scene.hide_target:
            name = "target" if experiment.hole is None else "target, with a hole"
            canvas.label((left + right) / 2, top + 20 / canvas.height, name, gap=-9)
    with canvas.part(parts.ERROR):
        if not scene.hide_target:
            error = wording.error(float(trial.errors[frame.step]), scene.epsilon)
            canvas.label((left + right) / 2, bottom - 20 / canvas.height, f"true error {error}", "error", gap=-9)
    with canvas.part(parts.LEARNED):
        if (learned := frame.learned) is not None:
            canvas.label(learned[0].mean(), learned[1].mean(), "learned", "hypothesis", gap=0)
    empty = [strip for strip, hit in zip(frame.strips, trial.strips_hit(frame.step), strict=False) if not hit]
    with canvas.part(parts.STRIP):
        if empty and np.allclose(empty[0][0], (left, right)):
            canvas.label(empty[0][0].mean(), empty[0][1].mean(), f"empty {frame.strip_name}", "error", gap=-9)
        elif empty:
            # Beside the strip, so that it points at the hatching without covering it.
            reach = (canvas.text_width(frame.strip_name, "strong") / 2 + 14) / canvas.width
            x = left - reach if empty[0][0, 1] < right else right + reach
            canvas.label(x, empty[0][1].mean(), f"empty\n{frame.strip_name}", "error", gap=-18)
    if scene.guess is not None:
        part, name = parts.GUESS, "your guess"
        if canvas.shows(parts.SCORE) and not scene.hide_target:
            part, name = parts.SCORE, f"your guess\ntrue error {words.decimal(frame.guess_error or 0)}"
        with canvas.part(part):
            canvas.label((scene.guess[0] + scene.guess[1]) / 2, scene.guess[2], name, parts.GUESS.role, gap=6)
    with canvas.part(parts.DISTRIBUTION):
        if experiment.testing != experiment.training:
            canvas.label(0.8, 0.03, "shading: test distribution", "muted", "small")
