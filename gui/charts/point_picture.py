"""A picture of exactly the data's view, with its legend beside it where there is room, or else below."""

from collections.abc import Sequence

from shatterlab.engine.data.dataset import Dataset
from shatterlab.gui.plotting import Axis, Canvas, Part, legend

from . import point_stage

# In design pixels.
_LEGEND_GAP = 22  # between the picture and a legend beside it
_COLUMN_INSET = 7  # how far such a legend reaches into the right margin
_RIGHT_MARGIN, _WIDE_RIGHT_MARGIN = 23, 34  # for the axis's name, or a tick's label in a user's own units
_SMALLEST_SIDE = 20
_LONGEST_NAME = 16  # characters


def label_entries(data: Dataset) -> list[Part]:
    """What the two kinds of point mean, and the cross of a flipped label."""
    negative, positive = map(_shortened, data.classes) if data.has_named_classes else ("label −", "label +")
    entries = legend.labels(point_stage.POINTS, positive, negative)
    if data.flipped.any():
        entries.append(point_stage.FLIPPED)
    return entries


def with_legend(
    whole: Canvas, data: Dataset, entries: Sequence[Part], others: Sequence[Sequence[Part]] = (), aside: float = 0
) -> Canvas:
    """Draw the axes and the legend on a canvas in pixels, and return the canvas of the data.

    Room is kept for the `others` too, so that the picture holds still as the legend changes. `aside` pixels
    stay free to the right of the picture.
    """
    legends = [entries, *others]
    (x0, x1, y0, y1), (left, top, bottom) = data.view, point_stage.axes_room(data)
    room_across = whole.width - left - max(aside, _RIGHT_MARGIN if data.equal_axes else _WIDE_RIGHT_MARGIN)
    room_up = whole.height - top - bottom
    column = max(map(legend.column_width, legends)) + _LEGEND_GAP - _COLUMN_INSET
    rows = max(legend.height(each, whole.width) for each in legends)

    def largest(width: float, height: float) -> tuple[float, float]:
        width, height = max(width, _SMALLEST_SIDE), max(height, _SMALLEST_SIDE)
        if not data.equal_axes:
            return width, height
        aspect = (x1 - x0) / (y1 - y0)
        return min(width, height * aspect), min(height, width / aspect)

    narrowed, lowered = largest(room_across - column, room_up), largest(room_across, room_up - rows)
    column_fits = room_up + bottom >= legend.ROW * max(map(len, legends))
    beside = column_fits and narrowed[0] * narrowed[1] >= lowered[0] * lowered[1]
    if beside:
        (width, height), room_across = narrowed, room_across - column
    else:
        (width, height), room_up = lowered, room_up - rows
    left, top = left + (room_across - width) / 2, top + max(0, room_up - height) / 2
    picture = whole.tile(left, top, width, height, Axis(x0, x1), Axis(y0, y1)).as_main()
    if picture.shows(point_stage.GRID):
        point_stage.draw_axes(picture, data)
    if beside:
        legend.draw(whole, entries, top, left + width + max(aside + _COLUMN_INSET, _LEGEND_GAP), room=0)
    else:
        legend.draw(whole, entries, top + height + bottom)
    return picture


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
