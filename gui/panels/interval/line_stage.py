"""The stage for [0, a] and [a, b]: samples pile up under the density, above bars for the target and the fit."""

from functools import lru_cache

import numpy as np

from shatterlab.engine.data.distributions import Atoms, Density
from shatterlab.engine.lab import Floats, Ints
from shatterlab.engine.labs.interval import wording
from shatterlab.engine.labs.interval.trial import Trial
from shatterlab.engine.text import words
from shatterlab.gui.plotting.axes import Axes, Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.widgets.theme import Role, Style

from .gestures import Gestures
from .moment import Moment
from .profile import Profile

AXES = Axes(Axis(0, 1), Axis(0, 1, hidden=True))
HEAD = 26  # design pixels above the density, for handles
BAR, ROW = 20, 24

Remarks = list[tuple[str, Role]]


def paint(whole: Canvas, moment: Moment, gestures: Gestures, selected: object) -> None:
    scene, world = moment.scene, moment.trial.world
    rows = ["target", "learned"] * (not scene.hide_target) + ["guess"] * (scene.guess is not None)
    ground = max(HEAD + 10, whole.height - ROW * len(rows) - 9)
    middles = {name: ground + 6 + BAR / 2 + ROW * number for number, name in enumerate(rows)}
    # Data units across, and design pixels down.
    canvas = whole.tile(0, 0, whole.width, whole.height, Axis(0, 1), Axis(whole.height, 0))
    line = world.training.line
    assert line and world.testing.line
    training, testing = Profile(line, line), Profile(world.testing.line, line)
    curve = whole.tile(0, HEAD, whole.width, ground - HEAD, Axis(0, 1), Axis(0, max(1, testing.peak)))

    _paint_masses(curve, moment, training, testing)
    canvas.line((0, 1), (ground, ground), "neutral", 1.4)
    if isinstance(line, Density):
        gestures.offer_brush(curve, line, selected)
    for strip in moment.strips:
        _paint_strip(canvas, curve, moment, training, *strip[0].tolist())
    if not scene.hide_target:
        _paint_learned(canvas, moment, ground, middles["learned"])
        _paint_target(canvas, moment, gestures, middles["target"])
    if scene.guess is not None:
        _paint_guess(canvas, moment, gestures, ground, middles["guess"])
    _paint_samples(canvas, moment, ground)
    _name_masses(curve, moment, training, testing)


def _paint_masses(curve: Canvas, moment: Moment, training: Profile, testing: Profile) -> None:
    training.fill(curve, 0, 1, "density")
    if isinstance(testing.line, Atoms):
        for x in testing.xs[moment.wrong_at([testing.xs])].tolist():
            testing.fill(curve, x, x, "error", 0.75)
    else:
        for low, high in _wrong_spans(moment):
            testing.fill(curve, low, high, "error", 0.62)
    training.outline(curve, "neutral")
    if training.line != testing.line:
        testing.outline(curve, "ink", "dashed")


def _name_masses(curve: Canvas, moment: Moment, training: Profile, testing: Profile) -> None:
    busy = moment.scene.target * (not moment.scene.hide_target) + (moment.scene.guess or ())
    if training.line != testing.line:
        training.name(curve, "training distribution", (*busy, 1))
        testing.name(curve, "test distribution", (*busy, 0))
    else:
        training.name(curve, "distribution D", busy)


def _wrong_spans(moment: Moment) -> list[list[float]]:
    """Where the hypothesis is wrong. Between atoms there is nothing to be wrong about."""
    spans: list[list[float]] = np.sort(np.ravel(moment.disputed)).reshape(-1, 2).tolist()
    if isinstance(line := moment.trial.world.testing.line, Atoms):
        atoms = np.array(line.places)
        wrong = atoms[moment.wrong_at([atoms])]
        spans = [[low, high] for low, high in spans if ((low <= wrong) & (wrong <= high)).any()]
    return [[low, high] for low, high in spans if low < high]


def _paint_strip(canvas: Canvas, curve: Canvas, moment: Moment, profile: Profile, low: float, high: float) -> None:
    with canvas.clipped(0.7):
        profile.fill(curve, low, high, None, hatch="ink")
    top = curve.pixel(0, profile.peak_within(low, high)).y() - canvas.rect.top() - 8
    canvas.line((low, low, high, high), (top + 5, top, top, top + 5), "ink", 1.6)
    name = moment.strip_name
    if len(moment.strips) == 1:
        name += f", of mass {words.decimal(float(profile.line.mass(np.array(low), np.array(high))))}"
    # The name runs inwards from the target's line, unless the curve rises into its way there.
    edge, inwards = (high, -1) if high == moment.trial.world.target[0, 1] else (low, 1)
    half = (canvas.text_width(name, "strong") / 2 + 7) / canvas.width
    middle = edge + inwards * max(half, (high - low) / 2)
    blocked = curve.pixel(0, profile.peak_within(middle - half, middle + half)).y() - canvas.rect.top() < top - 3
    if blocked and top > HEAD + 10 and 0 < edge - 2 * inwards * half < 1:
        canvas.text(edge, top, name, style="strong", anchor=(inwards > 0, 0.5), offset=(-7 * inwards, 0), backed=True)
    elif len(moment.strips) == 1 and top > HEAD + 10 and middle > half:
        canvas.text(middle, top - 2, name, style="strong", anchor=(0.5, 1), backed=True)
    else:
        canvas.label(middle, top, name, gap=3)


def _paint_target(canvas: Canvas, moment: Moment, gestures: Gestures, middle: float) -> None:
    world = moment.trial.world
    low, high = world.target[0].tolist()
    if world.hole is None:
        _paint_bar(canvas, low, high, middle, "ink")
        remarks = _name_bar(canvas, world.target, middle, "target", wording.span(world.target), "ink")
    else:
        start, end = world.hole[0].tolist()
        _paint_bar(canvas, low, start, middle, "ink")
        _paint_bar(canvas, end, high, middle, "ink")
        _name_bar(canvas, world.hole, middle, "hole", "", "muted", "muted")
        remarks = _name_bar(canvas, np.array([[low, start]]), middle, "target", "", "ink")
    _paint_remarks(canvas, remarks, low, high, middle)
    _paint_key(canvas, high, middle)
    if not world.concept.from_zero:
        canvas.region(gestures.whole("target"), canvas.rectangle(low, middle - BAR / 2, high, middle + BAR / 2))
    for index, (name, x) in enumerate(zip(world.concept.ends, moment.scene.target, strict=True)):
        canvas.line((x, x), (HEAD / 2, middle + BAR / 2 - 1), "ink", 2.2)
        _paint_handle(canvas, gestures, "target", name, index, x, HEAD / 2 - 1, "ink")
        rightmost = index == len(moment.scene.target) - 1
        _paint_name(canvas, x, name + gestures.invitation * rightmost, rightmost)


def _paint_key(canvas: Canvas, free_from: float, middle: float) -> None:
    """What the markers mean, at the end of the target's row if it has room."""
    if (1 - free_from) * canvas.width > 270:
        for name, offset in (("positive", 186), ("negative", 86)):
            canvas.examples(1 - offset / canvas.width, middle, name == "positive", 11)
            canvas.text(1, middle, name, "muted", anchor=(0, 0.5), offset=(11 - offset, 0))


def _paint_name(canvas: Canvas, x: float, text: str, rightmost: bool) -> None:
    """Beside a handle, on its outer side where there is room."""
    room = (1 - x if rightmost else x) * canvas.width - 16
    if room < canvas.text_width(text, "strong"):
        canvas.label(x, HEAD / 2, text, gap=15)
    else:
        side = 1 if rightmost else -1
        canvas.text(x, HEAD / 2 - 1, text, style="strong", anchor=(not rightmost, 0.5), offset=(15 * side, 0))


def _paint_learned(canvas: Canvas, moment: Moment, ground: float, middle: float) -> None:
    trial, box, wrong = moment.trial, moment.learned, _wrong_spans(moment)
    for start, end in wrong:
        _paint_bar(canvas, start, end, middle, "error", 0.62)
    remarks: Remarks = [("learned: nothing yet", "hypothesis")]
    if box is not None:
        low, high = box[0].tolist()
        for x in (high,) if trial.world.concept.from_zero else (low, high):
            canvas.line((x, x), (ground, middle + BAR / 2 - 1), "hypothesis", 2)
        _paint_bar(canvas, low, high, middle, "hypothesis")
        remarks = _name_bar(canvas, box, middle, "learned", wording.span(trial.boxes[..., moment.step]), "hypothesis")
        wrong.append([low, high])
    if moment.tells:
        remarks.append((f"true error {wording.error(float(trial.errors[moment.step]), moment.scene.epsilon)}", "error"))
        remarks.append((f"training error {words.decimal(trial.training_error(moment.step))}", "muted"))
    _paint_remarks(canvas, remarks, min(np.ravel(wrong), default=0), max(np.ravel(wrong), default=0), middle)


def _paint_guess(canvas: Canvas, moment: Moment, gestures: Gestures, ground: float, middle: float) -> None:
    concept, ends = moment.trial.world.concept, moment.scene.guess or ()
    box = moment.trial.world.box(ends)
    low, high = box[0].tolist()
    canvas.box(low, middle - BAR / 2, high, middle + BAR / 2, "hypothesis", 0.12, "hypothesis", 1.6, "dashed", radius=3)
    remarks = _name_bar(canvas, box, middle, "your guess", wording.span(box), "hypothesis", "hypothesis", 10)
    if moment.tells:
        remarks.append((f"true error {words.decimal(moment.guess_error or 0)}", "error"))
    _paint_remarks(canvas, remarks, low, high, middle, gap=20)
    if not concept.from_zero:
        canvas.region(gestures.whole("guess"), canvas.rectangle(low, middle - BAR / 2, high, middle + BAR / 2))
    for index, (name, x) in enumerate(zip(concept.ends, ends, strict=True)):
        canvas.line((x, x), (HEAD, ground + 5), "hypothesis", 2, "dashed")
        _paint_handle(canvas, gestures, "guess", name, index, x, middle, "hypothesis")


def _paint_handle(
    canvas: Canvas, gestures: Gestures, field: str, name: str, index: int, x: float, y: float, role: Role
) -> None:
    spot = gestures.ends(field, name, index)
    line = canvas.rectangle(x, HEAD, x, canvas.height).adjusted(-7, 0, 7, 0)
    canvas.region(gestures.along(spot), line)
    canvas.dots(x, y, role, 18, "diamond")
    canvas.handle(x, y, spot)


def _paint_bar(canvas: Canvas, low: float, high: float, middle: float, role: Role, alpha: float = 1) -> None:
    canvas.box(low, middle - BAR / 2, high, middle + BAR / 2, role, alpha, radius=3)


def _name_bar(
    canvas: Canvas, box: Floats, middle: float, name: str, span: str, role: Role, ink: Role = "card", inset: float = 0
) -> Remarks:
    """Write in a bar as much as fits. A name that does not fit is returned, to go beside it."""
    low, high = box[0].tolist()
    for text in (f"{name}  {span}".strip(), name):
        if canvas.text_width(text, "strong") <= (high - low) * canvas.width - 16 - 2 * inset:
            canvas.text(low, middle, text, ink, "strong", (0, 0.5), (8 + inset, 0))
            return []
    return [(name, role)]


def _paint_remarks(canvas: Canvas, remarks: Remarks, first: float, last: float, middle: float, gap: float = 12) -> None:
    """As many as fit beside the bars from `first` to `last`, on the side that has more room."""
    before, after = first * canvas.width, (1 - last) * canvas.width + 10  # the axis leaves a margin
    if remarks and canvas.text_width(remarks[0][0], "strong") + gap > max(before, after):
        remarks = [(text.removeprefix("true "), role) for text, role in remarks]
    ends = np.cumsum([canvas.text_width(text, "strong") + gap for text, _ in remarks])
    ends = ends[ends <= max(before, after)]
    left = last * canvas.width + gap if after >= ends.max(initial=0) else before - ends[-1]
    for text, role in remarks[: len(ends)]:
        style: Style = "small" if role == "muted" else "strong"
        left += canvas.text(0, middle, text, role, style, (0, 0.5), (left, 0)).width() + gap
    for text, role in remarks[len(ends) :]:
        if role != "muted":  # it must be said, even over the bar
            canvas.label(last - canvas.text_width(text, "strong") / canvas.width, middle, text, role, gap=-20)


def _paint_samples(canvas: Canvas, moment: Moment, ground: float) -> None:
    size, count = moment.marker * min(1.5, max(0.9, min(ground / 190, canvas.width / 650))), moment.in_sight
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
