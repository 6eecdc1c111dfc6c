"""The preview's small scatter plot."""

import numpy as np

from shatterlab.engine.data.dataset import axis_range
from shatterlab.engine.tables.preview import ScatterSample
from shatterlab.engine.text import words
from shatterlab.gui.plotting import Axes, Axis, Canvas, Part, Picture, Plot, legend

_ROWS = Part("rows", "The rows")
PICTURE = Picture("scatter", "Scatter plot", (_ROWS,))
_NARROWEST = 220  # design pixels across the plot, for which the legend has its room
_GOLDEN = 0.618034  # its multiples spread the points of a strip evenly


def display(plot: Plot, scatter: ScatterSample | None, classes: tuple[str, str] | None) -> None:
    if scatter is None:
        plot.display(None, _nothing)
        return
    axes = [Axis(*axis_range(scatter.values[:, index]), title[:100]) for index, title in enumerate(scatter.titles)]
    up = axes[1] if len(axes) > 1 else Axis(-0.6, 1.6, hidden=True)
    entries = legend.labels(_ROWS, words.shortened(classes[1]), words.shortened(classes[0])) if classes else []
    top = max(legend.ROW, legend.height(entries, _NARROWEST))
    plot.display(Axes(axes[0], up, top=top), _draw, scatter, entries)
    plot.setAccessibleDescription(" against ".join(reversed(scatter.titles)))


def _nothing(canvas: Canvas) -> None:
    canvas.text(canvas.width / 2, canvas.height / 2, "Tick a column of numbers to see the rows here.", "muted")


def _draw(canvas: Canvas, scatter: ScatterSample, entries: list[Part]) -> None:
    values, positive = scatter.values, scatter.positive
    strip = (0.5 if positive is None else positive) + 0.7 * (np.arange(len(values)) * _GOLDEN % 1 - 0.5)
    xs, ys = values[:, 0], values[:, 1] if values.shape[1] > 1 else strip
    size = 11 if len(values) < 60 else 8 if len(values) < 400 else 5.5
    if positive is None:
        canvas.dots(xs, ys, "neutral", size, "diamond")
        return
    canvas.examples(xs, ys, positive, size, width=0.8, alpha=0.85)
    legend.draw(canvas, entries, -8, align=0, upwards=True)
