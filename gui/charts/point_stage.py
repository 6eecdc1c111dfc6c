"""The picture of labelled points that several labs share: axes, points and the map of a vote.

What is drawn here has its own part, so call it outside any other, and give it another `part` where that fits better.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from shatterlab.engine.data.dataset import Dataset
from shatterlab.engine.data.presets import ViewRange
from shatterlab.engine.lab import Floats, Ints
from shatterlab.engine.lessons import beats
from shatterlab.engine.scene import quote
from shatterlab.engine.text import words
from shatterlab.gui.plotting import Axes, Axis, Canvas, Dash, Part
from shatterlab.gui.plotting.markers import CROWD
from shatterlab.gui.plotting.tint import tint
from shatterlab.gui.widgets.theme import Role

MOST_DRAWN = 20_000
CROWDED = 600  # with more points than this, a mark around each would hide the rest
_MOST_OUTLINED = 3000  # points; with more, their pale outlines would cover one another

# In design pixels.
_TICK, _LINE = 5, 20  # a tick's length, and the height of a row of text
_TICK_SPACING = 34  # the least room between two ticks' labels
_TOP_MARGIN, _BARE_LEFT_MARGIN = 10, 14  # the second is for a picture with no vertical axis
_LETTER_WIDTH, _LETTER_ROOM = 19, 16  # the widest name that counts as a letter, and what it adds to the left margin

GRID = Part(beats.GRID, "The axes", "grid")
POINTS = Part("points", "The points")
FLIPPED = Part("flipped", "The crosses on labels that noise flipped", "ink", "cross", "flipped by noise")
MISTAKES = Part("mistakes", "The rims on the mistakes", "error", "rim", "mistake")
REGIONS = Part("regions", "The vote's regions")
BOUNDARY = Part("boundary", "The vote's boundary", "ink", "line", "boundary")
SELECTION = Part("selection", "The selected point")


def stage_axes(data: Dataset, hidden: bool = False) -> Axes:
    x0, x1, y0, y1 = data.view
    names = [data.features[feature] for feature in data.drawn]
    across = Axis(x0, x1, names[0], hidden=hidden)
    return Axes(across, Axis(y0, y1, names[-1], hidden=hidden or data.width == 1), equal=data.equal_axes)


def axes_room(data: Dataset) -> tuple[float, float, float]:
    """The pixels that `draw_axes` needs to the left of a picture, above it and below it."""
    axes = stage_axes(data)
    marks = axes.y.marks(axes.y.span, lambda texts: 12)
    widest_label = max((Canvas.text_width(text) for _, text in marks), default=0)
    left = _BARE_LEFT_MARGIN if axes.y.hidden else widest_label + _TICK + 8
    if _named_by_letters(axes):
        return left + _LETTER_ROOM, _TOP_MARGIN, _LINE + _TICK
    top = _TOP_MARGIN + _LINE if data.width > 1 else _TOP_MARGIN
    return left, top, 2 * _LINE + _TICK


def draw_axes(picture: Canvas, data: Dataset) -> None:
    """Ticks and names around a picture of exactly the data's view, which a plot's own equal axes would widen."""
    axes, (left, _, _) = stage_axes(data), axes_room(data)
    around = picture.tile(-left, 0, picture.width + left, picture.height + _TICK,
                          Axis(-left, picture.width), Axis(picture.height + _TICK, 0))  # fmt: skip
    around.box(0, 0, picture.width, picture.height, edge="neutral", width=1)

    def ticks_that_fit(texts: list[str]) -> float:
        return picture.width / (max(map(picture.text_width, texts)) + _TICK_SPACING)

    marks, under = axes.x.marks(axes.x.span, ticks_that_fit), picture.height + _TICK + 2
    ticks = [picture.pixel(place, axes.y.low).x() - picture.rect.left() for place, _ in marks]
    around.segments(ticks, picture.height, ticks, picture.height + _TICK, "neutral", 1.2, background=True)
    for x, (_, text) in zip(ticks, marks, strict=True):
        around.text(max(x, picture.text_width(text) / 2 - left), under, text, "muted", anchor=(0.5, 0))
    marks = [] if axes.y.hidden else axes.y.marks(axes.y.span, lambda texts: picture.height / _TICK_SPACING)
    heights = [picture.pixel(axes.x.low, place).y() - picture.rect.top() for place, _ in marks]
    around.segments(-_TICK, heights, 0, heights, "neutral", 1.2, background=True)
    for y, (_, text) in zip(heights, marks, strict=True):
        around.text(-_TICK - 3, y, text, "muted", anchor=(1, 0.5))
    if _named_by_letters(axes):
        around.text(picture.width + 4, picture.height, axes.x.title, "muted", "strong", (0, 1))
        around.text(-left, picture.height / 2, "" if axes.y.hidden else axes.y.title, "muted", "strong", (0, 0.5))
        return
    below = picture.height + _TICK + _LINE
    around.text(picture.width / 2, below, axes.x.title, "muted", anchor=(0.5, 0), width=picture.width)
    if not axes.y.hidden:
        around.text(-left, -9, f"↑ {axes.y.title}", "muted", anchor=(0, 1), width=picture.width + left)


def _named_by_letters(axes: Axes) -> bool:
    """Names such as x₁ and x₂ need no line of their own."""
    return all(Canvas.text_width(axis.title, "strong") <= _LETTER_WIDTH for axis in (axes.x, axes.y))


def blank_axes(data: Dataset) -> Axes:
    """For a plot whose painting draws the axes itself, as `with_legend` does."""
    return Axes(Axis(0, 1, hidden=True), Axis(0, 1, hidden=True), equal=data.equal_axes)


def data_tile(canvas: Canvas, data: Dataset, left: float, top: float, width: float, height: float) -> Canvas:
    """A small picture of the whole view, placed in pixels."""
    x0, x1, y0, y1 = data.view
    wide, high = x1 - x0, y1 - y0
    if data.equal_axes:
        unit = max(wide / max(width, 1), high / max(height, 1))
        dx, dy = (unit * max(width, 1) - wide) / 2, (unit * max(height, 1) - high) / 2
        x0, x1, y0, y1 = x0 - dx, x1 + dx, y0 - dy, y1 + dy
    return canvas.tile(left, top, width, height, Axis(x0, x1), Axis(y0, y1))


def visible(canvas: Canvas) -> ViewRange:
    """What the canvas shows, which with equal axes is more than the data's own view."""
    return ViewRange(canvas.x.low, canvas.x.high, canvas.y.low, canvas.y.high)


def marker_size(canvas: Canvas, rows: int) -> float:
    """A size at which this many points neither vanish nor hide the picture."""
    return float(np.clip(0.32 * np.sqrt(canvas.width * canvas.height / max(min(rows, MOST_DRAWN), 1)), 3, 20))


def drawn_rows(data: Dataset) -> Ints:
    """Every row, or an even spread of them where there are too many to draw."""
    return np.arange(0, data.rows, max(1, math.ceil(data.rows / MOST_DRAWN)))


def draw_points(
    canvas: Canvas, data: Dataset, sizes: ArrayLike | None = None, rows: Ints | None = None,
    edge: Role | None = "card", width: float = 1.2, alpha: float = 1, part: Part = POINTS,
) -> None:  # fmt: skip
    """The points of `rows`, with a cross behind those that noise flipped. `sizes` is one size, or one for every row."""
    rows = drawn_rows(data) if rows is None else rows
    size = np.broadcast_to(marker_size(canvas, data.rows) if sizes is None else sizes, data.rows)[rows]
    x, y, flipped = data.across[rows], data.up[rows], data.flipped[rows]
    positive, outline = data.y[rows] > 0, edge if len(rows) < _MOST_OUTLINED or edge != "card" else None
    # A crowd is drawn in layers, or the label drawn last would seem to own every place where the two mix.
    layers = int(np.clip(min(positive.sum(), (~positive).sum()) // (2 * CROWD), 1, 8))
    with canvas.part(part):
        for some in (slice(layer, None, layers) for layer in range(layers)):
            canvas.examples(x[some], y[some], positive[some], size[some], outline, width, alpha)
    if flipped.any():
        x, y, size = x[flipped], y[flipped], size[flipped]
        with canvas.part(FLIPPED):
            draw_crosses(canvas, x, y, size, data.rows > CROWDED, alpha)
            if data.rows <= CROWDED:
                canvas.examples(x, y, positive[flipped], size, outline, width, alpha)


def draw_crosses(
    canvas: Canvas, xs: ArrayLike, ys: ArrayLike, sizes: ArrayLike, thin: bool = False, alpha: float = 1
) -> None:
    """Crosses that reach beyond markers of these sizes, and so show however light the point is."""
    x, y = canvas.pixels(xs, ys)
    x, y, reach = x - canvas.rect.left(), y - canvas.rect.top(), 0.45 * np.asarray(sizes) + (0 if thin else 4)
    for slant in (reach, -reach):
        canvas.in_pixels().segments(x - reach, y - slant, x + reach, y + slant, "ink", 1 if thin else 2, alpha=alpha)


def surround(
    canvas: Canvas, xs: ArrayLike, ys: ArrayLike, positive: ArrayLike, sizes: ArrayLike, role: Role, filled: bool
) -> None:
    """A mark around each point, in the point's own shape: inside a circle, a negative would look positive."""
    x, y, plus, size = np.broadcast_arrays(np.atleast_1d(xs), ys, np.asarray(positive, dtype=bool), sizes)
    edge = None if filled else role
    canvas.dots(x[plus], y[plus], role, size[plus], "circle", edge, 2.4, filled)
    canvas.dots(x[~plus], y[~plus], role, size[~plus], "square", edge, 2.4, filled)


def mark_mistakes(
    canvas: Canvas, data: Dataset, rows: Ints, sizes: ArrayLike, rim: float = 7, part: Part = MISTAKES
) -> None:
    """An amber rim around each of `rows`, over which the points are then drawn. `sizes` are as for `draw_points`."""
    x, y, positive, size = data.across[rows], data.up[rows], data.y[rows] > 0, np.broadcast_to(sizes, data.rows)[rows]
    with canvas.part(part):
        surround(canvas, x, y, positive, size + rim, "error", filled=True)
        canvas.examples(x, y, positive, size)  # or a faded point would leave a lit rim's middle amber


def draw_map(
    canvas: Canvas, data: Dataset, votes: ArrayLike, strength: float = 0.3, extend: bool = True, part: Part = REGIONS
) -> None:
    """A vote from −1 to 1, indexed [up, across] at the places of `data.grid`.

    With `extend` the outer cells reach to the canvas's edge. That is true of cuts along the axes, since all of
    them lie among the points; turn it off for slanted ones.
    """
    pixels = tint(np.asarray(votes)[::-1], strength)
    x0, x1, y0, y1 = data.view
    if extend:
        rows, columns, _ = pixels.shape
        cell = (x1 - x0) / columns, (y1 - y0) / rows
        left, right = (_cells_to_cover(gap, cell[0], columns) for gap in (x0 - canvas.x.low, canvas.x.high - x1))
        below, above = (_cells_to_cover(gap, cell[1], rows) for gap in (y0 - canvas.y.low, canvas.y.high - y1))
        if left or right or below or above:
            whole = np.pad(pixels.view(np.uint32)[..., 0], ((above, below), (left, right)), mode="edge")
            pixels = whole[..., None].view(np.uint8)
        x0, x1, y0, y1 = x0 - left * cell[0], x1 + right * cell[0], y0 - below * cell[1], y1 + above * cell[1]
    with canvas.part(part):
        canvas.image(pixels, x0, y0, x1, y1)


def draw_boundary(
    canvas: Canvas, data: Dataset, positive: ArrayLike, role: Role = "ink", width: float = 2, dash: Dash = "solid",
    alpha: float = 1, extend: bool = True, part: Part = BOUNDARY,
) -> None:  # fmt: skip
    """The outline of the cells of a map, indexed [up, across], in which the vote is positive."""
    plus = np.asarray(positive, dtype=bool)
    x0, x1, y0, y1 = data.view
    xs, ys = np.linspace(x0, x1, plus.shape[1] + 1), np.linspace(y0, y1, plus.shape[0] + 1)
    if extend:
        xs[[0, -1]] = min(x0, canvas.x.low), max(x1, canvas.x.high)
        ys[[0, -1]] = min(y0, canvas.y.low), max(y1, canvas.y.high)
    y, left, right = _boundary_stretches(plus[1:] != plus[:-1], ys, xs)
    x, bottom, top = _boundary_stretches((plus[:, 1:] != plus[:, :-1]).T, xs, ys)
    stretches = np.vstack([np.column_stack([left, y, right, y]), np.column_stack([x, bottom, x, top])])
    with canvas.part(part):
        canvas.segment_rows(stretches, role, width, dash, alpha)


def data_note(data: Dataset, keyed: bool = False) -> str:
    """For a card's note: what the picture leaves out, and what its marks mean unless a legend says so (`keyed`)."""
    parts = [f"The label is {quote(data.label)}."] if data.label and data.label.lower() != "label" else []
    if data.has_named_classes and not keyed:
        parts.append(f"● is {data.classes[1]}; ■ is {data.classes[0]}.")
    if not data.planar:
        parts.append(f"Drawn: 2 of {data.width:,} features. All are used.")
    elif data.width == 1:
        parts.append("One feature: height means nothing.")
    if data.rows > MOST_DRAWN:
        parts.append(f"{len(drawn_rows(data)):,} of {data.rows:,} points are drawn.")
    elif data.places < 0.75 * data.rows:
        parts.append(f"The points share {words.count(data.places, 'place')}.")
    if (flipped := int(data.flipped.sum())) and not keyed:
        parts.append(f"✕ Noise flipped {words.count(flipped, 'label')}.")
    return " ".join(parts)


def _cells_to_cover(gap: float, cell: float, count: int) -> int:
    return int(np.clip(np.ceil(gap / cell - 1e-6), 0, 8 * count))


def _boundary_stretches(differs: ArrayLike, lines: Floats, edges: Floats) -> tuple[Floats, Floats, Floats]:
    """Each unbroken stretch of boundary along a grid line: the line, and the stretch's two ends."""
    steps = np.diff(np.asarray(differs, dtype=np.int8), axis=1, prepend=np.int8(0), append=np.int8(0))
    line, place = np.divmod(np.flatnonzero(steps), steps.shape[1])
    return lines[line[::2] + 1], edges[place[::2]], edges[place[1::2]]
