"""The stage for [0, a] and [a, b]: samples pile up under the density, above bars for the target and the fit."""

from contextlib import nullcontext
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from shatterlab.engine.data.distributions import Atoms, Density
from shatterlab.engine.lab import Floats, Ints
from shatterlab.engine.labs.interval import wording
from shatterlab.engine.labs.interval.trial import Trial
from shatterlab.engine.text import words
from shatterlab.gui.plotting.axes import Axes, Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.widgets.theme import Role, Style

from . import parts
from .gestures import Gestures
from .moment import Moment
from .profile import Profile

AXES = Axes(Axis(0, 1), Axis(0, 1, hidden=True))
HEAD = 26  # design pixels above the density, for handles


class Remark(NamedTuple):
    text: str
    role: Role
    part: parts.Part | None = None  # if it is not drawn within one


class Row(NamedTuple):
    """The place of a bar under the density, in design pixels."""

    middle: float
    half: float

    @property
    def size(self) -> int:
        """Of its text."""
        return round(max(15, 1.3 * self.half))


def paint(whole: Canvas, moment: Moment, gestures: Gestures, selected: object) -> None:
    scene, world = moment.scene, moment.trial.world
    # The rows of a hidden target are kept, so that nothing moves when it is revealed.
    names = ["guess"] * (scene.guess is not None) + ["target", "learned"]
    half = max(10, min(whole.height / 22, whole.width / 72, 15))
    ground = max(HEAD + 10, whole.height - (2 * half + 4) * len(names) - 9)
    rows = {name: Row(ground + 6 + half + (2 * half + 4) * number, half) for number, name in enumerate(names)}
    # Data units across, and design pixels down.
    canvas = whole.tile(0, 0, whole.width, whole.height, Axis(0, 1), Axis(whole.height, 0))
    line = world.training.line
    assert line and world.testing.line
    training, testing = Profile(line, line), Profile(world.testing.line, line)
    curve = whole.tile(0, HEAD, whole.width, ground - HEAD, Axis(0, 1), Axis(0, max(1, testing.peak)))

    _paint_masses(curve, moment, training, testing)
    canvas.line((0, 1), (ground, ground), "neutral", 1.4)
    with canvas.part(*parts.DISTRIBUTION):
        if isinstance(line, Density) and not scene.hide_target:
            gestures.offer_brush(curve, line, selected)
    if scene.guess is not None:
        _paint_guess(canvas, moment, gestures, ground, rows["guess"])
    with canvas.part(*parts.STRIP):
        for strip in moment.strips:
            _paint_strip(canvas, curve, moment, training, strip, rows["target"])
    if not scene.hide_target:
        _paint_learned(canvas, moment, ground, rows["learned"])
        with canvas.part(*parts.TARGET):
            _paint_target(canvas, moment, gestures, rows["target"])
    with canvas.part(*parts.SAMPLES):
        _paint_samples(canvas, moment, ground)
    with canvas.part(*parts.KEY):
        _paint_key(canvas, (0,) if scene.hide_target else scene.target, rows["target"])
    with canvas.part(*parts.DISTRIBUTION):
        _name_masses(curve, moment, training, testing)


def _paint_masses(curve: Canvas, moment: Moment, training: Profile, testing: Profile) -> None:
    with curve.part(*parts.DISTRIBUTION):
        training.fill(curve, 0, 1, "density")
    with curve.part(*parts.ERROR):
        if isinstance(testing.line, Atoms):
            for x in testing.xs[moment.wrong_at([testing.xs])].tolist():
                testing.fill(curve, x, x, "error", 0.75)
        else:
            for low, high in _wrong_spans(moment):
                testing.fill(curve, low, high, "error", 0.55)
    with curve.part(*parts.DISTRIBUTION):
        training.outline(curve, "neutral")
        if training.line != testing.line:
            testing.outline(curve, "ink", "dashed")


def _name_masses(curve: Canvas, moment: Moment, training: Profile, testing: Profile) -> None:
    busy = moment.scene.target * (not moment.scene.hide_target) + (moment.scene.guess or ())
    busy += tuple(np.ravel(moment.strips).tolist())
    if training.line != testing.line:
        training.name(curve, "training distribution", (*busy, 1))
        testing.name(curve, "test distribution", (*busy, 0))
    else:
        training.name(curve, "distribution D", busy)


def _wrong_spans(moment: Moment, guess: Floats | None = None) -> list[list[float]]:
    """Where the hypothesis, or else a guess, is wrong. Between atoms there is nothing to be wrong about."""
    spans: list[list[float]] = np.sort(np.ravel(moment.disputed(guess))).reshape(-1, 2).tolist()
    if isinstance(line := moment.trial.world.testing.line, Atoms):
        atoms = np.array(line.places)
        wrong = atoms[moment.wrong_at([atoms], guess)]
        spans = [[low, high] for low, high in spans if ((low <= wrong) & (wrong <= high)).any()]
    return [[low, high] for low, high in spans if low < high]


def _paint_strip(canvas: Canvas, curve: Canvas, moment: Moment, profile: Profile, strip: Floats, row: Row) -> None:
    low, high = strip[0].tolist()
    profile.fill(curve, low, high, None, hatch="error", edge="error")
    top = curve.pixel(0, profile.peak_within(low, high)).y() - canvas.rect.top() - 3
    if isinstance(profile.line, Atoms):
        top -= 5
        canvas.line((low, low, high, high), (top + 5, top, top, top + 5), "error", 1.6)
    name = moment.strip_name
    if len(moment.strips) == 1:
        name += f", of mass {words.decimal(float(profile.line.mass(np.array(low), np.array(high))))}"
    # The name runs inwards from the target's line, unless the curve rises into its way there.
    edge, inwards = (high, -1) if high == moment.trial.world.target[0, 1] else (low, 1)
    half = (_width(name, row) / 2 + 7) / canvas.width
    middle = edge + inwards * max(half, (high - low) / 2)
    blocked = curve.pixel(0, profile.peak_within(middle - half, middle + half)).y() - canvas.rect.top() < top - 3
    write = partial(canvas.text, text=name, role="error", style="strong", size=row.size, backed=True)
    if blocked and top > HEAD + 10 and 0 < edge - 2 * inwards * half < 1:
        write(edge, top, anchor=(inwards > 0, 0.5), offset=(-7 * inwards, 0))
    elif len(moment.strips) == 1 and top > HEAD + 10 and middle > half:
        write(middle, top - 2, anchor=(0.5, 1))
    else:
        canvas.label(middle, top, name, "error", gap=3)


def _paint_target(canvas: Canvas, moment: Moment, gestures: Gestures, row: Row) -> None:
    world = moment.trial.world
    low, high = world.target[0].tolist()
    if world.hole is None:
        _paint_bar(canvas, low, high, row, "ink")
        named = _name_bar(canvas, world.target, row, "target", wording.span(world.target))
    else:
        start, end = world.hole[0].tolist()
        _paint_bar(canvas, low, start, row, "ink")
        _paint_bar(canvas, end, high, row, "ink")
        _name_bar(canvas, world.hole, row, "hole", "", "muted")
        named = _name_bar(canvas, np.array([[low, start]]), row, "target", "")
    _paint_remarks(canvas, [] if named else [Remark("target", "ink")], low, high, row)
    if not world.concept.from_zero:
        canvas.region(gestures.whole("target"), _area(canvas, low, high, row))
    for index, (name, x) in enumerate(zip(world.concept.ends, moment.scene.target, strict=True)):
        canvas.line((x, x), (HEAD / 2, row.middle + row.half - 1), "ink", 2.2)
        _paint_handle(canvas, gestures, "target", name, index, x, HEAD / 2 - 1, "ink")
        rightmost = index == len(moment.scene.target) - 1
        _paint_name(canvas, x, name + gestures.invitation * rightmost, rightmost)


def _paint_key(canvas: Canvas, ends: tuple[float, ...], row: Row) -> None:
    """What the markers mean: after the target's bar, or else above the density and before its handles."""
    if (1 - max(ends)) * canvas.width > 270:
        x, y = 1.0, row.middle
    elif min(ends) * canvas.width > 320:
        x, y = 200 / canvas.width, HEAD / 2
    elif len(ends) == 2 and (ends[1] - ends[0]) * canvas.width > 320:
        x, y = ends[0] + 230 / canvas.width, HEAD / 2
    else:
        return
    for name, offset in (("positive", 186), ("negative", 86)):
        canvas.examples(x - offset / canvas.width, y, name == "positive", 12)
        canvas.text(x, y, name, "muted", anchor=(0, 0.5), offset=(11 - offset, 0))


def _paint_name(canvas: Canvas, x: float, text: str, rightmost: bool) -> None:
    """Beside a handle, on its outer side where there is room."""
    room = (1 - x if rightmost else x) * canvas.width - 16
    if room < canvas.text_width(text, "strong"):
        canvas.label(x, HEAD / 2, text, gap=15)
    else:
        side = 1 if rightmost else -1
        canvas.text(x, HEAD / 2 - 1, text, style="strong", anchor=(not rightmost, 0.5), offset=(15 * side, 0))


def _paint_learned(canvas: Canvas, moment: Moment, ground: float, row: Row) -> None:
    trial, box, wrong, step = moment.trial, moment.learned, _wrong_spans(moment), moment.step
    with canvas.part(*parts.ERROR):
        for start, end in wrong:
            _paint_bar(canvas, start, end, row, "error", 0.55)
    wrong = wrong * canvas.shows(parts.ERROR.name)
    remarks = [Remark("learned: nothing yet", "hypothesis", parts.LEARNED)]
    with canvas.part(*parts.LEARNED):
        if box is not None:
            low, high = box[0].tolist()
            for x in (high,) if trial.world.concept.from_zero else (low, high):
                canvas.line((x, x), (ground, row.middle + row.half - 1), "hypothesis", 2)
            _paint_bar(canvas, low, high, row, "hypothesis")
            named = _name_bar(canvas, box, row, "learned", wording.span(trial.boxes[..., step]))
            remarks = [] if named else [Remark("learned", "hypothesis", parts.LEARNED)]
            wrong.append([low, high])
    if moment.tells:
        error = wording.error(float(trial.errors[step]), moment.scene.epsilon)
        remarks.append(Remark(f"true error {error}", "error", parts.ERROR))
        remarks.append(Remark(f"training error {words.decimal(trial.training_error(step))}", "muted", parts.TRAINING))
        if moment.scene.noise:
            noisy = words.decimal(trial.noisy_label_error(step))
            remarks.append(Remark(f"noisy-label error {noisy}", "muted", parts.NOISY))
    _paint_remarks(canvas, remarks, min(np.ravel(wrong), default=0), max(np.ravel(wrong), default=0), row)


def _paint_guess(canvas: Canvas, moment: Moment, gestures: Gestures, ground: float, row: Row) -> None:
    world, ends = moment.trial.world, moment.scene.guess or ()
    box = world.box(ends)
    low, high = box[0].tolist()
    reach = [low, high]
    if moment.tells:
        with canvas.part(*parts.SCORE):
            for start, end in _wrong_spans(moment, box):
                _paint_bar(canvas, start, end, row, "error", 0.55)
                reach += [start, end] * canvas.shows(parts.SCORE.name)
    with canvas.part(*parts.GUESS):
        top, bottom = row.middle - row.half, row.middle + row.half
        canvas.box(low, top, high, bottom, "hypothesis", 0.12, "hypothesis", 1.6, "dashed", radius=3)
        named = _name_bar(canvas, box, row, "your guess", wording.span(box), "hypothesis", 10)
        if not world.concept.from_zero:
            canvas.region(gestures.whole("guess"), _area(canvas, low, high, row))
        elif moment.scene.hide_target:
            canvas.region(gestures.point_at_guess())
        for index, (name, x) in enumerate(zip(world.concept.ends, ends, strict=True)):
            canvas.line((x, x), (HEAD, ground + 5), "hypothesis", 2, "dashed")
            _paint_handle(canvas, gestures, "guess", name, index, x, row.middle, "hypothesis")
    remarks = [] if named else [Remark("your guess", "hypothesis", parts.GUESS)]
    if moment.tells:
        remarks.append(Remark(f"true error {words.decimal(moment.guess_error or 0)}", "error", parts.SCORE))
    _paint_remarks(canvas, remarks, min(reach), max(reach), row, gap=20)


def _paint_handle(
    canvas: Canvas, gestures: Gestures, field: str, name: str, index: int, x: float, y: float, role: Role
) -> None:
    spot = gestures.ends(field, name, index)
    line = canvas.rectangle(x, HEAD, x, canvas.height).adjusted(-7, 0, 7, 0)
    canvas.region(gestures.along(spot), line)
    canvas.dots(x, y, role, 18, "diamond")
    canvas.handle(x, y, spot)


def _area(canvas: Canvas, low: float, high: float, row: Row) -> QRectF:
    return canvas.rectangle(low, row.middle - row.half, high, row.middle + row.half)


def _paint_bar(canvas: Canvas, low: float, high: float, row: Row, role: Role, alpha: float = 1) -> None:
    canvas.box(low, row.middle - row.half, high, row.middle + row.half, role, alpha, radius=3)


def _width(text: str, row: Row) -> float:
    return Canvas.text_width(text, "strong", row.size)


def _name_bar(
    canvas: Canvas, box: Floats, row: Row, name: str, span: str, ink: Role = "card", inset: float = 0
) -> bool:
    """Write in a bar as much as fits. False if not even its name does."""
    low, high = box[0].tolist()
    for text in (f"{name}  {span}".strip(), name):
        if _width(text, row) <= (high - low) * canvas.width - 16 - 2 * inset:
            canvas.text(low, row.middle, text, ink, "strong", (0, 0.5), (8 + inset, 0), size=row.size)
            return True
    return False


def _paint_remarks(canvas: Canvas, remarks: list[Remark], first: float, last: float, row: Row, gap: float = 12) -> None:
    """As many as fit beside the bars from `first` to `last`, on the side that has more room."""
    for part in (remark.part for remark in remarks):
        with canvas.part(*part) if part else nullcontext():
            pass  # one that is left out takes no room, but can still be asked for
    remarks = [remark for remark in remarks if not remark.part or canvas.shows(remark.part.name)]
    before, after = first * canvas.width, (1 - last) * canvas.width + 10  # the axis leaves a margin
    ends = np.cumsum([_width(remark.text, row) * (0.94 if remark.role == "muted" else 1) + gap for remark in remarks])
    ends = ends[ends <= max(before, after)]
    left = last * canvas.width + gap if after >= ends.max(initial=0) else before - ends[-1]
    for number, (text, role, part) in enumerate(remarks):
        style: Style = "small" if role == "muted" else "strong"
        with canvas.part(*part) if part else nullcontext():
            if number < len(ends):
                left += canvas.text(0, row.middle, text, role, style, (0, 0.5), (left, 0), size=row.size).width() + gap
            elif role != "muted":  # it must be said, even over the bar
                canvas.label(last - canvas.text_width(text, "strong") / canvas.width, row.middle, text, role, gap=-20)


def _paint_samples(canvas: Canvas, moment: Moment, ground: float) -> None:
    size, count = moment.marker * min(1.6, max(0.9, min(ground / 150, canvas.width / 480))), moment.in_sight
    levels = _levels(moment.trial, max(1, round(canvas.width / size)))
    rise = min(size, 0.8 * (ground - HEAD - size) / max(1, levels.max(initial=0)))
    xs, ys = moment.trial.points[0, :count], ground - size / 2 - 1 - levels[:count] * max(0.0, rise)
    ys[moment.arrived :] *= moment.flight**2
    if moment.scene.dependence and moment.arrived > 1:
        _paint_hops(canvas, xs[: moment.arrived][-25:], ys[: moment.arrived][-25:], ground - HEAD)
    moment.paint_samples(canvas, xs, ys, np.full(count, size))


def _paint_hops(canvas: Canvas, xs: Floats, ys: Floats, room: float) -> None:
    """An arc from each of the latest samples to the next."""
    along = np.linspace(0, 1, 10)
    lift = np.minimum(np.abs(np.diff(xs)) * canvas.width * 0.4, room * 0.4)[:, None] * 4 * along * (1 - along)
    across, down = (values[:-1, None] + np.diff(values)[:, None] * along for values in (xs, ys))
    canvas.line(across.ravel(), (down - lift).ravel(), "muted", 1.2, alpha=0.7)


@lru_cache(maxsize=2)
def _levels(trial: Trial, columns: int) -> Ints:
    """How high each sample comes to rest: the lowest level at which it covers no earlier one."""
    places = trial.points[0] * columns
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
