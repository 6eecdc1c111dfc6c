"""The stage for [0, a] and [a, b]: samples pile up under the density, above bars for the target and the fit."""

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from shatterlab.engine.data.distributions import Atoms, Density
from shatterlab.engine.lab import Floats, Ints
from shatterlab.engine.labs.interval import wording
from shatterlab.engine.labs.interval.trial import IntervalTrial
from shatterlab.engine.text import words
from shatterlab.gui.plotting import Axes, Axis, Canvas, Part, legend
from shatterlab.gui.widgets.theme import SMALLEST_TEXT, Role, Style

from . import parts
from .distribution_curve import DistributionCurve
from .frame import TrialFrame
from .gestures import IntervalGestures

AXES = Axes(Axis(0, 1), Axis(0, 1, hidden=True))
NO_AXES = Axes(Axis(0, 1, hidden=True), AXES.y)
# In design pixels.
HEAD = 26  # above the density, for handles
_MARGIN = 10  # without an axis, for the samples at either end
_ROW_GAP, _GROUND_GAP = 4, 6  # between two bars, and above the first
_HANDLE_NAME = 85  # kept clear of the legend, for a handle and its name


class BarLabel(NamedTuple):
    """Words beside a bar, in their part's colour."""

    text: str
    part: Part


class BarRow(NamedTuple):
    """The place of a bar under the density, in design pixels."""

    middle: float
    half: float

    @property
    def size(self) -> int:
        """Of its text."""
        return round(max(SMALLEST_TEXT, 1.3 * self.half))


def paint(whole: Canvas, frame: TrialFrame, gestures: IntervalGestures) -> None:
    scene, experiment = frame.scene, frame.trial.experiment
    if not whole.shows(parts.GRID):
        whole = whole.tile(_MARGIN, 0, whole.width - 2 * _MARGIN, whole.height, Axis(0, 1), Axis(0, 1)).as_main()
    # The rows of a hidden target are kept, so that nothing moves when it is revealed.
    names = ["target", "learned"] if scene.guess is None else ["guess", "target", "learned"]
    half = max(10, min(whole.height / 22, whole.width / 72, 15))
    pitch = 2 * half + _ROW_GAP
    ground = max(HEAD + 10, whole.height - pitch * len(names) - 1.5 * _GROUND_GAP)
    rows = {name: BarRow(ground + _GROUND_GAP + half + pitch * number, half) for number, name in enumerate(names)}
    # Data units across, and design pixels down.
    canvas = whole.tile(0, 0, whole.width, whole.height, Axis(0, 1), Axis(whole.height, 0))
    line = experiment.training.line
    assert line and experiment.testing.line
    training, testing = DistributionCurve(line, line), DistributionCurve(experiment.testing.line, line)
    curve = whole.tile(0, HEAD, whole.width, ground - HEAD, Axis(0, 1), Axis(0, max(1, testing.peak)))

    _paint_masses(curve, frame, training, testing)
    with canvas.part(parts.GRID):
        canvas.line((0, 1), (ground, ground), "neutral", 1.4)
    with canvas.part(parts.DISTRIBUTION):
        if isinstance(line, Density) and not scene.hide_target:
            gestures.offer_brush(curve, line)
    if scene.guess is not None:
        _paint_guess(canvas, frame, gestures, ground, rows["guess"])
    with canvas.part(parts.STRIP):
        for strip in frame.strips:
            _paint_strip(canvas, curve, frame, training, strip, rows["target"])
    if not scene.hide_target:
        _paint_learned(canvas, frame, ground, rows["learned"])
        with canvas.part(parts.TARGET):
            _paint_target(canvas, frame, gestures, rows["target"])
    with canvas.part(parts.SAMPLES):
        _paint_samples(canvas, frame, ground)
    _paint_legend(canvas, (0,) if scene.hide_target else scene.target, rows["target"])
    with canvas.part(parts.DISTRIBUTION):
        _name_masses(curve, frame, training, testing)


def _paint_masses(curve: Canvas, frame: TrialFrame, training: DistributionCurve, testing: DistributionCurve) -> None:
    with curve.part(parts.DISTRIBUTION):
        training.fill(curve, 0, 1, "density")
    with curve.part(parts.ERROR):
        if isinstance(testing.line, Atoms):
            for x in testing.xs[frame.wrong_at([testing.xs])].tolist():
                testing.fill(curve, x, x, "error", 0.75)
        else:
            for low, high in _wrong_spans(frame):
                testing.fill(curve, low, high, "error", 0.55)
    with curve.part(parts.DISTRIBUTION):
        training.outline(curve, "neutral")
        if training.line != testing.line:
            testing.outline(curve, "ink", "dashed")


def _name_masses(curve: Canvas, frame: TrialFrame, training: DistributionCurve, testing: DistributionCurve) -> None:
    target = () if frame.scene.hide_target else frame.scene.target
    busy = (*target, *(frame.scene.guess or ()), *np.ravel(frame.strips).tolist())
    if training.line != testing.line:
        training.name(curve, "training distribution", (*busy, 1))
        testing.name(curve, "test distribution", (*busy, 0))
    else:
        training.name(curve, "distribution D", busy)


def _wrong_spans(frame: TrialFrame, guess: Floats | None = None) -> list[list[float]]:
    """Where the hypothesis, or else a guess, is wrong. Between atoms there is nothing to be wrong about."""
    spans: list[list[float]] = np.sort(np.ravel(frame.error_boxes(guess))).reshape(-1, 2).tolist()
    if isinstance(line := frame.trial.experiment.testing.line, Atoms):
        atoms = np.array(line.places)
        wrong = atoms[frame.wrong_at([atoms], guess)]
        spans = [[low, high] for low, high in spans if ((low <= wrong) & (wrong <= high)).any()]
    return [[low, high] for low, high in spans if low < high]


def _paint_strip(
    canvas: Canvas, curve: Canvas, frame: TrialFrame, training: DistributionCurve, strip: Floats, row: BarRow
) -> None:
    low, high = strip[0].tolist()
    training.fill(curve, low, high, None, hatch="error", edge="error")
    top = curve.pixel(0, training.peak_within(low, high)).y() - canvas.rect.top() - 3
    if isinstance(training.line, Atoms):
        top -= 5
        canvas.line((low, low, high, high), (top + 5, top, top, top + 5), "error", 1.6)
    name = frame.strip_name
    if len(frame.strips) == 1:
        name += f", of mass {words.decimal(float(training.line.mass(np.array(low), np.array(high))))}"
    # The name runs inwards from the target's line, unless the curve rises into its way there.
    edge, inwards = (high, -1) if high == frame.trial.experiment.target[0, 1] else (low, 1)
    half = (_width(name, row) / 2 + 7) / canvas.width
    middle = edge + inwards * max(half, (high - low) / 2)
    blocked = curve.pixel(0, training.peak_within(middle - half, middle + half)).y() - canvas.rect.top() < top - 3
    write = partial(canvas.text, text=name, role="error", style="strong", size=row.size, backed=True)
    if blocked and top > HEAD + 10 and 0 < edge - 2 * inwards * half < 1:
        write(edge, top, anchor=(inwards > 0, 0.5), offset=(-7 * inwards, 0))
    elif len(frame.strips) == 1 and top > HEAD + 10 and middle > half:
        write(middle, top - 2, anchor=(0.5, 1))
    else:
        canvas.label(middle, top, name, "error", gap=3)


def _paint_target(canvas: Canvas, frame: TrialFrame, gestures: IntervalGestures, row: BarRow) -> None:
    experiment = frame.trial.experiment
    low, high = experiment.target[0].tolist()
    if experiment.hole is None:
        _paint_bar(canvas, low, high, row, "ink")
        named = _name_bar(canvas, experiment.target, row, "target", wording.span(experiment.target))
    else:
        start, end = experiment.hole[0].tolist()
        _paint_bar(canvas, low, start, row, "ink")
        _paint_bar(canvas, end, high, row, "ink")
        _name_bar(canvas, experiment.hole, row, "hole", "", "muted")
        named = _name_bar(canvas, np.array([[low, start]]), row, "target", "")
    _paint_labels(canvas, [] if named else [BarLabel("target", parts.TARGET)], low, high, row)
    if not experiment.concept.from_zero:
        canvas.hotspot(gestures.whole("target"), _area(canvas, low, high, row))
    for index, (name, x) in enumerate(zip(experiment.concept.ends, frame.scene.target, strict=True)):
        canvas.line((x, x), (HEAD / 2, row.middle + row.half - 1), "ink", 2.2)
        _paint_handle(canvas, gestures, "target", name, index, x, HEAD / 2 - 1, "ink")
        rightmost = index == len(frame.scene.target) - 1
        _paint_name(canvas, x, name + gestures.drag_hint if rightmost else name, rightmost)


def _paint_legend(canvas: Canvas, ends: tuple[float, ...], row: BarRow) -> None:
    """After the target's bar, or else above the density: before its handles, or between them."""
    width, first, last = legend.width(parts.LEGEND), min(ends) * canvas.width, max(ends) * canvas.width
    if canvas.width - last > width + _HANDLE_NAME:
        left, middle = canvas.width - width, row.middle
    elif first > width + 1.5 * _HANDLE_NAME:
        left, middle = 0, HEAD / 2
    elif last - first > width + 1.5 * _HANDLE_NAME:
        left, middle = (first + last - width) / 2, HEAD / 2
    else:
        return
    legend.draw(canvas, parts.LEGEND, middle - legend.ROW / 2, left, width)


def _paint_name(canvas: Canvas, x: float, text: str, rightmost: bool) -> None:
    """Beside a handle, on its outer side where there is room."""
    room = (1 - x if rightmost else x) * canvas.width - 16
    if room < canvas.text_width(text, "strong"):
        canvas.label(x, HEAD / 2, text, gap=15)
    else:
        side = 1 if rightmost else -1
        canvas.text(x, HEAD / 2 - 1, text, style="strong", anchor=(not rightmost, 0.5), offset=(15 * side, 0))


def _paint_learned(canvas: Canvas, frame: TrialFrame, ground: float, row: BarRow) -> None:
    trial, box, wrong, step = frame.trial, frame.learned, _wrong_spans(frame), frame.step
    with canvas.part(parts.ERROR):
        for start, end in wrong:
            _paint_bar(canvas, start, end, row, "error", 0.55)
    covered = wrong if canvas.shows(parts.ERROR) else []  # the spans of the row that have a bar
    labels = [BarLabel("learned: nothing yet", parts.LEARNED)]
    with canvas.part(parts.LEARNED):
        if box is not None:
            low, high = box[0].tolist()
            for x in (high,) if trial.experiment.concept.from_zero else (low, high):
                canvas.line((x, x), (ground, row.middle + row.half - 1), "hypothesis", 2)
            _paint_bar(canvas, low, high, row, "hypothesis")
            named = _name_bar(canvas, box, row, "learned", wording.span(trial.boxes[..., step]))
            labels = [] if named else [BarLabel("learned", parts.LEARNED)]
            covered.append([low, high])
    error = wording.error(float(trial.errors[step]), frame.scene.epsilon)
    labels.append(BarLabel(f"true error {error}", parts.ERROR))
    labels.append(BarLabel(f"training error {words.decimal(trial.training_error(step))}", parts.TRAINING))
    if frame.scene.noise:
        labels.append(BarLabel(f"noisy-label error {words.decimal(trial.noisy_label_error(step))}", parts.NOISY))
    _paint_labels(canvas, labels, min(np.ravel(covered), default=0), max(np.ravel(covered), default=0), row)


def _paint_guess(canvas: Canvas, frame: TrialFrame, gestures: IntervalGestures, ground: float, row: BarRow) -> None:
    experiment, ends = frame.trial.experiment, frame.scene.guess or ()
    box = experiment.box(ends)
    low, high = box[0].tolist()
    reach = [low, high]
    if canvas.shows(parts.SCORE):
        with canvas.part(parts.SCORE):
            for start, end in _wrong_spans(frame, box):
                _paint_bar(canvas, start, end, row, "error", 0.55)
                reach += [start, end]
    with canvas.part(parts.GUESS):
        top, bottom = row.middle - row.half, row.middle + row.half
        canvas.box(low, top, high, bottom, "hypothesis", 0.12, "hypothesis", 1.6, "dashed", radius=3)
        named = _name_bar(canvas, box, row, "your guess", wording.span(box), "hypothesis", 10)
        if not experiment.concept.from_zero:
            canvas.hotspot(gestures.whole("guess"), _area(canvas, low, high, row))
        elif frame.scene.hide_target:
            canvas.hotspot(gestures.point_at_guess())
        for index, (name, x) in enumerate(zip(experiment.concept.ends, ends, strict=True)):
            canvas.line((x, x), (HEAD, ground + 5), "hypothesis", 2, "dashed")
            _paint_handle(canvas, gestures, "guess", name, index, x, row.middle, "hypothesis")
    labels = [] if named else [BarLabel("your guess", parts.GUESS)]
    if not frame.scene.hide_target:
        labels.append(BarLabel(f"true error {words.decimal(frame.guess_error or 0)}", parts.SCORE))
    _paint_labels(canvas, labels, min(reach), max(reach), row, gap=20)


def _paint_handle(
    canvas: Canvas, gestures: IntervalGestures, field: str, name: str, index: int, x: float, y: float, role: Role
) -> None:
    spot = gestures.ends(field, name, index)
    line = canvas.rectangle(x, HEAD, x, canvas.height).adjusted(-7, 0, 7, 0)
    canvas.hotspot(gestures.along(spot), line)
    canvas.dots(x, y, role, 18, "diamond")
    canvas.handle(x, y, spot)


def _area(canvas: Canvas, low: float, high: float, row: BarRow) -> QRectF:
    return canvas.rectangle(low, row.middle - row.half, high, row.middle + row.half)


def _paint_bar(canvas: Canvas, low: float, high: float, row: BarRow, role: Role, alpha: float = 1) -> None:
    canvas.box(low, row.middle - row.half, high, row.middle + row.half, role, alpha, radius=3)


def _width(text: str, row: BarRow) -> float:
    return Canvas.text_width(text, "strong", row.size)


def _name_bar(
    canvas: Canvas, box: Floats, row: BarRow, name: str, span: str, ink: Role = "card", inset: float = 0
) -> bool:
    """Write in a bar as much as fits. False if not even its name does."""
    low, high = box[0].tolist()
    for text in (f"{name}  {span}".strip(), name):
        if _width(text, row) <= (high - low) * canvas.width - 16 - 2 * inset:
            canvas.text(low, row.middle, text, ink, "strong", (0, 0.5), (8 + inset, 0), size=row.size)
            return True
    return False


def _paint_labels(
    canvas: Canvas, labels: list[BarLabel], first: float, last: float, row: BarRow, gap: float = 12
) -> None:
    """As many as fit beside the bars from `first` to `last`, on the side that has more room."""
    labels = [label for label in labels if canvas.shows(label.part)]
    styles: list[Style] = ["small" if label.part.role == "muted" else "strong" for label in labels]
    widths = [canvas.text_width(label.text, style, row.size) for label, style in zip(labels, styles, strict=True)]
    before, after = first * canvas.width, (1 - last) * canvas.width + 10  # the axis leaves a margin
    ends = np.cumsum(np.add(widths, gap))
    ends = ends[ends <= max(before, after)]
    left = last * canvas.width + gap if after >= ends.max(initial=0) else before - ends[-1]
    for number, (text, part) in enumerate(labels):
        with canvas.part(part):
            if number < len(ends):
                canvas.text(0, row.middle, text, part.role, styles[number], (0, 0.5), (left, 0), size=row.size)
                left += widths[number] + gap
            elif part.role != "muted":  # it must be said, even over the bar
                over_bar = last - canvas.text_width(text, "strong") / canvas.width
                canvas.label(over_bar, row.middle, text, part.role, gap=-20)


def _paint_samples(canvas: Canvas, frame: TrialFrame, ground: float) -> None:
    size, count = frame.marker_size * min(1.6, max(0.9, min(ground / 150, canvas.width / 480))), frame.in_sight
    levels = _trial_levels(frame.trial, max(1, round(canvas.width / size)))
    rise = min(size, 0.8 * (ground - HEAD - size) / max(1, levels.max(initial=0)))
    xs, ys = frame.trial.points[0, :count], ground - size / 2 - 1 - levels[:count] * max(0.0, rise)
    ys[frame.arrived :] *= frame.flight**2
    if frame.scene.dependence and frame.arrived > 1:
        _paint_walk(canvas, xs[: frame.arrived][-25:], ys[: frame.arrived][-25:], ground - HEAD)
    frame.paint_samples(canvas, xs, ys, np.full(count, size))


def _paint_walk(canvas: Canvas, xs: Floats, ys: Floats, room: float) -> None:
    """An arc from each of the latest samples to the next."""
    along = np.linspace(0, 1, 10)
    lift = np.minimum(np.abs(np.diff(xs)) * canvas.width * 0.4, room * 0.4)[:, None] * 4 * along * (1 - along)
    across, down = (values[:-1, None] + np.diff(values)[:, None] * along for values in (xs, ys))
    canvas.line(across.ravel(), (down - lift).ravel(), "muted", 1.2, alpha=0.7)


@lru_cache(maxsize=2)
def _trial_levels(trial: IntervalTrial, columns: int) -> Ints:
    return stack_levels(trial.points[0] * columns)


def stack_levels(places: Floats) -> Ints:
    """How high each sample comes to rest: the lowest level at which it covers no earlier one. A sample is 1 wide."""
    levels = np.zeros(len(places), np.int64)
    if len(places) > 400:
        # A crowd is stacked in columns, which looks the same and is far quicker.
        column = places.astype(np.int64)
        order = np.argsort(column, kind="stable")
        levels[order] = np.arange(len(places)) - np.searchsorted(column[order], column[order])
        return levels
    for number, place in enumerate(places.tolist()):
        taken = set(levels[:number][np.abs(places[:number] - place) < 0.95].tolist())
        levels[number] = min(set(range(len(taken) + 1)) - taken)
    return levels
